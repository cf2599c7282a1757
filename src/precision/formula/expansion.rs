//! Bands from an expansion in powers of t = 1/n, for values such as 2/(2^(1/n) − 1) that are nearly linear in n.
//!
//! Bounds on each operation by itself do not see that the curvatures cancel. So a value is written as g(t)/t^pole, and the
//! Taylor coefficients of g are bounded twice: at t = 0, and for every t between 0 and 1/n. If g(0) = 0, coefficient k of
//! g(t)/t is a weighted mean of coefficient k + 1 of g over (0, t), so both lists lose their first entry. With a simple
//! pole, Taylor's theorem then gives the value as g₀·n + g₁ + g₂(ξ)/n for some ξ in that interval.

use super::Progression;
use super::band::{Band, Frame};
use super::program::{Function, Id, Op, Program};
use super::scale::Scale;
use crate::Int;

/// How many coefficients are kept. Each cancellation uses up one.
const TERMS: usize = 8;

/// The operations of a program that have such an expansion and are not exactly linear, among the arguments of floors.
#[derive(Debug)]
pub(super) struct Expansions(Vec<Id>);

impl Expansions {
    pub(super) fn of(program: &Program, scale: &Scale) -> Self {
        let varying = program.needed.iter().map(|&id| &program[id]).filter(|node| node.constant.is_none());
        // A rounded value has no expansion, and its wide bands would decide the search.
        let is_rounded = varying.clone().any(|node| matches!(node.op, Op::Round(_)));
        let floors = varying.filter(|node| matches!(node.op, Op::Floor | Op::Truncate) && !is_rounded);
        let all =
            Self(floors.map(|node| node.operands[0]).filter(|&id| program[id].line.is_none()).collect());
        let far = Int::from(1).shl(32);
        let far = Progression::between(&far, &far);
        let bands = all.bands(program, &Frame::new(scale.for_range(&far), Int::ZERO), &far);
        Self(bands.into_iter().map(|(id, _)| id).collect())
    }

    /// The bands over `range` of those for which the expansion holds there.
    pub(super) fn bands(&self, program: &Program, frame: &Frame, range: &Progression) -> Vec<(Id, Band)> {
        if self.0.is_empty() || range.start < 1 {
            return Vec::new();
        }
        let reciprocal = |n: &Int| frame.scale.floor_div(n);
        let ring = Ring { frame, reach: reciprocal(&range.start) + 1 };
        let mut values: Vec<Option<Expansion>> = vec![None; program.nodes.len()];
        for id in program.needed_by(&self.0) {
            let operands =
                || program[id].operands.iter().map(|&id| values[id].as_ref()).collect::<Option<Vec<_>>>();
            values[id] = match &program[id].constant {
                Some(constant) => frame.constant(constant).map(|band| Expansion::constant(band, 0)),
                None => operands().and_then(|operands| ring.apply(&program[id].op, &operands)),
            };
        }
        let [slope, low] = [&range.step, &range.start].map(|part| part * &frame.scale);
        let (n, t) = (
            Band { slope, high: low.clone(), low },
            Band::level(reciprocal(&range.last()), ring.reach.clone()),
        );
        let band = |id: Id| {
            let [at_zero, anywhere] = ring.with_pole(values[id].as_ref()?, 1)?;
            let rest = frame.mul(anywhere.get(2)?, &t);
            Some((id, frame.mul(&at_zero[0], &n).add(&at_zero[1]).add(&rest)))
        };
        self.0.iter().filter_map(|&id| band(id)).collect()
    }
}

/// Bounds on the first Taylor coefficients of a function.
type Series = Vec<Band>;

/// g(t)/t^pole.
#[derive(Clone)]
struct Expansion {
    pole: i64,
    /// The coefficients of g at 0, and anywhere.
    series: [Series; 2],
}

impl Expansion {
    fn constant(value: Band, pole: i64) -> Self {
        let series: Series = std::iter::once(value).chain(std::iter::repeat(zero())).take(TERMS).collect();
        Self { pole, series: [series.clone(), series] }
    }
}

fn zero() -> Band {
    Band::level(Int::ZERO, Int::ZERO)
}

/// `f` of the series at 0, and of the one that holds anywhere.
fn both(f: impl Fn(usize) -> Option<Series>) -> Option<[Series; 2]> {
    Some([f(0)?, f(1)?])
}

/// The arithmetic of expansions, for t from 0 to the scaled `reach`.
struct Ring<'a> {
    frame: &'a Frame,
    reach: Int,
}

