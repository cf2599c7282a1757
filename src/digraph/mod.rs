//! Directed graphs: their kernels, Grundy values and optimal sets, and the files that hold them.
//!
//! An arc u → v is a move from u to v. A *kernel* is a set of vertices with no arc inside it, and with an arc
//! into it from every other vertex. The losing positions of a game are the kernel of its graph.
//!
//! ```
//! # use std::time::Duration;
//! # use zeckon::digraph::Digraph;
//! let graph: Digraph = "a -> b -> c".parse()?;
//! assert_eq!(graph.kernel(Duration::MAX)?, Some(vec!["a", "c"]));
//! assert!(!graph.check(&["b"])?.is_kernel());
//! # Ok::<(), zeckon::Error>(())
//! ```

mod check;
mod format;
mod grundy;
mod kernel;
mod optimal;
mod search;
pub mod verify;

use std::str::FromStr;

pub use check::Check;
pub use format::{Columns, Delimiter, Format, Listing, ReadOptions, parse_names, quote_name};
use indexmap::IndexSet;
pub use optimal::{BestSet, Goal};
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxBuildHasher;

use crate::error::quote;
use crate::{Error, Result, context};

/// The most vertices, and the most arcs, that a graph may have. It keeps every index within 32 bits.
const MAX_SIZE: usize = 100_000_000;

/// A loop over vertices or arcs checks for cancellation once in this many.
const CHECK_EVERY: usize = 1 << 16;

/// A vertex's place in the order of first appearance.
pub(crate) type Vertex = NodeIndex<u32>;

/// A directed graph whose vertices have names. Self-loops and repeated arcs are allowed.
///
/// Vertices keep the order in which they first appeared, and every answer lists them in it. `FromStr` reads
/// an edge list or Graphviz DOT, [`ReadOptions`] reads other formats too, and `Display` writes an edge list.
#[derive(Clone, Debug, Default)]
pub struct Digraph {
    /// Vertex i has name i.
    names: IndexSet<Box<str>, FxBuildHasher>,
    graph: DiGraph<(), (), u32>,
}

impl Digraph {
    /// A graph with no vertices.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a vertex, unless there is one of that name.
    ///
    /// # Errors
    /// If the name is empty or holds a control character other than a tab or a line break, or if the graph
    /// is past its limit.
    pub fn add_vertex(&mut self, name: &str) -> Result<()> {
        self.insert(name).map(drop)
    }

    /// Adds the arc `from` → `to`, and whichever of its ends is new.
    ///
    /// # Errors
    /// As [`Self::add_vertex`].
    pub fn add_arc(&mut self, from: &str, to: &str) -> Result<()> {
        let (from, to) = (self.insert(from)?, self.insert(to)?);
        self.link(from, to)
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> usize {
        self.graph.node_count()
    }

    /// The number of arcs, repeats included.
    pub fn arc_count(&self) -> usize {
        self.graph.edge_count()
    }

    /// The vertices, in order of first appearance.
    pub fn vertices(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(AsRef::as_ref)
    }

    /// The arcs, in the order in which they were added.
    pub fn arcs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.links().map(|(from, to)| (self.name(from), self.name(to)))
    }

    /// Turns every arc round. The kernels become the stable extensions of the argumentation framework whose
    /// attacks were the arcs.
    pub fn reverse(&mut self) {
        self.graph.reverse();
    }

    /// Adds the reverse of every arc. The kernels become the maximal independent sets.
    ///
    /// # Errors
    /// If the graph would pass its limit.
    pub fn make_undirected(&mut self) -> Result<()> {
        let arcs: Vec<_> = self.links().filter(|(from, to)| from != to).collect();
        arcs.into_iter().try_for_each(|(from, to)| self.link(to, from))
    }

    /// Refuses a graph of this size. Builders call it with an estimate before they start.
    pub(crate) fn check_size(vertices: f64, arcs: f64) -> Result<()> {
        for (count, what) in [(vertices, "vertices"), (arcs, "arcs")] {
            if count > MAX_SIZE as f64 {
                return Err(Error::limit(format!("the graph would pass the limit of {MAX_SIZE} {what}")));
            }
        }
        Ok(())
    }

    /// The vertex of this name, which is added if it is new.
    pub(crate) fn insert(&mut self, name: &str) -> Result<Vertex> {
        if let Some(vertex) = self.find(name) {
            return Ok(vertex);
        }
        if name.is_empty() {
            return Err(Error::syntax("the name of a vertex cannot be empty"));
        }
        // Neither a terminal nor an SVG file can take these as text, however they are quoted.
        if name.contains(|c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r')) {
            return Err(Error::syntax(format!("the name {} holds a control character", quote(name))));
        }
        Self::check_size(self.vertex_count() as f64 + 1.0, 0.0)?;
        check_at(self.vertex_count())?;
        self.names.insert(name.into());
        Ok(self.graph.add_node(()))
    }

    /// Adds an arc between two vertices of this graph.
    pub(crate) fn link(&mut self, from: Vertex, to: Vertex) -> Result<()> {
        Self::check_size(0.0, self.arc_count() as f64 + 1.0)?;
        check_at(self.arc_count())?;
        self.graph.add_edge(from, to, ());
        Ok(())
    }

    /// Adds an arc and, if `both_ways` and it is no loop, its reverse.
    fn join(&mut self, from: Vertex, to: Vertex, both_ways: bool) -> Result<()> {
        self.link(from, to)?;
        if both_ways && from != to { self.link(to, from) } else { Ok(()) }
    }

    fn find(&self, name: &str) -> Option<Vertex> {
        self.names.get_index_of(name).map(Vertex::new)
    }

    fn name(&self, vertex: Vertex) -> &str {
        &self.names[vertex.index()]
    }

    fn links(&self) -> impl Iterator<Item = (Vertex, Vertex)> + Clone {
        self.graph.raw_edges().iter().map(|arc| (arc.source(), arc.target()))
    }

    fn numbered_arcs(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.links().map(|(from, to)| (from.index(), to.index()))
    }

    /// For each vertex, whether `set` names it.
    fn membership(&self, set: &[impl AsRef<str>]) -> Result<Vec<bool>> {
        let mut member = vec![false; self.vertex_count()];
        for name in set.iter().map(AsRef::as_ref) {
            let unknown = || Error::domain(format!("the graph has no vertex {}", quote(name)));
            member[self.names.get_index_of(name).ok_or_else(unknown)?] = true;
        }
        Ok(member)
    }
}

/// Checks for cancellation at some steps of a long loop.
fn check_at(step: usize) -> Result<()> {
    if step % CHECK_EVERY == CHECK_EVERY - 1 { context::check() } else { Ok(()) }
}

impl FromStr for Digraph {
    type Err = Error;

    /// Reads Graphviz DOT if the text opens as DOT does, and an edge list otherwise.
    fn from_str(text: &str) -> Result<Self> {
        ReadOptions::default().read(text).map(|(graph, _)| graph)
    }
}
