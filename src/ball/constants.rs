//! π, e, Euler's γ, log 2 and log 10 by binary splitting. The current context keeps the finest ball of each.
//!
//! π is the Chudnovskys' series, γ is Brent and McMillan's Bessel sums, and each logarithm is three series of acoth.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::series::{self, PARALLEL_DIGITS, Partial};
use super::{Ball, Magnitude};
use crate::int::series::Term;
use crate::{Int, context, parallel};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Constant {
    Pi,
    E,
    EulerGamma,
    Ln2,
    Ln10,
}

/// Each ball with the precision that gave it. The lock is never held during arithmetic.
#[derive(Default)]
struct Cache(Mutex<FxHashMap<Constant, (i64, Arc<Ball>)>>);

impl Constant {
    /// The constant to about `digits` digits.
    pub(crate) fn ball(self, digits: i64) -> Option<Arc<Ball>> {
        let cache = context::cache::<Cache>();
        let balls = || cache.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = balls().get(&self).filter(|(had, _)| *had >= digits).cloned();
        if let Some((_, ball)) = found {
            return Some(ball.cut(ball.last_place(digits + 2)).map_or(ball, Arc::new));
        }
        // The functions ask for a few more digits than their callers, and those requests should find this ball.
        let digits = digits + 60;
        let ball = Arc::new(self.compute(digits)?);
        balls().insert(self, (digits, ball.clone()));
        Some(ball)
    }

    pub(super) fn compute(self, digits: i64) -> Option<Ball> {
        parallel::enter(digits >= PARALLEL_DIGITS, || match self {
            Self::Pi => pi(digits),
            Self::E => Ball::exact(1).exp(digits),
            Self::EulerGamma => euler_gamma(digits),
            Self::Ln2 => sum_of_acoths([(18, 26), (-2, 4801), (8, 8749)], digits),
            Self::Ln10 => sum_of_acoths([(46, 31), (34, 49), (20, 161)], digits),
        })
    }
}

/// The Chudnovskys' series: 426880·√10005/π = Σ (−1)ᵏ·(6k)!·(13591409 + 545140134k) / ((3k)!·k!³·640320³ᵏ).
fn pi(digits: i64) -> Option<Ball> {
    let terms = digits * 100 / 1417 + 3;
    let term = |k: u64| Term {
        p: [6 * k - 1, (6 * k - 5) * (2 * k - 1)],
        q: [k, k * k, 640_320u64.pow(3) / 24],
        a: 13_591_409 + 545_140_134 * k,
    };
    let (Partial { q, sum, .. }, factor) = parallel::join(
        digits >= PARALLEL_DIGITS,
        || series::sum(terms.unsigned_abs() - 1, true, digits, term),
        || Ball::exact(10_005 * 426_880i64.pow(2)).sqrt(digits),
    );
    // The terms alternate and shrink, so the first one left out bounds the rest. Term k is below
    // (1.4·10⁷ + 5.5·10⁸·k)/(1.5·10¹⁴)ᵏ, which is below 10^(20 − 14.17·k) for every k below 10¹⁰.
    let tail = q.upper().shift(20 - terms * 1417 / 100);
    let sum = q.mul(&Ball::exact(13_591_409), digits + 20).add(&sum, digits + 20).widened(tail);
    Some(q.div(&sum, digits)?.mul(&factor?, digits))
}

/// Σ c·acoth n over the pairs (c, n), where n·acoth n = 1 + 1/(3n²) + 1/(5n⁴) + …
fn sum_of_acoths(pairs: [(i64, u64); 3], digits: i64) -> Option<Ball> {
    let parts = parallel::map(digits >= PARALLEL_DIGITS, pairs, |(c, n)| {
        let count = (digits as f64 / (2.0 * (n as f64).log10())) as u64 + 2;
        let term = |k: u64| Term { p: [2 * k - 1, 1], q: [2 * k + 1, n, n], a: 1 };
        let Partial { q, sum, .. } = series::sum(count, false, digits, term);
        let tail = (Magnitude::ONE / Magnitude::below(&(n * n).into())).pow(count + 1);
        let series = sum.div(&q, digits + 5)?.add(&Ball::exact(1), digits + 5).widened(tail);
        series.mul(&Ball::exact(c), digits + 5).div(&Ball::exact(n), digits + 5)
    });
    parts.into_iter().try_fold(Ball::exact(0), |sum, part| Some(sum.add(&part?, digits)))
}

