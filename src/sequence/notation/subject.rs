//! What a line is about: terms, a generating function, a set, or a constant.

use super::clauses::{self, Function};
use super::doubt::Doubt;
use super::expand::{Expander, Glosses, entry_offset};
use super::known::Known;
use super::sentence::Equation;
use super::term::{Head, Loop, Term};
use super::token::is_id;
use super::{Certainty, Claim, Reader, TermRule, series};
use crate::sequence::Expansion;
use crate::{Error, Result};

/// What the first words of a line announce.
pub(super) enum Subject {
    Terms,
    Series {
        is_exponential: bool,
    },
    Beatty,
    Constant(Expansion),
    /// A variable, its condition, and the least value that is tried.
    Set(String, Term, Option<i64>),
    /// A value in n, and the first n.
    Made(Term, i64),
}

const SETS: &[(&str, Option<i64>, Option<&str>)] = &[
    ("numbers|integers|indices", None, None),
    ("values of", None, None),
    ("positive|natural numbers|integers", Some(1), None),
    ("nonnegative numbers|integers", Some(0), None),
    ("primes|prime numbers?", Some(1), Some("isprime(#1)")),
    ("odd numbers|integers", Some(1), Some("(#1%2 == 1)")),
    ("even numbers|integers", None, Some("(#1%2 == 0)")),
    ("composite numbers|integers", Some(1), Some("(#1 > 1 && !isprime(#1))")),
];

const EXPANSIONS: &[(&str, Expansion)] = &[
    ("decimal expansion of", Expansion::Base(10)),
    ("binary expansion of", Expansion::Base(2)),
    ("simple? continued fraction expansion? for|of", Expansion::ContinuedFraction),
];

fn equation(left: Term, right: Term) -> Equation {
    Equation { sides: vec![left, right], conditions: Vec::new() }
}

fn term_at(index: impl Into<Term>) -> Term {
    Term::call("a", [index.into()])
}

