//! A formula as a list of exact operations and roundings.

use std::cmp::Ordering;
use std::ops::Index;
use std::sync::Arc;

use smallvec::SmallVec;

use super::evaluate::{self, Number, Reading};
use super::line::{Line, line_of};
use super::source::{Guard, Source, Written};
use crate::expr::{Builtin, Formula};
use crate::float::Format;
use crate::precision::{Arithmetic, alpha};
use crate::real::Real;
use crate::{Int, Rational, Result};

/// The place of an operation in its list. An operation comes after its operands.
pub(super) type Id = usize;

pub(super) type Operands = SmallVec<[Id; 3]>;

/// An operation on real numbers. Only `Round` and `Beside` are inexact. Truth values are 0 and 1.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Op {
    Variable,
    Number(Rational),
    Constant(Shared<Real>),
    Round(Format),
    /// The next float below or above its operand, which is never the operand itself. Zero stays zero.
    Beside(Format, Ordering),
    Neg,
    Add,
    Sub,
    Mul,
    Div,
    Pow,
    Floor,
    Truncate,
    Function(Function),
    Compare(Comparison),
    /// An operation on integers in two's complement.
    Bits(Bitwise),
    /// It has no value, and neither has anything that needs it.
    Fault(Fault),
    /// Only a [`Source`] has these. A program has one of their two operands instead.
    Guard(Guard),
    /// The second operand if the first is not zero, and else the third. The other one may be undefined.
    Select,
    /// A built-in that only exact evaluation knows.
    Builtin(Builtin),
    /// A whole program in n that only exact evaluation knows.
    Program(Shared<Formula>),
}

impl Op {
    pub(super) fn constant(value: Real) -> Self {
        value.as_rational().map_or_else(|| Self::Constant(Shared(value.into())), Self::Number)
    }
}

/// A smooth function of one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Sqrt,
    Exp,
    Log,
    Sin,
    Cos,
    Atan,
    Asin,
    Acos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Comparison {
    Less,
    LessEqual,
    Equal,
}

impl Comparison {
    pub(super) fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::LessEqual => order.is_le(),
            Self::Equal => order.is_eq(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bitwise {
    And,
    Or,
    Xor,
}

/// Why pasted code has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// C leaves the behaviour undefined.
    Undefined,
    Exception,
    /// It has one, but the study does not follow this case.
    Unknown(&'static str),
}

/// Which operand of each [`Guard`] a program takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::precision) enum Guards {
    /// What the machine gives.
    Kept,
    /// The true value, as if every check passed.
    Dropped,
}

/// A value that is equal only to its own clones.
#[derive(Clone, Debug)]
pub(super) struct Shared<T>(pub(super) Arc<T>);

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub(super) op: Op,
    pub(super) operands: Operands,
    /// The value, if it is finite and does not depend on n. The operation and its operands can then be ignored.
    pub(super) constant: Option<Real>,
    /// The value, if it is exactly linear in n.
    pub(super) line: Option<Line>,
}

/// The true and the computed value of a formula, as one list of operations in which equal ones are shared.
#[derive(Clone, Debug, Default)]
pub(super) struct Program {
    pub(super) nodes: Vec<Node>,
    pub(super) exact: Id,
    pub(super) computed: Id,
    /// The operations that the two values need, in order. Those of the true value come first.
    pub(super) needed: Vec<Id>,
    /// For each operation of the computed formula's source, its value before and after rounding.
    pub(super) steps: Vec<[Id; 2]>,
    /// The guards that were dropped from the computed value, each with the value that it checks.
    pub(super) dropped: Vec<(Id, Guard)>,
    /// Whether a computed value that is no integer is a failure. Otherwise it is an error.
    pub(super) fractions_fail: bool,
}

impl Program {
    /// `computed` in `arithmetic`, against `exact`, or against itself with no rounding at all.
    pub(super) fn new(
        computed: &Source,
        exact: Option<&Source>,
        arithmetic: &Arithmetic,
        guards: Guards,
    ) -> Result<Self> {
        let mut program = Self::default();
        let truth = exact.unwrap_or(computed);
        let keeps_roundings = exact.is_some() && truth.signature.is_none();
        program.exact =
            program.append(truth, &Arithmetic::Exact, keeps_roundings, Guards::Dropped)?[truth.root][1];
        program.steps = program.append(computed, arithmetic, true, guards)?;
        program.computed = program.steps[computed.root][1];
        program.needed = program.needed_by(&[program.exact, program.computed]);
        for (written, &[checked, _]) in computed.nodes.iter().zip(&program.steps) {
            if let (Op::Guard(guard), Guards::Dropped) = (&written.op, guards) {
                program.dropped.push((checked, guard.clone()));
            }
            program.fractions_fail |= written.library.is_some_and(Ordering::is_ne);
        }
        Ok(program)
    }

