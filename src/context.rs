//! The [`Context`] that a computation runs in: its limits, threads, cancellation, progress and caches.
//!
//! Operators such as `&a * &b` can take neither an extra argument nor return an error, so a context is not passed
//! to each function. [`Context::run`] makes it current on the calling thread, and the module `parallel` carries it to
//! the threads that share the work.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::limits::MaxDigits;
use crate::{Error, Int, Result, Setting};

/// The limits, threads and caches of a computation, and the means to watch it and to stop it.
///
/// Everything called inside [`Self::run`] uses this context. Everything called outside uses a default one, which
/// has the default limits and is never cancelled. Clones share their threads, caches and cancellation.
///
/// ```
/// # use zeckon::{Context, ErrorKind, fibonacci};
/// let context = Context::new();
/// assert_eq!(context.run(|| fibonacci::fib(10))?, 55);
///
/// // Another thread would call this on a clone.
/// context.cancel();
/// assert_eq!(context.run(|| fibonacci::fib(1_000_000_000)).unwrap_err().kind(), ErrorKind::Cancelled);
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone)]
pub struct Context {
    /// Apart from the rest, so that [`with_max_digits`] can change it with no allocation.
    max_digits: MaxDigits,
    settings: Arc<Settings>,
}

#[derive(Clone)]
struct Settings {
    max_memory: u64,
    /// When the time is up, and how long it was.
    deadline: Option<(Instant, Duration)>,
    on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
    libraries: Vec<Arc<dyn Library>>,
    cancelled: Arc<AtomicBool>,
    /// The same for the jobs that this one is a part of.
    enclosing: Vec<Arc<AtomicBool>>,
    threads: Arc<Threads>,
    caches: Arc<Mutex<Vec<Arc<dyn Any + Send + Sync>>>>,
}

/// Functions that programs may call besides the built-in ones. Each method gives `None` for a name that it lacks.
pub(crate) trait Library: Send + Sync {
    /// The parameters and the body of a function.
    fn source(&self, name: &str) -> Option<Result<String>>;

    /// The term of a sequence that has this `place`, counted from 1.
    fn term(&self, _name: &str, _place: &Int) -> Option<Result<Int>> {
        None
    }

    /// The first index of a sequence, which may be unknown.
    fn offset(&self, _name: &str) -> Option<Result<Option<i64>>> {
        None
    }
}

/// A pool that starts with the first large job, so that a small query starts no threads.
#[derive(Default)]
struct Threads {
    count: Option<NonZeroUsize>,
    /// `None` if the system refused a thread.
    pool: OnceLock<Option<ThreadPool>>,
}

/// How far a long computation has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How many units are done.
    pub done: u64,
    /// How many there are in all, if that is known.
    pub total: Option<u64>,
    /// What is counted, in the plural: "terms", "states".
    pub unit: &'static str,
}

// The two fields of the current context.
thread_local! {
    static MAX_DIGITS: Cell<MaxDigits> = const { Cell::new(MaxDigits::DEFAULT) };
    static SETTINGS: RefCell<Option<Arc<Settings>>> = const { RefCell::new(None) };
}

// When this thread last read the clock for a deadline, and how many checks may yet go by without.
thread_local! {
    static LAST_CLOCK: Cell<Option<Instant>> = const { Cell::new(None) };
    static UNTIMED_CHECKS: Cell<u32> = const { Cell::new(0) };
}

/// What unwinds the stack from the arithmetic of [`Int`](crate::Int) to [`Context::run`].
pub(crate) struct Stopped(pub Error);

impl Context {
    /// The default limit of [`Self::with_max_memory`]: 2 GiB.
    pub const DEFAULT_MAX_MEMORY: u64 = 2 << 30;

