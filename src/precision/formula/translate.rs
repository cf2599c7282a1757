//! Turns a graph into a [`Source`], in which each step of the text is an operation that may be rounded.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::program::{Id, Op};
use super::read::Side;
use super::source::{Source, Written};
use crate::expr::Builtin;
use crate::expr::graph::{self, Graph};
use crate::expr::tree::{NodeId, Tree};

use crate::{Error, Rational, Result, context};

/// The most operations that a formula may have, once its definitions are written out.
const MAX_OPERATIONS: usize = 4000;

pub(super) struct Translator<'a> {
    tree: &'a Tree,
    pub graph: Graph,
    pub side: Side,
    source: Source,
    known: FxHashMap<graph::Id, Result<Id>>,
}

pub(super) fn unsupported(what: &str) -> Error {
    Error::domain(format!("a formula that is rounded cannot hold {what}"))
        .with_hint("it may hold arithmetic, functions, conditions and definitions")
}

impl Translator<'_> {
    pub fn run(tree: &Tree, text: &str, graph: Graph, root: graph::Id, side: Side) -> Result<Source> {
        let source = Source { text: text.into(), ..Source::default() };
        let mut translator = Translator { tree, graph, side, source, known: FxHashMap::default() };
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
        self.source.part(op, operands)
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
                let n = self.part(Op::Variable, &[]);
                (self.source.nodes[n].rounded, self.source.nodes[n].span) = (true, span);
                Ok(n)
            }
            graph::Op::Constant(_) => {
                let number = self.graph.value(id).and_then(|value| value.to_real().ok()?.as_rational());
                Ok(self.number(number.ok_or_else(|| unsupported("text or a function as a value"))?))
            }
            graph::Op::Apply(builtin) => all(self).and_then(|operands| self.builtin(id, builtin, &operands)),
            graph::Op::Select => all(self).map(|operands| self.part(Op::Select, &operands)),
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
                self.node(value)
            }
            graph::Op::Written(node) => self.step(node, operands[0], &operands[1..]),
            graph::Op::Fail(error) => Err(self.graph.error(error).clone()),
            graph::Op::Call(_) => Err(unsupported("a function that calls itself")),
            graph::Op::Closure(_) => Err(unsupported("text or a function as a value")),
            graph::Op::Quantifier { .. } | graph::Op::Sum | graph::Op::Least => Err(unsupported("a loop")),
        }
    }

    /// The `value` that `node` makes of its `operands`, as one operation.
    fn step(&mut self, node: NodeId, value: graph::Id, operands: &[graph::Id]) -> Result<Id> {
        let part = self.node(value)?;
        let written = self.source.nodes[part].clone();
        self.source.nodes.push(Written {
            rounded: written.rounded || !self.is_exact(value, operands),
            library: self.is_from_library(value).then_some(Ordering::Equal),
            span: Some(self.tree[node].span.clone()),
            ..written
        });
        Ok(self.source.nodes.len() - 1)
    }

    /// Whether a program would take `value` from its math library. A power with a whole literal exponent is a product.
    fn is_from_library(&self, value: graph::Id) -> bool {
        use Builtin::{Acos, Acosh, Asin, Asinh, Atan, Atanh, BinaryPow, Cos, Cosh, Exp, Log, Log2, Log10};
        use Builtin::{Pow, RealPow, Root, Sin, Sinh, Sqrtn, Tan, Tanh};
        let is_whole = |id: graph::Id| {
            let literal =
                if let graph::Op::Written(_) = self.graph[id].op { self.graph[id].operands[0] } else { id };
            self.graph.value(literal).is_some_and(|value| value.as_int().is_some())
        };
        match self.graph[value].op {
            graph::Op::Apply(Pow | RealPow | BinaryPow) => !is_whole(self.graph[value].operands[1]),
            graph::Op::After => {
                self.graph[value].operands.last().is_some_and(|&last| self.is_from_library(last))
            }
            op => matches!(
                op,
                graph::Op::Apply(
                    Log | Log2
                        | Log10
                        | Exp
                        | Root
                        | Sqrtn
                        | Sin
                        | Cos
                        | Tan
                        | Asin
                        | Acos
                        | Atan
                        | Sinh
                        | Cosh
                        | Tanh
                        | Asinh
                        | Acosh
                        | Atanh
                )
            ),
        }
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
