//! Parses the expressions of all the languages, by precedence climbing.

use std::collections::HashMap;
use std::ops::Range;

use super::Language::{self, Cpp, Java, JavaScript, Python};
use super::constants;
use super::syntax::{Declaration, Expression, Kind, Slot, Unit};
use super::token::{Token, Tokens};
use super::types::{self, Type};
use crate::error::quote;
use crate::{Error, Result};

/// The binary operators of each level, from the loosest. Python's `not` comes before its comparisons.
const LEVELS: &[&str] =
    &["||", "&&", "|", "^", "&", "== != === !==", "< <= > >=", "<< >> >>>", "+ -", "* / %"];
const PYTHON_LEVELS: &[&str] = &["or", "and", PYTHON_COMPARISONS, "|", "^", "&", "<< >>", "+ -", "* / // %"];
const PYTHON_COMPARISONS: &str = "== != < <= > >=";

/// The classes and modules whose members are read.
const NAMESPACES: &str = "Math StrictMath Integer Long Double Float Number BigInt math";
/// The words that start what a study cannot follow, and what that is.
const UNREAD: [(&str, &str); 4] = [
    ("for while do goto", "a loop"),
    ("switch try raise throw assert", "a switch, an assertion or an exception"),
    ("new sizeof struct template", "objects, sizes or templates"),
    ("np numpy", "NumPy"),
];
const KEYWORDS: &str = "if else elif return def lambda function and or not const let var";

pub(super) fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

pub(super) struct Parser<'a> {
    pub tokens: &'a [Token<'a>],
    pub at: usize,
    pub language: Language,
    pub unit: Unit<'a>,
    /// The variables in sight, the outermost first.
    pub scopes: Vec<HashMap<&'a str, Slot>>,
    /// The place in `scopes` of the function that is being read, or 0.
    pub function_scope: usize,
    pub type_names: HashMap<&'a str, Type>,
    /// The variables that have been read outside all functions, and those that the current function has read.
    pub read: Vec<Slot>,
    pub read_in_function: Vec<Slot>,
    /// The static variables of functions.
    pub statics: Vec<Slot>,
}

pub(super) fn unit<'a>(tokens: &'a Tokens<'a>, language: Language) -> Result<Unit<'a>> {
    let (unit, type_names, read, read_in_function, statics) = Default::default();
    let mut parser = Parser {
        tokens: &tokens.list,
        at: 0,
        language,
        unit,
        scopes: vec![HashMap::new()],
        function_scope: 0,
        type_names,
        read,
        read_in_function,
        statics,
    };
    parser.unit.statements = parser.top_level()?;
    Ok(parser.unit)
}

impl<'a> Parser<'a> {
    pub fn peek(&self, ahead: usize) -> &'a Token<'a> {
        &self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    pub fn text(&self, ahead: usize) -> &'a str {
        self.peek(ahead).text
    }

