//! Splits a long pile into its terms in subquadratic time, for a factor K above 2.
//!
//! From some point on, the losing piles satisfy W(k + 1) = W(k) + W(k − d) for a fixed lag d. With the polynomial
//! P = x^(d+1) − x^d − 1, the weight W(k) is then the dot product of the coefficients of x^k mod P with the *window*
//! W(0), …, W(d). Those coefficients are not negative. A sum of weights is the dot product of the window with a sum of
//! such polynomials.
//!
//! The greedy choice of terms from a block of indices depends almost only on the leading bits of the window and of
//! the pile. So, as in the half-gcd, a block is solved on truncated numbers, and its polynomial then gives the exact
//! remainder. The window is rounded up and the pile down, so the remainder is never negative. If it leaves room for the
//! next larger choice of terms, that choice replaces this one. The result is thus exact at any precision.

use std::collections::VecDeque;

use super::Factor;
use crate::{Int, Result, context};

/// The weights of a block that is solved term by term grow by about this many bits, or up to twice as many.
const LEAF_BITS: f64 = if cfg!(test) { 24.0 } else { 1024.0 };
/// The bits that a truncated window keeps beyond those by which its rounding error grows within the block.
const GUARD_BITS: u64 = 64;

/// The d + 1 coefficients of a polynomial modulo P, from the constant term up.
type Polynomial = Vec<Int>;

/// The losing piles from W(0) on.
pub(super) struct Recurrence {
    window: Vec<Int>,
}

impl Recurrence {
    /// Lists losing piles until their recurrence is proved. Gives up at `pile`, or after `max_steps`.
    ///
    /// The lag never falls, and it stays d as long as w(i) = H(i) − K·H(i − d − 1) is positive. Once it has been d for
    /// 2d + 3 steps, the last d + 1 values of w are positive, and w obeys the same recurrence as H. So w stays positive.
    pub(super) fn find(factor: &Factor, pile: &Int, max_steps: u32) -> Result<Option<Self>> {
        let (mut below, mut top, mut steady) = (VecDeque::new(), Int::from(1), 0);
        for _ in 0..max_steps {
            context::check()?;
            let length = below.len();
            factor.climb(&mut below, &mut top);
            steady = if below.len() == length { steady + 1 } else { 0 };
            if top > *pile {
                break;
            }
            if steady > 2 * length {
                return Ok(Some(Self { window: below.into_iter().map(Int::for_short_steps).collect() }));
            }
        }
        Ok(None)
    }

    /// The indices k of the terms W(k) of `pile`, from the largest down, and the sum of its terms below W(0).
    pub(super) fn split(&self, pile: &Int) -> Result<(Vec<u64>, Int)> {
        let lag = self.lag();
        // By induction W(k) ≥ W(0)·α^(k − d), where α is the positive root of P. So W(length) exceeds the pile.
        let bits = (pile.log2() - self.window[0].log2()).max(0.0) + 1.0;
        let length = (bits / log2_root(lag) * 1.000_001).ceil() as u64 + lag;
        let levels = (bits / LEAF_BITS).max(1.0).log2() as u32;
        let mut search = Search::new(lag, length.div_ceil(1 << levels), levels)?;

        let mut rest = pile.clone().for_short_steps();
        // The lowest block of each level has the exact window, and its polynomial is not needed.
        for level in (0..levels as usize).rev() {
            let window = advance(&self.window, &search.powers[level]);
            search.block(&mut rest, &window, search.leaf << level, level)?;
        }
        search.halves(&mut rest, &self.window, 0, 0)?;
        Ok((search.indices, rest))
    }

    /// The sum of W(k) over `indices`, which must descend. It uses no truncation and no search.
    pub(super) fn sum(&self, indices: &[u64]) -> Result<Int> {
        let leaf = (LEAF_BITS / log2_root(self.lag())) as u64;
        let levels = indices.first().map_or(0, |top| (top / leaf + 1).next_power_of_two().ilog2());
        let powers = Search::new(self.lag(), leaf, levels)?.powers;
        Ok(dot(&self.polynomial(indices, 0, leaf, &powers)?, &self.window))
    }

