//! Arithmetic on slices of binary limbs, least significant first, for numbers that are too short for a transform.
//!
//! Nothing here checks for cancellation, so [`is_quick`] bounds each job. A result may have zeros at its top.

#[cfg(target_arch = "x86_64")]
mod adx;
mod division;
mod montgomery;
mod product;
mod rows;
mod shift;

pub(in crate::int) use division::{div_rem, root_of_two_limbs, sqrt};
pub(in crate::int) use montgomery::Montgomery;
pub(in crate::int) use product::{add_product, product, write_product};
pub(in crate::int) use rows::row;
pub(super) use rows::{add_limbs, sub_limbs};
pub(in crate::int) use shift::{shift_left, shift_right};

/// The length of the shorter factor from which a transform is faster.
pub(in crate::int) const PRODUCT_TO: usize = 140;

/// The length of the shorter of quotient and divisor from which Newton's method is faster.
pub(in crate::int) const QUOTIENT_TO: usize = 280;

/// The same for the argument of a square root.
pub(in crate::int) const SQRT_TO: usize = 500;

/// Whether a job that multiplies numbers of these lengths is below its `crossover`, and takes under a tenth of a second.
pub(in crate::int) fn is_quick([a, b]: [usize; 2], crossover: usize) -> bool {
    a.min(b) < crossover && a.max(b) < 1 << 15
}

/// So many zeros. A short block from `vec!` would come from the system's slower way to get cleared memory.
#[inline]
#[expect(clippy::slow_vector_initialization, reason = "it is faster for short blocks")]
fn zeros(len: usize) -> Vec<u64> {
    let mut limbs = Vec::with_capacity(len);
    limbs.resize(len, 0);
    limbs
}
