//! A whole program read as one statement about its free variables.

use std::time::Duration;

use super::lowered::Lowered;
use super::plain::{Frame, Plain};
use super::term::Term;
use super::translate::{Methods, Translator};
use super::{TRIAL_MEMORY, effects_of_quiet};
use crate::context::with_memory;
use crate::expr::effects::Effects;
use crate::expr::recurrence::{self, Recurrences, Work};
use crate::expr::tree::{FunctionId, Kind, NodeId, Tree};
use crate::expr::{Builtin, Route, Scope, Value, run_setup};
use crate::logic::{Builder, Compiler, Table};
use crate::numeration::DigitSystem;
use crate::{Context, Error, ErrorKind, Int, Result, Setting, context};

/// How long a search for a counterexample goes on: a number of evaluations, or a time if that is up first.
#[derive(Clone, Copy)]
struct Effort(u64, Duration);

/// For the check of a counterexample, which every false statement gets.
const CHECK: Effort = Effort(1 << 18, Duration::from_secs(1));

/// For a statement that is refused otherwise, and for a verification that was asked for.
const SHORT: Effort = Effort(1 << 20, Duration::from_secs(1));

/// For a statement that linear recurrences get next. Most false ones fail at once.
const BEFORE_RECURRENCES: Effort = Effort(64, Duration::from_millis(20));

/// For a statement whose automata are guessed next.
const BEFORE_GUESSES: Effort = Effort(1 << 13, Duration::from_millis(50));

/// For a statement whose automaton is large, which would take longer.
const LONG: Effort = Effort(1 << 21, Duration::from_secs(10));

/// How long linear recurrences get for a statement that names none, before automata are guessed.
const FIRST_TRY: Duration = Duration::from_millis(500);

/// A statement of the form "for all `locals`, `body` has the truth value `expected`".
pub(crate) struct Claim<'a> {
    tree: &'a Tree,
    effects: Effects<'a>,
    main: FunctionId,
    locals: Vec<usize>,
    body: NodeId,
    expected: bool,
    pub numeration: Option<DigitSystem>,
}

/// Values of the outermost variables that make a claim false.
pub(crate) struct Refutation {
    pub values: Vec<Int>,
    /// Whether an evaluation that uses no automaton agrees.
    pub is_checked: bool,
}

/// How a search ended.
enum SearchOutcome {
    Found(Vec<Int>),
    /// The claim is true for this many tuples.
    Passed(u64),
}

impl<'a> Claim<'a> {
    /// The claim about the free variables of `tree`, in order of their first use. This runs its definitions.
    pub fn new(tree: &'a Tree) -> Result<Self> {
        let main = tree.main.ok_or_else(|| {
            Error::syntax("this text only defines something, and states nothing")
                .with_hint("an equation is written with ==")
        })?;
        let (locals, body) = ((0..tree[main].arity()).collect(), tree[main].body);
        let effects = effects_of_quiet(tree, &run_setup(tree, Route::Fastest)?, body)?;
        Ok(Self { tree, effects, main, locals, body, expected: true, numeration: None })
    }

    /// The same claim, about the variables of its leading `forall`s too.
    /// With no other variables, a leading `!exists` counts as one.
    pub fn with_outer_quantifiers(mut self) -> Self {
        loop {
            match &self.tree[self.body].kind {
                Kind::Sequence(statements) if statements.len() == 1 => self.body = statements[0],
                Kind::Apply(Builtin::Not, operand) if self.locals.is_empty() => {
                    (self.body, self.expected) = (operand[0], !self.expected);
                }
                Kind::Quantifier { universal, variables, body } if *universal == self.expected => {
                    self.locals.extend(variables);
                    self.body = *body;
                }
                _ => return self,
            }
        }
    }

    /// The same claim with its variables in alphabetical order.
    pub fn sorted(mut self) -> Self {
        self.locals.sort_by_key(|&local| &self.tree[self.main].locals[local]);
        self
    }

    pub fn names(&self) -> Vec<String> {
        self.locals.iter().map(|&local| self.tree[self.main].locals[local].clone()).collect()
    }

