//! The real roots of a polynomial, and the zeros of other functions.

use std::sync::Arc;

use super::lazy::{Function, Node, Operation, Zero};
use super::{Real, Repr};
use crate::{Int, Rational, Result, context};

/// p(x + 1).
fn shifted(mut p: Vec<Int>) -> Vec<Int> {
    for start in 0..p.len() {
        for place in (start..p.len() - 1).rev() {
            p[place] = &p[place] + &p[place + 1];
        }
    }
    p
}

/// Open intervals that each hold one positive root of `p`, and points that are roots, ascending.
///
/// By Descartes's rule, p has as many roots in (0, 1) as (x + 1)^d·p(1/(x + 1)) has changes of sign, if that is 0 or 1.
fn isolate(p: &[Int]) -> Result<Vec<[Rational; 2]>> {
    let bits = p.iter().map(Int::bits).max().unwrap_or(0) + 1;
    let scaled = p.iter().zip(0..).map(|(term, k)| term.shl(k * bits)).collect();
    let (mut open, mut found) = (vec![(scaled, Int::ZERO, bits as i64)], Vec::new());
    while let Some((p, start, scale)) = open.pop() {
        context::check()?;
        let (p, end): (Vec<Int>, _) = (p, |offset: i64| Rational::dyadic(&(&start + offset), scale));
        let turned = shifted(p.iter().rev().cloned().collect());
        let signs: Vec<bool> = turned.iter().filter(|term| !term.is_zero()).map(Int::is_negative).collect();
        match signs.windows(2).filter(|pair| pair[0] != pair[1]).count() {
            0 => {}
            1 if !p[0].is_zero() && !turned[0].is_zero() => found.push([end(0), end(1)]),
            _ => {
                let left: Vec<Int> =
                    p.iter().zip((0..p.len() as u64).rev()).map(|(term, k)| term.shl(k)).collect();
                let right = shifted(left.clone());
                found.extend(
                    right[0]
                        .is_zero()
                        .then(|| [(); 2].map(|()| Rational::dyadic(&(&start * 2 + 1), scale - 1))),
                );
                open.extend([(right, &start * 2 + 1, scale - 1), (left, &start * 2, scale - 1)]);
            }
        }
    }
    found.sort();
    Ok(found)
}

impl Real {
    /// The real roots of a polynomial with no repeated factor, ascending. Its coefficients go from the constant up.
    pub(crate) fn roots(p: &[Int]) -> Result<Vec<Self>> {
        let mirrored: Vec<Int> =
            p.iter().enumerate().map(|(k, term)| if k % 2 == 1 { -term } else { term.clone() }).collect();
        let negative = isolate(&mirrored)?.into_iter().rev().map(|[low, high]| [-&high, -&low]);
        let brackets = negative.chain(p[0].is_zero().then(Default::default)).chain(isolate(p)?);
        let terms = p
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, term)| !term.is_zero())
            .map(|(k, term)| format!("{term:+}*x^{k}"));
        let (text, own, leading) = (terms.collect::<String>(), p.to_vec(), p[p.len() - 1].abs());
        let function: Function = Arc::new(move |x| {
            let step = |(sum, power): (Int, Int), term: &Int| {
                (sum * x.numerator() + term * &power, power * x.denominator())
            };
            let (sum, power) = own.iter().rev().fold((Int::ZERO, Int::from(1)), step);
            Self::ratio(sum * x.denominator(), power)
        });
        let root = |bracket: [Rational; 2]| {
            let zero = Zero::new(function.clone(), bracket, &text, Some(p.to_vec()));
            // The denominator of a rational root divides the leading coefficient.
            let [low, high] = zero.narrowed(leading.bits() + 1)?;
            let candidate = Rational::reduced(high.floor_times(&leading), leading.clone());
            if low <= candidate && function(&candidate)?.sign()?.is_eq() {
                return Ok(candidate.into());
            }
            let root = Self::of_zero(zero)?;
            let [c, b, a] = p else { return Ok(root) };
            let vertex = Self::ratio(-b, a * 2)?;
            let distance = Self::ratio(b * b - a * c * 4, a * a * 4)?.sqrt()?;
            if root.compare(&vertex)?.is_lt() { vertex.try_sub(&distance) } else { vertex.try_add(&distance) }
        };
        brackets.map(root).collect()
    }

    /// The one zero of `function` in a `bracket` at whose ends it has different signs. `text` is its formula in x.
    pub(crate) fn zero_of(function: Function, bracket: [Rational; 2], text: String) -> Result<Self> {
        Self::of_zero(Zero::new(function, bracket, &text, None))
    }

    fn of_zero(zero: Zero) -> Result<Self> {
        match zero.narrowed(120)? {
            [low, high] if low == high => Ok(low.into()),
            _ => Ok(Self(Repr::Lazy(Node::new(Operation::Zero(Box::new(zero)), [])?))),
        }
    }
}
