//! Reading b-files as they are published, and noting where they depart from the strict form.

use std::io::BufRead;

use super::fault::{Fault, FaultKind};
use super::terms::{self, Terms};
use crate::error::quote;
use crate::text::leading_digits;
use crate::text::{Ending, Lines, is_blank, is_spreadsheet_error};
use crate::{Error, ErrorKind, Int, Result, Setting, context};

/// An entry of the OEIS may follow this many lines of greeting.
const MAX_PREAMBLE: usize = 20;

/// One term of a b-file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The index n.
    pub index: Int,
    /// The term a(n).
    pub value: Int,
    /// The line that it starts on, counted from 1.
    pub line: u64,
}

impl Row {
    /// A row from elsewhere than a file. Reports name it by `line`.
    pub fn new(index: Int, value: Int, line: u64) -> Self {
        Self { index, value, line }
    }
}

/// Reads a b-file row by row, and stops at the first error.
///
/// ```
/// # use zeckon::oeis::{FaultKind, Reader};
/// let mut reader = Reader::new("# A000201\n1 1\n2\t3\n".as_bytes());
/// let rows = reader.by_ref().collect::<Result<Vec<_>, _>>()?;
/// assert_eq!((rows[1].line, &rows[1].value), (3, &3.into()));
/// assert_eq!(reader.faults()[0].kind, FaultKind::Spacing);
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader<R> {
    lines: Lines<R>,
    skip_header: bool,
    text: Vec<u8>,
    /// A row that was read to see whether this is a b-file.
    ahead: Option<Row>,
    last_index: Option<Int>,
    faults: Vec<Fault>,
    failed: bool,
}

impl<R: BufRead> Reader<R> {
    /// A reader of UTF-8 text. Comments may be in any encoding that extends ASCII.
    pub fn new(input: R) -> Self {
        Self {
            lines: Lines::new(input),
            skip_header: false,
            text: Vec::new(),
            ahead: None,
            last_index: None,
            faults: Vec::new(),
            failed: false,
        }
    }

    /// Whether to pass over the first line, or a header that comes after comments and blank lines.
    #[must_use]
    pub fn skip_header(self, skip_header: bool) -> Self {
        Self { skip_header, ..self }
    }

    /// The faults of format in the lines read so far, in order of first appearance.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    fn note(&mut self, kind: FaultKind) {
        match self.faults.iter_mut().find(|fault| fault.kind == kind) {
            Some(fault) => fault.lines += 1,
            None => self.faults.push(Fault { kind, line: self.lines.number(), lines: 1 }),
        }
    }

    /// Reads the input as a DATA line or an entry of the OEIS if it is one, and so is no b-file.
    ///
    /// Call this before asking for a row. After `None`, the rows are all still to come.
    ///
    /// # Errors
    /// If the input starts as neither, or is a list with something other than integers in it.
    pub fn read_list(&mut self) -> Result<Option<Terms>> {
        let error = match self.next().transpose() {
            Ok(row) => {
                self.ahead = row;
                return Ok(None);
            }
            Err(error) if error.kind() == ErrorKind::Syntax && !self.text.is_empty() => error,
            Err(error) => return Err(error),
        };
        // Empty lines stand for those before this one, so that the terms keep their line numbers.
        let mut bytes = vec![b'\n'; usize::try_from(self.lines.number().saturating_sub(1)).unwrap_or(0)];
        let is_list = terms::is_data_line(&String::from_utf8_lossy(&self.text));
        let (mut start, mut is_entry, mut preamble) = (bytes.len(), false, 0..MAX_PREAMBLE);
        bytes.append(&mut self.text);
        loop {
            let line = String::from_utf8_lossy(&bytes[start..]);
            is_entry = is_entry || terms::entry_field(&line).is_some() || line.contains(terms::END_OF_DATA);
            bytes.push(b'\n');
            start = bytes.len();
            let goes_on = is_list || is_entry || preamble.next().is_some();
            if !goes_on || self.lines.append_to(&mut bytes)?.is_none() {
                break;
            }
        }
        let text = String::from_utf8_lossy(&bytes);
        if !(is_entry || is_list && terms::is_one_list(&text)) {
            return Err(error);
        }
        self.faults.clear();
        Terms::of_list_or_entry(&text).map(Some)
    }

    /// Appends a line to `text`, without its ending. Returns false at the end of the file.
    fn read_line(&mut self, text: &mut Vec<u8>) -> Result<bool> {
        match self.lines.append_to(text)? {
            None => return Ok(false),
            Some(Ending::LineFeed) => {}
            Some(Ending::CarriageReturn) => self.note(FaultKind::CarriageReturn),
            Some(Ending::EndOfInput) => self.note(FaultKind::NoFinalNewline),
        }
        Ok(true)
    }

    fn read_row(&mut self, text: &mut Vec<u8>) -> Result<Option<Row>> {
        loop {
            text.clear();
            if !self.read_line(text)? {
                return Ok(None);
            }
            let line = self.lines.number();
            let mut start = 0;
            while text[start..].ends_with(b"\\") && !text[start..].contains(&b'#') {
                self.note(FaultKind::Continuation);
                text.pop();
                start = text.len();
                if !self.read_line(text)? {
                    return Err(Error::syntax("the file ends in a backslash, so its last number is cut off"));
                }
            }
            let strict = if self.skip_header && line == 1 { None } else { strict_pair(text) };
            let Some((index, value)) = strict.map_or_else(|| self.loose_pair(text), |pair| Ok(Some(pair)))?
            else {
                continue;
            };
            context::max_digits().check(&index).and_then(|()| context::max_digits().check(&value))?;
            if self.last_index.replace(index.clone()).is_some_and(|last| index < last) {
                self.note(FaultKind::Order);
            }
            return Ok(Some(Row::new(index, value, line)));
        }
    }

    /// Reads a line that is not strict. `None` if it holds no term.
    fn loose_pair(&mut self, bytes: &[u8]) -> Result<Option<(Int, Int)>> {
        let text = String::from_utf8_lossy(bytes);
        // Joined files have a mark at the start of each part.
        let text =
            text.strip_prefix('\u{feff}').inspect(|_| self.note(FaultKind::ByteOrderMark)).unwrap_or(&text);
        if !text.is_ascii() {
            self.note(FaultKind::NotAscii);
        }
        if text.contains(|c: char| c.is_ascii_control() && c != '\t') {
            self.note(FaultKind::Control);
        }
        if let Some(cell) = text.split(is_padding).next().filter(|cell| is_spreadsheet_error(cell)) {
            return Err(Error::syntax(format!("the index is the spreadsheet error {cell}")));
        }
        let content = text.split('#').next().unwrap_or_default();
        let content = content.trim_matches(is_padding);
        if content.is_empty() {
            match text.find('#') {
                Some(0) => {}
                Some(_) => self.note(FaultKind::Spacing),
                None => self.note(FaultKind::BlankLine),
            }
            return Ok(None);
        }

        let fields = split_pair(content);
        let pair = fields
            .ok_or_else(|| {
                Error::syntax(format!("expected an index and a term, but found {}", quote(content)))
            })
            .and_then(|(index, value)| Ok((index, value, loose_int(index)?, loose_int(value)?)));
        let is_first = self.last_index.is_none();
        let is_header = std::mem::take(&mut self.skip_header) && (self.lines.number() == 1 || pair.is_err());
        if is_first && (is_header || fields.is_some_and(is_usual_header)) {
            self.note(FaultKind::Header);
            return Ok(None);
        }
        let (index_text, value_text, index, value) = pair.map_err(|error| {
            if is_first && content.split(is_padding).next().is_some_and(|word| loose_int(word).is_err()) {
                error.with_hint("a line that starts with # is a comment").with_setting(Setting::Header)
            } else {
                error.with_hint("a b-file has n and a(n) on each line, both written out in full")
            }
        })?;
        if text.strip_prefix(index_text).and_then(|rest| rest.strip_suffix(value_text)) != Some(" ") {
            self.note(FaultKind::Spacing);
        }
        if [index_text, value_text].iter().any(|text| !is_strict(text.replace('−', "-").as_bytes())) {
            self.note(FaultKind::Spelling);
        }
        Ok(Some((index, value)))
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.failed || self.ahead.is_some() {
            return self.ahead.take().map(Ok);
        }
        let mut text = std::mem::take(&mut self.text);
        let row = self.read_row(&mut text).map_err(|error| {
            let line = error.line().unwrap_or(self.lines.number().max(1));
            error.on_line(line)
        });
        (self.text, self.failed) = (text, row.is_err());
        row.transpose()
    }
}

