//! Terms that are computed each by itself, on all threads where the program allows that.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use super::Sequence;
use super::run::{Run, Source, Timing};
use super::words::InWords;
use crate::catalogue::Entry;
use crate::expr::tree::{FunctionId, Tree};
use crate::expr::{Formula, Machine, Route, Value, machine_for, run_statements};
use crate::{Context, Error, ErrorKind, Int, Result, Setting, context, parallel};

/// Each thread remembers its own values of functions. Once one holds this much, the table goes on with one thread.
const MOST_REPEATED_BYTES: u64 = 1 << 25;

/// The most terms that are computed only for what they leave in global variables.
const MOST_SKIPPED: i64 = 1 << 32;

/// The index of the first call of a function. It matters if a call may read what earlier calls left in global variables.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub first: Int,
    /// A call before this index may fail, and the later ones still count.
    pub checked_from: Int,
}

impl Origin {
    pub fn at(first: impl Into<Int>) -> Self {
        let first = first.into();
        Self { checked_from: first.clone(), first }
    }
}

/// A function of a program whose setup has run.
#[derive(Clone)]
pub(super) struct Compiled {
    pub tree: Arc<Tree>,
    pub globals: Vec<Value>,
    pub function: FunctionId,
    pub route: Route,
    /// Without it, the calls start at the first index that is asked for.
    pub origin: Option<Origin>,
}

impl Compiled {
    pub fn new(formula: &Formula, function: FunctionId, route: Route) -> Result<Self> {
        Ok(Self {
            tree: formula.tree.clone(),
            globals: formula.prepare(route)?.0,
            function,
            route,
            origin: None,
        })
    }

    /// A function that may continue the terms which its program lists.
    ///
    /// If it keeps values in global variables, those start as they did for that list, and not as the list left them.
    pub fn continuing(formula: &Formula, function: FunctionId, route: Route) -> Result<Self> {
        let mut own = Self::new(formula, function, route)?;
        let carried = formula.carried_globals(function)?;
        if !carried.is_empty() {
            let (statements, mut before) =
                (own.tree.with_stack(|| Ok(own.tree.before_last_use(function)))?, Vec::new());
            run_statements(&own.tree, &statements, &mut before, route, &mut io::sink())?;
            carried
                .into_iter()
                .for_each(|global| std::mem::swap(&mut own.globals[global], &mut before[global]));
        }
        Ok(own)
    }

    pub fn called_from(self, origin: Origin) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// The function's values. Where only their `truth` matters, a value that is no integer counts as 0 or 1.
    pub fn values(self, max_term_digits: Option<u64>, truth: bool) -> Result<Box<dyn Source>> {
        let exact = self.clone().single_values(max_term_digits, truth)?;
        Ok(match self.route {
            Route::Fastest if exact.is_shared.load(Relaxed) => Box::new(InWords::new(self, exact)),
            Route::Fastest | Route::Plain => Box::new(exact),
        })
    }

    /// As [`Self::values`], for indices that are not consecutive.
    pub fn single_values(self, max_term_digits: Option<u64>, truth: bool) -> Result<OneByOne> {
        self.one_by_one(max_term_digits, move |machine, tree, n| {
            let value = machine.call(tree, std::slice::from_ref(n), &mut io::sink())?;
            if truth { value.is_true().map(Value::from) } else { Ok(value) }
        })
    }

    pub fn holds_at_zero(self) -> bool {
        let mut run = Run::default();
        self.values(None, true).and_then(|mut tests| tests.fill(&Int::ZERO, 1, &mut run)).is_ok()
            && run.terms().any(|truth| !truth.is_zero())
    }

