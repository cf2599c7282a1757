//! Finds the wrong n of a range in ascending order, and evaluates as few n as the formula allows.
//!
//! A range is [bounded](super::bounds), and the n before its first candidate are dropped. What is left is treated by
//! the first of these that applies, and is otherwise split in two:
//!
//! 1. If the slopes are fractions, candidates repeat with a period. Each residue class is searched on its own, where
//!    the slopes are integers and the rounding can be followed exactly.
//! 2. A monotonic formula with few steps is evaluated around each step.
//! 3. A run of consecutive candidates is bounded again. For a smooth formula this closes in on a step as Newton's
//!    method does.
//! 4. Candidates that are few, or far apart, are evaluated.
//!
//! A short range is scanned. What counts as short grows while bounds keep failing, so they never cost much more than
//! the scan that they might have saved.

mod reductions;

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::rc::Rc;

use super::band::{Band, Frame};
use super::bounds::{Bounds, bounds};
use super::scan::{EXACT_WORK, Scanned};
use super::{Compiled, Progression};
use crate::{Error, Int, Result, context, parallel};

/// What bounding one range costs, where one n of a block costs 1.
const BOUNDS_WORK: u64 = 30_000;
/// The least and the greatest number of n that are scanned without being bounded first.
const SHORT_SCAN: u64 = 32;
const LONG_SCAN: u64 = 1 << 23;
/// The most candidates, or steps, that are evaluated together.
const BATCH: usize = 1 << 17;

/// Wrong n that were found together, ascending.
pub(super) enum Found {
    Words(Vec<i64>),
    One(Int),
}

/// What may be done with a range, beyond bounding and splitting it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Any,
    /// Its steps have been visited.
    NoSteps,
    Scan,
}

pub(super) struct Search<'a> {
    formula: &'a Compiled,
    /// The ranges that are still open, the lowest last.
    open: Vec<(Progression, Method)>,
    found: VecDeque<Found>,
    /// An error that is due once `found` is empty.
    error: Option<Error>,
    first_only: bool,
    is_class: bool,
    scan_length: u64,
    /// How many n the last scan got through for the cost of one bound. No shorter range is worth bounding.
    break_even: u64,
    scans_in_a_row: u32,
    pub(super) work: u64,
}

impl<'a> Search<'a> {
    /// With `first_only`, nothing after the first failure may be asked for.
    pub(super) fn new(formula: &'a Compiled, range: Progression, first_only: bool) -> Self {
        let mut search = Self {
            formula,
            open: Vec::new(),
            found: VecDeque::new(),
            error: None,
            first_only,
            is_class: false,
            scan_length: SHORT_SCAN,
            break_even: 0,
            scans_in_a_row: 0,
            work: 0,
        };
        search.push(range, Method::Any);
        search
    }

    /// The least n that is not yet decided, if there is one.
    pub(super) fn undecided(&self) -> Option<&Int> {
        self.open.last().map(|(range, _)| &range.start)
    }

    pub(super) fn is_finished(&self) -> bool {
        self.open.is_empty() && self.found.is_empty()
    }

    /// Does some milliseconds of work, and returns failures if it has any. After an error, [`Self::undecided`] holds.
    pub(super) fn advance(&mut self) -> Result<Option<Found>> {
        if self.found.is_empty() {
            if let Some(error) = self.error.take() {
                return Err(error);
            }
            let Some((range, method)) = self.open.pop() else { return Ok(None) };
            let depth = self.open.len();
            if let Err(error) = context::check().and_then(|()| self.treat(&range, method)) {
                self.open.truncate(depth);
                self.open.push((range, method));
                self.found.clear();
                return Err(error);
            }
        }
        Ok(self.found.pop_front())
    }

    fn push(&mut self, range: Progression, method: Method) {
        if range.count > 0 {
            self.open.push((range, method));
        }
    }

    /// Leaves the first `count` n of `range` to `first`, and the others to `method`.
    fn split_at(&mut self, range: &Progression, count: &Int, first: Method, method: Method) {
        self.push(range.skip(count), method);
        self.push(range.take(count), first);
    }

    /// Notes that bounds settled `count` n.
    fn skipped(&mut self, count: &Int) {
        if *count > Int::from(4 * self.scan_length.min(BOUNDS_WORK)) {
            (self.scan_length, self.scans_in_a_row) = ((self.scan_length / 4).max(SHORT_SCAN), 0);
        }
    }

