//! Reads a program as first-order formulas, so that automata can answer for all integers at once.
//!
//! The evaluator asks [`Automata`] for long sums, long searches and quantifiers, and tables ask [`Set`] for the
//! members of a set. [`statement`] serves the public module `proof`.

mod counts;
mod digits;
mod functions;
mod guessed;
mod indices;
mod loops;
mod lowered;
mod morphic;
mod plain;
mod plan;
mod recursion;
mod set;
pub(crate) mod statement;
mod term;
mod translate;

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

pub(super) use plain::upper_bounds;
use plain::{Frame, Nesting, Plain};
use plan::{Input, Plan, Question};
pub(crate) use set::Set;
use translate::{Methods, Translator};

use super::effects::Effects;
use super::graph::Op;
use super::tree::{Kind, NodeId, Tree};
use super::{Scope, Value};
use crate::context::with_memory;
use crate::logic::{Builder, Compiler};
use crate::{Error, Int, Result, Setting};

/// A sum of more terms than this is refused if it fits no automaton. Its loop would take days.
pub(super) const LONGEST_LOOP: f64 = 1e13;

/// A sum of more terms than this gets all the memory for its automaton, whatever its terms take.
const LONGEST_TRIED: f64 = 1e7;

/// The memory of a first attempt, where there is another way to the answer.
const TRIAL_MEMORY: u64 = 128 << 20;

/// How many evaluations are spent on a quantifier that has neither an automaton nor a bound.
const SHORT_SEARCH: u64 = 1 << 20;

/// Turns an error that leaves another way open into `None`.
fn optional<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if !error.is_final() => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The effects of `root`, unless it prints or changes a global variable.
fn effects_of_quiet<'a>(tree: &'a Tree, globals: &[Value], root: NodeId) -> Result<Effects<'a>> {
    let effects = Effects::of(tree, globals, root);
    let Some(node) = effects.first_outside_change() else { return Ok(effects) };
    Err(tree.locate(Error::domain("no automaton prints or changes a global variable"), node))
}

