//! The marks by which a file shows its format. They never choose a reader: they only refuse.

use rustc_hash::FxHashSet;

use super::{Format, dot, fields, filled_lines};
use crate::{Error, Result, Setting};

/// The first words of formats that have no reader.
const UNREAD: [(&str, &str); 3] = [("*vertices ", "Pajek"), ("*network ", "Pajek"), ("graph [", "GML")];

/// Refuses a text that would be misread as an edge list.
pub(super) fn refuse_other_formats(text: &str, warnings: &mut Vec<Error>) -> Result<()> {
    if let Some((number, line)) = filled_lines(text).find(|(_, line)| !line.starts_with(['#', '%']))
        && let Some((_, title)) = UNREAD.iter().find(|(start, _)| starts_with(line, start))
    {
        let hint = "convert it to GraphML, which NetworkX, igraph and Gephi can write";
        return Err(Error::syntax(format!("this is {title}, which is not read"))
            .with_hint(hint)
            .on_line(number));
    }
    let verdict = |verb: &str, format: Format, line| {
        Error::syntax(format!("this {verb} {}, not an edge list", format.title()))
            .with_setting(Setting::GraphFormat(format.name()))
            .on_line(line)
    };
    if let Some((format, line)) = opening_mark(text) {
        return Err(verdict("is", format, line));
    }
    match tgf_separator(text) {
        Some((line, true)) => {
            Err(verdict("is", Format::Tgf, line).with_hint("if it is an edge list, delete the lone #"))
        }
        Some((line, false)) => {
            warnings.push(verdict("may be", Format::Tgf, line));
            Ok(())
        }
        None => Ok(()),
    }
}

/// Replaces the error from reading `text` as `format`, if the text is plainly in another format.
pub(super) fn explain(error: Error, format: Format, text: &str) -> Error {
    let marked = if dot::opens(text) { Some((Format::Dot, 1)) } else { opening_mark(text) };
    match marked.filter(|&(other, _)| other != format) {
        Some((other, line)) => Error::syntax(format!("this is {}, not {}", other.title(), format.title()))
            .with_setting(Setting::GraphFormat(other.name()))
            .on_line(line),
        None => error,
    }
}

/// Whether an edge list that starts with this name, unquoted, might be refused as another format.
pub(super) fn could_be_a_mark(name: &str) -> bool {
    name.starts_with('*') || is_fact(name)
}

fn starts_with(line: &str, start: &str) -> bool {
    line.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
}

fn is_fact(line: &str) -> bool {
    (line.starts_with("arg(") || line.starts_with("att(")) && line.contains(").")
}

/// The format that the first line after any comments belongs to.
fn opening_mark(text: &str) -> Option<(Format, u64)> {
    let is_count = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    for (number, line) in filled_lines(text) {
        let format = match fields(line).take(4).collect::<Vec<_>>()[..] {
            _ if starts_with(line.trim_start_matches('%'), "MatrixMarket matrix") => Format::MatrixMarket,
            _ if line.starts_with(['#', '%']) => continue,
            ["c", ..] => continue,
            ["p", "af", count, ..] if is_count(count) => Format::Iccma,
            ["p", _, vertices, edges] if is_count(vertices) && is_count(edges) => Format::Dimacs,
            _ if is_fact(line) => Format::Apx,
            _ if line.starts_with('<') && text.contains("<graphml") => Format::GraphMl,
            _ => return None,
        };
        return Some((format, number));
    }
    None
}

/// A lone `#` after lines that each start with a new name, and whether it is certain that this is TGF.
///
/// It is if the later lines join only those names, and the earlier ones do not read as arcs between them.
fn tgf_separator(text: &str) -> Option<(u64, bool)> {
    memchr::memchr(b'#', text.as_bytes())?;
    let (mut lines, mut ids, mut labels) = (filled_lines(text), FxHashSet::default(), Vec::new());
    let mut is_in_quotes = false;
    let separator = loop {
        let (number, line) = lines.next()?;
        let mut words = fields(line);
        let id = words.next()?;
        if line == "#" && !ids.is_empty() {
            break number;
        } else if line.starts_with('#') || !ids.insert(id) {
            return None;
        }
        is_in_quotes ^= line.matches('"').count() % 2 == 1;
        labels.extend(words.next().filter(|&label| label != id));
    };
    let (mut arcs, mut known) = (0, 0);
    for (_, line) in lines {
        if is_in_quotes && line.contains('"') {
            // The # is a line of a quoted name.
            return None;
        }
        arcs += 1;
        known += usize::from(fields(line).take(2).filter(|end| ids.contains(end)).count() == 2);
    }
    let reads_as_arcs = labels.iter().any(|label| ids.contains(label));
    let likely = known == arcs || !reads_as_arcs && 2 * known >= arcs;
    likely.then_some((separator, arcs > 0 && known == arcs && !reads_as_arcs))
}
