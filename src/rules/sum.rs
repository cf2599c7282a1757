//! Reads a sum such as `nim(10) + wythoff(3, 5)`.

use super::Rules;
use crate::error::quote;
use crate::expr::{Expr, Notation, Summand, summands};
use crate::games::sum::Part;
use crate::games::{Heap, nim, wythoff};
use crate::{Error, Int, Result};

const FORMS: &str = "the parts are nim(PILE), nim(PILE, CAP), wythoff(X, Y), heap(N), rules(\"RULE\", X, …) and symmetric(\"RULE\", X, …), joined by +";

/// Reads a sum of `nim(PILE)`, `nim(PILE, CAP)`, `wythoff(X, Y)`, `heap(N)`, `rules("RULE", X, …)` and `symmetric("RULE", X, …)`.
/// Each argument is read in the `notation`, or else in the one that it shows.
///
/// # Errors
/// If the text is not such a sum, or an argument is no integer. The error has the span of the text at fault.
///
/// ```
/// let parts = zeckon::rules::parse_sum("nim(10^2, 7) + heap(3)", None)?;
/// assert_eq!(parts[0].to_string(), "nim(100, 7)");
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn parse_sum(text: &str, notation: Option<Notation>) -> Result<Vec<Part>> {
    let read = |(index, summand): (usize, Summand)| {
        part(text, &summand, notation)
            .map_err(|error| error.at(summand.span).within(&format!("part {}", index + 1), true))
    };
    summands(text)
        .map_err(|error| error.at(text.len()..text.len()).with_hint(FORMS))?
        .into_iter()
        .enumerate()
        .map(read)
        .collect()
}

fn part(
    text: &str,
    Summand { span, callee, arguments }: &Summand,
    notation: Option<Notation>,
) -> Result<Part> {
    for pair in arguments.windows(2) {
        if pair[0].0.end + 1 == pair[1].0.start
            && matches!(text[pair[1].0.clone()].as_bytes(), [b'0', b'0'..=b'9', b'0'..=b'9'])
        {
            let error = Error::syntax("a comma separates arguments here, so it cannot group digits");
            return Err(error.with_hint("write 1000 or 1_000").at(pair[0].0.start..pair[1].0.end));
        }
    }
    let placed = |index: usize| {
        move |error: Error| {
            error.within(&format!("argument {}", index + 1), false).at(arguments[index].0.clone())
        }
    };
    let number = |index: usize| {
        Expr::parse(&text[arguments[index].0.clone()], notation)
            .and_then(Expr::into_int)
            .map_err(placed(index))
    };
    let numbers = |first: usize| (first..arguments.len()).map(number).collect::<Result<Vec<Int>>>();
    let name = callee.as_deref().unwrap_or_default().to_ascii_lowercase();
    let wrong_count =
        |usage: &str| Err(Error::syntax(format!("{name} takes {usage}, but has {}", arguments.len())));
    match (name.as_str(), &arguments[..]) {
        ("nim", [_]) => number(0)
            .map(|pile| Part::new(nim::Rules::default(), [pile.clone(), nim::Cap::AllButOne.most(&pile)])),
        ("nim", [_, _]) => Ok(Part::new(nim::Rules::default(), numbers(0)?)),
        ("nim", _) => wrong_count("1 or 2 arguments"),
        ("wythoff", [_, _]) => Ok(Part::new(wythoff::Rules::default(), numbers(0)?)),
        ("wythoff", _) => wrong_count("2 arguments"),
        ("heap", [_]) => Ok(Part::new(Heap, numbers(0)?)),
        ("heap", _) => wrong_count("1 argument"),
        ("rules" | "symmetric", [(_, Some(rule)), ..]) => {
            Ok(Part::new(Rules::parse(rule, notation, name == "symmetric").map_err(placed(0))?, numbers(1)?))
        }
        ("rules" | "symmetric", _) => {
            Err(Error::syntax(format!("{name} takes a rule in double quotes, and then the piles")))
        }
        _ => Err(Error::syntax(format!("{} is not a game", quote(&text[span.clone()]))).with_hint(FORMS)),
    }
}
