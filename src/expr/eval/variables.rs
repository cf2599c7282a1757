//! Compiles assignments, `local`, and the reading of a vector that changes meanwhile.
//!
//! PARI/GP finds a vector first, and then evaluates the indices and the value that goes into it. So those see each change
//! of its elements, but not a new vector that its variable gets.

use super::code::{Exact, Instruction, Label, Orders, Register};
use super::compile::Compiler;
use crate::Error;
use crate::expr::Builtin;
use crate::expr::tree::{Kind, NodeId, Variable};

impl Compiler<'_> {
    /// Gives a count to each global variable that the code from `root` both replaces and changes in place.
    pub fn count_replacements(&mut self, root: NodeId) {
        for &global in self.effects.changed.keys() {
            let summary = self.effects.summary(root);
            if summary.replaces(Variable::Global(global))
                && summary.changes_inside(Variable::Global(global), 0)
            {
                let count = self.fixed(0);
                self.replacements.insert(global, count);
            }
        }
    }

    pub fn replacements_of(&self, variable: Variable) -> Option<Register> {
        if let Variable::Global(global) = variable { self.replacements.get(&global).copied() } else { None }
    }

    pub fn assign(&mut self, target: Variable, value: NodeId, to: Option<Register>, node: NodeId) {
        self.store(value, Self::register(target));
        if let Some(count) = self.replacements_of(target) {
            let one = self.fixed(1);
            self.emit(Instruction::Add { to: count, x: count, y: one }, node);
        }
        let changes = match target {
            Variable::Local(local) => self.changes[&local],
            Variable::Global(global) => self.effects.changed[&global],
        };
        if let Some(value) = self.constants.known(value).filter(|_| changes == 1) {
            self.constants.variables.push((target, value));
        }
        if let Some(to) = to {
            self.copy(to, Self::register(target), node);
        }
    }

    fn refuse_replacement(&mut self, node: NodeId) {
        let error = Error::domain("this vector is replaced while a part of it is in use");
        self.exact(Exact::Fail(error.with_hint("put the index or the value into a variable first")), node);
    }

    /// The values of `nodes`. If they may replace `variable`, also a count of its replacements from before.
    fn values_beside(
        &mut self,
        variable: Variable,
        nodes: &[NodeId],
    ) -> (Vec<Register>, Option<[Register; 2]>) {
        let replacing = nodes.iter().find(|&&node| self.effects.summary(node).replaces(variable));
        let counts = replacing.and_then(|&node| {
            let Some(count) = self.replacements_of(variable) else {
                self.refuse_replacement(node);
                return None;
            };
            let before = self.temporary();
            self.copy(before, count, node);
            Some([before, count])
        });
        (self.values(nodes), counts)
    }

    /// Goes to the label that it returns if the two `counts` have one of these `orders`.
    fn skip_if(&mut self, [x, y]: [Register; 2], orders: Orders, node: NodeId) -> Label {
        let target = self.label();
        self.emit(Instruction::Branch { orders, x, y, target }, node);
        target
    }

    /// The variable that holds the vector `node` or a vector around it, if `meanwhile` changes elements of `node`.
    pub fn changed_vector(&self, mut node: NodeId, meanwhile: &[NodeId]) -> Option<Variable> {
        let mut depth = 0;
        while let Kind::Apply(Builtin::Index, ref parts) = self.tree[node].kind {
            (node, depth) = (parts[0], depth + 1);
        }
        let Kind::Variable(variable) = self.tree[node].kind else { return None };
        meanwhile
            .iter()
            .any(|&other| self.effects.summary(other).changes_inside(variable, depth))
            .then_some(variable)
    }

    /// The register of the variable that `node` reads. A part of a vector that is being changed is refused.
    pub fn vector_in_place(&mut self, node: NodeId, variable: Variable) -> Register {
        if !matches!(self.tree[node].kind, Kind::Variable(_)) {
            let error = Error::domain("this part of a vector is changed while it is in use");
            self.exact(Exact::Fail(error.with_hint("put it or the index into a variable first")), node);
        }
        Self::register(variable)
    }

    /// As [`Self::values`], for a vector and its indices.
    pub fn vector_and_indices(&mut self, nodes: &[NodeId]) -> Vec<Register> {
        let Some(variable) = self.changed_vector(nodes[0], &nodes[1..]) else { return self.values(nodes) };
        let (vector, (indices, counts)) =
            (self.vector_in_place(nodes[0], variable), self.values_beside(variable, &nodes[1..]));
        if let Some(counts) = counts {
            let is_same = self.skip_if(counts, Orders::EQUAL, nodes[0]);
            self.refuse_replacement(nodes[0]);
            self.place(is_same);
        }
        [vec![vector], indices].concat()
    }

    /// The register for the vector that a loop runs through.
    pub fn source(&mut self, source: NodeId, meanwhile: &[NodeId]) -> Option<Register> {
        let variable = self.changed_vector(source, meanwhile)?;
        if meanwhile.iter().any(|&node| self.effects.summary(node).replaces(variable)) {
            self.refuse_replacement(source);
        }
        Some(self.vector_in_place(source, variable))
    }

    pub fn set_element(
        &mut self,
        target: Variable,
        indices: &[NodeId],
        value: NodeId,
        to: Option<Register>,
        node: NodeId,
    ) {
        let (mut path, counts) = self.values_beside(target, &[indices, &[value]].concat());
        let (value, path) = (path.pop().expect("the value is there"), self.list(&path));
        self.emit_vector_write(value, to, node, |this, value| {
            let is_replaced = counts.map(|counts| this.skip_if(counts, Orders::EQUAL.opposite(), node));
            this.emit(Instruction::SetElement { vector: Self::register(target), path, value }, node);
            is_replaced.inspect(|&label| this.place(label));
        });
    }

    /// Calls `emit` for the instructions that put `value` into a vector, and has that as its own value too.
    pub fn emit_vector_write(
        &mut self,
        value: Register,
        to: Option<Register>,
        node: NodeId,
        emit: impl FnOnce(&mut Self, Register),
    ) {
        let Some(to) = to else { return emit(self, value) };
        let saved = self.temporary();
        self.copy(saved, value, node);
        emit(self, saved);
        self.copy(to, saved.last_use(), node);
    }

    pub fn save(&mut self, global: usize, node: NodeId) {
        for register in [Some(Register::fixed(global)), self.replacements_of(Variable::Global(global))]
            .into_iter()
            .flatten()
        {
            self.exact(Exact::Save(register), node);
        }
    }

    /// The scope of `local`.
    pub fn restoring(&mut self, body: NodeId, to: Option<Register>, node: NodeId) {
        let height = self.temporary();
        self.exact(Exact::Height { to: height }, node);
        self.scopes.push((height, self.loops.len()));
        let value = self.copied(body);
        self.scopes.pop();
        self.exact(Exact::Restore { height }, node);
        self.with_result(to, node, |this, to| this.copy(to, value.last_use(), node));
    }

    /// Ends the scopes of `local` that are inside at least this many `loops`, before a jump out of them.
    pub fn leave_scopes(&mut self, loops: usize, node: NodeId) {
        if let Some(&(height, _)) = self.scopes.iter().find(|&&(_, around)| around >= loops) {
            self.exact(Exact::Restore { height }, node);
        }
    }
}
