//! `zeckon zeck`.

mod arithmetic;
pub mod forms;

use zeckon::numeration::{BasePhi, Code, Lazy, Lucas, Nega, Operation, Pisot, System, Zeckendorf};

use crate::failure::{Failure, Result};
use crate::input::Arg;
use crate::session::Session;
use arithmetic::Operands;
use forms::{Show, decode, encode};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  zeckon zeck encode 100\n  zeckon zeck decode 1000010100")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Write a number in zeros and ones
    #[command(
        after_help = "Examples:\n  zeckon zeck encode 100\n  zeckon zeck encode 10^30 --show indices\n  \
                            zeckon zeck encode 5 --system phi\n  zeckon zeck encode @number.txt -o digits.txt"
    )]
    Encode(Encode),
    /// The number that zeros and ones stand for
    #[command(
        after_help = "Examples:\n  zeckon zeck decode 1000010100\n  zeckon zeck decode 111 --loose\n  \
                            zeckon zeck decode 1001011 --system code"
    )]
    Decode(Decode),
    /// The sum of two Zeckendorf forms
    #[command(after_help = "Example:\n  zeckon zeck add 10010 1")]
    Add(Operands),
    /// The difference of two Zeckendorf forms, the larger first
    #[command(after_help = "Example:\n  zeckon zeck sub 10100 1")]
    Sub(Operands),
    /// The product of two Zeckendorf forms
    #[command(after_help = "Example:\n  zeckon zeck mul 101 1001")]
    Mul(Operands),
    /// The quotient and the remainder of two Zeckendorf forms
    #[command(after_help = "Example:\n  zeckon zeck div 1000101 101")]
    Div(Operands),
}

#[derive(clap::Args)]
struct Encode {
    /// The number: an expression, @FILE, or - for one on each line of stdin
    #[arg(allow_hyphen_values = true)]
    n: Arg,
    #[arg(long, visible_alias = "numeration", default_value = "zeckendorf", value_parser = system, help = SYSTEMS)]
    system: System,
    /// What to print of the form
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    show: Show,
}

#[derive(clap::Args)]
struct Decode {
    /// The digits, @FILE, or - for a string on each line of stdin
    #[arg(allow_hyphen_values = true)]
    digits: Arg,
    #[arg(long, visible_alias = "numeration", default_value = "zeckendorf", value_parser = system, help = SYSTEMS)]
    system: System,
    /// Add up the weights even if the digits break the system's rules
    #[arg(long)]
    loose: bool,
}

const SYSTEMS: &str = "The numeration:
  zeckendorf   Weights 1, 2, 3, 5, ... from the right, with no 11
  lazy         The same weights, with no 00
  nega         Weights 1, -1, 2, -3, 5, ... with no 11, for integers of either sign
  lucas        Weights 2, 1, 3, 4, 7, ..., taken greedily
  phi          Powers of phi on both sides of a point, with no 11
  code         The Fibonacci code: Zeckendorf digits backwards, then a 1
  tribonacci, narayana, pell, a base, or the coefficients of a recurrence such as 2,2";

fn system(name: &str) -> std::result::Result<System, String> {
    name.parse().map_err(|error: zeckon::Error| format!("{}\n{SYSTEMS}", error.message()))
}

/// Calls a function that is generic in the numeration, with the base as its second argument.
macro_rules! in_system {
    ($system:expr, $function:ident($first:expr, $($rest:expr),*)) => {
        match &$system {
            System::Zeckendorf => $function::<Zeckendorf>($first, &(), $($rest),*),
            System::Lazy => $function::<Lazy>($first, &(), $($rest),*),
            System::Nega => $function::<Nega>($first, &(), $($rest),*),
            System::Lucas => $function::<Lucas>($first, &(), $($rest),*),
            System::Phi => $function::<BasePhi>($first, &(), $($rest),*),
            System::Code => $function::<Code>($first, &(), $($rest),*),
            System::Pisot(base) => $function::<Pisot>($first, base, $($rest),*),
        }
    };
}

pub fn run(args: Args, session: &mut Session) -> Result {
    match args.command {
        Command::Encode(Encode { system: System::Phi, show: Show::Terms, .. }) => {
            Err(Failure::usage("the terms in base phi are not integers")
                .hint("--show indices gives their exponents"))
        }
        Command::Encode(Encode { n, system, show }) => {
            session.each(&n, |session, n| in_system!(system, encode(n, show, session)))
        }
        Command::Decode(Decode { system: System::Code, loose: true, .. }) => {
            Err(Failure::usage("--loose does not apply to a code word, which ends at its first 11"))
        }
        Command::Decode(Decode { digits, system, loose }) => {
            session.each(&digits, |session, digits| in_system!(system, decode(digits, loose, session)))
        }
        Command::Add(operands) => operands.apply(Operation::Add, session),
        Command::Sub(operands) => operands.apply(Operation::Subtract, session),
        Command::Mul(operands) => operands.apply(Operation::Multiply, session),
        Command::Div(operands) => operands.divide(session),
    }
}
