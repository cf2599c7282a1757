//! Grundy values, from a table that is filled by the rules of the game.

use fixedbitset::FixedBitSet;

use super::Rules;
use crate::games::table_index;
use crate::{Int, Result, context};

/// The Grundy values of a board, which grows to hold the positions that are asked for.
///
/// No formula for them is known. In misère play, two empty piles have the value 1: the losing positions are
/// still the zeros, but such values do not add up over sums of games.
///
/// ```
/// # use zeckon::games::wythoff::{GrundyTable, Rules};
/// let mut table = GrundyTable::new(Rules::default());
/// assert_eq!(table.value(&5.into(), &8.into())?, 2);
/// assert_eq!(table.value(&5.into(), &3.into())?, 0);
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GrundyTable {
    rules: Rules,
    /// Indexed by the smaller pile, then the larger. A value is at most their sum plus 1.
    rows: Vec<Vec<u16>>,
}

impl GrundyTable {
    /// The largest pile that a table can hold.
    pub const MAX_PILE: usize = 5000;

    /// An empty table.
    pub fn new(rules: Rules) -> Self {
        Self { rules, rows: Vec::new() }
    }

    /// The Grundy value of piles of `x` and `y`.
    ///
    /// Filling the board takes O(xy·(x + y)/64) time and O((x + y)²) memory. Later questions within it are free.
    ///
    /// # Errors
    /// If a pile is negative or above [`Self::MAX_PILE`].
    pub fn value(&mut self, x: &Int, y: &Int) -> Result<u32> {
        self.value_at(table_index(x.min(y), Self::MAX_PILE)?, table_index(x.max(y), Self::MAX_PILE)?)
    }

    pub(super) fn value_at(&mut self, x: usize, y: usize) -> Result<u32> {
        let (x, y) = (x.min(y), x.max(y));
        if y > Self::MAX_PILE {
            return self.value(&x.into(), &y.into());
        }
        let (height, width) = (self.rows.len(), self.rows.first().map_or(0, Vec::len));
        if x >= height || y >= width {
            // Doubling keeps a run of growing questions within a constant factor of the last.
            let grown = |have: usize, pile| {
                if pile < have { have } else { (2 * have).clamp(pile + 1, Self::MAX_PILE + 1) }
            };
            let height = grown(height, x);
            self.rows = fill(&self.rules, height, grown(width, y).max(height))?;
        }
        Ok(self.rows[x][y].into())
    }
}

const WORD: usize = usize::BITS as usize;

/// Adds the members of two sets that hold nothing above `most`.
fn add_all(values: &mut FixedBitSet, [first, second]: [&FixedBitSet; 2], most: usize) {
    let sources = first.as_slice().iter().zip(second.as_slice());
    for (word, (first, second)) in values.as_mut_slice()[..=most / WORD].iter_mut().zip(sources) {
        *word |= first | second;
    }
}

/// The least value that is in none of the sets.
fn mex(sets: [&FixedBitSet; 3]) -> u16 {
    let [first, second, third] = sets.map(FixedBitSet::as_slice);
    let words = first.iter().zip(second).zip(third).map(|((a, b), c)| a | b | c);
    let (full, word) = words.enumerate().find(|&(_, word)| word != usize::MAX).unwrap_or_default();
    (WORD * full) as u16 + word.trailing_ones() as u16
}

/// The values of a board no higher than it is wide. Those below the diagonal are copied from above it.
///
/// The moves on both piles from (x, y) reach all that those from (x − 1, y − 1) do, and also the last a cells of
/// row x − 1 and of column y − 1. No value occurs twice in a row or a column, so the values of each of these two
/// windows can be kept as a set while it slides.
fn fill(rules: &Rules, height: usize, width: usize) -> Result<Vec<Vec<u16>>> {
    let a = rules.width(width);
    let empty = FixedBitSet::with_capacity(height + width + 1);
    let (mut columns, mut diagonals) = (vec![empty.clone(); width], vec![empty.clone(); width]);
    let mut column_windows = vec![empty.clone(); if a > 1 { width } else { 0 }];
    let mut rows: Vec<Vec<u16>> = Vec::with_capacity(height);
    for x in 0..height {
        context::check()?;
        context::report(x as u64, Some(height as u64), "rows");
        let mut row: Vec<u16> = Vec::with_capacity(width);
        row.extend(rows.iter().map(|above| above[x]));
        let (mut in_row, mut row_window) = (columns[x].clone(), empty.clone());
        let above = rows.last();
        if let Some(above) = above {
            above[x.saturating_sub(a)..x].iter().for_each(|&value| row_window.insert(value.into()));
        }
        for y in x..width {
            let diagonal = &mut diagonals[y - x];
            match above {
                Some(above) if a == 1 => diagonal.insert(above[y - 1].into()),
                Some(above) => {
                    let column_window = &mut column_windows[y - 1];
                    column_window.insert(above[y - 1].into());
                    if x > a {
                        column_window.remove(rows[x - 1 - a][y - 1].into());
                    }
                    add_all(diagonal, [&row_window, column_window], x + y);
                    row_window.insert(above[y].into());
                    if y >= a {
                        row_window.remove(above[y - a].into());
                    }
                }
                None => {}
            }
            let value = if y == 0 { rules.misere.into() } else { mex([&in_row, &columns[y], diagonal]) };
            in_row.insert(value.into());
            columns[y].insert(value.into());
            row.push(value);
        }
        rows.push(row);
    }
    Ok(rows)
}
