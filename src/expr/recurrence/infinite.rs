//! Sums and products to infinity, as real numbers whose every digit is certified.

use std::sync::{Mutex, PoisonError};

use super::analysis::{Analysis, Obstacle, Outcome};
use super::long_sum::lower_sum;
use super::sequence::Recurrence;
use super::spectrum::polynomial;
use super::tail::{Bound, Bounds, does_not_shrink};
use super::{Point, Recurrences};
use crate::ball::{Ball, FloatBall, Magnitude};
use crate::expr::graph::Id;
use crate::expr::tree::NodeId;
use crate::expr::{Builtin, Scope, Value, algebra};
use crate::limits::MaxDigits;
use crate::linear::Linear;
use crate::real::Real;
use crate::{Context, Int, Result, context};

/// The terms of one residue class, and how their sum is found.
enum Part {
    Exact(Value),
    /// c, z, w and q, for the terms c·z^k/(1 − w·q^k).
    Lambert([Real; 4]),
    Bounded(Bound),
}

/// The sum or the product `node` of `scope`, whose variable runs from `from` for ever.
pub(in crate::expr) fn infinite(scope: Scope, node: NodeId, from: &Int, is_product: bool) -> Result<Value> {
    scope.tree.with_stack(|| {
        let (mut recurrences, sum) =
            lower_sum(scope, node, [from.clone().into(), Value::infinity(true)], false)?;
        let (k, term) = (recurrences.graph[sum].operands[0], recurrences.graph[sum].operands[3]);
        let term = recurrences.substituted(term, k, &(Linear::of(k) + from.clone()));
        let (classes, is_steep) =
            recurrences.with_stack(|recurrences| recurrences.parts(term, k, is_product, 4))?;
        let operator = if is_product { Builtin::Mul } else { Builtin::Add };
        let mut total = Value::from(is_product);
        for n in 0..classes.start {
            context::check()?;
            total = operator
                .apply(&[total, recurrences.value(term, &mut [(k, n.into())].into_iter().collect())?])?;
        }
        let mut open = Vec::new();
        for (node, part) in classes.each {
            let value = match part {
                Part::Exact(value) => value,
                Part::Lambert(numbers) => {
                    Real::approximated("an infinite sum", move |digits| lambert(&numbers, digits))?.into()
                }
                Part::Bounded(bound) => {
                    // A first term shows whether it has a value at all.
                    recurrences.value(node, &mut Point::default())?;
                    open.push((node, bound));
                    continue;
                }
            };
            total = operator.apply(&[total, value])?;
        }
        if !open.is_empty() {
            let recurrences = Mutex::new(recurrences.with_tree(None));
            let ball = move |digits| {
                let mut recurrences = recurrences.lock().unwrap_or_else(PoisonError::into_inner);
                let context = Context::current().for_blocking();
                open.iter().try_fold(Ball::exact(i64::from(is_product)), |all, &(node, bound)| {
                    let part = context
                        .enter(|| {
                            recurrences.with_stack(|recurrences| {
                                // As with any working precision, the terms are not held to the limit on answers.
                                Ok(context::with_max_digits(MaxDigits::CEILING, || {
                                    recurrences.add_up(node, k, (bound, is_steep), is_product, digits)
                                }))
                            })
                        })
                        .ok()??;
                    Some(if is_product { all.mul(&part, digits) } else { all.add(&part, digits) })
                })
            };
            total = operator.apply(&[
                total,
                Real::approximated(if is_product { "an infinite product" } else { "an infinite sum" }, ball)?
                    .into(),
            ])?;
        }
        Ok(Value::number(total.into_real()?, true))
    })
}

/// How many terms leave a rest of at most 10^−`digits`.
fn count(Bound { scale, slope }: Bound, digits: i64) -> Option<i64> {
    // The rest is at most e^(scale + n·slope)/(1 − e^slope), and 1/(1 − e^slope) ≤ 1 − 1/slope.
    let size = scale + (FloatBall::ONE - FloatBall::ONE / slope).ln() + FloatBall::LN_10 * digits.into();
    let count = (size.max(FloatBall::ZERO) / -slope).upper();
    (slope.sign()?.is_lt() && count < 1e15).then(|| count as i64 + 1)
}

