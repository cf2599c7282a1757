//! The lines of a number file or a batch, without comments and padding, and with continued lines joined.

use zeckon::text::{self, is_blank};

use super::source::Source;
use crate::failure::{Failure, Result};

pub struct Lines {
    lines: text::Lines<Source>,
    header: bool,
    skipped_text: bool,
    /// Whether each line is a query, and not part of one file of one number.
    is_batch: bool,
}

/// A line that is neither blank nor a comment.
pub struct Line {
    pub number: u64,
    /// Why it cannot be a query. The lines after it can still be read.
    pub fault: Option<Failure>,
}

/// What an argument stands for.
#[derive(Clone, Copy)]
pub enum Kind {
    Number,
    /// It may be an entry of the OEIS, or one of its lines.
    Sequence,
    /// It may be a list over several lines.
    Rule,
}

/// What an `@FILE` holds.
pub enum Contents {
    /// One number, and the line that it starts on.
    Number(String, u64),
    /// A program, with each line in its place.
    Program(String),
}

/// Called before each read that may have to wait.
type Waiting<'a> = &'a mut dyn FnMut() -> Result;

impl Lines {
    pub fn new(source: Source, header: bool) -> Self {
        Self { lines: text::Lines::new(source), header, skipped_text: false, is_batch: true }
    }

    /// Whether the first line was skipped as a header and was not blank or a comment anyway.
    pub fn skipped_text(&self) -> bool {
        self.skipped_text
    }

    /// Whether another line has arrived already.
    pub fn is_ready(&self) -> bool {
        self.lines.is_ready()
    }

    /// Reads a file that holds one number or one program. Some kinds of argument may hold other texts.
    pub fn contents(&mut self, join_lines: bool, kind: Kind) -> Result<Contents> {
        let (mut bytes, mut more) = (Vec::new(), String::new());
        self.is_batch = false;
        while self.append(&mut bytes)? {
            let starts_text = || match kind {
                Kind::Number => false,
                Kind::Sequence => starts_entry(&bytes),
                Kind::Rule => !before_comment(&bytes).trim_ascii().is_empty(),
            };
            // A long number is mostly digits alone, and then one pass over it shows that there is nothing to look for.
            let is_bare = matches!(kind, Kind::Number) && text::leading_digits(&bytes) == bytes.len().max(1);
            let line = if is_bare {
                Some(Line { number: self.lines.number(), fault: None })
            } else if starts_text() || starts_program(&bytes) {
                return self.program(bytes).map(Contents::Program);
            } else {
                self.complete(&mut bytes, &mut || Ok(()))?
            };
            let Some(Line { number, fault }) = line else { continue };
            fault.map_or(Ok(()), Err)?;
            let mut text = into_text(bytes, number)?;
            while let Some(line) = self.next(&mut more, &mut || Ok(()))? {
                if !join_lines {
                    return Err(Failure::usage("one number is expected, and this is more")
                        .on_line(line)
                        .hint("for a query on each line, put - in place of a command's last numbers and use stdin")
                        .hint("for one number wrapped over several lines, pass --join-lines"));
                }
                text += &more;
                self.lines.check_length(text.len())?;
            }
            return Ok(Contents::Number(text, number));
        }
        Err(Failure::usage("it holds no number"))
    }

    /// The file from `line` on, as it is written.
    fn program(&mut self, mut line: Vec<u8>) -> Result<String> {
        let mut program: String = (1..self.lines.number()).map(|_| '\n').collect();
        loop {
            program += text::utf8(&line, self.lines.number())?;
            program.push('\n');
            self.lines.check_length(program.len())?;
            line.clear();
            if !self.append(&mut line)? {
                return Ok(program);
            }
        }
    }

    /// As [`Self::read`], for a caller that stops at a bad line. Returns the line's number.
    pub fn next(&mut self, text: &mut String, waiting: Waiting) -> Result<Option<u64>> {
        self.read(text, waiting)?.map(|line| line.fault.map_or(Ok(line.number), Err)).transpose()
    }

