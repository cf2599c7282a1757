//! Numbers a + b·w, where w is i or the generator of another imaginary quadratic field.

use super::{add, div, mul, neg, sub};
use crate::expr::value::Algebraic;
use crate::expr::{Builtin, Value};
use crate::{Error, Result};

/// The discriminant whose generator is i.
pub(in crate::expr) const GAUSSIAN: i64 = -4;

pub(in crate::expr) fn complex(discriminant: i64, parts: [Value; 2]) -> Result<Value> {
    if parts[1].word() == Some(0) {
        Ok(parts[0].clone())
    } else {
        Algebraic::Complex(discriminant, parts).value()
    }
}

pub(in crate::expr) fn generator(discriminant: i64) -> Result<Value> {
    complex(discriminant, [Value::ZERO, 1.into()])
}

fn parts(x: &Value) -> (Option<i64>, [Value; 2]) {
    match x.as_algebraic() {
        Some(Algebraic::Complex(discriminant, parts)) => (Some(*discriminant), parts.clone()),
        _ => (None, [x.clone(), Value::ZERO]),
    }
}

/// The conjugate of w is t − w, where the trace t is the discriminant modulo 2.
pub(in crate::expr) fn conjugate(x: &Value) -> Result<Value> {
    let (Some(discriminant), [a, b]) = parts(x) else { return Ok(x.clone()) };
    complex(discriminant, [if discriminant % 2 == 0 { a } else { add(&a, &b)? }, neg(&b)?])
}

pub(super) fn binary(operator: Builtin, x: &Value, y: &Value) -> Result<Value> {
    let ((first, [a, b]), (second, [c, d])) = (parts(x), parts(y));
    let discriminant = first.or(second).filter(|&only| second.is_none_or(|second| second == only));
    let discriminant =
        discriminant.ok_or_else(|| Error::domain("these numbers lie in different quadratic fields"))?;
    let parts = match (operator, second) {
        (Builtin::Add, _) => [add(&a, &c)?, add(&b, &d)?],
        (Builtin::Sub, _) => [sub(&a, &c)?, sub(&b, &d)?],
        (Builtin::Mul, _) => {
            // w² = t·w + ⌊D/4⌋.
            let (square, mixed) = (mul(&b, &d)?, add(&mul(&a, &d)?, &mul(&b, &c)?)?);
            let real = add(&mul(&a, &c)?, &mul(&square, &discriminant.div_euclid(4).into())?)?;
            [real, if discriminant % 2 == 0 { mixed } else { add(&mixed, &square)? }]
        }
        (_, None) => [div(&a, y)?, div(&b, y)?],
        (_, Some(_)) => {
            let other = conjugate(y)?;
            let (_, [norm, _]) = parts(&mul(y, &other)?);
            return div(&mul(x, &other)?, &norm);
        }
    };
    complex(discriminant, parts)
}
