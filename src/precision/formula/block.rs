//! Evaluates a program over a block of n in [`Estimate`]s, one operation at a time. This settles nearly every n of a scan.

use std::collections::HashSet;

use super::estimate::{Estimate, Raw, Rounding};
use super::program::{Comparison, Function, Id, Op, Program};
use crate::ball::FloatBall;
use crate::float::Format;
use crate::simd;

/// How many n are evaluated together. The columns of a short formula then stay in the first-level cache.
pub(super) const BLOCK: usize = 128;

/// What a block says of one n. They are as wide as a double, so that the code that writes them has one vector length.
pub(super) const RIGHT: u64 = 0;
pub(super) const WRONG: u64 = 1;
const UNKNOWN: u64 = 2;

/// The values of one instruction over a block.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Column {
    pub(super) values: [f64; BLOCK],
    pub(super) radii: [f64; BLOCK],
}

impl Column {
    #[inline(always)]
    fn at(&self, index: usize) -> Estimate {
        Estimate { value: self.values[index], radius: self.radii[index] }
    }

    /// The integer at `index`, if it is known and fits a word.
    pub(super) fn integer(&self, index: usize) -> Option<i64> {
        let Estimate { value, radius } = self.at(index);
        (radius == 0.0 && value.abs() < 9e18 && value as i64 as f64 == value).then_some(value as i64)
    }
}

/// An operation that IEEE 754 rounds correctly.
#[derive(Clone, Copy, Debug)]
enum Basic {
    Variable,
    Add,
    Sub,
    Mul,
    Div,
    Sqrt,
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Constant(Estimate),
    Exact(Basic),
    /// The operation and a rounding to f64 in one.
    InF64(Basic),
    /// The operation and a rounding to a binary format that lacks so many bits of a double, in one.
    Narrowed(Basic, Rounding, u32),
    Round(Rounding),
    Beside(Rounding),
    Neg,
    Floor,
    Truncate,
    Pow,
    Function(Function),
    Compare(Comparison),
    Select,
}

/// A program as instructions that each fill one column from earlier ones.
#[derive(Debug)]
pub(super) struct Plan {
    instructions: Vec<(Kind, [usize; 3])>,
    pub(super) exact: usize,
    pub(super) computed: usize,
    /// Whether the columns of the true value also hold the computed one, so that they alone can show it right.
    holds_both: bool,
}

impl Plan {
    /// `constants` has a ball for each constant of the program. What has no instruction is unknown at every n.
    pub(super) fn new(program: &Program, constants: &[FloatBall]) -> Self {
        let basic = |id: Id| match program[id].op {
            _ if program[id].constant.is_some() => None,
            Op::Variable => Some(Basic::Variable),
            Op::Add => Some(Basic::Add),
            Op::Sub => Some(Basic::Sub),
            Op::Mul => Some(Basic::Mul),
            Op::Div => Some(Basic::Div),
            Op::Function(Function::Sqrt) => Some(Basic::Sqrt),
            _ => None,
        };
        let mut constants = constants.to_vec();
        let twins = twin_constants(program);
        for &[exact, computed] in twins.iter().flatten() {
            constants[exact] = constants[exact].widened((constants[exact] - constants[computed]).upper());
        }
        let is_double = |&id: &Id| match program[id].op {
            _ if program[id].constant.is_some() => matches!(constants[id].parts(), (_, 0.0, 0.0)),
            Op::Round(format) => Rounding::of(format).missing_bits > Some(0),
            ref op => matches!(op, Op::Floor | Op::Truncate | Op::Compare(_)),
        };
        let instruction = |id: Id| -> (Kind, &[Id]) {
            let node = &program[id];
            let kind = match (&node.op, basic(id)) {
                _ if node.constant.is_some() => {
                    let (value, low, radius) = constants[id].parts();
                    return (Kind::Constant(Estimate::new(value, low.abs() + radius)), &[]);
                }
                (_, Some(basic)) => Kind::Exact(basic),
                (&Op::Round(format), _) => {
                    let (rounding, operands) = (Rounding::of(format), &program[node.operands[0]].operands);
                    match (basic(node.operands[0]), rounding.missing_bits) {
                        (Some(basic), Some(0)) if format.digits() == Format::F64.digits() => {
                            return (Kind::InF64(basic), operands);
                        }
                        (Some(basic), Some(missing @ 1..)) if operands.iter().all(is_double) => {
                            return (Kind::Narrowed(basic, rounding, missing), operands);
                        }
                        _ => Kind::Round(rounding),
                    }
                }
                (&Op::Beside(format, _), _) => Kind::Beside(Rounding::of(format)),
                (Op::Neg, _) => Kind::Neg,
                (Op::Floor, _) => Kind::Floor,
                (Op::Truncate, _) => Kind::Truncate,
                (Op::Pow, _) => Kind::Pow,
                (&Op::Function(function), _) => Kind::Function(function),
                (&Op::Compare(comparison), _) => Kind::Compare(comparison),
                (Op::Select, _) => Kind::Select,
                _ => return (Kind::Constant(Estimate::new(0.0, f64::NAN)), &[]),
            };
            (kind, &node.operands)
        };
        let mut used = vec![false; program.nodes.len()];
        (used[program.exact], used[program.computed]) = (true, true);
        for &id in program.needed.iter().rev() {
            if used[id] {
                instruction(id).1.iter().for_each(|&operand| used[operand] = true);
            }
        }
        let (mut columns, mut instructions) = (vec![0; used.len()], Vec::new());
        for &id in program.needed.iter().filter(|&&id| used[id]) {
            let (kind, operands) = instruction(id);
            columns[id] = instructions.len();
            instructions
                .push((kind, [0, 1, 2].map(|place| operands.get(place).map_or(0, |&id| columns[id]))));
        }
        Self {
            instructions,
            exact: columns[program.exact],
            computed: columns[program.computed],
            holds_both: twins.is_some(),
        }
    }

