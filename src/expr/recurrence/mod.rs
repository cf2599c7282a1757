//! The back end for sequences that have a linear recurrence with constant coefficients.
//!
//! Such a sequence is a sum of terms p(n)·α^n. Sums, products, partial sums and binomial transforms of these are such
//! sums again, and [`spectrum`] bounds the α and the degrees. So finitely many values settle an identity (Zeilberger,
//! *The C-finite ansatz*). [`analysis`] finds that bound for a node. Where a condition or a floor is in the way, it asks for the
//! range of the variables to be split, and [`region`] does that.

mod analysis;
mod binomial;
mod closed;
mod decide;
mod definition;
mod far;
mod floors;
mod growth;
mod infinite;
mod long_sum;
mod plan;
mod reduction;
mod region;
mod ring;
mod roots;
mod sequence;
mod spectrum;
mod sums;
mod tail;

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) use analysis::Work;
pub(crate) use closed::Description;
pub(super) use definition::Definition;
pub(super) use floors::floor_sum;
pub(super) use infinite::infinite;
pub(super) use long_sum::long_sum;
pub(super) use reduction::Reduction;
pub(super) use region::counterexample;
pub(super) use sequence::coefficient_of_quotient;

use super::effects::Effects;
use super::graph::{Graph, Id, Lowering, Mode, Op};
use super::tree::{FunctionId, Tree};
use super::{Builtin, Machine, Route, Value};
use crate::linear::Linear;
use crate::{Error, Int, Result, context, parallel};

/// Values of variables, and of nodes that have been computed from them. A variable that is missing is 0.
type Point = FxHashMap<Id, Value>;

/// A lowered program, with what is known about its recursive functions.
pub(super) struct Recurrences<'a> {
    graph: Graph,
    /// The parameter and the body of each recursive function of one argument.
    bodies: FxHashMap<FunctionId, (Id, Id)>,
    definitions: FxHashMap<FunctionId, Option<Arc<Definition>>>,
    machines: FxHashMap<FunctionId, Machine>,
    globals: Vec<Value>,
    /// Each sum that is inside another and has one free variable: that variable, and the values of the sum so far.
    sums: FxHashMap<Id, (Id, FxHashMap<Int, Value>)>,
    /// Without it, only the functions that have a [`Definition`] already can be called.
    tree: Option<&'a Tree>,
}

fn refusal(what: &str) -> Error {
    Error::domain(format!("no linear recurrence follows {what}"))
}

impl<'a> Recurrences<'a> {
    /// Lowers what `read` asks for, and returns its answer too.
    pub fn new<T>(
        tree: &'a Tree,
        effects: &Effects,
        read: impl FnOnce(&mut Lowering) -> Result<T>,
    ) -> Result<(Self, T)> {
        let mut lowering = Lowering::new(tree, effects, Mode::Quick, refusal).keeping_recursion();
        let answer = read(&mut lowering)?;
        let bodies = lowering.recursive_bodies().into_iter().filter_map(|(function, inputs, body)| {
            Some((function, (*inputs.first().filter(|_| inputs.len() == 1)?, body.ok()?)))
        });
        let (bodies, (definitions, machines, sums)) = (bodies.collect(), Default::default());
        let globals = effects.globals().to_vec();
        Ok((
            Self { graph: lowering.graph, bodies, definitions, machines, globals, sums, tree: Some(tree) },
            answer,
        ))
    }

