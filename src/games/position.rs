//! A position whose piles are short numbers.

use std::fmt;
use std::ops::Deref;

use crate::{Error, Int, Result};

/// Up to three piles, as a slice. It is displayed as `3_5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    piles: [u32; Self::MOST_PILES],
    count: u8,
}

impl Position {
    /// The most piles in a game.
    pub const MOST_PILES: usize = 3;

    /// The extra vertex in the graph of a misère game, which has no piles. It is displayed as `end`.
    pub const END: Self = Self { piles: [0; Self::MOST_PILES], count: 0 };

    /// The position with the first three of `piles`.
    #[inline]
    pub fn new(piles: impl IntoIterator<Item = u32>) -> Self {
        let mut position = Self::END;
        for (own, pile) in position.piles.iter_mut().zip(piles) {
            (*own, position.count) = (pile, position.count + 1);
        }
        position
    }

    /// The position with these piles.
    ///
    /// # Errors
    /// If a pile is negative, or has over 32 bits.
    pub fn of(piles: &[Int]) -> Result<Self> {
        let short = |pile: &Int| super::table_index(pile, u32::MAX as usize).map(|pile| pile as u32);
        piles.iter().map(short).collect::<Result<Vec<_>>>().map(Self::new)
    }

    /// Each position of `count` piles up to `size`, in dictionary order.
    pub fn all(count: usize, size: u32) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(Self::new(std::iter::repeat_n(0, count))), move |&(mut next)| {
            let place = next.iter().rposition(|&pile| pile < size)?;
            next.piles[place] += 1;
            next.piles[place + 1..].fill(0);
            Some(next)
        })
    }

    /// The piles as long numbers.
    pub fn to_ints(self) -> Vec<Int> {
        self.iter().map(|&pile| pile.into()).collect()
    }

    /// The same piles in ascending order.
    #[must_use]
    pub fn sorted(mut self) -> Self {
        self.piles[..usize::from(self.count)].sort_unstable();
        self
    }

    /// The positions with the same piles in any order, in dictionary order.
    pub fn orders(self) -> Vec<Self> {
        let mut all: Vec<_> = Self::permutations(self.len()).map(|order| self.permuted(order)).collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The orders of `count` places. The first changes nothing.
    pub(crate) fn permutations(count: usize) -> impl Iterator<Item = Self> {
        const ALL: [[u32; 3]; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        ALL.into_iter().take((1..=count).product()).map(move |order| Self::new(order.into_iter().take(count)))
    }

    /// Pile i of the answer is pile `order[i]` of this.
    pub(crate) fn permuted(self, order: Self) -> Self {
        Self::new(order.iter().map(|&place| self[place as usize]))
    }

    pub(crate) fn largest(self) -> u32 {
        self.piles.into_iter().max().unwrap_or(0)
    }

    /// The error for a game that can return to this position.
    pub(crate) fn endless(piles: &[Int]) -> Error {
        Error::domain(format!("the rule allows an endless game from {}", Self::tuple(piles)))
    }

    /// The text `(3, 5)`.
    pub(crate) fn tuple(piles: &[Int]) -> String {
        format!("({})", piles.iter().map(|pile| pile.brief().to_string()).collect::<Vec<_>>().join(", "))
    }
}

impl Deref for Position {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        &self.piles[..usize::from(self.count)]
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, others)) = self.split_first() else { return f.write_str("end") };
        f.write_str(itoa::Buffer::new().format(*first))?;
        others.iter().try_for_each(|&pile| {
            f.write_str("_").and_then(|()| f.write_str(itoa::Buffer::new().format(pile)))
        })
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Position {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
