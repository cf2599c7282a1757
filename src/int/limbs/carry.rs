//! Linear passes that carry from limb to limb. Long ones are shared between threads.

use super::{Radix, binary};
use crate::int::parallel;

/// The limbs in one thread's share of a pass.
const SHARE: usize = 1 << 13;

/// Adds `source` to `target`, which is at least as long, and returns the carry out of it.
#[inline]
pub(in crate::int) fn add_into<R: Radix>(target: &mut [u64], source: &[u64]) -> bool {
    in_shares::<R, false>(target, source, |target, source| {
        if R::IS_BINARY { binary::add_limbs(target, source).into() } else { combine(target, source, R::add) }
    })
}

/// Takes `source` from `target`, which is at least as long and as large.
#[inline]
pub(super) fn sub_from<R: Radix>(target: &mut [u64], source: &[u64]) {
    in_shares::<R, true>(target, source, |target, source| {
        if R::IS_BINARY { binary::sub_limbs(target, source).into() } else { combine(target, source, R::sub) }
    });
}

/// Calls `pass` on the same stretches of `target` and `source`. It returns a limb to add to the limbs of `target`
/// after the stretch, or with `SUBTRACT` to take from them. Tells whether anything is carried out of `target`.
#[inline]
pub(super) fn in_shares<R: Radix, const SUBTRACT: bool>(
    target: &mut [u64],
    source: &[u64],
    pass: impl Fn(&mut [u64], &[u64]) -> u64 + Send + Sync,
) -> bool {
    if source.len() >= 4 * SHARE {
        return on_threads::<R, SUBTRACT>(target, source, pass);
    }
    let (low, high) = target.split_at_mut(source.len());
    carry_into::<R, SUBTRACT>(high, pass(low, source))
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
    source: &[u64],
    pass: impl Fn(&mut [u64], &[u64]) -> u64 + Send + Sync,
) -> bool {
    let shares = target[..source.len()].chunks_mut(SHARE).zip(source.chunks(SHARE));
    let carries = parallel::map(true, shares, |(target, source)| pass(target, source));
    // A carry that runs through a limb leaves it at the opposite extreme, where the next one stops. So all of them
    // together take linear time.
    let ends = (1..).map(|share| source.len().min(share * SHARE));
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