    /// The next token, unless it belongs to the next line of Python.
    fn on_this_line(&self) -> &'a str {
        if self.language == Python && self.peek(0).indentation.is_some() { "" } else { self.text(0) }
    }

    pub fn take(&mut self, text: &str) -> bool {
        let found = self.text(0) == text;
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.take(text) { Ok(()) } else { Err(self.unexpected(&format!("\"{text}\""))) }
    }

    pub fn name(&mut self) -> Result<&'a Token<'a>> {
        let token = self.peek(0);
        let is_reserved = |words| is_among(token.text, words);
        if !token.is_name()
            || is_reserved(KEYWORDS)
            || UNREAD.iter().any(|(words, _)| is_reserved(words))
            || self.at_type(0)
        {
            return Err(self.unexpected("a name or a number"));
        }
        self.at += 1;
        Ok(token)
    }

    pub fn unexpected(&self, wanted: &str) -> Error {
        let Token { text, span, .. } = self.peek(0);
        match UNREAD.iter().find(|(words, _)| is_among(text, words)) {
            Some((_, what)) => Error::syntax(format!("a study cannot follow {what}"))
                .with_hint("code may have expressions, declarations, assignments, conditions and functions"),
            None if text.is_empty() => {
                Error::syntax(format!("the code ends where {} expects {wanted}", self.language))
            }
            None => Error::syntax(format!("{} expects {wanted} before {}", self.language, quote(text))),
        }
        .at(span.clone())
    }

    /// From the token at `start` to the last one taken.
    pub fn span_from(&self, start: usize) -> Range<usize> {
        self.tokens[start].span.start..self.tokens[self.at - 1].span.end
    }

    pub fn node(&self, kind: Kind<'a>, start: usize) -> Expression<'a> {
        Expression { kind: kind.into(), span: self.span_from(start) }
    }

    pub fn declare(&mut self, token: &Token<'a>, declared: Option<Type>, scope: usize) -> Slot {
        self.unit.variables.push(Declaration {
            name: token.text,
            span: token.span.clone(),
            declared,
            annotation: None,
            is_free: true,
        });
        self.scopes[scope].insert(token.text, self.unit.variables.len() - 1);
        self.unit.variables.len() - 1
    }

    /// The variable `name`, and the place of its scope.
    pub fn lookup(&self, name: &str) -> Option<(Slot, usize)> {
        self.scopes.iter().enumerate().rev().find_map(|(depth, scope)| Some((*scope.get(name)?, depth)))
    }

    /// The variable that `token` reads. A name that is new is free.
    pub fn variable(&mut self, token: &Token<'a>) -> Slot {
        let slot = self.lookup(token.text).map_or_else(|| self.declare(token, None, 0), |(slot, _)| slot);
        if self.function_scope == 0 { &mut self.read } else { &mut self.read_in_function }.push(slot);
        slot
    }

    pub fn at_type(&self, ahead: usize) -> bool {
        let word = self.text(if self.text(ahead) == "std" && self.text(ahead + 1) == "::" {
            ahead + 2
        } else {
            ahead
        });
        self.lookup(word).is_none()
            && (types::is_word(word, self.language) || self.type_names.contains_key(word))
    }

    pub fn type_of(&self, words: &[&str]) -> Option<Type> {
        let own = words.first().and_then(|word| self.type_names.get(word)).filter(|_| words.len() == 1);
        own.copied().or_else(|| Type::named(words, self.language))
    }

    pub fn type_name(&mut self) -> Result<Type> {
        let (start, mut words) = (self.at, Vec::new());
        while self.text(0) == "const" || self.at_type(0) {
            self.at += if self.text(0) == "std" { 3 } else { 1 };
            words.extend(Some(self.tokens[self.at - 1].text).filter(|&word| word != "const"));
        }
        self.type_of(&words).ok_or_else(|| match words.is_empty() {
            true => self.unexpected("an arithmetic type"),
            false => Error::syntax(format!("{} has no such type", self.language)).at(self.span_from(start)),
        })
    }

    pub fn expression(&mut self) -> Result<Expression<'a>> {
        let (start, first) = (self.at, self.binary(0)?);
        let [opening, between] = if self.language == Python { ["if", "else"] } else { ["?", ":"] };
        if self.on_this_line() != opening {
            return Ok(first);
        }
        self.at += 1;
        let second = self.expression()?;
        self.expect(between)?;
        let last = self.expression()?;
        Ok(self.node(
            Kind::Choice(if self.language == Python { [second, first, last] } else { [first, second, last] }),
            start,
        ))
    }

    /// An expression whose operators are of the level `least` or bind more tightly.
    fn binary(&mut self, least: usize) -> Result<Expression<'a>> {
        let (start, is_python) = (self.at, self.language == Python);
        let levels = if is_python { PYTHON_LEVELS } else { LEVELS };
        let mut left = match is_python && least <= 2 && self.take("not") {
            true => self.binary(2).map(|operand| self.node(Kind::Unary("!", operand), start))?,
            false => self.unary()?,
        };
        // In Python, a < b < c is a < b and b < c.
        let mut compared: Option<Expression> = None;
        loop {
            let operator = self.on_this_line();
            let Some(level) = (least..levels.len()).find(|&level| is_among(operator, levels[level])) else {
                return Ok(left);
            };
            self.at += 1;
            let (right, is_chained) = (self.binary(level + 1)?, levels[level] == PYTHON_COMPARISONS);
            let kind = match compared.take().filter(|_| is_chained) {
                Some(middle) => {
                    let span = middle.span.start..right.span.end;
                    Kind::Binary(
                        "&&",
                        [
                            left,
                            Expression { kind: Kind::Binary(operator, [middle, right.clone()]).into(), span },
                        ],
                    )
                }
                None => Kind::Binary(
                    match operator {
                        "and" => "&&",
                        "or" => "||",
                        other => other,
                    },
                    [left, right.clone()],
                ),
            };
            (left, compared) = (self.node(kind, start), is_chained.then_some(right));
        }
    }

    fn unary(&mut self) -> Result<Expression<'a>> {
        let (start, operator) = (self.at, self.text(0));
        if is_among(operator, if self.language == Python { "+ - ~" } else { "+ - ~ !" }) {
            self.at += 1;
            let operand = self.unary()?;
            if self.language == JavaScript
                && matches!(*operand.kind, Kind::Binary("**", _))
                && !self.is_bracketed(start + 1)
            {
                return Err(Error::syntax("JavaScript needs brackets around a sign before **")
                    .at(self.span_from(start)));
            }
            return Ok(self.node(Kind::Unary(operator, operand), start));
        }
        if self.at_cast() {
            self.at += 1;
            let target = self.type_name()?;
            self.expect(")")?;
            return self.unary().map(|operand| self.node(Kind::Cast(target, operand), start));
        }
        let mut value = self.primary()?;
        while self.on_this_line() == "." && !self.language.is_static() {
            self.at += 1;
            let name = format!(".{}", self.name()?.text);
            value =
                self.arguments(vec![value]).map(|arguments| self.node(Kind::Call(name, arguments), start))?;
        }
        if self.on_this_line() == "**" && !self.language.is_static() {
            self.at += 1;
            value = self.unary().map(|exponent| self.node(Kind::Binary("**", [value, exponent]), start))?;
        }
        Ok(value)
    }

    /// Whether the bracket at the token `start` closes with the last token taken.
    fn is_bracketed(&self, start: usize) -> bool {
        let depth = |depth: u32, token: &Token| {
            Some(depth + u32::from(token.text == "(") - u32::from(token.text == ")" && depth > 0))
                .filter(|&depth| depth > 0)
        };
        self.tokens[start..self.at - 1].iter().try_fold(0, depth).is_some_and(|depth| depth > 0)
    }

    /// Whether a type in brackets comes next. `(int(x))` is no cast.
    fn at_cast(&self) -> bool {
        let end = (1..).find(|&ahead| !self.at_type(ahead) && !is_among(self.text(ahead), "const ::"));
        self.text(0) == "(" && end.is_some_and(|end| end > 1 && self.text(end) == ")")
    }

    fn arguments(&mut self, mut arguments: Vec<Expression<'a>>) -> Result<Vec<Expression<'a>>> {
        self.expect("(")?;
        while !self.take(")") {
            arguments.push(self.expression()?);
            if self.text(0) != ")" && !self.take(",") {
                return Err(self.unexpected("\")\""));
            }
        }
        Ok(arguments)
    }

    pub fn bracketed(&mut self) -> Result<Expression<'a>> {
        self.expect("(")?;
        let inner = self.expression()?;
        self.expect(")").map(|()| inner)
    }

    fn primary(&mut self) -> Result<Expression<'a>> {
        let (start, token) = (self.at, self.peek(0));
        let kind = if token.is_number() {
            self.at += 1;
            Kind::Literal(token.text)
        } else if token.text == "(" {
            return self.bracketed();
        } else if self.language == Cpp && self.take("static_cast") {
            self.expect("<")?;
            let target = self.type_name()?;
            self.expect(">")?;
            Kind::Cast(target, self.bracketed()?)
        } else if self.language == Cpp && self.at_type(0) {
            Kind::Cast(self.type_name()?, self.bracketed()?)
        } else {
            self.named()?
        };
        Ok(self.node(kind, start))
    }

    /// A variable, a constant or a call.
    fn named(&mut self) -> Result<Kind<'a>> {
        let token = self.name()?;
        let mut name = token.text.to_owned();
        let is_namespace = is_among(&name, NAMESPACES) && matches!(self.language, Java | JavaScript | Python);
        while (self.text(0) == "." && is_namespace && !name.contains('.')) || self.text(0) == "::" {
            name.extend([self.text(0), self.text(1)]);
            self.at = (self.at + 2).min(self.tokens.len() - 1);
        }
        if self.on_this_line() == "(" {
            // Python spells an infinity and NaN as strings.
            let is_special = || is_among(self.peek(1).text.trim_matches(['"', '\'']), "inf nan");
            if name == "float" && self.peek(1).is_string() && is_special() && self.text(2) == ")" {
                self.at += 3;
                return Ok(Kind::Constant(format!(
                    "math.{}",
                    self.tokens[self.at - 2].text.trim_matches(['"', '\''])
                )));
            }
            return Ok(Kind::Call(name, self.arguments(Vec::new())?));
        }
        if self.language == Java
            && self.unit.imports_all
            && self.lookup(&name).is_none()
            && is_among(&name, "PI E")
        {
            return Ok(Kind::Constant(format!("Math.{name}")));
        }
        let is_constant = name != token.text
            || (self.lookup(&name).is_none() && constants::find(&name, self.language).is_some());
        Ok(if is_constant { Kind::Constant(name) } else { Kind::Variable(self.variable(token)) })
    }
}
