//! Sums whose limits are linear: partial sums, convolutions and binomial sums.
//!
//! The term is a sum of products u(n)·v(k), so the whole is one of products u(n)·V(count), where V sums v.

use super::Point;
use super::analysis::{Analysis, Behaviour, Obstacle, Outcome, floor_of_line};
use super::spectrum::{Spectra, Spectrum};
use crate::expr::graph::{Id, Op};
use crate::expr::{Builtin, Value};
use crate::linear::Linear;
use crate::{Int, Result};

/// A sum of at most this many terms is written out.
const FEW_TERMS: i64 = 4096;
/// The most terms at each end that are taken apart, and the most residue classes.
const MOST_APART: i64 = 127;

impl Spectrum {
    /// That of the partial sums.
    pub fn summed(&self) -> Result<Self> {
        self.with_constant()?.times(&Self::of_degree(1))
    }
}

impl Analysis<'_, '_> {
    /// The terms of the sum `id` at these values of its variable, added up.
    pub fn written_out(&mut self, id: Id, places: impl Iterator<Item = Linear<Id>>) -> Id {
        let (variable, term) =
            (self.recurrences.graph[id].operands[0], self.recurrences.graph[id].operands[3]);
        let mut terms: Vec<Id> =
            places.map(|place| self.recurrences.substituted(term, variable, &place)).collect();
        while terms.len() > 1 {
            terms =
                terms
                    .chunks(2)
                    .map(|pair| {
                        if pair.len() == 2 {
                            self.recurrences.graph.apply(Builtin::Add, pair)
                        } else {
                            pair[0]
                        }
                    })
                    .collect();
        }
        terms.pop().unwrap_or_else(|| self.recurrences.graph.constant(0))
    }

    /// The sum `id` written out, if it has a fixed and small number of terms.
    pub fn if_short(&mut self, id: Id) -> Outcome<Option<Id>> {
        let operands = self.recurrences.graph[id].operands.clone();
        let (from, to) = (self.index(operands[1])?, self.index(operands[2])?);
        let count = (to - &from + 1).as_constant().and_then(Int::to_i64).filter(|&count| count <= FEW_TERMS);
        Ok(count.map(|count| self.written_out(id, (0..count).map(|k| &from + k))))
    }

    /// Whether the equation `id` is between a partial sum and what has the same start and the same steps.
    pub fn holds_by_induction(&mut self, id: Id, sides: &[Id]) -> Outcome<bool> {
        let Some(side) = sides.iter().position(|&side| self.recurrences.graph[side].op == Op::Sum) else {
            return Ok(false);
        };
        let (operands, other) = (self.recurrences.graph[sides[side]].operands.clone(), sides[1 - side]);
        let (from, to, graph) = (self.index(operands[1])?, self.index(operands[2])?, &self.recurrences.graph);
        let Some(&n) = to.terms.keys().next().filter(|&&n| to.terms.len() == 1 && to.coefficient(n) == 1)
        else {
            return Ok(false);
        };
        let has_only = |root, own| {
            graph.parts(root).into_iter().all(|part| graph[part].op != Op::Variable || part == own)
        };
        if !has_only(operands[3], operands[0])
            || !has_only(other, n)
            || !from.terms.is_empty()
            || !self.is_natural(&(&to - from + 1))?
        {
            return Ok(false);
        }
        let (term, next) = (
            self.recurrences.substituted(operands[3], operands[0], &(to + 1)),
            self.recurrences.substituted(other, n, &(Linear::of(n) + 1)),
        );
        let sum = self.recurrences.graph.apply(Builtin::Add, &[other, term]);
        let step = self.recurrences.graph.apply(Builtin::Equal, &[sum, next]);
        Ok(self.truth(step)? && self.recurrences.value(id, &mut Point::default())?.is_true()?)
    }

    pub fn sum(&mut self, id: Id) -> Outcome<Behaviour> {
        if let Some(terms) = self.if_short(id)? {
            return self.shape(terms);
        }
        let outcome = self.sum_upwards(id);
        let (Err(Obstacle::Refusal(_)), &[k, from, to, term]) =
            (&outcome, &self.recurrences.graph[id].operands.clone()[..])
        else {
            return outcome;
        };
        // A binomial coefficient may fit when the terms are taken from the last.
        let mirrored = self.index(from)? + self.index(to)? - Linear::of(k);
        let term = self.recurrences.substituted(term, k, &mirrored);
        let downwards = self.recurrences.graph.add(Op::Sum, &[k, from, to, term]);
        self.sum_upwards(downwards)
            .or_else(|obstacle| if let Obstacle::Refusal(_) = obstacle { outcome } else { Err(obstacle) })
    }

    fn sum_upwards(&mut self, id: Id) -> Outcome<Behaviour> {
        let operands = self.recurrences.graph[id].operands.clone();
        let (from, to) = (self.index(operands[1])?, self.index(operands[2])?);
        if !self.is_natural(&(&to - &from + 1))? {
            return Ok(Behaviour::Constant(Value::ZERO));
        }
        let (mut apart, mut step) = (0, 1);
        while apart.max(step) <= MOST_APART {
            let inner = self.recurrences.graph.variable();
            let short = |number: Int| number.to_i64().unwrap_or(i64::MAX).min(MOST_APART + 1);
            match self.sum_in_parts(id, inner, [&from, &to], apart, step) {
                Err(Obstacle::Threshold(variable, count)) if variable == inner => {
                    apart = (2 * apart + 1).max(apart + short(count) * step)
                }
                Err(Obstacle::Residue(variable, count)) if variable == inner => step *= short(count),
                Err(Obstacle::Order(first, second)) if first == inner || second == inner => break,
                outcome => return outcome.map(Behaviour::Recurrent),
            }
        }
        self.refuse(id, "a sum whose terms fall into so many cases")
    }

    /// With so many terms taken `apart` at each end, and the others in classes modulo `step`, through which `inner` counts.
    fn sum_in_parts(
        &mut self,
        id: Id,
        inner: Id,
        [from, to]: [&Linear<Id>; 2],
        apart: i64,
        step: i64,
    ) -> Outcome<Spectra> {
        let (variable, term, count) = (
            self.recurrences.graph[id].operands[0],
            self.recurrences.graph[id].operands[3],
            to - from + (1 - 2 * apart),
        );
        self.require(&count, 0, id)?;
        let ends = self.written_out(id, (0..apart).flat_map(|k| [from + k, to - k]));
        let mut parts: Vec<Spectra> =
            (apart > 0).then(|| self.spectra(ends)).transpose()?.into_iter().collect();
        for class in 0..step {
            let last = floor_of_line(&(&count - (1 + class)), &step.into())?;
            let term = self.recurrences.substituted(
                term,
                variable,
                &(&Linear::of(inner) * &step.into() + from + (apart + class)),
            );
            self.ranges.push((inner, last.clone()));
            let terms = self.weighted(term);
            self.ranges.pop();
            for (weight, mut spectra) in terms? {
                let own = spectra.0.remove(&inner).unwrap_or(Spectrum::of_degree(0));
                let sums = match weight {
                    Some(weight) => self.binomial_sum(id, weight, (inner, &last), &own)?,
                    None => Spectra::along(&own.summed()?, &last.terms)?,
                };
                parts.push(spectra.times(&sums)?);
            }
        }
        Ok(parts[1..].iter().try_fold(parts[0].clone(), |all, part| all.plus(part))?)
    }
}
