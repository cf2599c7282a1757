//! p·A(n + s) + q·n + r. Every composition of the two Wythoff sequences has this form with s = 0.
//!
//! A rises by 1 or 2, so the terms rise by p + q or 2p + q. The order of those rises is the word of a
//! slope, and it has to single out φ as [that of any line](super::shifted) has to.

use super::hulls::Hulls;
use super::programs::{Given, Guess, GuessKind, n_plus};
use super::shifted::{MAX_CHANCE, fewest, two_letters};
use crate::Int;
use crate::rational::sum_text;
use crate::sequence::Sequence;

/// The fewest rises that tell the Fibonacci word from a random one. Each bit of a shift takes one more.
const MIN_RISES: usize = 8;
/// Any m terms of this shape fit some shift of about m, so a shift must be far smaller to mean anything.
const TERMS_PER_SHIFT: usize = 8;
const MAX_SHIFT: usize = 100;

pub(super) fn guess(given: &Given) -> Option<Guess> {
    let lower: Sequence = "A(n)".parse().ok()?;
    // The first two differences that are not equal. A has no three equal ones in a row.
    let rises: Vec<Int> = given.differences().take(3).collect();
    let change = rises.iter().position(|rise| *rise != rises[0])?;
    let (word, [low, _]) = two_letters(given.differences())?;
    let largest = (given.terms.len() / TERMS_PER_SHIFT).min(MAX_SHIFT) as i64;
    let shifts = (0..=largest).flat_map(|size| [size, -size]).skip(1).zip(1usize..);
    shifts.filter(|&(shift, _)| given.first + shift >= 0).find_map(|(shift, rank)| {
        let at = |position: usize| lower.term(&(given.first + shift + position as i64)).ok();
        let rise = |position: usize| Some(at(position + 1)? - at(position)?);
        let direction = Some(rise(change)? - rise(0)?).filter(|direction| !direction.is_zero())?;
        let p = (&rises[change] - &rises[0]) * direction;
        let q = &rises[0] - &p * rise(0)?;
        let r = &given.terms[0] - &p * at(0)? - &q * given.first;
        let program =
            sum_text([(p.into(), &*format!("A({})", n_plus(shift))), (q.into(), "n"), (r.into(), "")]);
        given.follow(&program).then_some(())?;
        // φ and 2 − φ have the same word with its letters swapped. Their lines start at 0 if A does.
        let origin = (given.first + shift).to_i64().filter(|&origin| origin <= 1);
        let is_swapped = (rises[0] == low) != (rise(0)? == 1);
        let word: Vec<bool> = word.iter().map(|&letter| letter != is_swapped).collect();
        let chance = |length: usize| {
            Hulls::of(&word[..length], origin.unwrap_or(1))
                .map(|hulls| 2.0 * hulls.width(origin.map(|_| [0.0; 2])))
        };
        let least = (MIN_RISES + rank.next_power_of_two().ilog2() as usize)
            .max((TERMS_PER_SHIFT * shift.unsigned_abs() as usize).saturating_sub(1));

        let needed = fewest(word.len(), |length| {
            length >= least && chance(length).is_some_and(|chance| chance <= MAX_CHANCE * 1.001)
        })?;
        Some(given.guess(GuessKind::Wythoff, program, word.len() - needed, chance(word.len())))
    })
}
