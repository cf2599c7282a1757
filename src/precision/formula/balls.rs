//! Evaluates a program at one n in 128-bit integers, and in balls of about 100 bits where a value is no such integer.

use super::estimate::Rounding;
use super::program::{Bitwise, Fault, Function, Id, Node, Op, Program};
use crate::Result;
use crate::ball::FloatBall;

/// What is known of one operation.
#[derive(Clone, Copy, Debug)]
pub(super) enum Known {
    Whole(i128),
    /// A quotient of integers, with a positive denominator.
    Fraction(i128, i128),
    Near(Quotient),
    /// Pasted code has no value here.
    Faulty,
}

/// What the evaluation of a program works out in advance.
#[derive(Debug)]
pub(super) struct Balls {
    /// For each operation that is a constant, its value.
    pub(super) constants: Vec<Known>,
    roundings: Vec<Option<Rounding>>,
    /// The operations that the exact and the computed value need, without the constants.
    sides: [Vec<Id>; 2],
}

impl Balls {
    /// Also returns a ball for each constant.
    pub(super) fn new(program: &Program) -> Result<(Self, Vec<FloatBall>)> {
        let mut balls = vec![FloatBall::UNKNOWN; program.nodes.len()];
        let mut constants = vec![Known::UNKNOWN; balls.len()];
        for &id in &program.needed {
            let Some(constant) = &program[id].constant else { continue };
            balls[id] = constant.float_ball()?.unwrap_or(FloatBall::UNKNOWN);
            constants[id] =
                match constant.as_ratio().and_then(|(top, bottom)| top.to_i128().zip(bottom.to_i64())) {
                    Some((top, 1)) => Known::Whole(top),
                    Some((top, bottom)) if balls[id].parts().2 > 0.0 => {
                        Known::Near(Quotient::new(FloatBall::from_i128(top), bottom as f64, balls[id]))
                    }
                    _ => balls[id].into(),
                };
        }
        let rounding = |node: &Node| {
            if let Op::Round(format) | Op::Beside(format, _) = node.op {
                Some(Rounding::of(format))
            } else {
                None
            }
        };
        let side = |root| {
            program.needed_by(&[root]).into_iter().filter(|&id| program[id].constant.is_none()).collect()
        };
        let (roundings, sides) =
            (program.nodes.iter().map(rounding).collect(), [program.exact, program.computed].map(side));
        Ok((Self { constants, roundings, sides }, balls))
    }

    /// The true value if `side` is 0, and else the computed one. It is [`Known::Whole`] if it is proved to be an integer.
    pub(super) fn evaluate(&self, program: &Program, side: usize, n: i64, values: &mut [Known]) -> Known {
        for &id in &self.sides[side] {
            let Node { op, operands, .. } = &program[id];
            let operand = |place: usize| operands.get(place).map_or(Known::Whole(0), |&id| values[id]);
            values[id] = match (op, operand(0), operand(1)) {
                (Op::Variable, ..) => Known::Whole(n.into()),
                (Op::Fault(Fault::Undefined | Fault::Exception), ..) | (_, Known::Faulty, _) => Known::Faulty,
                (Op::Select, Known::Whole(condition), _) => operand(if condition != 0 { 1 } else { 2 }),
                (Op::Select, condition, _) => match condition.quotient().top.sign() {
                    Some(sign) => operand(if sign.is_ne() { 1 } else { 2 }),
                    None => Known::UNKNOWN,
                },
                (_, _, Known::Faulty) => Known::Faulty,
                (_, x, y) => on_integers(op, x, y)
                    .unwrap_or_else(|| on_balls(op, x.quotient(), y.quotient(), self.roundings[id].as_ref())),
            };
        }
        match values[[program.exact, program.computed][side]] {
            known @ (Known::Whole(_) | Known::Faulty) => known,
            other @ (Known::Fraction(..) | Known::Near(_)) => {
                let nearest = other.quotient().ball().nearest_integer();
                whole(
                    nearest
                        .filter(|(_, side)| side.is_some_and(std::cmp::Ordering::is_eq))
                        .map(|(value, _)| value),
                )
            }
        }
    }
}

impl Known {
    const UNKNOWN: Self = Self::Near(Quotient { top: FloatBall::UNKNOWN, bottom: 1.0 });

    fn quotient(self) -> Quotient {
        let ball = |n: i128| i64::try_from(n).map_or_else(|_| FloatBall::from_i128(n), FloatBall::from);
        match self {
            Self::Whole(n) => ball(n).into(),
            Self::Fraction(top, bottom) => Quotient::from(ball(top)).div(ball(bottom).into()),
            Self::Near(quotient) => quotient,
            Self::Faulty => FloatBall::UNKNOWN.into(),
        }
    }
}

impl From<FloatBall> for Known {
    fn from(ball: FloatBall) -> Self {
        Self::Near(ball.into())
    }
}

fn whole(value: Option<i64>) -> Known {
    value.map_or(Known::UNKNOWN, |value| Known::Whole(value.into()))
}