impl Ring<'_> {
    fn apply(&self, op: &Op, operands: &[&Expansion]) -> Option<Expansion> {
        let (mut pole, mut series) = match (op, operands) {
            (Op::Variable, []) => return Some(Expansion::constant(self.whole(1), 1)),
            (Op::Neg, [x]) => (x.pole, both(|at| Some(x.series[at].iter().map(Band::neg).collect()))?),
            (Op::Add | Op::Sub, [x, y]) => {
                let (pole, combine) =
                    (x.pole.max(y.pole), if *op == Op::Add { Band::add } else { Band::sub });
                let (x, y) = (self.with_pole(x, pole)?, self.with_pole(y, pole)?);
                (pole, both(|at| Some(x[at].iter().zip(&y[at]).map(|(x, y)| combine(x, y)).collect()))?)
            }
            (Op::Mul, [x, y]) => (x.pole + y.pole, both(|at| Some(self.mul(&x.series[at], &y.series[at])))?),
            (Op::Div, [x, y]) => (x.pole - y.pole, both(|at| self.div(&x.series[at], &y.series[at]))?),
            (Op::Pow, [x, y]) => {
                let logarithm = self.apply(&Op::Function(Function::Log), &[x])?;
                return self.apply(&Op::Function(Function::Exp), &[&self.apply(&Op::Mul, &[&logarithm, y])?]);
            }
            (Op::Function(Function::Sqrt), [x]) if x.pole % 2 == 0 => {
                (x.pole / 2, both(|at| self.function(Function::Sqrt, &x.series[at]))?)
            }
            (&Op::Function(function), [x]) => {
                let x = self.with_pole(x, 0)?;
                (0, both(|at| self.function(function, &x[at]))?)
            }
            _ => return None,
        };
        while series[0].first().is_some_and(|first| first.low.is_zero() && first.high.is_zero()) {
            series.iter_mut().for_each(|series| _ = series.remove(0));
            pole -= 1;
        }
        (!series[0].is_empty() && pole.unsigned_abs() <= TERMS as u64).then_some(Expansion { pole, series })
    }

    /// The series of x·t^`pole`, if that has no pole.
    fn with_pole(&self, x: &Expansion, pole: i64) -> Option<[Series; 2]> {
        let times = usize::try_from(pole - x.pole).ok()?;
        both(|at| {
            let mut t = vec![zero(); TERMS];
            (t[0].high, t[1]) = (&self.reach * at as i64, self.whole(1));
            Some((0..times).fold(x.series[at].clone(), |series, _| self.mul(&series, &t)))
        })
    }

    fn whole(&self, n: usize) -> Band {
        let scaled = &self.frame.scale * n as i64;
        Band::level(scaled.clone(), scaled)
    }

    /// Coefficient `k` of a product, from the coefficients that both series have so far.
    fn coefficient(&self, x: &[Band], y: &[Band], k: usize) -> Band {
        let products = (0..=k).filter_map(|i| Some(self.frame.mul(x.get(i)?, y.get(k - i)?)));
        products.fold(zero(), |sum, product| sum.add(&product))
    }

    fn mul(&self, x: &[Band], y: &[Band]) -> Series {
        (0..x.len().min(y.len())).map(|k| self.coefficient(x, y, k)).collect()
    }

    fn div(&self, x: &[Band], y: &[Band]) -> Option<Series> {
        let (inverse, mut quotient) = (self.frame.recip(y.first()?)?, Series::new());
        for (k, term) in x.iter().enumerate().take(y.len()) {
            quotient.push(self.frame.mul(&term.sub(&self.coefficient(&quotient, y, k)), &inverse));
        }
        Some(quotient)
    }

    /// f(x), term by term from f(x)′ = f′(x)·x′.
    fn function(&self, function: Function, x: &[Band]) -> Option<Series> {
        let slope: Series = (1..x.len()).map(|k| self.frame.mul(&x[k], &self.whole(k))).collect();
        let start = |function| Some(vec![self.frame.function(function, x.first()?)?]);
        let next = |derivative: &[Band], k: usize| {
            Some(
                self.frame
                    .mul(&self.coefficient(derivative, &slope, k - 1), &self.frame.recip(&self.whole(k))?),
            )
        };
        let one = Expansion::constant(self.whole(1), 0).series[0].clone();
        let (mut value, mut other) = (start(function)?, Series::new());
        for k in 1..x.len() {
            let derivative = match function {
                Function::Exp => value.clone(),
                Function::Log => self.div(&one, &x[..k])?,
                Function::Sqrt => {
                    self.div(&one, &value.iter().map(|term| term.add(term)).collect::<Series>())?
                }
                Function::Atan => self.div(
                    &one,
                    &self.mul(x, &x[..k]).iter().zip(&one).map(|(a, b)| a.add(b)).collect::<Series>(),
                )?,
                // The derivative of the derivative is the negative of the value.
                Function::Sin | Function::Cos => {
                    other.push(match (k, function) {
                        (1, Function::Sin) => start(Function::Cos)?.remove(0),
                        (1, _) => start(Function::Sin)?[0].neg(),
                        _ => next(&value, k - 1)?.neg(),
                    });
                    other.clone()
                }
                Function::Asin | Function::Acos => return None,
            };
            value.push(next(&derivative, k)?);
        }
        Some(value)
    }
}
