//! The operators and functions on real numbers that are more than one call of [`Real`].

use std::f64::consts::LOG10_2;

use crate::continued_fraction::ContinuedFraction;
use crate::expr::Value;
use crate::expr::expansion::Expansion;
use crate::real::Real;
use crate::{Error, Int, Rational, Result, context};

pub(super) fn rational(x: &Real) -> Result<Rational> {
    x.to_rational()?.ok_or_else(|| Error::domain(format!("{} is not known to be rational", x.brief())))
}

pub(super) fn product(x: &Real, y: &Real) -> Result<Real> {
    if let Some((x, y)) = x.as_int().zip(y.as_int()) {
        context::max_digits().check_estimate(x.log10() + y.log10())?;
    }
    x.try_mul(y)
}

pub(super) fn floor_div(x: &Real, y: &Real) -> Result<Real> {
    if let Some((x, y)) = x.as_int().zip(y.as_int()) {
        return Ok(x.div_rem_floor(y)?.0.into());
    }
    let quotient = x.try_div(y)?;
    if quotient.surd().is_none() {
        quotient.check()?;
    }
    Ok(quotient.floor()?.into())
}

pub(super) fn quotient(x: &Real, y: &Real) -> Result<Real> {
    if y.sign()?.is_lt() { Ok(-&floor_div(x, &-y)?) } else { floor_div(x, y) }
}

pub(super) fn remainder(x: &Real, y: &Real) -> Result<Real> {
    match x.as_int().zip(y.as_int()) {
        Some((x, y)) => Ok(x.div_rem_floor(y)?.1.into()),
        None => x.try_sub(&y.try_mul(&floor_div(x, y)?)?),
    }
}

/// A long power is made in decimal, ready to be printed. One of 2 that is computed on with is quicker as a shift.
pub(super) fn binary_power(x: &Real, y: &Real) -> Result<Real> {
    let is_shift = x.as_int().is_some_and(|x| *x == 2) && y.as_int().is_some_and(|y| !y.is_negative());
    if is_shift { shift(&1.into(), y) } else { x.pow_real(y) }
}

pub(super) fn shift(x: &Real, bits: &Real) -> Result<Real> {
    let bits = bits.clone().into_int()?;
    match x.as_int() {
        Some(x) if x.is_zero() || bits.approx() < -x.log10() / LOG10_2 - 2.0 => Ok(Int::ZERO.into()),
        Some(x) if bits.is_negative() => {
            Ok(((x.abs() >> u64::try_from(&-bits)?) * i64::from(x.signum())).into())
        }
        Some(x) => {
            context::max_digits().check_estimate(x.log10() + bits.approx() * LOG10_2)?;
            Ok((x << u64::try_from(&bits)?).into())
        }
        None => x.try_mul(&Real::from(2).pow(&bits)?),
    }
}

pub(super) fn quadgen(discriminant: &Real) -> Result<Real> {
    let d = discriminant.clone().into_int()?;
    if d.is_negative() {
        return Err(Error::domain("the discriminant is negative, and zeckon has no complex numbers"));
    }
    let (root, residue) = (discriminant.sqrt()?, d.floor_mod(&4.into()));
    if residue > 1 || root.is_ratio() {
        return Err(Error::domain("a discriminant is 0 or 1 modulo 4, and is not a square"));
    }
    root.try_add(&residue.into())?.try_div(&2.into())
}

/// The least positive integer that makes a rational, or all those in a vector, whole.
pub(super) fn denominator(arguments: &[Value]) -> Result<Value> {
    let mut parts = super::vector::elements_or_self(&arguments[0]).iter();
    Ok(parts
        .try_fold(Int::from(1), |all, x| Ok::<_, Error>(all.lcm(rational(&*x.real()?)?.denominator())))?
        .into())
}

/// PARI/GP takes the number of terms as the second argument or as the third.
pub(super) fn contfrac(arguments: &[Value]) -> Result<Value> {
    let x = arguments[0].real()?.simplified()?;
    let counts =
        arguments[1..].iter().map(|count| count.size("the number of terms")).collect::<Result<Vec<_>>>()?;
    match counts.into_iter().rfind(|&count| count > 0) {
        Some(count) => Expansion::first(&x, count),
        None if x.is_ratio() => {
            Value::vector(ContinuedFraction::of(&x)?.into_parts().0.into_iter().map(Value::from))
        }
        None => Expansion::of(x),
    }
}
