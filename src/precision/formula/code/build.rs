//! [`Builder`]: the exact operations, roundings and guards that code is made of.

use std::cmp::Ordering;
use std::ops::Range;

use super::super::program::{Comparison, Fault, Function, Id, Op};
use super::super::source::{Guard, Source};
use super::Language;
use super::types::{Integer, Type};
use crate::float::Format;
use crate::{Int, Rational};

/// An operation, with the type that the language gives it.
#[derive(Clone, Debug)]
pub(super) struct Value {
    pub id: Id,
    pub of_type: Type,
    /// Where the value is zero, this says whether it is −0. `None` if it never is.
    pub minus: Option<Id>,
    pub span: Range<usize>,
}

pub(super) struct Builder {
    pub source: Source,
    pub language: Language,
    /// The text of the operation that is being built.
    pub span: Range<usize>,
    pub widest: Option<Format>,
}

impl Builder {
    /// Refuses code that has grown too long, with its calls written out and each check made explicit.
    pub fn check_size(&self) -> crate::Result<()> {
        const MAX_OPERATIONS: usize = 12_000;
        crate::context::check()?;
        let too_long = || {
            crate::Error::limit(format!("code can have at most {MAX_OPERATIONS} operations, with its checks"))
        };
        (self.source.nodes.len() <= MAX_OPERATIONS).then_some(()).ok_or_else(too_long)
    }

    pub fn value(&self, id: Id, of_type: Type) -> Value {
        Value { id, of_type, minus: None, span: self.span.clone() }
    }

    /// A span for a step that the code does not spell out.
    pub fn describe(&mut self, text: String) -> Range<usize> {
        self.source.text += &text;
        self.source.text.len() - text.len()..self.source.text.len()
    }

    /// Gives `id` the current text, unless it has one.
    pub fn shown(&mut self, id: Id) -> Id {
        self.source.nodes[id].span.get_or_insert(self.span.clone());
        id
    }

    pub fn op<const N: usize>(&mut self, op: Op, operands: [Id; N]) -> Id {
        self.source.part(op, &operands)
    }

    pub fn number(&mut self, value: impl Into<Rational>) -> Id {
        self.op(Op::Number(value.into()), [])
    }

    /// x `op` `number`.
    pub fn with(&mut self, op: Op, x: Id, number: impl Into<Rational>) -> Id {
        let number = self.number(number);
        self.op(op, [x, number])
    }

    pub fn function(&mut self, function: Function, x: Id) -> Id {
        self.op(Op::Function(function), [x])
    }

