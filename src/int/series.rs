//! Exact sums of consecutive terms of a series, by binary splitting.
//!
//! The work stays in decimal limbs from the first word on, since the sums are used in decimal balls.

use std::borrow::Cow;
use std::mem;

use super::limbs::{Decimal, Factor, Limbs, Radix, Ring};
use super::{Int, IntRadix};
use crate::int::parallel;

/// Up to this many terms with short factors are joined one after another.
const LEAF_TERMS: u64 = 10;

/// The digits of a sum whose products fit a transform of length 256.
const FILLING_DIGITS: f64 = 252.0 * Decimal::DIGITS as f64;

/// A sum of this many digits is worth a thread.
const PARALLEL_DIGITS: u64 = 30_000;

/// Term k of the series Σ a(k)·xᵏ·p(1)⋯p(k) / (q(1)⋯q(k)). Each number here is positive and below 10¹⁹.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    /// The factors of p(k).
    pub p: [u64; 2],
    /// The factors of q(k).
    pub q: [u64; 3],
    pub a: u64,
}

/// A series with x = u/10^places.
pub(crate) struct Series<'a, F> {
    term: F,
    /// u, u², u⁴, … as far as they are needed. For u = ±1, only u.
    powers: Vec<Cow<'a, Limbs<Decimal>>>,
    places: u64,
}

/// P, Q and T of [`Series::sum`].
type Sum = [Limbs<Decimal>; 3];

impl<'a, F: Fn(u64) -> Term + Sync> Series<'a, F> {
    pub(crate) fn new(term: F, powers: impl IntoIterator<Item = &'a Int>, places: u64) -> Self {
        Self { term, powers: powers.into_iter().map(Decimal::view).collect(), places }
    }

    /// Whether there are enough powers for a sum of `count` terms.
    pub(crate) fn has_powers_for(&self, count: u64) -> bool {
        self.is_unit() || count.saturating_sub(1) >> self.powers.len() == 0
    }

    fn is_unit(&self) -> bool {
        self.powers[0].limbs() == [1]
    }

    /// Where to cut a range of more than one term. The left part has a power of two of terms, unless u = ±1.
    ///
    /// Then it has an even number if possible, between a third and two thirds of all. Its sum, and those that it is split
    /// into, just fill a transform.
    pub(crate) fn middle(&self, from: u64, to: u64) -> u64 {
        let count = to - from;
        if !self.is_unit() || count <= 2 {
            return from + (1 << (count - 1).ilog2());
        }
        let digits = || (self.term)(to - 1).q.iter().map(|&q| q as f64).product::<f64>().log10().max(1.0);
        let unit = (count >= 128).then(|| (FILLING_DIGITS / digits()) as u64 & !1);
        from + match unit.and_then(|unit| Some(unit << (2 * count / 3).checked_div(unit)?.checked_ilog2()?)) {
            Some(left) => left,
            None => (count / 2).next_multiple_of(2),
        }
    }

    /// For the n terms `from..to`, taken as a series of their own: the product P of their p(k), the product Q of
    /// their q(k), and their sum times Q·10^(n·places). P is left zero unless it is `needed`.
    pub(crate) fn sum(&self, from: u64, to: u64, needed: bool) -> [Int; 3] {
        self.split(from, to, needed).map(Decimal::wrap)
    }