    /// A context with the default limits, a thread for each core, and empty caches.
    pub fn new() -> Self {
        let settings = Settings {
            max_memory: Self::DEFAULT_MAX_MEMORY,
            deadline: None,
            on_progress: None,
            libraries: Vec::new(),
            cancelled: Arc::default(),
            enclosing: Vec::new(),
            threads: Arc::default(),
            caches: Arc::default(),
        };
        Self { max_digits: MaxDigits::DEFAULT, settings: Arc::new(settings) }
    }

    /// The context of the innermost [`Self::run`] on this thread, or else the default one.
    pub fn current() -> Self {
        Self { max_digits: max_digits(), settings: with_settings(Arc::clone) }
    }

    /// Sets the limit on digits.
    #[must_use]
    pub fn with_max_digits(self, max_digits: MaxDigits) -> Self {
        Self { max_digits, ..self }
    }

    /// Sets the limit, in bytes, on data whose size cannot be known in advance: a program's stack, vectors and
    /// remembered values, or the automata of a proof.
    #[must_use]
    pub fn with_max_memory(self, bytes: u64) -> Self {
        self.changed(|settings| settings.max_memory = bytes)
    }

    /// Stops all work once `time` has passed from now, with [`ErrorKind::Limit`](crate::ErrorKind::Limit).
    #[must_use]
    pub fn with_timeout(self, time: Duration) -> Self {
        self.changed(|settings| settings.deadline = Instant::now().checked_add(time).map(|end| (end, time)))
    }

    /// Uses a pool of `count` threads. With one, all work stays on the calling thread.
    ///
    /// Without this setting, work that is called from a rayon pool stays in that pool, and other work gets a pool
    /// with a thread for each core. If the system refuses a thread, the work goes on without a pool.
    #[must_use]
    pub fn with_threads(self, count: NonZeroUsize) -> Self {
        let threads = Threads { count: Some(count), pool: OnceLock::new() };
        self.changed(|settings| settings.threads = Arc::new(threads))
    }

