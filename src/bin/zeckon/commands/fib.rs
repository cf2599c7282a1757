//! `zeckon fib` and `zeckon lucas`.

use zeckon::Int;
pub use zeckon::fibonacci::Sequence;

use crate::failure::Result;
use crate::input::Arg;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// The index, of either sign; with --inverse, the number to look for
    #[arg(allow_hyphen_values = true)]
    n: Arg,
    /// Give the remainder modulo M, for an index of any size
    #[arg(long = "mod", value_name = "M", allow_hyphen_values = true)]
    modulus: Option<Arg>,
    /// Give the index of the largest term that is at most N, and whether that term is N
    #[arg(long, conflicts_with = "modulus")]
    inverse: bool,
    /// Give only the first K digits and the number of digits, for an index of any size
    #[arg(long, value_name = "K", conflicts_with_all = ["modulus", "inverse"], allow_hyphen_values = true)]
    leading: Option<Arg>,
}

pub fn run(sequence: Sequence, args: Args, session: &mut Session) -> Result {
    let modulus = args.modulus.map(|modulus| session.int(&modulus)).transpose()?;
    let count = args.leading.map(|count| session.count("--leading", &count)).transpose()?;
    session.each(&args.n, |session, n| {
        let n = n.int()?;
        match &modulus {
            _ if args.inverse => inverse(sequence, &n, session),
            Some(modulus) => residue(sequence, &n, modulus, session),
            None => match count {
                Some(count) => leading(sequence, &n, count, session),
                None => term(sequence, &n, session),
            },
        }
    })
}

fn term(sequence: Sequence, index: &Int, session: &mut Session) -> Result {
    let value = sequence.term(index)?;
    session.verify(|| sequence.verify_term(i64::try_from(index)?, &value))?;
    session.integer(&value)
}

fn leading(sequence: Sequence, index: &Int, count: u64, session: &mut Session) -> Result {
    let (leading, digits) = sequence.leading(index, count)?;
    if session.verifying() {
        session.warn("--verify has no second route to leading digits");
    }
    let dots = if digits > Int::from(count) { "..." } else { "" };
    let unit = if digits == 1 { "digit" } else { "digits" };
    session.answer(
        format_args!("{leading}{dots} ({digits} {unit})"),
        &[("leading", &leading), ("digits", &digits)],
    )
}

fn residue(sequence: Sequence, index: &Int, modulus: &Int, session: &mut Session) -> Result {
    let value = sequence.residue(index, modulus)?;
    session.verify(|| sequence.verify_residue(index, modulus, &value))?;
    session.integer(&value)
}

fn inverse(sequence: Sequence, n: &Int, session: &mut Session) -> Result {
    let found = sequence.inverse(n)?;
    session.verify(|| sequence.verify_inverse(n, found))?;
    let letter = match sequence {
        Sequence::Fibonacci => 'F',
        Sequence::Lucas => 'L',
    };
    let (index, exact) = (found.index, found.exact);
    let remark = if exact { "equal to" } else { "above" };
    session
        .answer(format_args!("{index} ({remark} {letter}({index}))"), &[("index", &index), ("exact", &exact)])
}
