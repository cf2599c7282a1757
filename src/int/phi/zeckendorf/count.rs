//! Counting the sums of distinct Fibonacci numbers that give one number.
//!
//! Each comes from the Zeckendorf form by splitting terms, F(k) = F(k − 1) + F(k − 2), and then only the lower
//! part can split again. So a term can split once for every two free places below it, and the place of the term
//! before it is free if that one has split. A 2×2 matrix carries the counts (kept, split) from term to term.

use crate::int::{Int, parallel};

/// The terms from which the two halves of a product run side by side.
const PARALLEL_FROM: usize = 1 << 12;

type Matrix = [[Int; 2]; 2];

/// The count for the form with these `indices`, which ascend.
pub(crate) fn representations(indices: impl Iterator<Item = u64>) -> Int {
    let mut last = 1;
    let gaps: Vec<_> = indices.map(|k| k - std::mem::replace(&mut last, k)).collect();
    let [[kept, split], _] = product(&gaps);
    kept + split
}

/// The product of the terms' matrices, each given by the gap between its index and the one before.
fn product(gaps: &[u64]) -> Matrix {
    // A row sums to at most its gap plus 1, so no entry passes the product of those.
    if gaps.iter().try_fold(1u64, |bound, &gap| bound.checked_mul(gap + 1)).is_some() {
        let step =
            |[kept, split]: [u64; 2], gap: &u64| [kept + split, (gap - 1) / 2 * kept + gap / 2 * split];
        return [[1, 0], [0, 1]].map(|row| gaps.iter().fold(row, step).map(Int::from));
    }
    let (low, high) = gaps.split_at(gaps.len() / 2);
    let (low, [top, bottom]) = parallel::join(gaps.len() >= PARALLEL_FROM, || product(low), || product(high));
    low.map(|[kept, split]| [0, 1].map(|column| &kept * &top[column] + &split * &bottom[column]))
}
