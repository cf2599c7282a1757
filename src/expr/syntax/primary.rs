//! Parses what stands between operators: numbers, names, calls, brackets and vectors.

use super::operator::Level;
use super::parse::Parser;
use super::token::{Lexeme, Token};
use super::{Head, ItemId, two_readings};
use crate::expr::Notation;
use crate::expr::builtins::Builtin;
use crate::expr::tree::Span;
use crate::{Error, Result};

impl Parser<'_> {
    /// `v[i]`, `v[i..j]`, `v[^i]`, or `M[i, j]`, where each index may be a range or be left out.
    pub fn index(&mut self, vector: ItemId, start: usize) -> Result<ItemId> {
        let bracket = self.peek(0).span.clone();
        self.at += 1;
        let is_excluded = self.take("^");
        let mut indices = vec![self.range()?];
        if !is_excluded && self.take(",") {
            indices.push(self.range()?);
        }
        self.close("]", bracket.clone())?;
        let (operator, indices) = match &indices[..] {
            [first, second] => {
                let mut single = |ends: &Vec<ItemId>| match ends[..] {
                    [index] => index,
                    [] => self.add(Head::Omitted, Vec::new(), bracket.start),
                    _ => self.add(Head::Apply(Builtin::Interval), ends.clone(), bracket.start),
                };
                (Builtin::Cell, vec![single(first), single(second)])
            }
            _ => match (indices.swap_remove(0), is_excluded) {
                (index, true) if index.len() == 1 => (Builtin::Without, index),
                (index, false) if !index.is_empty() => {
                    (if index.len() == 1 { Builtin::Index } else { Builtin::Slice }, index)
                }
                _ => return Err(Error::syntax("expected one index").at(bracket)),
            },
        };
        Ok(self.add(Head::Apply(operator), [vec![vector], indices].concat(), start))
    }

    /// No index, one, or the two ends of a range.
    fn range(&mut self) -> Result<Vec<ItemId>> {
        let mut ends = Vec::new();
        while ends.len() < 2
            && if ends.is_empty() { !matches!(self.symbol(0), "," | "]") } else { self.take("..") }
        {
            ends.push(self.expression(Level::Any)?);
        }
        Ok(ends)
    }

    pub fn lambda(&mut self, mut parameters: Vec<ItemId>, start: usize) -> Result<ItemId> {
        self.at += 1;
        parameters.push(self.sequence()?);
        Ok(self.add(Head::Lambda, parameters, start))
    }

    pub fn primary(&mut self) -> Result<ItemId> {
        let Lexeme { token, span, .. } = self.peek(0).clone();
        self.at += 1;
        let (head, children) = match token {
            Token::Number(literal) => (Head::Number(literal), Vec::new()),
            Token::Text(text) => (Head::Text(text), Vec::new()),
            // `n(n+1)` is a product, unless the program defines a function of that name.
            Token::Name("n") if !self.functions.contains("n") => (Head::Name("n".into()), Vec::new()),
            Token::Name(_) if self.at_inner_definition() => {
                self.at -= 1;
                let header = self.header()?;
                let body = self.sequence()?;
                return Ok(self.definition(header, body, None));
            }
            Token::Name(name) if self.symbol(0) == "(" && !self.at_new_line() => {
                let arguments = self.arguments(span.start)?;
                let call = self.add(Head::Call(name.into()), arguments, span.start);
                self.syntax.items[call.0].head_span = span;
                return Ok(call);
            }
            Token::Name(name @ ("Sum_" | "Product_")) if self.symbol(0) == "{" => {
                self.has_oeis_spelling = true;
                (
                    Head::Call(if name == "Sum_" { "sum" } else { "prod" }.into()),
                    self.limits_and_term(span.start)?,
                )
            }
            Token::Name(name) => (Head::Name(name.into()), Vec::new()),
            Token::Symbol("(") if self.symbol_after_brackets(self.at - 1) == "->" => {
                self.at -= 1;
                let parameters = self.arguments(span.start)?;
                return self.lambda(parameters, span.start);
            }
            Token::Symbol("(") => {
                let first = self.expression(Level::Any)?;
                let inner = self.sequence_after(vec![first], span.end)?;
                self.close(")", span.clone())?;
                let item = &mut self.syntax.items[inner.0];
                (item.span, item.bracketed) = (span.start..self.lexemes[self.at - 1].span.end, true);
                return Ok(inner);
            }
            Token::Symbol(bracket @ ("⌊" | "⌈")) => {
                let (operator, closer) =
                    if bracket == "⌊" { (Builtin::Floor, "⌋") } else { (Builtin::Ceil, "⌉") };
                let inner = self.expression(Level::Any)?;
                self.close(closer, span.clone())?;
                (Head::Apply(operator), vec![inner])
            }
            Token::Symbol("[") => self.vector(span.clone())?,
            Token::Symbol("'") if matches!(self.peek(0).token, Token::Name(_)) => {
                self.at += 1;
                (
                    Head::Call(
                        self.text[span.start..span.end].to_owned()
                            + &self.text[self.lexemes[self.at - 1].span.clone()],
                    ),
                    Vec::new(),
                )
            }
            Token::End => return Err(Error::syntax("the expression ends where a number should be").at(span)),
            Token::Symbol("{") => {
                let error = Error::syntax("braces can only enclose whole statements").at(span);
                return Err(error.with_hint("write frac(x) for a fractional part"));
            }
            Token::Symbol(_) | Token::Superscript(_) => {
                return Err(
                    Error::syntax(format!("expected a number before {}", self.quoted(&span))).at(span)
                );
            }
        };
        Ok(self.add(head, children, span.start))
    }

    /// What follows `Sum_` in `Sum_{k=1..n} k^2`, as the arguments of `sum`.
    fn limits_and_term(&mut self, start: usize) -> Result<Vec<ItemId>> {
        let brace = self.peek(0).span.clone();
        self.at += 1;
        let header = self.expression(Level::Any)?;
        if !self.take("..") {
            return Err(Error::syntax("expected limits such as {k=1..n}").at(start..self.peek(0).span.end));
        }
        // The variable runs over integers.
        if let Some((_, from)) = self.syntax.binding(header)
            && !matches!(&self.syntax[from].head, Head::Number(literal) if literal.is_plain)
        {
            self.syntax.items[header.0].children[1] =
                self.add(Head::Apply(Builtin::Ceil), vec![from], self.syntax[from].span.start);
        }
        let end = self.expression(Level::Any)?;
        self.close("}", brace)?;
        let term = self.expression(Level::Sum)?;
        if matches!(self.symbol(0), "+" | "-") && !self.at_new_line() {
            return Err(self.two_ways(start..self.peek(0).span.end));
        }
        Ok(vec![header, end, term])
    }

    /// The symbol after the bracket that closes the one at token `open`, if only a list of parameters is between.
    pub fn symbol_after_brackets(&self, open: usize) -> &'static str {
        const LONGEST_LIST: usize = 200;
        let mut depth = 0;
        for (position, lexeme) in self.lexemes.iter().enumerate().skip(open).take(LONGEST_LIST) {
            match lexeme.token {
                Token::Symbol("(") => depth += 1,
                Token::Symbol(")") if depth == 1 => return self.symbol(position + 1 - self.at),
                Token::Symbol(")") => depth -= 1,
                _ => {}
            }
        }
        ""
    }

    /// The arguments in the brackets that come next, of a call that begins at `start`.
    pub fn arguments(&mut self, start: usize) -> Result<Vec<ItemId>> {
        let opening = start..self.peek(0).span.end;
        let is_text = matches!(
            &self.text[start..opening.end - 1],
            "print" | "print1" | "write" | "write1" | "Str" | "error"
        );
        self.at += 1;
        let mut arguments = Vec::new();
        while self.symbol(0) != ")" || !arguments.is_empty() {
            let first = self.at;
            arguments.push(self.sequence()?);
            if is_text && self.notation == Notation::Gp {
                self.refuse_joined_text(first)?;
            }
            // In text, a string needs no comma on either side.
            let is_string = |at: usize| matches!(self.lexemes[at].token, Token::Text(_));
            let goes_on = is_string(self.at) || (is_string(self.at - 1) && self.symbol(0) != ")");
            if !(self.take(",") || (is_text && goes_on)) {
                break;
            }
        }
        self.close(")", opening).map(|()| arguments)
    }

    /// In text, PARI/GP writes values that stand side by side one after the other, as in `print(2n)` or `print(n++k)`.
    fn refuse_joined_text(&self, first: usize) -> Result<()> {
        let (lexemes, mut depth) = (&self.lexemes[first..self.at], 0);
        for (position, lexeme) in lexemes.iter().enumerate() {
            let is_joined = match (&lexeme.token, lexemes.get(position + 1..).unwrap_or_default()) {
                (Token::Number(_), [next, ..]) => {
                    matches!(next.token, Token::Name(name) if name != "mod")
                        || matches!(next.token, Token::Symbol("(" | "["))
                }
                (Token::Name(_) | Token::Symbol("]"), [x, y, after, ..]) => {
                    matches!(
                        (&x.token, &y.token),
                        (Token::Symbol("+"), Token::Symbol("+")) | (Token::Symbol("-"), Token::Symbol("-"))
                    ) && matches!(
                        after.token,
                        Token::Name(_) | Token::Number(_) | Token::Symbol("(" | "[" | "#")
                    )
                }
                _ => false,
            };
            depth += i32::from(matches!(lexeme.token, Token::Symbol("(" | "[")))
                - i32::from(matches!(lexeme.token, Token::Symbol(")" | "]")));
            if is_joined && depth == 0 {
                let span = lexemes[0].span.start..lexemes[lexemes.len() - 1].span.end;
                let error =
                    two_readings(self.text, span, "one number", "two that PARI/GP writes side by side");
                return Err(error.with_hint("put it in brackets for the first, or put a comma between them"));
            }
        }
        Ok(())
    }

    /// Statements between semicolons, inside brackets. There may be none.
    pub fn sequence(&mut self) -> Result<ItemId> {
        let start = self.peek(0).span.start;
        if matches!(self.symbol(0), "," | ")") {
            return Ok(self.add(Head::Omitted, Vec::new(), start));
        }
        // Braces only join lines, as in `apply({f(n) = …}, v)`.
        let is_body = matches!(self.lexemes[self.at - 1].token, Token::Symbol("=" | "->"));
        if self.symbol(0) == "{" && (is_body || self.at_definition(1) || self.symbol(2) == "=") {
            let brace = self.peek(0).span.clone();
            self.at += 1;
            let inner = self.sequence()?;
            return self.close("}", brace).map(|()| inner);
        }
        let first = if self.symbol(0) == ";" { Vec::new() } else { vec![self.expression(Level::Any)?] };
        self.sequence_after(first, start)
    }

    fn sequence_after(&mut self, mut statements: Vec<ItemId>, start: usize) -> Result<ItemId> {
        while self.take(";") {
            if self.at_new_line() || self.at_end() {
                break;
            }
            if !matches!(self.symbol(0), "," | ")" | "}" | ";") {
                statements.push(self.expression(Level::Any)?);
            }
        }
        Ok(self.joined(statements, start))
    }

    pub fn joined(&mut self, statements: Vec<ItemId>, start: usize) -> ItemId {
        if let [only] = statements[..] { only } else { self.add(Head::Sequence, statements, start) }
    }

    /// What follows `[`: a list, a range, a comprehension, a matrix or a continued fraction.
    fn vector(&mut self, bracket: Span) -> Result<(Head, Vec<ItemId>)> {
        let (mut head, mut children) = (Head::Apply(Builtin::Vector), Vec::new());
        if self.symbol(0) == ";" && self.symbol(1) == "]" {
            self.at += 2;
            return Ok((Head::Apply(Builtin::Rows), children));
        } else if self.symbol(0) != "]" {
            children.push(self.expression(Level::Any)?);
        }
        if self.take("..") {
            head = Head::Apply(Builtin::Interval);
            children.push(self.expression(Level::Any)?);
        } else if self.take("|") {
            (head, children) = self.comprehension(children[0], bracket.start)?;
        } else {
            children.extend(self.more_elements()?);
            if self.symbol(0) == ";" {
                (head, children) = self.rows(children, bracket.start)?;
            }
        }
        self.close("]", bracket).map(|()| (head, children))
    }

    fn more_elements(&mut self) -> Result<Vec<ItemId>> {
        std::iter::from_fn(|| self.take(",").then(|| self.expression(Level::Any))).collect()
    }

    /// `x <- source, filter`. Each further such part after a `;` is an inner loop.
    fn comprehension(&mut self, mut body: ItemId, start: usize) -> Result<(Head, Vec<ItemId>)> {
        let variable = self.primary()?;
        if self.syntax.name(variable).is_none() || !(self.take("<") && self.take("-")) {
            return Err(
                Error::syntax("expected a name and <- after |").at(self.syntax[variable].span.clone())
            );
        }
        let source = self.expression(Level::Any)?;
        let filter = if self.take(",") {
            self.expression(Level::Any)?
        } else {
            self.add(Head::Omitted, Vec::new(), start)
        };
        if !self.take(";") {
            return Ok((Head::Comprehension, vec![variable, source, filter, body]));
        }
        body = self.comprehension(body, start).map(|(head, children)| self.add(head, children, start))?;
        Ok((
            Head::Apply(Builtin::Concat),
            vec![self.add(Head::Comprehension, vec![variable, source, filter, body], start)],
        ))
    }

    /// The rest of a matrix after its `first` row. `[a; b, c]` and `[a; (b, c)]` are no matrices, but continued fractions.
    fn rows(&mut self, first: Vec<ItemId>, start: usize) -> Result<(Head, Vec<ItemId>)> {
        let is_number = |lexeme: &&Lexeme| {
            matches!(lexeme.token, Token::Number(_) | Token::Symbol("," | "(" | ")" | ".." | "."))
        };
        let rest: Vec<_> = self.lexemes[self.at + 1..].iter().take_while(is_number).collect();
        let has = |symbols: &[&str]| {
            rest.iter()
                .any(|lexeme| matches!(lexeme.token, Token::Symbol(symbol) if symbols.contains(&symbol)))
        };
        if first.len() == 1 && self.symbol(rest.len() + 1) == "]" && has(&[",", "("]) {
            if has(&["..", "."]) {
                let error = Error::syntax("this continued fraction is cut short, so it is no one number");
                return Err(error
                    .with_hint("leave out the dots for the fraction that its terms give")
                    .at(rest[rest.len() - 1].span.clone()));
            }
            return self.continued_fraction(first, start);
        }
        let mut rows = vec![self.add(Head::Apply(Builtin::Vector), first, start)];
        while self.take(";") {
            let row = [vec![self.expression(Level::Any)?], self.more_elements()?].concat();
            rows.push(self.add(Head::Apply(Builtin::Vector), row, start));
        }
        Ok((Head::Apply(Builtin::Rows), rows))
    }

    /// The terms after the first of a continued fraction, of which those in round brackets repeat.
    fn continued_fraction(&mut self, mut terms: Vec<ItemId>, start: usize) -> Result<(Head, Vec<ItemId>)> {
        let mut period = Vec::new();
        while period.is_empty() && (self.take(";") || self.take(",")) {
            let bracket = self.peek(0).span.clone();
            if self.take("(") {
                period = [vec![self.expression(Level::Any)?], self.more_elements()?].concat();
                self.close(")", bracket)?;
            } else {
                terms.push(self.expression(Level::Any)?);
            }
        }
        Ok((
            Head::Call(".fraction".into()),
            [terms, period].map(|part| self.add(Head::Apply(Builtin::Vector), part, start)).into(),
        ))
    }
}
