//! p·A(n + s) + q·n + r. Every composition of the two Wythoff sequences has this form with s = 0.
//!
//! A rises by 1 or 2, so the terms rise by p + q or 2p + q. Three terms fix the constants, and each further one
//! could have gone either way.

use super::programs::{Given, Guess, GuessKind, n_plus, sum};
use crate::Int;
use crate::sequence::Sequence;

/// The least number of spare terms. Choosing a shift counts as one term for each bit.
const MIN_SPARE: usize = 6;
/// Any m terms of this shape fit some shift of about m, so a shift must be far smaller to mean anything.
const TERMS_PER_SHIFT: usize = 4;
const MAX_SHIFT: usize = 100;

pub(super) fn guess(given: &Given) -> Option<Guess> {
    let lower: Sequence = "A(n)".parse().ok()?;
    // The first two differences that are not equal. A has no three equal ones in a row.
    let rises: Vec<Int> = given.differences().take(3).collect();
    let change = rises.iter().position(|rise| *rise != rises[0])?;
    let largest = (given.terms.len() / TERMS_PER_SHIFT).min(MAX_SHIFT) as i64;
    let shifts = (0..=largest).flat_map(|size| [size, -size]).skip(1).zip(1usize..);
    shifts.filter(|&(shift, _)| given.first + shift >= 0).find_map(|(shift, rank)| {
        let needed = 3 + rank.next_power_of_two().ilog2() as usize;
        let spare = given.terms.len().checked_sub(needed).filter(|&spare| spare >= MIN_SPARE)?;
        let at = |position: usize| lower.term(&(given.first + shift + position as i64)).ok();
        let rise = |position: usize| Some(at(position + 1)? - at(position)?);
        let direction = Some(rise(change)? - rise(0)?).filter(|direction| !direction.is_zero())?;
        let p = (&rises[change] - &rises[0]) * direction;
        let q = &rises[0] - &p * rise(0)?;
        let r = &given.terms[0] - &p * at(0)? - &q * given.first;
        let program = sum([(p.into(), &*format!("A({})", n_plus(shift))), (q.into(), "n"), (r.into(), "")]);
        given.follow(&program).then(|| given.guess(GuessKind::Wythoff, program, spare))
    })
}
