//! The operators, for each type and language.

use super::super::program::{Bitwise, Comparison, Fault, Id, Op};
use super::Language::{C, Cpp, Java, JavaScript, Python};
use super::build::{Builder, Value};
use super::types::{Integer, Type};
use crate::float::Format;
use crate::{Error, Int, Rational, Result};

impl Builder {
    fn mismatch(&self, operator: &str, of_type: Type) -> Error {
        let error = Error::syntax(format!(
            "{} has no {operator} for a {}",
            self.language,
            of_type.name(self.language)
        ));
        match operator {
            "^" => error.with_hint("in code ^ is exclusive or; write a product or call pow for a power"),
            "%" => error.with_hint("call fmod"),
            _ => error,
        }
        .at(self.span.clone())
    }

    pub fn unary(&mut self, operator: &str, x: &Value) -> Result<Value> {
        if operator == "!" {
            let truth = self.truth(x);
            let id = self.not(truth);
            return Ok(self.value(id, Type::Bool));
        }
        let x = self.convert(x, x.of_type.promoted(self.language));
        Ok(match (operator, x.of_type) {
            ("+", _) => x,
            ("-", Type::Float(_)) => {
                let minus = x.minus.unwrap_or_else(|| self.number(0));
                let (id, minus) = (self.op(Op::Neg, [x.id]), Some(self.not(minus)));
                Value { minus, ..self.value(id, x.of_type) }
            }
            ("-", of_type) => {
                let id = self.op(Op::Neg, [x.id]);
                self.fitted(id, of_type)
            }
            (_, Type::Float(_)) if self.language == JavaScript => {
                let whole = self.convert(&x, Type::INT);
                Value { of_type: Type::DOUBLE, ..self.unary(operator, &whole)? }
            }
            (_, Type::Float(_)) => return Err(self.mismatch(operator, x.of_type)),
            (_, of_type) => {
                let ones = match of_type {
                    Type::Integer(integer) if !integer.is_signed => integer.range()[1].clone(),
                    _ => Int::from(-1),
                };
                let ones = self.number(ones);
                let id = self.op(Op::Sub, [ones, x.id]);
                self.value(id, of_type)
            }
        })
    }

    /// Any binary operator but `&&` and `||`.
    pub fn binary(&mut self, operator: &str, x: &Value, y: &Value) -> Result<Value> {
        let common = x.of_type.common(y.of_type, self.language);
        let is_foreign = match operator {
            "===" | "!==" => self.language != JavaScript,
            ">>>" => !matches!(self.language, Java | JavaScript) || common == Type::Unbounded,
            "**" => self.language.is_static(),
            "//" => self.language != Python,
            _ => false,
        };
        if is_foreign {
            return Err(self.mismatch(operator, common));
        } else if let Some(comparison) = self.comparison(operator, x, y) {
            return Ok(comparison);
        } else if self.language == JavaScript
            && (x.of_type == Type::Unbounded) != (y.of_type == Type::Unbounded)
        {
            return Err(Error::syntax("JavaScript cannot mix a BigInt with a number").at(self.span.clone()));
        }
        let is_bitwise = matches!(operator, "&" | "|" | "^" | "<<" | ">>" | ">>>");
        match common {
            Type::Float(_) if is_bitwise && self.language == JavaScript => {
                let whole = match operator {
                    ">>>" => {
                        let whole = self.op(Op::Truncate, [x.id]);
                        let machine = self.low_bits(whole, Integer::unsigned(32));
                        self.as_unsigned(whole, machine, 32)
                    }
                    _ => self.convert(x, Type::INT),
                };
                let other = self.convert(y, Type::INT);
                Ok(Value {
                    of_type: Type::DOUBLE,
                    ..self.binary(if operator == ">>>" { ">>" } else { operator }, &whole, &other)?
                })
            }
            Type::Float(_) if is_bitwise || (operator == "%" && self.language.is_c()) => {
                Err(self.mismatch(operator, common))
            }
            Type::Float(format) => {
                let [x, y] = [x, y].map(|operand| self.in_format(operand, format));
                Ok(self.on_floats(operator, &x, &y, format))
            }
            _ if is_bitwise && operator.len() > 1 => Ok(self.shift(operator, x, y)),
            _ => {
                let is_logic =
                    is_bitwise && self.language == Java && [x.of_type, y.of_type] == [Type::Bool; 2];
                let [x, y] = [x, y].map(|operand| self.convert(operand, common));
                self.on_integers(operator, &x, &y, if is_logic { Type::Bool } else { common })
            }
        }
    }

