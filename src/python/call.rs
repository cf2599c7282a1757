//! Runs library code for Python: without the GIL, within the caller's limits, and so that Ctrl-C stops it.
//!
//! Only Python's main thread can handle a signal, and it cannot do so while it computes. So a long job runs on a
//! thread of its own, while the caller waits and polls for signals.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use super::job::Job;
use super::object::Object;
use crate::limits::MaxDigits;
use crate::{Context, Result};

/// How long a job may run on the caller's thread before it is started again on its own.
const FIRST_TRY: Duration = Duration::from_millis(2);
const POLL: Duration = Duration::from_millis(20);
/// The usual size of a main thread's stack.
const STACK_BYTES: usize = 8 << 20;

/// The threads and caches that calls share, for each number of threads.
///
/// It is locked only by a thread that holds the GIL, as `os.fork` does, so no child process finds it locked.
static CONTEXTS: Mutex<BTreeMap<Option<NonZeroUsize>, Context>> = Mutex::new(BTreeMap::new());

fn contexts(_: Python<'_>) -> MutexGuard<'static, BTreeMap<Option<NonZeroUsize>, Context>> {
    CONTEXTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes a child process start its own threads. The parent's do not exist in it, so their pools cannot be dropped.
#[pyfunction]
pub(super) fn after_fork(py: Python<'_>) {
    std::mem::forget(std::mem::take(&mut *contexts(py)));
}

#[pyfunction]
pub(super) fn clear_caches(py: Python<'_>) {
    contexts(py).values().for_each(Context::clear_caches);
}

/// A context with the limits and the functions of a `job`.
fn context(py: Python<'_>, job: &Job) -> PyResult<Context> {
    let (digits, memory, seconds, threads) = job.limits;
    let new = || threads.map_or_else(Context::new, |count| Context::new().with_threads(count));
    let mut context = contexts(py).entry(threads).or_insert_with(new).for_new_job();
    if let Some(functions) = &job.functions {
        context = context.with_functions_of(&functions.get().0);
    }
    if let Some(digits) = digits {
        context = context.with_max_digits(MaxDigits::new(digits)?);
    }
    if let Some(bytes) = memory {
        context = context.with_max_memory(bytes);
    }
    if let Some(time) = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()) {
        context = context.with_timeout(time);
    }
    Ok(context)
}

/// Runs `work`, which is often short and can be started again.
///
/// Starting a thread costs far more than a short job. So the job first gets a moment on the caller's thread.
pub(super) fn repeatable<T: Into<Object>>(
    py: Python<'_>,
    work: impl Fn(&Job) -> Result<T> + Sync,
) -> PyResult<Object> {
    let job = Job::new(py)?;
    let outcome = try_here_first(py, &context(py, &job)?, &|| work(&job).map(Into::into));
    job.finish(py, outcome)
}

/// Runs `work` once, on a thread of its own.
pub(super) fn once<T: Into<Object>>(
    py: Python<'_>,
    work: impl FnOnce(&Job) -> Result<T> + Send,
) -> PyResult<Object> {
    let job = Job::new(py)?;
    let outcome = on_own_thread(py, &context(py, &job)?, Box::new(|| work(&job).map(Into::into)));
    job.finish(py, outcome)
}

fn try_here_first(
    py: Python<'_>,
    context: &Context,
    work: &(dyn Fn() -> Result<Object> + Sync),
) -> PyResult<Object> {
    let start = Instant::now();
    let brief = context.clone().with_timeout(FIRST_TRY);
    match py.detach(|| panic::catch_unwind(AssertUnwindSafe(|| brief.run(work)))) {
        Ok(Err(_)) if start.elapsed() >= FIRST_TRY => on_own_thread(py, context, Box::new(work)),
        outcome => finish(outcome),
    }
}

fn on_own_thread(
    py: Python<'_>,
    context: &Context,
    work: Box<dyn FnOnce() -> Result<Object> + Send + '_>,
) -> PyResult<Object> {
    py.detach(|| {
        thread::scope(|scope| {
            // Nothing is sent. The end of the job drops the sender, which wakes the receiver.
            let (running, ended) = mpsc::channel::<()>();
            let job = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let _running = running;
                context.run(work)
            })?;
            while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                // While the interpreter exits, there is none to attach to.
                if let Some(Err(interrupt)) = Python::try_attach(|py| py.check_signals()) {
                    context.cancel();
                    drop(job.join());
                    return Err(interrupt);
                }
            }
            finish(job.join())
        })
    })
}

/// Turns a panic into an ordinary exception. PyO3's own is a `BaseException`, which would end most programs.
fn finish(outcome: thread::Result<Result<Object>>) -> PyResult<Object> {
    Ok(outcome.map_err(|_| PyRuntimeError::new_err("this is a bug in zeckon; stderr has the details"))??)
}
