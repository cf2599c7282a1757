//! [`Formula`], and the rules that say which of a program's functions gives its terms.

use std::io;
use std::str::FromStr;
use std::sync::{Arc, Mutex, PoisonError};

use super::builtins::Builtin;
use super::eval::{Machine, Route, run_setup};
use super::tree::{FunctionId, Kind, NodeId, Tree, Variable};
use super::{Dialect, parse};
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
    tree: Arc<Tree>,
    /// The machines that no call is using.
    idle: Mutex<Vec<Machine>>,
}

impl Formula {
    /// The value at `n`. The parts that do not depend on `n` are computed once, and remembered values are kept.
    ///
    /// # Errors
    /// As [`Expr::int`](super::Expr::int).
    pub fn at(&self, n: &Int) -> Result<Int> {
        let (tree, function) = (&*self.tree, self.term_function().ok_or_else(|| self.has_no_terms())?);
        // The work may use the thread pool, whose threads may call back here, so it must not run under the lock.
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop();
        let mut machine = match kept {
            Some(machine) => machine,
            None => Machine::for_function(tree, run_setup(tree)?, function, Route::Fastest)?,
        };
        let value = context::max_digits()
            .check(n)
            .and_then(|()| machine.call(tree, &[n.clone().into()], &mut io::sink()));
        idle().push(machine);
        let value = value?;
        let term = value.check().and_then(|()| value.into_real()?.into_int());
        term.map_err(|error| tree.locate(error, tree[function].body))
    }

    pub(crate) fn tree(&self) -> &Arc<Tree> {
        &self.tree
    }

    /// The user's functions that can be called with `arity` arguments, and have a value.
    fn defined(&self, arity: usize) -> impl Iterator<Item = (&str, FunctionId)> {
        let functions = self.tree.functions.iter().zip((0..).map(FunctionId));
        let own = functions.filter(move |(function, _)| function.arity == arity && function.is_users);
        own.filter(|&(_, id)| self.tree.has_value(id)).map(|(function, id)| (function.name.as_str(), id))
    }

    /// The function with the first of `names` that one has, or else the only one whose name `fits`.
    fn choose(&self, arity: usize, names: &[&str], fits: impl Fn(&str) -> bool) -> Option<FunctionId> {
        let named = names.iter().find_map(|wanted| self.defined(arity).find(|(name, _)| name == wanted));
        let fitting: Vec<_> = self.defined(arity).filter(|(name, _)| fits(name)).collect();
        named.or(if let [only] = fitting[..] { Some(only) } else { None }).map(|(_, function)| function)
    }

    /// The last expression, or else `a`. Without a set or an array, the only function will do, or the only A-number.
    pub(crate) fn term_function(&self) -> Option<FunctionId> {
        self.tree.main.or_else(|| self.choose(1, &["a"], |_| false)).or_else(|| {
            let is_other =
                self.membership_function().is_some() || self.choose(2, &["T"], |_| false).is_some();
            let by_number = self.choose(1, &[], |name| crate::catalogue::named(name).is_some());
            by_number.or_else(|| self.choose(1, &[], |_| true)).filter(|_| !is_other)
        })
    }

    /// `is`, `isok`, or a name such as `isA000201`.
    pub(crate) fn membership_function(&self) -> Option<FunctionId> {
        self.choose(1, &["is", "isok", "ok"], |name| name.starts_with("isA") || name.starts_with("is_A"))
    }

    pub(crate) fn array_function(&self) -> Option<FunctionId> {
        self.choose(2, &["T", "a"], |_| true)
    }

    pub(crate) fn has_no_terms(&self) -> Error {
        Error::syntax("the program has no last expression in n and no function a(n)")
            .with_hint("a sequence is a formula in n, a function a(n), a set is(k) or an array T(n, k); `zeckon run` is for a program that prints its terms")
    }

    /// Whether it has vectors and ends in an expression that does not use `n`.
    pub(crate) fn may_be_a_vector(&self) -> bool {
        let uses_index = |node: NodeId| matches!(self.tree[node].kind, Kind::Variable(Variable::Local(0)));
        self.tree.has_vector
            && self.tree.main.is_some_and(|main| !self.tree.descendants(self.tree[main].body).any(uses_index))
    }

    /// Whether it is `weight(n)` and nothing else.
    pub(crate) fn is_weight(&self) -> bool {
        let kinds: Vec<&Kind> = self.tree.nodes.iter().take(3).map(|node| &node.kind).collect();
        self.term_function().is_some()
            && matches!(kinds[..], [Kind::Variable(Variable::Local(0)), Kind::Apply(Builtin::Weight, _)])
    }
}

impl Clone for Formula {
    fn clone(&self) -> Self {
        Self { tree: self.tree.clone(), idle: Mutex::default() }
    }
}

impl FromStr for Formula {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self { tree: Arc::new(parse(text, Dialect::Formula)?), idle: Mutex::default() })
    }
}
