//! The functions of each language's library: their names, their overloads, and those that are not on floats.

use super::super::program::{Fault, Function, Id, Op};
use super::Language::{C, Cpp, Java, JavaScript, Python};
use super::build::{Builder, Value};
use super::parse::is_among;
use super::types::{Integer, Type};
use super::{constants, mathematics};
use crate::expr::Builtin;
use crate::float::Format;
use crate::{Error, Int, Result, Setting};

/// The functions of C that give an integer, or take one.
const OTHERS_IN_C: &str = "lround llround lrint llrint ldexp scalbn";

/// A name from `math.h` without its suffix, and the format that the suffix names.
fn in_c(name: &str) -> Option<(&str, Option<Format>)> {
    let stem = |suffix, format| name.strip_suffix(suffix).map(|stem| (stem, Some(format)));
    let readings = [Some((name, None)), stem("f", Format::F32), stem("l", Format::F80)];
    readings
        .into_iter()
        .flatten()
        .find(|(stem, _)| mathematics::arity(stem).is_some() || is_among(stem, OTHERS_IN_C))
}

/// Whether C's library has `name`, and formulas do not.
pub(super) fn is_only_in_c(name: &str) -> bool {
    let is_in_c = in_c(name).is_some()
        || constants::find(name, C).is_some()
        || is_among(name, "labs llabs isnan isinf");
    (is_in_c || name.starts_with("__builtin_"))
        && Builtin::named(name).is_none()
        && !is_among(name, "fma cbrt true false")
}

/// What a call needs to know besides its arguments.
#[derive(Clone, Copy)]
pub(super) struct Library {
    /// Whether the code says `using namespace std`, or takes `pow` from the module `math`.
    pub imports_all: bool,
    /// Whether the user named the language.
    pub is_named: bool,
}

impl Builder {
    /// A call of the function `name` of the library, if there is one that takes so many arguments.
    pub fn call(&mut self, name: &str, arguments: &[Value], library: Library) -> Result<Option<Value>> {
        if self.language == JavaScript
            && name.starts_with("Math.")
            && arguments.iter().any(|x| x.of_type == Type::Unbounded)
        {
            return Err(Error::syntax(format!("{name} takes no BigInt")).at(self.span.clone()));
        }
        Ok(match self.language {
            C | Cpp => self.call_in_c(name, arguments, library)?,
            Java => self.call_in_java(&name.replace("StrictMath.", "Math."), arguments)?,
            JavaScript => self.call_in_javascript(name, arguments)?,
            Python => self.call_in_python(
                if library.imports_all && name == "pow" { "math.pow" } else { name },
                arguments,
            )?,
        })
    }

    fn on_format(&mut self, name: &str, arguments: &[Value], format: Format) -> Option<Value> {
        mathematics::arity(name).filter(|&arity| arity == arguments.len())?;
        let arguments: Vec<Value> =
            arguments.iter().map(|argument| self.to_float(argument, format)).collect();
        Some(self.mathematics(name, &arguments, format))
    }

    fn common_type(&self, arguments: &[Value]) -> Type {
        arguments.iter().fold(Type::Bool, |common, argument| common.common(argument.of_type, self.language))
    }

    /// isnan, isinf or isfinite. A true value is always finite.
    fn classify(&mut self, name: &str, x: &Value) -> Option<Value> {
        let (machine, is_true) = match &name.to_ascii_lowercase()[..] {
            "isnan" => (self.is_number(x.id), true),
            "isinf" | "isinfinite" => (self.is_infinite(x.id), false),
            "isfinite" => (self.is_finite(x.id), true),
            _ => return None,
        };
        let exact = self.number(i64::from(is_true));
        let exact = self.select(x.id, exact, exact);
        let id = self.guard(exact, None, machine);
        let id = if name.eq_ignore_ascii_case("isnan") { self.not(id) } else { id };
        Some(self.value(id, Type::Bool))
    }

    fn is_whole(&mut self, x: Id) -> Id {
        let floor = self.op(Op::Floor, [x]);
        let fraction = self.op(Op::Sub, [x, floor]);
        let (exact, machine) = (self.equal(x, floor), self.not(fraction));
        self.guard(exact, None, machine)
    }

    fn absolute(&mut self, x: &Value, of_type: Type) -> Value {
        let x = self.convert(x, of_type);
        let size = self.abs(x.id);
        self.fitted(size, of_type)
    }

