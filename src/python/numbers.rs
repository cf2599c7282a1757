//! The native functions for Fibonacci and Lucas numbers, and for the numerations.

use pyo3::prelude::*;

use super::call::repeatable;
use super::job::Job;
use super::object::{Integer, Object};
use super::real::Exact;
use crate::fibonacci::Sequence;
use crate::numeration::{
    BasePhi, Code, Lazy, Lucas, Nega, Numeration, Ostrowski, OstrowskiBase, Pisot, System, Zeckendorf,
};
use crate::{Int, Result};

fn sequence(lucas: bool) -> Sequence {
    if lucas { Sequence::Lucas } else { Sequence::Fibonacci }
}

#[pyfunction]
pub(super) fn fibonacci_term(
    py: Python<'_>,
    lucas: bool,
    index: Integer,
    modulus: Option<Integer>,
) -> PyResult<Object> {
    let sequence = sequence(lucas);
    repeatable(py, |job| match &modulus {
        Some(modulus) => {
            let value = sequence.residue(&index, modulus)?;
            job.verify(|| sequence.verify_residue(&index, modulus, &value)).map(|()| value)
        }
        None => {
            let value = sequence.term_for_bits(&index)?;
            job.verify(|| sequence.verify_term(i64::try_from(&*index)?, &value)).map(|()| value)
        }
    })
}

#[pyfunction]
pub(super) fn fibonacci_leading(
    py: Python<'_>,
    lucas: bool,
    index: Integer,
    count: Integer,
) -> PyResult<Object> {
    repeatable(py, |job| {
        job.has_no_second_route();
        sequence(lucas).leading(&index, count.count("the count")?)
    })
}

#[pyfunction]
pub(super) fn fibonacci_index(py: Python<'_>, lucas: bool, n: Integer) -> PyResult<Object> {
    repeatable(py, |job| {
        let found = sequence(lucas).inverse(&n)?;
        job.verify(|| sequence(lucas).verify_inverse(&n, found)).map(|()| (found.index, found.exact))
    })
}

/// What is asked of a numeration.
enum Query<'a> {
    Digits(&'a Int),
    Indices(&'a Int),
    Terms(&'a Int),
    Value { digits: &'a str, loose: bool },
}

impl Query<'_> {
    fn in_system(&self, system: &str, job: &Job) -> Result<Object> {
        let hinted = |error: crate::Error| error.with_hint("help(zeckon.numeration) lists the systems");
        match system.parse().map_err(hinted)? {
            System::Zeckendorf => self.answer::<Zeckendorf>(&(), job),
            System::Lazy => self.answer::<Lazy>(&(), job),
            System::Nega => self.answer::<Nega>(&(), job),
            System::Lucas => self.answer::<Lucas>(&(), job),
            System::Phi => self.answer::<BasePhi>(&(), job),
            System::Code => self.answer::<Code>(&(), job),
            System::Pisot(base) => self.answer::<Pisot>(&base, job),
        }
    }

    fn answer<F: Numeration>(&self, base: &F::Base, job: &Job) -> Result<Object> {
        Ok(match *self {
            Self::Digits(n) => form::<F>(n, base, job)?.to_string().into(),
            Self::Indices(n) => Object::list(form::<F>(n, base, job)?.indices()),
            Self::Terms(n) => Object::list(form::<F>(n, base, job)?.terms()?),
            Self::Value { digits, loose: true } => {
                let digits = F::parse_loose_in(digits, base)?;
                let value = digits.value()?;
                job.verify(|| digits.verify(&value)).map(|()| value.into())?
            }
            Self::Value { digits, loose: false } => {
                let form = F::parse_in(digits, base)?;
                let value = form.decode()?;
                job.verify(|| form.verify_decoding(&value, base)).map(|()| value.into())?
            }
        })
    }
}

fn form<F: Numeration>(n: &Int, base: &F::Base, job: &Job) -> Result<F> {
    let form = F::encode_in(n, base)?;
    job.verify(|| form.verify_encoding(n)).map(|()| form)
}

#[pyfunction]
pub(super) fn encode(py: Python<'_>, n: Integer, system: &str) -> PyResult<Object> {
    repeatable(py, |job| Query::Digits(&n).in_system(system, job))
}

#[pyfunction]
pub(super) fn indices(py: Python<'_>, n: Integer, system: &str) -> PyResult<Object> {
    repeatable(py, |job| Query::Indices(&n).in_system(system, job))
}

#[pyfunction]
pub(super) fn terms(py: Python<'_>, n: Integer, system: &str) -> PyResult<Object> {
    repeatable(py, |job| Query::Terms(&n).in_system(system, job))
}

#[pyfunction]
pub(super) fn decode(py: Python<'_>, digits: &str, system: &str, loose: bool) -> PyResult<Object> {
    repeatable(py, |job| Query::Value { digits, loose }.in_system(system, job))
}

#[pyfunction]
pub(super) fn zeckendorf_normalize(py: Python<'_>, digits: &str) -> PyResult<Object> {
    repeatable(py, |job| {
        let form = Zeckendorf::normalize(digits)?;
        job.verify(|| form.verify_encoding(&Zeckendorf::parse_loose_in(digits, &())?.value()?))?;
        Ok(form.to_string())
    })
}

#[pyfunction]
pub(super) fn zeckendorf_representations(py: Python<'_>, n: Integer) -> PyResult<Object> {
    repeatable(py, |job| {
        job.has_no_second_route();
        Ok(Zeckendorf::encode(&n)?.representations())
    })
}

#[pyfunction]
pub(super) fn ostrowski_encode(py: Python<'_>, n: Integer, alpha: Exact) -> PyResult<Object> {
    repeatable(py, |job| {
        let base = OstrowskiBase::new(&job.relies_on(alpha.real()?))?;
        Ok(Object::list(form::<Ostrowski>(&n, &base, job)?.digits()))
    })
}

#[pyfunction]
pub(super) fn ostrowski_decode(
    py: Python<'_>,
    digits: Vec<Integer>,
    alpha: Exact,
    loose: bool,
) -> PyResult<Object> {
    repeatable(py, |job| {
        let text: String = digits.iter().map(|digit| format!(" {}", digit.0)).collect();
        let digits = if text.is_empty() { "0" } else { &text };
        Query::Value { digits, loose }
            .answer::<Ostrowski>(&OstrowskiBase::new(&job.relies_on(alpha.real()?))?, job)
    })
}