    /// The program with these two results.
    pub(super) fn of(nodes: Vec<Node>, exact: Id, computed: Id) -> Self {
        let mut program = Self { nodes, exact, computed, ..Self::default() };
        program.needed = program.needed_by(&[exact, computed]);
        program
    }

    /// The operations that `roots` need, in order.
    pub(super) fn needed_by(&self, roots: &[Id]) -> Vec<Id> {
        let mut is_needed = vec![false; self.nodes.len()];
        roots.iter().for_each(|&root| is_needed[root] = true);
        for (id, node) in self.nodes.iter().enumerate().rev() {
            if is_needed[id] && node.constant.is_none() {
                node.operands.iter().for_each(|&operand| is_needed[operand] = true);
            }
        }
        (0..is_needed.len()).filter(|&id| is_needed[id]).collect()
    }

    /// Adds the operations of `source`. The roundings that are written in it count only if it `keeps_roundings`.
    fn append(
        &mut self,
        source: &Source,
        arithmetic: &Arithmetic,
        keeps_roundings: bool,
        guards: Guards,
    ) -> Result<Vec<[Id; 2]>> {
        // In pasted code, the arithmetic takes the place of the widest floating type.
        let replaced = source.signature.as_ref().and_then(|signature| signature.widest);
        let mut steps: Vec<[Id; 2]> = Vec::new();
        for Written { op, operands, rounded, library, .. } in &source.nodes {
            crate::context::check()?;
            let mut operands: Operands = operands.iter().map(|&operand| steps[operand][1]).collect();
            if let (Arithmetic::Decimals(places), false) = (arithmetic, matches!(op, Op::Guard(_))) {
                self.cut_constants(&mut operands, *places)?;
            }
            let (before, own) = match *op {
                Op::Guard(_) => {
                    steps.push([operands[0], operands[usize::from(guards == Guards::Kept)]]);
                    continue;
                }
                Op::Round(format) if Some(format) == replaced => (operands[0], arithmetic.format()),
                Op::Round(format) => (operands[0], keeps_roundings.then_some(format)),
                _ => (self.add(op.clone(), &operands), None),
            };
            let formats = own.into_iter().chain(arithmetic.format().filter(|_| *rounded));
            let after = formats.fold(before, |value, format| match library.filter(|side| side.is_ne()) {
                Some(side) => self.add(Op::Beside(format, side), &[value]),
                None => self.add(Op::Round(format), &[value]),
            });
            steps.push([before, after]);
        }
        Ok(steps)
    }

    /// Cuts the constants among the operands of an operation that depends on n.
    fn cut_constants(&mut self, operands: &mut [Id], places: u32) -> Result<()> {
        if operands.iter().any(|&id| self[id].constant.is_none()) {
            for id in operands {
                if let Some(value) = &self[*id].constant {
                    *id = self.add(Op::Number(alpha::cut(value, places)?), &[]);
                }
            }
        }
        Ok(())
    }

    /// Adds an operation, simplified, unless the list has it already.
    fn add(&mut self, op: Op, operands: &[Id]) -> Id {
        if let Some(id) = self.nodes.iter().position(|node| node.op == op && *node.operands == *operands) {
            return id;
        }
        let values: Option<Vec<_>> =
            operands.iter().map(|&id| self[id].constant.clone().map(Number::Finite)).collect();
        let is_huge = |id: Id| {
            self[id].constant.as_ref().and_then(Real::as_int).is_some_and(|exponent| exponent.bits() > 20)
        };
        // An operation that fails or takes long is left for evaluation, since a condition may keep it from being used.
        let constant = values
            .filter(|_| op != Op::Variable && !(op == Op::Pow && is_huge(operands[1])))
            .and_then(|values| evaluate::apply(&op, &values, Reading::Exact).ok()?.into_finite());
        match (&op, constant.as_ref().and_then(Real::as_rational)) {
            (Op::Number(_), _) => {}
            (_, Some(value)) => return self.add(Op::Number(value), &[]),
            (Op::Round(_), None) if self[operands[0]].op == op => return operands[0],
            (Op::Floor | Op::Truncate, None) if matches!(self[operands[0]].op, Op::Floor | Op::Truncate) => {
                return operands[0];
            }
            (Op::Select, None) => {
                if let Some(Ok(sign)) = self[operands[0]].constant.as_ref().map(Real::sign) {
                    return operands[if sign.is_ne() { 1 } else { 2 }];
                }
            }
            (&Op::Bits(bitwise), None) => {
                let [x, y] = [operands[0], operands[1]];
                if let Some(id) = self.masked(bitwise, x, y).or_else(|| self.masked(bitwise, y, x)) {
                    return id;
                }
            }
            (Op::Pow, None) if constant.is_none() => {
                if let Some(id) = self.simple_power(operands[0], operands[1]) {
                    return id;
                }
            }
            _ => {}
        }
        let inputs: Vec<_> = operands.iter().map(|&id| &self[id]).collect();
        let line = match constant.is_none().then(|| line_of(&op, &inputs)).flatten() {
            Some((line, true)) => return self.add_line(line),
            found => found.map(|(line, _)| line),
        };
        self.nodes.push(Node { op, operands: operands.into(), constant, line });
        self.nodes.len() - 1
    }

