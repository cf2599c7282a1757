//! Consecutive terms as people paste them: a DATA line, an entry in the internal format of the OEIS, or a b-file.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::bfile::{Reader, Row, loose_int};
use crate::error::quote;
use crate::text::{is_blank, is_spreadsheet_error, split_lines, trim};
use crate::{Error, Int, Result};

/// This many lines with consecutive indices make a text a b-file, and not a list with two terms on each line.
const ROWS_OF_A_BFILE: usize = 3;

/// Consecutive terms, with what their text says about them.
///
/// `FromStr` reads a list that is separated by commas, semicolons or blanks, perhaps in brackets and perhaps ending
/// in `...`; or the lines `%S`, `%T`, `%U` and `%O` of an entry, among any others; or a b-file of three or more rows.
///
/// ```
/// # use zeckon::oeis::Terms;
/// let terms: Terms = "%S A000045 0,1,1,\n%T A000045 2,3\n%O A000045 0,4".parse()?;
/// assert_eq!((terms.values.len(), terms.first), (5, Some(0.into())));
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Terms {
    /// The terms. There is at least one.
    pub values: Vec<Int>,
    /// The index of the first term, from a b-file or the line `%O`.
    pub first: Option<Int>,
    /// The A-number, such as `A000045`.
    pub id: Option<String>,
    /// The line of each term.
    lines: Vec<u64>,
}

impl FromStr for Terms {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::of_bfile(text).unwrap_or_else(|| Self::of_list_or_entry(text))
    }
}

impl Terms {
    /// The terms as the rows of a b-file whose first index is `first`.
    pub fn into_rows(self, first: Int) -> impl Iterator<Item = Row> {
        let rows = self.values.into_iter().zip(self.lines).zip(0i64..);
        rows.map(move |((value, line), position)| Row::new(&first + position, value, line))
    }

    /// `None` if the text is no b-file. One with a gap or a bad line is an error, since it is no list either.
    fn of_bfile(text: &str) -> Option<Result<Self>> {
        let mut rows = Vec::new();
        let outcome = Reader::new(text.as_bytes()).try_for_each(|row| row.map(|row| rows.push(row)));
        if rows.is_sorted_by(|a, b| a.index == &b.index + 1) {
            rows.reverse();
        }
        let steps = rows.windows(2).filter(|pair| &pair[0].index + 1 == pair[1].index).count();
        if steps + 1 < ROWS_OF_A_BFILE || 2 * steps < rows.len() {
            return None;
        }
        if let Some([before, after]) = rows.windows(2).find(|pair| &pair[0].index + 1 != pair[1].index) {
            let cause = format!("the index goes from {} to {}", before.index.brief(), after.index.brief());
            return Some(Err(Error::syntax(cause)
                .with_hint("the terms must be consecutive")
                .on_line(after.line)));
        }
        let first = Some(rows[0].index.clone());
        let (values, lines) = rows.into_iter().map(|row| (row.value, row.line)).unzip();
        Some(outcome.map(|()| Self { values, first, id: None, lines }))
    }

    pub(super) fn of_list_or_entry(text: &str) -> Result<Self> {
        let mut terms = Self::default();
        if split_lines(text).any(|(_, line)| entry_field(line).is_some()) {
            terms.read_entry(text)?;
        } else {
            let several_lines = split_lines(text).nth(1).is_some();
            for (number, line) in split_lines(text) {
                terms
                    .read_line(number, line)
                    .map_err(|e| if several_lines { e.on_line(number) } else { e })?;
            }
        }
        if terms.values.is_empty() {
            return Err(Error::syntax("there are no terms").with_hint("list them with commas: 1,3,4,6,8"));
        }
        Ok(terms)
    }

