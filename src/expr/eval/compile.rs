//! Compiles functions and expressions to instructions. Loops and conditions are in [`control`](super::control),
//! assignments in [`variables`](super::variables), and formulas in machine words in [`in_words`](super::in_words).

use rustc_hash::FxHashMap;

use super::Route;
use super::code::{Code, Exact, Instruction, Label, List, Register, Routine, Source};
use super::constant::{Constant, Constants};
use crate::expr::Value;
use crate::expr::builtins::{Builtin, Quick};
use crate::expr::effects::Effects;
use crate::expr::graph::never_returns;
use crate::expr::recurrence::Reduction;
use crate::expr::tree::{FunctionId, Kind, NodeId, Tree, Variable};
use crate::{Context, Error, Result};

pub(super) struct Compiler<'a> {
    pub tree: &'a Tree,
    pub effects: &'a Effects<'a>,
    pub constants: Constants<'a>,
    pub code: Code,
    /// The first values of the registers before the frames.
    fixed: Vec<Value>,
    /// Whether instructions on words are used. They check no limit on digits.
    pub in_words: bool,

    /// How many places change each local variable of the current function.
    pub changes: FxHashMap<usize, usize>,
    /// The registers of the frame that are in use, and the most that have been.
    pub in_use: usize,
    frame: usize,
    /// Where `next` and `break` go in each enclosing loop, innermost last.
    pub loops: Vec<(Label, Label)>,
    /// For each enclosing scope of `local`, the height of the stack of saved values and the number of loops around it.
    pub scopes: Vec<(Register, usize)>,
    /// How often each global vector has been replaced as a whole, if its elements are changed too.
    pub replacements: FxHashMap<usize, Register>,
    /// Whether the current code may run more than once.
    pub is_repeated: bool,
    /// The nodes whose values are in registers already.
    pub evaluated: FxHashMap<NodeId, Register>,
    /// The nodes that an enclosing loop does not change, and the registers that keep their values once they are computed.
    pub invariants: FxHashMap<NodeId, Register>,
    /// The nodes whose values are kept in a table, with the registers of the one variable that each depends on.
    pub tabulated: FxHashMap<NodeId, Register>,
    /// Whether the current code is the exact form of a formula in words.
    pub in_fallback: bool,

    expression: Option<NodeId>,
}

/// Compiles `root`, which is in `function`, and returns the first values of the fixed registers too.
///
/// With `results`, it is only a part of the function, and those local variables end up after the global ones.
pub(super) fn compile(
    tree: &Tree,
    globals: Vec<Value>,
    function: FunctionId,
    root: NodeId,
    results: Option<&[usize]>,
    route: Route,
) -> Result<(Code, Vec<Value>)> {
    if tree.nodes.len() >= Register::COUNT / 8 {
        return Err(Error::limit("the program is too long"));
    }
    let context = Context::current();
    let in_words = route == Route::Fastest && context.max_digits().holds_words();
    let compile = || {
        let effects = &Effects::of(tree, &globals, root);
        let own = results.is_none().then_some(function);
        let others = || effects.called().filter(|&called| Some(called) != own);
        let code = Code {
            changed_globals: effects.changed.keys().copied().collect(),
            carries_values: effects.may_read_old_values(root),
            routine_of: own.map(|own| (own, 0)).into_iter().chain(others().zip(1..)).collect(),
            ..Code::default()
        };
        let (changes, loops, scopes, replacements, evaluated, invariants, tabulated) = Default::default();
        let mut compiler = Compiler {
            tree,
            effects,
            constants: Constants::new(tree, effects),
            code,
            fixed: globals,
            in_words,
            changes,
            in_use: 0,
            frame: 0,
            loops,
            scopes,
            replacements,
            is_repeated: tree[function].inputs() > 0 || own.is_none(),
            evaluated,
            invariants,
            tabulated,
            in_fallback: false,
            expression: None,
        };
        let results =
            results.map(|results| results.iter().map(|&local| (compiler.fixed(0), local)).collect());
        compiler.count_replacements(root);
        compiler.routine(function, root, results);
        compiler.is_repeated = true;
        others().for_each(|other| compiler.routine(other, tree[other].body, None));
        compiler.code.fixed = compiler.fixed.len();
        Ok((compiler.code, compiler.fixed))
    };
    // A long vector is not computed ahead either.
    crate::context::with_memory(1 << 16, || tree.with_stack(compile))
}

