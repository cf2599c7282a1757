//! Wythoff's game as a [`Game`].

use super::{GrundyTable, Rules, verify};
use crate::digraph::Digraph;
use crate::games::{Game, Grundy, Play, Position, Solution, table_index};
use crate::{Int, Result};

impl Game for Rules {
    fn piles(&self) -> usize {
        2
    }

    fn name(&self) -> String {
        if *self == Self::default() {
            "wythoff".into()
        } else {
            format!("wythoff[a = {}, {:?}]", self.a(), self.play())
        }
    }

    fn for_each_move(&self, from: Position, visit: &mut dyn FnMut(Position)) -> Result<()> {
        self.targets_of_moves(from[0] as usize, from[1] as usize)
            .for_each(|(u, v)| visit(Position::new([u as u32, v as u32])));
        Ok(())
    }

    fn play(&self) -> Play {
        Play { misere: self.misere, block: 0 }
    }

    fn title(&self) -> String {
        let a = match self.a() {
            a if a == 1 => String::new(),
            a if a.decimal_len() > 12 => format!(", a of {} digits", a.decimal_len()),
            a => format!(", a = {a}"),
        };
        format!("Wythoff’s game{a}{}", if self.misere { ", misère" } else { "" })
    }

    fn position(&self, piles: &[Int]) -> Result<Position> {
        self.check(piles)?;
        table_index((&piles[0]).max(&piles[1]), GrundyTable::MAX_PILE).and_then(|_| Position::of(piles))
    }

    fn has_moves(&self, piles: &[Int]) -> Result<bool> {
        Ok(piles.iter().any(|pile| !pile.is_zero()))
    }

    fn count_moves(&self, size: u32) -> Result<f64> {
        // The moves on one pile are counted first, as they bound the size for the second count.
        let side = f64::from(size) + 1.0;
        let from_one = side * side * (side - 1.0);
        Digraph::check_size(0.0, from_one)?;
        // The amounts s and t can be taken in (size + 1 − s)(size + 1 − t) positions.
        let takes = self.takes_from_both(size as usize, size as usize);
        Ok(from_one + takes.map(|(s, t)| (side - s as f64) * (side - t as f64)).sum::<f64>())
    }

    fn table(&self, _size: u32) -> Box<dyn Grundy> {
        Box::new(GrundyTable::new(self.clone()))
    }

    fn losing_positions(&self, size: u32) -> Result<Vec<Position>> {
        let within = |x: u32, partner: Int| {
            u32::try_from(&partner).ok().filter(|&y| y <= size).map(|y| Position::new([x, y]))
        };
        (0..=size)
            .filter_map(|x| self.partner(&x.into()).map(|partner| within(x, partner)).transpose())
            .collect()
    }

    fn solve(&self, piles: &[Int]) -> Result<Solution> {
        let super::Solution { winning, moves } =
            self.check(piles).and_then(|()| self.solve(&piles[0], &piles[1]))?;
        Ok(Solution { winning, moves: moves.into_iter().map(|(x, y)| vec![x, y]).collect() })
    }

    fn is_losing(&self, piles: &[Int]) -> Result<bool> {
        self.check(piles).and_then(|()| self.is_losing(&piles[0], &piles[1]))
    }

    fn verify_solution(&self, piles: &[Int], solution: &Solution) -> Result<Option<bool>> {
        self.check(piles)?;
        let pair = |to: &Vec<Int>| <[Int; 2]>::try_from(to.clone()).ok().map(<(Int, Int)>::from);
        let Some(moves) = solution.moves.iter().map(pair).collect() else { return Ok(Some(false)) };
        verify::solution(self, &piles[0], &piles[1], &super::Solution { winning: solution.winning, moves })
            .map(Some)
    }
}

impl Grundy for GrundyTable {
    fn at(&mut self, _game: &dyn Game, position: Position) -> Result<u32> {
        self.value_at(position[0] as usize, position[1] as usize)
    }
}
