//! The functions of each language's library, with their names and overloads. This file has what they share.

mod c;
mod java;
mod javascript;
mod python;

pub(super) use c::is_only_in_c;

use super::super::program::{Id, Op};
use super::Language::{C, Cpp, Java, JavaScript, Python};
use super::build::{Builder, Value};
use super::mathematics;
use super::types::Type;
use crate::expr::Builtin;
use crate::float::Format;
use crate::{Error, Int, Result};

/// What a call needs to know besides its arguments.
#[derive(Clone, Copy)]
pub(super) struct CallSettings {
    /// Whether the code says `using namespace std`, imports static members, or takes `pow` from the module `math`.
    pub imports_all: bool,
    /// Whether the user named the language.
    pub is_named: bool,
}

impl Builder {
    /// A call of the function `name` of the library, if there is one that takes so many arguments.
    pub fn call(&mut self, name: &str, arguments: &[Value], library: CallSettings) -> Result<Option<Value>> {
        if self.language == JavaScript
            && name.starts_with("Math.")
            && arguments.iter().any(|x| x.of_type == Type::Unbounded)
        {
            return Err(Error::syntax(format!("{name} takes no BigInt")).at(self.span.clone()));
        }
        Ok(match self.language {
            C | Cpp => self.call_in_c(name, arguments, library)?,
            Java if !name.contains('.') && !library.is_named && !library.imports_all => None,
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
            arguments.iter().map(|argument| self.in_format(argument, format)).collect();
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
            (self.in_format(x, format), self.convert(exponent, exponent.of_type.promoted(self.language)));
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
}
