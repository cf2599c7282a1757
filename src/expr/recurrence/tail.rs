//! Geometric bounds on the terms of an infinite sum.

use super::Recurrences;
use super::analysis::{Analysis, Obstacle, Outcome};
use super::growth::{self, balls, envelope};
use super::sequence::Recurrence;
use crate::ball::{Ball, FloatBall, Magnitude};
use crate::expr::graph::{Id, Op};
use crate::expr::{Builtin, Value};
use crate::linear::Linear;
use crate::{Error, Result};

/// A bound `scale` + n·`slope` on the natural logarithm of the size of term n, for all n from 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bound {
    pub scale: FloatBall,
    pub slope: FloatBall,
}

impl Bound {
    fn times(self, factor: FloatBall) -> Self {
        Self { scale: self.scale * factor, slope: self.slope * factor }
    }

    fn plus(self, other: Self) -> Self {
        Self { scale: self.scale + other.scale, slope: self.slope + other.slope }
    }
}

fn logarithm(ball: &Ball) -> FloatBall {
    ball.ln(25).map_or(FloatBall::UNKNOWN, |ball| ball.to_float())
}

/// The logarithm of a number within a factor of 2 of `size`, which is above it if it is to be an `upper` bound.
fn logarithm_of(size: Magnitude, upper: bool) -> FloatBall {
    let places = size.exponent() - 3;
    logarithm(&Ball::point(size.shift(-places).ceil() - if upper { 0 } else { 2 }, places))
}

/// Finds bounds on the nodes that depend on one variable.
pub(super) struct Bounds<'b, 'r, 'a> {
    pub analysis: &'b mut Analysis<'r, 'a>,
    pub variable: Id,
    /// What grows faster than any geometric sequence is bounded by one whose logarithm has about this slope.
    pub steepness: i64,
    /// Whether that was done.
    pub is_steep: bool,
}

