//! A sequence with other indices, and with its first terms given.

use std::sync::Arc;

use super::run::{Run, Source};
use super::{Sequence, rank};
use crate::{Error, ErrorKind, Int, Result};

#[derive(Debug)]
pub(super) struct Renumbering {
    pub offset: i64,
    /// The terms that are known, of which the first `given` are not computed.
    pub listed: Arc<[Int]>,
    pub given: usize,
    /// After those, the term at n is that of `rest` at n + `shift`.
    pub rest: Sequence,
    pub shift: i64,
}

impl Renumbering {
    /// The source for `whole`, whose limits and route also hold for the rest.
    pub fn source(self: &Arc<Self>, whole: &Sequence) -> Box<dyn Source> {
        let rest =
            Sequence { max_term_digits: whole.max_term_digits, route: whole.route, ..self.rest.clone() };
        Box::new(Renumbered { numbering: self.clone(), source: rest.source(), next: self.given.into() })
    }
}

struct Renumbered {
    numbering: Arc<Renumbering>,
    source: Box<dyn Source>,
    /// The rank after that of the last term from `source`.
    next: Int,
}

impl Renumbered {
    /// Computes terms from this `rank`, up to the first that differs from a listed one.
    fn compute(&mut self, rank: Int, count: usize, run: &mut Run) -> Result<()> {
        let Renumbering { offset, shift, listed, .. } = &*self.numbering;
        let outcome = self.source.fill(&(&rank + *offset + *shift), count, run).map_err(Error::without_span);
        let listed = usize::try_from(&rank).ok().and_then(|rank| listed.get(rank..)).unwrap_or_default();
        self.next = rank + Int::from(run.len());
        let Some(place) = run.terms().zip(listed).position(|(own, listed)| own != *listed) else {
            return outcome;
        };
        run.truncate(place);
        Err(Error::domain("the line that gives the terms departs from those of the entry"))
    }

    /// Tries the last listed term before a jump past it, since the audit may not have had the time for that.
    fn check_before(&mut self, rank: &Int) -> Result<()> {
        let listed = Int::from(self.numbering.listed.len());
        if self.next >= listed || *rank < listed {
            return Ok(());
        }
        match self.compute(listed - 1, 1, &mut Run::default()) {
            Err(error) if error.kind() == ErrorKind::Limit && !error.is_final() => Ok(()),
            outcome => outcome,
        }
    }
}

impl Source for Renumbered {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        rank(first, self.numbering.offset)?;
        let (rank, given) = (first - self.numbering.offset, &self.numbering.listed[..self.numbering.given]);
        if let Some(given @ [_, ..]) = usize::try_from(&rank).ok().and_then(|rank| given.get(rank..)) {
            *run = Run::Ints(given[..count.min(given.len())].to_vec());
            return Ok(());
        }
        self.check_before(&rank)?;
        self.compute(rank, count, run)
    }

    fn expect_end(&mut self, end: &Int) {
        self.source.expect_end(&(end + self.numbering.shift));
    }

    fn ending(&self) -> &'static str {
        self.source.ending()
    }

    fn has_second_route(&self) -> bool {
        self.source.has_second_route()
    }

    fn is_steady(&self) -> bool {
        self.source.is_steady()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_ends_where_the_rest_departs_from_the_listed_terms() {
        let listed = [7, 2, 3, 5].map(Int::from);
        let sequence = "n".parse::<Sequence>().unwrap().renumbered(1, listed.into(), 1, 0);
        let terms: Vec<_> = sequence.terms(1.into()).take(9).map(|term| term.ok()?.to_i64()).collect();
        assert_eq!(terms, [Some(7), Some(2), Some(3), None]);
        assert!(sequence.term(&9.into()).unwrap_err().message().contains("departs"));
    }
}
