//! The commands. Each has a file or a folder with its arguments and a `run`.

mod automaton;
mod beatty;
mod board;
mod cf;
mod eval;
mod fib;
mod game;
mod judge;
mod kernel;
mod manual;
mod nim;
mod oeis;
mod ostrowski;
mod precision;
mod prove;
mod recurrence;
mod repl;
mod rules;
mod run;
mod table;
mod wythoff;
mod zeck;

use crate::failure::Result;
use crate::session::Session;

// Building the arguments of every command would be most of a small query's work, so that is deferred.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// The exact value of an expression
    ///
    /// A rational prints as 7/2. Any other number prints to 30 places, followed by "...".
    ///
    /// Numbers are written 123, 1_000, 0xff, 1e100 or 1.618, and phi, pi and e. The operators are + - * /,
    /// // (floor division), %, ^ or **, and !. The functions are floor, ceil, round, abs, sqrt, isqrt, root(x, k),
    /// F(n) and L(n) (Fibonacci and Lucas), A(n) and B(n) (Wythoff), and weight(n) (count of Zeckendorf terms).
    ///
    /// Any program in PARI/GP's syntax may stand here, and the manual lists the other functions.
    Eval(eval::Args),
    /// Run a PARI/GP program on exact numbers
    Run(run::Args),
    /// A prompt for expressions and programs, which keeps definitions
    ///
    /// ?NAME describes a function. Ctrl-C stops the line that is running, and Ctrl-D or quit ends the program. The
    /// history is kept in the file that ZECKON_HISTORY names, or else in ~/.zeckon_history.
    #[command(after_help = "Examples:\n  zeckon repl\n  zeckon repl < lines.gp")]
    Repl,
    /// The Fibonacci number F(N), with F(1) = F(2) = 1
    #[command(
        after_help = "Examples:\n  zeckon fib 100\n  zeckon fib 10^100 --mod 10^9+7\n  zeckon fib 100 --inverse"
    )]
    Fib(fib::Args),
    /// The Lucas number L(N), with L(0) = 2 and L(1) = 1
    #[command(after_help = "Examples:\n  zeckon lucas 10\n  zeckon lucas -10^100 --mod 1000")]
    Lucas(fib::Args),
    /// Zeckendorf forms and the other Fibonacci numerations
    #[command(visible_alias = "zeckendorf")]
    Zeck(zeck::Args),
    /// Ostrowski digits, in the numeration of any real number
    Ostrowski(ostrowski::Args),
    /// Who wins Fibonacci Nim, and the smallest winning move
    ///
    /// There is one pile. A move takes at least one counter and at most twice what the move before it took. The
    /// first move may not take the whole pile, and the player who takes the last counter wins.
    Nim(nim::Args),
    /// Wythoff's game: its losing pairs, winning moves, array and board
    ///
    /// There are two piles. A move takes any number of counters from one, or the same number from both, and the
    /// player who takes the last counter wins.
    Wythoff(wythoff::Args),
    /// Who wins a sum of games, and every winning move
    Game(game::Args),
    /// Solve a game from its rules, with a proof
    ///
    /// A RULE is a list of the amounts that a move may take from one, two or three piles, in which k is any integer
    /// from 1. Or it is a program that defines move, whose arguments are the piles before and then after. A player with
    /// no move loses.
    Rules(rules::Args),
    /// The continued fraction of a real number, or its convergents
    Cf(cf::Args),
    /// The terms, complement and sums of floor(n*alpha)
    Beatty(beatty::Args),
    /// The b-file of an OEIS sequence, a formula or a program
    Table(table::Args),
    /// Check a b-file, audit an entry, or identify some terms
    Oeis(oeis::Args),
    /// The least linear recurrence, generating function and closed form
    Recurrence(recurrence::Args),
    /// Prove a statement, or find its least counterexample
    Prove(prove::Args),
    /// The minimal automaton of a statement
    Automaton(automaton::Args),
    /// Exactly where floating point gets a formula wrong
    Precision(precision::Args),
    /// Kernels, and optimal independent and dominating sets, of graphs
    ///
    /// An arc u -> v is a move from u to v. A kernel has no arc inside it, and every other vertex has an arc into it.
    Kernel(kernel::Args),
    /// Solve an online judge's problem, from stdin to stdout
    Judge(judge::Args),
    /// Completions for a shell
    Completions(manual::Completions),
    /// The manual page, in roff
    #[command(after_help = "Example:\n  zeckon man | man -l -")]
    Man,
}

impl Command {
    /// Whether the command applies `--timeout` itself, to a part of its work. Otherwise it limits the whole run.
    pub fn has_own_timeout(&self) -> bool {
        matches!(self, Self::Repl) || matches!(self, Self::Kernel(args) if args.has_own_timeout())
    }

    /// The numeration that `--numeration` names for its automata.
    pub fn numeration(&self) -> Result<Option<zeckon::proof::DigitSystem>> {
        match self {
            Self::Prove(prove::Args { numeration, .. })
            | Self::Automaton(automaton::Args { numeration, .. }) => numeration.read(),
            _ => Ok(None),
        }
    }

    pub fn run(self, session: &mut Session) -> Result {
        match self {
            Self::Eval(args) => eval::run(args, session),
            Self::Fib(args) => fib::run(fib::Sequence::Fibonacci, args, session),
            Self::Lucas(args) => fib::run(fib::Sequence::Lucas, args, session),
            Self::Zeck(args) => zeck::run(args, session),
            Self::Nim(args) => nim::run(args, session),
            Self::Rules(args) => rules::run(args, session),
            Self::Wythoff(args) => wythoff::run(args, session),
            Self::Beatty(args) => beatty::run(args, session),
            Self::Table(args) => table::run(args, session),
            Self::Oeis(args) => oeis::run(args, session),
            Self::Precision(args) => precision::run(args, session),
            Self::Kernel(args) => kernel::run(args, session),
            Self::Run(args) => run::run(args, session),
            Self::Cf(args) => cf::run(args, session),
            Self::Ostrowski(args) => ostrowski::run(args, session),
            Self::Game(args) => game::run(args, session),
            Self::Recurrence(args) => recurrence::run(&args, session),
            Self::Prove(args) => prove::run(args, session),
            Self::Automaton(args) => automaton::run(args, session),
            Self::Repl => repl::run(session),
            Self::Judge(args) => judge::run(args, session),
            Self::Completions(args) => manual::completions(&args, session),
            Self::Man => manual::man(session),
        }
    }
}
