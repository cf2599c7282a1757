//! The functions that are written in the language itself: the prelude, and the catalogue's formulas.

use super::{Body, Resolver};
use crate::Result;
use crate::expr::syntax::Syntax;
use crate::expr::tree::{FunctionId, Origin};
use crate::expr::{Goal, Notation};

const PRELUDE: &str = include_str!("../prelude.gp");

/// A definition of the prelude: its name, its line of help if it has one, and the text after its name.
fn prelude(name: &str) -> Option<(&'static str, Option<&'static str>, &'static str)> {
    PRELUDE.split("\n\n").skip(1).find_map(|paragraph| {
        let comment = paragraph.strip_prefix("\\\\ ").and_then(|rest| rest.split_once('\n'));
        let definition = comment.map_or(paragraph, |(_, definition)| definition);
        let (known, rest) = definition.split_at(definition.find('(')?);
        known.eq_ignore_ascii_case(name).then_some((known, comment.map(|(help, _)| help), rest))
    })
}

/// A line of help on a function of the prelude.
pub(in crate::expr) fn help(name: &str) -> Option<String> {
    prelude(name).and_then(|(name, help, _)| Some(format!("{name}{}", help?)))
}

/// The parameters and the body of the function `name`. Only our own code sees the helpers.
pub(super) fn source(name: &str, sees_helpers: bool) -> Option<String> {
    let own = prelude(name).filter(|(_, help, _)| sees_helpers || help.is_some());
    own.map(|(.., text)| text.to_owned())
}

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

#[cfg(test)]
mod tests {
    #[test]
    fn each_function_of_the_prelude_is_in_the_manual() {
        let manual =
            [include_str!("../../../docs/expressions.md"), include_str!("../../../docs/programs.md")]
                .concat();
        let definitions = super::PRELUDE.lines().filter(|line| line.starts_with(char::is_alphabetic));
        for (name, _) in definitions.filter_map(|line| line.split_once('(')) {
            let is_there = manual.contains(&format!("`{name}(")) || manual.contains(&format!("`{name}`"));
            assert_eq!(super::help(name).is_some(), is_there, "{name}");
        }
    }
}
