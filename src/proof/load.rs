//! Loads an automaton of Walnut's as a function.

use super::Automaton;
use crate::context::Library;
use crate::error::quote;
use crate::expr::is_name;
use crate::logic::Table;
use crate::numeration::DigitSystem;
use crate::{Context, Error, Result};

/// A `context` in which programs may call the automaton of `text`, a file of Walnut's, by this `name`.
///
/// An automaton that lists its digits in place of a numeration reads the `given` one.
///
/// # Errors
/// If `name` is no name, or `text` no automaton or word automaton in one numeration that zeckon has.
pub fn load(context: Context, name: &str, text: &str, given: Option<&DigitSystem>) -> Result<Context> {
    if !is_name(name) {
        return Err(Error::syntax(format!("{} is no name of a function", quote(name))));
    }
    let (mut table, mut plain) = (Table::from_walnut(text, given)?, Vec::new());
    let variables: Vec<String> = (1..=table.arity).map(|number| format!("x{number}")).collect();
    if table.as_relation().is_some() {
        table.cases.pop();
    }
    Automaton::new(variables.clone(), table)?.write_walnut(&mut plain)?;
    let (list, text) = (variables.join(", "), String::from_utf8_lossy(&plain).replace('\n', ";"));
    Ok(context
        .with_library(Loaded { name: name.into(), source: format!("({list}) = walnut(\"{text}\", {list})") }))
}

struct Loaded {
    name: String,
    source: String,
}

impl Library for Loaded {
    fn source(&self, name: &str) -> Option<Result<String>> {
        (name == self.name).then(|| Ok(self.source.clone()))
    }
}
