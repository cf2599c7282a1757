//! A rule as a [`Game`].

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{Lines, Rules};
use crate::games::{Game, Play, Position, Search, Solution};
use crate::{ErrorKind, Int, Result};

/// Up to these piles a table is quicker than a proof, by the number of piles: for a list of lines, and for any other rule.
const SMALL: [[u32; 3]; 2] = [[100_000, 100_000, 200], [10_000, 300, 30]];

impl Rules {
    /// The piles in order, if the rule is symmetric.
    fn ascending(&self, mut piles: Vec<Int>) -> Vec<Int> {
        piles[..if self.rule.is_symmetric { self.rule.piles } else { 0 }].sort();
        piles
    }

    /// The solution with each move once, in dictionary order.
    fn as_shown(&self, Solution { winning, moves }: Solution) -> Solution {
        let moves: BTreeSet<_> = moves.into_iter().map(|piles| self.ascending(piles)).collect();
        Solution { winning, moves: moves.into_iter().collect() }
    }

    fn solve_by_table(&self, from: Position) -> Result<Solution> {
        let mut size = from.largest();
        self.for_each_move(from, &mut |to| size = size.max(to.largest()))?;
        let losing: FxHashSet<Position> = self.losing(size)?.into_iter().collect();
        let (winning, mut moves) = (!losing.contains(&self.shown(from)), Vec::new());
        self.for_each_move(from, &mut |to| {
            moves.extend((winning && losing.contains(&self.shown(to))).then(|| to.to_ints()))
        })?;
        Ok(Solution { winning, moves })
    }
}

impl Game for Rules {
    fn piles(&self) -> usize {
        self.rule.piles
    }

    fn name(&self) -> String {
        let text = self.rule.text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        format!("{}(\"{text}\"", if self.rule.is_symmetric { "symmetric" } else { "rules" })
    }

    fn spelling(&self, piles: &[Int]) -> String {
        format!("{}{})", self.name(), piles.iter().map(|pile| format!(", {pile}")).collect::<String>())
    }

    fn title(&self) -> String {
        let text = self.rule.text.split_whitespace().collect::<Vec<_>>().join(" ");
        let rule =
            if text.chars().count() > 26 { "The given rule".into() } else { crate::text::printable(&text) };
        let block = if self.play.block > 0 { format!(", block {}", self.play.block) } else { String::new() };
        format!("{rule}{}{block}", if self.play.misere { ", misère" } else { "" })
    }

    fn for_each_move(&self, from: Position, visit: &mut dyn FnMut(Position)) -> Result<()> {
        self.rule.moves(from, &mut |to| {
            visit(to);
            true
        })
    }

    fn repeats_moves(&self) -> bool {
        true
    }

    fn play(&self) -> Play {
        self.play
    }

    fn shown(&self, position: Position) -> Position {
        if self.rule.is_symmetric { position.sorted() } else { position }
    }

    fn position(&self, piles: &[Int]) -> Result<Position> {
        let largest = self.check(piles).map(|()| piles.iter().max().cloned().unwrap_or_default())?;
        crate::games::table_index(&largest, [1_000_000, 1000, 100][self.rule.piles - 1])
            .and_then(|_| Position::of(piles))
    }

    fn has_moves(&self, piles: &[Int]) -> Result<bool> {
        let (Ok(from), mut has_one) = (Position::of(piles), false) else { return Ok(true) };
        self.rule.moves(from, &mut |_| {
            has_one = true;
            false
        })?;
        Ok(has_one)
    }

    fn losing_positions(&self, size: u32) -> Result<Vec<Position>> {
        let mut all = self.losing(size)?;
        if self.rule.is_symmetric {
            all = all.into_iter().flat_map(Position::orders).collect();
            all.sort_unstable();
        }
        Ok(all)
    }

    /// With a proof, this takes time in proportion to the length of the piles. Without, it is limited as a table is.
    fn solve(&self, piles: &[Int]) -> Result<Solution> {
        let piles = self.check(piles).map(|()| self.ascending(piles.to_vec()))?;
        let has_lines = self.play == Play::default() && Lines::new(&self.rule, 0)?.is_some();
        let (short, small) = (Position::of(&piles).ok(), SMALL[usize::from(!has_lines)][self.rule.piles - 1]);
        let solution = match short.filter(|from| from.largest() <= small) {
            Some(from) => self.solve_by_table(from)?,
            None => match self.kernel() {
                Ok(kernel) => kernel.solve(&self.rule, &piles)?,
                Err(error) if error.kind() != ErrorKind::Undecided => return Err(error),
                Err(error) => {
                    let largest = super::LARGEST[usize::from(!has_lines)][self.rule.piles - 1];
                    let beyond = || {
                        error.with_hint(format!(
                            "without a proof, the answer comes from a table of piles up to {largest}"
                        ))
                    };
                    self.solve_by_table(short.filter(|from| from.largest() <= largest).ok_or_else(beyond)?)?
                }
            },
        };
        Ok(self.as_shown(solution))
    }

    /// Small positions are searched move by move.
    fn verify_solution(&self, piles: &[Int], solution: &Solution) -> Result<Option<bool>> {
        let Some(from) =
            Position::of(piles).ok().filter(|from| from.largest() <= SMALL[1][self.rule.piles - 1])
        else {
            return Ok(None);
        };
        let searched = self.as_shown(Search::new(self.rule.piles, from.largest()).solve(self, from)?);
        Ok(Some(searched == *solution && self.verify_moves()?))
    }
}
