//! Computes what a loop does not change only once in each run of the loop.
//!
//! The value is computed where it is first needed, so a branch that is not taken costs nothing and raises no error. What
//! depends on the loop's variable alone is [`tabulated`](super::tabulated).

use rustc_hash::FxHashSet;

use super::code::{Instruction, Register};
use super::compile::Compiler;
use super::constant::Constant;
use crate::expr::builtins::Builtin;
use crate::expr::tree::{Fold, Kind, NodeId, Variable};

/// Each loop is searched whole, so loops that lie deeper than this are left as they are.
pub(super) const DEEPEST: usize = 8;

impl Compiler<'_> {
    /// Calls `compile` for `node`. If that is a loop, each of its invariants has a register meanwhile.
    pub fn with_invariants(&mut self, node: NodeId, compile: impl FnOnce(&mut Self)) {
        let found =
            if self.in_words && self.loops.len() < DEEPEST { self.invariants_of(node) } else { Vec::new() };
        for &invariant in &found {
            let register = self.temporary();
            self.emit(Instruction::Unset(register), node);
            self.invariants.insert(invariant, register);
        }
        compile(self);
        // A second owner of a vector would make the next change of an element copy all of them.
        for invariant in found {
            let register = self.invariants.remove(&invariant);
            self.zero(register, node);
        }
    }

    /// The register with the value of an invariant.
    pub fn invariant(&mut self, node: NodeId) -> Register {
        let register = self.invariants.remove(&node).expect("it is an invariant");
        self.store_once(node, register);
        self.invariants.insert(node, register);
        register
    }

    /// The largest expressions in the repeated parts of a loop that read nothing which it changes. It marks those for tables.
    fn invariants_of(&mut self, root: NodeId) -> Vec<NodeId> {
        let (tree, mut found) = (self.tree, Vec::new());
        let (mut waiting, own) = match tree[root].kind {
            Kind::Count { variable, body, .. } => (vec![body], Some(variable)),
            Kind::Each { variable, filter, body, .. } => {
                (filter.into_iter().chain([body]).collect(), Some(variable))
            }
            Kind::While { condition, body } | Kind::Until { condition, body } => {
                (vec![condition, body], None)
            }
            _ => return found,
        };
        let key = own.filter(|own| self.is_repeated && !self.changes.contains_key(own)).map(Variable::Local);
        // A sum of such terms from a fixed start is resumed instead.
        let resumed = match tree[root].kind {
            Kind::Count { fold: Fold::Sum | Fold::Product, from, body, step: None, .. } => {
                self.effects.summary(from).reads.is_empty().then_some(body)
            }
            _ => None,
        };
        let mut changed: FxHashSet<Variable> = self.effects.summary(root).written().collect();
        for node in tree.descendants(root) {
            changed.extend(tree[node].kind.write().map(|(variable, _)| variable));
            match tree[node].kind {
                Kind::Count { variable, .. } | Kind::Each { variable, .. } => {
                    changed.extend([Variable::Local(variable)])
                }
                Kind::Quantifier { ref variables, .. } => {
                    changed.extend(variables.iter().copied().map(Variable::Local))
                }
                _ => {}
            }
        }
        while let Some(node) = waiting.pop() {
            if self.invariants.contains_key(&node) || matches!(tree[node].kind, Kind::Quantifier { .. }) {
                continue;
            }
            let summary = self
                .is_worth_keeping(node)
                .then(|| self.effects.summary(node))
                .filter(|summary| summary.is_quiet());
            let reads_only = |is_allowed: &dyn Fn(Variable) -> bool| {
                summary.as_ref().is_some_and(|own| own.reads.iter().all(|&read| is_allowed(read)))
            };
            if reads_only(&|read| !changed.contains(&read)) {
                found.extend(matches!(self.constants.of(node), Constant::Varies).then_some(node));
            } else if let Some(key) =
                key.filter(|&key| reads_only(&|read| read == key || self.constants.variable(read).is_some()))
            {
                if resumed != Some(node) && self.is_costly(node) {
                    self.tabulated.insert(node, Self::register(key));
                }
            } else {
                waiting.extend(tree[node].kind.children());
            }
        }
        found
    }

    /// Whether `node` has a value that takes longer to compute than to look up. A condition is a jump, and has none.
    fn is_worth_keeping(&self, node: NodeId) -> bool {
        use Builtin::{Add, Cell, Index, Length, Neg, Not, Sub};
        let is_plain = |&part: &NodeId| {
            matches!(self.tree[part].kind, Kind::Variable(_) | Kind::Number(_) | Kind::Constant(_))
        };
        match self.tree[node].kind {
            Kind::Apply(Add | Sub | Neg | Index | Cell | Length, ref operands) => {
                !operands.iter().all(is_plain)
            }
            Kind::Apply(builtin, _) => builtin != Not && !builtin.is_comparison(),
            Kind::Call(..) | Kind::Invoke(..) | Kind::Count { .. } | Kind::Each { .. } => true,
            _ => false,
        }
    }
}
