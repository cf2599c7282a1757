//! Reading text as people save it, and showing it safely. Every reader of a file is built from these parts.
//!
//! [`Decoded`] turns bytes into UTF-8, [`Lines`] or [`read_all`] reads that, and [`Csv`] splits a record into cells.
//! None of them waits for more input than it needs, so a program that sends one short line gets its answer.
//!
//! ```
//! # use zeckon::text::{Decoded, read_all};
//! let source = Decoded::new(&b"caf\xe9"[..], Some("latin-1".parse()?))?;
//! assert_eq!(read_all(source)?, "café");
//! # Ok::<(), zeckon::Error>(())
//! ```

mod csv;
mod decode;
mod lines;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub use self::csv::Csv;
pub use decode::{Decoded, Encoding};
pub use lines::{Ending, Lines, line_at, read_all, split_lines, utf8};

/// Whether a character is white space, or an invisible mark that editors and web pages leave around text.
///
/// The marks are the byte order mark, which joined files have inside them, the zero-width space, the word joiner,
/// the two direction marks, and the Ctrl-Z that ends a DOS file.
#[inline]
pub fn is_blank(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{1a}' | '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}')
}

/// `text` without the [blanks](is_blank) at its ends.
#[inline]
pub fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// Whether a cell is an error value of a spreadsheet, such as `#N/A`, which would otherwise pass for a comment.
pub fn is_spreadsheet_error(cell: &str) -> bool {
    const NAMES: [&str; 10] =
        ["N/A", "VALUE!", "DIV/0!", "NUM!", "REF!", "NAME?", "NULL!", "SPILL!", "CALC!", "ERROR!"];
    cell.strip_prefix('#').is_some_and(|name| NAMES.contains(&name))
}

/// Whether a terminal would obey a character and not show it: a control, a line separator or a change of direction.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with each [unprintable](is_unprintable) character written as an escape, such as `\r` or `\u{1b}`.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut shown = String::new();
    for c in text.chars() {
        if is_unprintable(c) { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown.into()
}
