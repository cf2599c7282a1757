//! The native functions behind `zeckon.eval` and `zeckon.run`.

use std::io::Write;

use pyo3::prelude::*;

use super::call::repeatable;
use super::object::Object;
use super::real::{Exact, simplest};
use crate::expr::{Interpreter, Transcript, Value};
use crate::{Error, Result, context};

/// The most vectors inside one another that an answer may have. It keeps the recursion within a small stack.
const MAX_DEPTH: usize = 200;

fn object(value: &Value, depth: usize) -> Result<Object> {
    context::check()?;
    if depth > MAX_DEPTH {
        return Err(Error::limit(format!("an answer is limited to {MAX_DEPTH} vectors inside one another")));
    }
    if let Some(rows) = value.rows() {
        let row = |row: &Vec<Value>| {
            row.iter().map(|item| object(item, depth + 2)).collect::<Result<_>>().map(Object::List)
        };
        return rows.iter().map(row).collect::<Result<_>>().map(Object::List);
    }
    match (value.as_slice(), value.as_text()) {
        (Some(items), _) => {
            items.iter().map(|item| object(item, depth + 1)).collect::<Result<_>>().map(Object::List)
        }
        (None, Some(text)) => Ok(text.into()),
        (None, None) if value.is_number() => simplest(&value.to_real()?),
        (None, None) => Ok(value.try_to_string()?.into()),
    }
}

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
    variables: Vec<(String, Exact)>,
    wanted: bool,
) -> PyResult<Object> {
    repeatable(py, || {
        let mut interpreter = Interpreter::new();
        for (name, value) in &variables {
            interpreter.set(name, value.real()?.into())?;
        }
        let (value, output) = printed(|out| interpreter.execute(text, out))?;
        let value = value.filter(|_| wanted).map(|value| object(&value, 0)).transpose()?;
        Ok((value, output))
    })
}