    fn scope(&self) -> Scope<'_> {
        Scope { tree: self.tree, globals: self.effects.globals(), function: self.main, locals: &[] }
    }

    fn lower(&self, methods: Methods) -> Result<Lowered> {
        self.lower_for(methods, false)
    }

    /// Where it `counts_value`, a sum or a statistic of digits is a value if it has few.
    fn lower_for(&self, methods: Methods, counts_value: bool) -> Result<Lowered> {
        let builder = self.numeration.as_ref().map_or_else(Builder::new, Builder::in_numeration);
        let (mut translator, (free, root)) =
            Translator::new(self.scope(), &self.effects, (builder, methods), |lowering| {
                let free: Vec<_> = self.locals.iter().map(|&local| lowering.bind(local)).collect();
                Ok((free, lowering.result(self.body)?))
            })?;
        translator.is_logical = true;
        let read = |this: &mut Translator| {
            let variables = free.iter().map(|&variable| this.bind(variable)).collect::<Result<Vec<_>>>()?;
            let term = this.term(root)?;
            let value = match &term {
                Term::Number(number) if !this.builder.depends_on_statistic(number) => Some(number.clone()),
                Term::Number(number) if counts_value => this.count(&number.into(), root)?,
                Term::Polynomial(polynomial, origin) if counts_value => this
                    .count(polynomial, *origin)
                    .or_else(|error| if error.is_final() { Err(error) } else { Ok(None) })?,
                Term::Number(_) | Term::Polynomial(..) | Term::Known(_) | Term::Truth(_) => None,
            };
            let value = value.and_then(|number| number.as_integer().cloned());
            Ok((variables, value, this.truth(&term).map_err(|error| this.graph.locate(error, root))?))
        };
        let (variables, value, formula) =
            translator.run(read).map_err(|error| self.tree.locate(error, self.body))?;
        let Translator { mut builder, faults, .. } = translator;
        let (compiler, formula) =
            (Compiler::new(&mut builder), if self.expected { formula } else { !formula });
        Ok(Lowered { builder, compiler, variables, value, formula, faults })
    }

    /// Fails if a term has no value for some values of the variables, and names the least.
    fn check_faults(&self, lowered: &mut Lowered) -> Result<()> {
        for fault in lowered.faults.clone() {
            if let Some(values) = lowered.least_solution(fault.condition)? {
                let pairs = self
                    .names()
                    .into_iter()
                    .zip(values)
                    .map(|(name, value)| format!("{name} = {}", value.brief()));
                let (place, error) = (pairs.collect::<Vec<_>>().join(", "), Error::clone(&fault.error));
                return Err(if place.is_empty() {
                    error
                } else {
                    error.within(&format!("at {place}"), true)
                });
            }
        }
        Ok(())
    }

    /// The automaton of each value if there are few, and else that of where the claim is true.
    pub fn table(&self) -> Result<Table> {
        let mut lowered = match self.lower_for(Methods::Counts, true) {
            Err(error) if !error.is_final() => self.lower_for(Methods::Guesses, true)?,
            outcome => outcome?,
        };
        self.check_faults(&mut lowered)?;
        lowered.table()
    }

    /// The least counterexample, or `None` if the claim is true, and the work if linear recurrences decide that.
    pub fn refute(&self) -> Result<(Option<Refutation>, Option<Work>)> {
        let error = match self.lower(Methods::Direct) {
            Ok(lowered) => return Ok((self.by_automata(lowered)?, None)),
            Err(error) => error,
        };
        if let Some(early) = self.search_despite(&error, BEFORE_RECURRENCES)? {
            return Ok((Some(early), None));
        }
        // Linear recurrences can take long over what an automaton that counts decides at once.
        let time = if self.is_about_recurrences() { Duration::MAX } else { FIRST_TRY };
        let other = match context::within(time, || self.by_recurrences())? {
            Err(other) => other,
            outcome => return outcome,
        };
        let is_cut_short = other.settings().contains(&Setting::Timeout);
        if let Some(early) =
            self.search_despite(if is_cut_short { &error } else { &other }, BEFORE_GUESSES)?
        {
            return Ok((Some(early), None));
        }
        let error = match self.lower(Methods::Guesses) {
            Ok(lowered) => return Ok((self.by_automata(lowered)?, None)),
            Err(error) if is_cut_short && !error.is_final() => match self.by_recurrences() {
                Err(other) => other,
                outcome => return outcome,
            },
            Err(error) if self.is_about_recurrences() && !error.is_final() => other,
            Err(error) => error,
        };
        Ok((Some(self.search_despite(&error, SHORT)?.ok_or(error)?), None))
    }

    /// As [`Self::refute`], with no search and no guessing, so it soon gives up on a claim that no theory covers.
    pub fn refute_directly(&self) -> Result<Option<Refutation>> {
        match self.lower(Methods::Direct) {
            Ok(lowered) => self.by_automata(lowered),
            Err(_) => self.by_recurrences().map(|(refutation, _)| refutation),
        }
    }

    fn by_recurrences(&self) -> Result<(Option<Refutation>, Option<Work>)> {
        let (mut recurrences, (variables, root)) = Recurrences::new(self.tree, &self.effects, |lowering| {
            lowering.enter(self.scope());
            let variables: Vec<_> = self.locals.iter().map(|&local| lowering.bind(local)).collect();
            Ok((variables, lowering.result(self.body)?))
        })?;
        let (values, work) = recurrence::counterexample(&mut recurrences, root, &variables, self.expected)?;
        Ok((values.map(|values| self.checked(values)).transpose()?, Some(work)))
    }

    /// Whether the reason why linear recurrences fail says more than that of the automata.
    fn is_about_recurrences(&self) -> bool {
        let has = |wanted: &[Builtin]| {
            self.tree
                .nodes
                .iter()
                .any(|node| matches!(&node.kind, Kind::Apply(builtin, _) if wanted.contains(builtin)))
        };
        has(&[Builtin::Fibonacci, Builtin::Lucas, Builtin::PolCoef, Builtin::Binomial])
            && !self.effects.summary(self.body).quantifies
    }

    fn by_automata(&self, mut lowered: Lowered) -> Result<Option<Refutation>> {
        let mut decide = || {
            self.check_faults(&mut lowered)?;
            lowered.least_solution(!lowered.formula)
        };
        let values = match with_memory(TRIAL_MEMORY, &mut decide) {
            Err(error) if error.kind() == ErrorKind::Limit => match self.search_despite(&error, LONG)? {
                Some(refutation) => return Ok(Some(refutation)),
                None if Context::current().max_memory() > TRIAL_MEMORY => decide()?,
                None => return Err(error),
            },
            outcome => outcome?,
        };
        values.map(|values| self.checked(values)).transpose()
    }

    fn checked(&self, values: Vec<Int>) -> Result<Refutation> {
        match self.plain_truth(&values)? {
            Some(true) => {
                Err(Error::undecided("a counterexample failed its check, which is a fault in zeckon"))
            }
            answer => Ok(Refutation { values, is_checked: answer.is_some() }),
        }
    }

    /// Searches for a counterexample, after the automata have failed with `error`.
    fn search_despite(&self, error: &Error, effort: Effort) -> Result<Option<Refutation>> {
        if error.is_final() {
            return Err(error.clone());
        }
        // Automata for the inner quantifiers help only if their size was not the trouble.
        match self.search(effort, error.kind() != ErrorKind::Limit)? {
            SearchOutcome::Found(values) => self.checked(values).map(Some),
            SearchOutcome::Passed(_) => Ok(None),
        }
    }

    /// Calls `work` with a plain evaluator for a limited time. Any failure of its own gives `None`.
    fn with_evaluator<T>(
        &self,
        effort: Effort,
        work: impl FnOnce(&mut Plain) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut plain = Plain::new(self.tree, &self.effects, effort.0);
        Ok(context::within(effort.1, || work(&mut plain))?.ok())
    }

    fn set_variables(&self, frame: &mut Frame, values: impl Iterator<Item = Value>) {
        self.locals.iter().zip(values).for_each(|(&local, value)| frame.locals[local] = value);
    }

    fn truth_at(
        &self,
        plain: &mut Plain,
        frame: &mut Frame,
        values: impl Iterator<Item = Value>,
    ) -> Result<Option<bool>> {
        self.set_variables(frame, values);
        Ok(plain.truth(frame, self.body)?.map(|truth| truth == self.expected))
    }

    /// The truth of the claim at `values`, if an evaluation that uses no automaton settles it.
    fn plain_truth(&self, values: &[Int]) -> Result<Option<bool>> {
        let mut frame = Frame::new(self.tree, self.main, Vec::new());
        let values = values.iter().cloned().map(Value::from);
        Ok(self.with_evaluator(CHECK, |plain| self.truth_at(plain, &mut frame, values))?.flatten())
    }

    /// Tries tuples in order of their largest value, and then lexicographically, until one is not settled.
    fn search(&self, effort: Effort, allows_automata: bool) -> Result<SearchOutcome> {
        let has_quantifiers = self.effects.summary(self.body).quantifies;
        let mut passed = 0;
        let found = self.with_evaluator(effort, |plain| {
            plain.allows_automata = allows_automata;
            let mut frame = Frame::new(self.tree, self.main, Vec::new());
            let mut tuple = vec![0; self.locals.len()];
            for tried in 0_u64.. {
                if tried % 256 == 0 {
                    context::check()?;
                    context::report(tried, None, "cases");
                }
                match self.truth_at(plain, &mut frame, tuple.iter().map(|&value| Value::from(value))) {
                    Ok(Some(false)) => return Ok(Some(tuple.into_iter().map(Int::from).collect())),
                    Ok(Some(true)) => passed += 1,
                    // Where the claim has no value, it has no counterexample.
                    Err(error) if error.kind() == ErrorKind::Domain && !has_quantifiers => {}
                    Ok(None) | Err(_) => break,
                }
                if !advance(&mut tuple) {
                    break;
                }
            }
            Ok(None)
        })?;
        Ok(found.flatten().map_or(SearchOutcome::Passed(passed), SearchOutcome::Found))
    }

    /// Whether plain evaluation agrees that `counterexample` is the least one, or that there is none, as far as a
    /// short search goes. `None` if it settles no case.
    pub fn agrees(&self, counterexample: Option<&[Int]>) -> Result<Option<bool>> {
        let truth = counterexample.map(|values| self.plain_truth(values)).transpose()?.flatten();
        Ok(match self.search(SHORT, false)? {
            _ if truth == Some(true) => Some(false),
            SearchOutcome::Found(least) => Some(counterexample == Some(&least[..])),
            SearchOutcome::Passed(passed) => (passed > 0 || truth.is_some()).then_some(true),
        })
    }

    /// Whether plain evaluation gives the values of `table` at small arguments. `None` if it settles no case.
    pub fn agrees_with(&self, table: &Table) -> Result<Option<bool>> {
        let (mut tuple, mut agrees) = (vec![0; self.locals.len()], Ok(None));
        self.with_evaluator(SHORT, |plain| {
            let mut frame = Frame::new(self.tree, self.main, Vec::new());
            while plain.budget > 0 && matches!(agrees, Ok(None | Some(true))) {
                context::check()?;
                let arguments: Vec<Int> = tuple.iter().map(|&value| value.into()).collect();
                self.set_variables(&mut frame, arguments.iter().cloned().map(Value::from));
                let value = match table.has_outputs() {
                    true => plain.value(&mut frame, self.body)?,
                    false => plain.truth(&mut frame, self.body)?.map(Value::from),
                };
                if let Some(value) = value {
                    agrees = table.at(&arguments).and_then(|output| value.equals(&output.into())).map(Some);
                }
                if !advance(&mut tuple) {
                    break;
                }
            }
            Ok(())
        })?;
        agrees
    }
}

/// Moves on to the next tuple by largest value, and then in lexicographic order. False if there is only the empty one.
fn advance(tuple: &mut [i64]) -> bool {
    let Some(&largest) = tuple.iter().max() else { return false };
    let index = tuple.iter().rposition(|&value| value < largest);
    tuple[index.map_or(0, |index| index + 1)..].fill(0);
    if let Some(index) = index {
        tuple[index] += 1;
    }
    if !tuple.contains(&largest) || index.is_none() {
        tuple[tuple.len() - 1] = largest + i64::from(index.is_none());
    }
    true
}
