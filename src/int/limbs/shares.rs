//! New vectors of limbs. A long one is written by all threads, each into its own share of fresh memory.

use std::mem::MaybeUninit;

use crate::int::parallel;

/// The limbs in one thread's share of a linear pass.
pub(in crate::int) const SHARE: usize = 1 << 12;

/// The length from which such a pass uses threads.
pub(super) const SHARED_FROM: usize = 4 * SHARE;

/// The limbs that a new vector has room for beyond its own, so that a carry does not move it.
pub(super) const SPARE: usize = 2;

/// A vector of `len` limbs with `room` for more, and what `write` returns for each share. It is given the index at which a
/// share starts, and the share as zeros.
#[expect(unsafe_code, reason = "safe code would have one thread clear all the limbs first")]
pub(in crate::int) fn written<T: Send>(
    len: usize,
    room: usize,
    write: impl Fn(usize, &mut [u64]) -> T + Send + Sync,
) -> (Vec<u64>, Vec<T>) {
    let mut limbs = Vec::with_capacity(len + room + SPARE);
    let shares = limbs.spare_capacity_mut()[..len].chunks_mut(SHARE).enumerate();
    let results = parallel::map(true, shares, |(index, share)| {
        share.fill(MaybeUninit::new(0));
        // SAFETY: each limb of the share has just been set.
        write(index * SHARE, unsafe { &mut *(share as *mut [MaybeUninit<u64>] as *mut [u64]) })
    });
    // SAFETY: the shares cover these limbs, and `map` returns only when it has done them all.
    unsafe { limbs.set_len(len) };
    (limbs, results)
}

/// A copy of `limbs` above so many `zeros`.
#[inline]
pub(super) fn copied(limbs: &[u64], zeros: usize) -> Vec<u64> {
    let len = zeros + limbs.len();
    if len >= SHARED_FROM {
        return written(len, 0, |start, share| {
            let skipped = zeros.saturating_sub(start).min(share.len());
            let share = &mut share[skipped..];
            share.copy_from_slice(&limbs[start.saturating_sub(zeros)..][..share.len()]);
        })
        .0;
    }
    let mut copy = Vec::with_capacity(len + SPARE);
    copy.resize(zeros, 0);
    copy.extend_from_slice(limbs);
    copy
}
