//! The values of a line at the indices of its entry, and the verdict that they give.

use std::sync::Arc;
use std::time::Duration;

use super::Verdict;
use super::candidate::Candidate;
use crate::context::{self, Library};
use crate::expr::{Formula, Value};
use crate::sequence::notation::{CONTRADICTION, TermRule};
use crate::{Context, Error, ErrorKind, Int, Result, Setting};

/// How many right terms show that a line was read as it is meant.
pub(super) const CONVINCING: usize = 8;
const SHIFTS: [i64; 6] = [1, -1, 2, -2, 3, -3];

/// Consecutive terms of the entry. As a library, they are the function `a`.
#[derive(Clone)]
pub(super) struct EntryTerms {
    pub offset: i64,
    pub terms: Arc<[Int]>,
}

impl EntryTerms {
    pub fn at(&self, n: i64) -> Option<&Int> {
        self.terms.get(usize::try_from(n - self.offset).ok()?)
    }

    pub fn end(&self) -> i64 {
        self.offset + self.terms.len() as i64
    }

    /// The terms before the index `n`.
    pub fn before(&self, n: i64) -> &[Int] {
        &self.terms[..((n - self.offset).max(0) as usize).min(self.terms.len())]
    }

    /// Calls `work` with the value of `rule` where its calls of `a` give these terms.
    pub fn with_rule<T>(&self, rule: &TermRule, work: impl FnOnce(&Formula) -> Result<T>) -> Result<T> {
        let program = format!("{}line_(n) = {}", rule.helpers, rule.body());
        Context::current()
            .with_library(self.clone())
            .run(|| work(&Formula::generated(&program, Some("line_"))?))
    }
}

impl Library for EntryTerms {
    fn source(&self, name: &str) -> Option<Result<String>> {
        (name == "a").then(|| Ok(format!("(n) = oeisterm(\"a\", n - ({}))", self.offset - 1)))
    }

    fn term(&self, name: &str, place: &Int) -> Option<Result<Int>> {
        let term = || place.to_i64().and_then(|place| self.at(place.checked_add(self.offset - 1)?)).cloned();
        (name == "a")
            .then(|| term().ok_or_else(|| Error::domain("the line needs a term that the entry lacks")))
    }
}

/// What a line gives at one index.
#[derive(Clone, PartialEq)]
pub(super) enum Outcome {
    Integer(Int),
    /// The text of a number that is no integer.
    Other(String),
    /// The line has no value here, and so says nothing.
    Silent,
}

fn is_contradiction(error: &Error) -> bool {
    error.message().contains(CONTRADICTION)
}

impl Outcome {
    pub fn of(value: Result<Value>) -> Result<Self> {
        let number = match value {
            Err(error)
                if error.kind() == ErrorKind::Domain
                    && !error.settings().contains(&Setting::Oeis)
                    && !is_contradiction(&error) =>
            {
                return Ok(Self::Silent);
            }
            value => value?.into_real()?,
        };
        match number.clone().into_int() {
            Err(error) if error.kind() == ErrorKind::Domain => Ok(Self::Other(match number.as_rational() {
                Some(fraction) => fraction.to_string(),
                None => format!("{}...", number.decimals(6)?),
            })),
            term => term.map(Self::Integer),
        }
    }

    pub fn text(&self) -> Option<String> {
        match self {
            Self::Integer(term) => Some(term.to_string()),
            Self::Other(text) => Some(text.clone()),
            Self::Silent => None,
        }
    }
}

/// What a line gives from the offset on, and why that ends early or has no value.
#[derive(Default)]
pub(super) struct Outcomes {
    pub all: Vec<Outcome>,
    error: Option<Error>,
}

/// How many outcomes are right, and the indices of those that are wrong.
pub(super) struct Tally {
    pub matches: usize,
    pub last: i64,
    pub wrong: Vec<i64>,
}

