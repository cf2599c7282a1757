//! Digits in a [`DigitSystem`].

mod convert;
mod morphism;
mod system;

use std::fmt;

pub(crate) use morphism::MOST_LETTERS;
pub use system::DigitSystem;
pub(crate) use system::Origin;

use super::{LooseDigits, Numeration, checksum, systems};
use crate::error::quote;
use crate::text::is_blank;
use crate::{Error, Int, Result, Setting};

/// A number in a [`DigitSystem`], such as Tribonacci's. Both directions take O(M(n) log n) time.
///
/// The digits are printed side by side if none can be above 9, and else with spaces between them.
///
/// ```
/// # use zeckon::numeration::{Numeration, Pisot};
/// assert_eq!(Pisot::encode_in(&100.into(), &"tribonacci".parse()?)?.to_string(), "10010110");
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pisot {
    /// Least significant first, with no zeros at the other end.
    digits: Vec<u8>,
    system: DigitSystem,
}

impl Pisot {
    /// Digits that come most significant first. They must keep the rules if they are `strict`, or have no value otherwise.
    pub(crate) fn of_digits(mut digits: Vec<u8>, system: &DigitSystem, strict: bool) -> Result<Self> {
        digits.reverse();
        let mut form = Self { digits, system: system.clone() };
        if let Some(level) = form.first_fault().filter(|_| strict || !system.is_positional()) {
            let (position, digit) = (form.digits.len() - level, form.digits[level]);
            let error = Error::syntax(format!(
                "digit {position} is {digit}, which the numeration \"{system}\" does not allow there"
            ));
            return Err(if system.is_positional() { error.with_setting(Setting::Loose) } else { error });
        }
        while form.digits.pop_if(|digit| *digit == 0).is_some() {}
        Ok(form)
    }

    fn parse(text: &str, system: &DigitSystem, strict: bool) -> Result<Self> {
        let is_mark = |c| c == '_' || is_blank(c) && !c.is_control();
        let digits: Option<Vec<u8>> = match system.max_digit() {
            ..=9 => text.chars().filter(|&c| !is_mark(c)).map(|c| Some(c.to_digit(10)? as u8)).collect(),
            _ => text
                .split(|c| c == ',' || is_blank(c))
                .filter(|field| !field.is_empty())
                .map(|field| field.parse().ok())
                .collect(),
        };
        let digits = digits.filter(|digits| !digits.is_empty());
        Self::of_digits(
            digits.ok_or_else(|| Error::syntax(format!("{} is no string of digits", quote(text))))?,
            system,
            strict,
        )
    }

    /// The level of the most significant digit that breaks the rules.
    fn first_fault(&self) -> Option<usize> {
        let mut letter = 0;
        (0..self.digits.len()).rev().find(|&level| {
            let next = self.system.image(level, letter).get(usize::from(self.digits[level]));
            letter = next.copied().unwrap_or(0);
            next.is_none() || (level == 0 && self.system.units()[usize::from(letter)] == 0)
        })
    }

    fn used_levels(&self) -> impl Iterator<Item = usize> {
        (0..self.digits.len()).rev().filter(|&level| self.digits[level] != 0)
    }
}

impl Numeration for Pisot {
    type Base = DigitSystem;

    fn encode_in(n: &Int, system: &DigitSystem) -> Result<Self> {
        n.require_non_negative("a number in this numeration")?;
        Ok(Self { digits: system.encode(n)?, system: system.clone() })
    }

    fn parse_in(text: &str, system: &DigitSystem) -> Result<Self> {
        Self::parse(text, system, true)
    }

    fn parse_loose_in(text: &str, system: &DigitSystem) -> Result<LooseDigits<Self>> {
        Self::parse(text, system, false).map(LooseDigits)
    }

    fn decode(&self) -> Result<Int> {
        self.system.decode(&self.digits)
    }

    fn length(&self) -> u64 {
        self.digits.len().max(1) as u64
    }

    fn weight(&self) -> u64 {
        self.used_levels().count() as u64
    }

    /// The last digit has the index 0.
    fn indices(&self) -> impl Iterator<Item = i64> {
        self.used_levels().map(|level| level as i64)
    }

    fn terms(&self) -> Result<impl Iterator<Item = Int>> {
        let short = self.system.short_lengths();
        let growth = (short[short.len() - 1][0] as f64).log10() / (short.len() - 1) as f64;
        systems::check_total_length(
            self.used_levels().map(|level| (level as f64 * growth) as u64 + 1).sum(),
        )?;
        let levels =
            self.system.lengths().zip(self.system.letters(&self.digits)).zip(&self.digits).enumerate();
        let terms =
            levels.filter(|&(_, (_, &digit))| digit > 0).map(|(level, ((lengths, letter), &digit))| {
                self.system.passed(level, letter, digit).map(|passed| lengths[passed].clone()).sum()
            });
        Ok(terms.collect::<Vec<_>>().into_iter().rev())
    }

    fn keeps_rules(&self) -> bool {
        self.first_fault().is_none()
    }

    fn checksum(&self) -> Option<u64> {
        let (mut sum, mut lengths) = (0, self.system.units().to_vec());
        for (level, (&digit, letter)) in self.digits.iter().zip(self.system.letters(&self.digits)).enumerate()
        {
            let add = |sum, letter: usize| checksum::multiply_add(1, lengths[letter], sum);
            sum = self.system.passed(level, letter, digit).fold(sum, add);
            let images = self.system.place(level).images.iter();
            lengths = images.map(|image| image.iter().map(|&letter| letter.into()).fold(0, add)).collect();
        }
        Some(sum)
    }
}

impl fmt::Display for Pisot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.digits.iter().rev();
        f.write_str(&match self.system.max_digit() {
            _ if self.digits.is_empty() => "0".to_owned(),
            ..=9 => digits.map(|digit| char::from(b'0' + digit)).collect(),
            _ => digits.map(u8::to_string).collect::<Vec<_>>().join(" "),
        })
    }
}
