//! Reads the terms in what a program prints: integers between separators, or rows of an index and a term.

use crate::error::quote;
use crate::{Error, Int, Result};

const HINT: &str = "print integers between commas, or an index and its term on each line";

/// A term, with its index if that was printed too.
pub(super) type Term = (Option<Int>, Int);

#[derive(Default)]
pub(super) struct Output {
    layout: Layout,
    /// The numbers that have not been given out. Each has the number of its line.
    waiting: Vec<(u64, Int)>,
    /// The last number, until a separator shows that it is whole.
    open: Option<Int>,
    line: u64,
    /// Whether a comma, and whether only blanks, have stood between two numbers of this line.
    has_separator: [bool; 2],
    /// Whether the separator after the last number of this line has a comma. `None` before the first.
    last_has_comma: Option<bool>,
    pub terms: Vec<Term>,
}

#[derive(Default)]
enum Layout {
    /// The first two lines decide.
    #[default]
    Unknown,
    Terms,
    /// The index that the next row must have.
    Rows(Int),
}

fn refusal(cause: impl Into<String>) -> Error {
    Error::syntax(cause).with_hint(HINT)
}

impl Output {
    /// Takes the text of one `print`.
    pub fn read(&mut self, text: &str) -> Result<()> {
        let is_separator = |c: char| ",;:[] \t\n".contains(c);
        for piece in text.split_inclusive(is_separator) {
            let field = piece.trim_end_matches(is_separator);
            if !field.is_empty() {
                self.number(field)?;
            }
            if field.len() < piece.len() {
                self.waiting.extend(self.open.take().map(|number| (self.line, number)));
                self.last_has_comma = self.last_has_comma.map(|has| has || piece.ends_with([',', ';']));
                self.give_out(piece.ends_with('\n'))?;
            }
        }
        Ok(())
    }

    /// Whether no number has been printed.
    pub fn is_empty(&self) -> bool {
        matches!(self.layout, Layout::Unknown) && self.waiting.is_empty() && self.open.is_none()
    }

    /// Takes the end of the program. A lone pair may be a row or two terms, and is dropped if another run `can_show_more`.
    pub fn finish(&mut self, can_show_more: bool) -> Result<()> {
        self.read("\n")?;
        let unclear =
            || refusal("the program prints one pair, which could be two terms, or an index and its term");
        (can_show_more || self.waiting.is_empty()).then_some(()).ok_or_else(unclear)
    }

    fn number(&mut self, field: &str) -> Result<()> {
        let is_integer = field.strip_prefix('-').unwrap_or(field).bytes().all(|byte| byte.is_ascii_digit());
        let number = is_integer.then(|| field.parse().ok()).flatten();
        let number = number
            .ok_or_else(|| refusal(format!("the program prints {}, which is not a term", quote(field))))?;
        if self.open.replace(number).is_some() {
            return Err(refusal(
                "the program prints two numbers with nothing between them, which could be one term or two",
            ));
        }
        if let Some(has_comma) = self.last_has_comma.replace(false) {
            self.has_separator[usize::from(!has_comma)] = true;
        }
        Ok(())
    }

    fn give_out(&mut self, ends_line: bool) -> Result<()> {
        let on = |line| self.waiting.iter().filter(|(own, _)| *own == line).count();
        let (count, goes_on) = (on(self.line), self.last_has_comma == Some(true));
        let is_row = if ends_line { count == 2 && !goes_on } else { count <= 2 };
        if self.has_separator == [true; 2] || (self.has_separator[1] && goes_on && count == 2) {
            return Err(refusal("the program prints numbers in groups, so they may not all be terms"));
        } else if matches!(self.layout, Layout::Unknown) && count > 0 {
            match &self.waiting[..] {
                _ if !is_row => self.layout = Layout::Terms,
                [(_, index), _, _, _] if ends_line => self.layout = Layout::Rows(index.clone()),
                _ => {}
            }
        }
        match &mut self.layout {
            Layout::Terms => self.terms.extend(self.waiting.drain(..).map(|(_, term)| (None, term))),
            Layout::Rows(next) if count > 0 && (ends_line || !is_row) => {
                let fits = |(row, step): (&[(u64, Int)], i64)| row[0].1 == &*next + step;
                if !is_row || !self.waiting.chunks(2).zip(0..).all(fits) {
                    return Err(refusal(
                        "the program prints pairs, whose first numbers are not consecutive indices",
                    ));
                }
                for (_, term) in self.waiting.drain(..).skip(1).step_by(2) {
                    self.terms.push((Some(next.clone()), term));
                    *next += 1;
                }
            }
            Layout::Rows(_) | Layout::Unknown => {}
        }
        if ends_line {
            (self.line, self.has_separator, self.last_has_comma) = (self.line + 1, [false; 2], None);
        }
        Ok(())
    }
}
