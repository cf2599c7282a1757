//! Turns the nodes of a graph into terms and formulas.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::TRIAL_MEMORY;
use super::guessed::Guessed;
use super::indices::Binding;
use super::morphic::Morphism;
use super::recursion::{Calls, Recursive};
use super::term::Term;
use crate::context::with_memory;
use crate::expr::effects::Effects;
use crate::expr::graph::{Graph, Id, Lowering, Mode, Op};
use crate::expr::tree::{Connective, Tree};
use crate::expr::{Builtin, Scope, Value};
use crate::logic::{Builder, Formula, Linear};
use crate::numeration::DigitSystem;
use crate::{Error, ErrorKind, Result, context, parallel};

/// A case in which a term has no value that an automaton can follow. It must not occur.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub condition: Formula,
    pub error: Arc<Error>,
}

/// How much work a translation may take. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Methods {
    /// Terms whose automata are built directly.
    Direct,
    /// Sums inside comparisons, and variables as indices.
    Counts,
    /// Automata that are guessed and proved.
    Guesses,
}

pub(super) struct Translator<'a> {
    pub tree: &'a Tree,
    pub globals: &'a [Value],
    pub methods: Methods,
    pub graph: Graph,
    pub builder: Builder,
    pub faults: Vec<Fault>,
    /// Whether the node's value is only added up, so that it need not be linear.
    pub is_summand: bool,
    /// Whether a connective has a value as soon as either side decides it, as in logic. Outside quantifiers, a fault
    /// on the left counts, as it does in evaluation.
    pub is_logical: bool,
    variables: FxHashMap<Id, Term>,
    /// The nodes that are done, with the two flags above.
    known: BTreeMap<(Id, bool, bool), (Term, Vec<Fault>)>,
    pub bindings: Vec<Binding>,
    /// Conditions that hold wherever the current node counts, and how often a term has relied on them.
    guards: Vec<Formula>,
    reliances: usize,

    /// Whether the numeration is known. Until then a term that needs it gets a [placeholder](Self::placeholder).
    pub is_settled: bool,
    is_incomplete: bool,
    /// The numeration to take if no term requires one.
    pub preferred: Option<DigitSystem>,
    /// The variables that are indices, each with its multiple.
    pub strides: FxHashMap<Id, i64>,
    pub recursive: Vec<Recursive>,
    pub calls: Calls,
    pub words: Vec<(Morphism, DigitSystem, Guessed)>,
}

impl<'a> Translator<'a> {
    /// Lowers what `read` asks for in `scope`, and returns its answer too.
    pub fn new<T>(
        scope: Scope<'a>,
        effects: &Effects,
        (builder, methods): (Builder, Methods),
        read: impl FnOnce(&mut Lowering) -> Result<T>,
    ) -> Result<(Self, T)> {
        let mut lowering = Lowering::new(scope.tree, effects, Mode::Thorough, |what| {
            let error = Error::domain(format!("no automaton follows {what}"));
            if what.contains("loop") {
                error.with_hint(
                    "exists, forall and least fit, and so does a for loop of at most 64 rounds with no break",
                )
            } else {
                error
            }
        });
        if methods == Methods::Guesses {
            lowering = lowering.keeping_recursion();
            lowering.graph.has_integer_calls = true;
        }
        lowering.enter(scope);
        let answer = read(&mut lowering)?;
        let recursive = lowering.recursive_bodies().into_iter();
        let recursive = recursive.map(|(function, parameters, body)| Recursive {
            function,
            parameters,
            body,
            guessed: None,
        });
        let translator = Self {
            tree: scope.tree,
            globals: scope.globals,
            methods,
            recursive: recursive.collect(),
            graph: lowering.graph,
            builder,
            faults: Vec::new(),
            is_summand: false,
            is_logical: false,
            variables: FxHashMap::default(),
            known: BTreeMap::new(),
            bindings: Vec::new(),
            guards: Vec::new(),
            reliances: 0,
            is_settled: false,
            is_incomplete: false,
            preferred: None,
            strides: FxHashMap::default(),
            calls: Calls::Any,
            words: Vec::new(),
        };
        Ok((translator, answer))
    }

