//! What a line says about its sequence, as the texts of a PARI/GP program.

use std::time::Duration;

use super::clauses;
use crate::expr::Formula;
use crate::sequence::{Expansion, Sequence};
use crate::{Error, Int, Result, context};

/// The sides of a chain of equalities are compared on so many terms, as far as this time allows for each side.
const COMPARED_TERMS: i64 = 50;
const COMPARISON_TIME: Duration = Duration::from_millis(300);

/// One thing that a line says. The `helpers` are whole lines that define what the other texts need.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    Terms(TermRule),
    /// A condition on n, and the least number to try.
    Set {
        helpers: String,
        condition: String,
        least: Option<i64>,
    },
    Constant {
        helpers: String,
        value: String,
        expansion: Expansion,
    },
}

/// A rule for the term a(n).
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct TermRule {
    pub helpers: String,
    pub firsts: Vec<(i64, String)>,
    /// The n at which `value` holds, unless it holds for all.
    pub domain: Option<String>,
    pub value: String,
    pub is_recursive: bool,
    /// Whether the helpers keep a series in a variable.
    pub has_state: bool,
    /// The first index, if the line implies one.
    pub start: Option<i64>,
}

impl TermRule {
    /// The value at any n, as an expression.
    pub fn body(&self) -> String {
        clauses::body("a", self.firsts.iter().cloned(), self.domain.as_deref(), &self.value)
    }

    /// A program that defines `a`.
    pub fn program(&self) -> String {
        format!("{}a(n) = {}", self.helpers, self.body())
    }

    /// The rule with the terms from `offset` given. A recursion then has no value before them.
    pub fn starting_with(&self, offset: i64, terms: &[crate::Int]) -> Self {
        let firsts = (offset..).zip(terms.iter().map(ToString::to_string)).chain(self.firsts.iter().cloned());
        let within = self.is_recursive.then(|| format!("n >= {offset}"));
        let domain = within
            .into_iter()
            .chain(self.domain.iter().map(|own| format!("({own})")))
            .reduce(|first, second| format!("{first} && {second}"));
        Self { firsts: firsts.collect(), domain, ..self.clone() }
    }

    /// The rule where binomial(n, k) is 0 for n < 0, and where it has no value there. Authors differ on that.
    pub fn with_other_binomials(&self) -> Vec<Self> {
        let rename = |text: &str| text.replace("binomial(", "binomial_(");
        let with = |value: &str| Self {
            helpers: format!(
                "binomial_(n, k) = if(n < 0, {value}, binomial(n, k))\n{}",
                rename(&self.helpers)
            ),
            value: rename(&self.value),
            ..self.clone()
        };
        let values = ["0", "error(\"authors differ on binomial(n, k) for n < 0\")"];
        values.into_iter().filter(|_| self.program().contains("binomial(")).map(with).collect()
    }
}

impl Claim {
    pub fn program(&self) -> String {
        match self {
            Self::Terms(rule) => rule.program(),
            Self::Set { helpers, condition, .. } => format!("{helpers}is(n) = {condition}"),
            Self::Constant { helpers, value, .. } => format!("{helpers}{value}"),
        }
    }

    pub fn sequence(&self) -> Result<Sequence> {
        let sequence = Sequence::from(Formula::generated(
            &self.program(),
            matches!(self, Self::Terms(_)).then_some("a"),
        )?);
        Ok(match *self {
            Self::Terms(TermRule { start, .. }) => start.into_iter().fold(sequence, Sequence::with_offset),
            Self::Set { least: Some(least), .. } => sequence.least(least.into()),
            Self::Set { least: None, .. } => Sequence { is_zero_open: true, ..sequence },
            Self::Constant { expansion, .. } => sequence.expand(expansion),
        })
    }
}

/// The sides of a chain of equalities, of which one gives the terms.
pub(super) struct Sides {
    pub chosen: Sequence,
    pub others: Vec<Claim>,
}

impl Sides {
    /// The chosen side, unless another has a different value at one of the first indices.
    pub fn agreed(self) -> Result<Sequence> {
        let first = self.chosen.offset();
        for other in self.others.iter().filter_map(|claim| claim.sequence().ok()) {
            let difference = |n: i64| {
                let [ours, theirs] = [&self.chosen, &other].map(|side| side.term(&n.into()).ok());
                ours.zip(theirs).filter(|(ours, theirs)| ours != theirs).map(|values| (n, values))
            };
            let found =
                context::within(
                    COMPARISON_TIME,
                    || Ok((first..first + COMPARED_TERMS).find_map(difference)),
                )?;
            if let Ok(Some((n, (ours, theirs)))) = found {
                let [ours, theirs] = [ours, theirs].each_ref().map(Int::brief);
                let cause = format!(
                    "the sides of the line differ: at n = {n}, one is {ours} and another is {theirs}"
                );
                return Err(Error::domain(cause).with_hint("give only the side that you mean"));
            }
        }
        Ok(self.chosen)
    }
}
