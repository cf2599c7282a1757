//! Substitution for a variable, and the operations that act on one variable of several.

use super::{In, add, composition, div, mul, on_coefficients, pow, sub, zeros};
use crate::expr::Value;
use crate::expr::builtins::on_elements;
use crate::expr::value::{Algebraic, Polynomial, Series, Symbol};
use crate::{Error, Result, context};

/// c₀ + c₁x + … + `rest`·x^n, by Horner's rule. A run of zeros takes one power.
pub(super) fn horner(coefficients: &[Value], rest: Value, x: &Value) -> Result<Value> {
    let (mut sum, mut place) = (rest, coefficients.len());
    let terms =
        coefficients.iter().enumerate().rev().filter(|&(place, term)| place == 0 || term.word() != Some(0));
    for (next, term) in terms {
        context::check()?;
        if sum.word() != Some(0) {
            sum = mul(&sum, &if place - next == 1 { x.clone() } else { pow(x, (place - next) as i64)? })?;
        }
        (sum, place) = (add(&sum, term)?, next);
    }
    Ok(sum)
}

/// `change` of each coefficient of `x`, where the results may have any variables.
fn rebuilt(x: &Value, change: &dyn Fn(&Value) -> Result<Value>) -> Result<Value> {
    let sum = |variable: &Symbol, coefficients: &[Value], is_series: bool| {
        let changed = super::each(coefficients, change)?;
        let rest = if is_series { Series::new(variable, 0, Vec::new())?.value()? } else { Value::ZERO };
        match changed
            .iter()
            .all(|term| term.as_slice().is_none() && term.variable().is_none_or(|own| own > variable))
        {
            true if is_series => Series::new(variable, 0, changed)?.value(),
            true => Polynomial::new(variable, changed)?.value(),
            false => horner(&changed, rest, &Polynomial::monomial(variable)?),
        }
    };
    let of = |polynomial: &Polynomial| sum(&polynomial.variable, &polynomial.coefficients, false);
    match x.as_algebraic() {
        Some(Algebraic::Polynomial(polynomial)) => of(polynomial),
        Some(Algebraic::Quotient([above, below])) => div(&of(above)?, &of(below)?),
        Some(Algebraic::Series(Series { variable, valuation, coefficients })) => {
            mul(&sum(variable, coefficients, true)?, &pow(&Polynomial::monomial(variable)?, *valuation)?)
        }
        _ => Err(x.expected("a polynomial or a power series")),
    }
}

/// `x` with `value` in the place of `variable`.
pub(in crate::expr) fn substitute(x: &Value, variable: &Symbol, value: &Value) -> Result<Value> {
    if x.as_slice().is_some() {
        return on_elements(x, |x| substitute(x, variable, value));
    } else if x.variable().is_some_and(|own| own < variable) {
        return rebuilt(x, &|part| substitute(part, variable, value));
    }
    match In::of(x, variable) {
        In::Constant(_) if value.as_slice().is_some() => mul(x, &pow(value, 0)?),
        In::Constant(_) => Ok(x.clone()),
        In::Polynomial(polynomial) => match spread(&polynomial.coefficients, variable, value)? {
            Some((_, all)) => polynomial.with(all)?.value(),
            None if value.as_slice().is_some() => mul(&polynomial.at(value)?, &pow(value, 0)?),
            None => polynomial.at(value),
        },
        In::Quotient([above, below]) => div(&above.at(value)?, &below.at(value)?),
        In::Series(series) => composed(series, value),
        In::Residue => Err(x.expected("a polynomial or a power series").with_hint("take its lift")),
    }
}

/// If `value` is c·x^k with k ≥ 1, that k and the coefficients after the substitution.
fn spread(coefficients: &[Value], variable: &Symbol, value: &Value) -> Result<Option<(usize, Vec<Value>)>> {
    let In::Polynomial(monomial) = In::of(value, variable) else { return Ok(None) };
    let Some(step @ 1..) =
        monomial.degree().filter(|&degree| monomial.valuation().ok() == Some(Some(degree)))
    else {
        return Ok(None);
    };
    let (mut all, mut power) = (zeros(coefficients.len().saturating_mul(step))?, Value::from(1));
    for (place, term) in all.iter_mut().step_by(step).zip(coefficients) {
        (*place, power) = (mul(term, &power)?, mul(&power, &monomial.leading())?);
    }
    Ok(Some((step, all)))
}

