//! Splits a program into tokens. Pasted symbols such as − × φ √ become their ASCII spellings here.

use std::sync::Arc;

use super::number::{self, Place};

use crate::expr::tree::{Literal, Span};
use crate::text::is_blank;
use crate::{Error, Int, Result};

/// How many brackets may be open at once.
const MAX_NESTING: usize = 5000;

#[derive(Clone, Debug)]
pub(super) enum Token<'a> {
    Number(Arc<Literal>),
    /// A power written in raised digits.
    Superscript(Arc<Literal>),
    Text(Arc<str>),
    Name(&'a str),
    /// An operator, a bracket or a separator, as one of [`SYMBOLS`].
    Symbol(&'static str),
    End,
}

/// A token in its place.
#[derive(Clone, Debug)]
pub(super) struct Lexeme<'a> {
    pub token: Token<'a>,
    pub span: Span,
    /// Whether it is the first of a line, outside all brackets and braces.
    pub starts_line: bool,
}

/// The tokens of a text, of which the last is [`Token::End`].
pub(super) struct Tokens<'a> {
    pub lexemes: Vec<Lexeme<'a>>,
    /// Whether a signature or a label says that the text is one of the OEIS's formulas.
    pub is_labelled_formula: bool,
    /// Whether a label says that it is a program.
    pub is_labelled_program: bool,
}

impl Tokens<'_> {
    /// How deep a pass over the text may recurse: its number of tokens, with only the longest element of each vector.
    pub fn depth(&self) -> usize {
        // For each open bracket: whether it is square, its longest element so far, and the current one.
        let (mut outer, mut level) = (Vec::new(), (false, 0, 0));
        for lexeme in &self.lexemes {
            match lexeme.token {
                Token::Symbol(opening @ ("(" | "[" | "{")) => {
                    outer.push(std::mem::replace(&mut level, (opening == "[", 0, 1)))
                }
                Token::Symbol(")" | "]" | "}") => {
                    let (is_square, longest, current) = outer.pop().unwrap_or_default();
                    level = (is_square, longest, current + level.1.max(level.2) + 1);
                }
                Token::Symbol(",") if level.0 => level = (true, level.1.max(level.2), 0),
                _ => level.2 += 1,
            }
        }
        outer.into_iter().chain([level]).map(|(_, longest, current)| longest.max(current)).sum()
    }
}

/// A symbol comes before those that it starts with. `++` and `--` are two symbols each, since `5--3` is 8.
const SYMBOLS: &[&str] = &[
    "<=>", "===", "<<=", ">>=", "\\/=", "**", "//", "\\/", "<<", ">>", "<=", ">=", "==", "!=", "<>", "&&",
    "||", "=>", "->", "+=", "-=", "*=", "/=", "\\=", "%=", "..", "+", "-", "*", "/", "\\", "%", "^", "!",
    "<", ">", "=", "#", "|", "&", "'", "~", ":", ",", ";", ".", "(", ")", "[", "]", "{", "}", "⌊", "⌋", "⌈",
    "⌉", "√",
];

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Whether `text` ends inside braces or a comment, so that a prompt should read another line before it runs it.
pub fn is_incomplete(text: &str) -> bool {
    let mut lexer = Lexer::new(text);
    let _ = lexer.run();
    lexer.in_comment || lexer.open.iter().any(|&(bracket, _)| bracket == "{")
}

pub(super) fn split(text: &str) -> Result<Tokens<'_>> {
    let mut lexer = Lexer::new(text);
    lexer.run()?;
    let Lexer { lexemes, is_labelled_formula, is_labelled_program, .. } = lexer;
    Ok(Tokens { lexemes, is_labelled_formula, is_labelled_program })
}

/// Refuses a literal such as `1,618` in a text whose value need not be an integer.
pub(crate) fn refuse_decimal_comma(text: &str) -> Result<()> {
    let is_unclear = |lexeme: &&Lexeme| {
        let group = text[lexeme.span.clone()].split_once(',').map(|(_, group)| group);
        matches!(lexeme.token, Token::Number(_))
            && group.is_some_and(|group| group.len() == 3 && group != "000")
    };
    let Some(Ok(tokens)) = text.contains(',').then(|| split(text)) else { return Ok(()) };
    tokens.lexemes.iter().find(is_unclear).map_or(Ok(()), |lexeme| {
        let error = super::two_readings(text, lexeme.span.clone(), "a decimal fraction", "an integer");
        Err(error.with_hint("write a fraction with a point, and an integer with no comma"))
    })
}

