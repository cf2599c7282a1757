//! Chooses how a sequence's terms are computed.

use std::io;

use super::continued::{Continued, FEWEST_TERMS, Functions, start_of};
use super::job::Script;
use super::listed::Listed;
use super::members::Members;
use super::one_by_one::{Compiled, OneByOne, Origin};
use super::parts::Parts;
use super::printed::Printed;
use super::run::{Run, Source};
use super::{Definition, ReadingOrder, Sequence};
use crate::catalogue::antidiagonal_cell;
use crate::expr::tree::Tree;
use crate::expr::{Formula, Machine, Route, Value, has_no_terms};
use crate::{Error, Int, Result, Setting, context};

/// A source that is chosen when its first terms are asked for, since a program's setup can take long or fail.
pub(super) struct Deferred {
    sequence: Sequence,
    chosen: Option<Box<dyn Source>>,
    end: Option<Int>,
}

impl Deferred {
    pub fn new(sequence: Sequence) -> Self {
        Self { sequence, chosen: None, end: None }
    }

    fn source(&mut self) -> Result<&mut Box<dyn Source>> {
        Ok(match &mut self.chosen {
            Some(source) => source,
            none => {
                let source = none.insert(choose(&self.sequence)?);
                self.end.iter().for_each(|end| source.expect_end(end));
                source
            }
        })
    }
}

impl Source for Deferred {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        self.source()?.fill(first, count, run)
    }

    fn expect_end(&mut self, end: &Int) {
        self.end = Some(end.clone());
    }

    fn first_index(&mut self) -> Result<Option<i64>> {
        self.source()?.first_index()
    }

    fn ending(&self) -> &'static str {
        self.chosen.as_ref().map_or("", |source| source.ending())
    }

    fn has_started(&self) -> bool {
        self.chosen.is_some()
    }

    fn has_second_route(&self) -> bool {
        self.chosen.as_ref().is_some_and(|source| source.has_second_route())
    }

    fn is_steady(&self) -> bool {
        self.chosen.as_ref().is_some_and(|source| source.is_steady())
    }
}

fn choose(sequence: &Sequence) -> Result<Box<dyn Source>> {
    let formula = sequence.formula()?;
    let subjects = formula.as_ref().map(|formula| formula.subjects).unwrap_or_default();
    if sequence.least.is_some() && (subjects.members.is_none() || sequence.order.is_some()) {
        return Err(Error::domain(
            "a least member can be given only for a set, which a function is(k) defines",
        ));
    }
    if sequence.order.is_some() && subjects.array.is_none() {
        return Err(Error::domain("a reading order needs a function of two arguments, such as T(n, k)"));
    }
    if sequence.expansion.is_some() && (subjects.last.is_none() || sequence.order.is_some()) {
        return Err(Error::domain("an expansion needs a constant, such as log(phi)"));
    }
    let formula = match (formula, &sequence.definition) {
        (Some(formula), _) => formula,
        (None, Definition::Renumbered(renumbering)) => return Ok(renumbering.source(sequence)),
        (None, _) => {
            return Ok(Box::new(OneByOne::of_entry(
                sequence.entry().expect("a program has a formula"),
                sequence,
            )));
        }
    };
    let (offset, route) = (sequence.offset, sequence.route);
    if sequence.order.is_none()
        && sequence.least.is_none()
        && let Some(source) = without_function(sequence, &formula)?
    {
        return Ok(source);
    }
    let compiled = |function| {
        Compiled::new(&formula, function, route)
            .map(|own| sequence.origin.iter().cloned().fold(own, Compiled::called_from))
    };
    match (
        sequence.order.zip(subjects.array),
        subjects.terms.filter(|_| sequence.least.is_none()),
        subjects.members,
    ) {
        (Some((order, function)), ..) => {
            let term = move |machine: &mut Machine, tree: &Tree, n: &Value| {
                let (row, column) = antidiagonal_cell(&(n.to_int()? - offset));
                let (n, k) = match order {
                    ReadingOrder::Rows => (&row + column - 1, row),
                    ReadingOrder::Antidiagonals => (row, column),
                };
                machine.call(
                    tree,
                    &[n, k].map(|from_one| Value::from(from_one + offset - 1)),
                    &mut io::sink(),
                )
            };
            Ok(Box::new(
                compiled(function)?
                    .called_from(Origin::at(offset))
                    .one_by_one(sequence.max_term_digits, term)?,
            ))
        }
        (None, Some(function), _) => compiled(function)?.values(sequence.max_term_digits, false),
        (None, None, Some(function)) => {
            if sequence.is_zero_open && sequence.least.is_none() && compiled(function)?.holds_at_zero() {
                return Err(Error::syntax(
                    "the condition holds for 0, and the line does not say whether 0 counts",
                )
                .with_setting(Setting::Least));
            }
            let least = sequence.least.clone().unwrap_or_else(|| subjects.start.unwrap_or(1).into());
            Ok(Box::new(Members::new(compiled(function)?, least, offset)?))
        }
        (None, None, None) if subjects.array.is_some() => {
            Err(Error::domain("a function of two arguments needs an order in which to read its values")
                .with_setting(Setting::ReadingOrder))
        }
        (None, None, None) => Err(has_no_terms()),
    }
}

