//! Parses what definitions have in every notation: a left side, a condition, and a `where`.

use super::operator::Level;
use super::parse::Parser;
use super::token::Token;
use super::{Head, ItemId, Usage};
use crate::expr::tree::Span;
use crate::{Error, Result};

/// The left side of a definition.
#[derive(Clone)]
pub(super) struct Header {
    pub name: String,
    pub parameters: Vec<ItemId>,
    pub span: Span,
}

/// What may follow a statement: `for n > 0`, and `where r = …`.
#[derive(Default)]
pub(super) struct Tail {
    pub condition: Option<ItemId>,
    /// Assignments and definitions.
    pub bindings: Vec<ItemId>,
}

impl Tail {
    pub fn is_empty(&self) -> bool {
        self.condition.is_none() && self.bindings.is_empty()
    }
}

impl Parser<'_> {
    /// Whether `f(…) =` starts `ahead` tokens on.
    pub fn at_definition(&self, ahead: usize) -> bool {
        matches!(self.peek(ahead).token, Token::Name(_))
            && self.symbol(ahead + 1) == "("
            && self.symbol_after_brackets(self.at + ahead + 1) == "="
    }

    /// Whether the name that was just taken starts a definition inside an expression of a program.
    pub fn at_inner_definition(&self) -> bool {
        self.notation == super::Notation::Gp
            && self.symbol(0) == "("
            && self.symbol_after_brackets(self.at) == "="
    }

    /// Takes `f(…) =`.
    pub fn header(&mut self) -> Result<Header> {
        let name = self.peek(0).span.clone();
        self.at += 1;
        let parameters = self.arguments(name.start)?;
        let span = name.start..self.lexemes[self.at - 1].span.end;
        self.at += 1;
        let header = Header { name: self.text[name].into(), parameters, span };
        self.has_oeis_spelling |= self.is_first_value(&header);
        Ok(header)
    }

    /// Takes the left sides that come next. `a(1) = a(2) = 1` has two.
    pub fn headers(&mut self) -> Result<Vec<Header>> {
        let mut headers = Vec::new();
        while self.at_definition(0) && headers.last().is_none_or(|last| self.is_first_value(last)) {
            headers.push(self.header()?);
        }
        Ok(headers)
    }

    /// Whether a parameter is a number, as in `a(0) = 1`.
    pub fn is_first_value(&self, header: &Header) -> bool {
        header.parameters.iter().any(|&parameter| self.syntax.declared_name(parameter).is_none())
    }

    pub fn definition(&mut self, header: Header, body: ItemId, condition: Option<ItemId>) -> ItemId {
        let Header { name, mut parameters, span } = header;
        let condition = condition.unwrap_or_else(|| self.add(Head::Omitted, Vec::new(), span.start));
        parameters.extend([body, condition]);
        let item = self.add(Head::Definition(name), parameters, span.start);
        let end = self.syntax[body].span.end;
        let definition = &mut self.syntax.items[item.0];
        (definition.span, definition.head_span) = (span.start..end.max(span.end), span);
        item
    }

    /// Takes the tail of a statement. Only a definition can have a condition, or bindings with no `where` before them.
    pub fn tail(&mut self, is_definition: bool) -> Result<Tail> {
        let (mut tail, comma) = (Tail::default(), usize::from(self.symbol(0) == ","));
        let has_for = self.is_word(comma, "for") && self.symbol(comma + 1) != "(";
        if is_definition && (has_for || (comma == 1 && matches!(self.symbol(2), "<" | "<=" | ">" | ">="))) {
            self.at += comma + usize::from(has_for);
            tail.condition = Some(self.expression(Level::Any)?);
        }
        let comma = usize::from(self.symbol(0) == ",");
        let is_assignment = comma == 1 && is_definition && self.symbol(2) == "=";
        if self.is_word(comma, "where") || self.is_word(comma, "with") || is_assignment {
            self.bindings(&mut tail.bindings)?;
        }
        self.has_oeis_spelling |= !tail.is_empty();
        Ok(tail)
    }

    fn bindings(&mut self, bindings: &mut Vec<ItemId>) -> Result<()> {
        let is_link = |this: &Self| {
            this.symbol(0) == "," || ["where", "with", "and"].iter().any(|word| this.is_word(0, word))
        };
        while is_link(self) {
            while is_link(self) {
                self.at += 1;
            }
            let is_floor = [0, 1, 2].map(|ahead| self.symbol(ahead)) == ["[", "]", "="];
            if is_floor && self.is_word(3, "floor") && self.notation == super::Notation::Oeis {
                self.at += 4;
                self.has_oeis_spelling = true;
                continue;
            }
            let (start, headers) = (self.peek(0).span.clone(), self.headers()?);
            if headers.is_empty() {
                let name = self.primary()?;
                if self.syntax.name(name).is_none() || !self.take("=") {
                    return Err(Error::syntax("expected NAME = VALUE after \"where\"").at(start));
                }
                let value = self.expression(Level::Any)?;
                bindings.push(self.add(Head::Assign(None), vec![name, value], start.start));
            } else {
                let body = self.expression(Level::Any)?;
                bindings.extend(headers.into_iter().map(|header| self.definition(header, body, None)));
            }
        }
        Ok(())
    }

    /// Takes a final period. After a digit, the lexer has taken it with the number.
    pub fn period(&mut self) {
        let last = &self.lexemes[self.at - 1];
        let is_in_number =
            matches!(last.token, Token::Number(_)) && self.text[..last.span.end].ends_with('.');
        // To PARI/GP `n/2.` has a float in it, so only a text with another sign of being a formula loses that.
        if is_in_number
            && self.has_oeis_spelling
            && (self.at_end() || self.at_new_line())
            && let Some(Head::Number(literal)) = (self.syntax.items.iter_mut().rev())
                .find(|item| item.span == last.span)
                .map(|item| &mut item.head)
        {
            std::sync::Arc::make_mut(literal).is_plain = true;
        }
        self.has_oeis_spelling |= self.take(".");
    }

    /// Gives the last of the `statements` its `bindings`, and hides their names from all other statements.
    ///
    /// The clauses of one function that stand together are one definition.
    pub fn attach(&mut self, statements: &mut Vec<ItemId>, bindings: Vec<ItemId>) -> Result<()> {
        let Some(&last) = statements.last().filter(|_| !bindings.is_empty()) else { return Ok(()) };
        let owner = self.syntax.defined_name(last).map(str::to_owned);
        let is_own = |item: &ItemId| owner.is_some() && self.syntax.defined_name(*item) == owner.as_deref();
        let first = statements.len() - statements.iter().rev().take_while(|item| is_own(item)).count().max(1);
        let (clauses, mut waiting): (Vec<_>, Vec<_>) = bindings.into_iter().partition(is_own);
        statements.extend(clauses);

        // A binding that uses a parameter, or another such binding, belongs inside the function.
        let syntax = &self.syntax;
        let name_of = |item| syntax.declared_name(item).or(syntax.defined_name(item)).unwrap_or_default();
        let parameters = syntax.function(last).map_or(&[][..], |clause| clause.parameters);
        let (mut outside, mut inside, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
        while !waiting.is_empty() {
            let uses = |binding: ItemId, other: ItemId| Usage::of(syntax, [binding]).has(name_of(other));
            let is_ready = |&one: &ItemId| waiting.iter().all(|&other| other == one || !uses(one, other));
            let binding = waiting.remove(waiting.iter().position(is_ready).unwrap_or(0));
            let (name, is_value) = (name_of(binding), syntax.binding(binding).is_some());
            if parameters.iter().any(|&parameter| name_of(parameter) == name) {
                let error =
                    Error::syntax(format!("{name} is a parameter, so \"where\" cannot give it a value"));
                return Err(error.at(syntax[binding].span.clone()));
            }
            if is_value && parameters.iter().chain(&inside).any(|&other| uses(binding, other)) {
                inside.push(binding);
            } else {
                outside.push(binding);
                hidden.push((name.to_owned(), binding));
            }
        }
        if !inside.is_empty() {
            self.declare_in(last, inside);
        }
        statements.splice(first..first, outside);
        self.syntax.wheres += 1;
        for (name, binding) in hidden {
            // In `where r = 2*r`, the second r is the outer one. A number hides no function.
            let is_value =
                self.syntax.binding(binding).is_some_and(|(_, value)| self.syntax.function(value).is_none());
            let root = |&item: &ItemId| {
                if item == binding && is_value { self.syntax[item].children[0] } else { item }
            };
            let keeps_calls = is_value && (super::is_built_in(&name) || self.functions.contains(&name[..]));
            self.rename(statements[first..].iter().map(root).collect(), &name, keeps_calls);
        }
        Ok(())
    }

    /// Makes `bindings` local variables of the body and of the condition of `definition`.
    fn declare_in(&mut self, definition: ItemId, bindings: Vec<ItemId>) {
        let count = self.syntax[definition].children.len();
        for position in count - 2..count {
            let part = self.syntax[definition].children[position];
            if !self.syntax.is_omitted(part) {
                let start = self.syntax[part].span.start;
                let declaration = self.add(Head::Call("my".into()), bindings.clone(), start);
                self.syntax.items[definition.0].children[position] =
                    self.add(Head::Sequence, vec![declaration, part], start);
            }
        }
    }

    /// Replaces the name `old` in and below the `waiting` items with one that no text can spell.
    fn rename(&mut self, mut waiting: Vec<ItemId>, old: &str, keeps_calls: bool) {
        while let Some(id) = waiting.pop() {
            let item = &mut self.syntax.items[id.0];
            waiting.extend(&item.children);
            match &mut item.head {
                Head::Call(_) | Head::Definition(_) if keeps_calls => {}
                Head::Name(name) | Head::Call(name) | Head::Definition(name) if name == old => {
                    *name = format!("{name} of \"where\" {}", self.syntax.wheres);
                }
                _ => {}
            }
        }
    }
}
