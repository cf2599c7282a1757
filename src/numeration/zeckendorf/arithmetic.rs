//! Arithmetic on Zeckendorf forms. Sums and differences are made on the digits, in linear time.

use std::ops::{Add, Mul};

use super::Zeckendorf;
use crate::int::phi::zeckendorf::{representations, without_adjacent_ones, without_twos};
use crate::numeration::digits::Digits;
use crate::{Error, Int, Result};

impl Zeckendorf {
    /// The form with the value of a string of digits, which may have adjacent ones. Takes linear time.
    ///
    /// # Errors
    /// If `text` has no digits, or any but 0 and 1.
    pub fn normalize(text: &str) -> Result<Self> {
        Digits::parse(text).map(|(digits, _)| Self(canonical(&digits)))
    }

    /// The difference, in linear time.
    ///
    /// # Errors
    /// If `other` is the larger, since no form is negative.
    ///
    /// ```
    /// # use zeckon::numeration::Zeckendorf;
    /// let (ten, one): (Zeckendorf, Zeckendorf) = ("10010".parse()?, "1".parse()?);
    /// assert_eq!((&ten + &one).to_string(), "10100");
    /// assert_eq!(ten.try_sub(&one)?.to_string(), "10001");
    /// # Ok::<(), zeckon::Error>(())
    /// ```
    pub fn try_sub(&self, other: &Self) -> Result<Self> {
        if self < other {
            return Err(Error::domain("the difference is negative, so it has no Zeckendorf form")
                .with_hint("put the larger number first"));
        }
        // A run of ones of this length is worth F(length + 3) − 2. So the sum below is the difference plus
        // F(length + 3), a digit well above it.
        let length = self.0.len();
        let complement = canonical(&other.0.complement(length));
        let negated = sum(&complement, &Digits::from_words(vec![0b10]));
        Ok(Self(sum(&self.0, &negated).slice(0..length)))
    }

    /// The quotient rounded down, and the remainder. Takes O(M(n) log n) time.
    ///
    /// # Errors
    /// If `divisor` is zero.
    pub fn div_rem(&self, divisor: &Self) -> Result<(Self, Self)> {
        let divisor = divisor.value();
        let (quotient, rest) = self.value().div_rem_floor(&divisor)?;
        Ok((Self::of(&quotient), Self::of(&rest)))
    }

    /// How many sets of distinct Fibonacci numbers 1, 2, 3, 5, … add up to the number.
    ///
    /// Takes O(M(n) log n) time and O(n) memory for n digits.
    ///
    /// ```
    /// # use zeckon::numeration::Zeckendorf;
    /// // 13 = 8 + 5 = 8 + 3 + 2
    /// assert_eq!(Zeckendorf::encode(&13.into())?.representations(), 3);
    /// # Ok::<(), zeckon::Error>(())
    /// ```
    pub fn representations(&self) -> Int {
        representations(self.indices().rev())
    }
}

impl Add for &Zeckendorf {
    type Output = Zeckendorf;

    /// Takes linear time.
    fn add(self, other: Self) -> Zeckendorf {
        Zeckendorf(sum(&self.0, &other.0))
    }
}

impl Mul for &Zeckendorf {
    type Output = Zeckendorf;

    /// Takes O(M(n) log n) time.
    fn mul(self, other: Self) -> Zeckendorf {
        Zeckendorf::of(&(self.value() * other.value()))
    }
}

fn canonical(digits: &Digits) -> Digits {
    Digits::from_words(without_adjacent_ones(digits.words().to_vec()))
}

/// The sum of two strings that have no adjacent ones.
fn sum(a: &Digits, b: &Digits) -> Digits {
    // Each digit of the sum is split into its two bits. A spare word lies below, and another above.
    let length = a.words().len().max(b.words().len()) as u64;
    let plane = |bit: fn(u64, u64) -> u64| -> Vec<u64> {
        [0].into_iter().chain((0..=length).map(|index| bit(a.word(index), b.word(index)))).collect()
    };
    let mut words = without_twos(plane(|a, b| a ^ b), plane(|a, b| a & b));
    // The two spare places that can be set are worth F(1) = F(2) and F(0) = 0. Only the rule 0d0x sets the
    // first, and that leaves the place of F(2) empty.
    let spare = words.remove(0);
    words[0] |= spare >> 63;
    Digits::from_words(without_adjacent_ones(words))
}
