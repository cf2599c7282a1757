//! Sums, products, quotients and powers: each is done in two words, or on limbs of the radix that suits it.

use std::cmp::Ordering;

use super::limbs::{Binary, Decimal, Divisor, Limbs, binary, compare_magnitudes};
use super::{COMPUTED_IN_DECIMAL_FROM, DECIMAL_FROM, Int, IntRadix, Repr, in_radix_of};
use crate::limits::MaxDigits;
use crate::{Error, Result};

/// A decimal number of fewer limbs than this is divided in binary, unless by a word.
const DIVIDED_IN_DECIMAL_FROM: usize = 128;

impl Int {
    /// The quotient rounded down, and the remainder, which has the divisor's sign. Takes O(M(n)) time.
    ///
    /// # Errors
    /// If `divisor` is zero.
    pub fn div_rem_floor(&self, divisor: &Self) -> Result<(Self, Self)> {
        if divisor.is_zero() { Err(Error::division_by_zero()) } else { Ok(self.floor_div_rem(divisor)) }
    }

    /// The number to a power, with 0⁰ = 1.
    ///
    /// # Errors
    /// If the power would pass [`MaxDigits::CEILING`].
    pub fn pow(&self, exponent: u64) -> Result<Self> {
        if exponent > 1 {
            MaxDigits::CEILING.check_estimate(self.log10() * exponent as f64)?;
        }
        Ok(self.power(exponent))
    }

    /// As [`Self::pow`], for a caller that has bounded the size.
    pub(crate) fn power(&self, exponent: u64) -> Self {
        let short = self.short_magnitude().zip(u32::try_from(exponent).ok());
        if let Some(power) = short.and_then(|(magnitude, exponent)| magnitude.checked_pow(exponent)) {
            return Self::short(self.is_negative() && exponent % 2 == 1, power);
        }
        // A long power of a short base has no radix of its own yet, and it will most likely be printed.
        let is_long = self.log2() * exponent as f64 / 64.0 >= COMPUTED_IN_DECIMAL_FROM as f64;
        let decimal = is_long && self.limb_count() < DECIMAL_FROM;
        if decimal && *self == 10 {
            return Self::power_of_ten(exponent);
        } else if !is_long
            && !self.is_decimal()
            && let Some(twos @ 1..) = self.trailing_zeros()
        {
            return self.shr(twos).power(exponent).shl(twos * exponent);
        }
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(Self::from(1), |power, bit| {
            let power = if decimal { power.held_in::<Decimal>() } else { power };
            if exponent >> bit & 1 == 1 { power.square() * self } else { power.square() }
        })
    }

    /// 10^`exponent`, in linear time.
    pub(crate) fn power_of_ten(exponent: u64) -> Self {
        let (limbs, digits) = (exponent / Decimal::DIGITS as u64, exponent % Decimal::DIGITS as u64);
        if limbs < DECIMAL_FROM as u64 {
            return Self::from(10).power(exponent);
        }
        Decimal::wrap(Limbs::from_u64(10u64.pow(digits as u32)).shift_up(limbs as usize))
    }

    /// ⌊self·10^`places`⌋, in linear time for a long decimal number.
    pub(crate) fn shift_decimal(&self, places: i64) -> Self {
        let count = places.unsigned_abs();
        let limbs = (count / Decimal::DIGITS as u64) as usize;
        let factor = 10u64.pow((count % Decimal::DIGITS as u64) as u32);
        if places == 0 || self.is_zero() {
            self.clone()
        } else if places > 0 && (self.is_decimal() || limbs >= DECIMAL_FROM) {
            let value = Decimal::view(self);
            Decimal::wrap(if factor == 1 {
                value.shift_up(limbs)
            } else {
                value.mul_limb(factor).shift_up(limbs)
            })
        } else if places > 0 {
            self * Self::power_of_ten(count)
        } else if self.is_negative() {
            -(-self - 1).shift_decimal(places) - 1
        } else if self.log10() + 1.0 < count as f64 {
            Self::ZERO
        } else if self.is_decimal() {
            let value = Decimal::view(self).shift_down(limbs);
            Decimal::wrap(if factor == 1 { value } else { value.div_rem_limb(factor).0 })
        } else {
            self.floor_div(&Self::power_of_ten(count))
        }
    }