    /// Has long computations call `report` now and then, from any thread.
    #[must_use]
    pub fn with_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.changed(|settings| settings.on_progress = Some(Arc::new(report)))
    }

    /// Lets programs call more functions. They hide those of the same names.
    pub(crate) fn with_library(self, library: impl Library + 'static) -> Self {
        self.changed(|settings| settings.libraries.insert(0, Arc::new(library)))
    }

    /// Lets programs call just the functions that were loaded into `other`.
    #[must_use]
    pub fn with_functions_of(self, other: &Self) -> Self {
        self.changed(|settings| settings.libraries.clone_from(&other.settings.libraries))
    }

    /// The same settings, threads and caches, for a job that is cancelled on its own.
    #[must_use]
    pub fn for_new_job(&self) -> Self {
        self.clone().changed(|settings| (settings.cancelled, settings.enclosing) = Default::default())
    }

    /// The same for a part of this job, which is also cancelled with it.
    pub(crate) fn for_part(&self) -> Self {
        self.clone().changed(|settings| settings.enclosing.push(std::mem::take(&mut settings.cancelled)))
    }

    /// The same, for work that this thread waits for, or does under a lock. If this thread is part of a pool, the work
    /// gets none: all of the pool might be waiting as well, or might give this thread a job that wants the lock.
    pub(crate) fn for_blocking(self) -> Self {
        if rayon::current_thread_index().is_some() { self.with_threads(NonZeroUsize::MIN) } else { self }
    }

    fn changed(mut self, change: impl FnOnce(&mut Settings)) -> Self {
        change(Arc::make_mut(&mut self.settings));
        self
    }

    /// The limit on digits.
    pub fn max_digits(&self) -> MaxDigits {
        self.max_digits
    }

    /// The limit of [`Self::with_max_memory`].
    pub fn max_memory(&self) -> u64 {
        self.settings.max_memory
    }

    /// Stops the work in this context and its clones within about a second, and all later work in them at once.
    pub fn cancel(&self) {
        self.settings.cancelled.store(true, Relaxed);
    }

    /// Frees the buffers and constants that are kept between computations.
    pub fn clear_caches(&self) {
        // They are dropped after the lock is given back, since a cache may hand its buffers to another.
        let caches =
            std::mem::take(&mut *self.settings.caches.lock().unwrap_or_else(PoisonError::into_inner));
        drop(caches);
    }

    /// Calls `work` with this context as the current one.
    ///
    /// Long arithmetic on integers cannot return an error, so it is stopped by unwinding the stack to here. That calls
    /// no panic hook and prints nothing. Under `panic = "abort"`, such arithmetic runs to its end instead.
    ///
    /// # Errors
    /// If `work` fails, the context is cancelled, or its time is up.
    pub fn run<T, E: From<Error>>(&self, work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.settings.check(true)?;
        match panic::catch_unwind(AssertUnwindSafe(|| self.enter(work))) {
            Ok(outcome) => outcome,
            Err(payload) => match payload.downcast::<Stopped>() {
                Ok(stopped) => Err(stopped.0.into()),
                Err(other) => panic::resume_unwind(other),
            },
        }
    }

    /// Calls `work` with this context as the current one, and lets [`Stopped`] unwind through.
    pub(crate) fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Arc<Settings>>);
        impl Drop for Restore {
            fn drop(&mut self) {
                SETTINGS.set(self.0.take());
            }
        }
        // Threads that share a job would wait for each other over the count of references.
        let is_current =
            SETTINGS.with_borrow(|own| own.as_ref().is_some_and(|own| Arc::ptr_eq(own, &self.settings)));
        let _restore = (!is_current).then(|| Restore(SETTINGS.replace(Some(self.settings.clone()))));
        with_max_digits(self.max_digits, work)
    }

    /// Whether the work belongs in the rayon pool that this thread is part of.
    pub(crate) fn is_in_pool(&self) -> bool {
        let Threads { count, pool } = &*self.settings.threads;
        match count {
            None => rayon::current_thread_index().is_some(),
            Some(_) => {
                pool.get().and_then(Option::as_ref).and_then(ThreadPool::current_thread_index).is_some()
            }
        }
    }

    /// The context's own pool, unless it would have only one thread.
    pub(crate) fn pool(&self) -> Option<&ThreadPool> {
        let Threads { count, pool } = &*self.settings.threads;
        let start = || match count.map_or(0, NonZeroUsize::get) {
            1 => None,
            count => ThreadPoolBuilder::new().num_threads(count).build().ok(),
        };
        pool.get_or_init(start).as_ref().filter(|pool| pool.current_num_threads() > 1)
    }
}

impl Settings {
    /// Unless it `is_exact`, it may notice the deadline a few calls late.
    #[inline]
    fn check(&self, is_exact: bool) -> Result<()> {
        if self.cancelled.load(Relaxed) || self.enclosing.iter().any(|cancelled| cancelled.load(Relaxed)) {
            return Err(Error::cancelled());
        }
        match self.deadline {
            Some((end, time))
                if is_exact || UNTIMED_CHECKS.replace(UNTIMED_CHECKS.get().saturating_sub(1)) == 0 =>
            {
                check_clock(end, time)
            }
            _ => Ok(()),
        }
    }
}

/// Reading the clock takes longer than most steps of a program. So while checks are frequent, most skip it.
#[inline(never)]
fn check_clock(end: Instant, time: Duration) -> Result<()> {
    let now = Instant::now();
    let is_frequent =
        LAST_CLOCK.replace(Some(now)).is_some_and(|last| now - last < Duration::from_micros(20));
    UNTIMED_CHECKS.set(if is_frequent && now < end { 15 } else { 0 });
    if now < end {
        return Ok(());
    }
    let cause = format!("the work was not finished within {} s", time.as_secs_f64());
    Err(Error::limit(cause).with_setting(Setting::Timeout))
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("max_digits", &self.max_digits)
            .field("max_memory", &self.settings.max_memory)
            .field("timeout", &self.settings.deadline.map(|(_, time)| time))
            .field("threads", &self.settings.threads.count)
            .finish_non_exhaustive()
    }
}

