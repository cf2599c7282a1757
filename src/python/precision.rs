//! The native functions behind `zeckon.precision`.

use std::ops::ControlFlow;

use pyo3::prelude::*;

use super::call::{once, repeatable};
use super::job::Job;
use super::object::{Integer, Object};
use super::real::Exact;
use crate::precision::{self, Analysis, Arithmetic, Computed, Failure, Format, Lookalike, Subject};
use crate::{Error, Result, context};

/// The attributes of a `zeckon.precision.Study`.
#[derive(FromPyObject)]
pub(super) struct Study {
    #[pyo3(attribute("_alpha"))]
    alpha: Exact,
    #[pyo3(attribute("_constant"))]
    constant: Option<Exact>,
    #[pyo3(attribute("_exact"))]
    exact: Option<String>,
    #[pyo3(attribute("_code"))]
    code: [Option<String>; 2],
    #[pyo3(attribute("_float"))]
    float: Option<String>,
    #[pyo3(attribute("_widths"))]
    widths: [Option<u32>; 3],
}

impl Study {
    fn subject(&self, job: &Job) -> Result<Subject> {
        let subject: Subject = match &self.alpha {
            Exact::Text(text) if self.code != [None, None] => {
                let [language, variable_type] = self.code.each_ref().map(Option::as_deref);
                Subject::parse_code(text, language.map(str::parse).transpose()?, variable_type)?
            }
            Exact::Text(text) => Subject::parse(text, job.notation)?,
            number @ (Exact::Real(_) | Exact::Ratio(..)) => number.real()?.into(),
        };
        if let Some(text) = &self.exact {
            return subject.compared_with(text);
        }
        if let (Exact::Text(_), Some(Lookalike { literal, constant, .. })) =
            (&self.alpha, subject.lookalike())
        {
            job.warn(format!("the true value is computed with {literal} itself; if that stands for {constant}, say so in exact="));
        }
        Ok(subject)
    }

    fn analysis(&self, job: &Job) -> Result<Analysis> {
        let subject = self.subject(job)?;
        let constant = self.constant.as_ref().map(Exact::real).transpose()?;
        let in_format = |format| match constant.clone() {
            Some(constant) => Arithmetic::RoundedConstant(constant, format),
            None => Arithmetic::Float(format),
        };
        let arithmetic = match (self.float.as_deref(), self.widths, constant.clone()) {
            (None | Some("exact"), [None, None, None], Some(constant)) => Arithmetic::Constant(constant),
            (None, [None, None, None], None) => Arithmetic::Float(subject.default_format()),
            (Some("exact"), [None, None, None], None) => Arithmetic::Exact,
            (Some(name), [None, None, None], _) => in_format(name.parse()?),
            (None, [Some(bits), None, None], _) => in_format(Format::with_bits(bits)?),
            (None, [None, Some(digits), None], _) => in_format(Format::with_digits(digits)?),
            (None, [None, None, Some(places)], None) => Arithmetic::Decimals(places),
            _ => {
                return Err(Error::domain(
                    "give only one of float, bits, digits and decimals; decimals takes no constant",
                ));
            }
        };
        Analysis::new(&subject, &arithmetic)
    }
}

impl From<Failure> for Object {
    fn from(failure: Failure) -> Self {
        let computed = match failure.computed {
            Computed::Finite(value) => value.into(),
            Computed::Infinity => Self::Float(f64::INFINITY),
            Computed::NegativeInfinity => Self::Float(f64::NEG_INFINITY),
            Computed::NotANumber => Self::Float(f64::NAN),
            other @ (Computed::Undefined | Computed::Exception) => other.to_string().into(),
        };
        (failure.n, failure.exact, computed).into()
    }
}

#[pyfunction]
pub(super) fn precision_at(py: Python<'_>, study: Study, n: Integer) -> PyResult<Object> {
    repeatable(py, |job| {
        job.has_no_second_route();
        study.analysis(job)?.at(&n)
    })
}

#[pyfunction]
pub(super) fn precision_first(
    py: Python<'_>,
    study: Study,
    start: Integer,
    to: Option<Integer>,
) -> PyResult<Object> {
    once(py, |job| {
        let (analysis, to) = (study.analysis(job)?, to.as_deref());
        let first = analysis.first(&start, to)?.complete()?;
        job.verify(|| analysis.verify_first(&start, to, first.as_ref())).map(|()| first)
    })
}

#[pyfunction]
pub(super) fn precision_safe_to(
    py: Python<'_>,
    study: Study,
    start: Integer,
    to: Option<Integer>,
) -> PyResult<Object> {
    once(py, |job| {
        job.has_no_second_route();
        Ok(study.analysis(job)?.safe_range(&start, to.as_deref())?.map(|safe| safe.to))
    })
}

#[pyfunction]
pub(super) fn precision_count(py: Python<'_>, study: Study, start: Integer, to: Integer) -> PyResult<Object> {
    once(py, |job| {
        let analysis = study.analysis(job)?;
        let count = analysis.count(&start, &to)?.complete()?;
        job.verify(|| analysis.verify_count(&start, &to, &count)).map(|()| count)
    })
}

#[pyfunction]
pub(super) fn precision_list(py: Python<'_>, study: Study, start: Integer, to: Integer) -> PyResult<Object> {
    once(py, |job| {
        let (analysis, mut wrong, mut room) = (study.analysis(job)?, Vec::new(), Ok(()));
        let bytes_each = 80 + start.bits().max(to.bits()) / 4;
        let outcome = analysis.for_each(&start, &to, |n| {
            wrong.push(Object::from(n));
            room = context::check_memory(bytes_each * wrong.len() as u64, "the list of failures");
            if room.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        room.and(outcome.complete())?;
        job.verify(|| analysis.verify_list(&start, &to)).map(|()| wrong)
    })
}

#[pyfunction]
pub(super) fn precision_needed(py: Python<'_>, study: Study, to: Integer) -> PyResult<Object> {
    once(py, |job| {
        let subject = study.subject(job)?;
        let needed = subject.needed(&to)?;
        job.verify(|| needed.verify(&subject, &to))?;
        let decimals = needed.decimals.map(|found| found.precision);
        Ok((needed.bits.precision, decimals, needed.constant.map(|constant| constant.value), needed.relapses))
    })
}

#[pyfunction]
pub(super) fn precision_shift(py: Python<'_>, study: Study, start: Integer, to: Integer) -> PyResult<Object> {
    once(py, |job| {
        let subject = study.subject(job)?;
        let found = subject.shift(&start, &to)?;
        job.verify(|| subject.verify_shift(&start, &to, found.as_ref()))?;
        Ok(found.map(|shift| {
            ((shift.multiplier.clone(), shift.shift, shift.product_bits, shift.c_expression()), shift.offset)
        }))
    })
}

#[pyfunction]
pub(super) fn precision_binet(py: Python<'_>, format: &str) -> PyResult<Object> {
    once(py, |job| {
        let format = format.parse()?;
        let binet = precision::binet(format)?;
        job.verify(|| binet.verify(format)).map(|()| binet.failure)
    })
}
