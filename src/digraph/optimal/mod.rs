//! Largest independent, smallest dominating and smallest absorbing sets.
//!
//! There are two problems: [`independent`] sets, and set [`cover`], to which the other two goals translate. Each
//! supplies its reductions, bounds and branching rule as a [`Problem`](problem::Problem). The rest is shared:
//! [`schedule`] shares the time between a local search, the [`sweep`] for narrow graphs, and the
//! branch and bound in [`search`].
//!
//! | Step | Independent set | Set cover |
//! |---|---|---|
//! | Reductions | Degrees 0 to 2, with folding; unconfined vertices; crowns from the linear relaxation | An element in one set only; a set inside another; an element that is covered whenever another is |
//! | Bound | A partition into cliques, with unit propagation; the linear relaxation, by a matching | The Lagrangian relaxation, in exact integers; it also settles sets by their reduced cost |
//! | Branch | On a vertex of highest degree; in a dense graph, on the vertices that the cliques leave over | On a large set whose reduced cost is near zero |
//!
//! The last tenth of the time, or all that is left if nothing can be searched, goes to a better set and a tighter bound.

mod clock;
mod cover;
mod graph;
mod independent;
mod problem;
mod schedule;
mod search;
mod sweep;
#[cfg(test)]
mod tests;

use std::time::Duration;

use super::{Digraph, Vertex};
use crate::Result;

/// The kind of set that [`Digraph::best_set`] looks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// A largest set with no arc inside it. A vertex with a self-loop is never a member.
    Independent,
    /// A smallest set with an arc to every other vertex.
    Dominating,
    /// A smallest set with an arc from every other vertex.
    Absorbing,
}

/// The best set that a search found, and how far from optimal it can be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BestSet<'a> {
    /// The members, in the graph's order.
    pub set: Vec<&'a str>,
    /// No independent set is larger than this, or no dominating or absorbing set is smaller. It is proved.
    pub bound: usize,
}

impl BestSet<'_> {
    /// Whether the set is proved to be optimal.
    pub fn is_optimal(&self) -> bool {
        self.set.len() == self.bound
    }
}

impl Digraph {
    /// An optimal set or, if the `budget` ends first, the best set so far with a proved bound.
    ///
    /// The three problems are NP-hard. A forest takes about linear time, and so does a long graph of small width.
    ///
    /// # Errors
    /// If the current [`Context`](crate::Context) is cancelled or its own time is up.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use zeckon::digraph::{Digraph, Goal};
    /// let graph: Digraph = "a -> b \n a -> c \n c -> d".parse()?;
    /// let best = graph.best_set(Goal::Dominating, Duration::from_secs(60))?;
    /// assert!(best.is_optimal() && best.set.len() == 2);
    /// # Ok::<(), zeckon::Error>(())
    /// ```
    pub fn best_set(&self, goal: Goal, budget: Duration) -> Result<BestSet<'_>> {
        let clock = clock::Clock::new(budget);
        let count = self.vertex_count();
        let arcs = self.numbered_arcs();
        let (mut members, bound) = match goal {
            Goal::Independent => schedule::solve(independent::instance(count, arcs), clock),
            Goal::Dominating => schedule::solve(cover::domination(count, arcs), clock),
            Goal::Absorbing => schedule::solve(cover::domination(count, arcs.map(|(u, v)| (v, u))), clock),
        }?;
        members.sort_unstable();
        Ok(BestSet { set: members.into_iter().map(|member| self.name(Vertex::new(member))).collect(), bound })
    }
}
