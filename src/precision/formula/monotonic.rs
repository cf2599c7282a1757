//! Formulas that are monotonic and grow slowly, such as ⌊√n⌋, checked only where they step.
//!
//! If the true and the computed value are both monotonic, and both are v at two n, they are v at every n between. So
//! it is enough to evaluate a few n around each step. The steps are guessed in doubles, and no answer depends on that.

use std::ops::RangeInclusive;

use super::program::{Comparison, Function, Id, Op, Program};
use super::scan::{Scanner, Verdict};
use crate::Rational;

/// After this many ranges that a visit leaves open, it leaves the rest open too.
const MOST_OPEN: usize = 64;

/// One operation on the way from n to the result, with its constant operand. Each is monotonic and is defined on an
/// interval.
#[derive(Clone, Copy, Debug)]
enum Link {
    Floor,
    Add(f64),
    Mul(f64),
    Pow(f64),
    Sqrt,
    Exp,
    Log,
}

impl Link {
    fn apply(self, x: f64) -> f64 {
        match self {
            Self::Floor => x,
            Self::Add(c) => x + c,
            Self::Mul(c) => x * c,
            Self::Pow(c) => x.powf(c),
            Self::Sqrt => x.sqrt(),
            Self::Exp => x.exp(),
            Self::Log => x.ln(),
        }
    }

    fn invert(self, y: f64) -> f64 {
        match self {
            Self::Floor => y,
            Self::Add(c) => y - c,
            Self::Mul(c) => y / c,
            Self::Pow(c) => y.powf(1.0 / c),
            Self::Sqrt => y * y,
            Self::Exp => y.ln(),
            Self::Log => y.exp(),
        }
    }
}

/// The operations from `root` down to n, if each has one operand that depends on n and is monotonic in it.
fn links(program: &Program, root: Id) -> Option<Vec<Link>> {
    let (mut links, mut id) = (Vec::new(), root);
    while program[id].op != Op::Variable {
        if let Some(argument) = argument_of_rint(program, id) {
            links.extend([Link::Floor, Link::Add(0.5)]);
            id = argument;
            continue;
        }
        id = positive_half_of_round(program, id).unwrap_or(id);
        let node = &program[id];
        let constant = |place: usize| program[*node.operands.get(place)?].constant.as_ref();
        let place = usize::from(constant(0).is_some());
        let c = || constant(1 - place)?.to_f64().ok();
        match (&node.op, place) {
            (Op::Round(_) | Op::Beside(..), 0) => {}
            (Op::Floor | Op::Truncate, 0) => links.push(Link::Floor),
            (Op::Neg, 0) => links.push(Link::Mul(-1.0)),
            (Op::Add, _) => links.push(Link::Add(c()?)),
            (Op::Sub, 0) => links.push(Link::Add(-c()?)),
            (Op::Sub, _) => links.extend([Link::Add(c()?), Link::Mul(-1.0)]),
            (Op::Mul, _) => links.push(Link::Mul(c()?)),
            (Op::Div, 0) => links.push(Link::Mul(1.0 / c()?)),
            // A fraction with an odd denominator allows a negative base, where the power may turn round.
            (Op::Pow, 0) => {
                let exponent = constant(1)?.as_rational().filter(|exponent| exponent.signum() > 0)?;
                exponent.numerator().is_odd().then(|| links.push(Link::Pow(exponent.to_f64())))?;
            }
            (Op::Function(Function::Sqrt), 0) => links.push(Link::Sqrt),
            (Op::Function(Function::Exp), 0) => links.push(Link::Exp),
            (Op::Function(Function::Log), 0) => links.push(Link::Log),
            _ => return None,
        }
        id = *node.operands.get(place).filter(|_| node.constant.is_none())?;
    }
    Some(links)
}

