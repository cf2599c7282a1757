//! Change of radix in O(M(n) log n), with multiplications in the target radix only.

use super::{Factor, Limbs, Radix, Ring};
use crate::int::parallel;

/// Up to this many limbs are converted by Horner's rule.
const HORNER_TO_BINARY: usize = 128;

/// The same where each step has to divide.
const HORNER_TO_DECIMAL: usize = 24;

/// The length from which the two halves run side by side.
const PARALLEL_FROM: usize = 1 << 10;

/// The top levels have too few products to pay for the memory of a stored transform.
const UNPREPARED_LEVELS: usize = 2;

impl<S: Radix> Limbs<S> {
    /// The same number in radix `T`.
    pub fn convert<T: Radix>(&self) -> Limbs<T> {
        let longest = if T::IS_BINARY { HORNER_TO_BINARY } else { HORNER_TO_DECIMAL };
        if S::BASE == T::BASE || self.len() <= longest {
            let limbs =
                if S::BASE == T::BASE { Limbs::new(self.limbs.clone()) } else { horner::<S, T>(&self.limbs) };
            return limbs.with_sign(self.negative);
        }
        let depth = self.len().div_ceil(longest).next_power_of_two().ilog2() as usize;
        let leaf = self.len().div_ceil(1 << depth);
        let magnitude = parallel::enter(self.len() >= PARALLEL_FROM, || {
            // Level j joins two halves of leaf·2^j limbs, with the source base to that power.
            let mut levels: Vec<(Ring, Factor<T>)> = Vec::with_capacity(depth);
            for level in 0..depth {
                let power = match levels.last() {
                    Some((_, below)) => below.value().mul(below.value()),
                    None => horner::<S, T>(Self::base_power(leaf).limbs()),
                };
                let (ring, power) = (Ring::tight::<T>(2 * power.len(), power.len()), Factor::owned(power));
                levels.push((
                    ring,
                    if level + UNPREPARED_LEVELS < depth { ring.prepare(power) } else { power },
                ));
            }
            join_halves::<S, T>(&self.limbs, leaf, &levels)
        });
        magnitude.with_sign(self.negative)
    }
}

fn join_halves<S: Radix, T: Radix>(source: &[u64], leaf: usize, levels: &[(Ring, Factor<T>)]) -> Limbs<T> {
    let Some(((ring, power), below)) = levels.split_last() else {
        return horner::<S, T>(source);
    };
    let (low, high) = source.split_at(source.len().min(leaf << below.len()));
    let half = |limbs| join_halves::<S, T>(limbs, leaf, below);
    if high.is_empty() {
        return half(low);
    }
    let (low, high) = parallel::join(source.len() >= PARALLEL_FROM, || half(low), || half(high));
    ring.sum(&[(&Factor::plain(&high), power)]) + &low
}

fn horner<S: Radix, T: Radix>(source: &[u64]) -> Limbs<T> {
    let mut limbs = vec![0; source.len() + source.len() / 64 + 1];
    horner_into::<S, T>(source.iter().copied(), &mut limbs);
    Limbs::new(limbs)
}

/// Changes the radix of a few limbs in quadratic time, and returns the new ones, without zeros at their top.
///
/// `room` has to be 1/64 longer than `source`, and one limb more.
#[inline]
pub(in crate::int) fn horner_into<S: Radix, T: Radix>(
    source: impl DoubleEndedIterator<Item = u64>,
    room: &mut [u64],
) -> &[u64] {
    let mut len = 0;
    for mut carry in source.rev() {
        for limb in &mut room[..len] {
            (carry, *limb) = T::split(u128::from(*limb) * S::BASE + u128::from(carry));
        }
        while carry != 0 {
            (carry, room[len]) = T::split(carry.into());
            len += 1;
        }
    }
    &room[..len]
}
