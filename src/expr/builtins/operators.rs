//! What the operators of arithmetic do with each pair of kinds, and when a result is a float.

use std::f64::consts::LOG10_2;

use super::{Builtin, real};
use crate::expr::Value;
use crate::expr::value::{Elements, Shape, View};
use crate::real::Real;
use crate::{Error, Int, Result, context};

/// `x operator y`. `on_numbers` is its meaning for two numbers.
pub(super) fn dispatch(
    operator: Builtin,
    on_numbers: fn(&Value, &Value) -> Result<Value>,
    x: &Value,
    y: &Value,
) -> Result<Value> {
    use Builtin::{Add, Mul, Pow, RealPow, Sub};
    let pair = |x: &Value, y: &Value| operator.apply(&[x.clone(), y.clone()]);
    match (x.view()?, y.view()?) {
        (View::Number, View::Number) => on_numbers(x, y),
        (View::Vector(left), View::Vector(right)) if matches!(operator, Add | Sub) => {
            let (count, others) = (left.values().len(), y.elements()?);
            if count != others.len() {
                return Err(Error::domain(format!("the vectors have {count} and {} elements", others.len())));
            }
            let mut others = others.iter();
            if right.shape != Shape::Vector {
                return Err(y.expected("a vector"));
            }
            on_elements(x, |x| pair(x, others.next().unwrap_or(x)))
        }
        // The integer 0 can be added to anything, so that a sum may have vectors as its terms.
        (View::Vector(_), View::Number) if matches!(operator, Add | Sub) && y.word() == Some(0) => {
            Ok(x.clone())
        }
        (View::Vector(_), View::Number) if !matches!(operator, Add | Sub | Pow | RealPow) => {
            on_elements(x, |x| pair(x, y))
        }
        (View::Number, View::Vector(_))
            if operator == Mul || (matches!(operator, Add | Sub) && x.word() == Some(0)) =>
        {
            on_elements(y, |y| pair(x, y))
        }
        (View::Vector(_) | View::Text(_) | View::Expansion(_) | View::Function, _) => {
            Err(x.expected("a number"))
        }
        (View::Number, View::Vector(_) | View::Text(_) | View::Expansion(_) | View::Function) => {
            Err(y.expected("a number"))
        }
    }
}

/// The vector of `change` of each element. A list has no arithmetic.
pub(super) fn on_elements(vector: &Value, change: impl FnMut(&Value) -> Result<Value>) -> Result<Value> {
    match vector.view()? {
        View::Vector(old) if old.shape == Shape::Vector => {
            let mut elements = Elements::of(Shape::Vector, old.values().iter().map(change))?;
            elements.may_be_floor = old.may_be_floor;
            Ok(elements.into())
        }
        View::Number | View::Vector(_) | View::Text(_) | View::Expansion(_) | View::Function => {
            Err(vector.expected("a number"))
        }
    }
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
    let no_inverse = || {
        Error::domain(format!("{} has no inverse modulo {}", below.brief(), modulus.brief())).with_hint(hint)
    };
    Ok((above * inverse(&below, &modulus)?.ok_or_else(no_inverse)?).floor_mod(&modulus).into())
}

/// The inverse of `n` modulo `modulus`, from the last convergent but one of their quotient.
fn inverse(n: &Int, modulus: &Int) -> Result<Option<Int>> {
    let (mut large, mut small) = ((modulus.clone(), Int::ZERO), (n.floor_mod(modulus), Int::from(1)));
    while !small.0.is_zero() {
        context::check()?;
        let (quotient, rest) = large.0.floor_div_rem(&small.0);
        let factor = large.1 - quotient * &small.1;
        (large, small) = (small, (rest, factor));
    }
    Ok((large.0 == 1).then_some(large.1))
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
    if is_shift { shift(&1.into(), &*y.int()?) } else { power(x, y) }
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
