//! Checks answers about any game against its moves. Each function returns whether the answer is right.

use rustc_hash::FxHashSet;

use super::{Game, Grundy, Position};
use crate::{Int, Result, context};

/// Checks a Grundy `value`: it follows from the values after each move, and it is 0 exactly if the game says "lose".
///
/// # Errors
/// As [`Grundy::at`] on the `table`, which must be for the same game.
pub fn grundy(game: &dyn Game, table: &mut dyn Grundy, piles: &[Int], value: u32) -> Result<bool> {
    let from = game.position(piles)?;
    table.at(game, from)?;
    let values = game.moves(from)?.into_iter().map(|to| table.at(game, to)).collect::<Result<Vec<_>>>()?;
    Ok(value == game.play().grundy(&values) && (value == 0) == game.is_losing(piles)?)
}

/// Checks that `losing` lists the losing positions with piles up to `size`, in dictionary order: each position must be in the
/// list just if the moves from it say so. The game itself is asked about any position off the board.
///
/// # Errors
/// If the moves cannot be listed, or the work is stopped.
pub fn losing_positions(game: &dyn Game, size: u32, losing: &[Position]) -> Result<bool> {
    let members: FxHashSet<_> = losing.iter().copied().collect();
    let mut table = game.table(0);
    for from in Position::all(game.piles(), size) {
        context::check()?;
        let value = |to: Position| {
            if to.largest() > size { table.at(game, to) } else { Ok((!members.contains(&to)).into()) }
        };
        let values = game.moves(from)?.into_iter().map(value).collect::<Result<Vec<_>>>()?;
        if members.contains(&from) != (game.play().grundy(&values) == 0) {
            return Ok(false);
        }
    }
    Ok(losing.is_sorted_by(|a, b| a < b) && losing.iter().all(|position| position.largest() <= size))
}
