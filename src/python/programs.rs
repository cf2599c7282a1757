//! The native functions behind `zeckon.eval`, `zeckon.run` and `zeckon.reading`.

use std::io::Write;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::call::{once, repeatable};
use super::job::FunctionsHandle;
use super::object::Object;
use super::proofs::numeration;
use super::values::{Argument, object};
use crate::expr::{Interpreter, Notation, Transcript};
use crate::text::{self, Decoded};
use crate::{Context, Result, oeis, proof};

/// The result of `work`, and the text that it writes.
pub(super) fn printed<T>(work: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<(T, String)> {
    let mut printed = Transcript::default();
    Ok((work(&mut printed)?, printed.into_string()))
}

/// The value of a program if it has one and it is `wanted`, and what the program prints.
#[pyfunction]
pub(super) fn execute(
    py: Python<'_>,
    text: &str,
    variables: Vec<(String, Argument)>,
    wanted: bool,
) -> PyResult<Object> {
    repeatable(py, |job| {
        job.has_no_second_route();
        let mut interpreter = Interpreter::new().with_notation(Some(Notation::Gp));
        let values = variables.iter().map(|(_, argument)| argument.value(&mut interpreter, job.notation));
        for ((name, _), value) in variables.iter().zip(values.collect::<Result<Vec<_>>>()?) {
            interpreter.set(name, value)?;
        }
        let mut interpreter = interpreter.with_notation(job.notation);
        let (value, output) = printed(|out| interpreter.execute(text, out))?;
        let value = value.filter(|_| wanted).map(|value| object(&value, 0)).transpose()?;
        Ok((value, output))
    })
}

/// The functions of the enclosing blocks, with those of a `copy` of the OEIS and of `automata` by name.
#[pyfunction]
pub(super) fn load_functions(
    py: Python<'_>,
    copy: Option<PathBuf>,
    automata: Vec<(String, PyBackedBytes)>,
    system: Option<&str>,
) -> PyResult<Object> {
    once(py, |_| {
        let mut functions = Context::new().with_functions_of(&Context::current());
        if let Some(path) = &copy {
            functions = oeis::with_copy(functions, path)?;
        }
        for (name, contents) in &automata {
            let text = text::read_all(Decoded::new(&**contents, None)?)?;
            functions = proof::load(functions, name, &text, numeration(system)?.as_ref())?;
        }
        Ok(Object::handle(FunctionsHandle(functions)))
    })
}
