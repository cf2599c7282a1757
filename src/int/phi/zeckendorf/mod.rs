//! Conversion between numbers and Zeckendorf digits, which are packed 64 to a word, least significant first.
//!
//! Both directions rest on one identity: appending s zeros to the digits of m gives
//!
//! > S(m) = m·F(s + 1) + G(m)·F(s).
//!
//! `word` converts one word in machine arithmetic, and `short` a few dozen words in quadratic time. `encode` and
//! `decode` split longer digits in halves, as a `tree` with short leaves, in O(M(n) log n) time.
//!
//! Encoding has to find the value m of the digits above the last s. As G(m) − m/φ lies in (−0.39, 0.62), S(m)/φ^s
//! lies in (m − 0.18, m + 0.28), and m is the one with S(m) ≤ n < S(m + 1). So if q is n/φ^s to within 0.06, then
//! ⌊q + 1/4⌋ is m or m + 1. The sign of the exact remainder tells which.

mod count;
mod decode;
mod encode;
mod rewrite;
mod short;
mod tree;
mod word;

pub(crate) use count::representations;
pub(crate) use decode::decode;
pub(crate) use encode::encode;
pub(crate) use rewrite::{without_adjacent_ones, without_twos};
