//! Comparing a b-file with a sequence.

use std::ops::RangeInclusive;

use super::LONG_TERM_DIGITS;
use super::bfile::Row;
use super::compare::{Absence, Comparer, stretches_of};
use crate::sequence::{Origin, Sequence};
use crate::{Error, Int, Result, Setting, context};

/// A shift is only a guess, so no longer term is computed to try one.
const SHIFTED_DIGITS: u64 = 1_000_000;

/// Rows are compared in batches of about this many digits, counting some for each row's own memory.
const BATCH_DIGITS: u64 = 4 << 20;
const ROW_DIGITS: u64 = 64;
/// Shifts of the index up to this size are tried, and the one that would put the first row at the offset.
const MAX_SHIFT: i64 = 10;
/// Fewer rows than this would fit some shift by chance.
const ROWS_FOR_A_SHIFT: usize = 3;

/// A term that differs from the sequence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wrong {
    /// The row of the file.
    pub row: Row,
    /// The right term. `None` if there is an `absence`.
    pub expected: Option<Int>,
    /// Why the right term is not given.
    pub absence: Option<Absence>,
}

/// What [`check`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The number of rows.
    pub terms: u64,
    /// From the least index to the greatest. `None` if there are no rows.
    pub indices: Option<RangeInclusive<Int>>,
    /// The number of wrong terms.
    pub wrong: u64,
    /// The wrong term of least index.
    pub first_wrong: Option<Wrong>,
    /// If some terms are wrong but every row n holds a(n + d), that d.
    pub shift: Option<Int>,
    /// The indices that are missing between the least and the greatest, in order.
    pub gaps: Vec<RangeInclusive<Int>>,
    /// The indices that have more than one row, in order.
    pub repeats: Vec<RangeInclusive<Int>>,
    /// The least index whose term has over [`LONG_TERM_DIGITS`] digits.
    pub first_long: Option<Int>,
    /// The offset of the sequence.
    pub offset: i64,
    /// The faults of format that a [`Submission`](super::Submission) has and the OEIS does not allow.
    pub faults: Vec<String>,
    /// Whether such a fault fails the check.
    pub strict: bool,
}

impl Report {
    /// Whether there are terms, all are right, no index is missing or repeated, and a strict check found no fault.
    pub fn is_ok(&self) -> bool {
        let is_whole = self.terms > 0 && self.gaps.is_empty() && self.repeats.is_empty();
        is_whole && self.wrong == 0 && (!self.strict || self.faults.is_empty())
    }
}

/// Compares rows, in any order, with a sequence.
///
/// Memory does not grow with the number of rows, only with the number of breaks in their indices.
///
/// # Errors
/// The first error among `rows`, or that of a term which is undefined or past a limit.
///
/// ```
/// # use zeckon::oeis::{Reader, check};
/// let report = check(&"A000201".parse()?, Reader::new("1 1\n2 3\n3 5\n".as_bytes()))?;
/// let wrong = report.first_wrong.unwrap();
/// assert_eq!((wrong.row.index, wrong.expected), (3.into(), Some(4.into())));
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn check(sequence: &Sequence, rows: impl IntoIterator<Item = Result<Row>>) -> Result<Report> {
    let mut rows = rows.into_iter().fuse();
    let mut batch = read_batch(&mut rows)?;
    let start = batch.first().map_or(Int::ZERO, |row| row.index.clone());
    let mut comparer = Comparer::new(&sequence.clone().called_from(Origin::at(start.clone())));
    let mut shifted = None;
    let mut report = Report { offset: sequence.offset(), ..Report::default() };
    let mut stretches = Vec::new();
    while let Some(least) = batch.first() {
        if least.index < start && sequence.depends_on_start()? {
            let cause =
                "the terms of this program may depend on where they start, and the rows are not in order";
            return Err(Error::domain(cause).with_setting(Setting::Offset).on_line(least.line));
        }
        comparer.compare(&batch, &Int::ZERO, |row, expected| {
            report.wrong += 1;
            if report.first_wrong.as_ref().is_none_or(|first| row.index < first.row.index) {
                let absence = expected.as_ref().err().copied();
                report.first_wrong = Some(Wrong { row: row.clone(), absence, expected: expected.ok() });
            }
            true
        })?;
        if report.terms == 0 && report.wrong > 0 && batch.len() >= ROWS_FOR_A_SHIFT {
            let comparer = shifted.insert(Comparer::new(sequence));
            let small = (1..=MAX_SHIFT).flat_map(|size| [size.into(), (-size).into()]);
            for shift in [Int::from(sequence.offset()) - &batch[0].index].into_iter().chain(small) {
                if agrees_shifted(comparer, &batch, &shift)? {
                    report.shift = Some(shift);
                    break;
                }
            }
        } else if let Some((comparer, shift)) = shifted.as_mut().zip(report.shift.as_ref())
            && !agrees_shifted(comparer, &batch, shift)?
        {
            report.shift = None;
        }

        report.terms += batch.len() as u64;
        context::report(report.terms, None, "terms");
        let long = batch.iter().find(|row| row.value.decimal_len() > LONG_TERM_DIGITS);
        report.first_long = report.first_long.into_iter().chain(long.map(|row| row.index.clone())).min();
        stretches.extend(
            stretches_of(&batch).map(|rows| (rows[0].index.clone(), rows[rows.len() - 1].index.clone())),
        );
        batch = read_batch(&mut rows)?;
    }
    find_gaps_and_repeats(stretches, &mut report);
    Ok(report)
}

/// The next rows, in order of index.
fn read_batch(rows: impl Iterator<Item = Result<Row>>) -> Result<Vec<Row>> {
    let (mut batch, mut digits) = (Vec::new(), 0);
    for row in rows {
        let row = row?;
        digits += ROW_DIGITS + row.index.decimal_len() + row.value.decimal_len();
        batch.push(row);
        if digits >= BATCH_DIGITS {
            break;
        }
    }
    batch.sort_by(|a, b| a.index.cmp(&b.index));
    Ok(batch)
}

/// Finds the gaps and repeats among stretches of consecutive indices, each given by its first and last.
fn find_gaps_and_repeats(mut stretches: Vec<(Int, Int)>, report: &mut Report) {
    stretches.sort();
    let mut stretches = stretches.into_iter();
    let Some((least, mut greatest)) = stretches.next() else { return };
    for (first, last) in stretches {
        if first > &greatest + 1 {
            report.gaps.push(&greatest + 1..=first - 1);
        } else if first <= greatest {
            let end = (&last).min(&greatest).clone();
            let joined =
                report.repeats.pop_if(|before| before.end() + 1 >= first).map(RangeInclusive::into_inner);
            report.repeats.push(match joined {
                Some((start, before)) => start..=before.max(end),
                None => first..=end,
            });
        }
        greatest = greatest.max(last);
    }
    report.indices = Some(least..=greatest);
}

/// Whether the rows are the terms at indices moved by `shift`. A long term counts as a difference.
fn agrees_shifted(comparer: &mut Comparer, rows: &[Row], shift: &Int) -> Result<bool> {
    context::with_max_digits(context::max_digits().at_most(SHIFTED_DIGITS), || comparer.agrees(rows, shift))
}
