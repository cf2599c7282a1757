//! Reads a name or a formula of an OEIS entry, with its prose, and writes it as a PARI/GP program.
//!
//! A line is read in full or not at all. Its words must be of the few kinds in [`prose`], which cannot change its meaning. A
//! spelling with two readings gives both, and only the terms of the entry may choose between them.

mod arithmetic;
mod claim;
mod clauses;
mod condition;
mod doubt;
mod ellipsis;
mod expand;
mod known;
mod loops;
mod names;
mod prose;
mod sentence;
mod series;
mod subject;
mod term;
mod token;
mod wording;

use std::collections::HashSet;

pub(crate) use claim::{Claim, TermRule};
pub(crate) use clauses::CONTRADICTION;
pub(crate) use expand::Glosses;
pub(crate) use prose::{bare, is_guess};
pub(crate) use token::is_id;

use super::{Expansion, Sequence};
use crate::error::quote;
use crate::expr::{Formula, Notation};
use crate::{Error, ErrorKind, Result, context, parallel};
use claim::Sides;
use doubt::Doubt;
use token::Cursor;

/// The most tokens in a line, and the most times that they are tried, since a reader may go back.
const MOST_TOKENS: usize = 3000;
const MOST_STEPS: usize = 2_000_000;
const MOST_READINGS: usize = 32;

/// What an entry says about one of its lines.
#[derive(Clone, Copy, Default)]
pub(crate) struct EntryFacts<'a> {
    pub id: Option<&'a str>,
    pub offset: Option<i64>,
    /// A number that keeps the functions of this line apart from those of others.
    pub number: u64,
    pub is_name: bool,
    /// Whether the entry speaks of Fibonacci numbers or the golden ratio, so that F, L and phi need no gloss.
    pub is_golden: bool,
    pub is_array: bool,
    pub is_by_antidiagonals: bool,
    /// How the terms are those of a constant.
    pub expansion: Option<Expansion>,
    /// What the name and the earlier lines of a block define.
    pub glosses: Option<&'a Glosses>,
}

/// How far a reading rests on the line alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Certainty {
    /// Only the terms can confirm it.
    Unsure,
    /// It takes a name or a spelling in its usual sense.
    Usual,
    Sure,
}

pub(crate) struct Reading {
    pub claims: Vec<Claim>,
    pub certainty: Certainty,
    /// Why a side of a chain of equalities is left out, if one is.
    pub omission: Option<Error>,
}

