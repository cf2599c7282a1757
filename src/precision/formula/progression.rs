//! Arithmetic progressions of n, and where to split them.

use crate::Int;

/// Lengths that differ by fewer bits than this are reached by halving.
const NEAR_BITS: u64 = 8;

/// The `count` numbers start, start + step and so on. The step is positive.
#[derive(Clone, Debug)]
pub(super) struct Progression {
    pub(super) start: Int,
    pub(super) step: Int,
    pub(super) count: Int,
    /// How many members were skipped since the last place where failures may begin.
    skipped: Int,
}

impl Progression {
    pub(super) fn between(from: &Int, to: &Int) -> Self {
        Self::below_by(from.clone(), &(to + 1), &1.into())
    }

    /// The numbers from `start` on that are below `end`.
    pub(super) fn below_by(start: Int, end: &Int, step: &Int) -> Self {
        let empty = Self { start, step: step.clone(), count: Int::ZERO, skipped: Int::ZERO };
        Self { count: empty.below(end).max(Int::ZERO), ..empty }
    }

    /// The same members, of which the first ones are now the likeliest to be wrong.
    pub(super) fn restarted(self) -> Self {
        Self { skipped: Int::ZERO, ..self }
    }

    pub(super) fn last(&self) -> Int {
        &self.start + (&self.count - 1) * &self.step
    }

    pub(super) fn take(&self, count: &Int) -> Self {
        Self { count: count.min(&self.count).clone(), ..self.clone() }
    }

    pub(super) fn skip(&self, count: &Int) -> Self {
        Self {
            start: &self.start + count * &self.step,
            step: self.step.clone(),
            count: &self.count - count,
            skipped: &self.skipped + count,
        }
    }

    /// How many members are below `n`, if it went on for ever.
    fn below(&self, n: &Int) -> Int {
        (n - &self.start - 1).floor_div(&self.step) + 1
    }

    /// The members from `n` on.
    pub(super) fn from(&self, n: &Int) -> Self {
        self.skip(&self.below(n))
    }

    /// The start, the step and the count, if every member is below 2^62 in size.
    pub(super) fn in_words(&self) -> Option<(i64, i64, u64)> {
        let fits = self.start.bits() < 62 && self.last().bits() < 62;
        fits.then(|| Some((self.start.to_i64()?, self.step.to_i64()?, self.count.to_u64()?)))?
    }

    /// Whether the members have one sign, and the largest is at most `factor` times the smallest.
    pub(super) fn is_within_factor(&self, factor: i64) -> bool {
        let last = self.last();
        if self.start.is_negative() { self.start >= last * factor } else { last <= &self.start * factor }
    }

    /// How many members to search before the others, if they reach past zero or to far greater n. Failures come early,
    /// and bounds on long numbers are slow.
    pub(super) fn first_window(&self) -> Option<Int> {
        let end = if self.start > 0 { self.start.square().shl(8) } else { 1.into() };
        Some(self.below(&end)).filter(|count| *count < self.count)
    }

    /// How many members go in the first of two parts: up to the geometric mean of the ends, if they are far apart in
    /// size or in their distance from the place where failures may begin. Halving would take a step for each bit.
    pub(super) fn middle(&self) -> Int {
        let (first, last) = (self.start.bits(), self.last().bits());
        let (near, far) = (self.skipped.bits().max(NEAR_BITS), self.count.bits());
        let count = if first.abs_diff(last) >= 3 {
            self.below(
                &(Int::from(1).shl(first.midpoint(last)) * if self.start.is_negative() { -1 } else { 1 }),
            )
        } else if near + NEAR_BITS <= far {
            Int::from(1).shl(near.midpoint(far))
        } else {
            self.count.half()
        };
        count.min(&self.count - 1).max(1.into())
    }
}
