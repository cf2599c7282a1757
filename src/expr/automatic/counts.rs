//! Comparisons, and the sums that stand in them.

use std::sync::Arc;

use super::guessed::Values;
use super::term::Term;
use super::translate::{Methods, Translator};
use crate::automata::{Dfa, Reduction};
use crate::expr::graph::{Id, Op};
use crate::logic::{self, Builder, Counts, Formula, Linear, Polynomial, Quadratic, Sample, Teacher};
use crate::numeration::DigitSystem;
use crate::{Error, ErrorKind, Int, Result};

/// The largest constant up to which paths are counted, and the largest modulus.
const MOST_COUNTED: u8 = u8::MAX;

impl Translator<'_> {
    /// A `test` of the sign of `left` − `right`.
    pub fn compare(
        &mut self,
        left: &Term,
        right: &Term,
        id: Id,
        test: fn(&mut Builder, &Quadratic) -> Result<Formula>,
    ) -> Result<Formula> {
        let difference = match self.subtract(left, right, id)? {
            Term::Polynomial(polynomial, origin) if self.may_count(origin) => self
                .with_sign_of(&polynomial)?
                .map_or_else(|| self.number(&Term::Polynomial(polynomial, origin)), Ok)?,
            difference => self.number(&difference)?,
        };
        match test(&mut self.builder, &difference) {
            Err(error)
                if self.methods == Methods::Guesses && self.builder.depends_on_statistic(&difference) =>
            {
                let counted = self.count(&(&difference).into(), id)?.ok_or(error)?;
                test(&mut self.builder, &counted)
            }
            outcome => outcome,
        }
    }

    /// Whether a term that is not linear because of `origin` is worth counting.
    pub fn may_count(&self, origin: Id) -> bool {
        self.methods == Methods::Guesses
            || (self.methods == Methods::Counts && self.graph[origin].op == Op::Sum)
    }

    /// A term with the sign of `value`, if that is some counts less a small constant. Those may be infinite.
    fn with_sign_of(&mut self, value: &Polynomial) -> Result<Option<Quadratic>> {
        if !self.is_settled {
            return Ok(None);
        }
        let (constant, rest) = value.clone().split();
        let mut counts = Counts::new(&mut self.builder, rest, Formula::TRUE)?;
        let constant = constant.scaled(&counts.denominator, &1.into());
        let size = constant.as_integer().and_then(|form| u8::try_from(&form.constant.abs()).ok());
        let (Some(size), Some(sign)) =
            (size.filter(|&size| size < MOST_COUNTED), counts.without_common_sign())
        else {
            return Ok(None);
        };
        let capped = counts.value(&mut self.builder, Some(Reduction::AtMost(u32::from(size) + 1)))?;
        Ok(capped.map(|capped| constant.plus(&(&capped * &sign.into()).into())))
    }

    /// `value` modulo a small `modulus`, if it is an integer.
    pub fn count_modulo(&mut self, value: &Polynomial, modulus: &Int) -> Result<Option<Term>> {
        let Ok(modulus @ 1..) = u8::try_from(modulus) else { return Ok(None) };
        if !self.is_settled {
            return self.placeholder().map(Some);
        }
        let guard = self.guard();
        let counts = Counts::new(&mut self.builder, value.clone(), guard)?;
        let reduction = Some(Reduction::Modulo(modulus.into()));
        Ok(if counts.denominator == 1 {
            counts.value(&mut self.builder, reduction)?.map(Term::from)
        } else {
            None
        })
    }

    /// `value` as a linear term, if it has few values, or is a sum for which an automaton is found.
    pub fn count(&mut self, value: &Polynomial, origin: Id) -> Result<Option<Quadratic>> {
        if !self.is_settled {
            return self.placeholder().and_then(|term| self.number(&term)).map(Some);
        }
        let guard = self.guard();
        let counts = match Counts::new(&mut self.builder, value.clone(), guard) {
            Err(error) if error.kind() == ErrorKind::Domain && self.graph[origin].op != Op::Sum => {
                return Ok(None);
            }
            outcome => outcome?,
        };
        if let Some(form) = counts.value(&mut self.builder, None)? {
            return Ok(Some(counts.over_denominator(form)));
        } else if self.methods < Methods::Guesses || self.graph[origin].op != Op::Sum {
            return Ok(None);
        }
        // The linear part may be large, and is no part of the guess.
        let (linear, value) = &value.clone().split();
        let counts = Counts::new(&mut self.builder, value.clone(), guard)?;
        let (values, numeration) = (Values::new(counts.variables.len(), 0)?, self.builder.required());
        let mut teacher = Sum { builder: &mut self.builder, value, guard, counts, values, found: None };
        logic::learn(&mut teacher, numeration, "this sum")
            .map_err(|error: Error| self.graph.locate(error, origin))?;
        Ok(teacher.found.map(|sum| sum.plus(linear)))
    }
}

struct Sum<'a> {
    builder: &'a mut Builder,
    value: &'a Polynomial,
    guard: Formula,
    counts: Counts,
    values: Values,
    found: Option<Quadratic>,
}

impl Teacher for Sum<'_> {
    fn samples(&mut self, bound: u32) -> Result<Option<Vec<Sample>>> {
        Ok(self.values.sample(bound, |values| self.counts.at(values))?.map(|sample| vec![sample]))
    }

    fn proves(&mut self, _: &DigitSystem, guesses: &[Arc<Dfa>]) -> Result<bool> {
        let Some(guessed) = self.values.function(&guesses[0], self.builder)? else { return Ok(false) };
        let variables: Vec<Linear> =
            self.counts.variables.iter().map(|&variable| Linear::variable(variable)).collect();
        let guess = self.counts.over_denominator(guessed.at(&variables, self.builder)?);
        let difference = self.value.clone().plus((&guess.scaled(&(-1).into(), &1.into())).into());
        self.found = Some(guess);
        Ok(Counts::new(self.builder, difference, self.guard)?
            .value(self.builder, None)?
            .is_some_and(|form| form.is_zero()))
    }
}
