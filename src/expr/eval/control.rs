//! Compiles conditions and loops.

use super::code::{Exact, Instruction, Label, Orders, Register};
use super::compile::Compiler;
use super::constant::Constant;
use crate::expr::Value;
use crate::expr::automatic::upper_bounds;
use crate::expr::builtins::Builtin;
use crate::expr::effects::Effects;
use crate::expr::tree::{Fold, Kind, NodeId};

/// A sum of more terms than this is offered to an automaton. One whose terms have loops is offered sooner.
const LONG_SUM: u32 = 200_000;
const LONG_NESTED_SUM: u32 = 1000;
/// A search is offered to an automaton after this many steps.
const LONG_SEARCH: i64 = 100_000;

impl Compiler<'_> {
    fn jump(&mut self, target: Label, node: NodeId) {
        self.emit(Instruction::Jump(target), node);
    }

    fn jump_if(&mut self, x: Register, orders: Orders, y: Register, target: Label, node: NodeId) {
        self.emit(Instruction::Branch { orders, x, y, target }, node);
    }

    /// Compiles code that may not run, so that the constants which it assigns are forgotten after it.
    fn conditionally(&mut self, compile: impl FnOnce(&mut Self)) {
        let known = self.constants.variables.len();
        self.with_temporaries(compile);
        self.constants.variables.truncate(known);
    }

    /// Compiles code that may run many times, in a loop that `next` goes on with and `exit` leaves.
    fn looping(&mut self, next: Label, exit: Label, compile: impl FnOnce(&mut Self)) {
        let is_repeated = std::mem::replace(&mut self.is_repeated, true);
        self.loops.push((next, exit));
        self.conditionally(compile);
        self.loops.pop();
        self.is_repeated = is_repeated;
    }

    /// Goes to `target` if the truth of `node` is `wanted`.
    fn branch(&mut self, node: NodeId, wanted: bool, target: Label) {
        let (tree, accepted) = (self.tree, |orders: Orders| if wanted { orders } else { orders.opposite() });
        let varies = matches!(self.constants.of(node), Constant::Varies);
        self.with_temporaries(|this| match tree[node].kind {
            Kind::Apply(Builtin::Not, ref arguments) if varies => this.branch(arguments[0], !wanted, target),
            Kind::Connective(connective, left, right) => {
                let (settling, outcome) = connective.settled();
                let after = this.label();
                this.branch(left, settling, if outcome == wanted { target } else { after });
                this.conditionally(|this| this.branch(right, wanted, target));
                this.place(after);
            }
            Kind::Quantifier { universal, ref variables, body } if this.bounds_of_search(node).is_some() => {
                let (bounds, after) = (this.bounds_of_search(node).unwrap_or_default(), this.label());
                this.search(
                    node,
                    variables,
                    &bounds,
                    (body, !universal),
                    if wanted == universal { after } else { target },
                );
                if wanted == universal {
                    this.jump(target, node);
                }
                this.place(after);
            }
            Kind::Apply(builtin, ref sides)
                if varies && Orders::of(builtin).is_some() && this.word_formula(node).is_none() =>
            {
                let (sides, orders) = (this.sides(sides), Orders::of(builtin).expect("it is a comparison"));
                this.jump_if(sides[0], accepted(orders), sides[1], target, node);
            }
            _ => {
                let (value, zero) = (this.value(node), this.fixed(0));
                this.jump_if(value, accepted(Orders::EQUAL.opposite()), zero, target, node);
            }
        });
    }

    /// The bounds of a quantifier that is a loop, since it calls a recursive function and so shares its remembered values.
    pub fn bounds_of_search(&self, node: NodeId) -> Option<Vec<NodeId>> {
        let called = |node| Effects::of(self.tree, self.effects.globals(), node).called().collect::<Vec<_>>();
        let has_recursion = || called(node).into_iter().any(|own| called(self.tree[own].body).contains(&own));
        upper_bounds(self.tree, self.effects, node)
            .filter(|_| self.effects.summary(node).is_quiet() && has_recursion())
    }

    /// Goes to `found` if some values of the `variables`, up to their `bounds`, give a condition the wanted truth.
    fn search(
        &mut self,
        node: NodeId,
        variables: &[usize],
        bounds: &[NodeId],
        goal: (NodeId, bool),
        found: Label,
    ) {
        let Some((&variable, inner)) = variables.split_first() else {
            return self.branch(goal.0, goal.1, found);
        };
        let (end, counter, zero) = (self.copied(bounds[0]), Register::in_frame(variable), self.fixed(0));
        let [top, exit] = [(); 2].map(|()| self.label());
        self.apply(Builtin::Bracket, &[end], end, node);
        self.copy(counter, zero, node);
        self.jump_if(counter, Orders::GREATER, end, exit, node);
        self.place(top);
        self.looping(exit, exit, |this| this.search(node, inner, &bounds[1..], goal, found));
        self.emit(Instruction::Step { counter, end, target: top }, node);
        self.place(exit);
    }

    /// Compiles each of two `arms`, of which the first runs if `condition` is true.
    pub fn choice(&mut self, condition: NodeId, arms: [NodeId; 2], compile: impl Fn(&mut Self, NodeId)) {
        let (otherwise, after) = (self.label(), self.label());
        self.branch(condition, false, otherwise);
        self.conditionally(|this| compile(this, arms[0]));
        let jump = self.code.instructions.len();
        self.jump(after, condition);
        self.place(otherwise);
        self.conditionally(|this| compile(this, arms[1]));
        // A jump over nothing is dropped. Labels that were placed after it come before the next instruction still.
        if self.code.instructions.len() == jump + 1 {
            self.code.instructions.pop();
            self.code.sources.pop();
            self.code.labels[otherwise.0 as usize..]
                .iter_mut()
                .for_each(|position| *position = jump.min(*position));
        }
        self.place(after);
    }

    /// Returns the value of `node` from the current function.
    pub fn returning(&mut self, node: NodeId) {
        match self.tree[node].kind {
            Kind::If { condition, then, otherwise } => {
                self.choice(condition, [then, otherwise], Self::returning)
            }
            _ => self.with_temporaries(|this| {
                let value = if this.scopes.is_empty() { this.value(node) } else { this.copied(node) };
                this.leave_scopes(0, node);
                this.emit(Instruction::Return(value), node);
            }),
        }
    }

    /// Puts 1 or 0 into `to`, as `node` is true or false.
    pub fn truth(&mut self, node: NodeId, to: Option<Register>) {
        let (otherwise, after) = (self.label(), self.label());
        self.branch(node, false, otherwise);
        if let Some(to) = to {
            let one = self.fixed(1);
            self.copy(to, one, node);
            self.jump(after, node);
        }
        self.place(otherwise);
        self.zero(to, node);
        self.place(after);
    }

    /// `break` or `next`.
    pub fn leave(&mut self, node: NodeId, levels: usize) {
        // Only part of a function may be compiled, and then the loop may be missing.
        match self.loops.iter().rev().nth(levels - 1) {
            Some(&(next, exit)) => {
                self.leave_scopes(self.loops.len() + 1 - levels, node);
                self.jump(if matches!(self.tree[node].kind, Kind::Next(_)) { next } else { exit }, node)
            }
            None => self.exact(Exact::Fail(crate::Error::syntax("there is no loop to leave")), node),
        }
    }

    /// `while` if the condition is to be `true`, and `until` if it is to be false.
    pub fn repeat(
        &mut self,
        node: NodeId,
        condition: NodeId,
        goes_on_if: bool,
        body: NodeId,
        to: Option<Register>,
    ) {
        let [top, test, exit] = [(); 3].map(|()| self.label());
        if goes_on_if {
            self.jump(test, node);
        }
        self.place(top);
        self.looping(test, exit, |this| this.compile(body, None));
        self.place(test);
        self.looping(test, exit, |this| this.branch(condition, goes_on_if, top));
        self.place(exit);
        self.zero(to, node);
    }

    /// A register for what a loop makes, with its first value. A vector gets room for `length` elements.
    fn start_fold(
        &mut self,
        fold: Fold,
        length: Option<Register>,
        source: Option<Register>,
        node: NodeId,
    ) -> Register {
        let total = self.temporary();
        match fold {
            Fold::Vector | Fold::Like => {
                let [length, like] = [length, source.filter(|_| fold == Fold::Like)]
                    .map(|given| given.unwrap_or_else(|| self.fixed(0)));
                self.exact(Exact::NewVector { to: total, length, like }, node);
            }
            Fold::Discard | Fold::Sum | Fold::Product | Fold::Least => {
                let first = self.fixed(fold == Fold::Product);
                self.copy(total, first, node);
            }
        }
        total
    }

    /// Compiles the body of a loop. A search goes to `found` when it is true.
    fn fold(&mut self, fold: Fold, body: NodeId, total: Register, found: Label, node: NodeId) {
        match fold {
            Fold::Discard => self.compile(body, None),
            Fold::Sum | Fold::Product => {
                let value = self.value(body);
                self.apply(
                    if fold == Fold::Sum { Builtin::Add } else { Builtin::Mul },
                    &[total.last_use(), value],
                    total,
                    node,
                );
            }
            Fold::Vector | Fold::Like => {
                let value = self.value(body);
                self.emit(Instruction::Append { vector: total, value }, node);
            }
            Fold::Least => self.branch(body, true, found),
        }
    }

    /// A loop whose variable counts. `range` has its first value, its last and its step.
    pub fn count(
        &mut self,
        node: NodeId,
        fold: Fold,
        variable: usize,
        range: [Option<NodeId>; 3],
        body: NodeId,
        to: Option<Register>,
    ) {
        let [from, end, step] = range.map(|part| part.map(|part| self.copied(part)));
        if let (Some(from), None, Fold::Sum | Fold::Product) = (from, end, fold) {
            return self.with_result(to, node, |this, to| {
                this.exact(Exact::Infinite { from, to, is_product: fold == Fold::Product }, node)
            });
        }
        // Only the floor of the end counts while the variable is an integer, and then it is compared as a word.
        let is_whole = |value: Value| value.word().is_some();
        if let Some(end) = end.filter(|_| {
            fold != Fold::Vector
                && step.is_none()
                && !self.changes.contains_key(&variable)
                && range[0].and_then(|from| self.constants.known(from)).is_some_and(is_whole)
        }) {
            self.apply(Builtin::Bracket, &[end], end, node);
        }
        let (from, named) = (from.expect("a count has a start"), Register::in_frame(variable));
        // As in PARI/GP, only `for` and `forstep` go on from a value that their body assigns.
        let counter = if fold != Fold::Discard && self.changes.contains_key(&variable) {
            self.temporary()
        } else {
            named
        };
        let total = self.start_fold(fold, end, None, node);
        let [top, next, exit, done] = [(); 4].map(|()| self.label());
        self.copy(counter, from, node);

        let resumable = end.and_then(|end| self.resume(node, [counter, end, total]));
        if let Some(end) = end.filter(|_| fold == Fold::Sum) {
            let terms = if self.effects.summary(body).is_unbounded { LONG_NESTED_SUM } else { LONG_SUM };
            self.exact(Exact::LongSum { counter, end, total, terms, done }, node);
        }
        if let (Some(end), None) = (end, step) {
            self.jump_if(counter, Orders::GREATER, end, exit, node);
        }
        let search_end = (fold == Fold::Least).then(|| {
            let (search_end, steps) = (self.temporary(), self.fixed(LONG_SEARCH));
            self.emit(Instruction::Add { to: search_end, x: from, y: steps }, node);
            search_end
        });
        self.place(top);
        if let Some((end, step)) = end.zip(step) {
            self.test_stepped_end(counter, end, step, exit, node);
        }
        if counter != named {
            self.copy(named, counter, node);
        }
        self.looping(next, exit, |this| this.fold(fold, body, total, exit, node));
        self.place(next);
        match (end.or(search_end), step) {
            (Some(end), None) => self.emit(Instruction::Step { counter, end, target: top }, node),
            _ => {
                let step = step.unwrap_or_else(|| self.fixed(1));
                self.apply(Builtin::Add, &[counter, step], counter, node);
                self.jump(top, node);
            }
        }
        if let Some(search_end) = search_end {
            self.exact(Exact::LongSearch { counter, done }, node);
            let never = self.fixed(i64::MAX);
            self.emit(Instruction::Add { to: search_end, x: counter, y: never }, node);
            self.jump(top, node);
        }
        resumable.into_iter().for_each(|number| self.emit(Instruction::Keep(number), node));
        self.place(exit);
        self.place(done);
        self.finish(if fold == Fold::Least { counter } else { total }, to, node);
    }

    /// Leaves a `forstep` whose counter has passed its end in the direction of its step.
    fn test_stepped_end(
        &mut self,
        counter: Register,
        end: Register,
        step: Register,
        exit: Label,
        node: NodeId,
    ) {
        let ([falling, rising, inside], zero) = ([(); 3].map(|()| self.label()), self.fixed(0));
        self.jump_if(step, Orders::GREATER, zero, rising, node);
        self.jump_if(step, Orders::LESS, zero, falling, node);
        self.exact(Exact::Fail(crate::Error::domain("the step of forstep is 0")), node);
        self.place(falling);
        self.jump_if(counter, Orders::LESS, end, exit, node);
        self.jump(inside, node);
        self.place(rising);
        self.jump_if(counter, Orders::GREATER, end, exit, node);
        self.place(inside);
    }

    /// A loop over the elements of a vector that pass a filter.
    pub fn each(
        &mut self,
        node: NodeId,
        fold: Fold,
        variable: usize,
        (source, filter): (NodeId, Option<NodeId>),
        body: NodeId,
        to: Option<Register>,
    ) {
        let in_place = self.source(source, &[filter.unwrap_or(body), body]);
        let (source, end, counter, one) = (
            in_place.unwrap_or_else(|| self.copied(source)),
            self.temporary(),
            self.temporary(),
            self.fixed(1),
        );
        let [top, next, exit] = [(); 3].map(|()| self.label());
        self.apply(Builtin::Length, &[source], end, node);
        let total = self.start_fold(fold, filter.is_none().then_some(end), Some(source), node);
        self.copy(counter, one, node);
        self.jump_if(counter, Orders::GREATER, end, exit, node);
        self.place(top);
        self.apply(Builtin::Part, &[source, counter], Register::in_frame(variable), node);
        self.looping(next, exit, |this| {
            filter.inspect(|&filter| this.branch(filter, false, next));
            this.fold(fold, body, total, exit, node);
        });
        self.place(next);
        self.emit(Instruction::Step { counter, end, target: top }, node);
        self.place(exit);
        // A second owner of the vector would make the next change of an element copy all of them.
        self.zero(in_place.is_none().then_some(source), node);
        self.finish(total, to, node);
    }

    fn finish(&mut self, result: Register, to: Option<Register>, node: NodeId) {
        self.with_result(to, node, |this, to| this.copy(to, result.last_use(), node));
    }
}
