//! The built-ins, written in the few operations that a [`Program`](super::program::Program) has.

use super::program::{Comparison, Function, Id, Op};
use super::read::Side;
use super::translate::{Translator, unsupported};
use crate::expr::{Builtin, graph};
use crate::{Rational, Result};

impl Translator<'_> {
    fn function(&mut self, function: Function, x: Id) -> Id {
        self.part(Op::Function(function), &[x])
    }

    /// x `op` `number`.
    fn with_number(&mut self, op: Op, x: Id, number: impl Into<Rational>) -> Id {
        let number = self.number(number);
        self.part(op, &[x, number])
    }

    fn logarithm(&mut self, x: Id, base: Id) -> Id {
        let [x, base] = [x, base].map(|id| self.function(Function::Log, id));
        self.part(Op::Div, &[x, base])
    }

    fn root(&mut self, x: Id, degree: Id) -> Id {
        let one = self.number(1);
        let exponent = self.part(Op::Div, &[one, degree]);
        self.part(Op::Pow, &[x, exponent])
    }

    /// The operation that gives the value of `id`, which applies `builtin` to these `operands`.
    pub(super) fn builtin(&mut self, id: graph::Id, builtin: Builtin, operands: &[Id]) -> Result<Id> {
        if let Some(op) = primitive(builtin) {
            return Ok(self.part(op, operands));
        }
        if !builtin.is_mathematics() {
            return Err(unsupported(if builtin == Builtin::Error { "text" } else { "a vector" }));
        }
        let id = match (builtin, self.graph[id].operands.as_slice()) {
            // A float has no residue.
            (Builtin::Remainder, &[x, y]) if self.side == Side::Computed => {
                let size = self.graph.apply(Builtin::Abs, &[y]);
                self.graph.apply(Builtin::Mod, &[x, size])
            }
            // As in a compiled program, the shift rounds down.
            (Builtin::ShiftLeft | Builtin::ShiftRight, &[x, places]) if self.side == Side::Computed => {
                let operands = [self.graph.constant(2), self.graph.apply(Builtin::Whole, &[places])];
                let power = self.graph.apply(Builtin::Pow, &operands);
                let scaled = self.graph.apply(
                    if builtin == Builtin::ShiftLeft { Builtin::Mul } else { Builtin::FloorDiv },
                    &[x, power],
                );
                return self.node(scaled);
            }
            (Builtin::ShiftLeft | Builtin::ShiftRight, &[x, _])
                if self.graph.may_be_float(x) && !self.graph.is_float_or_zero(x) =>
            {
                return Err(unsupported("a shift of what may be a float"));
            }
            _ => id,
        };
        // Any other built-in, a new one too, is computed exactly from its rounded operands and then rounded once.
        // That is the model of every function; its definition only lets bounds and scans see inside it.
        match self.graph.definition(id) {
            Some(definition) => self.node(definition),
            None => Ok(self
                .analytic(builtin, operands)
                .unwrap_or_else(|| self.part(Op::Builtin(builtin), operands))),
        }
    }

    /// The built-ins that are made of smooth functions.
    fn analytic(&mut self, builtin: Builtin, operands: &[Id]) -> Option<Id> {
        let floor = |this: &mut Self, x| this.part(Op::Floor, &[x]);
        Some(match (builtin, operands) {
            (Builtin::Root, &[x, degree]) => self.root(x, degree),
            (Builtin::Log2 | Builtin::Log10, &[x]) => {
                let base = self.number(if builtin == Builtin::Log2 { 2 } else { 10 });
                self.logarithm(x, base)
            }
            (Builtin::Tan, &[x]) => {
                let parts = [Function::Sin, Function::Cos].map(|function| self.function(function, x));
                self.part(Op::Div, &parts)
            }
            (Builtin::Isqrt, &[x]) => {
                let root = self.function(Function::Sqrt, x);
                floor(self, root)
            }
            (Builtin::Sqrtnint, &[x, degree]) => {
                let root = self.root(x, degree);
                floor(self, root)
            }
            (Builtin::Logint, &[x, base]) => {
                let logarithm = self.logarithm(x, base);
                floor(self, logarithm)
            }
            // For n ≥ 1, F(k) ≤ n exactly if φ^k ≤ n·√5 + 1/2.
            (Builtin::FibIndex, &[x]) => {
                let (five, phi) = (self.number(5), self.part(Op::Builtin(Builtin::Phi), &[]));
                let root = self.function(Function::Sqrt, five);
                let product = self.part(Op::Mul, &[x, root]);
                let power = self.with_number(Op::Add, product, Rational::reduced(1.into(), 2.into()));
                let logarithm = self.logarithm(power, phi);
                let (index, below_one) = (floor(self, logarithm), self.part(Op::Builtin(builtin), operands));
                let is_below_one = self.with_number(Op::Compare(Comparison::Less), x, 1);
                self.part(Op::Select, &[is_below_one, below_one, index])
            }
            (Builtin::IsSquare, &[x]) => {
                let is_whole = |this: &mut Self, x| {
                    let whole = floor(this, x);
                    this.part(Op::Compare(Comparison::Equal), &[x, whole])
                };
                // Any other number than a natural one is left to the built-in.
                let root = self.function(Function::Sqrt, x);
                let cases =
                    [is_whole(self, x), is_whole(self, root), self.part(Op::Builtin(builtin), operands)];
                let cases = [
                    self.with_number(Op::Compare(Comparison::Less), x, 0),
                    self.number(0),
                    self.part(Op::Select, &cases),
                ];
                self.part(Op::Select, &cases)
            }
            _ => return None,
        })
    }
}

fn primitive(builtin: Builtin) -> Option<Op> {
    Some(match builtin {
        Builtin::Neg => Op::Neg,
        Builtin::Add => Op::Add,
        Builtin::Sub => Op::Sub,
        Builtin::Mul => Op::Mul,
        Builtin::Div => Op::Div,
        Builtin::Pow => Op::Pow,
        Builtin::Floor => Op::Floor,
        Builtin::Truncate => Op::Truncate,
        Builtin::Less => Op::Compare(Comparison::Less),
        Builtin::LessEqual => Op::Compare(Comparison::LessEqual),
        Builtin::Equal => Op::Compare(Comparison::Equal),
        Builtin::Sqrt => Op::Function(Function::Sqrt),
        Builtin::Log => Op::Function(Function::Log),
        Builtin::Exp => Op::Function(Function::Exp),
        Builtin::Sin => Op::Function(Function::Sin),
        Builtin::Cos => Op::Function(Function::Cos),
        Builtin::Asin => Op::Function(Function::Asin),
        Builtin::Acos => Op::Function(Function::Acos),
        Builtin::Atan => Op::Function(Function::Atan),
        _ => return None,
    })
}
