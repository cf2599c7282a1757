//! `zeckon game`.

use std::fmt::{self, Display, Formatter};
use std::sync::{Mutex, PoisonError};

use zeckon::Int;

use zeckon::games::sum::{Move, Solution, Solver, verify};

use crate::failure::Result;
use crate::input::Arg;
use crate::output::json::Each;
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = "Parts:\n  \
    nim(PILE)       Fibonacci Nim before its first move\n  \
    nim(PILE, CAP)  Fibonacci Nim where at most CAP may be taken\n  \
    wythoff(X, Y)   Wythoff's game\n  \
    heap(N)         A heap of plain Nim\n  \
    rules(\"RULE\", X, ...), symmetric(\"RULE\", X, ...)\n                  A game that `zeckon rules` takes\n\n\
    Examples:\n  zeckon game 'nim(10) + heap(7)'\n  zeckon game 'wythoff(10, 20) + nim(10^5, 8)' --json")]
pub struct Args {
    /// The parts, joined by +, or - for one sum on each line of stdin
    sum: Arg,
}

pub fn run(args: Args, session: &mut Session) -> Result {
    let solver = Mutex::new(Solver::new());
    let solver = || solver.lock().unwrap_or_else(PoisonError::into_inner);
    session.each(&args.sum, |session, sum| {
        let parts = sum.expression(zeckon::rules::parse_sum)?;
        let solution = solver().solve(&parts)?;
        session.verify_or_warn("--verify has no second route for piles of this size", || {
            verify::solution(&mut solver(), &parts, &solution)
        })?;
        let moves = Each(|| solution.moves.iter().map(JsonMove::new));
        session.answer(
            Verdict(&solution),
            &[("winning", &solution.winning), ("grundy", &solution.grundy), ("moves", &moves)],
        )
    })
}

#[derive(serde::Serialize)]
struct JsonMove<'a> {
    part: usize,
    to: &'a [Int],
}

impl<'a> JsonMove<'a> {
    fn new(step: &'a Move) -> Self {
        Self { part: step.part + 1, to: step.to.piles() }
    }
}

struct Verdict<'a>(&'a Solution);

impl Display for Verdict<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(if self.0.winning { "win: move" } else { "lose" })?;
        for (index, step) in self.0.moves.iter().enumerate() {
            write!(f, "{} part {} to {}", if index == 0 { "" } else { ", or" }, step.part + 1, step.to)?;
        }
        self.0.grundy.as_ref().map_or(Ok(()), |value| write!(f, "; grundy {value}"))
    }
}
