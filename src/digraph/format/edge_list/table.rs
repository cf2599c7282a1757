//! The lines of an edge list that have commas, semicolons or tabs between their cells, and so are CSV.

use std::borrow::Cow;

use super::super::cursor::{Cursor, is_line_break};
use super::skip_comments;
use super::words::{self, ARROWS, COMMENTS, Token, is_separator, is_space, starts_attributes};
use crate::error::quote;
use crate::text::Csv;
use crate::{Error, Result};

/// A later one is more often part of a cell, as in `Smith, J;Doe, K` or `a;b;0,5`.
const DELIMITERS: [u8; 3] = [b'\t', b';', b','];
const TAB: usize = 0;
const SEMICOLON: usize = 1;
const COMMA: usize = 2;

/// The comma and semicolon of Chinese and Japanese keyboards.
pub(super) const WIDE_DELIMITERS: [char; 2] = ['，', '；'];

/// How many lines are looked at to find the layout of a file.
const SAMPLE: usize = 10_000;

/// Steps over a spreadsheet's line `sep=;`, and returns the place of that delimiter in [`DELIMITERS`].
pub(super) fn read_declaration(cursor: &mut Cursor) -> Option<usize> {
    let rest = cursor.rest.trim_start_matches(is_space).strip_prefix("sep=")?;
    let place = DELIMITERS.iter().position(|delimiter| rest.as_bytes().first() == Some(delimiter))?;
    cursor.rest = &rest[1..];
    cursor.eat("\r");
    cursor.eat("\n");
    Some(place)
}

/// What a line has outside its quotes.
struct Shape<'a> {
    /// The line, without a comment or attributes at its end. A quoted name may hold line breaks.
    content: &'a str,
    has: [bool; 3],
    /// For each delimiter, whether it stands between two names.
    splits: [bool; 3],
    /// Whether there is an arrow, or a quote where CSV has none.
    needs_words: bool,
}

impl<'a> Shape<'a> {
    fn of(text: &'a str) -> Self {
        let mut shape = Self { content: text, has: [false; 3], splits: [false; 3], needs_words: false };
        let (mut rest, mut previous, mut named, mut after_name) = (text, ',', false, [false; 3]);
        while let Some(c) = rest.chars().next().filter(|&c| !is_line_break(c)) {
            let mut length = c.len_utf8();
            if let Some(place) = DELIMITERS.iter().position(|&delimiter| c == delimiter.into()) {
                (shape.has[place], after_name[place]) = (true, named);
            } else if !is_space(c) {
                if !c.is_ascii_alphanumeric() {
                    if is_separator(previous) && ends_content(rest, previous, &shape) {
                        break;
                    }
                    shape.needs_words |= ARROWS.iter().any(|arrow| rest.starts_with(arrow));
                    if c == '"' && (is_separator(previous) || previous == '"' || shape.needs_words) {
                        length = rest[1..].find('"').map_or(rest.len(), |inside| inside + 2);
                        let is_tight =
                            |c: char| matches!(c, '\t' | ';' | ',' | '"' | '\r' | '\n' | '\u{feff}');
                        shape.needs_words |=
                            !is_tight(previous) || rest[length..].starts_with(|c| !is_tight(c));
                    }
                }
                (named, shape.splits) = (true, after_name);
            }
            (previous, rest) = (c, &rest[length..]);
        }
        shape.content = &text[..text.len() - rest.len()];
        shape
    }
}

/// Whether a word starts a comment or attributes. In a row, `#5` and `#N/A` are cells or parts of them, and only a
/// mark with blanks on both sides is a comment.
fn ends_content(rest: &str, previous: char, shape: &Shape) -> bool {
    let stands_alone = |after: &str| {
        is_space(previous) && after.trim_start_matches(['#', '/', '%']).chars().next().is_none_or(is_space)
    };
    let is_comment = |after| !shape.has.contains(&true) || stands_alone(after);
    starts_attributes(rest) || COMMENTS.iter().filter_map(|mark| rest.strip_prefix(mark)).any(is_comment)
}

