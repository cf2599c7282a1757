//! A sum or a quantifier, compiled once and then run on the digits of the variables around it.

use std::sync::Arc;

use super::term::{Term, surd_value};
use super::translate::{Methods, Translator};
use super::{effects_without_recursion, optional};
use crate::expr::graph::{Id, Op};
use crate::expr::tree::{Kind, NodeId, Variable};
use crate::expr::{Builtin, Scope, Value};
use crate::logic::{Builder, Compiler, Linear, Relation, Var};
use crate::numeration::DigitSystem;
use crate::{Error, Int, Result};

/// How an integer from outside enters a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Input {
    /// As a track.
    Natural,
    /// As a track that holds its absolute value.
    Negative,
    /// As this constant. Most sums start at 0 or 1, and are spared a track.
    Fixed(i64),
}

/// A sum with the values of its ends, of which it has one if it runs for ever, or a quantifier with none.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub scope: Scope<'a>,
    pub node: NodeId,
    pub ends: &'a [&'a Int],
    /// Whether the counter of the sum is a float.
    pub is_float: bool,
    /// The local variables from outside that the body uses.
    pub locals: &'a [usize],
    pub methods: Methods,
}

#[derive(Debug)]
enum Answer {
    Truth(Relation),
    Sum {
        total: WeightedCounts,
        /// It is 0 if no term is a float. Without it, the sum is a float.
        floats: Option<WeightedCounts>,
    },
}

/// Coefficients of numbers of solutions.
type WeightedCounts = Vec<(Value, Relation)>;

#[derive(Debug)]
pub(super) struct Plan {
    numeration: DigitSystem,
    /// The track of each input. That of a fixed one is in no automaton.
    inputs: Vec<Var>,
    /// The tracks of large constants, with their digits.
    constants: Vec<(Var, Vec<u8>)>,
    /// The inputs for which there is no answer.
    faults: Vec<(Relation, Error)>,
    answer: Answer,
}

