//! Long division and the square root, one limb of the answer at a time.

use super::rows::row;
use super::{add_limbs, extended, shift_left, shift_right, zeros};
use crate::int::limbs::carry::{add_into, sub_from};
use crate::int::limbs::{Binary, Divisor, Radix};

/// The quotient and the remainder. The divisor `d` is no longer than `a`, and its top limb is not zero.
pub(in crate::int) fn div_rem(a: &[u64], d: &[u64]) -> [Vec<u64>; 2] {
    let (n, shift) = (d.len(), d[d.len() - 1].leading_zeros());
    // Limb `place` of the number times 2^shift. Only the limbs that a guess needs are ever shifted.
    let shifted = |limbs: &[u64], place: usize| {
        let limb = |place: usize| u128::from(limbs.get(place).copied().unwrap_or(0));
        ((limb(place) << 64 | limb(place.wrapping_sub(1))) << (shift % 64) >> 64) as u64
    };
    let top = [shifted(d, n - 1), shifted(d, n.wrapping_sub(2))];
    let (divisor, mut rest, mut quotient) = (Divisor::new(top[0]), extended(a), zeros(a.len() - n + 1));
    for (place, digit) in quotient.iter_mut().enumerate().rev() {
        let part = &mut rest[place..=place + n];
        *digit =
            guess([shifted(part, n), shifted(part, n - 1), shifted(part, n.wrapping_sub(2))], top, divisor);
        if row::<true>(part, d, *digit) > part[n] {
            *digit -= 1;
            add_limbs(part, d);
        }
    }
    rest.truncate(n);
    [quotient, rest]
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
    let (first, mut twice) = (top.isqrt(), zeros(k + 1));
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
