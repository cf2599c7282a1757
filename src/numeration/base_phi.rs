//! Bergman's base φ.

use std::fmt;
use std::str::FromStr;

use super::Zeckendorf;
use super::digits::Digits;
use super::powers::{self, Sum};
use crate::error::quote;
use crate::fibonacci::LOG2_PHI;
use crate::{Error, Int, Result, golden};

/// From this many digits after the point, the two sides of the point are converted apart, which halves the memory.
const SPLIT_FROM: u64 = 2000;

/// A finite sum of powers of φ of which no two are neighbours. Every integer from 0 up has exactly one.
///
/// ```
/// # use zeckon::{Int, numeration::BasePhi};
/// let form = BasePhi::encode(&Int::from(5))?;
/// assert_eq!(form.to_string(), "1000.1001");
/// assert_eq!(form.indices().collect::<Vec<_>>(), [3, -1, -4]);
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct BasePhi {
    digits: Digits,
    /// How many digits follow the point. The last of them is 1.
    places: u64,
}

impl BasePhi {
    /// The form of `n`. It has about twice as many digits as the Zeckendorf form.
    ///
    /// # Errors
    /// If `n < 0`.
    pub fn encode(n: &Int) -> Result<Self> {
        n.require_non_negative("a number in base phi")?;
        if n.log2() < SPLIT_FROM as f64 * LOG2_PHI {
            let (digits, places) = powers::expand(Int::ZERO, n.clone(), n.log2().max(0.0) + 1.0)?;
            return Ok(Self::trimmed(digits, places));
        }
        // The digits before the point stand for aφ + b, and those after it for n − b − aφ, which is below 1.
        let (a, b) = whole_part(n);
        let whole = Zeckendorf::encode(&(&a * 2 + b))?.0;
        let (fraction, places) = powers::expand_fraction(-a)?;
        Ok(Self::trimmed(whole.followed_by(fraction, places), places))
    }

    /// The number.
    ///
    /// # Errors
    /// If it is not an integer. Digits that were parsed need not be one: `10` is φ.
    pub fn value(&self) -> Result<Int> {
        let parts = |sum: Sum| (sum.a(), sum.b());
        let (a, b) = if self.places < SPLIT_FROM {
            parts(Sum::of(&self.digits, self.places))
        } else {
            let (a, b) = parts(Sum::of(&self.digits.slice(0..self.places), self.places));
            // Before the point, the two sums are 2a + b and a + b.
            let (value, lowered) = powers::weigh_twice(&self.digits.slice(self.places..self.digits.len()));
            (a + &value - &lowered, b + lowered * 2 - value)
        };
        if a.is_zero() {
            return Ok(b);
        }
        let sign = if a.is_negative() { '-' } else { '+' };
        let multiple = if a.abs() == 1 { "phi".to_owned() } else { format!("{}*phi", a.abs().brief()) };
        let value = if b.is_zero() { multiple } else { format!("{} {sign} {multiple}", b.brief()) };
        Err(Error::domain(format!("in base phi the digits stand for {value}, which is not an integer")))
    }

    /// Digits that may break the rules.
    pub(super) fn parse_unchecked(text: &str) -> Result<Self> {
        read(text).map(|(digits, _, places)| Self { digits, places })
    }

    /// The number of digits as printed, on both sides of the point.
    pub fn length(&self) -> u64 {
        self.digits.len().max(self.places + 1)
    }

    /// The number of ones.
    pub fn weight(&self) -> u64 {
        self.digits.weight()
    }

    /// The exponent k of each term φ^k, descending.
    pub fn indices(&self) -> impl Iterator<Item = i64> + '_ {
        self.digits.ones().rev().map(|place| place as i64 - self.places as i64)
    }

    /// Drops the zeros at the end of the fraction.
    fn trimmed(digits: Digits, places: u64) -> Self {
        let zeros = digits.ones().next().map_or(places, |last| last.min(places));
        let digits = if zeros == 0 { digits } else { digits.slice(zeros..digits.len()) };
        Self { digits, places: places - zeros }
    }
}

/// The a and b of the greatest sum aφ + b ≤ n of powers φ⁰, φ¹, … with no two neighbours, for n ≥ 2.
fn whole_part(n: &Int) -> (Int, Int) {
    // Those sums are the numbers whose conjugate is between −1 and φ, and a never falls as they rise. The least with a
    // given a is aφ + ⌊a/φ⌋, which lies between a√5 − 1 and a√5. So a is ⌊(n + 2)/√5⌋ or one less.
    let next = n + 2;
    let below = (golden::floor_times_phi(&(&next * 2)) - next).floor_div(&5.into()) - 1;
    let [low, high] = golden::floors(&below);
    let (a, floor) = if &high * 2 + &below + 1 < *n { (below + 1, high) } else { (below, low) };
    let b = n - floor - &a - 1;
    (a, b)
}

/// The digits, how many there are, and how many of them follow the point.
fn read(text: &str) -> Result<(Digits, u64, u64)> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if fraction.contains('.') {
        return Err(Error::syntax(format!("{} has more than one point", quote(text))));
    }
    let (digits, count) = Digits::parse_skipping(text, &['.'])?;
    Ok((digits, count, count - whole.bytes().filter(u8::is_ascii_digit).count() as u64))
}

impl FromStr for BasePhi {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (digits, count, places) = read(text)?;
        digits.refuse_adjacent_ones(count, text, "standard base-phi").map(|()| Self::trimmed(digits, places))
    }
}

impl fmt::Display for BasePhi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.digits.slice(self.places..self.digits.len()))?;
        if self.places > 0 {
            f.write_str(".")?;
            self.digits.slice(0..self.places).write_padded(f, self.places)?;
        }
        Ok(())
    }
}

impl fmt::Debug for BasePhi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BasePhi({self})")
    }
}
