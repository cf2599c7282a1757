//! Which kinds of value a node may have. A few operations of PARI/GP's differ between a float and an equal fraction.

use std::ops::BitOr;

use super::{Graph, Id, Op};
use crate::expr::builtins::Floats;
use crate::expr::{Builtin, Value};

/// A set of kinds of value. It may have more than occur.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Class(u8);

impl Class {
    const NONE: Self = Self(0);
    /// The integer 0, which is what the product of 0 and a float is.
    const ZERO: Self = Self(1);
    const INTEGER: Self = Self(1 | 2);
    /// Any number that is no float.
    const EXACT: Self = Self(1 | 2 | 4);
    const FLOAT: Self = Self(8);
    const NUMBER: Self = Self(15);
    const ANY: Self = Self(31);

    fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    pub fn is_integer(self) -> bool {
        self.is_within(Self::INTEGER)
    }

    pub fn is_number(self) -> bool {
        self.is_within(Self::NUMBER)
    }

    pub fn is_float_or_zero(self) -> bool {
        self.is_within(Self::FLOAT | Self::ZERO)
    }

    pub fn is_float(self) -> bool {
        self == Self::FLOAT
    }

    pub fn may_be_float(self) -> bool {
        Self::FLOAT.is_within(self)
    }

    pub fn may_be_fraction(self) -> bool {
        Self::EXACT.is_within(self)
    }

    fn exact_part(self) -> Self {
        Self(self.0 & Self::EXACT.0)
    }

    fn of_value(value: &Value) -> Self {
        match value.as_int() {
            _ if value.is_float() => Self::FLOAT,
            Some(n) => {
                if n.is_zero() {
                    Self::ZERO
                } else {
                    Self::INTEGER
                }
            }
            None => {
                if value.is_number() {
                    Self::EXACT
                } else {
                    Self::ANY
                }
            }
        }
    }

    pub fn of(graph: &Graph, op: Op, operands: &[Id]) -> Self {
        let class = |position: usize| graph[operands[position]].class;
        match op {
            Op::Constant(value) => Self::of_value(&graph.values[value]),
            Op::Fail(_) => Self::NONE,
            Op::Variable | Op::Connective(_) | Op::Quantifier { .. } => Self::INTEGER,
            Op::Apply(builtin) => Self::of_builtin(graph, builtin, operands),
            Op::Select => class(1) | class(2),
            Op::After => class(operands.len() - 1),
            Op::Sum => class(3) | Self::INTEGER,
            Op::Least | Op::Written(_) | Op::Round(_) => class(0),
            Op::Call(_) if graph.has_integer_calls => Self::INTEGER,
            Op::Call(_) | Op::Closure(_) => Self::ANY,
        }
    }

    fn of_builtin(graph: &Graph, builtin: Builtin, operands: &[Id]) -> Self {
        use Builtin::*;
        let classes = || operands.iter().map(|&operand| graph[operand].class);
        let all = classes().fold(Self::NONE, Self::bitor);
        let float = Self(all.0 & Self::FLOAT.0);
        let [x, y] =
            [classes().next(), classes().next_back()].map(|class| class.unwrap_or(Self::NONE).exact_part());
        // The result where no operand is a float.
        let exact = |result: Self| if x == Self::NONE || y == Self::NONE { Self::NONE } else { result };
        let zero = |operand: Self| Self(operand.0 & Self::ZERO.0);
        let is_natural = |&id: &Id| graph.value(id).and_then(Value::word).is_some_and(|word| word >= 0);
        match (builtin, builtin.floats()) {
            (Index, _) => match graph.value(operands[0]).and_then(Value::as_slice) {
                Some(elements @ [_, ..]) if elements.len() <= 256 => {
                    elements.iter().map(Self::of_value).fold(Self::NONE, Self::bitor)
                }
                _ => Self::ANY,
            },
            (Error, _) => Self::NONE,
            (Word, _) => Self::INTEGER,
            (Gcd | Lcm, _) => {
                if all.is_integer() {
                    Self::INTEGER
                } else {
                    Self::EXACT
                }
            }
            _ if !builtin.is_mathematics() || (!all.is_number() && builtin.floats() != Floats::Integer) => {
                Self::ANY
            }
            (_, Floats::Integer | Floats::Refused) => Self::INTEGER,
            (_, Floats::Made) => Self::FLOAT,
            (Neg | Abs | Min | Max | Sqr | Frac, _) => all,
            (Add | Sub, _) => float | exact(x | y),
            (Mul, _) => {
                float
                    | zero(x | y)
                    | exact(if x == Self::ZERO || y == Self::ZERO { Self::ZERO } else { x | y })
            }
            (Div, _) => float | zero(x) | exact(if x == Self::ZERO { x } else { Self::EXACT }),
            (Mod | Remainder, _) => float | x | exact(y),
            (ShiftLeft | ShiftRight, _) => graph[operands[0]].class,
            (Pow | RealPow, _) if y == Self::ZERO && !graph[operands[1]].class.may_be_float() => {
                Self::INTEGER
            }
            (Pow | RealPow, _) if is_natural(&operands[1]) => all,
            (Pow | RealPow | Binomial, _) if y.is_integer() => float | Self::EXACT,
            (_, Floats::Kept) => Self::NUMBER,
        }
    }
}

impl Graph {
    /// A natural number that is 0 exactly where PARI/GP holds the value of `id` as no float, if the graph can say that.
    pub fn floats(&mut self, id: Id) -> Option<Id> {
        let class = self[id].class;
        if class.is_float() || !class.may_be_float() {
            return Some(self.constant(class.is_float()));
        }
        if let Some(&known) = self.floats.get(&id) {
            return known;
        }
        let floats = self.count_floats(id);
        *self.floats.entry(id).or_insert(floats)
    }

    fn count_floats(&mut self, id: Id) -> Option<Id> {
        use Builtin::{Abs, Add, Div, Equal, Frac, Mul, Neg, Sqr, Sub};
        Some(match (self[id].op, &self[id].operands.clone()[..]) {
            (Op::After | Op::Apply(Neg | Abs | Frac | Sqr), &[.., x]) | (Op::Written(_), &[x, ..]) => {
                self.floats(x)?
            }
            (Op::Select, &[condition, then, otherwise]) => {
                let (then, otherwise) = (self.floats(then)?, self.floats(otherwise)?);
                self.select(condition, then, otherwise)
            }
            (Op::Sum, &[variable, from, to, term]) => {
                let term = self.floats(term)?;
                self.add(Op::Sum, &[variable, from, to, term])
            }
            (Op::Apply(builtin @ (Add | Sub | Mul | Div)), &[x, y]) => {
                let (parts, zero) = ([self.floats(x)?, self.floats(y)?], self.constant(0));
                let mut all = self.apply(Add, &parts);
                // A multiple of the integer 0 is no float.
                for (factor, floats) in [x, y].into_iter().zip(parts).filter(|_| matches!(builtin, Mul | Div))
                {
                    let is_zero = self.apply(Equal, &[factor, zero]);
                    let if_exact = self.select(is_zero, zero, all);
                    all = self.select(floats, all, if_exact);
                }
                all
            }
            _ => self.definition(id).and_then(|definition| self.floats(definition))?,
        })
    }
}

impl BitOr for Class {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
