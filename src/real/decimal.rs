//! Decimal fractions, in and out.

use std::borrow::Cow;
use std::fmt;

use super::{Real, Repr};
use crate::{Int, Rational, Result, context};

/// A real number cut toward zero after some decimal places: see [`Real::decimals`].
///
/// `Display` gives all those places, and no sign if every digit is zero.
#[derive(Clone, Debug)]
pub struct Decimals {
    scaled: Int,
    places: u64,
    exact: bool,
}

impl Decimals {
    /// The digits as one integer: the cut number times 10^places.
    pub fn scaled(&self) -> &Int {
        &self.scaled
    }

    /// Whether nothing was cut off.
    pub fn is_exact(&self) -> bool {
        self.exact
    }

    pub(crate) fn places(&self) -> u64 {
        self.places
    }
}

/// How a number is printed when no count of places is asked for: see [`Real::shown`].
#[derive(Clone, Debug)]
pub enum Shown<'a> {
    /// An integer or a fraction, in full.
    Exact(Cow<'a, Real>),
    /// The first places, and then dots.
    Cut {
        /// Those places.
        decimals: Decimals,
        /// The sign, which zeros before the dots do not show.
        is_negative: bool,
    },
}

impl Real {
    /// The fraction that the number is proved to be, or else its first 30 decimal places.
    ///
    /// # Errors
    /// As [`Self::decimals`].
    pub fn shown(&self) -> Result<Shown<'_>> {
        const PLACES: u64 = 30;
        if self.is_ratio() {
            return Ok(Shown::Exact(Cow::Borrowed(self)));
        }
        let fraction = match self.to_rational()? {
            Some(fraction) => fraction,
            None => match self.decimals(PLACES)? {
                Decimals { scaled, exact: true, .. } => Rational::reduced(scaled, Int::power_of_ten(PLACES)),
                decimals => return Ok(Shown::Cut { decimals, is_negative: self.sign()?.is_lt() }),
            },
        };
        Ok(Shown::Exact(Cow::Owned(fraction.into())))
    }

    /// Whether the number is held as an integer or a fraction, and its text reads back as the same.
    pub fn reads_back(&self) -> bool {
        self.to_string().parse().is_ok_and(|fraction| self.as_rational() == Some(fraction))
    }

    /// The number cut toward zero after `places` decimal places. It is never rounded.
    ///
    /// n digits of a surd take O(M(n)) time.
    ///
    /// # Errors
    /// If there would be more digits than the limit, and as [`Self::floor`].
    ///
    /// ```
    /// # use zeckon::real::Real;
    /// assert_eq!(Real::phi().decimals(7)?.to_string(), "1.6180339");
    /// # Ok::<(), zeckon::Error>(())
    /// ```
    pub fn decimals(&self, places: u64) -> Result<Decimals> {
        if self.log10_bound().max(0.0) + places as f64 >= context::max_digits().get() as f64 {
            context::max_digits().check_estimate(self.log10_estimate()?.max(0.0) + places as f64)?;
        }
        let (floor, exact) = match &self.0 {
            Repr::Int(n) => (n.shift_decimal(places as i64), true),
            Repr::Rational(x) => {
                let (floor, rest) = x.numerator().shift_decimal(places as i64).floor_div_rem(x.denominator());
                (floor, rest.is_zero())
            }
            Repr::Surd(surd) => (surd.floor_times(&Int::power_of_ten(places)), false),
            Repr::Lazy(node) => {
                let places = places as i64;
                // Scaling a ball takes no product. Only a value next to a multiple of the last place needs one.
                match node.enclose_scaled(places, |ball| ball.clone().shifted(places).floor())? {
                    (floor, false) => (floor, false),
                    (_, true) => self.try_mul(&Int::from(1).shift_decimal(places).into())?.split()?,
                }
            }
        };
        let scaled = if floor.is_negative() && !exact { floor + 1 } else { floor };
        context::max_digits().check(&scaled)?;
        Ok(Decimals { scaled, places, exact })
    }

    /// `mantissa`·10^`exponent`.
    pub(crate) fn scientific(mantissa: &Int, exponent: &Int) -> Result<Self> {
        if mantissa.is_zero() {
            return Ok(Int::ZERO.into());
        }
        // This is the size of the value, or a lower bound on its denominator in lowest terms.
        context::max_digits().check_estimate((mantissa.log10() + exponent.approx()).abs())?;
        let exponent = i64::try_from(exponent)?;
        if exponent >= 0 {
            return Ok(mantissa.shift_decimal(exponent).into());
        }
        // Only twos and fives can cancel, and seldom many, so the last few digits give the common factor.
        let places = exponent.unsigned_abs();
        let mut window = 16;
        let common = loop {
            let common = mantissa.gcd(&Int::power_of_ten(window.min(places)));
            if window >= places || common.bits() <= window {
                break common;
            }
            window *= 4;
        };
        let [a, c] = [mantissa, &Int::power_of_ten(places)].map(|part| part.floor_div(&common));
        Ok(Rational::coprime(a, c).into())
    }
}

impl fmt::Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(fraction) => fraction.fmt(f),
            Self::Cut { decimals, is_negative: true } if decimals.scaled.is_zero() => {
                write!(f, "-{decimals}...")
            }
            Self::Cut { decimals, .. } => write!(f, "{decimals}..."),
        }
    }
}

impl fmt::Display for Decimals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.scaled.to_string();
        let (sign, digits) = text.split_at(usize::from(self.scaled.is_negative()));
        let places = self.places as usize;
        match digits.len().saturating_sub(places) {
            _ if places == 0 => f.write_str(&text),
            0 => write!(f, "{sign}0.{}{digits}", "0".repeat(places - digits.len())),
            whole => write!(f, "{sign}{}.{}", &digits[..whole], &digits[whole..]),
        }
    }
}