/// As [`effects_of_quiet`], and refuses calls that lead back to the scope's function. Constant parts are evaluated
/// while a formula is built, and such a call would nest that without bound.
fn effects_without_recursion(scope: Scope<'_>, root: NodeId) -> Result<Effects<'_>> {
    let effects = effects_of_quiet(scope.tree, scope.globals, root)?;
    if effects.called().any(|function| function == scope.function) {
        return Err(scope
            .tree
            .locate(Error::domain(format!("{} is recursive", scope.tree[scope.function].title())), root));
    }
    Ok(effects)
}

/// What a sum or a quantifier does, whatever the values around it are.
#[derive(Debug)]
struct Outline {
    /// The local variables from outside that it uses.
    locals: Vec<usize>,
    /// Whether each variable of a quantifier has a bound, or each term of a sum takes a bounded number of steps.
    is_bounded: bool,
    jumps: bool,
}

impl Outline {
    fn of(scope: Scope, node: NodeId) -> Self {
        let effects = Effects::of(scope.tree, scope.globals, node);
        let (summary, own, is_bounded) = match scope.tree[node].kind {
            Kind::Count { variable, body, .. } => {
                (effects.summary(body), Some(variable), !effects.summary(body).is_unbounded)
            }
            _ => (effects.summary(node), None, upper_bounds(scope.tree, &effects, node).is_some()),
        };
        Self {
            locals: summary.locals().into_iter().filter(|&local| Some(local) != own).collect(),
            is_bounded,
            jumps: summary.jumps(),
        }
    }
}

/// The refusal of a sum that is too long for a loop, and fits no automaton for this `reason`.
fn too_long(reason: &Error) -> Error {
    let error =
        Error::limit(format!("a sum of over 10^13 terms needs an automaton, but {}", reason.message()));
    let error = reason.hint().into_iter().fold(error, Error::with_hint);
    let error = reason.settings().iter().copied().fold(error, Error::with_setting);
    reason.span().into_iter().fold(error, Error::at)
}

/// A failed attempt at a node.
#[derive(Debug)]
struct Failure {
    memory: u64,
    error: Error,
}

/// The automata of one evaluator. It must be dropped when a global variable changes.
#[derive(Debug, Default)]
pub(crate) struct Automata {
    /// The plans that serve all values of a node's inputs. `None` if the inputs have to be constants.
    plans: FxHashMap<(NodeId, Vec<Input>, bool), Option<Plan>>,
    outlines: FxHashMap<NodeId, Outline>,
    failures: FxHashMap<NodeId, Failure>,
    /// For each sum, its length when a term was last tried out, and the steps of that term if they were few.
    trials: FxHashMap<NodeId, (f64, Option<u64>)>,
}

impl Automata {
    fn outline(&mut self, scope: Scope, node: NodeId) -> Result<&Outline> {
        Ok(match self.outlines.entry(node) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(scope.tree.with_stack(|| Ok(Outline::of(scope, node)))?),
        })
    }

    /// The truth of a quantifier, and the values of the local variables after it if it may have changed them.
    ///
    /// If it fits no automaton, its values are tried in turn: all of them if it has a bound, and else a few.
    pub fn holds(&mut self, scope: Scope, node: NodeId) -> Result<(bool, Vec<Value>)> {
        let is_bounded = self.outline(scope, node)?.is_bounded;
        let memory = if is_bounded { TRIAL_MEMORY } else { u64::MAX };
        let error = match self.answer(scope, node, (&[], false), memory, is_bounded) {
            Ok(value) => return Ok((value.is_true()?, Vec::new())),
            Err(error) if error.is_final() => return Err(error),
            Err(error) => error,
        };
        let depth = Nesting::depth();
        scope.tree.with_stack(|| {
            let _nesting = Nesting::below(depth).map_err(|error| scope.tree.locate(error, node))?;
            let effects = effects_of_quiet(scope.tree, scope.globals, node)?;
            let mut plain =
                Plain::new(scope.tree, &effects, if is_bounded { u64::MAX } else { SHORT_SEARCH });
            plain.allows_automata = true;
            let mut frame = Frame::new(scope.tree, scope.function, scope.locals.to_vec());
            Ok((plain.quantifier(&mut frame, node)?.ok_or(error)?, frame.locals))
        })
    }

    /// The value of a sum from `from` to `to`, or `None` if it is better added up term by term. Its counter
    /// may be a float.
    pub fn sum(
        &mut self,
        scope: Scope,
        node: NodeId,
        [from, to]: [&Int; 2],
        is_float: bool,
    ) -> Result<Option<Value>> {
        let (&Outline { is_bounded, jumps, .. }, terms) =
            (self.outline(scope, node)?, (to - from + 1).approx());
        let steps = terms * if is_bounded { 1.0 } else { self.steps_of_term(scope, node, to, terms) };
        // Filling two bytes with states takes about as long as one step of the loop.
        let memory = (2.0 * steps).max(f64::from(1 << 20)) as u64;
        let can_loop = terms <= LONGEST_LOOP || jumps;
        match self.answer(scope, node, (&[from, to], is_float), memory, can_loop) {
            Err(error) if !can_loop && !error.is_final() => Err(too_long(&error)),
            outcome => optional(outcome),
        }
    }

    /// About how many steps a term takes, in a sum of so many `terms` that have loops. The `last` is tried out, again
    /// whenever the sum has doubled in length. One that takes long is taken to have as many steps as there are terms.
    fn steps_of_term(&mut self, scope: Scope, node: NodeId, last: &Int, terms: f64) -> f64 {
        let Kind::Count { variable, body, .. } = scope.tree[node].kind else { return terms };
        let (tried_at, steps) = self.trials.entry(node).or_insert((0.0, None));
        if terms >= 2.0 * *tried_at && terms < LONGEST_TRIED {
            (*tried_at, *steps) = (terms, scope.steps_of(body, variable, last.clone().into()));
        }
        steps.filter(|_| terms < LONGEST_TRIED).map_or(terms, |steps| terms.min(4.0 * steps as f64))
    }

    /// The value of a sum from `from` on for ever, if it has finitely many terms that are not 0.
    pub fn endless_sum(&mut self, scope: Scope, node: NodeId, from: &Int) -> Result<Option<Value>> {
        self.outline(scope, node)?;
        optional(self.answer(scope, node, (&[from], false), TRIAL_MEMORY, true))
    }

    /// The least value from `from` on for which the body of a search holds, or `None` if it fits no automaton.
    pub fn least(&mut self, scope: Scope, node: NodeId, from: &Int, is_float: bool) -> Result<Option<Int>> {
        let Kind::Count { variable: local, body, .. } = scope.tree[node].kind else { return Ok(None) };
        let search = || {
            let (mut translator, search) = Translator::new(
                scope,
                &effects_without_recursion(scope, body)?,
                (Builder::new(), Methods::Counts),
                |lowering| {
                    let from = lowering.graph.constant(from.clone());
                    lowering.over(Op::Least, (local, is_float), &[from], body)
                },
            )?;
            let (variable, parts @ [has_begun, _]) = translator.run(|this| {
                let (_, variable, _, has_begun) = this.bind_from(search)?;
                Ok((variable, [has_begun, this.formula(this.graph[search].operands[2])?]))
            })?;
            if translator.strides.contains_key(&translator.graph[search].operands[0]) {
                return Err(Error::domain("a search for an index is short"));
            }
            let Translator { mut builder, faults, .. } = translator;
            // The search stops at a fault too, and the loop then reports it.
            let any_fault = builder.or(faults.iter().map(|fault| fault.condition));
            let (found, faulty) = (builder.and(parts), builder.and([has_begun, any_fault]));
            let mut compiler = Compiler::new(&mut builder);
            let mut first = |formula| compiler.least_solution(&mut builder, formula, &[variable]);
            Ok((first(found)?, first(faulty)?))
        };
        match optional(scope.tree.with_stack(|| with_memory(TRIAL_MEMORY, search)))? {
            Some((None, None)) => {
                Err(scope.tree.locate(Error::domain("no number meets this condition"), node))
            }
            Some((Some(found), fault)) if fault.as_ref().is_none_or(|fault| *fault > found) => {
                Ok(Some(&found[0] + from.min(&Int::ZERO)))
            }
            _ => Ok(None),
        }
    }

    /// The value of a sum with these `ends`, or of a quantifier. With `gives_up`, a failure is not tried again.
    fn answer(
        &mut self,
        scope: Scope,
        node: NodeId,
        (ends, is_float): (&[&Int], bool),
        memory: u64,
        gives_up: bool,
    ) -> Result<Value> {
        if let Some(failure) =
            self.failures.get(&node).filter(|failure| gives_up && memory / 4 < failure.memory)
        {
            return Err(failure.error.clone());
        }
        let methods = if gives_up { Methods::Counts } else { Methods::Guesses };
        let question =
            Question { scope, node, ends, is_float, locals: &self.outlines[&node].locals, methods };
        let build = |inputs: Option<&[Input]>| {
            scope.tree.with_stack(|| with_memory(memory, || question.plan(inputs)))
        };
        if let Some((inputs, values)) = question.inputs() {
            let key = (node, inputs, is_float);
            if !self.plans.contains_key(&key) {
                let plan = optional(build(Some(&key.1)))?;
                self.plans.insert(key.clone(), plan);
            }
            if let Some(plan) = &self.plans[&key] {
                return plan.run(&values);
            }
        }
        let plan = build(None).inspect_err(|error| {
            let memory = if error.settings().contains(&Setting::MaxMemory) { memory } else { u64::MAX };
            self.failures
                .extend((!error.is_final()).then(|| (node, Failure { memory, error: error.clone() })));
        });
        plan?.run(&[])
    }
}
