//! Writes an automaton for Graphviz and for Walnut, and loads one of Walnut's.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};

use super::Automaton;
use crate::error::quote;
use crate::logic::{Table, walnut};
use crate::numeration::{DigitSystem, Origin};
use crate::{Context, Error, Result, context};

fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

impl Automaton {
    /// Writes the automaton in DOT. An arc is labelled with all the digits that take it, and an accepting state has
    /// two circles. In a word automaton, each state has its output after a slash.
    ///
    /// # Errors
    /// If writing fails. If the work is cancelled, the error wraps an [`Error`](crate::Error).
    pub fn write_dot(&self, mut out: impl Write) -> io::Result<()> {
        // A variable's name is made of letters, digits and underscores, so it needs no escapes.
        let tuple = |items: String| if self.variables().len() == 1 { items } else { format!("[{items}]") };
        writeln!(out, "digraph {{")?;
        writeln!(out, "  label=\"{} in {}\";", tuple(self.variables().join(",")), self.numeration())?;
        writeln!(out, "  rankdir=LR;\n  node [shape=circle];\n  start [shape=point];\n  start -> 0;")?;
        for state in 0..self.state_count() {
            if self.is_word_automaton() {
                writeln!(out, "  {state} [label=\"{state}/{}\"];", self.output(state))?;
            } else if self.is_accepting(state) {
                writeln!(out, "  {state} [shape=doublecircle];")?;
            }
            let mut labels = BTreeMap::<usize, Vec<String>>::new();
            for (digits, next) in self.transitions(state) {
                context::check().map_err(io::Error::other)?;
                labels.entry(next).or_default().push(tuple(joined(digits, ",")));
            }
            for (next, labels) in labels {
                writeln!(out, "  {state} -> {next} [label=\"{}\"];", labels.join(" "))?;
            }
        }
        writeln!(out, "}}")
    }

    /// Writes the automaton as a file for Walnut's "Automata Library" or "Word Automata Library". Its arguments are the
    /// [variables](Self::variables) in order. Walnut may first need the command [`Self::walnut_setup`].
    ///
    /// # Errors
    /// If writing fails. If the work is cancelled, the error wraps an [`Error`](crate::Error).
    pub fn write_walnut(&self, mut out: impl Write) -> io::Result<()> {
        if self.variables().is_empty() {
            return writeln!(out, "{}", self.is_accepting(0));
        }
        writeln!(
            out,
            "{}",
            joined(
                self.variables().iter().map(|_| format!("msd_{}", walnut::name_of(&self.numeration()))),
                " "
            )
        )?;
        for state in 0..self.state_count() {
            writeln!(out, "\n{state} {}", self.output(state))?;
            for (digits, next) in self.transitions(state) {
                context::check().map_err(io::Error::other)?;
                writeln!(out, "{} -> {next}", joined(digits, " "))?;
            }
        }
        Ok(())
    }

    /// The command that defines the numeration in Walnut, if it is Ostrowski's and not Zeckendorf's.
    pub fn walnut_setup(&self) -> Option<String> {
        let numeration = self.numeration();
        if !matches!(numeration.origin(), Origin::Field(d) if *d != 5) {
            return None;
        }
        // A continued fraction that starts [0; 1, c, …] has the denominators of [0; c + 1, …], with a second 1.
        let quotients = (1..=numeration.period()).map(|level| numeration.image(level, 0).len() - 1);
        let first = numeration.short_lengths()[1][0];
        Some(format!("ost {} [0 {first}] [{}];", walnut::name_of(&numeration), joined(quotients, " ")))
    }
}

/// A `context` in which programs may call the automaton of `text`, a file of Walnut's, by this `name`.
///
/// An automaton that lists its digits in place of a numeration reads the `given` one.
///
/// # Errors
/// If `name` is no name, or `text` no automaton or word automaton in one numeration that zeckon has.
pub fn load(context: Context, name: &str, text: &str, given: Option<&DigitSystem>) -> Result<Context> {
    if !name.starts_with(|c: char| c.is_ascii_alphabetic())
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        return Err(Error::syntax(format!("{} is no name of a function", quote(name))));
    }
    let (mut table, mut plain) = (Table::from_walnut(text, given)?, Vec::new());
    let variables: Vec<String> = (1..=table.arity).map(|number| format!("x{number}")).collect();
    if let [(_, one), (_, zero)] = &table.cases[..]
        && *one == 1
        && zero.is_zero()
    {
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

impl crate::context::Library for Loaded {
    fn source(&self, name: &str) -> Option<Result<String>> {
        (name == self.name).then(|| Ok(self.source.clone()))
    }
}
