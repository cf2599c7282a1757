//! Finds the nodes whose values are known before the code runs.

use rustc_hash::FxHashMap;

use super::{Route, cheaply};
use crate::expr::Value;
use crate::expr::tree::{Kind, NodeId, Tree, Variable};
use crate::{Error, ErrorKind, Result};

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
    route: Route,
    /// The variables whose values are known where the compiler now is, innermost last.
    pub variables: Vec<(Variable, Value)>,
    /// The global variables that do not change. The others are unset.
    globals: Vec<Value>,
    nodes: FxHashMap<NodeId, Constant>,
}

impl<'a> Constants<'a> {
    pub fn new(tree: &'a Tree, globals: Vec<Value>, route: Route) -> Self {
        Self { tree, route, variables: Vec::new(), globals, nodes: FxHashMap::default() }
    }

    pub fn variable(&self, variable: Variable) -> Option<&Value> {
        let global = if let Variable::Global(global) = variable { self.globals.get(global) } else { None };
        let assigned =
            || self.variables.iter().rfind(|(known, _)| *known == variable).map(|(_, value)| value);
        global.filter(|value| value.is_set()).or_else(assigned)
    }

    pub fn known(&mut self, node: NodeId) -> Option<Value> {
        if let Constant::Known(value) = self.of(node) { Some(value) } else { None }
    }

    pub fn of(&mut self, node: NodeId) -> Constant {
        if let Some(known) = self.nodes.get(&node) {
            return known.clone();
        }
        let constant = match self.find(node) {
            Ok(constant) => constant,
            Err(error) if error.kind() == ErrorKind::Limit => Constant::Long,
            Err(error) => Constant::Fails(self.tree.locate(error, node)),
        };
        self.nodes.insert(node, constant.clone());
        constant
    }

    fn find(&mut self, node: NodeId) -> Result<Constant> {
        /// An operation on a longer value is left until it is needed.
        const CHEAP_BYTES: u64 = 1 << 16;
        Ok(match &self.tree[node].kind {
            Kind::Number(literal) => Constant::Known(cheaply(|| Value::literal(literal))?),
            Kind::Text(text) => Constant::Known(Value::text(text.to_string())),
            Kind::Variable(variable) => {
                self.variable(*variable).cloned().map_or(Constant::Varies, Constant::Known)
            }
            Kind::Sequence(statements) if statements.is_empty() => Constant::Known(Value::ZERO),
            Kind::Apply(builtin, arguments) => {
                let (mut values, mut is_long) = (Vec::with_capacity(arguments.len()), false);
                for &argument in arguments {
                    match self.of(argument) {
                        Constant::Known(value) if value.bytes() <= CHEAP_BYTES => values.push(value),
                        Constant::Known(_) | Constant::Long => is_long = true,
                        other @ (Constant::Fails(_) | Constant::Varies) => return Ok(other),
                    }
                }
                let value = match self.route {
                    _ if is_long => return Ok(Constant::Long),
                    Route::Fastest => cheaply(|| builtin.apply_quickly(&values))?,
                    Route::Plain => cheaply(|| builtin.apply(&values))?,
                };
                // Nothing asks for the arguments again, and a long sum would otherwise keep all its partial sums.
                for argument in arguments {
                    self.nodes.remove(argument);
                }
                Constant::Known(value)
            }
            _ => Constant::Varies,
        })
    }
}