impl Recurrences<'_> {
    /// The parts for each residue class, and whether the terms shrink faster than any geometric sequence.
    fn parts(
        &mut self,
        term: Id,
        variable: Id,
        is_product: bool,
        steepness: i64,
    ) -> Result<(super::region::Classes<Part>, bool)> {
        let mut is_steep = false;
        let classes = self.classes(term, variable, |analysis: &mut Analysis, node| {
            let mut bounds = Bounds { analysis, variable, steepness, is_steep };
            let bound = if is_product { bounds.near_one(node) } else { bounds.of(node, true) }?;
            is_steep |= bounds.is_steep;
            match count(bound, 10) {
                Some(_) if is_product => Ok(Part::Bounded(bound)),
                Some(_) => Ok(bounds.in_closed_form(node)?.unwrap_or(Part::Bounded(bound))),
                None => Err(does_not_shrink().into()),
            }
        });
        match classes {
            Err(_) if is_steep && steepness < 1 << 12 => {
                self.parts(term, variable, is_product, 8 * steepness)
            }
            classes => classes.map(|classes| (classes, is_steep)),
        }
    }

    /// The sum or the product of `term` over all n from 0, to so many places.
    fn add_up(
        &mut self,
        term: Id,
        n: Id,
        (bound, is_steep): (Bound, bool),
        is_product: bool,
        digits: i64,
    ) -> Option<Ball> {
        let (mut needed, mut steepness) = (count(bound, digits + 4)?, 16);
        while is_steep && steepness <= 8 * digits.min(1 << 20) {
            let Ok((classes, _)) = self.parts(term, n, is_product, steepness) else { break };
            let rounds = classes.each.iter().map(|(_, part)| {
                if let Part::Bounded(bound) = part { count(*bound, digits + 7) } else { None }
            });
            let rounds = rounds.collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().max());
            needed = rounds
                .map_or(needed, |rounds| needed.min(classes.start + rounds * classes.each.len() as i64));
            steepness = if classes.start < needed { 2 * steepness } else { i64::MAX };
        }
        let (mut all, extra) = (Ball::exact(i64::from(is_product)), i64::from(needed.ilog10()) + 5);
        for k in 0..needed {
            context::check().ok()?;
            context::report(k as u64, Some(needed as u64), "terms");
            let value = self.value(term, &mut [(n, k.into())].into_iter().collect()).ok()?;
            let size = if is_product {
                0.0
            } else {
                (bound.scale + bound.slope * k.into()).parts().0.min(0.0) / std::f64::consts::LN_10
            };
            // A term such as log(1 + x) loses the digits that its size would spare.
            let (value, is_narrow) =
                (value.real().ok()?, |ball: &Ball| ball.radius().exponent() < 3 - digits - extra);
            let ball = value
                .ball((digits + extra + size as i64).max(10))
                .filter(is_narrow)
                .or_else(|| value.ball(digits + extra))?;
            all = if is_product { all.mul(&ball, digits + extra) } else { all.add(&ball, digits + extra) };
        }
        // The logarithm of the rest of a product is at most the rest of the bounds, which is far below 1.
        let rest = Magnitude::power_of_ten(-digits - 2);
        let error = if is_product { rest * all.upper() } else { rest };
        Some(all.widened(error))
    }
}

