//! Remainders and logarithms of numbers that are too long to compute: finds the [`Plan`] of such a number in a graph.

use rustc_hash::FxHashMap;

use super::analysis::Analysis;
use super::plan::{Plan, Step};
use super::sequence::Recurrence;
use super::{Point, Recurrences, Reduction, refusal};
use crate::expr::graph::{Id, Op};
use crate::expr::value::Algebraic;
use crate::expr::{Builtin, Value};
use crate::fibonacci::Sequence;
use crate::linear::Linear;
use crate::{ErrorKind, Int, Result, context};

/// From this index on, a term counts as long.
const LONG_INDEX: i64 = 2000;
/// A sum of more terms is not written out.
const MOST_TERMS: i64 = 1 << 17;

/// The nodes that have a step already, at one point.
type Places = FxHashMap<Id, usize>;

impl Recurrences<'_> {
    /// The value of `id`, if it is a remainder or a size of a long number that a plan leads to.
    pub(super) fn without_long_numbers(&mut self, id: Id, point: &mut Point) -> Result<Option<Value>> {
        let Op::Apply(builtin) = self.graph[id].op else { return Ok(None) };
        if !Reduction::is_for(builtin) {
            return Ok(None);
        }
        match self.shortened(builtin, &self.graph[id].operands.clone(), point) {
            Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
            outcome => context::check().map(|()| outcome.ok().flatten()),
        }
    }

    fn shortened(&mut self, builtin: Builtin, operands: &[Id], point: &mut Point) -> Result<Option<Value>> {
        use Builtin::{Binary, Digits, Length, Log, Log2, Log10, Logint, Remainder, Residue, Str};
        let inner = &self.graph[operands[0]];
        let (written, operands) = match (builtin, inner.op) {
            (Length, Op::Apply(written @ (Digits | Binary | Str)))
                if written != Str || inner.operands.len() == 1 =>
            {
                (written, inner.operands.clone())
            }
            (Length, _) => return Ok(None),
            _ => (builtin, operands.into()),
        };
        let mut plan = Plan::default();
        let root = self.plan(operands[0], point, &mut Places::default(), &mut plan)?;
        if !plan.is_long {
            return Ok(None);
        }
        let second = operands.get(1).map(|&second| self.value(second, point)).transpose()?;
        if let (Some(modulus), false) = (&second, matches!(written, Digits | Logint)) {
            let size = modulus
                .as_int()
                .filter(|size| !size.is_zero() && !modulus.is_float())
                .ok_or_else(|| refusal("this modulus"))?;
            let rest = plan.remainder(root, &size.abs())?;
            return if builtin == Residue || builtin == Remainder || size.is_negative() {
                builtin.apply(&[rest.into(), modulus.clone()])
            } else {
                Ok(rest.into())
            }
            .map(Some);
        }
        // A real that is not exact is never long, and its own logarithm keeps more.
        let is_inexact = |step: &Step| matches!(step, Step::Short(value) if value.real().is_ok_and(|real| real.surd().is_none()));
        if plan.steps.iter().any(is_inexact) {
            return Ok(None);
        }
        let is_whole = plan.steps.iter().all(|step| match step {
            Step::Short(value) => value.exact_int().is_some(),
            Step::Div(.., is_floor) => *is_floor,
            Step::Power(_, exponent) => !exponent.is_negative(),
            Step::Term(denominator, ..) => {
                denominator.iter().all(|coefficient| coefficient.exact_int().is_some())
            }
            Step::Add(..) | Step::Neg(_) | Step::Mul(..) | Step::Golden(..) => true,
        });
        // Near a power of the base, only the exact number can tell. That is left to it while it can be computed.
        let Some((logarithm, is_negative)) =
            plan.logarithm(root).filter(|(logarithm, _)| logarithm.estimate().upper() > 2e7)
        else {
            return Ok(None);
        };
        let base = match written {
            Log2 | Binary => 2.into(),
            _ => second.unwrap_or(10.into()),
        };
        let to_base = || logarithm.try_div(&base.real()?.ln()?);
        Ok(match written {
            Log if !is_negative => Some(Value::number(logarithm, true)),
            Log2 | Log10 if !is_negative => Some(Value::number(to_base()?, true)),
            Logint | Digits | Binary | Str
                if is_whole && *base.int()? > 1 && !(is_negative && written == Logint) =>
            {
                Some(
                    (to_base()?.floor()?
                        + i64::from(written != Logint)
                        + i64::from(is_negative && written == Str))
                    .into(),
                )
            }
            _ => None,
        })
    }

    fn plan(&mut self, id: Id, point: &mut Point, places: &mut Places, plan: &mut Plan) -> Result<usize> {
        use Builtin::*;
        if let Some(&place) = places.get(&id) {
            return Ok(place);
        }
        let operands = self.graph[id].operands.clone();
        let mut inner = |this: &mut Self, position: usize, point: &mut Point, plan: &mut Plan| {
            this.plan(operands[position], point, places, plan)
        };
        let far = |this: &mut Self, position: usize, point: &mut Point| {
            let index = this.value(operands[position], point)?;
            Ok::<_, crate::Error>(index.as_int().filter(|far| far.abs() >= LONG_INDEX && !index.is_float()))
        };
        let op = self.graph[id].op;
        let step = match op {
            Op::Apply(Add) => Some(Step::Add(inner(self, 0, point, plan)?, inner(self, 1, point, plan)?)),
            Op::Apply(Sub) => {
                let (x, y) = (inner(self, 0, point, plan)?, inner(self, 1, point, plan)?);
                Some(Step::Add(x, plan.push(Step::Neg(y))))
            }
            Op::Apply(Neg) => Some(Step::Neg(inner(self, 0, point, plan)?)),
            Op::Apply(Mul | Sqr) => {
                Some(Step::Mul(inner(self, 0, point, plan)?, inner(self, operands.len() - 1, point, plan)?))
            }
            Op::Apply(Div) => {
                Some(Step::Div(inner(self, 0, point, plan)?, inner(self, 1, point, plan)?, false))
            }
            Op::Apply(FloorDiv | Quotient) if self.value(operands[1], point)?.real()?.sign()?.is_gt() => {
                let divisor = self.value(operands[1], point)?;
                Some(Step::Div(inner(self, 0, point, plan)?, plan.push(Step::Short(divisor)), true))
            }
            Op::Apply(Pow) => {
                let exponent = self.value(operands[1], point)?;
                match exponent.as_int().filter(|positive| *positive > 0 && !exponent.is_float()) {
                    Some(exponent) => {
                        plan.is_long |= exponent >= LONG_INDEX / 20;
                        Some(Step::Power(inner(self, 0, point, plan)?, exponent))
                    }
                    None => None,
                }
            }
            Op::Apply(builtin @ (Fibonacci | Lucas)) => far(self, 0, point)?.map(|index| {
                plan.is_long = true;
                Step::Golden(if builtin == Lucas { Sequence::Lucas } else { Sequence::Fibonacci }, index)
            }),
            Op::Apply(PolCoef) if operands.len() == 2 => {
                let function = self.value(operands[0], point)?;
                match (function.as_algebraic(), far(self, 1, point)?.filter(|index| *index > 0)) {
                    (Some(Algebraic::Quotient(parts)), Some(index)) => {
                        Some(plan.term(&Recurrence::of_quotient(&function, parts)?, index))
                    }
                    _ => None,
                }
            }
            Op::Call(function) if operands.len() == 1 => match far(self, 0, point)? {
                Some(n) => self
                    .definition(function)?
                    .filter(|own| own.modulus.is_none() && n >= own.start)
                    .map(|own| plan.term(&own.sequence, n - own.start)),
                None => None,
            },
            Op::Select => {
                let truth = self.value(operands[0], point)?.is_true()?;
                return inner(self, 2 - usize::from(truth), point, plan);
            }
            Op::After => {
                return (0..operands.len()).try_fold(0, |_, position| inner(self, position, point, plan));
            }
            Op::Sum => Some(self.plan_sum(id, point, plan)?),
            Op::Apply(Cell | Index | RealPart | ImaginaryPart) => {
                let power =
                    self.graph.parts(id).into_iter().find(|&part| self.graph[part].op == Op::Apply(Pow));
                let exponent = power
                    .map(|power| self.graph[power].operands[1])
                    .map(|exponent| self.value(exponent, point))
                    .transpose()?;
                exponent
                    .and_then(|exponent| exponent.as_int())
                    .filter(|far| *far >= LONG_INDEX)
                    .map(|far| self.plan_in(id, &far, point, plan))
                    .transpose()?
            }
            _ => None,
        };
        let step = step.map_or_else(|| self.value(id, point).map(Step::Short), Ok)?;
        Ok(*places.entry(id).or_insert(plan.push(step)))
    }

    fn plan_sum(&mut self, id: Id, point: &mut Point, plan: &mut Plan) -> Result<Step> {
        let operands = self.graph[id].operands.clone();
        let (from, to) =
            (self.value(operands[1], point)?.to_int()?, self.value(operands[2], point)?.to_int()?);
        let count = &to - &from + 1;
        if count >= LONG_INDEX {
            match self.plan_in(id, &count, point, plan) {
                Err(_) if count <= MOST_TERMS => context::check()?,
                outcome => return outcome,
            }
        }
        let mut total = Step::Short(Value::ZERO);
        for k in 0..count.to_i64().unwrap_or(0) {
            let mut point = self.moved(point, operands[0], &from + k);
            let term = self.plan(operands[3], &mut point, &mut Places::default(), plan)?;
            total = Step::Add(plan.push(total), term);
        }
        Ok(total)
    }

    /// `id` as the term at `size` of a sequence. It is made by putting a variable for each constant near a multiple of that
    /// number, or for the upper limit of a sum alone.
    pub(super) fn plan_in(&mut self, id: Id, size: &Int, point: &mut Point, plan: &mut Plan) -> Result<Step> {
        // The graph may be used again, so it must not grow. The numbers of the new nodes will then go to others.
        let (original, memo) = (self.graph.clone(), std::mem::take(&mut self.memo));
        let mut values = point
            .iter()
            .filter(|&(&known, _)| original[known].op == Op::Variable)
            .map(|(&known, value)| (known, self.graph.constant(value.clone())))
            .collect();
        let (id, n) = (self.graph.substituted(id, &mut values), self.graph.variable());
        let mut near = FxHashMap::default();
        for part in self.graph.parts(id) {
            let Some(value) =
                self.graph.value(part).filter(|value| !value.is_float()).and_then(Value::as_int)
            else {
                continue;
            };
            let multiple = (&value + size.half()).floor_div(size);
            let rest = value - &multiple * size;
            if !multiple.is_zero() && multiple.abs() <= 64 && rest.abs() <= 256 {
                near.insert(part, self.node_of(&(&Linear::of(n) * &multiple + rest)));
            }
        }
        let mut candidates = vec![self.graph.substituted(id, &mut near)];
        if let (Op::Sum, &[k, from, _, term]) = (self.graph[id].op, &self.graph[id].operands.clone()[..]) {
            let count = self.node_of(&(Linear::of(n) - 1));
            let to = self.graph.apply(Builtin::Add, &[from, count]);
            candidates.insert(0, self.graph.add(Op::Sum, &[k, from, to, term]));
        }
        let mut step = Err(refusal("this term"));
        for candidate in candidates {
            step = step.or_else(|_| {
                let classes = self.classes(candidate, n, |analysis: &mut Analysis, node| {
                    Ok(analysis.spectra(node)?.of(n))
                })?;
                let (index, class) = (size - classes.start).floor_div_rem(&classes.each.len().into());
                let (node, spectrum) = &classes.each[usize::try_from(&class)?];
                index.require_non_negative("an index")?;
                let first = (0..spectrum.order() as i64).map(|k| {
                    self.plan(*node, &mut [(n, k.into())].into_iter().collect(), &mut Places::default(), plan)
                });
                let first = first.collect::<Result<_>>()?;
                plan.is_long = true;
                Ok(Step::Term(
                    spectrum.characteristic()?.coefficients.into_iter().rev().collect(),
                    first,
                    index,
                ))
            });
        }
        (self.graph, self.memo) = (original, memo);
        step
    }
}