    /// Adds slope·n + offset. Bounds can follow n·2 exactly, but not n·√2·√2.
    fn add_line(&mut self, line: Line) -> Id {
        let [slope, offset] = [line.coefficient(()), line.constant]
            .map(|value| self.add(Op::Constant(Shared(value.into())), &[]));
        let variable = self.add(Op::Variable, &[]);
        let product = self.add(Op::Mul, &[variable, slope]);
        self.add(Op::Add, &[product, offset])
    }

    /// A bit operation with a constant `mask` whose ones are consecutive, as floors.
    fn masked(&mut self, bitwise: Bitwise, x: Id, mask: Id) -> Option<Id> {
        let value = self[mask].constant.as_ref()?.as_int()?.clone();
        let Some(zeros) = value.trailing_zeros() else { return (bitwise != Bitwise::And).then_some(x) };
        // The mask is high − low for two powers of 2. A negative one has ones without end, and high = 0.
        let low = Int::from(1).shl(zeros);
        let high = &value + &low;
        if bitwise != Bitwise::And || high.is_negative() || high.count_ones() > 1 {
            return None;
        }
        let mut rounded_down = |unit: Int| {
            let unit = self.add(Op::Number(unit.into()), &[]);
            let quotient = self.add(Op::Div, &[x, unit]);
            let floor = self.add(Op::Floor, &[quotient]);
            self.add(Op::Mul, &[floor, unit])
        };
        let kept = if zeros == 0 { x } else { rounded_down(low) };
        let above = (!high.is_zero()).then(|| rounded_down(high));
        Some(above.map_or(kept, |above| self.add(Op::Sub, &[kept, above])))
    }

    /// A power with a small whole exponent as exact products, or one with the exponent 1/2 as a root.
    fn simple_power(&mut self, base: Id, exponent: Id) -> Option<Id> {
        let Op::Number(exponent) = &self[exponent].op else { return None };
        let top = exponent.numerator().to_i64().filter(|top| (1..=16).contains(&top.unsigned_abs()))?;
        if !exponent.is_integer() {
            let is_half = top == 1 && *exponent.denominator() == 2;
            return is_half.then(|| self.add(Op::Function(Function::Sqrt), &[base]));
        }
        let power = (1..top.abs()).fold(base, |power, _| self.add(Op::Mul, &[power, base]));
        if top > 0 {
            return Some(power);
        }
        let one = self.add(Op::Number(1.into()), &[]);
        Some(self.add(Op::Div, &[one, power]))
    }

    /// The constant c, if `root` is ⌊n·c⌋ for n ≥ 1, with n and the product rounded to `format` if there is one.
    pub(super) fn multiplier(&self, root: Id, format: Option<Format>) -> Option<Real> {
        let unrounded = |id: Id| match format {
            Some(format) => (self[id].op == Op::Round(format)).then(|| self[id].operands[0]),
            None => Some(id),
        };
        let is_n = |id| unrounded(id).is_some_and(|id| self[id].op == Op::Variable);
        if !matches!(self[root].op, Op::Floor | Op::Truncate) {
            return None;
        }
        let product = &self[unrounded(self[root].operands[0])?];
        let constant = match (&product.op, &product.operands[..]) {
            (Op::Mul, &[n, c] | &[c, n]) if is_n(n) => self[c].constant.clone()?,
            (Op::Div, &[n, c]) if is_n(n) && format.is_none() => {
                Real::from(1).try_div(self[c].constant.as_ref()?).ok()?
            }
            _ => return None,
        };
        // A constant inside a compound operation is not rounded, and so need not be a number of the format.
        if let Some(format) = format
            && format.round_real(&constant).ok()?.rational() != constant.as_rational()?
        {
            return None;
        }
        let is_floor = self[root].op == Op::Floor || constant.sign().ok()?.is_gt();
        is_floor.then_some(constant)
    }
}

impl Index<Id> for Program {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id]
    }
}
