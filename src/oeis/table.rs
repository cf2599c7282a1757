//! Streaming a range of a sequence as text.

use super::Reader;
use super::page::{Layout, Page};
use crate::limits::MaxDigits;
use crate::sequence::{Run, Runs, Sequence};
use crate::{Error, Int, Result, Setting, context, parallel};

/// The OEIS asks for terms of at most about this many digits.
pub const LONG_TERM_DIGITS: u64 = 1000;

/// About how much text is made at a time. Two such rounds are in memory at once.
const ROUND_BYTES: usize = 4 << 20;
/// About how much text a thread makes at a time.
const PAGE_BYTES: usize = 256 << 10;

/// How a [`Table`] is written. All but `Data` give each term a line, so their ranges join up byte for byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A strict b-file: `1 1`.
    #[default]
    BFile,
    /// The terms alone, on one line: `1,3,4`.
    Data,
    /// Rows with no header: `1,1`.
    Csv,
    /// JSON lines: `{"n":"1","value":"1"}`.
    Json,
}

impl Format {
    fn layout(self) -> Layout {
        let (open, middle, close) = match self {
            Self::BFile => ("", Some(" "), "\n"),
            Self::Data => (",", None, ""),
            Self::Csv => ("", Some(","), "\n"),
            Self::Json => (r#"{"n":""#, Some(r#"","value":""#), "\"}\n"),
        };
        Layout { open, middle, close }
    }
}

/// A range of a sequence, to be written as text.
///
/// ```
/// # use zeckon::{oeis::{Format, Table}, sequence::Sequence};
/// let sequence: Sequence = "A000201".parse()?;
/// let mut text = Vec::new();
/// Table::new(&sequence, 1.into(), 5).format(Format::Data).stream(|piece| {
///     text.extend_from_slice(piece.text());
///     Ok::<(), zeckon::Error>(())
/// })?;
/// assert_eq!(text, b"1,3,4,6,8\n");
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table<'a> {
    sequence: &'a Sequence,
    first: Int,
    count: u64,
    format: Format,
    max_term_digits: Option<u64>,
}

/// A piece of a [`Table`]'s text. It ends where a term does.
#[derive(Clone, Copy, Debug)]
pub struct Piece<'a> {
    text: &'a [u8],
    terms_done: u64,
    first_long: Option<&'a Int>,
    ending: Option<&'static str>,
}

impl Piece<'_> {
    /// The text, which is ASCII.
    pub fn text(&self) -> &[u8] {
        self.text
    }

    /// How many terms have been computed so far.
    pub fn terms_done(&self) -> u64 {
        self.terms_done
    }

    /// The index of the table's first term of over [`LONG_TERM_DIGITS`] digits. One piece at most gives it.
    pub fn first_long(&self) -> Option<&Int> {
        self.first_long
    }

    /// Why the sequence has fewer terms than were asked for. Only a last piece, which has no text, gives this.
    pub fn ending(&self) -> Option<&'static str> {
        self.ending
    }
}

impl<'a> Table<'a> {
    /// `count` terms of `sequence` from the index `first`, as a b-file.
    pub fn new(sequence: &'a Sequence, first: Int, count: u64) -> Self {
        let first = first.for_printing();
        Self { sequence, first, count, format: Format::BFile, max_term_digits: None }
    }

