//! Exact evaluation. A tree is compiled to instructions for a register machine, whose stack is on the heap.
//!
//! Integers stay in machine words for as long as they fit. Pure functions remember their values, a linear recurrence
//! jumps to a far term, and long sums and quantifiers go to [`automatic`](super::automatic).

mod code;
mod compile;
mod constant;
mod control;
mod effects;
mod exact;
mod execute;
mod machine;
mod memo;
mod recurrence;
mod survey;

use std::io::{self, Write};

pub(crate) use machine::Machine;

use super::Value;
use super::tree::{FunctionId, NodeId, Tree, Variable};
use crate::{Result, context};

/// Calls `work` within a limit under which a value costs next to nothing. Such values are computed ahead, and with no
/// survey.
pub(super) fn cheaply<T>(work: impl FnOnce() -> T) -> T {
    context::with_max_digits(context::max_digits().at_most(5000), work)
}

/// Which routes an evaluation may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    Fastest,
    /// Each operation is done as it is written, on [`Int`](crate::Int) and [`Real`](crate::real::Real).
    Plain,
}

/// A place in a running program: a function, and the values of the variables.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub tree: &'a Tree,
    pub globals: &'a [Value],
    pub function: FunctionId,
    /// There may be fewer than the function has.
    pub locals: &'a [Value],
}

impl<'a> Scope<'a> {
    /// The value of `variable`, if it has one.
    pub fn get(&self, variable: Variable) -> Option<&'a Value> {
        match variable {
            Variable::Local(local) => self.locals.get(local),
            Variable::Global(global) => self.globals.get(global),
        }
        .filter(|value| value.is_set())
    }

    /// The value of a node of the function. What it assigns or prints is dropped.
    pub fn evaluate(self, node: NodeId) -> Result<Value> {
        Evaluator::new(self, node, &[])?.call(&[])
    }
}

/// A node that is compiled once, for many values of some local variables.
pub(crate) struct Evaluator<'a> {
    tree: &'a Tree,
    machine: Machine,
    locals: Vec<Value>,
    parameters: Vec<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(scope: Scope<'a>, node: NodeId, parameters: &[usize]) -> Result<Self> {
        let mut locals = scope.locals.to_vec();
        locals.resize(scope.tree[scope.function].locals.len(), Value::UNSET);
        let machine = Machine::for_node(scope.tree, scope.globals.to_vec(), scope.function, node)?;
        Ok(Self { tree: scope.tree, machine, locals, parameters: parameters.to_vec() })
    }

    /// The value when the parameters are `arguments`.
    pub fn call(&mut self, arguments: &[Value]) -> Result<Value> {
        for (&parameter, argument) in self.parameters.iter().zip(arguments) {
            self.locals[parameter] = argument.clone();
        }
        self.machine.call(self.tree, &self.locals, &mut io::sink())
    }
}

/// Runs the tree's setup, with what it prints dropped, and returns the global variables.
pub(crate) fn run_setup(tree: &Tree) -> Result<Vec<Value>> {
    run_setup_by(tree, Route::Fastest)
}

pub(crate) fn run_setup_by(tree: &Tree, route: Route) -> Result<Vec<Value>> {
    let mut globals = Vec::new();
    run_statements(tree, &tree.setup, &mut globals, route, &mut io::sink()).map(|_| globals)
}

/// Calls each of `statements` in turn, and returns the value of the last.
///
/// Each is compiled just before it runs, so that the variables which it does not change are constants.
pub(super) fn run_statements(
    tree: &Tree,
    statements: &[FunctionId],
    globals: &mut Vec<Value>,
    route: Route,
    out: &mut dyn Write,
) -> Result<Value> {
    globals.resize(tree.globals.len(), Value::UNSET);
    let mut value = Value::ZERO;
    for &statement in statements {
        // A value that is kept would be shared, and the next statement would copy it to change it.
        drop(value);
        let mut machine = Machine::for_function(tree, globals.clone(), statement, route)?;
        globals.clear();
        let outcome = context::Context::current().run(|| machine.call(tree, &[], out));
        *globals = machine.into_globals(tree);
        value = outcome?;
    }
    Ok(value)
}
