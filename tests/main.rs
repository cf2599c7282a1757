//! The tests of the public library and of the program. They are one program, so that they are linked once.

#[cfg(feature = "cli")]
mod cli;
mod common;
mod digraph;
mod engine;
mod fractions;
mod games;
mod language;
mod numerations;
mod oeis;
mod precision;
mod proofs;
mod reals;
mod reference;
