//! The Wythoff array: each row grows by the Fibonacci rule, and every positive integer occurs once.

use crate::{Int, Result, context, fibonacci, golden};

/// Which of the two Wythoff sequences holds a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// A(k) = ⌊kφ⌋.
    Lower,
    /// B(k) = ⌊kφ⌋ + k.
    Upper,
}

impl Side {
    /// `"lower"` or `"upper"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lower => "lower",
            Self::Upper => "upper",
        }
    }
}

/// The place of a positive integer in the losing pairs and in the array.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// Whether it is the lower or the upper number of its pair.
    pub side: Side,
    /// The index k of its pair.
    pub index: Int,
    /// The other number of its pair.
    pub partner: Int,
    /// Its row of the array, counted from 1.
    pub row: Int,
    /// Its column of the array, counted from 1.
    pub column: u64,
}

/// The pair and the cell of the array that hold `n`.
///
/// Takes O(M(d)) time and O(d) memory for a d-digit `n`.
///
/// # Errors
/// If `n` is below 1.
///
/// ```
/// # use zeckon::{games::wythoff::{self, Side}, Int};
/// let place = wythoff::locate(&Int::from(26))?;
/// assert_eq!((place.side, place.index, place.partner), (Side::Upper, 10.into(), 16.into()));
/// assert_eq!((place.row, place.column), (3.into(), 4));
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn locate(n: &Int) -> Result<Location> {
    n.require_at_least(1, "the number to locate")?;
    let column = golden::least_index(n).map_or(1, |k| k - 1);
    let [_, previous] = golden::floors(n);
    // `previous` comes before n in its row. The Fibonacci rule, run backwards, leads from them to row − 1.
    let (f, f_next) = fibonacci::pair(column);
    let signed = f * n - f_next * &previous;
    Ok(if column % 2 == 1 {
        Location { side: Side::Lower, partner: n + &previous, index: previous, row: signed + 1, column }
    } else {
        Location { side: Side::Upper, index: n - &previous, partner: previous, row: -signed + 1, column }
    })
}

/// The entry of the Wythoff array, ⌊rφ⌋·F(c + 1) + (r − 1)·F(c). Rows and columns count from 1.
///
/// Takes O(M(d)) time and O(d) memory for a d-digit entry.
///
/// # Errors
/// If `row` or `column` is below 1, or the entry would pass the limit on digits.
///
/// ```
/// # use zeckon::{games::wythoff, Int};
/// assert_eq!(wythoff::array(&Int::from(3), &Int::from(4))?, 26);
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn array(row: &Int, column: &Int) -> Result<Int> {
    row.require_at_least(1, "the row")?;
    column.require_at_least(1, "the column")?;
    // The entry is at least row·φ^(column − 1).
    context::max_digits().check_estimate(row.log10() + (column.approx() - 1.0) * fibonacci::LOG10_PHI)?;
    let column = u64::try_from(column)?;
    let (f, f_next) = fibonacci::pair(column);
    Ok(golden::floor_times_phi(row) * f_next + (row - 1) * f)
}
