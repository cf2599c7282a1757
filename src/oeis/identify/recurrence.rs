//! Linear recurrences with constant integer coefficients.
//!
//! The Berlekamp–Massey algorithm finds the shortest one modulo a prime, and then it is checked on the integers.
//! Any 2k terms satisfy a recurrence of order k, so only the terms after those support it.
//!
//! A slope near a fraction gives a word, multiples and subsets that repeat for long. So a recurrence needs 60 terms for each place of
//! its period, and at least 120, if its terms are such a word or rise by at most three amounts. With more amounts it needs 15. That
//! holds for a constant, for kn and for kn − 1, but for no other arithmetic progression.

use std::collections::BTreeSet;

use super::hulls::Hulls;
use super::programs::{Given, Guess, GuessKind, TERMS_PER_PERIOD, n_plus};
use super::shifted::two_letters;
use crate::rational::sum_text;
use crate::{Int, Result, context};

const PRIME: i128 = (1 << 61) - 1;
const MAX_ORDER: usize = 64;

/// The fewest terms beyond those 2k, unless the terms grow fast.
const MIN_SPARE: usize = 4;
/// Terms that have grown by this factor, and faster than a square, hardly fit by chance, and need one term fewer.
const GROWTH: i64 = 1000;

pub(super) fn guess(given: &Given) -> Result<Option<Guess>> {
    let terms = given.terms;
    let Some(coefficients) = candidate(terms) else { return Ok(None) };
    let order = coefficients.len();
    let Some(spare) = terms.len().checked_sub(needed(given, order)) else { return Ok(None) };
    for window in terms.windows(order + 1) {
        context::check()?;
        let earlier = window.iter().rev().skip(1).zip(&coefficients).filter(|(_, c)| !c.is_zero());
        if earlier.map(|(term, coefficient)| term * coefficient).sum::<Int>() != window[order] {
            return Ok(None);
        }
    }

    let start = match &terms[..order] {
        [only] => only.to_string(),
        several => {
            let list: Vec<_> = several.iter().map(Int::to_string).collect();
            format!("[{}][{}]", list.join(", "), n_plus(-given.first + 1))
        }
    };
    let calls: Vec<_> = (1..=order).map(|back| format!("a(n-{back})")).collect();
    let step = sum_text(coefficients.into_iter().map(Into::into).zip(calls.iter().map(String::as_str)));
    let program = format!("a(n) = if(n < {}, {start}, {step})", given.first + order as i64);
    Ok(Some(given.guess(GuessKind::Recurrence, program, spare, None)))
}

/// The coefficients that fit the first terms modulo the prime.
fn candidate(terms: &[Int]) -> Option<Vec<Int>> {
    let prime = Int::from(PRIME);
    let residues: Option<Vec<_>> =
        terms.iter().take(2 * MAX_ORDER + 2).map(|term| (term % &prime).to_i128()).collect();
    let coefficients: Vec<Int> = shortest_recurrence(&residues?).into_iter().map(Int::from).collect();
    (coefficients.len() <= MAX_ORDER && !coefficients.iter().all(Int::is_zero)).then_some(coefficients)
}

/// How many terms single out a recurrence of this `order`.
fn needed(given: &Given, order: usize) -> usize {
    let (terms, count) = (given.terms, given.terms.len() as i64);
    let start = terms[..order].iter().map(Int::abs).max().unwrap_or_default();
    if terms[terms.len() - 1].abs() > start * GROWTH.max(count.saturating_mul(count)) {
        return 2 * order + MIN_SPARE - 1;
    }
    // The terms that an irrational slope gives: its word, its multiples, and those of them that meet some condition.
    let is_balanced =
        |word: &(Vec<bool>, _)| Hulls::of(&word.0, 1).and_then(|hulls| hulls.slopes()).is_some();
    let is_word = two_letters(terms.iter().cloned())
        .or_else(|| {
            two_letters(given.differences()).filter(|(_, [low, high])| low.signum() * high.signum() >= 0)
        })
        .is_some_and(|word| is_balanced(&word));
    let rises: BTreeSet<Int> = given.differences().take(4 * MAX_ORDER).collect();
    let has_few_rises = rises.first().is_some_and(|least| *least > 0) && rises.len() < order;
    // A progression is the start of ⌊nα⌋ or of its word only if it is constant, kn or kn − 1.
    let is_multiple =
        |rise: &Int| rise.is_zero() || [0, 1].map(|less| given.first * rise - less).contains(&terms[0]);
    if rises.len() == 1 && !rises.iter().all(is_multiple) {
        2 * order + MIN_SPARE
    } else if is_word || rises.len() == 1 || (has_few_rises && rises.len() <= 3) {
        TERMS_PER_PERIOD * (order - usize::from(terms[0] != terms[order.min(terms.len() - 1)])).max(2)
    } else if has_few_rises {
        TERMS_PER_PERIOD / 4 * order
    } else {
        2 * order + MIN_SPARE.max(order).max((3 * order).saturating_sub(8))
    }
}

/// The c with a(n) = c₁·a(n − 1) + c₂·a(n − 2) + … modulo the prime, each as its residue of least size.
fn shortest_recurrence(terms: &[i128]) -> Vec<i128> {
    // Polynomials with the constant term 1: the current one, and the one before the order last rose.
    let (mut current, mut previous) = (vec![1], vec![1]);
    let (mut order, mut gap, mut previous_error) = (0, 1, 1);
    for n in 0..terms.len() {
        let error =
            current.iter().zip(terms[..=n].iter().rev()).fold(0, |sum, (c, term)| (sum + c * term) % PRIME);
        if error != 0 {
            let (before, factor) = (current.clone(), error * inverse(previous_error) % PRIME);
            current.resize(current.len().max(previous.len() + gap), 0);
            current[gap..].iter_mut().zip(&previous).for_each(|(c, p)| *c = (*c - factor * p) % PRIME);
            if 2 * order <= n {
                (order, previous, previous_error, gap) = (n + 1 - order, before, error, 0);
            }
        }
        gap += 1;
    }
    current.resize(order + 1, 0);
    current[1..].iter().map(|c| (PRIME / 2 - c).rem_euclid(PRIME) - PRIME / 2).collect()
}

/// By Fermat's little theorem.
fn inverse(x: i128) -> i128 {
    let square_and_multiply = |power: i128, bit: u32| {
        power * power % PRIME * if (PRIME - 2) >> bit & 1 == 1 { x } else { 1 } % PRIME
    };
    (0..61).rev().fold(1, square_and_multiply)
}
