//! The operators and functions on real numbers that are more than one call of [`Real`].

use crate::continued_fraction::ContinuedFraction;
use crate::expr::value::{Algebraic, Expansion};
use crate::expr::{Builtin, Value};
use crate::real::Real;
use crate::{Error, Rational, Result, context};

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

pub(super) fn complex_root() -> Error {
    Error::domain("to PARI/GP this root of a negative number is complex, and zeckon has no complex analysis")
        .with_hint("root(x, k) is the real root")
}

/// PARI/GP's `sqrtn`.
pub(super) fn principal_root(x: &Real, degree: &Real) -> Result<Real> {
    let degree = degree.clone().into_int()?;
    if degree != 1 && x.sign()?.is_lt() { Err(complex_root()) } else { x.root(&degree) }
}

pub(super) fn quadgen(discriminant: &Real) -> Result<Real> {
    let d = discriminant.clone().into_int()?;
    let (root, residue) = (discriminant.abs()?.sqrt()?, d.floor_mod(&4.into()));
    if d.is_negative() || residue > 1 || root.is_ratio() {
        return Err(Error::domain("a discriminant is 0 or 1 modulo 4, and is not a square"));
    }
    root.try_add(&residue.into())?.try_div(&2.into())
}

/// The least positive integer that makes a rational, or all those in a vector, whole.
pub(super) fn denominator(arguments: &[Value]) -> Result<Value> {
    let x = &arguments[0];
    match (x.as_slice(), x.as_algebraic()) {
        (Some(all), _) => all.iter().try_fold(1.into(), |common, x| {
            Builtin::Lcm.apply(&[common, denominator(std::slice::from_ref(x))?])
        }),
        (_, Some(own @ Algebraic::Quotient([_, below]))) => {
            require_rational(own).and_then(|()| below.clone().value())
        }

        (_, Some(Algebraic::Polynomial(_) | Algebraic::Series(_) | Algebraic::Residue(_))) => Ok(1.into()),
        _ => Ok(rational(&*x.real()?)?.denominator().clone().into()),
    }
}

/// Over other coefficients, PARI/GP scales the two parts of a quotient in a way that depends on how it was computed.
fn require_rational(quotient: &Algebraic) -> Result<()> {
    let refusal = || {
        Error::domain(
            "a numerator and a denominator are defined only for a rational function of one variable over the rationals",
        )
    };
    quotient.parts().all(|part| part.as_exact_ratio().is_some()).then_some(()).ok_or_else(refusal)
}

pub(super) fn numerator(arguments: &[Value]) -> Result<Value> {
    arguments[0]
        .as_algebraic()
        .filter(|own| matches!(own, Algebraic::Quotient(_)))
        .map_or(Ok(()), require_rational)?;
    match arguments[0].as_algebraic() {
        Some(Algebraic::Quotient([above, _])) if above.coefficients.len() == 1 => Ok(above.leading()),
        Some(Algebraic::Quotient([above, _])) => above.clone().value(),
        None if arguments[0].is_number() => Ok(rational(&*arguments[0].real()?)?.into_parts().0.into()),
        _ => Builtin::Mul.apply(&[arguments[0].clone(), denominator(arguments)?]),
    }
}

/// PARI/GP takes the number of terms from the second argument, or else from the third. With 0, it gives all.
pub(super) fn contfrac(arguments: &[Value]) -> Result<Value> {
    let x = arguments[0].real()?.simplified()?;
    match arguments[1..]
        .iter()
        .find(|count| !count.is_omitted())
        .map_or(Ok(0), |count| count.size("the number of terms"))?
    {
        0 if x.is_ratio() => {
            Value::vector(ContinuedFraction::of(&x)?.into_parts().0.into_iter().map(Value::from))
        }
        0 => Expansion::of(x),
        count => {
            let terms = Expansion::first(&x, count)?;
            // The terms are those of a fraction, whose continued fraction never ends in 1.
            let [first @ .., before, last] = terms.elements()? else { return Ok(terms) };
            if last.word() != Some(1) {
                return Ok(terms);
            }
            Value::vector(first.iter().cloned().chain([(before.to_int()? + 1).into()]))
        }
    }
}
