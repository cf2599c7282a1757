//! The language of expressions and programs.

mod expressions;
mod listings;
mod loops;
mod notations;
mod programs;