    /// Columns for [`Self::run`], with the constants filled in.
    pub(super) fn columns(&self) -> Vec<Column> {
        let column = |&(kind, _): &(Kind, _)| {
            let Estimate { value, radius } =
                if let Kind::Constant(constant) = kind { constant } else { Estimate::new(0.0, 0.0) };
            Column { values: [value; BLOCK], radii: [radius; BLOCK] }
        };
        self.instructions.iter().map(column).collect()
    }

    /// Fills `columns` and `verdicts` for `ns`, and returns the union of the verdicts' bits. If that is [`RIGHT`], it may
    /// fill only the columns of the true value.
    pub(super) fn run(&self, ns: &[i64; BLOCK], columns: &mut [Column], verdicts: &mut [u64; BLOCK]) -> u64 {
        simd::chosen().run(
            #[inline(always)]
            || self.run_inlined(ns, columns, verdicts),
        )
    }

    #[inline(always)]
    fn run_inlined(&self, ns: &[i64; BLOCK], columns: &mut [Column], verdicts: &mut [u64; BLOCK]) -> u64 {
        for (index, &(kind, operands)) in self.instructions.iter().enumerate() {
            let (earlier, rest) = columns.split_at_mut(index);
            let operand = |place: usize| earlier.get(operands[place]).unwrap_or(&UNUSED);
            fill(&mut rest[0], kind, ns, operand(0), operand(1), operand(2));
            if self.holds_both && index == self.exact && judge(&rest[0], &rest[0], verdicts) == RIGHT {
                return RIGHT;
            }
        }
        judge(&columns[self.exact], &columns[self.computed], verdicts)
    }
}

/// Fills `verdicts`, and returns the union of their bits.
#[inline(always)]
fn judge(exact: &Column, computed: &Column, verdicts: &mut [u64; BLOCK]) -> u64 {
    let mut any = RIGHT;
    for (i, verdict) in verdicts.iter_mut().enumerate() {
        let (a, b) = (exact.at(i), computed.at(i));
        let is_known =
            (a.radius + b.radius == 0.0) & (a.value == a.value.floor()) & (b.value == b.value.floor());
        let if_known = if a.value == b.value { RIGHT } else { WRONG };
        *verdict = if is_known { if_known } else { UNKNOWN };
        any |= *verdict;
    }
    any
}

