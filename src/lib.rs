//! Exact arithmetic for the mathematics of the golden ratio, on numbers of millions of digits.
//!
//! ```
//! use zeckon::{Int, games::wythoff, numeration::Zeckendorf};
//!
//! let k = Int::from(10).pow(20)?;
//! assert_eq!(wythoff::pair(&k)?.lower.to_string(), "161803398874989484820");
//! assert_eq!(Zeckendorf::encode(&Int::from(100))?.to_string(), "1000010100");
//!
//! // `Int` converts to and from `num_bigint::BigInt`.
//! assert_eq!(Int::from(num_bigint::BigInt::from(&k)), k);
//! # Ok::<(), zeckon::Error>(())
//! ```
//!
//! Every answer is exact, or it is an [`Error`]. Nothing here prints or exits. A [`Context`] sets limits
//! and threads, and cancels long work. In the costs that functions state, M(n) is that of one product of n digits, O(n log n).
//!
//! # Features
//!
//! - `cli`, on by default, builds the `zeckon` program. Turn it off for the library alone.
//! - `gmp` adds conversions for `rug::Integer`. It needs m4 and a C compiler, and links code under the LGPL.
//! - `plots` draws the board of a game as SVG.
//! - `serde` implements `Serialize` and `Deserialize` for numbers and answers.

mod automata;
mod ball;
pub mod beatty;
mod bisection;
mod catalogue;
mod context;
pub mod continued_fraction;
pub mod digraph;
mod error;
pub mod expr;
pub mod fibonacci;
mod float;
pub mod games;
mod golden;
mod int;
pub mod limits;
mod line;
mod linear;
mod logic;
pub mod numeration;
pub mod oeis;
mod parallel;
mod polynomial;
pub mod precision;
mod primes;
pub mod proof;
#[cfg(feature = "python")]
mod python;
mod rational;
pub mod real;
pub mod recurrence;
pub mod rules;
pub mod sequence;
mod simd;
#[cfg(test)]
mod testing;
pub mod text;
mod verified;

pub use context::{Context, Progress};
pub use error::{Error, ErrorKind, Result, Setting};
pub use int::Int;
pub use rational::Rational;
pub use verified::Verified;

/// Makes the README's Rust example a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// The values of the library can be sent to other threads and shared between them.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Context, Error, Int, Rational, real::Real, continued_fraction::ContinuedFraction)>();
    is_shareable::<(expr::Expr, expr::Formula, expr::Program, expr::Value, expr::Interpreter)>();
    is_shareable::<(sequence::Sequence, numeration::Zeckendorf, digraph::Digraph, precision::Study)>();
};
