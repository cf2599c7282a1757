//! The shape of the tree that both conversions walk, one level at a time.
//!
//! All the nodes of a level share its constants. Only one level holds their transforms at any time.

use super::short::MOST_WORDS;
use crate::int::limbs::{Factor, Radix, Ring};
use crate::int::parallel;

/// The words from which a conversion uses threads.
const PARALLEL_FROM: usize = 1 << 9;

/// The words in a node from which the nodes take turns. Each then fills all threads, and only one holds buffers.
const IN_TURN_FROM: usize = 1 << 17;

/// The words in a node from which two nodes are too few to pay for the memory of stored transforms.
const UNSTORED_FROM: usize = 1 << 21;

/// A complete binary tree. A node at height h has `leaf`·2^h words, of which those past the last are zero.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Tree {
    pub leaf: usize,
    pub height: u32,
}

impl Tree {
    /// The lowest tree for at least so many words. It has under 3% more.
    pub fn new(words: usize) -> Self {
        let height = words.div_ceil(MOST_WORDS).next_power_of_two().ilog2();
        Self { leaf: words.div_ceil(1 << height), height }
    }

    pub fn words(self, height: u32) -> usize {
        self.leaf << height
    }

    /// The digits in a node.
    pub fn digits(self, height: u32) -> u64 {
        64 * self.words(height) as u64
    }

    pub fn is_parallel(self) -> bool {
        self.words(self.height) >= PARALLEL_FROM
    }

    /// Maps the `nodes` of one level.
    pub fn map<I: Send, T: Send>(
        self,
        height: u32,
        nodes: impl IntoIterator<Item = I>,
        work: impl Fn(I) -> T + Send + Sync,
    ) -> Vec<T> {
        parallel::map(self.is_parallel() && self.words(height) < IN_TURN_FROM, nodes, work)
    }

    /// A constant of the level at `height`, with its transform if that will be used often enough.
    pub fn constant<'a, R: Radix>(self, height: u32, ring: Ring, value: Factor<'a, R>) -> Factor<'a, R> {
        let least_depth = if self.words(height) < UNSTORED_FROM { 1 } else { 2 };
        if self.height - height >= least_depth { ring.prepare(value) } else { value }
    }
}
