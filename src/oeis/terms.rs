//! Consecutive terms as people paste them: a DATA line, an entry in the internal format of the OEIS, or a b-file.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::bfile::{Reader, Row, loose_int};
use crate::error::quote;
use crate::sequence::notation::is_id;
use crate::text::{is_blank, is_spreadsheet_error, split_lines, trim};
use crate::{Error, Int, Result};

/// This many lines with consecutive indices make a text a b-file, and not a list with two terms on each line.
const ROWS_OF_A_BFILE: usize = 3;

/// What follows the terms on the web page of an entry.
pub(super) const END_OF_DATA: &str = "(list;";

/// Consecutive terms, with what their text says about them.
///
/// `FromStr` reads a list that is separated by commas, semicolons or blanks, perhaps in brackets and perhaps ending
/// in `...`; or the lines `%S`, `%T`, `%U` and `%O` of an entry, among any others; or a copy of an entry's web page; or a b-file of three or more rows.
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
        } else if let Some((before, after)) = text.split_once(END_OF_DATA) {
            terms.read_page(before, after)?;
        } else {
            let several_lines = split_lines(text).nth(1).is_some();
            let filled: Vec<_> =
                split_lines(text).map(|(_, line)| trim(line)).filter(|line| !line.is_empty()).collect();
            if filled.len() > 1 && filled.iter().all(|line| loose_int(line).is_ok()) {
                filled
                    .iter()
                    .find(|line| line.contains(','))
                    .map_or(Ok(()), |line| Err(may_be_grouped(line)))?;
            }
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
        let (mut fields, mut current) = (BTreeMap::<char, Vec<(u64, &str)>>::new(), ' ');
        for (number, line) in split_lines(text).map(|(number, line)| (number, trim(line))) {
            let Some((letter, content)) = entry_field(line) else {
                // Mail and editors wrap long lines.
                if let Some(lines) = fields
                    .get_mut(&current)
                    .filter(|_| current != 'O' && !line.is_empty() && !line.starts_with('#'))
                {
                    let last = lines[lines.len() - 1].1;
                    if !(last.is_empty() || last.ends_with(',') || line.starts_with(',')) {
                        let error = Error::syntax(format!(
                            "this goes on with the line %{current}, but with no comma before it"
                        ));
                        return Err(error
                            .with_hint("join the two lines, or end the first with a comma")
                            .on_line(number));
                    }
                    lines.push((number, line));
                }
                continue;
            };
            current = letter;
            if !"STUVWXO".contains(letter) {
                continue;
            }
            let content = self.after_id(content).map_err(|error| error.on_line(number))?;
            if fields.insert(letter, vec![(number, content)]).is_some() {
                let error = Error::syntax(format!("there is a second line %{letter}"));
                return Err(error.with_hint("give one entry at a time").on_line(number));
            }
        }
        // Older entries have absolute values in %S, %T and %U, and the terms with their signs in %V, %W and %X.
        let letters = if fields.contains_key(&'V') { ['V', 'W', 'X'] } else { ['S', 'T', 'U'] };
        for (place, letter) in letters.iter().enumerate() {
            let Some(lines) = fields.get(letter) else { continue };
            if let Some(missing) = letters[..place].iter().find(|earlier| !fields.contains_key(earlier)) {
                return Err(Error::syntax(format!("there is a line %{letter}, but no line %{missing}"))
                    .on_line(lines[0].0));
            }
            self.read_lines(lines)?;
        }
        let offset =
            fields.get(&'O').map(|lines| offset(lines[0].1).map_err(|error| error.on_line(lines[0].0)));
        offset.transpose().map(|first| self.first = first)
    }

    /// Reads a copy of a web page, as the text `before` and `after` the end of its terms.
    fn read_page(&mut self, before: &str, after: &str) -> Result<()> {
        let lines: Vec<_> = split_lines(before)
            .map(|(number, line)| (number, trim(line)))
            .filter(|(_, line)| !line.is_empty())
            .collect();
        // The name comes first, and then a count of references on a line of its own.
        let is_data = |line: &str| line.contains(',') && !line.contains(char::is_alphabetic);
        let start = lines[..lines.len().saturating_sub(1)]
            .iter()
            .rposition(|(_, line)| !is_data(line))
            .map_or(0, |last| last + 1);
        self.id = lines[..start].iter().find_map(|(_, line)| split_id(line)).map(|(id, _)| id.to_owned());
        self.read_lines(&lines[start..])?;
        self.first = after.split_once("OFFSET").map(|(_, rest)| offset(trim(rest))).transpose()?;
        Ok(())
    }

    fn read_lines(&mut self, lines: &[(u64, &str)]) -> Result<()> {
        lines.iter().try_for_each(|&(number, line)| {
            self.read_line(number, line).map_err(|error| error.on_line(number))
        })
    }

    /// Refuses a number such as `1,597` or `1 597` in a line whose other terms are separated in the other way.
    fn refuse_groups(&self, line: &str) -> Result<()> {
        let line = line.split('#').next().unwrap_or_default();
        let is_lone =
            |line| self.lines.iter().rev().take(2).filter(|&other| Some(other) == line).count() == 1;
        let follows_a_column = is_lone(self.lines.last()) && !line.ends_with(',');
        for (outer, inner) in [(' ', ','), (',', ' ')] {
            let parts = line
                .split([outer, ';', '\t'])
                .map(|part| part.trim_matches(|c| is_blank(c) || ",[](){}.".contains(c)));
            let parts: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
            let mut joined = parts.iter().filter(|part| part.contains(inner));
            if (parts.len() > 1 || follows_a_column)
                && joined.clone().all(|part| loose_int(&part.replace(inner, ",")).is_ok())
                && let Some(part) = joined.next()
            {
                return Err(may_be_grouped(part));
            }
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
        self.refuse_groups(line)?;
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

fn may_be_grouped(text: &str) -> Error {
    Error::syntax(format!("{} may be several terms, or one longer number", quote(text)))
        .with_hint("write each term with no separators in it")
}

/// The first index in an offset such as `0,3`. The second number says where the first term above 1 is.
fn offset(text: &str) -> Result<Int> {
    loose_int(text.split([',', '\r', '\n']).next().unwrap_or_default())
}

/// The letter and the content of a line such as `%S A000045 0,1,1`.
pub(super) fn entry_field(line: &str) -> Option<(char, &str)> {
    let mut rest = trim(line).strip_prefix('%')?.chars();
    let letter = rest.next().filter(char::is_ascii_alphabetic)?;
    rest.next().is_none_or(is_blank).then(|| (letter, trim(rest.as_str())))
}

pub(super) fn split_id(text: &str) -> Option<(&str, &str)> {
    let (id, rest) = text.split_at_checked(7)?;
    (is_id(id) && !rest.starts_with(char::is_alphanumeric)).then(|| (id, trim(rest.trim_start_matches(':'))))
}

/// The line without the word DATA at its start.
fn after_label(line: &str) -> &str {
    match trim(line).split_at_checked(4) {
        Some((label, rest)) if label.eq_ignore_ascii_case("data") => trim(rest.trim_start_matches(':')),
        _ => trim(line),
    }
}

/// Whether a line that is no row of a b-file starts a list with commas, or a column.
pub(super) fn is_data_line(line: &str) -> bool {
    let first = after_label(line).split(',').next().unwrap_or_default();
    line.split(',').filter(|term| !trim(term).is_empty()).count() > 2
        && first.ends_with(|c: char| c.is_ascii_digit() || is_blank(c))
        || after_label(line).is_empty()
        || loose_int(trim(line).trim_end_matches(',')).is_ok()
}

/// Whether the lines of `text` are one list. Otherwise they are a table with an index in its first column, or a b-file
/// whose first row is cut short.
pub(super) fn is_one_list(text: &str) -> bool {
    let lines = split_lines(text).map(|(_, line)| after_label(line.split('#').next().unwrap_or_default()));
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
    let index = |line: &str| loose_int(line.split(',').next()?).ok();
    let is_next_row = |line: &&str, next: &&str| {
        !line.ends_with(',')
            && line.matches(',').count() == next.matches(',').count()
            && index(line).map(|n| n + 1) == index(next)
    };
    match lines.first() {
        Some(first) if !first.contains(',') => {
            lines.len() > 1 && lines.iter().all(|line| !line.contains(is_blank))
        }
        _ => lines.len() == 1 || !lines.is_sorted_by(is_next_row),
    }
}
