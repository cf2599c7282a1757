//! `zeckon oeis`.

pub mod audit;
mod check;
mod identify;

use zeckon::Int;
use zeckon::oeis::{Entry, catalogue};

use crate::failure::Result;
use crate::input::Arg;
use crate::output::json::Plain;
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zeckon oeis list
  zeckon oeis check b000201.txt
  zeckon oeis audit A000201.seq
  zeckon oeis identify 1,3,4,6,8,9,11,12")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// The A-number, offset and definition of each sequence in the catalogue
    #[command(after_help = "Example:\n  zeckon oeis list | grep Wythoff")]
    List,
    Check(check::Args),
    Audit(audit::Args),
    Identify(identify::Args),
}

pub fn run(args: Args, session: &mut Session) -> Result {
    match args.command {
        Command::List => catalogue().iter().try_for_each(|entry| list(entry, session)),
        Command::Check(args) => check::run(&args, session),
        Command::Audit(args) => audit::run(&args, session),
        Command::Identify(args) => identify::run(&args, session),
    }
}

/// The value of `--from`.
fn first_index(from: Option<&Arg>, session: &Session) -> Result<Option<Int>> {
    from.map(|from| session.int(from).map_err(|failure| failure.at("--from"))).transpose()
}

fn list(entry: &Entry, session: &mut Session) -> Result {
    let (offset, definition) = (entry.offset(), definition(entry));
    session.answer(
        format_args!("{entry} {offset:2}  {definition}"),
        &[
            ("id", &Plain(entry)),
            ("offset", &offset),
            ("definition", &definition),
            ("formula", &entry.formula()),
        ],
    )
}

fn definition(entry: &Entry) -> String {
    match entry.formula() {
        Some(formula) => format!("{}: {formula}", entry.name()),
        None => entry.name().to_owned(),
    }
}
