//! The value and the type of a literal.

use super::Language::{self, C, Cpp, Java, JavaScript, Python};
use super::types::{Integer, Type};
use crate::error::quote;
use crate::float::Format;
use crate::{Error, Int, Rational, Result};

/// Far past the range of every floating type.
const MAX_EXPONENT: i64 = 20_000;
const INTEGER_SUFFIXES: [&str; 7] = ["u", "l", "ul", "lu", "ll", "ull", "llu"];

/// A literal in its parts.
struct Parts {
    radix: u32,
    digits: String,
    /// For a floating literal, how many of the digits come after the point, and the exponent.
    scale: Option<(i64, i64)>,
    suffix: String,
}

fn parts(text: &str) -> Option<Parts> {
    let text = text.to_ascii_lowercase().replace(['_', '\''], "");
    let prefixed =
        [("0x", 16), ("0b", 2), ("0o", 8)].into_iter().find(|(prefix, _)| text.starts_with(prefix));
    let (radix, rest) = prefixed.map_or((10, &text[..]), |(_, radix)| (radix, &text[2..]));
    let run = |text: &str, radix| text.find(|c: char| !c.is_digit(radix)).unwrap_or(text.len());
    let (whole, rest) = rest.split_at(run(rest, radix));
    let fraction = rest.strip_prefix('.').map(|rest| rest.split_at(run(rest, radix)));
    let mut rest = fraction.map_or(rest, |(_, rest)| rest);
    let mut exponent = None;
    if let Some(signed) = rest.strip_prefix(if radix == 16 { 'p' } else { 'e' }) {
        let sign = usize::from(signed.starts_with(['+', '-']));
        let number;
        (number, rest) = signed.split_at(sign + run(&signed[sign..], 10));
        exponent = Some(
            number.parse().ok().filter(|exponent: &i64| exponent.unsigned_abs() <= MAX_EXPONENT as u64)?,
        );
    }
    let places = fraction.map_or("", |(places, _)| places);
    let scale =
        (fraction.is_some() || exponent.is_some()).then(|| (places.len() as i64, exponent.unwrap_or(0)));
    let is_valid = (scale.is_none() || radix == 10 || (radix == 16 && exponent.is_some()))
        && whole.len() + places.len() > 0;
    is_valid.then(|| Parts { radix, digits: [whole, places].concat(), scale, suffix: rest.into() })
}

pub(super) fn has_c_suffix(text: &str) -> bool {
    parts(text).is_some_and(|Parts { scale, suffix, .. }| match scale {
        Some(_) => suffix == "f" || suffix == "l",
        None => INTEGER_SUFFIXES.contains(&&suffix[..]),
    })
}

/// The literal `text`. One that `is_negated` may be one greater than a Java type allows otherwise.
pub(super) fn read(text: &str, language: Language, is_negated: bool) -> Result<(Rational, Type)> {
    let invalid = || Error::syntax(format!("{} is not a number in {language}", quote(text)));
    let Parts { mut radix, digits, mut scale, suffix } = parts(text).ok_or_else(invalid)?;
    if language == Java && radix == 10 && matches!(&suffix[..], "f" | "d") {
        scale = scale.or(Some((0, 0)));
    }
    if radix == 10 && scale.is_none() && digits.starts_with('0') && digits.contains(|c| c != '0') {
        (language.is_static() && !digits.contains(['8', '9'])).then(|| radix = 8).ok_or_else(invalid)?;
    }
    let value = if radix == 10 {
        Int::from_digits(digits.as_bytes())
    } else {
        Int::from_bit_digits(digits.as_bytes(), radix)
    };
    if let Some((places, exponent)) = scale {
        let format = match (language, &suffix[..]) {
            (_, "") | (Java, "d") => Format::F64,
            (C | Cpp | Java, "f") => Format::F32,
            (C | Cpp, "l") => Format::F80,
            (C | Cpp, "q") => Format::F128,
            _ => return Err(invalid()),
        };
        let (base, exponent) = if radix == 16 { (2, exponent - 4 * places) } else { (10, exponent - places) };
        return Ok((Rational::from(base).pow(exponent)? * value, Type::Float(format)));
    }
    let too_large =
        || Error::syntax(format!("{} is too large for a literal of its type in {language}", quote(text)));
    let (value, of_type) = match (language, &suffix[..]) {
        (Python, "") | (JavaScript, "n") => (value, Type::Unbounded),
        (JavaScript, "") => (value, Type::DOUBLE),
        (Java, "" | "l") => {
            let integer = if suffix.is_empty() { Integer::INT } else { Integer::LONG };
            let value = match radix != 10 && value.bits() == integer.bits {
                true => value - Int::from(1).shl(integer.bits),
                false if integer.holds(&if is_negated { -&value } else { value.clone() }) => value,
                false => return Err(too_large()),
            };
            (value, Type::Integer(integer))
        }
        (C | Cpp, suffix) if suffix.is_empty() || INTEGER_SUFFIXES.contains(&suffix) => {
            let is_allowed = |integer: &Integer| match integer.is_signed {
                _ if integer.bits == 32 && suffix.contains('l') => false,
                true => !suffix.contains('u'),
                false => suffix.contains('u') || radix != 10,
            };
            let all = [Integer::INT, Integer::unsigned(32), Integer::LONG, Integer::unsigned(64)];
            let integer = all.into_iter().filter(is_allowed).find(|integer| integer.holds(&value));
            (value, Type::Integer(integer.ok_or_else(too_large)?))
        }
        _ => return Err(invalid()),
    };
    Ok((value.into(), of_type))
}