impl Question<'_> {
    /// The kinds and values of the ends and of the local variables. `None` unless all are integers.
    pub fn inputs(&self) -> Option<(Vec<Input>, Vec<Int>)> {
        let outer = self
            .locals
            .iter()
            .map(|&local| self.scope.get(Variable::Local(local)).filter(|value| !value.is_float())?.as_int());
        let values =
            self.ends.iter().map(|&end| Some(end.clone())).chain(outer).collect::<Option<Vec<_>>>()?;
        let kind = |(index, value): (usize, &Int)| match value.to_i64() {
            Some(start @ (0 | 1)) if index == 0 && !self.ends.is_empty() => Input::Fixed(start),
            _ if value.is_negative() => Input::Negative,
            _ => Input::Natural,
        };
        Some((values.iter().enumerate().map(kind).collect(), values))
    }

    /// A plan for all values of `inputs`, or else for the present values alone.
    pub fn plan(&self, inputs: Option<&[Input]>) -> Result<Plan> {
        let (Self { scope, node, .. }, effects) = (*self, effects_without_recursion(self.scope, self.node)?);
        let (mut translator, (root, given)) =
            Translator::new(scope, &effects, (Builder::with_parameters(), self.methods), |lowering| {
                let mut given: Vec<Id> = self.ends.iter().map(|_| lowering.graph.variable()).collect();
                given.extend(inputs.iter().flat_map(|_| self.locals).map(|&local| lowering.bind(local)));
                let root = match scope.tree[node].kind {
                    Kind::Count { variable, body, .. } => {
                        let to = if self.ends.len() == 2 {
                            given[1]
                        } else {
                            lowering.graph.constant(Value::infinity(true))
                        };
                        lowering.over(Op::Sum, (variable, self.is_float), &[given[0], to], body)?
                    }
                    _ => lowering.result(node)?,
                };
                Ok((root, given))
            })?;
        let tracks: Vec<Var> =
            inputs.unwrap_or_default().iter().map(|_| translator.builder.variable()).collect();
        for (position, id) in given.into_iter().enumerate() {
            translator.set(
                id,
                match inputs.map(|inputs| inputs[position]) {
                    Some(Input::Natural) => Linear::variable(tracks[position]),
                    Some(Input::Negative) => -&Linear::variable(tracks[position]),
                    Some(Input::Fixed(value)) => value.into(),
                    None => self.ends[position].clone().into(),
                },
            );
        }
        let read = |this: &mut Translator| match this.term(root)? {
            Term::Polynomial(polynomial, _) => Ok((this.builder.counts(polynomial)?, None)),
            term => Ok((Vec::new(), Some(this.truth(&term)?))),
        };
        let (counts, truth) = translator.run(read).map_err(|error| scope.tree.locate(error, node))?;

        let mut floats = Some(Vec::new());
        if truth.is_none() && translator.graph.may_be_float(root) {
            let count = |this: &mut Translator| {
                let floats = this
                    .graph
                    .floats(root)
                    .ok_or_else(|| Error::domain("no automaton follows which terms are floats"))?;
                let polynomial = this.operand(floats, true).and_then(|term| this.polynomial(&term))?;
                this.builder.counts(polynomial)
            };
            let (faults, outcome) = (translator.faults.len(), translator.run(count));
            translator.faults.truncate(faults);
            floats =
                if translator.graph.is_float_or_zero(root) { optional(outcome)? } else { Some(outcome?) };
        }

        let Translator { mut builder, faults, .. } = translator;
        let (mut compiler, numeration) = (Compiler::new(&mut builder), builder.numeration());
        let constants =
            builder.parameters().iter().map(|(track, value)| Ok((*track, numeration.encode(value)?)));
        let constants: Vec<_> = constants.collect::<Result<_>>()?;
        let faults = faults.into_iter().map(|fault| {
            let mut inner = builder.free_variables(fault.condition).to_vec();
            inner.retain(|variable| {
                !tracks.contains(variable) && constants.iter().all(|(track, _)| track != variable)
            });
            let occurs = builder.exists(&inner, fault.condition);
            Ok((compiler.relation(&builder, occurs, &[])?, Arc::unwrap_or_clone(fault.error)))
        });
        let faults = faults.collect::<Result<_>>()?;
        let answer = match truth {
            Some(formula) => Answer::Truth(compiler.relation(&builder, formula, &[])?),
            None => {
                let mut compile = |counts: Vec<(_, _, Vec<Var>)>| -> Result<WeightedCounts> {
                    counts
                        .into_iter()
                        .map(|(coefficient, formula, summed)| {
                            Ok((
                                surd_value(builder.surd_parts(&coefficient))?,
                                compiler.relation(&builder, formula, &summed)?,
                            ))
                        })
                        .collect()
                };
                Answer::Sum { total: compile(counts)?, floats: floats.map(compile).transpose()? }
            }
        };
        Ok(Plan { numeration, inputs: tracks, constants, faults, answer })
    }
}

impl Plan {
    /// The answer for these values of the inputs.
    pub fn run(&self, values: &[Int]) -> Result<Value> {
        let mut given = self.constants.clone();
        for (&track, value) in self.inputs.iter().zip(values) {
            given.push((track, self.numeration.encode(&value.abs())?));
        }
        if let Some((_, error)) = self.faults.iter().find(|(occurs, _)| occurs.holds(&given)) {
            return Err(error.clone());
        }
        let add_up = |counts: &WeightedCounts| {
            counts.iter().try_fold(Value::from(0), |total, (coefficient, relation)| {
                let count = relation
                    .count(&given)?
                    .ok_or_else(|| Error::domain("this sum has infinitely many terms"))?;
                Builtin::Add.apply(&[total, Builtin::Mul.apply(&[coefficient.clone(), count.into()])?])
            })
        };
        match &self.answer {
            Answer::Truth(relation) => Ok(relation.holds(&given).into()),
            Answer::Sum { total, floats } => {
                let is_float = floats.as_ref().map_or(Ok(true), |floats| add_up(floats)?.is_true())?;
                Ok(Value::number(add_up(total)?.into_real()?, is_float))
            }
        }
    }
}
