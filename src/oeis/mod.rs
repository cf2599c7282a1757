//! Tables of integer sequences, in the forms of the On-Line Encyclopedia of Integer Sequences (oeis.org).
//!
//! A [`Sequence`](crate::sequence::Sequence) is an entry of the [`catalogue`] or a program. A [`Table`] writes a range
//! of it, [`Submission`] and [`check`] compare terms with it, and [`identify`], [`beatty_fits`] and [`guess_programs`]
//! find it from some of its [`Terms`]. An [`Audit`] checks each line of a [`Record`], which is a whole entry.

mod audit;
mod bfile;
mod check;
mod compare;
mod copy;
mod fault;
mod folder;
mod identify;
mod page;
mod record;
mod submission;
mod table;
mod terms;

pub use audit::{Audit, Finding, Verdict};
pub use bfile::{Reader, Row};
pub use check::{Report, Wrong, check};
pub use compare::Absence;
pub use copy::with_copy;
pub use fault::{Fault, FaultKind};
pub use folder::entry_files;
pub use identify::{Fit, Guess, GuessKind, Match, beatty_fits, beatty_slopes, guess_programs, identify};
pub use record::Record;
pub use submission::{CheckOptions, Submission};
pub use table::{Format, LONG_TERM_DIGITS, Piece, Table, Verification};
pub use terms::Terms;

pub use crate::catalogue::{Entry, catalogue};
