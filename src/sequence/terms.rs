//! A sequence's terms in order: as runs for tables, and one at a time for everyone else.

use super::Sequence;
use super::run::{Run, Source, pace};
use crate::{Error, Int, Result};

/// Computes consecutive runs of a sequence.
pub(crate) struct Runs {
    sequence: Sequence,
    pub source: Box<dyn Source>,
    first: Int,
    count: u64,
    done: u64,
    /// How the runs ended, once they have.
    pub end: Option<Result<()>>,
}

impl Runs {
    /// The runs of `count` terms from the index `first`.
    pub fn new(sequence: Sequence, first: Int, count: u64) -> Self {
        let mut source = sequence.source();
        if count < u64::MAX {
            source.expect_end(&(&first + Int::from(count)));
        }
        Self { source, sequence, first, count, done: 0, end: None }
    }

    /// Replaces `run` with up to `most` terms, or with none after the end.
    pub fn next(&mut self, most: usize, run: &mut Run) {
        if self.done == self.count {
            self.end.get_or_insert(Ok(()));
        }
        run.truncate(0);
        if self.end.is_some() {
            return;
        }
        let (first, mut wanted) = (
            &self.first + Int::from(self.done),
            (self.count - self.done).min(pace(self.done).min(most) as u64),
        );
        // An entry's table may end within the run, and the terms before its end are still given.
        if self.sequence.require_range(&first, wanted).is_err() {
            wanted = 1;
        }
        // This stays if long arithmetic is stopped, after which the source cannot go on.
        self.end = Some(Err(Error::cancelled()));
        let outcome = self
            .sequence
            .require_range(&first, wanted)
            .and_then(|()| self.sequence.fill(&mut *self.source, &first, wanted as usize, run));
        self.end = (outcome.is_err() || run.len() == 0).then_some(outcome);
        self.done += run.len() as u64;
    }
}

/// The iterator of [`Sequence::terms`]. It computes a little ahead, and ends after an error.
pub struct Terms {
    runs: Runs,
    run: Run,
    position: usize,
}

impl Terms {
    pub(super) fn new(sequence: Sequence, first: Int) -> Self {
        Self { runs: Runs::new(sequence, first, u64::MAX), run: Run::default(), position: 0 }
    }
}

impl Iterator for Terms {
    type Item = Result<Int>;

    fn next(&mut self) -> Option<Result<Int>> {
        /// About how many digits are held at a time.
        const AHEAD: u64 = 1 << 20;
        if self.position == self.run.len() {
            let digits =
                self.position.checked_sub(1).map_or(1, |last| self.run.term(last).decimal_len().max(16));
            self.position = 0;
            self.runs.next((AHEAD / digits).max(1) as usize, &mut self.run);
        }
        if self.run.len() == 0 {
            return self.runs.end.replace(Ok(()))?.err().map(Err);
        }
        self.position += 1;
        Some(Ok(self.run.term(self.position - 1)))
    }
}

impl std::iter::FusedIterator for Terms {}

impl std::fmt::Debug for Terms {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Terms").field("sequence", &self.runs.sequence).finish_non_exhaustive()
    }
}