/// The layout of a file, and the reader of its lines.
pub(super) struct Table {
    parsers: [Option<Csv>; 3],
    /// The delimiter that splits the most lines.
    usual: Option<usize>,
    /// Whether a wide comma is a delimiter in a line that has no other.
    wide: bool,
    /// Whether some name in a row has a space, so that a line with no delimiter is one name too.
    spaced_names: bool,
    /// How many columns are empty at the start of every row.
    margin: usize,
    skip_weights: bool,
    /// A warning about the first line that could be read in two ways.
    pub doubt: Option<Error>,
}

impl Table {
    pub fn new(mut cursor: Cursor, declared: Option<usize>, skip_weights: bool) -> Self {
        let mut sample = Vec::new();
        while sample.len() < SAMPLE && skip_comments(&mut cursor) {
            let shape = Shape::of(cursor.rest);
            cursor.take(shape.content.len());
            cursor.take_line();
            sample.push(shape);
        }
        let rows =
            |place: usize| sample.iter().filter(move |shape| shape.splits[place] && !shape.needs_words);
        let usual = (0..DELIMITERS.len()).rev().max_by_key(|&place| rows(place).count());
        let usual = declared.or(usual.filter(|&place| rows(place).next().is_some()));

        // In a list of words such as `a，b c`, the wide comma is part of a name.
        let is_wide = |shape: &&Shape| shape.content.contains(WIDE_DELIMITERS);
        let is_pair = |shape: &Shape| {
            let words = shape.content.split(is_space).filter(|word| !word.is_empty());
            words.clone().count() == 2 && !words.clone().any(|word| word.ends_with(WIDE_DELIMITERS))
        };
        let wide = usual.is_some()
            || sample.iter().filter(is_wide).any(|shape| !is_pair(shape))
                && sample.iter().all(|shape| is_wide(&shape) || !is_pair(shape) && !shape.needs_words);

        let mut table = Self {
            parsers: [None, None, None],
            usual,
            wide,
            spaced_names: false,
            margin: 0,
            skip_weights,
            doubt: None,
        };
        if let Some(place) = usual {
            let mut margin = usize::MAX;
            for shape in rows(place) {
                let cells = table.cells(shape.content, place).unwrap_or_default();
                margin = margin.min(cells.iter().take_while(|cell| cell.is_empty()).count());
                let mut names = cells.iter().filter(|cell| !cell.is_empty()).take(2);
                table.spaced_names |=
                    names.any(|name| name.contains(is_space) && !is_quoted(shape.content, name));
            }
            table.margin = if margin == usize::MAX { 0 } else { margin };
        }
        table
    }

    /// Reads a line as a row if it is one, and otherwise as words.
    pub fn read_line<'a>(&mut self, cursor: &mut Cursor<'a>, tokens: &mut Vec<Token<'a>>) -> Result<()> {
        let (start, shape) = (*cursor, Shape::of(cursor.rest));
        let content = shape.content;
        let delimiter = self.usual.filter(|&place| shape.has[place] && (place != TAB || self.spaced_names));
        let delimiter = delimiter.or_else(|| shape.splits.iter().position(|&splits| splits));
        // A lone `a b;` is an arc with a terminator, but `New York,` is a row with an empty cell.
        let delimiter = delimiter.or(shape.has[COMMA].then_some(COMMA));
        let cells = match delimiter {
            _ if shape.needs_words => None,
            Some(place) => Some(self.cells(content, place)?),
            None if content.contains('"') => None,
            None if self.wide && content.contains(WIDE_DELIMITERS) => {
                Some(self.cells(&content.replace(WIDE_DELIMITERS, ","), COMMA)?)
            }
            None if self.spaced_names => Some(vec![content.trim_matches(is_separator).to_owned()]),
            None => None,
        };
        // CSV leaves the quotes on a name that is indented, or that follows another kind of delimiter.
        let keeps_quotes = |cell: &String| {
            cell.split(is_separator).any(|word| word.starts_with('"')) && !is_quoted(content, cell)
        };
        let Some(cells) = cells.filter(|cells| !cells.iter().any(keeps_quotes)) else {
            words::read_line(cursor, tokens)?;
            if tokens.len() == 2
                && !shape.has.contains(&true)
                && matches!(self.usual, Some(SEMICOLON | COMMA))
            {
                self.note(start, || format!("{} has no delimiter, and is read as two names", quote(content)));
            }
            return Ok(());
        };
        cursor.take(content.len());
        cursor.take_line();

