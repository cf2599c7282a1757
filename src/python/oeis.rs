//! The native functions behind `zeckon.oeis`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use pyo3::prelude::*;

use super::call::once;
use super::job::Job;
use super::object::{Integer, Object, message};
use crate::oeis::{self, Audit, Finding, Record, Verdict};
use crate::sequence::Sequence;
use crate::text::{self, Decoded, Encoding};
use crate::{Int, Result, Verified, context};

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
    once(py, |job| {
        let matches = oeis::identify(&terms)?;
        for found in &matches {
            job.verify(|| {
                Ok(Verified::by(found.verify(&terms)?, Sequence::from(found.entry).has_fast_path()))
            })?;
        }
        Ok(Object::list(matches.iter().map(|found| (found.entry.to_string(), found.index))))
    })
}

#[pyfunction]
pub(super) fn guess(py: Python<'_>, terms: Vec<Integer>, first: Integer) -> PyResult<Object> {
    let terms: Vec<_> = terms.into_iter().map(|term| term.0).collect();
    once(py, |job| {
        let guesses = oeis::guess_programs(&terms, &first)?;
        guesses.iter().try_for_each(|guess| job.verify(|| guess.verify(&terms)))?;
        Ok(Object::list(
            guesses.into_iter().map(|guess| (guess.kind.name(), guess.program, guess.first, guess.spare)),
        ))
    })
}

#[pyfunction]
pub(super) fn entry_files(py: Python<'_>, folder: PathBuf) -> PyResult<Object> {
    once(py, |_| {
        let files = oeis::entry_files(&folder).collect::<Result<Vec<_>>>()?;
        Ok(Object::list(files.into_iter().map(Object::handle)))
    })
}

/// The findings for the entries in `text`, or else in the file at `path`, and the errors of those that cannot be audited.
#[pyfunction]
pub(super) fn audit(
    py: Python<'_>,
    text: Option<String>,
    path: PathBuf,
    seconds: f64,
    encoding: Option<&str>,
) -> PyResult<Object> {
    let encoding = encoding.map(str::parse).transpose()?;
    let time = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    once(py, |job| {
        job.has_no_second_route();
        let is_file = text.is_none();
        let text = text.map_or_else(|| text::read_all(Decoded::open(&path, encoding)?), Ok);
        let records = text.map_or_else(|error| vec![Err(error)], |text| Record::all(&text));
        let (mut findings, mut skipped) = (Vec::new(), Vec::new());
        for record in records {
            let audited = record.and_then(|mut record| {
                if is_file {
                    add_bfile(&mut record, &path, encoding, job);
                }
                Ok((Audit::new(&record, time)?, record))
            });
            context::check()?;
            match audited {
                Ok((audit, record)) if audit.findings().is_empty() => job.warn(format!(
                    "{} has no name, formula or PARI/GP program to audit",
                    record.id().unwrap_or("the entry")
                )),
                Ok((audit, record)) => {
                    findings.extend(audit.findings().iter().map(|own| (record.id(), fields(own)).into()))
                }
                Err(error) => skipped.push(message(&error)),
            }
        }
        Ok((Object::List(findings), skipped))
    })
}

pub(super) fn add_bfile(record: &mut Record, path: &Path, encoding: Option<Encoding>, job: &Job) {
    if let Some(bfile) = record.bfile_beside(path)
        && let Err(error) = Decoded::open(&bfile, encoding).and_then(|source| record.add_bfile(source))
    {
        job.warn(format!("the b-file {} is left out: {error}", bfile.display()));
    }
}

/// The fields of a `zeckon.oeis.Finding` that apply, by name.
fn fields(Finding { line, text, verdict, program }: &Finding) -> Vec<(&'static str, Object)> {
    let mut fields = match verdict {
        Verdict::Proved { to } => vec![("to", (*to).into())],
        Verdict::Agrees { checked } => vec![("checked", (*checked).into())],
        Verdict::Later { n } => vec![("n", (*n).into())],
        Verdict::Shifted { shift } => vec![("shift", (*shift).into())],
        Verdict::Differs { n, expected, found } => {
            let found = found.parse::<Int>().map_or_else(|_| found.as_str().into(), Object::from);
            vec![("n", n.into()), ("expected", expected.into()), ("found", found)]
        }
        Verdict::Unread { reason } => vec![("reason", reason.as_str().into())],
    };
    fields.extend([
        ("line", (*line).into()),
        ("verdict", verdict.name().into()),
        ("summary", verdict.to_string().into()),
        ("text", text.as_str().into()),
        ("program", program.as_deref().into()),
    ]);
    fields
}