    pub fn one_by_one(
        self,
        max_term_digits: Option<u64>,
        term: impl Fn(&mut Machine, &Tree, &Value) -> Result<Value> + Copy + Send + Sync + 'static,
    ) -> Result<OneByOne> {
        let Self { tree, globals, function, route, origin } = self;
        let mut original = machine_for(&tree, globals, function, route)?;
        original.max_value_digits = max_term_digits;
        let carries_values = original.carries_values();
        let (is_shared, original) =
            (Arc::new(AtomicBool::new(!original.is_stateful())), Mutex::new(original));
        let may_share = is_shared.clone();
        let start = move || -> Worker {
            let (mut machine, tree, may_share) = (
                original.lock().unwrap_or_else(PoisonError::into_inner).fork(),
                tree.clone(),
                may_share.clone(),
            );
            Box::new(move |n| {
                if machine.remembered_bytes() > MOST_REPEATED_BYTES {
                    may_share.store(false, Relaxed);
                }
                term(&mut machine, &tree, n)?.whole().map_err(|error| tree.locate(error, tree[function].body))
            })
        };
        Ok(OneByOne {
            start: Box::new(start),
            idle: Mutex::default(),
            is_shared,
            is_steady: false,
            carries_values,
            origin,
            timing: Timing::default(),
            done: Default::default(),
        })
    }
}

/// Computes the term at an index, as an integer.
type Worker = Box<dyn FnMut(&Value) -> Result<Value> + Send>;

/// Computes each term by itself.
pub(super) struct OneByOne {
    start: Box<dyn Fn() -> Worker + Send + Sync>,
    idle: Mutex<Vec<Worker>>,
    /// Whether any worker may compute any term. If not, there is one worker, and it goes in order.
    is_shared: Arc<AtomicBool>,
    is_steady: bool,
    /// Whether a call may read what an earlier one left. Then the worker makes every call from the `origin` on.
    carries_values: bool,
    origin: Option<Origin>,
    timing: Timing,
    /// The consecutive indices that were computed last, and whether several workers had a part in them.
    done: (Range<Int>, bool),
}

impl OneByOne {
    pub fn of_entry(entry: &'static Entry, sequence: &Sequence) -> Self {
        let max_term_digits = sequence.max_term_digits.filter(|_| entry.is_limited_by_its_terms());
        let start = move || -> Worker {
            let mut walker = entry.walker().expect("the entry has no formula");
            Box::new(move |n| {
                let (n, limit) = (n.to_int()?, context::max_digits());
                let Some(cut) = max_term_digits.filter(|&digits| digits < limit.get()) else {
                    return walker(&n).map(Value::from);
                };
                context::with_max_digits(limit.at_most(cut), || walker(&n)).map(Value::from).map_err(
                    |error| {
                        if error.settings() == [Setting::MaxDigits] { Error::long_term(cut) } else { error }
                    },
                )
            })
        };
        Self {
            start: Box::new(start),
            idle: Mutex::default(),
            is_shared: Arc::new((!entry.is_best_in_order()).into()),
            is_steady: true,
            carries_values: false,
            origin: None,
            timing: Timing::default(),
            done: Default::default(),
        }
    }

