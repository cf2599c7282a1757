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

/// How many bytes at the start of `text` are ASCII digits.
pub fn leading_digits(text: &[u8]) -> usize {
    // Without an early exit inside a block, the compiler tests its bytes as a vector.
    let all_digits = |block: &&[u8; 32]| block.iter().fold(true, |all, byte| all & byte.is_ascii_digit());
    let whole = 32 * text.as_chunks().0.iter().take_while(all_digits).count();
    whole + text[whole..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

/// Whether a cell is an error value of a spreadsheet in any language, such as `#N/A` or `#WERT!`,
/// which would otherwise pass for a comment.
pub fn is_spreadsheet_error(cell: &str) -> bool {
    // The others end in a mark or have a slash.
    const PLAIN: [&str; 9] = [
        "NV",
        "ND",
        "YOK",
        "BRAK",
        "HIÁNYZIK",
        "NENÍ_K_DISPOZICI",
        "NEDOSTUPNÝ",
        "GETTING_DATA",
        "TIDAKTERSEDIA",
    ];
    let is_name = |name: &&str| {
        name.chars().count() < 20
            && name.contains(char::is_uppercase)
            && !name.contains(|c: char| c.is_lowercase() || is_blank(c))
    };
    cell.strip_prefix('#')
        .filter(is_name)
        .is_some_and(|name| name.ends_with(['!', '?']) || name.contains('/') || PLAIN.contains(&name))
}

/// Whether a terminal would obey a character and not show it: a control, a line separator or a change of direction.
/// The two non-characters that XML forbids count too.
pub fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// The first `count` of the `characters`, with a space for each [unprintable](is_unprintable) one, and dots if there are more.
pub fn start_of(mut characters: impl Iterator<Item = char>, count: usize) -> String {
    let start: String =
        characters.by_ref().take(count).map(|c| if is_unprintable(c) { ' ' } else { c }).collect();
    if characters.next().is_some() { start + "..." } else { start }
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