    fn with_tree(self, tree: Option<&Tree>) -> Recurrences<'_> {
        let Self { graph, bodies, definitions, machines, globals, sums, .. } = self;
        Recurrences { graph, bodies, definitions, machines, globals, sums, tree }
    }

    /// Calls `work` with enough stack for any node.
    fn with_stack<T: Send>(&mut self, work: impl FnOnce(&mut Self) -> Result<T> + Send) -> Result<T> {
        parallel::with_stack(self.graph.len(), || work(self))
    }

    /// The value of `id` by plain evaluation.
    fn value(&mut self, id: Id, point: &mut Point) -> Result<Value> {
        if let Some(known) = self.graph.value(id).or_else(|| point.get(&id)) {
            return Ok(known.clone());
        }
        let value = self.compute(id, point).map_err(|error| self.graph.locate(error, id))?;
        point.insert(id, value.clone());
        Ok(value)
    }

    fn compute(&mut self, id: Id, point: &mut Point) -> Result<Value> {
        let operands = self.graph[id].operands.clone();
        let mut all = |this: &mut Self| {
            operands.iter().map(|&operand| this.value(operand, point)).collect::<Result<SmallVec<[_; 3]>>>()
        };
        match self.graph[id].op {
            Op::Constant(_) | Op::Variable => Ok(Value::ZERO),
            Op::Fail(error) => Err(self.graph.error(error).clone()),
            Op::Apply(builtin) => match self.without_long_numbers(id, point)? {
                Some(value) => Ok(value),
                None => builtin.apply_quickly(
                    &operands
                        .iter()
                        .map(|&operand| self.value(operand, point))
                        .collect::<Result<SmallVec<[_; 3]>>>()?,
                ),
            },
            Op::After => Ok(all(self)?.pop().unwrap_or(Value::ZERO)),
            Op::Call(function) => all(self).and_then(|inputs| self.call(function, &inputs)),
            Op::Select => {
                let truth = self.value(operands[0], point)?.is_true()?;
                self.value(operands[2 - usize::from(truth)], point)
            }
            Op::Connective(connective) => {
                match (self.value(operands[0], point)?.is_true()?, connective.settled()) {
                    (left, (settling, outcome)) if left == settling => Ok(outcome.into()),
                    _ => self.value(operands[1], point)?.is_true().map(Value::from),
                }
            }
            Op::Sum => {
                let (mut k, to) =
                    (self.value(operands[1], point)?.to_int()?, self.value(operands[2], point)?.to_int()?);
                let free = self
                    .sums
                    .get(&id)
                    .and_then(|(variable, _)| point.get(variable)?.exact_int())
                    .map(Cow::into_owned);
                if let Some(known) = free.as_ref().and_then(|free| self.sums[&id].1.get(free)) {
                    return Ok(known.clone());
                }
                let mut total = Value::ZERO;
                while k <= to {
                    context::check()?;
                    let term = self.value(operands[3], &mut self.moved(point, operands[0], k.clone()))?;
                    (total, k) = (super::algebra::add(&total, &term)?, k + 1);
                }
                if let Some(((_, known), free)) = self.sums.get_mut(&id).zip(free) {
                    known.insert(free, total.clone());
                }
                Ok(total)
            }
            Op::Quantifier { .. } | Op::Least | Op::Closure(_) | Op::Round(_) | Op::Written(_) => {
                Err(refusal("this term"))
            }
        }
    }

    /// The values of `root` at these `points`. An inner sum that depends on one variable is added up once for each value of that.
    fn values(&mut self, root: Id, points: impl Iterator<Item = Point>) -> Result<Vec<Value>> {
        let graph = &self.graph;
        let of_kind =
            |root: Id, op: Op| graph.parts(root).into_iter().filter(move |&part| graph[part].op == op);
        let only_variable = |sum: Id| {
            let bound: Vec<Id> = of_kind(sum, Op::Sum).map(|inner| graph[inner].operands[0]).collect();
            let free: Vec<Id> = of_kind(sum, Op::Variable).filter(|own| !bound.contains(own)).collect();
            (free.len() == 1).then(|| (sum, free[0]))
        };
        let inner = of_kind(root, Op::Sum).flat_map(|outer| of_kind(graph[outer].operands[3], Op::Sum));
        for (sum, variable) in inner.filter_map(only_variable) {
            self.sums.entry(sum).or_insert((variable, FxHashMap::default()));
        }
        points.map(|mut point| context::check().and_then(|()| self.value(root, &mut point))).collect()
    }

    /// `point` with another value of `variable`.
    fn moved(&self, point: &Point, variable: Id, value: Int) -> Point {
        // A node comes after all that it is computed from.
        let kept = point.iter().filter(|&(&id, _)| id < variable || self.graph[id].op == Op::Variable);
        kept.map(|(&id, value)| (id, value.clone())).chain([(variable, value.into())]).collect()
    }

    fn call(&mut self, function: FunctionId, inputs: &[Value]) -> Result<Value> {
        let index = inputs.first().filter(|n| !n.is_float()).and_then(Value::as_int);
        let known = self.definitions.get(&function).cloned().flatten();
        let is_far = index.as_ref().is_some_and(|n| *n > Definition::FAR) || self.tree.is_none();
        let definition = if is_far {
            known.map_or_else(|| self.definition(function), |known| Ok(Some(known)))?
        } else {
            None
        };
        if let Some((definition, n)) = definition.zip(index).filter(|(definition, n)| *n >= definition.start)
        {
            return definition.term(&n);
        }
        self.step(function, inputs)
    }

    /// A value of `function`, from all those before it.
    fn step(&mut self, function: FunctionId, inputs: &[Value]) -> Result<Value> {
        let tree = self.tree.ok_or_else(|| refusal("this function"))?;
        if !self.machines.contains_key(&function) {
            let machine = Machine::for_function(tree, self.globals.clone(), function, Route::Fastest)?;
            self.machines.insert(function, machine.without_jumps());
        }
        self.machines
            .get_mut(&function)
            .map_or(Ok(Value::ZERO), |machine| machine.call(tree, inputs, &mut std::io::sink()))
    }

    /// The node of a linear form.
    fn node_of(&mut self, form: &Linear<Id>) -> Id {
        let constant = self.graph.constant(form.constant.clone());
        form.terms.iter().fold(constant, |sum, (&variable, factor)| {
            let factor = self.graph.constant(factor.clone());
            let term = self.graph.apply(Builtin::Mul, &[factor, variable]);
            self.graph.apply(Builtin::Add, &[sum, term])
        })
    }

    /// `root` with `form` in the place of `variable`.
    fn substituted(&mut self, root: Id, variable: Id, form: &Linear<Id>) -> Id {
        let node = self.node_of(form);
        self.graph.substituted(root, &mut [(variable, node)].into_iter().collect())
    }
}
