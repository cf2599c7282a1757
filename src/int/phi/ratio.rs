//! ⌊n/φ⌋ from products with a fixed-point 1/φ, and an exact check where its guard limb cannot decide.

use std::sync::OnceLock;

use super::{Floors, WORD_RATIO};
use crate::Int;
use crate::int::limbs::{Binary, Factor, Limbs, Radix, Ring, columns};
use crate::int::parallel;

/// The limbs of 1/φ beyond the length of the numbers that it multiplies.
const GUARD: usize = 2;

/// Ratios of these lengths are constants that are made on first use, for batches. They are too short to use threads.
const KEPT_LENS: [usize; 3] = [8, 64, 1000];

/// The places at which independent products run side by side. Longer ones fill all threads alone.
const SIDE_BY_SIDE: std::ops::Range<usize> = 1 << 10..1 << 15;

/// Up to this many limbs, allocations would be most of the cost of ⌊nφ⌋.
const SHORT: usize = 24;

/// How far the estimate that [`Floors::settle`] starts from may be off, in units of its guard limb.
const SLACK: u128 = 60;

/// 1/φ, ready to multiply numbers of up to some length.
pub(super) struct Ratio<R: Radix> {
    places: usize,
    /// B^`places`/φ, less something below 8.
    scaled: Factor<'static, R>,
    /// For numbers that need more places: the ring of the products, and the F of [`Self::long_product`].
    correction: Option<(Ring, Factor<'static, R>)>,
}

impl<R: Radix> Ratio<R> {
    pub fn new(len: usize) -> Self {
        if let Some(limbs) = Self::kept(len) {
            return Self {
                places: len + GUARD,
                scaled: Factor::owned(Limbs::new(limbs.into())),
                correction: None,
            };
        }
        let t = (len + GUARD).div_ceil(3);
        let root = over_root_of_five::<R>(t);
        let last_bit = root.limb(0) % 2;
        let (root, ring) = (root - last_bit, Ring::tight::<R>(2 * t + 3, 2 * t + 1));
        let (scaled, correction) = parallel::join(
            SIDE_BY_SIDE.contains(&t),
            || ring.prepare(Factor::owned(from_root(&root, t))),
            || ring.prepare(Factor::owned(defect(&root, t).half().half())),
        );
        Self { places: t, scaled, correction: Some((ring, correction)) }
    }

    /// The limbs of the ratio to `len` + [`GUARD`] places, less something below 3, if it is short enough to be a constant.
    fn kept(len: usize) -> Option<&'static [u64]> {
        static KEPT: [[OnceLock<Vec<u64>>; KEPT_LENS.len()]; 2] =
            [const { [const { OnceLock::new() }; _] }; _];
        let index = KEPT_LENS.iter().position(|&most| len <= most)?;
        let (limbs, most) = (&KEPT[usize::from(R::IS_BINARY)][index], KEPT_LENS[index]);
        let places = most + GUARD + 1;
        Some(
            &limbs.get_or_init(|| from_root(&over_root_of_five::<R>(places), places).into_limbs())
                [most - len + 1..],
        )
    }

    /// The floors for an n ≥ 0 that is no longer than the ratio was made for.
    pub fn floors(&self, n: &Limbs<R>) -> Floors<Limbs<R>> {
        Floors::settle(n, self.estimate(n))
    }

    /// nB/φ, less something below 3.
    pub(super) fn estimate(&self, n: &Limbs<R>) -> Limbs<R> {
        let (places, scaled) = (n.len() + GUARD, self.scaled.value());
        if let Some((ring, correction)) = self.correction.as_ref().filter(|_| places > self.places) {
            return self.long_product(n, ring, correction);
        }
        let cut = (places < self.places).then(|| scaled.shift_down(self.places - places));
        // The ratio's error moves the product by 9/B, and its rounding by under 2.
        n.mul_high(cut.as_ref().unwrap_or(scaled), places - 1)
    }

