//! Splits code into tokens, and expands C's macros that have no parameters.

use std::collections::HashMap;
use std::ops::Range;

use super::{Language, types};
use crate::text::is_blank;
use crate::{Error, Result};

/// The most tokens in a piece of code, once its macros are expanded.
const MAX_TOKENS: usize = 4000;
const MAX_MACROS: usize = 20;

/// A symbol comes before those that it starts with.
const SYMBOLS: &str = ">>>= >>> === !== <<= >>= **= //= ** // << >> <= >= == != && || ++ -- += -= *= /= %= &= |= ^= => -> :: \
    + - * / % & | ^ ~ ! < > = ? : , ; . ( ) { } [ ]";

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    /// It is empty for the end of the text.
    pub text: &'a str,
    pub span: Range<usize>,
    /// The blanks before it, if it is the first of a line and outside all round brackets.
    pub indentation: Option<&'a str>,
}

impl Token<'_> {
    pub fn is_number(&self) -> bool {
        starts_number(self.text)
    }

    pub fn is_name(&self) -> bool {
        self.text.starts_with(starts_name)
    }

    pub fn is_string(&self) -> bool {
        self.text.starts_with(['"', '\''])
    }
}

pub(super) struct Tokens<'a> {
    pub list: Vec<Token<'a>>,
    /// Whether they have a spelling that C++ has and C lacks.
    pub is_cpp: bool,
    /// Whether a comment starts with `//` where that could be Python's division.
    pub may_divide: bool,
}

fn starts_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

fn starts_name(c: char) -> bool {
    c.is_alphabetic() || c == '_' || c == '$'
}

pub(super) fn split(text: &str, language: Language) -> Result<Tokens<'_>> {
    let mut lexer = Lexer { text, language, at: 0, may_divide: false, has_cpp_header: false };
    let (mut list, mut macros, mut depth) = (Vec::<Token>::new(), HashMap::<&str, Vec<Token>>::new(), 0u32);
    // The macro that the current line defines.
    let mut defined: Option<&str> = None;
    loop {
        let mut token = lexer.next(list.last())?;
        defined = defined.filter(|_| token.indentation.is_none() && !token.text.is_empty());
        if token.text == "#" {
            defined = lexer.directive(&token)?.inspect(|&name| _ = macros.insert(name, Vec::new()));
            continue;
        }
        token.indentation = token.indentation.filter(|_| depth == 0);
        depth = (depth + u32::from(token.text == "(")).saturating_sub(u32::from(token.text == ")"));
        match defined.and_then(|name| macros.get_mut(name)) {
            Some(body) => body.push(token.clone()),
            None => expand(&token, &macros, &mut Vec::new(), &mut list)?,
        }
        if token.text.is_empty() {
            break;
        }
    }
    let is_cpp = |pair: &[Token]| {
        matches!(pair[0].text, "::" | "static_cast" | "constexpr" | "auto" | "using" | "noexcept")
            || (pair[0].text == "public" && pair[1].text == ":")
            || (types::is_word(pair[0].text, Language::C) && pair[1].text == "(")
    };
    Ok(Tokens {
        is_cpp: lexer.has_cpp_header || list.windows(2).any(is_cpp),
        list,
        may_divide: lexer.may_divide,
    })
}

/// Appends `token`, or what it stands for. As in C, a macro that is `open` already is a plain name.
fn expand<'a>(
    token: &Token<'a>,
    macros: &HashMap<&str, Vec<Token<'a>>>,
    open: &mut Vec<&'a str>,
    list: &mut Vec<Token<'a>>,
) -> Result<()> {
    crate::context::check()?;
    let body = macros.get(token.text).filter(|_| !open.contains(&token.text));
    if list.len() >= MAX_TOKENS || open.len() >= MAX_MACROS {
        return Err(Error::limit(format!(
            "a piece of code can have at most {MAX_TOKENS} tokens, and macros {MAX_MACROS} deep"
        )));
    }
    let Some(body) = body else {
        list.push(token.clone());
        return Ok(());
    };
    open.push(token.text);
    body.iter().try_for_each(|part| {
        expand(&Token { span: token.span.clone(), ..part.clone() }, macros, open, list)
    })?;
    open.pop();
    Ok(())
}

