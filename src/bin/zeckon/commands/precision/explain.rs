//! A failure in words, operation by operation.

use std::cmp::Ordering;

use zeckon::Int;
use zeckon::precision::{Analysis, Arithmetic, Computed, Failure, Format, SafeRange, Subject};
use zeckon::real::Real;

use crate::failure::Result;
use crate::settings::with_default_max_digits;

/// The most characters of a formula that name one of its operations.
const LABEL: usize = 44;

pub fn headline(
    Failure { n, exact, computed, .. }: &Failure,
    arithmetic: &Arithmetic,
    subject: Option<&Subject>,
) -> String {
    let name = match arithmetic {
        Arithmetic::Float(format) => format.to_string(),
        Arithmetic::RoundedConstant(_, format) => format!("that constant in {format}"),
        Arithmetic::Decimals(1) => "1 decimal".into(),
        Arithmetic::Decimals(places) => format!("{places} decimals"),
        Arithmetic::Exact => "exact arithmetic".into(),
        _ => "that constant".into(),
    };
    let setting = match subject.and_then(|subject| subject.language().zip(Some(subject.default_format()))) {
        Some((language, own)) if arithmetic.format() == Some(own) => format!("in {language}"),
        Some((language, _)) => format!("in {language} with {name}"),
        None => format!("with {name}"),
    };
    let article = if *computed == Computed::Exception { "an " } else { "" };
    format!("first wrong at n = {n}: exactly {exact}, but {article}{computed} {setting}")
}

pub fn safe_range(SafeRange { to, cause, .. }: &SafeRange, from: &Int) -> String {
    const LIBRARY: &str = "math library that is good to one unit in the last place";
    match (to >= from, cause) {
        (true, None) => format!("with any {LIBRARY}, it is right up to n = {to}"),
        (true, Some(_)) => format!("with any {LIBRARY}, it is right at least up to n = {to}"),
        (false, None) => format!("with a {LIBRARY}, it may be wrong at n = {from} already"),
        (false, Some(cause)) => format!("this assumes a perfect math library: {}", cause.message()),
    }
}

/// What the failure of a single product means.
pub fn remarks(
    failure: &Failure,
    subject: &Subject,
    arithmetic: &Arithmetic,
    analysis: &Analysis,
) -> Vec<String> {
    let (Failure { n, exact, computed, .. }, mut lines) = (failure, Vec::new());
    let Some((alpha, study)) = subject.multiplier().zip(analysis.as_study()).filter(|_| *n > 0) else {
        return lines;
    };
    if !matches!(computed, Computed::Finite(_)) {
        lines.push("the format overflows here, and for every greater n".into());
    } else if arithmetic.format().is_some() && study.holds_alpha().is_ok_and(|holds| holds) {
        lines.push("alpha is exact in this format: the fault is in rounding n or the product".into());
    }
    if alpha.compare(&Real::phi()).is_ok_and(Ordering::is_eq) {
        lines.push(format!("Wythoff position {exact} {} is losing, but is judged winning", exact + n));
        if let Computed::Finite(lower) = computed
            && !lower.is_negative()
        {
            lines.push(format!("Wythoff position {lower} {} is winning, but is judged losing", lower + n));
        }
    }
    lines
}

/// A line for each operation: its text, its value or the infinity or NaN that it gave, how it was rounded, and whether
/// it overflowed.
pub fn table<'a>(
    steps: impl IntoIterator<Item = (&'a str, std::result::Result<&'a Real, &'a Computed>, Ordering, bool)>,
    format: Format,
) -> Result<Vec<String>> {
    let mut rows = Vec::new();
    for (text, value, direction, overflows) in steps {
        let (verb, value) = match (value, direction) {
            (Err(Computed::Undefined), _) => ("is", "undefined".into()),
            (Err(Computed::Exception), _) => ("throws", "an exception".into()),
            (Ok(value), _) if overflows => ("overflows to", in_decimal(value, format)?),
            (Err(special), _) => ("gives", special.to_string()),
            (Ok(value), Ordering::Less) => ("rounded down to", in_decimal(value, format)?),
            (Ok(value), Ordering::Equal) => ("is exactly", in_decimal(value, format)?),
            (Ok(value), Ordering::Greater) => ("rounded up to", in_decimal(value, format)?),
        };
        rows.push((label(text), verb, value));
    }
    let width = rows.iter().map(|(label, ..)| label.chars().count()).max().unwrap_or(0);
    Ok(rows.into_iter().map(|(label, verb, value)| format!("{label:<width$} {verb:<15} {value}")).collect())
}

/// The text on one line, without brackets around all of it, and without its middle if it is long.
fn label(text: &str) -> String {
    let is_balanced = |inner: &&str| {
        let depth =
            |depth: u32, c| if c == ')' { depth.checked_sub(1) } else { Some(depth + u32::from(c == '(')) };
        inner.chars().try_fold(0, depth).is_some()
    };
    let text =
        text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).filter(is_balanced).unwrap_or(text);
    let all: Vec<char> = text.split_whitespace().collect::<Vec<_>>().join(" ").chars().collect();
    if all.len() <= LABEL {
        return all.into_iter().collect();
    }
    let (start, end) = (&all[..LABEL / 2 - 2], &all[all.len() - (LABEL / 2 - 1)..]);
    start.iter().chain(&['.'; 3]).chain(end).collect()
}

/// A few more significant digits than the format has, so that the rounding shows.
fn in_decimal(value: &Real, format: Format) -> Result<String> {
    let significant = u64::from(format.bits()) * 3 / 10 + 5;
    let places = match value.abs()? {
        size if size.sign()?.is_eq() => 0,
        size if size.floor()?.is_zero() => {
            significant - 1 + Real::from(1).try_div(&size)?.floor()?.decimal_len()
        }
        size => significant.saturating_sub(size.floor()?.decimal_len()),
    };
    let decimals = with_default_max_digits(|| value.decimals(places))?;
    Ok(match decimals.to_string() {
        text if !decimals.is_exact() => text + "...",
        text if text.contains('.') => text.trim_end_matches('0').trim_end_matches('.').into(),
        text => text,
    })
}
