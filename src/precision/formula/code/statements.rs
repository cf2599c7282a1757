//! Parses declarations, assignments, conditions and functions.

use std::collections::HashMap;

use super::Language::{self, C, Cpp, Java, JavaScript, Python};
use super::parse::{Parser, is_among};
use super::syntax::{Expression, Function, Kind, Slot, Statement};
use super::token::Token;
use super::types::Type;
use crate::error::quote;
use crate::{Error, Result};

const UPDATES: &str = "+= -= *= /= //= %= **= &= |= ^= <<= >>= >>>=";

/// The words before a declaration that change no value.
fn modifiers(language: Language) -> &'static str {
    match language {
        C | Cpp => "static inline const constexpr register volatile",
        Java => "static final public private protected volatile strictfp",
        JavaScript => "static export",
        Python => "",
    }
}

impl<'a> Parser<'a> {
    pub fn top_level(&mut self) -> Result<Vec<Statement<'a>>> {
        let statements =
            if self.language == Python { self.suite(self.peek(0).indentation)? } else { self.statements()? };
        if self.text(0).is_empty() { Ok(statements) } else { Err(self.unexpected("a statement")) }
    }

    fn statements(&mut self) -> Result<Vec<Statement<'a>>> {
        let mut statements = Vec::new();
        while !matches!(self.text(0), "" | "}") {
            self.statement(&mut statements)?;
        }
        Ok(statements)
    }

    /// The lines of Python that have this `indentation`, or with `None` the rest of the line.
    fn suite(&mut self, indentation: Option<&str>) -> Result<Vec<Statement<'a>>> {
        let mut statements = Vec::new();
        while !self.text(0).is_empty() && self.peek(0).indentation.is_none_or(|own| Some(own) == indentation)
        {
            self.statement(&mut statements)?;
        }
        Ok(statements)
    }

    /// The indentation of the current line.
    fn indentation(&self) -> &'a str {
        self.tokens[..=self.at].iter().rev().find_map(|token| token.indentation).unwrap_or_default()
    }

    /// The body of a condition or a function, whose first line has the indentation `outer`.
    fn block(&mut self, outer: &str) -> Result<Vec<Statement<'a>>> {
        if self.language == Python {
            self.expect(":")?;
            return match self.peek(0).indentation {
                Some(inner) if inner.len() <= outer.len() => Err(self.unexpected("an indented line")),
                inner => self.suite(inner),
            };
        }
        let mut statements = Vec::new();
        self.scopes.push(HashMap::new());
        if self.take("{") {
            statements = self.statements()?;
            self.expect("}")?;
        } else {
            self.statement(&mut statements)?;
        }
        self.scopes.pop();
        Ok(statements)
    }

    fn statement(&mut self, statements: &mut Vec<Statement<'a>>) -> Result<()> {
        let (first, outer, is_python) = (self.peek(0), self.indentation(), self.language == Python);
        let mut is_static = false;
        if self.language == Cpp && is_among(self.text(0), "public private protected") && self.text(1) == ":" {
            self.at += 2;
        }
        while !self.text(0).is_empty() && is_among(self.text(0), modifiers(self.language)) {
            is_static |= self.text(0) == "static";
            self.at += 1;
        }
        match self.text(0) {
            ";" => {}
            "{" if !is_python => return self.block(outer).map(|block| statements.extend(block)),
            "if" => return self.condition(outer).map(|condition| statements.push(condition)),
            "class" if !is_python && self.language != C => {
                self.at += 1;
                self.name().and_then(|_| self.expect("{"))?;
                statements.extend(self.statements()?);
                return self.expect("}");
            }
            word @ ("def" | "function") if !self.language.is_static() && is_python == (word == "def") => {
                self.at += 1;
                let name = if self.text(0) == "(" { first } else { self.name()? };
                return self.function(name, None, outer);
            }
            "import" | "from" | "package" if !self.language.is_c() => self.import()?,
            "typedef" | "using" if self.language.is_c() => self.type_definition()?,
            "return" => {
                self.at += 1;
                if self.language == JavaScript && self.peek(0).indentation.is_some() {
                    return Err(self.unexpected("a value on the line of its return"));
                }
                statements.push(Statement::Return(self.expression()?));
            }
            _ if self.at_lambda() => self.function(first, None, outer)?,
            _ if self.peek(0).is_string() => self.at += 1,
            _ if self.at_declaration() => {
                if self.declaration(is_static, statements)? {
                    return Ok(());
                }
            }
            _ => statements.extend(self.assignment_or_value()?),
        }
        let may_end = matches!(self.text(0), "" | "}") || self.peek(0).indentation.is_some();
        if self.take(";") || may_end { Ok(()) } else { Err(self.unexpected("an operator")) }
    }

    /// Steps over an import, unless it renames something or takes a name from a module other than `math`.
    fn import(&mut self) -> Result<()> {
        let start = self.at;
        while self.at == start || !(matches!(self.text(0), "" | ";") || self.peek(0).indentation.is_some()) {
            self.at += 1;
        }
        match &self.tokens[start..self.at] {
            words if words.iter().any(|word| word.text == "as") => {}
            [from, module, ..] if from.text == "from" && module.text != "math" => {}
            words if words.iter().any(|word| is_among(word.text, "* pow static")) => {
                self.unit.imports_all = true;
                return Ok(());
            }
            _ => return Ok(()),
        }
        Err(Error::syntax("only the module math can be imported, under its own names")
            .at(self.span_from(start)))
    }

    fn type_definition(&mut self) -> Result<()> {
        let (name, meaning) = if self.take("typedef") {
            // The new name may be one that is known already, such as u64.
            let (all, end) = (
                self.tokens,
                (self.at..self.tokens.len())
                    .find(|&at| matches!(self.tokens[at].text, ";" | ""))
                    .unwrap_or(self.at),
            );
            let words: Vec<&str> = all[self.at..end]
                .iter()
                .map(|token| token.text)
                .filter(|word| !is_among(word, "std :: const"))
                .collect();
            let named = words.split_last().and_then(|(name, words)| Some((*name, self.type_of(words)?)));
            let definition = named.ok_or_else(|| self.unexpected("an arithmetic type and a name"))?;
            self.at = end;
            definition
        } else if self.text(1) == "namespace" {
            self.at += 2;
            self.unit.imports_all = true;
            return self.expect("std");
        } else if self.text(2) == "::" {
            return Err(Error::syntax("a study cannot follow a using of one name")
                .with_hint("write std:: before each call")
                .at(self.peek(0).span.clone()));
        } else {
            let name = self.peek(1).text;
            self.at = (self.at + 2).min(self.tokens.len() - 1);
            self.expect("=")?;
            (name, self.type_name()?)
        };
        self.type_names.insert(name, meaning);
        Ok(())
    }

    fn condition(&mut self, outer: &'a str) -> Result<Statement<'a>> {
        self.at += 1;
        let is_python = self.language == Python;
        let test = if is_python { self.expression()? } else { self.bracketed()? };
        let then = self.block(outer)?;
        let otherwise = match self.text(0) {
            _ if is_python && self.peek(0).indentation != Some(outer) => Vec::new(),
            "elif" if is_python => vec![self.condition(outer)?],
            _ if self.take("else") => self.block(outer)?,
            _ => Vec::new(),
        };
        Ok(Statement::If(test, [then, otherwise]))
    }

    fn at_declaration(&self) -> bool {
        let keywords = if self.language == JavaScript { "let const var" } else { "auto var" };
        let after_type = self.text(if self.text(0) == "std" { 3 } else { 1 });
        self.language != Python
            && (is_among(self.text(0), keywords) || (self.at_type(0) && after_type != "("))
    }

    /// Reads the variables of a declaration or a function. Says if it was a function.
    fn declaration(&mut self, is_static: bool, statements: &mut Vec<Statement<'a>>) -> Result<bool> {
        let declared = if self.at_type(0) { Some(self.type_name()?) } else { None };
        let scope = if self.language == JavaScript && self.text(0) == "var" {
            self.function_scope
        } else {
            self.scopes.len() - 1
        };
        self.at += usize::from(declared.is_none());
        loop {
            let name = self.name()?;
            if self.text(0) == "(" && self.language.is_static() {
                return self.function(name, declared, "").map(|()| true);
            }
            let has_value = self.take("=");
            if has_value && self.at_lambda() {
                return self.function(name, None, "").map(|()| false);
            }
            let value = has_value.then(|| self.expression()).transpose()?;
            // A function may use a global variable that is declared after it, and `var` may declare one twice.
            let earlier = self.scopes[scope]
                .get(name.text)
                .copied()
                .filter(|slot| !self.read.contains(slot) || !self.unit.variables[*slot].is_free);
            let slot = earlier.unwrap_or_else(|| self.declare(name, declared, scope));
            self.unit.variables[slot].declared = declared;
            if is_static && self.function_scope > 0 {
                self.statics.push(slot);
            }
            self.unit.variables[slot].is_free =
                value.is_none() && scope == 0 && (earlier.is_none() || self.unit.variables[slot].is_free);
            statements.extend(value.map(|value| Statement::Assign(slot, value)));
            if !self.take(",") {
                return Ok(false);
            }
        }
    }

    fn at_lambda(&self) -> bool {
        let after_parameters = match self.text(0) {
            "(" => (1..)
                .find(|&ahead| !self.peek(ahead).is_name() && self.text(ahead) != ",")
                .map_or(0, |end| end + 1),
            _ => 1,
        };
        match self.language {
            Python => self.text(0) == "lambda",
            language => {
                language == JavaScript && (self.text(0) == "function" || self.text(after_parameters) == "=>")
            }
        }
    }

    /// Reads a function from its parameters on, or from the word that starts one that has no name of its own.
    fn function(&mut self, name: &Token<'a>, result: Option<Type>, outer: &str) -> Result<()> {
        if self.scopes.len() > 1 || self.unit.functions.iter().any(|function| function.name == name.text) {
            let cause = "a function must be defined at the top level, and only once";
            return Err(Error::syntax(cause).at(name.span.clone()));
        }
        let is_lambda = self.take("lambda");
        self.take("function");
        let is_bracketed = self.take("(");
        self.scopes.push(HashMap::new());
        self.function_scope = 1;
        self.read_in_function.clear();
        let mut parameters = Vec::new();
        while !is_among(self.text(0), ") : =>") && !self.take("void") {
            self.at += usize::from(self.language == Java && self.text(0) == "final");
            let declared = self.language.is_static().then(|| self.type_name()).transpose()?;
            self.at += usize::from(
                self.language == Cpp
                    && self.text(0) == "&"
                    && self.tokens[..self.at]
                        .iter()
                        .rev()
                        .take_while(|token| !is_among(token.text, "( ,"))
                        .any(|token| token.text == "const"),
            );
            let slot = self.name().map(|name| self.declare(name, declared, 1))?;
            self.unit.variables[slot].is_free = false;
            parameters.push(slot);
            if self.language == Python && is_bracketed && self.take(":") {
                self.unit.variables[slot].annotation = Type::named(&[self.name()?.text], Python);
            }
            if !self.take(",") {
                break;
            }
        }
        if is_bracketed {
            self.expect(")")?;
        }
        while self.language == Cpp && (self.take("noexcept") || self.take("const")) {}
        if self.language == Python && self.take("->") {
            self.name()?;
        }
        let body = match (is_lambda && self.take(":")) || (self.take("=>") && self.text(0) != "{") {
            true => vec![Statement::Return(self.expression()?)],
            false if self.language == Python || self.text(0) == "{" => self.block(outer)?,
            false => return Err(self.unexpected("\"{\"")),
        };
        self.scopes.pop();
        self.function_scope = 0;
        self.unit.functions.push(Function {
            name: name.text,
            span: name.span.clone(),
            parameters,
            result,
            body,
        });
        Ok(())
    }

    /// An assignment, or an expression that ends the code and is its value.
    fn assignment_or_value(&mut self) -> Result<Option<Statement<'a>>> {
        let (start, [first, second]) = (self.at, [self.peek(0), self.peek(1)]);
        if let Some([name, step]) = [[first, second], [second, first]]
            .into_iter()
            .find(|[name, step]| name.is_name() && is_among(step.text, "++ --"))
        {
            self.at += 2;
            let one = self.node(Kind::Literal("1"), start);
            return self.update(name, &step.text[..1], one, start).map(Some);
        } else if first.is_name() && is_among(second.text, UPDATES) {
            self.at += 2;
            let value = self.expression()?;
            return self.update(first, &second.text[..second.text.len() - 1], value, start).map(Some);
        } else if first.is_name()
            && (second.text == "=" || (self.language == Python && second.text == ":" && self.text(3) == "="))
        {
            self.at += if second.text == "=" { 2 } else { 4 };
            if self.at_lambda() {
                return self.function(first, None, "").map(|()| None);
            }
            let value = self.expression()?;
            return Ok(Some(Statement::Assign(self.target(first)?, value)));
        }
        let value = self.expression()?;
        match self.scopes.len() == 1 && self.text(usize::from(self.text(0) == ";")).is_empty() {
            true => Ok(Some(Statement::Return(value))),
            false if self.text(0) != ";" && self.peek(0).indentation.is_none() => {
                Err(self.unexpected("an operator"))
            }
            false => Err(Error::syntax("this value is not used")
                .with_hint("return it, or assign it")
                .at(value.span)),
        }
    }

    fn update(
        &mut self,
        name: &Token<'a>,
        operator: &'a str,
        value: Expression<'a>,
        start: usize,
    ) -> Result<Statement<'a>> {
        let slot = self.variable(name);
        let old = Expression { kind: Kind::Variable(slot).into(), span: name.span.clone() };
        Ok(Statement::Update(self.target(name)?, self.node(Kind::Binary(operator, [old, value]), start)))
    }

    /// The variable that an assignment to `name` changes. A name that is new is declared by that.
    fn target(&mut self, name: &Token<'a>) -> Result<Slot> {
        let (slot, is_new) = match self.lookup(name.text) {
            Some((slot, scope)) if scope >= self.function_scope && !self.statics.contains(&slot) => {
                (slot, false)
            }
            Some((slot, _)) if self.language == Python && self.read_in_function.contains(&slot) => {
                let cause = format!(
                    "{} is a local variable here, and is read before it has a value",
                    quote(name.text)
                );
                return Err(Error::syntax(cause).at(name.span.clone()));
            }
            found
                if self.language != Python
                    && (found.is_some() || (self.language == JavaScript && self.function_scope > 0)) =>
            {
                let cause = format!("{} keeps its value from one call to the next", quote(name.text));
                return Err(Error::syntax(cause).with_hint("assign a local variable").at(name.span.clone()));
            }
            _ => (self.declare(name, None, self.function_scope), true),
        };
        // A variable that was read before it is assigned still needs a first value.
        self.unit.variables[slot].is_free &= !is_new && self.read.contains(&slot);
        Ok(slot)
    }
}
