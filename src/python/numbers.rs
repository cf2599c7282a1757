//! The native functions for Fibonacci and Lucas numbers, and for the numerations.

use pyo3::prelude::*;

use super::call::repeatable;
use super::object::{Integer, Object};
use super::real::Exact;
use crate::error::quote;
use crate::fibonacci::Sequence;
use crate::numeration::{BasePhi, Code, Lazy, Lucas, Nega, Numeration, Ostrowski, OstrowskiBase, Zeckendorf};
use crate::{Error, Int, Result};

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
    repeatable(py, || match &modulus {
        Some(modulus) => sequence(lucas).residue(&index, modulus),
        None => sequence(lucas).term_for_bits(&index),
    })
}

#[pyfunction]
pub(super) fn fibonacci_index(py: Python<'_>, lucas: bool, n: Integer) -> PyResult<Object> {
    repeatable(py, || sequence(lucas).inverse(&n).map(|found| (found.index, found.exact)))
}

/// What is asked of a numeration.
enum Query<'a> {
    Digits(&'a Int),
    Indices(&'a Int),
    Terms(&'a Int),
    Value { digits: &'a str, loose: bool },
}

impl Query<'_> {
    fn in_system(&self, system: &str) -> Result<Object> {
        match system {
            "zeckendorf" => self.answer::<Zeckendorf>(&()),
            "lazy" => self.answer::<Lazy>(&()),
            "nega" => self.answer::<Nega>(&()),
            "lucas" => self.answer::<Lucas>(&()),
            "phi" => self.answer::<BasePhi>(&()),
            "code" => self.answer::<Code>(&()),
            _ => Err(Error::domain(format!("there is no numeration {}", quote(system)))
                .with_hint("the systems are zeckendorf, lazy, nega, lucas, phi and code")),
        }
    }

    fn answer<F: Numeration>(&self, base: &F::Base) -> Result<Object> {
        Ok(match *self {
            Self::Digits(n) => F::encode_in(n, base)?.to_string().into(),
            Self::Indices(n) => Object::list(F::encode_in(n, base)?.indices()),
            Self::Terms(n) => Object::list(F::encode_in(n, base)?.terms()?),
            Self::Value { digits, loose: true } => F::parse_loose_in(digits, base)?.value()?.into(),
            Self::Value { digits, loose: false } => F::parse_in(digits, base)?.decode()?.into(),
        })
    }
}

#[pyfunction]
pub(super) fn encode(py: Python<'_>, n: Integer, system: &str) -> PyResult<Object> {
    repeatable(py, || Query::Digits(&n).in_system(system))
}

#[pyfunction]
pub(super) fn indices(py: Python<'_>, n: Integer, system: &str) -> PyResult<Object> {
    repeatable(py, || Query::Indices(&n).in_system(system))
}

#[pyfunction]
pub(super) fn terms(py: Python<'_>, n: Integer, system: &str) -> PyResult<Object> {
    repeatable(py, || Query::Terms(&n).in_system(system))
}

#[pyfunction]
pub(super) fn decode(py: Python<'_>, digits: &str, system: &str, loose: bool) -> PyResult<Object> {
    repeatable(py, || Query::Value { digits, loose }.in_system(system))
}

#[pyfunction]
pub(super) fn zeckendorf_normalize(py: Python<'_>, digits: &str) -> PyResult<Object> {
    repeatable(py, || Ok(Zeckendorf::normalize(digits)?.to_string()))
}

#[pyfunction]
pub(super) fn zeckendorf_representations(py: Python<'_>, n: Integer) -> PyResult<Object> {
    repeatable(py, || Ok(Zeckendorf::encode(&n)?.representations()))
}

#[pyfunction]
pub(super) fn ostrowski_encode(py: Python<'_>, n: Integer, alpha: Exact) -> PyResult<Object> {
    repeatable(py, || Ok(Object::list(Ostrowski::encode(&n, &OstrowskiBase::new(&alpha.real()?)?)?.digits())))
}

#[pyfunction]
pub(super) fn ostrowski_decode(
    py: Python<'_>,
    digits: Vec<Integer>,
    alpha: Exact,
    loose: bool,
) -> PyResult<Object> {
    repeatable(py, || {
        let text: String = digits.iter().map(|digit| format!(" {}", digit.0)).collect();
        let digits = if text.is_empty() { "0" } else { &text };
        Query::Value { digits, loose }.answer::<Ostrowski>(&OstrowskiBase::new(&alpha.real()?)?)
    })
}
