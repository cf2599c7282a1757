//! Reads the expressions and calls of a tree as a [`Graph`]. Branches and loops are in [`statements`](super::statements).

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Graph, Id, Op};
use crate::expr::builtins::Floats;
use crate::expr::effects::Effects;
use crate::expr::tree::{FunctionId, Kind, NodeId, Origin, Tree, Variable};
use crate::expr::{Builtin, Scope, Value};
use crate::{Error, ErrorKind, Result, context};

/// What is done with the parts of a program that depend on no input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// Operations on short constants are done. Nothing that could take long is.
    Quick,
    /// Calls and loops are evaluated too.
    Thorough,
    /// Nothing is computed, and each step of the user's text is marked by [`Op::Written`]. Loops are refused.
    AsWritten,
}

/// The values of the variables. A local variable that is missing has none, and a global one has its first.
pub(super) type Variables = FxHashMap<Variable, Id>;

pub(crate) struct Lowering<'a> {
    pub graph: Graph,
    pub(super) tree: &'a Tree,
    pub(super) effects: &'a Effects<'a>,
    pub(super) mode: Mode,
    /// Makes the error for something that the graph cannot express, such as "a loop".
    refusal: fn(&str) -> Error,
    /// Nodes of the tree whose values are given.
    pub leaves: FxHashMap<NodeId, Id>,
    pub(super) variables: Variables,
    /// The values that the current branch has computed and may not use.
    pub(super) evaluated: Vec<Id>,
    /// The functions that are being written out, the innermost last.
    functions: Vec<FunctionId>,
    /// The functions that have been found to call themselves, if each call of one is to stay a call.
    recursive: Option<IndexSet<FunctionId>>,
    /// How many more nodes may be read. Writing out calls could otherwise take exponential time.
    budget: usize,
}

impl<'a> Lowering<'a> {
    /// The most nodes that are read in [`Mode::Thorough`].
    pub const MOST_NODES: usize = 200_000;

    pub fn new(tree: &'a Tree, effects: &'a Effects<'a>, mode: Mode, refusal: fn(&str) -> Error) -> Self {
        let graph = Graph { keeps_constants: mode == Mode::AsWritten, ..Graph::default() };
        let budget = if mode == Mode::Thorough { Self::MOST_NODES } else { 5000 };
        let (leaves, variables, evaluated, functions) = Default::default();
        Self {
            graph,
            tree,
            effects,
            mode,
            refusal,
            leaves,
            variables,
            evaluated,
            functions,
            recursive: None,
            budget,
        }
    }

    /// Leaves each call of a recursive function as an [`Op::Call`], where it would be written out once.
    pub fn keeping_recursion(self) -> Self {
        Self { recursive: Some(IndexSet::new()), budget: Self::MOST_NODES, ..self }
    }

    /// Each function that such a call has, with variables for its inputs, and its body.
    pub fn recursive_bodies(&mut self) -> Vec<(FunctionId, Vec<Id>, Result<Id>)> {
        let mut all = Vec::new();
        while let Some(&function) = self.recursive.as_ref().and_then(|known| known.get_index(all.len())) {
            let inputs: Vec<Id> = (0..self.tree[function].inputs()).map(|_| self.graph.variable()).collect();
            self.functions.clear();
            let body = self.branch(|this| this.written_out(function, &inputs));
            all.push((function, inputs, body));
        }
        all
    }

    pub fn too_long() -> Error {
        Error::limit("this has too many parts once its calls are written out")
    }

    /// Goes on inside the function of `scope`, whose local variables are constants.
    pub fn enter(&mut self, scope: Scope) {
        self.functions.push(scope.function);
        for (local, value) in scope.locals.iter().enumerate().filter(|(_, value)| value.is_set()) {
            self.set(Variable::Local(local), value.clone());
        }
    }

    pub fn set(&mut self, variable: Variable, value: Value) {
        self.variables.insert(variable, self.graph.constant(value));
    }

    /// Makes a local variable stand for any integer.
    pub fn bind(&mut self, local: usize) -> Id {
        let variable = self.graph.variable();
        self.variables.insert(Variable::Local(local), variable);
        variable
    }

