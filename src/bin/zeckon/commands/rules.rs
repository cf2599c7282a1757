//! `zeckon rules`.

use std::io::Write;

use zeckon::Int;
use zeckon::games::{Game, Play, Position, Solution};
use zeckon::rules::{Proof, Rules};

use super::automaton::Export;
use super::board;
use super::prove::Numeration;
use crate::failure::{Failure, Result};
use crate::input::{Arg, Input, Kind};
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zeckon rules losing '(k,0), (k,k), (k,2k)' --symmetric --to 100
  zeckon rules prove '(k,0), (k,k)' --symmetric
  zeckon rules solve 'move(n, c, m, d) = m < n && n - m <= c && d == 2*(n - m)' 10^100 1000")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// The losing positions, in dictionary order
    #[command(after_help = "Example:\n  zeckon rules losing '(k,0), (k,k), (1,2)' --symmetric --to 100")]
    Losing(Listing),
    /// Each position with its Grundy value
    #[command(after_help = "Example:\n  zeckon rules grundy 'k^2' --to 100")]
    Grundy(Listing),
    /// The board as an SVG picture, with its losing positions marked
    #[command(
        after_help = "Example:\n  zeckon rules plot '(k,0), (k,k), (k,2k)' --symmetric --size 500 -o board.svg"
    )]
    Plot {
        #[command(flatten)]
        rule: Rule,
        #[command(flatten)]
        board: board::Args,
    },
    /// Find an automaton and a formula for all losing positions, and prove them; exit 3 if none is found
    #[command(after_help = "Example:\n  zeckon rules prove '(k,0), (k,k)' --symmetric --block 1")]
    Prove {
        #[command(flatten)]
        rule: Rule,
        #[command(flatten)]
        export: Export,
        #[command(flatten)]
        numeration: Numeration,
    },
    /// Who wins, and every winning move
    #[command(after_help = "Example:\n  zeckon rules solve '(k,0), (k,k)' 10^30 10^30+5 --symmetric")]
    Solve {
        #[command(flatten)]
        rule: Rule,
        /// The piles, or - for those of each line of stdin
        #[arg(required = true, num_args = 1..=3, allow_negative_numbers = true)]
        piles: Vec<Arg>,
    },
}

#[derive(clap::Args)]
pub struct Rule {
    /// A list of amounts such as '(k,0), (k,k)', or a program that defines move(x, y, u, v)
    #[arg(value_name = "RULE", allow_hyphen_values = true)]
    text: Arg,
    /// The rule holds for the piles in any order; positions are printed with their piles ascending
    #[arg(long)]
    symmetric: bool,
    /// A player with no move wins
    #[arg(long)]
    misere: bool,
    /// Before each move, the other player may forbid up to K of the positions that it could reach
    #[arg(long, value_name = "K", default_value = "0", allow_hyphen_values = true)]
    block: Arg,
}

#[derive(clap::Args)]
struct Listing {
    #[command(flatten)]
    rule: Rule,
    /// The largest pile
    #[arg(long, alias = "size", value_name = "N", default_value = "20", allow_hyphen_values = true)]
    to: Arg,
}

impl Rule {
    /// The game, and its text for errors to point into.
    pub fn read(&self, session: &Session) -> Result<(Rules, String)> {
        let play = Play { misere: self.misere, block: short(session.count("--block", &self.block)?) };
        let read = |text: &str| {
            Ok((Rules::parse(text, session.notation(), self.symmetric)?.with_play(play)?, text.to_owned()))
        };
        session.shared().reader.fetch_text(&self.text, Kind::Rule)?.read(read)
    }
}

fn short(count: u64) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}

