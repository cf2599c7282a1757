//! From text to a syntax tree, in which names are still only names.

mod effect;
mod form;
mod number;
mod operator;
mod parse;
mod primary;
mod statement;
mod token;

use std::collections::HashSet;
use std::ops::Index;
use std::sync::Arc;

pub(super) use form::{Form, Purpose};
pub use token::is_incomplete;

use super::Dialect;
use super::builtins::Builtin;
use super::tree::{Connective, Literal, Span};
use crate::{Result, parallel};

/// The place of an [`Item`] in its [`Syntax`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ItemId(usize);

/// A parsed program.
#[derive(Debug, Default)]
pub(super) struct Syntax {
    pub items: Vec<Item>,
    pub definitions: Vec<Definition>,
    /// The statements of the top level that are not definitions.
    pub statements: Vec<ItemId>,
    pub ends_in_definition: bool,
    pub ends_in_semicolon: bool,
    /// The functions defined so far that print, or assign to a global variable.
    functions_with_effects: HashSet<String>,
}

#[derive(Debug)]
pub(super) struct Item {
    pub head: Head,
    pub children: Vec<ItemId>,
    pub span: Span,
    /// The name of a call. For any other item, the span without its round brackets.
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
    /// A name with arguments. A cast is one too, and its name is spelled with its brackets.
    Call(String),
    /// An operator, an index, or a vector in square brackets.
    Apply(Builtin),
    Connective(Connective),
    /// A target and a value, with the operator of `+=` and the like.
    Assign(Option<Builtin>),
    Sequence,
    /// `x -> body`: the parameters, and then the body.
    Lambda,
    /// `[body | x <- source, filter]`: the variable, the source, the filter and the body.
    Comprehension,
}

/// `f(x, y = 1) = body`, or a single value such as `a(0) = 1`.
#[derive(Debug)]
pub(super) struct Definition {
    pub name: String,
    /// Names, assignments of default values, or the numbers at which this definition holds.
    pub parameters: Vec<ItemId>,
    /// The condition after `for`, as in `a(n) = a(n-1) + n for n > 0`.
    pub condition: Option<ItemId>,
    pub body: ItemId,
    /// The name and the parameters.
    pub span: Span,
    /// How many of the top level's statements come before it.
    pub position: usize,
}

impl Syntax {
    /// Parses `text` in linear time.
    pub fn parse(text: &str, dialect: Dialect) -> Result<Self> {
        let tokens = token::split(text, dialect)?;
        parallel::with_stack(tokens.len(), || parse::Parser::new(text, tokens, dialect).program())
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

    /// The name and the value of `name = value`.
    pub fn binding(&self, item: ItemId) -> Option<(&str, ItemId)> {
        let Item { head: Head::Assign(None), children, .. } = &self[item] else { return None };
        Some((self.name(children[0])?, children[1]))
    }

    /// The name in `name` or in `name = value`.
    pub fn declared_name(&self, item: ItemId) -> Option<&str> {
        self.name(item).or_else(|| Some(self.binding(item)?.0))
    }

    /// The variables that an assignment to `target` changes.
    pub fn assigned_names(&self, mut target: ItemId) -> Vec<&str> {
        while let Head::Apply(Builtin::Index) = self[target].head {
            target = self[target].children[0];
        }
        match self[target].head {
            Head::Apply(Builtin::Vector) => {
                self[target].children.iter().flat_map(|&part| self.assigned_names(part)).collect()
            }
            _ => self.name(target).into_iter().collect(),
        }
    }
}

impl Index<ItemId> for Syntax {
    type Output = Item;

    fn index(&self, id: ItemId) -> &Item {
        &self.items[id.0]
    }
}