    /// The sum of x^(k − `start`) over `indices`, which lie in the block of `leaf` · 2^`powers.len()` from `start`.
    fn polynomial(
        &self,
        indices: &[u64],
        start: u64,
        leaf: u64,
        powers: &[Polynomial],
    ) -> Result<Polynomial> {
        context::check()?;
        let Some((power, lower)) = powers.split_last().filter(|_| !indices.is_empty()) else {
            return horner(self.window.len(), indices, start);
        };
        let middle = start + (leaf << lower.len());
        let (high, low) = indices.split_at(indices.partition_point(|&k| k >= middle));
        let high = multiply(&self.polynomial(high, middle, leaf, lower)?, power);
        Ok(add(high, &self.polynomial(low, start, leaf, lower)?))
    }

    /// Whether the terms W(k) for `indices`, and then the terms of `rest`, are the greedy choice for their sum.
    pub(super) fn is_greedy(&self, indices: &[u64], rest: &Int) -> bool {
        indices.windows(2).all(|pair| pair[0] > pair[1] + self.lag())
            && !rest.is_negative()
            && *rest < dot(&increment(self.window.len(), indices.last().copied()), &self.window)
    }

    fn lag(&self) -> u64 {
        self.window.len() as u64 - 1
    }
}

/// The greedy choice of terms. A block of level j has `leaf` · 2^j indices.
struct Search {
    lag: u64,
    leaf: u64,
    /// For each level, x to the length of its blocks.
    powers: Vec<Polynomial>,
    /// The indices that have been chosen, from the largest down.
    indices: Vec<u64>,
}

impl Search {
    fn new(lag: u64, leaf: u64, levels: u32) -> Result<Self> {
        let mut powers: Vec<Polynomial> = Vec::new();
        for _ in 0..levels {
            let first = || horner(lag as usize + 1, &[leaf], 0);
            powers.push(powers.last().map_or_else(first, |last| Ok(multiply(last, last)))?);
        }
        Ok(Self { lag, leaf, powers, indices: Vec::new() })
    }

    /// Takes the terms of one block off `rest`, which must be below the first weight after the block.
    ///
    /// `window` holds the weights from index `start` on. Returns the sum of x^(k − `start`) over the chosen k.
    fn block(&mut self, rest: &mut Int, window: &[Int], start: u64, level: usize) -> Result<Polynomial> {
        let growth = self.powers[level].iter().map(Int::bits).max().unwrap_or(0);
        let shift = window[0].bits().saturating_sub(growth + GUARD_BITS);
        if shift < GUARD_BITS {
            return self.halves(rest, window, start, level);
        }
        let first = self.indices.len();
        let rounded_up: Vec<_> = window.iter().map(|weight| weight.shr(shift) + 1).collect();
        let mut sum = self.halves(&mut rest.shr(shift), &rounded_up, start, level)?;
        *rest -= dot(&sum, window);
        loop {
            let step = increment(window.len(), self.indices[first..].last().map(|k| k - start));
            let value = dot(&step, window);
            if *rest < value {
                return Ok(sum);
            }
            *rest -= value;
            sum = add(sum, &step);
            // The next choice has the lowest new index that keeps its distance from those above it.
            let mut new = start;
            while let Some(&lowest) = self.indices[first..].last().filter(|&&lowest| lowest <= new + self.lag)
            {
                self.indices.pop();
                new = lowest + 1;
            }
            self.indices.push(new);
        }
    }

