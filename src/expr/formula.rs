//! [`Formula`]: a program that gives an integer for each `n`.

use std::io;
use std::str::FromStr;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::effects::Effects;
use super::eval::{Machine, Route, run_statements};
use super::subject::Subjects;
use super::tree::{FunctionId, Tree};
use super::{Goal, Notation, Value, parse};
use crate::{Error, Int, Result, context};

/// An expression in the variable `n`, or a program with a function `a(n)`, whose values are integers.
///
/// ```
/// # use zeckon::expr::Formula;
/// let formula: Formula = "floor(n*sqrt(7))".parse()?;
/// assert_eq!(formula.at(&100.into())?, 264);
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Debug)]
pub struct Formula {
    pub(crate) tree: Arc<Tree>,
    pub(crate) subjects: Subjects,
    /// The machines that no call is using.
    idle: Mutex<Vec<Machine>>,
    /// The outcome of [`Self::prepare`] on the fastest route.
    prepared: Arc<OnceLock<(Vec<Value>, Option<Value>)>>,
}

impl Formula {
    /// Reads `text` in a `notation`, or else in the one that it shows.
    ///
    /// # Errors
    /// If it is no program, or has two readings.
    pub fn parse(text: &str, notation: Option<Notation>) -> Result<Self> {
        let mut tree = parse(text, notation, Goal::Sequence)?;
        Ok(Self::new(Subjects::of(&mut tree)?, tree))
    }

    fn new(subjects: Subjects, tree: Tree) -> Self {
        Self { subjects, tree: tree.into(), idle: Mutex::default(), prepared: Arc::default() }
    }

    /// Reads a program that zeckon wrote, so its errors mark no text. The terms are those of `function`, if it is named.
    pub(crate) fn generated(text: &str, function: Option<&str>) -> Result<Self> {
        let mut tree = parse(text, Some(Notation::Gp), Goal::Sequence).map_err(Error::without_span)?;
        let subjects = function.and_then(|name| Subjects::of_function(&mut tree, name));
        let subjects = subjects.map_or_else(|| Subjects::of(&mut tree), Ok)?;
        tree.nodes.iter_mut().for_each(|node| node.span = 0..0);
        Ok(Self::new(subjects, tree))
    }

    /// The value at `n`. The parts that do not depend on `n` are computed once, and remembered values are kept.
    ///
    /// # Errors
    /// As [`Expr::int`](super::Expr::int).
    pub fn at(&self, n: &Int) -> Result<Int> {
        let term = self.value_at(n)?.into_real().and_then(crate::real::Real::into_int);
        term.map_err(|error| {
            self.subjects
                .terms
                .into_iter()
                .fold(error, |error, function| self.tree.locate(error, self.tree[function].body))
        })
    }

    pub(crate) fn value_at(&self, n: &Int) -> Result<Value> {
        let (tree, Some(function)) = (&*self.tree, self.subjects.terms) else {
            let value = if self.is_constant() { self.prepare(Route::Fastest)?.1 } else { None };
            return value.ok_or_else(has_no_terms);
        };
        // The work may use the thread pool, whose threads may call back here, so it must not run under the lock.
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop();
        let mut machine = match kept {
            Some(machine) => machine,
            None => machine_for(tree, self.prepare(Route::Fastest)?.0, function, Route::Fastest)?,
        };

        let value = context::max_digits()
            .check(n)
            .and_then(|()| machine.call(tree, &[n.clone().into()], &mut io::sink()));
        idle().push(machine);
        let value = value?;
        value.check().map(|()| value).map_err(|error| tree.locate(error, tree[function].body))
    }

    /// The global variables that `function` changes, if a call may read what an earlier one left in them.
    pub(crate) fn carried_globals(&self, function: FunctionId) -> Result<Vec<usize>> {
        let (globals, body) = (self.prepare(Route::Fastest)?.0, self.tree[function].body);
        self.tree.with_stack(|| {
            let effects = Effects::of(&self.tree, &globals, body);
            let carries = self.tree.main != Some(function) && effects.may_read_old_values(body);
            Ok(effects.changed.keys().copied().filter(|_| carries).collect())
        })
    }

    /// Whether the terms depend on the order in which they are computed, as far as the text shows.
    pub(crate) fn needs_order(&self) -> Result<bool> {
        self.subjects.terms.map_or(Ok(false), |function| Ok(!self.carried_globals(function)?.is_empty()))
    }

    /// Runs the statements that have no variable, and returns the global variables and the value of a last expression.
    pub(crate) fn prepare(&self, route: Route) -> Result<(Vec<Value>, Option<Value>)> {
        let kept = (route == Route::Fastest).then_some(&self.prepared);
        if let Some(prepared) = kept.and_then(|kept| kept.get()) {
            return Ok(prepared.clone());
        }
        let (last, mut globals) = (self.subjects.last, Vec::new());
        let statements: Vec<_> = self.tree.setup.iter().copied().chain(last).collect();
        let value = run_statements(&self.tree, &statements, &mut globals, route, &mut io::sink())?;
        let prepared = (globals, last.map(|_| value));
        Ok(kept.map_or(prepared.clone(), |kept| kept.get_or_init(|| prepared).clone()))
    }

    /// Whether the last expression has no variable, and the program no function that could be meant instead.
    pub(crate) fn is_constant(&self) -> bool {
        self.subjects.last.is_some() && self.tree.definitions.is_empty()
    }
}

/// A machine for one of a program's subjects. A last expression starts afresh for each term, as it would if it were
/// written out with that number for `n`.
pub(crate) fn machine_for(
    tree: &Tree,
    globals: Vec<Value>,
    function: FunctionId,
    route: Route,
) -> Result<Machine> {
    let machine = Machine::for_function(tree, globals, function, route)?;
    Ok(if tree.main == Some(function) { machine.starting_afresh() } else { machine })
}

pub(crate) fn has_no_terms() -> Error {
    const HINT: &str = "a sequence is a formula in n, a function a(n), a set is(k), an array T(n, k), a function list(lim), or a loop that prints its terms";
    Error::syntax("the program has no last expression in n and no function a(n)").with_hint(HINT)
}

impl Clone for Formula {
    fn clone(&self) -> Self {
        Self {
            tree: self.tree.clone(),
            subjects: self.subjects,
            idle: Mutex::default(),
            prepared: self.prepared.clone(),
        }
    }
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}
