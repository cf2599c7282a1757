//! `zeckon wythoff`.

use std::fmt::{self, Display, Formatter};
use std::sync::{Mutex, PoisonError};

use zeckon::Int;
use zeckon::games::wythoff::{self, GrundyTable, Rules, Solution, verify};

use super::board;
use crate::failure::{Failure, Result};
use crate::input::Arg;
use crate::output::json::{Field, Number};
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  zeckon wythoff pair 10^100\n  zeckon wythoff solve 5 8")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// The K-th losing position: floor(K*phi), and that plus K
    #[command(
        after_help = "Examples:\n  zeckon wythoff pair 10\n  zeckon wythoff pair @k.txt --verify -o pair.txt"
    )]
    Pair {
        /// The index, from 0
        #[arg(allow_hyphen_values = true)]
        k: Arg,
        #[command(flatten)]
        variant: Variant,
    },
    /// Who wins, and every position that a winning move leaves
    #[command(
        after_help = "Examples:\n  zeckon wythoff solve 5 8\n  zeckon wythoff solve 3 7 --a 2 --misere\n  \
                            zeckon wythoff solve - --json < positions.txt"
    )]
    Solve {
        /// One pile, or - for both from each line of stdin
        #[arg(allow_hyphen_values = true)]
        x: Arg,
        /// The other pile
        #[arg(allow_hyphen_values = true)]
        y: Option<Arg>,
        #[command(flatten)]
        variant: Variant,
        /// Give the Grundy value
        #[arg(long)]
        grundy: bool,
    },
    /// The losing pair that holds N, and its row and column in the Wythoff array
    #[command(after_help = "Example:\n  zeckon wythoff locate 26")]
    Locate {
        /// A number, from 1
        #[arg(allow_hyphen_values = true)]
        n: Arg,
    },
    /// An entry of the Wythoff array
    #[command(after_help = "Example:\n  zeckon wythoff array 3 4")]
    Array {
        /// The row, from 1, or - for a row and a column from each line of stdin
        #[arg(allow_hyphen_values = true)]
        row: Arg,
        /// The column, from 1
        #[arg(allow_hyphen_values = true)]
        column: Option<Arg>,
    },
    /// The board as an SVG picture, with its losing positions marked
    #[command(after_help = "Examples:\n  zeckon wythoff plot --size 60 -o board.svg\n  \
                            zeckon wythoff plot --size 100 --a 2 --grundy -o grundy.svg")]
    Plot {
        #[command(flatten)]
        board: board::Args,
        #[command(flatten)]
        variant: Variant,
    },
}

#[derive(clap::Args)]
#[group(id = "wythoff-variant")]
pub struct Variant {
    /// A move on both piles takes amounts that differ by less than A [default: 1]
    #[arg(long, value_name = "A", allow_hyphen_values = true)]
    a: Option<Arg>,
    /// The player who takes the last counter loses
    #[arg(long)]
    misere: bool,
}

impl Variant {
    pub fn rules(&self, session: &Session) -> Result<Rules> {
        let read = |a| Ok(Rules::with_a(session.int(a)?)?);
        let rules = self.a.as_ref().map_or(Ok(Rules::default()), read);
        let rules = rules.map_err(|failure: Failure| failure.at("--a"))?;
        Ok(if self.misere { rules.misere() } else { rules })
    }
}

pub fn run(args: Args, session: &mut Session) -> Result {
    match args.command {
        Command::Pair { k, variant } => {
            let rules = variant.rules(session)?;
            session.each(&k, |session, k| pair(&rules, &k.int()?, session))
        }
        Command::Solve { x, y, variant, grundy } => {
            let rules = variant.rules(session)?;
            let table = grundy.then(|| Mutex::new(GrundyTable::new(rules.clone())));
            session.each_pair(&x, y.as_ref(), |session, x, y| {
                solve(&rules, table.as_ref(), &x.int()?, &y.int()?, session)
            })
        }
        Command::Locate { n } => session.each(&n, |session, n| locate(&n.int()?, session)),
        Command::Array { row, column } => session.each_pair(&row, column.as_ref(), |session, row, column| {
            array(&row.int()?, &column.int()?, session)
        }),
        Command::Plot { board, variant } => {
            let rules = variant.rules(session)?;
            board::plot(&rules, &board, session, |size, losing| {
                Ok(verify::losing_positions(&rules, size, losing))
            })
        }
    }
}

