//! Checks answers about a take-away game by a second method. Each function returns whether the answer is right.

use super::{Cap, Rules, take_away};

use crate::limits::MaxDigits;
use crate::numeration::Zeckendorf;
use crate::{Int, Result, context, fibonacci};

/// Checks the answer of [`Rules::smallest_winning_move`].
///
/// Fibonacci Nim finds its move without a Zeckendorf conversion, so the check does one. For another factor, it checks
/// that the terms add up to the pile and lie far enough apart, which only one sum of losing piles does.
///
/// # Errors
/// If the position is not valid, or listing the terms would pass a limit.
pub fn smallest_winning_move(rules: &Rules, pile: &Int, cap: &Cap, take: Option<&Int>) -> Result<bool> {
    if Rules::is_over(pile, cap)? {
        return Ok(take.is_none());
    }
    let is_answer = |least: Option<Int>| least.filter(|least| cap.allows(least, pile)).as_ref() == take;
    let Some(factor) = &rules.factor else {
        let index = Zeckendorf::encode(pile)?.indices().next_back();
        return Ok(is_answer(index.map(|k| fibonacci::fib(k.cast_signed())).transpose()?));
    };
    let mut rest = pile.clone();
    if let Some(recurrence) = take_away::recurrence(pile, factor)? {
        let (indices, _) = recurrence.split(pile)?;
        rest = rest.for_short_steps() - recurrence.sum(&indices)?;
        if !recurrence.is_greedy(&indices, &rest) {
            return Ok(false);
        }
        if rest.is_zero() {
            return Ok(is_answer(Some(recurrence.sum(&indices[indices.len() - 1..])?)));
        }
    }
    let terms = context::with_max_digits(MaxDigits::CEILING, || rules.terms(&rest))?;
    Ok(are_terms(rules, &rest, &terms)? && is_answer(terms.last().cloned()))
}

/// Checks the answer of [`Rules::winning_moves`]: it checks the terms of the pile, and derives the moves from them.
///
/// # Errors
/// As [`smallest_winning_move`].
pub fn winning_moves(rules: &Rules, pile: &Int, cap: &Cap, moves: &[Int]) -> Result<bool> {
    cap.check()?;
    let terms = context::with_max_digits(MaxDigits::CEILING, || rules.terms(pile))?;
    let (mut expected, mut sum) = (Vec::new(), Int::ZERO);
    for (index, term) in terms.iter().enumerate().rev() {
        context::check()?;
        sum += term;
        let leaves_a_loss = index == 0 || rules.cap_after(&sum) < terms[index - 1];
        if leaves_a_loss && cap.allows(&sum, pile) {
            expected.push(sum.clone());
        }
    }
    Ok(are_terms(rules, pile, &terms)? && expected == moves)
}

/// Whether `terms` are losing piles that add up to `pile`, each more than K times the next.
fn are_terms(rules: &Rules, pile: &Int, terms: &[Int]) -> Result<bool> {
    let (mut losing, mut reached, mut last) = (rules.losing_piles(), Int::ZERO, &Int::ZERO);
    // The losing piles begin 1, 2, …, ⌊K⌋ + 1, which may be far too many to list.
    let first_piles = rules.cap_after(&1.into()) + 1;
    for term in terms.iter().rev() {
        context::check()?;
        while *term > first_piles && reached < *term {
            context::check()?;
            reached = losing.next().expect("the losing piles never end");
        }
        if (*term > first_piles && reached != *term) || *term <= rules.cap_after(last) {
            return Ok(false);
        }
        last = term;
    }
    Ok(terms.iter().rev().cloned().sum::<Int>() == *pile)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrong_terms_fail() {
        let passes = |terms: &[i64]| {
            let terms: Vec<_> = terms.iter().map(|&term| Int::from(term)).collect();
            are_terms(&Rules::default(), &17.into(), &terms).unwrap()
        };
        assert!(passes(&[13, 3, 1]));
        assert!(!passes(&[13, 3]) && !passes(&[13, 4]) && !passes(&[8, 5, 3, 1]));
    }
}
