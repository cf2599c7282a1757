//! The library of C and C++.

use super::super::Language::{C, Cpp};
use super::super::build::{Builder, Value};
use super::super::parse::is_among;
use super::super::types::{Integer, Type};
use super::super::{constants, mathematics};
use super::CallSettings;
use crate::expr::Builtin;
use crate::float::Format;
use crate::precision::formula::program::Fault;
use crate::{Error, Result, Setting};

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
pub(in crate::precision) fn is_only_in_c(name: &str) -> bool {
    let is_in_c = in_c(name).is_some()
        || constants::find(name, C).is_some()
        || is_among(name, "labs llabs isnan isinf");
    (is_in_c || name.starts_with("__builtin_"))
        && Builtin::named(name).is_none()
        && !is_among(name, "fma cbrt true false")
}

impl Builder {
    pub(super) fn call_in_c(
        &mut self,
        name: &str,
        arguments: &[Value],
        library: CallSettings,
    ) -> Result<Option<Value>> {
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
}
