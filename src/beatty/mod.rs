//! Beatty sequences ⌊α⌋, ⌊2α⌋, ⌊3α⌋, …
//!
//! Beatty's theorem: if α > 1 is irrational and 1/α + 1/β = 1, then every positive integer is in the
//! sequence of α or in that of β, and none is in both. [`Partition`] is that split. [`term`] and
//! [`sum`] take any real α.
//!
//! ```
//! # use zeckon::{Int, beatty, real::Real};
//! let alpha = Real::from(Int::from(2)).sqrt()?;
//! assert_eq!(beatty::term(&alpha, &10.into())?, 14);
//! assert_eq!(beatty::sum(&alpha, &77.into())?, 4208);
//! assert_eq!(beatty::Partition::new(alpha)?.complement().to_string(), "2+sqrt(2)");
//! # Ok::<(), zeckon::Error>(())
//! ```

mod verify;

pub use verify::{verify_decimals, verify_sum, verify_term};

use crate::continued_fraction::{ContinuedFraction, Neighbours};
use crate::int::gcd::Places;
use crate::line::{FractionSums, Line};
use crate::real::Real;
use crate::{Error, Int, Rational, Result, context};

/// Up to this many bits in n, the plain steps of Euclid's algorithm give a sum soonest.
const SHORT_SUM_BITS: u64 = 62;

/// Where a positive integer stands in a Beatty sequence or in its complement.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// Whether the number is in the sequence itself.
    pub member: bool,
    /// Its index, from 1, in the sequence if it is a member and in the complement if not.
    pub index: Int,
}

/// ⌊nα⌋. For a quadratic surd and an n of d digits, it takes O(M(d)) time.
///
/// # Errors
/// As [`Real::floor`].
pub fn term(alpha: &Real, n: &Int) -> Result<Int> {
    alpha.floor_times(n)
}

/// ⌊nα + β⌋, where β is the `shift`.
///
/// # Errors
/// As [`Real::floor`].
pub fn shifted_term(alpha: &Real, shift: &Real, n: &Int) -> Result<Int> {
    alpha.try_mul(&n.clone().into())?.try_add(shift)?.floor()
}

/// ⌊α⌋ + ⌊2α⌋ + … + ⌊nα⌋, without visiting the terms. It takes O(M(d) log d) time for an n of d digits.
///
/// # Errors
/// If `n` is negative, if the sum is sure to pass the context's limit on digits, and as [`Real::floor`].
pub fn sum(alpha: &Real, n: &Int) -> Result<Int> {
    n.require_non_negative("the number of terms")?;
    if n.is_zero() {
        return Ok(Int::ZERO);
    }
    if n.bits() <= SHORT_SUM_BITS {
        let (p, q) = stand_in(alpha, n)?.into_parts();
        return Ok(Line::new(p, Int::ZERO, q).sum(&(n + 1)));
    }
    let alpha = alpha.simplified()?;
    check_size_of_sum(&alpha, n)?;
    // A period is a gain only if it repeats several times within the terms that n needs.
    let expansion =
        if alpha.is_ratio() { None } else { ContinuedFraction::whole_within(&alpha, n.bits() / 4)? };
    let Some((mut terms, period)) = expansion.map(ContinuedFraction::into_parts) else {
        return Ok(FractionSums::new(stand_in(&alpha, n)?).below(&(n + 1)));
    };
    let whole = terms.remove(0);
    let wholes = if whole.is_zero() { whole } else { (n.square() + n).half() * whole };
    Ok(Places::new(terms, period).floor_sum(n) + wholes)
}

/// A fraction with a denominator of at most `n` ≥ 1 whose first n terms are those of α.
fn stand_in(alpha: &Real, n: &Int) -> Result<Rational> {
    match alpha.as_rational() {
        Some(fraction) if fraction.denominator() <= n => Ok(fraction),
        _ => Ok(Neighbours::of(alpha, n)?.below),
    }
}