impl Bounds<'_, '_, '_> {
    /// The sum of terms that are known to shrink, if they have a recurrence or make a Lambert series.
    fn in_closed_form(&mut self, term: Id) -> Outcome<Option<Part>> {
        let sequence = |this: &mut Self, id| match this.sequence(id) {
            Err(Obstacle::Refusal(_)) => Ok(None),
            outcome => Ok::<_, Obstacle>(Some(outcome?.reduced()?)),
        };
        if let Some(own) = sequence(self, term)? {
            let at_one = [own.numerator()?, polynomial(own.denominator)?].map(|part| part.at(&1.into()));
            let [above, below] = at_one;
            return Ok(Some(Part::Exact(algebra::div(&above?, &below?)?)));
        }
        let [above, below] = self.analysis.recurrences.fraction(term, &mut Vec::new())?;
        let Some((above, below)) = sequence(self, above)?.zip(sequence(self, below)?) else {
            return Ok(None);
        };
        let Some(numbers) = lambert_numbers(&above, &below)? else { return Ok(None) };
        match numbers[2].abs()?.try_mul(&2.into())?.compare(&1.into())?.is_le() {
            true => Ok(Some(Part::Lambert(numbers))),
            false => Err(Obstacle::Threshold(self.variable, 1.into())),
        }
    }
}

/// c, z, w and q, if the terms `above` are geometric, and those `below` are a sum of two real geometric sequences.
fn lambert_numbers(above: &Recurrence, below: &Recurrence) -> Result<Option<[Real; 4]>> {
    let ([first], [_, ratio], [d0, d1], [_, b, c]) =
        (&above.first[..], &above.denominator[..], &below.first[..], &below.denominator[..])
    else {
        return Ok(None);
    };
    let [first, ratio, d0, d1, b, c] = [first, ratio, d0, d1, b, c].map(Value::to_real);
    let (half, d0, c) = (b?.try_div(&(-2).into())?, d0?, c?);
    let discriminant = half.try_mul(&half)?.try_sub(&c)?;
    if discriminant.sign()?.is_le() || half.sign()?.is_eq() {
        return Ok(None);
    }
    let large = half.try_add(&discriminant.sqrt()?.try_mul(&half.signum()?.into())?)?;
    let small = c.try_div(&large)?;
    let leading = d1?.try_sub(&d0.try_mul(&small)?)?.try_div(&large.try_sub(&small)?)?;
    let w = leading.try_sub(&d0)?.try_div(&leading)?;
    Ok(Some([first?.try_div(&leading)?, (-&ratio?).try_div(&large)?, w, small.try_div(&large)?]))
}

/// c·Σ z^k/(1 − w·q^k), for |w| ≤ 1/2 and |z|, |q| < 1, in O(√digits) terms.
///
/// It is the double sum of z^k·w^j·q^(kj). Split along k = j, that is Σ (wz)^k·q^(k²)·(1 − wz·q^(2k))/((1 − w·q^k)(1 − z·q^k))
/// (Clausen). Without its first factor a term is at most 4/(1 − |z|), and that factor at least halves.
fn lambert(numbers: &[Real; 4], digits: i64) -> Option<Ball> {
    let (digits, one) = (digits + 20, Ball::exact(1));
    let [c, mut z, mut w, q] =
        <[Ball; 4]>::try_from(numbers.iter().map(|number| number.ball(digits)).collect::<Option<Vec<_>>>()?)
            .ok()?;
    let gap = Magnitude::power_of_ten(0).minus(z.upper())?;
    let (mut factor, mut sum) = (one.clone(), Ball::exact(0));
    while factor.upper().exponent() > -digits {
        context::check().ok()?;
        let own = (digits + factor.upper().exponent()).max(20);
        let both = w.mul(&z, own);
        // (1 − w)(1 − z) = 1 − w − z + wz.
        let below = one.sub(&w, own).sub(&z, own).add(&both, own);
        sum = sum.add(&factor.mul(&one.sub(&both, own), own).div(&below, own)?, digits);
        let short = q.trimmed(own);
        (factor, w, z) = (factor.mul(&both.mul(&short, own), own), w.mul(&short, own), z.mul(&short, own));
    }
    Some(sum.widened(factor.upper() * Magnitude::new(9.0) / gap).mul(&c, digits))
}
