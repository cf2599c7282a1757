//! The grammar of a line: words, with blanks, delimiters and arrows between them.

use std::borrow::Cow;

use super::super::cursor::{Cursor, is_line_break};
use crate::error::quote;
use crate::text::{is_blank, is_spreadsheet_error};
use crate::{Error, Result};

pub(super) const ARROWS: [&str; 2] = ["->", "→"];
pub(super) const COMMENTS: [&str; 3] = ["#", "//", "%"];
/// The comma and semicolon of Chinese and Japanese keyboards.
pub(super) const WIDE_DELIMITERS: [char; 2] = ['，', '；'];
pub(super) const QUOTING: &str =
    "an arc is `a b` or `a -> b`; a name with spaces or punctuation goes in double quotes";

#[derive(Clone, Default)]
pub(super) struct Word<'a> {
    pub text: Cow<'a, str>,
    pub is_quoted: bool,
}

pub(super) enum Token<'a> {
    Word(Word<'a>),
    Delimiter(char),
    Arrow,
}

/// The tokens of a line, each with the text from its start on and the text after it.
#[derive(Default)]
pub(super) struct Line<'a>(pub Vec<(Token<'a>, [&'a str; 2])>);

/// The direction marks and the word joiner are blank, but inside a name they are a part of it, as in stored edge lists.
pub(in crate::digraph::format) fn is_space(c: char) -> bool {
    is_blank(c) && !matches!(c, '\u{200e}' | '\u{200f}' | '\u{2060}')
}

/// Whether `text` starts with a comment. A spreadsheet's `#N/A` is a value.
pub(super) fn starts_comment(text: &str) -> bool {
    COMMENTS.iter().any(|mark| text.starts_with(mark))
        && !is_spreadsheet_error(text.split(is_separator).next().unwrap_or_default())
}

pub(super) fn is_separator(c: char) -> bool {
    is_space(c) || matches!(c, ',' | ';')
}

/// How many bytes come before the first separator, arrow or one of the `others`.
pub(super) fn bare_length(text: &str, others: &[char]) -> usize {
    let ends = |&(place, c): &(usize, char)| {
        !c.is_ascii_alphanumeric()
            && (is_separator(c)
                || others.contains(&c)
                || ARROWS.iter().any(|arrow| text[place..].starts_with(arrow)))
    };
    text.char_indices().find(ends).map_or(text.len(), |(place, _)| place)
}

/// Whether a word is a piece of `a<-b`, `a--b`, `a|b`, `a: b`, `(a, b)` or the like.
pub(super) fn is_other_notation(word: &str) -> bool {
    let unbalanced = |[open, close]: [char; 2]| word.matches(open).count() != word.matches(close).count();
    !word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && (word.contains(['"', '“', '”', '<', '>', '|', '{', '}', '←', '↔', '⇒', '⟶'])
            || word.contains("--")
            || word.ends_with(':')
            || [['(', ')'], ['[', ']']].into_iter().any(unbalanced))
}

pub(super) fn other_notation(word: &str) -> Error {
    Error::syntax(format!("{} is neither a name nor `->`", quote(word))).with_hint(QUOTING)
}

/// Reads what follows an opening quote. As in CSV, a quote inside is doubled.
fn read_quoted(cursor: &mut Cursor, others: &[char]) -> Result<String> {
    let mut name = String::new();
    loop {
        name += cursor.take_while(|c| c != '"');
        if !cursor.eat("\"") {
            return Err(Error::syntax("a quote is never closed"));
        }
        if !cursor.eat("\"") {
            break;
        }
        name.push('"');
    }
    if bare_length(cursor.rest, others) > 0 {
        return Err(Error::syntax(format!("text follows the closing quote of {}", quote(&name)))
            .with_hint("a quote inside a quoted name is written twice"));
    }
    Ok(name)
}

impl<'a> Line<'a> {
    /// Reads up to the end of the line. A tab, a comma, a semicolon and the `others` are delimiters. The line
    /// is a row from its start if it `is_row`, and else from its first delimiter.
    pub fn read(&mut self, cursor: &mut Cursor<'a>, others: &[char], mut is_row: bool) -> Result<()> {
        self.0.clear();
        let mut follows_a_tab = false;
        loop {
            let follows_a_blank =
                !cursor.take_while(|c| is_space(c) && c != '\t' && !is_line_break(c)).is_empty()
                    || follows_a_tab;
            let start = cursor.rest;
            let Some(first) = start.chars().next().filter(|&c| !is_line_break(c)) else { return Ok(()) };
            // In a row, `#5` is a cell, and only a mark with blanks on both sides is a comment.
            let stands_alone = || {
                follows_a_blank
                    && start.trim_start_matches(['#', '/', '%']).chars().next().is_none_or(is_space)
            };
            // NetworkX writes `{}` or `{'weight': 2}` after an arc.
            let starts_attributes =
                || self.0.len() > 1 && (start.starts_with("{}") || start.starts_with("{'"));
            follows_a_tab = first == '\t';
            let token = if first.is_ascii_alphanumeric() {
                Token::Word(Word { text: cursor.take(bare_length(start, others)).into(), is_quoted: false })
            } else if is_separator(first) || others.contains(&first) {
                is_row = true;
                cursor.take(first.len_utf8());
                Token::Delimiter(if WIDE_DELIMITERS.contains(&first) { ',' } else { first })
            } else if (starts_comment(start) && (!is_row || stands_alone())) || starts_attributes() {
                cursor.take_line();
                return Ok(());
            } else if ARROWS.iter().any(|arrow| cursor.eat(arrow)) {
                Token::Arrow
            } else if cursor.eat("\"") {
                Token::Word(Word { text: read_quoted(cursor, others)?.into(), is_quoted: true })
            } else {
                Token::Word(Word { text: cursor.take(bare_length(start, others)).into(), is_quoted: false })
            };
            self.0.push((token, [start, cursor.rest]));
        }
    }

    pub fn has_arrow(&self) -> bool {
        self.0.iter().any(|(token, _)| matches!(token, Token::Arrow))
    }

    pub fn has(&self, delimiter: char) -> bool {
        self.0.iter().any(|(token, _)| matches!(token, Token::Delimiter(found) if *found == delimiter))
    }

    /// The words, whatever is between them.
    pub fn words(&self) -> impl Iterator<Item = &Word<'a>> + Clone {
        self.0.iter().filter_map(|(token, _)| if let Token::Word(word) = token { Some(word) } else { None })
    }

    /// Refuses a word that is a piece of another notation.
    pub fn check_words(&self) -> Result<()> {
        let foreign = self.0.iter().find_map(|(token, [_, after])| match token {
            Token::Word(Word { text, is_quoted: false }) => (is_other_notation(text)
                || (text.ends_with('-') && after.starts_with(ARROWS[0])))
            .then_some(text),
            _ => None,
        });
        foreign.map_or(Ok(()), |word| Err(other_notation(word)))
    }

    /// The line as a row. A cell runs from its first word to its last, and each blank in it counts as a space.
    pub fn cells(&self, delimiter: char) -> Result<Vec<Word<'a>>> {
        let is_word = |(token, _): &(Token, _)| matches!(token, Token::Word(_));
        let end = self.0.iter().rposition(is_word).map_or(0, |last| last + 1);
        let cell = |tokens: &[(Token<'a>, [&'a str; 2])]| {
            // Beside a tab, a comma is only padding.
            let is_content = |token: &(Token, _)| {
                is_word(token) || (delimiter != '\t' && !matches!(token.0, Token::Delimiter('\t')))
            };
            let (first, last) = (tokens.iter().position(is_content), tokens.iter().rposition(is_content));
            let mut word = match first.zip(last).map_or(&[][..], |(first, last)| &tokens[first..=last]) {
                [] => Word::default(),
                [(Token::Word(word), _)] => word.clone(),
                [(Token::Word(Word { text, is_quoted: true }), _), ..] => {
                    return Err(Error::syntax(format!("text follows the closing quote of {}", quote(text))));
                }
                all @ [(_, [start, _]), ..] => Word {
                    text: start[..start.len() - all[all.len() - 1].1[1].len()].into(),
                    is_quoted: false,
                },
            };
            let is_odd_space = |c: char| !c.is_ascii() && c.is_whitespace();
            if word.text.contains(is_odd_space) {
                word.text = word.text.replace(is_odd_space, " ").into();
            }
            Ok(word)
        };
        self.0[..end]
            .split(|(token, _)| matches!(token, Token::Delimiter(found) if *found == delimiter))
            .map(cell)
            .collect()
    }
}
