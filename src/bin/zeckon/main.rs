//! The `zeckon` program. `commands` has a file for each command; the rest is what they share.

mod batch;
mod clock;
mod commands;
mod failure;
mod help;
mod input;
mod memory;
mod options;
mod output;
mod progress;
mod session;
mod settings;
mod stop;
mod usage;

use std::process::ExitCode;

use clap::Parser;

use session::Session;

/// Exact answers, at any size, in the mathematics of the golden ratio
///
/// A number is an expression such as 10^100+1, or @FILE, or - to read one query from each line of stdin.
///
/// Exit codes: 0 answered, 1 a check found a difference, 2 bad usage, bad input or an I/O error, 3 past a limit.
#[derive(Parser)]
#[command(name = "zeckon", version, max_term_width = 100)]
#[command(after_help = "A number is an expression, @FILE, or - for a query on each line of stdin.
Examples:
  zeckon wythoff pair 10^100
  zeckon table 'floor(n*sqrt(2))' --count 1000 -o b001951.txt")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    options: options::Options,
}

fn main() -> ExitCode {
    memory::start();
    let Cli { command, options } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return usage::report(error).into(),
    };
    failure::tell_in_json(options.json);
    let outcome =
        Session::start(&options, &command).and_then(|session| session.run(|session| command.run(session)));
    stop::finished();
    progress::pause();
    outcome.unwrap_or_else(|failure| failure.report()).into()
}
