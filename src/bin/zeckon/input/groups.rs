//! Numbers as they are laid out for reading: in groups, as `1 000 000` is, or rounded.

use std::borrow::Cow;

use crate::failure::{Failure, Result};

/// Whether `text` is one integer in groups of three digits, such as `1,000` or `-12 345`.
pub fn is_grouped(text: &str) -> bool {
    let digits = text.strip_prefix(['+', '-', '−']).unwrap_or(text);
    [',', ' '].into_iter().any(|mark| digits.contains(mark) && are_thousands(digits.split(mark)))
}

/// `text` with `_` for each space that stands between groups of three digits. Every byte keeps its offset.
pub fn join_groups(text: &str) -> Cow<'_, str> {
    // A string keeps its spaces, and `[1 100]` was likely meant as two numbers.
    if memchr::memchr(b' ', text.as_bytes()).is_none() || text.contains(['"', '[']) {
        return text.into();
    }
    let is_inside = |c: char| c.is_ascii_digit() || c == ' ';
    let (mut joined, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (before, from) = rest.split_at(start);
        let run = from[..from.find(|c| !is_inside(c)).unwrap_or(from.len())].trim_end();
        let starts_number = !before.ends_with(|c: char| c.is_alphanumeric() || "._".contains(c));
        joined += before;
        if starts_number && are_thousands(run.split(' ')) {
            joined += &run.replace(' ', "_");
        } else {
            joined += run;
        }
        rest = &from[run.len()..];
    }
    (joined + rest).into()
}

fn are_thousands<'a>(mut groups: impl Iterator<Item = &'a str>) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// Refuses a number in a form that a spreadsheet gives to another: `1.23457E+17`, or `25.000` for 25000.
pub fn not_from_a_spreadsheet(field: &str) -> Result {
    let number = Some(field.trim_start_matches(['+', '-', '−']))
        .filter(|number| number.len() < 32)
        .unwrap_or_default();
    if number.ends_with(".000") && are_thousands(number.split('.')) {
        let failure =
            Failure::syntax(format_args!("{field} may have a decimal point, or one between thousands"));
        return Err(failure.hint("save the numbers with no separators and no decimals"));
    }
    let Some((mantissa, exponent)) = number.split_once('+') else { return Ok(()) };
    let is_rounded = match (mantissa.strip_suffix(['e', 'E']), exponent.parse::<usize>()) {
        (Some(digits), Ok(exponent))
            if digits.bytes().all(|byte| byte.is_ascii_digit() || b".,".contains(&byte)) =>
        {
            // Other programs write an exact power of ten as 1e+05.
            let places = digits.len().saturating_sub(2);
            !digits.is_empty() && exponent > places && (places > 0 || mantissa.ends_with('E'))
        }
        _ => false,
    };
    if !is_rounded {
        return Ok(());
    }
    let failure = Failure::syntax(format_args!(
        "{field} looks rounded by a spreadsheet, so its last digits are unknown"
    ));
    Err(failure.hint("save the numbers as text; if this one is exact, leave out the +"))
}
