//! Checks the solution of a sum of games by a second method.

use super::{Move, Part, Solution, Solver, with_moves};
use crate::games::{self, verify};
use crate::{Int, Result, Verified};

/// Whether `solution` is right for the sum of `parts`. The Grundy values after each move come from `solver`.
///
/// An answer from closed forms goes through the checks of its games. Otherwise, the value of each part must be the
/// least that no move leads to, and each legal move is tried to see whether it cancels the other parts.
///
/// # Errors
/// As [`Solver::solve`], and as [`Game::verify_solution`](games::Game::verify_solution).
pub fn solution(solver: &mut Solver, parts: &[Part], solution: &Solution) -> Result<Verified> {
    parts.iter().try_for_each(Part::check)?;
    let live = with_moves(parts)?;
    if solution.winning == solution.moves.is_empty() {
        return Ok(Verified::No);
    }
    if live.iter().any(|(_, part)| part.check_table().is_err()) {
        return by_closed_forms(&live, solution);
    }

    let mut values = Vec::new();
    for (_, part) in &live {
        let value = solver.value(part)?;
        if !part.game.is_heap()
            && !verify::grundy(&*part.game, solver.table(part), &part.piles, (&value).try_into()?)?
        {
            return Ok(Verified::No);
        }
        values.push(value);
    }
    let total = values.iter().fold(Int::ZERO, |total, value| total ^ value);
    let mut expected = Vec::new();
    for (&(index, part), value) in live.iter().zip(&values) {
        let (wanted, mut found) = (&total ^ value, Vec::new());
        if part.game.is_heap() {
            found.extend((wanted < *value).then(|| vec![wanted]));
        } else {
            for to in part.game.moves(part.game.position(&part.piles)?)? {
                let is_wanted = Int::from(solver.table(part).at(&*part.game, to)?) == wanted;
                found.extend(is_wanted.then(|| part.game.shown(to).to_ints()));
            }
        }
        found.sort_unstable();
        found.dedup();
        expected.extend(found.into_iter().map(|piles| Move { part: index, to: part.with(piles) }));
    }
    Ok((solution.grundy == Some(total) && solution.moves == expected).into())
}

/// Checks the two kinds of sum that need no table: losing parts only, and a single part with moves.
fn by_closed_forms(live: &[(usize, &Part)], solution: &Solution) -> Result<Verified> {
    let shape_is_right = match live {
        [(index, part)] if solution.winning => {
            solution.grundy.is_none()
                && solution
                    .moves
                    .iter()
                    .all(|step| step.part == *index && step.to.game.name() == part.game.name())
        }
        _ => !solution.winning && solution.grundy == Some(Int::ZERO),
    };
    let own = games::Solution {
        winning: solution.winning,
        moves: solution.moves.iter().map(|step| step.to.piles.clone()).collect(),
    };
    live.iter().try_fold(shape_is_right.into(), |all: Verified, (_, part)| {
        Ok(all.min(part.game.verify_solution(&part.piles, &own)?.into()))
    })
}
