//! Chooses how a sequence's terms are computed, and computes them one by one where nothing is quicker.

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use super::continued::{Continued, FEWEST_TERMS, start_of};
use super::job::Script;
use super::listed::Listed;
use super::members::Members;
use super::parts::Parts;
use super::printed::Printed;
use super::run::{Run, Source, Timing};
use super::words::InWords;
use super::{Definition, ReadingOrder, Sequence};
use crate::catalogue::{Entry, antidiagonal_cell};
use crate::expr::tree::{FunctionId, Tree};
use crate::expr::{Formula, Machine, Route, Value, has_no_terms, machine_for};
use crate::{Context, Error, Int, Result, Setting, context, parallel};

/// Each thread remembers its own values of functions. Once one holds this much, the table goes on with one thread.
const MOST_REPEATED_BYTES: u64 = 1 << 25;

/// A source that is chosen when its first terms are asked for, since a program's setup can take long or fail.
pub(super) struct Deferred {
    sequence: Sequence,
    chosen: Option<Box<dyn Source>>,
    end: Option<Int>,
}

impl Deferred {
    pub fn new(sequence: Sequence) -> Self {
        Self { sequence, chosen: None, end: None }
    }

    fn source(&mut self) -> Result<&mut Box<dyn Source>> {
        Ok(match &mut self.chosen {
            Some(source) => source,
            none => {
                let source = none.insert(choose(&self.sequence)?);
                self.end.iter().for_each(|end| source.expect_end(end));
                source
            }
        })
    }
}

impl Source for Deferred {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        self.source()?.fill(first, count, run)
    }

    fn expect_end(&mut self, end: &Int) {
        self.end = Some(end.clone());
    }

    fn first_index(&mut self) -> Result<Option<i64>> {
        self.source()?.first_index()
    }

    fn ending(&self) -> &'static str {
        self.chosen.as_ref().map_or("", |source| source.ending())
    }

    fn has_started(&self) -> bool {
        self.chosen.is_some()
    }

    fn has_second_route(&self) -> bool {
        self.chosen.as_ref().is_some_and(|source| source.has_second_route())
    }

    fn is_steady(&self) -> bool {
        self.chosen.as_ref().is_some_and(|source| source.is_steady())
    }
}

fn choose(sequence: &Sequence) -> Result<Box<dyn Source>> {
    let formula = sequence.formula()?;
    let subjects = formula.as_ref().map(|formula| formula.subjects).unwrap_or_default();
    if sequence.least.is_some() && (subjects.members.is_none() || sequence.order.is_some()) {
        return Err(Error::domain(
            "a least member can be given only for a set, which a function is(k) defines",
        ));
    }
    if sequence.order.is_some() && subjects.array.is_none() {
        return Err(Error::domain("a reading order needs a function of two arguments, such as T(n, k)"));
    }
    if sequence.expansion.is_some() && (subjects.last.is_none() || sequence.order.is_some()) {
        return Err(Error::domain("an expansion needs a constant, such as log(phi)"));
    }
    let formula = match (formula, &sequence.definition) {
        (Some(formula), _) => formula,
        (None, Definition::Renumbered(renumbering)) => return Ok(renumbering.source(sequence)),
        (None, _) => {
            return Ok(Box::new(OneByOne::of_entry(
                sequence.entry().expect("a program has a formula"),
                sequence,
            )));
        }
    };
    let (offset, route) = (sequence.offset, sequence.route);
    if sequence.order.is_none()
        && sequence.least.is_none()
        && let Some(source) = without_function(sequence, &formula)?
    {
        return Ok(source);
    }
    let compiled = |function| Compiled::new(&formula, function, route);
    match (
        sequence.order.zip(subjects.array),
        subjects.terms.filter(|_| sequence.least.is_none()),
        subjects.members,
    ) {
        (Some((order, function)), ..) => {
            let term = move |machine: &mut Machine, tree: &Tree, n: &Value| {
                let (row, column) = antidiagonal_cell(&(n.to_int()? - offset));
                let (n, k) = match order {
                    ReadingOrder::Rows => (&row + column - 1, row),
                    ReadingOrder::Antidiagonals => (row, column),
                };
                machine.call(
                    tree,
                    &[n, k].map(|from_one| Value::from(from_one + offset - 1)),
                    &mut io::sink(),
                )
            };
            Ok(Box::new(compiled(function)?.one_by_one(sequence.max_term_digits, term)?))
        }
        (None, Some(function), _) => compiled(function)?.values(sequence.max_term_digits, false),
        (None, None, Some(function)) => {
            if sequence.is_zero_open && sequence.least.is_none() && compiled(function)?.holds_at_zero() {
                return Err(Error::syntax(
                    "the condition holds for 0, and the line does not say whether 0 counts",
                )
                .with_setting(Setting::Least));
            }
            let least = sequence.least.clone().unwrap_or_else(|| subjects.start.unwrap_or(1).into());
            Ok(Box::new(Members::new(compiled(function)?, least, offset)?))
        }
        (None, None, None) if subjects.array.is_some() => {
            Err(Error::domain("a function of two arguments needs an order in which to read its values")
                .with_setting(Setting::ReadingOrder))
        }
        (None, None, None) => Err(has_no_terms()),
    }
}

