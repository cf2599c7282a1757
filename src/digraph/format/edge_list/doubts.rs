//! Signs that an edge list which can be read does not mean what it says.

use std::cell::LazyCell;

use rustc_hash::FxHashSet;

use super::super::{fields, filled_lines};
use super::is_number;
use super::line::{Word, starts_comment};
use crate::digraph::Digraph;
use crate::error::quote;
use crate::text::is_spreadsheet_error;
use crate::{Error, Setting};

/// Column titles of exported tables, for the tails and for the heads.
const TITLES: [[&str; 7]; 2] = [
    ["source", "from", "src", "tail", "node1", "parent", "node_1"],
    ["target", "to", "dst", "head", "node2", "child", "node_2"],
];

/// 0 for the title of a column of tails, and 1 for that of heads.
fn end_titled(title: &str) -> Option<usize> {
    let title = title.to_ascii_lowercase();
    TITLES.iter().position(|titles| titles.contains(&&title[..])).or(matches!(
        &title[..],
        "dest" | "destination"
    )
    .then_some(1))
}

/// Whether the first arc, between these names, is more likely a header. It is if it alone has no numbers.
pub(in crate::digraph::format) fn are_titles<'a>(
    from: &str,
    to: &str,
    others: impl Iterator<Item = &'a str>,
) -> bool {
    let mut others = others.filter(|&name| name != from && name != to).peekable();
    matches!((end_titled(from), end_titled(to)), (Some(0), Some(1)) | (Some(1), Some(0)))
        || (!is_number(from) && !is_number(to) && others.peek().is_some() && others.all(is_number))
}

/// Whether the `titles` show that the arcs do not go from the first column of a `row` to the second.
pub(super) fn about_header(titles: &[Word], row: &[Word], is_turned: bool) -> Option<Error> {
    let place = |end| titles.iter().position(|title| end_titled(&title.text) == Some(end));
    let has_index = row.len() > 2
        && !row[0].text.is_empty()
        && (titles.len() + 1 == row.len() || titles.first()?.text.is_empty());
    let cause = match (place(0), place(1)) {
        (Some(1), Some(0)) if is_turned => return None,
        _ if has_index && titles.len() > 1 => "the first column has no title, so it may only number the rows",
        (Some(0) | None, Some(1) | None) => return None,
        _ => "by these titles, the arcs do not go from the first column to the second",
    };
    Some(Error::syntax(cause).with_setting(Setting::Columns))
}

/// The opening comment of an undirected graph from the SNAP or KONECT collection, if some arc lacks its reverse.
pub(super) fn says_undirected(text: &str, graph: &Digraph) -> Option<Error> {
    let mut comments = filled_lines(text).take_while(|(_, line)| starts_comment(line));
    let (number, collection) = comments.find_map(|(number, line)| {
        let line = line.to_ascii_lowercase();
        match fields(line.trim_start_matches(['#', '%'])).collect::<Vec<_>>()[..] {
            ["undirected", noun, ..] if noun.starts_with("graph") => Some((number, "SNAP")),
            ["sym", _] if line.starts_with('%') => Some((number, "KONECT")),
            _ => None,
        }
    })?;
    let arcs: FxHashSet<_> = graph.links().collect();
    let cause = format!(
        "this comment marks an undirected graph, as in {collection}, but its edges are listed one way"
    );
    let error = Error::syntax(cause).with_setting(Setting::Undirected).on_line(number);
    arcs.iter().any(|&(from, to)| !arcs.contains(&(to, from))).then_some(error)
}

/// Whether the numbers at the start fit as counts of the vertices and the arcs, or of one of the two. The first
/// `skipped` arcs are those numbers themselves.
pub(super) fn are_counts(numbers: &[usize], graph: &Digraph, skipped: usize) -> bool {
    let arcs = graph.arc_count() - skipped;
    let names = LazyCell::new(|| {
        graph.arcs().skip(skipped).flat_map(|(from, to)| [from, to]).collect::<FxHashSet<_>>()
    });
    let fits = |vertices: usize| {
        names.len() <= vertices
            && names.iter().all(|name| name.parse().ok().is_none_or(|number: usize| number <= vertices))
    };
    match *numbers {
        [vertices, count] => count > 0 && count == arcs && fits(vertices),
        [0] => false,
        // A count that is also a name adds nothing, unless vertices are missing.
        [count] if names.contains(&count.to_string()[..]) => {
            names.len() < count && fits(count) && names.iter().all(|name| is_number(name))
        }
        [count] => count == arcs || (fits(count) && arcs > 0),
        _ => false,
    }
}

/// Whether this name is always quoted when it is written, since it would raise a doubt.
pub(super) fn is_doubtful_name(name: &str) -> bool {
    name.starts_with("```") || name.eq_ignore_ascii_case("total") || whole_float(name).is_some()
}

/// The integer of a name such as `2.0`. A table gets those when one of its columns is saved as floats.
fn whole_float(name: &str) -> Option<&str> {
    name.split_once('.')
        .filter(|(whole, zeros)| is_number(whole) && zeros.bytes().all(|byte| byte == b'0'))
        .map(|(whole, _)| whole)
}

/// Whether a lone name may be an arc such as `1-2`.
pub(in crate::digraph::format) fn may_be_an_arc(name: &str) -> bool {
    name.trim_matches(['-', '.']).contains(['-', '–', '—', '−', ':', '=', '/'])
}

/// The doubt about a name that has no quotes, and is `alone` on its line or not.
pub(super) fn about_name(name: &str, is_alone: bool, graph: &Digraph) -> Option<Error> {
    let is_vertex = |name: &str| graph.names.contains(name);
    let cause = if is_spreadsheet_error(name) {
        format!("{name} may be a spreadsheet's error")
    } else if is_alone && ["total", "grand total"].iter().any(|label| name.eq_ignore_ascii_case(label)) {
        format!("{} may be the label of a sum", quote(name))
    } else if name.starts_with("```") {
        format!("{} may be the fence of a Markdown block", quote(name))
    } else if let Some(whole) = whole_float(name).filter(|whole| is_vertex(whole)) {
        format!("{whole} and {name} may be one vertex or two")
    } else if is_alone
        && may_be_an_arc(name)
        && (graph.arc_count() == 0 || name.split(|c: char| !c.is_alphanumeric()).any(is_vertex))
    {
        let error = Error::syntax(format!("{} may be an arc or one name", quote(name)));
        return Some(error.with_setting(Setting::Delimiter));
    } else {
        return None;
    };
    Some(Error::syntax(cause).with_hint("double quotes around a name leave no doubt"))
}