    /// C and Java convert both sides to one type. Python and JavaScript compare their exact values.
    fn comparison(&mut self, operator: &str, x: &Value, y: &Value) -> Option<Value> {
        let comparison = match operator {
            "<" | ">" => Comparison::Less,
            "<=" | ">=" => Comparison::LessEqual,
            "==" | "!=" | "===" | "!==" => Comparison::Equal,
            _ => return None,
        };
        let common = x.of_type.common(y.of_type, self.language);
        let mut sides = [x, y]
            .map(|side| if self.language.is_static() { self.convert(side, common).id } else { side.id });
        sides.rotate_left(usize::from(operator.starts_with('>')));
        let mut id = self.op(Op::Compare(comparison), sides);
        if operator.len() == 3 && x.of_type != y.of_type {
            let kinds = [x, y].map(|side| {
                if side.of_type == Type::Unbounded { self.number(2) } else { self.is_float(side) }
            });
            let is_alike = self.equal(kinds[0], kinds[1]);
            id = self.and(id, is_alike);
        }
        let id = if operator.starts_with('!') { self.not(id) } else { id };
        Some(self.value(id, Type::Bool))
    }

    /// `result`, or the language's fault if `divisor` is zero. The result must not be finite there.
    pub fn unless_zero(&mut self, divisor: Id, result: Id) -> Id {
        let fault = self.fault(if self.language.is_c() { Fault::Undefined } else { Fault::Exception });
        let machine = self.select(divisor, result, fault);
        self.guard(result, None, machine)
    }

    fn on_integers(&mut self, operator: &str, x: &Value, y: &Value, of_type: Type) -> Result<Value> {
        let operands = [x.id, y.id];
        let id = match operator {
            "+" | "-" | "*" => {
                let exact = self.op(basic(operator), operands);
                return Ok(self.fitted(exact, of_type));
            }
            "&" => self.op(Op::Bits(Bitwise::And), operands),
            "|" => self.op(Op::Bits(Bitwise::Or), operands),
            "^" => self.op(Op::Bits(Bitwise::Xor), operands),
            "**" => return self.integer_power(x, y),
            // Python rounds the exact quotient of integers once.
            "/" if self.language == Python => {
                let quotient = self.op(Op::Div, operands);
                let rounded = self.round(Format::F64, quotient);
                self.shown(rounded);
                let id = self.raise_unless_finite(rounded, &[], Fault::Exception);
                return Ok(Value { minus: Some(self.sign_of_product(x, y)), ..self.value(id, Type::DOUBLE) });
            }
            _ => {
                let quotient =
                    self.quotient(if self.language == Python { Op::Floor } else { Op::Truncate }, x.id, y.id);
                let quotient = self.unless_zero(y.id, quotient);
                match (operator, of_type) {
                    ("%", Type::Integer(integer)) if self.language.is_c() => {
                        let quotient = self.require(quotient, integer.range(), Fault::Undefined);
                        self.remainder(x.id, y.id, quotient)
                    }
                    ("%", _) => self.remainder(x.id, y.id, quotient),
                    _ => return Ok(self.fitted(quotient, of_type)),
                }
            }
        };
        Ok(self.value(id, of_type))
    }

