//! The first digits of far Fibonacci and Lucas numbers, from their logarithms.

use super::Real;
use crate::fibonacci::Sequence;
use crate::{Error, Int, Result};

impl Sequence {
    /// The first `count` digits of the term, with its sign, and its number of digits. The term may be too long to hold.
    ///
    /// # Errors
    /// If `count` is 0 or past the limit on digits.
    ///
    /// ```
    /// # use zeckon::fibonacci::Sequence;
    /// let (leading, digits) = Sequence::Fibonacci.leading(&10i64.pow(18).into(), 5)?;
    /// assert_eq!((leading, digits), (26289.into(), 208987640249978734i64.into()));
    /// # Ok::<(), zeckon::Error>(())
    /// ```
    pub fn leading(self, index: &Int, count: u64) -> Result<(Int, Int)> {
        Int::from(count).require_at_least(1, "the number of digits")?;
        crate::context::max_digits().check_estimate(count as f64)?;
        let sign = if index.is_negative() && index.is_odd() == (self == Self::Lucas) { -1 } else { 1 };
        if index.abs() < Int::from(count) * 10 + 10_000 {
            let size = self.term(index)?.abs();
            let digits = size.decimal_len();
            return Ok((size.shift_decimal(-(digits.saturating_sub(count) as i64)) * sign, digits.into()));
        }
        // The term is within 1 of φ^n/√5 or of φ^n, and has over 2000 digits more than are wanted.
        let scale = if self == Self::Lucas { Real::from(1) } else { Real::from(5).sqrt()? };
        let logarithm = Real::phi().log10()?.try_mul(&index.abs().into())?.try_sub(&scale.log10()?)?;
        let whole = logarithm.floor()?;
        let near = logarithm
            .try_sub(&(&whole + 1 - Int::from(count)).into())?
            .try_mul(&Real::from(10).ln()?)?
            .exp()?;
        let bounds = near.enclosure(30)?;
        let [low, high] = [bounds.lower - 1, bounds.upper + 1].map(|bound| bound.shift_decimal(-30));
        let too_close = || {
            Error::undecided("these digits are followed by 30 zeros or nines").with_hint("ask for 40 more")
        };
        (low == high).then(|| (low * sign, whole + 1)).ok_or_else(too_close)
    }
}
