//! Turns the nodes of a graph into terms and formulas.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::term::Term;
use crate::expr::effects::Effects;
use crate::expr::graph::{Graph, Id, Lowering, Mode, Op};
use crate::expr::tree::{Connective, Tree};
use crate::expr::{Builtin, Scope};
use crate::logic::{Builder, Formula, Linear, Var};
use crate::{Error, Result, context, parallel};

/// A case in which a term has no value that an automaton can follow. It must not occur.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub condition: Formula,
    pub error: Arc<Error>,
}

pub(super) struct Translator<'a> {
    tree: &'a Tree,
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
}

impl<'a> Translator<'a> {
    /// Lowers what `read` asks for in `scope`, and returns its answer too.
    pub fn new<T>(
        scope: Scope<'a>,
        effects: &Effects,
        builder: Builder,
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
        lowering.enter(scope);
        let (answer, (faults, variables, known)) = (read(&mut lowering)?, Default::default());
        let (tree, graph) = (scope.tree, lowering.graph);
        Ok((
            Self { tree, graph, builder, faults, is_summand: false, is_logical: false, variables, known },
            answer,
        ))
    }

    /// Calls `work` with enough stack for any node.
    pub fn with_stack<T: Send>(&mut self, work: impl FnOnce(&mut Self) -> Result<T> + Send) -> Result<T> {
        parallel::with_stack(self.graph.len(), || work(self))
    }

    pub fn set(&mut self, variable: Id, value: Linear) {
        // Every node that uses the variable comes after it.
        self.known.split_off(&(variable, false, false));
        self.variables.insert(variable, value.into());
    }

    /// Makes the variable range over the natural numbers.
    pub fn bind(&mut self, variable: Id) -> Var {
        let track = self.builder.variable();
        self.set(variable, Linear::variable(track));
        track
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
        let term = self.read(id).map_err(|error| self.graph.locate(error, id));
        self.is_summand = outer;
        self.join_faults(first);
        term.inspect(|term| drop(self.known.insert(key, (term.clone(), self.faults[first..].to_vec()))))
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
            Op::Call(function) => Err(Error::domain(format!("{} is recursive", self.tree[function].title()))
                .with_hint("give it by a formula, and prove that the formula meets the recursion")),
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
            let (first, term) = (self.faults.len(), self.operand(arm, self.is_summand)?);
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
        let right = flip(self.formula(right)?, negates_right);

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
