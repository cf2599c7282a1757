//! Quadratic multiplication, a column at a time, so that a decimal product divides once per limb.

use std::ops::Range;

use super::Radix;
use crate::int::parallel::checkpoint;

/// The columns between two checks for cancellation.
const STRIDE: usize = 1 << 18;

/// The limbs `columns` of the sum of the products of `terms`.
///
/// Nothing is carried in from below `columns.start`, and nothing out at the top.
#[inline]
pub(in crate::int) fn columns<R: Radix>(
    terms: &[(&[u64], &[u64])],
    columns: Range<usize>,
) -> impl Iterator<Item = u64> {
    let mut carry = 0u128;
    let limb = move |column: usize| {
        if column % STRIDE == STRIDE - 1 {
            checkpoint();
        }
        // A column is a sum of a few hundred double limbs: `overflows`·2^128 + `sum`.
        let (mut sum, mut overflows) = (0u128, 0u64);
        let mut accumulate = |value: u128| {
            let overflow;
            (sum, overflow) = sum.overflowing_add(value);
            overflows += u64::from(overflow);
        };
        for (a, b) in terms {
            let (first, end) = ((column + 1).saturating_sub(b.len()), a.len().min(column + 1));
            if first < end {
                for (&x, &y) in a[first..end].iter().zip(b[column + 1 - end..=column - first].iter().rev()) {
                    accumulate(u128::from(x) * u128::from(y));
                }
            }
        }
        accumulate(carry);
        let (high, rest) = R::split(u128::from(overflows) << 64 | sum >> 64);
        let (low, limb) = R::split(u128::from(rest) << 64 | u128::from(sum as u64));
        carry = u128::from(high) << 64 | u128::from(low);
        limb
    };
    columns.map(limb)
}
