//! Checks the answers about a rule against its moves, and those against the rule.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rule::Source;
use super::{Proof, Rules};
use crate::games::{Game, Position, verify};
use crate::{Result, Verified, context};

/// On a board of this size, by the number of piles, `move` is tried on every two positions.
const TINY: [u32; 3] = [300, 16, 6];

impl Rules {
    /// The largest pile up to which a check tries every move of every position.
    pub fn verified_size(&self) -> u32 {
        [10_000, 150, 20][self.rule.piles - 1]
    }

    /// Checks what [`Self::losing`] gave for this `size`, as far as [`Self::verified_size`].
    ///
    /// # Errors
    /// If the moves cannot be listed.
    pub fn verify_losing(&self, size: u32, losing: &[Position]) -> Result<Verified> {
        let checked = size.min(self.verified_size());
        let small = losing.iter().filter(|position| position.largest() <= checked);
        let orders =
            |&position: &Position| if self.is_symmetric() { position.orders() } else { vec![position] };
        let all = Vec::from_iter(small.flat_map(orders).collect::<BTreeSet<_>>());
        let agrees = self.verify_moves()? && verify::losing_positions(self, checked, &all)?;
        Ok(Verified::by(agrees, checked == size))
    }

    /// Checks the [`Self::grundy_values`] for this `size`: the zeros are the losing positions, and as far as
    /// [`Self::verified_size`] each value follows from those after its moves.
    ///
    /// # Errors
    /// As [`Self::losing`].
    pub fn verify_grundy_values(&self, size: u32, values: &[(Position, u32)]) -> Result<Verified> {
        let zeros = values.iter().filter(|(_, value)| *value == 0).map(|&(position, _)| position);
        let (mut agrees, mut table) = (zeros.eq(self.losing(size)?) && self.verify_moves()?, self.table(0));
        let listed: FxHashMap<_, _> = values.iter().copied().collect();
        for &(from, value) in values.iter().filter(|(from, _)| from.largest() <= self.verified_size()) {
            context::check()?;
            let after = |to| listed.get(&self.shown(to)).map_or_else(|| table.at(self, to), |&own| Ok(own));
            agrees &= value
                == self.play.grundy(&self.moves(from)?.into_iter().map(after).collect::<Result<Vec<_>>>()?);
        }
        Ok(Verified::by(agrees, size <= self.verified_size()))
    }

    /// Checks the automaton of a `proof` on the piles up to [`Self::verified_size`].
    ///
    /// # Errors
    /// If the moves cannot be listed.
    pub fn verify_proof(&self, proof: &Proof) -> Result<bool> {
        let (size, mut accepted) = (self.verified_size(), Vec::new());
        for position in Position::all(self.rule.piles, size) {
            accepted.extend(proof.automaton.accepts(&position.to_ints())?.then_some(position));
        }
        Ok(self.verify_losing(size, &accepted)? == Verified::Yes)
    }

    /// Checks the moves of a program against its function `move`, on every two positions of a small board.
    pub(super) fn verify_moves(&self) -> Result<bool> {
        let board = || Position::all(self.rule.piles, TINY[self.rule.piles - 1]);
        for from in board().filter(|_| matches!(self.rule.source, Source::Program(_))) {
            context::check()?;
            let moves: FxHashSet<_> = self.moves(from)?.into_iter().collect();
            let is_move = |to: Position| {
                self.rule.orders().any(|order| self.rule.test(from, to, order).unwrap_or(false))
            };
            if board().any(|to| is_move(to) != moves.contains(&to)) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
