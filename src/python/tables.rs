//! The native functions behind `zeckon.table`.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::call::once;
use super::job::Job;
use super::object::{Integer, Object};
use crate::error::quote;
use crate::oeis::{Audit, CheckOptions, Format, Record, Submission, Table};
use crate::sequence::{Origin, ReadingOrder, Run, Runs, Sequence, Terms};
use crate::text::{self, Decoded};
use crate::{Error, Int, Result, Setting, Verified, context};

/// The sequence inside a `zeckon.Table`.
#[pyclass(frozen, module = "zeckon._native")]
pub(super) struct SequenceHandle {
    sequence: Sequence,
    /// Where the table starts. A file that is checked has its own start.
    origin: Origin,
    /// The state after the last call, if that call ended well.
    paused: Mutex<Option<Paused>>,
}

struct Paused {
    next: Int,
    runs: Runs,
    /// The same terms by plain evaluation, if the call was verified.
    plain: Option<Terms>,
}

impl SequenceHandle {
    fn in_table(&self) -> Sequence {
        self.sequence.clone().called_from(self.origin.clone())
    }

    fn start(&self, first: &Int, job: &Job) -> Paused {
        Paused {
            next: first.clone(),
            runs: Runs::new(self.in_table(), first.clone(), u64::MAX),
            plain: job.verifies.then(|| self.in_table().without_fast_paths().terms(first.clone())),
        }
    }

    /// From 1 to `most` terms from the index `first`, or none if the sequence has ended.
    fn run(&self, first: &Int, most: usize, job: &Job) -> Result<Run> {
        let paused = self.paused.lock().unwrap_or_else(PoisonError::into_inner).take();
        let paused =
            paused.filter(|paused| paused.next == *first && (paused.plain.is_some() || !job.verifies));
        let Paused { mut runs, plain, .. } = paused.unwrap_or_else(|| self.start(first, job));
        let mut plain = plain.filter(|_| job.verifies);
        let mut run = Run::default();
        runs.next(most, &mut run);
        if let Some(plain) = &mut plain {
            let terms = plain.take(run.len()).collect::<Result<Vec<_>>>()?;
            let agrees = (0..run.len()).map(|place| run.term(place)).eq(terms);
            job.verify(|| Ok(Verified::by(agrees, runs.source.has_second_route())))?;
        }
        match runs.end.take() {
            None => {
                let next = first + Int::from(run.len());
                *self.paused.lock().unwrap_or_else(PoisonError::into_inner) =
                    Some(Paused { next, runs, plain });
            }
            Some(Err(error)) if run.len() == 0 => return Err(error),
            // If a later term failed, the next call starts afresh at that term, and reports it.
            Some(_) => {}
        }
        Ok(run)
    }
}

/// What defines a sequence.
#[derive(FromPyObject)]
pub(super) enum Definition {
    Text(String),
    File(PathBuf),
}

impl Definition {
    fn read(&self, job: &Job) -> Result<Sequence> {
        let text = match self {
            Self::Text(text) => text.clone(),
            Self::File(path) => text::read_all(Decoded::open(path, None)?)?,
        };
        if !Record::is_entry(&text) {
            return Sequence::parse(&text, job.notation);
        }
        let mut record = text.parse()?;
        if let Self::File(path) = self {
            super::oeis::add_bfile(&mut record, path, None, job);
        }
        Ok(Audit::new(&record, Audit::USUAL_TIME)?.sequence()?.0)
    }
}

#[pyfunction]
pub(super) fn sequence(
    py: Python<'_>,
    definition: Definition,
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
    once(py, |job| {
        let mut sequence = definition.read(job)?;
        sequence = order.into_iter().fold(sequence, Sequence::read);
        sequence = least.as_deref().cloned().into_iter().fold(sequence, Sequence::least);
        sequence =
            expansion.into_iter().fold(sequence, Sequence::expand).starting(first.as_deref(), offset)?;
        let origin = first.as_deref().cloned().unwrap_or_else(|| sequence.offset().into());
        Ok(Object::handle(SequenceHandle { sequence, origin: Origin::at(origin), paused: Mutex::default() }))
    })
}

#[pymethods]
impl SequenceHandle {
    fn offset(&self) -> i64 {
        self.sequence.offset()
    }

    /// The same sequence, with a state of its own.
    fn restarted(&self) -> Self {
        Self { sequence: self.sequence.clone(), origin: self.origin.clone(), paused: Mutex::default() }
    }

    /// From 1 to `most` terms from the index `first`, or none if the sequence has ended.
    fn block(&self, py: Python<'_>, first: Integer, most: usize) -> PyResult<Object> {
        once(py, |job| {
            self.run(&first, most, job).map(|run| Object::list((0..run.len()).map(|place| run.term(place))))
        })
    }

    /// The next `count` terms, or all that are left, as the bytes of an array of `i64`.
    fn words(&self, py: Python<'_>, first: Integer, count: usize) -> PyResult<Object> {
        once(py, |job| {
            let mut bytes = Vec::new();
            while bytes.len() / 8 < count {
                context::check()?;
                let start = &*first + Int::from(bytes.len() / 8);
                // Short runs notice a term that is too long before far longer ones are computed.
                let run = self.run(&start, (count - bytes.len() / 8).min(bytes.len() / 8 + 64), job)?;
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
        once(py, |job| {
            let (sequence, mut text) = (self.in_table(), header.to_owned());
            let table = Table::new(&sequence, first.0, count.count("the count")?).format(format);
            job.verify(|| {
                table.verification().map(|found| Verified::by(found.agrees, found.is_independent))
            })?;
            table.stream(|piece| {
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
        once(py, |job| {
            if !self.sequence.has_fast_path() {
                job.has_no_second_route();
            }
            let sequence =
                if job.verifies { self.sequence.clone().without_fast_paths() } else { self.sequence.clone() };
            let source = Decoded::new(&*contents, encoding.map(str::parse).transpose()?)?;
            let report = Submission::read(source, header)?.check(sequence, options)?;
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
