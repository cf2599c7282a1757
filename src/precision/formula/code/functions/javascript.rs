//! The library of JavaScript.

use super::super::build::{Builder, Value};
use super::super::parse::is_among;
use super::super::types::{Integer, Type};
use crate::Result;
use crate::float::Format;
use crate::precision::formula::program::{Fault, Op};

impl Builder {
    pub(super) fn call_in_javascript(&mut self, name: &str, arguments: &[Value]) -> Result<Option<Value>> {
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
                let x = self.in_format(x, Format::F64);
                self.signum(&x)
            }
            ("Math.min" | "Math.max", [first, others @ ..]) => {
                others.iter().fold(self.in_format(first, Format::F64), |x, y| {
                    let y = self.in_format(y, Format::F64);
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
}