    /// Sets the format.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format, ..self }
    }

    /// Ends the table before the first term of more than `digits` digits.
    #[must_use]
    pub fn max_term_digits(self, digits: u64) -> Self {
        Self { max_term_digits: Some(digits), ..self }
    }

    /// Hands the text to `sink` piece by piece, and returns the number of terms.
    ///
    /// While `sink` runs on the calling thread, other threads make the next pieces. The text held at any time
    /// is a few megabytes, or a few terms if that is more.
    ///
    /// # Errors
    /// If the range starts before the sequence or passes its limit, if a term cannot be computed, or if `sink`
    /// fails. The terms before a failed one are handed over first.
    pub fn stream<E: From<Error>>(&self, sink: impl FnMut(Piece<'_>) -> Result<(), E>) -> Result<u64, E> {
        self.stream_from(&mut self.runs()?, sink)
    }

    fn runs(&self) -> Result<Runs> {
        self.sequence.require_range(&self.first, self.count)?;
        let sequence =
            self.max_term_digits.into_iter().fold(self.sequence.clone(), Sequence::max_term_digits);
        Ok(Runs::new(sequence, self.first.clone(), self.count))
    }

    fn stream_from<E: From<Error>>(
        &self,
        runs: &mut Runs,
        mut sink: impl FnMut(Piece<'_>) -> Result<(), E>,
    ) -> Result<u64, E> {
        // A DATA line has a comma before each term but the first.
        let mut skip = usize::from(self.format == Format::Data);
        let mut deliver = |round: &Round| {
            let mut first_long = round.first_long.as_ref();
            round.pages.iter().try_for_each(|page| {
                let text = &page.text()[std::mem::take(&mut skip)..];
                sink(Piece {
                    text,
                    terms_done: round.terms_done,
                    first_long: first_long.take(),
                    ending: None,
                })
            })
        };

        let mut formatter = RowFormatter { table: self, done: 0, line_bytes: 1, seen_long: false };
        let (mut computed, mut computing) = (Run::default(), Run::default());
        let (mut formatted, mut formatting) = (Round::default(), Round::default());
        while runs.end.is_none() || computed.len() > 0 {
            let (is_steady, most) = (runs.source.is_steady(), ROUND_BYTES.div_ceil(formatter.line_bytes));
            let large = computed.len() * formatter.line_bytes > PAGE_BYTES / if is_steady { 1 } else { 8 };
            let mut compute = || runs.next(most, &mut computing);
            let mut format = |round: &mut Round| formatter.format(&computed, round);
            if large && is_steady {
                // One run is computed, the one before is formatted, and the one before that is delivered.
                let work = || parallel::join(true, compute, || format(&mut formatting));
                parallel::overlap(true, || deliver(&formatted), work).0?;
                std::mem::swap(&mut formatted, &mut formatting);
            } else {
                // The next term may never come, so those that are there do not wait for it.
                let mut hand_over = || {
                    deliver(&formatted)?;
                    formatted.pages.clear();
                    format(&mut formatting);
                    deliver(&formatting)
                };
                if large {
                    parallel::overlap(true, hand_over, compute).0?;
                } else {
                    hand_over()?;
                    compute();
                }
            }
            std::mem::swap(&mut computed, &mut computing);
        }
        deliver(&formatted)?;
        if self.format == Format::Data && formatter.done > 0 {
            sink(Piece { text: b"\n", terms_done: formatter.done, first_long: None, ending: None })?;
        }
        match runs.end.take() {
            Some(Err(error)) if error.settings() != [Setting::MaxTermDigits] => Err(error.into()),
            Some(Ok(())) if formatter.done < self.count => {
                let ending = Some(runs.source.ending());
                sink(Piece { text: b"", terms_done: formatter.done, first_long: None, ending })
                    .map(|()| formatter.done)
            }
            _ => Ok(formatter.done),
        }
    }

    /// Whether the table, written as a b-file and read back, is strict and holds the terms of the
    /// sequence [without its fast paths](Sequence::without_fast_paths). [`Self::verification`] also says how much that shows.
    ///
    /// # Errors
    /// As [`Self::stream`].
    pub fn verify(&self) -> Result<bool> {
        Ok(self.verification()?.agrees)
    }

    /// The outcome of [`Self::verify`], and whether the terms were computed in two independent ways.
    ///
    /// # Errors
    /// As [`Self::stream`].
    pub fn verification(&self) -> Result<Verification> {
        self.verification_of(self.runs()?)
    }

    fn verification_of(&self, mut runs: Runs) -> Result<Verification> {
        let mut plain = self.sequence.clone().without_fast_paths().terms(self.first.clone());
        let (mut next, mut agrees) = (self.first.clone(), true);
        let count = self.clone().format(Format::BFile).stream_from(&mut runs, |piece| {
            let mut reader = Reader::new(piece.text);
            // An index may be longer than the limit on terms.
            while let Some(Ok(row)) = context::with_max_digits(MaxDigits::CEILING, || reader.next()) {
                agrees = agrees && row.index == next && plain.next().transpose()? == Some(row.value);
                next += 1;
            }
            agrees &= reader.faults().is_empty();
            Ok::<(), Error>(())
        })?;
        Ok(Verification {
            agrees: agrees && next == &self.first + Int::from(count),
            is_independent: runs.source.has_second_route(),
        })
    }
}

/// What [`Table::verification`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// Whether the text reads back as the terms that plain evaluation gives.
    pub agrees: bool,
    /// Whether every term came from a shortcut that shares no arithmetic with plain evaluation. If not, agreement
    /// shows little more than that the text reads back.
    pub is_independent: bool,
}

