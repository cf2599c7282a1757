//! What the structure of a program says about its failures, whatever the range of n.
//!
//! A formula with no constant term, such as `floor(n/3*3)`, is right at n if it is right at 2n, so one exponent settles all those
//! below it.

use std::collections::HashSet;

use super::line::line_of;
use super::program::{Id, Node, Op, Program};
use crate::Int;
use crate::float::Format;
use crate::real::Real;

impl Program {
    /// Whether both values are made of the same operations as those of `other`.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        let (mut waiting, mut seen) =
            (vec![[self.exact, other.exact], [self.computed, other.computed]], HashSet::new());
        while let Some(pair) = waiting.pop() {
            let (a, b) = (&self[pair[0]], &other[pair[1]]);
            match (&a.constant, &b.constant) {
                _ if !seen.insert(pair) => {}
                (Some(x), Some(y)) if x.compare(y).is_ok_and(std::cmp::Ordering::is_eq) => {}
                (None, None) if a.op == b.op => {
                    waiting.extend(a.operands.iter().zip(&b.operands).map(|(&a, &b)| [a, b]))
                }
                _ => return false,
            }
        }
        true
    }

    /// The format of the roundings, if the formula is right at n wherever it is right at r·n, for their radix r.
    ///
    /// With no bound on the exponent, rounding commutes with multiplying by r. So do sums, and products with a constant.
    /// A value v that is made of these alone has v(r·n) = r·v(n), and then ⌊v(n)⌋ = ⌊⌊v(r·n)⌋/r⌋. The same holds for a
    /// ceiling or a truncation, and a comparison of two such values is the same at n and at r·n.
    pub(super) fn scaling_format(&self) -> Option<Format> {
        let (mut scales, mut only) = (vec![false; self.nodes.len()], None);
        for &id in &self.needed {
            let Node { op, operands, constant, .. } = &self[id];
            let is_constant = |place: usize| self[operands[place]].constant.is_some();
            let operand = |place: usize| scales[operands[place]];
            scales[id] = match op {
                _ if constant.is_some() => constant.as_ref().and_then(Real::as_int).is_some_and(Int::is_zero),
                Op::Variable => true,
                Op::Round(format) => {
                    format.max_exponent().is_none() && only.get_or_insert(*format) == format && operand(0)
                }
                Op::Neg => operand(0),
                Op::Add | Op::Sub => operand(0) && operand(1),
                Op::Mul => (operand(0) && is_constant(1)) || (is_constant(0) && operand(1)),
                Op::Div => operand(0) && is_constant(1),
                _ => false,
            };
        }
        let [mut exact, mut computed] = [self.exact, self.computed].map(|id| &self[id]);
        while exact.op == Op::Neg && computed.op == Op::Neg {
            [exact, computed] = [exact, computed].map(|node| &self[node.operands[0]]);
        }
        let is_last_step =
            exact.op == computed.op && matches!(exact.op, Op::Floor | Op::Truncate | Op::Compare(_));
        only.filter(|_| is_last_step && exact.operands.iter().chain(&computed.operands).all(|&id| scales[id]))
    }

    /// The inner and the outer part of a formula such as ⌊⌊nφ⌋·φ⌋, which depends on n only through one floor.
    ///
    /// The formula is right at n if the inner part is, and the outer part is right at the value of the inner one.
    pub(super) fn decomposed(&self) -> Option<[Self; 2]> {
        let [exact, computed] = [self.inner_floor(self.exact)?, self.inner_floor(self.computed)?];
        let variable = self.nodes.iter().position(|node| node.op == Op::Variable)?;
        let mut nodes = self.nodes.clone();
        for id in variable + 1..nodes.len() {
            let uses = nodes[id].operands.iter_mut().filter(|operand| [exact, computed].contains(operand));
            uses.for_each(|operand| *operand = variable);
            let operands: Vec<_> = nodes[id].operands.iter().map(|&operand| &nodes[operand]).collect();
            nodes[id].line = line_of(&nodes[id].op, &operands).map(|(line, _)| line);
        }
        Some([Self::of(self.nodes.clone(), exact, computed), Self::of(nodes, self.exact, self.computed)])
    }

    /// The first floor below `root`, if no operation between them has any other operand that depends on n.
    fn inner_floor(&self, root: Id) -> Option<Id> {
        let needed = self.needed_by(&[root]);
        let varies = |id: &Id| self[*id].constant.is_none();
        let floor =
            *needed.iter().find(|id| varies(id) && matches!(self[**id].op, Op::Floor | Op::Truncate))?;
        let below = self.needed_by(&[floor]);
        let is_below = |id: &Id| below.binary_search(id).is_ok();
        let mut above = needed.iter().filter(|id| varies(id) && !is_below(id));
        let has_rounding = above.clone().any(|&id| matches!(self[id].op, Op::Floor | Op::Truncate));
        let is_closed =
            above.all(|&id| self[id].operands.iter().all(|id| *id == floor || !varies(id) || !is_below(id)));
        (has_rounding && is_closed).then_some(floor)
    }
}
