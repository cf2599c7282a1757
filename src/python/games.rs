//! The native functions behind `zeckon.nim`, `zeckon.wythoff` and `zeckon.game`.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;

use super::call::repeatable;
use super::job::{Job, is_verifying};
use super::object::{Integer, Object};
use crate::games::nim::{self, Cap};
use crate::games::sum::{self, Move, Solver};
use crate::games::{Board, verify, wythoff};
use crate::{Error, Int, Result, context};

/// The numerator and the denominator of the factor.
type Factor = (Integer, Integer);

fn nim_rules((numerator, denominator): &Factor) -> Result<nim::Rules> {
    nim::Rules::with_factor(numerator.0.clone(), denominator.0.clone())
}

fn nim_cap(cap: Option<Integer>, whole_pile: bool) -> Result<Cap> {
    match (cap, whole_pile) {
        (Some(_), true) => Err(Error::domain("cap and whole_pile cannot both be given")),
        (Some(most), false) => Ok(Cap::AtMost(most.0)),
        (None, true) => Ok(Cap::WholePile),
        (None, false) => Ok(Cap::AllButOne),
    }
}

fn wythoff_rules(a: Integer, misere: bool) -> Result<wythoff::Rules> {
    wythoff::Rules::with_a(a.0).map(|rules| if misere { rules.misere() } else { rules })
}

/// Calls `work` on the table for `rules`. The context keeps the last table of each kind for later calls.
pub(super) fn with_table<R: PartialEq + Send + 'static, T: Send + 'static, A>(
    rules: R,
    new: impl FnOnce(&R) -> T,
    work: impl FnOnce(&mut T) -> Result<A>,
) -> Result<A> {
    // The table is taken out while it is used, so that another thread never waits for it.
    let cache = context::cache::<Mutex<Option<(R, T)>>>();
    let kept = cache.lock().unwrap_or_else(PoisonError::into_inner).take();
    let mut table = kept.filter(|kept| kept.0 == rules).map_or_else(|| new(&rules), |kept| kept.1);
    let answer = work(&mut table);
    *cache.lock().unwrap_or_else(PoisonError::into_inner) = Some((rules, table));
    answer
}

#[pyfunction]
pub(super) fn nim_smallest_move(
    py: Python<'_>,
    pile: Integer,
    cap: Option<Integer>,
    whole_pile: bool,
    factor: Factor,
) -> PyResult<Object> {
    let cap = nim_cap(cap, whole_pile)?;
    repeatable(py, |job| {
        let rules = nim_rules(&factor)?;
        let take = rules.smallest_winning_move(&pile, &cap)?;
        job.verify(|| nim::verify::smallest_winning_move(&rules, &pile, &cap, take.as_ref())).map(|()| take)
    })
}

#[pyfunction]
pub(super) fn nim_moves(
    py: Python<'_>,
    pile: Integer,
    cap: Option<Integer>,
    whole_pile: bool,
    factor: Factor,
) -> PyResult<Object> {
    let cap = nim_cap(cap, whole_pile)?;
    repeatable(py, |job| {
        let rules = nim_rules(&factor)?;
        let moves = rules.winning_moves(&pile, &cap)?;
        job.verify(|| nim::verify::winning_moves(&rules, &pile, &cap, &moves)).map(|()| moves)
    })
}

#[pyfunction]
pub(super) fn nim_grundy(
    py: Python<'_>,
    pile: Integer,
    cap: Option<Integer>,
    whole_pile: bool,
    factor: Factor,
) -> PyResult<Object> {
    let cap = nim_cap(cap, whole_pile)?;
    let new = |rules: &nim::Rules| nim::GrundyTable::new(rules.clone());
    repeatable(py, |job| {
        let rules = nim_rules(&factor)?;
        with_table(rules.clone(), new, |table| {
            let value = table.value(&pile, &cap)?;
            job.verify(|| verify::grundy(&rules, table, &[pile.0.clone(), cap.most(&pile)], value))
                .map(|()| value)
        })
    })
}

#[pyfunction]
pub(super) fn nim_terms(py: Python<'_>, pile: Integer, factor: Factor) -> PyResult<Object> {
    repeatable(py, |job| {
        job.has_no_second_route();
        nim_rules(&factor)?.terms(&pile)
    })
}

