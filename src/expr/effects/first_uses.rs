//! Which variables code may read before it assigns them, and which it is sure to assign.
//!
//! Many programs use global variables only as scratch, or through `local`. Their terms can be computed in any order.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Effects, Target};
use crate::expr::tree::{FunctionId, Kind, NodeId, Variable};

type Variables = BTreeSet<Variable>;

pub(crate) struct FirstUses {
    /// The variables whose values from before may be read.
    pub read: Variables,
    /// Those that have been assigned if the code has run to its end with no jump.
    pub assigned: Variables,
}

struct Walk<'a> {
    effects: &'a Effects<'a>,
    read: Variables,
    /// Whether the code is that of a called function, whose local variables are its own.
    is_in_call: bool,
    /// For each function, the global variables that are assigned before every call of it that has been found.
    entries: FxHashMap<FunctionId, Variables>,
    waiting: Vec<FunctionId>,
}

impl Effects<'_> {
    /// The first uses in `root`, with all that it calls.
    pub fn first_uses(&self, root: NodeId) -> FirstUses {
        let (read, entries, waiting, mut assigned) = Default::default();
        let mut walk = Walk { effects: self, read, is_in_call: false, entries, waiting };
        walk.visit(root, &mut assigned);
        walk.is_in_call = true;
        while let Some(function) = walk.waiting.pop() {
            walk.visit(self.tree[function].body, &mut walk.entries[&function].clone());
        }
        FirstUses { read: walk.read, assigned }
    }

    /// Whether `root` may read what an earlier run of it has left in a global variable.
    pub fn may_read_old_values(&self, root: NodeId) -> bool {
        let is_changed = |&variable: &Variable| matches!(variable, Variable::Global(global) if self.changed.contains_key(&global));
        !self.changed.is_empty() && self.first_uses(root).read.iter().any(is_changed)
    }
}

impl Walk<'_> {
    fn read(&mut self, variable: Variable, assigned: &Variables) {
        let is_callees_own = self.is_in_call && variable.local().is_some();
        if !assigned.contains(&variable) && !is_callees_own {
            self.read.insert(variable);
        }
    }

    /// Notes what `node` reads, and adds the variables that it is sure to assign if it runs to its end.
    fn visit(&mut self, node: NodeId, assigned: &mut Variables) {
        let kind = &self.effects.tree[node].kind;
        match *kind {
            Kind::Variable(variable) => self.read(variable, assigned),
            Kind::Assign { target, ref indices, value } if indices.is_empty() => {
                self.visit(value, assigned);
                assigned.insert(target);
            }
            Kind::Assign { target, .. } | Kind::Change { target, .. } => {
                self.read(target, assigned);
                self.visit_aside(node, assigned);
            }
            Kind::Sequence(ref parts) | Kind::Apply(_, ref parts) => {
                parts.iter().for_each(|&part| self.visit(part, assigned))
            }
            Kind::If { condition, then, otherwise } => {
                self.visit(condition, assigned);
                let mut other = assigned.clone();
                self.visit(then, assigned);
                self.visit(otherwise, &mut other);
                assigned.retain(|variable| other.contains(variable));
            }
            Kind::Connective(_, left, right) => {
                self.visit(left, assigned);
                self.visit(right, &mut assigned.clone());
            }
            Kind::While { condition, body } => {
                let inside = &mut assigned.clone();
                self.visit(condition, inside);
                self.visit(body, inside);
            }
            Kind::Call(..) | Kind::Invoke(..) => {
                self.visit_aside(node, assigned);
                self.call(node, assigned);
            }
            Kind::Number(_)
            | Kind::Constant(_)
            | Kind::Closure(..)
            | Kind::Entry(..)
            | Kind::Round(..)
            | Kind::Save(_)
            | Kind::Restore(_)
            | Kind::Count { .. }
            | Kind::Each { .. }
            | Kind::Until { .. }
            | Kind::Break(_)
            | Kind::Next(_)
            | Kind::Return(_)
            | Kind::Print { .. }
            | Kind::Quantifier { .. } => self.visit_aside(node, assigned),
        }
    }

    /// Visits the children of `node` as code that may not run, or whose assignments do not last.
    fn visit_aside(&mut self, node: NodeId, assigned: &Variables) {
        self.effects.tree[node]
            .kind
            .children()
            .into_iter()
            .for_each(|child| self.visit(child, &mut assigned.clone()));
    }

    /// Leaves a known function to be visited later. An unknown one may read anything.
    fn call(&mut self, node: NodeId, assigned: &Variables) {
        let Some(Target::Known(function)) = self.effects.target(node) else {
            let all = &self.effects.unknown_call;
            return all
                .reads
                .iter()
                .copied()
                .chain(all.written())
                .for_each(|variable| self.read(variable, assigned));
        };
        let globals: Variables =
            assigned.iter().copied().filter(|variable| variable.local().is_none()).collect();
        let known = self.entries.get(&function);
        if known.is_none_or(|known| !known.is_subset(&globals)) {
            let common = known.map(|known| known & &globals).unwrap_or(globals);
            self.entries.insert(function, common);
            self.waiting.push(function);
        }
    }
}
