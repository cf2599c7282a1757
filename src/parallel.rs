//! Runs work on the thread pool of the current [`Context`]. Small jobs stay on the calling thread.
//!
//! Nothing here checks for cancellation: a long job calls [`check`](crate::context::check) itself. A recursion
//! checks before each large [`join`], because the second half runs even after the first has been stopped.
//!
//! Work reaches rayon as trait objects, so that its code is compiled once and not for each caller.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use crate::{Context, Error, Result};

/// Work that is called once, and stores its own result.
type Task<'a> = &'a mut (dyn FnMut() + Send);

fn task<T>(work: impl FnOnce() -> T, result: &mut Option<T>) -> impl FnMut() {
    let mut work = Some(work);
    move || *result = work.take().map(|work| work())
}

fn finished<T>(result: Option<T>) -> T {
    result.expect("the pool returns when all of its work is done")
}

/// Calls `work` on a thread of the pool, with the context to enter there. If there is no pool, calls it here with none.
fn dispatch(work: &mut (dyn FnMut(Option<&Context>) + Send)) {
    let context = Context::current();
    if context.is_in_pool() {
        return work(Some(&context));
    }
    match context.pool() {
        Some(pool) => pool.install(|| work(Some(&context))),
        None => work(None),
    }
}

/// Runs both closures, side by side if the work is `large`.
pub(crate) fn join<A: Send, B: Send>(
    large: bool,
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    fn both(a: Task, b: Task) {
        dispatch(&mut |context| {
            ((), ()) = match context {
                Some(context) => rayon::join(|| context.enter(&mut *a), || context.enter(&mut *b)),
                None => (a(), b()),
            };
        });
    }
    if !large {
        return (a(), b());
    }
    let (mut first, mut second) = (None, None);
    both(&mut task(a, &mut first), &mut task(b, &mut second));
    (finished(first), finished(second))
}

/// Runs `work` on a thread of the pool if it is `large`. Forks from there cost far less than from outside.
pub(crate) fn enter<T: Send>(large: bool, work: impl FnOnce() -> T + Send) -> T {
    fn on_pool(work: Task) {
        dispatch(&mut |context| match context {
            Some(context) => context.enter(&mut *work),
            None => work(),
        });
    }
    if !large {
        return work();
    }
    let mut result = None;
    on_pool(&mut task(work, &mut result));
    finished(result)
}

/// Maps `items` in order, side by side if the work is `large`.
pub(crate) fn map<I: Send, T: Send>(
    large: bool,
    items: impl IntoIterator<Item = I>,
    f: impl Fn(I) -> T + Send + Sync,
) -> Vec<T> {
    fn each(count: usize, work: &(dyn Fn(usize) + Sync)) {
        dispatch(&mut |context| match context {
            Some(context) => {
                (0..count).into_par_iter().with_max_len(1).for_each(|index| context.enter(|| work(index)));
            }
            None => (0..count).for_each(work),
        });
    }
    if !large {
        return items.into_iter().map(f).collect();
    }
    let slots: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    each(slots.len(), &|index| {
        let (item, result) = &mut *slots[index].lock().unwrap_or_else(PoisonError::into_inner);
        *result = item.take().map(&f);
    });
    slots.into_iter().map(|slot| finished(slot.into_inner().ok().and_then(|(_, result)| result))).collect()
}

/// Runs `here` on the calling thread and, if the work is `large`, `there` on the pool meanwhile.
pub(crate) fn overlap<A, B: Send>(
    large: bool,
    here: impl FnOnce() -> A,
    there: impl FnOnce() -> B + Send,
) -> (A, B) {
    fn both(large: bool, here: &mut dyn FnMut(), there: Task) {
        let context = Context::current();
        let in_pool = large && context.is_in_pool();
        let pool = if large && !in_pool { context.pool() } else { None };
        if !in_pool && pool.is_none() {
            here();
            return there();
        }
        let job = || context.enter(there);
        match pool {
            Some(pool) => pool.in_place_scope(|scope| {
                scope.spawn(|_| job());
                here();
            }),
            None => rayon::in_place_scope(|scope| {
                scope.spawn(|_| job());
                here();
            }),
        }
    }
    let (mut first, mut second) = (None, None);
    both(large, &mut task(here, &mut first), &mut task(there, &mut second));
    (finished(first), finished(second))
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
