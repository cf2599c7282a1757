//! Conversions between types.

use super::super::program::{Fault, Id, Op};
use super::Language::{C, Cpp, Java, JavaScript, Python};
use super::build::{Builder, Value};
use super::types::{Integer, Type};
use crate::float::Format;
use crate::{Error, Int, Result};

impl Builder {
    /// `x` as a cast makes it a `target`.
    pub fn cast(&mut self, x: &Value, target: Type) -> Value {
        let (id, minus) = match (x.of_type, target) {
            (own, _) if own == target => (x.id, x.minus),
            (_, Type::Bool) => {
                let truth = self.truth(x);
                let is_false = self.not(truth);
                (self.not(is_false), None)
            }
            (Type::Float(own), Type::Float(format)) if own.digits() < format.digits() => (x.id, x.minus),
            (Type::Float(_), Type::Float(format)) => (self.round(format, x.id), Some(self.sign_bit(x))),
            (Type::Bool, _) | (_, Type::Either(_)) => (x.id, None),
            (_, Type::Float(format)) => {
                let rounded = self.round(format, x.id);
                self.shown(rounded);
                (
                    if self.language == Python {
                        self.raise_unless_finite(rounded, &[x.id], Fault::Exception)
                    } else {
                        rounded
                    },
                    x.minus,
                )
            }
            (Type::Float(_) | Type::Either(_), Type::Integer(integer)) => (self.cut(x.id, integer), None),
            (Type::Float(_) | Type::Either(_), Type::Unbounded) => {
                let whole = self.op(Op::Truncate, [x.id]);
                (self.raise_unless_finite(whole, &[], Fault::Exception), None)
            }
            (Type::Integer(own), Type::Integer(integer))
                if own.range().iter().all(|end| integer.holds(end)) =>
            {
                (x.id, None)
            }
            (Type::Integer(_) | Type::Unbounded, Type::Integer(integer)) => (self.wrap(x.id, integer), None),
            (Type::Integer(_) | Type::Unbounded, Type::Unbounded) => (x.id, None),
        };
        if id != x.id {
            self.shown(id);
        }
        Value { minus, ..self.value(id, target) }
    }

    /// As [`Self::cast`], for a conversion that has no text but that of `x`.
    pub fn convert(&mut self, x: &Value, target: Type) -> Value {
        let outer = std::mem::replace(&mut self.span, x.span.clone());
        let converted = self.cast(x, target);
        self.span = outer;
        converted
    }

    /// The conversion of an assignment, an argument or a result. Java narrows only a small constant by itself.
    pub fn assign(&mut self, x: &Value, target: Type) -> Result<Value> {
        let is_allowed = match (x.of_type, target) {
            (Type::Bool, _) | (_, Type::Bool) => x.of_type == target,
            _ => x.of_type.common(target, Java) == target.promoted(Java),
        };
        if self.language == Java && !is_allowed {
            let [own, target] = [x.of_type, target].map(|of_type| of_type.name(Java));
            return Err(Error::syntax(format!("Java does not convert {own} to {target} by itself"))
                .at(x.span.clone()));
        }
        Ok(self.convert(x, target))
    }

    pub fn in_format(&mut self, x: &Value, format: Format) -> Value {
        self.convert(x, Type::Float(format))
    }

    /// An operation that is not 0 exactly where `x` counts as true. Only in JavaScript is NaN false.
    pub fn truth(&mut self, x: &Value) -> Id {
        if self.language != JavaScript || matches!(x.of_type, Type::Bool | Type::Unbounded) {
            return x.id;
        }
        let is_number = self.is_number(x.id);
        let machine = self.and(is_number, x.id);
        self.guard(x.id, None, machine)
    }

    /// A float as an `integer`.
    pub fn cut(&mut self, x: Id, integer: Integer) -> Id {
        let whole = self.op(Op::Truncate, [x]);
        self.shown(whole);
        match self.language {
            C | Cpp | Python => self.require(whole, integer.range(), Fault::Undefined),
            Java if integer.bits < 32 => {
                let wide = self.saturate(whole, Integer::INT);
                self.wrap(wide, integer)
            }
            Java => self.saturate(whole, integer),
            JavaScript => {
                let machine = self.low_bits(whole, integer);
                self.guard(whole, Some(integer.range()), machine)
            }
        }
    }

