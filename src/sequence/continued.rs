//! Continues the terms that a program prints or holds in a vector, if one of its functions starts with the same terms.

use super::job::Script;
use super::listed::Listed;
use super::members::Members;
use super::one_by_one::{Compiled, Origin};
use super::run::{Run, Source};
use crate::expr::{Formula, Route};
use crate::{ErrorKind, Int, Result};

/// Fewer terms do not show that a function gives the same sequence.
pub(super) const FEWEST_TERMS: usize = 3;
/// A set is compared with terms that span at most this many candidates.
const WIDEST_RANGE: i64 = 1 << 28;

/// A source, and how far its indices are ahead of those of the sequence.
pub(super) type Shifted = (Box<dyn Source>, i64);

/// What a program has for going on after the terms that it prints.
pub(super) struct Functions {
    pub formula: Formula,
    pub route: Route,
    /// The statements that come before a call of its function that lists terms.
    pub script: Script,
}

pub(super) struct Continued {
    own: Box<dyn Source>,
    functions: Functions,
    /// Once the first terms have ended: the index after them, and what goes on from there.
    rest: Option<(Int, Option<Shifted>)>,
    end: Option<Int>,
}

/// Whether `source` has these `terms` from the index `first`. One that fails does not.
pub(super) fn gives(source: &mut dyn Source, first: i64, terms: &[Int]) -> Result<bool> {
    let mut done = 0;
    while done < terms.len() {
        let mut run = Run::default();
        match source.fill(&(Int::from(done) + first), (terms.len() - done).min(done / 2 + 1), &mut run) {
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Ok(()) if run.len() > 0 && run.terms().zip(&terms[done..]).all(|(x, y)| x == *y) => {
                done += run.len()
            }
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// The first index from which `function` has these `terms`, if that is the `offset` or from 0 to 5.
pub(super) fn start_of(function: &Compiled, offset: i64, terms: &[Int]) -> Result<Option<i64>> {
    for start in [offset].into_iter().chain((0..=5).filter(|&start| start != offset)) {
        if gives(&mut *function.clone().values(None, false)?, start, terms)? {
            return Ok(Some(start));
        }
    }
    Ok(None)
}

impl Continued {
    pub fn new(own: Box<dyn Source>, functions: Functions) -> Self {
        Self { own, functions, rest: None, end: None }
    }

    /// The first of the functions that starts with these `terms`.
    fn continuation(&self, offset: i64, terms: &[Int]) -> Result<Option<Shifted>> {
        let (Functions { formula, route, script }, [first, .., last]) = (&self.functions, terms) else {
            return Ok(None);
        };
        if let Some(function) = formula.subjects.terms.filter(|_| !formula.subjects.are_helpers[0]) {
            let function = Compiled::continuing(formula, function, *route)?;
            if let Some(start) = start_of(&function, offset, terms)? {
                return Ok(Some((
                    function.called_from(Origin::at(start)).values(None, false)?,
                    start - offset,
                )));
            }
        }
        let members = formula
            .subjects
            .members
            .filter(|_| !formula.subjects.are_helpers[1] && last > first && last - first < WIDEST_RANGE);
        if let Some(function) = members {
            let mut members =
                Members::new(Compiled::continuing(formula, function, *route)?, first.clone(), offset)?;
            members.most_tested = u64::try_from(&(last - first))?;
            if gives(&mut members, offset, terms)? {
                members.most_tested = u64::MAX;
                return Ok(Some((Box::new(members), 0)));
            }
        }
        let Some(function) = formula.subjects.list else { return Ok(None) };
        let mut listed = Listed::new(script.clone(), function, offset);
        self.end.iter().for_each(|end| listed.expect_end(end));
        Ok(gives(&mut listed, offset, terms)?.then(|| (Box::new(listed) as Box<dyn Source>, 0)))
    }
}

impl Source for Continued {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        match &mut self.rest {
            Some((start, Some((source, shift)))) if *first >= *start => {
                return source.fill(&(first + *shift), count, run);
            }
            Some(_) => return self.own.fill(first, count, run),
            None => self.own.fill(first, count, run)?,
        }
        if run.len() == 0 {
            let (offset, mut terms) = (self.own.first_index()?.unwrap_or(1), Vec::new());
            loop {
                self.own.fill(&(Int::from(terms.len()) + offset), 1 << 12, run)?;
                if run.len() == 0 {
                    break;
                }
                terms.extend(run.terms());
                run.truncate(0);
            }
            let continuation =
                if terms.len() >= FEWEST_TERMS { self.continuation(offset, &terms)? } else { None };
            self.rest = Some((Int::from(terms.len()) + offset, continuation));
            return self.fill(first, count, run);
        }
        Ok(())
    }

    fn expect_end(&mut self, end: &Int) {
        self.end = Some(end.clone());
    }

    fn first_index(&mut self) -> Result<Option<i64>> {
        self.own.first_index()
    }

    fn ending(&self) -> &'static str {
        self.rest
            .as_ref()
            .and_then(|(_, continuation)| continuation.as_ref())
            .map_or(&self.own, |(source, _)| source)
            .ending()
    }
}
