//! `zeckon cf`.

use zeckon::continued_fraction::ContinuedFraction;
use zeckon::real::Real;

use super::beatty::warn_of_shared_digits;
use super::zeck::forms::Separated;
use crate::failure::{Failure, Result};
use crate::input::Arg;
use crate::output::json::Each;
use crate::session::Session;

/// How many terms or convergents are given of a number that has no last one.
const DEFAULT_COUNT: usize = 20;

#[derive(clap::Args)]
#[command(
    after_help = "A rational is given in full, and a quadratic surd with its period in round brackets. Any other \
                        number is given to 20 terms, each of them proved.\n\n\
                        Examples:\n  zeckon cf 355/113\n  zeckon cf 'sqrt(7)'\n  zeckon cf pi --count 1000\n  \
                        zeckon cf e --count 8 --convergents"
)]
pub struct Args {
    /// A real number: an expression, @FILE, or - for one on each line of stdin
    #[arg(allow_hyphen_values = true)]
    x: Arg,
    /// Give the first N terms, and look for no period
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    count: Option<Arg>,
    /// Give the fractions that the terms lead to, one on each line
    #[arg(long)]
    convergents: bool,
}

pub fn run(args: Args, session: &mut Session) -> Result {
    let count = args.count.map(|count| session.count("--count", &count)).transpose()?;
    let count = count.map(|count| usize::try_from(count).unwrap_or(usize::MAX));
    if count == Some(0) {
        return Err(Failure::usage("--count must be at least 1"));
    }
    session.each(&args.x, |session, x| {
        let x = x.real()?.simplified()?;
        let expansion = match count {
            Some(count) => ContinuedFraction::first(&x, count)?,
            None if args.convergents && !x.is_ratio() => ContinuedFraction::first(&x, DEFAULT_COUNT)?,
            None => whole_or_first(&x)?,
        };
        warn_of_shared_digits(session, &x);
        session.verify(|| expansion.verify(&x))?;
        if args.convergents {
            return convergents(&expansion, session);
        }
        session.answer(&expansion, &[("terms", &expansion.terms()), ("period", &expansion.period())])
    })
}

fn whole_or_first(x: &Real) -> Result<ContinuedFraction> {
    ContinuedFraction::whole_or_first(x, DEFAULT_COUNT).map_err(|error| {
        let is_long_period = error.kind() == zeckon::ErrorKind::Limit && error.settings().is_empty();
        let failure = Failure::from(error);
        if is_long_period { failure.hint("--count N gives the first N terms") } else { failure }
    })
}

fn convergents(expansion: &ContinuedFraction, session: &mut Session) -> Result {
    let (terms, all) = (expansion.terms(), expansion.convergents()?);
    session.verify(|| Ok(expansion.verify_convergents(all.clone())))?;
    let separator = if session.is_batch() { " " } else { "\n" };
    session.answer(
        Separated(separator, || all.clone()),
        &[("terms", &terms), ("period", &expansion.period()), ("convergents", &Each(|| all.clone()))],
    )
}
