//! What the operators of arithmetic do with each pair of kinds, and when a result is a float.

use std::f64::consts::LOG10_2;

use super::{Builtin, real};
use crate::expr::Value;
use crate::expr::algebra::{self, matrix, residue};
use crate::expr::value::{Elements, Key, Shape, View};
use crate::real::Real;
use crate::{Error, Int, Result, context};

/// `x operator y`. `on_numbers` is its meaning for two numbers.
pub(super) fn dispatch(
    operator: Builtin,
    on_numbers: fn(&Value, &Value) -> Result<Value>,
    x: &Value,
    y: &Value,
) -> Result<Value> {
    use Builtin::{Add, BinaryPow, Div, Mul, Pow, RealPow, Sub};
    use View::{Algebraic, Expansion, Function, Infinity, Map, Number, Text, Vector};
    let pair = |x: &Value, y: &Value| operator.apply_quickly(&[x.clone(), y.clone()]);
    let (is_sum, is_power) = (matches!(operator, Add | Sub), matches!(operator, Pow | RealPow | BinaryPow));
    let is_matrix = |value: &Value| value.shape() == Shape::Matrix;
    match (x.view()?, y.view()?) {
        (Number, Number) => on_numbers(x, y),
        (Number | Algebraic(_), Number | Algebraic(_)) => algebra::binary(operator, x, y),
        (Vector(left), Vector(right)) if is_sum => {
            let (count, mut others) = (left.values().len(), right.values().iter());
            if count != others.len() {
                return Err(Error::domain(format!("the vectors have {count} and {} elements", others.len())));
            } else if right.shape != left.shape {
                return Err(y.expected("a vector of the same kind"));
            }
            on_elements(x, |x| pair(x, others.next().unwrap_or(x)))
        }
        (Vector(_), Vector(_)) if operator == Mul => matrix::product(x, y),
        (Number | Algebraic(_) | Vector(_), Vector(_)) if operator == Div && is_matrix(y) => {
            algebra::mul(x, &matrix::power(y, &(-1).into())?)
        }
        (Vector(_), Number) if is_power && is_matrix(x) => matrix::power(x, y),
        // The integer 0 can be added to anything, so that a sum may have vectors as its terms.
        (Vector(_), Number) if is_sum && y.word() == Some(0) => Ok(x.clone()),
        (Number, Vector(_)) if is_sum && x.word() == Some(0) => on_elements(y, |y| pair(x, y)),
        (Vector(_), Number | Algebraic(_)) if is_sum && is_matrix(x) => {
            matrix::plus_scalar(x, &pair(&Value::ZERO, y)?)
        }
        (Number | Algebraic(_), Vector(_)) if is_sum && is_matrix(y) => {
            matrix::plus_scalar(&pair(&Value::ZERO, y)?, x)
        }
        (Vector(_), Number | Algebraic(_)) if !is_sum && !is_power => on_elements(x, |x| pair(x, y)),
        (Number | Algebraic(_), Vector(_)) if operator == Mul => on_elements(y, |y| pair(x, y)),
        (Vector(_) | Text(_) | Expansion(_) | Function | Map(_) | Infinity(_), _) => {
            Err(x.expected("a number"))
        }
        (Number | Algebraic(_), Vector(_) | Text(_) | Expansion(_) | Function | Map(_) | Infinity(_)) => {
            Err(y.expected("a number"))
        }
    }
}

/// The vector or the matrix of `change` of each element. A list has no arithmetic.
pub(in crate::expr) fn on_elements(
    vector: &Value,
    change: impl FnMut(&Value) -> Result<Value>,
) -> Result<Value> {
    match vector.view()? {
        View::Vector(old) if old.shape.has_arithmetic() => {
            let mut elements = Elements::of(old.shape, old.values().iter().map(change))?;
            elements.may_be_floor = old.may_be_floor;
            Ok(elements.into())
        }
        _ => Err(vector.expected("a number")),
    }
}

/// A built-in of one number, for any other value. An infinity has a negative, a sign and a size.
pub(super) fn of_infinity(builtin: Builtin, x: &Value) -> Result<Value> {
    match (builtin, x.view()?) {
        (Builtin::Neg, View::Infinity(is_positive)) => Ok(Value::infinity(!is_positive)),
        (Builtin::Abs, View::Infinity(_)) => Ok(Value::infinity(true)),
        (Builtin::Sign, View::Infinity(is_positive)) => Ok(if is_positive { 1 } else { -1 }.into()),
        _ => Err(x.expected("a number")),
    }
}

/// The floor, or an infinity as it is.
pub(super) fn floor_or_infinity(x: &Value) -> Result<Value> {
    if let View::Infinity(_) = x.view()? { Ok(x.clone()) } else { Ok(x.real()?.floor()?.into()) }
}

