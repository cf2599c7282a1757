//! The native functions behind `zeckon.rules`.

use pyo3::prelude::*;

use super::call::{once, repeatable};
use super::games::with_table;
use super::job::Job;
use super::object::{Integer, Object};
use super::proofs::numeration;
use crate::Result;
use crate::games::{Board, Game, Play, Position};
use crate::rules::Rules;

/// The text of a rule, whether it is symmetric and misère, and how many moves may be blocked.
#[derive(FromPyObject)]
pub(super) struct Rule(String, bool, bool, Integer);

impl Rule {
    /// The last game is kept with its proof, unless it may call functions that a later call lacks.
    fn game(&self, job: &Job) -> Result<Rules> {
        let Self(text, symmetric, misere, block) = self;
        let play = Play { misere: *misere, block: short(block, "block")? };
        let read = || Rules::parse(text, job.notation, *symmetric)?.with_play(play);
        if job.functions.is_some() {
            return read();
        }
        with_table(
            (text.clone(), job.notation, *symmetric, play),
            |_| None,
            |kept: &mut Option<Rules>| {
                let rules = kept.take().map_or_else(read, Ok)?;
                Ok(kept.insert(rules).clone())
            },
        )
    }
}

/// One past `u32::MAX` is past every limit, so it stops there.
fn short(value: &Integer, name: &str) -> Result<u32> {
    Ok(value.count(name)?.try_into().unwrap_or(u32::MAX))
}

impl From<Position> for Object {
    fn from(position: Position) -> Self {
        Self::Tuple(position.iter().map(|&pile| pile.into()).collect())
    }
}

#[pyfunction]
pub(super) fn rules_losing(py: Python<'_>, rule: Rule, to: Integer) -> PyResult<Object> {
    once(py, |job| {
        let (rules, size) = (rule.game(job)?, short(&to, "the largest pile")?);
        let losing = rules.losing(size)?;
        job.verify(|| rules.verify_losing(size, &losing)).map(|()| losing)
    })
}

#[pyfunction]
pub(super) fn rules_grundy(py: Python<'_>, rule: Rule, to: Integer) -> PyResult<Object> {
    once(py, |job| {
        let (rules, size) = (rule.game(job)?, short(&to, "the largest pile")?);
        let values = rules.grundy_values(size)?;
        job.verify(|| rules.verify_grundy_values(size, &values)).map(|()| values)
    })
}

#[pyfunction]
pub(super) fn rules_plot(py: Python<'_>, rule: Rule, size: Integer, grundy: bool) -> PyResult<Object> {
    once(py, |job| {
        let rules = rule.game(job)?;
        let board = Board::new(&rules, size.count("the size")?, grundy)?;
        job.verify(|| board.verify(|size, losing| rules.verify_losing(size, losing)))?;
        board.svg()
    })
}

#[pyfunction]
pub(super) fn rules_prove(py: Python<'_>, rule: Rule, system: Option<&str>) -> PyResult<Object> {
    once(py, |job| {
        let rules = rule.game(job)?;
        let proof = rules.prove(numeration(system)?)?;
        job.verify(|| rules.verify_proof(&proof))?;
        Ok((proof.automaton, proof.formula))
    })
}

#[pyfunction]
pub(super) fn rules_solve(py: Python<'_>, rule: Rule, piles: Vec<Integer>) -> PyResult<Object> {
    let piles: Vec<_> = piles.into_iter().map(|pile| pile.0).collect();
    repeatable(py, |job| {
        let rules = rule.game(job)?;
        let solution = rules.solve(&piles)?;
        job.verify(|| rules.verify_solution(&piles, &solution))?;
        let moves = solution.moves.iter().map(|piles| Object::Tuple(piles.iter().map(Into::into).collect()));
        Ok((solution.winning, Object::list(moves)))
    })
}
