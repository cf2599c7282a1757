//! The graph of a game, generated as it is read.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Game, Position};
use crate::digraph::Digraph;
use crate::{Error, Result, context};

/// The positions of a game up to some size, and the moves between them. No arc is stored.
///
/// The vertex `3_5` has piles of 3 and 5, and in a take-away game `11_7` has a pile of 11 and a cap of 7.
///
/// Its kernel is the set of losing positions. In misère play, each position with no move has an arc to [`Position::END`].
#[derive(Clone, Debug)]
pub struct GameGraph {
    game: Arc<dyn Game>,
    size: u32,
}

impl GameGraph {
    /// The graph of every position with piles from 0 to `size`.
    ///
    /// # Errors
    /// If it would pass the limit on arcs, a move leaves the board, or moves may be blocked.
    pub fn new(game: impl Game + 'static, size: usize) -> Result<Self> {
        if game.play().block > 0 {
            return Err(Error::domain("the losing positions of a game with blocking are no kernel"));
        }
        Digraph::check_size((size as f64 + 1.0).powi(game.piles() as i32), 0.0)?;
        Digraph::check_size(0.0, game.count_moves(size as u32)?)?;
        Ok(Self { game: Arc::new(game), size: size as u32 })
    }

    /// The vertices, in ascending order. [`Position::END`] comes last.
    pub fn vertices(&self) -> impl Iterator<Item = Position> + '_ {
        let own = Position::all(self.game.piles(), self.size)
            .filter(|&position| self.game.canonical(position) == position);
        own.chain(self.game.play().misere.then_some(Position::END))
    }

    /// The arcs, grouped by the vertex that they leave. Those of the first vertex come last.
    ///
    /// An error takes the place of the arcs of a vertex whose moves cannot be listed, as when the work is stopped.
    pub fn arcs(&self) -> impl Iterator<Item = Result<(Position, Position)>> + '_ {
        let sources = self.vertices().skip(1).chain(self.vertices().take(1));
        sources.flat_map(|from| {
            let (moves, error) =
                self.moves(from).map_or_else(|error| (Vec::new(), Some(error)), |all| (all, None));
            moves.into_iter().map(move |to| Ok((from, to))).chain(error.map(Err))
        })
    }

    fn moves(&self, from: Position) -> Result<Vec<Position>> {
        context::check()?;
        if from == Position::END {
            return Ok(Vec::new());
        }
        let mut moves = self.game.moves(from)?;
        moves.iter_mut().for_each(|to| *to = self.game.canonical(*to));
        moves.extend((moves.is_empty() && self.game.play().misere).then_some(Position::END));
        Ok(moves)
    }

    fn kernel(&self) -> Result<FxHashSet<Position>> {
        Ok(self.game.losing_positions(self.size)?.into_iter().chain([Position::END]).collect())
    }

    fn is_kernel(&self, set: &FxHashSet<Position>) -> Result<bool> {
        self.vertices().try_fold(true, |so_far, from| {
            Ok(so_far && set.contains(&from) != self.moves(from)?.iter().any(|to| set.contains(to)))
        })
    }

    /// Whether the player about to move loses, for each of the [vertices](Self::vertices).
    ///
    /// # Errors
    /// As [`Game::losing_positions`].
    pub fn losing(&self) -> Result<Vec<bool>> {
        let losing = self.kernel()?;
        Ok(self.vertices().map(|vertex| losing.contains(&vertex)).collect())
    }

    /// Checks that the losing positions are a kernel. Takes O(arcs) time.
    ///
    /// # Errors
    /// As [`Game::losing_positions`].
    pub fn verify(&self) -> Result<bool> {
        self.is_kernel(&self.kernel()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::{nim, wythoff};
    use crate::{Context, ErrorKind};

    #[test]
    fn one_wrong_verdict_fails_the_check() {
        let misere = wythoff::Rules::default().misere();
        for graph in [GameGraph::new(nim::Rules::default(), 7).unwrap(), GameGraph::new(misere, 6).unwrap()] {
            assert!(graph.verify().unwrap());
            for wrong in graph.vertices() {
                assert!(
                    !graph.is_kernel(&(&graph.kernel().unwrap() ^ &[wrong].into_iter().collect())).unwrap()
                );
            }
        }
    }

    #[test]
    fn stopped_work_does_not_look_like_a_lack_of_arcs() {
        let (graph, context) = (GameGraph::new(wythoff::Rules::default(), 6).unwrap(), Context::new());
        let arcs = context.run(|| graph.arcs().inspect(|_| context.cancel()).collect::<Result<Vec<_>>>());
        assert_eq!(arcs.unwrap_err().kind(), ErrorKind::Cancelled);
    }
}