    fn treat(&mut self, range: &Progression, method: Method) -> Result<()> {
        // Bounds on a curved formula may only succeed on a range that is short beside n, so such ranges get their turn.
        let short = range.in_words().map_or(3, |(start, ..)| {
            self.scan_length.min((start.unsigned_abs() / 16).max(4 * BOUNDS_WORK)).max(self.break_even)
        });
        if method == Method::Scan || range.count <= Int::from(short) {
            return self.scan(range);
        } else if let Some(count) = range.first_window() {
            self.split_at(range, &count, method, method);
            return Ok(());
        }
        // A short scan comes first, to learn what scanning costs.
        if self.work == 0 && !self.is_class && range.in_words().is_some() {
            self.split_at(range, &SHORT_SCAN.into(), Method::Scan, method);
            return Ok(());
        }
        self.work += BOUNDS_WORK;
        let Bounds { frame, candidates } =
            bounds(&self.formula.program, &self.formula.scale, &self.formula.expansions, range);
        let mut dropped = Int::ZERO;
        let mut earliest = None;
        if let Some(bands) = &candidates {
            earliest = first_candidate(bands, &frame, &Int::ZERO);
            dropped = earliest.as_ref().map_or(&range.count, |(x, _)| x).clone();
            self.skipped(&dropped);
        }
        let rest = range.skip(&dropped);
        let prefers_parts = self.first_only || rest.is_within_factor(2);
        if rest.count.is_zero()
            || (candidates.is_none() && prefers_parts && self.by_parts(&rest)?)
            || self.by_scaling(&rest)?
            || self.by_crossing(&rest, &frame, &dropped)
            || self.by_classes(&rest, candidates.as_deref(), &frame, &dropped)?
            || (method == Method::Any && self.by_steps(&rest))
        {
            return Ok(());
        }
        if let (Some(bands), Some((x, band))) = (&candidates, &earliest) {
            let (run, drift) = (band.run_from(&frame, x), band.drift(&frame.scale).abs());
            let is_long_run = run > 3 && (range.in_words().is_none() || drift.shl(16) < frame.scale);
            // Over many runs, it is better to split first, since that makes the band narrower for them all.
            let has_few_runs = drift * &range.count < &frame.scale * 8;
            if is_long_run && has_few_runs && &run * 2 <= range.count {
                if let Some((next, _)) = first_candidate(bands, &frame, &(x + &run)) {
                    self.push(range.skip(&next), method);
                }
                self.push(rest.take(&run), method);
                return Ok(());
            } else if !is_long_run && self.by_candidates(range, bands, &frame, x)? {
                return Ok(());
            }
        }
        self.split_at(&rest, &rest.middle(), method, method);
        Ok(())
    }

    /// Splits a short range of a periodic formula at its [crossing](Frame::crossing). It starts at `x` of `frame`.
    fn by_crossing(&mut self, range: &Progression, frame: &Frame, x: &Int) -> bool {
        let is_periodic = self.formula.period.is_some() && range.is_within_factor(4);
        let Some(crossing) = frame.crossing.get().filter(|&crossing| is_periodic && crossing >= x) else {
            return false;
        };
        let before = (crossing - x - 1).max(Int::ZERO);
        self.split_at(&range.skip(&before).restarted(), &3.into(), Method::Scan, Method::Any);
        self.push(range.take(&before), Method::Any);
        true
    }

    fn scan(&mut self, range: &Progression) -> Result<()> {
        self.scans_in_a_row += 1;
        let Some((start, step, count)) = range.in_words().filter(|&(_, _, count)| count <= LONG_SCAN) else {
            let (wrong, rest) = (self.evaluate(&range.start)?, range.skip(&1.into()));
            self.scans_in_a_row -= u32::from(rest.count > 0 && !wrong);
            self.push(rest, Method::Scan);
            return Ok(());
        };
        let before = self.work;
        self.evaluate_words(range, count as usize, |index| start + index as i64 * step);
        if !self.is_class && count >= SHORT_SCAN / 2 {
            self.break_even = BOUNDS_WORK * count / (self.work - before).max(count);
        }
        if !self.is_class && count * 2 > self.scan_length {
            let is_cheap = self.work - before < LONG_SCAN;
            self.scan_length = if is_cheap { self.scan_length * 2 } else { self.scan_length / 2 }
                .clamp(SHORT_SCAN, LONG_SCAN);
        }
        Ok(())
    }

    /// Evaluates one n exactly, and says whether it is wrong.
    fn evaluate(&mut self, n: &Int) -> Result<bool> {
        self.work += EXACT_WORK;
        let wrong = self.formula.program.at(n)?.is_some();
        self.found.extend(wrong.then(|| Found::One(n.clone())));
        Ok(wrong)
    }

    /// Evaluates `count` n of `range` on all threads. After an error, the part of `range` from there on is open again.
    fn evaluate_words(&mut self, range: &Progression, count: usize, nth: impl Fn(usize) -> i64 + Sync) {
        let (Compiled { program, scanner, .. }, first_only) = (self.formula, self.first_only);
        let part = (count / 32).clamp(1 << 9, 1 << 15);
        let parts = parallel::map(count > part, (0..count).step_by(part), |start| {
            scanner.scan(program, part.min(count - start), |index| nth(start + index), first_only)
        });
        for Scanned { wrong, work, error } in parts {
            self.work += work;
            self.found.extend((!wrong.is_empty()).then_some(Found::Words(wrong)));
            if let Some((n, error)) = error {
                self.error = Some(error);
                return self.push(range.from(&n.into()), Method::Any);
            }
        }
    }