fn pair(rules: &Rules, k: &Int, session: &mut Session) -> Result {
    let wythoff::Pair { lower, upper, .. } = &rules.pair(k)?;
    session.verify(|| Ok(verify::pair(rules, k, lower, upper)))?;
    session.answer(
        format_args!("{lower} {upper}"),
        &[("index", &Number(k)), ("lower", &Number(lower)), ("upper", &Number(upper))],
    )
}

/// The verdict and the winning moves, checked if `--verify` asks for it.
pub fn solution(rules: &Rules, x: &Int, y: &Int, session: &Session) -> Result<Solution> {
    let solution = rules.solve(x, y)?;
    session.verify(|| verify::solution(rules, x, y, &solution))?;
    Ok(solution)
}

/// The verdict alone, checked if `--verify` asks for it.
pub fn wins(rules: &Rules, x: &Int, y: &Int, session: &Session) -> Result<bool> {
    let losing = rules.is_losing(x, y)?;
    session.verify(|| Ok(verify::verdict(rules, x, y, losing)))?;
    Ok(!losing)
}

fn solve(
    rules: &Rules,
    table: Option<&Mutex<GrundyTable>>,
    x: &Int,
    y: &Int,
    session: &mut Session,
) -> Result {
    let grundy = table
        .map(|table| grundy(rules, &mut table.lock().unwrap_or_else(PoisonError::into_inner), x, y, session))
        .transpose()?;
    let Solution { winning, moves, .. } = solution(rules, x, y, session)?;
    let moves: Vec<_> = moves.into_iter().map(<[Int; 2]>::from).collect();
    let mut fields: Vec<(&str, &dyn Field)> = vec![("winning", &winning), ("moves", &moves)];
    if let Some(value) = &grundy {
        fields.push(("grundy", value));
    }
    session.answer(Verdict { winning, moves: &moves, grundy }, &fields)
}

fn grundy(rules: &Rules, table: &mut GrundyTable, x: &Int, y: &Int, session: &Session) -> Result<u32> {
    let value = table.value(x, y)?;
    session.verify(|| zeckon::games::verify::grundy(rules, table, &[x.clone(), y.clone()], value))?;
    Ok(value)
}

struct Verdict<'a> {
    winning: bool,
    moves: &'a [[Int; 2]],
    grundy: Option<u32>,
}

impl Display for Verdict<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.moves {
            [] if self.winning => f.write_str("win: the other player took the last counter")?,
            [] => f.write_str("lose")?,
            [[x, y], others @ ..] => {
                write!(f, "win: move to ({x}, {y})")?;
                others.iter().try_for_each(|[x, y]| write!(f, " or ({x}, {y})"))?;
            }
        }
        self.grundy.map_or(Ok(()), |value| write!(f, "; grundy {value}"))
    }
}

fn locate(n: &Int, session: &mut Session) -> Result {
    let location = wythoff::locate(n)?;
    session.verify(|| verify::location(n, &location))?;
    let wythoff::Location { side, index, partner, row, column, .. } = &location;
    session.answer(
        format_args!("{}: index {index}, partner {partner}, row {row}, column {column}", side.name()),
        &[
            ("side", &side.name()),
            ("index", index),
            ("partner", &Number(partner)),
            ("row", row),
            ("column", column),
        ],
    )
}

fn array(row: &Int, column: &Int, session: &mut Session) -> Result {
    let entry = wythoff::array(row, column)?;
    session.verify(|| verify::array(row, column, &entry))?;
    session.integer(&entry)
}
