//! Formulas about the piles before and after a move.

use std::sync::Arc;

use super::clause::{AFTER, Clause, Form};
use crate::automata::Dfa;
use crate::logic::{Builder, Compiler, Formula, Linear, Var};
use crate::numeration::DigitSystem;
use crate::{Int, Result};

pub(super) struct Piles {
    pub builder: Builder,
    pub compiler: Compiler,
    pub before: Vec<Var>,
    pub after: Vec<Var>,
}

pub(super) fn forms(variables: &[Var]) -> Vec<Linear> {
    variables.iter().copied().map(Linear::variable).collect()
}

impl Piles {
    pub fn new(count: usize, numeration: Option<&DigitSystem>) -> Self {
        let mut builder = numeration.map_or_else(Builder::new, Builder::in_numeration);
        // Each pile is read beside what it becomes, which keeps the automata of most moves small.
        let (before, after) = (0..count).map(|_| (builder.variable(), builder.variable())).unzip();
        Self { compiler: Compiler::new(&mut builder), builder, before, after }
    }

    fn linear(&self, form: Form) -> Linear {
        let variables =
            self.before.iter().zip(&form.terms).chain(self.after.iter().zip(&form.terms[AFTER..]));
        variables.fold(form.constant.into(), |sum: Linear, (&variable, &factor)| {
            sum + &Linear::variable(variable) * &factor.into()
        })
    }

    pub fn clause(&mut self, clause: &Clause) -> Result<Formula> {
        let (zero, mut parts) = (Linear::default(), Vec::new());
        for &row in &clause.rows {
            let form = self.linear(row);
            match clause.is_equation(row) {
                true if row < row.negated() => {}
                true => parts.push(self.builder.equal(&zero, &form)?),
                false => parts.push(self.builder.at_most(&zero, &form)?),
            }
        }
        for &(form, modulus) in &clause.congruences {
            let rest = self.builder.remainder(&self.linear(form), &modulus.into())?;
            parts.push(self.builder.equal(&zero, &rest)?);
        }
        Ok(self.builder.and(parts))
    }

    pub fn after_is_in(&mut self, set: &Arc<Dfa>) -> Result<Formula> {
        self.builder.accepted(set, &forms(&self.after))
    }

    pub fn some_after(&mut self, formula: Formula) -> Formula {
        self.builder.exists(&self.after, formula)
    }

    /// The automaton of a formula about the piles before a move, on the tracks from 0.
    pub fn automaton(&mut self, formula: Formula) -> Result<Arc<Dfa>> {
        let dfa = self.compiler.relation(&self.builder, formula, &self.before)?.dfa;
        Ok(dfa.renamed((0..).take(self.before.len()).collect()).into())
    }

    pub fn least(&mut self, formula: Formula) -> Result<Option<Vec<Int>>> {
        self.compiler.least_solution(&mut self.builder, formula, &self.before)
    }
}
