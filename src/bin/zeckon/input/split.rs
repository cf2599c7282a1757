//! Splits a line of a batch into its numbers.

use std::borrow::Cow;
use std::cell::RefCell;

use zeckon::text::{Csv, trim};

use super::groups::is_grouped;
use crate::failure::{Failure, Result};

const OPERATORS: [char; 17] =
    ['+', '-', '−', '*', '×', '·', '/', '÷', '%', '^', '√', '\\', '<', '>', '=', '&', '|'];

/// In the order in which they are tried.
const DELIMITERS: [u8; 4] = *b",;\t ";

/// Fills `fields` from `line`. A line with quoted cells is a record of CSV.
pub fn split<'a>(line: &'a str, fields: &mut [Cow<'a, str>]) -> Result {
    // A program may have quotes further in.
    let quoted = line.starts_with('"') || fields.len() > 1 && line.contains('"');
    let found = if quoted { split_record(line, fields)? } else { split_bare(line, fields) };
    if found != fields.len() {
        let failure = wrong_count(fields.len(), found);
        let commas = found > fields.len() && !quoted && line.contains(',');
        return Err(if commas {
            failure.hint("here a comma always splits; group digits as 1_000_000")
        } else {
            failure
        });
    }
    Ok(())
}

/// The one number that the line of a file holds, without a spreadsheet's quotes.
pub fn lone_field(line: String) -> Result<String> {
    if !line.starts_with('"') {
        return Ok(line);
    }
    let mut fields = [Cow::Borrowed("")];
    split(&line, &mut fields)?;
    Ok(std::mem::take(&mut fields[0]).into_owned())
}

fn wrong_count(expected: usize, found: usize) -> Failure {
    let numbers = if expected == 1 { "number" } else { "numbers" };
    Failure::syntax(format_args!("expected {expected} {numbers}, but found {found}"))
}

/// Refuses two columns that would pass for one expression, as `10<TAB>-5` and `10;5` would.
pub fn one_column(field: &str) -> Result {
    if memchr::memchr2(b'\t', b';', field.as_bytes()).is_none() {
        return Ok(());
    }
    let mut separators = outside_brackets(field).filter(|&(_, byte)| byte == b'\t' || byte == b';');
    let is_column = |(at, byte): (usize, u8)| {
        let (before, after) = (trim(&field[..at]), trim(&field[at + 1..]));
        let is_operator = |c| OPERATORS.contains(&c) && !['+', '-', '−', '√'].contains(&c);
        !before.ends_with(OPERATORS) && !after.is_empty() && (byte == b';' || !after.starts_with(is_operator))
    };
    // The statements of a program are separated in the same ways.
    if field.contains('=') || field.contains("print") || !separators.any(is_column) {
        return Ok(());
    }
    Err(Failure::syntax("one number is expected, but a tab or a semicolon makes this two columns"))
}

/// Refuses a line like `12 345`. With a third group, or a leading zero in the second, it is one number.
pub fn not_two_numbers(line: &str) -> Result {
    let is_short = line.len() <= "-999 999".len();
    if is_short
        && line.split_once(' ').is_some_and(|(_, second)| is_grouped(line) && !second.starts_with('0'))
    {
        return Err(
            Failure::syntax(format_args!("{line} may be one number or two")).hint("group digits as 1_000")
        );
    }
    Ok(())
}

