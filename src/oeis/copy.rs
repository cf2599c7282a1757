//! A local copy of the OEIS, whose entries programs may call as functions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::terms::split_id;
use super::{Audit, Record};
use crate::context::Library;
use crate::error::quote;
use crate::sequence::notation::Claim;
use crate::text::{self, Decoded};
use crate::{Context, Error, Int, Result, Setting, catalogue, sequence};

/// A formula may call another entry's formula, up to this depth. Deeper calls get only listed terms, so no cycle is endless.
const DEEPEST: u8 = 3;

/// A `context` in which each A-number of the copy at `path` is a function. The catalogue's entries stay as they are.
///
/// The copy is a folder of `.seq` files, laid out as the repository oeis/oeisdata or flat, or the file `stripped`. Within an
/// entry's terms its function gives those, and past them the line that [`Audit::sequence`] chooses, or else an error.
///
/// # Errors
/// If `path` is neither of those.
pub fn with_copy(context: Context, path: &Path) -> Result<Context> {
    let store =
        if path.is_dir() { Store::Tree(path.into()) } else { Store::Stripped(read(path)?, OnceLock::new()) };
    if let Store::Stripped(text, _) = &store
        && !text
            .lines()
            .find(|line| !line.starts_with('#') && !line.is_empty())
            .and_then(split_id)
            .is_some_and(|(_, terms)| terms.starts_with(','))
    {
        return Err(Error::syntax("this is neither a folder of entries nor the file stripped")
            .with_hint("a file stripped.gz must be unpacked"));
    }
    Ok(context.with_library(Copy { shared: Arc::new(Shared { store, entries: Mutex::default() }), depth: 0 }))
}

fn read(path: &Path) -> Result<String> {
    text::read_all(Decoded::open(path, None)?)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone)]
struct Copy {
    shared: Arc<Shared>,
    depth: u8,
}

struct Shared {
    store: Store,
    entries: Mutex<HashMap<String, Arc<Entry>>>,
}

enum Store {
    Tree(PathBuf),
    /// The text, and where the line of each A-number starts.
    Stripped(String, OnceLock<HashMap<String, usize>>),
}

struct Entry {
    record: Record,
    audit: OnceLock<Audit>,
    /// Terms after those of the record, each list with what continues it. A list is taken out while it grows.
    later: Mutex<Vec<(Vec<Int>, sequence::Terms)>>,
}

impl Store {
    fn record(&self, id: &str) -> Result<Record> {
        let lacking =
            || Error::domain(format!("the copy of the OEIS has no entry {id}")).with_setting(Setting::Oeis);
        match self {
            Self::Tree(root) => {
                let folders = [root.join("seq").join(&id[..4]), root.join(&id[..4]), root.clone()];
                let path = folders
                    .iter()
                    .map(|folder| folder.join(format!("{id}.seq")))
                    .find(|path| path.is_file())
                    .ok_or_else(lacking)?;
                let load = || {
                    let mut record: Record = read(&path)?.parse()?;
                    record
                        .bfile_beside(&path)
                        .map_or(Ok(()), |bfile| record.add_bfile(Decoded::open(&bfile, None)?))?;
                    Ok(record)
                };
                load().map_err(|error: Error| {
                    Error::domain(format!("{}: {error}", quote(id))).with_setting(Setting::Oeis)
                })
            }
            Self::Stripped(text, starts) => {
                let start = |line: &str| {
                    Some((split_id(line)?.0.to_owned(), line.as_ptr() as usize - text.as_ptr() as usize))
                };
                let start = starts
                    .get_or_init(|| text.lines().filter_map(start).collect())
                    .get(id)
                    .ok_or_else(lacking)?;
                format!("%S {}", text[*start..].lines().next().unwrap_or_default()).parse()
            }
        }
    }
}

impl Copy {
    /// The entry, if `name` is an A-number.
    fn entry(&self, name: &str) -> Option<Result<Arc<Entry>>> {
        split_id(name).filter(|_| name.len() == 7)?;
        let known = lock(&self.shared.entries).get(name).cloned();
        Some(known.map_or_else(
            || {
                let entry = Entry {
                    record: self.shared.store.record(name)?,
                    audit: OnceLock::new(),
                    later: Mutex::default(),
                };
                Ok(lock(&self.shared.entries).entry(name.into()).or_insert(entry.into()).clone())
            },
            Ok,
        ))
    }

    fn at_depth<T>(&self, depth: u8, work: impl FnOnce() -> Result<T>) -> Result<T> {
        Context::current().with_library(Self { depth, ..self.clone() }).run(work)
    }