/// `===`, for which 1 is neither 1.0 nor Mod(1, 2).
pub(super) fn is_identical(x: &Value, y: &Value) -> Result<bool> {
    Ok(super::strings::type_name(x)? == super::strings::type_name(y)?
        && match x.as_slice().zip(y.as_slice()) {
            Some((x, y)) => x
                .iter()
                .zip(y)
                .try_fold(x.len() == y.len(), |all, (x, y)| Ok::<_, Error>(all && is_identical(x, y)?))?,
            None if x.is_number() => x.equals(y)?,
            None => Key::of_any_size(x)
                .zip(Key::of_any_size(y))
                .map_or_else(|| x.equals(y), |(x, y)| Ok(x == y))?,
        })
}

/// `operation` of two numbers, which is a float if either is.
#[inline]
pub(super) fn of_either(x: &Value, y: &Value, operation: fn(&Real, &Real) -> Result<Real>) -> Result<Value> {
    Ok(Value::number(operation(&*x.real()?, &*y.real()?)?, x.is_float() || y.is_float()))
}

/// As [`of_either`], but the integer 0 stays an integer.
pub(super) fn of_multiple(
    x: &Value,
    y: &Value,
    operation: fn(&Real, &Real) -> Result<Real>,
) -> Result<Value> {
    of_either(x, y, operation).map(|value| if x.word() == Some(0) { Value::ZERO } else { value })
}

pub(super) fn product(x: &Value, y: &Value) -> Result<Value> {
    if y.word() == Some(0) { Ok(Value::ZERO) } else { of_multiple(x, y, real::product) }
}

/// The `remainder` of x by y. A float y leaves x exact if it leaves it as it is.
pub(super) fn reduced(x: &Value, y: &Value, remainder: fn(&Real, &Real) -> Result<Real>) -> Result<Value> {
    let rest = of_multiple(x, y, remainder)?;
    let is_unchanged = y.is_float() && !x.is_float() && rest.real()?.is_ratio() && rest.equals(x)?;
    Ok(if is_unchanged { x.clone() } else { rest })
}

/// PARI/GP's `%`: a remainder of at least 0, or the residue of a fraction modulo an integer.
pub(super) fn remainder(x: &Value, y: &Value) -> Result<Value> {
    let fraction =
        if x.is_float() || y.is_float() || x.word().is_some() { None } else { x.real()?.as_ratio() };
    let Some(((above, below), modulus)) = fraction.filter(|(_, below)| *below != 1).zip(y.as_int()) else {
        return reduced(x, y, |x, y| match y.sign()?.is_lt() {
            true => real::remainder(x, &-y),
            false => real::remainder(x, y),
        });
    };
    let hint =
        "the % of a fraction by an integer is its residue, as in PARI/GP; `x mod y` is x - y*floor(x/y)";
    let modulus = modulus.abs();
    if modulus.is_zero() {
        return Err(Error::division_by_zero());
    } else if modulus == 1 {
        return Err(
            Error::syntax("a fraction % 1 could mean two things: its fractional part, or 0").with_hint(hint)
        );
    }
    let inverse = residue::inverse(&below, &modulus).map_err(|error| error.with_hint(hint))?;
    Ok((above * inverse).floor_mod(&modulus).into())
}

/// `x^y`, with the real root of a negative number.
pub(super) fn real_power(x: &Value, y: &Value) -> Result<Value> {
    let (base, exponent) = (x.real()?, y.real()?);
    let power = exponent.as_int().map_or_else(|| base.pow_real(&exponent), |exponent| base.pow(exponent))?;
    let is_root = || exponent.as_int().is_none() && !power.is_ratio();
    let is_float = x.word() != Some(0) && y.word() != Some(0) && (x.is_float() || y.is_float() || is_root());
    Ok(Value::number(power, is_float))
}

/// PARI/GP's `^`, to which a root of a negative number is complex.
pub(super) fn power(x: &Value, y: &Value) -> Result<Value> {
    if y.word().is_none()
        && x.real()?.sign().is_ok_and(|sign| sign.is_lt())
        && y.real()?.to_integer()?.is_none()
    {
        return Err(real::complex_root());
    }
    real_power(x, y)
}

/// A long power is made in decimal, ready to be printed. One of 2 that is computed on with is quicker as a shift.
pub(super) fn binary_power(x: &Value, y: &Value) -> Result<Value> {
    let is_shift = x.word() == Some(2) && y.word().is_some_and(|y| y >= 0);
    if is_shift { shift(&1.into(), &*y.int()?) } else { Builtin::Pow.apply(&[x.clone(), y.clone()]) }
}

/// `x`·2^`bits`, which is cut toward zero if `x` is an integer and no float.
pub(super) fn shift(x: &Value, bits: &Int) -> Result<Value> {
    let real = x.real()?;
    Ok(match real.as_int().filter(|_| !x.is_float()) {
        Some(x) if x.is_zero() || bits.approx() < -x.log10() / LOG10_2 - 2.0 => Value::ZERO,
        Some(x) if bits.is_negative() => ((x.abs() >> u64::try_from(&-bits)?) * i64::from(x.signum())).into(),
        Some(x) => {
            context::max_digits().check_estimate(x.log10() + bits.approx() * LOG10_2)?;
            (x << u64::try_from(bits)?).into()
        }
        None => Value::number(real.try_mul(&Real::from(2).pow(bits)?)?, x.is_float()),
    })
}
