//! Euclid's algorithm in O(M(n) log n), for greatest common divisors, continued fractions and floor sums.
//!
//! A step takes a multiple of one of two positive numbers from the other and leaves both positive, so the steps
//! end at the pair (g, g). Any sequence of such steps is the start of the continued fraction of the ratio, with its
//! last quotient perhaps too small. No step ever has to be undone. This is the form of the half-gcd in N. Möller,
//! *On Schönhage's algorithm and subquadratic integer gcd computation* (2008).

mod half;
mod lehmer;
mod matrix;
mod ostrowski;

use half::Reduction;
use matrix::Natural;
pub(crate) use ostrowski::{PlaceDigits, Places, log2_continuants};

use super::limbs::Binary;
use super::{Int, IntRadix};

/// Which number of the pair a step makes smaller.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    First,
    Second,
}

/// Where the quotients go if they are wanted, and the side of the last step.
struct Quotients<'a>(Option<(&'a mut Vec<Int>, Side)>);

impl Quotients<'_> {
    /// Records a step, as part of the last quotient if that was on the same side.
    #[inline]
    fn push(&mut self, side: Side, quotient: impl FnOnce() -> Int) {
        let Some((quotients, last_side)) = &mut self.0 else { return };
        match quotients.last_mut() {
            Some(last) if side == *last_side => *last += quotient(),
            _ => quotients.push(quotient()),
        }
        *last_side = side;
    }
}

/// Takes every step on the positive `pair` that leaves both numbers at least 2^`floor`.
fn reduce(pair: [&Int; 2], floor: u64, keep_matrix: bool, quotients: &mut Quotients) -> Reduction {
    let pair: [Natural; 2] = pair.map(|number| Binary::view(number).into_owned());
    Reduction::run(pair, floor, keep_matrix, quotients)
}

/// Appends the quotients of all steps on `a` > `b` > 0 that leave both numbers at least 2^`floor`.
///
/// They start the continued fraction of a/b, but the last may be too small. With a floor of 0 it is too small by 1.
pub(crate) fn push_quotients(a: &Int, b: &Int, floor: u64, quotients: &mut Vec<Int>) {
    reduce([a, b], floor, false, &mut Quotients(Some((quotients, Side::Second))));
}

/// 10^`exponent` for [`push_quotients`], which would otherwise have to change its radix.
pub(crate) fn power_of_ten(exponent: u64) -> Int {
    let bits = (0..u64::BITS - exponent.leading_zeros()).rev();
    let odd = bits
        .fold(Natural::from_u64(1), |power, bit| power.mul(&power).mul_limb(1 + 4 * (exponent >> bit & 1)));
    Binary::wrap(odd).shl(exponent)
}

/// The pair (x, y) that those steps end at, and their matrix M by rows.
///
/// M has no negative entry, its determinant is 1, and (a, b) = M·(x, y).
pub(crate) fn steps(a: &Int, b: &Int, floor: u64) -> ([Int; 2], [[Int; 2]; 2]) {
    let Reduction { pair, matrix, .. } = reduce([a, b], floor, true, &mut Quotients(None));
    (pair.map(Binary::wrap), matrix.unwrap_or_default().0.map(|row| row.map(Binary::wrap)))
}

/// The greatest common divisor, by one division and then Stein's binary method.
#[inline]
pub(crate) fn of_words(a: u64, b: u64) -> u64 {
    let (mut a, mut b) = (a.min(b), a.max(b));
    b = b.checked_rem(a).unwrap_or(b);
    if a == 0 || b == 0 {
        return a | b;
    }
    let (twos, mut zeros) = ((a | b).trailing_zeros(), a.trailing_zeros());
    b >>= b.trailing_zeros();
    while a != 0 {
        a >>= zeros;
        // A difference has the zeros of its negative, so they are counted before its sign is known.
        (a, b, zeros) = (a.abs_diff(b), a.min(b), a.wrapping_sub(b).trailing_zeros());
    }
    b << twos
}

/// The greatest common divisor, by Euclid's steps until both numbers are words.
fn of_double_words(mut a: u128, mut b: u128) -> u128 {
    while (a | b) >> 64 != 0 {
        (a, b) = (a.min(b), a.max(b));
        let Some(rest) = b.checked_rem(a) else { return b };
        b = rest;
    }
    of_words(a as u64, b as u64).into()
}

impl Int {
    /// The greatest common divisor, which is never negative. Takes O(M(n) log n) time.
    pub fn gcd(&self, other: &Self) -> Self {
        if let Some((a, b)) = self.short_magnitude().zip(other.short_magnitude()) {
            return of_double_words(a, b).into();
        }
        let (long, short) =
            if self.limb_count() >= other.limb_count() { (self, other) } else { (other, self) };
        let short = short.abs();
        if short <= 1 {
            return if short.is_zero() { long.abs() } else { short };
        }
        // Dividing first spares a long number a change of radix when the other is short.
        let rest = long.floor_mod(&short);
        if rest.is_zero() {
            return short;
        } else if short.to_u128().is_some() {
            return short.gcd(&rest);
        }
        let [gcd, _] = reduce([&short, &rest], 0, false, &mut Quotients(None)).pair;
        Binary::wrap(gcd)
    }

    /// The least common multiple, which is never negative. It is zero if either number is.
    pub fn lcm(&self, other: &Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return Self::ZERO;
        }
        (self.floor_div(&self.gcd(other)) * other).abs()
    }

    /// (g, x, y), where g is the greatest common divisor and g = x·`self` + y·`other`. Takes O(M(n) log n) time.
    pub fn bezout(&self, other: &Self) -> (Self, Self, Self) {
        let signs = [self, other].map(|number| i64::from(number.signum()));
        if self.is_zero() || other.is_zero() {
            return (self.abs() + other.abs(), signs[0].into(), signs[1].into());
        }
        if let Some((a, b)) = self.abs().to_i64().zip(other.abs().to_i64()) {
            let found = num_integer::Integer::extended_gcd(&a, &b);
            return (found.gcd.into(), (found.x * signs[0]).into(), (found.y * signs[1]).into());
        }
        let ([gcd, _], [[_, y], [_, x]]) = steps(&self.abs(), &other.abs(), 0);
        (gcd, x * signs[0], y * -signs[1])
    }
}