impl Sequence {
    /// Whether computing a term may change a global variable, so that the terms depend on where a table starts.
    ///
    /// # Errors
    /// If the statements before the terms fail.
    pub fn has_effects(&self) -> Result<bool> {
        if let Definition::Renumbered(renumbering) = &self.definition {
            return renumbering.rest.has_effects();
        }
        let Some(formula) = self.formula()? else { return Ok(false) };
        let Some(function) = self.order.and(formula.subjects.array).or(formula.subjects.terms) else {
            return Ok(false);
        };
        let Compiled { tree, globals, .. } = Compiled::new(&formula, function, self.route)?;
        Ok(machine_for(&tree, globals, function, self.route)?.has_effects())
    }
}

/// The source, unless the terms are the values of a function or the members of a set.
fn without_function(sequence: &Sequence, formula: &Formula) -> Result<Option<Box<dyn Source>>> {
    /// How many terms of a list, up to which bound, show whether the function `a` gives it.
    const SAMPLE: (usize, i64) = (12, 64);
    let (Formula { tree, subjects, .. }, offset, route) = (formula, sequence.offset, sequence.route);
    let all = Script {
        tree: tree.clone(),
        statements: tree.setup.iter().copied().chain(tree.main).collect(),
        route,
    };
    let mut script = all.clone();
    script.statements.truncate(all.statements.len() - usize::from(subjects.is_list_called));
    let continued = |own: Box<dyn Source>| -> Option<Box<dyn Source>> {
        let functions = Functions { formula: formula.clone(), route, script: script.clone() };
        Some(if subjects.terms.or(subjects.members).or(subjects.list).is_some() {
            Box::new(Continued::new(own, functions))
        } else {
            own
        })
    };
    if subjects.is_printed {
        return Ok(continued(Box::new(Printed::new(all, offset))));
    } else if let Some(value) = formula.prepare(route)?.1 {
        if let Some(expansion) = sequence.expansion {
            return Ok(Some(Box::new(Parts::expansion(value.into_real()?, expansion)?)));
        } else if let Some(parts) = Parts::of(value.clone(), offset)? {
            let Some((function, start)) = function_behind(&value, formula, offset, route)? else {
                return Ok(continued(Box::new(parts)));
            };
            return Ok(Some(Box::new(Starting(function.values(sequence.max_term_digits, false)?, start))));
        } else if formula.is_constant() {
            let hint = "take an expansion of a real constant, or Vec or Vecrev of a polynomial";
            let value = value.whole().map_err(|error| error.with_hint(hint))?;
            return Ok(Some(Box::new(Constant(value))));
        }
    }
    let Some(list) = subjects.list else { return Ok(None) };
    let listed = || Listed::new(script.clone(), list, offset);
    if let Some(function) = subjects.terms.filter(|_| !subjects.are_helpers[0]) {
        let terms = listed()
            .sample(SAMPLE.0, SAMPLE.1)
            .map(<[_]>::to_vec)
            .or_else(|_| context::check().map(|()| Vec::new()))?;
        let function = Compiled::new(formula, function, route)?;
        // A list may also have one more term in front.
        if start_of(&function, offset, &terms)?.is_some()
            || (terms.len() > 3 && start_of(&function, offset, &terms[1..])?.is_some())
        {
            return Ok(None);
        }
    }
    Ok(Some(Box::new(listed())))
}