    /// As [`Self::block`], without truncating at this level.
    fn halves(&mut self, rest: &mut Int, window: &[Int], start: u64, level: usize) -> Result<Polynomial> {
        let Some(level) = level.checked_sub(1) else { return self.term_by_term(rest, window, start) };
        let upper_window = advance(window, &self.powers[level]);
        let high = self.block(rest, &upper_window, start + (self.leaf << level), level)?;
        drop(upper_window);
        let low = self.block(rest, window, start, level)?;
        Ok(add(multiply(&high, &self.powers[level]), &low))
    }

    /// Runs the recurrence up to `rest` and back down, and takes each weight that fits.
    fn term_by_term(&mut self, rest: &mut Int, window: &[Int], start: u64) -> Result<Polynomial> {
        let first = self.indices.len();
        // W(k) is at k mod (d + 1), where it replaces W(k − d − 1).
        let mut weights = window.to_vec();
        let place = |k: u64| (k % (self.lag + 1)) as usize;
        let mut top = self.lag;
        while weights[place(top)] <= *rest {
            if top.is_multiple_of(1 << 14) {
                context::check()?;
            }
            weights[place(top + 1)] = &weights[place(top + 1)] + &weights[place(top)];
            top += 1;
        }
        for k in (0..=top).rev() {
            if weights[place(k)] <= *rest {
                *rest -= &weights[place(k)];
                self.indices.push(start + k);
            }
            if k > self.lag {
                weights[place(k)] = &weights[place(k)] - &weights[place(k - 1)];
            }
            if k.is_multiple_of(1 << 14) {
                context::check()?;
            }
        }
        let total = self.leaf << self.powers.len();
        context::report(total - start, Some(total), "losing piles");
        horner(window.len(), &self.indices[first..], start)
    }
}

/// What the next larger choice of terms adds to the polynomial of a choice whose lowest index is `lowest`.
///
/// If that index is at most d, it moves up by one. Each carry that follows uses x^(k + d + 1) = x^(k + d) + x^k, so it
/// changes nothing modulo P. Otherwise the index 0 is free.
fn increment(length: usize, lowest: Option<u64>) -> Polynomial {
    let mut step = vec![Int::ZERO; length];
    match lowest.and_then(|k| usize::try_from(k).ok()).filter(|k| k + 1 < length) {
        Some(k) => (step[k], step[k + 1]) = (Int::from(-1), Int::from(1)),
        // This includes x^(d + 1) − x^d = 1.
        None => step[0] = Int::from(1),
    }
    step
}

/// log₂ α, where α > 1 solves α^d·(α − 1) = 1. It is rounded down, and good to about 12 digits.
fn log2_root(lag: u64) -> f64 {
    let (mut low, mut high) = (0.0f64, 1.0f64);
    for _ in 0..80 {
        let excess = (low + high) / 2.0;
        if lag as f64 * excess.ln_1p() + excess.ln() < 0.0 { low = excess } else { high = excess }
    }
    low.ln_1p() * std::f64::consts::LOG2_E
}

/// The sum of x^(k − `start`) over the descending `indices`, by Horner's rule.
fn horner(length: usize, indices: &[u64], start: u64) -> Result<Polynomial> {
    let mut sum = VecDeque::from(vec![Int::ZERO; length]);
    for (&index, &next) in indices.iter().zip(indices.iter().skip(1).chain([&start])) {
        sum[0] += 1;
        for k in next..index {
            if k.is_multiple_of(1 << 14) {
                context::check()?;
            }
            sum.rotate_right(1);
            sum[length - 1] = &sum[length - 1] + &sum[0];
        }
    }
    Ok(sum.into())
}

fn add(mut sum: Polynomial, other: &[Int]) -> Polynomial {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
    sum
}

fn dot(polynomial: &[Int], window: &[Int]) -> Int {
    polynomial.iter().zip(window).map(|(coefficient, weight)| coefficient * weight).sum()
}

fn multiply(a: &[Int], b: &[Int]) -> Polynomial {
    let mut product = convolve(a, b);
    for degree in (a.len()..product.len()).rev() {
        let top = std::mem::take(&mut product[degree]);
        product[degree - 1] += &top;
        product[degree - a.len()] += top;
    }
    product.truncate(a.len());
    product
}