    /// The number of binary digits of x ≥ 0.
    fn bit_length(&mut self, x: Id) -> Id {
        let logarithm = self.logarithm(x, 2);
        let floor = self.op(Op::Floor, [logarithm]);
        let length = self.with(Op::Add, floor, 1);
        self.and(x, length)
    }

    /// The leading zeros, the trailing zeros or the ones of an unsigned `x` of so many `bits`.
    fn count_bits(&mut self, name: &str, x: Id, bits: u64) -> Option<Value> {
        let width = self.number(Int::from(bits));
        let id = match name {
            "clz" | "numberOfLeadingZeros" => {
                let length = self.bit_length(x);
                self.op(Op::Sub, [width, length])
            }
            "ctz" | "numberOfTrailingZeros" => {
                let two = self.number(2);
                let zeros = self.op(Op::Builtin(Builtin::named("valuation")?), [x, two]);
                self.select(x, zeros, width)
            }
            "popcount" | "bitCount" => self.op(Op::Builtin(Builtin::named("hammingweight")?), [x]),
            _ => return None,
        };
        Some(self.value(id, Type::INT))
    }

    fn scaled(&mut self, x: &Value, exponent: &Value, format: Format) -> Value {
        let (x, exponent) =
            (self.to_float(x, format), self.convert(exponent, exponent.of_type.promoted(self.language)));
        let power = self.power_of_two(exponent.id);
        let product = self.op(Op::Mul, [x.id, power]);
        let (id, minus) = (self.round(format, product), Some(self.sign_bit(&x)));
        Value { minus, ..self.value(id, Type::Float(format)) }
    }

    fn signum(&mut self, x: &Value) -> Value {
        let [zero, one] = [0, 1].map(|number| self.number(number));
        let (is_above, is_below) = (self.less(zero, x.id), self.is_below_zero(x.id));
        let (unit, is_either) = (self.negated_if(is_below, one), self.or(is_above, is_below));
        Value { id: self.select(is_either, unit, x.id), ..x.clone() }
    }

    fn call_in_c(&mut self, name: &str, arguments: &[Value], library: Library) -> Result<Option<Value>> {
        let is_overloaded = self.language == Cpp && (library.imports_all || name.starts_with("std::"));
        let (name, common) = (name.trim_start_matches("std::"), self.common_type(arguments));
        let two_readings = |this: &Self| {
            let cause = format!(
                "{name} could mean two things for a {}: the function of C, or the overload of C++",
                common.name(C)
            );
            let error = Error::syntax(cause).at(this.span.clone());
            match (name, this.language) {
                ("abs", C) => error.with_hint("write fabs").with_setting(Setting::Language),
                _ => error.with_hint(format!("write std::{name}, or cast the argument")),
            }
        };
        Ok(Some(match (name, arguments) {
            ("abs", [x]) if is_overloaded => self.absolute(x, common),
            ("abs", [_])
                if (self.language == Cpp && common != Type::INT)
                    || (matches!(common, Type::Float(_)) && !library.is_named) =>
            {
                return Err(two_readings(self));
            }
            ("abs" | "labs" | "llabs", [x]) => {
                self.absolute(x, if name == "abs" { Type::INT } else { Type::LONG })
            }
            ("min" | "max", [x, y]) => {
                let [x, y] = [x, y].map(|argument| self.convert(argument, common));
                let takes_second = if name == "max" { self.less(x.id, y.id) } else { self.less(y.id, x.id) };
                self.merge(takes_second, &y, &x)?
            }
            ("isnan" | "isinf" | "isfinite", [x]) => {
                let found = self.classify(name, x).map(|found| found.id);
                // GCC's isinf has the sign of the infinity in C.
                let is_signed = name == "isinf" && self.language == C;
                let is_negative = if is_signed { self.is_below_zero(x.id) } else { self.number(0) };
                return Ok(found
                    .map(|found| self.negated_if(is_negative, found))
                    .map(|id| self.value(id, Type::INT)));
            }
            ("UINT64_C" | "INT64_C" | "UINT32_C", [x]) => {
                let bits = if name.contains("64") { 64 } else { 32 };
                self.cast(x, Type::Integer(Integer { bits, is_signed: !name.starts_with('U') }))
            }
            (_, [x]) if name.starts_with("__builtin_") => {
                let (stem, bits) = (
                    name["__builtin_".len()..].trim_end_matches('l'),
                    if name.ends_with('l') { 64 } else { 32 },
                );
                let (integer, is_counted) = (Integer::unsigned(bits), stem == "popcount");
                let x = self.convert(x, Type::Integer(integer)).id;
                let x = if is_counted {
                    x
                } else {
                    self.require(x, [1.into(), integer.range()[1].clone()], Fault::Undefined)
                };
                return Ok(self.count_bits(stem, x, bits));
            }
            _ => {
                let Some((stem, named)) = in_c(name) else { return Ok(None) };
                let floats = &arguments
                    [..if is_among(stem, "ldexp scalbn") { arguments.len().min(1) } else { arguments.len() }];
                let formats = floats
                    .iter()
                    .map(|x| if let Type::Float(format) = x.of_type { format } else { Format::F64 });
                let overload = formats.max_by_key(|format| format.digits()).filter(|_| self.language == Cpp);
                let format = match (named, overload) {
                    (None, Some(format)) if format != Format::F64 && !is_overloaded => {
                        return Err(two_readings(self));
                    }
                    _ => named.or(overload).unwrap_or(Format::F64),
                };
                match (stem, arguments) {
                    ("ldexp" | "scalbn", [x, exponent]) => {
                        let exponent = self.convert(exponent, Type::INT);
                        self.scaled(x, &exponent, format)
                    }
                    ("lround" | "llround" | "lrint" | "llrint", _) => {
                        let whole = self.on_format(stem.trim_start_matches('l'), arguments, format);
                        return Ok(whole.map(|whole| self.fitted(whole.id, Type::LONG)));
                    }
                    _ => return Ok(self.on_format(stem, arguments, format)),
                }
            }
        }))
    }