pub fn run(args: Args, session: &mut Session) -> Result {
    let (Command::Losing(Listing { rule, .. })
    | Command::Grundy(Listing { rule, .. })
    | Command::Plot { rule, .. }
    | Command::Prove { rule, .. }
    | Command::Solve { rule, .. }) = &args.command;
    let (rules, text) = rule.read(session)?;
    let placed = |error| Failure::in_text(error, &text);
    match &args.command {
        Command::Losing(Listing { to, .. }) => {
            let size = short(session.count("--to", to)?);
            let losing = rules.losing(size).map_err(placed)?;
            session.verify_or_warn(
                format_args!("--verify checks only the piles up to {}", rules.verified_size()),
                || rules.verify_losing(size, &losing),
            )?;
            list(losing.into_iter().map(|position| (position, None)), session)
        }
        Command::Grundy(Listing { to, .. }) => {
            let size = short(session.count("--to", to)?);
            let values = rules.grundy_values(size).map_err(placed)?;
            session.verify_or_warn(
                format_args!("--verify checks only the piles up to {}", rules.verified_size()),
                || rules.verify_grundy_values(size, &values),
            )?;
            list(values.into_iter().map(|(position, value)| (position, Some(value))), session)
        }
        Command::Plot { board, .. } => {
            board::plot(&rules, board, session, |size, losing| rules.verify_losing(size, losing))
        }
        Command::Prove { export, numeration, .. } => {
            export.check(session)?;
            let proof = rules.prove(numeration.read()?).map_err(placed)?;
            session.verify(|| rules.verify_proof(&proof))?;
            export.write(&proof.automaton, session, |session| describe(&proof, session))
        }
        Command::Solve { piles, .. } => {
            let query = |session: &mut Session, inputs: Vec<Input>| {
                let piles = inputs.into_iter().map(Input::int).collect::<Result<Vec<_>>>()?;
                let solution = rules.solve(&piles).map_err(placed)?;
                session.verify_or_warn("--verify has no second route for piles of this size", || {
                    rules.verify_solution(&piles, &solution)
                })?;
                session
                    .answer(verdict(&solution), &[("winning", &solution.winning), ("moves", &solution.moves)])
            };
            match (&piles[..], rules.piles()) {
                ([x @ Arg::Stdin], 2) => {
                    session.queries([x, x], |session, inputs| query(session, inputs.into()))
                }
                ([x @ Arg::Stdin], 3) => {
                    session.queries([x, x, x], |session, inputs| query(session, inputs.into()))
                }
                ([x, y], _) => session.queries([x, y], |session, inputs| query(session, inputs.into())),
                ([x, y, z], _) => session.queries([x, y, z], |session, inputs| query(session, inputs.into())),
                _ => session.queries([&piles[0]], |session, inputs| query(session, inputs.into())),
            }
        }
    }
}

/// Prints each position, with its Grundy value if it has one.
fn list(mut rows: impl Iterator<Item = (Position, Option<u32>)>, session: &mut Session) -> Result {
    let [start, between, before_value, end] = if session.json() {
        ["{\"piles\":[\"", "\",\"", "\"],\"grundy\":\"", "\"]}\n"]
    } else {
        ["", " ", " ", "\n"]
    };
    let (after_value, mut text) = (if session.json() { "\"}\n" } else { "\n" }, Vec::new());
    loop {
        for (position, value) in rows.by_ref().take(4096) {
            for (place, &pile) in position.iter().enumerate() {
                text.extend(
                    [if place == 0 { start } else { between }, itoa::Buffer::new().format(pile)]
                        .iter()
                        .flat_map(|part| part.bytes()),
                );
            }
            match value {
                Some(value) => write!(text, "{before_value}{value}{after_value}")?,
                None => text.extend(end.bytes()),
            }
        }
        if text.is_empty() {
            return Ok(());
        }
        crate::stop::check()?;
        session.print(|out| out.write_all(&std::mem::take(&mut text)))?;
    }
}

fn describe(Proof { automaton, formula, .. }: &Proof, session: &mut Session) -> Result {
    let (states, numeration) = (automaton.state_count(), automaton.numeration().to_string());
    let plural = if states == 1 { "" } else { "s" };
    let text =
        format!("proved: an automaton of {states} state{plural} reads the losing positions in {numeration}");
    session.answer(
        formula.as_ref().map_or(text.clone(), |formula| format!("{text}\n{formula}")),
        &[
            ("proved", &true),
            ("numeration", &numeration),
            ("states", &states),
            ("transitions", &automaton.transition_count()),
            ("formula", formula),
        ],
    )
}

fn verdict(Solution { winning, moves, .. }: &Solution) -> String {
    let tuple =
        |piles: &Vec<Int>| format!("({})", piles.iter().map(Int::to_string).collect::<Vec<_>>().join(", "));
    match (winning, &moves[..]) {
        (false, _) => "lose".into(),
        (true, []) => "win: there is no move to make".into(),
        (true, _) => format!("win: move to {}", moves.iter().map(tuple).collect::<Vec<_>>().join(" or ")),
    }
}
