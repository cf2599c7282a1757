//! What code reads, changes and prints, with all that it calls. Remembered values, threads and lowering rely on this.

mod first_uses;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tree::{Fold, FunctionId, Kind, NodeId, Origin, Tree, Variable};
use super::{Closure, Value};

/// What evaluating a node may do that can be seen outside it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Summary {
    pub reads: BTreeSet<Variable>,
    /// Each variable that is changed, with the number of indices that lead to the part that is replaced.
    pub writes: BTreeSet<(Variable, usize)>,
    pub prints: bool,
    pub quantifies: bool,
    /// Whether it has a loop or a recursion.
    pub is_unbounded: bool,
    pub returns: bool,
    /// The most loops around it that `break` or `next` goes through.
    loops_left: usize,
}

/// The effects of the code that one node can reach.
pub(crate) struct Effects<'a> {
    tree: &'a Tree,
    /// The values of the global variables that do not change. The others are unset.
    globals: Vec<Value>,
    /// The global variables that are changed, each with the number of places that change it.
    pub changed: FxHashMap<usize, usize>,
    /// The functions that may be called, in the order found.
    called: IndexMap<FunctionId, Summary>,
    /// Those that may be called more than once for each evaluation of the root.
    repeated: FxHashSet<FunctionId>,
    /// Those that call themselves, or call such a function or an unknown one.
    recursive: FxHashSet<FunctionId>,
    /// The first node that was found to print or to change a global variable.
    first_outside_change: Option<NodeId>,
    /// What a call may do whose function is not known before it runs.
    unknown_call: Summary,
    nodes: RefCell<FxHashMap<NodeId, Rc<Summary>>>,
}

/// What a node calls.
#[derive(Clone, Copy)]
enum Target {
    Known(FunctionId),
    Unknown,
}

impl Summary {
    pub fn jumps(&self) -> bool {
        self.returns || self.loops_left > 0
    }

    /// Whether it leaves nothing behind but its value.
    pub fn is_quiet(&self) -> bool {
        self.writes.is_empty() && !self.prints && !self.jumps()
    }

    pub fn written(&self) -> impl Iterator<Item = Variable> {
        self.writes.iter().map(|&(variable, _)| variable)
    }

    /// The local variables that it reads or changes.
    pub fn locals(&self) -> BTreeSet<usize> {
        self.reads.iter().copied().chain(self.written()).filter_map(Variable::local).collect()
    }

    pub fn replaces(&self, variable: Variable) -> bool {
        self.writes.contains(&(variable, 0))
    }

    /// Whether it changes a part of `variable` that lies under more than `depth` indices.
    pub fn changes_inside(&self, variable: Variable, depth: usize) -> bool {
        self.writes.range((variable, depth + 1)..=(variable, usize::MAX)).next().is_some()
    }

    fn include(&mut self, other: &Self) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        self.prints |= other.prints;
        self.quantifies |= other.quantifies;
        self.is_unbounded |= other.is_unbounded;
        self.returns |= other.returns;
        self.loops_left = self.loops_left.max(other.loops_left);
    }

    fn forget_locals(&mut self, is_own: impl Fn(usize) -> bool) {
        self.reads.retain(|variable| !variable.local().is_some_and(&is_own));
        self.writes.retain(|(variable, _)| !variable.local().is_some_and(&is_own));
    }

    /// Adds what a node does itself, to what its children do.
    fn add(&mut self, kind: &Kind) {
        self.writes.extend(kind.write());
        match *kind {
            Kind::Variable(variable) => drop(self.reads.insert(variable)),
            Kind::Print { .. } => self.prints = true,
            Kind::Return(_) => self.returns = true,
            Kind::Break(levels) | Kind::Next(levels) => self.loops_left = self.loops_left.max(levels),
            Kind::Entry(entry, ..) => self.is_unbounded |= entry.is_best_in_order(),
            Kind::Count { variable, .. } | Kind::Each { variable, .. } => {
                self.is_unbounded = true;
                let own = Variable::Local(variable);
                self.reads.remove(&own);
                while let Some(&write) = self.writes.range((own, 0)..=(own, usize::MAX)).next() {
                    self.writes.remove(&write);
                }
            }
            Kind::While { .. } | Kind::Until { .. } => self.is_unbounded = true,
            Kind::Quantifier { ref variables, .. } => {
                (self.quantifies, self.is_unbounded) = (true, true);
                self.forget_locals(|local| variables.contains(&local));
            }
            Kind::Number(_)
            | Kind::Constant(_)
            | Kind::Apply(..)
            | Kind::Call(..)
            | Kind::Invoke(..)
            | Kind::Closure(..)
            | Kind::Round(..)
            | Kind::Assign { .. }
            | Kind::Change { .. }
            | Kind::Save(_)
            | Kind::Restore(_)
            | Kind::Sequence(_)
            | Kind::If { .. }
            | Kind::Connective(..) => {}
        }
    }
}