impl Reader<'_> {
    /// The subject and the equations of the rest of the line.
    pub fn statement(&mut self) -> Option<(Subject, Vec<Equation>)> {
        let expansion = EXPANSIONS.iter().find(|(phrase, _)| self.take(phrase)).map(|pair| pair.1);
        let is_expansion = expansion.is_none()
            && (self.take("expansion of the?") || self.take("coefficients in|of the? series? expansion of"));
        let subject = if let Some(expansion) = expansion {
            Subject::Constant(expansion)
        } else if self.take("e.g.f.|e.g.f") || self.take("exponential generating function") {
            Subject::Series { is_exponential: true }
        } else if self.take("g.f.|g.f|o.g.f.|o.g.f")
            || self.take("ordinary? generating function")
            || is_expansion
        {
            self.lower(if is_expansion { Certainty::Usual } else { Certainty::Sure });
            Subject::Series { is_exponential: false }
        } else if self.take("A? beatty sequence for|of") {
            self.lower(Certainty::Usual);
            Subject::Beatty
        } else if self.take("equals") {
            Subject::Constant(if self.facts.offset.is_some() {
                self.facts.expansion?
            } else {
                Expansion::Base(10)
            })
        } else if let Some(subject) = self.attempt(Self::set).or_else(|| self.attempt(Self::transform)) {
            let given = vec![equation(Term::name(""), 0.into())];
            return Some((subject, self.equations(given)?));
        } else if self.take("fibonacci sequence beginning|starting with?") {
            let (first, second) =
                (self.attempt(Self::simple)?, self.need(",?").and_then(|()| self.simple())?);
            let weighted =
                |value: Term, step| value.with("*", Term::call("A000045", [Term::name("n").plus(step)]));
            self.lower(Certainty::Usual);
            let given = vec![equation(Term::name(""), 0.into())];
            return Some((
                Subject::Made(weighted(first, -1).with("+", weighted(second, 0)), 0),
                self.equations(given)?,
            ));
        } else {
            Subject::Terms
        };
        self.has_prose |= !matches!(subject, Subject::Terms);
        if matches!(subject, Subject::Series { .. }) {
            self.attempt(|this| {
                this.need(":?").and_then(|()| this.primary()).filter(|_| this.cursor.sees("satisfies"))
            });
            self.take(":|=|is? satisfies? :?");
        }
        Some((subject, self.equations(Vec::new())?))
    }

    fn set(&mut self) -> Option<Subject> {
        let &(_, least, test) = SETS.iter().find(|(phrase, ..)| self.take(phrase))?;
        let variable = self.simple()?;
        self.has_prose = true;
        let bound = self.attempt(|this| this.need(">=").and_then(|()| this.simple()?.integer()));
        let bound = bound.or_else(|| {
            self.attempt(|this| this.need(">").and_then(|()| Some(this.simple()?.integer()? + 1)))
        });
        (self.take("such that") || self.take("for which") || self.take("with")).then_some(())?;
        self.member = Some(variable.as_name()?.to_owned());
        let condition = self.condition();
        let name = self.member.take()?;
        let condition = test.into_iter().fold(condition?, |condition, test| {
            Term::template(test, [variable.clone()]).with("&&", condition)
        });
        Some(Subject::Set(name, condition, bound.or(least)))
    }

    /// The name of a sequence, and its offset.
    fn source(&mut self) -> Option<(String, i64)> {
        self.take("the? beatty sequence");
        let id = self.primary()?.as_name()?.to_owned();
        let id = Known::named(&id).filter(|_| !is_id(&id)).map_or(id.clone(), |known| known.key().into());
        self.has_prose = true;
        let offset = self.offset_of(&id).map_err(|error| self.fault = Some(error)).ok()?;
        Some((id, offset))
    }

    /// The offset of an entry. Where a copy of the OEIS has none, each of 1 and 0 gives a reading.
    fn offset_of(&mut self, id: &str) -> Result<i64> {
        let offset = entry_offset(id)?;
        Ok(offset.unwrap_or_else(|| (!self.doubt(Doubt::Offset(id[1..].parse().unwrap_or(0)))).into()))
    }

    /// Another sequence's positions of a value, partial sums or differences.
    fn transform(&mut self) -> Option<Subject> {
        let k = || Term::name("k");
        if self.take("positions|indices of the?") {
            let word = [("zeros|zeroes", 0), ("ones", 1)].into_iter().find(|(word, _)| self.take(word));
            let value = word
                .map(|pair| pair.1.into())
                .or_else(|| self.simple().filter(|value| value.integer().is_some()))?;
            self.need("'? s? in")?;
            if self.take("the zero - one sequence") {
                return Some(Subject::Set("n".into(), self.value()?.with("==", value), Some(1)));
            }
            let (id, offset) = self.source()?;
            let shift = if offset != 1 && self.doubt(Doubt::FirstPosition) { 1 - offset } else { 0 };
            return Some(Subject::Set(
                "k".into(),
                Term::call(id, [k().plus(-shift)]).with("==", value),
                Some(offset + shift),
            ));
        }
        let is_sum = self.take("partial sums of");
        (is_sum || self.take("first differences of")).then_some(())?;
        let ((id, offset), n) = (self.source()?, Term::name("n"));
        // Whether such a sequence starts with an empty sum, and at which index, varies.
        self.lower(Certainty::Unsure);
        let value = match is_sum {
            true => Term {
                head: Head::Loop(Loop::Sum, "k".into()),
                parts: vec![offset.into(), n, Term::call(id, [k()])],
            },
            false => Term::call(&id, [n.clone().plus(1)]).with("-", Term::call(id, [n])),
        };
        Some(Subject::Made(value, offset - i64::from(self.doubt(Doubt::FirstPosition))))
    }

    /// Sorts the `equations` into glosses and those for the subject, which it gives.
    fn sort(&mut self, subject: &Subject, mut equations: Vec<Equation>) -> Result<Vec<Equation>> {
        let defined = |equation: &Equation| {
            let left = &equation.sides[0];
            left.as_name()
                .or(left.callee().filter(|name| *name != "a" || left.parts.len() == 2))
                .filter(|_| equation.sides.len() > 1)
                .map(str::to_owned)
        };
        let is_about_terms = |equation: &Equation| equation.sides.iter().any(|side| side.calls("a"));
        let mut own = Vec::new();
        if !matches!(subject, Subject::Terms)
            || equations[0].sides.len() == 1
            || equations.iter().all(|equation| defined(equation).is_some())
                && is_about_terms(&equations[0])
                && equations[0].sides[0].callee() != Some("a")
        {
            own.push(equations.remove(0));
        }
        for equation in equations {
            match defined(&equation) {
                Some(name) => self.glosses.definitions.entry(name).or_default().push(equation),
                None if matches!(subject, Subject::Terms) && is_about_terms(&equation) => own.push(equation),
                None => return Err(Error::syntax("the line has an equation that is no definition")),
            }
        }
        self.glosses.brackets = ["[", "{"].into_iter().filter(|open| self.has_bracket_gloss(open)).collect();
        Ok(own)
    }

    /// Each thing that the line says. A chain of equalities says several, and those that cannot be read are left out.
    pub fn claims(
        &mut self,
        subject: &Subject,
        equations: Vec<Equation>,
    ) -> Result<(Vec<Claim>, Option<Error>)> {
        let mut own = self.sort(subject, equations)?;
        if own.is_empty() {
            own.push(self.array()?);
        } else if matches!(subject, Subject::Terms) && own[0].sides.len() == 1 {
            if !own[0].sides[0].has("n") || own[0].sides[0].calls("a") || !self.facts.is_name {
                return Err(Error::syntax("the line has no equation"));
            }
            own[0].sides.insert(0, term_at(Term::name("n")));
            self.lower(Certainty::Usual);
        }
        let count =
            if matches!(subject, Subject::Terms) { clauses::claims("a", &own)? } else { own[0].sides.len() };
        let ids: Vec<_> = self
            .cursor
            .tokens
            .iter()
            .map(|token| token.text)
            .filter(|&text| {
                is_id(text)
                    && Some(text) != self.facts.id
                    && Known::named(text).is_none()
                    && matches!(entry_offset(text), Ok(None))
            })
            .collect();
        let offsets = ids.into_iter().map(|id| Ok((id, self.offset_of(id)?))).collect::<Result<Vec<_>>>()?;
        let (glosses, mut claims, mut fault) = (self.glosses.clone(), Vec::new(), None);
        for number in 0..count {
            let mut expander = Expander::new(self.facts, &glosses, &offsets);
            match claim(&mut expander, &glosses, subject, &own, number) {
                Ok(claim) => claims.extend(claim.inspect(|_| self.lower(expander.certainty))),
                // A first side that cannot be read may make the line an equation to solve.
                Err(error) if number == 0 && !matches!(subject, Subject::Terms) => return Err(error),
                Err(error)
                    if matches!(subject, Subject::Series { .. })
                        && own[0].sides[number]
                            .all()
                            .any(|part| part.callee().is_some_and(|name| name.len() == 1)) =>
                {
                    return Err(error);
                }
                Err(error) => _ = fault.get_or_insert(error),
            }
        }
        match fault {
            Some(error) if claims.is_empty() => Err(error),
            fault => Ok((claims, fault.filter(|_| matches!(subject, Subject::Terms)))),
        }
    }

    /// The equation for a(n) of an entry whose terms are those of a function `T(n, k)`.
    fn array(&mut self) -> Result<Equation> {
        let is_array = |name: &&str| {
            self.glosses.definitions.get(*name).is_some_and(|all| all[0].sides[0].parts.len() == 2)
        };
        let found =
            ["T", "A", "a"].into_iter().find(is_array).zip(self.facts.offset.filter(|_| self.facts.is_array));
        let (name, offset) = found.ok_or_else(|| Error::syntax("the line gives no term of the sequence"))?;
        self.lower(Certainty::Unsure);
        let rank = Term::name("n").plus(-offset);
        let row = Term::template("((sqrtint(8*#1 + 1) - 1)\\2)", [rank.clone()]);
        let place = rank.with("-", Term::call("binomial", [row.clone().plus(1), 2.into()]));
        let first_column = if self.doubt(Doubt::FirstColumn) { i64::from(offset == 0) } else { offset };
        let rest = row.clone().with("-", place.clone());
        let (n, k) = match self.facts.is_by_antidiagonals {
            false => (row, place),
            true => {
                if self.doubt(Doubt::Direction) {
                    (rest, place)
                } else {
                    (place, rest)
                }
            }
        };
        Ok(equation(term_at(Term::name("n")), Term::call(name, [n.plus(offset), k.plus(first_column)])))
    }
}

