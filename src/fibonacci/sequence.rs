//! The two sequences as values, and the checks of their terms by an independent route.

use super::modular::{check_size, fold_bits};
use super::{Inverse, fib, fib_mod, inverse, lucas, lucas_inverse, lucas_mod};
use crate::int::Modulus;
use crate::{Int, Result};

/// A whole term is checked modulo this prime. A wrong one passes once in 2^89 times.
const PRIME: u128 = (1 << 89) - 1;

/// The Fibonacci or the Lucas numbers, for a caller that offers both.
///
/// The `verify` methods check an answer by powers of φ, with none of the doubling formulas that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sequence {
    /// 0, 1, 1, 2, 3, 5, …
    Fibonacci,
    /// 2, 1, 3, 4, 7, 11, …
    Lucas,
}

/// An index whose term is within the limit on digits, and so fits a word.
fn short_index(index: &Int) -> Result<i64> {
    super::check_index(index.approx())?;
    i64::try_from(index)
}

impl Sequence {
    /// [`fib`] or [`lucas`], for an index of any size.
    ///
    /// # Errors
    /// As those functions.
    pub fn term(self, index: &Int) -> Result<Int> {
        let index = short_index(index)?;
        match self {
            Self::Fibonacci => fib(index),
            Self::Lucas => lucas(index),
        }
    }

    /// As [`Self::term`], for a caller that will read the bits of the answer and not print it.
    #[cfg(feature = "python")]
    pub(crate) fn term_for_bits(self, index: &Int) -> Result<Int> {
        let index = short_index(index)?;
        let (k, is_lucas) = (index.unsigned_abs(), self == Self::Lucas);
        let value = crate::int::phi::fibonacci::for_bits(k, is_lucas);
        Ok(if index < 0 && (k % 2 == 1) == is_lucas { -value } else { value })
    }

    /// [`fib_mod`] or [`lucas_mod`].
    ///
    /// # Errors
    /// As those functions.
    pub fn residue(self, index: &Int, modulus: &Int) -> Result<Int> {
        match self {
            Self::Fibonacci => fib_mod(index, modulus),
            Self::Lucas => lucas_mod(index, modulus),
        }
    }

    /// [`inverse`] or [`lucas_inverse`].
    ///
    /// # Errors
    /// As those functions.
    pub fn inverse(self, n: &Int) -> Result<Inverse> {
        match self {
            Self::Fibonacci => inverse(n),
            Self::Lucas => lucas_inverse(n),
        }
    }

    /// Whether `value` is congruent to the term at `index` modulo a prime of 89 bits. Takes linear time.
    ///
    /// # Errors
    /// If the work is cancelled.
    pub fn verify_term(self, index: i64, value: &Int) -> Result<bool> {
        let prime = PRIME.into();
        self.verify_residue(&index.into(), &prime, &value.floor_mod(&prime))
    }

    /// Whether `value` is the residue of the term at `index`. Takes three products for each bit of the index.
    ///
    /// # Errors
    /// As [`fib_mod`].
    pub fn verify_residue(self, index: &Int, modulus: &Int, value: &Int) -> Result<bool> {
        check_size(index, modulus)?;
        let prepared = Modulus::new(modulus);
        // φ^k = F(k − 1) + F(k)·φ, and a step squares it and may multiply by φ or 1/φ.
        let (before, f) = fold_bits(index, modulus, (Int::from(1), Int::ZERO), |(before, f), bit| {
            let squared = [before.square() + f.square(), (before * 2 + &f) * f];
            let [before, f] = squared.map(|part| prepared.reduce(&part));
            match (bit, index.is_negative()) {
                (false, _) => (before, f),
                (true, false) => (f.clone(), f + before),
                (true, true) => (f - &before, before),
            }
        })?;
        let term = match self {
            Self::Fibonacci => f,
            Self::Lucas => before * 2 + f,
        };
        Ok(prepared.reduce(&term) == *value)
    }

    /// Whether `found` is the place of `n`, by computing and checking the terms on both sides of it.
    ///
    /// # Errors
    /// If those terms would pass the limit on digits.
    pub fn verify_inverse(self, n: &Int, found: Inverse) -> Result<bool> {
        let index = i64::try_from(found.index).unwrap_or(i64::MAX);
        let term = self.term(&index.into())?;
        // The Lucas numbers start 2, 1, 3, so in order of size they are L(1), L(0), L(2).
        let above = match (self, index) {
            (Self::Lucas, 0) => 2,
            (Self::Lucas, 1) => 0,
            (Self::Fibonacci | Self::Lucas, _) => index + 1,
        };
        let next = self.term(&above.into())?;
        let between = term <= *n && *n < next && found.exact == (term == *n);
        Ok(between && self.verify_term(index, &term)? && self.verify_term(above, &next)?)
    }
}