    fn call_in_java(&mut self, name: &str, arguments: &[Value]) -> Result<Option<Value>> {
        let (class, name) = name.split_once('.').unwrap_or(("Math", name));
        let common = self.common_type(arguments);
        // Of the overloads for float and double, an integer takes the first.
        let narrowest = if common == Type::DOUBLE { Format::F64 } else { Format::F32 };
        let integer = if let Type::Integer(integer) = common { Some(integer) } else { None };
        Ok(Some(match (class, name, arguments, integer) {
            ("Math", "abs", [x], _) => self.absolute(x, common),
            ("Math" | "Integer" | "Long", "min" | "max", [x, y], _) => {
                let of_type = if class == "Long" { Type::LONG } else { common };
                let [x, y] = [self.assign(x, of_type)?, self.assign(y, of_type)?];
                self.extreme(name == "max", &x, &y)
            }
            ("Math", "round", [x], _) => {
                let (x, integer) = (
                    self.to_float(x, narrowest),
                    if narrowest == Format::F64 { Integer::LONG } else { Integer::INT },
                );
                let whole = self.round_half_up(x.id);
                self.shown(whole);
                let id = self.saturate(whole, integer);
                self.value(id, Type::Integer(integer))
            }
            ("Math", "signum", [x], _) => {
                let x = self.to_float(x, narrowest);
                self.signum(&x)
            }
            ("Math", "scalb", [x, exponent], _) => {
                let exponent = self.assign(exponent, Type::INT)?;
                self.scaled(x, &exponent, if x.of_type == Type::DOUBLE { Format::F64 } else { Format::F32 })
            }
            ("Math", "fma" | "copySign", ..) => {
                return Ok(self.on_format(&name.to_ascii_lowercase(), arguments, narrowest));
            }
            ("Math", "floorDiv" | "floorMod", [x, y], Some(_)) => {
                let quotient = self.quotient(Op::Floor, x.id, y.id);
                let quotient = self.unless_zero(y.id, quotient);
                if name == "floorDiv" {
                    return Ok(Some(self.fitted(quotient, common)));
                }
                let id = self.remainder(x.id, y.id, quotient);
                self.value(id, y.of_type.promoted(Java))
            }
            ("Math", "addExact" | "subtractExact" | "multiplyExact", [x, y], Some(integer)) => {
                let exact = self.op(
                    match name {
                        "addExact" => Op::Add,
                        "subtractExact" => Op::Sub,
                        _ => Op::Mul,
                    },
                    [x.id, y.id],
                );
                let id = self.require(exact, integer.range(), Fault::Exception);
                self.value(id, common)
            }
            ("Math", "toIntExact", [x], Some(_)) => {
                let id = self.require(x.id, Integer::INT.range(), Fault::Exception);
                self.value(id, Type::INT)
            }
            ("Math", "multiplyHigh", [x, y], Some(_)) => {
                let (product, unit) = (self.op(Op::Mul, [x.id, y.id]), self.number(Int::from(1).shl(64)));
                let id = self.quotient(Op::Floor, product, unit);
                self.value(id, Type::LONG)
            }
            ("Math", ..) if is_among(name, "exp2 log2 trunc nearbyint fabs fmod fmin fmax copysign") => {
                return Ok(None);
            }
            ("Math", ..) => return Ok(self.on_format(name, arguments, Format::F64)),
            ("Double" | "Float", _, [x], _) => return Ok(self.classify(name, x)),
            ("Integer" | "Long", _, [x], Some(_)) => {
                let integer = if class == "Long" { Integer::LONG } else { Integer::INT };
                let x = self.assign(x, Type::Integer(integer))?;
                let x = self.unsigned(&x, integer.bits);
                match (class, name) {
                    ("Integer", "toUnsignedLong") => self.value(x.id, Type::LONG),
                    _ => return Ok(self.count_bits(name, x.id, integer.bits)),
                }
            }
            _ => return Ok(None),
        }))
    }

