//! The functions on floats that the math libraries of all the languages have.

use super::super::program::{Comparison, Fault, Function, Id, Op};
use super::Language::{Java, JavaScript, Python};
use super::build::{Builder, Value};
use super::types::Type;
use crate::Rational;
use crate::float::Format;

/// Their names in C, by their numbers of arguments.
const NAMES: [&str; 3] = [
    "sqrt cbrt exp exp2 expm1 log log2 log10 log1p sin cos tan asin acos atan sinh cosh tanh floor ceil trunc round rint nearbyint fabs",
    "pow hypot fmod fmin fmax copysign",
    "fma",
];

pub(super) fn arity(name: &str) -> Option<usize> {
    NAMES.iter().position(|names| super::parse::is_among(name, names)).map(|place| place + 1)
}

fn quarters(count: i64) -> Rational {
    Rational::reduced(count.into(), 4.into())
}

impl Builder {
    pub fn ceil(&mut self, x: Id) -> Id {
        let negated = self.op(Op::Neg, [x]);
        let floor = self.op(Op::Floor, [negated]);
        self.op(Op::Neg, [floor])
    }

    /// ⌊x + 1/2⌋.
    pub fn round_half_up(&mut self, x: Id) -> Id {
        let sum = self.with(Op::Add, x, quarters(2));
        self.op(Op::Floor, [sum])
    }

    /// The nearest integer with ties to even, which is ⌊x/2 + 1/4⌋ − ⌊−x/2 + 1/4⌋.
    pub fn round_half_even(&mut self, x: Id) -> Id {
        let floors = [2, -2].map(|factor| {
            let half = self.with(Op::Mul, x, quarters(factor));
            let sum = self.with(Op::Add, half, quarters(1));
            self.op(Op::Floor, [sum])
        });
        self.op(Op::Sub, floors)
    }

    /// f(x) for x ≥ 0, and −f(−x) otherwise.
    fn odd(&mut self, x: Id, f: impl Fn(&mut Self, Id) -> Id) -> Id {
        let (is_negative, negated) = (self.is_below_zero(x), self.op(Op::Neg, [x]));
        let (mirrored, plain) = (f(self, negated), f(self, x));
        let mirrored = self.op(Op::Neg, [mirrored]);
        self.select(is_negative, mirrored, plain)
    }

    pub fn logarithm(&mut self, x: Id, base: i64) -> Id {
        let base = self.number(base);
        let logarithms = [x, base].map(|number| self.function(Function::Log, number));
        self.op(Op::Div, logarithms)
    }

    /// The function `name`, on as many floats of the `format` as its [`arity`].
    pub fn mathematics(&mut self, name: &str, arguments: &[Value], format: Format) -> Value {
        let (first, last) = (&arguments[0], &arguments[arguments.len() - 1]);
        let x = first.id;
        let id = match name {
            "pow" => return self.power(first, last, format, Fault::Exception),
            "fmin" | "fmax" => return self.extreme(name == "fmax", first, last),
            "floor" => self.op(Op::Floor, [x]),
            "ceil" => self.ceil(x),
            "trunc" => self.op(Op::Truncate, [x]),
            "round" if self.language == JavaScript => self.round_half_up(x),
            "round" => self.odd(x, Self::round_half_up),
            "rint" | "nearbyint" => self.round_half_even(x),
            "fabs" => self.abs(x),
            "fmod" => self.fmod(x, last.id),
            "copysign" => {
                let (size, sign) = (self.abs(x), self.sign_bit(last));
                let (signed, is_number) = (self.negated_if(sign, size), self.is_number(last.id));
                let is_nan = self.not(is_number);
                let checked = self.unless(is_nan, Fault::Unknown("the sign of NaN"), last.id);
                let checked = self.guard(last.id, None, checked);
                self.after(checked, signed)
            }
            "sqrt" => {
                let root = self.function(Function::Sqrt, x);
                self.round(format, root)
            }
            "fma" => {
                let product = self.op(Op::Mul, [x, arguments[1].id]);
                let sum = self.op(Op::Add, [product, last.id]);
                let minus = [self.sign_of_product(first, &arguments[1]), self.sign_bit(last)];
                let (is_below, both) = (self.is_below_zero(sum), self.and(minus[0], minus[1]));
                let (id, minus) = (self.round(format, sum), Some(self.or(is_below, both)));
                return Value { minus, ..self.value(id, Type::Float(format)) };
            }
            _ => {
                let exact = self.elementary(name, x, last.id);
                self.round_library(format, exact)
            }
        };
        self.shown(id);
        let minus = match name {
            "fabs" | "exp" | "exp2" | "log" | "log2" | "log10" | "cos" | "acos" | "cosh" | "hypot" => None,
            "sqrt" => first.minus,
            "copysign" => Some(self.sign_bit(last)),
            _ => Some(self.sign_bit(first)),
        };
        let inputs: Vec<Id> = arguments.iter().map(|argument| argument.id).collect();
        let id = if self.language == Python {
            self.raise_unless_finite(id, &inputs, Fault::Exception)
        } else {
            id
        };
        Value { minus, ..self.value(id, Type::Float(format)) }
    }

