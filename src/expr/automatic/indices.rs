//! Variables that are the index of a Fibonacci number or of a power.
//!
//! The track of such a variable k holds the weight w(s·k) of the numeration, where s is the multiple of k in the index. Then
//! k comes from the track's length, and any term at s·k + c is linear in that weight and the next.

use super::term::Term;
use super::translate::{Methods, Translator};
use crate::expr::graph::Id;
use crate::expr::{Builtin, Value};
use crate::logic::{Formula, Linear, Quadratic, Statistic, Var};
use crate::numeration::DigitSystem;
use crate::{Int, Result};

/// The largest s.
const MOST_STRIDE: i64 = 32;

/// A variable and its track.
#[derive(Clone)]
pub(super) struct Binding {
    variable: Id,
    pub track: Var,
    /// If it is an index: s, and s times the variable.
    pub index: Option<(i64, Linear)>,
    /// What the track must meet.
    pub range: Formula,
}

impl Translator<'_> {
    /// Makes the variable range over the natural numbers.
    pub fn bind(&mut self, variable: Id) -> Result<Binding> {
        let track = self.builder.variable();
        let (number, mut binding) =
            (Linear::variable(track), Binding { variable, track, index: None, range: Formula::TRUE });
        match self.strides.get(&variable).copied().filter(|_| self.is_settled) {
            None => self.set(variable, number),
            Some(stride) => {
                let multiple = self.builder.statistic(Statistic::Length, &number)? - 1;
                let rest = self.builder.remainder(&multiple, &stride.into())?;
                let parts = [self.builder.is_weight(&number)?, self.builder.equal(&rest, &0.into())?];
                self.set(
                    variable,
                    Term::Number(Quadratic::from(multiple.clone()).scaled(&1.into(), &stride.into())),
                );
                (binding.index, binding.range) = (Some((stride, multiple)), self.builder.and(parts));
            }
        }
        self.bindings.push(binding.clone());
        Ok(binding)
    }

    /// A Fibonacci number, a Lucas number or a power, if its index is a multiple of a variable plus a constant.
    pub fn at_index(&mut self, builtin: Builtin, arguments: &[Term]) -> Result<Option<Term>> {
        let (numeration, index) = match (builtin, arguments) {
            _ if self.methods == Methods::Direct => return Ok(None),
            (Builtin::Fibonacci | Builtin::Lucas, [Term::Number(index)]) => {
                (Some(DigitSystem::zeckendorf()), index)
            }
            (Builtin::Pow, [Term::Known(base), Term::Number(index)]) if !base.is_float() => {
                (base.as_int().and_then(|base| DigitSystem::base(&base).ok()), index)
            }
            _ => return Ok(None),
        };
        let Some((numeration, index)) = numeration.zip(index.as_integer()) else { return Ok(None) };
        for binding in self.bindings.clone().into_iter().rev() {
            let (weight, stride) = (
                Linear::variable(binding.track),
                index.terms.values().next().and_then(Int::to_i64).unwrap_or(0),
            );
            let multiple = binding
                .index
                .as_ref()
                .map_or_else(|| &weight * &stride.into(), |(_, multiple)| multiple.clone());
            let Some(shift) = (index - multiple).as_constant().cloned() else { continue };
            if binding.index.is_none()
                && (self.is_settled
                    || !(1..=MOST_STRIDE).contains(&stride)
                    || self.builder.most(index).is_some())
            {
                break;
            }
            self.builder.require(&numeration)?;
            if binding.index.is_none() {
                self.strides.insert(binding.variable, stride);
                return self.placeholder().map(Some);
            }
            // The weight w(j) is F(j + 2) in Zeckendorf's numeration.
            let term = |offset: i64| -> Result<Value> { builtin.apply(&[(&shift + offset).into()]) };
            return Ok(Some(match &arguments[0] {
                Term::Known(base) => {
                    let factor = self.number(&Term::Known(builtin.apply(&[base.clone(), shift.into()])?))?;
                    Term::Number(self.builder.times_constant(&weight.into(), &factor)?)
                }
                _ => (&self.builder.with_zero(&weight)? * &term(-2)?.to_int()?
                    + &weight * &term(-3)?.to_int()?)
                    .into(),
            }));
        }
        Ok(None)
    }
}
