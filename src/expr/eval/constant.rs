//! Finds the nodes whose values are known before the code runs.

use rustc_hash::FxHashMap;

use crate::Error;
use crate::expr::Value;
use crate::expr::builtins::fold_literal;
use crate::expr::effects::Effects;
use crate::expr::tree::{Kind, NodeId, Tree, Variable};

/// What is known of a node's value.
#[derive(Clone)]
pub(super) enum Constant {
    Known(Value),
    /// Evaluating the node gives this error.
    Fails(Error),
    /// It is always the same, but too long to compute before it is needed.
    Long,
    Varies,
}

pub(super) struct Constants<'a> {
    tree: &'a Tree,
    effects: &'a Effects<'a>,
    /// The variables whose values are known where the compiler now is, innermost last.
    pub variables: Vec<(Variable, Value)>,

    nodes: FxHashMap<NodeId, Constant>,
}

impl<'a> Constants<'a> {
    pub fn new(tree: &'a Tree, effects: &'a Effects<'a>) -> Self {
        Self { tree, effects, variables: Vec::new(), nodes: FxHashMap::default() }
    }

    pub fn variable(&self, variable: Variable) -> Option<&Value> {
        let global = if let Variable::Global(global) = variable { self.effects.global(global) } else { None };
        let assigned =
            || self.variables.iter().rfind(|(known, _)| *known == variable).map(|(_, value)| value);
        global.or_else(assigned)
    }

    pub fn known(&mut self, node: NodeId) -> Option<Value> {
        if let Constant::Known(value) = self.of(node) { Some(value) } else { None }
    }

    pub fn of(&mut self, node: NodeId) -> Constant {
        if let Some(known) = self.nodes.get(&node) {
            return known.clone();
        }
        let constant = self.find(node);
        if !matches!(&self.tree[node].kind, Kind::Number(literal) if literal.is_plain && literal.mantissa.bits() < 64)
        {
            self.nodes.insert(node, constant.clone());
        }
        constant
    }

    fn find(&mut self, node: NodeId) -> Constant {
        match &self.tree[node].kind {
            Kind::Number(literal) => fold_literal(literal).map_or(Constant::Long, Constant::Known),
            Kind::Constant(value) => Constant::Known(value.clone()),
            Kind::Variable(variable) => {
                self.variable(*variable).cloned().map_or(Constant::Varies, Constant::Known)
            }
            Kind::Sequence(statements) if statements.is_empty() => Constant::Known(Value::ZERO),
            Kind::Apply(builtin, arguments) => {
                let mut values = Some(Vec::with_capacity(arguments.len()));
                for &argument in arguments {
                    match self.of(argument) {
                        Constant::Known(value) => {
                            values.iter_mut().for_each(|values| values.push(value.clone()))
                        }
                        Constant::Long => values = None,
                        other @ (Constant::Fails(_) | Constant::Varies) => return other,
                    }
                }
                match values.and_then(|values| builtin.fold(&values)) {
                    Some(Ok(value)) => {
                        // Nothing asks for the arguments again, and a long sum would otherwise keep all its partial sums.
                        arguments.iter().for_each(|argument| drop(self.nodes.remove(argument)));
                        Constant::Known(value)
                    }
                    Some(Err(error)) => Constant::Fails(self.tree.locate(error, node)),
                    None => Constant::Long,
                }
            }
            _ => Constant::Varies,
        }
    }
}