    pub fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        self.op(Op::Select, [condition, then, otherwise])
    }

    pub fn less(&mut self, x: Id, y: Id) -> Id {
        self.op(Op::Compare(Comparison::Less), [x, y])
    }

    pub fn equal(&mut self, x: Id, y: Id) -> Id {
        self.op(Op::Compare(Comparison::Equal), [x, y])
    }

    pub fn not(&mut self, x: Id) -> Id {
        self.with(Op::Compare(Comparison::Equal), x, 0)
    }

    pub fn and(&mut self, x: Id, y: Id) -> Id {
        let no = self.number(0);
        self.select(x, y, no)
    }

    pub fn or(&mut self, x: Id, y: Id) -> Id {
        let yes = self.number(1);
        self.select(x, yes, y)
    }

    pub fn is_below_zero(&mut self, x: Id) -> Id {
        self.with(Op::Compare(Comparison::Less), x, 0)
    }

    /// Whether x is not NaN.
    pub fn is_number(&mut self, x: Id) -> Id {
        self.equal(x, x)
    }

    pub fn is_finite(&mut self, x: Id) -> Id {
        let difference = self.op(Op::Sub, [x, x]);
        self.not(difference)
    }

    pub fn is_infinite(&mut self, x: Id) -> Id {
        let (is_number, is_finite) = (self.is_number(x), self.is_finite(x));
        self.less(is_finite, is_number)
    }

    /// Whether `x` is −0.
    pub fn is_minus_zero(&mut self, x: &Value) -> Id {
        let (is_zero, minus) = (self.not(x.id), x.minus.unwrap_or_else(|| self.number(0)));
        self.and(is_zero, minus)
    }

    /// Whether `x` is negative or −0.
    pub fn sign_bit(&mut self, x: &Value) -> Id {
        let is_below = self.is_below_zero(x.id);
        let Some(_) = x.minus else { return is_below };
        let is_minus_zero = self.is_minus_zero(x);
        self.or(is_below, is_minus_zero)
    }

    /// `x`, or its negative where `condition` holds.
    pub fn negated_if(&mut self, condition: Id, x: Id) -> Id {
        let negated = self.op(Op::Neg, [x]);
        self.select(condition, negated, x)
    }

    pub fn abs(&mut self, x: Id) -> Id {
        let is_below = self.is_below_zero(x);
        self.negated_if(is_below, x)
    }

    /// x/y, made an integer by `rounding`.
    pub fn quotient(&mut self, rounding: Op, x: Id, y: Id) -> Id {
        let quotient = self.op(Op::Div, [x, y]);
        self.op(rounding, [quotient])
    }

    /// x − y·`quotient`.
    pub fn remainder(&mut self, x: Id, y: Id, quotient: Id) -> Id {
        let multiple = self.op(Op::Mul, [y, quotient]);
        self.op(Op::Sub, [x, multiple])
    }

    pub fn power_of_two(&mut self, exponent: Id) -> Id {
        let two = self.number(2);
        self.op(Op::Pow, [two, exponent])
    }

    pub fn round(&mut self, format: Format, x: Id) -> Id {
        self.widest = self.widest.into_iter().chain([format]).max_by_key(|format| format.digits());
        self.op(Op::Round(format), [x])
    }

    /// As [`Self::round`], for a function of the math library that IEEE 754 does not fix.
    pub fn round_library(&mut self, format: Format, x: Id) -> Id {
        let rounded = self.round(format, x);
        self.source.nodes[rounded].library = Some(Ordering::Equal);
        rounded
    }

    pub fn fault(&mut self, fault: Fault) -> Id {
        self.op(Op::Fault(fault), [])
    }

    /// `then`, or the `fault` where `condition` holds.
    pub fn unless(&mut self, condition: Id, fault: Fault, then: Id) -> Id {
        let fault = self.fault(fault);
        self.select(condition, fault, then)
    }

    /// The true value `x`, of which the machine makes `machine`. They must be equal wherever x is finite and in `range`,
    /// and `machine` must not need a guard that x does not.
    pub fn guard(&mut self, x: Id, range: Option<[Int; 2]>, machine: Id) -> Id {
        self.op(Op::Guard(Guard { range }), [x, machine])
    }

    /// `then` where x is in the range, and `otherwise` elsewhere and for NaN.
    pub fn if_within(&mut self, x: Id, range: &[Int; 2], then: Id, otherwise: Id) -> Id {
        let [least, greatest] = range.clone().map(|end| self.number(end));
        let [above, below] =
            [[least, x], [x, greatest]].map(|sides| self.op(Op::Compare(Comparison::LessEqual), sides));
        let inner = self.select(below, then, otherwise);
        self.select(above, inner, otherwise)
    }

    /// The integer `x`, which gives the `fault` outside the range.
    pub fn require(&mut self, x: Id, range: [Int; 2], fault: Fault) -> Id {
        let fault = self.fault(fault);
        let machine = self.if_within(x, &range, x, fault);
        self.guard(x, Some(range), machine)
    }

    /// The value of `integer` that is congruent to `x`, on the true side too.
    pub fn reduced(&mut self, x: Id, integer: Integer) -> Id {
        let [least, _] = integer.range();
        let shifted = if integer.is_signed { self.with(Op::Sub, x, least) } else { x };
        let modulus = self.number(Int::from(1).shl(integer.bits));
        let quotient = self.quotient(Op::Floor, shifted, modulus);
        self.remainder(x, modulus, quotient)
    }

    /// `x`, which the machine reduces to an `integer`.
    pub fn wrap(&mut self, x: Id, integer: Integer) -> Id {
        let machine = self.reduced(x, integer);
        self.guard(x, Some(integer.range()), machine)
    }

    /// `x`, which the machine gives only if it has a value for `earlier` too.
    pub fn after(&mut self, earlier: Id, x: Id) -> Id {
        let machine = self.select(earlier, x, x);
        self.guard(x, None, machine)
    }

    /// Python's rule for a `result`: NaN is an error unless an input is NaN, and so is an infinity from finite inputs.
    pub fn raise_unless_finite(&mut self, result: Id, inputs: &[Id], for_nan: Fault) -> Id {
        let [mut numbers, mut finite] = [self.number(1); 2];
        for &input in inputs {
            let tests = [self.is_number(input), self.is_finite(input)];
            (numbers, finite) = (self.and(numbers, tests[0]), self.and(finite, tests[1]));
        }
        let cases = [self.unless(finite, Fault::Exception, result), self.unless(numbers, for_nan, result)];
        let (is_number, is_finite) = (self.is_number(result), self.is_finite(result));
        let special = self.select(is_number, cases[0], cases[1]);
        let machine = self.select(is_finite, result, special);
        self.guard(result, None, machine)
    }
}
