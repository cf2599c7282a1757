//! The sign and the size of the far terms of a real sequence, from a dominant root.

use std::cmp::Ordering;

use super::roots::real_roots;
use super::sequence::Recurrence;
use crate::ball::{Ball, FloatBall, Magnitude};
use crate::expr::Value;
use crate::real::Real;
use crate::{Result, context};

/// The latest index from which a sign may hold, and the most digits of a term there.
const LATEST: u64 = 1 << 20;
const LONGEST_TERM: u64 = 100_000;

/// From the index `from` on, each term has this `sign`, and its size is at least `least`·`root`^n.
pub(super) struct Growth {
    pub sign: Ordering,
    pub from: u64,
    pub root: Ball,
    pub least: Magnitude,
}

pub(super) fn balls(values: &[Value], digits: i64) -> Option<Vec<Ball>> {
    values.iter().map(|value| value.real().ok()?.ball(digits)).collect()
}

/// Each of `terms` over the next power of `root`, from the 0th.
fn over_powers(terms: &[Ball], root: &Ball, digits: i64) -> Option<Vec<Ball>> {
    let powers = std::iter::successors(Some(Ball::exact(1)), |power| Some(power.mul(root, digits)));
    terms.iter().zip(powers).map(|(term, power)| term.div(&power, digits)).collect()
}

fn differences(terms: &[Ball], digits: i64) -> Vec<Ball> {
    terms.windows(2).map(|pair| pair[1].sub(&pair[0], digits)).collect()
}

/// A C with |term n| ≤ C·`ratio`^n for all n, if one is found.
///
/// Let A be the companion matrix of the terms over those powers. If A^(2^k) has a norm of at most 1, then no power of A has
/// a greater norm than the product of those of A, A², A⁴, … before it, where each counts as at least 1.
pub(super) fn envelope(denominator: &[Ball], first: &[Ball], ratio: &Ball, digits: i64) -> Option<Magnitude> {
    let order = denominator.len() - 1;
    let mut last: Vec<FloatBall> =
        over_powers(denominator, ratio, digits)?[1..].iter().map(|term| -term.to_float()).collect();
    last.reverse();
    let unit = |row: usize| (0..order).map(|column| i64::from(column == row).into()).collect();
    let (mut power, mut product): (Vec<Vec<FloatBall>>, _) =
        ((1..order).map(unit).chain([last]).collect(), 1.0);
    for _ in 0..14 {
        let sum = |row: &Vec<FloatBall>| {
            row.iter().fold(FloatBall::ZERO, |sum, entry| sum + FloatBall::from(entry.upper())).upper()
        };
        let norm =
            power.iter().map(sum).try_fold(0.0, |most: f64, sum| (sum < 1e15).then_some(most.max(sum)))?;
        if norm <= 1.0 {
            let terms = over_powers(&first[..order], ratio, digits)?;
            return Some(
                terms.iter().fold(Magnitude::ZERO, |sum, term| sum + term.upper()) * Magnitude::new(product),
            );
        }
        product =
            Some((product * norm).next_up()).filter(|&product| product < 1e29 && context::check().is_ok())?;
        let entry = |row: &Vec<FloatBall>, column: usize| {
            row.iter().zip(&power).fold(FloatBall::ZERO, |sum, (&x, other)| sum + x * other[column])
        };
        power = power.iter().map(|row| (0..order).map(|column| entry(row, column)).collect()).collect();
    }
    None
}

/// The growth of a sequence with a rational recurrence, if it has a positive dominant root.
pub(super) fn of(sequence: &Recurrence) -> Result<Option<Growth>> {
    let least = sequence.reduced()?;
    if least.first.is_empty() {
        return Ok(Some(Growth {
            sign: Ordering::Equal,
            from: 0,
            root: Ball::exact(1),
            least: Magnitude::ZERO,
        }));
    }
    let is_rational = least.denominator.iter().all(|term| term.as_exact_ratio().is_some());
    let (mut roots, own) = (
        real_roots(&if is_rational { &least } else { sequence }.characteristic()?)?,
        least.characteristic()?,
    );
    while let Some((root, most)) = roots.pop().filter(|(root, _)| root.signum().is_ok_and(|sign| sign > 0)) {
        let (mut multiplicity, mut derivative) = (if is_rational { most } else { 0 }, own.clone());
        while multiplicity < most && derivative.at(&root.clone().into())?.is_zero()? {
            (multiplicity, derivative) = (multiplicity + 1, derivative.derivative()?);
        }
        if multiplicity > 0 {
            let find =
                || [60, 1000].into_iter().find_map(|digits| from_root(&least, &root, multiplicity, digits));
            let found = context::with_max_digits(context::max_digits().at_most(LONGEST_TERM), find);
            return context::check().map(|()| found);
        }
    }
    Ok(None)
}

/// Let U be the terms over the powers of the `root`, and m its `multiplicity`. The m-th differences of U have only the other
/// roots, and so shrink geometrically. If their sum from some index on cannot change the sign of the difference of order
/// m − 1, and the lower differences have that sign too, then U keeps it.
fn from_root(sequence: &Recurrence, root: &Real, multiplicity: usize, digits: i64) -> Option<Growth> {
    let root = root.ball(digits)?;
    let mut others = over_powers(&balls(&sequence.denominator, digits)?, &root, digits)?;
    let mut first = over_powers(&balls(&sequence.first, digits)?, &root, digits)?;
    for _ in 0..multiplicity {
        // This divides by 1 − x, and drops the remainder, which is zero.
        (1..others.len()).for_each(|place| others[place] = others[place].add(&others[place - 1], digits));
        others.pop();
        first = differences(&first, digits);
    }
    let ratio =
        |bits: u32| Ball::point(crate::Int::from((1i64 << bits) - 1) * 5i64.pow(bits), -i64::from(bits));
    let (size, bits) = match first.is_empty() {
        true => (Magnitude::ZERO, 1),
        false => (1..=9).find_map(|bits| Some((envelope(&others, &first, &ratio(bits), digits)?, bits)))?,
    };
    let starts =
        std::iter::successors(Some(0), |from| Some(from + 1 + from / 4)).take_while(|&from| from <= LATEST);
    for from in starts {
        let rest = size * ratio(bits).upper().pow(from) * Magnitude::new(f64::from(1 << bits));
        let terms =
            over_powers(&balls(&sequence.terms(from, 1, multiplicity).ok()?, digits)?, &root, digits)?;
        let power = if from == 0 { Ball::exact(1) } else { root.pow(from, digits)? };
        let terms = terms.iter().map(|term| term.div(&power, digits)).collect::<Option<Vec<_>>>()?;
        let orders = std::iter::successors(Some(terms), |terms| Some(differences(terms, digits)));
        let mut leading: Vec<Ball> =
            orders.take(multiplicity).map(|mut terms| terms.swap_remove(0)).collect();
        leading[multiplicity - 1] = leading[multiplicity - 1].clone().widened(rest);
        if let (Some(least), Some(sign)) = (leading[0].lower(), leading[0].sign())
            && leading.iter().all(|difference| difference.sign() == Some(sign))
        {
            return Some(Growth { sign, from, root, least });
        }
    }
    None
}
