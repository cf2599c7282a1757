//! `zeckon beatty`.

use std::sync::Once;

use zeckon::Int;
use zeckon::beatty::{self, Location, Partition};
use zeckon::real::Real;

use crate::failure::Result;
use crate::input::Arg;
use crate::output::json::{Number, Plain};
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  zeckon beatty term 'sqrt(2)' 10\n  zeckon beatty sum phi 10^1000")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// The term floor(N*ALPHA)
    #[command(
        after_help = "Examples:\n  zeckon beatty term pi 10^50\n  zeckon beatty term phi 10 --shift 1/2"
    )]
    Term {
        #[command(flatten)]
        query: Query,
        /// Give floor(N*ALPHA + BETA)
        #[arg(long, value_name = "BETA", allow_hyphen_values = true)]
        shift: Option<Arg>,
    },
    /// The index of N in the sequence or else in its complement, for an irrational ALPHA above 1
    #[command(after_help = "Example:\n  zeckon beatty locate 'sqrt(2)' 10")]
    Locate(Query),
    /// The number whose sequence holds the other positive integers, for an irrational ALPHA above 1
    #[command(after_help = "Example:\n  zeckon beatty complement 'sqrt(2)'")]
    Complement {
        /// A real number, such as phi or sqrt(2)
        #[arg(allow_hyphen_values = true)]
        alpha: Arg,
    },
    /// The sum of terms 1 to N
    #[command(after_help = "Example:\n  zeckon beatty sum 'sqrt(2)' 10^100")]
    Sum(Query),
}

#[derive(clap::Args)]
struct Query {
    /// A real number, such as phi or sqrt(2); a lone - reads ALPHA and N from each line of stdin
    #[arg(allow_hyphen_values = true)]
    alpha: Arg,
    /// An integer
    #[arg(allow_hyphen_values = true)]
    n: Option<Arg>,
}

pub fn run(args: Args, session: &mut Session) -> Result {
    match args.command {
        Command::Term { query, shift } => {
            let shift = shift.map(|shift| session.real(&shift).map_err(|f| f.at("--shift"))).transpose()?;
            query.each(session, Ok, |session, alpha, n| term(session, alpha, shift.as_ref(), n))
        }
        Command::Locate(query) => query.each(session, Partition::new, locate),
        Command::Complement { alpha } => {
            session.each(&alpha, |session, alpha| complement(session, &Partition::new(alpha.real()?)?))
        }
        Command::Sum(query) => query.each(session, Ok, sum),
    }
}

impl Query {
    /// Runs `answer` on each N, with what `prepare` makes of ALPHA.
    fn each<T: Sync>(
        &self,
        session: &mut Session,
        prepare: fn(Real) -> zeckon::Result<T>,
        answer: impl Fn(&mut Session, &T, &Int) -> Result + Sync,
    ) -> Result {
        if let (Arg::Text(_) | Arg::File(_), Some(n)) = (&self.alpha, &self.n) {
            // One alpha for a whole batch keeps the digits that it has computed.
            let alpha = prepare(session.real(&self.alpha)?)?;
            return session.each(n, |session, n| answer(session, &alpha, &n.int()?));
        }
        session.each_pair(&self.alpha, self.n.as_ref(), |session, alpha, n| {
            answer(session, &prepare(alpha.real()?)?, &n.int()?)
        })
    }
}

/// Says once that `--verify` has no second source for the digits of a number that is not rational or quadratic.
pub fn warn_of_shared_digits(session: &Session, x: &Real) {
    static WARNED: Once = Once::new();
    if session.verifying() && x.surd_parts().is_none() {
        WARNED.call_once(|| {
            session.warn(
                "--verify checks the answer, but has no second route to the digits of this real number",
            );
        });
    }
}

fn term(session: &mut Session, alpha: &Real, shift: Option<&Real>, n: &Int) -> Result {
    let value = match shift {
        Some(shift) => beatty::shifted_term(alpha, shift, n)?,
        None => beatty::term(alpha, n)?,
    };
    shift.into_iter().chain([alpha]).for_each(|x| warn_of_shared_digits(session, x));
    session.verify(|| beatty::verify_term(alpha, shift, n, &value))?;
    session.integer(&value)
}

fn locate(session: &mut Session, partition: &Partition, number: &Int) -> Result {
    let location = partition.locate(number)?;
    warn_of_shared_digits(session, partition.alpha());
    session.verify(|| partition.verify_location(number, &location))?;
    let Location { member, index, .. } = location;
    let sequence = if member { "the sequence" } else { "the complement" };
    session.answer(
        format_args!("term {index} of {sequence}"),
        &[("member", &member), ("index", &Number(&index))],
    )
}

fn complement(session: &mut Session, partition: &Partition) -> Result {
    let beta = partition.complement();
    beta.check()?;
    warn_of_shared_digits(session, partition.alpha());
    session.verify(|| partition.verify_complement(beta))?;
    let Some(proved_to) = partition.proved_to() else { return session.value(beta) };
    session.warn(format_args!(
        "alpha is not known to be irrational; the sequences are proved complementary up to {proved_to}"
    ));
    session.answer(beta, &[("value", &Plain(beta)), ("proved_to", proved_to)])
}

fn sum(session: &mut Session, alpha: &Real, n: &Int) -> Result {
    let total = beatty::sum(alpha, n)?;
    warn_of_shared_digits(session, alpha);
    session.verify(|| beatty::verify_sum(alpha, n, &total))?;
    session.integer(&total)
}
