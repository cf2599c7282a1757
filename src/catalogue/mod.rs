//! The sequences that are known by their A-number in the OEIS, and how their terms are computed.

mod definitions;
mod entries;
mod walks;

use std::fmt;

pub(crate) use definitions::antidiagonal_cell;

use crate::error::quote;
use crate::{Error, Int, Result};

/// Gives the term at any index from the offset on. It may keep what makes the next term cheaper.
pub(crate) type Walker = Box<dyn FnMut(&Int) -> Result<Int> + Send>;

/// Every sequence that is known by its A-number, in order.
pub fn catalogue() -> &'static [Entry] {
    entries::ENTRIES
}

/// The entry of an A-number, in either case and with or without its leading zeros. `None` for any other text.
pub(crate) fn named(text: &str) -> Option<Result<&'static Entry>> {
    let is_number = |digits: &&str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let digits = text.strip_prefix(['A', 'a']).filter(is_number)?;
    Some(catalogue().iter().find(|entry| digits.parse() == Ok(entry.number)).ok_or_else(|| {
        Error::domain(format!("{} is not in the catalogue", quote(text)))
            .with_hint("any integer formula in n or any program will do, such as 'floor(n*sqrt(7))'; `zeckon oeis list` shows the catalogue")
    }))
}

/// A sequence of the [`catalogue`]. `Display` gives its A-number.
#[derive(Debug)]
pub struct Entry {
    number: u32,
    offset: i64,
    name: &'static str,
    rule: Rule,
}

/// How an entry's terms are computed.
#[derive(Clone, Copy, Debug)]
enum Rule {
    Formula(&'static str),
    /// A formula that means nothing before the offset.
    Partial(&'static str),
    /// A function of the index.
    Term(fn(&Int) -> Result<Int>),
    /// A function of a row and a column from 1, read by antidiagonals with the row rising.
    Array(fn(&Int, &Int) -> Result<Int>),
    /// A function of the index that remembers its work.
    Walk(fn() -> Walker),
    /// A walk, and the term that it adds up from n = 0, as a formula in `k`.
    Sums(fn() -> Walker, &'static str),
    /// A walk, and its last index.
    Bounded(fn() -> Walker, u64),
}

impl Entry {
    /// The A-number without its letter: 201 for A000201.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// The index of the first term, as the OEIS publishes it.
    pub fn offset(&self) -> i64 {
        self.offset
    }

    /// What the sequence is, in a line.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// A formula in `n` for the terms, if they are computed by one.
    pub fn formula(&self) -> Option<&'static str> {
        if let Rule::Formula(formula) | Rule::Partial(formula) = self.rule { Some(formula) } else { None }
    }

    /// The parameters and the body of a function that gives its terms, if the language can say them.
    pub(crate) fn definition(&self) -> Option<String> {
        let offset = self.offset;
        match self.rule {
            Rule::Formula(formula) => Some(format!("(n) = {formula}")),
            Rule::Partial(formula) => Some(format!(
                "(n) = if(n < {offset}, error(\"{self} starts at n = {offset}, not \", n), {formula})"
            )),
            Rule::Sums(_, term) => Some(format!("(n) = sum(k = 0, n, {term})")),
            Rule::Term(_) | Rule::Array(_) | Rule::Walk(_) | Rule::Bounded(..) => None,
        }
    }

    /// What computes the terms of an entry that has no formula.
    pub(crate) fn walker(&self) -> Option<Walker> {
        let offset = self.offset;
        match self.rule {
            Rule::Formula(_) | Rule::Partial(_) => None,
            Rule::Term(term) => Some(Box::new(term)),
            Rule::Array(cell) => Some(Box::new(move |n| {
                let (row, column) = antidiagonal_cell(&(n - offset));
                cell(&row, &column)
            })),
            Rule::Walk(start) | Rule::Sums(start, _) | Rule::Bounded(start, _) => Some(start()),
        }
    }

    /// Whether each term builds on the work for those before it.
    pub(crate) fn is_best_in_order(&self) -> bool {
        matches!(self.rule, Rule::Walk(_) | Rule::Sums(..) | Rule::Bounded(..))
    }

    /// Whether its walker passes a limit on digits only where the term itself does.
    pub(crate) fn is_limited_by_its_terms(&self) -> bool {
        matches!(self.rule, Rule::Array(_))
    }

    /// Refuses `count` indices from `first` if the entry lacks one of them.
    pub(crate) fn require_range(&self, first: &Int, count: u64) -> Result<()> {
        if *first < self.offset {
            let error = Error::domain(format!("{self} starts at n = {}, not {}", self.offset, first.brief()));
            let Rule::Formula(formula) = self.rule else { return Err(error) };
            return Err(error.with_hint(format!("its formula, '{formula}', has no offset")));
        }
        match self.rule {
            Rule::Bounded(_, last) if first + Int::from(count) > Int::from(last + 1) => Err(Error::limit(
                format!("{self} has no known closed form, and its table ends at n = {last}"),
            )),
            Rule::Formula(_)
            | Rule::Partial(_)
            | Rule::Term(_)
            | Rule::Array(_)
            | Rule::Walk(_)
            | Rule::Sums(..)
            | Rule::Bounded(..) => Ok(()),
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "A{:06}", self.number)
    }
}
