//! The outline of a sum of calls, for a caller that gives the names its own meanings.

use super::{Head, ItemId, Syntax};
use crate::expr::tree::Span;
use crate::expr::{Builtin, Goal, Notation};
use crate::{Error, Result};

pub(crate) struct Summand {
    pub span: Span,
    /// The name that it calls, if it is a call.
    pub callee: Option<String>,
    /// The place of each argument, and its text if it is a string.
    pub arguments: Vec<(Span, Option<String>)>,
}

pub(crate) fn summands(text: &str) -> Result<Vec<Summand>> {
    let syntax = Syntax::read(text, Some(Notation::Gp), Goal::Statement, &Default::default())?;
    let mut waiting: Vec<ItemId> = syntax.statements().collect();
    if waiting.len() != 1 {
        return Err(Error::syntax("one sum is expected").at(0..text.len()));
    }
    let argument = |&item: &ItemId| {
        (
            syntax[item].span.clone(),
            if let Head::Text(own) = &syntax[item].head { Some(own.to_string()) } else { None },
        )
    };
    let mut all = Vec::new();
    while let Some(item) = waiting.pop() {
        match syntax[item].head {
            Head::Apply(Builtin::Add) => waiting.extend(syntax[item].children.iter().rev()),
            _ => all.push(Summand {
                span: syntax[item].span.clone(),
                callee: syntax.callee(item).map(String::from),
                arguments: syntax[item].children.iter().map(argument).collect(),
            }),
        }
    }
    Ok(all)
}
