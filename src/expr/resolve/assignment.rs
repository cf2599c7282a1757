//! Resolves assignments.

use super::Body;
use crate::expr::builtins::Builtin;
use crate::expr::syntax::{Head, ItemId};
use crate::expr::tree::{Kind, NodeId, Origin, Variable};
use crate::{Error, Result};

impl<'r> Body<'r> {
    /// The variable that an assignment to `name` changes.
    pub fn target(&mut self, name: &str) -> Variable {
        self.declared(name).unwrap_or_else(|| Variable::Global(self.resolver.global(name)))
    }

    /// Assigns `value` to a new hidden variable among `steps`, and returns that variable.
    pub fn store(&mut self, value: NodeId, steps: &mut Vec<NodeId>, item: ItemId) -> usize {
        let variable = self.hidden();
        steps.push(self.add(Kind::assign(Variable::Local(variable), value), item));
        variable
    }

    /// As [`Self::store`], and returns a node that reads the variable.
    pub fn stored(&mut self, value: NodeId, steps: &mut Vec<NodeId>, item: ItemId) -> NodeId {
        let variable = self.store(value, steps, item);
        self.local(variable, item)
    }

    /// `target = value`, or `target += value` and the like with an `operator`.
    pub fn assign(
        &mut self,
        target: ItemId,
        operator: Option<Builtin>,
        value: ItemId,
        item: ItemId,
    ) -> Result<Kind> {
        match (self.syntax.name(target), operator, &self.syntax[value].head) {
            (Some(name), None, Head::Lambda) => self.assign_function(name, value, item),
            _ => self.expression(value).and_then(|value| self.assignment(target, operator, value, item)),
        }
    }

    /// Gives the variable `name` the `function`, which is a definition or `x -> …`.
    pub fn assign_function(&mut self, name: &'r str, function: ItemId, item: ItemId) -> Result<Kind> {
        let ((function, kind), target) = (self.closure(function)?, self.target(name));
        if let (Variable::Global(global), Origin::Statements) = (target, self.origin) {
            self.resolver.tree.definitions.insert(global, function);
            self.resolver.clauses.remove(name);
        }
        Ok(Kind::assign(target, self.add(kind, item)))
    }

    /// As [`Self::assign`], for a value that is resolved.
    pub fn assignment(
        &mut self,
        target: ItemId,
        operator: Option<Builtin>,
        value: NodeId,
        item: ItemId,
    ) -> Result<Kind> {
        let syntax = self.syntax;
        if let (Head::Apply(Builtin::Vector), None) = (&syntax[target].head, operator) {
            return self.parallel_assignment(&syntax[target].children, value, item);
        }
        if let (Head::Apply(Builtin::Cell), &[matrix, row, column]) =
            (&syntax[target].head, &syntax[target].children[..])
            && syntax.is_omitted(column)
        {
            return self.row_assignment([matrix, row], operator, value, item);
        }
        let (mut steps, (variable, mut indices, base)) = (Vec::new(), self.place(target)?);
        let Some(operator) = operator else { return Ok(Kind::Assign { target: variable, indices, value }) };

        let part = if syntax.descendants(target).any(|item| matches!(item.head, Head::Apply(Builtin::Cell))) {
            Builtin::Part
        } else {
            Builtin::Index
        };
        let mut old = self.add(Kind::Variable(variable), base);
        for index in &mut indices {
            // An index is used twice and evaluated once.
            let stored = self.store(*index, &mut steps, item);
            let again = self.local(stored, item);
            (*index, old) = (self.local(stored, item), self.add(Kind::Apply(part, vec![old, again]), target));
        }
        let value = self.add(Kind::Apply(operator, vec![old, value]), item);
        let assignment = Kind::Assign { target: variable, indices, value };
        if steps.is_empty() {
            return Ok(assignment);
        }
        steps.push(self.add(assignment, item));
        Ok(Kind::Sequence(steps))
    }

    /// The variable that holds `target`, the indices that lead to it there, and the variable's item. A matrix has its column first.
    pub fn place(&mut self, mut target: ItemId) -> Result<(Variable, Vec<NodeId>, ItemId)> {
        let (syntax, mut indices) = (self.syntax, Vec::new());
        while let Head::Apply(Builtin::Index | Builtin::Cell) = syntax[target].head {
            indices.extend(syntax[target].children[1..].iter().filter(|&&index| !syntax.is_omitted(index)));
            target = syntax[target].children[0];
        }
        indices.reverse();
        let name = syntax
            .name(target)
            .ok_or_else(|| Error::syntax("only a variable or an element can be assigned"))?;
        Ok((self.target(name), self.expressions(&indices)?, target))
    }

    /// `matrix[row, ] = value`, which makes a new matrix.
    fn row_assignment(
        &mut self,
        [matrix, row]: [ItemId; 2],
        operator: Option<Builtin>,
        mut value: NodeId,
        item: ItemId,
    ) -> Result<Kind> {
        let mut steps = Vec::new();
        let row = self.expression(row).map(|row| self.stored(row, &mut steps, item))?;
        if let Some(operator) = operator {
            let cell = vec![self.expression(matrix)?, row, self.constant(crate::expr::Value::OMITTED, item)];
            let operands = vec![self.add(Kind::Apply(Builtin::Cell, cell), item), value];
            value = self.add(Kind::Apply(operator, operands), item);
        }
        let value = self.stored(value, &mut steps, item);
        let operands = vec![self.expression(matrix)?, row, value];
        let changed = self.add(Kind::Apply(Builtin::WithRow, operands), item);
        let assignment = self.assignment(matrix, None, changed, item)?;
        steps.extend([self.add(assignment, item), value]);
        Ok(Kind::Sequence(steps))
    }

    /// `[a, b] = value`, where all of the value is computed first.
    fn parallel_assignment(&mut self, targets: &[ItemId], value: NodeId, item: ItemId) -> Result<Kind> {
        let mut steps = Vec::new();
        let (parts, whole) = match &self.resolver.tree[value].kind {
            Kind::Apply(Builtin::Vector, parts) if parts.len() == targets.len() => (parts.clone(), None),
            _ => {
                let whole = self.store(value, &mut steps, item);
                let element = |(_, index)| {
                    let arguments = vec![self.local(whole, item), self.number(index, item)];
                    self.add(Kind::Apply(Builtin::Index, arguments), item)
                };
                (targets.iter().zip(1..).map(element).collect(), Some(whole))
            }
        };
        let stored: Vec<usize> = parts.into_iter().map(|part| self.store(part, &mut steps, item)).collect();
        for (&target, &variable) in targets.iter().zip(&stored) {
            let part = self.local(variable, item);
            let assignment = self.assignment(target, None, part, item)?;
            steps.push(self.add(assignment, item));
        }
        let result = match whole {
            Some(whole) => Kind::Variable(Variable::Local(whole)),
            None => {
                Kind::Apply(Builtin::Vector, stored.into_iter().map(|part| self.local(part, item)).collect())
            }
        };
        steps.push(self.add(result, item));
        Ok(Kind::Sequence(steps))
    }
}
