//! Decides given n that fit a machine word, by the cheapest of three evaluations that can.
//!
//! These are blocks of doubles, then balls of about 100 bits, and then exact real numbers.

use super::block::{BLOCK, Column, Plan, RIGHT, WRONG};
use super::estimate::Rounding;
use super::program::{Function, Id, Op, Program};
use crate::ball::FloatBall;
use crate::precision::Computed;
use crate::{Error, Int, Result, context};

/// What the slower evaluations cost, where one n of a block costs 1.
const BALL_WORK: u64 = 10;
pub(super) const EXACT_WORK: u64 = 4000;

/// A program, prepared for evaluation in machine words.
#[derive(Debug)]
pub(super) struct Scanner {
    plan: Plan,
    /// For each operation that is a constant, its value.
    constants: Vec<Quotient>,
    roundings: Vec<Option<Rounding>>,
    /// The operations that the exact and the computed value need, without the constants.
    sides: [Vec<Id>; 2],
}

/// What a scan found, up to its first error.
#[derive(Default)]
pub(super) struct Scanned {
    pub(super) wrong: Vec<i64>,
    pub(super) work: u64,
    pub(super) error: Option<(i64, Error)>,
}

/// What the formula gives at one n.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    /// The true value, which is given if it fits a word.
    Right(Option<i64>),
    Wrong,
}

impl Scanner {
    pub(super) fn new(program: &Program) -> Result<Self> {
        let mut balls = vec![FloatBall::UNKNOWN; program.nodes.len()];
        let mut constants = vec![Quotient::from(FloatBall::UNKNOWN); balls.len()];
        for &id in &program.needed {
            let Some(constant) = &program[id].constant else { continue };
            balls[id] = constant.float_ball()?.unwrap_or(FloatBall::UNKNOWN);
            let parts = constant.as_ratio().and_then(|(top, bottom)| top.to_i64().zip(bottom.to_i64()));
            constants[id] = match parts {
                Some((top, bottom)) if balls[id].parts().2 > 0.0 => {
                    Quotient::new(top.into(), bottom as f64, balls[id])
                }
                _ => balls[id].into(),
            };
        }
        let rounding = |node: &super::program::Node| {
            if let Op::Round(format) = node.op { Some(Rounding::of(format)) } else { None }
        };
        let side = |root| {
            program.needed_by(&[root]).into_iter().filter(|&id| program[id].constant.is_none()).collect()
        };
        Ok(Self {
            plan: Plan::new(program, &balls),
            constants,
            roundings: program.nodes.iter().map(rounding).collect(),
            sides: [side(program.exact), side(program.computed)],
        })
    }

    /// The wrong ones of `count` n, which `nth` gives in ascending order. With `first_only`, at most one.
    pub(super) fn scan(
        &self,
        program: &Program,
        count: usize,
        nth: impl Fn(usize) -> i64,
        first_only: bool,
    ) -> Scanned {
        if let Err(error) = context::check() {
            return Scanned { wrong: Vec::new(), work: 0, error: Some((nth(0), error)) };
        }
        let (mut block, mut wrong) = (Block::new(self, program), Vec::new());
        for start in (0..count).step_by(BLOCK) {
            let length = BLOCK.min(count - start);
            match block.evaluate(length, |index| nth(start + index)) {
                RIGHT => continue,
                WRONG if !first_only => {
                    block.append_wrong(length, &mut wrong);
                    continue;
                }
                _ => {}
            }
            for index in 0..length {
                if block.verdicts[index] == RIGHT {
                    continue;
                }
                let n = block.ns[index];
                match block.verdict(index) {
                    Ok(Verdict::Right(_)) => {}
                    Ok(Verdict::Wrong) if first_only => {
                        return Scanned { wrong: vec![n], work: block.work, error: None };
                    }
                    Ok(Verdict::Wrong) => wrong.push(n),
                    Err(error) => return Scanned { wrong, work: block.work, error: Some((n, error)) },
                }
            }
        }
        Scanned { wrong, work: block.work, error: None }
    }

    /// Calls `visit` on each of `ns` in turn, until it returns false or one cannot be evaluated. Returns the work.
    pub(super) fn visit(
        &self,
        program: &Program,
        ns: &[i64],
        mut visit: impl FnMut(i64, Verdict) -> bool,
    ) -> u64 {
        let mut block = Block::new(self, program);
        ns.chunks(BLOCK).all(|ns| {
            block.evaluate(ns.len(), |index| ns[index]);
            (0..ns.len()).all(|index| block.verdict(index).is_ok_and(|verdict| visit(ns[index], verdict)))
        });
        block.work
    }

