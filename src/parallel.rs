//! Runs work on the thread pool of the current [`Context`]. Small jobs stay on the calling thread.
//!
//! Nothing here checks for cancellation: a long job calls [`check`](crate::context::check) itself. A recursion
//! checks before each large [`join`], because the second half runs even after the first has been stopped.

use std::fmt;

use rayon::prelude::*;

use crate::{Context, Error, Result};

/// Calls `shared` on a thread of the pool if the work is `large` and there is a pool, and else `alone` here.
fn dispatch<J: Send, T: Send>(
    large: bool,
    job: J,
    shared: impl FnOnce(J, &Context) -> T + Send,
    alone: impl FnOnce(J) -> T,
) -> T {
    if !large {
        return alone(job);
    }
    let context = Context::current();
    if context.is_in_pool() {
        return shared(job, &context);
    }
    match context.pool() {
        Some(pool) => pool.install(|| shared(job, &context)),
        None => alone(job),
    }
}

/// Runs both closures, side by side if the work is `large`.
pub(crate) fn join<A: Send, B: Send>(
    large: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    dispatch(
        large,
        (a, b),
        |(a, b), context| rayon::join(|| context.enter(a), || context.enter(b)),
        |(a, b)| (a(), b()),
    )
}

/// Runs `work` on a thread of the pool if it is `large`. Forks from there cost far less than from outside.
pub(crate) fn enter<T: Send>(large: bool, work: impl FnOnce() -> T + Send) -> T {
    dispatch(large, work, |work, context| context.enter(work), |work| work())
}

/// Maps `items` in order, side by side if the work is `large`.
pub(crate) fn map<I: Send, T: Send>(
    large: bool,
    items: impl IntoIterator<Item = I>,
    f: impl Fn(I) -> T + Send + Sync,
) -> Vec<T> {
    if !large {
        return items.into_iter().map(f).collect();
    }
    dispatch(
        true,
        items.into_iter().collect::<Vec<_>>(),
        |items, context| {
            items.into_par_iter().with_max_len(1).map(|item| context.enter(|| f(item))).collect()
        },
        |items| items.into_iter().map(&f).collect(),
    )
}

/// Runs `here` on the calling thread and, if the work is `large`, `there` on the pool meanwhile.
pub(crate) fn overlap<A, B: Send>(
    large: bool,
    here: impl FnOnce() -> A,
    there: impl FnOnce() -> B + Send,
) -> (A, B) {
    let context = Context::current();
    let in_pool = large && context.is_in_pool();
    let pool = if large && !in_pool { context.pool() } else { None };
    if !in_pool && pool.is_none() {
        return (here(), there());
    }
    let mut second = None;
    let job = || second = Some(context.enter(there));
    let first = match pool {
        Some(pool) => pool.in_place_scope(|scope| {
            scope.spawn(|_| job());
            here()
        }),
        None => rayon::in_place_scope(|scope| {
            scope.spawn(|_| job());
            here()
        }),
    };
    (first, second.expect("a scope waits for its work"))
}

/// Calls `work` with enough stack to recurse `depth` times. Deep work gets a thread with a stack of that size.
pub(crate) fn with_stack<T: Send>(depth: usize, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    /// Generous for one level of a parser or a compiler, unoptimised too. Only the pages that are used take memory.
    const LEVEL_BYTES: usize = 4 << 10;
    const SHALLOW: usize = 128;
    if depth <= SHALLOW {
        return work();
    }
    let (context, builder) = (Context::current().for_blocking(), std::thread::Builder::new());
    std::thread::scope(|scope| {
        let builder = builder.stack_size(depth.saturating_mul(LEVEL_BYTES).saturating_add(2 << 20));
        let thread = builder.spawn_scoped(scope, || context.enter(work));
        let thread =
            thread.map_err(|_| Error::limit("there is not enough memory for so long an expression"))?;
        thread.join().unwrap_or_else(|payload| std::panic::resume_unwind(payload))
    })
}

/// Writes the `text` of each of the `blocks`, in order. If the work is `large`, the pool makes the next few meanwhile.
pub(crate) fn write_blocks<I: Send>(
    large: bool,
    mut blocks: impl Iterator<Item = I>,
    text: impl Fn(I) -> Vec<u8> + Sync,
    mut write: impl FnMut(&str) -> fmt::Result,
) -> fmt::Result {
    let mut ready: Vec<Result<String, _>> = Vec::new();
    loop {
        let next: Vec<I> = blocks.by_ref().take(if large { 8 } else { 1 }).collect();
        if next.is_empty() && ready.is_empty() {
            return Ok(());
        }
        let (written, made) = overlap(
            large,
            || ready.drain(..).try_for_each(|text| write(&text.map_err(|_| fmt::Error)?)),
            || map(large, next, |block| String::from_utf8(text(block))),
        );
        written?;
        ready = made;
    }
}
