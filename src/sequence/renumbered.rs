//! A sequence with other indices, and with its first terms given.

use super::run::{Run, Source};
use super::{Sequence, rank};
use crate::{Int, Result};

#[derive(Debug)]
pub(super) struct Renumbering {
    pub offset: i64,
    pub firsts: Vec<Int>,
    /// After the `firsts`, the term at n is that of `rest` at n + `shift`.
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
        match self.0.firsts.get(rank..) {
            Some(given @ [_, ..]) => {
                *run = Run::Ints(given[..count.min(given.len())].to_vec());
                Ok(())
            }
            _ => self.1.fill(&(first + self.0.shift), count, run).map_err(crate::Error::without_span),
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
