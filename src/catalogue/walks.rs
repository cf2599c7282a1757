//! Terms of the catalogue that are cheapest in order, since each builds on the work for those before it.

use super::{Walker, antidiagonal_cell};
use crate::games::nim;
use crate::games::wythoff::{GrundyTable, Rules};
use crate::golden::floor_times_phi;
use crate::numeration::Zeckendorf;
use crate::real::Real;
use crate::{Error, Int, Result, beatty, context, fibonacci};

pub(super) const LAST_GRUNDY_PILE: u64 = GrundyTable::MAX_PILE as u64;
/// The end of the last antidiagonal that lies wholly on the board.
pub(super) const LAST_GRUNDY_CELL: u64 = (LAST_GRUNDY_PILE + 1) * (LAST_GRUNDY_PILE + 2) / 2 - 1;
pub(super) const LAST_SUBTRACTION_PILE: u64 = 10_000_000;
/// The most losing piles that are passed over to reach the first one wanted.
const MAX_SKIPPED_PILES: usize = 500_000;
/// The most digits in an index of a sequence that counts all Zeckendorf terms below a number.
const MAX_COUNTED_DIGITS: u64 = 20_000;

pub(super) fn grundy_board() -> Walker {
    let mut table = GrundyTable::new(Rules::default());
    Box::new(move |n| {
        let (row, column) = antidiagonal_cell(n);
        Ok(table.value(&(row - 1), &(column - 1))?.into())
    })
}

pub(super) fn grundy_diagonal() -> Walker {
    let mut table = GrundyTable::new(Rules::default());
    Box::new(move |n| Ok(table.value(n, n)?.into()))
}

/// In the rows up to 3, G(row, n) − n has period 6 from n = 8 on.
///
/// It lies between −2·row and row, so it is fixed by the last 3·row columns of the rows up to this one. Once
/// those repeat, they do so for ever, and the tests see them repeat.
pub(super) fn grundy_row(row: u32) -> Walker {
    let mut table = GrundyTable::new(Rules::default());
    Box::new(move |n| {
        let near = if *n < 8 { n.clone() } else { (n - 8).floor_mod(&6.into()) + 8 };
        Ok(n - &near + Int::from(table.value(&row.into(), &near)?))
    })
}

/// A pile loses if no Fibonacci number leads from it to a losing one.
pub(super) fn subtraction_game() -> Walker {
    // Bit p says that pile p has a winning move. Each losing pile marks those up to the end of the sieve.
    let (mut winning, mut losing) = (Vec::<u64>::new(), Vec::<u32>::new());
    let mut pile = 0;
    let mark = |winning: &mut [u64], pile: usize| {
        let end = 64 * winning.len();
        let above = fibonacci::SMALL[2..].iter().map(|&take| pile + take as usize);
        above.take_while(|&above| above < end).for_each(|above| winning[above / 64] |= 1 << (above % 64));
    };
    Box::new(move |n| {
        let n = usize::try_from(n)?;
        while losing.len() <= n {
            if pile == 64 * winning.len() {
                winning.resize(2 * winning.len() + 1, 0);
                losing.iter().for_each(|&below| mark(&mut winning, below as usize));
            }
            if winning[pile / 64] >> (pile % 64) & 1 == 0 {
                losing.push(pile as u32);
                mark(&mut winning, pile);
            }
            pile += 1;
        }
        Ok(losing[n].into())
    })
}

pub(super) fn losing_piles(factor: u32) -> Walker {
    let rules = nim::Rules::with_factor(factor.into(), 1.into()).expect("the factor is at least 1");
    let (mut piles, mut next) = (rules.losing_piles(), Int::ZERO);
    Box::new(move |n| {
        if *n < next {
            (piles, next) = (rules.losing_piles(), Int::ZERO);
        }
        let skipped = usize::try_from(&(n - &next)).ok().filter(|&skipped| skipped <= MAX_SKIPPED_PILES);
        let skipped = skipped.ok_or_else(|| {
            Error::limit(format!(
                "each losing pile comes from those before it, and at most {MAX_SKIPPED_PILES} can be passed over"
            ))
        })?;
        next = n + 1;
        Ok(piles.nth(skipped).expect("the losing piles never end"))
    })
}