#[pyfunction]
pub(super) fn wythoff_pair(py: Python<'_>, k: Integer, a: Integer, misere: bool) -> PyResult<Object> {
    // For one word, setting up a context would cost more than the answer.
    let is_short = *a == 1 && k.to_u64().is_some() && !is_verifying(py)?;
    let rules = wythoff_rules(a, misere)?;
    let pair = || rules.pair(&k).map(|pair| (pair.lower, pair.upper));
    let verified = |job: &Job| {
        let (lower, upper) = pair()?;
        job.verify(|| Ok(wythoff::verify::pair(&rules, &k, &lower, &upper))).map(|()| (lower, upper))
    };
    if is_short { Ok(pair()?.into()) } else { repeatable(py, verified) }
}

#[pyfunction]
pub(super) fn wythoff_partner(py: Python<'_>, pile: Integer, a: Integer, misere: bool) -> PyResult<Object> {
    let rules = wythoff_rules(a, misere)?;
    repeatable(py, |job| {
        let partner = rules.partner(&pile)?;
        job.verify(|| Ok(wythoff::verify::verdict(&rules, &pile, &partner, true))).map(|()| partner)
    })
}

#[pyfunction]
pub(super) fn wythoff_solve(
    py: Python<'_>,
    x: Integer,
    y: Integer,
    a: Integer,
    misere: bool,
) -> PyResult<Object> {
    let rules = wythoff_rules(a, misere)?;
    repeatable(py, |job| {
        let solution = rules.solve(&x, &y)?;
        job.verify(|| wythoff::verify::solution(&rules, &x, &y, &solution))?;
        Ok((solution.winning, solution.moves))
    })
}

#[pyfunction]
pub(super) fn wythoff_grundy(
    py: Python<'_>,
    x: Integer,
    y: Integer,
    a: Integer,
    misere: bool,
) -> PyResult<Object> {
    let rules = wythoff_rules(a, misere)?;
    let new = |rules: &wythoff::Rules| wythoff::GrundyTable::new(rules.clone());
    repeatable(py, |job| {
        with_table(rules.clone(), new, |table| {
            let value = table.value(&x, &y)?;
            job.verify(|| verify::grundy(&rules, table, &[x.0.clone(), y.0.clone()], value)).map(|()| value)
        })
    })
}

#[pyfunction]
pub(super) fn wythoff_plot(
    py: Python<'_>,
    size: Integer,
    grundy: bool,
    a: Integer,
    misere: bool,
) -> PyResult<Object> {
    let rules = wythoff_rules(a, misere)?;
    repeatable(py, |job| {
        let board = Board::new(&rules, size.count("the size")?, grundy)?;
        job.verify(|| {
            board.verify(|size, losing| Ok(wythoff::verify::losing_positions(&rules, size, losing)))
        })?;
        board.svg()
    })
}

#[pyfunction]
pub(super) fn wythoff_locate(py: Python<'_>, n: Integer) -> PyResult<Object> {
    repeatable(py, |job| {
        let place = wythoff::locate(&n)?;
        job.verify(|| wythoff::verify::location(&n, &place))?;
        Ok((place.side.name(), place.index, place.partner, place.row, place.column))
    })
}

#[pyfunction]
pub(super) fn wythoff_array(py: Python<'_>, row: Integer, column: Integer) -> PyResult<Object> {
    repeatable(py, |job| {
        let entry = wythoff::array(&row, &column)?;
        job.verify(|| wythoff::verify::array(&row, &column, &entry)).map(|()| entry)
    })
}

#[pyfunction]
pub(super) fn game(py: Python<'_>, text: &str) -> PyResult<Object> {
    repeatable(py, |job| {
        let parts = crate::rules::parse_sum(text, job.notation)?;
        let solution = with_table(
            (),
            |()| Solver::new(),
            |solver| {
                let solution = solver.solve(&parts)?;
                job.verify(|| sum::verify::solution(solver, &parts, &solution)).map(|()| solution)
            },
        )?;
        let describe = |step: &Move| {
            let piles = step.to.piles().iter().map(<&Int>::into).collect();
            (step.part + 1, Object::Tuple(piles))
        };
        Ok((solution.winning, solution.grundy, Object::list(solution.moves.iter().map(describe))))
    })
}
