//! The algorithms for the golden ratio φ that work on limbs: Fibonacci numbers, ⌊n/φ⌋ and Zeckendorf digits.
//!
//! Each runs in the radix that its argument is held in, or that suits its answer. They take and give [`Int`]s, so
//! the modules `fibonacci`, `golden` and `numeration`, which offer them, never see a radix.
//!
//! Throughout, G(n) = ⌊(n + 1)/φ⌋. It is n with each Zeckendorf digit moved one place down.

pub(crate) mod fibonacci;
mod ratio;
#[cfg(test)]
mod tests;
pub(crate) mod zeckendorf;

use super::{Int, IntRadix, in_radix_of};
use crate::int::parallel;
use ratio::Ratio;

/// The base-2 logarithm of φ.
pub(crate) const LOG2_PHI: f64 = 0.694_241_913_630_617_3;

/// 2^128/φ, which is this and 0.065 more.
const WORD_RATIO: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c834;

/// What one product tells about n/φ.
pub(crate) struct Floors<T> {
    /// ⌊n/φ⌋.
    pub floor: T,
    /// Whether ⌊(n + 1)/φ⌋ is one more.
    pub steps: bool,
    /// n/φ − ⌊n/φ⌋, to within 2^−51.
    pub fraction: f64,
}

/// ⌊n/φ⌋ for a machine word.
///
/// The product falls short by under 0.07/2^64. For c = ⌊n/φ⌋ and n > 0, the integer (n/φ − c)(c + nφ) is not
/// zero, so n/φ exceeds c by at least 1/(n√5) > 0.44/2^64.
#[inline]
pub(crate) const fn floor_over_phi_u64(n: u64) -> u64 {
    let n = n as u128;
    ((n * (WORD_RATIO >> 64) + ((n * (WORD_RATIO as u64 as u128)) >> 64)) >> 64) as u64
}

/// ⌊nφ⌋ for n ≥ 0, in O(M(n)) time.
pub(crate) fn floor_times(n: &Int) -> Int {
    if !n.is_decimal()
        && let Some(floor) = ratio::short_floor_times(n.limbs())
    {
        return floor;
    }
    in_radix_of!(n, R => {
        let n = R::view(n);
        R::wrap(on_pool(n.len(), || Ratio::<R>::new(n.len()).floors(&n).floor + &*n))
    })
}

/// The [`Floors`] of numbers that are not negative, in O(M(n)) time. They share one approximation of 1/φ.
pub(crate) fn floors<const N: usize>(numbers: [&Int; N]) -> [Floors<Int>; N] {
    let longest = numbers.into_iter().fold(numbers[0], |a, b| std::cmp::max_by_key(a, b, |n| n.limb_count()));
    in_radix_of!(longest, R => {
        let numbers = numbers.map(R::view);
        let len = numbers.iter().fold(0, |len, n| n.len().max(len));
        let floors = on_pool(len, || {
            let ratio = Ratio::<R>::new(len);
            numbers.map(|n| ratio.floors(&n))
        });
        floors.map(|Floors { floor, steps, fraction }| Floors { floor: R::wrap(floor), steps, fraction })
    })
}

/// (2c + n)² − 5n², which is 4(c − n/φ)(c + nφ), for n ≥ 0 and a c ≥ 0 within 1 of n/φ.
pub(crate) fn norm(n: &Int, c: &Int) -> Int {
    in_radix_of!(n, R => R::wrap(ratio::norm(&R::view(n), &R::view(c))))
}

/// Runs all the steps of a job on numbers of `len` limbs from a thread of the pool, where forks cost far less.
fn on_pool<T: Send>(len: usize, work: impl FnOnce() -> T + Send) -> T {
    parallel::enter(len >= 1 << 12, work)
}
