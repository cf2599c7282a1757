//! The places in a program that reduce a number to a remainder or to a size, which the evaluator asks about before it
//! computes a long operand.

use super::{Point, Recurrences};
use crate::expr::effects::Effects;
use crate::expr::graph::{Id, Op};
use crate::expr::tree::{NodeId, Tree, Variable};
use crate::expr::{Builtin, Scope, Value};
use crate::{Result, context};

/// A place in a program where a remainder or a size is taken, lowered once for all integer values of its variables.
pub(in crate::expr) struct Reduction {
    recurrences: Option<Recurrences<'static>>,
    root: Id,
    inputs: Vec<(usize, Id)>,
    /// Whether it reads anything else that may change, so that it serves only once.
    pub is_for_once: bool,
}

impl Reduction {
    pub fn is_for(builtin: Builtin) -> bool {
        use Builtin::{Length, Log, Log2, Log10, Logint, Mod, Remainder, Residue};
        matches!(builtin, Remainder | Mod | Residue | Log | Log2 | Log10 | Logint | Length)
    }

    /// `None` if `node` has an effect, or can lead to no long term. `changed` are the global variables that may change.
    pub fn new(scope: Scope, node: NodeId, changed: &[usize]) -> Result<Option<Self>> {
        let read = scope.tree.with_stack(|| {
            let effects = Effects::of(scope.tree, scope.globals, node);
            let summary = effects.summary(node);
            if !summary.is_quiet() || effects.called().any(|function| function == scope.function) {
                return Ok(None);
            }
            let is_integer =
                |local: &usize| scope.locals[*local].as_int().is_some() && !scope.locals[*local].is_float();
            let (varying, fixed): (Vec<usize>, Vec<usize>) =
                summary.locals().into_iter().partition(is_integer);
            let is_for_once = !fixed.is_empty()
                || changed.iter().any(|&global| summary.reads.contains(&Variable::Global(global)));
            let (recurrences, (inputs, root)) = Recurrences::new(scope.tree, &effects, |lowering| {
                lowering.enter(scope);
                let inputs = varying.iter().map(|&local| (local, lowering.bind(local))).collect();
                Ok((inputs, lowering.result(node)?))
            })?;
            Ok(Some(Self { recurrences: Some(recurrences.with_tree(None)), root, inputs, is_for_once }))
        });
        read.or_else(|_| context::check().map(|()| None))
    }

    /// The value, if it has a long term that need not be computed.
    pub fn value(&mut self, tree: &Tree, locals: &[Value]) -> Result<Option<Value>> {
        let input = |&(local, id): &(usize, Id)| {
            Some((id, locals[local].clone()))
                .filter(|(_, value)| value.as_int().is_some() && !value.is_float())
        };
        let (Some(mut point), Some(recurrences)) =
            (self.inputs.iter().map(input).collect::<Option<Point>>(), self.recurrences.take())
        else {
            return Ok(None);
        };
        let (mut recurrences, mut root) = (recurrences.with_tree(Some(tree)), self.root);
        let value = recurrences.with_stack(|recurrences| {
            // What was evaluated on the way is mostly the arguments of calls.
            if let (Op::After, [others @ .., last]) =
                (recurrences.graph[root].op, &recurrences.graph[root].operands.clone()[..])
            {
                root = *last;
                others
                    .iter()
                    .filter(|&&other| !recurrences.graph.uses(root, other))
                    .collect::<Vec<_>>()
                    .into_iter()
                    .try_for_each(|&other| recurrences.value(other, &mut point).map(drop))?;
            }
            recurrences.without_long_numbers(root, &mut point)
        });
        self.recurrences = Some(recurrences.with_tree(None));
        value
    }
}
