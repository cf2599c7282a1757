//! Replaces the names of a line with what they mean.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::known::{self, Known};
use super::sentence::Equation;
use super::term::{Head, Loop, Term};
use super::token::is_id;
use super::{Certainty, EntryFacts, series};
use crate::error::quote;
use crate::{Error, Result, catalogue, context};

const MOST_STEPS: usize = 20_000;
const DEEPEST: usize = 200;

/// What a line defines, apart from its sequence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Glosses {
    pub(super) definitions: HashMap<String, Vec<Equation>>,
    /// The opening brackets that a gloss explains.
    pub(super) brackets: Vec<&'static str>,
}

impl Glosses {
    /// These glosses, and `later` ones that take the place of those of the same names.
    pub fn with(&self, later: &Self) -> Self {
        let definitions = self.definitions.clone().into_iter().chain(later.definitions.clone()).collect();
        Self { definitions, brackets: [&self.brackets[..], &later.brackets].concat() }
    }
}

pub(super) struct Expander<'a> {
    pub facts: &'a EntryFacts<'a>,
    glosses: &'a Glosses,
    /// The offsets that this reading takes for entries whose own are unknown.
    offsets: &'a [(&'a str, i64)],
    /// The variables that have values, innermost last.
    pub scope: Vec<(String, Term)>,
    /// The functions that are written out, because they have cases or call themselves.
    helpers: IndexMap<String, String>,
    pub certainty: Certainty,
    /// The name of a series that an equation defines by itself.
    pub unknown: Option<String>,
    /// Whether a term calls the sequence itself.
    pub is_recursive: bool,
    steps: usize,
    depth: usize,
}

fn unknown(name: &str) -> Error {
    Error::syntax(format!("the line does not say what {} is", quote(name)))
}

/// The offset of an entry of the catalogue or of a local copy of the OEIS, unless the copy has no offsets.
pub(super) fn entry_offset(id: &str) -> Result<Option<i64>> {
    let own = catalogue::named(id).and_then(Result::ok).map(|entry| Ok(Some(entry.offset())));
    let lacking =
        || Err(Error::domain(format!("{id} is not in the catalogue")).with_setting(crate::Setting::Oeis));
    own.or_else(|| context::ask_libraries(|library| library.offset(id))).unwrap_or_else(lacking)
}

