//! The value of a node as a ball of a given precision.

use std::borrow::Cow;
use std::sync::{Arc, PoisonError};

use super::{Node, Operation};
use crate::ball::{Ball, Constant, FloatBall, MAX_EXPONENT};
use crate::real::Surd;
use crate::{context, parallel};

/// From this precision on, the whole evaluation runs on a thread of the pool, from where it is cheap to fork.
const PARALLEL_DIGITS: i64 = 50_000;

impl Operation {
    /// The value in machine words, where `x` gives those of the operands.
    pub(super) fn estimate(&self, x: impl Fn(usize) -> FloatBall) -> FloatBall {
        match self {
            Self::Exact(surd) => surd.estimate(),
            Self::Constant(Constant::Pi) => FloatBall::PI,
            Self::Constant(Constant::E) => FloatBall::E,
            Self::Constant(Constant::EulerGamma) => FloatBall::EULER_GAMMA,
            Self::Constant(Constant::Ln2) => FloatBall::LN_2,
            Self::Constant(Constant::Ln10) => FloatBall::LN_10,
            Self::TwiceCos(r) => {
                let [p, q] = [r.numerator(), r.denominator()].map(FloatBall::of_int);
                (FloatBall::PI * p / q).cos() * 2.into()
            }
            Self::Zero(zero) => zero.ball(34).map_or(FloatBall::UNKNOWN, |ball| ball.to_float()),
            Self::Approximated(_, ball) => ball(34).map_or(FloatBall::UNKNOWN, |ball| ball.to_float()),
            Self::Neg => -x(0),
            Self::Add => x(0) + x(1),
            Self::Sub => x(0) - x(1),
            Self::Mul => x(0) * x(1),
            Self::Div => x(0) / x(1),
            Self::Pow(k) => i64::try_from(*k).map_or(FloatBall::UNKNOWN, |k| x(0).powi(k)),
            Self::Root(k) => u32::try_from(*k).map_or(FloatBall::UNKNOWN, |k| x(0).root(k)),
            Self::Exp => x(0).exp(),
            Self::Ln => x(0).ln(),
            Self::Sin => x(0).sin(),
            Self::Cos => x(0).cos(),
            Self::Atan => x(0).atan(),
            Self::Named(_) => x(0),
        }
    }

    fn ball(&self, x: &[Arc<Ball>], digits: i64) -> Option<Arc<Ball>> {
        let ball = match self {
            Self::Exact(surd) => surd.ball(digits)?,
            Self::Constant(constant) => return constant.ball(digits),
            Self::TwiceCos(r) => {
                let multiple = Constant::Pi.ball(digits)?.mul(&Ball::exact(r.numerator().clone()), digits);
                let [_, cos] =
                    multiple.div(&Ball::exact(r.denominator().clone()), digits)?.sin_cos(digits)?;
                cos.add(&cos, digits)
            }
            Self::Zero(zero) => zero.ball(digits)?,
            Self::Approximated(_, ball) => ball(digits)?,
            Self::Neg => Ball::clone(&x[0]).neg(),
            Self::Add => x[0].add(&x[1], digits),
            Self::Sub => x[0].sub(&x[1], digits),
            Self::Mul => x[0].mul(&x[1], digits),
            Self::Div => x[0].div(&x[1], digits)?,
            Self::Pow(k) => x[0].pow(*k, digits)?,
            Self::Root(k) => x[0].root(*k, digits)?,
            Self::Exp => x[0].exp(digits)?,
            Self::Ln => x[0].ln(digits)?,
            Self::Sin => x[0].sin_cos(digits).map(|[sin, _]| sin)?,
            Self::Cos => x[0].sin_cos(digits).map(|[_, cos]| cos)?,
            Self::Atan => x[0].atan(digits)?,
            Self::Named(_) => return Some(x[0].clone()),
        };
        ball.within_exponent(100.0 * MAX_EXPONENT).map(Arc::new)
    }
}

impl Surd {
    pub(in crate::real) fn estimate(&self) -> FloatBall {
        let [a, b, d, c] = self.parts().map(FloatBall::of_int);
        let numerator = if self.is_rational() { a } else { a + b * d.sqrt() };
        if *self.parts()[3] == 1 { numerator } else { numerator / c }
    }

    fn ball(&self, digits: i64) -> Option<Ball> {
        let [a, b, d, c] = self.parts().map(|part| Ball::of_int(part, digits));
        let numerator = if self.is_rational() { a } else { a.add(&b.mul(&d.sqrt(digits)?, digits), digits) };
        if *self.parts()[3] == 1 { Some(numerator) } else { numerator.div(&c, digits) }
    }
}

impl Node {
    /// The value, with each operation rounded to `digits` digits. `None` if an operand came out too wide, or
    /// the work is cancelled. So a caller checks for cancellation before it concludes anything from `None`.
    pub(in crate::real) fn ball(&self, digits: i64) -> Option<Arc<Ball>> {
        parallel::enter(digits >= PARALLEL_DIGITS, || self.evaluate(digits))
    }

    fn evaluate(&self, digits: i64) -> Option<Arc<Ball>> {
        let mut balls: Vec<Arc<Ball>> = Vec::new();
        // Each entry is a node, whether to cache its ball, and its definition once the operands' balls are ready.
        // Only shared nodes are cached, so that a long chain does not hold a ball for every link.
        let mut pending = vec![(self, true, None::<(&Operation, usize)>)];
        let mut work = 0;
        while let Some((node, keep, ready)) = pending.pop() {
            if let Some((operation, count)) = ready {
                work += digits;
                if work > 10_000 {
                    work = 0;
                    context::check().ok()?;
                }
                let ball = operation.ball(&balls[balls.len() - count..], digits)?;
                balls.truncate(balls.len() - count);
                if keep {
                    *node.cache.lock().unwrap_or_else(PoisonError::into_inner) = Some((digits, ball.clone()));
                }
                balls.push(ball);
            } else if let Some(ball) = node.cached(digits) {
                balls.push(ball);
            } else {
                let (operation, operands) = node.definition();
                pending.push((node, keep, Some((operation, operands.len()))));
                if let (Operation::Sin | Operation::Cos, [x]) = (operation, operands)
                    && let Some(surd) = x.exact_value()
                {
                    // Only the argument needs extra digits for those before its point.
                    balls.push(Arc::new(surd.ball(digits + x.magnitude.max(0.0) as i64)?));
                } else {
                    pending.extend(operands.iter().rev().map(|x| (&**x, Arc::strong_count(x) > 1, None)));
                }
            }
        }
        balls.pop()
    }

    fn cached(&self, digits: i64) -> Option<Arc<Ball>> {
        let (had, ball) = self.cache.lock().unwrap_or_else(PoisonError::into_inner).clone()?;
        let shorter = (had > digits).then(|| ball.trimmed(digits));
        if let Some(Cow::Owned(shorter)) = shorter {
            return Some(Arc::new(shorter));
        }
        (had >= digits).then_some(ball)
    }
}
