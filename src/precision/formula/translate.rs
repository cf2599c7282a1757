//! Turns a graph into a [`Source`], in which each step of the text is an operation that may be rounded.

use rustc_hash::FxHashMap;

use super::c_types::{CType, Notes};
use super::program::{Id, Op, Source, Written};
use super::read::Side;
use crate::expr::Builtin;
use crate::expr::graph::{self, Graph};
use crate::expr::tree::{Kind, NodeId, Tree};
use crate::float::Format;
use crate::{Error, Rational, Result, context};

/// The most operations that a formula may have, once its definitions are written out.
const MAX_OPERATIONS: usize = 4000;

pub(super) struct Translator<'a> {
    tree: &'a Tree,
    pub graph: Graph,
    pub side: Side,
    source: Source,
    known: FxHashMap<graph::Id, Result<Id>>,
    /// The type that C would give each step.
    types: FxHashMap<graph::Id, CType>,
}

pub(super) fn unsupported(what: &str) -> Error {
    Error::domain(format!("a formula that is rounded cannot hold {what}"))
        .with_hint("it may hold arithmetic, functions, conditions and definitions")
}

impl Translator<'_> {
    pub fn run(
        tree: &Tree,
        text: &str,
        graph: Graph,
        root: graph::Id,
        is_c: bool,
        side: Side,
    ) -> Result<Source> {
        let source = Source { text: text.into(), c_notes: Notes::new(is_c), ..Source::default() };
        let mut translator = Translator {
            tree,
            graph,
            side,
            source,
            known: FxHashMap::default(),
            types: FxHashMap::default(),
        };
        // The steps are kept in the order of evaluation. What is wrong with one counts only if the value needs it.
        for id in (0..translator.graph.len()).map(graph::Id) {
            context::check()?;
            if matches!(translator.graph[id].op, graph::Op::Variable | graph::Op::Written(_)) {
                translator.node(id).ok();
            }
        }
        translator.source.root = translator.node(root)?;
        Ok(translator.source)
    }

    /// Adds a part of a step, which is not rounded.
    pub fn part(&mut self, op: Op, operands: &[Id]) -> Id {
        self.source.nodes.push(Written { op, operands: operands.into(), rounded: false, span: None });
        self.source.nodes.len() - 1
    }

    pub fn number(&mut self, value: impl Into<Rational>) -> Id {
        self.part(Op::Number(value.into()), &[])
    }

    pub fn node(&mut self, id: graph::Id) -> Result<Id> {
        if let Some(known) = self.known.get(&id) {
            return known.clone();
        }
        if self.source.nodes.len() > MAX_OPERATIONS {
            return Err(Error::limit(format!(
                "a formula under study can have at most {MAX_OPERATIONS} operations"
            )));
        }
        let outcome = self.read(id).map_err(|error| self.graph.locate(error, id));
        self.known.entry(id).or_insert(outcome).clone()
    }

    fn read(&mut self, id: graph::Id) -> Result<Id> {
        let operands = self.graph[id].operands.clone();
        let all =
            |this: &mut Self| operands.iter().map(|&operand| this.node(operand)).collect::<Result<Vec<_>>>();
        match self.graph[id].op {
            graph::Op::Variable => {
                let span = Some(self.graph[id].span.clone()).filter(|span| !span.is_empty());
                self.source.nodes.push(Written {
                    op: Op::Variable,
                    operands: [].into_iter().collect(),
                    rounded: true,
                    span,
                });
                self.types.insert(id, CType::VARIABLE);
                Ok(self.source.nodes.len() - 1)
            }
            graph::Op::Constant(_) => {
                let number = self.graph.value(id).and_then(|value| value.to_real().ok()?.as_rational());
                Ok(self.number(number.ok_or_else(|| unsupported("text or a function as a value"))?))
            }
            graph::Op::Apply(builtin) => all(self).and_then(|operands| self.builtin(id, builtin, &operands)),
            graph::Op::Select => {
                let parts = all(self)?;
                self.types.insert(id, self.c_type(operands[1]).with(self.c_type(operands[2])));
                Ok(self.part(Op::Select, &parts))
            }
            graph::Op::Round(format) => all(self).map(|operands| self.part(Op::Round(format), &operands)),
            graph::Op::Connective(_) => {
                let definition = self.graph.definition(id).expect("a connective is a selection");
                self.node(definition)
            }
            graph::Op::After => {
                let value = operands[operands.len() - 1];
                // The true value is undefined where anything on the way to it is.
                if self.side == Side::Exact && !operands.iter().all(|&other| self.graph.uses(value, other)) {
                    return Err(unsupported("a value that is not used"));
                }
                self.node(value).inspect(|_| _ = self.types.insert(id, self.c_type(value)))
            }
            graph::Op::Written(node) => self.step(id, node, operands[0], &operands[1..]),
            graph::Op::Fail(error) => Err(self.graph.error(error).clone()),
            graph::Op::Call(_) => Err(unsupported("a function that calls itself")),
            graph::Op::Closure(_) => Err(unsupported("text or a function as a value")),
            graph::Op::Quantifier { .. } | graph::Op::Sum | graph::Op::Least => Err(unsupported("a loop")),
        }
    }

    /// The `value` that `node` makes of its `operands`, as one operation.
    fn step(&mut self, id: graph::Id, node: NodeId, value: graph::Id, operands: &[graph::Id]) -> Result<Id> {
        let (mut part, node) = (self.node(value)?, &self.tree[node]);
        if matches!(&node.kind, Kind::Number(literal) if literal.suffix == "f") {
            part = self.part(Op::Round(Format::F32), &[part]);
        }
        let (rounded, written) = (!self.is_exact(value, operands), self.source.nodes[part].clone());
        self.source.nodes.push(Written {
            rounded: rounded || written.rounded,
            span: Some(node.span.clone()),
            ..written
        });
        let (step, types) = (
            self.source.nodes.len() - 1,
            operands.iter().map(|&operand| self.c_type(operand)).collect::<Vec<_>>(),
        );
        self.types.insert(id, self.source.c_notes.note(self.tree, node, &types, step));
        Ok(step)
    }

    fn c_type(&self, id: graph::Id) -> CType {
        self.types.get(&id).copied().unwrap_or(CType::INT)
    }

    /// Whether a format that holds the `operands` of a step holds its `value` too.
    fn is_exact(&self, value: graph::Id, operands: &[graph::Id]) -> bool {
        use Builtin::{Abs, Bracket, Ceil, Floor, IsSquare, Max, Min, Neg, Not, Round, Truncate};
        let (parts, is_exact) =
            (&self.graph[value].operands, |&part: &graph::Id| self.is_exact(part, operands));
        operands.contains(&value)
            || match self.graph[value].op {
                graph::Op::Apply(builtin) if builtin.is_comparison() || matches!(builtin, Not | IsSquare) => {
                    true
                }
                graph::Op::Apply(Neg | Floor | Bracket | Ceil | Round | Truncate | Abs | Min | Max)
                | graph::Op::Round(_) => parts.iter().all(is_exact),
                graph::Op::Select => parts[1..].iter().all(is_exact),
                graph::Op::After => parts.last().is_some_and(is_exact),
                op => matches!(op, graph::Op::Connective(_)),
            }
    }
}
