//! Single names and sets of them, as an edge list spells them.

use std::borrow::Cow;

use super::super::cursor::{Cursor, is_line_break};
use super::super::{dot, marks};
use super::doubts;
use super::line::{COMMENTS, Line, WIDE_DELIMITERS, bare_length, is_other_notation, is_space};
use crate::text::{is_blank, is_unprintable};
use crate::{Error, Result};

/// Reads a set of names, separated and quoted as in an edge list, with or without braces around it.
///
/// # Errors
/// If a name is badly quoted, or there is an arrow.
///
/// ```
/// # use zeckon::digraph::parse_names;
/// assert_eq!(parse_names(r#"{a, "b c"}"#)?, ["a", "b c"]);
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn parse_names(text: &str) -> Result<Vec<String>> {
    let text = text.trim_matches(is_space);
    let mut cursor =
        Cursor::new(text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(text));
    let (mut names, mut line) = (Vec::new(), Line::default());
    while !cursor.rest.is_empty() {
        line.read(&mut cursor, &[], false).and_then(|()| line.check_words())?;
        if line.has_arrow() {
            return Err(Error::syntax("a set holds names, not arcs"));
        }
        names.extend(line.words().map(|word| word.text.to_string()));
        cursor.take_while(is_line_break);
    }
    Ok(names)
}

/// A name as an edge list spells it: in double quotes if it would not read back without them.
pub fn quote_name(name: &str) -> Cow<'_, str> {
    let bare = bare_length(name, &[]) == name.len()
        && !is_other_notation(name)
        && !COMMENTS.iter().chain(&["sep=", "/*"]).any(|mark| name.starts_with(mark))
        && !dot::starts_with_keyword(name)
        && !doubts::is_doubtful_name(name)
        && !marks::could_be_a_mark(name)
        && !name.contains(|c| WIDE_DELIMITERS.contains(&c) || is_blank(c) || is_unprintable(c));
    if bare { name.into() } else { quoted(name).into() }
}

pub(in crate::digraph::format) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