    /// The value of a call of `function` with these `inputs`.
    pub fn function(&mut self, function: FunctionId, inputs: &[Id]) -> Result<Id> {
        self.branch(|this| this.call(function, inputs))
    }

    /// The value of `node`, after which its function has nothing more to do.
    pub fn result(&mut self, node: NodeId) -> Result<Id> {
        self.branch(|this| this.body(&[node]))
    }

    pub(super) fn refuse<T>(&self, what: &str) -> Result<T> {
        Err((self.refusal)(what))
    }

    pub(super) fn node(&mut self, node: NodeId) -> Result<Id> {
        let Some(budget) = self.budget.checked_sub(1) else {
            return Err(Self::too_long());
        };
        context::check()?;
        let (span, outer) = (self.tree[node].span.clone(), self.graph.span.clone());
        (self.budget, self.graph.span) = (budget, if span.is_empty() { outer.clone() } else { span });
        let id = self.leaves.get(&node).copied().map_or_else(|| self.read(node), Ok);
        self.graph.span = outer;
        id.map_err(|error| self.tree.locate(error, node))
    }

    pub(super) fn nodes(&mut self, nodes: &[NodeId]) -> Result<Vec<Id>> {
        nodes.iter().map(|&node| self.node(node)).collect()
    }

    /// Marks `value` as what `node` makes of its `operands`, if steps are marked and this is one of the user's.
    pub(super) fn written(&mut self, node: NodeId, value: Id, operands: &[Id]) -> Id {
        let is_step =
            self.mode == Mode::AsWritten && !self.tree[node].span.is_empty() && !operands.contains(&value);
        if is_step { self.graph.add(Op::Written(node), &[&[value], operands].concat()) } else { value }
    }

    pub(super) fn variable(&mut self, variable: Variable) -> Option<Id> {
        let first = if let Variable::Global(global) = variable { self.effects.global(global) } else { None };
        self.variables.get(&variable).copied().or_else(|| Some(self.graph.constant(first?.clone())))
    }

