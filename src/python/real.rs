//! The native functions behind `zeckon.Real`, and the modules that take a real: Beatty sequences and continued fractions.

use pyo3::prelude::*;

use super::call::repeatable;
use super::job::Job;
use super::object::{Integer, Object};
use crate::beatty::{self, Partition};
use crate::continued_fraction::ContinuedFraction;
use crate::expr::{Builtin, Expr};
use crate::real::Real;
use crate::{Error, Rational, Result, context};

/// The value inside a `zeckon.Real`.
#[pyclass(frozen, module = "zeckon._native")]
pub(super) struct RealHandle(pub(super) Real);

/// A real argument, as `zeckon._real.exact` passes it. It is evaluated as part of the job.
pub(super) enum Exact {
    Real(Real),
    Ratio(Integer, Integer),
    Text(String),
}

impl FromPyObject<'_, '_> for Exact {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(handle) = object.cast::<RealHandle>() {
            Ok(Self::Real(handle.get().0.clone()))
        } else if object.is_instance_of::<pyo3::types::PyString>() {
            object.extract().map(Self::Text)
        } else {
            object.extract().map(|(numerator, denominator)| Self::Ratio(numerator, denominator))
        }
    }
}

impl Exact {
    pub(super) fn real(&self) -> Result<Real> {
        match self {
            Self::Real(value) => Ok(value.clone()),
            Self::Ratio(numerator, denominator) => {
                Rational::new(numerator.0.clone(), denominator.0.clone()).map(Real::from)
            }
            Self::Text(text) => Expr::parse_real(text, None),
        }
    }
}

/// An `int` or a `Fraction` if the value is proved to be one, and otherwise a `Real`.
pub(super) fn simplest(value: &Real) -> Result<Object> {
    let value = value.simplified()?;
    Ok(match value.as_rational() {
        Some(ratio) if ratio.is_integer() => ratio.numerator().into(),
        Some(ratio) => ratio.into(),
        None => value.into(),
    })
}

/// The function of `zeckon.Real` that has this name and one argument.
fn function(name: &str) -> Result<fn(&Real) -> Result<Real>> {
    Ok(match name {
        "same" => |x| Ok(x.clone()),
        "neg" => |x| Ok(-x),
        "abs" => Real::abs,
        "sqrt" => Real::sqrt,
        "log" => Real::ln,
        "exp" => Real::exp,
        "sin" => Real::sin,
        "cos" => Real::cos,
        "tan" => Real::tan,
        "atan" => Real::atan,
        _ => return Err(unknown(name)),
    })
}

fn unknown(name: &str) -> Error {
    Error::domain(format!("there is no operation {}", crate::error::quote(name)))
}

fn within_limit(value: Real) -> Result<Real> {
    value.check().map(|()| value)
}

#[pyfunction]
pub(super) fn real_function(py: Python<'_>, name: &str, x: Exact) -> PyResult<Object> {
    let function = function(name)?;
    repeatable(py, |_| within_limit(function(&x.real()?)?))
}

#[pyfunction]
pub(super) fn real_operator(py: Python<'_>, symbol: &str, x: Exact, y: Exact) -> PyResult<Object> {
    // The built-in operators of expressions estimate the size of a result before they compute it.
    let operator = match symbol {
        "+" => Builtin::Add,
        "-" => Builtin::Sub,
        "*" => Builtin::Mul,
        "/" => Builtin::Div,
        "%" => Builtin::Mod,
        "**" => Builtin::RealPow,
        _ => return Err(unknown(symbol).into()),
    };
    repeatable(py, |_| operator.apply(&[x.real()?.into(), y.real()?.into()])?.to_real())
}

#[pyfunction]
pub(super) fn real_compare(py: Python<'_>, x: Exact, y: Exact) -> PyResult<Object> {
    repeatable(py, |_| x.real()?.compare(&y.real()?).map(|order| order as i64))
}

#[pyfunction]
pub(super) fn real_floor(py: Python<'_>, x: Exact) -> PyResult<Object> {
    repeatable(py, |_| x.real()?.floor())
}

#[pyfunction]
pub(super) fn real_simplest(py: Python<'_>, x: Exact) -> PyResult<Object> {
    repeatable(py, |_| simplest(&x.real()?))
}

#[pyfunction]
pub(super) fn real_digits(py: Python<'_>, x: Exact, places: Integer) -> PyResult<Object> {
    let places = places.count("the number of places")?;
    repeatable(py, |job| {
        let x = x.real()?;
        let decimals = x.decimals(places)?;
        job.verify(|| beatty::verify_decimals(&x, &decimals)).map(|()| decimals.to_string())
    })
}

