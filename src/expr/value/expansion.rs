//! The continued fraction of an irrational, as a vector whose elements are computed when they are asked for.

use std::sync::{Mutex, PoisonError};

use triomphe::Arc;

use super::{Repr, Value};
use crate::real::Real;
use crate::{Error, Result, context, continued_fraction};

#[derive(Debug)]
pub(in crate::expr) struct Expansion {
    pub number: Real,
    /// A vector of the first terms.
    known: Mutex<Value>,
}

impl Value {
    /// The irrational whose continued fraction this is, if it is one.
    pub(crate) fn expanded_number(&self) -> Option<&Real> {
        if let Repr::Expansion(expansion) = &self.0 { Some(&expansion.number) } else { None }
    }
}

impl Expansion {
    pub fn of(number: Real) -> Result<Value> {
        Ok(Value(Repr::Expansion(Arc::new(Self { number, known: Mutex::new(Value::vector([])?) }))))
    }

    /// The first `count` terms of `number` as a vector.
    pub fn first(number: &Real, count: usize) -> Result<Value> {
        if !number.is_ratio() {
            context::check_memory((count as u64).saturating_mul(4 * Value::BYTES), "a vector")?;
        }
        Value::vector(continued_fraction::terms(number, count)?.into_iter().map(Value::from))
    }

    /// A vector of at least the first `count` terms.
    pub fn terms(&self, count: usize) -> Result<Value> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let terms = known().clone();
        let length = terms.elements()?.len();
        if count <= length {
            return Ok(terms);
        }
        // Doubling keeps a loop over the terms within a constant factor of the last one's cost.
        let terms = Self::first(&self.number, count.max(2 * length))?;
        known().clone_from(&terms);
        Ok(terms)
    }

    /// The error for any use but that of single elements.
    pub fn has_no_end() -> Error {
        Error::domain("the continued fraction of an irrational has no end")
            .with_hint("take elements of it, or write contfrac(x, n) for its first n terms")
    }
}