struct Lexer<'a> {
    text: &'a str,
    language: Language,
    at: usize,
    may_divide: bool,
    has_cpp_header: bool,
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn line(&self) -> &'a str {
        self.rest().split(['\n', '\r']).next().unwrap_or_default()
    }

    /// Reads the start of a line of the preprocessor, and gives the name of the macro if it defines one.
    fn directive(&mut self, hash: &Token) -> Result<Option<&'a str>> {
        let (word, span) = self.next(None).map(|word| (word.text, hash.span.start..word.span.end))?;
        match word {
            "include" if self.line().contains("tgmath") => {
                return Err(Error::syntax("tgmath.h changes what each function means")
                    .with_hint("name the types, as in sqrtf")
                    .at(span));
            }
            "include" | "pragma" => {
                self.has_cpp_header |=
                    word == "include" && (!self.line().contains(".h") || self.line().contains("++"));
                self.at += self.line().len();
            }
            "define" => {
                let name = self.next(None)?;
                if !name.is_name() || self.rest().starts_with('(') {
                    let error = Error::syntax("a macro with parameters is not expanded");
                    return Err(error.with_hint("write it as a function").at(name.span));
                }
                return Ok(Some(name.text));
            }
            _ => return Err(Error::syntax("only #include, #pragma and #define are read").at(span)),
        }
        Ok(None)
    }

    /// Steps over blanks and comments, and gives the indentation if a line began.
    fn skip(&mut self, last: Option<&Token>) -> Result<Option<&'a str>> {
        let is_python = self.language == Language::Python;
        let mut indentation = (self.at == 0).then_some("");
        loop {
            let blanks = &self.rest()[..self.rest().len() - self.rest().trim_start_matches(is_blank).len()];
            if self.at == 0 || blanks.contains(['\n', '\r']) {
                indentation = blanks.rsplit(['\n', '\r']).next();
            }
            self.at += blanks.len();
            if let Some(comment) = self.line().strip_prefix(if is_python { "#" } else { "//" }) {
                let follows_value =
                    last.is_some_and(|last| last.text == ")" || last.is_name() || last.is_number());
                let is_word = |word: &str| {
                    word.starts_with(char::is_alphabetic) && !["if", "else", "and", "or"].contains(&word)
                };
                let words: Vec<&str> = comment.split_whitespace().collect();
                let is_prose = words.windows(2).any(|pair| {
                    pair[0].ends_with(char::is_alphanumeric) && pair.iter().all(|word| is_word(word))
                });
                let is_divisor = !is_prose && !words.is_empty();
                if self.language.is_c() && comment.trim_end().ends_with('\\') {
                    return Err(Error::syntax(
                        "this comment goes on in the next line, since it ends in a backslash",
                    )
                    .at(self.at..self.at + 2));
                }
                self.may_divide |= !is_python && indentation.is_none() && follows_value && is_divisor;
                self.at += self.line().len();
            } else if let Some(next) =
                ["\\\n", "\\\r\n"].iter().find_map(|joint| self.rest().strip_prefix(joint))
            {
                self.at = self.text.len() - next.len();
            } else if let Some(comment) = self.rest().strip_prefix("/*").filter(|_| !is_python) {
                let unclosed = || Error::syntax("this comment is never closed").at(self.at..self.at + 2);
                self.at += comment.find("*/").ok_or_else(unclosed)? + 4;
            } else {
                return Ok(indentation);
            }
        }
    }

    fn next(&mut self, last: Option<&Token>) -> Result<Token<'a>> {
        let indentation = self.skip(last)?;
        let (start, rest) = (self.at, self.rest());
        let Some(first) = rest.chars().next() else {
            return Ok(Token { text: "", span: start..start, indentation });
        };
        let here = start..start + first.len_utf8();
        let length = match first {
            _ if starts_number(rest) => number_length(rest),
            _ if starts_name(first) => {
                rest.find(|c: char| !starts_name(c) && !c.is_ascii_digit()).unwrap_or(rest.len())
            }
            '"' | '\'' => {
                let quotes =
                    if rest[1..].starts_with(&rest[..1].repeat(2)) { &rest[..3] } else { &rest[..1] };
                let inside = rest[quotes.len()..].find(quotes);
                inside.ok_or_else(|| Error::syntax("this string is never closed").at(here))?
                    + 2 * quotes.len()
            }
            '#' if self.language.is_c() && indentation.is_some() => 1,
            // A web page may show code with a true minus sign.
            '−' => {
                self.at = here.end;
                return Ok(Token { text: "-", span: here, indentation });
            }
            _ => {
                let is_known =
                    |symbol: &str| self.language != Language::Python || !matches!(symbol, "++" | "--");
                let symbol =
                    SYMBOLS.split_whitespace().find(|symbol| rest.starts_with(symbol) && is_known(symbol));
                symbol.ok_or_else(|| Error::syntax(format!("unexpected character {first:?}")).at(here))?.len()
            }
        };
        self.at += length;
        Ok(Token { text: &rest[..length], span: start..self.at, indentation })
    }
}

/// The length of the literal that starts `text`, with its suffix and with any letters that do not belong to it.
fn number_length(text: &str) -> usize {
    let (bytes, is_hexadecimal) = (text.as_bytes(), text.starts_with("0x") || text.starts_with("0X"));
    let belongs = |&at: &usize| match bytes[at] {
        b'+' | b'-' => bytes[at - 1].to_ascii_lowercase() == if is_hexadecimal { b'p' } else { b'e' },
        b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_hexdigit),
        byte => byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'.',
    };
    (1..bytes.len()).find(|at| !belongs(at)).unwrap_or(bytes.len())
}
