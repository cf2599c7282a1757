//! Exactly where machine arithmetic gets a formula wrong, found without trying each n where that can be avoided.
//!
//! A [`Subject`] is a formula in n, a piece of code, or a number α that stands for ⌊nα⌋. An [`Analysis`] sets it against one
//! [`Arithmetic`], and finds, counts and explains its failures. [`Study`] is the part of that for ⌊nα⌋ and n ≥ 1,
//! where every answer has a closed form. [`needed`] finds the least precision for a range, and [`shift()`] the least
//! integer multiplier. No answer depends on the platform's math library.
//!
//! ```
//! use zeckon::precision::{Analysis, Format, Study};
//! use zeckon::{Int, real::Real};
//!
//! let study = Study::new(&Real::phi(), &Format::F64.into())?;
//! assert_eq!(study.count(&1.into(), &Int::from(10).pow(12)?)?, 93_930_144);
//!
//! let analysis = Analysis::new(&"floor(n/phi)".parse()?, &Format::F64.into())?;
//! assert_eq!(analysis.first(&1.into(), None)?.complete()?.unwrap().n, 267_914_296);
//! # Ok::<(), zeckon::Error>(())
//! ```

mod alpha;
mod analysis;
mod binet;
mod formula;
mod library;
mod needed;
mod offset;
mod product;
mod shift;
mod subject;
mod verify;

use std::cmp::Ordering;
use std::fmt;

pub use analysis::Analysis;
pub use binet::{Binet, Rounded, binet};
pub use formula::Language;
pub use library::SafeRange;
pub use needed::{Needed, RequiredPrecision, ShortestConstant, needed};
pub use product::Study;
pub use shift::{Shift, shift, verify_shift};
pub use subject::{Lookalike, Subject};

pub use crate::float::Format;
use crate::real::Real;
use crate::{Error, Int, Result};

/// The most places that [`Arithmetic::Decimals`] may keep.
pub const MAX_DECIMALS: u32 = 2500;

/// Studies stay within n ≤ 10^`MAX_EXPONENT`, and take an α of zero or between 10^−`MAX_EXPONENT` and
/// 10^`MAX_EXPONENT` in size.
pub const MAX_EXPONENT: u64 = 3000;

/// A way of computing ⌊nα⌋, or another formula.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Arithmetic {
    /// α, n and their product are each rounded to nearest, ties to even. Then comes the floor.
    /// In a formula, each literal, constant, operation and function is rounded once.
    /// In code, the format takes the place of the widest floating type.
    Float(Format),
    /// α is cut toward zero after this many decimal places. The product is exact.
    /// In a formula, each part that does not depend on n is cut, and the rest is exact.
    Decimals(u32),
    /// This constant takes the place of α. The product is exact.
    Constant(Real),
    /// This constant takes the place of α, and is then treated as by [`Self::Float`].
    RoundedConstant(Real, Format),
    /// Nothing is rounded, except where a formula says so, as with `f32(x)`.
    Exact,
}

impl Arithmetic {
    /// The format that operations are rounded to, if there is one.
    pub fn format(&self) -> Option<Format> {
        match *self {
            Self::Float(format) | Self::RoundedConstant(_, format) => Some(format),
            Self::Decimals(_) | Self::Constant(_) | Self::Exact => None,
        }
    }
}

impl From<Format> for Arithmetic {
    fn from(format: Format) -> Self {
        Self::Float(format)
    }
}

/// What an arithmetic gives for a whole number.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Computed {
    /// A number.
    Finite(Int),
    /// +∞: a step overflowed. It prints as `inf`.
    Infinity,
    /// −∞: a step overflowed. It prints as `-inf`.
    NegativeInfinity,
    /// A step was undefined, as when n overflowed and α was rounded to zero. It prints as `nan`.
    NotANumber,
    /// C leaves the behaviour undefined, as after a signed overflow. It prints as `undefined`.
    Undefined,
    /// The code throws an exception. It prints as `exception`.
    Exception,
}

impl Computed {
    /// An infinity or NaN.
    fn special(value: f64) -> Self {
        match value {
            f64::INFINITY => Self::Infinity,
            f64::NEG_INFINITY => Self::NegativeInfinity,
            _ => Self::NotANumber,
        }
    }

    fn is(&self, exact: &Int) -> bool {
        matches!(self, Self::Finite(value) if value == exact)
    }
}

impl fmt::Display for Computed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(value) => value.fmt(f),
            Self::Infinity => f.pad("inf"),
            Self::NegativeInfinity => f.pad("-inf"),
            Self::NotANumber => f.pad("nan"),
            Self::Undefined => f.pad("undefined"),
            Self::Exception => f.pad("exception"),
        }
    }
}

/// An n that an arithmetic gets wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// Where it goes wrong.
    pub n: Int,
    /// The true value there.
    pub exact: Int,
    /// What the arithmetic gives.
    pub computed: Computed,
}

/// One operation of a formula, as an arithmetic computed it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The part of the formula whose value this is.
    pub text: String,
    /// That value, or else the infinity or NaN that took its place.
    pub value: Result<Real, Computed>,
    /// How the value compares with the exact result of this one operation: `Greater` if it was rounded up.
    pub direction: Ordering,
    /// Whether it differs from that result because an integer type could not hold it.
    pub overflows: bool,
}

/// The answer for a range of n, or for as much of it as could be searched.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use]
pub struct Outcome<T> {
    /// The answer for the part that was searched.
    pub value: T,
    /// Where and why the search stopped, if that was before the end of the range.
    pub stopped: Option<Stopped>,
}

/// The end of a search that met a limit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stopped {
    /// The answer is exact from the start of the range to this n.
    pub checked_to: Int,
    /// The limit, such as the context's timeout, or what could not be decided.
    pub cause: Error,
}

impl Stopped {
    /// The cause, with how far the search came.
    pub fn into_error(self) -> Error {
        self.cause.within(&format!("searched up to n = {} only", self.checked_to.brief()), false)
    }
}

impl<T> Outcome<T> {
    /// The answer for the whole range.
    ///
    /// # Errors
    /// If the search stopped early. The message says how far it came.
    pub fn complete(self) -> Result<T> {
        self.stopped.map_or(Ok(self.value), |stopped| Err(stopped.into_error()))
    }
}
