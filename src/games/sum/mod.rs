//! Sums of games: each turn, a player moves in exactly one part, and the player with no move loses.
//!
//! The Grundy value of a sum is the exclusive or of the values of its parts (Sprague and Grundy). A move wins if it
//! makes that 0.

mod parse;
pub mod verify;

use std::fmt;

pub use parse::parse;

use super::nim::{self, Cap};
use super::wythoff;
use crate::{Error, Int, Result, context};

/// A position in one of the games that can be added. It is displayed as [`parse`] reads it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// A pile of Fibonacci Nim, and its cap. Only moves in this part change the cap.
    Nim(Int, Cap),
    /// The two piles of Wythoff's game.
    Wythoff(Int, Int),
    /// A heap of plain Nim, from which a move takes any number.
    Heap(Int),
}

impl Part {
    /// The one or two piles.
    pub fn piles(&self) -> Vec<&Int> {
        match self {
            Self::Nim(pile, _) | Self::Heap(pile) => vec![pile],
            Self::Wythoff(x, y) => vec![x, y],
        }
    }

    fn check(&self) -> Result<()> {
        self.piles().into_iter().try_for_each(|pile| pile.require_non_negative("a pile"))?;
        match self {
            Self::Nim(_, cap) => cap.check(),
            Self::Wythoff(..) | Self::Heap(_) => Ok(()),
        }
    }

    fn has_moves(&self) -> bool {
        match self {
            Self::Nim(pile, cap) => !cap.most(pile).is_zero(),
            Self::Wythoff(x, y) => !(x.is_zero() && y.is_zero()),
            Self::Heap(size) => !size.is_zero(),
        }
    }

    /// Refuses a part whose Grundy value would need a table past its limit.
    fn check_table(&self) -> Result<()> {
        match self {
            Self::Nim(pile, _) => super::table_index(pile, nim::GrundyTable::MAX_PILE).map(drop),
            Self::Wythoff(x, y) => super::table_index(x.max(y), wythoff::GrundyTable::MAX_PILE).map(drop),
            Self::Heap(_) => Ok(()),
        }
    }

    /// Whether this game alone is losing, by its closed form.
    fn is_losing(&self) -> Result<bool> {
        match self {
            Self::Nim(pile, cap) => Ok(nim::Rules::default().smallest_winning_move(pile, cap)?.is_none()),
            Self::Wythoff(x, y) => wythoff::Rules::default().is_losing(x, y),
            Self::Heap(size) => Ok(size.is_zero()),
        }
    }

    /// What each winning move of this game alone leaves, by its closed form, sorted by piles.
    fn winning_moves(&self) -> Result<Vec<Self>> {
        Ok(match self {
            Self::Nim(pile, cap) => {
                let takes = nim::Rules::default().winning_moves(pile, cap)?;
                // Each move is listed by the pile that it leaves, which is as long as this one.
                let digits = (takes.len() as u64).saturating_mul(pile.decimal_len());
                nim::Budget::new("the winning moves").spend(digits)?;
                takes.iter().rev().map(|take| Self::after_take(pile, take)).collect()
            }
            Self::Wythoff(x, y) => {
                wythoff::solve(x, y)?.moves.into_iter().map(|(x, y)| Self::Wythoff(x, y)).collect()
            }
            Self::Heap(size) => (!size.is_zero()).then_some(Self::Heap(Int::ZERO)).into_iter().collect(),
        })
    }

    fn after_take(pile: &Int, take: &Int) -> Self {
        Self::Nim(pile - take, Cap::AtMost(take * 2))
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nim(pile, Cap::AllButOne) => write!(f, "nim({pile})"),
            Self::Nim(pile, Cap::WholePile) => write!(f, "nim({pile}, {pile})"),
            Self::Nim(pile, Cap::AtMost(cap)) => write!(f, "nim({pile}, {cap})"),
            Self::Wythoff(x, y) => write!(f, "wythoff({x}, {y})"),
            Self::Heap(size) => write!(f, "heap({size})"),
        }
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
/// # use zeckon::games::sum::{Part, Solver};
/// let parts = [Part::Wythoff(10.into(), 20.into()), Part::Heap(7.into())];
/// let solution = Solver::new().solve(&parts)?;
/// assert_eq!(solution.grundy, Some(27.into()));
/// assert_eq!(solution.moves[0].to.to_string(), "wythoff(10, 12)");
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solver {
    nim: nim::GrundyTable,
    wythoff: wythoff::GrundyTable,
}

impl Solver {
    /// A solver with empty tables.
    pub fn new() -> Self {
        let (nim, wythoff) = Default::default();
        Self { nim: nim::GrundyTable::new(nim), wythoff: wythoff::GrundyTable::new(wythoff) }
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
            all_losing = all_losing && part.is_losing()?;
        }
        if all_losing {
            return Ok(Solution { winning: false, grundy: Some(Int::ZERO), moves: Vec::new() });
        }
        let live = with_moves(parts);
        if let [(index, part)] = live[..] {
            let moves = part.winning_moves()?.into_iter().map(|to| Move { part: index, to }).collect();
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

    fn value(&mut self, part: &Part) -> Result<Int> {
        match part {
            Part::Nim(pile, cap) => self.nim.value(pile, cap).map(Int::from),
            Part::Wythoff(x, y) => self.wythoff.value(x, y).map(Int::from),
            Part::Heap(size) => Ok(size.clone()),
        }
    }

    /// The positions of the given Grundy value that one move leads to, sorted by piles.
    fn moves_to_value(&mut self, part: &Part, value: &Int) -> Result<Vec<Part>> {
        let small = u32::try_from(value).ok();
        let mut found: Vec<_> = match part {
            Part::Nim(pile, cap) => {
                let takes = self.nim.moves(pile, cap)?.filter(|&(_, left)| Some(left) == small);
                takes.map(|(take, _)| Part::after_take(pile, &take.into())).collect()
            }
            Part::Wythoff(x, y) => {
                let positions = self.wythoff.moves(x, y)?.filter(|&(_, left)| Some(left) == small);
                positions.map(|((x, y), _)| Part::Wythoff(x.into(), y.into())).collect()
            }
            Part::Heap(size) => (value < size).then(|| Part::Heap(value.clone())).into_iter().collect(),
        };
        found.sort_by(|a, b| a.piles().cmp(&b.piles()));
        Ok(found)
    }
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

/// The parts that have a move, with their indices. The others do not affect the game.
fn with_moves(parts: &[Part]) -> Vec<(usize, &Part)> {
    parts.iter().enumerate().filter(|(_, part)| part.has_moves()).collect()
}
