//! One sequence, given by its recurrence and its first terms.

use super::ring::{Exact, Ring};
use super::spectrum::polynomial;
use crate::expr::Value;
use crate::expr::algebra::{self, product::product};
use crate::expr::value::{Polynomial, Series};
use crate::{Int, Result};

/// The coefficients of a power series P/Q.
#[derive(Clone, Debug)]
pub(super) struct Recurrence {
    /// Q, whose constant term is 1. It ends in a zero for each first term that the recurrence does not reach.
    pub denominator: Vec<Value>,
    /// The terms from the index 0. There is one fewer than Q has.
    pub first: Vec<Value>,
}

/// The term at `index` of the sequence with this `denominator` and these `first` terms, in O(M(d) log n) operations.
///
/// P(x)/Q(x) = P(x)Q(−x)/Q(x)Q(−x), whose denominator is even. So the terms of one parity are again such a sequence,
/// and the index halves (Bostan and Mori).
pub(super) fn term<R: Ring>(
    ring: &R,
    denominator: &[Value],
    first: &[R::Number],
    index: &Int,
) -> Result<R::Number> {
    let zero = ring.of(&Value::ZERO)?;
    if let Some(known) =
        usize::try_from(index).ok().and_then(|index| first.get(index)).or(first.is_empty().then_some(&zero))
    {
        return Ok(known.clone());
    }
    let mut below = denominator.iter().map(|term| ring.of(term)).collect::<Result<Vec<_>>>()?;
    let (mut above, bits) = (ring.product(&below, first, first.len())?, index.clone().for_short_steps());
    for bit in 0..bits.bits() {
        let halvings = bits.bits() - bit;
        ring.prepare(&mut below, halvings)?;
        // No term past the index counts.
        let needed = if halvings > 32 { usize::MAX } else { usize::try_from(&bits.shr(bit + 1))? + 1 };
        let halves = |all: &[R::Number]| {
            [0, 1].map(|parity| all.iter().skip(parity).step_by(2).cloned().collect::<Vec<_>>())
        };
        let ([even, odd], [own_even, own_odd]) = (halves(&below), halves(&above));
        let difference = |[a, b, c, d]: [&[R::Number]; 4], shift: usize, length: usize| {
            let mut all = ring.product(a, b, length)?;
            for (term, other) in all.iter_mut().skip(shift).zip(ring.product(c, d, length - shift)?) {
                *term = ring.add(term, &ring.neg(&other)?)?;
            }
            Ok::<_, crate::Error>(all)
        };
        above = match bits.bit(bit) {
            true => difference([&own_odd, &even, &own_even, &odd], 0, first.len().min(needed))?,
            false => difference([&own_even, &even, &own_odd, &odd], 1, first.len().min(needed))?,
        };
        below = difference([&even, &even, &odd, &odd], 1, denominator.len().min(needed))?;
    }
    Ok(above.swap_remove(0))
}

impl Recurrence {
    pub fn new(characteristic: &Polynomial, first: Vec<Value>) -> Self {
        Self { denominator: characteristic.coefficients.iter().rev().cloned().collect(), first }
    }

    /// The coefficients of a rational function from the exponent 0 on.
    pub fn of_quotient(value: &Value, [above, below]: &[Polynomial; 2]) -> Result<Self> {
        let low = below.valuation()?.unwrap_or(0);
        let order = (below.coefficients.len() - 1).max(above.coefficients.len())
            - low.min(below.coefficients.len() - 1);
        let mut denominator =
            algebra::each(&below.coefficients[low..], |term| algebra::div(term, &below.coefficients[low]))?;
        denominator.resize(order + 1, Value::ZERO);
        let series = Series::of(value, &below.variable, order + low + 1)?;
        Ok(Self {
            denominator,
            first: (0..order as i64).map(|exponent| series.coefficient(exponent)).collect::<Result<_>>()?,
        })
    }

    pub fn characteristic(&self) -> Result<Polynomial> {
        polynomial(self.denominator.iter().rev().cloned())
    }

    pub fn numerator(&self) -> Result<Polynomial> {
        polynomial(product(&self.denominator, &self.first, self.first.len())?)
    }

    pub fn term(&self, index: &Int) -> Result<Value> {
        term(&Exact, &self.denominator, &self.first, index)
    }

    /// `count` terms from the index `start`, `step` apart.
    pub fn terms(&self, start: u64, step: u64, count: usize) -> Result<Vec<Value>> {
        (0..count as u64).map(|k| self.term(&(start + k * step).into())).collect()
    }

    /// The same real sequence with its least recurrence.
    pub fn reduced(&self) -> Result<Self> {
        let first = algebra::each(&self.first, |term| Ok(term.real()?.simplified()?.into()))?;
        let numerator = Self { denominator: self.denominator.clone(), first: first.clone() }.numerator()?;
        if numerator.degree().is_none() {
            return Ok(Self { denominator: vec![1.into()], first: Vec::new() });
        }
        let [_, above, below] = numerator.common_factor(&polynomial(self.denominator.clone())?)?;
        let order = above.coefficients.len().max(below.coefficients.len() - 1);
        let scaled =
            |term: &Value| Ok(algebra::div(term, &below.coefficients[0])?.real()?.simplified()?.into());
        let mut denominator = algebra::each(&below.coefficients, scaled)?;
        denominator.resize(order + 1, Value::ZERO);
        Ok(Self { denominator, first: first[..order].to_vec() })
    }

    /// Whether its coefficients and first terms are integers, and so all its terms.
    pub fn is_integral(&self) -> bool {
        self.denominator.iter().chain(&self.first).all(|term| term.as_int().is_some())
    }
}

/// A coefficient of the series of a rational function, without those before it.
pub(in crate::expr) fn coefficient_of_quotient(
    value: &Value,
    parts: &[Polynomial; 2],
    exponent: &Int,
) -> Result<Value> {
    Recurrence::of_quotient(value, parts)?.term(exponent)
}
