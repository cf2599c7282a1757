//! Numbers. Each is exact, and knows whether PARI/GP would hold it as a float.

use std::borrow::Cow;
use triomphe::Arc;

use super::{Repr, Value};
use crate::expr::tree::Literal;
use crate::real::Real;
use crate::{Error, Int, Rational, Result, context};

#[derive(Clone, Debug)]
pub(in crate::expr) struct Number {
    pub(super) real: Real,
    /// Whether it comes from a decimal literal or from a function such as `sqrt`. A few operations of PARI/GP's differ
    /// between such a number and an equal fraction: `1.5 % 5` is 1.5, and `(3/2) % 5` is 4.
    is_float: bool,
    /// The D of the `quadgen(D)` that it is made from, or 0. `real` and `imag` give its coordinates in that basis.
    pub(super) discriminant: i32,
}

impl Number {
    pub(super) fn bytes(&self) -> u64 {
        /// The parts of a short surd, or a node of a lazy number.
        const IRRATIONAL: u64 = 300;
        8 * self.real.limb_count() as u64 + if self.real.as_int().is_some() { 0 } else { IRRATIONAL }
    }
}

impl Value {
    #[inline]
    pub(crate) fn number(real: Real, is_float: bool) -> Self {
        let word = real.as_int().and_then(Int::to_i64).filter(|_| !is_float);
        Self(
            word.map_or_else(
                || Repr::Number(Arc::new(Number { real, is_float, discriminant: 0 })),
                Repr::Word,
            ),
        )
    }

    /// The value of `literal`, within the current limit on digits.
    pub(crate) fn literal(literal: &Literal) -> Result<Self> {
        let real = match literal.exponent.is_zero() {
            true => {
                context::max_digits().check(&literal.mantissa).map(|()| literal.mantissa.clone().into())?
            }
            false => Real::scientific(&literal.mantissa, &literal.exponent)?,
        };
        real.check().map(|()| Self::number(real, !literal.is_plain))
    }

    /// Whether this is a real number.
    pub fn is_number(&self) -> bool {
        matches!(self.0, Repr::Word(_) | Repr::Number(_))
    }

    pub(crate) fn is_float(&self) -> bool {
        matches!(&self.0, Repr::Number(number) if number.is_float)
    }

    pub(in crate::expr) fn discriminant(&self) -> i32 {
        if let Repr::Number(number) = &self.0 { number.discriminant } else { 0 }
    }

    /// The same value, which is made from `quadgen` of this `discriminant` if it is an irrational that is no float.
    pub(in crate::expr) fn with_discriminant(mut self, discriminant: i32) -> Self {
        if let Repr::Number(number) = &mut self.0
            && !number.is_float
            && !number.real.is_ratio()
        {
            Arc::make_mut(number).discriminant = discriminant;
        }
        self
    }

    /// The same value, for a use in which a float is as good as a fraction. An integer is then a word if it fits one.
    pub(in crate::expr) fn without_float(self) -> Self {
        let word = self.real().ok().filter(|_| self.is_float()).and_then(|real| real.as_int()?.to_i64());
        word.map_or(self, Self::from)
    }

    /// The number.
    ///
    /// # Errors
    /// If this is no real number.
    pub fn to_real(&self) -> Result<Real> {
        self.real().map(Cow::into_owned)
    }

    /// The integer.
    ///
    /// # Errors
    /// If this is not an integer, or if that cannot be decided.
    pub fn to_int(&self) -> Result<Int> {
        self.int().map(Cow::into_owned)
    }

    /// As [`Self::to_real`], without the copy of a long number.
    ///
    /// # Errors
    /// As [`Self::to_real`].
    pub fn into_real(self) -> Result<Real> {
        if let Repr::Number(number) = self.0 { Ok(Arc::unwrap_or_clone(number).real) } else { self.to_real() }
    }

    /// The same value, held as an integer, if it is one.
    pub(crate) fn whole(self) -> Result<Self> {
        if self.word().is_some() { Ok(self) } else { self.into_real()?.into_int().map(Self::from) }
    }

