//! Whether a game must end, and whether its positions have finitely many moves.

use std::time::Duration;

use super::clause::{AFTER, Clause, Form};
use super::plan::Plan;
use super::relation::Piles;
use super::rule::Rule;
use crate::games::Position;
use crate::logic::Formula;
use crate::{Int, Result, context};

const LARGEST_WEIGHT: u32 = 4;
const MOST_ROUNDS: usize = 40;
const TIME: Duration = Duration::from_secs(2);

/// Whether the game is proved to end. If not, a search of its positions still notices a cycle.
///
/// # Errors
/// If it is proved to allow an endless game, or infinitely many moves.
pub(super) fn is_proved(rule: &Rule) -> Result<bool> {
    let exact = rule.clauses.iter().map(|pair| &pair.0).filter(|clause| !clause.is_wider);
    // A rational polyhedron with no bound has infinitely many integer points if it has one.
    for clause in
        exact.filter(|clause| Plan::new(clause, AFTER, rule.piles).is_some_and(|plan| !plan.is_bounded()))
    {
        let mut piles = Piles::new(rule.piles, None);
        let moves = piles.clause(clause)?;
        let has_one = piles.some_after(moves);
        piles.least(has_one)?.map_or(Ok(()), |from| Err(rule.unbounded(clause, &from)))?;
    }
    let open = unranked(rule)?;
    let exact: Vec<_> = open.iter().copied().filter(|clause| !clause.is_wider).collect();
    let search = || match some_cycle(rule.piles, &exact)? {
        None => endless_start(rule.piles, &exact),
        from => Ok(Some(from)),
    };
    match if exact.is_empty() { Ok(Some(None)) } else { context::within(TIME, search)? } {
        Ok(Some(Some(from))) => Err(Position::endless(&from)),
        Ok(Some(None)) => Ok(exact.len() == open.len()),
        Ok(None) | Err(_) => Ok(false),
    }
}

/// A position from which one move can be undone by the next, or one kind of move can go on for ever.
fn some_cycle(count: usize, clauses: &[&Clause]) -> Result<Option<Vec<Int>>> {
    let reversed = |mut form: Form| {
        form.terms[..2 * AFTER].rotate_left(AFTER);
        form
    };
    let (mut piles, mut kinds) = (Piles::new(count, None), Vec::new());
    for back in clauses.iter().filter_map(|clause| clause.rewritten(reversed)) {
        for both in clauses.iter().filter_map(|clause| clause.and(&back)) {
            let there_and_back = piles.clause(&both)?;
            kinds.push(piles.some_after(there_and_back));
        }
    }
    let any = piles.builder.or(kinds);
    let alone = clauses.iter().map(|&clause| endless_start(count, &[clause]).map(Option::flatten));
    [piles.least(any)].into_iter().chain(alone).find_map(Result::transpose).transpose()
}

/// The clauses that an endless game could go on using. If no clause raises some weighted sum of the piles, those that lower
/// it are used only finitely often.
fn unranked(rule: &Rule) -> Result<Vec<&Clause>> {
    let mut open: Vec<_> = rule.clauses.iter().map(|pair| &pair.0).collect();
    let weights = || {
        [Position::new(vec![1; rule.piles])]
            .into_iter()
            .chain(Position::all(rule.piles, LARGEST_WEIGHT).skip(1))
    };
    loop {
        let count = open.len();
        for weights in weights().take_while(|_| count > 0) {
            context::check()?;
            let fall =
                Form::change(&weights.iter().map(|&weight| weight.into()).collect::<Vec<_>>()).negated();
            if open.iter().all(|clause| clause.implies(fall)) {
                open.retain(|clause| !clause.implies(fall.plus(-1)));
            }
        }
        if open.len() == count {
            return Ok(open);
        }
    }
}

/// The least position from which these moves can go on for ever, if that is settled. The positions that allow n more moves
/// form a set that shrinks with n, and if it stops shrinking, each of its members has a move into it.
fn endless_start(count: usize, clauses: &[&Clause]) -> Result<Option<Option<Vec<Int>>>> {
    let mut piles = Piles::new(count, None);
    let moves = clauses.iter().map(|clause| piles.clause(clause)).collect::<Result<Vec<_>>>()?;
    let (moves, mut set) = (piles.builder.or(moves), piles.automaton(Formula::TRUE)?);
    for _ in 0..MOST_ROUNDS {
        let into = [moves, piles.after_is_in(&set)?];
        let into = piles.builder.and(into);
        let has_move = piles.some_after(into);
        if std::mem::replace(&mut set, piles.automaton(has_move)?) == set {
            return piles.least(has_move).map(Some);
        }
    }
    Ok(None)
}