/// The result, if integers give it. An operation that has one operand ignores `y`.
fn on_integers(op: &Op, x: Known, y: Known) -> Option<Known> {
    let (x, y) = match (op, x, y) {
        (Op::Floor, Known::Fraction(top, bottom), _) if bottom.count_ones() == 1 => {
            return Some(Known::Whole(top >> bottom.trailing_zeros()));
        }
        (Op::Floor, Known::Fraction(top, bottom), _) => return Some(Known::Whole(top.div_euclid(bottom))),
        (Op::Truncate, Known::Fraction(top, bottom), _) => return Some(Known::Whole(top / bottom)),
        (Op::Div, Known::Whole(top), Known::Whole(bottom @ 1..)) => {
            return Some(Known::Fraction(top, bottom));
        }
        (_, Known::Whole(x), Known::Whole(y)) => (x, y),
        _ => return None,
    };
    Some(Known::Whole(match op {
        Op::Floor | Op::Truncate => x,
        Op::Neg => x.checked_neg()?,
        Op::Add => x.checked_add(y)?,
        Op::Sub => x.checked_sub(y)?,
        Op::Mul => x.checked_mul(y)?,
        Op::Pow => x.checked_pow(y.try_into().ok()?)?,
        Op::Compare(comparison) => comparison.holds(x.cmp(&y)).into(),
        Op::Bits(Bitwise::And) => x & y,
        Op::Bits(Bitwise::Or) => x | y,
        Op::Bits(Bitwise::Xor) => x ^ y,
        _ => return None,
    }))
}

fn on_balls(op: &Op, x: Quotient, y: Quotient, rounding: Option<&Rounding>) -> Known {
    match (op, rounding) {
        (Op::Round(_), Some(rounding)) => round(x.ball(), rounding).into(),
        (Op::Beside(..), Some(rounding)) => {
            x.ball().widened(2.0 * rounding.radius_after(x.ball().upper(), 0.0)).into()
        }
        (Op::Neg, _) => Known::Near(x.neg()),
        (Op::Add, _) => Known::Near(x.add(y)),
        (Op::Sub, _) => Known::Near(x.add(y.neg())),
        (Op::Mul, _) => Known::Near(x.mul(y)),
        (Op::Div, _) => Known::Near(x.div(y)),
        (Op::Pow, _) => x.ball().pow(y.ball()).into(),
        (Op::Floor, _) => whole(x.ball().floor()),
        (Op::Truncate, _) => whole(x.ball().truncate()),
        (Op::Function(function), _) => function.of_ball(x.ball()).into(),
        (Op::Compare(comparison), _) => {
            whole(x.add(y.neg()).top.sign().map(|order| comparison.holds(order).into()))
        }
        _ => Known::UNKNOWN,
    }
}

impl Function {
    pub(super) fn of_ball(self, x: FloatBall) -> FloatBall {
        match self {
            Self::Sqrt => x.sqrt(),
            Self::Exp => x.exp(),
            Self::Log => x.ln(),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Atan => x.atan(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
        }
    }
}

/// A ball around the rounded points of `x`. It is one point where the format has at most 53 bits and they agree.
fn round(x: FloatBall, rounding: &Rounding) -> FloatBall {
    let (high, low, radius) = x.parts();
    let margin = x.upper() - high.abs() + low.abs();
    let is_point = radius == 0.0 && low == 0.0;
    let rounded = match rounding.missing_bits {
        _ if !rounding.is_normal(high, radius) => None,
        Some(missing @ 1..) => {
            let margin = if is_point { 0.0 } else { margin };
            let [below, above] = [high - margin, high + margin].map(|end| Rounding::narrow(end, missing));
            (below == above).then_some(below)
        }
        Some(0) if rounding.roundoff > f64::EPSILON / 2.0 => x.to_f64(),
        Some(0) => is_point.then_some(high),
        None => (is_point && high.abs() <= rounding.integers && high as i64 as f64 == high).then_some(high),
    };
    rounded.map_or_else(|| x.widened(rounding.radius_after(x.upper(), 0.0)), FloatBall::from)
}

/// A ball over a positive integer below 2^53. Putting off the division keeps fractions such as n/3·3 exact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quotient {
    top: FloatBall,
    bottom: f64,
}

impl From<FloatBall> for Quotient {
    fn from(top: FloatBall) -> Self {
        Self { top, bottom: 1.0 }
    }
}

impl Quotient {
    const LIMIT: f64 = (1u64 << 53) as f64;

    /// `top`/`bottom`, or `otherwise` if `bottom` is too large to be exact.
    fn new(top: FloatBall, bottom: f64, otherwise: FloatBall) -> Self {
        if bottom < Self::LIMIT { Self { top, bottom } } else { otherwise.into() }
    }

    fn ball(self) -> FloatBall {
        if self.bottom == 1.0 { self.top } else { self.top / self.bottom.into() }
    }

    fn neg(self) -> Self {
        Self { top: -self.top, ..self }
    }

    fn add(self, other: Self) -> Self {
        match self.bottom * other.bottom {
            _ if self.bottom == other.bottom => Self { top: self.top + other.top, ..self },
            bottom @ ..Self::LIMIT => {
                Self { top: self.top * other.bottom.into() + other.top * self.bottom.into(), bottom }
            }
            _ => (self.ball() + other.ball()).into(),
        }
    }

    fn mul(self, other: Self) -> Self {
        match self.bottom * other.bottom {
            bottom @ ..Self::LIMIT => Self { top: self.top * other.top, bottom },
            _ => (self.ball() * other.ball()).into(),
        }
    }

    fn div(self, other: Self) -> Self {
        match other.top.parts() {
            (whole, 0.0, 0.0)
                if whole != 0.0 && whole.abs() < Self::LIMIT && whole as i64 as f64 == whole =>
            {
                self.mul(Self { top: other.bottom.copysign(whole).into(), bottom: whole.abs() })
            }
            _ => (self.ball() / other.ball()).into(),
        }
    }
}
