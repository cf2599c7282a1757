//! The settings of the `with` blocks around a call, and what the call has to report besides its answer.

use std::collections::BTreeSet;
use std::ffi::CString;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::expr::Notation;
use crate::real::Real;
use crate::{Context, Error, Result, Verified, context};

pyo3::import_exception!(zeckon._errors, VerificationError);
pyo3::import_exception!(zeckon._errors, UnverifiedWarning);

/// The functions that `zeckon.reading` has loaded.
#[pyclass(frozen, module = "zeckon._native")]
pub(super) struct FunctionsHandle(pub(super) Context);

/// The fields of `zeckon._settings.Settings`, in their order.
#[derive(FromPyObject)]
struct Fields(bool, Option<String>, Option<Py<FunctionsHandle>>, Limits);

/// The limits on digits, on memory, on seconds and on threads.
pub(super) type Limits = (Option<u64>, Option<u64>, Option<f64>, Option<NonZeroUsize>);

fn settings(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    static CURRENT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    CURRENT.import(py, "zeckon._settings", "current")?.call0()
}

/// Whether the call is inside `zeckon.verify`.
pub(super) fn is_verifying(py: Python<'_>) -> PyResult<bool> {
    settings(py)?.get_item(0)?.extract()
}

/// One call from Python.
pub(super) struct Job {
    pub verifies: bool,
    pub notation: Option<Notation>,
    pub functions: Option<Py<FunctionsHandle>>,
    pub limits: Limits,
    is_wrong: AtomicBool,
    is_unverified: AtomicBool,
    warnings: Mutex<BTreeSet<String>>,
}

impl Job {
    pub fn new(py: Python<'_>) -> PyResult<Self> {
        let Fields(verifies, notation, functions, limits) = settings(py)?.extract()?;
        let notation = notation.map(|name| if name == "gp" { Notation::Gp } else { Notation::Oeis });
        let (is_wrong, is_unverified, warnings) = Default::default();
        Ok(Self { verifies, notation, functions, limits, is_wrong, is_unverified, warnings })
    }

    /// Inside `zeckon.verify`, runs `check`. If it fails, the call raises an exception in place of its answer.
    pub fn verify<V: Into<Verified>>(&self, check: impl FnOnce() -> Result<V>) -> Result<()> {
        match if self.verifies { check()?.into() } else { Verified::Yes } {
            Verified::Yes => {}
            Verified::Partly => self.has_no_second_route(),
            Verified::No => {
                // A check that was cut short has shown nothing.
                context::check()?;
                self.is_wrong.store(true, Relaxed);
                return Err(Error::domain("a second route gave another answer"));
            }
        }
        Ok(())
    }

    /// Inside `zeckon.verify`, warns that some or all of the answer is not checked.
    pub fn has_no_second_route(&self) {
        self.is_unverified.store(self.verifies, Relaxed);
    }

    /// The same, if the answer rests on the digits of an `x` that is not rational or quadratic.
    pub fn relies_on(&self, x: Real) -> Real {
        if self.verifies && x.surd_parts().is_none() {
            self.has_no_second_route();
        }
        x
    }

    pub fn warn(&self, text: String) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).insert(text);
    }

    /// Gives the warnings, and then the outcome.
    pub fn finish<T>(self, py: Python<'_>, outcome: PyResult<T>) -> PyResult<T> {
        /// The caller of the package's public function.
        const CALLER: i32 = 2;
        if self.is_wrong.into_inner() {
            return Err(VerificationError::new_err(
                "a second route gave another answer; this is a bug in zeckon",
            ));
        }
        let answer = outcome?;
        if self.is_unverified.into_inner() {
            let text =
                c"there is no second route to some or all of this answer, so that part is not verified";
            PyErr::warn(py, &py.get_type::<UnverifiedWarning>(), text, CALLER)?;
        }
        for text in self.warnings.into_inner().unwrap_or_else(PoisonError::into_inner) {
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), &CString::new(text)?, CALLER)?;
        }
        Ok(answer)
    }
}
