//! Fibonacci and Lucas numbers, with F(0) = 0, F(1) = 1, L(0) = 2 and L(1) = 1.

mod modular;
mod sequence;

use std::cmp::Ordering;

pub use modular::{fib_mod, lucas_mod};
pub use sequence::Sequence;

use crate::int::phi;
pub(crate) use crate::int::phi::LOG2_PHI;
pub(crate) use crate::int::phi::fibonacci::{SMALL, pair};
use crate::{Int, Result, context};

/// The base-10 logarithm of φ.
pub(crate) const LOG10_PHI: f64 = LOG2_PHI * std::f64::consts::LOG10_2;

/// A logarithm in base φ that is this far from a whole number has the floor that it seems to have.
///
/// Each is made from at most three base-2 logarithms below 2^36, which are right to a few ulps: 10^−4 in all.
pub(crate) const LOG_MARGIN: f64 = 1e-3;

/// The Fibonacci number F(`index`). For a negative index, F(−k) = (−1)^(k+1)·F(k).
///
/// Takes O(M(n)) time and O(n) memory for an answer of n digits.
///
/// # Errors
/// If the answer would pass the limit on digits.
///
/// ```
/// # use zeckon::fibonacci::fib;
/// assert_eq!(fib(100)?.to_string(), "354224848179261915075");
/// assert_eq!(fib(-6)?, -8);
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn fib(index: i64) -> Result<Int> {
    check_index(index as f64)?;
    let k = index.unsigned_abs();
    let value = phi::fibonacci::term(k);
    Ok(if index < 0 && k.is_multiple_of(2) { -value } else { value })
}

/// The Lucas number L(`index`). For a negative index, L(−k) = (−1)^k·L(k).
///
/// Takes O(M(n)) time and O(n) memory for an answer of n digits.
///
/// # Errors
/// If the answer would pass the limit on digits.
pub fn lucas(index: i64) -> Result<Int> {
    check_index(index as f64)?;
    let k = index.unsigned_abs();
    let value = phi::fibonacci::lucas(k);
    Ok(if index < 0 && k % 2 == 1 { -value } else { value })
}

/// The position of a number among the Fibonacci or the Lucas numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inverse {
    /// The index of the largest term that is at most the number. For F(1) = F(2) it is 2.
    pub index: u64,
    /// Whether that term is the number.
    pub exact: bool,
}

/// The largest k with F(k) ≤ `n`, and whether they are equal.
///
/// Takes constant time, or O(M(n)) within a thousandth of a Fibonacci number.
///
/// # Errors
/// If `n < 0`.
///
/// ```
/// # use zeckon::{Int, fibonacci::inverse};
/// let place = inverse(&Int::from(100))?;
/// assert_eq!((place.index, place.exact), (11, false));
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn inverse(n: &Int) -> Result<Inverse> {
    n.require_non_negative("a number among the Fibonacci numbers")?;
    if let Some(n) = n.to_u128() {
        let index = SMALL.partition_point(|&f| f <= n) - 1;
        return Ok(Inverse { index: index as u64, exact: SMALL[index] == n });
    }
    let estimate = index_estimate(n);
    if (estimate - estimate.round()).abs() > LOG_MARGIN {
        return Ok(Inverse { index: estimate as u64, exact: false });
    }
    let near = estimate.round() as u64;
    Ok(Inverse::beside(near, n.cmp(&phi::fibonacci::term(near))))
}

/// The index of the largest Lucas number that is at most `n`, and whether they are equal.
///
/// That is the largest k with L(k) ≤ `n`, except for 2, which is L(0). Its cost is that of [`inverse`].
///
/// # Errors
/// If `n < 1`.
pub fn lucas_inverse(n: &Int) -> Result<Inverse> {
    n.require_at_least(1, "a number among the Lucas numbers")?;
    if *n <= 2 {
        return Ok(Inverse { index: u64::from(*n == 1), exact: true });
    }
    // L(k) is φ^k to within 1, which moves a logarithm by far less than the margin once n is past a word.
    let estimate = n.log2() / LOG2_PHI;
    if n.to_u64().is_none() && (estimate - estimate.round()).abs() > LOG_MARGIN {
        return Ok(Inverse { index: estimate as u64, exact: false });
    }
    let near = estimate.round() as u64;
    Ok(Inverse::beside(near, n.cmp(&phi::fibonacci::lucas(near))))
}

impl Inverse {
    /// The place of a number that is less than one step from term `near`, on the side that `order` says.
    fn beside(near: u64, order: Ordering) -> Self {
        Self { index: near - u64::from(order.is_lt()), exact: order.is_eq() }
    }
}

/// log_φ(n√5), which for n = F(k) is k to within φ^(2−2k).
pub(crate) fn index_estimate(n: &Int) -> f64 {
    (n.log2() + 5f64.log2() / 2.0) / LOG2_PHI
}

/// Refuses an index whose Fibonacci or Lucas number is certain to pass the limit on digits.
fn check_index(index: f64) -> Result<()> {
    context::max_digits().check_estimate(index.abs() * LOG10_PHI)
}