/// A line that has been read.
pub(crate) struct Line {
    /// The first is the one that the rules give, if they give one.
    pub readings: Result<Vec<Reading>>,
    /// How two of the readings differ, unless the first is the rule.
    pub doubt: Option<&'static str>,
    pub is_conjecture: bool,
    pub glosses: Glosses,
    /// Whether its words were all understood, even if it gives no terms.
    pub is_understood: bool,
    /// Whether it starts with words that no program has, such as "G.f.".
    has_prose: bool,
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    facts: &'a EntryFacts<'a>,
    variables: HashSet<String>,
    functions: HashSet<String>,
    glosses: Glosses,
    /// The doubts that were met, and those at which this reading takes the second way.
    doubts: Vec<Doubt>,
    choices: Vec<Doubt>,
    certainty: Certainty,
    is_conjecture: bool,
    is_in_gloss: bool,
    has_prose: bool,
    /// The variable of the set whose condition is being read.
    member: Option<String>,
    /// The first token that no attempt has taken, and a better reason for a failure than that.
    furthest: usize,
    fault: Option<Error>,
    steps: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, facts: &'a EntryFacts, choices: Vec<Doubt>) -> Self {
        let mut reader = Self {
            cursor: Cursor::new(text),
            facts,
            variables: HashSet::new(),
            functions: HashSet::new(),
            glosses: Glosses::default(),
            doubts: Vec::new(),
            choices,
            certainty: Certainty::Sure,
            is_conjecture: false,
            is_in_gloss: false,
            has_prose: false,
            member: None,
            furthest: 0,
            fault: None,
            steps: 0,
        };
        for (name, all) in facts.glosses.iter().flat_map(|glosses| &glosses.definitions) {
            let is_function = all[0].sides[0].callee().is_some()
                || all[0].sides[1].as_name().is_some_and(known::is_sequence);
            if is_function { &mut reader.functions } else { &mut reader.variables }.insert(name.clone());
        }
        reader.glosses.brackets.extend(facts.glosses.iter().flat_map(|glosses| &glosses.brackets));
        reader.find_names();
        (reader.furthest, reader.certainty, reader.doubts) = (0, Certainty::Sure, Vec::new());
        reader
    }

    fn take(&mut self, phrase: &str) -> bool {
        self.steps += 1;
        let end = self.cursor.end_of(phrase, self.cursor.at).filter(|_| self.steps < MOST_STEPS);
        end.inspect(|&end| (self.cursor.at, self.furthest) = (end, self.furthest.max(end))).is_some()
    }

    fn need(&mut self, phrase: &str) -> Option<()> {
        self.take(phrase).then_some(())
    }

    /// Calls `read`, and goes back if that fails.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let before = (self.cursor.at, self.certainty);
        read(self).or_else(|| {
            (self.cursor.at, self.certainty) = before;
            None
        })
    }

    fn lower(&mut self, certainty: Certainty) {
        self.certainty = self.certainty.min(certainty);
    }

    /// Whether the line or its entry gives the variable `name` a value.
    fn is_glossed(&self, name: &str) -> bool {
        let is_gloss = |place: usize| {
            self.cursor.text(place) == name
                && self.cursor.end_of(names::MEANS, place + 1).is_some()
                && !matches!(self.cursor.text(place.wrapping_sub(1)), "{" | "(" | "+" | "-" | "*" | "/" | "^")
        };
        (0..self.cursor.tokens.len()).any(is_gloss)
            || self.facts.glosses.is_some_and(|glosses| glosses.definitions.contains_key(name))
    }

    /// The outer error is for words that are not understood.
    fn read(&mut self, text: &str) -> Result<Result<Reading>> {
        self.labels();
        self.has_prose = self.cursor.at > 0;
        let (start, glosses) = (self.cursor.at, self.glosses.clone());
        let mut first = None;
        for title in [None].into_iter().chain(self.ends_of_titles().into_iter().map(Some)) {
            let earlier = std::mem::replace(&mut self.glosses, glosses.clone());
            (self.cursor.at, self.certainty) = (start, Certainty::Sure);
            title.into_iter().for_each(|end| self.take_title(end));
            match self.statement().map(|(subject, equations)| self.claims(&subject, equations)) {
                Some(Ok((claims, omission))) => {
                    return Ok(Ok(Reading { claims, certainty: self.certainty, omission }));
                }
                Some(Err(error)) if first.is_none() => first = Some(error),
                Some(Err(_)) | None => self.glosses = earlier,
            }
        }
        first.map(Err).ok_or_else(|| {
            self.fault.take().unwrap_or_else(|| match self.cursor.tokens.get(self.furthest) {
                Some(token) => {
                    Error::syntax(format!("the line cannot be read from {} on", quote(&text[token.start..])))
                }
                None => Error::syntax("the line ends too early"),
            })
        })
    }
}

impl Line {
    pub fn unread(error: Error) -> Self {
        let (doubt, is_conjecture, glosses, is_understood, has_prose) = Default::default();
        Self { readings: Err(error), doubt, is_conjecture, glosses, is_understood, has_prose }
    }

    /// Reads `text` in each way that its spelling allows.
    pub fn read(text: &str, facts: &EntryFacts) -> Self {
        let (text, mut line) = (bare(text), Self::unread(Error::cancelled()));
        let length = Cursor::new(&text).tokens.len();
        line.readings = match length {
            0..=MOST_TOKENS => parallel::with_stack(4 * length + 400, || line.each_reading(&text, facts)),
            _ => Err(Error::limit(format!("a line can have at most {MOST_TOKENS} words and symbols"))),
        };
        line
    }