/// Reads a line that has quotes, and returns how many fields it has.
fn split_record(line: &str, fields: &mut [Cow<str>]) -> Result<usize> {
    thread_local! {
        static READERS: RefCell<[Option<Csv>; DELIMITERS.len()]> = RefCell::default();
    }
    // The parser takes a quote after a space for text, and text after a quote for more of the cell.
    let parts: Vec<&str> = bracketed(line).unwrap_or(line).split('"').collect();
    let is_used =
        |&delimiter: &u8| parts.iter().step_by(2).any(|outside| outside.as_bytes().contains(&delimiter));
    let choice = DELIMITERS.iter().position(is_used).unwrap_or(0);
    let is_padding = |c: char| matches!(c, ' ' | '\t') && c != char::from(DELIMITERS[choice]);
    let record = parts.iter().map(|part| part.trim_matches(is_padding)).collect::<Vec<_>>().join("\"");
    let mut cells: Vec<String> = READERS.with_borrow_mut(|readers| {
        let reader = readers[choice].get_or_insert_with(|| Csv::new(DELIMITERS[choice]));
        Ok::<_, Failure>(reader.cells(&record)?.map(|cell| trim(cell).to_owned()).collect())
    })?;
    if !cells.iter().all(|cell| line.contains(cell.as_str())) {
        return Err(Failure::syntax("a cell goes on after its closing quote"));
    }
    // Columns may be lined up with several blanks, and a row may end in empty cells.
    cells.retain(|cell| !cell.is_empty() || !DELIMITERS[choice].is_ascii_whitespace());
    while cells.len() > 1 && cells.pop_if(|cell| cell.is_empty()).is_some() {}
    if let [cell] = &cells[..]
        && fields.len() > 1
        && !is_grouped(cell)
    {
        // One cell may hold a whole position, as "(3,5)" does.
        let mut inner = vec![Cow::Borrowed(""); fields.len()];
        let found = split_bare(cell, &mut inner);
        fields.iter_mut().zip(inner).for_each(|(field, text)| *field = text.into_owned().into());
        return Ok(found);
    }
    let found = cells.len();
    fields.iter_mut().zip(cells).for_each(|(field, cell)| *field = cell.into());
    Ok(found)
}

/// Reads a line without quotes, and returns how many fields it has. Commas and semicolons split first, then tabs,
/// then spaces between two values.
fn split_bare<'a>(line: &'a str, fields: &mut [Cow<'a, str>]) -> usize {
    if let [field] = fields {
        *field = line.into();
        return 1;
    }
    let line = bracketed(line).unwrap_or(line);
    let separators: [&dyn Fn(usize, u8) -> bool; 3] =
        [&|_, byte| byte == b',' || byte == b';', &|_, byte| byte == b'\t', &|at, byte| {
            byte == b' ' && between_values(line, at)
        }];
    let mut found = 1;
    for separates in separators {
        let ends = outside_brackets(line).filter(|&(at, byte)| separates(at, byte)).map(|(at, _)| at);
        let mut start = 0;
        found = 0;
        for end in ends.chain([line.len()]) {
            let field = trim(&line[start..end]);
            // Columns may be lined up with several tabs.
            if !field.is_empty() || line.as_bytes().get(end) != Some(&b'\t') {
                fields.get_mut(found).into_iter().for_each(|slot| *slot = field.into());
                found += 1;
            }
            start = end + 1;
        }
        if found > 1 {
            break;
        }
    }
    found
}

/// The bytes that are in no brackets, with their offsets.
fn outside_brackets(line: &str) -> impl Iterator<Item = (usize, u8)> + '_ {
    let mut depth = 0usize;
    line.bytes().enumerate().filter(move |(_, byte)| {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}

/// The inside of a line that is all in one pair of brackets.
fn bracketed(line: &str) -> Option<&str> {
    let inside = [('(', ')'), ('[', ']')]
        .iter()
        .find_map(|&(open, close)| line.strip_prefix(open)?.strip_suffix(close));
    inside.filter(|_| outside_brackets(line).next().is_some_and(|(at, _)| at + 1 == line.len()))
}

/// Whether the space at `at` is the last of those that separate two values, as in `3 5` and `3 -5` but not `3 - 5`.
fn between_values(line: &str, at: usize) -> bool {
    let after = &line[at + 1..];
    let unsigned = after.strip_prefix(['+', '-', '−', '√']).unwrap_or(after);
    unsigned.starts_with(|c| c != ' ' && c != '!' && !OPERATORS.contains(&c))
        && line[..at].trim_end().ends_with(|c| !OPERATORS.contains(&c))
}
