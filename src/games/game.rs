//! What a game is.

use std::fmt::Debug;

use rustc_hash::FxHashSet;

use super::{Position, Search};
use crate::digraph::Digraph;
use crate::{Error, Int, Result, context};

/// Who wins at the end, and what the other player may forbid. The default is normal play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Play {
    /// Whether a player with no move wins.
    pub misere: bool,
    /// Before each move, the other player may forbid up to this many of the positions that it could reach.
    pub block: u32,
}

impl Play {
    /// The Grundy value of a position whose moves lead to these `values`.
    ///
    /// It is the least that at most `block` moves lead to. In misère play it is 0 only if some move leads to another value.
    /// So the zeros are the losing positions, but only the values of normal play add up over a sum of games.
    pub fn grundy(self, values: &[u32]) -> u32 {
        let mut counts = vec![0_u32; values.len() + 2];
        for &value in values {
            counts[(value as usize).min(values.len() + 1)] += 1;
        }
        let least = usize::from(self.misere && counts[0] as usize == values.len());
        (least..counts.len()).find(|&value| counts[value] <= self.block).unwrap_or(counts.len()) as u32
    }
}

/// Who wins a position, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether the player about to move wins. In misère play, that may be with no move.
    pub winning: bool,
    /// The piles that each winning move leaves, in dictionary order.
    pub moves: Vec<Vec<Int>>,
}

/// The Grundy values of one game, in a table that grows to hold the positions that are asked for.
pub trait Grundy: Send {
    /// The value of a `position` of the `game` that made this table.
    ///
    /// # Errors
    /// If the table would pass a limit, or the game need not end.
    fn at(&mut self, game: &dyn Game, position: Position) -> Result<u32>;
}

/// An impartial game on one to three piles. Only its moves must be given.
///
/// Each method that returns a `Result` fails if a pile is negative, the work passes a limit, or the rule of the game fails.
///
/// ```
/// # use zeckon::games::{Game, Position};
/// #[derive(Debug)]
/// struct OneOrTwo;
/// impl Game for OneOrTwo {
///     fn piles(&self) -> usize { 1 }
///     fn name(&self) -> String { "one_or_two".into() }
///     fn for_each_move(&self, from: Position, visit: &mut dyn FnMut(Position)) -> zeckon::Result<()> {
///         (1..=from[0].min(2)).for_each(|take| visit(Position::new([from[0] - take])));
///         Ok(())
///     }
/// }
/// assert_eq!(OneOrTwo.solve(&[10.into()])?.moves, [[9]]);
/// # Ok::<(), zeckon::Error>(())
/// ```
#[allow(clippy::missing_errors_doc)]
pub trait Game: Debug + Send + Sync {
    /// How many piles a position has.
    fn piles(&self) -> usize;

    /// A name that no other game has. Parts of a sum with one name share a table.
    fn name(&self) -> String;

    /// Visits each position that one move leads to.
    fn for_each_move(&self, from: Position, visit: &mut dyn FnMut(Position)) -> Result<()>;

    /// Whether [`Self::for_each_move`] may visit a position twice.
    fn repeats_moves(&self) -> bool {
        false
    }

    /// How it is played.
    fn play(&self) -> Play {
        Play::default()
    }

    /// A heading for its board.
    fn title(&self) -> String {
        self.name()
    }

    /// A position as a part of a sum.
    fn spelling(&self, piles: &[Int]) -> String {
        format!("{}({})", self.name(), piles.iter().map(Int::to_string).collect::<Vec<_>>().join(", "))
    }

    /// How many of the piles hold counters. The others are a state, such as a cap.
    fn piles_of_counters(&self) -> usize {
        self.piles()
    }

    /// The one position that stands for all with the same moves as this.
    fn canonical(&self, position: Position) -> Position {
        position
    }

    /// A position as an answer shows it. Where the order of the piles does not matter, they ascend.
    fn shown(&self, position: Position) -> Position {
        position
    }

    /// Refuses piles that are no position.
    fn check(&self, piles: &[Int]) -> Result<()> {
        if piles.len() != self.piles() {
            return Err(Error::domain(format!(
                "this game has {}, not {}",
                ["no piles", "one pile", "two piles", "three piles"][self.piles()],
                piles.len()
            )));
        }
        piles.iter().try_for_each(|pile| pile.require_non_negative("a pile"))
    }

    /// The piles as a position, unless they are past the limit of a table.
    fn position(&self, piles: &[Int]) -> Result<Position> {
        Position::of(piles)
    }

    /// The positions that one move leads to, each once.
    fn moves(&self, from: Position) -> Result<Vec<Position>> {
        let (mut moves, mut seen, repeats) = (Vec::new(), FxHashSet::default(), self.repeats_moves());
        self.for_each_move(from, &mut |to| moves.extend((!repeats || seen.insert(to)).then_some(to)))?;
        Ok(moves)
    }

    /// Whether there is a move.
    fn has_moves(&self, piles: &[Int]) -> Result<bool> {
        self.position(piles).map_or(Ok(true), |from| Ok(!self.moves(from)?.is_empty()))
    }

    /// How many moves the positions with piles up to `size` have. None may lead to a larger pile.
    fn count_moves(&self, size: u32) -> Result<f64> {
        Position::all(self.piles(), size).try_fold(0.0, |count, from| {
            context::check().and_then(|()| Digraph::check_size(0.0, count))?;
            let moves = self.moves(from)?;
            match moves.iter().find(|to| to.largest() > size) {
                Some(to) => Err(Error::domain(format!(
                    "the move from {from} to {to} leaves the board, so its graph would have another kernel"
                ))),
                None => Ok(count + moves.len() as f64),
            }
        })
    }

    /// An empty table, which is likely to be asked about piles up to `size`.
    fn table(&self, size: u32) -> Box<dyn Grundy> {
        Box::new(Search::new(self.piles(), size))
    }

    /// The losing positions with no pile above `size`, in dictionary order.
    fn losing_positions(&self, size: u32) -> Result<Vec<Position>> {
        Search::new(self.piles(), size).zeros(self, Position::all(self.piles(), size))
    }

    /// The verdict, and every winning move.
    fn solve(&self, piles: &[Int]) -> Result<Solution> {
        let from = self.check(piles).and_then(|()| self.position(piles))?;
        Search::new(self.piles(), 0).solve(self, from)
    }

    /// Whether the player about to move loses.
    fn is_losing(&self, piles: &[Int]) -> Result<bool> {
        self.solve(piles).map(|solution| !solution.winning)
    }

    /// Checks a `solution` by a second method, if there is one at this size.
    fn verify_solution(&self, _piles: &[Int], _solution: &Solution) -> Result<Option<bool>> {
        Ok(None)
    }

    /// Whether the position is a heap of plain Nim, whose Grundy value is its size and needs no table.
    fn is_heap(&self) -> bool {
        false
    }
}