    fn each_reading(&mut self, text: &str, facts: &EntryFacts) -> Result<Vec<Reading>> {
        let (mut sets, mut readings, mut fault) = (vec![Vec::new()], Vec::<Reading>::new(), None);
        for number in 0.. {
            context::check()?;
            let Some(choices) = sets.get(number).cloned() else { break };
            let mut reader = Reader::new(text, facts, choices.clone());
            let outcome = reader.read(text);
            if number == 0 {
                self.has_prose = reader.has_prose;
                (self.is_conjecture, self.is_understood, self.glosses) =
                    (reader.is_conjecture, outcome.is_ok(), reader.glosses);
            }
            match outcome.and_then(|reading| reading) {
                Ok(reading) if readings.iter().any(|known| known.claims == reading.claims) => {}
                Ok(mut reading) => {
                    let named = choices.iter().find_map(|doubt| doubt.readings());
                    self.doubt = self.doubt.or(named.filter(|_| !readings.is_empty()));
                    reading.certainty =
                        if named.is_none() && number > 0 { Certainty::Unsure } else { reading.certainty };
                    readings.push(reading);
                }
                Err(error) => _ = fault.get_or_insert(error),
            }
            for doubt in reader.doubts.into_iter().filter(|doubt| !choices.contains(doubt)) {
                let wider = [&choices[..], &[doubt]].concat();
                if !sets
                    .iter()
                    .any(|set| set.len() == wider.len() && wider.iter().all(|doubt| set.contains(doubt)))
                {
                    sets.push(wider);
                }
            }
            if sets.len() > MOST_READINGS {
                return Err(Error::syntax("the line has too many readings"));
            }
        }
        readings.retain(|reading| !reading.claims.is_empty());
        if readings.is_empty() {
            Err(fault.unwrap_or_else(|| Error::syntax("the line gives no term of the sequence")))
        } else {
            Ok(readings)
        }
    }

    /// The ways in which the line gives its sequence, if it needs no help from an entry.
    fn sides(self) -> Result<Sides> {
        let Reading { mut claims, certainty, .. } = self.readings?.swap_remove(0);
        if let Some(doubt) = self.doubt {
            return Err(Error::syntax(format!("the line could mean two things: {doubt}"))
                .with_hint("add brackets, or give the whole entry, whose terms decide"));
        } else if certainty == Certainty::Unsure {
            return Err(Error::syntax("the words of this line leave its meaning open")
                .with_hint("give the whole entry, whose terms decide"));
        }
        let is_closed = |claim: &Claim| matches!(claim, Claim::Terms(rule) if !rule.is_recursive);
        let chosen = claims.swap_remove(claims.iter().position(is_closed).unwrap_or(0)).sequence()?;
        Ok(Sides { chosen, others: claims })
    }
}

/// Whether `text` has only labels, as "Conjectures from _Colin Barker_, Jan 01 2020: (Start)" has.
pub(crate) fn is_heading(text: &str) -> bool {
    let (text, facts) = (bare(text), EntryFacts::default());
    let mut reader = Reader::new(&text, &facts, Vec::new());
    reader.labels();
    reader.cursor.peek(0).is_empty()
}

/// Reads a text that is a program, or else a name or a formula with its prose.
pub(super) fn sequence(text: &str, notation: Option<Notation>) -> Result<Sequence> {
    let line = || Line::read(text, &EntryFacts { is_name: true, ..EntryFacts::default() });
    // In a program, an A-number with no argument is a function. In a line it is a constant.
    let is_bare = |(place, _): (usize, &str)| {
        text.get(place..place + 7).is_some_and(is_id) && !text[place + 7..].starts_with('(')
    };
    if let Some(Ok(sides)) = text.match_indices('A').any(is_bare).then(|| line().sides()) {
        return sides.agreed();
    }
    match Formula::parse(text, notation) {
        Ok(formula) => Ok(formula.into()),
        Err(error) if matches!(error.kind(), ErrorKind::Syntax | ErrorKind::Domain) => match line() {
            line if line.has_prose => line.sides()?.agreed(),
            _ if error.settings().contains(&crate::Setting::Notation) => Err(error),
            line => line.sides().map_err(|_| error)?.agreed(),
        },
        Err(error) => Err(error),
    }
}