    fn by_steps(&mut self, range: &Progression) -> bool {
        let Compiled { program, scanner, is_curved: true, monotonic: Some(monotonic), .. } = self.formula
        else {
            return false;
        };
        let Some((start, 1, count)) = range.in_words() else { return false };
        let steps = monotonic.steps(&(start..=start + (count - 1) as i64));
        if !(4.0..BATCH as f64).contains(&steps) || steps * 8.0 > count as f64 {
            return false;
        }
        let length = count.div_ceil((steps as u64 / 2048).clamp(1, 16));
        let parts = (0..count.div_ceil(length)).map(|part| part * length);
        let parts =
            parts.map(|offset| start + offset as i64..=start + ((offset + length).min(count) - 1) as i64);
        let visits = parallel::map(length < count, parts, |part| monotonic.visit(program, scanner, part));
        self.skipped(&range.count);
        self.work += visits.iter().map(|(_, work)| work).sum::<u64>();
        let open: Vec<RangeInclusive<i64>> = visits.into_iter().flat_map(|(open, _)| open).collect();
        for part in open.into_iter().rev() {
            // What a visit left unread gets another, if that is progress.
            let is_rest = part.end().abs_diff(*part.start()) < count / 2 && monotonic.steps(&part) > 64.0;
            let method = if is_rest { Method::Any } else { Method::NoSteps };
            self.push(Progression::between(&(*part.start()).into(), &(*part.end()).into()), method);
        }
        true
    }

    /// Evaluates the candidates of `range`, of which `first` is the first, unless splitting it would be cheaper.
    fn by_candidates(
        &mut self,
        range: &Progression,
        bands: &[Rc<Band>],
        frame: &Frame,
        first: &Int,
    ) -> Result<bool> {
        let width: Int = bands.iter().map(|band| band.width()).sum();
        let expected = (&width * &range.count).floor_div(&frame.scale);
        let Some((start, step, _)) = range.in_words().filter(|_| expected > 0) else {
            return self.by_few_candidates(range, bands, frame, first, &expected);
        };
        // Splitting a short range of a linear formula does not make its band much narrower.
        let is_tight = !self.formula.is_curved && range.is_within_factor(2);
        if self.is_class || &width * 32 > frame.scale || (expected > 2048 && !is_tight) {
            return self.by_few_candidates(range, bands, frame, first, &expected);
        }
        let lists: Vec<Vec<u64>> = bands.iter().map(|band| band.candidates_in_words(frame, BATCH)).collect();
        let end = lists.iter().filter_map(|list| list.get(BATCH - 1)).min().map(|last| last + 1);
        let mut all: Vec<u64> =
            lists.into_iter().flatten().filter(|&x| end.is_none_or(|end| x < end)).collect();
        all.sort_unstable();
        all.dedup();
        let done = end.map_or_else(|| range.count.clone(), Int::from);
        self.skipped(&done);
        self.push(range.skip(&done), Method::Any);
        self.evaluate_words(&range.take(&done), all.len(), |index| start + all[index] as i64 * step);
        Ok(true)
    }

    /// Evaluates a few candidates exactly, each found by Euclid's algorithm.
    fn by_few_candidates(
        &mut self,
        range: &Progression,
        bands: &[Rc<Band>],
        frame: &Frame,
        first: &Int,
        expected: &Int,
    ) -> Result<bool> {
        let mut next =
            std::iter::successors(Some(first.clone()), |x| Some(first_candidate(bands, frame, &(x + 1))?.0));
        let few: Vec<Int> = if *expected > 4 { return Ok(false) } else { next.by_ref().take(9).collect() };
        if few.len() > 8 {
            return Ok(false);
        }
        self.skipped(&range.count);
        for x in few.iter().rev() {
            self.push(range.skip(x).take(&1.into()), Method::Scan);
        }
        Ok(true)
    }
}

/// The least candidate at or after `from` within the frame, with its band.
fn first_candidate<'a>(bands: &'a [Rc<Band>], frame: &Frame, from: &Int) -> Option<(Int, &'a Band)> {
    let firsts = bands.iter().filter_map(|band| Some((band.first_candidate(&frame.scale, from)?, &**band)));
    firsts.filter(|(x, _)| *x <= frame.last).min_by(|a, b| a.0.cmp(&b.0))
}

impl Found {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Words(words) => words.len(),
            Self::One(_) => 1,
        }
    }

    pub(super) fn into_iter(self) -> impl Iterator<Item = Int> {
        let (words, one) = match self {
            Self::Words(words) => (words, None),
            Self::One(n) => (Vec::new(), Some(n)),
        };
        words.into_iter().map(Int::from).chain(one)
    }
}
