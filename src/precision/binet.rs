//! Where Binet's formula, F(n) = round(φⁿ/√5), goes wrong in floating point.

use std::cmp::Ordering;

use super::{Computed, Failure, alpha};
use crate::float::{Float, Format};
use crate::limits::MaxDigits;
use crate::real::Real;
use crate::{Int, Rational, Result, context, fibonacci};

/// Extra digits in the bounds on the power. Any number gives the same answers; fewer need more exact powers.
const GUARD_DIGITS: i64 = 64;

/// One rounded step of a computation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rounded {
    /// The float that the step gave.
    pub value: Real,
    /// How that compares with the exact result of the step: `Greater` if it was rounded up.
    pub direction: Ordering,
}

/// The first failure of Binet's formula, and the steps that led to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Binet {
    /// The least n ≥ 0 that comes out wrong, with F(n).
    pub failure: Failure,
    /// φ, rounded.
    pub phi: Rounded,
    /// √5, rounded.
    pub sqrt5: Rounded,
    /// The exact n-th power of the rounded φ, rounded once, as a perfect `pow` gives it.
    pub power: Rounded,
    /// The rounded power over the rounded √5, rounded. The computed value is ⌊quotient + 1/2⌋.
    pub quotient: Rounded,
}

impl Binet {
    /// Checks in exact fractions that the last two steps are within the error of `format`, and give a wrong F(n).
    ///
    /// # Errors
    /// If n is past the limits of [`fibonacci::fib`], which no answer of [`binet`] is.
    pub fn verify(&self, format: Format) -> Result<bool> {
        let Self { failure, phi, sqrt5, power, quotient } = self;
        let roundoff = Rational::reduced(1.into(), format.inverse_roundoff());
        let exact_power = context::with_max_digits(MaxDigits::CEILING, || phi.value.pow(&failure.n))?;
        let truths = [exact_power, power.value.try_div(&sqrt5.value)?];
        for (step, truth) in [power, quotient].into_iter().zip(truths) {
            let Some((value, truth)) = step.value.as_rational().zip(truth.as_rational()) else {
                return Ok(false);
            };
            if value.cmp(&truth) != step.direction || (&value - &truth).abs() > &truth * &roundoff {
                return Ok(false);
            }
        }
        let (exact, computed) = (
            context::with_max_digits(MaxDigits::CEILING, || fibonacci::fib(i64::try_from(&failure.n)?))?,
            quotient.value.round()?,
        );
        Ok(exact == failure.exact && exact != computed && failure.computed == Computed::Finite(computed))
    }
}

/// The first n at which round(φⁿ/√5) is not F(n), with φ, √5, the power and the quotient each rounded once.
///
/// For a p-bit format this takes O(p) steps on p-bit numbers, and one power of O(p²) bits.
///
/// # Errors
/// As [`Study::new`](super::Study::new) for φ and √5, which are within its limits at every width.
///
/// ```
/// # use zeckon::precision::{Format, binet};
/// assert_eq!(binet(Format::F64)?.failure.n, 71);
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn binet(format: Format) -> Result<Binet> {
    with_guard(format, GUARD_DIGITS)
}

fn with_guard(format: Format, guard: i64) -> Result<Binet> {
    let (true_phi, true_sqrt5) = (Real::phi(), Real::from(Int::from(5)).sqrt()?);
    let (phi, sqrt5) = (alpha::round(&true_phi, format)?, alpha::round(&true_sqrt5, format)?);
    let radix = format.base();
    let exact_power = |n: u64| Float::new(phi.significand.power(n), phi.exponent * n as i64, radix);
    let one = format.round_int(&1.into());
    let mut bounds = [one.clone(), one];
    let (mut n, mut exact, mut following) = (0, Int::ZERO, Int::from(1));
    // This ends once F(n) needs more digits than the significand has, long before any named format overflows.
    loop {
        let [low, high] = bounds.clone().map(|bound| format.round(bound));
        let power = if low.compare(&high).is_eq() { low } else { format.round(exact_power(n)) };
        let mut quotient = format.round_ratio(&power.significand, &sqrt5.significand);
        quotient.exponent += power.exponent - sqrt5.exponent;
        let computed = (quotient.times(&Float::new(2.into(), 0, radix)).floor() + 1).half();
        if computed != exact {
            let step = |value: &Float, direction| Rounded { value: value.real(), direction };
            let constant = |value: &Float, truth| value.real().compare(truth).map(|order| step(value, order));
            return Ok(Binet {
                failure: Failure { n: n.into(), exact, computed: Computed::Finite(computed) },
                phi: constant(&phi, &true_phi)?,
                sqrt5: constant(&sqrt5, &true_sqrt5)?,
                power: step(&power, power.compare(&exact_power(n))),
                quotient: step(&quotient, quotient.times(&sqrt5).compare(&power)),
            });
        }
        let [low, high] = bounds.map(|bound| bound.times(&phi));
        let dropped = (radix.digits(&low.significand) as i64 - i64::from(format.digits()) - guard).max(0);
        let exponent = low.exponent + dropped;
        bounds = [radix.shift(&low.significand, -dropped), -radix.shift(&-high.significand, -dropped)]
            .map(|significand| Float::new(significand, exponent, radix));
        (n, following, exact) = (n + 1, &exact + &following, following);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_too_loose_to_decide_fall_back_on_the_exact_power() {
        for bits in 2..80 {
            let format = Format::with_bits(bits).unwrap();
            let [loose, exact] = [0, 1 << 20].map(|guard| with_guard(format, guard).unwrap());
            assert_eq!(loose.failure, exact.failure);
            assert_eq!(loose.power.value.as_ratio(), exact.power.value.as_ratio());
        }
    }
}
