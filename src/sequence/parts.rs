//! The parts of one value: the elements of a vector, the coefficients of a series, or the expansion of a real number.

use super::rank;
use super::run::{Run, Source};
use crate::expr::{Builtin, Value};
use crate::real::Real;
use crate::{Error, Int, Result, continued_fraction};

/// How a real constant makes a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expansion {
    /// The digits of its absolute value in this base, from the first that is not 0. As in the OEIS, the first index is the
    /// number of digits before the point: 1 for 3.14…, 0 for 0.48…, and −1 for 0.05….
    Base(u64),
    /// Its continued fraction, from the index 0.
    ContinuedFraction,
}

impl std::str::FromStr for Expansion {
    type Err = Error;

    /// Reads `decimal`, `base=B` or `cf`.
    fn from_str(text: &str) -> Result<Self> {
        match &text.to_ascii_lowercase()[..] {
            "decimal" => Ok(Self::Base(10)),
            "cf" => Ok(Self::ContinuedFraction),
            other => (other.strip_prefix("base=").and_then(|base| base.parse().ok()).map(Self::Base))
                .ok_or_else(|| Error::syntax("an expansion is decimal, cf, or a base such as base=2")),
        }
    }
}

enum Whole {
    Vector,
    Series(Value),
    /// A number from 1/base up to 1, or 0, and the base.
    Digits(Real, Int),
    ContinuedFraction(Real),
}

pub(super) struct Parts {
    whole: Whole,
    offset: i64,
    /// A vector of the first terms.
    known: Value,
    end: Option<Int>,
}

impl Parts {
    /// The parts of a vector, a rational function or a power series.
    pub fn of(value: Value, offset: i64) -> Result<Option<Self>> {
        if let Some(number) = value.expanded_number() {
            return Self::new(Whole::ContinuedFraction(number.clone()), offset).map(Some);
        }
        Ok(match value.first_exponent()? {
            Some(offset) => Some(Self::new(Whole::Series(value), offset)?),
            None => value.as_slice().is_some().then_some(Self {
                whole: Whole::Vector,
                offset,
                known: value,
                end: None,
            }),
        })
    }

    fn new(whole: Whole, offset: i64) -> Result<Self> {
        Ok(Self { whole, offset, known: Value::vector([])?, end: None })
    }

    pub fn expansion(number: Real, expansion: Expansion) -> Result<Self> {
        let (size, base) = match expansion {
            Expansion::ContinuedFraction => return Self::new(Whole::ContinuedFraction(number), 0),
            Expansion::Base(0 | 1) => return Err(Error::domain("a base is at least 2")),
            Expansion::Base(base) => (number.abs()?, Int::from(base)),
        };
        let length = |whole: Int| {
            i64::try_from(&Builtin::Logint.apply(&[whole.into(), base.clone().into()])?.to_int()?)
        };
        let offset = match size.floor()? {
            whole if whole > 0 => length(whole)? + 1,
            _ if size.sign()?.is_eq() => 1,
            _ => -length(Real::from(1).try_div(&size)?.ceil()? - 1)?,
        };
        let scaled =
            if offset == 0 { size } else { size.try_mul(&Real::from(base.clone()).pow(&(-offset).into())?)? };
        Self::new(Whole::Digits(scaled, base), offset)
    }

    /// Computes the first `count` terms, or all if there are fewer.
    fn extend(&mut self, count: usize) -> Result<()> {
        self.known = match &self.whole {
            Whole::Vector => return Ok(()),
            Whole::Series(value) => value.coefficients(self.offset, count)?,
            Whole::ContinuedFraction(number) => {
                Value::vector(continued_fraction::terms(number, count)?.into_iter().map(Value::from))?
            }
            Whole::Digits(number, base) => {
                let whole = match *base == 10 {
                    true => number.decimals(count as u64)?.scaled().clone(),
                    false => number.try_mul(&Real::from(base.clone()).pow(&count.into())?)?.floor()?,
                };
                Builtin::Vec.apply(&[
                    Builtin::Digits.apply(&[whole.into(), base.clone().into()])?,
                    Int::from(count).into(),
                ])?
            }
        };
        Ok(())
    }
}

impl Source for Parts {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        let rank = usize::try_from(rank(first, self.offset)?).unwrap_or(usize::MAX);
        if self.known.elements()?.len() <= rank {
            let wanted = self.end.as_ref().and_then(|end| usize::try_from(&(end - self.offset)).ok());
            let needed = rank.saturating_add(count);
            self.extend(
                wanted.map_or(needed.saturating_mul(2), |wanted| {
                    wanted.clamp(needed, needed.saturating_mul(64))
                }),
            )?;
        }
        let (mut terms, mut rest) = (Vec::new(), self.known.elements()?.iter().skip(rank).take(count));
        let outcome = rest.try_for_each(|element| element.clone().whole().map(|term| terms.push(term)));
        run.set(terms).and(outcome)
    }

    fn expect_end(&mut self, end: &Int) {
        self.end = Some(end.clone());
    }

    fn first_index(&mut self) -> Result<Option<i64>> {
        Ok(Some(self.offset))
    }

    fn ending(&self) -> &'static str {
        match self.whole {
            Whole::Vector => "the vector has no more elements",
            Whole::Series(_) => "the series is known no further; raise the exponent in its O",
            Whole::Digits(..) | Whole::ContinuedFraction(_) => {
                "the number is rational, so its continued fraction ends"
            }
        }
    }
}
