//! A formula as a list of exact operations and roundings.

use std::ops::{Index, Range};
use std::sync::Arc;

use smallvec::SmallVec;

use super::evaluate::{self, Number, Reading};
use super::line::{Line, line_of};
use crate::expr::{Builtin, Formula};
use crate::float::Format;
use crate::precision::{Arithmetic, alpha};
use crate::real::Real;
use crate::{Rational, Result};

/// The place of an operation in its list. An operation comes after its operands.
pub(super) type Id = usize;

pub(super) type Operands = SmallVec<[Id; 3]>;

/// An operation on real numbers. Only `Round` is inexact. Truth values are 0 and 1.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Op {
    Variable,
    Number(Rational),
    Constant(Shared<Real>),
    Round(Format),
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
    /// The second operand if the first is not zero, and else the third. The other one may be undefined.
    Select,
    /// A built-in that only exact evaluation knows.
    Builtin(Builtin),
    /// A whole program in n that only exact evaluation knows.
    Program(Shared<Formula>),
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
    pub(super) fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::LessEqual => order.is_le(),
            Self::Equal => order.is_eq(),
        }
    }
}

/// A value that is equal only to its own clones.
#[derive(Clone, Debug)]
pub(super) struct Shared<T>(pub(super) Arc<T>);

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// An operation as it was written, before an arithmetic is chosen.
#[derive(Clone, Debug)]
pub(super) struct Written {
    pub(super) op: Op,
    pub(super) operands: Operands,
    /// Whether the arithmetic rounds the result. The parts of a compound operation such as `fma` are not rounded.
    pub(super) rounded: bool,
    /// The text whose value this is. The parts of a compound operation have none.
    pub(super) span: Option<Range<usize>>,
}

/// A formula as it was written.
#[derive(Clone, Debug, Default)]
pub(in crate::precision) struct Source {
    pub(super) text: String,
    pub(super) nodes: Vec<Written>,
    pub(super) root: Id,
    pub(super) c_notes: super::c_types::Notes,
}

impl Source {
    fn push(&mut self, op: Op, operands: &[Id], span: Option<Range<usize>>) {
        self.root = self.nodes.len();
        self.nodes.push(Written { rounded: op != Op::Floor, op, operands: operands.into(), span });
    }

    /// ⌊n·α⌋.
    pub(in crate::precision) fn product(alpha: &Real) -> Self {
        let mut source = Self { text: "floor(n*alpha)".into(), ..Self::default() };
        source.push(Op::Variable, &[], Some(6..7));
        source.push(Op::Constant(Shared(alpha.clone().into())), &[], Some(8..13));
        source.push(Op::Mul, &[0, 1], Some(6..13));
        source.push(Op::Floor, &[2], Some(0..14));
        source
    }

    /// A program that is evaluated exactly, as a whole.
    pub(in crate::precision) fn opaque(formula: Formula) -> Self {
        let mut source = Self::default();
        source.push(Op::Variable, &[], None);
        source.push(Op::Program(Shared(formula.into())), &[0], None);
        source
    }

    pub(in crate::precision) fn text(&self) -> &str {
        &self.text
    }

    /// The literals of the formula that have a decimal point.
    pub(in crate::precision) fn decimal_literals(&self) -> impl Iterator<Item = &Rational> {
        self.nodes.iter().filter_map(|node| match &node.op {
            Op::Number(value) if !value.is_integer() => Some(value),
            _ => None,
        })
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
}

impl Program {
    /// `computed` in `arithmetic`, against `exact`, or against itself with no rounding at all.
    pub(super) fn new(computed: &Source, exact: Option<&Source>, arithmetic: &Arithmetic) -> Result<Self> {
        let mut program = Self::default();
        let truth = exact.unwrap_or(computed);
        program.exact = program.append(truth, &Arithmetic::Exact, exact.is_some())?[truth.root][1];
        program.steps = program.append(computed, arithmetic, true)?;
        program.computed = program.steps[computed.root][1];
        program.needed = program.needed_by(&[program.exact, program.computed]);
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

    fn append(&mut self, source: &Source, arithmetic: &Arithmetic, casts: bool) -> Result<Vec<[Id; 2]>> {
        let mut steps: Vec<[Id; 2]> = Vec::new();
        for Written { op, operands, rounded, .. } in &source.nodes {
            let mut operands: Operands = operands.iter().map(|&operand| steps[operand][1]).collect();
            if let Arithmetic::Decimals(places) = *arithmetic {
                self.cut_constants(&mut operands, places)?;
            }
            let before = match op {
                Op::Round(_) => operands[0],
                _ => self.add(op.clone(), &operands),
            };
            let mut after = before;
            if casts && matches!(op, Op::Round(_)) {
                after = self.add(op.clone(), &[after]);
            }
            if let (Arithmetic::Float(format) | Arithmetic::RoundedConstant(_, format), true) =
                (arithmetic, rounded)
            {
                after = self.add(Op::Round(*format), &[after]);
            }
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
        // An operation that fails is left for evaluation, since a condition may keep it from being used.
        let constant = values
            .filter(|_| op != Op::Variable)
            .and_then(|values| evaluate::apply(&op, &values, Reading::Exact).ok()?.into_finite());
        match (&op, constant.as_ref().and_then(Real::as_rational)) {
            (Op::Number(_), _) => {}
            (_, Some(value)) => return self.add(Op::Number(value), &[]),
            (Op::Round(_), None) if self[operands[0]].op == op => return operands[0],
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