    /// Calls `work`, and again if it has put off a term. In between, this settles the numeration.
    pub fn run<T: Send>(&mut self, work: impl Fn(&mut Self) -> Result<T> + Send) -> Result<T> {
        parallel::with_stack(4 * self.graph.len(), move || {
            let (builder, faults, is_logical) = (self.builder.clone(), self.faults.len(), self.is_logical);
            let outcome = self.in_new_scope(&work);
            if !mem::take(&mut self.is_incomplete) || outcome.as_ref().is_err_and(Error::is_final) {
                return outcome;
            }
            self.find_numeration()?;
            let mut numeration = self.builder.required().or(self.preferred.clone());
            (self.builder, self.is_logical, self.is_settled) = (builder, is_logical, true);
            self.faults.truncate(faults);
            if !self.recursive.is_empty() {
                numeration = Some(self.learn_functions(numeration)?);
            }
            numeration.map(|numeration| self.builder.require(&numeration)).transpose()?;
            work(self)
        })
    }

    /// Stands for a term that needs the numeration.
    pub fn placeholder(&mut self) -> Result<Term> {
        self.is_incomplete = true;
        // Few values let it fit wherever the real term might.
        let (unknown, most) = (Linear::variable(self.builder.variable()), 31.into());
        Ok(self.builder.remainder(&unknown, &most)?.into())
    }

