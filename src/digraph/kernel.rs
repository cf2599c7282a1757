//! Finding kernels: propagation from the sinks, then a search among the vertices that it leaves open.
//!
//! A vertex whose successors are all out of the kernel is in it, and its predecessors are out. No vertex that is left has an arc to
//! or from one that is in, so it remains to find a kernel among those. That is NP-complete, and goes to a SAT solver: ¬u ∨ ¬v for each
//! arc, and "u or a successor" for each vertex. No kernel contains another, so one clause rules out each that has been found. When
//! there are many such clauses, the search splits into the cases with and without some vertex, and each keeps only its own.

use std::time::Duration;

use petgraph::Direction::Incoming;

use super::search::Search;
use super::{Digraph, check_at};
use crate::Result;

impl Digraph {
    /// A kernel, or `None` if there is provably none.
    ///
    /// An acyclic graph has exactly one, which takes linear time and none of the `budget`. In general the
    /// problem is NP-complete, and the search may take `budget`.
    ///
    /// # Errors
    /// [`Limit`](crate::ErrorKind::Limit) if the budget ends before the search does.
    pub fn kernel(&self, budget: Duration) -> Result<Option<Vec<&str>>> {
        self.kernels(budget).next().transpose()
    }

    /// Every kernel, once each, in an order that depends on the graph alone.
    ///
    /// The searches share the `budget`, and time between them does not count. If it ends, the last item is a
    /// [`Limit`](crate::ErrorKind::Limit) error.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use zeckon::digraph::Digraph;
    /// let square: Digraph = "a -> b -> c -> d -> a".parse()?;
    /// let mut kernels = square.kernels(Duration::from_secs(60)).collect::<Result<Vec<_>, _>>()?;
    /// kernels.sort();
    /// assert_eq!(kernels, [["a", "c"], ["b", "d"]]);
    /// # Ok::<(), zeckon::Error>(())
    /// ```
    pub fn kernels(&self, budget: Duration) -> impl Iterator<Item = Result<Vec<&str>>> {
        let mut search = Some(self.propagate().and_then(|settled| Search::new(self, &settled, budget)));
        std::iter::from_fn(move || {
            let found = search.as_mut()?.as_mut().map_err(|error| error.clone()).and_then(Search::advance);
            if !matches!(found, Ok(Some(_))) {
                search = None;
            }
            found.transpose()
        })
    }

    /// For each vertex, whether it is in every kernel or in none, where the sinks alone decide that.
    ///
    /// A vertex whose successors are all out is in, and its predecessors are out. So no open vertex has an
    /// arc to or from one that is in, and the kernels are the vertices that are in, together with a kernel of
    /// the graph on the open ones.
    fn propagate(&self) -> Result<Vec<Option<bool>>> {
        let mut settled = vec![None; self.vertex_count()];
        let mut not_out = vec![0u32; self.vertex_count()];
        self.links().for_each(|(from, _)| not_out[from.index()] += 1);
        let mut ready: Vec<_> = self.graph.node_indices().filter(|v| not_out[v.index()] == 0).collect();
        while let Some(member) = ready.pop() {
            settled[member.index()] = Some(true);
            for absorbed in self.graph.neighbors_directed(member, Incoming) {
                if settled[absorbed.index()].replace(false).is_some() {
                    continue;
                }
                check_at(absorbed.index())?;
                for earlier in self.graph.neighbors_directed(absorbed, Incoming) {
                    not_out[earlier.index()] -= 1;
                    if not_out[earlier.index()] == 0 {
                        ready.push(earlier);
                    }
                }
            }
        }
        Ok(settled)
    }
}
