//! `zeckon oeis audit`.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use zeckon::oeis::{Audit, Finding, Record, Verdict, entry_files};
use zeckon::text::printable;

use crate::failure::{Failure, Result};
use crate::input::{Arg, Reader, name_of};
use crate::output::json::{Field, Plain};
use crate::session::Session;
use crate::{progress, settings};

/// How many characters of a line the text answer repeats.
const SHOWN: usize = 72;

/// Check each name, formula and PARI/GP program of entries; exit 1 if one is wrong, shifted or holds only later
#[derive(clap::Args)]
#[command(after_help = "Examples:
  zeckon oeis audit A000071.seq
  zeckon oeis audit oeisdata/seq/A001 --oeis oeisdata --json")]
pub struct Args {
    /// Entries, or folders of them; - for stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The time that each line gets for the terms [default: 1]
    #[arg(long, value_name = "SECONDS", allow_hyphen_values = true)]
    line_timeout: Option<Arg>,
}

/// What one entry of a file gives.
enum Part {
    Entry(Option<String>, Vec<Finding>),
    /// A b-file that was not used.
    Warning(Failure),
    Skipped(Failure),
}

pub fn run(args: &Args, session: &mut Session) -> Result {
    let time = args.line_timeout.as_ref().map(|time| session.input(time).and_then(settings::duration));
    let time = time.transpose().map_err(|failure| failure.at("--line-timeout"))?.unwrap_or(Audit::USUAL_TIME);
    if session.verifying() {
        session.warn("an audit has no second route, so --verify changes nothing");
    }
    let (files, shared) = (files(&args.files, session)?, Arc::clone(session.shared()));
    let threads = shared
        .threads
        .or(std::thread::available_parallelism().ok())
        .map_or(1, NonZeroUsize::get)
        .min(files.len());
    let context = if threads > 1 {
        shared.context.clone().with_threads(NonZeroUsize::MIN)
    } else {
        shared.context.clone()
    };
    let context = context.with_progress(|_| {});
    let (next, (sender, receiver), mut counts) = (AtomicUsize::new(0), mpsc::channel(), BTreeMap::new());
    std::thread::scope(|scope| {
        for _ in 0..threads {
            let (sender, context, next, files, reader) =
                (sender.clone(), &context, &next, &files, &shared.reader);
            let work = move || {
                let mut taken = std::iter::repeat_with(|| next.fetch_add(1, Relaxed))
                    .map_while(|number| Some((number, files.get(number)?)));
                taken.all(|(number, path)| {
                    sender.send((number, context.run(|| audit(path, reader, time)))).is_ok()
                })
            };
            std::thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work)?;
        }
        drop(sender);
        let (mut waiting, mut done) = (BTreeMap::new(), 0);
        for (number, parts) in receiver {
            waiting.insert(number, parts);
            progress::set((done + waiting.len()) as u64, files.len() as u64);
            while let Some(parts) = waiting.remove(&done) {
                for part in parts? {
                    match part {
                        Part::Entry(id, findings) => {
                            print(id, &findings, &files[done], &mut counts, session)?
                        }
                        Part::Warning(failure) => session.warn_about(&failure),
                        Part::Skipped(failure) => session.skip(&failure),
                    }
                }
                done += 1;
            }
        }
        Ok::<_, Failure>(())
    })?;
    let names = ["proved", "agrees", "later", "shifted", "differs", "unread"];
    let parts: Vec<_> =
        names.iter().filter_map(|name| Some(format!("{name} {}", counts.get(name)?))).collect();
    if session.json() || parts.is_empty() { Ok(()) } else { session.answer(parts.join(", "), &[]) }
}

/// The files that are named, and the entries below each folder.
fn files(named: &[PathBuf], session: &mut Session) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in named {
        let path = crate::input::named_file(path);
        if !path.is_dir() {
            files.push(path.into());
            continue;
        }
        let before = files.len();
        for found in entry_files(path) {
            match found {
                Ok(file) => files.push(file),
                Err(error) => session.skip(&error.into()),
            }
        }
        if files.len() == before {
            return Err(Failure::usage(format_args!("{} has no .seq or .txt file", name_of(path))));
        }
    }
    Ok(files)
}

fn audit(path: &Path, reader: &Reader, time: Duration) -> Result<Vec<Part>> {
    let text = match reader.files.read_text(path) {
        Ok(text) => text,
        Err(failure) => return Ok(vec![Part::Skipped(failure)]),
    };
    let mut parts = Vec::new();
    for mut record in Record::all(&text) {
        if let Ok(record) = &mut record {
            parts.extend(add_bfile(record, path, reader).err().map(Part::Warning));
        }
        let audited = record.and_then(|record| Ok((Audit::new(&record, time)?, record)));
        zeckon::Context::current().run(|| Ok::<_, Failure>(()))?;
        parts.push(match audited {
            Ok((audit, record)) => Part::Entry(record.id().map(String::from), audit.findings().to_vec()),
            Err(error) => Part::Skipped(Failure::from(error).at(name_of(path))),
        });
    }
    Ok(parts)
}

/// Adds the b-file that belongs to the entry at `path`, if there is one.
pub fn add_bfile(record: &mut Record, path: &Path, reader: &Reader) -> Result {
    let Some(bfile) = record.bfile_beside(path) else { return Ok(()) };
    record
        .add_bfile(reader.files.open(&bfile)?)
        .map_err(|error| Failure::from(error).at(name_of(&bfile)).hint("the b-file is left out"))
}

fn print(
    id: Option<String>,
    findings: &[Finding],
    path: &Path,
    counts: &mut BTreeMap<&'static str, u64>,
    session: &mut Session,
) -> Result {
    let file = name_of(path);
    if findings.is_empty() {
        session.warn(format_args!(
            "{} has no name, formula or PARI/GP program to audit",
            printable(id.as_deref().unwrap_or(&file))
        ));
    }
    for Finding { line, text, verdict, program, .. } in findings {
        *counts.entry(verdict.name()).or_default() += 1;
        if verdict.is_fault() {
            session.found_difference();
        }
        let name = Plain(verdict.name());
        let mut fields: Vec<(&str, &dyn Field)> = vec![("id", &id), ("line", line), ("verdict", &name)];
        match verdict {
            Verdict::Proved { to } => fields.push(("to", to)),
            Verdict::Agrees { checked } => fields.push(("checked", checked)),
            Verdict::Later { n } => fields.push(("n", n)),
            Verdict::Shifted { shift } => fields.push(("shift", shift)),
            Verdict::Differs { n, expected, found } => {
                fields.extend([("n", n as &dyn Field), ("expected", expected), ("found", found)])
            }
            Verdict::Unread { reason } => fields.push(("reason", reason)),
        }
        fields.extend([("file", &file as &dyn Field), ("text", text), ("program", program)]);
        let (place, verdict) = (id.as_deref().unwrap_or(&file), verdict.to_string());
        session.answer(
            format_args!("{}:{line}: {}\n    {}", printable(place), printable(&verdict), excerpt(text)),
            &fields,
        )?;
    }
    Ok(session.flush()?)
}

/// The start of a line of an entry, for a terminal.
pub fn excerpt(text: &str) -> String {
    let start: String = text.trim().chars().take_while(|&c| c != '\n').take(SHOWN).collect();
    format!("{}{}", printable(&start), if start.len() < text.trim().len() { " ..." } else { "" })
}