    fn split(&self, from: u64, to: u64, needed: bool) -> Sum {
        let count = to - from;
        if count == 1 || count * self.powers[0].len() as u64 <= LEAF_TERMS {
            return self.leaf(from, to);
        }
        let (middle, large) = (self.middle(from, to), count * (self.places + 15) >= PARALLEL_DIGITS);
        let ([p1, q1, t1], [p2, q2, t2]) =
            parallel::join(large, || self.split(from, middle, true), || self.split(middle, to, needed));
        let p = if needed { p1.mul(&p2) } else { Limbs::default() };
        let factor = if self.is_unit() {
            Cow::Owned(p1.with_sign(self.powers[0].is_negative() && (middle - from) % 2 == 1))
        } else {
            let power = &*self.powers[(middle - from).ilog2() as usize];
            if p1.limbs() == [1] { Cow::Borrowed(power) } else { Cow::Owned(power.mul(&p1)) }
        };
        // T = T₁·Q₂·10^(n₂·places) + uⁿ¹·P₁·T₂.
        let same_sign = t1.is_negative() == (factor.is_negative() != t2.is_negative());
        if self.places == 0 && same_sign && 4 * factor.len() >= q1.len() {
            let len = (t1.len().max(q1.len()) + q2.len()).max(factor.len() + t2.len()) + 1;
            let ring = Ring::new::<Decimal>(len, q2.len() + factor.len());
            let [factor, q1, q2, left, right] = [&*factor, &q1, &q2, &t1, &t2].map(Factor::plain);
            let [q, t] = ring.sums([&[(&q1, &q2)], &[(&left, &q2), (&factor, &right)]]);
            return [p, q, t.with_sign(t1.is_negative())];
        }
        [p, q1.mul(&q2), times_power_of_ten(t1.mul(&q2), (to - middle) * self.places) + &factor.mul(&t2)]
    }

    /// Horner's rule, from the last term.
    fn leaf(&self, from: u64, to: u64) -> Sum {
        if from >= 4096 && from % 4096 < LEAF_TERMS {
            parallel::checkpoint();
        }
        let [mut p, mut q, mut t] = [1, 1, 0].map(|first| {
            let mut limbs = Vec::with_capacity(2 * LEAF_TERMS as usize + 2);
            limbs.push(first);
            Limbs::new(limbs)
        });
        for (done, k) in (0..).zip((from..to).rev()) {
            let term = (self.term)(k);
            t = times(t + &times_power_of_ten(q.mul_limb(term.a), done * self.places), &term.p);
            let u = &self.powers[0];
            let negative = t.is_negative() != u.is_negative();
            t = if self.is_unit() { t.with_sign(negative) } else { t.mul(u) };
            (p, q) = (times(p, &term.p), times(q, &term.q));
        }
        [p, q, t]
    }
}

/// The product with each of the `factors`, of which as many as fit a limb are taken at once.
fn times(mut n: Limbs<Decimal>, factors: &[u64]) -> Limbs<Decimal> {
    let mut limb = 1u64;
    for &factor in factors {
        limb = limb.checked_mul(factor).filter(|&product| product <= Decimal::MAX).unwrap_or_else(|| {
            n = mem::take(&mut n).times_limb(limb);
            factor
        });
    }
    if limb == 1 { n } else { n.times_limb(limb) }
}

fn times_power_of_ten(n: Limbs<Decimal>, exponent: u64) -> Limbs<Decimal> {
    let (limbs, digits) = (exponent / Decimal::DIGITS as u64, exponent % Decimal::DIGITS as u64);
    let n = times(n, &[10u64.pow(digits as u32)]);
    if limbs == 0 { n } else { n.shift_up(limbs as usize) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rational;

    #[test]
    fn sums_match_those_of_fractions() {
        let term =
            |k: u64| Term { p: [k * k + 1, 10u64.pow(18) + k], q: [k, Decimal::MAX - k, 77], a: 3 + k % 5 };
        let long = Int::from(7).power(90);
        for (u, places) in [(1.into(), 0), ((-1).into(), 0), ((-1).into(), 3), (12.into(), 19), (-long, 80)] {
            let powers: Vec<Int> =
                std::iter::successors(Some(u.clone()), |u: &Int| Some(u.square())).take(8).collect();
            let (series, x) =
                (Series::new(term, &powers, places), Rational::from(u) / Int::power_of_ten(places));
            let (mut ratio, mut sum) = (Rational::from(1), Rational::from(0));
            for k in 5..if places > 19 { 40 } else { 150 } {
                let Term { p, q, a } = term(k);
                let [p, q]: [Int; 2] =
                    [&p[..], &q].map(|factors| factors.iter().map(|&n| Int::from(n)).product());
                ratio = ratio * p / q;
                sum += &ratio * x.pow(k as i64 - 4).unwrap() * Int::from(a);
                let [p, q, t] = series.sum(5, k + 1, true);
                assert_eq!(p * ratio.denominator(), &q * ratio.numerator());
                assert_eq!(t * sum.denominator(), q * Int::power_of_ten((k - 4) * places) * sum.numerator());
            }
        }
    }
}