    /// Calls `work`, and then forgets the variables that it has set.
    pub fn in_new_scope<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer =
            (self.variables.clone(), mem::take(&mut self.known), self.bindings.clone(), self.guards.clone());
        let outcome = work(self);
        (self.variables, self.known, self.bindings, self.guards) = outer;
        outcome
    }

    /// Checks a guess with formulas of its own. One whose automata are too large fails.
    pub fn check_guess(
        &mut self,
        numeration: &DigitSystem,
        check: impl FnOnce(&mut Self) -> Result<bool>,
    ) -> Result<bool> {
        let builder = mem::replace(&mut self.builder, Builder::in_numeration(numeration));
        let (faults, is_logical) = (mem::take(&mut self.faults), mem::take(&mut self.is_logical));
        let outcome = with_memory(4 * TRIAL_MEMORY, || self.in_new_scope(check));
        (self.builder, self.faults, self.is_logical) = (builder, faults, is_logical);
        outcome.or_else(|error| {
            if error.kind() == ErrorKind::Limit && !error.is_final() { Ok(false) } else { Err(error) }
        })
    }

    pub fn set(&mut self, variable: Id, value: impl Into<Term>) {
        // Every node that uses the variable comes after it.
        self.known.split_off(&(variable, false, false));
        self.variables.insert(variable, value.into());
    }

    /// A condition outside which the current term may have any value.
    pub fn guard(&mut self) -> Formula {
        self.reliances += 1;
        self.builder.and(self.guards.clone())
    }

    fn guarded<T>(&mut self, guard: Formula, work: impl FnOnce(&mut Self) -> T) -> T {
        self.guards.push(guard);
        let outcome = work(self);
        self.guards.pop();
        outcome
    }

    /// Records that `id` has a value only where `condition` holds.
    pub fn assume(&mut self, condition: Formula, id: Id, cause: impl Into<String>) {
        if condition != Formula::TRUE {
            let error = Error::domain(cause).with_hint("a condition before => can rule that case out");
            self.faults.push(Fault { condition: !condition, error: self.graph.locate(error, id).into() });
        }
    }

    /// Limits the faults from index `first` on to where `condition` holds.
    pub fn restrict_faults(&mut self, first: usize, condition: Formula) {
        for fault in &mut self.faults[first..] {
            fault.condition = self.builder.and([fault.condition, condition]);
        }
    }

    /// Whether the faults from index `first` on may leave any case.
    pub fn has_value(&self, first: usize) -> bool {
        self.faults[first..].iter().all(|fault| fault.condition != Formula::TRUE)
    }

    /// Joins the faults from index `first` on that have one error, which come from a node that is used twice.
    fn join_faults(&mut self, first: usize) {
        let mut joined: IndexMap<*const Error, Fault> = IndexMap::new();
        for fault in self.faults.drain(first..).filter(|fault| fault.condition != Formula::FALSE) {
            let condition = fault.condition;
            let known = joined.entry(Arc::as_ptr(&fault.error)).or_insert(fault);
            known.condition = self.builder.or([known.condition, condition]);
        }
        self.faults.extend(joined.into_values());
    }

    pub fn formula(&mut self, id: Id) -> Result<Formula> {
        let term = self.term(id)?;
        self.truth(&term).map_err(|error| self.graph.locate(error, id))
    }

    pub fn term(&mut self, id: Id) -> Result<Term> {
        self.operand(id, false)
    }

    pub fn operand(&mut self, id: Id, is_summand: bool) -> Result<Term> {
        let key = (id, is_summand, self.is_logical);
        if let Some((term, faults)) = self.known.get(&key) {
            self.faults.extend_from_slice(faults);
            return Ok(term.clone());
        }
        if self.builder.size() > Lowering::MOST_NODES {
            return Err(Lowering::too_long());
        }
        context::check()?;
        let (outer, first) = (mem::replace(&mut self.is_summand, is_summand), self.faults.len());
        let reliances = self.reliances;
        let term = self.read(id).map_err(|error| self.graph.locate(error, id));
        self.is_summand = outer;
        self.join_faults(first);
        if let (Ok(term), true) = (&term, reliances == self.reliances) {
            self.known.insert(key, (term.clone(), self.faults[first..].to_vec()));
        }
        term
    }

    fn read(&mut self, id: Id) -> Result<Term> {
        let operands = self.graph[id].operands.clone();
        match self.graph[id].op {
            Op::Constant(_) => Ok(self.graph.value(id).cloned().map_or(0.into(), Term::Known)),
            Op::Variable => self
                .variables
                .get(&id)
                .cloned()
                .ok_or_else(|| Error::domain("this variable has no one value here")),
            Op::Fail(error) => Ok(self.fail(self.graph.error(error).clone(), id)),
            Op::Apply(Builtin::Error) => Ok(self.fail(Error::domain("the program stops with an error"), id)),
            Op::Apply(builtin) => self.apply(id, builtin, &operands),
            Op::Select => self.select(id, operands[0], [operands[1], operands[2]]),
            Op::Connective(connective) => self.connective(connective, operands[0], operands[1]),
            Op::After => {
                let (&value, others) = operands.split_last().expect("it has a value");
                others.iter().try_for_each(|&other| self.term(other).map(drop))?;
                self.operand(value, self.is_summand)
            }
            Op::Quantifier { universal } => self.quantifier(universal, &operands),
            Op::Sum => self.sum(id),
            Op::Least => self.least(id),
            Op::Call(function) => self.call(id, function, &operands),
            Op::Closure(_) | Op::Round(_) | Op::Written(_) => {
                Err(Error::domain("no automaton follows this value"))
            }
        }
    }

    /// A term that has no value anywhere.
    pub fn fail(&mut self, error: Error, id: Id) -> Term {
        self.faults.push(Fault { condition: Formula::TRUE, error: self.graph.locate(error, id).into() });
        0.into()
    }

    fn select(&mut self, id: Id, condition: Id, arms: [Id; 2]) -> Result<Term> {
        let (condition, mut terms) = (self.formula(condition)?, Vec::new());
        for (arm, taken) in
            arms.into_iter().zip([condition, !condition]).filter(|&(_, taken)| taken != Formula::FALSE)
        {
            let (first, term) =
                (self.faults.len(), self.guarded(taken, |this| this.operand(arm, this.is_summand))?);
            let has_value = self.has_value(first);
            self.restrict_faults(first, taken);
            terms.extend(has_value.then_some(term));
        }
        match &terms[..] {
            [then, otherwise] => self.choose(condition, then, otherwise, id),
            _ => Ok(terms.pop().unwrap_or(0.into())),
        }
    }

    fn connective(&mut self, connective: Connective, left: Id, right: Id) -> Result<Term> {
        // Each is a conjunction, with its sides or its result negated.
        let (negates_left, negates_right) = connective.settled();
        let flip = |formula: Formula, negates: bool| if negates { !formula } else { formula };
        let first = self.faults.len();
        let left = flip(self.formula(left)?, negates_left);
        if left == Formula::FALSE && self.faults.len() == first {
            return Ok(flip(left, negates_right).into());
        }
        let second = self.faults.len();
        let guard = if second == first { left } else { Formula::TRUE };
        let right = flip(self.guarded(guard, |this| this.formula(right))?, negates_right);

        let mut right_faults = self.faults.split_off(second);
        if self.is_logical && second > first {
            let undecided = self.builder.or(right_faults.iter().map(|fault| fault.condition).chain([right]));
            self.restrict_faults(first, undecided);
        }

        self.faults.append(&mut right_faults);
        self.restrict_faults(second, left);
        Ok(flip(self.builder.and([left, right]), negates_right).into())
    }
}
