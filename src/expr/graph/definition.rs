//! The built-ins that are written in terms of others, so that a back end needs only a few.

use super::{Graph, Id, Op};
use crate::expr::{Builtin, Value};
use crate::real::Real;

impl Graph {
    /// Whether `id` is a quotient, a remainder or a shift whose second operand is no constant.
    pub fn divides_by_variable(&self, id: Id) -> bool {
        use Builtin::{FloorDiv, Mod, Quotient, Remainder, RoundDiv, ShiftLeft, ShiftRight};
        matches!(
            self[id].op,
            Op::Apply(FloorDiv | Quotient | RoundDiv | Mod | Remainder | ShiftLeft | ShiftRight)
        ) && self.value(self[id].operands[1]).is_none()
    }

    /// The value of `id` in simpler operations, if it has such a definition.
    ///
    /// Where the definition has a value, that is the value of `id`. It has none for a fraction before `%` or a shift,
    /// since PARI/GP gives those another meaning.
    pub fn definition(&mut self, id: Id) -> Option<Id> {
        self.span = self[id].span.clone();
        match (self[id].op, &self[id].operands.clone()[..]) {
            (Op::Apply(builtin), operands) => self.define(builtin, operands),
            (Op::Connective(connective), &[left, right]) => {
                let is_false = self.apply(Builtin::Not, &[right]);
                let (right, (settling, outcome)) =
                    (self.apply(Builtin::Not, &[is_false]), connective.settled());
                let outcome = self.constant(outcome);
                Some(if settling {
                    self.select(left, outcome, right)
                } else {
                    self.select(left, right, outcome)
                })
            }
            _ => None,
        }
    }

    /// `outer`(`inner`(`operands`)).
    fn nested(&mut self, outer: Builtin, inner: Builtin, operands: &[Id]) -> Id {
        let inner = self.apply(inner, operands);
        self.apply(outer, &[inner])
    }

    fn with_constant(&mut self, builtin: Builtin, x: Id, constant: impl Into<Value>) -> Id {
        let constant = self.constant(constant);
        self.apply(builtin, &[x, constant])
    }

    /// f(x) for x ≥ 0, and −f(−x) otherwise.
    fn odd(&mut self, x: Id, f: impl Fn(&mut Self, Id) -> Id) -> Id {
        let (is_negative, negated) =
            (self.with_constant(Builtin::Less, x, 0), self.apply(Builtin::Neg, &[x]));
        let (mirrored, plain) = (f(self, negated), f(self, x));
        let mirrored = self.apply(Builtin::Neg, &[mirrored]);
        self.select(is_negative, mirrored, plain)
    }

    fn define(&mut self, builtin: Builtin, operands: &[Id]) -> Option<Id> {
        use Builtin::*;
        Some(match (builtin, operands) {
            (Sqr, &[x]) => self.apply(Mul, &[x, x]),
            (RealPow | BinaryPow, _) => self.apply(Pow, operands),
            (Sqrtn, &[x, degree]) => {
                let (one, degree) = (self.constant(1), self.apply(Whole, &[degree]));
                let exponent = self.apply(Div, &[one, degree]);
                self.apply(Pow, &[x, exponent])
            }
            (Bracket, _) => self.apply(Floor, operands),
            (Ceil, _) => {
                let floor = self.nested(Floor, Neg, operands);
                self.apply(Neg, &[floor])
            }
            (Round, &[x]) => {
                let shifted = self.with_constant(Add, x, Real::ratio(1.into(), 2.into()).ok()?);
                self.apply(Floor, &[shifted])
            }
            (Truncate, &[x]) => self.odd(x, |graph, x| graph.apply(Floor, &[x])),
            (Frac, &[x]) => {
                let floor = self.apply(Floor, operands);
                self.apply(Sub, &[x, floor])
            }
            (FloorDiv, _) => self.nested(Floor, Div, operands),
            (RoundDiv, _) => self.nested(Round, Div, operands),
            (Quotient, &[x, y]) => self.odd(y, |graph, y| graph.nested(Floor, Div, &[x, y])),
            (Mod, &[x, y]) => {
                let quotient = self.nested(Floor, Div, operands);
                let multiple = self.apply(Mul, &[y, quotient]);
                self.apply(Sub, &[x, multiple])
            }
            (Remainder, &[x, y]) => {
                let may_be_residue = self[x].class.may_be_fraction()
                    && !self[y].class.is_float_or_zero()
                    && self.value(y).is_none_or(|y| y.as_int().is_some());
                let size = self.apply(Abs, &[y]);
                let rest = self.apply(Mod, &[x, size]);
                if !may_be_residue {
                    return Some(rest);
                }
                let (floats, whole) =
                    (self.floats(x).unwrap_or_else(|| self.constant(0)), self.apply(Whole, &[x]));
                let exact = self.apply(Mod, &[whole, size]);
                self.select(floats, rest, exact)
            }
            (ShiftLeft | ShiftRight, &[x, places]) => {
                let (two, places) = (self.constant(2), self.apply(Whole, &[places]));
                let (power, scale) =
                    (self.apply(Pow, &[two, places]), if builtin == ShiftLeft { Mul } else { Div });
                if self[x].class.is_float_or_zero() {
                    return Some(self.apply(scale, &[x, power]));
                }
                let x = self.apply(Whole, &[x]);
                self.nested(Truncate, scale, &[x, power])
            }
            (LowerWythoff, _) => {
                let (n, phi) = (self.apply(Whole, operands), self.apply(Phi, &[]));
                self.nested(Floor, Mul, &[n, phi])
            }
            (UpperWythoff, _) => {
                let operands = [self.apply(LowerWythoff, operands), self.apply(Whole, operands)];
                self.apply(Add, &operands)
            }
            (Greater, &[x, y]) => self.apply(Less, &[y, x]),
            (GreaterEqual, &[x, y]) => self.apply(LessEqual, &[y, x]),
            (NotEqual, _) => self.nested(Not, Equal, operands),
            (Not, &[x]) => self.with_constant(Equal, x, 0),
            (Equivalent, &[x, y]) => {
                let sides = [self.apply(Not, &[x]), self.apply(Not, &[y])];
                self.apply(Equal, &sides)
            }
            (Abs, &[x]) => {
                let (is_negative, negated) = (self.with_constant(Less, x, 0), self.apply(Neg, operands));
                self.select(is_negative, negated, x)
            }
            (Sign, &[x]) => {
                let sides = [self.with_constant(Greater, x, 0), self.with_constant(Less, x, 0)];
                self.apply(Sub, &sides)
            }
            (Min | Max, &[x, y]) => {
                let is_less = self.apply(Less, operands);
                if builtin == Min { self.select(is_less, x, y) } else { self.select(is_less, y, x) }
            }
            (Min | Max, &[first, ref others @ ..]) => {
                others.iter().fold(first, |x, &y| self.apply(builtin, &[x, y]))
            }
            _ => return None,
        })
    }
}