    fn read(&mut self, node: NodeId) -> Result<Id> {
        let tree = self.tree;
        if !matches!(tree[node].kind, Kind::Quantifier { .. })
            && tree[node].kind.is_loop()
            && let Some(value) = self.evaluate(node)?
        {
            return Ok(value);
        }
        match tree[node].kind {
            Kind::Number(ref literal) => {
                let value = self.graph.constant(Value::literal(literal)?);
                Ok(self.written(node, value, &[]))
            }
            Kind::Constant(ref value) => Ok(self.graph.constant(value.clone())),
            Kind::Variable(variable) => {
                let id = self
                    .variable(variable)
                    .map_or_else(|| self.refuse("a variable that has no one value"), Ok)?;
                if self.graph[id].span.is_empty() {
                    self.graph.nodes[id.0].span = tree[node].span.clone();
                }
                Ok(id)
            }
            Kind::Apply(Builtin::Mex, ref arguments) if self.mode == Mode::Thorough => {
                self.evaluate(node)?.map_or_else(|| self.mex(arguments[0]), Ok)
            }
            Kind::Apply(builtin, ref arguments) => {
                let operands = self.nodes(arguments)?;
                let value = self.apply(builtin, &operands)?;
                let is_step = !matches!(builtin, Builtin::IsOmitted | Builtin::IsFunction);
                Ok(if is_step { self.written(node, value, &operands) } else { value })
            }
            Kind::Call(function, ref arguments) => {
                let inputs = self.nodes(arguments)?;
                self.call_at(node, function, &inputs)
            }
            Kind::Invoke(callee, ref arguments) => self.invoke(node, callee, arguments),
            Kind::Closure(function, ref captures) => {
                let captures = self.nodes(captures)?;
                Ok(self.graph.add(Op::Closure(function), &captures))
            }
            Kind::Entry(entry, definition, index) => {
                let (index, offset) = (self.node(index)?, self.graph.constant(entry.offset()));
                if let Some((index, mut walker)) =
                    self.graph.value(index).filter(|_| self.mode == Mode::Thorough).zip(entry.walker())
                {
                    let term =
                        index.to_int().and_then(|n| entry.require_range(&n, 1).and_then(|()| walker(&n)));
                    return self.outcome(term.map(Value::from));
                }
                let Some(function) = definition else {
                    return self.refuse(&format!("{entry}, which has no formula"));
                };
                let index = self.graph.apply(Builtin::Whole, &[index]);
                let is_early = self.graph.apply(Builtin::Less, &[index, offset]);
                let early =
                    self.graph.fail(Error::domain(format!("{entry} starts at n = {}", entry.offset())));
                let term = self.function(function, &[index])?;
                Ok(self.graph.select(is_early, early, term))
            }
            Kind::Round(format, value) => {
                let operands = [self.node(value)?];
                let value = self.graph.add(Op::Round(format), &operands);
                Ok(self.written(node, value, &operands))
            }
            Kind::Assign { target, ref indices, value } if indices.is_empty() => {
                let value = self.node(value)?;
                self.variables.insert(target, value);
                Ok(value)
            }
            Kind::Sequence(ref statements) => {
                let mut values = self.nodes(statements)?;
                let last = values.pop().unwrap_or_else(|| self.graph.constant(0));
                self.evaluated.extend(values);
                Ok(last)
            }
            Kind::If { condition, then, otherwise } => {
                self.choice(node, condition, |this, truth| this.node(if truth { then } else { otherwise }))
            }
            Kind::Connective(connective, left, right) => self.connective(node, connective, left, right),
            Kind::Count { fold, variable, from, to, step: None, body } => {
                self.count(fold, variable, from, to, body)
            }
            Kind::Quantifier { universal, ref variables, body } => {
                let mut operands: Vec<Id> = variables.iter().map(|&local| self.bind(local)).collect();
                operands.push(self.repeated(body, variables)?);
                Ok(self.graph.add(Op::Quantifier { universal }, &operands))
            }
            Kind::Count { .. }
            | Kind::Each { .. }
            | Kind::While { .. }
            | Kind::Until { .. }
            | Kind::Break(_)
            | Kind::Next(_) => self.refuse("this loop"),
            Kind::Assign { .. } | Kind::Change { .. } => self.refuse("a vector that changes"),
            Kind::Save(_) | Kind::Restore(_) => {
                self.refuse("a variable that `local` shares with other functions")
            }
            Kind::Return(_) => self.refuse("a return from inside an expression"),
            Kind::Print { .. } => self.refuse("a statement that prints"),
        }
    }

    fn apply(&mut self, builtin: Builtin, operands: &[Id]) -> Result<Id> {
        let id = self.graph.apply(builtin, operands);
        let classes = || operands.iter().map(|&operand| self.graph[operand].class);
        let depends_on_floats = match builtin {
            Builtin::ShiftLeft | Builtin::ShiftRight if self.mode != Mode::AsWritten => {
                classes().take(1).any(|x| x.may_be_float() && !x.is_float_or_zero())
            }
            _ => builtin.floats() == Floats::Refused && classes().any(|x| x.is_number() && x.may_be_float()),
        };
        match depends_on_floats && self.graph[id].op == Op::Apply(builtin) {
            true => self.refuse(&format!("{} of what may be a float", builtin.name())),
            false => Ok(id),
        }
    }

    fn invoke(&mut self, node: NodeId, callee: NodeId, arguments: &[NodeId]) -> Result<Id> {
        let callee = self.node(callee)?;
        let (function, captures) = match (self.graph[callee].op, self.graph.value(callee).cloned()) {
            (Op::Closure(function), _) => (function, self.graph[callee].operands.to_vec()),
            (_, Some(value)) => {
                let closure = value.callee()?;
                (
                    closure.function,
                    closure.captures().iter().map(|value| self.graph.constant(value.clone())).collect(),
                )
            }
            (_, None) => return self.refuse("a call of a function that varies"),
        };
        let given = self.nodes(arguments)?;
        let given = given
            .into_iter()
            .zip(arguments)
            .map(|(id, &argument)| (!self.tree.is_omitted(argument)).then_some(id));
        let inputs =
            [self.tree[function].complete(given, |value| self.graph.constant(value))?, captures].concat();
        self.call_at(node, function, &inputs)
    }

