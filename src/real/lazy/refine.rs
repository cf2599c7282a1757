//! Questions about a node, answered by narrower and narrower balls.
//!
//! No ball shows that a value is exactly zero. So when a first ball holds zero, the module `symbolic` cancels what it
//! can. A value that is still not told from zero at the precision limit is refused.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Height, Node, Operation, Step};
use crate::ball::Ball;
use crate::limits::MaxDigits;
use crate::real::Surd;
use crate::real::symbolic::{self, Reduced};
use crate::{Error, Int, Result, context};

/// Precision starts here and stays a multiple of this, so that close requests share a cached ball.
const STEP: i64 = 40;

/// The digits of precision at which the search for a sign gives up, if the operands are short.
const PRECISION_LIMIT: f64 = 40_000.0;

/// With more elementary functions than this, that limit falls in proportion, so that a refusal is still quick.
const USUAL_FUNCTIONS: f64 = 100.0;

/// A term of size 10^±k raises the limit, since about k digits show it beside 1, but only for k up to this.
const MAX_SCALE: f64 = 2e6;

/// When cancellation has eaten this many digits, it is worth trying to remove it.
const HEAVY_CANCELLATION: i64 = 2000;

/// From this precision on, each step is reported as progress.
const REPORTED_DIGITS: i64 = 100_000;

impl Node {
    /// How the value compares with zero.
    pub(in crate::real) fn sign(&self) -> Result<Ordering> {
        self.estimate.sign().map_or_else(|| self.close_sign("zero", STEP), Ok)
    }

    /// The sign of a value that is close to zero. `digits` is a precision that is known to be needed.
    fn close_sign(&self, obstacle: &str, digits: i64) -> Result<Ordering> {
        if let Some(surd) = self.exact_value() {
            return Ok(surd.signum().cmp(&0));
        }
        // Two numbers of ordinary size that agree to 12 places are most likely equal.
        let likely_zero = self.estimate.upper() < 1e-12 && self.magnitude > -100.0;
        if !likely_zero && let Some(sign) = self.ball(digits).and_then(|ball| ball.sign()) {
            return Ok(sign);
        }
        let sign = match symbolic::reduce(self)? {
            Some(Reduced::Sign(sign)) => sign,
            Some(Reduced::SameSign(simpler)) => self.search_sign(Some(&simpler), obstacle, digits)?,
            None => self.search_sign(None, obstacle, digits)?,
        };
        if sign.is_eq() {
            self.set_exact_value(Arc::new(Surd::integer(Int::ZERO)));
        }
        Ok(sign)
    }

    /// Raises the precision until a ball shows the sign, which a `simpler` node shares.
    fn search_sign(&self, simpler: Option<&Self>, obstacle: &str, needed: i64) -> Result<Ordering> {
        let limit = self.precision_limit().max(2 * needed);
        let mut forms: Vec<_> = simpler.into_iter().chain([self]).map(|x| (x, Height::of(x))).collect();
        // The node itself is of no more use, unless it is algebraic: it may then have the better bound.
        if let [_, (_, None)] = forms[..] {
            forms.pop();
        }
        let mut digits = STEP;
        loop {
            if let Some(sign) = forms.iter().find_map(|(form, height)| form.sign_at(digits, *height)) {
                return Ok(sign);
            } else if digits == limit {
                context::check()?;
                let cause = format!("cannot tell a value from {obstacle} with {limit} digits of precision");
                return Err(
                    Error::undecided(cause).with_hint("it may be exactly that: simplify the expression")
                );
            }
            digits = (2 * digits).min(limit);
            announce(digits, Some(limit))?;
        }
    }

    fn sign_at(&self, digits: i64, height: Option<Height>) -> Option<Ordering> {
        let ball = self.ball(digits)?;
        ball.sign().or_else(|| height?.proves_zero(&ball).then_some(Ordering::Equal))
    }

    /// The sign, if balls of up to `limit` digits show it. The zero of an algebraic number is found too.
    pub(in crate::real) fn sign_within(&self, limit: i64) -> Option<Ordering> {
        self.estimate.sign().or_else(|| {
            let height = Height::of(self);
            // An algebraic zero that cannot be proved within the limit is not worth the way there.
            let limit = if height.is_some_and(|height| height.digits() > limit as f64) {
                limit.min(640)
            } else {
                limit
            };
            let precisions = std::iter::successors(Some(STEP), |digits| Some(2 * digits));
            precisions
                .take_while(|&digits| digits < 2 * limit)
                .find_map(|digits| self.sign_at(digits, height))
        })
    }