    fn read_entry(&mut self, text: &str) -> Result<()> {
        let mut fields = BTreeMap::new();
        for (number, line) in split_lines(text) {
            let Some((letter, content)) = entry_field(line).filter(|field| "STUVWXO".contains(field.0))
            else {
                continue;
            };
            let content = self.after_id(content).map_err(|error| error.on_line(number))?;
            if fields.insert(letter, (number, content)).is_some() {
                let error = Error::syntax(format!("there is a second line %{letter}"));
                return Err(error.with_hint("give one entry at a time").on_line(number));
            }
        }
        // Older entries have absolute values in %S, %T and %U, and the terms with their signs in %V, %W and %X.
        let letters = if fields.contains_key(&'V') { ['V', 'W', 'X'] } else { ['S', 'T', 'U'] };
        for (place, letter) in letters.iter().enumerate() {
            let Some(&(number, content)) = fields.get(letter) else { continue };
            if let Some(missing) = letters[..place].iter().find(|earlier| !fields.contains_key(earlier)) {
                return Err(Error::syntax(format!("there is a line %{letter}, but no line %{missing}"))
                    .on_line(number));
            }
            self.read_line(number, content).map_err(|error| error.on_line(number))?;
        }
        if let Some(&(number, content)) = fields.get(&'O') {
            // The second number says where the first term above 1 is.
            let offset = loose_int(content.split(',').next().unwrap_or_default());
            self.first = Some(offset.map_err(|error| error.on_line(number))?);
        }
        Ok(())
    }

    /// Takes an A-number from the start of `text`, if it has one.
    fn after_id<'a>(&mut self, text: &'a str) -> Result<&'a str> {
        let Some((id, rest)) = split_id(text) else { return Ok(text) };
        match self.id.replace(id.to_owned()) {
            Some(earlier) if earlier != id => {
                Err(Error::syntax(format!("{id} follows {earlier}")).with_hint("give one entry at a time"))
            }
            Some(_) | None => Ok(rest),
        }
    }

    fn read_line(&mut self, number: u64, line: &str) -> Result<()> {
        let line = if self.values.is_empty() { self.after_id(after_label(line))? } else { line };
        let mut fields =
            line.split(|c| is_blank(c) || ",;[](){}".contains(c)).filter(|f| !f.is_empty()).peekable();
        while let Some(field) = fields.next() {
            let (field, comment) = match field.split_once('#') {
                Some((before, _)) if !is_spreadsheet_error(field) => (before, true),
                _ => (field, false),
            };
            // The list may end in a full stop or an ellipsis.
            let is_last = comment || fields.peek().is_none();
            let field = if is_last { field.trim_end_matches(['.', '…']) } else { field };
            let is_digit_group = field.len() == 3 && field.starts_with('0');
            if is_digit_group && self.values.first().is_some_and(|first| !first.is_zero()) {
                return Err(Error::syntax(format!("{} looks like part of a longer number", quote(field)))
                    .with_hint("write each term with no separators in it"));
            } else if !field.is_empty() {
                self.values.push(loose_int(field)?);
                self.lines.push(number);
            }
            if comment {
                break;
            }
        }
        Ok(())
    }
}

/// The letter and the content of a line such as `%S A000045 0,1,1`.
pub(super) fn entry_field(line: &str) -> Option<(char, &str)> {
    let mut rest = trim(line).strip_prefix('%')?.chars();
    let letter = rest.next().filter(char::is_ascii_alphabetic)?;
    rest.next().is_none_or(is_blank).then(|| (letter, trim(rest.as_str())))
}

fn split_id(text: &str) -> Option<(&str, &str)> {
    let (id, rest) = text.split_at_checked(7)?;
    let is_id = id.strip_prefix('A')?.bytes().all(|byte| byte.is_ascii_digit());
    (is_id && !rest.starts_with(char::is_alphanumeric)).then(|| (id, trim(rest.trim_start_matches(':'))))
}

/// The line without the word DATA at its start.
fn after_label(line: &str) -> &str {
    match trim(line).split_at_checked(4) {
        Some((label, rest)) if label.eq_ignore_ascii_case("data") => trim(rest.trim_start_matches(':')),
        _ => trim(line),
    }
}

/// Whether a line that is no row of a b-file starts a list with commas.
pub(super) fn is_data_line(line: &str) -> bool {
    let mut terms = Terms::default();
    // A fault further on is for the reader of the list to report.
    let _ = terms.read_line(1, line);
    line.contains(',') && terms.values.len() > 2 || after_label(line).is_empty()
}

/// Whether commas join the lines of `text` into one list. Otherwise they are the rows of a table.
pub(super) fn is_one_list(text: &str) -> bool {
    let lines = split_lines(text).map(|(_, line)| after_label(line.split('#').next().unwrap_or_default()));
    lines
        .filter(|line| !line.is_empty())
        .is_sorted_by(|line, next| line.ends_with(',') || next.starts_with(','))
}
