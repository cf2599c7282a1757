//! Long division and the square root, one limb of the answer at a time.

use super::rows::row;
use super::{add_limbs, shift_left, shift_right, zeros};
use crate::int::limbs::carry::{add_into, sub_from};
use crate::int::limbs::{Binary, Divisor, Radix};

/// The quotient and the remainder. The divisor `d` has at least two limbs and no more than `a`, and its top limb is not zero.
pub(in crate::int) fn div_rem(a: &[u64], d: &[u64]) -> [Vec<u64>; 2] {
    let (n, shift) = (d.len(), d[d.len() - 1].leading_zeros());
    // The top two of three limbs, times 2^shift. No other limbs are ever shifted.
    let top = |[low, middle, high]: [u64; 3]| {
        [join(high, middle), join(middle, low)].map(|two| (two << (shift % 64) >> 64) as u64)
    };
    let limb = |limbs: &[u64], place: usize| limbs.get(place).copied().unwrap_or(0);
    let reciprocal = Reciprocal::new(top([limb(d, n.wrapping_sub(3)), d[n - 2], d[n - 1]]));
    let (mut rest, mut quotient) = (Vec::with_capacity(a.len() + 1), zeros(a.len() - n + 1));
    rest.extend_from_slice(a);
    rest.push(0);
    for (place, digit) in quotient.iter_mut().enumerate().rev() {
        let part = &mut rest[place..=place + n];
        *digit = reciprocal.guess(top([part[n - 2], part[n - 1], part[n]]));
        if row::<true>(part, d, *digit) > part[n] {
            *digit -= 1;
            add_limbs(part, d);
        }
    }
    rest.truncate(n);
    [quotient, rest]
}

#[inline(always)]
fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

/// The limbs after the point of 1/δ, for a δ in [1/2, 1), highest first. They are less than 1 unit too small, or 7 too large.
#[derive(Clone, Copy)]
struct Reciprocal([u64; 2]);

impl Reciprocal {
    /// From the first two limbs of δ, by two steps of long division (Knuth, *Seminumerical Algorithms*, 4.3.1).
    #[inline]
    fn new([d1, d0]: [u64; 2]) -> Self {
        let (divisor, whole) = (Divisor::new(d1), join(d1, d0));
        let (first, rest) = divisor.split(!whole);
        // A quotient by the top limb alone is at most 2 too large.
        let excess = (u128::from(first) * u128::from(d0)).saturating_sub(join(rest, u64::MAX));
        let first = first - u64::from(excess > 0) - u64::from(excess > whole);
        let rest = join(!d0, u64::MAX).wrapping_sub(whole.wrapping_mul(first.into()));
        Self([first, if rest >> 64 < u128::from(d1) { divisor.split(rest).0 } else { u64::MAX }])
    }

    /// ⌊u/δ⌋ or one more, but at most B − 1. `u1` is the whole part of u, and `u0` its first limb after the point.
    #[inline(always)]
    fn guess(self, [u1, u0]: [u64; 2]) -> u64 {
        let (Self([v1, v0]), times) = (self, |a: u64, b: u64| u128::from(a) * u128::from(b));
        // What is cut off u, the reciprocal and the products comes to less than 8 units.
        let low = (times(u1, v0) >> 64) + (times(u0, v1) >> 64) + 8;
        (times(u1, v1).saturating_add(join(u1, u0)).saturating_add(low) >> 64) as u64
    }
}

/// ⌊√a⌋, for an `a` whose top limb is not zero.
///
/// Let s be the root of the top limbs and r ≤ 2s their remainder. With two more limbs, the next limb of the root is the
/// greatest q < B with (2sB + q)·q ≤ rB² + those limbs. The top limb of s is at least B/2, so a quotient by 2sB is at most
/// a few too large, and never too small. Once s has two limbs, it is nearly always right.
pub(in crate::int) fn sqrt(a: &[u64]) -> Vec<u64> {
    let k = a.len().div_ceil(2);
    let half_shift = (64 * (a.len() as u64 % 2) + u64::from(a[a.len() - 1].leading_zeros())) / 2;
    let mut rest = shift_left(a, 2 * half_shift);
    rest.resize(2 * k + 1, 0);
    let top = u128::from(rest[2 * k - 1]) << 64 | u128::from(rest[2 * k - 2]);
    let (first, mut twice) = (u128::from(root_of_two_limbs(top)), zeros(k + 1));
    (rest[2 * k - 1], rest[2 * k - 2]) = Binary::split(top - first * first);
    (twice[k], twice[k - 1]) = Binary::split(2 * first);
    let mut reciprocal = Reciprocal([0; 2]);
    for place in (0..k - 1).rev() {
        // These are 2sB and rB² + the two limbs, of the same length but for the top limb of r.
        let (twice, part) = (&mut twice[place..], &mut rest[2 * place..=place + k + 1]);
        let len = twice.len();
        let half = |limbs: &[u64], top: usize| {
            [top, top - 1].map(|place| (join(limbs[place], limbs[place - 1]) >> 1) as u64)
        };
        if len <= 4 {
            reciprocal = Reciprocal::new(half(twice, len - 1));
        }
        let digit = reciprocal.guess(half(part, len));
        twice[0] = digit;
        part[len] = part[len].wrapping_sub(row::<true>(part, twice, digit));
        add_into::<Binary>(twice, &[digit]);
        while part[len].cast_signed() < 0 {
            // (t − 1)² is t² − (2t − 1).
            sub_from::<Binary>(twice, &[1]);
            add_into::<Binary>(part, twice);
            sub_from::<Binary>(twice, &[1]);
        }
    }
    shift_right(&twice, half_shift + 1)
}

/// ⌊√a⌋.
#[inline]
pub(in crate::int) fn root_of_two_limbs(a: u128) -> u64 {
    let (high, low) = Binary::split(a);
    let guess = ((high as f64 * Binary::BASE as f64 + low as f64).sqrt() as u64).max(1);
    // The guess has 52 good bits. A step of Newton's method from it is never below the floor, and at most 1 above.
    let root = if high >> 36 == 0 {
        guess + 1
    } else {
        u64::try_from((a / u128::from(guess)).midpoint(guess.into())).unwrap_or(u64::MAX)
    };
    (0..=root).rfind(|&root| u128::from(root) * u128::from(root) <= a).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_of_two_limbs_are_right_next_to_squares() {
        let mut rng = fastrand::Rng::with_seed(1);
        for root in (0..100_000).map(|_| rng.u64(..) >> rng.u32(..64)).chain([0, u64::MAX]).map(u128::from) {
            for a in [(root * root).saturating_sub(1), root * root, root * (root + 2)] {
                assert_eq!(u128::from(root_of_two_limbs(a)), a.isqrt());
            }
        }
    }
}
