//! Converts the values of programs to and from the types of `zeckon._values`.

use pyo3::prelude::*;

use super::object::Object;
use super::real::{Exact, simplest};
use crate::expr::{Expr, Interpreter, Notation, Parts, Value};
use crate::{Error, Result, context};

/// The most values inside one another that an answer may have. It keeps the recursion within a small stack.
const MAX_DEPTH: usize = 200;

/// The variable that holds the parts of an argument while it is built.
const PARTS: &str = "python_parts";

pub(super) fn object(value: &Value, depth: usize) -> Result<Object> {
    context::check()?;
    if depth > MAX_DEPTH {
        return Err(Error::limit(format!("an answer is limited to {MAX_DEPTH} vectors inside one another")));
    }
    let one = |part: &Value| object(part, depth + 1);
    let list = |parts: &[Value]| parts.iter().map(one).collect::<Result<_>>().map(Object::List);
    let table =
        |rows: &[Vec<Value>]| rows.iter().map(|row| list(row)).collect::<Result<_>>().map(Object::List);
    let made = |name, arguments| Object::Made("zeckon._values", name, arguments);
    let polynomial = |coefficients, variable: &str| {
        Ok::<_, Error>(made("Polynomial", vec![list(coefficients)?, variable.into()]))
    };
    Ok(match value.parts()? {
        Some(Parts::Residue { value, modulus }) => made("Mod", vec![one(value)?, one(modulus)?]),
        Some(Parts::Complex { a, b, discriminant }) => {
            made("Complex", vec![one(a)?, one(b)?, discriminant.into()])
        }
        Some(Parts::Polynomial { variable, coefficients }) => polynomial(coefficients, variable)?,
        Some(Parts::Series { variable, valuation, coefficients }) => {
            made("Series", vec![list(coefficients)?, valuation.into(), variable.into()])
        }
        Some(Parts::Quotient { variable, numerator, denominator }) => made(
            "RationalFunction",
            vec![polynomial(numerator, variable)?, polynomial(denominator, variable)?],
        ),
        Some(Parts::Map(entries)) => made("mapping", vec![table(&entries)?]),
        Some(Parts::Infinity { is_positive }) => {
            Object::Float(if is_positive { f64::INFINITY } else { f64::NEG_INFINITY })
        }
        None => match (value.rows(), value.as_slice(), value.as_text()) {
            (Some(rows), Some(columns), _) => made("Matrix", vec![table(&rows)?, columns.len().into()]),
            (_, Some(items), _) => list(items)?,
            (.., Some(text)) => text.into(),
            _ if value.is_number() => simplest(&value.to_real()?)?,
            _ => value.try_to_string()?.into(),
        },
    })
}

/// A value for a program, as `zeckon._values.argument` passes it.
#[derive(FromPyObject)]
pub(super) enum Argument {
    Number(Exact),
    Text {
        text: String,
    },
    /// What the `formula` gives if `$` is the vector of the `parts`. A `variable` is met before those of the parts.
    Built {
        formula: String,
        variable: Option<String>,
        parts: Vec<Argument>,
    },
}

impl Argument {
    /// The value is built in the `interpreter` that will use it, since each has its own order of variables.
    pub(super) fn value(&self, interpreter: &mut Interpreter, notation: Option<Notation>) -> Result<Value> {
        context::check()?;
        let (formula, variable, parts) = match self {
            Self::Number(Exact::Text(text)) => return Ok(Expr::parse_real(text, notation)?.into()),
            Self::Number(number) => return Ok(number.real()?.into()),
            Self::Text { text } => return Ok(Value::text(text.clone())),
            Self::Built { formula, variable, parts } => (formula, variable, parts),
        };
        if let Some(variable) = variable {
            interpreter.execute(&format!("'{variable}"), &mut std::io::sink())?;
        }
        let parts = Value::vector(
            parts.iter().map(|part| part.value(interpreter, notation)).collect::<Result<Vec<_>>>()?,
        )?;
        if formula == "$" {
            return Ok(parts);
        }
        interpreter.set(PARTS, parts)?;
        let value = interpreter.execute(&formula.replace('$', PARTS), &mut std::io::sink())?;
        value.ok_or_else(|| Error::domain("an argument has no value"))
    }
}
