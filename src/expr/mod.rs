//! Exact expressions and programs, in the syntax of PARI/GP.
//!
//! - [`Expr`] is a number, such as `floor(10^20*phi)`, and [`Formula`] is an integer that depends on `n`.
//! - [`Program`] may also print, and its value may be a vector or a string.
//! - [`Interpreter`] keeps definitions and variables from one program to the next.
//!
//! The manual's pages on expressions and programs describe the language. Errors carry the
//! [span](crate::Error::span) of the text at fault. Sizes are estimated before anything long is computed, so
//! `9^9^9^9` is refused at once.

pub(crate) mod automatic;
mod builtins;
mod eval;
mod expansion;
mod formula;
mod program;
mod resolve;
mod syntax;
pub(crate) mod tree;
mod value;
mod words;

use std::str::FromStr;

pub(crate) use builtins::Builtin;
pub(crate) use eval::{Evaluator, Machine, Route, Scope, run_setup, run_setup_by};
pub use formula::Formula;
pub use program::{Interpreter, Program};
pub use syntax::is_incomplete;
pub use value::Value;
pub(crate) use words::{BLOCK, Columns, WordFormula};

use crate::int::leading_digits;
use crate::real::Real;
use crate::{Error, Int, Result, context, text};

/// Which names a text may use without giving them a value, and which spellings it may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// Every name has a value.
    Closed,
    /// `n` is free.
    Formula,
    /// Any name is free.
    Statement,
    /// Any name is free, and C's casts, suffixes, precedences and `?:` are read. Unknown functions are left to the caller.
    C,
}

/// Parses `text` and resolves its names. The free variables are the parameters of [`tree::Tree::main`].
pub(crate) fn parse(text: &str, dialect: Dialect) -> Result<tree::Tree> {
    resolve::resolve(&syntax::Syntax::parse(text, dialect)?, dialect, &resolve::Earlier::default())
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
    /// The value.
    ///
    /// # Errors
    /// If an operation is undefined, a value on the way has more digits than the limit, or the precision limit
    /// cannot settle a floor or a sign.
    pub fn real(&self) -> Result<Real> {
        self.0.value()?.into_real().map_err(|error| self.0.at_value(error))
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
        text.parse().map(Self)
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