/// The source, unless the terms are the values of a function or the members of a set.
fn without_function(sequence: &Sequence, formula: &Formula) -> Result<Option<Box<dyn Source>>> {
    /// How many terms of a list, up to which bound, show whether the function `a` gives it.
    const SAMPLE: (usize, i64) = (12, 64);
    let (Formula { tree, subjects, .. }, offset, route) = (formula, sequence.offset, sequence.route);
    let all = Script { tree: tree.clone(), statements: tree.statements().collect(), route };
    let mut script = all.clone();
    script.statements.truncate(all.statements.len() - usize::from(subjects.is_list_called));
    let continued = |own: Box<dyn Source>| -> Option<Box<dyn Source>> {
        let functions = Functions { formula: formula.clone(), route, script: script.clone() };
        Some(if subjects.terms.or(subjects.members).or(subjects.list).is_some() {
            Box::new(Continued::new(own, functions))
        } else {
            own
        })
    };
    if subjects.is_printed {
        return Ok(continued(Box::new(Printed::new(all, offset))));
    } else if let Some(value) = formula.prepare(route)?.1 {
        if let Some(expansion) = sequence.expansion {
            return Ok(Some(Box::new(Parts::expansion(value.into_real()?, expansion)?)));
        } else if let Some(parts) = Parts::of(value.clone(), offset)? {
            let Some((function, start)) = function_that_gives(&value, formula, offset, route)? else {
                return Ok(continued(Box::new(parts)));
            };
            let values = function.called_from(Origin::at(start)).values(sequence.max_term_digits, false)?;
            return Ok(Some(Box::new(Starting(values, start))));
        } else if formula.is_constant() {
            let hint =
                "the index is n; without it, take an expansion of a real constant, or Vec of a polynomial";
            let value = value.whole().map_err(|error| error.with_hint(hint))?;
            return Ok(Some(Box::new(Constant(value))));
        }
    }
    let Some(list) = subjects.list else { return Ok(None) };
    let listed = || Listed::new(script.clone(), list, offset);
    if let Some(function) = subjects.terms.filter(|_| !subjects.are_helpers[0]) {
        let terms = listed()
            .sample(SAMPLE.0, SAMPLE.1)
            .map(<[_]>::to_vec)
            .or_else(|_| context::check().map(|()| Vec::new()))?;
        let function = Compiled::continuing(formula, function, route)?;
        // A list may also have one more term in front.
        let start = match start_of(&function, offset, &terms)? {
            None if terms.len() > 3 => start_of(&function, offset, &terms[1..])?,
            start => start,
        };
        if let Some(start) = start {
            return function.called_from(Origin::at(start)).values(sequence.max_term_digits, false).map(Some);
        }
    }
    Ok(Some(Box::new(listed())))
}

/// The function `a`, and the index from which it gives the elements of a `vector`, if it does.
fn function_that_gives(
    vector: &Value,
    formula: &Formula,
    offset: i64,
    route: Route,
) -> Result<Option<(Compiled, i64)>> {
    let terms = vector.as_slice().and_then(|all| all.iter().map(Value::as_int).collect::<Option<Vec<_>>>());
    let Some((function, terms)) = formula
        .subjects
        .terms
        .filter(|_| !formula.subjects.are_helpers[0])
        .zip(terms.filter(|terms| terms.len() >= FEWEST_TERMS))
    else {
        return Ok(None);
    };
    let function = Compiled::continuing(formula, function, route)?;
    Ok(start_of(&function, offset, &terms)?.map(|start| (function, start)))
}

/// The values of a function, and the index at which a table of them starts.
struct Starting(Box<dyn Source>, i64);

impl Source for Starting {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        self.0.fill(first, count, run)
    }

    fn first_index(&mut self) -> Result<Option<i64>> {
        Ok(Some(self.1))
    }

    fn expect_end(&mut self, end: &Int) {
        self.0.expect_end(end);
    }

    fn has_second_route(&self) -> bool {
        self.0.has_second_route()
    }

    fn is_steady(&self) -> bool {
        self.0.is_steady()
    }
}

/// One number again and again.
struct Constant(Value);

impl Source for Constant {
    fn fill(&mut self, _first: &Int, count: usize, run: &mut Run) -> Result<()> {
        run.set(vec![self.0.clone(); count])
    }
}