/// The text of one run.
#[derive(Default)]
struct Round {
    pages: Vec<Page>,
    terms_done: u64,
    first_long: Option<Int>,
}

/// Formats a table's runs, one after the other.
struct RowFormatter<'a> {
    table: &'a Table<'a>,
    done: u64,
    /// The mean length of the last round's lines.
    line_bytes: usize,
    seen_long: bool,
}

impl RowFormatter<'_> {
    fn format(&mut self, run: &Run, round: &mut Round) {
        let (first, len) = (&self.table.first + Int::from(self.done), run.len());
        let long = if self.seen_long { None } else { run.first_longer_than(LONG_TERM_DIGITS) };
        self.seen_long |= long.is_some();
        self.done += len as u64;
        round.first_long = long.map(|position| &first + position as i64);
        round.terms_done = self.done;

        let (layout, lines) = (self.table.format.layout(), (PAGE_BYTES / self.line_bytes).max(1));
        round.pages.resize_with(len.div_ceil(lines), Page::default);
        parallel::map(len > lines, round.pages.iter_mut().zip((0..len).step_by(lines)), |(page, start)| {
            page.print(layout, &first, run, start..len.min(start + lines));
        });
        let bytes: usize = round.pages.iter().map(|page| page.text().len()).sum();
        self.line_bytes = bytes.div_ceil(len.max(1)).max(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sequence::Source;

    /// Adds 1 to the term at one index.
    struct Faulty(Box<dyn Source>, i64);

    impl Source for Faulty {
        fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
            self.0.fill(first, count, run)?;
            *run = Run::Ints(
                run.terms().zip(0..).map(|(term, j)| term + i64::from(first + j == self.1)).collect(),
            );
            Ok(())
        }
    }

    #[test]
    fn a_fault_in_the_first_route_is_found() {
        for text in ["A000201", "A007895", "floor(sqrt(n))", "is(k) = frac(k*phi) < 1/3"] {
            let sequence: Sequence = text.parse().unwrap();
            let table = Table::new(&sequence, 1.into(), 300);
            assert_eq!(
                table.verification().unwrap(),
                Verification { agrees: true, is_independent: true },
                "{text}"
            );
            for index in [1, 177, 300] {
                let mut runs = table.runs().unwrap();
                runs.source = Box::new(Faulty(sequence.source(), index));
                assert!(!table.verification_of(runs).unwrap().agrees, "{text} at {index}");
            }
        }
    }

    #[test]
    fn a_table_with_one_route_says_so() {
        for text in ["A000045", "n!", "L(n)", "A003714", "a(n) = if(n < 1, 0, n - a(a(n-1)))", "n^30"] {
            let sequence: Sequence = text.parse().unwrap();
            assert!(!Table::new(&sequence, 1.into(), 20).verification().unwrap().is_independent, "{text}");
        }
    }
}
