//! The native functions behind `zeckon.table` and `zeckon.oeis`.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::call::{once, repeatable};
use super::object::{Integer, Object};
use crate::error::quote;
use crate::oeis::{self, CheckOptions, Format, Submission, Table};
use crate::sequence::{ReadingOrder, Run, Runs, Sequence};
use crate::text::Decoded;
use crate::{Error, Int, Result, Setting, context};

/// The sequence inside a `zeckon.Table`.
#[pyclass(frozen, module = "zeckon._native")]
pub(super) struct SequenceHandle {
    sequence: Sequence,
    /// The state after the last call, if that call ended well, and the index that it has come to.
    paused: Mutex<Option<(Int, Runs)>>,
}

impl SequenceHandle {
    /// From 1 to `most` terms from the index `first`, or none if the sequence has ended.
    fn run(&self, first: &Int, most: usize) -> Result<Run> {
        let paused = self.paused.lock().unwrap_or_else(PoisonError::into_inner).take();
        let start = || Runs::new(self.sequence.clone(), first.clone(), u64::MAX);
        let mut runs = paused.filter(|(next, _)| next == first).map_or_else(start, |(_, runs)| runs);
        let mut run = Run::default();
        runs.next(most, &mut run);
        match runs.end.take() {
            None => {
                let next = first + Int::from(run.len());
                *self.paused.lock().unwrap_or_else(PoisonError::into_inner) = Some((next, runs));
            }
            Some(Err(error)) if run.len() == 0 => return Err(error),
            // If a later term failed, the next call starts afresh at that term, and reports it.
            Some(_) => {}
        }
        Ok(run)
    }
}

#[pyfunction]
pub(super) fn sequence(
    py: Python<'_>,
    text: &str,
    read: Option<&str>,
    least: Option<Integer>,
    offset: Option<Integer>,
    first: Option<Integer>,
    expansion: Option<&str>,
) -> PyResult<Object> {
    let expansion = expansion.map(str::parse).transpose()?;
    let order = |name| match name {
        "rows" => Ok(ReadingOrder::Rows),
        "antidiagonals" => Ok(ReadingOrder::Antidiagonals),
        _ => Err(Error::domain(format!("there is no reading order {}", quote(name)))
            .with_setting(Setting::ReadingOrder)),
    };
    let order = read.map(order).transpose()?;
    let offset = offset.map(|offset| i64::try_from(&*offset)).transpose()?;
    repeatable(py, || {
        let mut sequence = order.into_iter().fold(text.parse()?, Sequence::read);
        sequence = least.as_deref().cloned().into_iter().fold(sequence, Sequence::least);
        sequence =
            expansion.into_iter().fold(sequence, Sequence::expand).starting(first.as_deref(), offset)?;
        Ok(Object::handle(SequenceHandle { sequence, paused: Mutex::default() }))
    })
}

#[pymethods]
impl SequenceHandle {
    fn offset(&self) -> i64 {
        self.sequence.offset()
    }

    /// From 1 to `most` terms from the index `first`, or none if the sequence has ended.
    fn block(&self, py: Python<'_>, first: Integer, most: usize) -> PyResult<Object> {
        once(py, || {
            self.run(&first, most).map(|run| Object::list((0..run.len()).map(|place| run.term(place))))
        })
    }

    /// The next `count` terms, or all that are left, as the bytes of an array of `i64`.
    fn words(&self, py: Python<'_>, first: Integer, count: usize) -> PyResult<Object> {
        once(py, || {
            let mut bytes = Vec::new();
            while bytes.len() / 8 < count {
                context::check()?;
                let start = &*first + Int::from(bytes.len() / 8);
                // Short runs notice a term that is too long before far longer ones are computed.
                let run = self.run(&start, (count - bytes.len() / 8).min(bytes.len() / 8 + 64))?;
                if run.len() == 0 {
                    break;
                }
                let origin = match &run {
                    Run::Words { origin, words, .. } => origin.to_i64().map(|origin| (origin, words)),
                    Run::Ints(_) => None,
                };
                for place in 0..run.len() {
                    let word = origin.map_or_else(
                        || run.term(place).to_i64(),
                        |(origin, words)| origin.checked_add(words[place]),
                    );
                    let too_long = || {
                        let index = (&start + Int::from(place)).brief();
                        Error::limit(format!("the term at {index} does not fit in int64"))
                    };
                    bytes.extend(word.ok_or_else(too_long)?.to_ne_bytes());
                }
            }
            Ok(Object::Bytes(bytes))
        })
    }

    fn text(&self, py: Python<'_>, first: Integer, count: Integer, format: &str) -> PyResult<Object> {
        let (format, header) = match format {
            "bfile" => (Format::BFile, ""),
            "data" => (Format::Data, ""),
            "csv" => (Format::Csv, "n,value\n"),
            "json" => (Format::Json, ""),
            _ => {
                let error = Error::domain(format!("there is no format {}", quote(format)));
                return Err(error.with_hint("the formats are bfile, data, csv and json").into());
            }
        };
        once(py, || {
            let (sequence, mut text) = (self.sequence.clone(), header.to_owned());
            Table::new(&sequence, first.0, count.count("the count")?).format(format).stream(|piece| {
                text += &String::from_utf8_lossy(piece.text());
                context::check_memory(text.len() as u64, "the text of the table")
            })?;
            Ok(text)
        })
    }

    fn check(
        &self,
        py: Python<'_>,
        contents: PyBackedBytes,
        encoding: Option<&str>,
        header: bool,
        options: (Option<Integer>, Option<i64>, bool),
    ) -> PyResult<Object> {
        let (first, offset, strict) = options;
        let options = CheckOptions { first: first.map(|first| first.0), offset, strict };
        once(py, || {
            let source = Decoded::new(&*contents, encoding.map(str::parse).transpose()?)?;
            let report = Submission::read(source, header)?.check(self.sequence.clone(), options)?;
            let ends = |ranges: &[std::ops::RangeInclusive<Int>]| {
                Object::list(ranges.iter().map(|range| (range.start(), range.end())))
            };
            let first_wrong = report
                .first_wrong
                .as_ref()
                .map(|wrong| (&wrong.row.index, &wrong.row.value, wrong.expected.as_ref(), wrong.row.line));
            let verdict = (report.is_ok(), report.terms, report.wrong, first_wrong, report.shift.as_ref());
            let faults = Object::list(report.faults.iter().cloned());
            Ok(Object::from((verdict, ends(&report.gaps), ends(&report.repeats), faults)))
        })
    }
}

#[pyfunction]
pub(super) fn catalogue() -> Object {
    Object::list(
        oeis::catalogue()
            .iter()
            .map(|entry| (entry.to_string(), entry.offset(), entry.name(), entry.formula())),
    )
}

#[pyfunction]
pub(super) fn identify(py: Python<'_>, terms: Vec<Integer>) -> PyResult<Object> {
    let terms: Vec<_> = terms.into_iter().map(|term| term.0).collect();
    once(py, || {
        Ok(Object::list(oeis::identify(&terms)?.iter().map(|found| (found.entry.to_string(), found.index))))
    })
}

#[pyfunction]
pub(super) fn guess(py: Python<'_>, terms: Vec<Integer>, first: Integer) -> PyResult<Object> {
    let terms: Vec<_> = terms.into_iter().map(|term| term.0).collect();
    once(py, || {
        let guesses = oeis::guess_programs(&terms, &first)?;
        Ok(Object::list(
            guesses.into_iter().map(|guess| (guess.kind.name(), guess.program, guess.first, guess.spare)),
        ))
    })
}