struct Lexer<'a> {
    text: &'a str,
    at: usize,
    lexemes: Vec<Lexeme<'a>>,
    /// The open brackets, each with the place of a number inside it.
    open: Vec<(&'static str, Place)>,
    in_comment: bool,
    has_arrow: bool,
    is_labelled_formula: bool,
    is_labelled_program: bool,
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str) -> Self {
        let (lexemes, open, in_comment, is_labelled_formula, is_labelled_program) = Default::default();
        Self {
            text,
            at: 0,
            has_arrow: text.contains("->"),
            lexemes,
            open,
            in_comment,
            is_labelled_formula,
            is_labelled_program,
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn place(&self) -> Place {
        self.open.last().map_or(Place::Outside, |&(_, place)| place)
    }

    fn run(&mut self) -> Result<()> {
        loop {
            let end_of_last = self.at;
            let starts_line = self.skip_blanks()? && self.open.is_empty();
            let start = self.at;
            let Some(first) = self.rest().chars().next() else {
                self.lexemes.push(Lexeme { token: Token::End, span: end_of_last..end_of_last, starts_line });
                return Ok(());
            };
            let token = self.token(first).map_err(|error| error.at(start..start + first.len_utf8()))?;
            if let Token::Symbol(symbol) = token {
                self.nest(symbol).map_err(|error| error.at(start..self.at))?;
            }
            self.lexemes.push(Lexeme { token, span: start..self.at, starts_line });
        }
    }

    /// Whether the last token may close a function such as `(x -> …)`.
    fn follows_function(&self) -> bool {
        matches!(self.lexemes.last(), Some(Lexeme { token: Token::Symbol(")"), .. })) && self.has_arrow
    }

    fn nest(&mut self, symbol: &'static str) -> Result<()> {
        let after_name = matches!(self.lexemes.last(), Some(Lexeme { token: Token::Name(_), .. }));
        match symbol {
            "(" if (after_name || self.follows_function()) && self.place() == Place::Outside => {
                self.open.push((symbol, Place::InCall))
            }
            "{" if after_name => self.open.push((symbol, Place::InVector)),
            "[" => self.open.push((symbol, Place::InVector)),
            "(" | "{" | "⌊" | "⌈" => self.open.push((symbol, self.place())),
            ")" | "]" | "}" | "⌋" | "⌉" => drop(self.open.pop()),
            _ => {}
        }
        if self.open.len() > MAX_NESTING {
            return Err(Error::limit(format!("brackets can be nested at most {MAX_NESTING} deep")));
        }
        Ok(())
    }

    /// Steps over blanks, comments, and the labels and signatures of an OEIS entry. Says whether a line began.
    fn skip_blanks(&mut self) -> Result<bool> {
        let mut new_line = self.at == 0;
        loop {
            let rest = self.rest().trim_start_matches(is_blank);
            new_line |= self.rest()[..self.rest().len() - rest.len()].contains(['\n', '\r']);
            self.at = self.text.len() - rest.len();
            // `\p 100` sets PARI/GP's precision.
            if rest.starts_with("\\\\")
                || is_signature(rest)
                || self.is_hash_comment(new_line)
                || (new_line && self.open.is_empty() && rest.starts_with("\\p") && !rest.starts_with("\\ps"))
            {
                self.is_labelled_formula |= is_signature(rest);
                self.at += rest.find(['\n', '\r']).unwrap_or(rest.len());
            } else if let Some(next) = ["\\\n", "\\\r\n"].iter().find_map(|joint| rest.strip_prefix(joint)) {
                // A backslash at the end of a line joins the next one to it.
                self.at = self.text.len() - next.len();
            } else if let Some(comment) = rest.strip_prefix("/*") {
                let Some(length) = comment.find("*/") else {
                    self.in_comment = true;
                    return Err(Error::syntax("this comment is never closed").at(self.at..self.at + 2));
                };
                self.at += length + 4;
            } else if let Some(length) = label_length(rest).filter(|_| new_line) {
                let is_formula = rest.starts_with("%F") || rest.starts_with("%N");
                self.is_labelled_formula |= is_formula;
                self.is_labelled_program |= !is_formula;
                self.at += length;
            } else {
                return Ok(new_line);
            }
        }
    }

    /// Whether a `#` and a blank start a comment here. They may also start the length of a vector, as in `# v`.
    fn is_hash_comment(&self, new_line: bool) -> bool {
        let Some(text) = self
            .rest()
            .strip_prefix('#')
            .filter(|text| text.starts_with(|c| is_blank(c) || c == '!' || c == '#'))
        else {
            return false;
        };
        let starts_statement = match self.lexemes.last().map(|lexeme| &lexeme.token) {
            None | Some(Token::Symbol(";" | "{")) => true,
            _ if new_line && self.open.is_empty() => true,
            // After a value there can be no length, and after an operator there must be a value.
            Some(Token::Symbol(symbol)) if !matches!(*symbol, ")" | "]" | "}") => return false,
            Some(_) => false,
        };
        let line = text.lines().next().unwrap_or_default().trim_start();
        let (word, after) =
            line.split_at(line.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(line.len()));
        let is_command = super::Form::named(word).is_some_and(|form| form.is_statement);
        let is_value = after.starts_with(['(', '[', '"'])
            || self.lexemes.iter().any(|lexeme| matches!(lexeme.token, Token::Name(name) if name == word));
        let is_prose = |bytes: &[u8]| matches!(bytes, [last, b' ', next] if (last.is_ascii_alphanumeric() || b"):".contains(last)) && next.is_ascii_alphabetic());
        let is_definition = after.split_once(')').is_some_and(|(_, rest)| rest.starts_with(" = "));
        !starts_statement
            || !is_value
            || is_command
            || is_definition
            || line.as_bytes().windows(3).any(is_prose)
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let taken = &rest[..rest.find(|c| !keep(c)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }

    fn token(&mut self, first: char) -> Result<Token<'a>> {
        let rest = self.rest();
        if rest.strip_prefix('.').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit()) {
            return self.number();
        }
        if first.is_ascii_alphabetic() {
            return Ok(Token::Name(self.take_while(|c| c.is_ascii_alphanumeric() || c == '_')));
        }
        if SUPERSCRIPTS.contains(&first) {
            let digit =
                |c| SUPERSCRIPTS.iter().zip(b'0'..).find(|&(&known, _)| known == c).map(|(_, digit)| digit);
            let digits: Vec<u8> =
                self.take_while(|c| SUPERSCRIPTS.contains(&c)).chars().filter_map(digit).collect();
            return Ok(Token::Superscript(Arc::new(Literal::plain(Int::from_digits(&digits)))));
        }
        if first == '"' {
            return self.string();
        }
        // `n!==6` compares a factorial, and `k++==6` and `k-->6` compare a counter.
        let ends_step = self.text[..self.at].ends_with(first)
            && ["+==", "-==", "->"].iter().any(|start| rest.starts_with(start));
        let is_single = ends_step || rest.starts_with("!==");
        let fits = |symbol: &&&str| rest.starts_with(**symbol) && !(symbol.len() > 1 && is_single);
        if let Some(symbol) =
            SYMBOLS.iter().filter(|symbol| symbol.as_bytes()[0] == rest.as_bytes()[0]).find(fits)
        {
            self.at += symbol.len();
            return Ok(Token::Symbol(symbol));
        }
        self.at += first.len_utf8();
        pasted(first)
    }

    fn number(&mut self) -> Result<Token<'a>> {
        let (literal, end) = number::read(self.text, self.at, self.place())?;
        // `1·618` has a British decimal point, but `2·10^5` and `2·3·5` are products.
        if let Some(after) = self.text[end..].strip_prefix(['·', '⋅'])
            && let digits @ 1.. = crate::text::leading_digits(after.as_bytes())
            && literal.is_plain
            && (digits > 2
                || !after[digits..].starts_with(|c| "^·⋅.!".contains(c) || SUPERSCRIPTS.contains(&c)))
            && !self.text[..self.at].ends_with(['^', '·', '⋅'])
        {
            let span = self.at..self.text.len() - after.len() + digits;
            return Err(super::two_readings(self.text, span, "a decimal fraction", "a product")
                .with_hint("write . or *"));
        }
        self.at = end;
        Ok(Token::Number(Arc::new(literal)))
    }

    fn string(&mut self) -> Result<Token<'a>> {
        let (mut chars, mut text) = (self.rest()[1..].chars(), String::new());
        while let Some(c) = chars.next() {
            match c {
                '"' => {
                    self.at = self.text.len() - chars.as_str().len();
                    return Ok(Token::Text(text.into()));
                }
                '\\' => text.extend(chars.next().map(|escaped| match escaped {
                    'n' => '\n',
                    't' => '\t',
                    other => other,
                })),
                other => text.push(other),
            }
        }
        Err(Error::syntax("this string is never closed"))
    }
}

