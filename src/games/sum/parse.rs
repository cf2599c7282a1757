//! Reads a sum such as `nim(10) + wythoff(3, 5)`.

use std::ops::Range;

use super::Part;
use crate::error::quote;
use crate::games::nim::Cap;
use crate::text::is_blank;
use crate::{Error, Int, Result};

const FORMS: &str = "the parts are nim(PILE), nim(PILE, CAP), wythoff(X, Y) and heap(N), joined by +";

/// Reads a sum of `nim(PILE)`, `nim(PILE, CAP)`, `wythoff(X, Y)` and `heap(N)`. `number` evaluates each argument.
///
/// A comma always separates two arguments, so it cannot group the digits of one.
///
/// # Errors
/// If the text is not such a sum, or `number` fails. The error has the span of the text at fault.
///
/// ```
/// # use zeckon::{expr::Expr, games::sum};
/// let parts = sum::parse("nim(10^2, 7) + heap(3)", |text| text.parse::<Expr>()?.into_int())?;
/// assert_eq!(parts[0].to_string(), "nim(100, 7)");
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn parse(text: &str, mut number: impl FnMut(&str) -> Result<Int>) -> Result<Vec<Part>> {
    let pieces = split(text, 0..text.len(), b'+')?;
    let mut read = |(index, span): (usize, Range<usize>)| {
        part(text, span.clone(), &mut number)
            .map_err(|error| error.at(span).within(&format!("part {}", index + 1), true))
    };
    pieces.into_iter().enumerate().map(&mut read).collect()
}

fn part(text: &str, span: Range<usize>, number: &mut impl FnMut(&str) -> Result<Int>) -> Result<Part> {
    let source = &text[span.clone()];
    let not_a_game = || match source {
        "" => Error::syntax("a game is missing").with_hint(FORMS),
        _ => Error::syntax(format!("{} is not a game", quote(source))).with_hint(FORMS),
    };
    let open = source.find('(').filter(|_| source.ends_with(')')).ok_or_else(not_a_game)?;
    // This fails if the two brackets are not a pair, as in `nim(1) nim(2)`.
    let arguments = split(text, span.start + open + 1..span.end - 1, b',').map_err(|_| not_a_game())?;
    for pair in arguments.windows(2) {
        let after = &text[pair[1].clone()];
        if pair[0].end + 1 == pair[1].start && matches!(after.as_bytes(), [b'0', b'0'..=b'9', b'0'..=b'9']) {
            let error = Error::syntax("a comma separates arguments here, so it cannot group digits");
            return Err(error.with_hint("write 1000 or 1_000").at(pair[0].start..pair[1].end));
        }
    }
    let mut argument = |index: usize| {
        let span = arguments[index].clone();
        let place = format!("argument {}", index + 1);
        number(&text[span.clone()]).map_err(|error| error.within(&place, false).at(span))
    };
    let name = source[..open].trim_matches(is_blank).to_ascii_lowercase();
    let wrong_count =
        |usage: &str| Err(Error::syntax(format!("{name} takes {usage}, but has {}", arguments.len())));
    match (name.as_str(), arguments.len()) {
        ("nim", 1) => Ok(Part::Nim(argument(0)?, Cap::AllButOne)),
        ("nim", 2) => Ok(Part::Nim(argument(0)?, Cap::AtMost(argument(1)?))),
        ("nim", _) => wrong_count("1 or 2 arguments"),
        ("wythoff", 2) => Ok(Part::Wythoff(argument(0)?, argument(1)?)),
        ("wythoff", _) => wrong_count("2 arguments"),
        ("heap", 1) => Ok(Part::Heap(argument(0)?)),
        ("heap", _) => wrong_count("1 argument"),
        _ => Err(not_a_game()),
    }
}

/// Splits `span` at each `separator` outside brackets, and trims the pieces.
fn split(text: &str, span: Range<usize>, separator: u8) -> Result<Vec<Range<usize>>> {
    let trimmed = |piece: Range<usize>| {
        let start = piece.end - text[piece.clone()].trim_start_matches(is_blank).len();
        start..start + text[piece].trim_matches(is_blank).len()
    };
    let (mut pieces, mut start, mut open) = (Vec::new(), span.start, Vec::new());
    for at in span.clone() {
        match text.as_bytes()[at] {
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' => {
                open.pop().ok_or_else(|| Error::syntax("this bracket closes nothing").at(at..at + 1))?;
            }
            byte if byte == separator && open.is_empty() => {
                pieces.push(trimmed(start..at));
                start = at + 1;
            }
            _ => {}
        }
    }
    if let Some(at) = open.pop() {
        return Err(Error::syntax("this bracket is never closed").at(at..at + 1));
    }
    pieces.push(trimmed(start..span.end));
    Ok(pieces)
}
