//! Compares rows with the terms of a sequence, without computing terms that are far too long to agree.

use super::Row;
use crate::sequence::Sequence;
use crate::sequence::{Run, Source, pace};
use crate::{Int, Result, Setting, context};

/// A term of up to this many digits is computed even if it cannot agree, so that a report can show it.
const ALWAYS_COMPUTED: u64 = 1_000_000;

/// Why there is no term to show beside a wrong one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Absence {
    /// The index is before the sequence starts.
    BeforeStart,
    /// The index is after the end of a finite sequence.
    AfterEnd,
    /// The term has more than this many digits, which is more than any row has.
    LongerThan(u64),
}

/// The parts of some sorted rows in which the indices are consecutive.
pub(super) fn stretches_of(rows: &[Row]) -> impl Iterator<Item = &[Row]> {
    rows.chunk_by(|a, b| &a.index + 1 == b.index)
}

pub(super) struct Comparer {
    /// It refuses terms of over `longest` digits.
    sequence: Sequence,
    longest: u64,
    source: Box<dyn Source>,
    run: Run,
    done: u64,
}

impl Comparer {
    pub fn new(sequence: &Sequence) -> Self {
        Self::up_to(sequence, ALWAYS_COMPUTED)
    }

    fn up_to(sequence: &Sequence, longest: u64) -> Self {
        let sequence = sequence.clone().max_term_digits(longest);
        Self { source: sequence.source(), sequence, longest, run: Run::default(), done: 0 }
    }

    /// Whether each of the sorted rows holds the term `shift` after its index.
    pub fn confirms(&mut self, rows: &[Row], shift: &Int) -> Result<bool> {
        self.compare(rows, shift, |_, _| false)
    }

    /// As [`Self::confirms`], but a term that is undefined merely does not agree.
    pub fn agrees(&mut self, rows: &[Row], shift: &Int) -> Result<bool> {
        // A cancellation is not a disagreement.
        self.confirms(rows, shift).or_else(|_| context::check().map(|()| false))
    }

    /// Tells `wrong` of each row that differs, with the right term, until it returns false. Returns its last answer.
    pub fn compare(
        &mut self,
        rows: &[Row],
        shift: &Int,
        mut wrong: impl FnMut(&Row, Result<Int, Absence>) -> bool,
    ) -> Result<bool> {
        let digits = rows.iter().map(|row| row.value.decimal_len()).max().unwrap_or(0);
        if digits > self.longest {
            *self = Self::up_to(&self.sequence, 2 * digits);
        }
        let (early, rows) =
            rows.split_at(rows.partition_point(|row| self.sequence.starts_after(&(&row.index + shift))));
        if !early.iter().all(|row| wrong(row, Err(Absence::BeforeStart))) {
            return Ok(false);
        }
        for mut rows in stretches_of(rows) {
            while let Some(row) = rows.first() {
                context::check()?;
                let (first, count) = (&row.index + shift, rows.len().min(pace(self.done)));
                self.sequence.require_range(&first, count as u64).map_err(|error| error.on_line(row.line))?;
                let outcome = self.sequence.fill(&mut *self.source, &first, count, &mut self.run);
                let mut pairs = rows.iter().zip(self.run.terms());
                if !pairs.all(|(row, term)| row.value == term || wrong(row, Ok(term))) {
                    return Ok(false);
                }
                rows = &rows[self.run.len()..];
                self.done += self.run.len() as u64;
                let (absence, count) = match outcome {
                    Ok(()) if self.run.len() > 0 => continue,
                    Ok(()) => (Absence::AfterEnd, rows.len()),
                    Err(error) if error.settings().contains(&Setting::MaxTermDigits) => {
                        (Absence::LongerThan(self.longest), 1)
                    }
                    Err(error) => return Err(error.on_line(rows.first().unwrap_or(row).line)),
                };
                let absent;
                (absent, rows) = rows.split_at(count);
                if !absent.iter().all(|row| wrong(row, Err(absence))) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
