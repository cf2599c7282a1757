//! Exact expressions and programs, in the notation of PARI/GP or of the OEIS.
//!
//! - [`Expr`] is a number, such as `floor(10^20*phi)`, and [`Formula`] is an integer that depends on `n`.
//! - [`Program`] may also print, and may have any [`Value`].
//! - [`Interpreter`] keeps definitions and variables from one program to the next.
//!
//! The manual's pages on expressions and programs describe the language. Errors carry the
//! [span](crate::Error::span) of the text at fault. Sizes are estimated before anything long is computed, so
//! `9^9^9^9` is refused at once.

mod algebra;
pub(crate) mod automatic;
mod builtins;
pub(crate) mod effects;
mod eval;
mod formula;
pub(crate) mod graph;
mod names;
mod prelude;
mod program;
pub(crate) mod recurrence;
mod resolve;
pub(crate) mod subject;
mod syntax;
pub(crate) mod tree;
mod value;
mod words;

use std::str::FromStr;

pub(crate) use builtins::Builtin;
pub(crate) use eval::{Machine, Route, Scope, run_setup, run_statements};
pub use formula::Formula;
pub(crate) use formula::{has_no_terms, machine_for};
pub(crate) use names::is_name;
pub use program::{Interpreter, Program, Transcript};
pub use syntax::is_incomplete;
pub(crate) use syntax::{Summand, refuse_decimal_comma, summands};
pub(crate) use value::Closure;
pub use value::{Parts, Value};
pub(crate) use words::{BLOCK, Columns, WordFormula};

use crate::real::Real;
use crate::text::leading_digits;
use crate::{Error, Int, Result, context, text};
use resolve::Resolver;
use syntax::Syntax;
use tree::Tree;

/// How a text is written. Where none is named, a text that is wholly an OEIS formula is read as one, and any other as a
/// PARI/GP program.
///
/// ```
/// # use zeckon::expr::{Notation, Program};
/// let value = |notation| Program::parse("[7/2]", notation)?.value()?.try_to_string();
/// assert_eq!((value(None)?, value(Some(Notation::Gp))?), ("3".into(), "[7/2]".into()));
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// A program, which gives what PARI/GP gives at unlimited precision, or is refused.
    Gp,
    /// Mathematics as the OEIS spells it, with no vectors, loops or assignments. `[x]` is the floor.
    Oeis,
}

/// What a text is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// What it prints, and its last value.
    Value,
    /// The same, in a line that later lines may complete.
    Prompt,
    /// Its terms. `n` is free.
    Sequence,
    /// Its truth. Any name is free.
    Statement,
    /// A precision study. Any name is free, and the name of a format is a function that rounds to it.
    Study,
}

impl Goal {
    /// Whether `name` needs no value at the top level, and then stands for any number.
    fn allows_free(self, name: &str) -> bool {
        match self {
            Self::Value | Self::Prompt => false,
            Self::Sequence => name == "n",
            Self::Statement if name == "I" => false,
            Self::Statement | Self::Study => !matches!(name, "oo" | "break" | "next" | "return"),
        }
    }
}

/// Reads `text` and resolves its names. The free variables are the parameters of [`Tree::main`].
pub(crate) fn parse(text: &str, notation: Option<Notation>, goal: Goal) -> Result<Tree> {
    Resolver::tree_of(&Syntax::read(text, notation, goal, &Default::default())?, goal)
}

/// A parsed expression, or a program whose value is a number. Parsing takes linear time and computes nothing.
///
/// ```
/// # use zeckon::expr::Expr;
/// let expr: Expr = "floor(10^20*phi)".parse()?;
/// assert_eq!(expr.int()?.to_string(), "161803398874989484820");
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Expr(Program);

impl Expr {
    /// Reads `text` in a `notation`, or else in the one that it shows.
    ///
    /// # Errors
    /// If it is no expression, or has two readings.
    pub fn parse(text: &str, notation: Option<Notation>) -> Result<Self> {
        Program::parse(text, notation).map(Self)
    }

    /// The value of `text`, where any real number is wanted. So `1,618` is refused, as its comma may be a decimal one.
    ///
    /// # Errors
    /// As [`Self::parse`] and [`Self::real`].
    pub fn parse_real(text: &str, notation: Option<Notation>) -> Result<Real> {
        refuse_decimal_comma(text)?;
        Self::parse(text, notation)?.real()
    }

    /// The value.
    ///
    /// # Errors
    /// If an operation is undefined, a value on the way has more digits than the limit, or the precision limit
    /// cannot settle a floor or a sign.
    pub fn real(&self) -> Result<Real> {
        let value = self.0.value()?;
        if let Some(variable) = value.variable().filter(|_| value.real().is_err()) {
            return Err(self
                .0
                .at_value(Error::syntax(format!("unknown name {}", crate::error::quote(&variable.name)))));
        }
        // The continued fractions [a] and [a; b] are spelled as a vector and a matrix are.
        let terms = value
            .rows()
            .filter(|rows| rows.len() == 2 && self.0.is_written_matrix())
            .map(|rows| rows.concat())
            .or_else(|| match value.view() {
                Ok(value::View::Vector(elements)) => elements.bracketed().map(|only| vec![only.clone()]),
                _ => None,
            });
        match terms.and_then(|terms| terms.iter().map(Value::as_int).collect::<Option<Vec<_>>>()).as_deref() {
            Some([a]) => Ok(a.clone().into()),
            Some([a, b]) if *b > 0 => Real::ratio(a * b + 1, b.clone()),
            _ => value.into_real().map_err(|error| self.0.at_value(error)),
        }
    }

    /// The value, which must be an integer.
    ///
    /// # Errors
    /// If it is not an integer, and as [`Self::real`].
    pub fn int(&self) -> Result<Int> {
        self.real()?.into_int().map_err(|error| self.0.at_value(error))
    }

    /// As [`Self::int`], without the copy of an expression that is one long number.
    ///
    /// # Errors
    /// As [`Self::int`].
    pub fn into_int(self) -> Result<Int> {
        match self.0.into_literal() {
            Ok(value) => context::max_digits().check(&value).map(|()| value),
            Err(program) => Self(program).int(),
        }
    }
}

impl FromStr for Expr {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}

/// The value of plain digits with or without a sign, which is nearly every input.
fn plain_integer(text: &str) -> Option<Int> {
    let trimmed = text::trim(text);
    let digits = trimmed.strip_prefix(['+', '-']).unwrap_or(trimmed).as_bytes();
    let magnitude =
        (!digits.is_empty() && leading_digits(digits) == digits.len()).then(|| Int::from_digits(digits))?;
    Some(if trimmed.starts_with('-') { -magnitude } else { magnitude })
}
