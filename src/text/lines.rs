//! Reads lines, which may end in LF, CRLF or CR.

use std::io::{self, BufRead};

use crate::{Error, Result, Setting, context};

/// A number that is within the limit on digits never needs more bytes than this for each, in any spelling.
const BYTES_PER_DIGIT: u64 = 10;

/// Room for an expression or a comment, however low the limit on digits is.
const SPARE_BYTES: u64 = 1 << 20;

/// What ended a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// LF alone.
    LineFeed,
    /// CR or CRLF. Telling them apart would mean waiting for the next byte.
    CarriageReturn,
    /// The end of the input.
    EndOfInput,
}

/// The lines of a source, one at a time.
#[derive(Debug)]
pub struct Lines<R> {
    source: R,
    number: u64,
    /// Whether the last line ended with CR, so that an LF now is part of that ending.
    after_cr: bool,
    /// How many bytes of the source's buffer are whole lines, up to and with the last line ending there.
    whole: usize,
}

impl<R: BufRead> Lines<R> {
    /// Reads `source`. A line that is too long to hold only numbers within the limit on digits is refused, so that an
    /// endless one ends.
    pub fn new(source: R) -> Self {
        Self { source, number: 0, after_cr: false, whole: 0 }
    }

    /// The number of the line that was read last, counted from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether the next line has arrived whole, so that reading it will not wait.
    pub fn is_ready(&self) -> bool {
        self.whole > 0
    }

    /// Appends the next line to `bytes`, without its ending. Returns `None` if there is no line left.
    ///
    /// # Errors
    /// If the source fails, the line holds a zero byte, or `bytes` grows past the limit. The error has the line.
    pub fn append_to(&mut self, bytes: &mut Vec<u8>) -> Result<Option<Ending>> {
        let (start, number) = (bytes.len(), self.number + 1);
        loop {
            if self.whole == 0 {
                context::check()?;
            }
            let arrived = match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                arrived => arrived.map_err(|error| Error::from(error).on_line(number))?,
            };
            if arrived.is_empty() {
                self.number += u64::from(bytes.len() > start);
                return Ok((bytes.len() > start).then_some(Ending::EndOfInput));
            }
            let skipped = usize::from(std::mem::take(&mut self.after_cr) && arrived[0] == b'\n');
            let arrived = &arrived[skipped..];
            let len = memchr::memchr3(b'\n', b'\r', 0, arrived).unwrap_or(arrived.len());
            let ending = arrived.get(len).copied();
            bytes.extend_from_slice(&arrived[..len]);
            let used = len + usize::from(ending.is_some());
            let rest = &arrived[used..];
            self.whole = match self.whole.checked_sub(skipped + used) {
                Some(whole) => whole,
                None => memchr::memrchr2(b'\n', b'\r', rest).map_or(0, |last| last + 1),
            };
            // The LF of a CRLF is no line of its own.
            if self.whole == 1 && ending == Some(b'\r') && rest.starts_with(b"\n") {
                self.whole = 0;
            }
            self.source.consume(skipped + used);
            self.check_length(bytes.len()).map_err(|error| error.on_line(number))?;
            if let Some(ending) = ending {
                (self.number, self.after_cr) = (number, ending == b'\r');
                return match ending {
                    b'\n' => Ok(Some(Ending::LineFeed)),
                    b'\r' => Ok(Some(Ending::CarriageReturn)),
                    _ => Err(zero_byte().on_line(number)),
                };
            }
        }
    }

    /// Applies the limit on the length of a line to text that was joined from several.
    ///
    /// # Errors
    /// If `bytes` is past the limit.
    #[inline]
    pub fn check_length(&self, bytes: usize) -> Result<()> {
        let longest = context::max_digits().get() * BYTES_PER_DIGIT + SPARE_BYTES;
        if bytes as u64 <= longest {
            return Ok(());
        }
        let cause = format!("a line of over {longest} bytes is past the limit");
        Err(Error::limit(cause).with_setting(Setting::MaxDigits))
    }
}

/// All of `source` as text, with its line endings as they are.
///
/// # Errors
/// If the source fails, or holds a zero byte or malformed UTF-8. The error has the line.
pub fn read_all(mut source: impl BufRead) -> Result<String> {
    let mut bytes = Vec::new();
    // Text has no zero byte, and a device that gives nothing else would never end.
    source.read_until(0, &mut bytes).map_err(|error| Error::from(error).on_line(line_after(&bytes)))?;
    if bytes.ends_with(&[0]) {
        return Err(zero_byte().on_line(line_after(&bytes)));
    }
    String::from_utf8(bytes).map_err(|error| {
        not_utf8().on_line(line_after(&error.as_bytes()[..error.utf8_error().valid_up_to()]))
    })
}

/// The bytes of line number `line` as text.
///
/// # Errors
/// If they are not UTF-8. The error offers [`Setting::Encoding`].
#[inline]
pub fn utf8(bytes: &[u8], line: u64) -> Result<&str> {
    str::from_utf8(bytes).map_err(|_| not_utf8().on_line(line))
}

/// The lines of a text that is in memory, without their endings, each with its number from 1.
pub fn split_lines(mut text: &str) -> impl Iterator<Item = (u64, &str)> {
    let lines = std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let (line, rest) = text.split_at(end_of_line(text));
        text = after_ending(rest);
        Some(line)
    });
    (1..).zip(lines)
}

/// The number, from 1, of the line that holds byte `offset` of `text`. It takes time linear in `offset`.
pub fn line_at(text: &str, offset: usize) -> u64 {
    line_after(&text.as_bytes()[..offset.min(text.len())])
}

/// The offset of the first line ending, or else the length of `text`.
fn end_of_line(text: &str) -> usize {
    memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len())
}

/// `text` without the line ending at its start, if it has one.
fn after_ending(text: &str) -> &str {
    let text = text.strip_prefix('\r').unwrap_or(text);
    text.strip_prefix('\n').unwrap_or(text)
}

fn line_after(before: &[u8]) -> u64 {
    let ends_line = |&at: &usize| !before[at..].starts_with(b"\r\n");
    1 + memchr::memchr2_iter(b'\n', b'\r', before).filter(ends_line).count() as u64
}

fn not_utf8() -> Error {
    Error::syntax("this is not text in UTF-8").with_setting(Setting::Encoding("latin1"))
}

fn zero_byte() -> Error {
    Error::syntax("this is not text, since it holds a NUL byte").with_setting(Setting::Encoding("utf-16le"))
}
