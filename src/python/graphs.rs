//! The native functions behind `zeckon.Digraph`.

use std::time::Duration;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::call::{once, repeatable};
use super::object::{Integer, Object, message};
use crate::digraph::{Digraph, Format, Goal, ReadOptions, verify};
use crate::error::quote;
use crate::text::{self, Decoded};
use crate::{Error, Result, context};

/// The graph inside a `zeckon.Digraph`, whose vertices are names.
#[pyclass(frozen, module = "zeckon._native")]
pub(super) struct GraphHandle(Digraph);

fn budget(seconds: f64) -> Result<Duration> {
    if seconds > 0.0 {
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    } else {
        Err(Error::domain("timeout must be positive"))
    }
}

/// `arcs` holds the two ends of each arc in turn, as indices into `names`.
#[pyfunction]
pub(super) fn graph_new(py: Python<'_>, names: Vec<String>, arcs: Vec<usize>) -> PyResult<Object> {
    repeatable(py, |_| {
        let mut graph = Digraph::new();
        let vertices = names.iter().map(|name| graph.insert(name)).collect::<Result<Vec<_>>>()?;
        for batch in arcs.chunks(1 << 16) {
            context::check()?;
            batch.chunks_exact(2).try_for_each(|arc| graph.link(vertices[arc[0]], vertices[arc[1]]))?;
        }
        Ok(Object::handle(GraphHandle(graph)))
    })
}

/// The graph of a file with this `path` and these `contents`, and the warnings about it.
#[pyfunction]
pub(super) fn graph_read(
    py: Python<'_>,
    contents: PyBackedBytes,
    path: std::path::PathBuf,
    format: Option<&str>,
    encoding: Option<&str>,
    flags: (bool, bool, bool, bool),
    layout: (Option<String>, Option<String>),
) -> PyResult<Object> {
    let mut options = ReadOptions::default();
    (options.header, options.skip_weights, options.reverse, options.undirected) = flags;
    options.delimiter = layout.0.as_deref().map(str::parse).transpose()?;
    options.columns = layout.1.as_deref().map(str::parse).transpose()?;
    options.format = format.map(str::parse).transpose()?.or_else(|| Format::of_path(&path));
    once(py, |_| {
        let source = Decoded::new(&*contents, encoding.map(str::parse).transpose()?)?;
        let (graph, warnings) = options.read(&text::read_all(source)?)?;
        Ok((Object::handle(GraphHandle(graph)), Object::list(warnings.iter().map(message))))
    })
}

#[pymethods]
impl GraphHandle {
    fn vertices(&self) -> Object {
        Object::list(self.0.vertices())
    }

    fn arcs(&self) -> Object {
        Object::list(self.0.arcs())
    }

    fn kernels(&self, py: Python<'_>, most: Option<Integer>, seconds: f64) -> PyResult<Object> {
        let most = most.map_or(Ok(usize::MAX), |most| most.length("the number of kernels"))?;
        once(py, |job| {
            let mut bytes = 0;
            let keep = |kernel: Result<Vec<&str>>| {
                let kernel = kernel?;
                job.verify(|| Ok(verify::kernel(&self.0, &kernel)))?;
                bytes += kernel.iter().map(|name| name.len() as u64 + 64).sum::<u64>();
                context::check_memory(bytes, "the kernels").map(|()| Object::list(kernel))
            };
            let found = self.0.kernels(budget(seconds)?).take(most).map(keep).collect::<Result<Vec<_>>>()?;
            if found.len() < most {
                job.verify(|| Ok(verify::kernel_count(&self.0, found.len())))?;
            }
            Ok(found)
        })
    }

    fn check(&self, py: Python<'_>, set: Vec<String>) -> PyResult<Object> {
        repeatable(py, |job| {
            let found = self.0.check(&set)?;
            job.verify(|| Ok(verify::check(&self.0, &set, &found)))?;
            Ok((found.inner_arc, found.unabsorbed, found.undominated))
        })
    }

    fn grundy(&self, py: Python<'_>) -> PyResult<Object> {
        repeatable(py, |job| {
            let values = self.0.grundy()?;
            job.verify(|| Ok(verify::grundy(&self.0, &values))).map(|()| values)
        })
    }

    fn best_set(&self, py: Python<'_>, goal: &str, seconds: f64) -> PyResult<Object> {
        let goal = match goal {
            "independent" => Goal::Independent,
            "dominating" => Goal::Dominating,
            "absorbing" => Goal::Absorbing,
            _ => return Err(Error::domain(format!("there is no goal {}", quote(goal))).into()),
        };
        once(py, |job| {
            let best = self.0.best_set(goal, budget(seconds)?)?;
            job.verify(|| Ok(verify::best_set(&self.0, goal, &best)))?;
            job.verify(|| Ok(verify::bound(&self.0, goal, best.bound)))?;
            Ok((best.is_optimal(), best.bound, best.set))
        })
    }
}