    /// As [`Self::estimate`], for an n that is three times as long as the t places of the ratio y.
    ///
    /// With u = 2y + 1, e = 1 − u²/5 and F = e·B^2t/4, the series of [`over_root_of_five`] gives
    /// x/φ = xy + xu·(e/4)·(1 + 3e/4 + …). Here x = n·B² is cut into three parts of t limbs, and each product keeps only the
    /// parts that reach the answer. All of them share the transforms of y and F, so they cost less than 1/φ to 3t places
    /// and one product with it.
    ///
    /// As e < 14/B^t, the rest of the series is below 1000 units of x, and the parts that are left out come to under 300.
    fn long_product(&self, n: &Limbs<R>, ring: &Ring, correction: &Factor<R>) -> Limbs<R> {
        let (t, side_by_side) = (self.places, SIDE_BY_SIDE.contains(&self.places));
        let times = |x: &Limbs<R>, constant| ring.sum(&[(&Factor::plain(x), constant)]);
        let [middle, top] = [1, 2].map(|part| n.part(part * t - GUARD, t));
        let ((high, first), low) = parallel::join(
            side_by_side,
            || {
                let high = times(&top, &self.scaled);
                let first = times(&(high.shift_down(t).twice() + &top), correction);
                (high, first)
            },
            || times(&middle, &self.scaled),
        );
        // The middle part of xu, and 3/4 of the top of xu·e.
        let second =
            (high.low(t) + &low.shift_down(t)).twice() + &middle + &first.shift_down(t).times_limb(3);
        let bottom = n.low(t - GUARD).shift_up(GUARD);
        let last =
            ring.high(&[(&Factor::owned(bottom), &self.scaled), (&Factor::owned(second), correction)], t);
        high.shift_up(t - 1) + &(first + &low + &last).drop_low(1)
    }
}

/// B^`places`/φ, which is (5/√5 − 1)/2, from the `root` 1/√5 to so many places. The root's error counts 2.5 times.
fn from_root<R: Radix>(root: &Limbs<R>, places: usize) -> Limbs<R> {
    let mut limbs = root.mul_limb(5).into_limbs();
    limbs[places] -= 1;
    Limbs::new(limbs).half()
}

/// B^2t − 5y², for a y that is less than 3 below B^t/√5. That lies between 0 and 14·B^t, so the square may wrap around.
fn defect<R: Radix>(y: &Limbs<R>, t: usize) -> Limbs<R> {
    let (ring, factor) = (Ring::tight::<R>(t + 2, t), Factor::plain(y));
    ring.centre(Limbs::base_power(2 * t) - &ring.wrapped(&[(&factor, &factor)]).times_limb(5))
}

/// B^`places`/√5, rounded down by less than 2.
///
/// Let y be just under 1/√5, to t places, and e = 1 − 5y². Then 1/√5 = y/√(1 − e) = y·(1 + e/2 + 3e²/8 + …). Since
/// 5y² is exact, e has only t significant places. So three terms triple the precision, for two products of t limbs
/// and a square that may wrap around. That is three quarters of the transforms of Newton's iteration.
fn over_root_of_five<R: Radix>(places: usize) -> Limbs<R> {
    if places <= 4 {
        return Limbs::base_power(2 * places).div_rem_limb(5).0.sqrt();
    }
    // The work is in units of B^−3t, of which the last place of the answer has at least B.
    let t = places / 3 + 1;
    let y = over_root_of_five::<R>(t);
    // This is e·B^2t, between 0 and 9·B^t. So the terms that are left out come to under 1000 units.
    let ring = Ring::tight::<R>(2 * t + 5, t + 1);
    let error = ring.prepare(Factor::owned(defect(&y, t)));
    // These are ye and ye². All the roundings from here on are downward, and lose under 3 units before the last.
    let first = ring.sum(&[(&Factor::plain(&y), &error)]);
    let second = ring.high(&[(&Factor::owned(first.shift_down(t - 1)), &error)], t + 1);
    drop(error);
    (first + &second.times_limb(3).half().half()).half().plus_shifted(&y, 2 * t).drop_low(3 * t - places)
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
    let ring = Ring::tight::<R>(n.len() + 2, n.len() + 1);
    let square = |value: &Limbs<R>| ring.wrapped(&[(&Factor::plain(value), &Factor::plain(value))]);
    ring.centre(square(&(n.clone() + c + c)) - &square(n).times_limb(5))
}