    pub(crate) fn square(&self) -> Self {
        self.times(self)
    }

    /// ⌊self/2⌋.
    pub(crate) fn half(&self) -> Self {
        match &self.0 {
            Repr::Short { .. } | Repr::Binary(_) => self.shr(1),
            Repr::Decimal(limbs) => Decimal::wrap((limbs.clone() - u64::from(limbs.is_negative())).half()),
        }
    }

    /// ⌊self/`divisor`⌋, for a divisor that is known not to be zero.
    pub(crate) fn floor_div(&self, divisor: &Self) -> Self {
        self.floor_div_rem(divisor).0
    }

    /// The remainder with the divisor's sign, for a divisor that is known not to be zero.
    pub(crate) fn floor_mod(&self, divisor: &Self) -> Self {
        match divisor.to_u64() {
            Some(word) => self.floor_mod_u64(word).into(),
            None => self.floor_div_rem(divisor).1,
        }
    }

    /// The remainder by a word that is not zero, from 0 up to that word. It allocates nothing.
    pub(crate) fn floor_mod_u64(&self, divisor: u64) -> u64 {
        let rest = match self.short_magnitude() {
            Some(magnitude) => u64::try_from(magnitude)
                .map_or_else(|_| (magnitude % u128::from(divisor)) as u64, |word| word % divisor),
            None => in_radix_of!(self, R => Divisor::new(divisor).remainder::<R>(self.limbs())),
        };
        if self.is_negative() && rest != 0 { divisor - rest } else { rest }
    }

    /// As [`Self::div_rem_floor`], for a divisor that is known not to be zero.
    pub(crate) fn floor_div_rem(&self, divisor: &Self) -> (Self, Self) {
        let (quotient, rest) = self.truncated_div_rem(divisor);
        if rest.is_zero() || self.is_negative() == divisor.is_negative() {
            (quotient, rest)
        } else {
            (quotient - 1, rest + divisor)
        }
    }

    /// The quotient rounded toward zero, and the remainder, which has the sign of `self`.
    pub(super) fn truncated_div_rem(&self, divisor: &Self) -> (Self, Self) {
        assert!(!divisor.is_zero(), "attempt to divide by zero");
        let signs = [self.is_negative() != divisor.is_negative(), self.is_negative()];
        if let Some((a, d)) = self.short_magnitude().zip(divisor.short_magnitude()) {
            let quotient = if (a | d) >> 64 == 0 { u128::from(a as u64 / d as u64) } else { a / d };
            return (Self::short(signs[0], quotient), Self::short(signs[1], a - quotient * d));
        }
        let (a, d) = (self.limbs(), divisor.limbs());
        if self.meets_in_decimal(divisor)
            && (a.len() >= DIVIDED_IN_DECIMAL_FROM || d.len() == 1 || a.len() < d.len())
        {
            self.div_rem_in::<Decimal>(divisor, signs)
        } else if self.is_decimal() || divisor.is_decimal() {
            self.div_rem_in::<Binary>(divisor, signs)
        } else if a.len() < d.len() {
            (Self::ZERO, self.clone())
        } else if let [word] = *d {
            let (quotient, rest) = Limbs::new(a.into()).div_rem_limb(word);
            (Binary::wrap(quotient.with_sign(signs[0])), Self::short(signs[1], rest.into()))
        } else if binary::is_quick([a.len() - d.len(), d.len()], binary::QUOTIENT_TO) {
            let [quotient, rest] = binary::div_rem(a, d);
            (Self::signed(signs[0], quotient), Self::signed(signs[1], rest))
        } else {
            self.div_rem_in::<Binary>(divisor, signs)
        }
    }

    fn div_rem_in<R: IntRadix>(&self, divisor: &Self, signs: [bool; 2]) -> (Self, Self) {
        let magnitude = |value| R::view(value).into_owned().with_sign(false);
        let (quotient, rest) = magnitude(self).div_rem(&magnitude(divisor));
        (R::wrap(quotient.with_sign(signs[0])), R::wrap(rest.with_sign(signs[1])))
    }

