//! The native functions behind `zeckon.prove`, `zeckon.automaton` and `zeckon.recurrence`.

use pyo3::prelude::*;

use super::call::{once, repeatable};
use super::object::{Integer, Object};
use super::programs::printed;
use super::real::simplest;
use crate::proof::{Automaton, DigitSystem, Statement};
use crate::real::Real;
use crate::recurrence::Recurrence;
use crate::sequence::Sequence;
use crate::{Result, context};

/// The automaton inside a `zeckon.Automaton`.
#[pyclass(frozen, module = "zeckon._native")]
pub(super) struct AutomatonHandle(Automaton);

impl From<Automaton> for Object {
    fn from(automaton: Automaton) -> Self {
        let (variables, numeration) = (automaton.variables().to_vec(), automaton.numeration().to_string());
        let states = automaton.state_count();
        let handle = Self::handle(AutomatonHandle(automaton));
        Self::Made(
            "zeckon._automaton",
            "Automaton",
            vec![handle, variables.into(), numeration.into(), states.into()],
        )
    }
}

pub(super) fn numeration(name: Option<&str>) -> Result<Option<DigitSystem>> {
    name.map(str::parse).transpose()
}

#[pyfunction]
pub(super) fn prove(py: Python<'_>, text: &str, system: Option<&str>) -> PyResult<Object> {
    once(py, |job| {
        let statement = Statement::parse(text, job.notation)?;
        let verdict = statement.prove_in(numeration(system)?)?;
        job.verify(|| statement.verify(&verdict))?;
        Ok((verdict.is_true(), verdict.counterexample().map(<[_]>::to_vec), verdict.reason()))
    })
}

#[pyfunction]
pub(super) fn automaton(py: Python<'_>, text: &str, system: Option<&str>) -> PyResult<Object> {
    once(py, |job| {
        let statement = Statement::parse(text, job.notation)?;
        let automaton = statement.automaton(numeration(system)?)?;
        job.verify(|| statement.verify_automaton(&automaton)).map(|()| automaton)
    })
}

#[pyfunction]
pub(super) fn recurrence(py: Python<'_>, text: &str, start: Integer) -> PyResult<Object> {
    let start = i32::try_from(&*start)?.into();
    once(py, |job| {
        let sequence = Sequence::parse(text, job.notation)?;
        let found = Recurrence::of(&sequence, start)?;
        job.verify(|| found.verify(&sequence))?;
        let numbers = |reals: &[Real]| reals.iter().map(simplest).collect::<Result<Vec<_>>>();
        let (coefficients, initial) = (numbers(&found.coefficients)?, numbers(&found.initial)?);
        Ok((coefficients, initial, found.program, found.generating_function, found.closed_form))
    })
}

#[pymethods]
impl AutomatonHandle {
    fn accepts(&self, py: Python<'_>, values: Vec<Integer>) -> PyResult<Object> {
        let values: Vec<_> = values.into_iter().map(|value| value.0).collect();
        repeatable(py, |_| self.0.accepts(&values))
    }

    fn outputs(&self) -> Object {
        Object::list((0..self.0.state_count()).map(|state| self.0.output(state)))
    }

    /// The first `most` transitions, each as a state, its digits and the next state.
    fn transitions(&self, py: Python<'_>, most: usize) -> PyResult<Object> {
        once(py, |_| {
            let from = |state| self.0.transitions(state).map(move |(digits, next)| (state, digits, next));
            let all = (0..self.0.state_count()).flat_map(from).take(most);
            let describe = |(count, (state, digits, next)): (u64, (usize, Vec<u8>, usize))| {
                context::check().and(context::check_memory(count * 256, "the transitions"))?;
                Ok((
                    state,
                    Object::Tuple(digits.into_iter().map(|digit| u32::from(digit).into()).collect()),
                    next,
                ))
            };
            (0..).zip(all).map(describe).collect::<Result<Vec<_>>>()
        })
    }

    fn dot(&self, py: Python<'_>) -> PyResult<Object> {
        once(py, |_| Ok(printed(|out| Ok(self.0.write_dot(out)?))?.1))
    }

    fn walnut(&self, py: Python<'_>) -> PyResult<Object> {
        once(py, |job| {
            if let Some(command) = self.0.walnut_setup() {
                job.warn(format!("Walnut needs this command before it reads the file: {command}"));
            }
            Ok(printed(|out| Ok(self.0.write_walnut(out)?))?.1)
        })
    }
}