    /// Appends the terms at `first` + `positions` to `terms`, up to the first error.
    pub fn compute(
        &self,
        first: &Int,
        positions: impl Iterator<Item = usize>,
        terms: &mut Vec<Value>,
    ) -> Result<()> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = idle().pop();
        let (mut worker, short) = (kept.unwrap_or_else(&self.start), first.to_i64());
        let outcome = positions.map(|position| position as i64).try_for_each(|position| {
            let n = short
                .and_then(|first| first.checked_add(position))
                .map_or_else(|| (first + position).into(), Value::from);
            context::check().and_then(|()| worker(&n)).map(|term| terms.push(term))
        });
        idle().push(worker);
        outcome
    }

    /// As [`Self::compute`], on all threads, in shares of this `length`. An error stops the shares after its own.
    fn in_shares(&self, first: &Int, count: usize, length: usize) -> Vec<(Result<()>, Vec<Value>)> {
        let whole = Context::current();
        let parts: Vec<Context> = (0..count.div_ceil(length)).map(|_| whole.for_part()).collect();
        // The shares start in order, so that each worker goes up through the indices and can resume its loops.
        let next = AtomicUsize::new(0);
        let mut shares = parallel::map(true, 0..parts.len(), |_| {
            let index = next.fetch_add(1, Relaxed);
            let (mut terms, start) = (Vec::with_capacity(length), index * length);
            let outcome =
                parts[index].run(|| self.compute(first, start..count.min(start + length), &mut terms));
            parts[index + 1..].iter().filter(|_| outcome.is_err()).for_each(Context::cancel);
            (index, (outcome, terms))
        });
        shares.sort_by_key(|&(index, _)| index);
        shares.into_iter().map(|(_, share)| share).collect()
    }

    /// Goes on with one new worker, which computes the terms that are done once more and so remembers them.
    fn start_again_alone(&mut self) -> Result<()> {
        self.is_shared.store(false, Relaxed);
        self.idle = Mutex::default();
        self.pass_over((self.start)(), self.done.0.clone())?;
        self.done.1 = false;
        Ok(())
    }

    /// Makes the calls before the index `first` that the worker has not made, with a new worker if that is past it.
    ///
    /// Returns how many terms may follow. Those before the origin have a worker of their own, so that they change no other.
    fn skip_to(&mut self, first: &Int) -> Result<usize> {
        let origin = self.origin.get_or_insert_with(|| Origin::at(first.clone())).first.clone();
        let early = usize::try_from(&(&origin - first)).ok().filter(|&count| count > 0);
        let (kept, end) =
            (self.idle.get_mut().unwrap_or_else(PoisonError::into_inner).pop(), &self.done.0.end);
        let (worker, next) = match kept.filter(|_| end <= first && (*end > origin || *first < origin)) {
            Some(worker) => (worker, end.clone()),
            None => ((self.start)(), origin),
        };
        if first - &next > MOST_SKIPPED {
            return Err(Error::limit(
                "each term may depend on what those before it leave in a global variable, so the terms cannot start this far on",
            ));
        }
        self.pass_over(worker, next..first.clone()).map(|()| early.unwrap_or(usize::MAX))
    }

    /// Has `worker` compute the terms at these indices, and keeps it as the only one.
    fn pass_over(&mut self, mut worker: Worker, Range { start: mut n, end }: Range<Int>) -> Result<()> {
        let count = (&end - &n).to_u64();
        for done in 0..count.unwrap_or(0) {
            context::check()?;
            if done % 4096 == 4095 {
                context::report(done, count, "earlier terms");
            }
            if let Err(error) = worker(&n.clone().into())
                && (error.kind() != ErrorKind::Domain
                    || self.origin.as_ref().is_none_or(|origin| n >= origin.checked_from))
            {
                // The term that is wanted is not the one that is too long.
                let is_long = error.settings().contains(&Setting::MaxTermDigits);
                let error = if is_long { Error::limit(error.message()) } else { error };
                return Err(error.within(&format!("for the earlier n = {}", n.brief()), true));
            }
            n += 1;
        }
        self.idle = Mutex::new(vec![worker]);
        Ok(())
    }
}

impl Source for OneByOne {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        /// The most terms at a time, each of which may have memory of its own.
        const MOST_TERMS: usize = 1 << 15;

        let (count, may_share) = (count.min(MOST_TERMS), self.is_shared.load(Relaxed));
        let count = if self.carries_values { count.min(self.skip_to(first)?) } else { count };
        if *first != self.done.0.end {
            self.done = (first.clone()..first.clone(), false);
        }
        let mut timing = self.timing;
        let shares = timing.run(count, may_share, |share| match share {
            Some(length) => self.in_shares(first, count, length),
            None => {
                let mut terms = Vec::with_capacity(count);
                vec![(self.compute(first, 0..count, &mut terms), terms)]
            }
        });
        (self.timing, self.done.1) = (timing, self.done.1 || shares.len() > 1);
        if may_share && !self.is_shared.load(Relaxed) {
            self.idle.get_mut().unwrap_or_else(PoisonError::into_inner).truncate(1);
        }
        let mut terms = Vec::with_capacity(count);
        let outcome = shares.into_iter().try_for_each(|(outcome, share)| {
            terms.extend(share);
            outcome
        });
        // A worker that has skipped terms recurses through them, which may take more memory than going in order.
        if self.done.1 && outcome.as_ref().is_err_and(|error| error.settings().contains(&Setting::MaxMemory))
        {
            return self.start_again_alone().and_then(|()| self.fill(first, count, run));
        }
        // A call that failed may have changed some variables, so it cannot be made again on that worker.
        if self.carries_values && outcome.is_err() {
            self.idle = Mutex::default();
        }
        self.done.0.end += Int::from(terms.len());
        run.set(terms)?;
        outcome
    }

    fn is_steady(&self) -> bool {
        self.is_steady
    }
}
