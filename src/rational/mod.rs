//! Exact fractions: [`Rational`].

mod ops;
mod text;

pub(crate) use text::sum_text;

use std::cmp::Ordering;

use crate::{Error, Int, Result};

/// A fraction in lowest terms, with a positive denominator.
///
/// It has the usual operators, on values and references and with an [`Int`] or an `i64` on the right. `/` panics on
/// a zero divisor, where [`Self::try_div`] returns an error. An operation on n digits takes O(M(n) log n) time, and
/// linear time if one operand is short. With the `serde` feature it is serialized as the string that it prints as.
///
/// ```
/// # use zeckon::Rational;
/// let sum: Rational = (1..=4).map(|k| Rational::new(1.into(), k.into())).sum::<Result<_, _>>()?;
/// assert_eq!((sum.to_string().as_str(), sum.floor()), ("25/12", 2.into()));
/// assert!(sum > "2.08".parse::<Rational>()?);
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Rational {
    numerator: Int,
    denominator: Int,
}

impl Rational {
    /// `numerator`/`denominator`, brought to lowest terms.
    ///
    /// # Errors
    /// If `denominator` is zero.
    pub fn new(numerator: Int, denominator: Int) -> Result<Self> {
        if denominator.is_zero() {
            Err(Error::division_by_zero())
        } else {
            Ok(Self::reduced(numerator, denominator))
        }
    }

    /// As [`Self::new`], for a denominator that is known not to be zero.
    pub(crate) fn reduced(numerator: Int, denominator: Int) -> Self {
        Self::ratio_of(&numerator, &denominator)
    }

    /// As [`Self::reduced`], for numbers that are kept.
    pub(crate) fn ratio_of(numerator: &Int, denominator: &Int) -> Self {
        // A quotient is often whole. If it is not, its remainder is the first step of the gcd.
        let (whole, rest) = numerator.floor_div_rem(denominator);
        if rest.is_zero() {
            return whole.into();
        }
        let common = rest.gcd(denominator) * i64::from(denominator.signum());
        if common == 1 {
            return Self::coprime(numerator.clone(), denominator.clone());
        }
        Self { numerator: numerator.floor_div(&common), denominator: denominator.floor_div(&common) }
    }

    /// The fraction with a positive denominator that is known to share no factor with the numerator.
    pub(crate) fn coprime(numerator: Int, denominator: Int) -> Self {
        debug_assert!(denominator > 0);
        Self { numerator, denominator }
    }

    /// `significand`·2^`exponent`, in linear time.
    pub(crate) fn dyadic(significand: &Int, exponent: i64) -> Self {
        let places = exponent.unsigned_abs();
        if exponent >= 0 {
            return significand.shl(places).into();
        }
        let common = significand.trailing_zeros().map_or(places, |zeros| zeros.min(places));
        Self::coprime(significand.shr(common), Int::from(1).shl(places - common))
    }

    /// The numerator, which has the fraction's sign.
    pub fn numerator(&self) -> &Int {
        &self.numerator
    }

    /// The denominator, which is positive.
    pub fn denominator(&self) -> &Int {
        &self.denominator
    }

    /// The numerator and the denominator.
    pub fn into_parts(self) -> (Int, Int) {
        (self.numerator, self.denominator)
    }

    /// Whether the denominator is 1.
    pub fn is_integer(&self) -> bool {
        self.denominator == 1
    }

    /// Whether the fraction is zero.
    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    /// Whether the fraction is below zero.
    pub fn is_negative(&self) -> bool {
        self.numerator.is_negative()
    }

    /// −1, 0 or 1.
    pub fn signum(&self) -> i32 {
        self.numerator.signum()
    }

    /// The absolute value.
    pub fn abs(&self) -> Self {
        Self::coprime(self.numerator.abs(), self.denominator.clone())
    }

    /// The greatest integer that is not above the fraction.
    pub fn floor(&self) -> Int {
        self.numerator.floor_div(&self.denominator)
    }

    /// x − ⌊x⌋, which is at least 0 and below 1.
    pub fn frac(&self) -> Self {
        Self::coprime(self.numerator.floor_mod(&self.denominator), self.denominator.clone())
    }

