//! A take-away game as a [`Game`], whose second pile is the cap.

use super::{Budget, Cap, GrundyTable, Rules, verify};
use crate::games::{Game, Grundy, Position, Solution, table_index};
use crate::{Int, Result};

impl Rules {
    fn position_of<'a>(&self, piles: &'a [Int]) -> Result<(&'a Int, Cap)> {
        self.check(piles).map(|()| (&piles[0], Cap::AtMost(piles[1].clone())))
    }

    fn after(&self, pile: &Int, take: &Int) -> Vec<Int> {
        vec![pile - take, self.cap_after(take)]
    }
}

impl Game for Rules {
    fn piles(&self) -> usize {
        2
    }

    fn name(&self) -> String {
        self.factor
            .as_ref()
            .map_or("nim".into(), |factor| format!("nim[{}/{}]", factor.numerator, factor.denominator))
    }

    fn for_each_move(&self, from: Position, visit: &mut dyn FnMut(Position)) -> Result<()> {
        let cap_after = |take: u32| u32::try_from(self.small_cap_after(take as usize)).unwrap_or(u32::MAX);
        (1..=from[0].min(from[1])).for_each(|take| visit(Position::new([from[0] - take, cap_after(take)])));
        Ok(())
    }

    fn piles_of_counters(&self) -> usize {
        1
    }

    fn canonical(&self, position: Position) -> Position {
        Position::new([position[0], position[0].min(position[1])])
    }

    fn position(&self, piles: &[Int]) -> Result<Position> {
        let (pile, cap) = self.position_of(piles)?;
        table_index(pile, GrundyTable::MAX_PILE).and_then(|_| Position::of(&[pile.clone(), cap.most(pile)]))
    }

    fn has_moves(&self, piles: &[Int]) -> Result<bool> {
        Ok(piles.iter().all(|pile| !pile.is_zero()))
    }

    fn count_moves(&self, size: u32) -> Result<f64> {
        let n = f64::from(size);
        Ok(n * (n + 1.0) * (n + 2.0) / 6.0)
    }

    fn table(&self, _size: u32) -> Box<dyn Grundy> {
        Box::new(GrundyTable::new(self.clone()))
    }

    fn losing_positions(&self, size: u32) -> Result<Vec<Position>> {
        let mut all = Vec::new();
        for pile in 0..=size {
            let least = self
                .smallest_winning_move(&pile.into(), &Cap::WholePile)?
                .map_or(Ok(size + 1), |take| u32::try_from(&take))?;
            all.extend((0..least).map(|cap| Position::new([pile, cap])));
        }
        Ok(all)
    }

    fn solve(&self, piles: &[Int]) -> Result<Solution> {
        let (pile, cap) = self.position_of(piles)?;
        let takes = self.winning_moves(pile, &cap)?;
        // Each move is listed by the pile that it leaves, which is as long as this one.
        Budget::new("the winning moves").spend((takes.len() as u64).saturating_mul(pile.decimal_len()))?;
        Ok(Solution {
            winning: !takes.is_empty(),
            moves: takes.iter().rev().map(|take| self.after(pile, take)).collect(),
        })
    }

    fn is_losing(&self, piles: &[Int]) -> Result<bool> {
        let (pile, cap) = self.position_of(piles)?;
        Ok(self.smallest_winning_move(pile, &cap)?.is_none())
    }

    fn verify_solution(&self, piles: &[Int], solution: &Solution) -> Result<Option<bool>> {
        let (pile, cap) = self.position_of(piles)?;
        let takes: Vec<_> = solution.moves.iter().rev().filter_map(|to| Some(pile - to.first()?)).collect();
        Ok(Some(match solution.winning {
            false => solution.moves.is_empty() && verify::smallest_winning_move(self, pile, &cap, None)?,
            true => {
                !takes.is_empty()
                    && takes
                        .iter()
                        .rev()
                        .map(|take| self.after(pile, take))
                        .eq(solution.moves.iter().cloned())
                    && verify::winning_moves(self, pile, &cap, &takes)?
            }
        }))
    }
}

impl Grundy for GrundyTable {
    fn at(&mut self, _game: &dyn Game, position: Position) -> Result<u32> {
        self.value_at(position[0] as usize, position[1] as usize)
    }
}