impl Bounds<'_, '_, '_> {
    pub fn sequence(&mut self, id: Id) -> Outcome<Recurrence> {
        let spectrum = self.analysis.spectra(id)?.of(self.variable);
        Ok(self.analysis.sequence(id, self.variable, &spectrum)?)
    }

    /// An `upper` or a lower bound.
    pub fn of(&mut self, id: Id, upper: bool) -> Outcome<Bound> {
        use Builtin::*;
        match self.sequence(id) {
            Err(Obstacle::Refusal(_)) => {}
            sequence => return self.of_sequence(id, &sequence?, upper),
        }
        let graph = &mut self.analysis.recurrences.graph;
        let number = |id: Id| graph.value(id).and_then(|value| value.real().ok()?.float_ball().ok()?);
        let (op, operands) = (graph[id].op, graph[id].operands.clone());
        let (first, last) =
            (operands.first().and_then(|&x| number(x)), operands.last().and_then(|&x| number(x)));
        Ok(match (op, &operands[..]) {
            (Op::Apply(Neg | Abs), &[x]) | (Op::After, &[.., x]) => self.of(x, upper)?,
            (Op::Select, &[condition, then, otherwise]) => {
                let arm = if self.analysis.truth(condition)? { then } else { otherwise };
                self.of(arm, upper)?
            }
            (Op::Apply(Sin | Atan | Tanh | Asinh), &[x]) if upper => self.of(x, upper)?,
            (Op::Apply(Mul), &[x, y]) => self.of(x, upper)?.plus(self.of(y, upper)?),
            (Op::Apply(Div), &[x, y]) => self.of(x, upper)?.plus(self.of(y, !upper)?.times((-1).into())),
            (Op::Apply(Add | Sub), &[x, y]) if upper => {
                let (x, y) = (self.of(x, upper)?, self.of(y, upper)?);
                Bound { scale: x.scale.max(y.scale) + FloatBall::LN_2, slope: x.slope.max(y.slope) }
            }
            (Op::Apply(Sqrt), &[x]) => {
                self.require_sign(x).and_then(|()| self.of(x, upper))?.times(FloatBall::from(0.5))
            }
            (Op::Apply(Pow), &[x, y]) if last.is_some_and(|exponent| exponent.sign().is_some()) => {
                if self.analysis.recurrences.graph.value(y).and_then(Value::as_int).is_none() {
                    self.require_sign(x)?;
                }
                let exponent = last.unwrap_or(FloatBall::UNKNOWN);
                self.of(x, upper == exponent.sign().is_some_and(|sign| sign.is_gt()))?.times(exponent)
            }
            (Op::Apply(Pow), &[_, exponent]) if first.is_some() => {
                self.of_power(id, first.map_or(FloatBall::UNKNOWN, |base| base.abs().ln()), exponent, upper)?
            }
            (Op::Apply(Exp), &[exponent]) => self.of_power(id, FloatBall::ONE, exponent, upper)?,
            // F(k) and L(k) are at least φ^(k − 2) for k ≥ 1, and k! is at least c^k/e^c for any positive c.
            (Op::Apply(Fibonacci | Lucas), &[index]) if !upper => {
                self.require_steep(index, 1)?;
                let slope = FloatBall::from(self.steepness) * FloatBall::from(0.48);
                Bound { scale: slope - FloatBall::ONE, slope }
            }
            (Op::Apply(Factorial | FloatFactorial), &[index]) if !upper => {
                let (form, c) = (self.analysis.index(index)?, FloatBall::from(self.steepness));
                self.analysis.require(&form, 0, id)?;
                self.is_steep = true;
                Bound {
                    scale: FloatBall::of_int(&form.constant) * c.ln() - c,
                    slope: FloatBall::of_int(&form.coefficient(self.variable)) * c.ln(),
                }
            }
            // |log y| ≤ 2|y − 1| where that is at most 1.
            (Op::Apply(Log), &[y]) if upper => self.near_one(y)?,
            _ => return self.analysis.refuse(id, "the size of this term"),
        })
    }

    /// Requires `id` not to be negative, so that it has real powers.
    fn require_sign(&mut self, id: Id) -> Outcome<()> {
        let [above, below] = self.analysis.recurrences.fraction(id, &mut Vec::new())?;
        let is_negative = self.analysis.sign(above)? as i64 * (self.analysis.sign(below)? as i64) < 0;
        if is_negative {
            Err(Error::domain("the later terms have roots of negative numbers").into())
        } else {
            Ok(())
        }
    }

    /// A bound on 2|`id` − 1| that is at most 1.
    pub fn near_one(&mut self, id: Id) -> Outcome<Bound> {
        let graph = &mut self.analysis.recurrences.graph;
        let one = graph.constant(1);
        let gap = match (graph[id].op, &graph[id].operands[..]) {
            (Op::Apply(Builtin::Add | Builtin::Sub), &[x, y]) | (Op::Apply(Builtin::Add), &[y, x])
                if x == one =>
            {
                y
            }
            _ => {
                let difference = graph.apply(Builtin::Sub, &[id, one]);
                let parts = self.analysis.recurrences.fraction(difference, &mut Vec::new())?;
                self.analysis.recurrences.graph.apply(Builtin::Div, &parts)
            }
        };
        let bound = self.of(gap, true)?.plus(Bound { scale: FloatBall::LN_2, slope: FloatBall::ZERO });
        match (bound.scale.sign().is_some_and(|sign| sign.is_lt()), (bound.scale / -bound.slope).floor()) {
            _ if bound.slope.sign().is_none_or(|sign| sign.is_ge()) => Err(does_not_shrink().into()),
            (true, _) => Ok(bound),
            (false, count) => Err(Obstacle::Threshold(self.variable, (count.unwrap_or(0).max(0) + 1).into())),
        }
    }

    /// Requires `sign`·`id` to be more than the steepness times one more than the variable.
    fn require_steep(&mut self, id: Id, sign: i64) -> Outcome<()> {
        self.is_steep = true;
        let line = self
            .analysis
            .recurrences
            .node_of(&(&(Linear::of(self.variable) + 1) * &(sign * self.steepness).into()));
        let gap = self.analysis.recurrences.graph.apply(Builtin::Sub, &[id, line]);
        if self.analysis.sign(gap)? as i64 == sign {
            Ok(())
        } else {
            self.analysis.refuse(id, "the size of a term with this index")
        }
    }

    /// A bound on e^(`rate`·`exponent`).
    fn of_power(&mut self, id: Id, rate: FloatBall, exponent: Id, upper: bool) -> Outcome<Bound> {
        let sequence = self.sequence(exponent)?.reduced()?;
        if let Some([1, -2, 1]) =
            sequence.denominator.iter().map(Value::word).collect::<Option<Vec<_>>>().as_deref()
        {
            let ends = balls(&sequence.first, 30).ok_or_else(does_not_shrink)?;
            return Ok(
                Bound { scale: ends[0].to_float(), slope: ends[1].sub(&ends[0], 30).to_float() }.times(rate)
            );
        }
        let Some(sign) = rate.sign().filter(|sign| sign.is_ne()) else {
            return self.analysis.refuse(id, "the size of this power");
        };
        let sign = if upper { -(sign as i64) } else { sign as i64 };
        self.require_steep(exponent, sign)?;
        let slope = FloatBall::from(sign * self.steepness) * rate;
        Ok(Bound { scale: slope, slope })
    }

    fn of_sequence(&mut self, id: Id, sequence: &Recurrence, upper: bool) -> Outcome<Bound> {
        if !upper {
            let spectrum = self.analysis.spectra(id)?.of(self.variable);
            let find = |sequence: &Recurrence| {
                Ok(growth::of(sequence)?
                    .map(|growth| (growth.from, growth))
                    .map(|(from, growth)| (growth, from)))
            };
            let growth = self.analysis.eventually(id, self.variable, &spectrum, sequence, find)?;
            let bound = growth
                .sign
                .is_ne()
                .then(|| Bound { scale: logarithm_of(growth.least, false), slope: logarithm(&growth.root) });
            return Ok(bound.ok_or_else(Error::division_by_zero)?);
        }
        let least = sequence.reduced()?;
        if least.first.is_empty() {
            return Ok(Bound { scale: (-1000).into(), slope: (-1000).into() });
        }
        let (denominator, first) =
            balls(&least.denominator, 40).zip(balls(&least.first, 40)).ok_or_else(does_not_shrink)?;
        let ratio = |log10: f64| {
            Ball::point(((10f64.powf(log10 - log10.floor() + 8.0)) as i64).into(), log10.floor() as i64 - 8)
        };
        // No root is larger than twice the greatest k-th root of coefficient k, and one is at least 1/order of that.
        let middle = denominator
            .iter()
            .zip(0..)
            .skip(1)
            .map(|(term, k)| term.upper().log10() / f64::from(k))
            .fold(f64::MIN, f64::max);
        let (mut low, mut high, mut best) = (middle - 3.0, middle + 1.0, None);
        for _ in 0..14 {
            let middle = low.midpoint(high);
            match envelope(&denominator, &first, &ratio(middle), 40) {
                Some(scale) => {
                    (high, best) = (
                        middle,
                        Some(Bound { scale: logarithm_of(scale, true), slope: logarithm(&ratio(middle)) }),
                    )
                }
                None => low = middle,
            }
        }
        Ok(best.ok_or_else(does_not_shrink)?)
    }
}

