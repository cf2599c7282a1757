//! Number literals, with the digit groups that people write and paste.

use std::borrow::Cow;

use crate::error::quote;
use crate::expr::tree::Literal;
use crate::text::leading_digits;
use crate::{Error, Int, Result};

/// Marks that never stand between two numbers, so they may split digits anywhere: `_` and the thin spaces.
const FREE_MARKS: [char; 4] = ['_', '\u{2009}', '\u{200a}', '\u{202f}'];
/// Marks that can mean something else, so they count only between groups of three.
const THOUSANDS_MARKS: [char; 5] = [',', '\'', '\u{2019}', '\u{a0}', '\u{2007}'];

/// Where a literal stands, which decides what a comma or two points after it mean.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// Commas may group its digits.
    Outside,
    InCall,
    /// `..` may follow it.
    InVector,
}

/// Reads the literal at `start`, which is a digit or a point before one, and returns where it ends.
pub(super) fn read(text: &str, start: usize, place: Place) -> Result<(Literal, usize)> {
    let mut cursor = Cursor { text, at: start };
    let literal = match text.as_bytes()[start..] {
        [b'0', b'x' | b'X', ..] => cursor.bits(16, "hexadecimal")?,
        [b'0', b'o' | b'O', ..] => cursor.bits(8, "octal")?,
        [b'0', b'b' | b'B', ..] => cursor.bits(2, "binary")?,
        _ => cursor.decimal(place)?,
    };
    Ok((literal, cursor.at))
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Cursor<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Steps over one of `marks`, if a digit follows it.
    fn mark(&mut self, marks: &[char]) -> bool {
        let after =
            self.rest().strip_prefix(marks).filter(|after| after.starts_with(|c: char| c.is_ascii_digit()));
        after.inspect(|after| self.at = self.text.len() - after.len()).is_some()
    }

    fn run(&mut self) -> &'a [u8] {
        let rest = self.rest().as_bytes();
        let run = &rest[..leading_digits(rest)];
        self.at += run.len();
        run
    }

    /// Digits, joined across free marks. They are copied only if there is a mark.
    fn digits(&mut self) -> Cow<'a, [u8]> {
        let mut digits = Cow::Borrowed(self.run());
        while !digits.is_empty() && self.mark(&FREE_MARKS) {
            digits.to_mut().extend_from_slice(self.run());
        }
        digits
    }

    /// The digits before the point.
    fn whole(&mut self, commas: bool) -> Result<Cow<'a, [u8]>> {
        let start = self.at;
        let mut digits = self.digits();
        // 0,125 and 1234,567 are more likely decimal commas.
        let leads = matches!(digits[..], [b'1'..=b'9', ..]) && digits.len() <= 3;
        while !digits.is_empty() && self.mark(&THOUSANDS_MARKS[usize::from(!commas)..]) {
            let group = self.run();
            if !leads || group.len() != 3 {
                let fault = if group.len() == 3 {
                    "may have a decimal comma"
                } else {
                    "is not in groups of three digits"
                };
                let cause = format!("{} {fault}", quote(&self.text[start..self.at]));
                let hint = "write thousands as 1,000,000 and a fraction as 1.5; one number is expected here";
                return Err(Error::syntax(cause).with_hint(hint).at(start..self.at));
            }
            digits.to_mut().extend_from_slice(group);
        }
        Ok(digits)
    }

    fn decimal(&mut self, place: Place) -> Result<Literal> {
        let start = self.at;
        let mut digits = self.whole(place == Place::Outside)?;
        let whole_end = self.at;
        let at_range = |rest: &str| place == Place::InVector && rest.starts_with("..");
        let mut places = 0;
        if self.rest().starts_with('.') && !at_range(self.rest()) {
            self.at += 1;
            let fraction = self.digits();
            digits.to_mut().extend_from_slice(&fraction);
            places = fraction.len();
        }
        let exponent = self.exponent() - Int::from(places);
        // A single point with no digit after it may end the sentence.
        let more = self.rest().strip_prefix('.').is_some_and(|rest| {
            self.text[..self.at].ends_with('.') || rest.starts_with(|c: char| c == '.' || c.is_ascii_digit())
        });
        if (more && !at_range(self.rest())) || self.rest().starts_with('…') {
            self.at += self.rest().len() - self.rest().trim_start_matches(['.', '…']).len();
            self.run();
            let cause = format!("{} is not a number", quote(&self.text[start..self.at]));
            let hint = "a number has one decimal point at most, and is exact: leave out any final dots";
            return Err(Error::syntax(cause).with_hint(hint).at(start..self.at));
        }
        Ok(Literal { mantissa: Int::from_digits(&digits), exponent, is_plain: self.at == whole_end })
    }

    /// The power of ten after an `e`, or zero. An `e` without digits is left for the next token.
    fn exponent(&mut self) -> Int {
        if self.mark(&['e', 'E']) {
            return Int::from_digits(&self.digits());
        }
        if self.rest().starts_with(['e', 'E']) {
            self.at += 1;
            if self.mark(&['+']) {
                return Int::from_digits(&self.digits());
            } else if self.mark(&['-', '−']) {
                return -Int::from_digits(&self.digits());
            }
            self.at -= 1;
        }
        Int::ZERO
    }

    /// A literal with a prefix such as `0x`.
    fn bits(&mut self, radix: u32, name: &str) -> Result<Literal> {
        let (start, rest) = (self.at, self.rest());
        let word = &rest[..rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len())];
        self.at += word.len();
        let digits: Vec<u8> = word.bytes().skip(2).filter(|&byte| byte != b'_').collect();
        if digits.is_empty() || !digits.iter().all(|&digit| char::from(digit).is_digit(radix)) {
            return Err(
                Error::syntax(format!("{} is not a number in {name}", quote(word))).at(start..self.at)
            );
        }
        Ok(Literal::plain(Int::from_bit_digits(&digits, radix)))
    }
}