/// The function `a`, and the index from which it gives the elements of a `vector`, if it does.
fn function_behind(
    vector: &Value,
    formula: &Formula,
    offset: i64,
    route: Route,
) -> Result<Option<(Compiled, i64)>> {
    let terms = vector.as_slice().and_then(|all| all.iter().map(Value::as_int).collect::<Option<Vec<_>>>());
    let Some((function, terms)) = formula
        .subjects
        .terms
        .filter(|_| !formula.subjects.are_helpers[0])
        .zip(terms.filter(|terms| terms.len() >= FEWEST_TERMS))
    else {
        return Ok(None);
    };
    let function = Compiled::new(formula, function, route)?;
    Ok(start_of(&function, offset, &terms)?.map(|start| (function, start)))
}

/// The values of a function, and the index at which a table of them starts.
struct Starting(Box<dyn Source>, i64);

impl Source for Starting {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        self.0.fill(first, count, run)
    }

    fn first_index(&mut self) -> Result<Option<i64>> {
        Ok(Some(self.1))
    }

    fn expect_end(&mut self, end: &Int) {
        self.0.expect_end(end);
    }

    fn has_second_route(&self) -> bool {
        self.0.has_second_route()
    }

    fn is_steady(&self) -> bool {
        self.0.is_steady()
    }
}

/// What a program has for going on after the terms that it prints.
pub(super) struct Functions {
    pub formula: Formula,
    pub route: Route,
    /// The statements that come before a call of its function that lists terms.
    pub script: Script,
}

/// A function of a program whose setup has run.
#[derive(Clone)]
pub(super) struct Compiled {
    pub tree: Arc<Tree>,
    pub globals: Vec<Value>,
    pub function: FunctionId,
    pub route: Route,
}

impl Compiled {
    pub fn new(formula: &Formula, function: FunctionId, route: Route) -> Result<Self> {
        Ok(Self { tree: formula.tree.clone(), globals: formula.prepare(route)?.0, function, route })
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

    fn holds_at_zero(self) -> bool {
        let mut run = Run::default();
        self.values(None, true).and_then(|mut tests| tests.fill(&Int::ZERO, 1, &mut run)).is_ok()
            && run.terms().any(|truth| !truth.is_zero())
    }

    fn one_by_one(
        self,
        max_term_digits: Option<u64>,
        term: impl Fn(&mut Machine, &Tree, &Value) -> Result<Value> + Copy + Send + Sync + 'static,
    ) -> Result<OneByOne> {
        let Self { tree, globals, function, route } = self;
        let mut original = machine_for(&tree, globals, function, route)?;
        original.max_value_digits = max_term_digits;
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
    timing: Timing,
    /// The consecutive indices that were computed last, and whether several workers had a part in them.
    done: (Range<Int>, bool),
}

impl OneByOne {
    fn of_entry(entry: &'static Entry, sequence: &Sequence) -> Self {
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
        let (mut worker, (Range { start: mut n, end }, _)) = ((self.start)(), self.done.clone());
        while n < end {
            context::check().and_then(|()| worker(&n.clone().into()))?;
            n += 1;
        }
        (self.idle, self.done.1) = (Mutex::new(vec![worker]), false);
        Ok(())
    }
}

impl Source for OneByOne {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        /// The most terms at a time, each of which may have memory of its own.
        const MOST_TERMS: usize = 1 << 15;

        let (count, may_share) = (count.min(MOST_TERMS), self.is_shared.load(Relaxed));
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
        self.done.0.end += Int::from(terms.len());
        run.set(terms)?;
        outcome
    }

    fn is_steady(&self) -> bool {
        self.is_steady
    }
}

/// One number again and again.
struct Constant(Value);

impl Source for Constant {
    fn fill(&mut self, _first: &Int, count: usize, run: &mut Run) -> Result<()> {
        run.set(vec![self.0.clone(); count])
    }
}