    /// A negative exponent gives a float in Python, and an error in JavaScript.
    fn integer_power(&mut self, x: &Value, y: &Value) -> Result<Value> {
        if self.language == JavaScript {
            let exponent = self.require(y.id, Integer::unsigned(64).range(), Fault::Exception);
            let id = self.op(Op::Pow, [x.id, exponent]);
            return Ok(self.value(id, Type::Unbounded));
        }
        let whole = self.op(Op::Pow, [x.id, y.id]);
        let whole = self.value(whole, Type::Unbounded);
        if matches!(&self.source.nodes[y.id].op, Op::Number(exponent) if !exponent.is_negative()) {
            return Ok(whole);
        }
        let ([base, exponent], is_negative) =
            ([x, y].map(|operand| self.in_format(operand, Format::F64)), self.is_below_zero(y.id));
        let float = self.on_floats("**", &base, &exponent, Format::F64);
        self.merge(is_negative, &float, &whole)
    }

    /// The bits of `whole` as an unsigned number. That is no overflow, so a negative true value is reduced too.
    fn as_unsigned(&mut self, whole: Id, machine: Id, bits: u64) -> Value {
        let (integer, is_negative) = (Integer::unsigned(bits), self.is_below_zero(whole));
        let reduced = self.reduced(whole, integer);
        let exact = self.select(is_negative, reduced, whole);
        let id = self.guard(exact, Some(integer.range()), machine);
        self.value(id, Type::Integer(integer))
    }

    pub fn unsigned(&mut self, x: &Value, bits: u64) -> Value {
        let machine = self.reduced(x.id, Integer::unsigned(bits));
        self.as_unsigned(x.id, machine, bits)
    }

    fn shift(&mut self, operator: &str, x: &Value, y: &Value) -> Value {
        let of_type = x.of_type.promoted(self.language);
        let (mut x, is_literal) =
            (self.convert(x, of_type), matches!(self.source.nodes[y.id].op, Op::Number(_)));
        let places = match (of_type, self.language) {
            (Type::Integer(Integer { bits, .. }), C | Cpp) => {
                self.require(y.id, [Int::ZERO, (bits - 1).into()], Fault::Undefined)
            }
            (Type::Integer(Integer { bits, .. }), _) => {
                self.wrap(y.id, Integer::unsigned(bits.ilog2().into()))
            }
            (_, Python) => self.require(y.id, Integer::unsigned(64).range(), Fault::Exception),
            _ => y.id,
        };
        let power = self.power_of_two(places);
        if operator != "<<" {
            let integer =
                if let (">>>", Type::Integer(integer)) = (operator, of_type) { Some(integer) } else { None };
            x = integer.map_or(x.clone(), |integer| self.unsigned(&x, integer.bits));
            let quotient = self.quotient(Op::Floor, x.id, power);
            let id = integer.map_or(quotient, |integer| self.wrap(quotient, integer));
            return self.value(id, of_type);
        }
        if let (Type::Integer(integer @ Integer { is_signed: true, .. }), C) = (of_type, self.language) {
            x.id = self.require(x.id, [Int::ZERO, integer.range()[1].clone()], Fault::Undefined);
        }
        let product = self.op(Op::Mul, [x.id, power]);
        let product = if is_literal { product } else { self.op(Op::Floor, [product]) };
        match of_type {
            Type::Integer(integer) if self.language == Cpp => {
                let id = self.wrap(product, integer);
                self.value(id, of_type)
            }
            _ => self.fitted(product, of_type),
        }
    }

    pub fn sign_of_product(&mut self, x: &Value, y: &Value) -> Id {
        let signs = [self.sign_bit(x), self.sign_bit(y)];
        let is_alike = self.equal(signs[0], signs[1]);
        self.not(is_alike)
    }