/// ⌊x + 1/2⌋, if `id` is C's round: that for x ≥ 0, and −⌊−x + 1/2⌋ otherwise. Both are monotonic, and step alike.
fn positive_half_of_round(program: &Program, id: Id) -> Option<Id> {
    let operands = |id: Id, op: Op| (program[id].op == op).then(|| &program[id].operands[..]);
    let sum = |id: Id| operands(operands(id, Op::Floor)?[0], Op::Add);
    let &[condition, mirrored, plain] = operands(id, Op::Select)? else { return None };
    let (test, above, below) = (
        operands(condition, Op::Compare(Comparison::Less))?,
        sum(plain)?,
        sum(operands(mirrored, Op::Neg)?[0])?,
    );
    let is_number = |id: Id, top: i64| program[id].op == Op::Number(Rational::reduced(top.into(), 2.into()));
    let has_one_argument = above[0] == test[0] && operands(below[0], Op::Neg)?[0] == test[0];
    (has_one_argument && is_number(test[1], 0) && is_number(above[1], 1) && is_number(below[1], 1))
        .then_some(plain)
}

/// x, if `id` is ⌊x/2 + 1/4⌋ − ⌊−x/2 + 1/4⌋, which is the nearest integer with ties to even.
fn argument_of_rint(program: &Program, id: Id) -> Option<Id> {
    let operands = |id: Id, op: Op| (program[id].op == op).then(|| &program[id].operands[..]);
    let beside_number = |id: Id, op: Op, quarters: i64| {
        let number = Op::Number(Rational::reduced(quarters.into(), 4.into()));
        operands(id, op).filter(|pair| program[pair[1]].op == number).map(|pair| pair[0])
    };
    let argument = |floor: Id, sign: i64| {
        beside_number(beside_number(operands(floor, Op::Floor)?[0], Op::Add, 1)?, Op::Mul, 2 * sign)
    };
    let floors = operands(id, Op::Sub)?;
    argument(floors[0], 1).filter(|&x| argument(floors[1], -1) == Some(x))
}

/// The argument of a monotonic formula's last floor, as a function of n.
#[derive(Debug)]
pub(super) struct Monotonic {
    /// From the floor down to n.
    links: Vec<Link>,
}

impl Monotonic {
    pub(super) fn of(program: &Program) -> Option<Self> {
        links(program, program.computed)?;
        let mut links = links(program, program.exact)?;
        links.drain(..=links.iter().position(|link| matches!(link, Link::Floor))?);
        Some(Self { links })
    }

    fn argument(&self, n: i64) -> f64 {
        self.links.iter().rev().fold(n as f64, |x, link| link.apply(x))
    }

    /// About how many steps `range` holds. It is NaN where the formula is undefined.
    pub(super) fn steps(&self, range: &RangeInclusive<i64>) -> f64 {
        (self.argument(*range.end()) - self.argument(*range.start())).abs()
    }

    /// The parts of `range` that are not shown to be right, ascending, and the work that it took.
    pub(super) fn visit(
        &self,
        program: &Program,
        scanner: &Scanner,
        range: RangeInclusive<i64>,
    ) -> (Vec<RangeInclusive<i64>>, u64) {
        let (from, to) = (*range.start(), *range.end());
        let (first, last) = (self.argument(from), self.argument(to));
        let direction = (last - first).signum();
        let mut samples = vec![from];
        for step in 0..self.steps(&range) as u32 + 2 {
            let value = first.round() + f64::from(step) * direction;
            let guess = self.links.iter().fold(value, |y, link| link.invert(y)).round() as i64;
            for n in [guess.saturating_sub(1), guess, guess.saturating_add(1)] {
                if samples[samples.len() - 1] < n && n < to {
                    samples.push(n);
                }
            }
        }
        samples.extend((from < to).then_some(to));

        let mut open: Vec<RangeInclusive<i64>> = Vec::new();
        let mut leave_open = |from: i64, to: i64| {
            let start = open.pop_if(|last| *last.end() + 1 == from).map_or(from, |last| *last.start());
            open.push(start..=to);
            open.len() < MOST_OPEN
        };
        let (mut before, mut value_before) = (from - 1, None);
        let work = scanner.visit(program, &samples, |n, verdict| {
            let (start, value) = (before + 1, if let Verdict::Right(value) = verdict { value } else { None });
            let is_settled = value.is_some() && (n == start || value == value_before);
            (before, value_before) = (n, value);
            is_settled || leave_open(start, n)
        });
        // An error is met again, in its turn, when the rest is searched.
        if before < to {
            leave_open(before + 1, to);
        }
        (open, work)
    }
}
