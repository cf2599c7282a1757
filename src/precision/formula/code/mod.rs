//! Reads code in C, C++, Java, JavaScript or Python as a [`Source`] in which each operation has its real type.
//!
//! [`token`] and [`parse`] give a [syntax tree](syntax) whose variables are resolved. [`lower`] follows its statements and
//! calls, and gives each value a [type](types). Every conversion, rounding and check that the language implies becomes
//! an explicit operation there, so no later step knows the language.
//!
//! Where bounds show that every check passes, the code is searched as the formula that is left without them. Elsewhere a wrapped
//! value is x − 2^w·⌊x/2^w⌋, and a mask of consecutive ones is a difference of floors.

mod build;
mod constants;
mod convert;
mod functions;
mod literal;
mod lower;
mod mathematics;
mod operators;
mod parse;
mod statements;
mod syntax;
mod token;
mod types;

use std::fmt;
use std::str::FromStr;

use super::program::{Guards, Program};
use super::source::Source;
use crate::error::quote;
use crate::expr::Notation;
use crate::float::Format;
use crate::{Error, ErrorKind, Int, Result, Setting, parallel};
use Language::{C, Cpp, Java, JavaScript, Python};
use token::{Token, Tokens};

/// A programming language whose code can be studied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// As GCC compiles it for x86-64 Linux. Code that has a spelling of C++ is read as that.
    C,
    /// C++20, on the same platform.
    Cpp,
    /// Java 17.
    Java,
    /// With numbers and `BigInt`.
    JavaScript,
    /// Python 3, with its module `math`.
    Python,
}

impl Language {
    fn is_c(self) -> bool {
        matches!(self, C | Cpp)
    }

    /// Whether its variables have types.
    fn is_static(self) -> bool {
        matches!(self, C | Cpp | Java)
    }
}

impl FromStr for Language {
    type Err = Error;

    /// Reads `c`, `c++`, `java`, `javascript` or `python` in either case, or `cpp`, `js` or `py`.
    fn from_str(text: &str) -> Result<Self> {
        Ok(match &text.trim().to_ascii_lowercase()[..] {
            "c" => C,
            "c++" | "cpp" => Cpp,
            "java" => Java,
            "javascript" | "js" => JavaScript,
            "python" | "py" => Python,
            _ => {
                let error = Error::syntax(format!("there is no language called {}", quote(text)));
                return Err(error.with_hint("the languages are c, c++, java, javascript and python"));
            }
        })
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            C => "C",
            Cpp => "C++",
            Java => "Java",
            JavaScript => "JavaScript",
            Python => "Python",
        })
    }
}

/// What is known about a text besides its spelling.
#[derive(Clone, Debug, Default)]
pub(in crate::precision) struct Options {
    pub notation: Option<Notation>,
    pub language: Option<Language>,
    pub variable_type: Option<String>,
}

/// What a piece of code takes, and computes in.
#[derive(Clone, Debug)]
pub(in crate::precision) struct Signature {
    pub language: Language,
    pub variable: Option<Variable>,
    /// Its widest floating type.
    pub widest: Option<Format>,
}

#[derive(Clone, Debug)]
pub(in crate::precision) struct Variable {
    pub name: String,
    pub type_name: String,
    /// The least and the greatest value of its type, if that is an integer of a fixed width.
    pub range: Option<[Int; 2]>,
    /// Whether it has no given type and is cast wherever it is used, so that any type that holds it would do.
    pub is_only_cast: bool,
}

/// Whether `text` has a literal such as `2.0f` or `10UL`, which a formula would take for a product.
pub(super) fn has_suffix(text: &str) -> bool {
    let has_suffix = |token: &Token| token.is_number() && literal::has_c_suffix(token.text);
    token::split(text, C).is_ok_and(|tokens| tokens.list.iter().any(has_suffix))
}

/// Whether `text` has a spelling that code has and formulas lack.
pub(super) fn has_spelling(text: &str) -> bool {
    likeliest(text).is_some()
}

