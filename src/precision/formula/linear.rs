//! Operations that are exactly linear in n, and irrational constants in them that cancel.

use super::program::{Node, Op};
use crate::real::Real;

/// slope·n + offset.
#[derive(Clone, Debug)]
pub(super) struct Linear {
    pub(super) slope: Real,
    pub(super) offset: Real,
}

impl Linear {
    /// The line of an operation that depends on n, if it has one, and whether irrational slopes cancel in it.
    pub(super) fn of(op: &Op, operands: &[&Node]) -> Option<(Self, bool)> {
        let line = |node: &Node| match &node.constant {
            Some(constant) => Some(Self { slope: 0.into(), offset: constant.clone() }),
            None => node.line.clone(),
        };
        let scaled = |x: &Node, factor: Real| {
            let Self { slope, offset } = x.line.as_ref()?;
            let product = Self { slope: slope.try_mul(&factor).ok()?, offset: offset.try_mul(&factor).ok()? };
            Some((product, !slope.is_ratio() && !factor.is_ratio()))
        };
        let sum = |x: Self, y: Self| {
            let sum =
                Self { slope: x.slope.try_add(&y.slope).ok()?, offset: x.offset.try_add(&y.offset).ok()? };
            Some((sum, !x.slope.is_ratio() && !y.slope.is_ratio()))
        };
        let (mut result, may_cancel) = match (op, operands) {
            (Op::Variable, []) => (Self { slope: 1.into(), offset: 0.into() }, false),
            (Op::Neg, [x]) => (line(x)?.negated(), false),
            (Op::Add, [x, y]) => sum(line(x)?, line(y)?)?,
            (Op::Sub, [x, y]) => sum(line(x)?, line(y)?.negated())?,
            (Op::Mul, [x, c] | [c, x]) if c.constant.is_some() => scaled(x, c.constant.clone()?)?,
            (Op::Div, [x, c]) => scaled(x, Real::from(1).try_div(c.constant.as_ref()?).ok()?)?,
            _ => return None,
        };
        if may_cancel {
            result =
                Self { slope: result.slope.simplified().ok()?, offset: result.offset.simplified().ok()? };
        }
        let cancels = may_cancel && result.slope.is_ratio();
        Some((result, cancels))
    }

    fn negated(self) -> Self {
        Self { slope: -&self.slope, offset: -&self.offset }
    }
}