fn composed(series: &Series, value: &Value) -> Result<Value> {
    if let Some((step, all)) = spread(&series.coefficients, &series.variable, value)? {
        let factor = pow(&value.as_polynomial().map_or(1.into(), Polynomial::leading), series.valuation)?;
        return mul(&series.with(series.valuation.saturating_mul(step as i64), all)?.value()?, &factor);
    } else if value.is_exact_zero()? && series.valuation >= 0 {
        return series.coefficient(0);
    }
    let refusal = || Error::domain("only a value with no constant term can be put into a power series");
    let variable = value.variable().ok_or_else(refusal)?;
    let low = Series::valuation_of(value, variable)?.filter(|&low| low > 0).ok_or_else(refusal)?;
    // An exact value is expanded as far as the result can be known.
    let length = value
        .as_series()
        .map_or((series.coefficients.len() * low as usize).max(1), |inner| inner.coefficients.len());
    let inner = Series::of(value, variable, length)?.value()?;
    let sum = match inner.as_series().and_then(|inner| composition::of_integers(&series.coefficients, inner))
    {
        Some(sum) => sum?.value()?,
        None => horner(&series.coefficients, Series::new(variable, 0, Vec::new())?.value()?, &inner)?,
    };
    if series.valuation == 0 { Ok(sum) } else { mul(&sum, &pow(&inner, series.valuation)?) }
}

/// The coefficient of `variable` to this power.
pub(in crate::expr) fn coefficient(x: &Value, exponent: i64, variable: &Symbol) -> Result<Value> {
    if x.variable().is_some_and(|own| own < variable) {
        return match x.as_algebraic() {
            Some(Algebraic::Quotient([above, below]))
                if below.coefficients.iter().all(|term| term.variable().is_none()) =>
            {
                div(&coefficient(&above.clone().value()?, exponent, variable)?, &below.clone().value()?)
            }
            Some(Algebraic::Quotient(_) | Algebraic::Residue(_)) => {
                Err(x.expected("a polynomial or a power series"))
            }
            _ => on_coefficients(x, &|part| coefficient(part, exponent, variable)),
        };
    }
    let at = |polynomial: &Polynomial, place: i64| {
        usize::try_from(place)
            .ok()
            .and_then(|place| polynomial.coefficients.get(place))
            .cloned()
            .unwrap_or(Value::ZERO)
    };
    match In::of(x, variable) {
        In::Series(series) => series.coefficient(exponent),
        In::Quotient([above, below]) if below.valuation()? == below.degree() => {
            div(&at(above, exponent + below.coefficients.len() as i64 - 1), &below.leading())
        }
        In::Quotient(parts) if exponent > 200 + parts[1].coefficients.len() as i64 => {
            crate::expr::recurrence::coefficient_of_quotient(x, parts, &exponent.into())
        }
        In::Quotient(_) => {
            match usize::try_from(exponent - Series::valuation_of(x, variable)?.unwrap_or(0)) {
                Ok(place) => Series::of(x, variable, place + 1)?.coefficient(exponent),
                Err(_) => Ok(Value::ZERO),
            }
        }
        In::Polynomial(_) | In::Constant(_) | In::Residue => Ok(at(&*Polynomial::of(x, variable)?, exponent)),
    }
}

pub(in crate::expr) fn derivative(x: &Value, variable: &Symbol) -> Result<Value> {
    match (x.as_algebraic(), In::of(x, variable)) {
        _ if x.as_slice().is_some() => on_elements(x, |x| derivative(x, variable)),
        (Some(Algebraic::Quotient(parts)), _) if x.variable() <= Some(variable) => {
            let (above, below) = (parts[0].clone().value()?, parts[1].clone().value()?);
            let top = sub(
                &mul(&derivative(&above, variable)?, &below)?,
                &mul(&above, &derivative(&below, variable)?)?,
            )?;
            div(&top, &mul(&below, &below)?)
        }
        _ if x.variable().is_some_and(|own| own < variable) => {
            on_coefficients(x, &|part| derivative(part, variable))
        }
        (_, In::Polynomial(polynomial)) => polynomial.derivative()?.value(),
        (_, In::Series(series)) => series.derivative()?.value(),
        _ => Polynomial::of(x, variable).and_then(|_| mul(x, &Value::ZERO)),
    }
}

/// The integral whose constant term is zero.
pub(in crate::expr) fn integral(x: &Value, variable: &Symbol) -> Result<Value> {
    match (x.as_algebraic(), In::of(x, variable)) {
        _ if x.as_slice().is_some() => on_elements(x, |x| integral(x, variable)),
        (_, In::Quotient([above, below])) if below.valuation()? == below.degree() => {
            Series::of(x, variable, above.coefficients.len())?.integral()?.truncated()
        }
        (Some(Algebraic::Quotient(_)), _) if x.variable() <= Some(variable) => {
            Err(x.expected("a polynomial or a power series").with_hint("add O(x^n) to it"))
        }
        _ if x.variable().is_some_and(|own| own < variable) => {
            on_coefficients(x, &|part| integral(part, variable))
        }
        (_, In::Series(series)) => series.integral()?.value(),
        _ => {
            let terms = Polynomial::of(x, variable)?.coefficients.clone();
            let terms = terms.iter().zip(1..).map(|(term, exponent)| div(term, &exponent.into()));
            Polynomial::new(variable, [Ok(Value::ZERO)].into_iter().chain(terms).collect::<Result<_>>()?)?
                .value()
        }
    }
}