/// Brent and McMillan's formula. With t(k) = (nᵏ/k!)², B = Σ t(k) and A = Σ t(k)·(1 + 1/2 + … + 1/k), the number
/// A/B − log n exceeds γ by less than π·e^(−4n).
///
/// Replacing each factor j of k! by j + ε turns B into B − 2εA, where ε² = 0. So one sum gives both.
fn euler_gamma(digits: i64) -> Option<Ball> {
    // Since 4·log₁₀ e > 1.737, the formula's error is below 10^(1 − 1.737·n).
    let n = digits.unsigned_abs() * 1000 / 1737 + 3;
    let work = digits + 20;
    let (bessel, log) = parallel::join(
        digits >= PARALLEL_DIGITS,
        || Bessel::split(n, 1, n * 18 / 5 + 3, work),
        || Ball::exact(n).ln(work),
    );
    let Bessel { p, q, sum } = bessel?;
    let total = [0, 1].map(|i| q[i].add(&sum[i], work));
    // Each term left out is below 1/12 of the one before, and a harmonic sum is below 30 for k < 10¹². So the two
    // tails together move A/B by less than 10·t/B, where t = p/q is the last term and B = total/q.
    let error =
        (p.upper() / total[0].lower()?).shift(1) + Magnitude::power_of_ten(1 - (n * 1737 / 1000) as i64);
    let twice = q[1].div(&q[0], work)?.sub(&total[1].div(&total[0], work)?, work);
    Some(twice.halved(1).sub(&log?, work).widened(error).trim(digits))
}

/// Consecutive terms of Σ ∏ n²/(j + ε)², as in [`Partial`]. A pair `[a, b]` is a + b·ε.
struct Bessel {
    p: Ball,
    q: [Ball; 2],
    sum: [Ball; 2],
}

impl Bessel {
    /// `None` if the work is cancelled.
    fn split(n: u64, from: u64, to: u64, digits: i64) -> Option<Self> {
        if to - from <= 8 {
            let (n, zero) = (Int::from(n).square(), || Int::ZERO);
            let (mut p, mut q, mut sum) = (Int::from(1), [1.into(), zero()], [zero(), zero()]);
            for k in from..to {
                let (square, twice) = (Int::from(k).square(), Int::from(2 * k));
                let times = |[a, b]: [Int; 2]| [&a * &square, b * &square + a * &twice];
                (p, q, sum) = (p * &n, times(q), times(sum));
                sum[0] += &p;
            }
            return Some(Self { p: Ball::exact(p), q: q.map(Ball::exact), sum: sum.map(Ball::exact) });
        }
        let (middle, large) = (from.midpoint(to), to - from >= 2000);
        if large {
            context::check().ok()?;
        }
        let (left, right) = parallel::join(
            large,
            || Self::split(n, from, middle, digits),
            || Self::split(n, middle, to, digits),
        );
        let (left, right) = (left?, right?);
        let times = |[a, b]: &[Ball; 2], [c, d]: &[Ball; 2]| {
            [a.mul(c, digits), a.mul(d, digits).add(&b.mul(c, digits), digits)]
        };
        let (first, q) = parallel::join(large, || times(&left.sum, &right.q), || times(&left.q, &right.q));
        let sum = [0, 1].map(|i| first[i].add(&left.p.mul(&right.sum[i], digits), digits));
        Some(Self { p: left.p.mul(&right.p, digits), q, sum })
    }
}
