//! Long division and the square root, one limb of the answer at a time.

use super::rows::row;
use super::{shift_left, shift_right, sub_limbs, zeros};
use crate::int::limbs::carry::{add_into, sub_from};
use crate::int::limbs::{Binary, Divisor, Radix};

/// The quotient and the remainder. The divisor `d` has at least two limbs and no more than `a`, and its top limb is not zero.
pub(in crate::int) fn div_rem(a: &[u64], d: &[u64]) -> [Vec<u64>; 2] {
    let (n, shift) = (d.len(), u64::from(d[d.len() - 1].leading_zeros()));
    let (mut rest, mut minus) = (shift_left(a, shift), shift_left(d, shift));
    let (top, mut quotient) = ([minus[n - 1], minus[n - 2]], zeros(a.len() - n + 1));
    // Adding a multiple of B^n − d is quicker than taking one of d away.
    let (divisor, minus) = (Divisor::new(top[0]), &mut minus[..n]);
    minus.iter_mut().for_each(|limb| *limb = !*limb);
    add_into::<Binary>(minus, &[1]);
    for (digit, place) in quotient.iter_mut().rev().zip((0..=a.len() - n).rev()) {
        let part = &mut rest[place..=place + n];
        *digit = guess([part[n], part[n - 1], part[n - 2]], top, divisor);
        if row::<false>(part, minus, *digit).wrapping_add(part[n]) != *digit {
            *digit -= 1;
            sub_limbs(part, minus);
        }
    }
    rest.truncate(n);
    [quotient, shift_right(&rest, shift)]
}

/// The quotient of three limbs by two whose top bit is set, or B − 1 if that is less. Both come highest first.
///
/// It is the digit of the whole numbers, or one more (Knuth, *Seminumerical Algorithms*, 4.3.1).
#[inline(always)]
fn guess([u2, u1, u0]: [u64; 3], [d1, d0]: [u64; 2], divisor: Divisor) -> u64 {
    let join = |high: u64, low: u64| u128::from(high) << 64 | u128::from(low);
    let (digit, rest) = if u2 < d1 {
        let (digit, rest) = divisor.split(join(u2, u1));
        (digit, join(rest, u0))
    } else {
        (u64::MAX, u1.checked_add(d1).map_or(u128::MAX, |rest| join(rest, u0)))
    };
    // The top limbs alone give at most 2 too much.
    let excess = (u128::from(digit) * u128::from(d0)).saturating_sub(rest);
    digit - u64::from(excess > 0) - u64::from(excess > join(d1, d0))
}

/// ⌊√a⌋, for an `a` whose top limb is not zero.
///
/// Let s be the root of the top limbs and r ≤ 2s their remainder. With two more limbs, the next limb of the root is the
/// greatest q < B with (2sB + q)·q ≤ rB² + those limbs. The top limb of s is at least B/2, so a quotient by it is at most
/// a few too large, and never too small.
pub(in crate::int) fn sqrt(a: &[u64]) -> Vec<u64> {
    let k = a.len().div_ceil(2);
    let half_shift = (64 * (a.len() as u64 % 2) + u64::from(a[a.len() - 1].leading_zeros())) / 2;
    let mut rest = shift_left(a, 2 * half_shift);
    rest.resize(2 * k + 1, 0);
    let top = u128::from(rest[2 * k - 1]) << 64 | u128::from(rest[2 * k - 2]);
    let (first, mut twice) = (u128::from(root_of_two_limbs(top)), zeros(k + 1));
    (rest[2 * k - 1], rest[2 * k - 2]) = Binary::split(top - first * first);
    (twice[k], twice[k - 1]) = Binary::split(2 * first);
    let divisor = Divisor::new(first as u64);
    for place in (0..k - 1).rev() {
        // These are 2sB and rB² + the two limbs, of the same length but for the top limb of r.
        let (twice, part) = (&mut twice[place..], &mut rest[2 * place..=place + k + 1]);
        let len = twice.len();
        let high =
            u128::from(part[len]) << 127 | u128::from(part[len - 1]) << 63 | u128::from(part[len - 2] >> 1);
        let digit = if high >> 64 < first { divisor.split(high).0 } else { u64::MAX };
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
