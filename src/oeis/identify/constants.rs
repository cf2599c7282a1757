//! The constants that a line ⌊nα + β⌋ is guessed from, and their order of simplicity.
//!
//! The rank of a constant is the number of those that are at least as simple, in its interval of length 1.

use std::cell::LazyCell;

use num_integer::gcd;

use super::surds::{Surd, surds_near};
use crate::Int;
use crate::rational::sum_text;

/// Floats only suggest constants. This covers their rounding, so that a line through a point is not missed.
const SLACK: f64 = 1e-9;
/// How many of the simplest surds are tried.
const SURDS: usize = 20;
/// The rank of the second β that fits must be so many times that of the first.
const LEAD: f64 = 3.0;
/// β is (u + vf)/w, with w and |v| up to these.
const MAX_BETA: [i64; 2] = [24, 200];

/// Numbers other than surds that α may be, apart from a sign and an integer.
const CONSTANTS: [(&str, f64); 12] = {
    use std::f64::consts::*;
    [
        ("pi", PI),
        ("e", E),
        ("1/pi", FRAC_1_PI),
        ("1/e", 1.0 / E),
        ("pi/2", FRAC_PI_2),
        ("2*pi", TAU),
        ("1/(pi-1)", 1.0 / (PI - 1.0)),
        ("1/(e-1)", 1.0 / (E - 1.0)),
        ("log(2)", LN_2),
        ("log(10)/log(2)", LOG2_10),
        ("log(2)/log(10)", LOG10_2),
        ("log(3)/log(2)", 1.584_962_500_721_156),
    ]
};

/// An irrational slope.
pub(super) struct Alpha {
    pub text: String,
    pub fraction: f64,
    cost: f64,
}

/// The signed constants between `whole` and `whole` + 1. π and e themselves cost as much as √8 does.
fn named(whole: &Int) -> impl Iterator<Item = Alpha> {
    let signed = CONSTANTS.into_iter().flat_map(|(name, value)| [(name, value, 1), (name, -value, -1)]);
    signed.map(move |(name, value, sign)| {
        let shift = whole - value.floor() as i64;
        let cost = if matches!(name, "pi" | "e") { 8.0 } else { 16.0 }
            * if sign < 0 {
                4.0
            } else if shift.is_zero() {
                1.0
            } else {
                2.5
            };
        Alpha {
            text: sum_text([(sign.into(), name), (shift.into(), "")]),
            fraction: value.rem_euclid(1.0),
            cost,
        }
    })
}

impl Alpha {
    /// The simple irrationals with the integer part `whole` whose fractional part is in an interval.
    pub fn between([lower, upper]: [f64; 2], whole: &Int) -> impl Iterator<Item = Self> {
        let of_surd = |surd: Surd| {
            Some(Self {
                text: surd.plus(whole).ok()?.to_string(),
                fraction: surd.to_f64(),
                cost: surd.cost_as_slope(whole),
            })
        };
        let named = named(whole).filter(move |alpha| (lower..upper).contains(&alpha.fraction));
        surds_near([lower, upper]).take(SURDS).filter_map(of_surd).chain(named)
    }

    /// Gives the rank of a slope with the integer part `whole`.
    pub fn ranking(whole: &Int) -> impl Fn(&Self) -> f64 {
        let costs = LazyCell::new(move || -> Vec<f64> {
            surds_near([0.0, 1.0])
                .map(|surd| surd.cost_as_slope(whole))
                .chain(named(whole).map(|alpha| alpha.cost))
                .collect()
        });
        move |alpha| costs.iter().filter(|&&cost| cost <= alpha.cost).count() as f64
    }

    /// The text as a factor of a product.
    pub fn factor(&self) -> String {
        let is_product = !self.text.contains(['+', '-']) && !self.text.starts_with("1/");
        if is_product || self.text.starts_with('(') { self.text.clone() } else { format!("({})", self.text) }
    }
}

/// The simplest u, v and w with `lower` ≤ (u + v·`fraction`)/w < `upper`, and the rank of that β. There is none if
/// another that fits is nearly as simple.
pub(super) fn simplest_beta(fraction: f64, [lower, upper]: [f64; 2]) -> Option<([i64; 3], f64)> {
    let shapes = || (1..=MAX_BETA[0]).flat_map(|w| (-MAX_BETA[1]..=MAX_BETA[1]).map(move |v| (v, w)));
    let cost = |v: i64, w: i64| (w * w) as f64 + 4.0 * v.abs() as f64 / w as f64;
    let fits = shapes().filter_map(|(v, w)| {
        let (multiple, scale) = (v as f64 * fraction, w as f64);
        let u = ((lower - SLACK) * scale - multiple).ceil();
        ((u + multiple) / scale < upper - SLACK && gcd(gcd(u as i64, v), w) == 1)
            .then_some(([u as i64, v, w], cost(v, w)))
    });
    let mut fits: Vec<_> = fits.collect();
    fits.sort_by(|a, b| a.1.total_cmp(&b.1));
    let in_lowest_terms = |(v, w): (i64, i64)| {
        let common = gcd(v, w);
        (0..common).filter(|&u| gcd(u, common) == 1).count() * (w / common) as usize
    };
    let rank = |limit: f64| {
        shapes().filter(|&(v, w)| cost(v, w) <= limit).map(in_lowest_terms).sum::<usize>() as f64
    };
    let best = fits.first().map(|&(beta, cost)| (beta, rank(cost)))?;
    fits.get(1).is_none_or(|&(_, cost)| rank(cost) >= LEAD * best.1).then_some(best)
}
