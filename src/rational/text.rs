//! Reading and printing a [`Rational`], and printing sums of rational multiples.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::Rational;
use crate::error::quote;
use crate::{Error, Int, Result};

impl FromStr for Rational {
    type Err = Error;

    /// Reads an optional sign and then an integer, a fraction such as `22/7`, or a decimal such as `3.14`.
    /// [`Expr`](crate::expr::Expr) reads more.
    fn from_str(text: &str) -> Result<Self> {
        let refusal = || Error::syntax(format!("{} is not an integer, a fraction or a decimal", quote(text)));
        let natural = |digits: &str| match digits.parse::<Int>() {
            Ok(number) if !digits.starts_with(['+', '-']) => Ok(number),
            _ => Err(refusal()),
        };
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let magnitude = if let Some((numerator, denominator)) = unsigned.split_once('/') {
            Self::new(natural(numerator)?, natural(denominator)?)?
        } else if let Some((whole, places)) = unsigned.split_once('.') {
            Self::reduced(natural(&[whole, places].concat())?, Int::power_of_ten(places.len() as u64))
        } else {
            natural(unsigned)?.into()
        };
        Ok(if text.starts_with('-') { -magnitude } else { magnitude })
    }
}

/// Writes `22/7`, or the numerator alone for an integer.
impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { numerator, denominator } = self;
        if self.is_integer() {
            numerator.fmt(f)
        } else if f.width().is_some() || f.sign_plus() {
            f.pad_integral(!self.is_negative(), "", &format!("{}/{denominator}", numerator.abs()))
        } else {
            write!(f, "{numerator}/{denominator}")
        }
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Rational {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Rational {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        crate::int::deserialize_number(deserializer)
    }
}

/// The text of a sum of multiples, such as `2*x - y + 1/2`. An empty factor makes a constant.
pub(crate) fn sum_text<'a>(parts: impl IntoIterator<Item = (Rational, &'a str)>) -> String {
    let mut text = String::new();
    for (coefficient, factor) in parts.into_iter().filter(|(coefficient, _)| !coefficient.is_zero()) {
        text += match (text.is_empty(), coefficient.is_negative()) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        let size = coefficient.abs();
        let _ = match factor {
            "" => write!(text, "{size}"),
            _ if size == 1 => write!(text, "{factor}"),
            _ => write!(text, "{size}*{factor}"),
        };
    }
    if text.is_empty() { "0".to_owned() } else { text }
}