    /// The audit of an entry, in which the others give only their terms.
    fn audit<'a>(&self, entry: &'a Entry) -> Result<Option<&'a Audit>> {
        if self.depth >= DEEPEST || entry.record.offset().is_none() {
            return Ok(None);
        }
        if entry.audit.get().is_none() {
            let audit = self.at_depth(DEEPEST, || Audit::new(&entry.record, Audit::USUAL_TIME))?;
            entry.audit.get_or_init(|| audit);
        }
        Ok(entry.audit.get())
    }

    fn later_term(&self, id: &str, entry: &Entry, place: &Int) -> Result<Int> {
        let (count, offset) = (entry.record.terms().len() as i64, entry.record.offset().unwrap_or(1));
        let n = place + (offset - 1);
        if *place < 1 {
            return Err(Error::domain(format!("{id} starts at n = {offset}, not {}", n.brief())));
        }
        let beyond = || {
            Error::limit(format!(
                "the copy has only {count} terms of {id}, and no line of it that gives more"
            ))
        };
        let audit = self.audit(entry)?.ok_or_else(beyond)?;
        let (sequence, _) = audit.sequence().map_err(|_| beyond())?;
        self.at_depth(self.depth + 1, || {
            if let Some((function, shift)) = audit.best_function() {
                return function.at(&(n + shift)).map_err(Error::without_span);
            }
            let Some(rank) = usize::try_from(&(place - count - 1)).ok().filter(|&rank| rank < 1 << 24) else {
                return sequence.term(&n);
            };
            let kept = lock(&entry.later).pop();
            let (mut terms, mut rest) =
                kept.unwrap_or_else(|| (Vec::new(), sequence.terms((offset + count).into())));
            while terms.len() <= rank {
                terms.push(rest.next().unwrap_or_else(|| Err(beyond()))?);
            }
            let term = terms[rank].clone();
            lock(&entry.later).push((terms, rest));
            Ok(term)
        })
    }

    /// A closed form that needs no other entry is written out, so that `prove` sees inside it.
    fn function(&self, id: &str, entry: &Entry) -> Result<String> {
        let open = || {
            Error::syntax(format!("the copy has no offsets, so {id}(n) may start at n = 0 or at n = 1"))
                .with_hint(format!(
                    "write oeisterm(\"{id}\", k) for its k-th term, or use a copy of .seq files"
                ))
        };
        let offset = entry.record.offset().ok_or_else(open)?;
        let listed = format!("oeisterm(\"{id}\", n - ({}))", offset - 1);
        Ok(match self.audit(entry)?.and_then(Audit::best_claim) {
            Some((Claim::Terms(rule), from))
                if from == offset
                    && !rule.is_recursive
                    && rule.helpers.is_empty()
                    && stands_alone(&rule.body()) =>
            {
                format!(
                    "(n) = if(n < {offset} || frac(n), error(\"{id} has no term at \", n), {})",
                    rule.body()
                )
            }
            _ => format!("(n) = {listed}"),
        })
    }

    fn constant(&self, id: &str, entry: &Entry) -> Result<String> {
        match self.audit(entry)?.and_then(Audit::best_claim) {
            Some((Claim::Constant { helpers, value, .. }, _))
                if helpers.is_empty() && stands_alone(value) =>
            {
                Ok(format!("() = {value}"))
            }
            _ => Err(Error::domain(format!("no line of {id} gives it as a constant"))),
        }
    }
}

fn stands_alone(text: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric())
        .all(|word| catalogue::named(word).is_none_or(|entry| entry.is_ok()))
}

impl Library for Copy {
    fn source(&self, name: &str) -> Option<Result<String>> {
        match name.strip_suffix("_value") {
            Some(id) => Some(self.entry(id)?.and_then(|entry| self.constant(id, &entry))),
            None if catalogue::named(name)?.is_ok() => None,
            None => Some(self.entry(name)?.and_then(|entry| self.function(name, &entry))),
        }
    }

    fn term(&self, name: &str, place: &Int) -> Option<Result<Int>> {
        Some(self.entry(name)?.and_then(|entry| {
            let listed = usize::try_from(&(place - 1)).ok().and_then(|rank| entry.record.terms().get(rank));
            listed.cloned().map_or_else(|| self.later_term(name, &entry, place), Ok)
        }))
    }

    fn offset(&self, name: &str) -> Option<Result<Option<i64>>> {
        Some(self.entry(name)?.map(|entry| entry.record.offset()))
    }
}
