//! Conversions between [`Int`] and other integer types.

use std::borrow::Cow;

use num_bigint::{BigInt, Sign};

use super::limbs::{Binary, trimmed};
use super::{Int, IntRadix, Repr};
use crate::{Error, Result};

impl Int {
    /// The number as an `i128`, if it fits.
    #[inline]
    pub fn to_i128(&self) -> Option<i128> {
        let magnitude = self.short_magnitude()?;
        if self.is_negative() { 0i128.checked_sub_unsigned(magnitude) } else { magnitude.try_into().ok() }
    }

    /// The number as a `u128`, if it fits.
    #[inline]
    pub fn to_u128(&self) -> Option<u128> {
        self.short_magnitude().filter(|_| !self.is_negative())
    }

    /// The number as a `u64`, if it fits.
    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        self.to_u128()?.try_into().ok()
    }

    /// The number as an `i64`, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        self.to_i128()?.try_into().ok()
    }

    /// The non-negative number with these 64-bit words, least significant first.
    pub(crate) fn from_words(words: &[u64]) -> Self {
        match *trimmed(words) {
            [] => Self::ZERO,
            [low] => low.into(),
            [low, high] => (u128::from(high) << 64 | u128::from(low)).into(),
            ref words => Self::signed(false, words.into()),
        }
    }

    /// The 64-bit words of the magnitude, least significant first, with no zeros at their top.
    #[inline]
    pub(crate) fn words(&self) -> Cow<'_, [u64]> {
        if self.is_decimal() {
            Binary::view(self).into_owned().into_limbs().into()
        } else {
            self.limbs().into()
        }
    }

    /// As [`Self::words`], without a copy.
    pub(crate) fn into_words(self) -> Vec<u64> {
        if let Repr::Binary(limbs) = self.0 { limbs.into_limbs() } else { self.words().into_owned() }
    }
}

macro_rules! primitive {
    ($widen:ident, $value:ident => $int:expr; $($type:ty)*) => {$(
        impl From<$type> for Int {
            #[inline]
            fn from($value: $type) -> Self {
                $int
            }
        }

        impl TryFrom<&Int> for $type {
            type Error = Error;

            fn try_from(value: &Int) -> Result<Self> {
                value.$widen().and_then(|wide| Self::try_from(wide).ok()).ok_or_else(|| {
                    Error::domain(format!("{} is not between {} and {}", value.brief(), Self::MIN, Self::MAX))
                })
            }
        }

        impl TryFrom<Int> for $type {
            type Error = Error;

            fn try_from(value: Int) -> Result<Self> {
                Self::try_from(&value)
            }
        }
    )*};
}

primitive!(to_i128, value => Int::short(value < 0, (value as i128).unsigned_abs()); i8 i16 i32 i64 i128 isize);
primitive!(to_u128, value => Int::short(false, value as u128); u8 u16 u32 u64 u128 usize);

impl From<&BigInt> for Int {
    fn from(value: &BigInt) -> Self {
        Self::signed(value.sign() == Sign::Minus, value.magnitude().to_u64_digits())
    }
}

impl From<&Int> for BigInt {
    fn from(value: &Int) -> Self {
        let halves = value.words().iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect();
        Self::new(if value.is_negative() { Sign::Minus } else { Sign::Plus }, halves)
    }
}

impl From<BigInt> for Int {
    fn from(value: BigInt) -> Self {
        Self::from(&value)
    }
}

impl From<Int> for BigInt {
    fn from(value: Int) -> Self {
        Self::from(&value)
    }
}

#[cfg(feature = "gmp")]
impl From<rug::Integer> for Int {
    fn from(value: rug::Integer) -> Self {
        Self::from(&value)
    }
}

#[cfg(feature = "gmp")]
impl From<&rug::Integer> for Int {
    fn from(value: &rug::Integer) -> Self {
        Self::signed(value.is_negative(), value.to_digits(rug::integer::Order::Lsf))
    }
}

#[cfg(feature = "gmp")]
impl From<&Int> for rug::Integer {
    fn from(value: &Int) -> Self {
        let magnitude = Self::from_digits(&value.words(), rug::integer::Order::Lsf);
        if value.is_negative() { -magnitude } else { magnitude }
    }
}

#[cfg(feature = "gmp")]
impl From<Int> for rug::Integer {
    fn from(value: Int) -> Self {
        Self::from(&value)
    }
}