/// The language that the spellings of `text` suggest. It chooses whose error is shown if no language can read the text.
fn likeliest(text: &str) -> Option<Language> {
    let has = |language, words: &str| {
        let is_listed = |token: &Token| words.split(' ').any(|word| word == token.text);
        token::split(text, language).is_ok_and(|tokens| tokens.list.iter().any(is_listed))
    };
    let is_declaration = |pair: &[Token]| types::is_word(pair[0].text, C) && pair[1].is_name();
    let has_type = token::split(text, C)
        .is_ok_and(|tokens| has_c_spelling(&tokens) || tokens.list.windows(2).any(is_declaration));
    if has(C, ":") && has(C, "public") && has(C, "class") && !has(C, "Math") {
        Some(C)
    } else if has(C, "Math StrictMath Integer Long Double Float >>> public final") {
        Some(if has_type || has(C, "public final Integer Long Double Float StrictMath") {
            Java
        } else {
            JavaScript
        })
    } else if has(Python, "math def lambda import np numpy") {
        Some(Python)
    } else if has(C, "function let var === !== BigInt Number") {
        Some(JavaScript)
    } else if has_type || has(C, "? :: const auto static_cast long double unsigned") {
        Some(C)
    } else if has(Python, "int float else and or not bit_length bit_count is_integer") {
        Some(Python)
    } else {
        has(C, "& | ~ return").then_some(C)
    }
}

/// Whether the tokens have a cast, a suffix, or a name from `math.h` that formulas lack.
fn has_c_spelling(Tokens { list, .. }: &Tokens) -> bool {
    let is_cast = |pair: &[Token]| types::is_word(pair[0].text, C) && pair[1].text == ")";
    let is_own = |pair: &[Token]| pair[0].text != "." && functions::is_only_in_c(pair[1].text);
    list.windows(2).any(|pair| is_cast(pair) || is_own(pair))
        || list.first().is_some_and(|first| functions::is_only_in_c(first.text))
        || list.iter().any(|token| token.is_number() && literal::has_c_suffix(token.text))
}

/// Reads `text` in the language of the `options`, or else in the one that it shows.
pub(super) fn read(text: &str, options: &Options) -> Result<Source> {
    if let Some(language) = options.language {
        return read_in(text, language, options);
    }
    let likeliest = likeliest(text).unwrap_or(C);
    let in_c = token::split(text, C).ok();
    let (mut readings, mut fault) = (Vec::new(), None);
    let is_c =
        (options.variable_type.is_some() && likeliest != Python) || in_c.as_ref().is_some_and(has_c_spelling);
    for language in if is_c { [C, Java, Python, JavaScript] } else { [Python, JavaScript, C, Java] } {
        match read_in(text, language, options) {
            Ok(source) if is_c && language == C && !in_c.as_ref().is_some_and(|tokens| tokens.may_divide) => {
                return Ok(source);
            }
            Ok(source) => readings.push(source),
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(error) => fault = fault.or((language == likeliest).then_some(error)),
        }
    }
    let language = |source: &Source| source.signature.as_ref().map_or(C, |signature| signature.language);
    if in_c.is_some_and(|tokens| tokens.may_divide) && !readings.is_empty() {
        readings.retain(|source| language(source) == Python);
        let cause = "\"//\" could mean two things: the start of a comment, or a division";
        fault = Some(Error::syntax(cause).with_setting(Setting::Language));
    }
    let program = |source: &Source| {
        let widest = source.signature.as_ref().and_then(|signature| signature.widest);
        Program::new(source, None, &widest.unwrap_or(Format::F64).into(), Guards::Dropped)
    };
    let Some((first, others)) = readings.split_first() else {
        return Err(fault.expect("each language was tried"));
    };
    for other in others {
        if !program(first)?.is_like(&program(other)?) {
            let cause = format!(
                "this code means one thing in {} and another in {}",
                language(first),
                language(other)
            );
            return Err(Error::syntax(cause).with_setting(Setting::Language));
        }
    }
    Ok(readings.swap_remove(0))
}

fn read_in(text: &str, language: Language, options: &Options) -> Result<Source> {
    let tokens = token::split(text, language)?;
    let language = if language == C && tokens.is_cpp { Cpp } else { language };
    parallel::with_stack(2 * tokens.list.len(), || {
        lower::run(text, &parse::unit(&tokens, language)?, language, options)
    })
}
