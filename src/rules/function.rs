//! A function of a program, which can be both evaluated and lowered.

use std::io;
use std::sync::{Mutex, PoisonError};

use crate::expr::effects::Effects;
use crate::expr::graph::{Graph, Id, Lowering, Mode};
use crate::expr::tree::{Fold, FunctionId, Kind, NodeId, Tree};
use crate::expr::{self, Goal, Machine, Notation, Route, Value};
use crate::{Error, Result};

#[derive(Debug)]
pub(super) struct Function {
    pub tree: Tree,
    pub arity: usize,
    id: FunctionId,
    globals: Vec<Value>,
    /// The machines that no call is using.
    idle: Mutex<Vec<Machine>>,
}

/// A function's graph, its parameters and its value.
#[derive(Clone, Debug)]
pub(super) struct Lowered(pub Graph, pub Vec<Id>, pub Id);

impl Function {
    /// The function `name` of the program `text`.
    pub fn new(text: &str, notation: Option<Notation>, name: &str) -> Result<Self> {
        // As in a statement, && and || need brackets between them.
        let tree = expr::parse(text, notation, Goal::Statement)?;
        let found = tree.definitions.iter().find(|&(&global, _)| tree.globals[global] == name);
        let &id = found.ok_or_else(|| Error::syntax(format!("the program defines no function {name}")))?.1;
        let globals = expr::run_setup(&tree, Route::Fastest)?;
        if let Some(node) = Effects::of(&tree, &globals, tree[id].body).first_outside_change() {
            return Err(tree.locate(Error::domain("a rule cannot print, or change a global variable"), node));
        }
        Ok(Self { arity: tree[id].arity(), tree, id, globals, idle: Mutex::default() })
    }

    pub fn call(&self, arguments: &[Value]) -> Result<Value> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop();
        let mut machine = kept.map_or_else(
            || Machine::for_function(&self.tree, self.globals.clone(), self.id, Route::Fastest),
            Ok,
        )?;
        let value = machine.call(&self.tree, arguments, &mut io::sink());
        idle().push(machine);
        value
    }

    /// A call or a loop that the graph cannot express becomes a variable of its own. If that is not enough, so does the value.
    pub fn lowered(&self) -> Result<Lowered> {
        let effects = Effects::of(&self.tree, &self.globals, self.tree[self.id].body);
        let lower = |opaque: &[NodeId]| {
            let mut lowering =
                Lowering::new(&self.tree, &effects, Mode::Thorough, |what| Error::domain(what))
                    .keeping_recursion();
            let inputs: Vec<Id> = (0..self.arity).map(|_| lowering.graph.variable()).collect();
            lowering.leaves = opaque.iter().map(|&node| (node, lowering.graph.variable())).collect();
            let value = lowering.function(self.id, &inputs).map_err(|_| lowering.graph.variable());
            (value.is_ok(), Lowered(lowering.graph, inputs, value.unwrap_or_else(|unknown| unknown)))
        };
        let is_opaque = |&node: &NodeId| {
            let (kind, summary) = (&self.tree[node].kind, effects.summary(node));
            let is_loop =
                matches!(kind, Kind::Count { fold, .. } | Kind::Each { fold, .. } if *fold != Fold::Discard);
            (is_loop || matches!(kind, Kind::Invoke(..) | Kind::Call(..) | Kind::Entry(..)))
                && !summary.jumps()
                && summary.written().next().is_none()
        };
        let lowered = match lower(&[]) {
            (true, lowered) => lowered,
            (false, _) => {
                lower(&self.tree.descendants(self.tree[self.id].body).filter(is_opaque).collect::<Vec<_>>()).1
            }
        };
        crate::context::check().map(|()| lowered)
    }
}