    /// A function of ours is one step, however it is written.
    fn call_at(&mut self, node: NodeId, function: FunctionId, inputs: &[Id]) -> Result<Id> {
        let value = self.call(function, inputs)?;
        Ok(if self.tree[function].origin == Origin::Library {
            self.written(node, value, inputs)
        } else {
            value
        })
    }

    fn call(&mut self, function: FunctionId, inputs: &[Id]) -> Result<Id> {
        let (tree, values) = (self.tree, inputs.iter().map(|&id| self.graph.value(id).cloned()));
        if let Some(locals) = values.collect::<Option<Vec<_>>>().filter(|_| self.mode == Mode::Thorough)
            && self.effects.is_pure_function(function)
        {
            let scope = Scope { tree, globals: self.effects.globals(), function, locals: &locals };
            return self.outcome(scope.evaluate(tree[function].body));
        }
        let is_recursive =
            |this: &Self| this.recursive.as_ref().is_some_and(|known| known.contains(&function));
        if self.functions.contains(&function) {
            self.recursive.iter_mut().for_each(|known| _ = known.insert(function));
        } else if !is_recursive(self) {
            let evaluated = self.evaluated.len();
            let value = self.written_out(function, inputs);
            if !is_recursive(self) {
                return value;
            }
            self.evaluated.truncate(evaluated);
        }
        Ok(self.graph.add(Op::Call(function), inputs))
    }

    fn written_out(&mut self, function: FunctionId, inputs: &[Id]) -> Result<Id> {
        self.evaluated.extend(inputs);
        let is_local = |variable: &Variable, _: &mut Id| variable.local().is_some();
        let outer: Vec<_> = self.variables.extract_if(is_local).collect();
        self.variables.extend((0..).map(Variable::Local).zip(inputs.iter().copied()));
        self.functions.push(function);
        let value = self.body(&[self.tree[function].body]);
        self.functions.pop();
        self.variables.retain(|variable, value| !is_local(variable, value));
        self.variables.extend(outer);
        value
    }

    /// The value of a loop by plain evaluation, if it reads only constants and leaves nothing behind.
    fn evaluate(&mut self, node: NodeId) -> Result<Option<Id>> {
        let Some(&function) = self.functions.last().filter(|_| self.mode == Mode::Thorough) else {
            return Ok(None);
        };
        let (summary, mut locals) =
            (self.effects.summary(node), vec![Value::UNSET; self.tree[function].locals.len()]);
        for local in summary.locals() {
            let Some(value) =
                self.variables.get(&Variable::Local(local)).and_then(|&id| self.graph.value(id))
            else {
                return Ok(None);
            };
            locals[local] = value.clone();
        }
        if !summary.is_quiet() || !self.effects.is_pure(&summary) {
            return Ok(None);
        }
        let scope = Scope { tree: self.tree, globals: self.effects.globals(), function, locals: &locals };
        self.outcome(scope.evaluate(node)).map(Some)
    }

    /// A value that is undefined counts only where it is needed.
    fn outcome(&mut self, outcome: Result<Value>) -> Result<Id> {
        match outcome {
            Ok(value) => Ok(self.graph.constant(value)),
            Err(error) if error.kind() == ErrorKind::Domain => Ok(self.graph.fail(error)),
            Err(error) => Err(error),
        }
    }
}

/// Whether every call of a pure `function` leads to another.
pub(crate) fn never_returns(tree: &Tree, effects: &Effects, function: FunctionId) -> bool {
    let mut lowering = Lowering::new(tree, effects, Mode::AsWritten, |what| Error::domain(what));
    let inputs: Vec<Id> = (0..tree[function].inputs()).map(|_| lowering.graph.variable()).collect();
    let root = (!tree[function].defaults.contains(&true))
        .then(|| crate::expr::builtins::cheaply(|| lowering.function(function, &inputs)));
    let (Some(Ok(root)), mut calls) = (root, Vec::<bool>::new()) else { return false };
    for node in (0..=root.0).map(|id| &lowering.graph[Id(id)]) {
        let operand = |position: usize| calls[node.operands[position].0];
        calls.push(match node.op {
            Op::Select => operand(0) || (operand(1) && operand(2)),
            Op::Connective(_) | Op::Written(_) => operand(0),
            op => op == Op::Call(function) || (0..node.operands.len()).any(operand),
        });
    }
    calls[root.0]
}
