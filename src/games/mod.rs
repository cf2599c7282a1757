//! Fibonacci Nim, Wythoff's game and their variants, solved in closed form, and sums of these games.
//!
//! "Winning" and "losing" describe the player about to move. A [`Game`] is its moves. Its Grundy table, its graph, its sums
//! and the checks in [`verify`] are written once for all games, and a game that has closed forms puts those in their place.

#[cfg(feature = "plots")]
mod board;
mod game;
mod graph;
mod heap;
pub mod nim;
mod position;
mod search;
pub mod sum;
pub mod verify;
pub mod wythoff;

#[cfg(feature = "plots")]
pub use board::Board;
pub use game::{Game, Grundy, Play, Solution};
pub use graph::GameGraph;
pub use heap::Heap;
pub use position::Position;
pub(crate) use search::Search;

use crate::{Error, Int, Result};

/// Converts a pile to an index into a table of Grundy values whose largest pile is `limit`.
pub(crate) fn table_index(pile: &Int, limit: usize) -> Result<usize> {
    pile.require_non_negative("a pile")?;
    usize::try_from(pile).ok().filter(|&pile| pile <= limit).ok_or_else(|| {
        let cause = format!("Grundy values are limited to piles of {limit}, but a pile is {}", pile.brief());
        Error::limit(cause)
            .with_hint("the verdict and the winning moves of a single game need no Grundy value")
    })
}
