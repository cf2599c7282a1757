//! The verdict on a whole file: a b-file, a DATA line or an entry.

use std::io::BufRead;

use super::{Reader, Report, Terms, check};
use crate::sequence::Sequence;
use crate::text::Decoded;
use crate::{Error, Int, Result, context};

/// A b-file, a DATA line or an entry, to be compared with a sequence.
///
/// ```
/// # use zeckon::{oeis::{CheckOptions, Submission}, text::Decoded};
/// let file = Submission::read(Decoded::new(&b"1 1\r\n2 3\r\n"[..], None)?, false)?;
/// let report = file.check("A000201".parse()?, CheckOptions { strict: true, ..Default::default() })?;
/// assert_eq!((report.wrong, report.faults.len(), report.is_ok()), (0, 1, false));
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Debug)]
pub struct Submission<R>(Content<R>);

#[derive(Debug)]
enum Content<R> {
    List(Terms),
    BFile { reader: Box<Reader<Decoded<R>>>, is_utf16: bool },
}

/// How a [`Submission`] is numbered and judged.
#[derive(Clone, Debug, Default)]
pub struct CheckOptions {
    /// The index of the first term of a list. By default it is the offset of the entry, or else of the sequence.
    pub first: Option<Int>,
    /// The offset of a program. By default it is that of the entry, or 0 if that is the first index.
    pub offset: Option<i64>,
    /// Whether a fault of format fails the check.
    pub strict: bool,
}

impl<R: BufRead> Submission<R> {
    /// Reads as much of `source` as shows what it holds. `skip_header` is as for [`Reader::skip_header`].
    ///
    /// # Errors
    /// As [`Reader::read_list`].
    pub fn read(source: Decoded<R>, skip_header: bool) -> Result<Self> {
        let is_utf16 = source.encoding().is_utf16();
        let mut reader = Box::new(Reader::new(source).skip_header(skip_header));
        Ok(Self(reader.read_list()?.map_or(Content::BFile { reader, is_utf16 }, Content::List)))
    }

    /// The A-number that an entry gives.
    pub fn id(&self) -> Option<&str> {
        match &self.0 {
            Content::List(terms) => terms.id.as_deref(),
            Content::BFile { .. } => None,
        }
    }

    /// Compares the terms with `sequence`. [`Report::is_ok`] is the verdict.
    ///
    /// # Errors
    /// If there are no terms, if a b-file is given a first index, and as [`check`].
    pub fn check(self, sequence: Sequence, options: CheckOptions) -> Result<Report> {
        let CheckOptions { first, offset, strict } = options;
        let numbered = |stated: Option<&Int>, first: Option<&Int>| {
            let implied = stated.or(first.filter(|index| index.is_zero())).and_then(Int::to_i64);
            offset.or(implied).into_iter().fold(sequence, Sequence::with_offset)
        };
        let report = match self.0 {
            Content::List(terms) => {
                terms.values.iter().try_for_each(|term| context::max_digits().check(term))?;
                let sequence = numbered(terms.first.as_ref(), first.as_ref());
                let first = first.or(terms.first.clone()).unwrap_or_else(|| sequence.offset().into());
                check(&sequence, terms.into_rows(first).map(Ok))?
            }
            Content::BFile { .. } if first.is_some() => {
                return Err(Error::domain(
                    "a first index is for a list of terms: a b-file has its own indices",
                ));
            }
            Content::BFile { mut reader, is_utf16 } => {
                let mut rows = reader.by_ref().peekable();
                let sequence = numbered(None, rows.peek().and_then(|row| Some(&row.as_ref().ok()?.index)));
                let report = check(&sequence, rows)?;
                let encoding = is_utf16.then(|| "the file is UTF-16, not ASCII".to_owned());
                let start = report.indices.as_ref().map(|indices| indices.start());
                let late = sequence
                    .entry()
                    .zip(start)
                    .filter(|(_, start)| report.shift.is_none() && **start > report.offset);
                let late = late.map(|(entry, start)| {
                    format!("the file starts at n = {start}, but the offset of {entry} is {}", report.offset)
                });
                let in_lines = reader.faults().iter().filter(|fault| !fault.kind.is_allowed());
                Report {
                    faults: encoding
                        .into_iter()
                        .chain(in_lines.map(ToString::to_string))
                        .chain(late)
                        .collect(),
                    ..report
                }
            }
        };
        if report.terms == 0 {
            return Err(Error::syntax("the file holds no terms"));
        }
        Ok(Report { strict, ..report })
    }
}

impl<R> From<Terms> for Submission<R> {
    fn from(terms: Terms) -> Self {
        Self(Content::List(terms))
    }
}
