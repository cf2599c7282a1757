//! Zeckendorf forms. The conversions to and from them, in O(M(n) log n), are in `int::phi::zeckendorf`.

mod arithmetic;

use std::fmt;
use std::str::FromStr;

use super::digits::Digits;
use crate::int::phi::zeckendorf;
use crate::{Error, Int, Result, fibonacci};

/// The index of the Fibonacci number that the last digit stands for.
const LAST_INDEX: u64 = 2;

/// A number as its one sum of Fibonacci numbers of which no two are neighbours.
///
/// It prints and parses as digits, most significant first. The last has weight F(2) = 1, and zero is `0`.
/// Forms are ordered as their values are.
///
/// ```
/// # use zeckon::{Int, numeration::Zeckendorf};
/// let form = Zeckendorf::encode(&Int::from(100))?;
/// assert_eq!(form.to_string(), "1000010100");
/// assert_eq!(form.indices().collect::<Vec<_>>(), [11, 6, 4]);
/// assert_eq!("10100".parse::<Zeckendorf>()?.value(), 11);
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Zeckendorf(pub(super) Digits);

impl Zeckendorf {
    /// The form of `n`. Takes O(M(n) log n) time and O(n) memory for an n-digit number.
    ///
    /// # Errors
    /// If `n < 0`.
    pub fn encode(n: &Int) -> Result<Self> {
        n.require_non_negative("a number in Zeckendorf form")?;
        Ok(Self::of(n))
    }

    /// The form of a number that is known not to be negative.
    fn of(n: &Int) -> Self {
        Self(Digits::from_words(zeckendorf::encode(n)))
    }

    /// The number. Takes O(M(n) log n) time and O(n) memory for n digits.
    pub fn value(&self) -> Int {
        weigh(&self.0)
    }

    /// The sum of the weights of a string of digits, which may have adjacent ones.
    ///
    /// # Errors
    /// If `text` has no digits, or any but 0 and 1.
    pub fn parse_loose(text: &str) -> Result<Int> {
        Ok(weigh(&Digits::parse(text)?.0))
    }

    /// The number of digits as printed, so 1 for zero.
    pub fn length(&self) -> u64 {
        self.0.len().max(1)
    }

    /// The number of terms.
    pub fn weight(&self) -> u64 {
        self.0.weight()
    }

    /// The index k of each term F(k), descending.
    pub fn indices(&self) -> impl DoubleEndedIterator<Item = u64> + '_ {
        self.0.ones().rev().map(|place| place + LAST_INDEX)
    }

    /// The terms, descending. Each is made when it is asked for: together they are quadratic in size.
    pub fn terms(&self) -> impl Iterator<Item = Int> + '_ {
        /// Up to this far, stepping down by subtraction is cheaper than starting afresh.
        const NEAR: u64 = 64;
        let (mut at, mut f, mut next) = (0, Int::ZERO, Int::ZERO);
        self.indices().map(move |index| {
            if (index..=index + NEAR).contains(&at) {
                for _ in index..at {
                    next -= &f;
                    std::mem::swap(&mut f, &mut next);
                }
            } else {
                (f, next) = fibonacci::pair(index);
            }
            at = index;
            f.clone()
        })
    }
}

/// The sum of F(place + 2) over the ones of any digits.
pub(super) fn weigh(digits: &Digits) -> Int {
    zeckendorf::decode(digits.words())
}

impl FromStr for Zeckendorf {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (digits, count) = Digits::parse(text)?;
        digits.refuse_adjacent_ones(count, text, "Zeckendorf").map(|()| Self(digits))
    }
}

impl fmt::Display for Zeckendorf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Zeckendorf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Zeckendorf({self})")
    }
}
