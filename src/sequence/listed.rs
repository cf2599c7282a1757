//! The terms that a function such as `lista(nn)`, `list(lim)` or `first(n)` prints or returns.
//!
//! Its bound is raised again and again. The last terms for one bound may lack some that lie between them, so a term is given
//! out only when two bounds agree on it and on all before it.

use std::time::{Duration, Instant};

use super::job::{Job, Script};
use super::rank;
use super::run::{Run, Source};
use crate::expr::tree::FunctionId;
use crate::{Error, ErrorKind, Int, Result, context};

/// Small bounds agree by chance more often. So terms wait for a bound of this size, or for as long as that takes little time.
const AMPLE_BOUND: i64 = 4096;
const PATIENCE: Duration = Duration::from_millis(100);
/// A smaller bound is trusted only if it gives all the terms that are wanted, and may be too small for the function.
const LEAST_BOUND: i64 = 16;
/// The search ends after this many bounds with no new term, or more if the terms are longer in bits.
const FRUITLESS_BOUNDS: u64 = 256;

pub(super) struct Listed {
    script: Script,
    function: FunctionId,
    offset: i64,
    /// The index after the last one that is wanted.
    end: Option<Int>,
    bound: Int,
    job: Option<Job>,
    /// The terms for the bound before this one, and those so far for this one.
    earlier: Vec<Int>,
    current: Vec<Int>,
    /// The terms on which two bounds have agreed.
    sure: Vec<Int>,
    /// Those on which two small bounds have agreed, and the time until which they wait for larger ones.
    likely: Vec<Int>,
    deadline: Instant,
    /// Whether `current` has been as `earlier` so far.
    agrees: bool,
    fruitless: u64,
}

impl Listed {
    pub fn new(script: Script, function: FunctionId, offset: i64) -> Self {
        let (end, job, earlier, current, sure) = Default::default();
        Self {
            script,
            function,
            offset,
            end,
            bound: 1.into(),
            job,
            earlier,
            current,
            sure,
            likely: Vec::new(),
            deadline: Instant::now() + PATIENCE,
            agrees: true,
            fruitless: 0,
        }
    }

    /// The first `count` terms, or those that a bound of at most `most` shows.
    pub fn sample(&mut self, count: usize, most: i64) -> Result<&[Int]> {
        self.end = Some(Int::from(count) + self.offset);
        while self.sure.len().max(self.likely.len()) < count && self.bound <= most {
            self.step(count)?;
        }
        Ok(if self.sure.is_empty() { &self.likely } else { &self.sure })
    }

    fn raise_bound(&mut self, wanted: usize) -> Result<Job> {
        // A function such as `first(n)` needs a bound just past the number of terms.
        let counts_terms = self.likely.len() < wanted
            && self.bound > 2
            && (&self.bound - Int::from(self.current.len())).abs() <= 1 + i64::from(self.bound > 8);
        let enough =
            self.end.as_ref().filter(|_| counts_terms).map(|_| (&self.bound + 1).max(Int::from(wanted) + 3));
        self.bound = enough.into_iter().fold(
            if self.bound < LEAST_BOUND { (&self.bound * 3 + 1).half() } else { &self.bound * 2 },
            Int::min,
        );
        (self.earlier, self.agrees) = (std::mem::take(&mut self.current), true);
        self.fruitless += 1;
        if self.fruitless > FRUITLESS_BOUNDS + 4 * self.sure.last().map_or(0, Int::bits) {
            return Err(Error::limit(format!(
                "the list gains no term up to a bound of {} digits",
                self.bound.decimal_len()
            )));
        }
        context::report(self.sure.len() as u64, None, "terms");
        self.script.start(Some((self.function, self.bound.clone())))
    }

    /// Takes one more term from the function. At least `needed` are wanted.
    fn step(&mut self, needed: usize) -> Result<()> {
        let wanted = self
            .end
            .as_ref()
            .and_then(|end| usize::try_from(&(end - self.offset)).ok())
            .unwrap_or(0)
            .max(needed);
        let mut job = self.job.take().map_or_else(|| self.raise_bound(wanted), Ok)?;
        if self.likely.len() > self.sure.len()
            && (Instant::now() > self.deadline || !job.is_ready_by(self.deadline)?)
        {
            self.sure = std::mem::take(&mut self.likely);
            self.job = (self.sure.len() < wanted).then_some(job);
            return context::check();
        }
        let index = if job.taken == 0 { job.index() } else { Ok(None) };
        let term = match index.and_then(|index| Ok((index, job.next()?))) {
            Err(error) if self.bound < LEAST_BOUND && error.kind() == ErrorKind::Domain => return Ok(()),
            Ok((_, None)) => return Ok(()),
            Ok((index, Some(term))) => {
                self.offset = index.unwrap_or(self.offset);
                term
            }
            Err(error) => return Err(error),
        };
        let place = self.current.len();
        if self.sure.get(place).is_some_and(|sure| *sure != term) {
            let cause =
                format!("term {} of the list changes when its bound is raised to {}", place + 1, self.bound);
            return Err(Error::domain(cause).with_hint("the rows before this message may be wrong"));
        }
        self.agrees &= place < self.sure.len() || self.earlier.get(place) == Some(&term);
        if self.likely.get(place).is_some_and(|likely| *likely != term) {
            self.likely.truncate(place);
        }
        self.current.push(term);
        let is_enough = self.end.is_some() && self.current.len() >= wanted;
        if self.agrees && (self.bound >= LEAST_BOUND || is_enough) && place >= self.sure.len() {
            context::check_memory(place as u64 * (100 + self.current[place].bits() / 4), "the list")?;
            let is_final = self.bound >= AMPLE_BOUND || !self.sure.is_empty();
            let agreed = if is_final { &mut self.sure } else { &mut self.likely };
            agreed.extend_from_slice(self.current.get(agreed.len()..).unwrap_or_default());
            self.fruitless = 0;
        }
        self.job = (!is_enough).then_some(job);
        Ok(())
    }
}

impl Source for Listed {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        self.first_index()?;
        let rank = usize::try_from(rank(first, self.offset)?).unwrap_or(usize::MAX);
        while self.sure.len() <= rank {
            self.step(rank.saturating_add(1))?;
        }
        // Terms that the function has ready make the run longer.
        while self.sure.len() < rank + count
            && self.sure.len() < self.earlier.len()
            && self.agrees
            && self.job.is_some()
        {
            self.step(rank + 1)?;
        }
        *run = Run::Ints(self.sure[rank..].iter().take(count).cloned().collect());
        Ok(())
    }

    fn expect_end(&mut self, end: &Int) {
        self.end = Some(end.clone());
    }

    fn first_index(&mut self) -> Result<Option<i64>> {
        while self.current.len().max(self.earlier.len()).max(self.sure.len()) == 0 {
            self.step(1)?;
        }
        Ok(Some(self.offset))
    }
}
