//! Parses operators, by precedence climbing. The precedences are those of PARI/GP.

use std::sync::Arc;

use super::parse::Parser;
use super::token::{Lexeme, Token};
use super::{Head, Item, ItemId};

use crate::expr::Notation;
use crate::expr::builtins::Builtin;
use crate::expr::tree::{Connective, Literal, Span};
use crate::{Error, Result};

/// How tightly an operator binds, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Any,
    Equivalence,
    Implication,
    /// `&&` and `||`, which bind equally in PARI/GP.
    Logic,
    Comparison,
    Sum,
    Product,
    Prefix,
    Power,
    Postfix,
}

impl Parser<'_> {
    pub fn two_ways(&self, span: Span) -> Error {
        Error::syntax(format!("{} could mean two things", self.quoted(&span)))
            .with_hint("add brackets")
            .at(span)
    }

    /// The operator at the top of `item`, unless brackets hide it.
    fn bare_operator(&self, item: ItemId) -> Option<Builtin> {
        let Item { head: Head::Apply(operator), bracketed: false, .. } = self.syntax[item] else {
            return None;
        };
        Some(operator)
    }

    /// Parses an expression whose operators bind more tightly than `above`.
    pub fn expression(&mut self, above: Level) -> Result<ItemId> {
        let start = self.peek(0).span.start;
        let mut left = self.operand()?;
        while let Some((head, level, width)) = self.infix().filter(|(_, level, _)| *level > above) {
            let is_mod = self.is_word(0, "mod");
            self.at += width;
            self.has_oeis_spelling |= is_mod || width == 0;
            let right = self.expression(match level {
                // These group to the right.
                Level::Power => Level::Prefix,
                Level::Implication => Level::Equivalence,

                other => other,
            })?;
            let unclear = self.is_unclear(&head, left, width == 0)
                || is_mod
                    && (above >= Level::Sum || self.infix().is_some_and(|(_, level, _)| level >= Level::Sum));
            left = self.add(head, vec![left, right], start);
            if unclear {
                return Err(self.two_ways(self.syntax[left].span.clone()));
            }
        }
        Ok(left)
    }

    /// Whether a reader could group `left` and the operator after it otherwise than the precedences do.
    fn is_unclear(&self, operator: &Head, left: ItemId, is_implied_product: bool) -> bool {
        use Builtin::{
            Div, Equal, FloorDiv, Greater, GreaterEqual, Less, LessEqual, Mod, Not, Pow, Quotient, Remainder,
            RoundDiv, ShiftLeft, ShiftRight, Sqrt,
        };
        let is_order = |operator| matches!(operator, Less | LessEqual | Greater | GreaterEqual);
        let before = self.bare_operator(left);
        match (operator, &self.syntax[left]) {
            _ if is_implied_product => {
                // Follow the left side down to the number that the product starts with.
                let mut item = left;
                while let Some(operator) = self.bare_operator(item) {
                    if matches!(
                        operator,
                        Div | FloorDiv
                            | Quotient
                            | RoundDiv
                            | Mod
                            | Remainder
                            | Pow
                            | Sqrt
                            | ShiftLeft
                            | ShiftRight
                            | Not
                    ) {
                        return true;
                    }
                    let Some(&last) = self.syntax[item].children.last() else { break };
                    item = last;
                    if !matches!(operator, Builtin::Mul | Builtin::Neg) {
                        break;
                    }
                }
                false
            }
            (Head::Apply(operator), _) if is_order(*operator) => {
                before.is_some_and(|x| is_order(x) || x == Equal)
            }
            (Head::Apply(Equal), _) => before == Some(Equal),
            (
                Head::Connective(Connective::And),
                Item { head: Head::Connective(Connective::Or), bracketed, .. },
            ) => self.is_logic && !bracketed,
            _ => false,
        }
    }

    /// The binary operator that comes next, with its level and its number of tokens.
    fn infix(&self) -> Option<(Head, Level, usize)> {
        let connective = |connective, level| Some((Head::Connective(connective), level, 1));

        let (operator, level) = match self.symbol(0) {
            "+" | "-" if self.at_new_line() => return None,

            "<=>" => (Builtin::Equivalent, Level::Equivalence),
            "=>" => return connective(Connective::Implies, Level::Implication),
            "||" => return connective(Connective::Or, Level::Logic),
            "&&" | "&" => return connective(Connective::And, Level::Logic),
            "<" => (Builtin::Less, Level::Comparison),
            "<=" => (Builtin::LessEqual, Level::Comparison),
            ">" => (Builtin::Greater, Level::Comparison),
            ">=" => (Builtin::GreaterEqual, Level::Comparison),
            "==" => (Builtin::Equal, Level::Comparison),
            "===" => (Builtin::Identical, Level::Comparison),
            // The reader of formulas decides afterwards whether this is an equation.
            "=" if self.notation == Notation::Oeis => {
                return Some((Head::Assign(None), Level::Comparison, 1));
            }
            "!=" | "<>" => (Builtin::NotEqual, Level::Comparison),
            "+" => (Builtin::Add, Level::Sum),
            "-" => (Builtin::Sub, Level::Sum),
            "*" => (Builtin::Mul, Level::Product),
            "/" => (Builtin::Div, Level::Product),
            "//" => (Builtin::FloorDiv, Level::Product),
            "\\" => (Builtin::Quotient, Level::Product),
            "\\/" => (Builtin::RoundDiv, Level::Product),
            "%" => (Builtin::Remainder, Level::Product),
            "<<" => (Builtin::ShiftLeft, Level::Product),
            ">>" => (Builtin::ShiftRight, Level::Product),
            "^" | "**" => (Builtin::Pow, Level::Power),
            _ if self.is_word(0, "mod") => (Builtin::Mod, Level::Product),
            _ => return self.at_implied_product().then_some((Head::Apply(Builtin::Mul), Level::Product, 0)),
        };
        Some((Head::Apply(operator), level, 1))
    }

    /// Whether the next token touches the last as in `3n`, `2(n+1)` or `(n+1)(n+2)`.
    fn at_implied_product(&self) -> bool {
        let (last, next) = (&self.lexemes[self.at - 1], self.peek(0));
        last.span.end == next.span.start
            && match (&last.token, &next.token) {
                // `2e` and `2e3x` may be a number in scientific notation that was cut short.
                (Token::Number(_), Token::Name(name)) => !matches!(*name, "e" | "E"),
                (Token::Number(_), Token::Symbol("(" | "[" | "⌊" | "⌈" | "√")) => true,
                (Token::Symbol(")") | Token::Name("n"), Token::Symbol("(")) => true,
                _ => false,
            }
    }

    /// A value with its prefixes and suffixes, or an assignment to one.
    fn operand(&mut self) -> Result<ItemId> {
        let start = self.peek(0).span.start;
        let (head, level) = match self.symbol(0) {
            "~" if self.at < 2
                || !matches!(self.lexemes[self.at - 2].token, Token::Name(name) if name.starts_with("list") || name.starts_with("map")) =>
            {
                let error = Error::syntax("zeckon has no reference parameters").at(self.peek(0).span.clone());
                return Err(error.with_hint("return the changed value, or use a global variable"));
            }
            "+" | "~" => {
                self.at += 1;
                return self.expression(Level::Prefix);
            }
            // A pointer is an assignment whose value the call gives.
            "&" => {
                self.at += 1;
                let children =
                    vec![self.expression(Level::Postfix)?, self.add(Head::Omitted, Vec::new(), start)];
                return Ok(self.add(Head::Assign(None), children, start));
            }
            "-" => (Head::Apply(Builtin::Neg), Level::Prefix),
            "√" => (Head::Apply(Builtin::Sqrt), Level::Prefix),
            "!" => (Head::Apply(Builtin::Not), Level::Postfix),
            "#" => (Head::Apply(Builtin::Length), Level::Postfix),
            _ => {
                let value = self.primary()?;
                return self.suffixes(value, start);
            }
        };
        self.at += 1;
        let inner = self.expression(level)?;
        let is_unclear = matches!(head, Head::Apply(Builtin::Not))
            && self.bare_operator(inner) == Some(Builtin::Factorial);
        let item = self.add(head, vec![inner], start);
        if is_unclear { Err(self.two_ways(self.syntax[item].span.clone())) } else { Ok(item) }
    }

    fn suffixes(&mut self, mut value: ItemId, start: usize) -> Result<ItemId> {
        while !self.at_new_line() {
            let Lexeme { token, span, .. } = self.peek(0).clone();
            let head = &self.syntax[value].head;
            let is_target =
                matches!(head, Head::Name(_) | Head::Apply(Builtin::Index | Builtin::Cell | Builtin::Vector));
            let may_be_function = matches!(head, Head::Lambda | Head::Invoke | Head::Apply(Builtin::Index))
                || matches!(head, Head::Call(name) if name == "self" || (self.has_lambda && self.functions.contains(&name[..])));
            let operator = match token {
                Token::Superscript(exponent) => {
                    self.at += 1;
                    if matches!(self.symbol(0), "^" | "**") {
                        let error = Error::syntax("a power of a raised power could mean two things");
                        return Err(error.with_hint("add brackets").at(span));
                    }
                    let exponent = self.add(Head::Number(exponent), Vec::new(), span.start);
                    value = self.add(Head::Apply(Builtin::Pow), vec![value, exponent], start);
                    self.syntax.items[value.0].bracketed = true;
                    continue;
                }
                Token::Symbol("!") if self.text[span.end..].starts_with('!') && self.symbol(1) == "!" => {
                    let error = Error::syntax("\"!!\" could mean two things").at(span.start..span.end + 1);
                    return Err(error.with_hint("write (n!)! for the factorial of a factorial"));
                }
                Token::Symbol("!") => {
                    self.at += 1;
                    value = self.add(Head::Apply(Builtin::Factorial), vec![value], start);
                    continue;
                }
                Token::Symbol(mark @ ("~" | "'" | "#"))
                    if self.notation == Notation::Gp
                        && (mark != "#" || self.lexemes[self.at - 1].span.end == span.start) =>
                {
                    self.at += 1;
                    let head = match mark {
                        "~" => Head::Apply(Builtin::Transpose),
                        "'" => Head::Apply(Builtin::Deriv),
                        _ => Head::Call("primorial".into()),
                    };
                    value = self.add(head, vec![value], start);
                    continue;
                }
                Token::Symbol(".")
                    if self.notation == Notation::Gp
                        && self.peek(1).span.start == span.end
                        && ["mod", "pol", "no", "cyc"].iter().any(|member| self.is_word(1, member)) =>
                {
                    self.at += 2;
                    value = self.add(
                        Head::Call(self.text[span.start..self.lexemes[self.at - 1].span.end].into()),
                        vec![value],
                        start,
                    );
                    continue;
                }
                Token::Symbol("[") if !matches!(self.lexemes[self.at - 1].token, Token::Number(_)) => {
                    value = self.index(value, start)?;
                    continue;
                }
                Token::Symbol("(") if may_be_function => {
                    let arguments = [vec![value], self.arguments(start)?].concat();
                    value = self.add(Head::Invoke, arguments, start);
                    continue;
                }
                Token::Symbol(sign @ ("+" | "-")) if is_target && self.at_increment() => {
                    self.at += 2;
                    let one =
                        self.add(Head::Number(Arc::new(Literal::plain(1.into()))), Vec::new(), span.start);
                    let operator = if sign == "+" { Builtin::Add } else { Builtin::Sub };
                    return Ok(self.add(Head::Assign(Some(operator)), vec![value, one], start));
                }
                Token::Symbol("->") if self.syntax.name(value).is_some() => {
                    return self.lambda(vec![value], start);
                }
                _ if !is_target => break,
                Token::Symbol("=") if self.notation != Notation::Oeis => None,
                Token::Symbol("+=") => Some(Builtin::Add),
                Token::Symbol("-=") => Some(Builtin::Sub),
                Token::Symbol("*=") => Some(Builtin::Mul),
                Token::Symbol("/=") => Some(Builtin::Div),
                Token::Symbol("\\=") => Some(Builtin::Quotient),
                Token::Symbol("\\/=") => Some(Builtin::RoundDiv),
                Token::Symbol("%=") => Some(Builtin::Remainder),
                Token::Symbol("<<=") => Some(Builtin::ShiftLeft),
                Token::Symbol(">>=") => Some(Builtin::ShiftRight),
                _ => break,
            };
            self.at += 1;
            let assigned = self.expression(Level::Any)?;
            return Ok(self.add(Head::Assign(operator), vec![value, assigned], start));
        }
        Ok(value)
    }

    /// Whether `++` or `--` comes next, and not a sum whose second term has a sign, as in `n--1`.
    fn at_increment(&self) -> bool {
        let [first, second, after] = [0, 1, 2].map(|ahead| self.peek(ahead));
        let value_follows = match after.token {
            _ if self.has_lines && after.starts_line => false,
            Token::Symbol("+" | "-") => false,
            Token::Symbol(symbol) => matches!(symbol, "(" | "[" | "⌊" | "⌈" | "√" | "#" | "!"),
            Token::End => false,
            Token::Number(_) | Token::Superscript(_) | Token::Text(_) | Token::Name(_) => true,
        };
        self.symbol(0) == self.symbol(1) && first.span.end == second.span.start && !value_follows
    }
}