    /// ⌊n·x⌋, without a greatest common divisor.
    pub fn floor_times(&self, n: &Int) -> Int {
        (&self.numerator * n).floor_div(&self.denominator)
    }

    /// 1/x.
    ///
    /// # Errors
    /// If the fraction is zero.
    pub fn recip(&self) -> Result<Self> {
        if self.is_zero() {
            return Err(Error::division_by_zero());
        }
        Ok(Self::coprime(&self.denominator * i64::from(self.signum()), self.numerator.abs()))
    }

    /// The quotient.
    ///
    /// # Errors
    /// If `divisor` is zero.
    pub fn try_div(&self, divisor: &Self) -> Result<Self> {
        Ok(self * divisor.recip()?)
    }

    /// The fraction to a power, with 0⁰ = 1.
    ///
    /// # Errors
    /// For a negative power of zero, and as [`Int::pow`].
    pub fn pow(&self, exponent: i64) -> Result<Self> {
        let base = if exponent < 0 { &self.recip()? } else { self };
        let exponent = exponent.unsigned_abs();
        Ok(Self::coprime(base.numerator.pow(exponent)?, base.denominator.pow(exponent)?))
    }

    /// The nearest `f64`, with ties to even. A fraction past the greatest `f64` rounds to an infinity.
    pub fn to_f64(&self) -> f64 {
        let magnitude = match self.numerator.log2() - self.denominator.log2() {
            ..-1080.0 => 0.0,
            1030.0.. => f64::INFINITY,
            log2 => {
                // Count units of 2^(last − 1), which is half of the last place, or a quarter if the guess is low.
                let mut last = ((log2 - 0.5).floor() as i64 - 52).max(-1074);
                let (up, down) = ((1 - last).max(0).unsigned_abs(), (last - 1).max(0).unsigned_abs());
                let (units, rest) = self.numerator.abs().shl(up).floor_div_rem(&self.denominator.shl(down));
                let (mut halves, mut exact) = (units.to_u64().unwrap_or(u64::MAX), rest.is_zero());
                if halves >> 54 != 0 {
                    (halves, exact, last) = (halves >> 1, exact && halves & 1 == 0, last + 1);
                }
                let significand = (halves >> 1) + u64::from(halves & 1 == 1 && (!exact || halves & 2 != 0));
                // The leading bit of the significand carries into the exponent field.
                let bits = ((last + 1074).unsigned_abs() << 52) + significand;
                f64::from_bits(bits.min(f64::INFINITY.to_bits()))
            }
        };
        if self.is_negative() { -magnitude } else { magnitude }
    }
}

impl Default for Rational {
    fn default() -> Self {
        Int::ZERO.into()
    }
}

macro_rules! from_integer {
    ($($type:ty)*) => {$(
        impl From<$type> for Rational {
            fn from(value: $type) -> Self {
                Self::coprime(value.into(), 1.into())
            }
        }
    )*};
}

from_integer!(Int i32 i64 i128 u32 u64 u128 usize);

impl From<&Int> for Rational {
    fn from(value: &Int) -> Self {
        value.clone().into()
    }
}

/// The exact value of a float. It fails for an infinity or a NaN.
impl TryFrom<f64> for Rational {
    type Error = Error;

    fn try_from(value: f64) -> Result<Self> {
        if !value.is_finite() {
            return Err(Error::domain(format!("{value} is not a fraction")));
        }
        let (significand, exponent, sign) = num_traits::Float::integer_decode(value);
        Ok(Self::dyadic(&(Int::from(significand) * i64::from(sign)), exponent.into()))
    }
}

impl Ord for Rational {
    fn cmp(&self, other: &Self) -> Ordering {
        self.signum().cmp(&other.signum()).then_with(|| {
            if self.denominator == other.denominator {
                return self.numerator.cmp(&other.numerator);
            }
            (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
        })
    }
}

impl PartialOrd for Rational {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq<i64> for Rational {
    fn eq(&self, other: &i64) -> bool {
        self.is_integer() && self.numerator == *other
    }
}

impl PartialOrd<i64> for Rational {
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.numerator.cmp(&(&self.denominator * *other)))
    }
}
