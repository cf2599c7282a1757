//! The transform's working memory. Fresh pages would cost a fifth of a product, so the current
//! [`Context`](crate::Context) keeps long buffers for the next one. Each thread keeps a few short ones.

use std::cell::RefCell;
use std::ops::{Deref, DerefMut, Range};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::context;

const CACHE_LINE: usize = 64;

/// The length from which a buffer is long.
const KEPT_FROM: usize = 1 << 13;

/// The most values that are kept between products: 64 MiB.
const MOST_KEPT: usize = 1 << 23;

/// The most short buffers that a thread keeps: 1 MiB at most.
const MOST_SHORT: usize = 16;

thread_local! {
    static SHORT: RefCell<Vec<Vec<f64>>> = const { RefCell::new(Vec::new()) };
}

/// Doubles that start on a cache line, and hold whatever they held before.
pub(super) struct Buffer {
    values: Vec<f64>,
    range: Range<usize>,
}

impl Buffer {
    /// A buffer for the time of one product.
    pub fn new(len: usize) -> Self {
        Self::within(len, usize::MAX)
    }

    /// A buffer to be held for long, which must not tie up a much longer spare.
    pub fn lasting(len: usize) -> Self {
        Self::within(len, len + len / 2)
    }

    fn within(len: usize, most: usize) -> Self {
        // An over-aligned `Vec` could not get its zeros free from the system.
        let room = len + CACHE_LINE / size_of::<f64>();
        let spare = if room >= KEPT_FROM {
            context::cache::<Spares>().take(room..most)
        } else {
            let take = |short: &RefCell<Vec<Vec<f64>>>| {
                short.borrow_mut().pop().filter(|spare| (room..most).contains(&spare.len()))
            };
            SHORT.try_with(take).ok().flatten()
        };
        let values = spare.unwrap_or_else(|| vec![0.0; room]);
        let start = values.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<f64>();
        Self { values, range: start..start + len }
    }
}

impl Deref for Buffer {
    type Target = [f64];

    fn deref(&self) -> &[f64] {
        &self.values[self.range.clone()]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [f64] {
        &mut self.values[self.range.clone()]
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let values = std::mem::take(&mut self.values);
        if values.len() >= KEPT_FROM {
            return context::cache::<Spares>().keep(values);
        }
        // A thread that is ending keeps none.
        let _ = SHORT.try_with(|short| {
            let mut short = short.borrow_mut();
            if short.len() < MOST_SHORT {
                short.push(values);
            }
        });
    }
}

/// The buffers that a context keeps between products.
#[derive(Default)]
struct Spares(Mutex<Vec<Vec<f64>>>);

impl Spares {
    /// The shortest spare of one of the `lens`. If there is none, all are freed, so that they never raise the peak
    /// by much.
    fn take(&self, lens: Range<usize>) -> Option<Vec<f64>> {
        let mut spares = self.lock();
        let best = (0..spares.len())
            .filter(|&index| lens.contains(&spares[index].len()))
            .min_by_key(|&index| spares[index].len());
        if best.is_none() {
            spares.clear();
        }
        best.map(|index| spares.swap_remove(index))
    }

    fn keep(&self, values: Vec<f64>) {
        let mut spares = self.lock();
        if spares.iter().map(Vec::len).sum::<usize>() + values.len() <= MOST_KEPT {
            spares.push(values);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Vec<f64>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