    /// The precision at which to give up: [`PRECISION_LIMIT`], and more for long, large and small operands.
    pub(in crate::real) fn precision_limit(&self) -> i64 {
        let steps = self.steps();
        let (mut long, mut large, mut small, mut functions) = (0.0, 0.0, 0.0, 0.0);
        for Step { node, operation, operands } in &steps {
            match operation {
                Operation::Exact(surd) => long += (surd.digits() - 20.0).max(0.0),
                Operation::Exp
                | Operation::Ln
                | Operation::Atan
                | Operation::TwiceCos(_)
                | Operation::Zero(_) => functions += 1.0,
                // Its digits cost far more than those of a function.
                Operation::Approximated(..) => functions += 20.0 * USUAL_FUNCTIONS,
                Operation::Sin | Operation::Cos => {
                    functions += 1.0;
                    large = steps[operands[0]].node.magnitude.max(large);
                }
                Operation::Constant(_)
                | Operation::Neg
                | Operation::Add
                | Operation::Sub
                | Operation::Mul => {}
                Operation::Div | Operation::Pow(_) | Operation::Root(_) | Operation::Named(_) => {}
            }
            if node.magnitude.abs() <= MAX_SCALE {
                (large, small) = (node.magnitude.max(large), (-node.magnitude).max(small));
            }
        }
        let share = USUAL_FUNCTIONS / USUAL_FUNCTIONS.max(functions);
        let base =
            if functions == 0.0 { PRECISION_LIMIT + steps.len() as f64 } else { PRECISION_LIMIT * share };
        (base.max(160.0) + 4.0 * long + 2.0 * (large + small)) as i64
    }

    /// The base-10 logarithm of the magnitude, to about 14 places. Zero gives −∞.
    pub(in crate::real) fn log10(&self) -> Result<f64> {
        let (mid, _, radius) = self.estimate.parts();
        if radius < 1e-15 * mid.abs() {
            Ok(mid.abs().log10())
        } else if self.sign()?.is_eq() {
            Ok(f64::NEG_INFINITY)
        } else {
            self.enclose(|ball| ball.has_digits(17).then(|| ball.log10()))
        }
    }

    /// The floor, and whether the value equals it.
    pub(in crate::real) fn floor(self: &Arc<Self>) -> Result<(Int, bool)> {
        // The estimate has more digits than a word. The high part of so large a midpoint is an integer.
        let (high, ..) = self.estimate.parts();
        if (4e18..1e30).contains(&high.abs())
            && let Some((rest, Some(side))) = (self.estimate - high.into()).nearest_integer()
        {
            return Ok((Int::from(high as i128) + rest - i64::from(side.is_lt()), side.is_eq()));
        }
        let (whole, side) = match self.estimate.nearest_integer() {
            Some((whole, Some(side))) => (whole.into(), side),
            Some((whole, None)) => (whole.into(), self.side_of(whole.into(), STEP)?),
            None => match self.enclose(Ball::floor)? {
                (floor, false) => return Ok((floor, false)),
                (whole, true) => {
                    // The multiples of d digits of an irrational number come within about 10^−d of an integer.
                    let length = whole.log10().max(0.0) as i64;
                    let digits = ((length + length.min(HEAVY_CANCELLATION)) / STEP + 2) * STEP;
                    let side = self.side_of(whole.clone(), digits)?;
                    (whole, side)
                }
            },
        };
        Ok((whole - i64::from(side.is_lt()), side.is_eq()))
    }

    /// How the value compares with an integer that is close to it.
    fn side_of(self: &Arc<Self>, whole: Int, digits: i64) -> Result<Ordering> {
        let whole = Arc::new(Surd::integer(whole));
        let difference = Self::unchecked(Operation::Sub, [self.clone(), Self::exact(whole.clone())]);
        let side = difference.close_sign("an integer", digits)?;
        if side.is_eq() {
            self.set_exact_value(whole);
        }
        Ok(side)
    }

    /// Raises the precision until `accept` takes a ball. It must take every ball that is narrow enough.
    pub(in crate::real) fn enclose<T>(&self, accept: impl Fn(&Ball) -> Option<T>) -> Result<T> {
        self.enclose_scaled(0, accept)
    }

    /// As [`Self::enclose`], where `accept` is likely to want a radius below 10^−`places`.
    pub(in crate::real) fn enclose_scaled<T>(
        &self,
        places: i64,
        accept: impl Fn(&Ball) -> Option<T>,
    ) -> Result<T> {
        // For many places, a first short ball is a cheap way to learn how many digits will be lost.
        let expected = places + self.magnitude.clamp(0.0, 1e3) as i64 + 5;
        let first = if expected < 5 * STEP { (expected / STEP + 1) * STEP } else { STEP };
        let (mut digits, mut simpler, mut tried) = (first, None, false);
        loop {
            let ball = simpler.as_deref().unwrap_or(self).ball(digits);
            if let Some(answer) = ball.as_deref().and_then(&accept) {
                return Ok(answer);
            }
            // A radius that is too large says how many digits are missing. Otherwise there is no telling.
            let missing = ball.as_ref().map_or(0, |ball| (ball.radius().exponent() + places).max(0));
            let next = (digits + digits.max(missing + STEP)) / STEP * STEP;
            if !tried && next > HEAVY_CANCELLATION && ball.is_none_or(|ball| ball.sign().is_none()) {
                (simpler, tried) = (symbolic::rebuild(self)?, true);
                if simpler.is_some() {
                    continue;
                }
            }
            digits = next;
            MaxDigits::CEILING.check_estimate(digits as f64 / 2.0)?;
            announce(digits, None)?;
        }
    }
}

/// Reports the precision that comes next, and stops if the work is cancelled.
fn announce(digits: i64, limit: Option<i64>) -> Result<()> {
    if digits >= REPORTED_DIGITS {
        context::report(digits.unsigned_abs(), limit.map(i64::unsigned_abs), "digits of precision");
    }
    context::check()
}
