//! Whether code may read what an earlier run of it left in a global variable.
//!
//! Many programs use global variables only as scratch, or through `local`. Their terms can be computed in any order.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Effects, Target};
use crate::expr::tree::{FunctionId, Kind, NodeId, Variable};

/// The global variables that are sure to have been given a value.
type Assigned = BTreeSet<usize>;

struct Walk<'a> {
    effects: &'a Effects<'a>,
    /// For each function, what is assigned before every call of it that has been found.
    entries: FxHashMap<FunctionId, Assigned>,
    waiting: Vec<FunctionId>,
}

impl Effects<'_> {
    /// Whether `root` may read a global variable that it changes, before it has given that a value.
    pub fn may_read_old_values(&self, root: NodeId) -> bool {
        let mut walk = Walk { effects: self, entries: FxHashMap::default(), waiting: Vec::new() };
        let mut next = (!self.changed.is_empty()).then(|| (root, Assigned::new()));
        while let Some((body, mut assigned)) = next {
            if walk.reads_old(body, &mut assigned) {
                return true;
            }
            next = walk
                .waiting
                .pop()
                .map(|function| (self.tree[function].body, walk.entries[&function].clone()));
        }
        false
    }
}

impl Walk<'_> {
    fn is_old(&self, variable: Variable, assigned: &Assigned) -> bool {
        matches!(variable, Variable::Global(global) if self.effects.changed.contains_key(&global) && !assigned.contains(&global))
    }

    /// As [`Self::reads_old`], for code that may not run, or whose assignments do not last.
    fn reads_old_aside(&mut self, node: NodeId, assigned: &Assigned) -> bool {
        self.reads_old(node, &mut assigned.clone())
    }

    /// Whether `node` may read an old value. It adds the variables that it is sure to assign if it runs to its end.
    fn reads_old(&mut self, node: NodeId, assigned: &mut Assigned) -> bool {
        let kind = &self.effects.tree[node].kind;
        match *kind {
            Kind::Variable(variable) => self.is_old(variable, assigned),
            Kind::Assign { target, ref indices, value } if indices.is_empty() => {
                let reads_old = self.reads_old(value, assigned);
                assigned.extend(if let Variable::Global(global) = target { Some(global) } else { None });
                reads_old
            }
            Kind::Assign { target, .. } | Kind::Change { target, .. } if self.is_old(target, assigned) => {
                true
            }
            Kind::Sequence(ref parts) | Kind::Apply(_, ref parts) => {
                parts.iter().any(|&part| self.reads_old(part, assigned))
            }
            Kind::If { condition, then, otherwise } => {
                let in_condition = self.reads_old(condition, assigned);
                let mut other = assigned.clone();
                let in_arms = self.reads_old(then, assigned) || self.reads_old(otherwise, &mut other);
                assigned.retain(|global| other.contains(global));
                in_condition || in_arms
            }
            Kind::Connective(_, left, right) => {
                self.reads_old(left, assigned) || self.reads_old_aside(right, assigned)
            }
            // `next` in the condition of a loop goes to that condition, so the body runs only after all of it.
            Kind::While { condition, body } => {
                let inside = &mut assigned.clone();
                self.reads_old(condition, inside) || self.reads_old(body, inside)
            }
            Kind::Call(..)
            | Kind::Invoke(..)
            | Kind::Assign { .. }
            | Kind::Change { .. }
            | Kind::Number(_)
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
            | Kind::Quantifier { .. } => {
                kind.children().into_iter().any(|child| self.reads_old_aside(child, assigned))
                    || self.call_reads_old(node, assigned)
            }
        }
    }

    /// Leaves a known function that `node` calls to be walked later.
    fn call_reads_old(&mut self, node: NodeId, assigned: &Assigned) -> bool {
        match self.effects.target(node) {
            Some(Target::Known(function)) => {
                let known = self.entries.get(&function);
                if known.is_none_or(|known| !known.is_subset(assigned)) {
                    let common = known.map_or_else(|| assigned.clone(), |known| known & assigned);
                    self.entries.insert(function, common);
                    self.waiting.push(function);
                }
                false
            }
            Some(Target::Unknown) => {
                let all = &self.effects.unknown_call;
                all.reads.iter().copied().chain(all.written()).any(|variable| self.is_old(variable, assigned))
            }
            None => false,
        }
    }
}