#[pyfunction]
pub(super) fn real_enclosure(py: Python<'_>, x: Exact, places: Integer) -> PyResult<Object> {
    let places = places.count("the number of places")?;
    repeatable(py, |_| {
        context::max_digits().check_estimate(places as f64)?;
        Ok(<(_, _)>::from(x.real()?.enclosure(places)?.bounds()))
    })
}

#[pyfunction]
pub(super) fn real_float(py: Python<'_>, x: Exact) -> PyResult<Object> {
    repeatable(py, |_| x.real()?.to_f64().map(Object::Float))
}

#[pyfunction]
pub(super) fn real_text(py: Python<'_>, x: Exact) -> PyResult<Object> {
    repeatable(py, |_| Ok(x.real()?.to_string()))
}

#[pyfunction]
pub(super) fn real_surd_parts(py: Python<'_>, x: Exact) -> PyResult<Object> {
    repeatable(py, |_| {
        Ok(x.real()?.simplified()?.surd_parts().map(|parts| (parts.a, parts.b, parts.d, parts.c)))
    })
}

#[pyfunction]
pub(super) fn beatty_term(
    py: Python<'_>,
    alpha: Exact,
    n: Integer,
    shift: Option<Exact>,
) -> PyResult<Object> {
    repeatable(py, |job| {
        let alpha = job.relies_on(alpha.real()?);
        let shift = shift.as_ref().map(Exact::real).transpose()?.map(|shift| job.relies_on(shift));
        let value = match &shift {
            Some(shift) => beatty::shifted_term(&alpha, shift, &n)?,
            None => beatty::term(&alpha, &n)?,
        };
        job.verify(|| beatty::verify_term(&alpha, shift.as_ref(), &n, &value)).map(|()| value)
    })
}

#[pyfunction]
pub(super) fn beatty_sum(py: Python<'_>, alpha: Exact, n: Integer) -> PyResult<Object> {
    repeatable(py, |job| {
        let alpha = job.relies_on(alpha.real()?);
        let total = beatty::sum(&alpha, &n)?;
        job.verify(|| beatty::verify_sum(&alpha, &n, &total)).map(|()| total)
    })
}

#[pyfunction]
pub(super) fn beatty_complement(py: Python<'_>, alpha: Exact) -> PyResult<Object> {
    repeatable(py, |job| {
        let partition = Partition::new(job.relies_on(alpha.real()?))?;
        let beta = partition.complement();
        job.verify(|| partition.verify_complement(beta)).map(|()| beta.clone())
    })
}

#[pyfunction]
pub(super) fn beatty_locate(py: Python<'_>, alpha: Exact, number: Integer) -> PyResult<Object> {
    repeatable(py, |job| {
        let partition = Partition::new(job.relies_on(alpha.real()?))?;
        let place = partition.locate(&number)?;
        job.verify(|| partition.verify_location(&number, &place)).map(|()| (place.member, place.index))
    })
}

fn expansion(x: &Exact, count: Option<&Integer>, job: &Job) -> Result<ContinuedFraction> {
    let x = job.relies_on(x.real()?);
    let expansion = match count {
        Some(count) => ContinuedFraction::first(&x, count.length("the number of terms")?)?,
        None => ContinuedFraction::of(&x)?,
    };
    job.verify(|| expansion.verify(&x)).map(|()| expansion)
}

#[pyfunction]
pub(super) fn continued_fraction(py: Python<'_>, x: Exact, count: Option<Integer>) -> PyResult<Object> {
    repeatable(py, |job| expansion(&x, count.as_ref(), job).map(ContinuedFraction::into_parts))
}

#[pyfunction]
pub(super) fn convergents(py: Python<'_>, x: Exact, count: Integer) -> PyResult<Object> {
    repeatable(py, |job| {
        let mut bytes = 0;
        let checked = |fraction: Rational| {
            bytes += (fraction.numerator().bits() + fraction.denominator().bits()) / 8;
            context::check().and(context::check_memory(bytes, "the convergents")).map(|()| fraction)
        };
        let expansion = expansion(&x, Some(&count), job)?;
        let all = crate::continued_fraction::convergents(expansion.terms().to_vec());
        let all = all.map(checked).collect::<Result<Vec<_>>>()?;
        job.verify(|| Ok(expansion.verify_convergents(all.iter().cloned()))).map(|()| all)
    })
}
