//! The negaFibonacci form.
//!
//! If n is the sum of some F(−k), the sum of the same φ^−k is nφ plus an integer, and it is below 1 when no two
//! k are neighbours. So the digits of n, read backwards, are the base-φ digits of the fractional part of nφ.

use std::str::FromStr;

use super::digits::Digits;
use super::powers::{self, Sum};
use crate::{Error, Int, Result};

/// An integer of either sign as its one sum of F(−1), F(−2), … = 1, −1, 2, −3, 5, … with no two neighbours.
///
/// ```
/// # use zeckon::{Int, numeration::Nega};
/// assert_eq!(Nega::encode(&Int::from(-11))?.to_string(), "101000");
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Nega(pub(super) Digits);

super::plain_digits!(Nega);

impl Nega {
    /// The form of `n`.
    ///
    /// # Errors
    /// None at present: every integer has a form. The signature is that of the other systems.
    pub fn encode(n: &Int) -> Result<Self> {
        let (digits, places) = powers::expand_fraction(n.clone())?;
        Ok(Self(digits.reversed(places)))
    }

    /// The number.
    pub fn value(&self) -> Int {
        weigh(&self.0)
    }

    /// The index k < 0 of each term F(k), in the order of the digits.
    pub fn indices(&self) -> impl Iterator<Item = i64> + '_ {
        self.0.ones().rev().map(|place| -1 - place as i64)
    }
}

fn weigh(digits: &Digits) -> Int {
    Sum::of(&digits.reversed(digits.len()), digits.len()).a()
}

impl FromStr for Nega {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (digits, count) = Digits::parse(text)?;
        digits.refuse_adjacent_ones(count, text, "negaFibonacci").map(|()| Self(digits))
    }
}
