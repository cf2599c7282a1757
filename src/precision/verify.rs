//! Checks the answers of an [`Analysis`] by another route than the one that found them.

use std::ops::ControlFlow;

use super::{Analysis, Failure, Study};
use crate::{Int, Result, Verified};

/// How many failures of a product are listed. The rest are counted in two parts.
const LISTED: usize = 10_000;
/// The work that a check may spend on scanning a formula, where scanning one n costs 1.
const SCAN_WORK: u64 = 1 << 29;
/// How many n at the start of a range are evaluated in real numbers, and how many at each end of one that is too long to scan.
const DIRECT: u64 = 500;

impl Analysis {
    /// Checks that `first` is the first failure in `from..=to`, or that there is none.
    ///
    /// The search of a product is checked by its count. That of any other formula is checked by a plain scan.
    ///
    /// # Errors
    /// As [`Self::count`].
    pub fn verify_first(&self, from: &Int, to: Option<&Int>, first: Option<&Failure>) -> Result<Verified> {
        let (greatest, is_bounded) = self.end();
        let (last, count) = match (first, to) {
            (Some(first), _) if self.at(&first.n)?.as_ref() != Some(first) => return Ok(Verified::No),
            (Some(first), _) => (&first.n, 1),
            (None, Some(to)) => (to, 0),
            (None, None) if is_bounded => (&greatest, 0),
            (None, None) => {
                return Ok(match &self.positive {
                    Some(study) => study.holds_alpha()?.into(),
                    None => Verified::Partly.min(self.formula.is_exact().into()),
                });
            }
        };
        match self.study_of(from, last) {
            Some(_) => Ok((self.count(from, last)?.complete()? == count).into()),
            _ => self.scans_to(from, last, &count.into()),
        }
    }

    /// Checks that `count` n in `from..=to` are wrong.
    ///
    /// The count of a product is checked by listing its first 10000 failures, and counting the rest in two parts.
    /// That of any other formula is checked by a plain scan.
    ///
    /// # Errors
    /// As [`Self::count`].
    pub fn verify_count(&self, from: &Int, to: &Int, count: &Int) -> Result<Verified> {
        match self.study_of(from, to) {
            Some(study) => Ok((recount(study, from, to)? == *count).into()),
            _ => self.scans_to(from, to, count),
        }
    }

    /// Checks that each n of [`Self::for_each`] is wrong, by evaluating it, and that they are as many as a count finds.
    ///
    /// # Errors
    /// As [`Self::count`].
    pub fn verify_list(&self, from: &Int, to: &Int) -> Result<Verified> {
        let (mut listed, mut is_wrong) = (Int::ZERO, Ok(true));
        let outcome = self.for_each(from, to, |n| {
            (listed, is_wrong) = (&listed + 1, self.at(&n).map(|failure| failure.is_some()));
            if matches!(is_wrong, Ok(true)) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome?.complete()?;
        match self.study_of(from, to) {
            _ if !is_wrong? => Ok(Verified::No),
            Some(study) => Ok((study.count(from, to)? == listed).into()),
            _ => self.scans_to(from, to, &listed),
        }
    }

    /// Whether a scan finds `count` failures. Since a search may itself be a scan, the ends of the range are also
    /// evaluated in real numbers, which shares no arithmetic with it.
    fn scans_to(&self, from: &Int, to: &Int, count: &Int) -> Result<Verified> {
        let length = (to - from + 1).max(Int::ZERO);
        let direct = length.to_u64().map_or(DIRECT, |length| length.min(DIRECT));
        for start in [from.clone(), to + 1 - Int::from(direct)] {
            let searched = self.count(&start, &(&start + Int::from(direct) - 1))?.value;
            let found = Int::from(self.formula.count_directly(&start, direct)?);
            if found != searched || found > *count {
                return Ok(Verified::No);
            } else if length == Int::from(direct) {
                return Ok((found == *count).into());
            }
        }
        let scanned = self.formula.count_by_scan([from, to], SCAN_WORK)?;
        Ok(scanned.map_or(Verified::Partly, |scanned| (Int::from(scanned) == *count).into()))
    }
}

/// The count by the search as far as is quick, and from there by floor sums that are cut at other places.
fn recount(study: &Study, from: &Int, to: &Int) -> Result<Int> {
    let listed: Vec<Int> = study.list(from, to)?.take(LISTED).collect::<Result<_>>()?;
    let Some(last) = listed.get(LISTED - 1) else { return Ok(listed.len().into()) };
    let middle = (last + to).half();
    Ok(study.count(&(last + 1), &middle)? + study.count(&(&middle + 1), to)? + Int::from(LISTED))
}
