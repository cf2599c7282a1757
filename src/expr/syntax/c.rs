//! The reader of expressions in C, for precision studies.
//!
//! It has C's casts, suffixes, precedences and `?:`. A cast, a function of `math.h` and C's remainder and shifts become
//! calls of functions that [`library`] writes in our own language.

use super::parse::{Grammar, Parser};
use super::token::{self, Token};
use super::{Head, Syntax};
use crate::Result;
use crate::expr::builtins::Builtin;
use crate::expr::resolve;

const TYPES: &[&str] = &[
    "int", "long", "short", "char", "signed", "unsigned", "float", "double", "size_t", "ssize_t", "int8_t",
    "int16_t", "int32_t", "int64_t", "uint8_t", "uint16_t", "uint32_t", "uint64_t", "__int128",
];

/// A tie goes away from zero.
const ROUND: &str = "(x) = if(x < 0, -round(-x), round(x))";
/// A tie goes to the even integer, which is one less than ⌊x + 1/2⌋ where x + 1/2 is odd.
const RINT: &str = "(x) = round(x) - (((x + 1/2) mod 2) == 1)";
const FMOD: &str = "(x, y) = x - y*truncate(x/y)";

/// The functions of `math.h` that are not the built-ins of their names, and the operators that differ from ours.
const FUNCTIONS: &[(&[&str], &str)] = &[
    (&["pow"], "(x, y) = x^y"),
    (&["trunc"], "(x) = truncate(x)"),
    (&["round", "lround", "llround"], ROUND),
    (&["rint", "lrint", "llrint", "nearbyint"], RINT),
    (&["fabs", "labs", "llabs"], "(x) = abs(x)"),
    (&["fmod", "%"], FMOD),
    (&["fmin"], "(x, y) = min(x, y)"),
    (&["fmax"], "(x, y) = max(x, y)"),
    (&["fma"], "(x, y, z) = fma(x, y, z)"),
    (&["cbrt"], "(x) = cbrt(x)"),
    (&["hypot"], "(x, y) = sqrt(x*x + y*y)"),
    (&["exp2"], "(x) = 2^x"),
    (&["expm1"], "(x) = exp(x) - 1"),
    (&["log1p"], "(x) = log(x + 1)"),
    (&["<<"], "(x, k) = x*2^k"),
    (&[">>"], "(x, k) = floor(x/2^k)"),
];

/// The functions of `math.h` that are the built-ins of their names.
const BUILT_IN: &[&str] = &[
    "sqrt", "floor", "ceil", "log", "log2", "log10", "exp", "sin", "cos", "tan", "asin", "acos", "atan",
    "sinh", "cosh", "tanh",
];

const CONSTANTS: &[(&str, &str)] = &[
    ("M_PI", "pi"),
    ("M_PI_2", "pi/2"),
    ("M_PI_4", "pi/4"),
    ("M_1_PI", "1/pi"),
    ("M_2_PI", "2/pi"),
    ("M_E", "e"),
    ("M_SQRT2", "sqrt(2)"),
    ("M_SQRT1_2", "1/sqrt(2)"),
    ("M_LN2", "log(2)"),
    ("M_LN10", "log(10)"),
    ("M_LOG2E", "1/log(2)"),
    ("M_LOG10E", "1/log(10)"),
];

/// What the reader puts before the names that [`library`] defines. No text can spell it.
const PREFIX: &str = "C's ";

/// What C calls the function of ours that has this `name`, if this reader wrote that.
pub(crate) fn c_name(name: &str) -> Option<&str> {
    name.strip_prefix(PREFIX)
}

/// The parameters and the body of a function of `math.h` that works in doubles.
fn function(name: &str) -> Option<String> {
    let own = FUNCTIONS.iter().find(|(names, _)| names.contains(&name)).map(|(_, text)| (*text).to_owned());
    own.or_else(|| BUILT_IN.contains(&name).then(|| format!("(x) = {name}(x)")))
}

/// The parameters and the body of a name that this reader has written, as in `(x) = truncate(x)`.
pub(in crate::expr) fn library(name: &str) -> Option<String> {
    let name = name.strip_prefix(PREFIX)?;
    if let Some(cast) = name.strip_prefix('(') {
        let formats = [("float)", "f32"), ("double)", "f64"), ("long double)", "f80")];
        let format = formats.into_iter().find(|&(known, _)| known == cast);
        return Some(format!("(x) = {}(x)", format.map_or("truncate", |(_, format)| format)));
    }
    let in_floats = || {
        let double = function(name.strip_suffix('f')?)?;
        let (parameters, body) = double.split_once(" = ")?;
        let rounded = parameters.trim_matches(['(', ')']).split(", ").map(|x| format!("{x} = f32({x}); "));
        Some(format!("{parameters} = {{{}f32({body})}}", rounded.collect::<String>()))
    };
    let constant =
        CONSTANTS.iter().find(|&&(known, _)| known == name).map(|(_, value)| format!("() = {value}"));
    constant.or_else(|| function(name)).or_else(|| function(name.strip_suffix('l')?)).or_else(in_floats)
}

/// Whether `text` has a spelling that only C has: a cast, a suffix, `?:`, or a name from `math.h` that we lack.
pub(crate) fn is_spelled_in_c(text: &str) -> bool {
    let Ok(tokens) = token::split(text, Grammar::C) else { return false };
    let Ok(mut parser) = Parser::new(text, &tokens, Grammar::C, crate::expr::Goal::Study) else {
        return false;
    };
    tokens.lexemes.iter().enumerate().any(|(position, lexeme)| match &lexeme.token {
        Token::Number(literal) => !literal.suffix.is_empty(),
        Token::Name(name) => {
            !resolve::is_built_in(name)
                && !parser.functions.contains(name)
                && library(&format!("{PREFIX}{name}")).is_some()
        }
        Token::Symbol(symbol) => {
            parser.at = position;
            *symbol == "?" || parser.cast().is_some()
        }
        Token::Superscript(_) | Token::Text(_) | Token::End => false,
    })
}

impl Parser<'_> {
    pub fn c(self) -> Result<Syntax> {
        let defined = self.functions.clone();
        let mut syntax = self.program()?;
        for item in &mut syntax.items {
            let name = match &item.head {
                Head::Apply(Builtin::Remainder) => "%",
                Head::Apply(Builtin::ShiftLeft) => "<<",
                Head::Apply(Builtin::ShiftRight) => ">>",
                Head::Call(name) if !defined.contains(&name[..]) && !BUILT_IN.contains(&&name[..]) => name,
                Head::Name(name) if name.starts_with("M_") => name,
                _ => continue,
            };
            let name = format!("{PREFIX}{name}");
            if library(&name).is_some() {
                item.head = Head::Call(name);
            }
        }
        Ok(syntax)
    }

    /// Takes a cast such as `(long long)` up to its closing bracket.
    pub fn cast(&mut self) -> Option<String> {
        if self.grammar != Grammar::C || self.symbol(0) != "(" {
            return None;
        }
        let word = |ahead: usize| TYPES.iter().copied().find(|word| self.is_word(ahead, word));
        let words: Vec<&str> = (1..).map_while(word).collect();
        (!words.is_empty() && self.symbol(words.len() + 1) == ")").then(|| {
            self.at += words.len() + 1;
            format!("({})", words.join(" "))
        })
    }
}