/// The pairs of a true and a computed constant that differ, if the two values are otherwise the same operations, but
/// for roundings to f64 or a wider binary format.
///
/// An [`Estimate`] of the true value then holds the computed one too, if the estimates of the constants do.
fn twin_constants(program: &Program) -> Option<Vec<[Id; 2]>> {
    let is_wide = |format: Format| format.radix() == 2 && format.digits() >= Format::F64.digits();
    let (mut waiting, mut seen, mut twins) =
        (vec![[program.exact, program.computed]], HashSet::new(), Vec::new());
    while let Some([exact, computed]) = waiting.pop() {
        let (a, b) = (&program[exact], &program[computed]);
        match (&a.constant, &b.constant, &b.op) {
            _ if exact == computed || !seen.insert([exact, computed]) => {}
            (Some(_), Some(_), _) => twins.push([exact, computed]),
            (None, None, &Op::Round(format)) if is_wide(format) => {
                waiting.push([exact, b.operands[0]]);
            }
            (None, None, op)
                if *op == a.op
                    && !matches!(op, Op::Round(_) | Op::Beside(..))
                    && a.operands.len() == b.operands.len() =>
            {
                waiting.extend(a.operands.iter().zip(&b.operands).map(|(&a, &b)| [a, b]));
            }
            _ => return None,
        }
    }
    // An estimate has room for one rounding after each operation, but not for a further one, as in f64(-x).
    let has_room = |id: Id| !matches!(program[id].op, Op::Neg | Op::Select | Op::Round(_));
    let roundings = program
        .needed
        .iter()
        .filter(|&&id| matches!(program[id].op, Op::Round(_)) && program[id].constant.is_none());
    roundings.map(|&id| program[id].operands[0]).all(has_room).then_some(twins)
}

/// Stands for the operands that the first instruction does not have.
static UNUSED: Column = Column { values: [0.0; BLOCK], radii: [0.0; BLOCK] };

/// Each case has a loop of its own, so that nothing is decided inside one.
#[inline(always)]
fn fill(out: &mut Column, kind: Kind, ns: &[i64; BLOCK], x: &Column, y: &Column, z: &Column) {
    macro_rules! each {
        ($i:ident => $estimate:expr) => {
            for $i in 0..BLOCK {
                Estimate { value: out.values[$i], radius: out.radii[$i] } = $estimate;
            }
        };
    }
    // `$finish` takes the raw result, and the sum of the operands' radii.
    macro_rules! basic {
        ($basic:expr, $finish:expr) => {
            match $basic {
                Basic::Variable => each!(i => $finish(Estimate::integer(ns[i]), 0.0)),
                Basic::Add => each!(i => $finish(x.at(i).add(y.at(i)), x.radii[i] + y.radii[i])),
                Basic::Sub => each!(i => $finish(x.at(i).add(y.at(i).neg()), x.radii[i] + y.radii[i])),
                Basic::Mul => each!(i => $finish(x.at(i).mul(y.at(i)), x.radii[i] + y.radii[i])),
                Basic::Div => each!(i => $finish(x.at(i).div(y.at(i)), x.radii[i] + y.radii[i])),
                Basic::Sqrt => each!(i => $finish(x.at(i).sqrt(), x.radii[i])),
            }
        };
    }
    match kind {
        Kind::Constant(_) => {}
        Kind::Exact(basic) => basic!(basic, |raw: Raw, _: f64| raw.exact()),
        Kind::InF64(basic) => basic!(basic, |raw: Raw, _: f64| raw.as_f64()),
        Kind::Narrowed(basic, rounding, missing) => {
            basic!(basic, |raw: Raw, radii: f64| raw.narrowed(radii == 0.0, &rounding, missing));
        }
        Kind::Round(rounding) => match rounding.missing_bits {
            Some(missing @ 1..) => each!(i => x.at(i).round_narrow(&rounding, missing)),
            _ => each!(i => x.at(i).round_wide(&rounding)),
        },
        Kind::Beside(rounding) => each!(i => x.at(i).beside(&rounding)),
        Kind::Neg => each!(i => x.at(i).neg()),
        Kind::Floor => each!(i => x.at(i).floor()),
        Kind::Truncate => each!(i => x.at(i).truncate()),
        Kind::Pow => each!(i => x.at(i).log().mul(y.at(i)).exact().exp()),
        Kind::Function(Function::Log) => each!(i => x.at(i).log()),
        Kind::Function(Function::Exp) => each!(i => x.at(i).exp()),
        Kind::Function(Function::Sin) => each!(i => x.at(i).sine(0)),
        Kind::Function(Function::Cos) => each!(i => x.at(i).sine(1)),
        Kind::Function(function @ (Function::Sqrt | Function::Atan | Function::Asin | Function::Acos)) => {
            each!(i => by_ball(function, x.at(i)));
        }
        Kind::Compare(comparison) => each!(i => x.at(i).compare(y.at(i), comparison)),
        Kind::Select => each!(i => x.at(i).select(y.at(i), z.at(i))),
    }
}

#[inline(never)]
fn by_ball(function: Function, x: Estimate) -> Estimate {
    let (value, low, radius) = function.of_ball(FloatBall::from(x.value).widened(x.radius)).parts();
    Estimate::new(value, low.abs() + radius + f64::EPSILON * value.abs())
}