    /// A whole double modulo 2^32. That is 0 from 2^84 on, as it is for an infinity and NaN.
    pub fn low_bits(&mut self, whole: Id, integer: Integer) -> Id {
        let (far, reduced, zero) = (Int::from(1).shl(90), self.reduced(whole, integer), self.number(0));
        self.if_within(whole, &[-&far, far], reduced, zero)
    }

    /// Java's conversion, which gives the nearest `integer`, and 0 for NaN.
    pub fn saturate(&mut self, whole: Id, integer: Integer) -> Id {
        let [least, greatest] = integer.range().map(|end| self.number(end));
        let (is_low, is_high) = (self.less(whole, least), self.less(greatest, whole));
        let high_or_nan = self.and(is_high, greatest);
        let outside = self.select(is_low, least, high_or_nan);
        let machine = self.if_within(whole, &integer.range(), whole, outside);
        self.guard(whole, Some(integer.range()), machine)
    }

    /// The result `x` of arithmetic in `of_type`, if that is an integer type. Signed overflow is undefined in C.
    pub fn fitted(&mut self, x: Id, of_type: Type) -> Value {
        self.shown(x);
        let id = match of_type {
            Type::Integer(integer) if integer.is_signed && self.language.is_c() => {
                self.require(x, integer.range(), Fault::Undefined)
            }
            Type::Integer(integer) => self.wrap(x, integer),
            Type::Bool | Type::Unbounded | Type::Float(_) | Type::Either(_) => x,
        };
        self.value(id, of_type)
    }

    /// Whether `x` is a float, in a language where that can depend on n.
    pub fn is_float(&mut self, x: &Value) -> Id {
        match x.of_type {
            Type::Either(flag) => flag,
            of_type => self.number(i64::from(matches!(of_type, Type::Float(_)))),
        }
    }

    /// `then` where `condition` is not 0, and else `otherwise`. In C and Java they must have one type by now.
    pub fn merge(&mut self, condition: Id, then: &Value, otherwise: &Value) -> Result<Value> {
        let of_type = match [then.of_type, otherwise.of_type] {
            [first, second] if first == second => first,
            [Type::Bool, Type::Unbounded] | [Type::Unbounded, Type::Bool] if self.language == Python => {
                Type::Unbounded
            }
            types
                if self.language.is_static()
                    || (self.language == JavaScript && types.contains(&Type::Unbounded)) =>
            {
                let [first, second] = types.map(|of_type| of_type.name(self.language));
                return Err(Error::syntax(format!(
                    "this is a {first} in one case and a {second} in another"
                ))
                .at(self.span.clone()));
            }
            _ => {
                let flags = [self.is_float(then), self.is_float(otherwise)];
                Type::Either(self.select(condition, flags[0], flags[1]))
            }
        };
        let minus = then.minus.or(otherwise.minus).map(|_| {
            let signs = [then, otherwise].map(|value| value.minus.unwrap_or_else(|| self.number(0)));
            self.select(condition, signs[0], signs[1])
        });
        let id = self.select(condition, then.id, otherwise.id);
        Ok(Value { minus, ..self.value(id, of_type) })
    }

    /// `work` on `operands`, of which some are an `int` for one n and a `float` for another.
    pub fn by_cases(
        &mut self,
        operands: &[Value],
        work: &dyn Fn(&mut Self, &[Value]) -> Result<Value>,
    ) -> Result<Value> {
        let varying = operands.iter().enumerate().find_map(|(place, x)| match x.of_type {
            Type::Either(flag) if self.language == Python => Some((place, flag)),
            _ => None,
        });
        let Some((place, flag)) = varying else { return work(self, operands) };
        self.check_size()?;
        let mut case = |of_type, minus| {
            let mut operands = operands.to_vec();
            (operands[place].of_type, operands[place].minus) = (of_type, minus);
            self.by_cases(&operands, work)
        };
        let (as_int, as_float) = (case(Type::Unbounded, None)?, case(Type::DOUBLE, operands[place].minus));
        match as_float {
            Ok(as_float) => self.merge(flag, &as_float, &as_int),
            Err(error) if error.kind() != crate::ErrorKind::Syntax => Err(error),
            // What takes only integers raises an error for a float.
            Err(_) => {
                let checked = self.require(flag, [Int::ZERO, Int::ZERO], Fault::Exception);
                Ok(Value { id: self.after(checked, as_int.id), ..as_int })
            }
        }
    }
}