/// Claim `number` of the `own` equations, unless it is only a name for the subject.
fn claim(
    expander: &mut Expander,
    glosses: &Glosses,
    subject: &Subject,
    own: &[Equation],
    number: usize,
) -> Result<Option<Claim>> {
    let (n, sides) = (|| Term::name("n"), &own[0].sides);
    let is_sum_of_terms = |side: &Term| match (&side.head, &side.parts[..]) {
        (Head::Loop(Loop::Sum, n), [first, term]) => {
            first.integer().is_some_and(|first| (0..2).contains(&first))
                && *term == term_at(Term::name(n)).with("*", Term::name("x").with("^", Term::name(n)))
        }
        _ => false,
    };
    let is_new_name = |side: &Term| {
        let name = side.as_name().or(side.callee().filter(|name| name.len() == 1));
        side.parts.iter().all(|part| part.as_name().is_some())
            && name.is_some_and(|name| !glosses.definitions.contains_key(name))
    };
    let is_label = |side: &Term| {
        let is_ordinary = matches!(subject, Subject::Series { is_exponential: false });
        number == 0 && sides.len() > 1 && ((is_ordinary && is_sum_of_terms(side)) || is_new_name(side))
    };
    let general = |value: Term| Function { cases: vec![(None, value)], ..Function::default() };
    let (mut preamble, mut start) = (String::new(), None);
    let function = match subject {
        Subject::Terms => expander.function("a", own, &["n"], number)?,
        _ if !own[0].conditions.is_empty() => {
            return Err(Error::syntax("the line has a condition that belongs to no term"));
        }
        Subject::Made(..) | Subject::Set(..) if number > 0 => return Ok(None),
        Subject::Made(value, first) => {
            start = Some(*first);
            general(
                expander.with(
                    vec![("n".into(), n().plus(first - expander.facts.offset.unwrap_or(*first)))],
                    value,
                )?,
            )
        }
        Subject::Set(variable, condition, least) => {
            let condition = expander.with(vec![(variable.clone(), n())], condition)?;
            return Ok(Some(Claim::Set {
                helpers: expander.helpers(),
                condition: condition.to_string(),
                least: *least,
            }));
        }
        _ if is_label(&sides[number]) => return Ok(None),
        Subject::Beatty => general(Term::call("floor", [n().with("*", expander.expand(&sides[number])?)])),
        Subject::Constant(expansion) => {
            let value = expander.expand(&sides[number])?.to_string();
            return Ok(Some(Claim::Constant { helpers: expander.helpers(), value, expansion: *expansion }));
        }
        Subject::Series { is_exponential } => {
            let is_variable = |name: &&str| {
                sides.iter().any(|side| side.has(name)) && !glosses.definitions.contains_key(*name)
            };
            let variable = ["x", "q", "z", "t"].into_iter().find(is_variable).unwrap_or("x");
            let is_own = |name: &&str| {
                sides[0].parts == [Term::name(variable)]
                    && name.len() == 1
                    && number > 0
                    && sides[number].calls(name)
            };
            expander.unknown = sides[0].callee().filter(is_own).map(str::to_owned);
            let series = expander.with(vec![(variable.into(), Term::name("x"))], &sides[number])?;
            if !series.has("x") || expander.is_recursive {
                return Err(Error::syntax("the line gives no series in x"));
            }
            let value = if series::is_rational(&series) {
                Term::call("polcoef", [series, n()])
            } else {
                preamble = series::program(&series, expander.unknown.is_some());
                Term::call("coefficient", [n()])
            };
            start = Some(0);
            general(if *is_exponential { Term::template("(#1!)", [n()]).with("*", value) } else { value })
        }
    };
    if function.cases.is_empty() {
        return Err(Error::syntax("the line gives only single terms"));
    }
    let (value, helpers) = (function.value(), expander.helpers());
    Ok(Some(Claim::Terms(TermRule {
        is_recursive: expander.is_recursive,
        has_state: !preamble.is_empty(),
        helpers: helpers + &preamble,
        firsts: function.firsts.iter().map(|(n, value)| (*n, value.to_string())).collect(),
        domain: function.domain().map(|domain| domain.to_string()),
        value: value.to_string(),
        start,
    })))
}
