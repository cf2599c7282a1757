//! Naive versions that the fast ones must match.

pub mod digraph;
pub mod games;
pub mod numeration;
pub mod oeis;
pub mod precision;
pub mod reals;
pub mod zeckendorf;
