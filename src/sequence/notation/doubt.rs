//! The spellings that have two readings.

use super::{Certainty, Reader};

/// A line is read once for each set of these that it has. Those in the set take their second reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    Denominator,
    Exponent,
    Remainder,
    Modulus,
    Congruence,
    Loop,
    Braces,
    SquareBrackets,
    AllDivisors,
    ConstantInBrackets,
    Words,
    Totient,
    PrimeCount,
    FirstPosition,
    FirstColumn,
    Direction,
    /// The entry of this number comes from a copy of the OEIS that has no offsets.
    Offset(u32),
}

impl Doubt {
    /// The two readings, unless the first is the rule.
    pub fn readings(self) -> Option<&'static str> {
        Some(match self {
            Self::Denominator => "in x/yz the last factor may stand above the line, or below it",
            Self::Exponent => "in x^yz the last factor may belong to the product, or to the exponent",
            Self::Remainder => "in x + y mod m the remainder may be that of y, or that of the sum",
            Self::Modulus => "in x mod m + y the modulus may be m, or the sum",
            Self::Congruence => "x = y mod m may be a congruence, or an equation with a remainder",
            Self::Loop => "the sum or product may end at the last use of its variable, or go on",
            Self::Braces => "the braces may be brackets, or the fractional part",
            Self::Totient => "phi(…) may be Euler's totient, or a multiple of the golden ratio",
            Self::PrimeCount => "pi(…) may count primes, or be a multiple of 3.14…",
            Self::FirstPosition => "positions may be the indices of that sequence, or count from 1",
            Self::FirstColumn => "the columns may start with the rows, or at another index",
            Self::Direction => "the antidiagonals may rise, or fall",
            Self::Offset(_) => {
                "the copy of the OEIS has no offsets, so another entry may start at 1, or at 0"
            }
            Self::ConstantInBrackets => {
                "the square brackets around a constant may be its floor, or only group it"
            }
            Self::Words => "the words may apply to the first term after them, or to the whole sum",
            Self::SquareBrackets | Self::AllDivisors => return None,
        })
    }
}

impl Reader<'_> {
    /// Whether this reading takes the second way at `doubt`.
    pub fn doubt(&mut self, doubt: Doubt) -> bool {
        self.doubts.extend((!self.doubts.contains(&doubt)).then_some(doubt));
        self.lower(Certainty::Usual);
        self.choices.contains(&doubt)
    }
}
