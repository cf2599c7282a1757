//! A statement as a formula in its free variables.

use super::indices::Binding;
use super::translate::Fault;
use crate::logic::{Builder, Compiler, Formula, Linear, Table, Var};
use crate::{Error, Int, Result};

/// The most values of a word automaton, of each sign.
const MOST_VALUES: usize = 128;

pub(super) struct Lowered {
    pub builder: Builder,
    pub compiler: Compiler,
    pub variables: Vec<Binding>,
    /// Its value, if that is an integer and no truth value.
    pub value: Option<Linear>,
    /// True where the claim is.
    pub formula: Formula,
    pub faults: Vec<Fault>,
}

impl Lowered {
    fn tracks(&self) -> Vec<Var> {
        self.variables.iter().map(|variable| variable.track).collect()
    }

    fn has_indices(&self) -> bool {
        self.variables.iter().any(|variable| variable.index.is_some())
    }

    /// As [`Compiler::least_solution`].
    pub fn least_solution(&mut self, formula: Formula) -> Result<Option<Vec<Int>>> {
        if !self.has_indices() {
            let tracks = self.tracks();
            return self.compiler.least_solution(&mut self.builder, formula, &tracks);
        }
        // The order of the tracks is not that of the values, so the bound on those is found by halving.
        let formula = self.builder.and(self.variables.iter().map(|variable| variable.range).chain([formula]));
        let Some(mut best) = self.first_solution(formula)? else { return Ok(None) };
        let mut least = Int::ZERO;
        while let Some(most) = best.iter().max().filter(|&most| *most > least) {
            let (middle, mut parts) = ((&least + most - 1).half(), vec![formula]);
            for variable in &self.variables {
                // No automaton here has so many states that an index must be longer.
                let level = variable.index.as_ref().map(|(stride, _)| {
                    usize::try_from(&(&middle * *stride)).ok().filter(|&level| level < 1 << 14)
                });
                let bound = level.map_or(Some(middle.clone()), |level| {
                    Some(self.builder.numeration().lengths().nth(level?)?.swap_remove(0))
                });
                parts.extend(
                    bound
                        .map(|bound| self.builder.at_most(&Linear::variable(variable.track), &bound.into()))
                        .transpose()?,
                );
            }
            let bounded = self.builder.and(parts);
            match self.first_solution(bounded)?.filter(|values| values.iter().all(|value| *value <= middle)) {
                Some(values) => best = values,
                None => least = middle + 1,
            }
        }
        Ok(Some(best))
    }

    /// The first solution in lexicographic order.
    fn first_solution(&mut self, mut formula: Formula) -> Result<Option<Vec<Int>>> {
        let mut values = Vec::new();
        for variable in &self.variables {
            let Some(number) = self.compiler.least_solution(&mut self.builder, formula, &[variable.track])?
            else {
                return Ok(None);
            };
            let parts =
                [formula, self.builder.equal(&Linear::variable(variable.track), &number[0].clone().into())?];
            formula = self.builder.and(parts);
            values.push(match variable.index {
                Some((stride, _)) => {
                    ((self.builder.numeration().encode(&number[0])?.len() as i64 - 1) / stride).into()
                }
                None => number[0].clone(),
            });
        }
        Ok(Some(values))
    }

    /// The values of `form`, if they are few.
    fn values(&mut self, form: &Linear) -> Result<Option<Vec<Int>>> {
        let mut all = Vec::new();
        for (sign, offset) in [(1, 0), (-1, -1)] {
            let (tracks, size) = (self.tracks(), self.builder.variable());
            let is_taken = self.builder.equal(form, &(&Linear::variable(size) * &sign.into() + offset))?;
            let is_taken = self.builder.exists(&tracks, is_taken);
            let Some(sizes) =
                self.compiler.relation(&self.builder, is_taken, &[size])?.last_values(MOST_VALUES + 1)?
            else {
                return Ok(None);
            };
            all.extend(sizes.into_iter().map(|size| size * sign + offset));
        }
        Ok(Some(all))
    }

    /// The automaton of each value if there are few, and else that of where the claim is true.
    pub fn table(mut self) -> Result<Table> {
        if self.has_indices() {
            return Err(Error::domain("an automaton reads no index of a Fibonacci number or of a power")
                .with_hint("exists(k, n == F(k)) has one"));
        }
        let mut cases = vec![(self.formula, Int::from(1))];
        if let Some(form) = self.value.take().filter(|form| !self.builder.has_statistic(form))
            && let Some(values) =
                self.values(&form)?.filter(|all| all.iter().any(|value| *value != 0 && *value != 1))
        {
            let case = |value: Int| Ok((self.builder.equal(&form, &value.clone().into())?, value));
            cases = values.into_iter().map(case).collect::<Result<_>>()?;
        }
        let tracks = self.tracks();
        let case =
            |(formula, value)| Ok((self.compiler.relation(&self.builder, formula, &tracks)?.dfa, value));
        let cases = cases.into_iter().map(case).collect::<Result<_>>()?;
        Ok(Table { numeration: self.builder.numeration(), arity: tracks.len(), cases })
    }
}