/// Whether `rest` starts as the OEIS signs a contribution: `- _Name_, Jan 01 2000`.
fn is_signature(rest: &str) -> bool {
    rest.strip_prefix("- _").is_some_and(|name| name.starts_with(char::is_alphabetic))
}

/// The length of `(PARI)`, or of the `%F A000201` that starts a line of an OEIS entry.
fn label_length(rest: &str) -> Option<usize> {
    match rest.as_bytes() {
        [b'%', b'F' | b'N' | b'o', b' ', b'A', number @ ..] if crate::text::leading_digits(number) == 6 => {
            Some(10)
        }
        _ => ["(PARI)", "(PARI/GP)"].iter().find(|label| rest.starts_with(**label)).map(|label| label.len()),
    }
}

fn pasted(c: char) -> Result<Token<'static>> {
    let unexpected = || Error::syntax(format!("unexpected character {c:?}"));
    Ok(match c {
        '−' | '–' => Token::Symbol("-"),
        '×' | '·' | '⋅' | '∗' => Token::Symbol("*"),
        '÷' | '∕' => Token::Symbol("/"),
        '≤' => Token::Symbol("<="),
        '≥' => Token::Symbol(">="),
        '≠' => Token::Symbol("!="),
        '→' => Token::Symbol("->"),
        '⇒' => Token::Symbol("=>"),
        '⇔' => Token::Symbol("<=>"),
        'φ' | 'ϕ' | '𝜑' | '𝜙' => Token::Name("phi"),
        'π' | '𝜋' => Token::Name("pi"),
        '_' => return Err(unexpected().with_hint("an underscore may only stand between two digits")),

        '“' | '”' => return Err(unexpected().with_hint("a string stands between straight quotes")),
        _ => return Err(unexpected()),
    })
}
