//! A sequence with other indices, and with its first terms given.

use super::run::{Run, Source};
use super::{Sequence, rank};
use crate::{Error, Int, Result};

#[derive(Debug)]
pub(super) struct Renumbering {
    pub offset: i64,
    /// The terms that are known, of which the first `given` are not computed.
    pub listed: std::sync::Arc<[Int]>,
    pub given: usize,
    /// After those, the term at n is that of `rest` at n + `shift`.
    pub rest: Sequence,
    pub shift: i64,
}

impl Renumbering {
    /// The source for `whole`, whose limits and route also hold for the rest.
    pub fn source(self: &std::sync::Arc<Self>, whole: &Sequence) -> Box<dyn Source> {
        let rest =
            Sequence { max_term_digits: whole.max_term_digits, route: whole.route, ..self.rest.clone() };
        Box::new(Renumbered(self.clone(), rest.source()))
    }
}

struct Renumbered(std::sync::Arc<Renumbering>, Box<dyn Source>);

impl Source for Renumbered {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        let rank = usize::try_from(rank(first, self.0.offset)?).unwrap_or(usize::MAX);
        match self.0.listed[..self.0.given].get(rank..) {
            Some(given @ [_, ..]) => {
                *run = Run::Ints(given[..count.min(given.len())].to_vec());
                Ok(())
            }
            _ => {
                let outcome = self.1.fill(&(first + self.0.shift), count, run).map_err(Error::without_span);
                let listed = self.0.listed.get(rank..).unwrap_or_default();
                let Some(place) = run.terms().zip(listed).position(|(own, listed)| own != *listed) else {
                    return outcome;
                };
                run.truncate(place);
                Err(Error::domain("the line that gives the terms departs from those of the entry"))
            }
        }
    }

    fn expect_end(&mut self, end: &Int) {
        self.1.expect_end(&(end + self.0.shift));
    }

    fn ending(&self) -> &'static str {
        self.1.ending()
    }

    fn has_second_route(&self) -> bool {
        self.1.has_second_route()
    }

    fn is_steady(&self) -> bool {
        self.1.is_steady()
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
    }
}