fn is_padding(c: char) -> bool {
    is_blank(c) || matches!(c, ',' | ';')
}

fn is_usual_header((index, value): (&str, &str)) -> bool {
    let is = |field: &str, name| field.trim_matches('"').eq_ignore_ascii_case(name);
    is(index, "n") && (is(value, "value") || is(value, "a(n)"))
}

fn is_strict(number: &[u8]) -> bool {
    let digits = number.strip_prefix(b"-").unwrap_or(number);
    number == b"0" || matches!(digits, [b'1'..=b'9', ..]) && leading_digits(digits) == digits.len()
}

fn strict_pair(line: &[u8]) -> Option<(Int, Int)> {
    let int = |number: &[u8]| {
        is_strict(number).then(|| match number {
            [b'-', digits @ ..] => -Int::from_digits(digits),
            digits => Int::from_digits(digits),
        })
    };
    let space = line.iter().position(|&byte| byte == b' ')?;
    Some((int(&line[..space])?, int(&line[space + 1..])?))
}

/// Splits at the first kind of separator that leaves two fields. Those that can also group digits come last.
fn split_pair(content: &str) -> Option<(&str, &str)> {
    let separators: [fn(char) -> bool; 5] =
        [|c| c == ';', |c| c == '\t', |c| c == ' ', is_blank, |c| c == ','];
    separators.into_iter().find_map(|separator| {
        // What is inside quotes, as a spreadsheet puts them round "1,000", is never split.
        let mut quoted = false;
        let parts = content.split(|c| {
            quoted ^= c == '"';
            !quoted && separator(c)
        });
        let mut fields = parts
            .map(|field| field.trim_matches(|c: char| is_blank(c) || c == ','))
            .filter(|f| !f.is_empty());
        Some((fields.next()?, fields.next()?)).filter(|_| fields.next().is_none())
    })
}

/// Reads an integer that may have quotes, a `+` or `−`, and its digits in groups of three.
pub(super) fn loose_int(field: &str) -> Result<Int> {
    let text = field
        .strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'))
        .unwrap_or(field)
        .trim_matches(is_blank);
    let digits = text.strip_prefix(['+', '-', '−']).unwrap_or(text);
    let groups: Vec<&str> = digits.split([',', '_', '\u{a0}', '\u{2009}', '\u{202f}']).collect();
    let in_threes = groups.len() == 1
        || groups[0].len() <= 3
            && !digits.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
    let all_digits = |group: &&str| !group.is_empty() && leading_digits(group.as_bytes()) == group.len();
    if !(in_threes && groups.iter().all(all_digits)) {
        return Err(Error::syntax(format!("{} is not an integer", quote(field))));
    }
    let magnitude = Int::from_digits(groups.concat().as_bytes());
    Ok(if text.starts_with(['-', '−']) { -magnitude } else { magnitude })
}
