//! The wrong n of a range, one after another.

use super::model::Model;
use super::stretch::{Class, Stretch};
use crate::line::{Line, least};
use crate::{Int, Result, context};

/// The wrong n in a range, ascending. Each takes O(log n) arithmetic steps, however far it is from the last.
pub(super) struct Search {
    model: Model,
    /// The least n not yet decided.
    next: Int,
    /// The least n that overflows, or `end`.
    overflow: Int,
    end: Int,
    /// The stretch that `next` was last in.
    current: Option<(Stretch, Vec<Gap>)>,
}

impl Search {
    pub(super) fn new(model: Model, from: &Int, to: &Int) -> Self {
        let (next, overflow) = if from <= to { model.doubtful(from, to) } else { (to + 1, to + 1) };
        Self { model, next, overflow, end: to + 1, current: None }
    }

    /// The first wrong n after `next`, which is right, or else the end of its stretch.
    fn skip(&mut self) -> Int {
        let (model, next) = (&self.model, &self.next);
        self.current.take_if(|(stretch, _)| stretch.end <= *next);
        let (stretch, gaps) = self.current.get_or_insert_with(|| {
            let stretch = Stretch::new(model, next.clone(), &self.overflow);
            let gaps = Gap::all(model, &stretch);
            (stretch, gaps)
        });
        let hit = gaps.iter_mut().filter_map(|gap| gap.first_from(next)).min();
        let found = hit.map_or(&stretch.end, |hit| hit.min(&stretch.end));
        if stretch.spacing == 1 || !model.is_wrong(&(found - 1)) {
            return found.clone();
        }
        // The n that round alike form a block, and the right ones among them an interval. The gaps cover only
        // the ends of blocks. So up to the first wrong end, the wrong n come after all the right ones.
        least(next, |n| n >= found || model.is_wrong(n))
    }
}

impl Iterator for Search {
    type Item = Result<Int>;

    fn next(&mut self) -> Option<Result<Int>> {
        while self.next < self.end {
            if let Err(error) = context::check() {
                self.next = self.end.clone();
                return Some(Err(error));
            } else if self.next >= self.overflow || self.model.is_wrong(&self.next) {
                let wrong = self.next.clone();
                self.next += 1;
                return Some(Ok(wrong));
            }
            self.next = self.skip();
        }
        None
    }
}

/// The gap between two lines, along n = first + step·x. Where it holds a lattice point, the value is wrong.
struct Gap {
    upper: Line,
    lower: Line,
    first: Int,
    step: Int,
    /// The last answer of [`Self::first_from`], which is valid until `from` passes it.
    hit: Option<Int>,
}

impl Gap {
    fn all(model: &Model, stretch: &Stretch) -> Vec<Self> {
        let Stretch { start, end, spacing, .. } = stretch;
        // Both sides are monotonic, so if they agree on one value at both ends, nothing between is wrong.
        let last = end - 1;
        if model.exact(start) == model.exact(&last) && !model.is_wrong(start) && !model.is_wrong(&last) {
            return Vec::new();
        }
        let (step, firsts) = if *spacing == 1 {
            (spacing.clone(), vec![start.clone()])
        } else {
            // An even multiple of the spacing takes both its ties, and an odd one neither.
            let (half, step) = (spacing.half(), spacing * 2);
            let ends = [half.clone(), &half + 1, -&half - 1, -half];
            let firsts = ends.map(|residue| (residue - start).floor_mod(&step) + start);
            (step, firsts.into())
        };
        let mut gaps = Vec::new();
        for first in firsts.iter().filter(|first| *first < end) {
            for Class { exact, computed } in stretch.classes(model, first, &step) {
                // The computed value is too high, or too low.
                for (upper, lower) in [(computed.high, exact.high), (exact.low, computed.low)] {
                    gaps.push(Self {
                        upper,
                        lower,
                        first: first.clone(),
                        step: step.clone(),
                        hit: Some(start - 1),
                    });
                }
            }
        }
        gaps
    }

    /// The least n ≥ `from` in the gap. `from` never falls from one call to the next.
    fn first_from(&mut self, from: &Int) -> Option<&Int> {
        if self.hit.as_ref()? < from {
            let x = (from - &self.first - 1).floor_div(&self.step) + 1;
            let [upper, lower] = [&self.upper, &self.lower].map(|line| line.along(&x, &1.into()));
            self.hit = upper.first_above(&lower).map(|more| (x + more) * &self.step + &self.first);
        }
        self.hit.as_ref()
    }
}
