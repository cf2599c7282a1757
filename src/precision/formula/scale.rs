//! What the fractions in a program imply: a scale in which they are exact, and a period.

use super::Progression;
use super::program::{Op, Program};
use crate::float::Radix;
use crate::{Int, Rational};

/// The longest numerator or denominator of a constant that bands hold exactly.
const EXACT_BITS: u64 = 160;

/// The part of the scale that depends on the program alone.
#[derive(Debug)]
pub(super) struct Scale {
    /// Makes the short rational constants exact, and their reciprocals where they divide.
    factor: Int,
    bits: u64,
}

impl Scale {
    pub(super) fn of(program: &Program) -> Self {
        let (mut factor, mut bits, mut widest, mut fives) = (Int::from(1), 80, 0, 0);
        for node in program.needed.iter().map(|&id| &program[id]) {
            if let Some(constant) = &node.constant {
                let size =
                    constant.sign().is_ok_and(|sign| sign.is_ne()).then(|| constant.log10_estimate().ok());
                bits += size.flatten().map_or(0.0, |size| (size.abs() * 7.0).min(30_000.0)) as u64;
                continue;
            }
            if let Op::Round(format) | Op::Beside(format, _) = node.op {
                widest = widest.max(format.bits().into());
                fives = fives.max(if format.base() == Radix::Ten { format.digits() + 20 } else { 0 });
            }
            for (place, &operand) in node.operands.iter().enumerate() {
                let Op::Number(value) = &program[operand].op else { continue };
                let divides = node.op == Op::Div && place == 1;
                for part in
                    [Some(value.denominator()), divides.then(|| value.numerator())].into_iter().flatten()
                {
                    let odd = part.trailing_zeros().map(|twos| part.abs().shr(twos));
                    if let Some(odd) =
                        odd.filter(|odd| odd.bits() <= EXACT_BITS && factor.bits() < 8 * EXACT_BITS)
                    {
                        factor *= odd;
                    }
                }
            }
        }
        Self { factor: factor * Int::from(5).power(fives.into()), bits: bits + widest }
    }

    /// The scale for a range of n. Its own rounding is then far below that of the format, even times n.
    pub(super) fn for_range(&self, range: &Progression) -> Int {
        self.factor.shl(self.bits + 2 * range.start.bits().max(range.last().bits()))
    }
}

/// The least q for which every linear part of the exact formula grows by an integer from n to n + q, if there is one.
pub(super) fn period(program: &Program) -> Option<Int> {
    let mut slopes: Vec<Option<Rational>> = vec![None; program.nodes.len()];
    let mut period = Int::from(1);
    for &id in program.needed.iter().filter(|&&id| id <= program.exact) {
        let node = &program[id];
        let slope = |place: usize| slopes[node.operands[place]].as_ref();
        let number = |place: usize| program[node.operands[place]].constant.as_ref()?.as_rational();
        let found = match node.op {
            _ if node.constant.is_some() => Rational::default(),
            Op::Variable => 1.into(),
            Op::Neg => -slope(0)?,
            Op::Floor | Op::Truncate | Op::Round(_) => slope(0)?.clone(),
            Op::Add => slope(0)? + slope(1)?,
            Op::Sub => slope(0)? - slope(1)?,
            Op::Mul => number(0).zip(slope(1)).or(number(1).zip(slope(0))).map(|(c, slope)| &c * slope)?,
            Op::Div => slope(0)?.try_div(&number(1)?).ok()?,
            Op::Compare(_) | Op::Select => Rational::default(),
            Op::Beside(..)
            | Op::Bits(_)
            | Op::Fault(_)
            | Op::Guard(_)
            | Op::Number(_)
            | Op::Constant(_)
            | Op::Pow
            | Op::Function(_)
            | Op::Builtin(_)
            | Op::Program(_) => {
                return None;
            }
        };
        period = (&period * found.denominator()).floor_div(&period.gcd(found.denominator()));
        slopes[id] = Some(found);
    }
    Some(period)
}
