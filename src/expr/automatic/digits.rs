//! The functions of digits that an automaton can follow.

use super::term::Term;
use super::translate::Translator;

use crate::expr::builtins::morphism;
use crate::expr::graph::Id;
use crate::expr::{Builtin, Value};
use crate::logic::{BitOperation, Morphism, Statistic, System};
use crate::{Error, Result};

/// The base that a value names, if it has an automaton.
fn base(value: &Value) -> Option<System> {
    let base = u8::try_from(value.to_int().ok()?).ok()?;
    (base >= 2).then_some(System::Base(base))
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
            | (ZeckDigit, [_, Term::Known(_)]) => Some(System::ZECKENDORF),
            (HammingWeight, [_]) | (BitAnd | BitOr | BitXor, [_, _]) | (BitTest, [_, Term::Known(_)]) => {
                Some(System::Base(2))
            }
            (SumDigits, [_]) => Some(System::Base(10)),
            (SumDigits | Valuation | Logint, [_, Term::Known(value)]) => base(value),
            (Word, _) => return self.word(arguments, id),
            _ => None,
        };
        let Some(system) = system else { return Ok(None) };
        self.builder.require(system)?;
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

    fn word(&mut self, arguments: &[Term], id: Id) -> Result<Option<Term>> {
        let (rules, index, start) = match arguments {
            [Term::Known(rules), index] => (rules, index, None),
            [Term::Known(rules), index, Term::Known(start)] => (rules, index, Some(start)),
            _ => return Ok(None),
        };
        let (letters, images, first, power) = morphism::fixed_point(rules, start)?;
        let Some(morphism) = Morphism::new(&images, first, power) else {
            return Err(Error::domain(
                "no automaton is known for a morphism that is neither uniform nor shaped like Fibonacci's",
            )
            .with_hint("images of one length fit, as in \"0->01, 1->10\", and so does \"0->01, 1->0\""));
        };
        self.builder.require(morphism.system)?;
        let index = self.integer_from(1, index, id)? - 1;
        let values = letters.iter().map(Value::to_int).collect::<Result<_>>()?;
        Ok(Some(self.builder.letter(morphism, values, &index)?.into()))
    }
}