impl Outcomes {
    /// Calls `fill` for at most `time`.
    pub fn within(time: Duration, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<Self> {
        let mut outcomes = Self::default();
        let error = context::within(time, || fill(&mut outcomes))?.err();
        Ok(Self { error: error.or(outcomes.error), ..outcomes })
    }

    /// Appends values up to the end of the `known` terms, or until so many are wrong that more would show nothing.
    pub fn fill(
        &mut self,
        known: &EntryTerms,
        mut next: impl FnMut(i64) -> Option<Result<Value>>,
    ) -> Result<()> {
        let mut wrong = 0;
        for n in (known.offset..known.end() + 3).take_while(|_| context::check().is_ok()) {
            let Some(value) = (wrong < 40 && (n < known.end() || wrong > 0)).then(|| next(n)).flatten()
            else {
                break;
            };
            self.error = self.error.take().or_else(|| value.as_ref().err().cloned());
            let outcome = Outcome::of(value)?;
            wrong += usize::from(
                outcome != Outcome::Silent
                    && known.at(n).is_some_and(|term| outcome != Outcome::Integer(term.clone())),
            );
            self.all.push(outcome);
        }
        context::check()
    }

    /// The outcome at n is compared with a(n + `shift`).
    pub fn tally(&self, known: &EntryTerms, shift: i64) -> Tally {
        let mut tally = Tally { matches: 0, last: known.offset - 1, wrong: Vec::new() };
        for (n, outcome) in (known.offset..).zip(&self.all) {
            match (outcome, known.at(n + shift)) {
                (Outcome::Silent, _) | (_, None) => {}
                (Outcome::Integer(found), Some(term)) if found == term => {
                    (tally.matches, tally.last) = (tally.matches + 1, n)
                }
                (Outcome::Integer(_) | Outcome::Other(_), Some(_)) => tally.wrong.push(n),
            }
        }
        tally
    }

    /// The shift that makes all outcomes right.
    pub fn shift(&self, known: &EntryTerms) -> Option<(i64, Tally)> {
        let enough = |tally: &Tally| {
            tally.wrong.is_empty() && tally.matches >= (known.terms.len() / 2).clamp(4, CONVINCING)
        };
        SHIFTS
            .into_iter()
            .chain([known.offset, known.offset - 1])
            .map(|shift| (shift, self.tally(known, shift)))
            .find(|(shift, tally)| *shift != 0 && enough(tally))
    }

    /// The first index from which no outcome is silent, up to the last one that is not.
    fn defined_from(&self, known: &EntryTerms) -> i64 {
        let end = self.all.iter().rposition(|outcome| *outcome != Outcome::Silent).unwrap_or(0);
        known.offset
            + self.all[..end]
                .iter()
                .rposition(|outcome| *outcome == Outcome::Silent)
                .map_or(0, |last| last as i64 + 1)
    }

    /// `blank` with the verdict on these outcomes, or why there is none.
    pub fn judge(&self, known: &EntryTerms, blank: &Candidate) -> Result<Candidate, String> {
        let (Tally { matches, last, wrong }, from) = (self.tally(known, 0), self.defined_from(known));
        let with = |verdict, matches, from, shift| {
            Ok(Candidate { verdict, matches, last, from, shift, ..blank.clone() })
        };
        let (Some(&first_wrong), Some(&last_wrong)) = (wrong.first(), wrong.last()) else {
            return match &self.error {
                Some(error) if is_contradiction(error) => Err(CONTRADICTION.into()),
                _ if matches >= known.terms.len().min(3) => {
                    with(Verdict::Agrees { checked: last }, matches, from, 0)
                }
                Some(error) => Err(error.message().into()),
                None => Err("the line gives too few terms".into()),
            };
        };
        let right_after = (last_wrong + 1..=last)
            .filter(|n| self.all[(n - known.offset) as usize] != Outcome::Silent)
            .count() as i64;
        if right_after >= 4
            && right_after >= 2 * (last_wrong + 1 - known.offset)
            && last_wrong < known.offset + 12
        {
            return with(Verdict::Later { n: last_wrong + 1 }, matches, from.max(last_wrong + 1), 0);
        } else if let Some((shift, tally)) = self.shift(known) {
            return with(Verdict::Shifted { shift }, tally.matches, from + shift, -shift);
        }
        let found = self.all[(first_wrong - known.offset) as usize].text().unwrap_or_default();
        let before = self.all[..(first_wrong - known.offset) as usize]
            .iter()
            .filter(|outcome| **outcome != Outcome::Silent);
        let verdict = Verdict::Differs {
            n: first_wrong.into(),
            expected: known.at(first_wrong).cloned().unwrap_or_default(),
            found,
        };
        // Terms that repeat say little about a reading.
        let distinct =
            before.clone().filter_map(Outcome::text).collect::<std::collections::HashSet<_>>().len();
        with(verdict, if distinct > 1 { before.count() } else { 0 }, from, 0)
    }
}
