//! Schwenk's numeration for any factor K.
//!
//! The losing first piles are H(1) = 1 and H(i + 1) = H(i) + H(j), for the least j with K·H(j) ≥ H(i). Taking
//! them greedily splits a pile into terms, each more than K times the next. A *walk* lists the losing piles up to the
//! pile and takes the terms on the way back down. The least term of a long pile comes from `recurrence` instead.

use std::collections::VecDeque;
use std::ops::{Add, Mul, Sub};

use super::recurrence::Recurrence;
use super::{Budget, Cap, Factor};
use crate::{Error, Int, Result, context};

/// The most losing piles that a walk may visit.
const MAX_STEPS: u32 = 30_000_000;
/// The most that their number, times the digits of the pile and the factor, may be.
const MAX_WORK: f64 = 2e10;
/// From this many digits, the recurrence is faster than the walk.
const RECURRENCE_DIGITS: f64 = 1000.0;
/// The most that the digits of the pile, times K·ln K, may be for the recurrence.
const MAX_RECURRENCE_WORK: f64 = 1e8;

pub(super) fn losing_piles(factor: Factor) -> impl Iterator<Item = Int> {
    let (mut below, mut top) = (VecDeque::new(), Int::from(1));
    std::iter::from_fn(move || {
        factor.climb(&mut below, &mut top);
        below.back().cloned()
    })
}

pub(super) fn least_term(pile: &Int, factor: &Factor) -> Result<Int> {
    if factor.is_below_two() {
        return Ok(Int::from(1).shl(set_bits(pile).next().unwrap_or(0)));
    }
    let mut pile = pile.clone();
    if let Some(recurrence) = recurrence(&pile, factor)? {
        let (indices, rest) = recurrence.split(&pile)?;
        if rest.is_zero() {
            return recurrence.sum(&indices[indices.len() - 1..]);
        }
        pile = rest;
    }
    let mut least = Int::ZERO;
    split(&pile, factor, |term, _| {
        least = term;
        Ok(())
    })?;
    Ok(least)
}

/// The recurrence of the losing piles, if `pile` is long enough to need it and is within its limit.
pub(super) fn recurrence(pile: &Int, factor: &Factor) -> Result<Option<Recurrence>> {
    let k = factor.log2().exp2();
    let digits = pile.log10();
    if factor.is_below_two() || digits < RECURRENCE_DIGITS || digits * k * k.ln() > MAX_RECURRENCE_WORK {
        return Ok(None);
    }
    Recurrence::find(factor, pile, MAX_STEPS)
}

pub(super) fn terms(pile: &Int, factor: &Factor, mut budget: Budget) -> Result<Vec<Int>> {
    let mut terms = Vec::new();
    split(pile, factor, |term, _| {
        budget.spend(term.decimal_len())?;
        terms.push(term);
        Ok(())
    })?;
    Ok(terms)
}

/// A move wins if it takes all the terms below one that is out of the opponent's reach, or takes everything.
pub(super) fn winning_moves(pile: &Int, cap: &Cap, factor: &Factor, mut budget: Budget) -> Result<Vec<Int>> {
    let mut moves = Vec::new();
    let mut offer = |take: Int| {
        if !take.is_zero() && cap.allows(&take, pile) {
            budget.spend(take.decimal_len())?;
            moves.push(take);
        }
        Ok(())
    };
    offer(pile.clone())?;
    split(pile, factor, |term, rest| if factor.reaches(&rest, &term) { Ok(()) } else { offer(rest) })?;
    moves.reverse();
    Ok(moves)
}

/// Visits each term of a positive pile, from the largest down, with the sum of those below it.
fn split(pile: &Int, factor: &Factor, mut visit: impl FnMut(Int, Int) -> Result<()>) -> Result<()> {
    // The losing piles begin 1, 2, …, ⌊K⌋ + 1, which may be far too many to walk.
    if factor.reaches(&1.into(), &(pile - 1)) {
        return visit(pile.clone(), Int::ZERO);
    }
    check_walk(pile, factor)?;
    if factor.is_below_two() {
        let mut rest = pile.clone().for_short_steps();
        return set_bits(pile).rev().try_for_each(|bit| {
            context::check()?;
            let term = Int::from(1).shl(bit);
            rest -= &term;
            visit(term, rest.clone())
        });
    }
    match (pile.to_u128(), factor.numerator.to_u128(), factor.denominator.to_u128()) {
        // No sum or product in the walk passes this one, as the numerator is at least 2.
        (Some(pile), Some(numerator), Some(denominator)) if pile.checked_mul(numerator).is_some() => {
            Factor { numerator, denominator }.walk(pile, |term, rest| visit(term.into(), rest.into()))
        }
        _ => factor.walk(pile.clone().normalised(), visit),
    }
}

