//! The graph of a game, generated as it is read.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Game, Position, verify};
use crate::digraph::Digraph;
use crate::{Error, Result};

/// The positions of a game up to some size, and the moves between them. No arc is stored.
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
    pub fn arcs(&self) -> impl Iterator<Item = (Position, Position)> + '_ {
        let sources = self.vertices().skip(1).chain(self.vertices().take(1));
        sources.flat_map(|from| self.moves(from).into_iter().map(move |to| (from, to)))
    }

    fn moves(&self, from: Position) -> Vec<Position> {
        // The game has listed these moves before, or has counted them by a formula.
        let Some(Ok(mut moves)) = (from != Position::END).then(|| self.game.moves(from)) else {
            return Vec::new();
        };
        moves.iter_mut().for_each(|to| *to = self.game.canonical(*to));
        moves.extend((moves.is_empty() && self.game.play().misere).then_some(Position::END));
        moves
    }

    /// Whether the player about to move loses, for each of the [vertices](Self::vertices).
    ///
    /// # Errors
    /// As [`Game::losing_positions`].
    pub fn losing(&self) -> Result<Vec<bool>> {
        let losing: FxHashSet<_> =
            self.game.losing_positions(self.size)?.into_iter().chain([Position::END]).collect();
        Ok(self.vertices().map(|vertex| losing.contains(&vertex)).collect())
    }

    /// Checks that the losing positions are a kernel. Takes O(arcs) time.
    ///
    /// # Errors
    /// As [`Game::losing_positions`].
    pub fn verify(&self) -> Result<bool> {
        verify::losing_positions(&*self.game, self.size, &self.game.losing_positions(self.size)?)
    }
}
