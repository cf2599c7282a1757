//! The state of the parser, and its errors for tokens that are out of place.

use std::collections::HashSet;

use super::token::{Lexeme, Token, Tokens};
use super::{Head, Item, ItemId, Syntax};
use crate::error::quote;
use crate::expr::Goal;
use crate::expr::Notation;
use crate::expr::builtins::{Builtin, needs_brackets};
use crate::expr::tree::Span;
use crate::{Error, Result};

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub lexemes: &'a [Lexeme<'a>],
    pub at: usize,
    /// It chooses the table of operators.
    pub notation: Notation,
    pub goal: Goal,
    pub syntax: Syntax,
    /// Whether the end of a line ends a statement. In a lone expression it does not.
    pub has_lines: bool,
    /// Whether `a || b && c` is refused. PARI/GP reads it one way and logic another.
    pub is_logic: bool,
    /// Whether the text has `->`, so that the value of one of its functions may be another.
    pub has_lambda: bool,
    /// The names that the text defines as functions.
    pub functions: HashSet<&'a str>,
    /// Whether the text so far has a spelling of the OEIS's that PARI/GP rejects.
    pub has_oeis_spelling: bool,
    /// Whether the text is known to be a PARI/GP program.
    pub is_labelled_program: bool,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, tokens: &'a Tokens<'a>, notation: Notation, goal: Goal) -> Result<Self> {
        let lexemes = &tokens.lexemes[..];
        if lexemes.len() == 1 {
            return Err(Error::syntax("the expression is empty"));
        }
        if let [Lexeme { token: Token::Number(_), .. }, Lexeme { token: Token::Name("x" | "y"), span, .. }, _] =
            lexemes
            && goal == Goal::Value
        {
            return Err(Error::syntax("this number has a letter after it")
                .with_hint("write * for a polynomial")
                .at(span.clone()));
        }
        let has = |wanted: fn(&Token) -> bool| lexemes.iter().any(|lexeme| wanted(&lexeme.token));
        let has_lines = has(|token| {
            matches!(
                token,
                Token::Symbol("=" | ";") | Token::Name("print" | "print1" | "printf" | "write" | "write1")
            )
        });
        let is_logic = goal == Goal::Statement
            || notation == Notation::Oeis
            || has(|token| matches!(token, Token::Name("forall" | "exists")));
        let mut parser = Self {
            text,
            lexemes,
            at: 0,
            notation,
            goal,
            syntax: Syntax { depth: tokens.depth(), ..Syntax::default() },
            has_lines,
            is_logic,
            has_lambda: has(|token| matches!(token, Token::Symbol("->"))),
            functions: HashSet::new(),
            has_oeis_spelling: tokens.is_labelled_formula,
            is_labelled_program: tokens.is_labelled_program,
        };
        let definitions = (0..lexemes.len()).filter(|&at| has_lines && parser.at_definition(at));
        parser.functions = definitions.map(|at| &text[lexemes[at].span.clone()]).collect();
        Ok(parser)
    }

    pub fn peek(&self, ahead: usize) -> &'a Lexeme<'a> {
        &self.lexemes[(self.at + ahead).min(self.lexemes.len() - 1)]
    }

    /// The symbol `ahead` tokens on, or "" for any other token.
    pub fn symbol(&self, ahead: usize) -> &'static str {
        if let Token::Symbol(symbol) = self.peek(ahead).token { symbol } else { "" }
    }

    pub fn take(&mut self, symbol: &str) -> bool {
        let found = self.symbol(0) == symbol;
        self.at += usize::from(found);
        found
    }

    pub fn is_word(&self, ahead: usize, word: &str) -> bool {
        matches!(self.peek(ahead).token, Token::Name(name) if name == word)
    }

    pub fn at_new_line(&self) -> bool {
        self.has_lines && self.peek(0).starts_line
    }

    pub fn at_end(&self) -> bool {
        matches!(self.peek(0).token, Token::End)
    }

    /// Adds an item that reaches from `start` to the last token taken.
    pub fn add(&mut self, head: Head, children: Vec<ItemId>, start: usize) -> ItemId {
        let end = self.lexemes[self.at.saturating_sub(1)].span.end.max(start);
        self.syntax.items.push(Item {
            head,
            children,
            span: start..end,
            head_span: start..end,
            bracketed: false,
        });
        ItemId(self.syntax.items.len() - 1)
    }

    pub fn quoted(&self, span: &Span) -> String {
        quote(&self.text[span.clone()])
    }

    pub fn close(&mut self, closer: &str, opening: Span) -> Result<()> {
        if self.at_end() {
            return Err(Error::syntax(format!("{} is never closed", self.quoted(&opening))).at(opening));
        }
        if self.take(closer) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// The error for a token that cannot follow a whole expression.
    pub fn unexpected(&self) -> Error {
        let (last, Lexeme { token, span, .. }) = (&self.lexemes[self.at.saturating_sub(1)], self.peek(0));
        let quoted = self.quoted(span);
        let no_operator = || Error::syntax(format!("expected an operator before {quoted}"));
        match (&last.token, token) {
            (_, Token::Symbol(")" | "]" | "}" | "⌋" | "⌉")) => {
                Error::syntax(format!("{quoted} has no opening bracket"))
            }
            (_, Token::Symbol(",")) => Error::syntax("unexpected comma")
                .with_hint("one number is expected here; group digits as 1_000_000"),
            (_, Token::Symbol("=")) => Error::syntax("only a variable or an element can be assigned here")
                .with_hint("write == to compare"),
            (Token::Name(name), Token::Number(_) | Token::Name(_))
                if Builtin::named(name).is_some_and(|f| !f.is_constant()) =>
            {
                return needs_brackets(name).at(last.span.clone());
            }
            (Token::Number(_), Token::Number(_)) => no_operator()
                .with_hint("this could be two numbers, and one is expected; group digits as 1_000_000"),
            (Token::Symbol("."), Token::Name(_)) => {
                return Error::syntax("a name cannot have a dot in it").at(last.span.clone());
            }
            (_, Token::Number(_) | Token::Name(_) | Token::Symbol("(" | "[" | "⌊" | "⌈" | "√")) => {
                no_operator().with_hint("write * for a product")
            }
            (_, Token::End) => Error::syntax("the expression ends too early"),
            _ => Error::syntax(format!("unexpected {quoted}")),
        }
        .at(span.clone())
    }
}
