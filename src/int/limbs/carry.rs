//! Linear passes that carry from limb to limb. Long ones are shared between threads.

use super::shares::{SHARE, SHARED_FROM, written};
use super::{Radix, binary};
use crate::int::parallel;

/// Adds `source` to `target`, which is at least as long, and returns the carry out of it.
#[inline]
pub(in crate::int) fn add_into<R: Radix>(target: &mut [u64], source: &[u64]) -> bool {
    in_shares::<R, false>(target, source.len(), |start, target| {
        let source = &source[start..][..target.len()];
        if R::IS_BINARY { binary::add_limbs(target, source).into() } else { combine(target, source, R::add) }
    })
}

/// Takes `source` from `target`, which is at least as long and as large.
#[inline]
pub(super) fn sub_from<R: Radix>(target: &mut [u64], source: &[u64]) {
    in_shares::<R, true>(target, source.len(), |start, target| {
        let source = &source[start..][..target.len()];
        if R::IS_BINARY { binary::sub_limbs(target, source).into() } else { combine(target, source, R::sub) }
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

/// Combines `source` into `target` limb by limb, and returns the last carry.
#[inline(always)]
fn combine(target: &mut [u64], source: &[u64], step: impl Fn(u64, u64, bool) -> (u64, bool)) -> u64 {
    let (target, mut carry) = (&mut target[..source.len()], false);
    for (index, &other) in source.iter().enumerate() {
        (target[index], carry) = step(target[index], other, carry);
    }
    carry.into()
}