    /// Puts the next line that is neither blank nor a comment in `text`.
    pub fn read(&mut self, text: &mut String, waiting: Waiting) -> Result<Option<Line>> {
        let mut bytes = std::mem::take(text).into_bytes();
        bytes.clear();
        while self.wait_and_append(&mut bytes, waiting)? {
            if let Some(line) = self.complete(&mut bytes, waiting)? {
                *text = into_text(bytes, line.number)?;
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// Cleans the line in `bytes` and adds the lines that continue it. Returns `None` if nothing is left.
    fn complete(&mut self, bytes: &mut Vec<u8>, waiting: Waiting) -> Result<Option<Line>> {
        let (number, mut start) = (self.lines.number(), 0);
        let fault = loop {
            if let Err(fault) = clean(bytes, start, self.lines.number(), self.is_batch) {
                break fault;
            }
            if bytes.pop_if(|last| *last == b'\\').is_none() {
                return Ok((!bytes.is_empty()).then_some(Line { number, fault: None }));
            }
            start = bytes.len();
            if !self.wait_and_append(bytes, waiting)? {
                let cause = "the input ends after a backslash, so it is cut short";
                break Failure::usage(cause).on_line(self.lines.number());
            }
        };
        bytes.clear();
        Ok(Some(Line { number, fault: Some(fault) }))
    }

    fn wait_and_append(&mut self, bytes: &mut Vec<u8>, waiting: Waiting) -> Result<bool> {
        if !self.lines.is_ready() {
            waiting()?;
        }
        self.append(bytes)
    }

    /// Appends a line, which is left empty if it is the header, and tells whether there was one.
    fn append(&mut self, bytes: &mut Vec<u8>) -> Result<bool> {
        let found = self.lines.append_to(bytes)?.is_some();
        if !found || self.lines.number() > 1 {
            return Ok(found);
        }
        // A spreadsheet may declare its separator.
        if bytes.len() < 16
            && str::from_utf8(bytes).is_ok_and(|line| matches!(text::trim(line), "sep=," | "sep=;" | "sep="))
        {
            bytes.clear();
        } else if self.header {
            self.skipped_text = !String::from_utf8_lossy(before_comment(bytes)).chars().all(is_blank);
            bytes.clear();
        }
        Ok(found)
    }
}

fn into_text(bytes: Vec<u8>, line: u64) -> Result<String> {
    String::from_utf8(bytes).or_else(|error| Ok(text::utf8(error.as_bytes(), line)?.to_owned()))
}

/// Removes the comment and the padding from the line that is `bytes[start..]`.
fn clean(bytes: &mut Vec<u8>, start: usize, number: u64, is_batch: bool) -> Result {
    // A comment may be in any encoding, so it goes before the rest is checked.
    let line = text::utf8(before_comment(&bytes[start..]), number)?;
    let comment = &bytes[start + line.len()..];
    // Spreadsheets write an empty cell as a separator with nothing after it.
    let line = line.trim_end_matches(|c| is_blank(c) || c == ',' || c == ';');
    if !comment.is_empty() && is_spreadsheet_error(comment, is_batch) {
        // Skipped as a comment, it would put the answers out of step with the rows.
        return Err(
            Failure::usage("this is a spreadsheet's error value, not a number or a comment").on_line(number)
        );
    }
    let (skipped, end) = (line.len() - line.trim_start_matches(is_blank).len(), start + line.len());
    bytes.truncate(end);
    bytes.drain(start..start + skipped);
    Ok(())
}

fn is_spreadsheet_error(comment: &[u8], is_batch: bool) -> bool {
    let cell = comment.split(|byte| b",;\t\"".contains(byte)).next().unwrap_or_default();
    // A spreadsheet fills a cell with `#` if its number does not fit.
    let is_overflow = |cell: &str| is_batch && cell.len() > 2 && cell.bytes().all(|byte| byte == b'#');
    str::from_utf8(cell)
        .map(text::trim)
        .is_ok_and(|cell| is_overflow(cell) || text::is_spreadsheet_error(cell))
}

/// A line up to the `#` that starts its comment. In a program, `#v` after an operator is the length of a vector.
fn before_comment(line: &[u8]) -> &[u8] {
    let is_code = |&at: &usize| {
        let (before, after) = (line[..at].trim_ascii_end(), line.get(at + 1));
        let wants_value = match before.last() {
            Some(b',' | b';') => before.iter().any(|byte| b"=[".contains(byte)),
            last => last.is_some_and(|last| b"+-*/\\%^<>=&|([".contains(last)),
        };
        wants_value && after.is_some_and(|next| next.is_ascii_alphabetic() || b"([".contains(next))
    };
    &line[..memchr::memchr_iter(b'#', line).find(|at| !is_code(at)).unwrap_or(line.len())]
}

/// Whether the first line of a file can only be the start of a program, which may run over several lines.
fn starts_program(line: &[u8]) -> bool {
    let line = before_comment(line);
    let has = |mark: &str| memchr::memmem::find(line, mark.as_bytes()).is_some();
    // A long number is passed over in one search.
    memchr::memchr2(b'=', b'{', line).is_some()
        || memchr::memchr3(b'\\', b'/', b'(', line).is_some()
            && ["\\\\", "/*", "print", "default(", "(PARI"].into_iter().any(has)
}

/// Whether the first line of a file is a field of an entry of the OEIS, or has words.
fn starts_entry(line: &[u8]) -> bool {
    let line = before_comment(line).trim_ascii();
    let is_word = |word: &&[u8]| {
        word.len() > 2 && word.iter().all(|&byte| byte.is_ascii_alphabetic() || b".:".contains(&byte))
    };
    line.starts_with(b"%") || line.split(u8::is_ascii_whitespace).any(|word| is_word(&word))
}