pub(super) fn does_not_shrink() -> Error {
    Error::domain("the terms are not shown to shrink geometrically")
}

impl Recurrences<'_> {
    /// `id` as a numerator and a denominator that have no quotients at their top. `divisors` get what must not be zero.
    pub(super) fn fraction(&mut self, id: Id, divisors: &mut Vec<Id>) -> Result<[Id; 2]> {
        use Builtin::{Add, Div, Mul, Neg, Pow, Sub};
        let one = self.graph.constant(1);
        if divisors.len() > 64 {
            return Err(super::refusal("so many quotients"));
        }
        Ok(match (self.graph[id].op, &self.graph[id].operands.clone()[..]) {
            _ if !self.graph.has_quotient(id) => [id, one],
            (Op::Apply(Neg), &[x]) => {
                self.fraction(x, divisors).map(|[a, b]| [self.graph.apply(Neg, &[a]), b])?
            }
            (Op::Apply(Pow), &[x, y])
                if self.graph.value(y).and_then(Value::word).is_some_and(|exponent| exponent >= 0) =>
            {
                self.fraction(x, divisors)?.map(|part| self.graph.apply(Pow, &[part, y]))
            }
            (Op::Apply(operator @ (Add | Sub | Mul | Div)), &[x, y]) => {
                let ([a, b], [c, d]) = (self.fraction(x, divisors)?, self.fraction(y, divisors)?);
                divisors.extend((operator == Div).then_some(c));
                let mut times = |x, y| {
                    if x == one {
                        y
                    } else if y == one {
                        x
                    } else {
                        self.graph.apply(Mul, &[x, y])
                    }
                };
                match operator {
                    Mul => [times(a, c), times(b, d)],
                    Div => [times(a, d), times(b, c)],
                    _ => {
                        let (sides, below) = ([times(a, d), times(c, b)], times(b, d));
                        [self.graph.apply(operator, &sides), below]
                    }
                }
            }
            _ => [id, one],
        })
    }
}
