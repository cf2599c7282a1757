//! Operations that are exactly linear in n, and irrational constants in them that cancel.

use super::program::{Node, Op};
use crate::linear::Linear;
use crate::real::Real;

/// A linear form whose one variable is n.
pub(super) type Line = Linear<(), Real>;

/// The line of an operation that depends on n, if it has one, and whether irrational slopes cancel in it.
pub(super) fn line_of(op: &Op, operands: &[&Node]) -> Option<(Line, bool)> {
    let line = |node: &Node| node.constant.clone().map(Line::constant).or_else(|| node.line.clone());
    let is_irrational = |x: &Node| x.line.as_ref().is_some_and(|line| !line.coefficient(()).is_ratio());
    let (mut result, may_cancel) = match (op, operands) {
        (Op::Variable, []) => (Line::of(()), false),
        (Op::Neg, [x]) => (line(x)?.negated()?, false),
        (Op::Add, [x, y]) => (line(x)?.plus(&line(y)?)?, is_irrational(x) && is_irrational(y)),
        (Op::Sub, [x, y]) => (line(x)?.plus(&line(y)?.negated()?)?, is_irrational(x) && is_irrational(y)),
        (Op::Mul, [x, Node { constant: Some(c), .. }] | [Node { constant: Some(c), .. }, x]) => {
            (x.line.as_ref()?.times(c)?, is_irrational(x) && !c.is_ratio())
        }
        (Op::Div, [x, Node { constant: Some(c), .. }]) => {
            (x.line.as_ref()?.over(c)?, is_irrational(x) && !c.is_ratio())
        }
        _ => return None,
    };
    if may_cancel {
        result = result.try_map(|number| number.simplified().ok())?;
    }
    let cancels = may_cancel && result.coefficient(()).is_ratio();
    Some((result, cancels))
}
