//! Computes ⌊n/φ⌋ and the outermost Zeckendorf terms, which the games and the numerations use.
//!
//! A(n) = ⌊nφ⌋ is n + ⌊n/φ⌋, and G(n) = ⌊(n + 1)/φ⌋ is n with its Zeckendorf digits moved one place down.
//! Words and long numbers take different paths. Both give the value of the formula ⌊n/φ⌋ = ⌊(⌊√(5n²)⌋ − n)/2⌋.

mod least;
#[cfg(test)]
mod tests;

pub(crate) use least::{least_index, least_term};

pub(crate) use crate::int::phi::floor_over_phi_u64;
use crate::int::phi::{self, Floors};
use crate::{Int, Result, fibonacci};

/// ⌊nφ⌋ for any n.
pub(crate) fn floor_times_phi(n: &Int) -> Int {
    if n.is_negative() {
        return -floor_times_phi(&-n) - 1;
    }
    match n.to_u64() {
        Some(word) => (u128::from(word) + u128::from(floor_over_phi_u64(word))).into(),
        None => phi::floor_times(n),
    }
}

/// The greatest Zeckendorf term of n, or 0 for zero. A negative n is an error.
pub(crate) fn top_term(n: &Int) -> Result<Int> {
    Ok(fibonacci::pair(fibonacci::inverse(n)?.index).0)
}

/// ⌊n/φ⌋ and ⌊(n + 1)/φ⌋ for n ≥ 0, in O(M(n)) time.
pub(crate) fn floors(n: &Int) -> [Int; 2] {
    let [floors] = floors_of([n]);
    floors
}

/// The [`floors`] of several numbers, which share one approximation of 1/φ.
pub(crate) fn floors_of<const N: usize>(numbers: [&Int; N]) -> [[Int; 2]; N] {
    let word = |n: &Int| n.to_u64().filter(|&word| word < u64::MAX);
    if numbers.iter().all(|n| word(n).is_some()) {
        let words = numbers.map(|n| word(n).unwrap_or_default());
        return words.map(|word| [word, word + 1].map(|word| floor_over_phi_u64(word).into()));
    }
    phi::floors(numbers).map(|Floors { floor, steps, .. }| {
        let next = &floor + i64::from(steps);
        [floor, next]
    })
}