impl<'a> Effects<'a> {
    /// The effects of `root`, when the global variables start as `globals`.
    pub fn of(tree: &'a Tree, globals: &[Value], root: NodeId) -> Self {
        let (changed, called, repeated, recursive, unknown_call, nodes) = Default::default();
        let mut effects = Self {
            tree,
            globals: globals.to_vec(),
            changed,
            called,
            repeated,
            recursive,
            first_outside_change: None,
            unknown_call,
            nodes,
        };
        // A function that is changed makes its calls unknown, and such a call reaches every function.
        let mut calls = effects.find_calls(root);
        while effects.forget_changed() {
            calls = effects.find_calls(root);
        }
        effects.close(&calls);
        effects
    }

    /// Drops the values of the changed variables, and says whether one of them was a function.
    fn forget_changed(&mut self) -> bool {
        let old =
            self.changed.keys().map(|&global| std::mem::replace(&mut self.globals[global], Value::UNSET));
        old.fold(false, |any, value| any | value.as_function().is_some())
    }

    /// Finds the functions that `root` reaches with what each does itself, and returns the calls in each.
    fn find_calls(&mut self, root: NodeId) -> Vec<Vec<Target>> {
        (self.changed, self.called, self.repeated) = Default::default();
        let (tree, mut calls, mut has_unknown) = (self.tree, Vec::new(), false);
        let (mut body, mut is_root) = (root, true);
        loop {
            let (mut own, mut targets) = (Summary::default(), Vec::new());
            for node in tree.descendants(body) {
                own.add(&tree[node].kind);

                if let Some((Variable::Global(global), _)) = tree[node].kind.write() {
                    *self.changed.entry(global).or_default() += 1;
                }
                if own.prints || !self.changed.is_empty() {
                    self.first_outside_change.get_or_insert(node);
                }
                let Some(target) = self.target(node) else { continue };
                let functions = match target {
                    Target::Known(function) => function.0..function.0 + 1,
                    Target::Unknown if std::mem::replace(&mut has_unknown, true) => 0..0,
                    Target::Unknown => 0..tree.functions.len(),
                };
                let is_known = matches!(target, Target::Known(_));
                for function in
                    functions.map(FunctionId).filter(|&f| is_known || tree[f].origin != Origin::Statements)
                {
                    self.called.entry(function).or_default();
                    self.repeated.extend((!(is_root && is_known && node == root)).then_some(function));
                }
                targets.push(target);
            }
            if !std::mem::take(&mut is_root) {
                own.forget_locals(|_| true);
                self.called[calls.len()] = Summary { returns: false, loops_left: 0, ..own };
                calls.push(targets);
            }
            let Some((&next, _)) = self.called.get_index(calls.len()) else { return calls };
            body = tree[next].body;
        }
    }

