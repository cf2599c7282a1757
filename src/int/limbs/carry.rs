//! Linear passes that carry from limb to limb. Long ones are shared between threads.

use super::shares::{SHARE, SHARED_FROM, written};
use super::{Radix, binary};
use crate::int::parallel;
use crate::simd;

/// The decimal limbs that are added at once in vectors.
const BLOCK: usize = 64;

/// Adds `source` to `target`, which is at least as long, and returns the carry out of it.
#[inline]
pub(in crate::int) fn add_into<R: Radix>(target: &mut [u64], source: &[u64]) -> bool {
    in_shares::<R, false>(target, source.len(), |start, target| {
        let source = &source[start..][..target.len()];
        if R::IS_BINARY {
            binary::add_limbs(target, source).into()
        } else {
            combine::<R, false>(target, source)
        }
    })
}

/// Takes `source` from `target`, which is at least as long and as large.
#[inline]
pub(super) fn sub_from<R: Radix>(target: &mut [u64], source: &[u64]) {
    in_shares::<R, true>(target, source.len(), |start, target| {
        let source = &source[start..][..target.len()];
        if R::IS_BINARY {
            binary::sub_limbs(target, source).into()
        } else {
            combine::<R, true>(target, source)
        }
    });
}

/// Calls `pass` on stretches that cover the first `len` limbs of `target`, with the index at which each starts. It returns a
/// limb to add to those after the stretch, or with `SUBTRACT` to take from them. Tells whether anything is carried out.
#[inline]
pub(super) fn in_shares<R: Radix, const SUBTRACT: bool>(
    target: &mut [u64],
    len: usize,
    pass: impl Fn(usize, &mut [u64]) -> u64 + Send + Sync,
) -> bool {
    if len >= SHARED_FROM {
        return on_threads::<R, SUBTRACT>(target, len, pass);
    }
    let (low, high) = target.split_at_mut(len);
    carry_into::<R, SUBTRACT>(high, pass(0, low))
}

/// As [`in_shares`], on `len` new limbs that are zero. One more takes the last carry.
#[inline]
pub(super) fn carried<R: Radix>(
    len: usize,
    pass: impl Fn(usize, &mut [u64]) -> u64 + Send + Sync,
) -> Vec<u64> {
    if len < SHARED_FROM {
        let mut limbs = vec![0; len + 1];
        limbs[len] = pass(0, &mut limbs[..len]);
        return limbs;
    }
    let (mut limbs, carries) = written(len, 1, pass);
    limbs.push(0);
    join_shares::<R, false>(&mut limbs, len, carries);
    limbs
}

#[inline(always)]
fn carry_into<R: Radix, const SUBTRACT: bool>(limbs: &mut [u64], mut carry: u64) -> bool {
    for limb in limbs {
        if carry == 0 {
            break;
        }
        let out;
        (*limb, out) = if SUBTRACT { R::sub(*limb, carry, false) } else { R::add(*limb, carry, false) };
        carry = out.into();
    }
    carry != 0
}

#[inline(never)]
fn on_threads<R: Radix, const SUBTRACT: bool>(
    target: &mut [u64],
    len: usize,
    pass: impl Fn(usize, &mut [u64]) -> u64 + Send + Sync,
) -> bool {
    let shares = target[..len].chunks_mut(SHARE).enumerate();
    let carries = parallel::map(true, shares, |(index, share)| pass(index * SHARE, share));
    join_shares::<R, SUBTRACT>(target, len, carries)
}

/// A carry that runs through a limb leaves it at the opposite extreme, where the next one stops. So all of them
/// together take linear time.
fn join_shares<R: Radix, const SUBTRACT: bool>(target: &mut [u64], len: usize, carries: Vec<u64>) -> bool {
    let ends = (1..).map(|share| len.min(share * SHARE));
    ends.zip(carries)
        .fold(false, |out, (end, carry)| carry_into::<R, SUBTRACT>(&mut target[end..], carry) | out)
}

/// Adds `source` to `target`, which is as long, or takes it away. Returns the last carry.
#[inline(always)]
fn combine<R: Radix, const SUBTRACT: bool>(target: &mut [u64], source: &[u64]) -> u64 {
    // Adding b is taking away B − 1 − b, with the carry inverted.
    let taken = |limb: u64| if SUBTRACT { limb } else { R::MAX - limb };
    let in_turn = |target: &mut [u64], source: &[u64], mut borrow: bool| {
        for (limb, &other) in target.iter_mut().zip(source) {
            (*limb, borrow) = R::sub(*limb, taken(other), borrow);
        }
        borrow
    };
    let ((target_blocks, target), (blocks, source)) = (target.as_chunks_mut(), source.as_chunks());
    let mut borrow = !SUBTRACT;
    if !blocks.is_empty() {
        simd::chosen().run(
            #[inline(always)]
            || {
                for (index, source) in blocks.iter().enumerate() {
                    let target = &mut target_blocks[index];
                    borrow = subtract_apart::<R>(target, source, taken, borrow)
                        .unwrap_or_else(|| in_turn(target, source, borrow));
                }
            },
        );
    }
    (in_turn(target, source, borrow) == SUBTRACT).into()
}

/// Takes a block of limbs away in vectors, and returns the last borrow.
///
/// A limb borrows if it is less than the one that is taken from it, whatever was borrowed from it. That fails if the two are
/// equal, and then this gives up with nothing changed.
#[inline(always)]
fn subtract_apart<R: Radix>(
    target: &mut [u64; BLOCK],
    source: &[u64; BLOCK],
    taken: impl Fn(u64) -> u64,
    borrow: bool,
) -> Option<bool> {
    let (mut borrows, mut is_tied) = ([u64::from(borrow); BLOCK + 1], false);
    for index in 0..BLOCK {
        is_tied |= target[index] == taken(source[index]);
        borrows[index + 1] = (target[index] < taken(source[index])).into();
    }
    (!is_tied).then_some(())?;
    for index in 0..BLOCK {
        let lent = borrows[index + 1].wrapping_neg() & R::BASE as u64;
        target[index] =
            target[index].wrapping_sub(taken(source[index])).wrapping_sub(borrows[index]).wrapping_add(lent);
    }
    Some(borrows[BLOCK] == 1)
}
