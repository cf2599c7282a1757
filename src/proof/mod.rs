//! Decides statements about all natural numbers, with finite automata or linear recurrences.
//!
//! A [`Statement`] is a program whose value is true or false. It may use sums, comparisons, multiples and quotients by
//! constants of one quadratic field, their floors, some functions of digits, and `forall` and `exists`. The manual's
//! page on proofs has the full list.
//!
//! ```
//! # use zeckon::proof;
//! assert!(proof::prove("forall(n, n >= 1 => A(A(n)) == B(n) - 1)")?.is_true());
//!
//! let verdict = proof::prove("n >= 1 => A(n + 10946) == A(n) + 17711")?;
//! assert_eq!(verdict.counterexample(), Some(&[("n".to_owned(), 17711.into())][..]));
//! # Ok::<(), zeckon::Error>(())
//! ```

mod automaton;
mod export;
mod load;

use std::fmt;
use std::str::FromStr;

pub use automaton::Automaton;
pub use load::load;

pub use crate::numeration::DigitSystem;

use crate::expr::automatic::statement::Claim;
use crate::expr::recurrence::Work;
use crate::expr::tree::Tree;
use crate::expr::{Goal, Notation, parse};
use crate::{Error, Int, Result};

/// Parses `text` as a [`Statement`], and [proves](Statement::prove) or refutes it.
///
/// # Errors
/// If it is no program, and as [`Statement::prove`].
pub fn prove(text: &str) -> Result<Verdict> {
    text.parse::<Statement>()?.prove()
}

/// A program that states something. Its free variables range over the integers from 0.
#[derive(Debug)]
pub struct Statement(Tree);

impl FromStr for Statement {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}

impl Statement {
    /// Reads `text` in a `notation`, or else in the one that it shows.
    ///
    /// # Errors
    /// If it is no program, or has two readings.
    pub fn parse(text: &str, notation: Option<Notation>) -> Result<Self> {
        parse(text, notation, Goal::Statement).map(Self)
    }

    /// Decides whether the statement is true for all values of its free variables.
    ///
    /// The time and memory follow the number of states. That grows with the square of the coefficients, and can grow
    /// exponentially with each quantifier. A statement that neither automata nor linear recurrences decide is still
    /// refuted if a short search finds a counterexample.
    ///
    /// # Errors
    /// [`Domain`](crate::ErrorKind::Domain), with the span of the term, if neither method follows a term or it has no
    /// value somewhere. [`Limit`](crate::ErrorKind::Limit) if the automata pass the context's limit on memory.
    pub fn prove(&self) -> Result<Verdict> {
        self.prove_in(None)
    }

    /// As [`Self::prove`], with automata that read this `numeration`. Without one, it is found from the statement.
    ///
    /// # Errors
    /// If the statement needs another numeration, and as [`Self::prove`].
    pub fn prove_in(&self, numeration: Option<DigitSystem>) -> Result<Verdict> {
        self.0.with_stack(|| {
            let mut claim = Claim::new(&self.0)?.with_outer_quantifiers();
            claim.numeration = numeration;
            Ok(match claim.refute()? {
                (None, work) => Verdict { counterexample: None, is_checked: false, work },
                (Some(refutation), _) => Verdict {
                    work: None,
                    counterexample: Some(claim.names().into_iter().zip(refutation.values).collect()),
                    is_checked: refutation.is_checked,
                },
            })
        })
    }

    /// Checks `verdict` without automata: by evaluating the statement at the counterexample, and at small values for
    /// about a second. The answer is `None` if evaluation settles no case, as with a `forall` inside that has no bound.
    ///
    /// # Errors
    /// If the statement's definitions fail, or the work is stopped.
    pub fn verify(&self, verdict: &Verdict) -> Result<Option<bool>> {
        let values = verdict.counterexample.as_ref();
        let values: Option<Vec<Int>> =
            values.map(|pairs| pairs.iter().map(|(_, value)| value.clone()).collect());
        self.0.with_stack(|| Claim::new(&self.0)?.with_outer_quantifiers().agrees(values.as_deref()))
    }

    /// The minimal automaton that accepts the values of the free variables for which the statement is true.
    ///
    /// If the statement has a few values other than 0 and 1, this is its word automaton. Without a `numeration`, it
    /// reads the one that the statement needs, or else base 2.
    ///
    /// # Errors
    /// If the statement needs another numeration, and as [`Self::prove`].
    pub fn automaton(&self, numeration: Option<DigitSystem>) -> Result<Automaton> {
        self.0.with_stack(|| {
            let mut claim = Claim::new(&self.0)?.sorted();
            claim.numeration = numeration;
            Automaton::new(claim.names(), claim.table()?)
        })
    }

    /// Compares `automaton` with plain evaluation at small values, as [`Self::verify`] does a verdict.
    ///
    /// # Errors
    /// If the automaton reads another number of variables, and as [`Self::verify`].
    pub fn verify_automaton(&self, automaton: &Automaton) -> Result<Option<bool>> {
        self.0.with_stack(|| {
            let claim = Claim::new(&self.0)?.sorted();
            claim.agrees_with(automaton.table_for(claim.names().len())?)
        })
    }
}

/// Whether a [`Statement`] is true, and its least counterexample if it is not.
///
/// It is displayed as `true`, `false`, or `false at x = 2, y = 2`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// It is empty if the statement is false and has no outer variables.
    counterexample: Option<Vec<(String, Int)>>,
    is_checked: bool,
    work: Option<Work>,
}

impl Verdict {
    /// Whether the statement is proved.
    pub fn is_true(&self) -> bool {
        self.counterexample.is_none()
    }

    /// The names and values of the free variables and of those of the leading `forall`s, if they make the statement
    /// false. Their largest value is the least possible, and of such counterexamples this is the first in
    /// lexicographic order.
    pub fn counterexample(&self) -> Option<&[(String, Int)]> {
        self.counterexample.as_deref().filter(|values| !values.is_empty())
    }

    /// Why the statement is true, if it rests on linear recurrences.
    pub fn reason(&self) -> Option<String> {
        let Work { order, values, period, has_dominant_root } = self.work?;
        let parts = [
            (order > 0).then(|| format!("its terms have linear recurrences of order at most {order}")),
            (period > 0).then(|| format!("its remainders repeat after at most {period} terms")),
            has_dominant_root.then(|| "the greatest root decides each sign from some index on".to_owned()),
            (values > 0).then(|| {
                format!("{values} {} checked", if values == 1 { "value was" } else { "values were" })
            }),
        ];
        Some(parts.into_iter().flatten().collect::<Vec<_>>().join(", and "))
            .filter(|reason| !reason.is_empty())
    }

    /// Whether the statement is false, and an evaluation that uses no automaton has confirmed that.
    pub fn is_checked(&self) -> bool {
        self.is_checked
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.is_true())?;
        for (index, (name, value)) in self.counterexample.iter().flatten().enumerate() {
            write!(f, "{} {name} = {value}", if index == 0 { " at" } else { "," })?;
        }
        Ok(())
    }
}