pub(super) fn phi_digits() -> Walker {
    let mut digits = Vec::new();
    Box::new(move |n| {
        context::max_digits().check_estimate(n.approx())?;
        let n = u64::try_from(n)?;
        if n > digits.len() as u64 {
            // The spare digits keep a whole table within a constant factor of its last term's cost.
            let places = (n + 1000).max(2 * digits.len() as u64).min(context::max_digits().get()).max(n);
            digits = floor_times_phi(&Int::power_of_ten(places)).to_string().into_bytes();
        }
        Ok(u32::from(digits[n as usize - 1] - b'0').into())
    })
}

/// Partial sums of `term`, which start from `sum` after a jump.
fn partial_sums(sum: fn(&Int) -> Result<Int>, term: fn(&Int) -> Result<Int>) -> Walker {
    let (mut last, mut total) = (Int::ZERO, Int::ZERO);
    Box::new(move |n| {
        total = if n - &last == 1 { &total + term(n)? } else { sum(n)? };
        last = n.clone();
        Ok(total.clone())
    })
}

pub(super) fn wythoff_sums() -> Walker {
    partial_sums(|n| beatty::sum(&Real::phi(), n), |n| Ok(floor_times_phi(n)))
}

pub(super) fn weight_sums() -> Walker {
    let sum = |n: &Int| {
        let end = n + 1;
        Ok(TermCount::largest(&end, |count| count.number <= end)?.terms_below)
    };
    partial_sums(sum, |n| Ok(Zeckendorf::encode(n)?.weight().into()))
}

/// The Zeckendorf terms of 1, 2, 3, … in one list, after a 0 for zero.
pub(super) fn summands(largest_first: bool) -> Walker {
    // The terms of `count.number`, which have the indices after `count.terms_below`.
    let (mut count, mut terms) = (TermCount::default(), Vec::new());
    Box::new(move |n| {
        if n.is_zero() {
            return Ok(Int::ZERO);
        }
        let end = &count.terms_below + Int::from(terms.len());
        if *n <= count.terms_below || *n > end {
            count = if n - &end == 1 {
                TermCount { number: &count.number + 1, terms_below: end }
            } else {
                TermCount::largest(n, |count| count.terms_below < *n)?
            };
            terms = Zeckendorf::encode(&count.number)?.terms().collect();
            if !largest_first {
                terms.reverse();
            }
        }
        Ok(terms[usize::try_from(&(n - &count.terms_below))? - 1].clone())
    })
}

/// A number, and how many Zeckendorf terms all numbers below it have together.
#[derive(Default)]
struct TermCount {
    number: Int,
    terms_below: Int,
}

impl TermCount {
    /// The largest that `fits`, found digit by digit. It is known to be at most `bound`.
    ///
    /// The numbers below F(k) have T(k) terms, where T(2) = 0, T(3) = 1 and T(k + 2) = T(k + 1) + T(k) + F(k).
    /// So setting the digit F(k) after j higher ones passes T(k) + j·F(k) terms. The digit after a 1 never fits,
    /// since the two together would be the higher digit that did not.
    fn largest(bound: &Int, fits: impl Fn(&Self) -> bool) -> Result<Self> {
        if (bound - 1).decimal_len() > MAX_COUNTED_DIGITS {
            return Err(Error::limit(format!(
                "an index of this sequence can have at most {MAX_COUNTED_DIGITS} digits"
            )));
        }
        let top = fibonacci::inverse(bound)?.index;
        let (mut f, mut f_above) = fibonacci::pair(top);
        // Solved, the recurrence gives 5·T(k) = (3k − 2)·F(k) − k·F(k + 1).
        let terms_below =
            |k: i64, f: &Int, f_above: &Int| (f * (3 * k - 2) - f_above * k).floor_div(&5.into());
        let (mut found, mut ones) = (Self::default(), 0);
        for k in (2..=top as i64).rev() {
            let passed = terms_below(k, &f, &f_above) + &f * ones;
            let tried = Self { number: &found.number + &f, terms_below: &found.terms_below + passed };
            if fits(&tried) {
                (found, ones) = (tried, ones + 1);
            }
            (f, f_above) = (f_above - &f, f);
        }
        Ok(found)
    }
}
