//! Refuses an expression that is sure to pass the limit on digits, from its short values and the sizes of its long ones.
//!
//! In `9^9^9^9` the third power is within the default limit, and takes far longer than a refusal should.

use super::Scope;
use crate::expr::Value;
use crate::expr::builtins::{Builtin, Magnitude, cheaply, fold_literal};
use crate::expr::tree::{Kind, NodeId};
use crate::{Result, context};

/// A value if it is cheap, and its size if that is known.
type Estimate = (Option<Value>, Option<Magnitude>);

/// Looks at the built-ins from `root` down, with the variables as they are in `scope`. Returns the size of `root`.
/// A size past the limit on digits is an error only with `refuse`.
pub(super) fn survey(scope: Scope, root: NodeId, refuse: bool) -> Result<Option<Magnitude>> {
    let (tree, mut order, mut waiting) = (scope.tree, Vec::new(), vec![root]);
    while let Some(node) = waiting.pop() {
        order.push(node);
        if let Kind::Apply(builtin, arguments) = &tree[node].kind
            && !is_reduction(*builtin)
        {
            waiting.extend(arguments);
        }
    }
    let mut stack: Vec<Estimate> = Vec::new();
    for node in order.into_iter().rev() {
        let estimate = estimate(scope, &tree[node].kind, &mut stack, refuse)
            .map_err(|error| tree.locate(error, node))?;
        stack.push(estimate);
    }
    Ok(stack.pop().and_then(|(_, size)| size))
}

/// The operands of a remainder or a size may never be computed, and get a survey of their own if they are.
fn is_reduction(builtin: Builtin) -> bool {
    crate::expr::recurrence::Reduction::is_for(builtin)
}

/// The estimate for a node, whose arguments are on top of the `stack`.
fn estimate(scope: Scope, kind: &Kind, stack: &mut Vec<Estimate>, refuse: bool) -> Result<Estimate> {
    let size_of = |value: &Value| value.real().ok().and_then(|real| Magnitude::of(&real));
    let (value, size, is_power) = match kind {
        Kind::Variable(variable) => {
            let value = scope.get(*variable);
            let is_cheap = |value: &&Value| value.real().is_ok() && cheaply(|| value.check()).is_ok();
            return Ok((value.filter(is_cheap).cloned(), value.and_then(size_of)));
        }
        Kind::Number(literal) => {
            let size = Magnitude::positive(literal.mantissa.log10() + literal.exponent.approx());
            (fold_literal(literal).map(Ok), Some(size), true)
        }
        Kind::Apply(builtin, arguments) if !is_reduction(*builtin) => {
            let (values, sizes): (Vec<_>, Vec<_>) = stack.drain(stack.len() - arguments.len()..).unzip();
            let values = values.into_iter().collect::<Option<Vec<_>>>().filter(|_| builtin.is_mathematics());
            (
                values.and_then(|values| builtin.fold(&values)),
                builtin.magnitude(&sizes),
                matches!(builtin, Builtin::Pow | Builtin::RealPow),
            )
        }
        _ => return Ok((None, None)),
    };
    if let Some(value) = value.transpose()? {
        return Ok((Some(value.clone()), size_of(&value)));
    }
    if let Some(log10) = size.map(Magnitude::log10).filter(|_| refuse) {
        let limit = context::max_digits();
        // A tiny power is refused as well: some part of it has at least half as many digits as it has zeros.
        limit.check_estimate(if is_power && -log10 / 2.0 > limit.get() as f64 { -log10 } else { log10 })?;
    }
    Ok((None, size))
}