    pub fn on_floats(&mut self, operator: &str, x: &Value, y: &Value, format: Format) -> Value {
        let (id, minus) = match operator {
            "**" => return self.power(x, y, format, Fault::Unknown("a complex number")),
            "%" if self.language != Python => (self.fmod(x.id, y.id), Some(self.sign_bit(x))),
            "%" => (self.python_remainder(x.id, y.id, format), Some(self.sign_bit(y))),
            "//" => (self.python_quotient(x.id, y.id, format), Some(self.sign_of_product(x, y))),
            _ => {
                let exact = self.op(basic(operator), [x.id, y.id]);
                let rounded = self.round(format, exact);
                self.shown(rounded);
                // A sum is −0 only if both its terms are.
                let minus = match (operator, x.minus, y.minus) {
                    ("+", None, _) | ("+", _, None) | ("-", None, _) => None,
                    ("+" | "-", ..) => {
                        let [first, second] = [x, y].map(|term| self.sign_bit(term));
                        let second = if operator == "-" { self.not(second) } else { second };
                        Some(self.and(first, second))
                    }
                    _ => Some(self.sign_of_product(x, y)),
                };
                let id = match operator {
                    "/" if self.language == Python => self.unless_zero(y.id, rounded),
                    "/" if y.minus.is_some() => {
                        let is_minus_zero = self.is_minus_zero(y);
                        let machine = self.negated_if(is_minus_zero, rounded);
                        self.guard(rounded, None, machine)
                    }
                    _ => rounded,
                };
                (id, minus)
            }
        };
        Value { minus, ..self.value(id, Type::Float(format)) }
    }

    /// The remainder with the sign of x. It is exact.
    pub fn fmod(&mut self, x: Id, y: Id) -> Id {
        let quotient = self.quotient(Op::Truncate, x, y);
        let (rest, tests) = (self.remainder(x, y, quotient), [self.is_finite(x), self.is_infinite(y)]);
        let is_kept = self.and(tests[0], tests[1]);
        let machine = self.select(is_kept, x, rest);
        self.guard(rest, None, machine)
    }

    /// `result` of a division in Python, with a fault for a divisor that is zero or infinite.
    fn python_division(&mut self, y: Id, result: Id) -> Id {
        let is_infinite = self.is_infinite(y);
        let machine = self.unless(is_infinite, Fault::Unknown("// or % by an infinity"), result);
        let checked = self.guard(result, None, machine);
        self.unless_zero(y, checked)
    }

    fn python_remainder(&mut self, x: Id, y: Id, format: Format) -> Id {
        let quotient = self.quotient(Op::Floor, x, y);
        let rest = self.remainder(x, y, quotient);
        let rounded = self.round(format, rest);
        self.python_division(y, rounded)
    }

    /// CPython subtracts `fmod`, divides, takes 1 off for a remainder of the wrong sign, and rounds to the nearest integer
    /// with ties down. Below 2^50 the three roundings cost less than 1/2 together, so that gives the floor.
    fn python_quotient(&mut self, x: Id, y: Id, format: Format) -> Id {
        let (floor, cut) = (self.quotient(Op::Floor, x, y), self.quotient(Op::Truncate, x, y));
        let rest = self.remainder(x, y, cut);
        let mut long = x;
        for (op, operand) in [(Op::Sub, rest), (Op::Div, y), (Op::Sub, self.less(floor, cut))] {
            let exact = self.op(op, [long, operand]);
            long = self.round(format, exact);
        }
        let lowered = self.with(Op::Sub, long, Rational::reduced(1.into(), 2.into()));
        let (long, limit) = (self.ceil(lowered), Int::from(1).shl(50));
        let range = [-&limit, limit];
        let machine = self.if_within(floor, &range, floor, long);
        let quotient = self.guard(floor, Some(range), machine);
        self.python_division(y, quotient)
    }
}

fn basic(operator: &str) -> Op {
    match operator {
        "+" => Op::Add,
        "-" => Op::Sub,
        "*" => Op::Mul,
        _ => Op::Div,
    }
}
