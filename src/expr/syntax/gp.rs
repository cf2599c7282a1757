//! The reader of PARI/GP programs.
//!
//! To PARI/GP, braces only join lines, and a function's body is the rest of its line. So a line is first parsed as a
//! flat list of pieces, and [`body`](super::body) then says how many of them each definition takes.

use super::body::Program;
use super::definition::{Header, Tail};
use super::operator::Level;
use super::parse::Parser;
use super::token::Token;
use super::{Head, Item, ItemId, Syntax};
use crate::expr::tree::Span;
use crate::{Error, Result};

/// A statement of the top level, or the first statement of a body with the left sides before it.
pub(super) struct Piece {
    pub headers: Vec<Header>,
    pub statement: ItemId,
    pub tail: Tail,
    /// Whether a closing brace follows it.
    pub closes: bool,
    /// Whether what follows it cannot go on with a body: a comma, a period, or a closing brace with no `;`.
    pub is_final: bool,
}

impl Parser<'_> {
    pub fn program(mut self) -> Result<Syntax> {
        let mut lines = Vec::new();
        while !self.at_end() {
            lines.push(self.line()?);
        }
        lines.retain(|line| !line.is_empty());
        self.syntax.ends_in_semicolon = matches!(self.lexemes[self.at - 1].token, Token::Symbol(";"));

        self.refuse_equations()?;
        let lengths = Program::new(&self, &lines).lengths()?;
        for (line, lengths) in lines.into_iter().zip(lengths) {
            let (mut pieces, mut statements) = (line.into_iter(), Vec::new());
            for length in lengths {
                let bindings = self.join(pieces.by_ref().take(length).collect(), &mut statements);
                self.attach(&mut statements, bindings)?;
            }
            self.syntax.lines.push(statements);
        }
        Ok(self.syntax)
    }

    /// Refuses an assignment as the condition of an `if`, where it looks like an equation.
    fn refuse_equations(&self) -> Result<()> {
        let syntax = &self.syntax;
        let is_if = |item: &&Item| matches!(&item.head, Head::Call(name) if name == "if");
        let conditions = syntax
            .items
            .iter()
            .filter(is_if)
            .flat_map(|item| item.children.chunks_exact(2))
            .map(|pair| pair[0]);
        let looks_like_one = |&condition: &ItemId| {
            syntax.binding(condition).is_some_and(|(_, value)| {
                self.has_oeis_spelling || matches!(syntax[value].head, Head::Number(_))
            })
        };
        let equation = conditions.filter(|_| !self.is_labelled_program).find(looks_like_one);
        equation.map_or(Ok(()), |item| Err(self.equation(syntax[item].span.clone())))
    }

    /// Appends the statement or the definitions that `pieces` make, and returns the bindings after them.
    fn join(&mut self, mut pieces: Vec<Piece>, statements: &mut Vec<ItemId>) -> Vec<ItemId> {
        let parts: Vec<ItemId> = pieces.iter().map(|piece| piece.statement).collect();
        let span = self.syntax[parts[0]].span.start..self.syntax[parts[parts.len() - 1]].span.end;
        let body = self.joined(parts, span.start);
        self.syntax.items[body.0].span = span;
        let headers = std::mem::take(&mut pieces[0].headers);
        let Tail { condition, bindings } = pieces.pop().map(|last| last.tail).unwrap_or_default();
        statements.extend(headers.is_empty().then_some(body));
        statements.extend(headers.into_iter().map(|header| self.definition(header, body, condition)));
        bindings
    }

    fn line(&mut self) -> Result<Vec<Piece>> {
        let (mut pieces, mut braces) = (Vec::<Piece>::new(), Vec::<Span>::new());
        let (start, mut is_definition) = (self.at, false);
        while !self.at_end() && (self.at == start || !self.at_new_line()) {
            let span = self.peek(0).span.clone();
            if self.take("{") {
                braces.push(span);
            } else if self.symbol(0) == "}" && braces.pop().is_some() {
                self.at += 1;
                if let Some(last) = pieces.last_mut() {
                    last.closes = true;
                    if last.tail.is_empty() {
                        last.tail = self.tail(is_definition)?;
                    }
                    last.is_final = !matches!(self.symbol(0), ";" | "}");
                }
                if self.symbol(0) == "," && self.at_definition(1) {
                    self.at += 1;
                }
                if matches!(self.symbol(0), "+" | "-" | "!" | "[") && !self.at_new_line() {
                    return Err(self.unexpected().with_hint("braces can only enclose whole statements"));
                }
                self.period();
            } else if !self.take(";") {
                pieces.push(self.piece(&mut braces, &mut is_definition)?);
            }
        }
        braces.pop().map_or(Ok(pieces), |opening| self.close("}", opening).map(|()| Vec::new()))
    }

    /// `is_definition` says whether the line has had a definition so far.
    fn piece(&mut self, braces: &mut Vec<Span>, is_definition: &mut bool) -> Result<Piece> {
        let mut headers = self.headers()?;
        if headers.is_empty() {
            headers.extend(self.arrow_header()?);
        }
        *is_definition |= !headers.is_empty();
        while !headers.is_empty() && self.symbol(0) == "{" {
            braces.push(self.peek(0).span.clone());
            self.at += 1;
        }
        let statement = match self.symbol(0) {
            ";" | "}" if !headers.is_empty() => self.add(Head::Sequence, Vec::new(), self.peek(0).span.start),
            _ => self.expression(Level::Any)?,
        };
        let tail = self.tail(*is_definition)?;
        let is_final = self.end_of_statement(*is_definition)?;
        Ok(Piece { headers, statement, tail, closes: false, is_final })
    }

    /// Takes `f = x ->` or `f = (x, y) ->`, if that comes next.
    fn arrow_header(&mut self) -> Result<Option<Header>> {
        let (name, has_brackets) = (self.peek(0), self.symbol(2) == "(");
        let arrow = if has_brackets { self.symbol_after_brackets(self.at + 2) } else { self.symbol(3) };
        if !matches!(name.token, Token::Name(_)) || self.symbol(1) != "=" || arrow != "->" {
            return Ok(None);
        }
        self.at += 2;
        let parameters = if has_brackets { self.arguments(name.span.start)? } else { vec![self.primary()?] };
        let span = name.span.start..self.peek(0).span.end;
        self.at += 1;
        Ok(Some(Header { name: self.text[name.span.clone()].into(), parameters, span }))
    }

    /// Checks that a statement ends here, and says whether it ends in a comma or a period.
    pub fn end_of_statement(&mut self, is_definition: bool) -> Result<bool> {
        // The OEIS lists first values as `a(0) = 0, a(1) = 1`.
        if is_definition && self.symbol(0) == "," && self.at_definition(1) {
            self.at += 1;
            self.has_oeis_spelling = true;
            return Ok(true);
        }
        let after_separator = matches!(self.lexemes[self.at - 1].token, Token::Symbol(";"));
        if self.at_new_line() && matches!(self.symbol(0), "+" | "-") && !after_separator {
            let error =
                Error::syntax("a line that starts with a sign may go on from the last, or stand alone");
            let hint = "move the sign to the end of the last line, or end that line with ;";
            return Err(error.with_hint(hint).at(self.peek(0).span.clone()));
        }
        let before = self.at;
        self.period();
        match after_separator || self.at_new_line() || self.at_end() || matches!(self.symbol(0), ";" | "}") {
            true => Ok(self.at > before),
            false => Err(self.unexpected()),
        }
    }
}
