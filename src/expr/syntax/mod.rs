//! The readers, which turn a text into a syntax tree in which names are still only names.
//!
//! There is one reader for each notation: [`gp`] and [`oeis`]. They share the lexer and the precedence parser.
//! Each translates its notation's conventions into explicit operations, so later passes do not depend on the notation.

mod body;

mod definition;
mod form;
mod gp;
mod number;
mod oeis;
mod operator;
mod parse;
mod primary;
mod summands;
mod token;
mod usage;

use std::collections::HashSet;
use std::ops::Index;
use std::sync::Arc;

pub(super) use form::Form;
pub(crate) use summands::{Summand, summands};
pub use token::is_incomplete;
pub(crate) use token::refuse_decimal_comma;
pub(super) use usage::{SERIES_PRECISION, Usage};

use super::builtins::Builtin;
use super::tree::{Connective, Literal, Span};
use super::{Goal, Notation};
use crate::{Error, Result, parallel};
use parse::Parser;

/// The place of an [`Item`] in its [`Syntax`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ItemId(usize);

/// A text that has been read.
#[derive(Debug, Default)]
pub(super) struct Syntax {
    pub items: Vec<Item>,
    /// The statements of the top level. What `my` declares there lasts to the end of its line.
    pub lines: Vec<Vec<ItemId>>,
    pub ends_in_semicolon: bool,
    /// How deep a pass over it may recurse.
    pub depth: usize,
    is_formula: bool,
    /// How many `where`s there are, with those of earlier texts.
    wheres: usize,
}

/// What the readers keep of the earlier lines at a prompt.
#[derive(Default)]
pub(super) struct Earlier {
    wheres: usize,
    /// The functions that were read as PARI/GP. A line that uses one is read so too, as it would be in one file.
    programs: HashSet<String>,
}

impl Earlier {
    pub fn add(&mut self, syntax: &Syntax) {
        self.wheres = syntax.wheres;
        for name in syntax.statements().filter_map(|item| syntax.defined_name(item)) {
            if syntax.is_formula {
                self.programs.remove(name)
            } else {
                self.programs.insert(name.to_owned())
            };
        }
    }
}

#[derive(Debug)]
pub(super) struct Item {
    pub head: Head,
    pub children: Vec<ItemId>,
    pub span: Span,
    /// The name of a call, or the left side of a definition. For any other item, the span without its round brackets.
    pub head_span: Span,
    /// Whether it stands in round brackets of its own.
    pub bracketed: bool,
}

#[derive(Debug)]
pub(super) enum Head {
    Number(Arc<Literal>),
    Text(Arc<str>),
    Name(String),
    /// An argument that is left out, as in `if(c, , x)`.
    Omitted,
    /// A name with arguments. A quoted variable such as `'x`, and a member such as `.mod`, have their marks in their names.
    Call(String),
    /// A function that has no name, and then its arguments.
    Invoke,
    /// An operator, an index, or a vector in square brackets.
    Apply(Builtin),
    Connective(Connective),
    /// A target and a value, with the operator of `+=` and the like.
    Assign(Option<Builtin>),
    Sequence,
    /// `x -> body`: the parameters, and then the body.
    Lambda,
    /// `f(x, y = 1) = body`, or a single value such as `a(0) = 1`: the parameters, the body, and the condition under
    /// which it holds, which is mostly omitted.
    Definition(String),
    /// `[body | x <- source, filter]`: the variable, the source, the filter and the body.
    Comprehension,
}

impl Syntax {
    /// Reads `text` in linear time. With no `notation`, a text that is wholly an OEIS formula is read as one, and any
    /// other as a PARI/GP program.
    pub fn read(text: &str, notation: Option<Notation>, goal: Goal, earlier: &Earlier) -> Result<Self> {
        let tokens = token::split(text)?;
        let parser = |reading| {
            let mut parser = Parser::new(text, &tokens, reading, goal)?;
            parser.is_labelled_program |= notation == Some(Notation::Gp);
            parser.syntax.wheres = earlier.wheres;
            Ok::<_, Error>(parser)
        };
        let is_program = |lexeme: &token::Lexeme| matches!(lexeme.token, token::Token::Name(name) if earlier.programs.contains(name));
        parallel::with_stack(tokens.depth(), || match notation {
            Some(Notation::Gp) => parser(Notation::Gp)?.program(),
            Some(Notation::Oeis) => parser(Notation::Oeis)?.formula(),
            None if tokens.lexemes.iter().any(is_program) && !parser(Notation::Gp)?.at_definition(0) => {
                parser(Notation::Gp)?.program()
            }
            None => match parser(Notation::Oeis)?.formula_if_wholly_one()? {
                Some(formula) => Ok(formula),
                None => parser(Notation::Gp)?.program(),
            },
        })
    }