/// `read` must not run or enter a context.
fn with_settings<T>(read: impl FnOnce(&Arc<Settings>) -> T) -> T {
    static DEFAULT: LazyLock<Arc<Settings>> = LazyLock::new(|| Context::new().settings);
    SETTINGS.with_borrow(|current| read(current.as_ref().unwrap_or_else(|| &DEFAULT)))
}

/// Fails if the current context is cancelled or its time is up. A long loop calls this every few milliseconds.
pub(crate) fn check() -> Result<()> {
    with_settings(|settings| settings.check(false))
}

/// Tells the current context's observer how far the work has come.
pub(crate) fn report(done: u64, total: Option<u64>, unit: &'static str) {
    if let Some(report) = with_settings(|settings| settings.on_progress.clone()) {
        report(Progress { done, total, unit });
    }
}

/// Calls `work` for at most `time`. The outer error is that of the current context, whose own time may be up.
pub(crate) fn within<T>(time: Duration, work: impl FnOnce() -> Result<T>) -> Result<Result<T>> {
    let (outer, inner) = (Context::current(), Context::current().with_timeout(time));
    let is_sooner =
        outer.settings.deadline.is_some_and(|own| inner.settings.deadline.is_none_or(|new| own < new));
    let outcome = if is_sooner { outer } else { inner }.run(work);
    with_settings(|settings| settings.check(true)).map(|()| outcome)
}

/// The current context's limit on digits.
#[inline]
pub(crate) fn max_digits() -> MaxDigits {
    MAX_DIGITS.get()
}

/// Calls `work` with `limit` as the current context's limit on digits. This costs a few nanoseconds.
#[inline]
pub(crate) fn with_max_digits<T>(limit: MaxDigits, work: impl FnOnce() -> T) -> T {
    struct Restore(MaxDigits);
    impl Drop for Restore {
        #[inline]
        fn drop(&mut self) {
            MAX_DIGITS.set(self.0);
        }
    }
    let _restore = Restore(MAX_DIGITS.replace(limit));
    work()
}

/// Calls `work` with at most `bytes` of memory.
pub(crate) fn with_memory<T>(bytes: u64, work: impl FnOnce() -> T) -> T {
    let context = Context::current();
    let bytes = bytes.min(context.max_memory());
    context.with_max_memory(bytes).enter(work)
}

/// Refuses data of `bytes` bytes if that passes the current context's limit. `what` is the subject of the message.
pub(crate) fn check_memory(bytes: u64, what: &str) -> Result<()> {
    let limit = with_settings(|settings| settings.max_memory);
    if bytes <= limit {
        return Ok(());
    }
    let limit =
        if limit.is_multiple_of(1 << 20) { format!("{} MiB", limit >> 20) } else { format!("{limit} bytes") };
    Err(Error::limit(format!("{what} would pass the limit on memory, {limit}"))
        .with_setting(Setting::MaxMemory))
}

/// The current context's one value of type `T`, which is made on first use.
pub(crate) fn cache<T: Default + Send + Sync + 'static>() -> Arc<T> {
    with_settings(|settings| {
        let mut caches = settings.caches.lock().unwrap_or_else(PoisonError::into_inner);
        let found =
            caches.iter().find(|cache| cache.is::<T>()).and_then(|cache| cache.clone().downcast().ok());
        found.unwrap_or_else(|| {
            let cache = Arc::<T>::default();
            caches.push(cache.clone());
            cache
        })
    })
}

/// The answer of the newest library of the current context that has one.
pub(crate) fn ask_libraries<T>(ask: impl Fn(&dyn Library) -> Option<T>) -> Option<T> {
    with_settings(Arc::clone).libraries.iter().find_map(|library| ask(&**library))
}

#[cfg(test)]
mod tests;
