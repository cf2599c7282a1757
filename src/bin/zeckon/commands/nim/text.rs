//! The answer in words.

use std::fmt::{self, Display, Formatter};

use zeckon::Int;

use super::Answer;
use crate::settings::with_default_max_digits;

/// The most digits of a pile that is written out as a sum.
const SHORT: u64 = 30;

/// The answer in one line.
pub struct Line<'a>(pub &'a Answer<'a>);

impl Display for Line<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(if self.0.moves.is_empty() { "lose" } else { "win" })?;
        self.0.moves.iter().try_for_each(|take| write!(f, " {take}"))?;
        self.0.grundy.map_or(Ok(()), |value| write!(f, " grundy {value}"))
    }
}

/// The answer with its reason.
pub struct Explanation<'a> {
    answer: &'a Answer<'a>,
    reason: String,
}

impl<'a> Explanation<'a> {
    pub fn new(answer: &'a Answer) -> zeckon::Result<Self> {
        let reason = if answer.pile.log10() < SHORT as f64 {
            reason(answer, &with_default_max_digits(|| answer.rules.terms(answer.pile))?)
        } else if answer.moves.is_empty() {
            "A winning move must take at least the smallest term of the pile, and that much may not be taken."
                .into()
        } else {
            "That is the smallest term of the pile, and it leaves no term within reach of the reply.".into()
        };
        Ok(Self { answer, reason })
    }
}

fn reason(&Answer { rules, pile, cap, ref moves, .. }: &Answer, terms: &[Int]) -> String {
    let Some((least, rest)) = terms.split_last() else {
        return "The pile is empty, so there is no move.".into();
    };
    let whole = if rest.is_empty() { format!("{pile} is a single term") } else { decomposition(pile, terms) };
    if moves.is_empty() {
        let most = cap.most(pile);
        return format!(
            "{whole}.\nA winning move must take at least {least}, but at most {most} may be taken."
        );
    }
    let Some(next) = rest.last() else {
        return format!("{whole}.\nTaking it all ends the game.");
    };
    format!(
        "{whole}, and the smallest term is the smallest winning move.\n\
         That leaves {}. The reply may take at most {}, and it would need {next} to win.",
        decomposition(&(pile - least), rest),
        rules.cap_after(least),
    )
}

fn decomposition(pile: &Int, terms: &[Int]) -> String {
    match terms {
        [_] => pile.to_string(),
        _ => format!("{pile} = {}", terms.iter().map(Int::to_string).collect::<Vec<_>>().join(" + ")),
    }
}

impl Display for Explanation<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Answer { moves, all, grundy, .. } = self.answer;
        match moves.first() {
            Some(take) => write!(f, "win: take {take}\n{}", self.reason)?,
            None => write!(f, "lose\n{}", self.reason)?,
        }
        if *all {
            f.write_str(if moves.is_empty() { "\nwinning moves: none" } else { "\nwinning moves:" })?;
            moves.iter().try_for_each(|take| write!(f, " {take}"))?;
        }
        grundy.map_or(Ok(()), |value| write!(f, "\ngrundy value: {value}"))
    }
}
