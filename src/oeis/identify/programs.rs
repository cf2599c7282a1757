//! Short programs that give some terms.
//!
//! Enough constants fit any terms, so each kind of program is offered only if the terms single its constants out.
//! The module of each kind has the rule.

use std::fmt;

use super::super::Row;
use super::super::compare::Comparer;
use super::{recurrence, rows_of, shifted, starts_at, wythoff};
use crate::rational::sum_text;
use crate::sequence::Sequence;
use crate::{Int, Rational, Result, context};

/// The word of a slope that is near a fraction has that fraction's period for long. So such a period counts only with
/// this many terms for each of its places.
pub(super) const TERMS_PER_PERIOD: usize = 60;

/// The shape of a [`Guess`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GuessKind {
    /// ⌊nα + β⌋.
    Beatty,
    /// The differences of ⌊nα + β⌋, perhaps written with two other letters.
    DifferenceWord,
    /// p·A(n) + q·n + r, where A is the lower Wythoff sequence, perhaps with a shift of n.
    Wythoff,
    /// A linear recurrence with constant integer coefficients.
    Recurrence,
}

impl GuessKind {
    /// A word for it in lower case. `Display` gives a phrase.
    pub fn name(self) -> &'static str {
        match self {
            Self::Beatty => "beatty",
            Self::DifferenceWord => "word",
            Self::Wythoff => "wythoff",
            Self::Recurrence => "recurrence",
        }
    }
}

impl fmt::Display for GuessKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Beatty => "Beatty sequence",
            Self::DifferenceWord => "difference word",
            Self::Wythoff => "Wythoff combination",
            Self::Recurrence => "linear recurrence",
        })
    }
}

/// A program that gives all the terms it was guessed from. Whether it gives the later ones is a conjecture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Guess {
    /// Its shape.
    pub kind: GuessKind,
    /// Its text, which parses as a [`Sequence`].
    pub program: String,
    /// The index of the first term.
    pub first: Int,
    /// How many of the terms could be left off the end, with the program still singled out.
    pub spare: usize,
    /// About one slope in this many fits as closely a constant that is as simple. A recurrence has no slope.
    pub odds: Option<u64>,
    /// The open interval of the α that give the terms with some β, for a Beatty sequence or a difference word.
    pub alphas: Option<[Rational; 2]>,
    /// Whether it has no irrational constant, and so satisfies a recurrence.
    pub(super) is_rational: bool,
}

impl Guess {
    /// Whether the program's text, evaluated with no shortcuts, gives `terms`.
    ///
    /// # Errors
    /// If the program fails, or passes a limit.
    pub fn verify(&self, terms: &[Int]) -> Result<bool> {
        let sequence = self.program.parse::<Sequence>()?.without_fast_paths();
        Comparer::new(&sequence).confirms(&rows_of(terms), &self.first)
    }
}

/// The simplest program of each kind that gives `terms` from the index `first` on, if the terms support one.
///
/// Takes about linear time.
///
/// # Errors
/// If the work is cancelled.
///
/// ```
/// # use zeckon::oeis::{Terms, guess_programs};
/// let guesses = guess_programs(&"3, 8, 11, 16, 21, 24, 29, 32, 37, 42".parse::<Terms>()?.values, &1.into())?;
/// assert_eq!(guesses[0].program, "2*A(n) + n");
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn guess_programs(terms: &[Int], first: &Int) -> Result<Vec<Guess>> {
    let given = Given { terms, first, rows: rows_of(terms) };
    let mut guesses = Vec::new();
    for guess in [wythoff::guess, shifted::guess_sequence, shifted::guess_word] {
        guesses.extend(guess(&given));
        context::check()?;
    }
    // The first terms of a Beatty sequence satisfy recurrences that the later ones break.
    if guesses.iter().all(|guess| guess.is_rational) {
        guesses.extend(recurrence::guess(&given)?);
    }
    Ok(guesses)
}

/// The terms that a program is wanted for.
pub(super) struct Given<'a> {
    pub terms: &'a [Int],
    pub first: &'a Int,
    rows: Vec<Row>,
}

impl Given<'_> {
    /// Whether a program gives every term. This is exact, and decides on what floats have suggested.
    ///
    /// Cancelled work counts as false, so [`guess_programs`] checks for that after each kind of guess.
    pub fn follow(&self, program: &str) -> bool {
        program.parse().is_ok_and(|sequence| {
            starts_at(&mut Comparer::new(&sequence), &self.rows, self.first).unwrap_or(false)
        })
    }

    pub fn guess(&self, kind: GuessKind, program: String, spare: usize, chance: Option<f64>) -> Guess {
        // One digit is all that the estimate has.
        let rounded = |odds: u64| odds - odds % 10u64.pow(odds.max(1).ilog10());
        Guess {
            kind,
            program,
            first: self.first.clone(),
            spare,
            odds: chance.map(|chance| rounded((1.0 / chance).round() as u64)),
            alphas: None,
            is_rational: kind == GuessKind::Recurrence,
        }
    }

    pub fn differences(&self) -> impl Iterator<Item = Int> + Clone {
        self.terms.windows(2).map(|pair| &pair[1] - &pair[0])
    }
}

/// `n`, `n+1` or `n-1/2`.
pub(super) fn n_plus(shift: impl Into<Rational>) -> String {
    sum_text([(1.into(), "n"), (shift.into(), "")]).replace(' ', "")
}
