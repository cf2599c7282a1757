//! ⌊n/φ⌋ from one product with a fixed-point 1/φ, and an exact check where its guard limb cannot decide.

use std::sync::OnceLock;

use super::{Floors, WORD_RATIO};
use crate::Int;
use crate::int::limbs::{Binary, Factor, Limbs, Radix, Ring, columns};

/// The limbs of 1/φ beyond the length of the numbers that it multiplies.
const GUARD: usize = 2;

/// Ratios of these lengths are constants that are made on first use, for batches. They are too short to use threads.
const KEPT_LENS: [usize; 3] = [8, 64, 1000];

/// Up to this many limbs, allocations would be most of the cost of ⌊nφ⌋.
const SHORT: usize = 24;

/// How far the estimate that [`Floors::settle`] starts from may be off, in units of its guard limb.
const SLACK: u128 = 60;

/// 1/φ, to enough places for any number of up to `len` limbs.
pub(super) struct Ratio<R: Radix> {
    len: usize,
    /// Within 3 of B^(`len` + [`GUARD`])/φ.
    scaled: Limbs<R>,
}

impl<R: Radix> Ratio<R> {
    pub fn new(len: usize) -> Self {
        Self {
            len,
            scaled: Self::kept(len).map_or_else(|| Self::scaled(len), |limbs| Limbs::new(limbs.into())),
        }
    }

    /// The limbs of the ratio, if it is short enough to be a constant.
    fn kept(len: usize) -> Option<&'static [u64]> {
        static KEPT: [[OnceLock<Vec<u64>>; KEPT_LENS.len()]; 2] =
            [const { [const { OnceLock::new() }; _] }; _];
        let index = KEPT_LENS.iter().position(|&most| len <= most)?;
        let (limbs, most) = (&KEPT[usize::from(R::IS_BINARY)][index], KEPT_LENS[index]);
        Some(&limbs.get_or_init(|| Self::scaled(most).limbs().into())[most - len..])
    }

    pub(super) fn scaled(len: usize) -> Limbs<R> {
        // 1/φ = (5/√5 − 1)/2. The root is short by under 2, and halving rounds down.
        let mut root = over_root_of_five::<R>(len + GUARD, 5).into_limbs();
        root[len + GUARD] -= 1;
        Limbs::new(root).half()
    }

    /// The floors for an n ≥ 0 of up to `len` limbs.
    pub fn floors(&self, n: &Limbs<R>) -> Floors<Limbs<R>> {
        let cut = (n.len() < self.len).then(|| self.scaled.shift_down(self.len - n.len()));
        // The ratio's error moves the product by 4/B, and its rounding by under 2.
        Floors::settle(n, n.mul_high(cut.as_ref().unwrap_or(&self.scaled), n.len() + GUARD - 1))
    }
}

/// `multiple`·B^`places`/√5, for a multiple of at most 5, rounded down by less than 2.
///
/// Let y be just under 1/√5, to t places, and e = 1 − 5y². Then 1/√5 = y/√(1 − e) = y·(1 + e/2 + 3e²/8 + …). Since
/// 5y² is exact, e has only t significant places. So three terms triple the precision, for two products of t limbs
/// and a square that may wrap around. That is three quarters of the transforms of Newton's iteration.
fn over_root_of_five<R: Radix>(places: usize, multiple: u64) -> Limbs<R> {
    if places <= 4 {
        return Limbs::from_u64(multiple * multiple).shift_up(2 * places).div_rem_limb(5).0.sqrt();
    }
    // The work is in units of B^−3t, of which the last place of the answer has at least B.
    let t = places / 3 + 1;
    let y = over_root_of_five::<R>(t, 1);
    // This is e·B^2t, between 0 and 9·B^t. So the terms that are left out come to under 1000 units.
    let (ring, factor) = (Ring::new::<R>(t + 2, t), Factor::plain(&y));
    let error = ring.centre(Limbs::base_power(2 * t) - &ring.wrapped(&[(&factor, &factor)]).mul_limb(5));
    let ring = Ring::whole::<R>(2 * t + 5, t + 1);
    let error = ring.prepare(Factor::owned(error));
    let y = if multiple == 1 { y } else { y.mul_limb(multiple) };
    // These are ye and ye². All the roundings from here on are downward, and lose under 3 units before the last.
    let first = ring.sum(&[(&Factor::plain(&y), &error)]);
    let second = ring.high(&[(&Factor::owned(first.shift_down(t - 1)), &error)], t + 1);
    drop(error);
    (first + &second.mul_limb(3).half().half()).half().plus_shifted(&y, 2 * t).drop_low(3 * t - places)
}