    /// The exact value of a function that IEEE 754 leaves to the library.
    fn elementary(&mut self, name: &str, x: Id, y: Id) -> Id {
        match name {
            "cbrt" => self.odd(x, |this, x| this.with(Op::Pow, x, Rational::reduced(1.into(), 3.into()))),
            "exp" => self.function(Function::Exp, x),
            "exp2" => self.power_of_two(x),
            "expm1" => {
                let power = self.function(Function::Exp, x);
                self.with(Op::Sub, power, 1)
            }
            "log" => self.function(Function::Log, x),
            "log2" => self.logarithm(x, 2),
            "log10" => self.logarithm(x, 10),
            "log1p" => {
                let sum = self.with(Op::Add, x, 1);
                self.function(Function::Log, sum)
            }
            "sin" => self.function(Function::Sin, x),
            "cos" => self.function(Function::Cos, x),
            "asin" => self.function(Function::Asin, x),
            "acos" => self.function(Function::Acos, x),
            "atan" => self.function(Function::Atan, x),
            "tan" => {
                let parts = [Function::Sin, Function::Cos].map(|function| self.function(function, x));
                self.op(Op::Div, parts)
            }
            "sinh" | "cosh" => {
                let powers =
                    [x, self.op(Op::Neg, [x])].map(|exponent| self.function(Function::Exp, exponent));
                let twice = self.op(if name == "sinh" { Op::Sub } else { Op::Add }, powers);
                self.with(Op::Div, twice, 2)
            }
            // 1 − 2/(e^2x + 1) has the right limits at both infinities.
            "tanh" => {
                let (twice, [one, two]) =
                    (self.with(Op::Mul, x, 2), [1, 2].map(|number| self.number(number)));
                let power = self.function(Function::Exp, twice);
                let sum = self.op(Op::Add, [power, one]);
                let part = self.op(Op::Div, [two, sum]);
                self.op(Op::Sub, [one, part])
            }
            _ => {
                let squares = [x, y].map(|side| self.op(Op::Mul, [side, side]));
                let sum = self.op(Op::Add, squares);
                // An infinite side decides, also against NaN.
                let tests = [self.is_infinite(x), self.is_infinite(y)];
                let second = self.select(tests[1], squares[1], sum);
                let machine = self.select(tests[0], squares[0], second);
                let sum = self.guard(sum, None, machine);
                self.function(Function::Sqrt, sum)
            }
        }
    }

    /// x^y. In Python, a result that is no real number gives the fault `for_nan`.
    pub fn power(&mut self, x: &Value, y: &Value, format: Format, for_nan: Fault) -> Value {
        let exact = self.op(Op::Pow, [x.id, y.id]);
        let rounded = self.round_library(format, exact);
        self.shown(rounded);
        // The languages disagree about 1 to a power that is not finite. Roots and poles depend on the sign of the base.
        let (size, is_finite) = (self.abs(x.id), self.is_finite(y.id));
        let is_one = self.with(Op::Compare(Comparison::Equal), size, 1);
        let mut is_doubtful = self.less(is_finite, is_one);
        let cases = [
            [self.is_infinite(x.id), self.is_below_zero(x.id)],
            [self.is_minus_zero(x), self.is_below_zero(y.id)],
        ];
        for [first, second] in cases {
            let both = self.and(first, second);
            is_doubtful = self.or(is_doubtful, both);
        }
        let machine = self.unless(is_doubtful, Fault::Unknown("this power of 1, -0 or -inf"), rounded);
        let mut id = self.guard(rounded, None, machine);
        if self.language == Python {
            id = self.raise_unless_finite(id, &[x.id, y.id], for_nan);
        }
        let two = self.number(2);
        let half = self.quotient(Op::Floor, y.id, two);
        let (parity, sign) = (self.remainder(y.id, two, half), self.sign_bit(x));
        let is_odd = self.with(Op::Compare(Comparison::Equal), parity, 1);
        Value { minus: Some(self.and(sign, is_odd)), ..self.value(id, Type::Float(format)) }
    }

    /// The greater or the lesser of two values of one type. NaN loses in C, and wins in Java and JavaScript.
    pub fn extreme(&mut self, is_max: bool, x: &Value, y: &Value) -> Value {
        let takes_second = if is_max { self.less(x.id, y.id) } else { self.less(y.id, x.id) };
        let plain = self.select(takes_second, y.id, x.id);
        if !matches!(x.of_type, Type::Float(_)) {
            return self.value(plain, x.of_type);
        }
        let tested = if matches!(self.language, Java | JavaScript) { y.id } else { x.id };
        let is_number = self.is_number(tested);
        let machine = self.select(is_number, plain, y.id);
        let machine = self.select(x.id, machine, machine);
        let signs = [self.sign_bit(x), self.sign_bit(y)];
        let minus = Some(if is_max { self.and(signs[0], signs[1]) } else { self.or(signs[0], signs[1]) });
        let id = self.guard(plain, None, machine);
        Value { minus, ..self.value(id, x.of_type) }
    }
}
