//! The linear passes that everything else is made of.

use crate::int::limbs::{Binary, Radix};

/// Adds `factor`·`a` to as many limbs of `row`, or with `SUBTRACT` takes it away. Returns what carries out of them.
#[inline(always)]
pub(in crate::int) fn row<const SUBTRACT: bool>(row: &mut [u64], a: &[u64], factor: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(adx) = super::adx::Adx::detect() {
        return adx.row::<SUBTRACT>(row, a, factor);
    }
    plain_row::<SUBTRACT>(row, a, factor)
}

/// As [`row`], on any processor.
#[cfg_attr(target_arch = "x86_64", cold)]
pub(super) fn plain_row<const SUBTRACT: bool>(row: &mut [u64], a: &[u64], factor: u64) -> u64 {
    row.iter_mut().zip(a).fold(0, |carry, (limb, &a)| step::<SUBTRACT>(limb, a, factor, carry))
}

/// One limb of a [`row`].
#[inline(always)]
pub(super) fn step<const SUBTRACT: bool>(limb: &mut u64, a: u64, factor: u64, carry: u64) -> u64 {
    let over;
    let (high, low) = Binary::split(u128::from(a) * u128::from(factor) + u128::from(carry));
    (*limb, over) = if SUBTRACT { limb.overflowing_sub(low) } else { limb.overflowing_add(low) };
    high + u64::from(over)
}

/// Adds `source` to as many limbs of `target`, and returns the carry.
#[inline]
pub(in crate::int::limbs) fn add_limbs(target: &mut [u64], source: &[u64]) -> bool {
    chain(target, source, Binary::add)
}

/// Takes `source` from as many limbs of `target`, and returns the borrow.
#[inline]
pub(in crate::int::limbs) fn sub_limbs(target: &mut [u64], source: &[u64]) -> bool {
    chain(target, source, Binary::sub)
}

/// Within a block of known length, the compiler keeps the carry in the processor's flag.
#[inline(always)]
fn chain(target: &mut [u64], source: &[u64], step: impl Fn(u64, u64, bool) -> (u64, bool)) -> bool {
    let ((target_blocks, target), (blocks, source)) =
        (target[..source.len()].as_chunks_mut::<4>(), source.as_chunks::<4>());
    let mut carry = false;
    for (index, &[a, b, c, d]) in blocks.iter().enumerate() {
        let [w, x, y, z] = &mut target_blocks[index];
        (*w, carry) = step(*w, a, carry);
        (*x, carry) = step(*x, b, carry);
        (*y, carry) = step(*y, c, carry);
        (*z, carry) = step(*z, d, carry);
    }
    for (index, &other) in source.iter().enumerate() {
        (target[index], carry) = step(target[index], other, carry);
    }
    carry
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{cases, operand};

    #[test]
    fn a_row_is_the_same_on_any_processor() {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in (0..cases(4000)).map(|case| case % 27) {
            let [start, a, factor] = [len, len, 1].map(|len| operand::<Binary>(&mut rng, len).into_limbs());
            let (mut fast, mut plain) = (start.clone(), start.clone());
            let carry = row::<false>(&mut fast, &a, factor[0]);
            assert_eq!((plain_row::<false>(&mut plain, &a, factor[0]), &plain), (carry, &fast));
            assert_eq!((row::<true>(&mut fast, &a, factor[0]), &fast), (carry, &start));
            assert_eq!((plain_row::<true>(&mut plain, &a, factor[0]), &plain), (carry, &start));
        }
    }
}
