//! Reading and printing an [`Int`].

use std::fmt;
use std::str::FromStr;

use super::limbs::{Binary, Decimal, Limbs, horner_into, read_limbs, write_short};
use super::{DECIMAL_FROM, Int, IntRadix};
use crate::error::quote;
use crate::text::leading_digits;
use crate::{Error, Result};

/// A number of fewer limbs than this changes radix on the stack.
const SHORT: usize = DECIMAL_FROM;

impl Int {
    /// The number of decimal digits, without the sign. Zero has one.
    pub fn decimal_len(&self) -> u64 {
        if let Some(small) = self.to_i128() {
            return u64::from(small.unsigned_abs().checked_ilog10().unwrap_or(0)) + 1;
        }
        // The logarithm is below 2^34 and good to a few ulps, so it decides unless it is very near an integer.
        let log10 = self.log10();
        if (log10 - log10.round()).abs() > 1e-3 {
            log10 as u64 + 1
        } else {
            Decimal::view(self).decimal_len()
        }
    }

    /// Reads ASCII decimal digits that the caller has checked. No digits are zero.
    pub(crate) fn from_digits(digits: &[u8]) -> Self {
        if digits.len() <= Decimal::DIGITS {
            Self::from(digits.iter().fold(0, |value, digit| 10 * value + u64::from(digit - b'0')))
        } else if digits.len() <= (SHORT - 1) * Decimal::DIGITS {
            let room = &mut [0; SHORT];
            Self::from_words(horner_into::<Decimal, Binary>(read_limbs(digits), room))
        } else {
            Decimal::wrap(Limbs::from_digits(digits))
        }
    }

    /// Reads digits that the caller has checked, in a radix that is a power of two.
    pub(crate) fn from_bit_digits(digits: &[u8], radix: u32) -> Self {
        num_bigint::BigInt::parse_bytes(digits, radix).unwrap_or_default().into()
    }

    /// Writes the digits of the magnitude.
    fn write_digits(&self, out: &mut impl fmt::Write) -> fmt::Result {
        match self.limb_count() < SHORT {
            true => write_short(
                horner_into::<Binary, Decimal>(self.limbs().iter().copied(), &mut [0; SHORT]),
                out,
            ),
            false => Decimal::view(self).write_digits(out),
        }
    }

    /// The number for a message: in full if it is short, else by its length.
    pub(crate) fn brief(&self) -> String {
        match self.decimal_len() {
            ..=40 => self.to_string(),
            digits => {
                format!("a {}number of {digits} digits", if self.is_negative() { "negative " } else { "" })
            }
        }
    }
}

impl FromStr for Int {
    type Err = Error;

    /// Reads an optional sign and decimal digits, and nothing else. [`Expr`](crate::expr::Expr) reads more.
    fn from_str(text: &str) -> Result<Self> {
        let digits = text.strip_prefix(['+', '-']).unwrap_or(text).as_bytes();
        if digits.is_empty() || leading_digits(digits) < digits.len() {
            return Err(Error::syntax(format!("{} is not an integer", quote(text))));
        }
        let magnitude = Self::from_digits(digits);
        Ok(if text.starts_with('-') { -magnitude } else { magnitude })
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(small) = self.to_i128() {
            return f.pad_integral(small >= 0, "", itoa::Buffer::new().format(small.unsigned_abs()));
        }
        if f.width().is_some() || f.sign_plus() {
            let mut digits = String::new();
            self.write_digits(&mut digits)?;
            return f.pad_integral(!self.is_negative(), "", &digits);
        }
        if self.is_negative() {
            f.write_str("-")?;
        }
        self.write_digits(f)
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
