//! The functions that are written in the language itself: the prelude, and the catalogue's formulas.

use super::{Body, Resolver};
use crate::Result;
use crate::expr::syntax::Syntax;
use crate::expr::tree::{FunctionId, Origin};
use crate::expr::{Goal, Notation};

impl Resolver {
    /// The function `name`, whose parameters and body are `source`. With an `alias`, its first parameter is left out,
    /// and stands for the function of that name.
    pub(super) fn library(&mut self, name: &str, source: &str, alias: Option<&str>) -> Result<FunctionId> {
        let key = alias.map_or_else(|| name.to_owned(), |alias| format!("{name} of {alias}"));
        if let Some(&function) = self.library.get(&key) {
            return Ok(function);
        }
        let syntax =
            Syntax::read(&format!("f{source}"), Some(Notation::Gp), Goal::Prompt, &Default::default())?;
        let definition = syntax.statements().next().and_then(|statement| syntax.function(statement));
        let mut clause = definition.expect("the library has only definitions");
        clause.parameters = &clause.parameters[usize::from(alias.is_some())..];
        // A recursive call needs the function's place and its parameters before it has a body.
        let mut body = Body { alias, ..Body::new(self, &syntax, Origin::Library) };
        let function = body.reserve(&key, clause);
        body.resolver.library.insert(key, function);
        let case = body.case(clause, &[])?;
        self.finish(function, &[&case]);
        Ok(function)
    }
}
