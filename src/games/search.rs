//! Grundy values from the moves alone.

use rustc_hash::FxHashMap;

use super::{Game, Grundy, Position, Solution};
use crate::{Error, Result, context};

const UNKNOWN: u32 = u32::MAX;
/// The mark of a position on the path of the search.
const OPEN: u32 = u32::MAX - 1;
const MOST_ON_BOARD: u64 = 1 << 27;
const MOST_OTHERS: usize = 1 << 23;

/// A depth-first search, which needs no order of the positions and notices a cycle.
pub(crate) struct Search {
    /// The values of the positions whose piles are all below `side`, and of the others.
    board: Vec<u32>,
    side: u32,
    others: FxHashMap<Position, u32>,
}

impl Search {
    pub fn new(piles: usize, size: u32) -> Self {
        let cells = (u64::from(size) + 1).saturating_pow(piles as u32);
        let fits = cells <= MOST_ON_BOARD && context::check_memory(4 * cells, "a table").is_ok();
        let (cells, side) = if fits { (cells, size + 1) } else { (0, 0) };
        Self { board: vec![UNKNOWN; cells as usize], side, others: FxHashMap::default() }
    }

    #[inline]
    fn index(&self, position: Position) -> Option<usize> {
        position.iter().try_fold(0, |index, &pile| {
            (pile < self.side).then(|| index * self.side as usize + pile as usize)
        })
    }

    #[inline]
    fn get(&self, position: Position) -> u32 {
        self.index(position)
            .map_or_else(|| self.others.get(&position).copied().unwrap_or(UNKNOWN), |index| self.board[index])
    }

    fn set(&mut self, position: Position, value: u32) {
        match self.index(position) {
            Some(index) => self.board[index] = value,
            None => _ = self.others.insert(position, value),
        }
    }

    /// Those of `positions` that lose.
    pub fn zeros<G: Game + ?Sized>(
        &mut self,
        game: &G,
        positions: impl IntoIterator<Item = Position>,
    ) -> Result<Vec<Position>> {
        let zero =
            |position| self.value(game, position).map(|value| (value == 0).then_some(position)).transpose();
        positions.into_iter().filter_map(zero).collect()
    }

    /// The verdict, and the winning moves in dictionary order.
    pub fn solve<G: Game + ?Sized>(&mut self, game: &G, from: Position) -> Result<Solution> {
        let (winning, mut moves) = (self.value(game, from)? != 0, game.moves(from)?);
        moves.sort_unstable();
        let moves = self.zeros(game, moves.into_iter().filter(|_| winning))?;
        Ok(Solution { winning, moves: moves.into_iter().map(Position::to_ints).collect() })
    }

    fn value<G: Game + ?Sized>(&mut self, game: &G, position: Position) -> Result<u32> {
        let mut waiting = vec![position];
        let outcome = self.search(game, &mut waiting);
        // The table stays usable after an error.
        for position in waiting {
            if self.get(position) == OPEN {
                self.set(position, UNKNOWN);
            }
        }
        outcome.map(|()| self.get(position))
    }

    fn search<G: Game + ?Sized>(&mut self, game: &G, waiting: &mut Vec<Position>) -> Result<()> {
        let (play, start, mut values) = (game.play(), waiting[0], Vec::new());
        while let Some(&from) = waiting.last() {
            if self.get(from) < OPEN {
                waiting.pop();
                continue;
            }
            context::check()?;
            context::check_memory(
                48 * self.others.len() as u64 + 16 * waiting.len() as u64,
                "the table of Grundy values",
            )?;
            if self.others.len() > MOST_OTHERS {
                let start = Position::tuple(&start.to_ints());
                return Err(Error::limit(format!(
                    "the search from {start} passes the limit of {MOST_OTHERS} positions"
                )));
            }
            self.set(from, OPEN);
            let (before, mut repeated) = (waiting.len(), None);
            values.clear();
            let mut visit = |to: Position| match self.get(to) {
                UNKNOWN => waiting.push(to),
                OPEN => repeated = Some(to),
                value => values.push(value),
            };
            match play.block {
                0 => game.for_each_move(from, &mut visit)?,
                _ => game.moves(from)?.into_iter().for_each(visit),
            }
            repeated.map_or(Ok(()), |position| Err(Position::endless(&position.to_ints())))?;
            // The least go first, since their values are then known when the others need them.
            waiting[before..].sort_unstable_by(|a, b| b.cmp(a));
            if waiting.len() == before {
                self.set(from, play.grundy(&values));
            }
        }
        Ok(())
    }
}

impl Grundy for Search {
    fn at(&mut self, game: &dyn Game, position: Position) -> Result<u32> {
        self.value(game, position)
    }
}