/// The places of the ones in binary, from the lowest up.
fn set_bits(pile: &Int) -> impl DoubleEndedIterator<Item = u64> {
    let words = pile.words();
    (0..64 * words.len() as u64).filter(move |bit| words[(bit / 64) as usize] >> (bit % 64) & 1 == 1)
}

/// After the first K, each losing pile is at least 1 + 1/K times the one before, which bounds their number.
fn check_walk(pile: &Int, factor: &Factor) -> Result<()> {
    let log2_factor = factor.log2();
    let k = log2_factor.min(64.0).exp2();
    let steps = k + (pile.log2() - log2_factor).max(0.0) * std::f64::consts::LN_2 / k.recip().ln_1p();
    let digits = pile.log10() * (1 + factor.numerator.limb_count() / 2) as f64 + factor.numerator.log10();
    let cause = if steps > f64::from(MAX_STEPS) {
        format!("there are too many losing piles below this one: the limit is {MAX_STEPS}")
    } else if steps * digits > MAX_WORK {
        format!("the losing piles below this one are too long: the limit is {MAX_WORK} digits in all")
    } else {
        return Ok(());
    };
    Err(Error::limit(cause).with_hint(format!(
        "the smallest winning move alone can be found while digits * K * ln(K) is at most {MAX_RECURRENCE_WORK}, \
         and at any size for a factor K of at most 2"
    )))
}

impl Factor {
    fn log2(&self) -> f64 {
        self.numerator.log2() - self.denominator.log2()
    }

    /// Whether K is below 2, in which case the losing piles are the powers of 2.
    fn is_below_two(&self) -> bool {
        !self.reaches(&1.into(), &2.into())
    }
}

/// The integer type of a walk: `u128` where that is wide enough, and otherwise `Int`.
pub(super) trait Pile: Clone + Ord + From<u32> {
    /// Converts the number to the radix that the whole walk uses. Mixed radices would cost a conversion for each term.
    fn normalised(self) -> Self {
        self
    }
}

impl Pile for u128 {}

impl Pile for Int {
    fn normalised(self) -> Self {
        self.for_printing()
    }
}

impl<T> Factor<T>
where
    T: Pile,
    for<'a> &'a T: Add<Output = T> + Sub<Output = T> + Mul<Output = T>,
{
    /// Whether `target` may be taken after a move of `take`.
    fn reaches(&self, take: &T, target: &T) -> bool {
        take * &self.numerator >= target * &self.denominator
    }

    /// Moves `top` on from H(i) to H(i + 1), and keeps `below` at H(j), …, H(i).
    ///
    /// j moves on by at most 1, as K·H(j + 1) ≥ K·H(j) + H(j) ≥ H(i + 1).
    pub(super) fn climb(&self, below: &mut VecDeque<T>, top: &mut T) {
        if below.front().is_some_and(|least| !self.reaches(least, top)) {
            below.pop_front();
        }
        let next = &*top + below.front().unwrap_or(top);
        below.push_back(std::mem::replace(top, next.normalised()));
    }

    /// Climbs the losing piles to the first above `pile`, then comes down them and takes each that fits.
    ///
    /// For K ≥ 2, j is below i, so the differences on the way down give back each dropped pile before its turn.
    fn walk(&self, pile: T, mut visit: impl FnMut(T, T) -> Result<()>) -> Result<()> {
        let (mut below, mut top) = (VecDeque::new(), T::from(1));
        let mut steps = 0u32;
        let mut check = || {
            steps = steps.wrapping_add(1);
            if steps.is_multiple_of(256) { context::check() } else { Ok(()) }
        };
        while top <= pile {
            check()?;
            self.climb(&mut below, &mut top);
        }
        let (mut rest, zero) = (pile, T::from(0));
        while let Some(term) = below.pop_back().filter(|_| rest > zero) {
            check()?;
            let step = &top - &term;
            if step < *below.front().unwrap_or(&term) {
                below.push_front(step);
            }
            if term <= rest {
                rest = &rest - &term;
                visit(term.clone(), rest.clone())?;
            }
            top = term;
        }
        Ok(())
    }
}
