//! Resolves statements, operators and names.

use std::sync::Arc;

use super::{Body, lacking};
use crate::expr::builtins::{Builtin, needs_brackets};
use crate::expr::prelude;
use crate::expr::syntax::{Head, ItemId};
use crate::expr::tree::{Kind, Literal, NodeId, Origin, Variable};
use crate::expr::{Goal, Value};
use crate::{Error, Result};

impl<'r> Body<'r> {
    /// Resolves `item` in a scope of its own.
    pub fn expression(&mut self, item: ItemId) -> Result<NodeId> {
        self.scoped(|body| body.statement(item))
    }

    pub fn expressions(&mut self, items: &[ItemId]) -> Result<Vec<NodeId>> {
        items.iter().map(|&item| self.expression(item)).collect()
    }

    /// As [`Self::expressions`], where none of them can be a function.
    pub fn operands(&mut self, items: &[ItemId]) -> Result<Vec<NodeId>> {
        items.iter().map(|&item| self.expression(self.not_a_bare_function(item)?)).collect()
    }

    pub fn sequence(&mut self, statements: &[ItemId]) -> Result<NodeId> {
        let resolve = |(position, &item): (usize, &ItemId)| match position + 1 == statements.len() {
            true => self.statement(item),
            false => self.statement(self.not_a_bare_function(item)?),
        };
        let nodes = statements.iter().enumerate().map(resolve).collect::<Result<_>>()?;
        Ok(self.joined(nodes))
    }

    /// One node for `statements`, at the place of the last.
    pub fn joined(&mut self, statements: Vec<NodeId>) -> NodeId {
        let span = statements.last().map_or(0..0, |&last| self.resolver.tree[last].span.clone());
        if let [only] = statements[..] { only } else { self.add_at(Kind::Sequence(statements), span) }
    }

    /// Resolves `item`, and leaves what it declares in scope.
    pub fn statement(&mut self, item: ItemId) -> Result<NodeId> {
        let (syntax, children) = (self.syntax, &self.syntax[item].children[..]);
        let kind = match &syntax[item].head {
            Head::Number(literal) => Ok(Kind::Number(literal.clone())),
            Head::Text(text) => Ok(Kind::Constant(Value::text(text.to_string()))),
            Head::Name(name) => self.name(name, item),
            Head::Omitted => Ok(Kind::Sequence(Vec::new())),
            Head::Call(name) => self.call(name, item),
            Head::Invoke => self.arguments(children).map(|nodes| Kind::Invoke(nodes[0], nodes[1..].to_vec())),
            Head::Apply(Builtin::Vector) => {
                self.expressions(children).map(|nodes| Kind::Apply(Builtin::Vector, nodes))
            }
            Head::Apply(Builtin::Cell) => {
                self.arguments(children).map(|nodes| Kind::Apply(Builtin::Cell, nodes))
            }
            Head::Apply(builtin) => self.operands(children).map(|nodes| self.applied(*builtin, nodes, item)),
            Head::Connective(connective) => {
                self.operands(children).map(|nodes| Kind::Connective(*connective, nodes[0], nodes[1]))
            }
            Head::Assign(_) if syntax.is_omitted(children[1]) => {
                Err(Error::syntax("this function takes no pointer here"))
            }
            Head::Assign(operator) => self.assign(children[0], *operator, children[1], item),
            Head::Definition(name) => self.assign_function(name, item, item),
            Head::Sequence => return self.scoped(|body| body.sequence(children)),
            Head::Lambda => self.closure(item).map(|(_, kind)| kind),
            Head::Comprehension => self.comprehension(children),
        };
        let kind = kind.map_err(|error| self.locate(error, item))?;
        Ok(self.add_use(syntax.name(item).or(syntax.callee(item)).unwrap_or_default(), kind, item))
    }

    /// Adds a use of `name`. If that is a built-in, a later line at a prompt may still hide it.
    pub fn add_use(&mut self, name: &str, kind: Kind, item: ItemId) -> NodeId {
        let alias = self.alias.filter(|_| name == "f");
        let is_hideable = self.resolver.goal == Goal::Prompt
            && (self.origin == Origin::Program || alias.is_some())
            && !name.is_empty()
            && matches!(kind, Kind::Apply(..) | Kind::Call(..) | Kind::Entry(..));
        let node = self.add(kind, item);
        if is_hideable {
            self.resolver.hideable.entry(alias.unwrap_or(name).to_owned()).or_default().push(node);
            self.resolver.kept_nodes = node.0 + 1;
        }
        node
    }

    pub fn number(&mut self, value: i64, item: ItemId) -> NodeId {
        self.add(Kind::Number(Arc::new(Literal::plain(value.into()))), item)
    }

    pub fn local(&mut self, variable: usize, item: ItemId) -> NodeId {
        self.add(Kind::Variable(Variable::Local(variable)), item)
    }

    /// The variable that `name` is here, if it is one. The user's names hide nothing in our own code.
    pub fn variable(&mut self, name: &str) -> Option<Variable> {
        let is_global = self.origin != Origin::Library && self.resolver.assigned.contains(name);
        self.declared(name).or_else(|| is_global.then(|| Variable::Global(self.resolver.global(name))))
    }

    /// The variable for a `name` with no meaning, if a later line of a prompt may still give it one in time.
    pub fn variable_to_come(&mut self, name: &str) -> Option<Variable> {
        let may_come = self.resolver.goal == Goal::Prompt && self.origin == Origin::Program;
        may_come.then(|| Variable::Global(self.resolver.global(name)))
    }

    /// `item`, unless it is only the name of a function, where a number or a statement is wanted.
    pub fn not_a_bare_function(&self, item: ItemId) -> Result<ItemId> {
        let Some(name) = self.syntax.name(item).filter(|name| self.declared(name).is_none()) else {
            return Ok(item);
        };
        let is_function = match self.origin != Origin::Library && self.resolver.assigned.contains(name) {
            true => self.resolver.only_defined.contains(name),
            false => {
                !self.resolver.is_marked(name)
                    && Builtin::named(name).is_some_and(|builtin| !builtin.is_constant())
            }
        };
        if is_function { Err(self.locate(needs_brackets(name), item)) } else { Ok(item) }
    }

    fn name(&mut self, name: &'r str, item: ItemId) -> Result<Kind> {
        if let Some(variable) = self.variable(name) {
            return Ok(Kind::Variable(variable));
        }
        if matches!(name, "break" | "next" | "return" | "print") {
            return self.call(name, item);
        }
        match Builtin::named(name).filter(|_| !self.resolver.is_marked(name)) {
            Some(constant) if constant.is_constant() => Ok(Kind::Apply(constant, Vec::new())),
            Some(builtin) => self.wrapper(name, 1.max(*builtin.arity().start()), item).map(Kind::Constant),
            None if name.len() == 7 && crate::catalogue::named(name).is_some() => {
                self.wrapper(name, 1, item).map(Kind::Constant)
            }
            None => match (self.resolver.meaning(name)?, self.resolver.goal) {
                (Some(value), _) => Ok(Kind::Constant(value)),
                (None, _) if prelude::help(name).is_some() && name.len() > 1 => {
                    self.wrapper(name, 1, item).map(Kind::Constant)
                }
                (None, goal) => self
                    .variable_to_come(name)
                    .map(Kind::Variable)
                    .ok_or_else(|| lacking::variable(name, goal)),
            },
        }
    }

    pub fn not_a_function(name: &str) -> Error {
        Error::syntax(format!("{} is not a function", crate::error::quote(name)))
            .with_hint("write * for a product")
    }
}