    fn call_in_javascript(&mut self, name: &str, arguments: &[Value]) -> Result<Option<Value>> {
        Ok(Some(match (name, arguments) {
            ("Number", [x]) => self.cast(x, Type::DOUBLE),
            ("BigInt", [x]) => {
                let is_whole = self.is_whole(x.id);
                let checked = self.require(is_whole, [1.into(), 1.into()], Fault::Exception);
                let id = self.after(checked, x.id);
                self.value(id, Type::Unbounded)
            }
            ("BigInt.asUintN" | "BigInt.asIntN", [bits, x]) if x.of_type == Type::Unbounded => {
                let literal =
                    self.source.nodes[bits.id].operands.first().map(|&id| &self.source.nodes[id].op);
                let bits = if let Some(Op::Number(bits)) =
                    literal.filter(|_| matches!(self.source.nodes[bits.id].op, Op::Round(_)))
                {
                    bits.floor().to_u64()
                } else {
                    None
                };
                let Some(bits @ 1..=4096) = bits else { return Ok(None) };
                let id = self.reduced(x.id, Integer { bits, is_signed: name == "BigInt.asIntN" });
                self.value(id, Type::Unbounded)
            }
            (_, [x]) if name.starts_with("Number.") && x.of_type != Type::DOUBLE => return Ok(None),
            ("Number.isInteger", [x]) => {
                let id = self.is_whole(x.id);
                self.value(id, Type::Bool)
            }
            ("isNaN" | "isFinite" | "Number.isNaN" | "Number.isFinite", [x]) => {
                return Ok(self.classify(name.trim_start_matches("Number."), x));
            }
            ("Math.abs", [x]) => self.absolute(x, Type::DOUBLE),
            ("Math.sign", [x]) => {
                let x = self.to_float(x, Format::F64);
                self.signum(&x)
            }
            ("Math.min" | "Math.max", [first, others @ ..]) => {
                others.iter().fold(self.to_float(first, Format::F64), |x, y| {
                    let y = self.to_float(y, Format::F64);
                    self.extreme(name == "Math.max", &x, &y)
                })
            }
            ("Math.fround", [x]) => Value { of_type: Type::DOUBLE, ..self.cast(x, Type::FLOAT) },
            ("Math.imul", [x, y]) => {
                let [x, y] = [x, y].map(|factor| self.convert(factor, Type::INT));
                Value { of_type: Type::DOUBLE, ..self.binary("*", &x, &y)? }
            }
            ("Math.clz32", [x]) => {
                let zero = self.number(0);
                let x = self.binary(">>>", x, &self.value(zero, Type::DOUBLE))?;
                return Ok(self
                    .count_bits("clz", x.id, 32)
                    .map(|count| Value { of_type: Type::DOUBLE, ..count }));
            }
            _ => {
                let name = name.strip_prefix("Math.").filter(|name| {
                    !name.starts_with("fm") && !is_among(name, "exp2 rint nearbyint fabs copysign")
                });
                return Ok(name.and_then(|name| self.on_format(name, arguments, Format::F64)));
            }
        }))
    }

    fn call_in_python(&mut self, name: &str, arguments: &[Value]) -> Result<Option<Value>> {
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
                    let x = self.to_float(x, Format::F64);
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
                    let logarithms = [x, base].map(|number| self.python_logarithm("log", number));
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
        let x = self.to_float(&x, Format::F64);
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
