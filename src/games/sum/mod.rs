//! Sums of games: each turn, a player moves in exactly one part, and the player with no move loses.
//!
//! The Grundy value of a sum is the exclusive or of the values of its parts (Sprague and Grundy). A move wins if it
//! makes that 0.

pub mod verify;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use super::{Game, Grundy, Play};
use crate::{Error, Int, Result, context};

/// A position in a game of normal play. It is displayed as [`parse_sum`](crate::rules::parse_sum) reads it.
#[derive(Clone, Debug)]
pub struct Part {
    game: Arc<dyn Game>,
    piles: Vec<Int>,
}

impl Part {
    /// The position of `game` that has these `piles`.
    pub fn new(game: impl Game + 'static, piles: impl Into<Vec<Int>>) -> Self {
        Self { game: Arc::new(game), piles: piles.into() }
    }

    /// The piles of counters.
    pub fn piles(&self) -> &[Int] {
        &self.piles[..self.game.piles_of_counters().min(self.piles.len())]
    }

    fn with(&self, piles: Vec<Int>) -> Self {
        Self { game: self.game.clone(), piles }
    }

    fn check(&self) -> Result<()> {
        match self.game.play() == Play::default() {
            true => self.game.check(&self.piles),
            false => Err(Error::domain("only games of normal play can be added")),
        }
    }

    /// Refuses a part whose Grundy value would need a table past its limit.
    fn check_table(&self) -> Result<()> {
        if self.game.is_heap() { Ok(()) } else { self.game.position(&self.piles).map(drop) }
    }
}

impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        self.piles == other.piles && self.game.name() == other.game.name()
    }
}

impl Eq for Part {}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.game.spelling(&self.piles))
    }
}

/// A move in a sum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The index of the part that is moved in, from 0.
    pub part: usize,
    /// That part after the move.
    pub to: Part,
}

/// Who wins a sum, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether the player about to move wins.
    pub winning: bool,
    /// The Grundy value of the sum. It is `None` for a single winning game that is too large for its table.
    pub grundy: Option<Int>,
    /// Every winning move, sorted by part and then by piles.
    pub moves: Vec<Move>,
}

/// Solves sums, and keeps its Grundy tables from one to the next.
///
/// ```
/// # use zeckon::games::{Heap, sum::{Part, Solver}, wythoff};
/// let parts = [Part::new(wythoff::Rules::default(), [10.into(), 20.into()]), Part::new(Heap, [7.into()])];
/// let solution = Solver::new().solve(&parts)?;
/// assert_eq!(solution.grundy, Some(27.into()));
/// assert_eq!(solution.moves[0].to.to_string(), "wythoff(10, 12)");
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Default)]
pub struct Solver {
    tables: HashMap<String, Box<dyn Grundy>>,
}

impl Solver {
    /// A solver with empty tables.
    pub fn new() -> Self {
        Self::default()
    }

    /// The verdict on the sum of `parts`, and every winning move.
    ///
    /// Closed forms answer at any size if all parts are losing, or if only one part has moves. Heaps may always have
    /// any size. Other sums cost as much as the Grundy tables for their largest piles.
    ///
    /// # Errors
    /// If a pile or a cap is negative, a table is needed past its limit, or the moves together pass the limit on digits.
    pub fn solve(&mut self, parts: &[Part]) -> Result<Solution> {
        let in_part = |index: usize| move |error: Error| error.within(&format!("part {}", index + 1), false);
        let mut all_losing = true;
        for (index, part) in parts.iter().enumerate() {
            context::check()?;
            part.check().map_err(in_part(index))?;
            all_losing = all_losing && part.game.is_losing(&part.piles).map_err(in_part(index))?;
        }
        if all_losing {
            return Ok(Solution { winning: false, grundy: Some(Int::ZERO), moves: Vec::new() });
        }
        let live = with_moves(parts)?;
        if let [(index, part)] = live[..] {
            let moves = part
                .game
                .solve(&part.piles)?
                .moves
                .into_iter()
                .map(|to| Move { part: index, to: part.with(to) })
                .collect();
            let grundy = part.check_table().is_ok().then(|| self.value(part)).transpose()?;
            return Ok(Solution { winning: true, grundy, moves });
        }

        live.iter().try_for_each(|&(index, part)| part.check_table().map_err(in_part(index)))?;
        let values = live.iter().map(|(_, part)| self.value(part)).collect::<Result<Vec<_>>>()?;
        let total = values.iter().fold(Int::ZERO, |total, value| total ^ value);
        let mut moves = Vec::new();
        for (&(index, part), value) in live.iter().zip(&values).filter(|_| !total.is_zero()) {
            context::check()?;
            let found = self.moves_to_value(part, &(&total ^ value))?;
            moves.extend(found.into_iter().map(|to| Move { part: index, to }));
            context::check_memory((moves.len() as u64).saturating_mul(160), "the winning moves")?;
        }
        Ok(Solution { winning: !total.is_zero(), grundy: Some(total), moves })
    }

    fn table(&mut self, part: &Part) -> &mut dyn Grundy {
        &mut **self.tables.entry(part.game.name()).or_insert_with(|| part.game.table(0))
    }

    fn value(&mut self, part: &Part) -> Result<Int> {
        match part.game.is_heap() {
            true => Ok(part.piles[0].clone()),
            false => self.table(part).at(&*part.game, part.game.position(&part.piles)?).map(Int::from),
        }
    }

    /// The positions of the given Grundy value that one move leads to, sorted by piles.
    fn moves_to_value(&mut self, part: &Part, value: &Int) -> Result<Vec<Part>> {
        if part.game.is_heap() {
            return Ok(Vec::from_iter((*value < part.piles[0]).then(|| part.with(vec![value.clone()]))));
        }
        let (table, small, mut found) = (self.table(part), u32::try_from(value).ok(), Ok(Vec::new()));
        part.game.for_each_move(part.game.position(&part.piles)?, &mut |to| match (
            &mut found,
            table.at(&*part.game, to),
        ) {
            (Ok(all), Ok(own)) => all.extend((Some(own) == small).then(|| part.game.shown(to))),
            (Ok(_), Err(error)) => found = Err(error),
            (Err(_), _) => {}
        })?;
        let found: std::collections::BTreeSet<_> = found?.into_iter().collect();
        Ok(found.into_iter().map(|to| part.with(to.to_ints())).collect())
    }
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.tables.keys()).finish()
    }
}

/// The parts that have a move, with their indices. The others do not affect the game.
fn with_moves(parts: &[Part]) -> Result<Vec<(usize, &Part)>> {
    let live = |(index, part): (usize, &Part)| {
        part.game.has_moves(&part.piles).map(|has| has.then_some((index, &parts[index]))).transpose()
    };
    parts.iter().enumerate().filter_map(live).collect()
}
