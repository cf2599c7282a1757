//! Reads the equations of a line, and finds out which of them each condition belongs to.

use super::names::MEANS;
use super::term::Term;
use super::{Certainty, Reader};

#[derive(Clone, Debug)]
pub(super) struct Equation {
    /// A chain has more than two, and a bare value has one.
    pub sides: Vec<Term>,
    pub conditions: Vec<Term>,
}

impl Equation {
    /// Whether it is as `a(n) = …`, and not as `a(0) = 1` or `r = 2`.
    fn is_general(&self) -> bool {
        self.sides.len() == 1
            || self.sides[0]
                .all()
                .any(|term| term.callee().is_some() && term.parts.iter().any(|part| part.integer().is_none()))
    }
}

/// Whether `condition` is as `n > 2`.
pub(super) fn is_range(condition: &Term) -> bool {
    let bounds = |name: &Term, bound: &Term| name.as_name().is_some() && bound.integer().is_some();
    match condition.as_operation() {
        Some((">" | ">=", name, bound) | ("<" | "<=", bound, name)) => bounds(name, bound),
        _ => false,
    }
}

/// What stands between two statements.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pause {
    None,
    Comma,
    Semicolon,
    Period,
}

#[derive(Default)]
struct Sentence {
    equations: Vec<Equation>,
    /// The first equation after the last period.
    start: usize,
    /// A condition for the next equation, and a range for all up to the next pause that is more than a comma.
    condition: Option<Term>,
    range: Option<Term>,
    /// Whether the last equation has a condition of its own.
    is_conditioned: bool,
    follows_otherwise: bool,
}

impl Sentence {
    /// Gives a `condition` that comes after its equation. A range may be meant for the cases before that too.
    fn attach(&mut self, condition: Term, pause: Pause) -> Option<()> {
        let last = self.equations.iter().rposition(|equation| {
            equation.is_general() && (equation.sides.len() == 1 || equation.sides[0].calls("a"))
        });
        let own =
            self.equations.len().checked_sub(1).filter(|&own| self.equations[own].is_general()).or(last)?;
        let callee = self.equations[own].sides[0].callee().map(str::to_owned);
        for (place, equation) in self.equations.iter_mut().enumerate().take(own + 1) {
            let is_sibling = place >= self.start
                && equation.is_general()
                && equation.sides[0].callee() == callee.as_deref();
            let is_open = equation.conditions.is_empty()
                || (pause != Pause::None && self.is_conditioned && !equation.conditions.iter().any(is_range));
            if place == own || (is_sibling && is_open && is_range(&condition)) {
                equation.conditions.push(condition.clone());
            }
        }
        self.is_conditioned = true;
        Some(())
    }

    fn push(&mut self, sides: Vec<Term>) {
        let mut equation = Equation { sides, conditions: Vec::new() };
        (self.is_conditioned, self.follows_otherwise) = (self.condition.is_some(), false);
        equation.conditions.extend(self.condition.take());
        equation.conditions.extend(self.range.clone().filter(|_| equation.is_general()));
        self.equations.push(equation);
    }
}

