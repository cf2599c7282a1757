//! Exact evaluation. A tree is compiled to instructions for a register machine, whose stack is on the heap.
//!
//! Integers stay in machine words for as long as they fit. Pure functions remember their values, a linear recurrence
//! jumps to a far term, and long sums and quantifiers go to [`automatic`](super::automatic).

mod code;
mod compile;
mod constant;
mod control;
mod exact;
mod execute;
mod in_words;
mod invariants;
mod jump;
mod machine;
mod memo;
mod quick;
mod resume;
mod survey;
mod tabulated;
mod variables;

use std::io::{self, Write};
use std::time::Duration;

pub(crate) use machine::Machine;

use super::Value;
use super::tree::{FunctionId, NodeId, Tree, Variable};
use crate::{Result, context};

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
        Evaluator::new(self, node, Vec::new())?.run(&mut self.locals.to_vec())
    }

    /// About how many jumps and calls `node` takes with this `value` in a `local` variable, if they are few and quick.
    ///
    /// The program might never compute that, so it gets little time.
    pub fn steps_of(self, node: NodeId, local: usize, value: Value) -> Option<u64> {
        const TIME: Duration = Duration::from_millis(20);
        // That platform has no clock.
        (!cfg!(target_family = "wasm")).then_some(())?;
        let (mut machine, mut locals) = (Machine::for_node(self, node, &[]).ok()?, self.locals.to_vec());
        (*locals.get_mut(local)?, machine.most_steps) = (value, Some(1 << 15));
        let trial = || super::builtins::cheaply(|| machine.call(self.tree, &locals, &mut io::sink()));
        context::within(TIME, trial).ok()?.ok().map(|_| machine.steps + 1)
    }
}

/// A node that is compiled once, for many values of the local variables.
pub(super) struct Evaluator<'a> {
    tree: &'a Tree,
    machine: Machine,
    /// The local variables whose new values are wanted.
    results: Vec<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(scope: Scope<'a>, node: NodeId, results: Vec<usize>) -> Result<Self> {
        Ok(Self { tree: scope.tree, machine: Machine::for_node(scope, node, &results)?, results })
    }

    pub fn run(&mut self, locals: &mut [Value]) -> Result<Value> {
        let value = self.machine.call(self.tree, locals, &mut io::sink())?;
        self.results
            .iter()
            .zip(self.machine.results(self.tree))
            .for_each(|(&local, new)| locals[local] = new.clone());
        Ok(value)
    }
}

/// Runs the tree's setup, with what it prints dropped, and returns the global variables.
pub(crate) fn run_setup(tree: &Tree, route: Route) -> Result<Vec<Value>> {
    let mut globals = Vec::new();
    run_statements(tree, &tree.setup, &mut globals, route, &mut io::sink()).map(|_| globals)
}

/// Calls each of `statements` in turn, and returns the value of the last.
///
/// Each is compiled just before it runs, so that the variables which it does not change are constants.
pub(crate) fn run_statements(
    tree: &Tree,
    statements: &[FunctionId],
    globals: &mut Vec<Value>,
    route: Route,
    out: &mut dyn Write,
) -> Result<Value> {
    tree.start(globals);
    let mut value = Value::ZERO;
    for &statement in statements {
        // A value that is kept would be shared, and the next statement would copy it to change it.
        drop(value);
        let machine = Machine::for_function(tree, globals.clone(), statement, route)?;
        globals.clear();
        value = Running { machine, count: tree.globals.len(), globals }.machine.call(tree, &[], out)?;
    }
    Ok(value)
}

/// Hands the global variables back however a statement ends, so that a prompt keeps them after Ctrl-C.
struct Running<'a> {
    machine: Machine,
    count: usize,
    globals: &'a mut Vec<Value>,
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.machine.restore(0);
        self.globals.extend(self.machine.registers.drain(..self.count));
    }
}
