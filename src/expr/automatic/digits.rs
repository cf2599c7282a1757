//! The functions of digits that an automaton can follow.

use super::term::Term;
use super::translate::Translator;

use crate::expr::builtins::{loaded, numeration};
use crate::expr::graph::Id;
use crate::expr::{Builtin, Value};
use crate::logic::{BitOperation, Builder, Linear, Statistic};
use crate::numeration::DigitSystem;
use crate::{Int, Result};

/// The base that a value names, if it has an automaton.
fn base(value: &Value) -> Option<DigitSystem> {
    DigitSystem::base(&value.to_int().ok()?).ok()
}

impl Translator<'_> {
    pub fn of_digits(&mut self, builtin: Builtin, arguments: &[Term], id: Id) -> Result<Option<Term>> {
        use Builtin::*;
        let system = match (builtin, arguments) {
            // A mask of low bits is a remainder in any numeration.
            (BitAnd, [x, Term::Known(mask)] | [Term::Known(mask), x])
                if mask
                    .to_int()
                    .is_ok_and(|mask| (1..256).any(|low: i64| mask == low && low & (low + 1) == 0)) =>
            {
                let x = self.integer(x, id)?;
                return Ok(Some(self.builder.remainder(&x, &(mask.to_int()? + 1))?.into()));
            }
            (Weight | LeastTerm | TopTerm | FibIndex | FibPartitions, [_])
            | (ZeckDigit, [_, Term::Known(_)]) => Some(DigitSystem::zeckendorf()),
            (HammingWeight, [_]) | (BitAnd | BitOr | BitXor, [_, _]) | (BitTest, [_, Term::Known(_)]) => {
                Some(DigitSystem::of_base(2))
            }
            (SumDigits, [_]) => Some(DigitSystem::of_base(10)),
            (SumDigits, [_, Term::Known(name)]) | (ShiftDigits, [_, Term::Known(_), Term::Known(name)]) => {
                numeration::named(name).ok()
            }
            (Valuation | Logint, [_, Term::Known(value)]) => base(value),
            (Walnut, [Term::Known(text), arguments @ ..]) => {
                return self.loaded(text, arguments, id).map(Some);
            }
            (Word, _) => return self.word(arguments, id),
            _ => None,
        };
        let Some(system) = system else { return Ok(None) };
        self.builder.require(&system)?;
        let x = match builtin {
            HammingWeight | SumDigits | Valuation => {
                let size = self.size(&arguments[0], id)?;
                self.integer_from(i64::from(builtin == Valuation), &size, id)?
            }
            _ => self.integer_from(i64::from(builtin == Logint), &arguments[0], id)?,
        };
        let form = match (builtin, arguments) {
            (Weight | HammingWeight | SumDigits, _) => self.builder.statistic(Statistic::DigitSum, &x)?,
            (FibPartitions, _) => self.builder.statistic(Statistic::Representations, &x)?,
            (Valuation, _) => self.builder.statistic(Statistic::TrailingZeros, &x)?,
            (Logint, _) => self.builder.statistic(Statistic::Length, &x)? - 1,
            (FibIndex, _) => {
                let is_positive = self.builder.less(&0.into(), &x)?;
                self.builder.statistic(Statistic::Length, &x)? + self.builder.indicator(is_positive)?
            }
            (ShiftDigits, [_, Term::Known(places), _]) => {
                return Ok(self.shifted(x, &places.to_int()?, &system)?.map(Term::from));
            }
            (LeastTerm, _) => self.builder.least_term(&x)?,
            (TopTerm, _) => self.builder.top_term(&x)?,
            (ZeckDigit | BitTest, [_, Term::Known(place)]) => {
                let weight = match (builtin, place.to_int()?) {
                    (ZeckDigit, index) if index >= 2 => Fibonacci.apply(&[index.into()])?,
                    (BitTest, index) if index >= 0 => Pow.apply(&[2.into(), index.into()])?,
                    _ => 0.into(),
                };
                return Ok(Some(self.builder.has_term(&x, &weight.to_int()?.into())?.into()));
            }
            (BitAnd | BitOr | BitXor, [_, y]) => {
                let operation = match builtin {
                    BitAnd => BitOperation::And,
                    BitOr => BitOperation::Or,
                    _ => BitOperation::Xor,
                };
                let y = self.integer_from(0, y, id)?;
                self.builder.bitwise(operation, &x, &y)?
            }
            _ => return Ok(None),
        };
        Ok(Some(form.into()))
    }

    /// The digits of `x` moved up or down by some `places`.
    fn shifted(&mut self, x: Linear, places: &Int, numeration: &DigitSystem) -> Result<Option<Linear>> {
        let is_uniform = numeration.period() == 1 && (*places >= 0 || !numeration.units().contains(&0));
        let Some(count) = u8::try_from(&places.abs()).ok().filter(|_| is_uniform) else { return Ok(None) };
        let step = if *places >= 0 { Builder::with_zero } else { Builder::without_last_digit };
        (0..count).try_fold(x, |x, _| step(&mut self.builder, &x)).map(Some)
    }

    fn loaded(&mut self, text: &Value, arguments: &[Term], id: Id) -> Result<Term> {
        let table = loaded::table(text, arguments.len())?;
        let arguments = arguments
            .iter()
            .map(|argument| self.integer_from(0, argument, id))
            .collect::<Result<Vec<_>>>()?;
        if let Some(accepted) = table.as_relation() {
            self.builder.require(&table.numeration)?;
            return Ok(self.builder.accepted(accepted, &arguments)?.into());
        }
        Ok(self.builder.look_up(&table, &arguments)?.into())
    }
}
