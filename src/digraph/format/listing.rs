//! Writing a graph as an edge list or as DOT.

use std::fmt;

use super::edge_list::{are_titles, is_number, may_be_an_arc, quoted};
use super::quote_name;
use crate::Result;
use crate::digraph::Digraph;

/// A graph whose arcs are produced while it is written, so that only its names are in memory.
///
/// `Display` gives an edge list that reads back with the same vertices and arcs, in the same order. It stops early
/// only if its writer fails.
///
/// ```
/// # use zeckon::digraph::Listing;
/// let path = Listing::new(vec!["a", "b", "c d"], || (0..2).map(|v| (v, v + 1)));
/// assert_eq!(path.to_string(), "a b\nb \"c d\"\n");
/// ```
#[derive(Clone, Debug)]
pub struct Listing<'a, A> {
    names: Vec<&'a str>,
    arcs: A,
}

impl<'a, A: Fn() -> I, I: Iterator<Item = (usize, usize)>> Listing<'a, A> {
    /// `arcs` gives each arc as two positions in `names`. Writing panics if a position is out of range.
    pub fn new(names: Vec<&'a str>, arcs: A) -> Self {
        Self { names, arcs }
    }

    /// The graph in Graphviz DOT. A vertex whose flag in `marked` is set is filled and has a double ring.
    pub fn dot(self, marked: Vec<bool>) -> impl fmt::Display {
        Dot { graph: self, marked }
    }
}

impl<A: Fn() -> I, I: Iterator<Item = (usize, usize)>> fmt::Display for Listing<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.names.iter().map(|name| quote_name(name)).collect();
        let (mut unseen, mut is_first) = (0, true);
        // A number on the first line could be taken for a count.
        let is_count = |vertex: usize| is_number(self.names[vertex]) && self.names[vertex] != "0";
        let write_alone = |f: &mut fmt::Formatter, vertex: usize| match (vertex == 0 && is_count(0))
            || may_be_an_arc(self.names[vertex])
        {
            true => writeln!(f, "{}", quoted(self.names[vertex])),
            false => writeln!(f, "{}", names[vertex]),
        };
        for (from, to) in (self.arcs)() {
            let between = if std::mem::take(&mut is_first)
                && (are_titles(self.names[from], self.names[to], self.names.iter().copied())
                    || (is_count(from) && is_count(to)))
            {
                " -> "
            } else {
                " "
            };
            // A vertex gets a line of its own only if this arc would introduce a later one before it.
            let first_introduced = if to == from + 1 { from } else { from.max(to) };
            (unseen..first_introduced).try_for_each(|vertex| write_alone(f, vertex))?;
            unseen = unseen.max(from.max(to) + 1);
            [&names[from], between, &names[to], "\n"].into_iter().try_for_each(|part| f.write_str(part))?;
        }
        (unseen..names.len()).try_for_each(|vertex| write_alone(f, vertex))
    }
}

struct Dot<'a, A> {
    graph: Listing<'a, A>,
    marked: Vec<bool>,
}

impl<A: Fn() -> I, I: Iterator<Item = (usize, usize)>> fmt::Display for Dot<'_, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |name: &&str| format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""));
        let names: Vec<_> = self.graph.names.iter().map(quoted).collect();
        writeln!(f, "digraph {{")?;
        for (place, name) in names.iter().enumerate() {
            write!(f, "  {name}")?;
            // Graphviz would draw `&lt;` as `<`, and takes a name that starts with `%` for one of its own.
            if name.contains(['&', '%']) {
                write!(f, " [label={}]", name.replace('&', "&amp;"))?;
            }
            let marked = self.marked.get(place) == Some(&true);
            writeln!(f, "{};", if marked { " [style=filled, fillcolor=gold, peripheries=2]" } else { "" })?;
        }
        for (from, to) in (self.graph.arcs)() {
            writeln!(f, "  {} -> {};", names[from], names[to])?;
        }
        writeln!(f, "}}")
    }
}

impl Digraph {
    /// The graph in Graphviz DOT, with the vertices of `marked` filled and doubly ringed.
    ///
    /// It reads back as the same graph, and Graphviz draws each name as plain text.
    ///
    /// # Errors
    /// If `marked` names a vertex that the graph does not have.
    pub fn dot<S: AsRef<str>>(&self, marked: &[S]) -> Result<impl fmt::Display + use<'_, S>> {
        Ok(Listing::new(self.vertices().collect(), || self.numbered_arcs()).dot(self.membership(marked)?))
    }
}

impl fmt::Display for Digraph {
    /// Writes an edge list that reads back with the same vertices and arcs, in the same order.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Listing::new(self.vertices().collect(), || self.numbered_arcs()).fmt(f)
    }
}
