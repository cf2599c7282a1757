//! The library of Java.

use super::super::Language::Java;
use super::super::build::{Builder, Value};
use super::super::parse::is_among;
use super::super::types::{Integer, Type};
use crate::float::Format;
use crate::precision::formula::program::{Fault, Op};
use crate::{Int, Result};

impl Builder {
    pub(super) fn call_in_java(&mut self, name: &str, arguments: &[Value]) -> Result<Option<Value>> {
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
                    self.in_format(x, narrowest),
                    if narrowest == Format::F64 { Integer::LONG } else { Integer::INT },
                );
                let whole = self.round_half_up(x.id);
                self.shown(whole);
                let id = self.saturate(whole, integer);
                self.value(id, Type::Integer(integer))
            }
            ("Math", "signum", [x], _) => {
                let x = self.in_format(x, narrowest);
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
}
