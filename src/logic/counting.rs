//! Sums inside a formula.
//!
//! The counts of paths are a linear representation. Once that is minimised (Schützenberger), a difference with few values has finitely
//! many states. One with no bound is guessed, and the guess is proved in this way.

use std::sync::Arc;

use super::pattern::Pattern;
use super::{Builder, Compiler, Formula, Linear, Polynomial, Quadratic, Relation, Var, alphabet};
use crate::automata::{Reduction, Weighted};
use crate::{Error, Int, Result};

/// A [`Polynomial`] as integer multiples of numbers of solutions, over a denominator.
pub(crate) struct Counts {
    /// What it depends on, in increasing order. There is at least one.
    pub variables: Vec<Var>,
    parts: Vec<(Int, Relation)>,
    pub denominator: Int,
}

impl Counts {
    /// Those of `value` where `guard` may hold. They are 0 elsewhere.
    pub fn new(builder: &mut Builder, value: Polynomial, guard: Formula) -> Result<Self> {
        let counts = builder.counts(value)?;
        let free = |(_, formula, summed): &(_, Formula, Vec<Var>)| {
            builder
                .free_variables(*formula)
                .iter()
                .copied()
                .filter(|variable| !summed.contains(variable))
                .collect::<Vec<_>>()
        };
        let mut variables: Vec<Var> = counts.iter().flat_map(free).collect();
        variables.sort_unstable();
        variables.dedup();
        let others = builder.free_variables(guard).iter().copied().filter(|other| !variables.contains(other));
        let guard = builder.exists(&others.collect::<Vec<_>>(), guard);
        variables.extend(variables.is_empty().then(|| builder.variable()));
        let denominator = counts.iter().fold(Int::from(1), |all, (factor, ..)| all.lcm(&factor.denominator));
        let (mut compiler, mut parts) = (Compiler::new(builder), Vec::new());
        for (factor, formula, summed) in counts {
            let factor = factor.scaled(&denominator, &1.into());
            let factor = factor
                .as_integer()
                .ok_or_else(|| Error::domain("no automaton compares a sum of irrational terms"))?;
            let formula = builder.and([formula, guard]);
            parts.push((
                factor.constant.clone(),
                compiler.relation(builder, formula, &[&variables[..], &summed].concat())?,
            ));
        }
        Ok(Self { variables, parts, denominator })
    }

    /// The numerator at these values of the variables.
    pub fn at(&self, values: &[Int]) -> Result<Int> {
        self.parts.iter().try_fold(Int::ZERO, |total, (factor, relation)| {
            let digits =
                values.iter().map(|value| relation.numeration.encode(value)).collect::<Result<Vec<_>>>()?;
            let count = relation.count(&self.variables.iter().copied().zip(digits).collect::<Vec<_>>())?;
            Ok(total
                + factor * count.ok_or_else(|| Error::domain("this sum can have infinitely many terms"))?)
        })
    }

    /// If all multiples have one sign, makes them positive and gives it.
    pub fn without_common_sign(&mut self) -> Option<i64> {
        let sign =
            [1, -1].into_iter().find(|&sign| self.parts.iter().all(|(factor, _)| factor * sign >= 0))?;
        self.parts.iter_mut().for_each(|(factor, _)| *factor = factor.abs());
        Some(sign)
    }

    /// The reduced numerator as a term, if it has few values.
    pub fn value(&self, builder: &mut Builder, reduction: Option<Reduction>) -> Result<Option<Linear>> {
        let parts: Vec<_> =
            self.parts.iter().map(|(factor, relation)| (factor.clone(), &*relation.dfa)).collect();
        let weighted = Weighted::new(alphabet(&builder.numeration()), self.variables.clone(), &parts)?;
        let Some(cases) = weighted.cases(reduction)? else { return Ok(None) };
        // Digits that break the rules have no paths, so their value is 0.
        let valid = Compiler::new(builder).relation(builder, Formula::TRUE, &self.variables)?.dfa;
        let mut taken = Vec::new();
        for (dfa, value) in cases {
            let dfa = dfa.intersection(&valid)?;
            taken.extend((!dfa.is_empty()).then(|| (Pattern::Automaton(Arc::new(dfa)), value)));
        }
        builder.by_cases(self.variables.clone(), taken).map(Some)
    }

    pub fn over_denominator(&self, numerator: Linear) -> Quadratic {
        Quadratic::from(numerator).scaled(&1.into(), &self.denominator)
    }
}
