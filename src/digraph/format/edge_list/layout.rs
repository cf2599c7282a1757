//! The delimiter and the columns of an edge list.

use std::str::FromStr;

use super::super::cursor::Cursor;
use super::line::{Line, WIDE_DELIMITERS, Word, is_space};
use super::{is_number, skip_comments};
use crate::error::quote;
use crate::{Error, Result};

/// How many lines are looked at to find the delimiter.
const SAMPLE: usize = 10_000;

/// What separates the cells of an edge list. It parses from `space`, `tab`, or one mark such as `,` or `|`.
///
/// With `space`, each word is a name, and commas and semicolons count as blanks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delimiter(pub(super) Option<char>);

impl FromStr for Delimiter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match (text, text.parse::<char>()) {
            ("space" | " ", _) => Ok(Self(None)),
            ("tab" | "\\t" | "\t", _) => Ok(Self(Some('\t'))),
            (_, Ok(mark)) if !mark.is_alphanumeric() && !is_space(mark) && mark != '"' => {
                Ok(Self(Some(mark)))
            }
            _ => Err(Error::syntax(format!("{} is not a delimiter", quote(text)))
                .with_hint("give space, tab, or one mark such as , or |")),
        }
    }
}

impl Delimiter {
    /// Steps over a spreadsheet's line `sep=;`.
    pub(super) fn declared(cursor: &mut Cursor) -> Option<Self> {
        let mut after = *cursor;
        let declared = after.take_line().trim_start_matches(is_space).strip_prefix("sep=")?.parse().ok()?;
        let _ = (after.eat("\r"), after.eat("\n"));
        *cursor = after;
        Some(declared)
    }

    /// The one of a tab, a semicolon and a comma that splits the most lines, and whether a wide comma counts as a comma.
    /// A header does not count, unless it is the only line.
    pub(super) fn of(mut cursor: Cursor, has_header: bool) -> (Self, bool) {
        let (mut line, mut counts) = (Line::default(), [(',', 0), (';', 0), ('\t', 0)]);
        let (mut has_spaced_name, mut has_wide_row, mut has_plain_pair) = (false, false, false);
        for number in 0..SAMPLE {
            if !skip_comments(&mut cursor) {
                break;
            }
            // A comment after two names is not searched for delimiters.
            let start = cursor;
            if line.read(&mut cursor, &[], false).is_ok() && line.0.len() == 1 {
                cursor = start;
                line.read(&mut cursor, &[], true).ok();
            }
            cursor.take_line();
            for (mark, count) in counts.iter_mut().filter(|(mark, _)| line.has(*mark) && !line.has_arrow()) {
                let cells = line.cells(*mark).unwrap_or_default();
                let is_header = has_header && number == 0 && skip_comments(&mut { cursor });
                *count +=
                    usize::from(!is_header && cells.iter().filter(|cell| !cell.text.is_empty()).count() > 1);
                let is_spaced = |cell: &Word| {
                    !cell.is_quoted
                        && cell.text.contains([' ', ',', ';'])
                        && !cell.text.split(' ').all(is_number)
                };
                has_spaced_name |= *mark == '\t'
                    && (cells.iter().any(is_spaced)
                        || (cells.len() > 2 && cells.iter().any(|cell| cell.text.is_empty())));
            }
            // In a list of words such as `a，b c`, the wide comma is part of a name.
            let bare = || line.words().filter(|word| !word.is_quoted);
            let is_pair = line.has_arrow()
                || (line.words().count() == 2 && !bare().any(|word| word.text.ends_with(WIDE_DELIMITERS)));
            let is_wide = bare().any(|word| word.text.contains(WIDE_DELIMITERS));
            (has_wide_row, has_plain_pair) =
                (has_wide_row || (is_wide && !is_pair), has_plain_pair || (is_pair && !is_wide));
        }
        match counts.into_iter().max_by_key(|&(_, count)| count) {
            Some(('\t', 1..)) => (Self(has_spaced_name.then_some('\t')), false),
            Some((mark, 1..)) => (Self(Some(mark)), mark == ','),
            _ if has_wide_row && !has_plain_pair => (Self(Some(',')), true),
            _ => (Self(None), false),
        }
    }
}

/// The columns that hold the tails and the heads of the arcs. It parses from two numbers, counted from 1, or two titles:
/// `2,3` or `source,target`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns([String; 2]);

impl FromStr for Columns {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
            [tails, heads]
                if tails != heads && ![tails, heads].iter().any(|column| matches!(*column, "" | "0")) =>
            {
                Ok(Self([tails.into(), heads.into()]))
            }
            _ => Err(Error::syntax(format!("{} is not two columns", quote(text)))
                .with_hint("give numbers from 1 or titles, as in 2,3 or source,target")),
        }
    }
}

impl Columns {
    pub(super) fn has_titles(&self) -> bool {
        self.0.iter().any(|column| column.parse::<usize>().is_err())
    }

    /// Their places from 0, under these `titles`.
    pub(super) fn places(&self, titles: &[Word]) -> Result<[usize; 2]> {
        let [tails, heads] = self.0.each_ref().map(|column| {
            let titled = || titles.iter().position(|title| title.text.eq_ignore_ascii_case(column));
            let place = column.parse::<usize>().ok().and_then(|number| number.checked_sub(1)).or_else(titled);
            place.ok_or_else(|| Error::syntax(format!("no column has the title {}", quote(column))))
        });
        Ok([tails?, heads?])
    }
}