    /// Adds to each function what its `calls` do.
    fn close(&mut self, calls: &[Vec<Target>]) {
        self.unknown_call.is_unbounded = true;
        self.called.values().for_each(|own| self.unknown_call.include(own));
        // A function is finite once all that it calls are, which never happens on a cycle of calls.
        let (mut is_finite, mut has_grown) = (vec![false; calls.len()], true);
        while std::mem::take(&mut has_grown) {
            for (position, targets) in calls.iter().enumerate().rev() {
                let mut all = self.called[position].clone();
                targets.iter().for_each(|&target| all.include(self.of_call(target)));
                let finite = targets.iter().all(|target| match target {
                    Target::Known(function) => {
                        self.called.get_index_of(function).is_some_and(|at| is_finite[at])
                    }
                    Target::Unknown => false,
                });
                has_grown |= all != self.called[position] || finite != is_finite[position];
                (self.called[position], is_finite[position]) = (all, finite);
            }
        }
        for ((&function, all), _) in
            self.called.iter_mut().zip(is_finite).filter(|&(_, is_finite)| !is_finite)
        {
            all.is_unbounded = true;
            self.recursive.insert(function);
        }
    }

    fn of_call(&self, target: Target) -> &Summary {
        let known = if let Target::Known(function) = target { self.called.get(&function) } else { None };
        known.unwrap_or(&self.unknown_call)
    }

    fn target(&self, node: NodeId) -> Option<Target> {
        match self.tree[node].kind {
            Kind::Call(function, _) => Some(Target::Known(function)),
            Kind::Invoke(callee, _) => {
                Some(self.callee(callee).map_or(Target::Unknown, |f| Target::Known(f.function)))
            }
            _ => None,
        }
    }

    /// The function that `node` is, if it is always the same.
    pub fn callee(&self, node: NodeId) -> Option<&Closure> {
        match &self.tree[node].kind {
            Kind::Constant(value) => value.as_function(),
            _ => self.global(self.tree.global(node)?)?.as_function(),
        }
    }

    /// The value of a global variable, if it has one that does not change.
    pub fn global(&self, global: usize) -> Option<&Value> {
        self.globals.get(global).filter(|value| value.is_set())
    }

    pub fn first_outside_change(&self) -> Option<NodeId> {
        self.first_outside_change
    }

    pub fn globals(&self) -> &[Value] {
        &self.globals
    }

    pub fn called(&self) -> impl Iterator<Item = FunctionId> {
        self.called.keys().copied()
    }

    /// What a node that the root reaches may do. This recurses once for each level below it.
    pub fn summary(&self, node: NodeId) -> Rc<Summary> {
        if let Some(known) = self.nodes.borrow().get(&node) {
            return known.clone();
        }
        let (kind, mut summary) = (&self.tree[node].kind, Summary::default());
        for child in kind.children() {
            let (outer, inner) = (summary.loops_left, self.summary(child));
            summary.include(&inner);
            let is_inside = match *kind {
                Kind::Count { fold, body, .. } | Kind::Each { fold, body, .. } => {
                    fold == Fold::Discard && child == body
                }
                _ => matches!(kind, Kind::While { .. } | Kind::Until { .. }),
            };
            summary.loops_left = outer.max(inner.loops_left.saturating_sub(usize::from(is_inside)));
        }
        summary.add(kind);
        self.target(node).inspect(|&target| summary.include(self.of_call(target)));
        summary.forget_locals(|local| local >= self.tree[node].first_own);
        self.nodes.borrow_mut().entry(node).or_insert(Rc::new(summary)).clone()
    }

    /// Whether code with this `summary` prints nothing, and neither reads nor changes a global variable that changes.
    pub fn is_pure(&self, summary: &Summary) -> bool {
        let changes =
            |variable| matches!(variable, Variable::Global(global) if self.changed.contains_key(&global));
        !summary.prints && !summary.reads.iter().copied().chain(summary.written()).any(changes)
    }

    pub fn is_pure_function(&self, function: FunctionId) -> bool {
        self.is_pure(self.of_call(Target::Known(function)))
    }

    pub fn is_recursive(&self, function: FunctionId) -> bool {
        self.recursive.contains(&function)
    }

    pub fn is_worth_remembering(&self, function: FunctionId) -> bool {
        self.repeated.contains(&function)
            && self.is_pure_function(function)
            && self.called[&function].is_unbounded
    }
}