    /// The sum, or with `SUBTRACT` the difference.
    #[inline]
    pub(super) fn plus<const SUBTRACT: bool>(&self, other: &Self) -> Self {
        let signs = [self.is_negative(), other.is_negative() != SUBTRACT];
        match self.short_magnitude().zip(other.short_magnitude()) {
            Some((a, b)) if signs[0] != signs[1] => Self::short(signs[usize::from(a < b)], a.abs_diff(b)),
            Some((a, b)) if a <= !b => Self::short(signs[0], a + b),
            _ => self.long_sum(other, signs),
        }
    }

    /// The sum of the magnitudes with these `signs`.
    fn long_sum(&self, other: &Self, signs: [bool; 2]) -> Self {
        if self.meets_in_decimal(other) {
            let [a, b] = [self, other].map(Decimal::view);
            return Decimal::wrap(Limbs::sum_of((a.limbs(), signs[0]), (b.limbs(), signs[1])));
        }
        Binary::wrap(Limbs::sum_of((&self.words(), signs[0]), (&other.words(), signs[1])))
    }

    /// As [`Self::plus`], in the memory of `self` where that is long enough.
    #[inline]
    pub(super) fn into_sum<const SUBTRACT: bool>(self, other: &Self) -> Self {
        let negative = other.is_negative() != SUBTRACT;
        match self.0 {
            Repr::Binary(limbs) if !other.is_decimal() && limbs.len() >= other.limb_count() => {
                Binary::wrap(limbs.add_signed(other.limbs(), negative))
            }
            Repr::Decimal(limbs) if other.is_decimal() => {
                Decimal::wrap(limbs.add_signed(other.limbs(), negative))
            }
            _ => self.plus::<SUBTRACT>(other),
        }
    }

    #[inline]
    pub(super) fn times(&self, other: &Self) -> Self {
        let negative = self.is_negative() != other.is_negative();
        let short = self.short_magnitude().zip(other.short_magnitude()).and_then(|(a, b)| a.checked_mul(b));
        short.map_or_else(|| self.long_product(other, negative), |product| Self::short(negative, product))
    }

    fn long_product(&self, other: &Self, negative: bool) -> Self {
        let (a, b) = (self.limbs(), other.limbs());
        if self.meets_in_decimal(other) {
            self.times_in::<Decimal>(other)
        } else if self.is_decimal()
            || other.is_decimal()
            || !binary::is_quick([a.len(), b.len()], binary::PRODUCT_TO)
        {
            self.times_in::<Binary>(other)
        } else {
            Self::signed(negative, binary::product(a, b))
        }
    }

    fn times_in<R: IntRadix>(&self, other: &Self) -> Self {
        let a = R::view(self);
        R::wrap(if std::ptr::eq(self, other) { a.mul(&a) } else { a.mul(&R::view(other)) })
    }

    pub(super) fn compare(&self, other: &Self) -> Ordering {
        if self.is_decimal() == other.is_decimal() {
            let (a, b) = if self.is_negative() { (other, self) } else { (self, other) };
            let by_sign = other.is_negative().cmp(&self.is_negative());
            return by_sign.then_with(|| compare_magnitudes(a.limbs(), b.limbs()));
        }
        self.signum().cmp(&other.signum()).then_with(|| match self.log2() - other.log2() {
            // If the sizes differ by a whole bit, no change of radix is needed.
            1.0.. => self.signum().cmp(&0),
            ..-1.0 => 0.cmp(&self.signum()),
            _ => Decimal::view(self).cmp(&Decimal::view(other)),
        })
    }

    /// Whether to work on two numbers in decimal. Where their radices differ, the clearly shorter one changes.
    fn meets_in_decimal(&self, other: &Self) -> bool {
        match (self.is_decimal(), other.is_decimal()) {
            (true, false) => 2 * self.limb_count() > other.limb_count(),
            (false, true) => 2 * other.limb_count() > self.limb_count(),
            (both, _) => both,
        }
    }
}
