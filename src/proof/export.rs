//! Writes an automaton for Graphviz and for Walnut.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Write};

use super::Automaton;
use crate::context;
use crate::logic::walnut;
use crate::numeration::Origin;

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
