//! The terms that a program prints.

use super::job::{Job, Script};
use super::rank;
use super::run::{Run, Source};
use crate::{Int, Result};

pub(super) struct Printed {
    script: Script,
    /// The index of the first term, unless the program prints another.
    offset: i64,
    job: Option<Job>,
}

impl Printed {
    pub fn new(script: Script, offset: i64) -> Self {
        Self { script, offset, job: None }
    }

    fn restart(&mut self) -> Result<Job> {
        let mut job = self.script.start(None)?;
        self.offset = job.index()?.unwrap_or(self.offset);
        Ok(job)
    }
}

impl Source for Printed {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        let mut job = self.job.take().map_or_else(|| self.restart(), Ok)?;
        let rank = rank(first, self.offset)?;
        if job.taken > rank {
            job = self.restart()?;
        }
        while job.taken < rank && job.next()?.is_some() {}
        let mut terms = Vec::new();
        let outcome = std::iter::from_fn(|| job.next().transpose())
            .take(count)
            .try_for_each(|term| term.map(|term| terms.push(term)));
        (*run, self.job) = (Run::Ints(terms), outcome.is_ok().then_some(job));
        outcome
    }

    fn first_index(&mut self) -> Result<Option<i64>> {
        if self.job.is_none() {
            self.job = Some(self.restart()?);
        }
        Ok(Some(self.offset))
    }

    fn ending(&self) -> &'static str {
        "the program prints no more"
    }
}