impl Compiler<'_> {
    fn routine(&mut self, function: FunctionId, root: NodeId, results: Option<Vec<(Register, usize)>>) {
        self.changes.clear();
        self.tabulated.clear();
        self.constants.variables.clear();
        for node in self.tree.descendants(root) {
            if let Some((Variable::Local(local), _)) = self.tree[node].kind.write() {
                *self.changes.entry(local).or_default() += 1;
            }
        }
        (self.in_use, self.frame) = (self.tree[function].locals.len(), self.tree[function].locals.len());
        let start = self.code.instructions.len();
        let is_memoised = results.is_none() && self.effects.is_worth_remembering(function);
        if is_memoised && never_returns(self.tree, self.effects, function) {
            let error = Error::limit(format!(
                "{} always calls itself, so its recursion has no end",
                self.tree[function].title()
            ));
            self.exact(Exact::Fail(error.with_hint("give it first values or a base case")), root);
        }
        match results.as_deref() {
            Some(results @ [_, ..]) => {
                let value = self.copied(root);
                results.iter().for_each(|&(to, local)| self.copy(to, Register::in_frame(local), root));
                self.emit(Instruction::Return(value), root);
            }
            _ => self.returning(root),
        }

        let may_jump = is_memoised && self.in_words && self.tree[function].inputs() == 1;
        let is_recursive = self.effects.is_recursive(function);
        // Such a recursion mostly needs all the earlier terms, so other threads would only repeat its work.
        self.code.keeps_work |= is_memoised && is_recursive && self.tree[function].inputs() == 1;
        self.code.routines.push(Routine {
            function,
            start,
            frame: self.frame,
            is_memoised,
            is_recursive,
            may_jump,
        });
    }

    pub fn emit(&mut self, instruction: Instruction, node: NodeId) {
        self.code.instructions.push(instruction);
        self.code.sources.push(Source { node, expression: self.expression.unwrap_or(node) });
    }

    pub fn exact(&mut self, instruction: Exact, node: NodeId) {
        self.emit(Instruction::Exact(instruction), node);
    }

    pub fn copy(&mut self, to: Register, from: Register, node: NodeId) {
        self.emit(Instruction::Move { to, from }, node);
    }

    pub fn label(&mut self) -> Label {
        self.code.labels.push(0);
        Label(self.code.labels.len() as u32 - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.code.labels[label.0 as usize] = self.code.instructions.len();
    }

    /// A fixed register that starts with `value`.
    pub fn fixed(&mut self, value: impl Into<Value>) -> Register {
        self.fixed.push(value.into());
        Register::fixed(self.fixed.len() - 1)
    }

    /// A register of the frame, which is free again at the end of the enclosing [`Self::with_temporaries`].
    pub fn temporary(&mut self) -> Register {
        self.in_use += 1;
        self.frame = self.frame.max(self.in_use);
        Register::in_frame(self.in_use - 1)
    }

    pub fn with_temporaries<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let in_use = self.in_use;
        let result = compile(self);
        self.in_use = in_use;
        result
    }

    pub fn list(&mut self, registers: &[Register]) -> List {
        let start = self.code.lists.len() as u32;
        self.code.lists.extend(registers);
        List { start, end: self.code.lists.len() as u32 }
    }

    pub fn register(variable: Variable) -> Register {
        match variable {
            Variable::Local(local) => Register::in_frame(local),
            Variable::Global(global) => Register::fixed(global),
        }
    }

    /// Whether evaluating `node` may change a variable.
    fn assigns(&self, node: NodeId) -> bool {
        !(self.changes.is_empty() && self.effects.changed.is_empty()
            || self.effects.summary(node).writes.is_empty())
    }

    /// A register that holds the value of `node` until the next assignment.
    pub fn value(&mut self, node: NodeId) -> Register {
        match (self.evaluated.get(&node).copied(), self.constants.of(node), &self.tree[node].kind) {
            (Some(register), ..) => register,
            (None, Constant::Known(value), _) => self.fixed(value),
            (None, _, &Kind::Variable(variable)) => Self::register(variable),
            (None, Constant::Long, _) if self.is_repeated => {
                let register = self.fixed(Value::UNSET);
                self.is_repeated = false;
                self.store_once(node, register);
                self.is_repeated = true;
                register
            }
            _ if self.invariants.contains_key(&node) => self.invariant(node),
            _ => self.copied(node).last_use(),
        }
    }

    /// Puts the value of `node` into a `register` unless that has a value.
    pub fn store_once(&mut self, node: NodeId, register: Register) {
        let target = self.label();
        self.emit(Instruction::JumpIfSet { register, target }, node);
        self.store(node, register);
        self.place(target);
    }

    /// A temporary register with the value of `node`.
    pub fn copied(&mut self, node: NodeId) -> Register {
        let register = self.temporary();
        self.store(node, register);
        register
    }

    /// Registers that hold the values of `nodes` together.
    pub fn values(&mut self, nodes: &[NodeId]) -> Vec<Register> {
        let last_assignment = nodes.iter().rposition(|&node| self.assigns(node)).unwrap_or(0);
        let value = |(position, &node): (usize, &NodeId)| match self.tree[node].kind {
            Kind::Variable(_) if position < last_assignment => self.copied(node).last_use(),
            _ => self.value(node),
        };
        nodes.iter().enumerate().map(value).collect()
    }

    /// Puts the value of `node` into `to`, which is written last.
    pub fn store(&mut self, node: NodeId, to: Register) {
        self.compile(node, Some(to));
    }

    /// Evaluates `node` for its effects, and puts its value into `to` if there is one.
    pub fn compile(&mut self, node: NodeId, to: Option<Register>) {
        let (in_use, expression, tree) = (self.in_use, self.expression, self.tree);
        let is_operator = matches!(tree[node].kind, Kind::Apply(..) | Kind::Number(_));
        self.expression = (is_operator && !self.assigns(node)).then(|| expression.unwrap_or(node));
        let is_at_hand = self.evaluated.contains_key(&node)
            || self.invariants.contains_key(&node)
            || matches!(tree[node].kind, Kind::Variable(_));
        match self.constants.of(node) {
            Constant::Fails(error) => self.exact(Exact::Fail(error), node),
            Constant::Known(_) => self.move_value(node, to),
            Constant::Long if self.is_repeated => self.move_value(node, to),
            _ if is_at_hand => self.move_value(node, to),
            Constant::Varies if self.tabulated.contains_key(&node) => {
                self.with_result(to, node, |this, to| this.look_up(node, this.tabulated[&node], to))
            }
            Constant::Long | Constant::Varies => self.with_invariants(node, |this| this.compute(node, to)),
        }
        (self.in_use, self.expression) = (in_use, expression);
    }

    fn move_value(&mut self, node: NodeId, to: Option<Register>) {
        let from = self.value(node);
        if let Some(to) = to {
            self.copy(to, from, node);
        }
    }

    /// Calls `emit` with `to`, or else with a register that is emptied afterwards.
    pub fn with_result(
        &mut self,
        to: Option<Register>,
        node: NodeId,
        emit: impl FnOnce(&mut Self, Register),
    ) {
        let register = to.unwrap_or_else(|| self.temporary());
        emit(self, register);
        if to.is_none() {
            self.zero(Some(register), node);
        }
    }

    pub fn zero(&mut self, to: Option<Register>, node: NodeId) {
        if let Some(to) = to {
            let from = self.fixed(0);
            self.copy(to, from, node);
        }
    }

    fn compute(&mut self, node: NodeId, to: Option<Register>) {
        let tree = self.tree;
        match tree[node].kind {
            Kind::Number(_) => self.with_result(to, node, |this, to| this.exact(Exact::Literal { to }, node)),
            Kind::Constant(_) | Kind::Variable(_) => self.move_value(node, to),
            Kind::Apply(Builtin::Length, ref outer)
                if matches!(tree[outer[0]].kind, Kind::Apply(Builtin::Transpose, _)) =>
            {
                let matrix = self.value(tree[outer[0]].kind.children()[0]);
                self.with_result(to, node, |this, to| this.apply(Builtin::Height, &[matrix], to, outer[0]));
            }
            Kind::Apply(builtin, ref arguments) => self.with_result(to, node, |this, to| {
                if !this.in_words_first(node, to) {
                    let is_reduction = this.in_words
                        && Reduction::is_for(builtin)
                        && !matches!(tree[arguments[0]].kind, Kind::Variable(_));
                    // The size of what is below a site is not that of the expression around it.
                    let (start, expression) = (this.code.instructions.len(), this.expression);
                    this.expression = expression.filter(|_| !is_reduction);
                    let arguments = match builtin {
                        Builtin::Index | Builtin::Slice => this.vector_and_indices(arguments),
                        _ if builtin.is_comparison() => this.sides(arguments),
                        _ => this.values(arguments),
                    };
                    this.expression = expression;
                    this.apply(builtin, &arguments, to, node);
                    this.code.reductions.extend(is_reduction.then_some((
                        node,
                        start..this.code.instructions.len(),
                        to,
                    )));
                }
            }),
            Kind::Call(function, ref arguments) => self.with_result(to, node, |this, to| {
                let arguments = this.values(arguments);
                this.call(function, &arguments, to, node);
            }),
            Kind::Invoke(callee, ref arguments) => {
                self.with_result(to, node, |this, to| this.invoke(callee, arguments, to, node))
            }
            Kind::Closure(function, ref captures) => self.with_result(to, node, |this, to| {
                let captures = this.values(captures);
                let captures = this.list(&captures);
                this.exact(Exact::Closure { function, to, captures }, node);
            }),
            Kind::Entry(entry, _, index) => self.with_result(to, node, |this, to| {
                let index = this.value(index);
                this.code.keeps_work |= entry.is_best_in_order();
                this.exact(Exact::Entry { entry, to, index }, node);
            }),
            Kind::Round(format, _) => self.exact(
                Exact::Fail(Error::syntax(format!("{format} has a meaning only in a precision study"))),
                node,
            ),
            Kind::Assign { target, ref indices, value } if indices.is_empty() => {
                self.assign(target, value, to, node)
            }
            Kind::Assign { target, ref indices, value } => self.set_element(target, indices, value, to, node),
            Kind::Change { change, target, ref indices, ref arguments } => {
                let registers = self.values(&[&indices[..], arguments].concat());
                let (path, mut arguments) =
                    (self.list(&registers[..indices.len()]), registers[indices.len()..].to_vec());
                let mut emit = |this: &mut Self, first: Option<Register>| {
                    arguments.iter_mut().zip(first).for_each(|(place, first)| *place = first);
                    let arguments = this.list(&arguments);
                    this.exact(
                        Exact::Change { change, target: Self::register(target), path, arguments },
                        node,
                    );
                };
                if change.has_value() {
                    self.emit_vector_write(registers[indices.len()], to, node, |this, value| {
                        emit(this, Some(value))
                    });
                } else {
                    emit(self, None);
                    self.zero(to, node);
                }
            }
            Kind::Save(global) => self.save(global, node),
            Kind::Restore(body) => self.restoring(body, to, node),
            Kind::Sequence(ref statements) => {
                for (position, &statement) in statements.iter().enumerate() {
                    self.compile(statement, to.filter(|_| position + 1 == statements.len()));
                }
            }
            Kind::Print { ref items, newline } => {
                let items = self.values(items);
                let items = self.list(&items);
                self.exact(Exact::Print { items, newline }, node);
                self.zero(to, node);
            }
            Kind::Quantifier { .. } if self.bounds_of_search(node).is_some() => self.truth(node, to),
            Kind::Quantifier { .. } => self.with_result(to, node, |this, to| {
                this.code.keeps_work = true;
                this.exact(Exact::Decide { to }, node);
            }),
            Kind::If { condition, then, otherwise } => {
                self.choice(condition, [then, otherwise], |this, arm| this.compile(arm, to))
            }
            Kind::Connective(..) => self.truth(node, to),
            Kind::Count { fold, variable, from, to: end, step, body } => {
                self.count(node, fold, variable, [Some(from), end, step], body, to)
            }
            Kind::Each { fold, variable, source, filter, body } => {
                self.each(node, fold, variable, (source, filter), body, to)
            }
            Kind::While { condition, body } => self.repeat(node, condition, true, body, to),
            Kind::Until { condition, body } => self.repeat(node, condition, false, body, to),
            Kind::Break(levels) | Kind::Next(levels) => self.leave(node, levels),
            Kind::Return(value) => self.returning(value),
        }
    }

    fn call(&mut self, function: FunctionId, inputs: &[Register], to: Register, node: NodeId) {
        let arguments = self.list(inputs);
        self.emit(Instruction::Call { routine: self.code.routine_of[&function], to, arguments }, node);
    }

    fn invoke(&mut self, callee: NodeId, arguments: &[NodeId], to: Register, node: NodeId) {
        let (tree, Some(closure)) = (self.tree, self.effects.callee(callee)) else {
            let registers = self.values(&[&[callee], arguments].concat());
            let (function, arguments) = (registers[0], self.list(&registers[1..]));
            return self.emit(Instruction::Invoke { function, to, arguments }, node);
        };
        let given = self
            .values(arguments)
            .into_iter()
            .zip(arguments)
            .map(|(register, &argument)| (!tree.is_omitted(argument)).then_some(register));
        match tree[closure.function].complete(given, |value| self.fixed(value)) {
            Ok(mut inputs) => {
                inputs.extend(closure.captures().iter().map(|value| self.fixed(value.clone())));
                self.call(closure.function, &inputs, to, node);
            }
            Err(error) => self.exact(Exact::Fail(error), node),
        }
    }

    /// As [`Self::values`], for a comparison. A constant such as `1e6` is compared as a word.
    pub fn sides(&mut self, nodes: &[NodeId]) -> Vec<Register> {
        let registers = self.values(nodes);
        let as_word = |(&node, register)| match self.constants.known(node).filter(Value::is_float) {
            Some(value) => self.fixed(value.without_float()),
            None => register,
        };
        nodes.iter().zip(registers).map(as_word).collect()
    }

    pub fn apply(&mut self, builtin: Builtin, arguments: &[Register], to: Register, node: NodeId) {
        let is_binary =
            builtin == Builtin::Pow && self.in_words && (self.tree.reads_bits || !self.loops.is_empty());

        let builtin = if is_binary { Builtin::BinaryPow } else { builtin };
        let instruction = match (builtin, arguments, builtin.quick(arguments.len())) {
            (Builtin::Index | Builtin::Part, &[x, y], _) => Instruction::Index { builtin, to, x, y },
            (Builtin::Cell, &[x, i, j], _) => Instruction::Cell { to, operands: [x, i, j] },
            (Builtin::Length | Builtin::Height, &[x], _) if self.in_words => {
                Instruction::Length { builtin, to, x }
            }
            (Builtin::Add, &[x, y], _) if self.in_words => Instruction::Add { to, x, y },
            (Builtin::Sub, &[x, y], _) if self.in_words => Instruction::Sub { to, x, y },
            (Builtin::Mul, &[x, y], _) if self.in_words => Instruction::Mul { to, x, y },
            (_, &[x], Some(Quick::Word(quick))) if self.in_words => {
                Instruction::Unary { builtin, quick, to, x }
            }
            (_, &[x, y], Some(Quick::Words(quick))) if self.in_words => {
                Instruction::Binary { builtin, quick, to, x, y }
            }
            _ => Instruction::Apply { builtin, to, arguments: self.list(arguments) },
        };
        self.emit(instruction, node);
    }
}
