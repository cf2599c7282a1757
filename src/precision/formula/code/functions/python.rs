//! The library of Python.

use super::super::Language::Python;
use super::super::build::{Builder, Value};
use super::super::parse::is_among;
use super::super::types::Type;
use crate::float::Format;
use crate::precision::formula::program::{Fault, Function, Id, Op};
use crate::{Int, Result};

impl Builder {
    pub(super) fn call_in_python(&mut self, name: &str, arguments: &[Value]) -> Result<Option<Value>> {
        let is_whole = self.common_type(arguments) == Type::Unbounded;
        let member = name.strip_prefix("math.").unwrap_or(name);
        let whole = match (name, arguments) {
            ("int", [x]) => return Ok(Some(self.cast(x, Type::Unbounded))),
            ("float", [x]) => return Ok(Some(self.cast(x, Type::DOUBLE))),
            ("bool", [x]) => return Ok(Some(self.cast(x, Type::Bool))),
            ("abs", [x]) => return Ok(Some(self.absolute(x, x.of_type.promoted(Python)))),
            ("pow", [x, y]) => return self.binary("**", x, y).map(Some),
            ("min" | "max", [first, others @ ..]) if !others.is_empty() => {
                let chosen = others.iter().try_fold(first.clone(), |x, y| {
                    let takes_second =
                        if name == "max" { self.less(x.id, y.id) } else { self.less(y.id, x.id) };
                    self.merge(takes_second, y, &x)
                });
                return chosen.map(Some);
            }
            ("round", [x]) => self.round_half_even(x.id),
            ("round", [x, places]) if !matches!(places.of_type, Type::Float(_)) => {
                return Ok(Some(self.round_decimals(x, places.id)));
            }
            (".is_integer", [x]) => {
                let id = self.is_whole(x.id);
                return Ok(Some(self.value(id, Type::Bool)));
            }
            (".bit_length", [x]) if is_whole => {
                let size = self.abs(x.id);
                self.bit_length(size)
            }
            (".bit_count", [x]) if is_whole => {
                return Ok(self
                    .count_bits("popcount", x.id, 0)
                    .map(|count| Value { of_type: Type::Unbounded, ..count }));
            }
            _ => match (member, arguments) {
                ("floor", [x]) => self.op(Op::Floor, [x.id]),
                ("ceil", [x]) => self.ceil(x.id),
                ("trunc", [x]) => self.op(Op::Truncate, [x.id]),
                ("isqrt", [x]) if is_whole => {
                    let root = self.function(Function::Sqrt, x.id);
                    self.op(Op::Floor, [root])
                }
                ("isnan" | "isinf" | "isfinite", [x]) => {
                    let x = self.in_format(x, Format::F64);
                    return Ok(self.classify(member, &x));
                }
                ("ldexp", [x, exponent]) if !matches!(exponent.of_type, Type::Float(_)) => {
                    let scaled = self.scaled(x, exponent, Format::F64);
                    return Ok(Some(Value {
                        id: self.raise_unless_finite(scaled.id, &[x.id], Fault::Exception),
                        ..scaled
                    }));
                }
                ("log", [x, base]) => {
                    let logarithms = [x, base].map(|number| {
                        let part = self.describe(format!("log({})", &self.source.text[number.span.clone()]));
                        let whole = std::mem::replace(&mut self.span, part);
                        let logarithm = self.python_logarithm("log", number);
                        self.span = whole;
                        logarithm
                    });
                    let quotient = self.on_floats("/", &logarithms[0], &logarithms[1], Format::F64);
                    return Ok(Some(quotient));
                }
                ("log" | "log2" | "log10", [x]) => return Ok(Some(self.python_logarithm(member, x))),
                _ if is_among(member, "round rint nearbyint fmin fmax fma") => return Ok(None),
                _ => return Ok(self.on_format(member, arguments, Format::F64)),
            },
        };
        self.shown(whole);
        let id = self.raise_unless_finite(whole, &[], Fault::Exception);
        Ok(Some(self.value(id, Type::Unbounded)))
    }

    /// CPython has a formula of its own for an `int` that is too large for a float.
    fn python_logarithm(&mut self, name: &str, x: &Value) -> Value {
        let mut x = x.clone();
        if x.of_type == Type::Unbounded {
            let limit = Int::from(1).shl(1023);
            x.id = self.require(
                x.id,
                [-&limit, limit],
                Fault::Unknown("the logarithm of an int of over 1023 bits"),
            );
        }
        let x = self.in_format(&x, Format::F64);
        self.mathematics(name, &[x], Format::F64)
    }

    /// Python's round(x, places), which rounds the exact value of x in decimal, with ties to even.
    fn round_decimals(&mut self, x: &Value, places: Id) -> Value {
        let ten = self.number(10);
        let unit = self.op(Op::Pow, [ten, places]);
        let scaled = self.op(Op::Mul, [x.id, unit]);
        let whole = self.round_half_even(scaled);
        let exact = self.op(Op::Div, [whole, unit]);
        if x.of_type != Type::DOUBLE {
            return self.value(exact, Type::Unbounded);
        }
        let rounded = self.round(Format::F64, exact);
        let (id, minus) =
            (self.raise_unless_finite(rounded, &[x.id], Fault::Exception), Some(self.sign_bit(x)));
        Value { minus, ..self.value(id, Type::DOUBLE) }
    }
}
