//! First-order formulas over the natural numbers, and the automata that decide them.
//!
//! A [`Builder`] makes formulas from linear forms, and a [`Compiler`] turns a formula into the automaton that accepts
//! the digits of its solutions. All numbers of one formula are written in one [`DigitSystem`]. That of a
//! quadratic field Q(γ) allows irrational coefficients.
//!
//! Every integer term is a [`Linear`] form in variables x and in their multiples ⌊γx⌋. What is not linear, such as a
//! quotient or a choice between two terms, becomes an *auxiliary variable* with a formula that defines it. A comparison
//! quantifies the auxiliary variables that it needs, so only the user's variables are free in it.
//!
//! A sum is reduced to counts of solutions: a value v is the number of t with t < v.

mod builder;
mod comparison;
mod compile;
mod constraint;
mod counting;
mod guess;
mod linear;
mod members;

mod pattern;
mod quadratic;
mod sum;
mod table;
mod terms;
#[cfg(test)]
mod tests;
pub(crate) mod walnut;

pub(crate) use builder::{Builder, Formula};
pub(crate) use compile::{Compiler, Relation};
pub(crate) use counting::Counts;
pub(crate) use guess::{MOST_TRACKS, Sample, Teacher, Tuple, learn};
pub(crate) use linear::{Linear, Var};
pub(crate) use members::Members;
pub(crate) use pattern::{BitOperation, Statistic};
pub(crate) use quadratic::Quadratic;
pub(crate) use sum::Polynomial;
pub(crate) use table::Table;

use crate::automata::Alphabet;
use crate::numeration::DigitSystem;

fn alphabet(numeration: &DigitSystem) -> Alphabet {
    Alphabet { max_digit: numeration.max_digit(), period: numeration.period() }
}
