//! A sum of many terms, as a far term of the sequence of its partial sums.

use super::plan::Plan;
use super::ring::Exact;
use super::{Point, Recurrences, refusal};
use crate::expr::effects::Effects;
use crate::expr::graph::{Id, Op};
use crate::expr::tree::{Kind, NodeId};
use crate::expr::{Scope, Value};
use crate::{Int, Result, context};

/// Lowers the sum `node` of `scope` from `from` to `to`. Its counter may be a float.
pub(super) fn lower_sum<'a>(
    scope: Scope<'a>,
    node: NodeId,
    ends: [Value; 2],
    is_float: bool,
) -> Result<(Recurrences<'a>, Id)> {
    let Kind::Count { variable, body, .. } = scope.tree[node].kind else { return Err(refusal("this loop")) };
    let effects = Effects::of(scope.tree, scope.globals, body);
    if effects.first_outside_change().is_some() || effects.called().any(|function| function == scope.function)
    {
        return Err(refusal("a term that prints, changes a global variable or calls its own function"));
    }
    Recurrences::new(scope.tree, &effects, |lowering| {
        lowering.enter(scope);
        let ends = ends.map(|end| lowering.graph.constant(end));
        lowering.over(Op::Sum, (variable, is_float), &ends, body)
    })
}

/// The exact value of the sum `node` from `from` to `to`, if its terms have a recurrence.
pub(in crate::expr) fn long_sum(
    scope: Scope,
    node: NodeId,
    [from, to]: [&Int; 2],
    is_float: bool,
) -> Result<Option<Value>> {
    let planned = scope.tree.with_stack(|| {
        let (mut recurrences, sum) =
            lower_sum(scope, node, [from, to].map(|end| end.clone().into()), is_float)?;
        let mut plan = Plan::default();
        // A period of remainders that is longer than the sum is not worth its search.
        let count = to - from + 1;
        let work = |recurrences: &mut Recurrences| {
            recurrences.plan_in(sum, &count, &mut Point::default(), &mut plan)
        };
        let step =
            context::with_memory((64.0 * count.approx()).max(4e6) as u64, || recurrences.with_stack(work))?;
        Ok((plan.push(step), plan))
    });
    planned.map_or_else(|_| context::check().map(|()| None), |(root, plan)| plan.run(&Exact, root).map(Some))
}
