//! Stops long arithmetic by unwinding to [`Context::run`](crate::Context::run), since an operator cannot return an error.
//!
//! The helpers are those of [`crate::parallel`], with a [`checkpoint`] before each large job.

use std::panic;

use crate::context::{self, Stopped};
use crate::parallel;
pub(super) use crate::parallel::write_blocks;

/// Unwinds if the current context is cancelled or its time is up.
pub(super) fn checkpoint() {
    if cfg!(panic = "unwind")
        && let Err(error) = context::check()
    {
        panic::resume_unwind(Box::new(Stopped(error)));
    }
}

fn checkpoint_if(large: bool) {
    if large {
        checkpoint();
    }
}

pub(super) fn join<A: Send, B: Send>(
    large: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    checkpoint_if(large);
    parallel::join(large, a, b)
}

pub(super) fn enter<T: Send>(large: bool, work: impl FnOnce() -> T + Send) -> T {
    checkpoint_if(large);
    parallel::enter(large, work)
}

pub(super) fn map<I: Send, T: Send>(
    large: bool,
    items: impl IntoIterator<Item = I>,
    f: impl Fn(I) -> T + Send + Sync,
) -> Vec<T> {
    parallel::map(large, items, |item| {
        checkpoint_if(large);
        f(item)
    })
}
