//! [`Source`]: a formula or a piece of code as it was written, before an arithmetic is chosen.

use std::cmp::Ordering;
use std::ops::Range;

use super::code::Signature;
use super::program::{Id, Op, Operands, Shared};
use crate::expr::Formula;
use crate::real::Real;
use crate::{Int, Rational};

/// One operation of a [`Source`].
#[derive(Clone, Debug)]
pub(super) struct Written {
    pub(super) op: Op,
    pub(super) operands: Operands,
    /// Whether the arithmetic rounds the result. The parts of a compound operation such as `fma` are not rounded.
    pub(super) rounded: bool,
    /// For a function of the math library, which float it gives: the nearest, or the next one below or above.
    pub(super) library: Option<Ordering>,
    /// The text whose value this is. The parts of a compound operation have none.
    pub(super) span: Option<Range<usize>>,
}

/// A check in pasted code, such as that a sum fits its type.
///
/// Its two operands are the true value and what the machine makes of it. They are equal wherever the first is finite
/// and within the range.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Guard {
    /// The least and the greatest value, for one that is an integer.
    pub(super) range: Option<[Int; 2]>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::precision) struct Source {
    pub(super) text: String,
    pub(super) nodes: Vec<Written>,
    pub(super) root: Id,
    /// Only pasted code has one.
    pub(in crate::precision) signature: Option<Signature>,
}

impl Source {
    /// Adds an exact operation that has no text of its own.
    pub(super) fn part(&mut self, op: Op, operands: &[Id]) -> Id {
        self.nodes.push(Written { op, operands: operands.into(), rounded: false, library: None, span: None });
        self.nodes.len() - 1
    }

    /// ⌊n·α⌋.
    pub(in crate::precision) fn product(alpha: &Real) -> Self {
        let mut source = Self { text: "floor(n*alpha)".into(), ..Self::default() };
        let steps: [(Op, &[Id], _); 4] = [
            (Op::Variable, &[], 6..7),
            (Op::Constant(Shared(alpha.clone().into())), &[], 8..13),
            (Op::Mul, &[0, 1], 6..13),
            (Op::Floor, &[2], 0..14),
        ];
        for (op, operands, span) in steps {
            source.root = source.part(op, operands);
            let step = &mut source.nodes[source.root];
            (step.rounded, step.span) = (step.op != Op::Floor, Some(span));
        }
        source
    }

    /// A program that is evaluated exactly, as a whole.
    pub(in crate::precision) fn opaque(formula: Formula) -> Self {
        let mut source = Self::default();
        let n = source.part(Op::Variable, &[]);
        source.root = source.part(Op::Program(Shared(formula.into())), &[n]);
        source
    }

    /// The literals of the formula that have a decimal point.
    pub(in crate::precision) fn decimal_literals(&self) -> impl Iterator<Item = &Rational> {
        self.nodes.iter().filter_map(|node| match &node.op {
            Op::Number(value) if !value.is_integer() => Some(value),
            _ => None,
        })
    }

    /// The same, with `constant` wherever it has `literal`.
    pub(in crate::precision) fn replacing(&self, literal: &Rational, constant: &Real) -> Self {
        let (mut source, constant) = (self.clone(), Op::constant(constant.clone()));
        for node in &mut source.nodes {
            if matches!(&node.op, Op::Number(value) if value == literal) {
                node.op = constant.clone();
            }
        }
        source
    }

    /// Makes each rounding that is written, such as `f32(x)`, leave its operand as it is.
    pub(in crate::precision) fn drop_roundings(&mut self) {
        for node in self.nodes.iter_mut().filter(|node| matches!(node.op, Op::Round(_))) {
            (node.op, node.operands) = (Op::Guard(Guard { range: None }), [node.operands[0]; 2][..].into());
        }
    }

    pub(in crate::precision) fn has_guards(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node.op, Op::Guard(_)))
    }

    /// The same, with a math library that gives the float on the chosen side of each of these `calls`.
    pub(in crate::precision) fn with_library(&self, calls: &[(Vec<usize>, Ordering)]) -> Self {
        let mut source = self.clone();
        for (places, side) in calls {
            places.iter().for_each(|&place| source.nodes[place].library = Some(*side));
        }
        source
    }
}
