//! The terms of any real number, from an enclosure of it.
//!
//! The number is enclosed to about k bits after the point, and the half-gcd runs on the lower end until both remainders are down to k/2
//! bits. The matrix is then too small for the width of the enclosure to change the sign of either remainder. So every quotient but
//! the last is a term of every number in the enclosure. If those are too few, k doubles. If that yields nothing new, the next term is
//! huge or there is none, and an exact floor of the rest of the number decides.

use super::convergents::LastTwo;
use super::{ContinuedFraction, Tail};
use crate::int::gcd;
use crate::real::Real;
use crate::{Int, Result, context};

/// The bits of a number that nearly always decide its first `count` terms.
pub(crate) fn typical_precision(count: usize) -> u64 {
    // By Lochs's theorem a term of almost every number takes π²/(6·ln² 2) = 3.4237 bits. The rest is room for chance.
    let count = count as f64;
    (3.424 * count + 12.0 * count.sqrt() + 128.0) as u64
}

/// Terms of `x` until there are `enough` or they end. The first attempt takes `bits` bits of `x` after the point.
pub(crate) fn leading_terms(
    x: &Real,
    mut bits: u64,
    enough: impl Fn(&[Int]) -> bool,
) -> Result<ContinuedFraction> {
    let (whole, mut finite) = x.split()?;
    let mut terms = vec![whole];
    while !finite && !enough(&terms) {
        context::check()?;
        let found = decided_terms(x, &terms[0], bits)?;
        if found.len() > terms.len() {
            terms = found;
        } else {
            // Either x is a fraction, or it is so near one that a huge term follows. Only an exact floor can tell.
            let term;
            (term, finite) = LastTwo::of(&terms).remainder(x)?.split()?;
            bits = bits.max(term.bits());
            terms.push(term);
        }
        bits = bits.saturating_mul(2);
    }
    Ok(ContinuedFraction { terms, tail: if finite { Tail::Nothing } else { Tail::More } })
}

/// The terms of `x`, whose floor is `whole`, that `bits` bits after the point decide. More terms follow them.
fn decided_terms(x: &Real, whole: &Int, bits: u64) -> Result<Vec<Int>> {
    let places = (bits as f64 * std::f64::consts::LOG10_2) as u64 + 1;
    let fraction = x.enclosure(places)?.lower - whole.shift_decimal(places.cast_signed());
    let mut terms = vec![whole.clone()];
    if fraction > 0 {
        // Steps on (scale, fraction) that leave both numbers at least 2^floor have a matrix with entries of at most
        // scale/2^floor. The true fraction is at most 2 more, which changes each number by less than 2^floor.
        // So these steps are steps for x too, and each quotient but the last is complete.
        let scale = gcd::power_of_ten(places);
        gcd::push_quotients(&scale, &fraction, scale.bits() / 2 + 2, &mut terms);
        terms.truncate((terms.len() - 1).max(1));
    }
    Ok(terms)
}