impl Reader<'_> {
    /// The equations up to the end of the line, after those that are `given`.
    pub fn equations(&mut self, given: Vec<Equation>) -> Option<Vec<Equation>> {
        let (mut sentence, mut open) = (Sentence { equations: given, ..Sentence::default() }, 0);
        loop {
            let (pause, is_first) = (self.pause(&mut open), sentence.equations.is_empty());
            if pause > Pause::Comma
                && sentence.equations.last().is_some_and(|last| {
                    sentence.range.as_ref().is_some_and(|range| last.conditions.contains(range))
                })
            {
                // The range may or may not reach further.
                sentence.range.take_if(|_| pause == Pause::Period);
            }
            sentence.start = if pause == Pause::Period {
                sentence.equations.len().saturating_sub(usize::from(self.cursor.sees("for|where")))
            } else {
                sentence.start
            };
            if self.cursor.peek(0).is_empty()
                || (!is_first && pause > Pause::None && self.take_harmless_rest())
            {
                return (sentence.condition.is_none() && !is_first).then_some(sentence.equations);
            } else if self.take("otherwise|else") {
                sentence.follows_otherwise = true;
            } else if self.take("for all? integer|integers? n in Z")
                || self.take("in powers of x|q|z")
                || self.take_bracket_gloss()
                || (!is_first && self.take_entry_description())
            {
                continue;
            } else if let Some(condition) = self.attempt(|this| {
                this.need("for|if|when all|any|every? integer|integers?").and_then(|()| this.condition())
            }) {
                let last_is_open = sentence.equations.last().is_some_and(Equation::is_general)
                    && (!sentence.is_conditioned || is_range(&condition));
                let leads = self
                    .attempt(|this| this.need(",|:? then?").filter(|()| this.at_general_definition()))
                    .is_some()
                    || self.take(",? then");
                match (pause, leads) {
                    (Pause::None, _)
                        if !is_first && sentence.condition.is_none() && !sentence.follows_otherwise =>
                    {
                        sentence.attach(condition, pause)?
                    }
                    (Pause::Comma, true)
                        if last_is_open && !sentence.is_conditioned && !sentence.follows_otherwise =>
                    {
                        return None;
                    }
                    (_, false) if !is_first => sentence.attach(condition, pause)?,
                    _ if is_range(&condition)
                        && !self.cursor.text(self.cursor.at - 1).eq_ignore_ascii_case("then")
                        && !self.cursor.tokens[..self.cursor.at]
                            .iter()
                            .any(|token| token.text.eq_ignore_ascii_case("if")) =>
                    {
                        sentence.range = Some(condition)
                    }
                    _ => sentence.condition.replace(condition).is_none().then_some(())?,
                }
            } else if let Some(condition) =
                self.attempt(|this| (!is_first && !this.at_definition()).then(|| this.condition())?)
            {
                sentence.attach(condition, pause)?;
            } else if let Some(all) = self.attempt(Self::several_glosses) {
                all.into_iter().for_each(|sides| sentence.push(sides));
            } else {
                let mut sides = self.sides()?;
                let is_case = sentence.follows_otherwise
                    || sentence.condition.is_some()
                    || self.cursor.sees(",? if|for|when|otherwise|else");
                if sides.len() == 1 && !is_first {
                    let last = sentence
                        .equations
                        .iter()
                        .rfind(|equation| equation.is_general())
                        .filter(|_| is_case)?;
                    sides.insert(0, last.sides[..last.sides.len() - 1].first()?.clone());
                } else if pause == Pause::None
                    && !is_first
                    && sentence.condition.is_none()
                    && sentence.range.is_none()
                    && !sentence.follows_otherwise
                    && !sentence.is_conditioned
                {
                    return None;
                }
                sentence.push(sides);
            }
        }
    }

    /// Takes punctuation, remarks, the words that only join statements, and round brackets around statements.
    fn pause(&mut self, open: &mut usize) -> Pause {
        let mut pause = Pause::None;
        loop {
            self.take_remarks();
            let start = self.cursor.at;
            let own = if self.take(".") {
                Pause::Period
            } else if self.take(";") {
                Pause::Semicolon
            } else if self.cursor.sees("(")
                && self.at_aside()
                && !self.cursor.sees("( mod")
                && self.attempt(Self::several_glosses).is_none()
            {
                (self.cursor.at, *open) = (start + 1, *open + 1);
                Pause::Comma
            } else if *open > 0 && self.take(")") {
                *open -= 1;
                Pause::Comma
            } else {
                self.cursor.at = start;
                if ![
                    "initial terms|values|conditions",
                    "starting with",
                    "given that?",
                    ",|:|and|with|where|here|let|define|thereafter|respectively|resp",
                ]
                .iter()
                .any(|phrase| self.take(phrase))
                {
                    self.labels();
                }
                Pause::Comma
            };
            if self.cursor.at == start {
                return pause;
            }
            pause = pause.max(own);
        }
    }

    /// Whether something other than an index is given a meaning next.
    pub fn at_definition(&self) -> bool {
        let (name, at) = (self.cursor.peek(0), self.cursor.at);
        let end = if self.is_function(name) && self.cursor.peek(1) == "(" {
            self.cursor.closing(at + 1).unwrap_or(at)
        } else {
            at
        };
        let is_defined = self.cursor.end_of("=|:=", end + 1).is_some()
            || (self.cursor.end_of(MEANS, end + 1).is_some() && self.cursor.end_of("the", end + 2).is_some());
        is_defined
            && name != "n"
            && Some(name) != self.member.as_deref()
            && (self.member.is_none() || end == at || self.is_in_gloss)
    }

    fn at_general_definition(&self) -> bool {
        let end = self.cursor.closing(self.cursor.at + 1).unwrap_or(0);
        self.at_definition() && (self.cursor.at + 2..end).any(|place| self.is_value(self.cursor.text(place)))
    }

    /// One side, or several with `=` between them.
    fn sides(&mut self) -> Option<Vec<Term>> {
        // A description may come before the name, as in "the golden ratio phi = …".
        self.attempt(|this| this.description().filter(|_| this.at_definition()));
        self.is_in_gloss = false;
        let mut sides = vec![self.value()?];
        let is_named = sides[0].as_name().is_some() || sides[0].callee().is_some_and(|name| name != "a");
        self.is_in_gloss =
            is_named && (self.cursor.sees(MEANS) || self.cursor.sees("the|stands") || self.cursor.at > 6);
        loop {
            self.take_remarks();
            let is_last = |this: &Self| {
                !super::token::is_word(this.cursor.peek(0))
                    || this
                        .cursor
                        .sees("and|where|with|for|if|when|otherwise|else|is|are|in|then|respectively")
            };
            let next = self.attempt(|this| {
                (this.take(MEANS)
                    || this.take(", or")
                    || this.take("stands for")
                    || (this.is_in_gloss && sides.len() == 1 && this.cursor.sees("the"))
                    || (this.is_in_gloss
                        && sides.len() > 1
                        && this.follows_words()
                        && this.cursor.sees("(")
                        && !this.at_aside()))
                .then(|| this.value())?
                .filter(|_| is_last(this))
            });
            match next {
                Some(side) => sides.push(side),
                None if self.is_in_gloss && sides.len() > 1 && self.take_apposition() => {}
                None => break,
            }
        }
        if let Some(modulus) =
            self.attempt(|this| this.need("( mod").and_then(|()| this.value()).filter(|_| this.take(")")))
        {
            self.lower(Certainty::Unsure);
            let last = sides.pop()?;
            sides.push(last.with("mod", modulus));
        }
        Some(sides)
    }

    /// `(r, b) = (…, …)`, or "F and L are the Fibonacci and Lucas numbers".
    fn several_glosses(&mut self) -> Option<Vec<Vec<Term>>> {
        let (names, values) = if self.cursor.sees("(") {
            (
                self.arguments().filter(|names| names.len() > 1)?,
                self.need("=").and_then(|()| self.arguments())?,
            )
        } else {
            let names = vec![self.primary()?, self.need("and").and_then(|()| self.primary())?];
            let first = self.need("are|denote the?").and_then(|()| self.primary())?;
            self.take_remarks();
            (names, vec![first, self.need("and").and_then(|()| self.primary())?])
        };
        (names.len() == values.len())
            .then(|| names.into_iter().zip(values).map(|pair| <[Term; 2]>::from(pair).into()).collect())
    }
}