impl<'a> Expander<'a> {
    pub fn new(facts: &'a EntryFacts, glosses: &'a Glosses, offsets: &'a [(&'a str, i64)]) -> Self {
        let (scope, helpers, unknown, is_recursive, steps, depth) = Default::default();
        Self {
            facts,
            glosses,
            offsets,
            scope,
            helpers,
            certainty: Certainty::Sure,
            unknown,
            is_recursive,
            steps,
            depth,
        }
    }

    /// The definitions that the expanded terms need, each on a line.
    pub fn helpers(&self) -> String {
        self.helpers.values().map(|text| format!("{text}\n")).collect()
    }

    /// `term` where these variables have these values.
    pub fn with(&mut self, values: Vec<(String, Term)>, term: &Term) -> Result<Term> {
        let outer = self.scope.len();
        self.scope.extend(values);
        let expanded = self.expand(term);
        self.scope.truncate(outer);
        expanded
    }

    pub fn expand(&mut self, term: &Term) -> Result<Term> {
        (self.steps, self.depth) = (self.steps + 1, self.depth + 1);
        let expanded = match &term.head {
            _ if self.steps > MOST_STEPS || self.depth > DEEPEST => {
                Err(Error::syntax("the definitions of this line are circular, or too long"))
            }
            Head::Number(digits) if digits.ends_with('.') => {
                Err(Error::syntax(format!("{digits} is cut short, so it is no one number")))
            }
            Head::Name(name) => self.name(name),
            Head::Loop(kind, variable) => self.loop_of(*kind, variable, &term.parts),
            head => {
                term.parts.iter().map(|part| self.expand(part)).collect::<Result<_>>().and_then(|parts| {
                    match head {
                        Head::Call(name) => self.call(name, parts),
                        _ => Ok(Term { head: head.clone(), parts }),
                    }
                })
            }
        };
        self.depth -= 1;
        // A template may repeat its parts, so a short term can have a long text.
        expanded.and_then(|term| {
            if term.length() > MOST_STEPS {
                Err(Error::limit("the line is too long once it is written out"))
            } else {
                Ok(term)
            }
        })
    }

    /// The first of the `sides` that `work` has a meaning for, or else the first error.
    pub fn first_of<T>(
        &mut self,
        sides: &[Term],
        mut work: impl FnMut(&mut Self, &Term) -> Result<T>,
    ) -> Result<T> {
        let first = work(self, &sides[0]);
        first.or_else(|error| sides[1..].iter().find_map(|side| work(self, side).ok()).ok_or(error))
    }

    fn definition(&mut self, name: &str) -> Option<&'a [Equation]> {
        let own =
            self.glosses.definitions.get(name).filter(|_| !(is_id(name) && Known::named(name).is_some()));
        let inherited = self.facts.glosses.and_then(|glosses| glosses.definitions.get(name));
        if own.is_none() && inherited.is_some() {
            self.certainty = self.certainty.min(Certainty::Usual);
        }
        own.or(inherited).map(|all| &all[..])
    }

    fn by_convention(&mut self, name: &str, parts: Vec<Term>) -> Result<Term> {
        let golden = (name == "tau" && parts.is_empty() && self.facts.is_golden).then_some("phi");
        let text = known::by_convention(name, parts.len()).or(golden).ok_or_else(|| unknown(name))?;
        if !(self.facts.is_golden && matches!(text, "phi" | "fibonacci(#1)" | "lucas(#1)")) {
            self.certainty = self.certainty.min(Certainty::Usual);
        }
        Ok(Term::template(text, parts))
    }

    fn name(&mut self, name: &str) -> Result<Term> {
        if let Some((_, value)) = self.scope.iter().rfind(|(known, _)| known == name) {
            self.steps += value.all().count();
            return Ok(value.clone());
        }
        match (self.definition(name), Known::named(name)) {
            (Some([only]), _) if only.sides[0].as_name().is_some() && only.conditions.is_empty() => {
                self.first_of(&only.sides[1..], Self::expand)
            }
            (Some(_), _) => Err(Error::syntax(format!("{} has no one value", quote(name)))),
            (None, Some(known)) if !known.is_function() => Ok(Term::template(known.text, [])),
            (None, None) if is_id(name) => {
                entry_offset(name).map(|_| Term::call(format!("{name}_value"), []))
            }
            (None, _) => self.by_convention(name, Vec::new()),
        }
    }

    fn call(&mut self, name: &str, parts: Vec<Term>) -> Result<Term> {
        if self.unknown.as_deref() == Some(name) && parts.len() == 1 {
            return Ok(if parts[0].as_name() == Some("x") {
                Term::template("known", parts)
            } else {
                Term::template("subst(known, 'x, #1)", parts)
            });
        }
        self.is_recursive |= name == "a" && parts.len() == 1;
        match (self.definition(name), Known::named(name), known::function(name)) {
            _ if name == "a" && parts.len() == 1 || name == "if" => Ok(Term::call(name, parts)),
            (Some(clauses), ..) => self.defined(name, clauses, parts),
            (_, Some(known), _) if known.is_function() && parts.len() == 1 => {
                Ok(Term::template(known.text, parts))
            }
            // The OEIS writes the base first or last.
            (.., Some(function))
                if parts.len() == 1
                    || !matches!(function, "log" | "sigma")
                    || parts.get(1).and_then(Term::integer).is_some() && function == "sigma" =>
            {
                Ok(Term::call(function, parts))
            }
            _ if is_id(name) && parts.len() == 1 => match self.offsets.iter().find(|(id, _)| *id == name) {
                Some((_, offset)) => Ok(Term::call(
                    "oeisterm",
                    [Term::name(format!("\"{name}\"")), parts[0].clone().plus(1 - offset)],
                )),
                None => entry_offset(name).map(|_| Term::call(name, parts)),
            },
            _ => self.by_convention(name, parts),
        }
    }

    fn defined(&mut self, name: &str, clauses: &[Equation], parts: Vec<Term>) -> Result<Term> {
        if let [Equation { sides, conditions }] = clauses
            && conditions.is_empty()
            && !sides[1..].iter().any(|side| side.calls(name))
            && let Some(parameters) = sides[0]
                .parts
                .iter()
                .map(|part| part.as_name().map(str::to_owned))
                .collect::<Option<Vec<_>>>()
        {
            return self.first_of(&sides[1..], |this, side| match side.as_name() {
                Some(other) if !parameters.iter().any(|own| own == other) => {
                    this.expand_call(other, parts.clone())
                }
                _ if parameters.len() == parts.len()
                    && parameters.iter().all(|parameter| side.has(parameter)) =>
                {
                    this.with(parameters.iter().cloned().zip(parts.clone()).collect(), side)
                }
                _ => Err(unknown(name)),
            });
        }
        let own = format!("{name}_{}", self.facts.number);
        if !self.helpers.contains_key(&own) {
            self.helpers.insert(own.clone(), String::new());
            let (outer, parameters) =
                (std::mem::take(&mut self.scope), &["n", "k", "j"][..parts.len().min(3)]);
            let function = self.function(name, clauses, parameters, 0);
            self.scope = outer;
            let function = function.inspect_err(|_| _ = self.helpers.shift_remove(&own))?;
            self.helpers.insert(
                own.clone(),
                format!(
                    "{own}({}) = {}",
                    parameters.join(", "),
                    self.within_triangle(name, parameters.len(), function.body(name))
                ),
            );
        }
        Ok(Term::call(own, parts))
    }

    /// The recursion of a triangle takes what is outside it for 0.
    fn within_triangle(&self, name: &str, arity: usize, body: String) -> String {
        let is_triangle = name == "T" && arity == 2 && self.facts.is_array && !self.facts.is_by_antidiagonals;
        if is_triangle { format!("if(k < 0 || k > n || n < 0, 0, {body})") } else { body }
    }

    /// A call through another name, which counts as a step.
    fn expand_call(&mut self, name: &str, parts: Vec<Term>) -> Result<Term> {
        let names = (0..parts.len()).map(|place| place.to_string());
        self.with(
            names.clone().zip(parts).collect(),
            &Term::call(name, names.map(Term::name).collect::<Vec<_>>()),
        )
    }

    fn loop_of(&mut self, kind: Loop, variable: &str, parts: &[Term]) -> Result<Term> {
        let is_free = |name: &String| {
            !["n", "x", "a", "I"].contains(&&name[..]) && self.scope.iter().all(|(_, value)| !value.has(name))
        };
        let fresh = [variable.to_owned()]
            .into_iter()
            .chain((1..).map(|number| format!("{variable}{number}")))
            .find(is_free);
        let own = if matches!(kind, Loop::Coefficient | Loop::Root { .. }) {
            "x".into()
        } else {
            fresh.unwrap_or_default()
        };
        let (body, limits) = parts.split_last().ok_or_else(|| unknown(variable))?;
        if kind == Loop::Coefficient && self.scope.iter().any(|(_, value)| value.has("x")) {
            return Err(Error::syntax("zeckon reads no coefficient inside a series"));
        }
        let mut parts = limits.iter().map(|limit| self.expand(limit)).collect::<Result<Vec<_>>>()?;
        parts.push(self.with(vec![(variable.into(), Term::name(&own))], body)?);
        let is_endless_series =
            matches!(kind, Loop::Sum | Loop::Product) && parts.len() == 2 && parts[1].has("x");
        if is_endless_series {
            series::truncated(kind, own, parts)
        } else {
            Ok(Term { head: Head::Loop(kind, own), parts })
        }
    }
}
