//! Ranges that are proved right by other, smaller searches.
//!
//! Each of those ends at the first n that it cannot prove right. The range is then settled up to there.

use std::rc::Rc;

use super::super::band::{Band, Frame};
use super::super::{Compiled, Progression};
use super::{Method, Search, first_candidate};
use crate::float::Format;
use crate::{Int, Result, line};

/// The most residue classes that are searched one by one.
const MOST_CLASSES: usize = 1000;
/// A search for another one gives up after this many scans in a row.
const MOST_SCANS: u32 = 12;
/// The most failures of an outer part that are passed over in one go.
const MOST_PASSED: u32 = 64;
/// A range is scaled if its ends differ by this many bits.
const SCALED_FROM: u64 = 8;

impl Search<'_> {
    /// Searches each residue class that has candidates. `range` starts at `x` of `frame`, where there is a candidate
    /// if `bands` are known.
    pub(super) fn by_classes(
        &mut self,
        range: &Progression,
        bands: Option<&[Rc<Band>]>,
        frame: &Frame,
        x: &Int,
    ) -> Result<bool> {
        let period = self.formula.period.as_ref();
        let Some(period) = period.filter(|&period| !self.is_class && *period > 1 && period * 8 < range.count)
        else {
            return Ok(false);
        };
        let most = if range.is_within_factor(4) { MOST_CLASSES } else { 12 };
        let repeats = |band: &Rc<Band>| (&band.slope * period).floor_mod(&frame.scale).is_zero();
        let residues: Vec<Int> = match bands.filter(|bands| bands.iter().all(repeats)) {
            Some(bands) => {
                std::iter::successors(Some(x.clone()), |x| Some(first_candidate(bands, frame, &(x + 1))?.0))
                    .map(|candidate| candidate - x)
                    .take_while(|residue| residue < period)
                    .take(most + 1)
                    .collect()
            }
            None => (0..=most).map(Int::from).take_while(|residue| residue < period).collect(),
        };
        if residues.len() > most {
            return Ok(false);
        }
        // The n below `end` are right in the classes so far.
        let mut end = &range.start + &range.count;
        for residue in residues {
            let class = Progression::below_by(&range.start + residue, &end, period);
            end = self.first_unproved(self.formula, class)?.unwrap_or(end);
        }
        self.settle(range, &end);
        Ok(true)
    }

    /// Proves a long range right from its top alone, if the formula [scales](super::super::Program::scaling_format).
    pub(super) fn by_scaling(&mut self, range: &Progression) -> Result<bool> {
        let last = range.last();
        let is_long = range.start > 0 && range.start.bits() + SCALED_FROM <= last.bits();
        // Where n itself is rounded, the top is seldom right, and is slow to search.
        let suits = |format: &Format| is_long && !self.is_class && last < format.exact_integers();
        let Some(format) = self.formula.scaling_format.filter(suits) else {
            return Ok(false);
        };
        // Every n of the range has a multiple by a power of the radix here.
        let top = Progression::between(&(format.base().shift(&last, -1) + 1), &last);
        let is_right = self.first_unproved(self.formula, top)?.is_none();
        if is_right {
            self.skipped(&range.count);
        }
        Ok(is_right)
    }

    /// Searches the inner and the outer [part](super::super::Program::decomposed) of the formula, each on its own.
    pub(super) fn by_parts(&mut self, range: &Progression) -> Result<bool> {
        let Some([inner, outer]) = self.formula.parts.as_deref().filter(|_| !self.is_class) else {
            return Ok(false);
        };
        // The inner part is the floor of a rising line, so it is defined everywhere.
        let value = |n: &Int| inner.program.exact_at(n);
        let mut start = range.start.clone();
        let mut end = self.first_unproved(inner, range.clone())?.unwrap_or_else(|| range.last() + 1);
        let mut passed = 0;
        while start < end {
            let values = Progression::between(&value(&start)?, &value(&(&end - 1))?);
            let Some(unproved) = self.first_unproved(outer, values)? else { break };
            start = line::least(&start, |n| !value(n).is_ok_and(|value| value < unproved));
            passed += 1;
            // The search goes on only after a failure that the inner part steps over.
            if value(&start)? == unproved || passed > MOST_PASSED || matches!(outer.at(&unproved), Ok(None)) {
                end = start.clone();
            }
        }
        // Where a part is often wrong, the other may hide that, and only bounds on the whole can show it.
        let is_progress = end > &range.start + i64::from(MOST_PASSED);
        if is_progress {
            self.settle(range, &end);
        }
        Ok(is_progress)
    }

    /// Notes that the n of `range` below `end` are right, and leaves the next few to a scan.
    fn settle(&mut self, range: &Progression, end: &Int) {
        let settled = end - &range.start;
        self.skipped(&settled);
        let short = if range.in_words().is_some() { self.scan_length } else { 1 };
        self.split_at(&range.skip(&settled), &short.into(), Method::Scan, Method::Any);
    }

    /// The first n of `range` at which `formula` is wrong, cannot be evaluated, or would have to be scanned for.
    fn first_unproved(&mut self, formula: &Compiled, range: Progression) -> Result<Option<Int>> {
        let mut search = Search { is_class: range.step > 1, ..Search::new(formula, range, true) };
        let mut wrong = None;
        while wrong.is_none()
            && !search.is_finished()
            && (search.scans_in_a_row <= MOST_SCANS || !search.found.is_empty())
        {
            let Ok(found) = search.advance() else { break };
            wrong = found.and_then(|found| found.into_iter().next());
        }
        self.work += search.work;
        crate::context::check()?;
        Ok(wrong.or_else(|| search.undecided().cloned()))
    }
}