    #[inline]
    pub(in crate::expr) fn real(&self) -> Result<Cow<'_, Real>> {
        match &self.0 {
            Repr::Word(word) => Ok(Cow::Owned(Int::from(*word).into())),
            Repr::Number(number) => Ok(Cow::Borrowed(&number.real)),
            Repr::Algebraic(_) => self.as_constant().ok_or_else(|| self.expected("a number"))?.real(),
            Repr::Map(_)
            | Repr::Infinity(_)
            | Repr::Lacking(_)
            | Repr::Unset
            | Repr::Omitted
            | Repr::Vector(_)
            | Repr::Text(_)
            | Repr::Expansion(_)
            | Repr::Function(_) => Err(self.expected("a number")),
        }
    }

    pub(in crate::expr) fn int(&self) -> Result<Cow<'_, Int>> {
        if let Some(word) = self.word() {
            return Ok(Cow::Owned(word.into()));
        } else if let Repr::Number(number) = &self.0
            && let Some(n) = number.real.as_int()
        {
            return Ok(Cow::Borrowed(n));
        }
        self.to_real()?.into_int().map(Cow::Owned)
    }

    /// The integer, if the value is held as one and is no float.
    #[inline]
    pub(in crate::expr) fn exact_int(&self) -> Option<Cow<'_, Int>> {
        match &self.0 {
            Repr::Number(number) => number.real.as_int().filter(|_| !number.is_float).map(Cow::Borrowed),
            _ => self.word().map(|word| Cow::Owned(word.into())),
        }
    }

    /// As [`Self::exact_int`], which writes a word into the `room`.
    #[inline(always)]
    pub(in crate::expr) fn exact_int_in<'a>(&'a self, room: &'a mut Option<Int>) -> Option<&'a Int> {
        match &self.0 {
            Repr::Number(number) => number.real.as_int().filter(|_| !number.is_float),
            _ => Some(room.insert(self.word()?.into())),
        }
    }

    /// The integer, to be changed, if it is no word or float and no other value shares it. It must be no word afterwards.
    #[inline]
    pub(in crate::expr) fn own_int(&mut self) -> Option<&mut Int> {
        let Repr::Number(number) = &mut self.0 else { return None };
        Arc::get_mut(number).filter(|number| !number.is_float)?.real.as_int_mut()
    }

    /// The numerator and the denominator, if both are words and the value is no float.
    #[inline]
    pub(in crate::expr) fn word_ratio(&self) -> Option<[i64; 2]> {
        let Repr::Number(number) = &self.0 else { return Some([self.word()?, 1]) };
        let fraction = number.real.as_fraction().filter(|_| !number.is_float)?;
        Some([fraction.numerator().to_i64()?, fraction.denominator().to_i64()?])
    }

    /// Whether the value is held as a fraction or an integer, and is no float.
    pub(in crate::expr) fn is_exact_ratio(&self) -> bool {
        if let Repr::Number(number) = &self.0 {
            !number.is_float && number.real.is_ratio()
        } else {
            self.word().is_some()
        }
    }

    /// The integer, if the value is held as one.
    pub(crate) fn as_int(&self) -> Option<Int> {
        self.is_number().then(|| self.real().ok()?.as_int().cloned()).flatten()
    }

    /// The fraction, if the value is held as one and is no float.
    pub(in crate::expr) fn as_exact_ratio(&self) -> Option<(Int, Int)> {
        (self.is_number() && !self.is_float()).then(|| self.real().ok()?.as_ratio()).flatten()
    }

    /// The value as an exponent or an index that may be negative.
    pub(in crate::expr) fn short(&self, name: &str) -> Result<i64> {
        let short = self.word().map_or_else(|| self.int().map(|n| n.to_i64()), |word| Ok(Some(word)))?;
        short
            .filter(|word| word.unsigned_abs() < 1 << 60)
            .ok_or_else(|| Error::limit(format!("{name} is too large")))
    }

    /// The value as a position or a count. One that no vector could have becomes `usize::MAX`.
    pub(in crate::expr) fn size(&self, name: &str) -> Result<usize> {
        if let Some(size) = self.word().and_then(|word| usize::try_from(word).ok()) {
            return Ok(size);
        }
        let size = self.int()?;
        size.require_non_negative(name).map(|()| usize::try_from(&*size).unwrap_or(usize::MAX))
    }
}

impl From<i64> for Value {
    #[inline(always)]
    fn from(word: i64) -> Self {
        Self(Repr::Word(word))
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        i64::from(truth).into()
    }
}

impl From<Rational> for Value {
    fn from(fraction: Rational) -> Self {
        Real::from(fraction).into()
    }
}

impl From<Int> for Value {
    #[inline]
    fn from(n: Int) -> Self {
        n.to_i64().map_or_else(|| Self::number(n.into(), false), Self::from)
    }
}

impl From<Real> for Value {
    fn from(real: Real) -> Self {
        Self::number(real, false)
    }
}
