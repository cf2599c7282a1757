//! `zeckon precision`.

mod arguments;
mod binet;
mod explain;
mod failures;
mod needed;
mod plot;
mod readings;
mod shift;
mod sweep;

use std::io::Write;

use zeckon::Verified;
use zeckon::precision::{self, Stopped};

use crate::failure::{Failure, Result, Status};
use crate::output::json::{self, Field, Fields, Number, Plain};
use crate::session::Session;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  zeckon precision first phi --float f64\n  zeckon precision first '(int)(log(n)/log(10))'"
)]
pub struct Args {
    #[command(subcommand)]
    question: Question,
}

#[derive(clap::Subcommand)]
enum Question {
    /// The first n that comes out wrong, and why
    #[command(
        after_help = "Examples:\n  zeckon precision first phi --float f32\n  zeckon precision first 'sqrt(2)' --constant 1.41421356\n  zeckon precision first 'floor(n*phi + 1e-6)' --exact 'A(n)'"
    )]
    First(failures::First),
    /// How many n in a range come out wrong
    #[command(after_help = "Example:\n  zeckon precision count phi --float f64 --to 10^12")]
    Count(failures::Range),
    /// The n in a range that come out wrong, one a line
    #[command(after_help = "Example:\n  zeckon precision list phi --float f64 --to 10^9")]
    List(failures::Range),
    /// The fewest bits, the fewest decimals and the shortest constant that get every n up to a bound right
    #[command(after_help = "Example:\n  zeckon precision needed phi --to 10^18")]
    Needed(needed::Args),
    /// The first wrong n at each precision, as CSV and as a plot
    #[command(after_help = "Example:\n  zeckon precision sweep phi --bits 8..256 --plot phi.svg")]
    Sweep(sweep::Args),
    /// The least multiplier m and shift s with (n*m) >> s = floor(n*ALPHA) over a range
    #[command(after_help = "Example:\n  zeckon precision shift 1/10 --to 2^32-1")]
    Shift(shift::Args),
    /// The first n at which round(phi^n/sqrt(5)) is not the Fibonacci number F(n)
    #[command(after_help = "Example:\n  zeckon precision binet --float f64")]
    Binet(arguments::Float),
}

pub fn run(args: Args, session: &mut Session) -> Result {
    match args.question {
        Question::First(args) => failures::first(&args, session),
        Question::Count(args) => failures::count(&args, session),
        Question::List(args) => failures::list(&args, session),
        Question::Needed(args) => needed::run(&args, session),
        Question::Sweep(args) => sweep::run(&args, session),
        Question::Shift(args) => shift::run(&args, session),
        Question::Binet(float) => binet::run(&float, session),
    }
}

/// Lends the JSON fields `n`, `exact` and `computed` of a failure. They are all null if there is none.
fn with_fields<T>(
    failure: Option<&precision::Failure>,
    lend: impl FnOnce([(&str, &dyn Field); 3]) -> T,
) -> T {
    match failure {
        Some(precision::Failure { n, exact, computed, .. }) => {
            lend([("n", &Number(n)), ("exact", &Number(exact)), ("computed", &Plain(computed))])
        }
        None => lend([("n", &()), ("exact", &()), ("computed", &())]),
    }
}

/// A failure as a nested JSON object.
#[derive(serde::Serialize)]
struct FailureFields<'a> {
    n: &'a zeckon::Int,
    exact: &'a zeckon::Int,
    computed: Plain<&'a precision::Computed>,
}

impl<'a> FailureFields<'a> {
    fn new(failure: &'a precision::Failure) -> Self {
        Self { n: &failure.n, exact: &failure.exact, computed: Plain(&failure.computed) }
    }
}

/// As [`Session::verify`], with a warning if the check covered only a part of the range.
fn verify(session: &Session, check: impl FnOnce() -> zeckon::Result<Verified>) -> Result {
    let warning =
        "the range is too long to scan, so --verify has no independent check of the n in the middle of it";
    session.verify_or_warn(warning, check)
}

/// Prints the answer for the part of a range that was searched, even after a timeout, and makes the exit code 3.
fn partial_answer(session: &mut Session, text: &str, fields: &Fields, stopped: Stopped) -> Result {
    let (checked_to, is_json) = (Number(&stopped.checked_to), session.json());
    let fields: Vec<_> = fields.iter().copied().chain([("checked_to", &checked_to as &dyn Field)]).collect();
    session.raise(Status::PastLimit);
    session.print(|out| {
        out.line(|out| if is_json { json::write_object(out, &fields) } else { write!(out, "{text}") })
    })?;
    session.warn_about(&Failure::from(stopped.into_error()));
    Ok(())
}
