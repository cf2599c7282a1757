//! [`Formula`]: a program that gives an integer for each `n`.

use std::io;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};

use super::eval::{Machine, Route, run_setup};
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
}

impl Formula {
    /// Reads `text` in a `notation`, or else in the one that it shows.
    ///
    /// # Errors
    /// If it is no program, or has two readings.
    pub fn parse(text: &str, notation: Option<Notation>) -> Result<Self> {
        let mut tree = parse(text, notation, Goal::Sequence)?;
        Ok(Self { subjects: Subjects::of(&mut tree)?, tree: tree.into(), idle: Mutex::default() })
    }

    /// The value at `n`. The parts that do not depend on `n` are computed once, and remembered values are kept.
    ///
    /// # Errors
    /// As [`Expr::int`](super::Expr::int).
    pub fn at(&self, n: &Int) -> Result<Int> {
        let (tree, function) =
            (&*self.tree, self.subjects.terms.or(self.constant()).ok_or_else(has_no_terms)?);
        // The work may use the thread pool, whose threads may call back here, so it must not run under the lock.
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop();
        let mut machine = match kept {
            Some(machine) => machine,
            None => machine_for(tree, run_setup(tree, Route::Fastest)?, function, Route::Fastest)?,
        };
        let arguments = &[n.clone().into()][..tree[function].arity()];
        let value =
            context::max_digits().check(n).and_then(|()| machine.call(tree, arguments, &mut io::sink()));
        idle().push(machine);
        let value = value?;
        let term = value.check().and_then(|()| value.into_real()?.into_int());
        term.map_err(|error| tree.locate(error, tree[function].body))
    }

    /// The last expression, if it has no variable and the program has no function that could be meant instead.
    pub(crate) fn constant(&self) -> Option<FunctionId> {
        self.subjects.last.filter(|_| self.tree.definitions.is_empty())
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
    Error::syntax("the program has no last expression in n and no function a(n)")
.with_hint("a sequence is a formula in n, a function a(n), a set is(k), an array T(n, k), or a loop that prints its terms")
}

impl Clone for Formula {
    fn clone(&self) -> Self {
        Self { tree: self.tree.clone(), subjects: self.subjects, idle: Mutex::default() }
    }
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}
