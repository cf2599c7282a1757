//! Finding a sequence from some of its terms: in the catalogue, as ⌊nα⌋, or as a short program.

mod constants;
mod hulls;
mod multiples;
mod programs;
mod recurrence;
mod shifted;
mod surds;
mod wythoff;

pub use multiples::{Fit, beatty_fits};
pub use programs::{Guess, GuessKind, guess_programs};
pub use shifted::beatty_slopes;

use super::compare::Comparer;
use super::{Entry, Row, catalogue};
use crate::sequence::Sequence;
use crate::{Int, Result};

/// How many terms of an entry may come before the first one given.
const MAX_SKIPPED: i64 = 100;
/// A candidate is tried on this many terms before it is tried on all.
const FIRST_FEW: usize = 200;

/// An entry of the catalogue that holds some given terms.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Match {
    /// The entry.
    pub entry: &'static Entry,
    /// The least index at which the terms start.
    pub index: i64,
}

/// The entries that hold `terms` in a row, at their start or up to 100 terms in. The earliest matches come first.
///
/// # Errors
/// If the work is cancelled.
///
/// ```
/// # use zeckon::oeis::{Terms, identify};
/// let matches = identify(&"4, 7, 11, 18, 29, 47".parse::<Terms>()?.values)?;
/// assert_eq!((matches[0].entry.name(), matches[0].index), ("Lucas numbers", 3));
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn identify(terms: &[Int]) -> Result<Vec<Match>> {
    let (rows, mut matches) = (rows_of(terms), Vec::new());
    for entry in catalogue() {
        let mut comparer = Comparer::new(&Sequence::from(entry));
        for index in entry.offset()..=entry.offset() + MAX_SKIPPED {
            if starts_at(&mut comparer, &rows, &index.into())? {
                matches.push(Match { entry, index });
                break;
            }
        }
    }
    matches.sort_by_key(|found| found.index - found.entry.offset());
    Ok(matches)
}

impl Match {
    /// Whether the entry gives `terms` when it is computed with no shortcuts. That is an independent route only if
    /// the entry [has a shortcut](Sequence::has_fast_path).
    ///
    /// # Errors
    /// If a term is past a limit.
    pub fn verify(&self, terms: &[Int]) -> Result<bool> {
        Comparer::new(&Sequence::from(self.entry).without_fast_paths())
            .confirms(&rows_of(terms), &self.index.into())
    }
}

/// The terms as rows with indices from 0.
fn rows_of(terms: &[Int]) -> Vec<Row> {
    terms.iter().enumerate().map(|(position, term)| Row::new(position.into(), term.clone(), 1)).collect()
}

fn starts_at(comparer: &mut Comparer, rows: &[Row], first: &Int) -> Result<bool> {
    let (few, rest) = rows.split_at(rows.len().min(FIRST_FEW));
    Ok(comparer.agrees(few, first)? && comparer.agrees(rest, first)?)
}