/// ⌊nφ⌋ for the n with these `limbs`, on the stack. It is `None` if n is long, or the guard limb does not decide.
pub(super) fn short_floor_times(limbs: &[u64]) -> Option<Int> {
    // For a length that it knows, the compiler unrolls the loops.
    match limbs.len() {
        2 => floor_on_stack(limbs, 2),
        3 => floor_on_stack(limbs, 3),
        len => floor_on_stack(limbs, len),
    }
}

#[inline(always)]
fn floor_on_stack(limbs: &[u64], len: usize) -> Option<Int> {
    let (n, mut floor) = ((len <= SHORT).then_some(&limbs[..len])?, [0; SHORT + 1]);
    // The columns that are left out come to at most `len` + 1 units of the guard limb, and the ratio's error to less
    // than 1.
    let (terms, undecided) = ([(n, &Ratio::<Binary>::kept(len)?[..len + GUARD])], len as u64 + 4);
    let (mut guard, mut carry) = (0, false);
    for (index, limb) in columns::<Binary>(&terms, len..2 * len + GUARD).enumerate() {
        match index.checked_sub(GUARD) {
            None => guard = limb,
            Some(index) => (floor[index], carry) = Binary::add(limb, n[index], carry),
        }
    }
    floor[len] = carry.into();
    let is_decided = (undecided..u64::MAX - undecided).contains(&guard);
    is_decided.then(|| Int::from_words(&floor[..=len]))
}

impl<R: Radix> Floors<Limbs<R>> {
    /// The floors for n ≥ 0, given an `estimate` ≥ 0 that is within [`SLACK`] of nB/φ.
    pub(super) fn settle(n: &Limbs<R>, estimate: Limbs<R>) -> Self {
        let (guard, mut floor) = (u128::from(estimate.limb(0)), estimate.drop_low(1));
        let mut fraction = guard as u64 as f64 / R::BASE as f64;
        if guard < SLACK && !reaches(n, &floor) {
            (floor, fraction) = (floor - 1, 1.0);
        } else if guard + SLACK > R::BASE && reaches(n, &(floor.clone() + 1)) {
            (floor, fraction) = (floor + 1, 0.0);
        }
        // The second term is B/φ to within 2, so this is the guard limb of n + 1, with its carry.
        let next = guard + (((WORD_RATIO >> 64) * R::BASE) >> 64);
        let steps = if next.abs_diff(R::BASE) <= SLACK + 2 {
            reaches(&(n.clone() + 1), &(floor.clone() + 1))
        } else {
            fraction > 0.5 || fraction > 0.25 && next > R::BASE
        };
        Self { floor, steps, fraction }
    }
}

/// Whether n/φ ≥ c, for a c within 1 of it.
fn reaches<R: Radix>(n: &Limbs<R>, c: &Limbs<R>) -> bool {
    let norm = norm(n, c);
    norm.is_negative() || norm.is_zero()
}

/// See [`super::norm`]. It is under 4(n√5 + 1), half as long as its terms, so the squares may wrap around.
pub(super) fn norm<R: Radix>(n: &Limbs<R>, c: &Limbs<R>) -> Limbs<R> {
    let ring = Ring::new::<R>(n.len() + 2, n.len() + 1);
    let square = |value: &Limbs<R>| ring.wrapped(&[(&Factor::plain(value), &Factor::plain(value))]);
    ring.centre(square(&(n.clone() + c + c)) - &square(n).mul_limb(5))
}
