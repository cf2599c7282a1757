//! What a node is computed from, and the same node with other parts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Graph, Id, Op, Operands};
use crate::expr::builtins::Floats;
use crate::expr::{Builtin, Value};

impl Graph {
    /// `root` and all that it is computed from, each once.
    pub fn parts(&self, root: Id) -> Vec<Id> {
        self.nearest_first(root).collect()
    }

    fn nearest_first(&self, root: Id) -> impl Iterator<Item = Id> {
        let (mut waiting, mut seen) = (std::collections::VecDeque::from([root]), FxHashSet::default());
        std::iter::from_fn(move || {
            waiting.pop_front().inspect(|&id| {
                waiting.extend(self[id].operands.iter().filter(|&&operand| seen.insert(operand)))
            })
        })
    }

    /// Whether `root` is computed from `part`.
    pub fn uses(&self, root: Id, part: Id) -> bool {
        part <= root && self.nearest_first(root).any(|id| id == part)
    }

    fn has(&self, root: Id, operation: impl Fn(Op) -> bool, constant: impl Fn(&Value) -> bool) -> bool {
        self.nearest_first(root).any(|id| self.value(id).map_or_else(|| operation(self[id].op), &constant))
    }

    pub fn has_call(&self, root: Id) -> bool {
        self.has(root, |op| matches!(op, Op::Call(_)), |_| false)
    }

    pub fn has_quotient(&self, root: Id) -> bool {
        self.has(root, |op| op == Op::Apply(Builtin::Div), |_| false)
    }

    pub fn has_matrix(&self, root: Id) -> bool {
        self.has(
            root,
            |op| matches!(op, Op::Apply(Builtin::Vector | Builtin::Rows)),
            |value| value.as_slice().is_some(),
        )
    }

    /// Whether a float is among the parts of `root`, apart from those inside calls.
    pub fn has_float(&self, root: Id) -> bool {
        self.has(
            root,
            |op| matches!(op, Op::Apply(builtin) if builtin.floats() == Floats::Made),
            Value::is_float,
        )
    }

    /// `root` with other nodes in the places of some. `new` has those, and gets all other nodes that are visited.
    pub fn substituted(&mut self, root: Id, new: &mut FxHashMap<Id, Id>) -> Id {
        if let Some(&known) = new.get(&root) {
            return known;
        }
        let (op, old) = (self[root].op, self[root].operands.clone());
        let condition = (op == Op::Select).then(|| self.substituted(old[0], new));
        let id = match condition.and_then(|condition| self.truth(condition)) {
            Some(truth) => self.substituted(old[2 - usize::from(truth)], new),
            None => {
                let operands: Operands = old.iter().map(|&operand| self.substituted(operand, new)).collect();
                self.span = self[root].span.clone();
                match op {
                    _ if operands == old => root,
                    Op::Apply(builtin) => self.apply(builtin, &operands),
                    _ => self.add(op, &operands),
                }
            }
        };
        *new.entry(root).or_insert(id)
    }
}