    pub fn statements(&self) -> impl DoubleEndedIterator<Item = ItemId> + Clone {
        self.lines.iter().flatten().copied()
    }

    /// `root` and all items below it.
    pub fn descendants(&self, root: ItemId) -> impl Iterator<Item = &Item> {
        let mut waiting = vec![root];
        std::iter::from_fn(move || {
            waiting.pop().map(|id| &self[id]).inspect(|item| waiting.extend(&item.children))
        })
    }

    /// The name that `item` is, if it is one.
    pub fn name(&self, item: ItemId) -> Option<&str> {
        if let Head::Name(name) = &self[item].head { Some(name) } else { None }
    }

    /// The name that `item` calls, if it is a call.
    pub fn callee(&self, item: ItemId) -> Option<&str> {
        if let Head::Call(name) = &self[item].head { Some(name) } else { None }
    }

    pub fn is_omitted(&self, item: ItemId) -> bool {
        matches!(self[item].head, Head::Omitted)
    }

    /// The name and the value of `name = value`.
    pub fn binding(&self, item: ItemId) -> Option<(&str, ItemId)> {
        let Item { head: Head::Assign(None), children, .. } = &self[item] else { return None };
        Some((self.name(children[0])?, children[1]))
    }

    /// The name in `name` or in `name = value`.
    pub fn declared_name(&self, item: ItemId) -> Option<&str> {
        self.name(item).or_else(|| Some(self.binding(item)?.0))
    }

    /// The parts of a definition or of `x -> body`.
    pub fn function(&self, item: ItemId) -> Option<Clause<'_>> {
        match (&self[item].head, &self[item].children[..]) {
            (Head::Lambda, &[ref parameters @ .., body]) => {
                Some(Clause { name: "", parameters, body, condition: None })
            }
            (Head::Definition(name), &[ref parameters @ .., body, condition]) => {
                let condition = (!self.is_omitted(condition)).then_some(condition);
                Some(Clause { name, parameters, body, condition })
            }
            _ => None,
        }
    }

    /// The name that `item` defines, if it is a definition.
    pub fn defined_name(&self, item: ItemId) -> Option<&str> {
        if let Head::Definition(name) = &self[item].head { Some(name) } else { None }
    }

    /// The variables that an assignment to `target` changes.
    pub fn assigned_names(&self, mut target: ItemId) -> Vec<&str> {
        while let Head::Apply(Builtin::Index | Builtin::Cell) = self[target].head {
            target = self[target].children[0];
        }
        match self[target].head {
            Head::Apply(Builtin::Vector) => {
                self[target].children.iter().flat_map(|&part| self.assigned_names(part)).collect()
            }
            _ => self.name(target).into_iter().collect(),
        }
    }

    /// Whether `file` is a string, and some `write` names another.
    pub fn writes_another_file(&self, file: ItemId) -> bool {
        let text = |item: ItemId| if let Head::Text(text) = &self[item].head { Some(text) } else { None };
        let is_write =
            |item: &&Item| matches!(&item.head, Head::Call(name) if name == "write" || name == "write1");
        let mut files = self.items.iter().filter(is_write).filter_map(|item| text(*item.children.first()?));
        text(file).is_some_and(|own| files.any(|other| other != own))
    }

    /// Whether `item` is there for its effect, and not for a value.
    pub fn is_command(&self, item: ItemId) -> bool {
        matches!(self[item].head, Head::Assign(_) | Head::Definition(_))
            || self.callee(item).and_then(Form::named).is_some_and(|form| form.is_statement)
    }
}

/// One definition of a function. `a(0) = 1` and `a(n) = 2*a(n-1)` are two clauses of `a`.
#[derive(Clone, Copy)]
pub(super) struct Clause<'a> {
    /// It is empty for `x -> body`.
    pub name: &'a str,
    /// Names, assignments of default values, or the numbers at which this definition holds.
    pub parameters: &'a [ItemId],
    pub body: ItemId,
    /// The condition after `for`, as in `a(n) = a(n-1) + n for n > 0`.
    pub condition: Option<ItemId>,
}

impl Index<ItemId> for Syntax {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.items[id.0]
    }
}

/// The error for the text at `span`, which has the two meanings `first` and `second`.
fn two_readings(text: &str, span: Span, first: &str, second: &str) -> Error {
    let quoted = crate::error::quote(&text[span.clone()]);
    Error::syntax(format!("{quoted} could mean two things: {first}, or {second}")).at(span)
}

/// Whether `name` has a meaning in every program.
fn is_built_in(name: &str) -> bool {
    Builtin::named(name).is_some() || Form::named(name).is_some() || super::prelude::help(name).is_some()
}
