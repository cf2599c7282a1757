//! The public API of integers and fractions, and everything that rests on Euclid's algorithm.

mod continued;
mod integers;
mod ostrowski;
mod rationals;

use fastrand::Rng;
use zeckon::Int;
use zeckon::expr::Expr;
use zeckon::real::Real;

use crate::common;

/// A number of up to `digits` digits and either sign, held in either radix, and often next to a power of two.
fn any_int(rng: &mut Rng, digits: usize) -> Int {
    let digits = rng.usize(1..=digits);
    let magnitude = match rng.u8(..4) {
        0 => (Int::from(1) << (3 * digits)) + rng.i64(-1..=1),
        1 => common::random_int(rng, digits) >> 2,
        _ => common::random_int(rng, digits),
    };
    if rng.bool() { -magnitude } else { magnitude }
}

/// The numerator and denominator of a continued fraction, from the definition.
fn evaluate(terms: &[Int]) -> (Int, Int) {
    terms.iter().rev().fold((1.into(), 0.into()), |(p, q), term| (term * &p + q, p))
}

/// Positive terms of the kinds that are hard for Euclid's algorithm: runs of ones, and terms of any length.
fn any_terms(rng: &mut Rng, count: usize) -> Vec<Int> {
    let kind = rng.u8(..4);
    let mut term = || match (kind, rng.u32(..400)) {
        (0, _) => 1.into(),
        (1, 0) => any_int(rng, 3000).abs() + 1,
        (1 | 2, ..40) => any_int(rng, 45).abs() + 1,
        _ => (1000 / rng.u32(1..=1000)).into(),
    };
    (0..count).map(|_| term()).collect()
}

fn real(text: &str) -> Real {
    text.parse::<Expr>().unwrap().real().unwrap()
}

fn any_surd(rng: &mut Rng) -> Real {
    let (a, b, c) = (rng.i32(-30..30), rng.i32(1..5) * [1, -1][rng.usize(..2)], rng.i32(1..12));
    let root = rng.i32(1..12);
    real(&format!("({a} + ({b})*sqrt({}))/{c}", root * root + rng.i32(1..=2 * root)))
}

/// The first terms of an irrational number, from the definition.
fn naive_terms(x: &Real, count: usize) -> Vec<Int> {
    let mut x = x.clone();
    let mut next = || {
        let term = x.floor().unwrap();
        x = Real::from(Int::from(1)).try_div(&x.try_sub(&term.clone().into()).unwrap()).unwrap();
        term
    };
    (0..count).map(|_| next()).collect()
}