/// The window that lies k indices further on, where `power` is x^k.
fn advance(window: &[Int], power: &[Int]) -> Vec<Int> {
    let lag = window.len() - 1;
    let mut weights = window.to_vec();
    for k in 0..lag {
        weights.push(&weights[k + lag] + &weights[k]);
    }
    convolve(&Vec::from_iter(power.iter().rev().cloned()), &weights).drain(lag..=2 * lag).collect()
}

fn convolve(a: &[Int], b: &[Int]) -> Vec<Int> {
    let [first, second] = [a, b].map(|side| side.iter().map(Int::bits).max().unwrap_or(0) as usize);
    crate::polynomial::by_substitution(
        a,
        b,
        first + second + a.len().ilog2() as usize + 2,
        a.len() + b.len() - 1,
    )
}

#[cfg(test)]
mod tests {
    use super::super::take_away::losing_piles;
    use super::*;

    /// Leaves are short in tests, so these piles have several levels of blocks.
    #[test]
    fn the_split_is_the_greedy_one_at_the_edges_of_blocks() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (numerator, denominator) in [(9, 4), (5, 2), (3, 1), (7, 2), (4, 1), (31, 7), (12, 1)] {
            let factor = Factor { numerator: numerator.into(), denominator: denominator.into() };
            let bound = Int::from(1).shl(900);
            let recurrence = Recurrence::find(&factor, &bound, u32::MAX).unwrap().unwrap();
            let piles = losing_piles(factor).take_while(|pile| *pile < bound);
            let weights: Vec<_> = piles.skip_while(|pile| *pile < recurrence.window[0]).collect();
            for _ in 0..40 {
                // A sum of a few weights, or a number next to it, is where truncation picks the wrong terms.
                let terms = [1, 2, 5, 200][rng.usize(..4)];
                let sum: Int = (0..terms).map(|_| weights[rng.usize(..weights.len() - 80)].clone()).sum();
                let pile = sum + rng.i64(-1..=1);
                let mut rest = pile.clone();
                let fits = |&k: &usize| (weights[k] <= rest).then(|| rest -= &weights[k]).is_some();
                let indices: Vec<_> = (0..weights.len()).rev().filter(fits).map(|k| k as u64).collect();

                assert_eq!(recurrence.split(&pile).unwrap(), (indices.clone(), rest.clone()));
                assert_eq!(recurrence.sum(&indices).unwrap() + &rest, pile);
                assert!(recurrence.is_greedy(&indices, &rest));
            }
            let lag = recurrence.lag();
            assert!(!recurrence.is_greedy(&[lag + 5, 5], &Int::ZERO));
            assert!(!recurrence.is_greedy(&[0], &(&weights[1] - &weights[0])));
            assert!(!recurrence.is_greedy(&[], &weights[0]));
        }
    }

    /// The factors include those at which the recurrence changes: 5/2, 3, 7/2, 11/3, 43/11, 4, 13/3, 31/7 and 9/2.
    #[test]
    fn the_recurrence_goes_on_after_its_proof() {
        let fractions = (1..=11).flat_map(|q| (2 * q + 1..=6 * q).map(move |p| (p, q)));
        for (numerator, denominator) in fractions.chain([(50, 1)]) {
            let factor = Factor { numerator: numerator.into(), denominator: denominator.into() };
            let recurrence = Recurrence::find(&factor, &Int::from(1).shl(900), u32::MAX).unwrap().unwrap();
            let (first, lag) = (&recurrence.window[0], recurrence.window.len() - 1);
            let piles: Vec<_> = losing_piles(factor).skip_while(|pile| pile < first).take(60 * lag).collect();
            assert!(piles.windows(lag + 2).all(|run| run[lag + 1] == &run[lag] + &run[0]));
        }
    }
}