    /// The value of one side, if balls prove it to be an integer.
    fn in_balls(
        &self,
        program: &Program,
        side: usize,
        root: Id,
        n: i64,
        values: &mut [Quotient],
    ) -> Option<i64> {
        let whole = |value: Option<i64>| value.map_or(FloatBall::UNKNOWN, FloatBall::from).into();
        for &id in &self.sides[side] {
            let node = &program[id];
            let (x, y) = (|| values[node.operands[0]], || values[node.operands[1]]);
            values[id] = match node.op {
                Op::Variable => whole(Some(n)),
                Op::Round(_) => round(x().ball(), self.roundings[id].as_ref()?).into(),
                Op::Neg => x().neg(),
                Op::Add => x().add(y()),
                Op::Sub => x().add(y().neg()),
                Op::Mul => x().mul(y()),
                Op::Div => x().div(y()),
                Op::Pow => x().ball().pow(y().ball()).into(),
                Op::Floor => whole(x().ball().floor()),
                Op::Truncate => whole(x().ball().truncate()),
                Op::Function(function) => function.of_ball(x().ball()).into(),
                Op::Compare(comparison) => {
                    whole(x().add(y().neg()).top.sign().map(|order| comparison.holds(order).into()))
                }
                Op::Select => match x().top.sign() {
                    Some(sign) => values[node.operands[if sign.is_ne() { 1 } else { 2 }]],
                    None => whole(None),
                },
                Op::Number(_) | Op::Constant(_) | Op::Builtin(_) | Op::Program(_) => whole(None),
            };
        }
        let (value, side) = values[root].ball().nearest_integer()?;
        side?.is_eq().then_some(value)
    }
}

/// One thread's evaluation of one block of n after another.
struct Block<'a> {
    scanner: &'a Scanner,
    program: &'a Program,
    ns: [i64; BLOCK],
    verdicts: [u64; BLOCK],
    columns: Vec<Column>,
    balls: Vec<Quotient>,
    work: u64,
}

impl<'a> Block<'a> {
    fn new(scanner: &'a Scanner, program: &'a Program) -> Self {
        let (columns, balls) = (scanner.plan.columns(), scanner.constants.clone());
        Self { scanner, program, ns: [0; BLOCK], verdicts: [RIGHT; BLOCK], columns, balls, work: 0 }
    }

    /// Evaluates the next `length` n in doubles, as [`Plan::run`] does.
    fn evaluate(&mut self, length: usize, nth: impl Fn(usize) -> i64) -> u64 {
        self.ns[..length].iter_mut().enumerate().for_each(|(index, n)| *n = nth(index));
        self.work += length as u64;
        self.scanner.plan.run(&self.ns, &mut self.columns, &mut self.verdicts)
    }

    /// Appends the n that doubles show to be wrong. It does not branch, since those may be any half of them.
    fn append_wrong(&self, length: usize, wrong: &mut Vec<i64>) {
        let (mut found, mut count) = ([0; BLOCK], 0);
        for (&n, &verdict) in self.ns[..length].iter().zip(&self.verdicts) {
            found[count % BLOCK] = n;
            count += usize::from(verdict == WRONG);
        }
        wrong.extend_from_slice(&found[..count]);
    }

    fn verdict(&mut self, index: usize) -> Result<Verdict> {
        let (Scanner { plan, .. }, program, n) = (self.scanner, self.program, self.ns[index]);
        match self.verdicts[index] {
            RIGHT => return Ok(Verdict::Right(self.columns[plan.exact].integer(index))),
            WRONG => return Ok(Verdict::Wrong),
            _ => {}
        }
        let mut side = |side: usize, column: usize, root| {
            self.columns[column].integer(index).or_else(|| {
                self.work += BALL_WORK;
                self.scanner.in_balls(program, side, root, n, &mut self.balls)
            })
        };
        match (side(0, plan.exact, program.exact), side(1, plan.computed, program.computed)) {
            (Some(exact), Some(computed)) if exact == computed => Ok(Verdict::Right(Some(exact))),
            (Some(_), Some(_)) => Ok(Verdict::Wrong),
            (exact, computed) => {
                self.work += EXACT_WORK;
                exactly(program, n, exact, computed)
            }
        }
    }
}

/// Evaluates in real numbers the sides that are not yet known.
fn exactly(program: &Program, n: i64, exact: Option<i64>, computed: Option<i64>) -> Result<Verdict> {
    context::check()?;
    let exact = exact.map_or_else(|| program.exact_at(&n.into()), |value| Ok(value.into()))?;
    let computed = computed
        .map_or_else(|| program.computed_at(&n.into()), |value| Ok(Computed::Finite(Int::from(value))))?;
    Ok(if computed.is(&exact) { Verdict::Right(exact.to_i64()) } else { Verdict::Wrong })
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
struct Quotient {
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
