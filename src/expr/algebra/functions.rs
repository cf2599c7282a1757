//! Roots, exponentials, logarithms and trigonometric functions of power series.

use super::series::{self, USUAL_TERMS};
use super::substitute::horner;
use super::{add, div, each, mul, neg, sub, zeros};
use crate::expr::value::Series;
use crate::expr::{Builtin, Value};
use crate::{Error, Rational, Result};

pub(in crate::expr) fn half() -> Value {
    Rational::reduced(1.into(), 2.into()).into()
}

pub(in crate::expr) fn is_analytic(builtin: Builtin) -> bool {
    use Builtin::{Acos, Asin, Asinh, Atan, Atanh, Cos, Cosh, Exp, Log, Sin, Sinh, Sqrt, Tan, Tanh};
    matches!(
        builtin,
        Sqrt | Exp | Log | Sin | Cos | Tan | Sinh | Cosh | Tanh | Asin | Acos | Atan | Asinh | Atanh
    )
}

fn series_of(x: &Value) -> Result<Series> {
    let variable = x.variable().ok_or_else(|| x.expected("a power series"))?;
    Series::of(x, variable, x.as_series().map_or(USUAL_TERMS, |series| series.coefficients.len()))
}

/// x^y, where either has a variable and y is no integer. The root of a rational that has one is exact.
pub(in crate::expr) fn power(x: &Value, y: &Value) -> Result<Value> {
    let Some(variable) = super::main_variable(x, y) else {
        return Builtin::Pow.apply(&[x.clone(), y.clone()]);
    };
    if x.variable() != Some(variable) || y.variable() == Some(variable) {
        let base = match (x.variable(), y.as_series()) {
            (Some(own), Some(exponent)) if own == variable && x.as_series().is_none() => {
                Series::of(x, own, exponent.coefficients.len().max(USUAL_TERMS))?.value()?
            }
            _ => x.clone(),
        };
        let logarithm = if x.word() == Some(1) { Value::ZERO } else { Builtin::Log.apply(&[base])? };
        return if logarithm.word() == Some(0) {
            Ok(1.into())
        } else {
            Builtin::Exp.apply(&[mul(y, &logarithm)?])
        };
    }
    let own = series_of(x)?;
    let valuation = if own.valuation == 0 { Value::ZERO } else { mul(y, &own.valuation.into())? };
    let Some(first) = own.coefficients.first() else {
        return own.with(Value::from(valuation.real()?.floor()?).short("the exponent")?, Vec::new())?.value();
    };
    let no_series =
        |_| Error::domain("this power has a fractional power of the variable, and is no power series");
    let valuation = valuation.short("the exponent").map_err(no_series)?;
    let factor = if first.equals(&1.into())? && !first.is_float() {
        first.clone()
    } else {
        Builtin::Pow.apply(&[first.clone(), y.clone()])?
    };
    own.with(valuation, each(&series::unit_power(&own.coefficients, y)?, |term| mul(term, &factor))?)?.value()
}

/// `builtin` at the constant term of a series. It is exact where that is 0, or 1 for a logarithm.
fn at_constant(builtin: Builtin, constant: &Value) -> Result<Value> {
    Ok(match builtin {
        Builtin::Log if constant.word() == Some(1) => Value::ZERO,
        Builtin::Exp | Builtin::Cos if constant.is_exact_zero()? => 1.into(),
        _ if builtin != Builtin::Log && builtin != Builtin::Acos && constant.is_exact_zero()? => Value::ZERO,
        _ => builtin.apply(std::slice::from_ref(constant))?,
    })
}

/// A built-in that [is analytic](is_analytic), of a polynomial, a rational function or a series.
pub(super) fn apply(builtin: Builtin, x: &Value) -> Result<Value> {
    let own = series_of(x)?;
    if builtin == Builtin::Sqrt {
        return power(x, &half());
    } else if own.valuation < 0
        || (builtin == Builtin::Log && (own.valuation > 0 || own.coefficients.is_empty()))
    {
        return Err(Error::domain(format!("{} of this series is no power series", builtin.name())));
    } else if own.end() == 0 {
        return own.value();
    }
    let (all, x, one) = (own.coefficients_from(0)?, own.clone().value()?, Value::from(1));
    let (constant, of) = (|builtin| at_constant(builtin, &all[0]), |builtin| apply(builtin, &x));
    let (square, slope) = (|| mul(&x, &x), || own.derivative()?.value());
    let integrated = |derivative: Value| match derivative.as_series() {
        Some(series) => add(&series.integral()?.value()?, &constant(builtin)?),
        None => Err(derivative.expected("a power series")),
    };
    match builtin {
        Builtin::Exp => mul(&own.with(0, series::exponential(&all)?)?.value()?, &constant(builtin)?),
        Builtin::Log => add(&own.with(0, series::logarithm(&all)?)?.value()?, &constant(builtin)?),
        Builtin::Sin | Builtin::Cos => {
            let [cos, sin] = circular(&series_of(&sub(&x, &all[0])?)?, -1)?;
            let [first, second] = if builtin == Builtin::Sin { [sin, cos] } else { [cos, neg(&sin)?] };
            add(&mul(&first, &constant(Builtin::Cos)?)?, &mul(&second, &constant(Builtin::Sin)?)?)
        }
        Builtin::Sinh | Builtin::Cosh if own.valuation > 0 => {
            Ok(circular(&own, 1)?[usize::from(builtin == Builtin::Sinh)].clone())
        }
        Builtin::Sinh | Builtin::Cosh => {
            let (rising, combine) = (of(Builtin::Exp)?, if builtin == Builtin::Sinh { sub } else { add });
            mul(&combine(&rising, &div(&one, &rising)?)?, &half())
        }
        Builtin::Tan => div(&of(Builtin::Sin)?, &of(Builtin::Cos)?),
        Builtin::Tanh => div(&of(Builtin::Sinh)?, &of(Builtin::Cosh)?),
        Builtin::Atan => integrated(div(&slope()?, &add(&one, &square()?)?)?),
        Builtin::Atanh => integrated(div(&slope()?, &sub(&one, &square()?)?)?),
        Builtin::Asinh => integrated(div(&slope()?, &power(&add(&one, &square()?)?, &half())?)?),
        Builtin::Asin => integrated(div(&slope()?, &power(&sub(&one, &square()?)?, &half())?)?),
        _ => integrated(div(&neg(&slope()?)?, &power(&sub(&one, &square()?)?, &half())?)?),
    }
}

/// The cosine and the sine of a series with no constant term if `sign` is −1, and the hyperbolic ones if it is 1.
fn circular(x: &Series, sign: i64) -> Result<[Value; 2]> {
    let (value, terms) = (x.clone().value()?, x.coefficients.len() as i64 / (2 * x.valuation) + 2);
    if x.coefficients.is_empty() {
        return Ok([add(&1.into(), &value)?, value]);
    }
    let square = mul(&value, &value)?;
    let sum = |odd: i64| {
        let mut all = zeros(terms)?;
        all[0] = 1.into();
        for k in 1..terms {
            all[k as usize] = div(&all[k as usize - 1], &(sign * (2 * k - 1 + odd) * (2 * k + odd)).into())?;
        }
        horner(&all, x.with(0, Vec::new())?.value()?, &square)
    };
    Ok([sum(0)?, mul(&sum(1)?, &value)?])
}