        if delimiter.is_some_and(|place| !shape.splits[place]) && shape.splits.contains(&true) {
            self.note(start, || format!("{} is read as one name", quote(content)));
        }
        let columns = if self.skip_weights { self.margin + 2 } else { usize::MAX };
        for cell in cells.into_iter().take(columns).filter(|cell| !cell.is_empty()) {
            if tokens.len() == 2 && COMMENTS.iter().any(|mark| cell.starts_with(mark)) {
                break;
            } else if cell.bytes().all(|byte| byte.is_ascii_alphanumeric()) || is_quoted(content, &cell) {
                tokens.push(Token::Name(cell.into()));
            } else {
                self.read_cell(start, cell, delimiter.filter(|&place| Some(place) == self.usual), tokens)?;
            }
        }
        Ok(())
    }

    /// Reads an unquoted cell that has more than letters and digits. `usual` is set if its row has the usual delimiter.
    fn read_cell(
        &mut self,
        line: Cursor,
        cell: String,
        usual: Option<usize>,
        tokens: &mut Vec<Token>,
    ) -> Result<()> {
        let words: Vec<&str> = cell.split(is_separator).filter(|word| !word.is_empty()).collect();
        let unclosed = |[open, close]: [char; 2]| cell.starts_with(open) && !cell.contains(close);
        if [['(', ')'], ['[', ']'], ['{', '}']].into_iter().any(unclosed)
            || tokens.is_empty() && words.first().is_some_and(|word| word.ends_with(':'))
            || words.iter().any(|word| matches!(*word, "--" | "<-" | "=>"))
        {
            return Err(words::other_notation(&cell));
        }
        // `1 2<TAB>0.5` has three numbers, and not a vertex called `1 2`.
        if words.len() > 1 && !cell.contains(',') && words.iter().all(|word| word.parse::<f64>().is_ok()) {
            tokens.extend(words.iter().map(|&word| Token::Name(Cow::Owned(word.to_owned()))));
            return Ok(());
        }
        let has_comment = words.iter().skip(1).any(|word| COMMENTS.iter().any(|mark| word.starts_with(mark)));
        if has_comment || words.len() == 2 && usual.is_none() && !self.wide_only() {
            self.note(line, || format!("{} is read as one name", quote(&cell)));
        }
        tokens.push(Token::Name(cell.into()));
        Ok(())
    }

    fn wide_only(&self) -> bool {
        self.wide && self.usual.is_none()
    }

    fn note(&mut self, line: Cursor, cause: impl FnOnce() -> String) {
        let hint = "double quotes around each name leave no doubt";
        self.doubt.get_or_insert_with(|| line.locate(Error::syntax(cause()).with_hint(hint)));
    }

    /// The cells of a row. Blanks around one are dropped, unless they are inside its quotes. So are the other
    /// delimiters at the end of the row or beside a tab, as in `a,b;` and `a,<TAB>b`.
    fn cells(&mut self, row: &str, place: usize) -> Result<Vec<String>> {
        let parser = self.parsers[place].get_or_insert_with(|| Csv::new(DELIMITERS[place]));
        let is_padding = if place == TAB { is_separator } else { is_space };
        let tidy = |cell: &str| match cell.trim_matches(is_padding) {
            trimmed if trimmed.len() < cell.len() && is_quoted(row, cell) => cell.to_owned(),
            trimmed => trimmed.to_owned(),
        };
        Ok(parser.cells(row.trim_end_matches(is_separator))?.map(tidy).collect())
    }
}

fn is_quoted(row: &str, cell: &str) -> bool {
    row.contains('"') && row.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
}
