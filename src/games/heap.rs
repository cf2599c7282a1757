//! One heap of plain Nim.

use super::{Game, Position, Solution};
use crate::{Int, Result};

/// A heap from which a move takes any number.
#[derive(Clone, Copy, Debug)]
pub struct Heap;

impl Game for Heap {
    fn piles(&self) -> usize {
        1
    }

    fn name(&self) -> String {
        "heap".into()
    }

    fn for_each_move(&self, from: Position, visit: &mut dyn FnMut(Position)) -> Result<()> {
        (0..from[0]).for_each(|left| visit(Position::new([left])));
        Ok(())
    }

    fn has_moves(&self, piles: &[Int]) -> Result<bool> {
        self.check(piles).map(|()| !piles[0].is_zero())
    }

    fn solve(&self, piles: &[Int]) -> Result<Solution> {
        let winning = self.has_moves(piles)?;
        Ok(Solution { winning, moves: Vec::from_iter(winning.then(|| vec![Int::ZERO])) })
    }

    fn verify_solution(&self, piles: &[Int], solution: &Solution) -> Result<Option<bool>> {
        Ok(Some(
            solution.moves.iter().all(|to| *to == [0]) && solution.moves.len() == usize::from(piles != [0]),
        ))
    }

    fn is_heap(&self) -> bool {
        true
    }
}
