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
mod memo;
mod plan;
mod reduction;
mod region;
mod ring;
mod roots;
mod sequence;
mod spectrum;
mod sums;
mod tail;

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

use self::memo::{Key, Memo};
use super::effects::Effects;
use super::graph::{Graph, Id, Lowering, Mode, Op};
use super::tree::{FunctionId, Tree};
use super::{Builtin, Machine, Route, Value};
use crate::linear::Linear;
use crate::{Error, Int, Result, context, parallel};

/// The most terms of sums that are added up to get the first values of sequences.
const MOST_SUMMED: i64 = 1 << 24;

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
    memo: Memo,
    summed: Summed,
    /// Without it, only the functions that have a [`Definition`] already can be called.
    tree: Option<&'a Tree>,
}

/// The terms of sums that have been added up within [`Recurrences::values`].
#[derive(Default)]
struct Summed {
    count: Int,
    is_counting: bool,
}

impl Summed {
    fn add(&mut self, from: &Int, to: &Int) -> Result<()> {
        if self.is_counting && from <= to {
            self.count += to - from + 1;
            if self.count > MOST_SUMMED {
                return Err(Error::limit(format!(
                    "the first values of these sums have over {MOST_SUMMED} terms"
                )));
            }
        }
        Ok(())
    }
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
        let (bodies, (definitions, machines, memo, summed)) = (bodies.collect(), Default::default());
        let globals = effects.globals().to_vec();
        Ok((
            Self {
                graph: lowering.graph,
                bodies,
                definitions,
                machines,
                globals,
                memo,
                summed,
                tree: Some(tree),
            },
            answer,
        ))
    }

    fn with_tree(self, tree: Option<&Tree>) -> Recurrences<'_> {
        let Self { graph, bodies, definitions, machines, globals, memo, summed, .. } = self;
        Recurrences { graph, bodies, definitions, machines, globals, memo, summed, tree }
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
        let key = self.key(id, point);
        if let Some(known) = key.as_ref().and_then(|key| self.memo.get(key)) {
            return Ok(known.clone());
        }
        let value = self.compute(id, point).map_err(|error| self.graph.locate(error, id))?;
        key.into_iter().for_each(|key| self.memo.insert(key, &value));
        point.insert(id, value.clone());
        Ok(value)
    }

    /// The key of `id` at this `point`, if the memo keeps its values.
    fn key(&mut self, id: Id, point: &mut Point) -> Option<Key> {
        let inputs = self.memo.inputs(id)?.into_iter().map(|input| self.value(input, point).ok()?.word());
        Some((id, inputs.collect::<Option<_>>()?))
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
                self.summed.add(&k, &to)?;
                let mut total = Value::ZERO;
                while k <= to {
                    context::check()?;
                    let term = self.value(operands[3], &mut self.moved(point, operands[0], k.clone()))?;
                    (total, k) = (super::algebra::add(&total, &term)?, k + 1);
                }
                Ok(total)
            }
            Op::Quantifier { .. } | Op::Least | Op::Closure(_) | Op::Round(_) | Op::Written(_) => {
                Err(refusal("this term"))
            }
        }
    }

    /// The values of `root` at these `points`.
    fn values(&mut self, root: Id, points: impl Iterator<Item = Point>) -> Result<Vec<Value>> {
        self.memo.add_parts(&self.graph, root);
        let was_counting = std::mem::replace(&mut self.summed.is_counting, true);
        let values =
            points.map(|mut point| context::check().and_then(|()| self.value(root, &mut point))).collect();
        self.summed.is_counting = was_counting;
        values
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
