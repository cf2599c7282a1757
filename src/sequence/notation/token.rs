//! Splits a line into words, numbers and symbols, and steps through them.

use crate::text::is_blank;

/// A symbol comes before those that it starts with.
const SYMBOLS: &[&str] = &["...", "..", "<=", ">=", "==", "!=", "<>", ":=", "->", "**", "!!"];
const ABBREVIATIONS: &[&str] = &["e.g.f.", "o.g.f.", "g.f.", "e.g.f", "o.g.f", "g.f", "e.g.", "i.e.", "cf."];
const PASTED: &[(&str, &str)] = &[
    ("−–", "-"),
    ("×·⋅∗", "*"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("≡", "=="),
    ("…", "..."),
    ("φϕ", "phi"),
    ("π", "Pi"),
    ("\n", ";"),
];

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    /// Whether no blank comes before it.
    pub touches: bool,
}

pub(super) fn is_word(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
}

pub(super) fn is_number(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
}

/// Whether `text` is as `A000045`.
pub(crate) fn is_id(text: &str) -> bool {
    text.len() == 7
        && text.strip_prefix('A').is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The length of the token that starts `rest`. A decimal keeps the dots that show it to be cut short.
fn length(rest: &str, first: char) -> usize {
    let run = |from: usize, keeps: fn(char) -> bool| {
        rest[from..].find(|c| !keeps(c)).map_or(rest.len(), |end| from + end)
    };
    let digits = |from| run(from, |c| c.is_ascii_digit());
    let starts =
        |known: &&&str| rest.get(..known.len()).is_some_and(|start| start.eq_ignore_ascii_case(known));
    if let Some(known) = SYMBOLS.iter().chain(ABBREVIATIONS).find(starts) {
        return known.len();
    }
    match digits(0) {
        0 if first.is_ascii_alphabetic() => digits(run(0, |c| c.is_alphabetic() && !"φϕπ".contains(c))),
        0 => first.len_utf8(),
        whole if rest[whole..].strip_prefix('.').is_some_and(is_number) => match digits(whole + 1) {
            end if rest[end..].starts_with("..") => run(end, |c| c == '.'),
            end => end,
        },
        whole => whole,
    }
}

#[derive(Clone)]
pub(super) struct Cursor<'a> {
    pub tokens: Vec<Token<'a>>,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut tokens, mut start, mut touches) = (Vec::new(), 0, false);
        while let Some(first) = text[start..].chars().next() {
            let (end, is_space) = (start + length(&text[start..], first), is_blank(first) && first != '\n');
            let plain = PASTED.iter().find(|(pasted, _)| pasted.contains(first));
            tokens.extend((!is_space).then_some(Token {
                text: plain.map_or(&text[start..end], |pair| pair.1),
                start,
                touches,
            }));
            (start, touches) = (end, !is_space);
        }
        Self { tokens, at: 0 }
    }

    /// The text of the token at `place`, which is empty past the end.
    pub fn text(&self, place: usize) -> &'a str {
        self.tokens.get(place).map_or("", |token| token.text)
    }

    pub fn peek(&self, ahead: usize) -> &'a str {
        self.text(self.at + ahead)
    }

    pub fn touches(&self, ahead: usize) -> bool {
        self.tokens.get(self.at + ahead).is_some_and(|token| token.touches)
    }

    /// Where `phrase` ends if it starts at `place`. Its parts stand between blanks. A part has its choices between `|`, and
    /// may be left out if it ends in `?`. Case matters only in single letters.
    pub fn end_of(&self, phrase: &str, place: usize) -> Option<usize> {
        phrase.split(' ').try_fold(place, |place, part| {
            let (choices, text) = (part.strip_suffix('?').unwrap_or(part), self.text(place));
            let fits =
                |choice: &str| choice == text || (choice.len() > 1 && choice.eq_ignore_ascii_case(text));
            let is_there = !text.is_empty() && (choices == text || choices.split('|').any(fits));
            if is_there { Some(place + 1) } else { (choices != part).then_some(place) }
        })
    }

    pub fn sees(&self, phrase: &str) -> bool {
        self.end_of(phrase, self.at).is_some()
    }

    /// The place of the bracket that closes the one at `open`.
    pub fn closing(&self, open: usize) -> Option<usize> {
        let mut depth = 0;
        (open..self.tokens.len()).find(|&place| {
            depth += i32::from(matches!(self.text(place), "(" | "[" | "{"))
                - i32::from(matches!(self.text(place), ")" | "]" | "}"));
            depth == 0
        })
    }
}