/// Refuses a sum that is sure to be too long. It is within n of α·n(n + 1)/2.
fn check_size_of_sum(alpha: &Real, n: &Int) -> Result<()> {
    let limit = context::max_digits();
    if 2.0 * n.log10() < limit.get() as f64 {
        return Ok(());
    }
    // As n > 2^62, an α of at least 10^−9 in size outweighs that error.
    let least = alpha.floor_times(&Int::power_of_ten(9))?.abs() - 1;
    if least < 1 { Ok(()) } else { limit.check_estimate(least.log10() - 9.0 + 2.0 * n.log10() - 1.0) }
}

/// An α that no theorem proves irrational is compared with the fractions whose denominators have up to so many digits.
const CHECKED_DIGITS: u64 = 30;

/// The positive integers, split between the sequence of an irrational α > 1 and its complement.
#[derive(Clone, Debug)]
pub struct Partition {
    alpha: Real,
    reciprocal: Real,
    complement: Real,
    proved_to: Option<Int>,
}

impl Partition {
    /// The partition of `alpha`.
    ///
    /// # Errors
    /// If α is not above 1 or is found to be rational, and as [`Real::floor`].
    pub fn new(alpha: Real) -> Result<Self> {
        let one = Real::from(Int::from(1));
        let excess = alpha.try_sub(&one)?;
        let is_irrational = alpha.is_irrational()? == Some(true);
        let fault = if let Some(fraction) = if is_irrational { None } else { as_fraction(&alpha)? } {
            format!("{} is rational", fraction.brief())
        } else if excess.sign()?.is_le() {
            format!("{} is below 1", alpha.brief())
        } else {
            let proved_to = (!is_irrational).then(|| Int::power_of_ten(CHECKED_DIGITS) - 1);
            return Ok(Self {
                proved_to,
                reciprocal: one.try_div(&alpha)?,
                complement: alpha.try_div(&excess)?,
                alpha,
            });
        };
        let error = Error::domain(format!("Beatty's theorem needs an irrational alpha above 1, but {fault}"));
        Err(error
            .with_hint("no other alpha has a complementary Beatty sequence; terms and sums work for any"))
    }

    /// α.
    pub fn alpha(&self) -> &Real {
        &self.alpha
    }

    /// The β with 1/α + 1/β = 1, whose sequence holds the positive integers that α's does not.
    pub fn complement(&self) -> &Real {
        &self.complement
    }

    /// The number up to which the two sequences are proved to be complementary, unless they are for all numbers.
    ///
    /// Whether α is rational cannot be decided in general: it is open for π + e. But α = p/q first breaks the partition
    /// at p − 1, so it is enough to rule out the fractions with short numerators.
    pub fn proved_to(&self) -> Option<&Int> {
        self.proved_to.as_ref()
    }

    /// Which of the two sequences holds `number`, and at what index. It costs two terms.
    ///
    /// # Errors
    /// If `number` is below 1, or is in both sequences or in neither because α is rational, and as [`Real::floor`].
    pub fn locate(&self, number: &Int) -> Result<Location> {
        number.require_at_least(1, "the number to locate")?;
        // The terms up to m are those with kα < m + 1, and there are ⌈(m + 1)/α⌉ − 1 of them.
        let count = -self.reciprocal.floor_times(&-(number + 1))? - 1;
        let member = term(&self.alpha, &count)? == *number;
        let rest = number - &count;
        if self.proved_to.as_ref().is_some_and(|proved| number > proved) {
            // The term of the complement that would have to be the number, or the one after it if that is a member.
            let other = term(&self.complement, &(&rest + i64::from(member)))?;
            let is_split = if member { other > *number } else { other == *number };
            if !is_split {
                return Err(Error::domain(format!(
                    "alpha is rational, and its sequences do not split {}",
                    number.brief()
                )));
            }
        }
        Ok(Location { member, index: if member { count } else { rest } })
    }
}

/// The fraction that α is found to equal.
fn as_fraction(alpha: &Real) -> Result<Option<Real>> {
    if let Some(fraction) = alpha.to_rational()? {
        return Ok(Some(fraction.into()));
    }
    let below = Real::from(Neighbours::of(alpha, &Int::power_of_ten(CHECKED_DIGITS))?.below);
    Ok(alpha.try_sub(&below)?.sign()?.is_eq().then_some(below))
}
