//! `zeckon kernel`.

mod check;
mod file;
mod find;
mod games;
mod optimal;

use std::fmt;
use std::time::Duration;

use zeckon::digraph::{Digraph, Goal, quote_name, verify};

use crate::failure::{Failure, Result};
use crate::session::Session;
use file::GraphFile;

/// How long a search may take if `--timeout` does not say.
const USUAL_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  zeckon kernel find graph.txt\n  \
                        zeckon kernel graph wythoff --size 20 | zeckon kernel find -")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// A kernel of a graph, or all of them
    ///
    /// The search stops after 60 s, or after --timeout, with exit code 3.
    #[command(after_help = "Examples:\n  zeckon kernel find graph.txt --all\n  \
                            zeckon kernel find graph.dot --dot | dot -Tsvg -o kernel.svg")]
    Find(find::Args),
    /// Whether a set is independent, absorbing, dominating and a kernel; exits 1 if it is no kernel
    #[command(after_help = "Example:\n  zeckon kernel check graph.txt --set a,b")]
    Check(check::Args),
    /// The Grundy value of each vertex of an acyclic graph
    #[command(after_help = "Example:\n  zeckon kernel grundy graph.txt")]
    Grundy(GraphFile),
    /// A largest set with no arc inside it
    ///
    /// After 60 s, or after --timeout, it prints the best set so far and a proved bound, and exits with 3.
    #[command(after_help = "Example:\n  zeckon kernel independent graph.col --timeout 10")]
    Independent(optimal::Args),
    /// A smallest set with an arc to every other vertex
    ///
    /// After 60 s, or after --timeout, it prints the best set so far and a proved bound, and exits with 3.
    #[command(after_help = "Example:\n  zeckon kernel dominating graph.txt --undirected")]
    Dominating(optimal::Args),
    /// A smallest set with an arc from every other vertex
    ///
    /// After 60 s, or after --timeout, it prints the best set so far and a proved bound, and exits with 3.
    #[command(after_help = "Example:\n  zeckon kernel absorbing graph.dot")]
    Absorbing(optimal::Args),
    /// The graph of a game, as an edge list
    #[command(subcommand, after_help = "Example:\n  zeckon kernel graph wythoff --size 20")]
    Graph(games::Game),
}

impl Args {
    /// Whether `--timeout` is the budget of a search, which the command applies itself.
    pub fn has_own_timeout(&self) -> bool {
        match self.command {
            Command::Find(_) | Command::Independent(_) | Command::Dominating(_) | Command::Absorbing(_) => {
                true
            }
            Command::Check(_) | Command::Grundy(_) | Command::Graph(_) => false,
        }
    }
}

pub fn run(args: Args, session: &mut Session) -> Result {
    match args.command {
        Command::Find(args) => find::run(&args, session),
        Command::Check(args) => check::run(&args, session),
        Command::Grundy(file) => grundy(&file.read(session)?, session),
        Command::Independent(args) => optimal::run(Goal::Independent, &args, session),
        Command::Dominating(args) => optimal::run(Goal::Dominating, &args, session),
        Command::Absorbing(args) => optimal::run(Goal::Absorbing, &args, session),
        Command::Graph(game) => games::run(&game, session),
    }
}

fn budget(session: &Session) -> Duration {
    session.timeout().unwrap_or(USUAL_TIMEOUT)
}

/// A set as `kernel check --set` reads it.
struct Set<'a>(&'a [&'a str]);

impl fmt::Display for Set<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("{")?;
        for (place, name) in self.0.iter().enumerate() {
            write!(f, "{}{}", if place == 0 { "" } else { ", " }, quote_name(name))?;
        }
        f.write_str("}")
    }
}

/// Prints `graph` as DOT, with `marked` marked.
fn draw(graph: &Digraph, marked: &[&str], session: &mut Session) -> Result {
    session.long_text(graph.dot(marked)?)
}

fn refuse_dot_with_json(dot: bool, session: &Session) -> Result {
    if dot && session.json() {
        Err(Failure::usage("--dot and --json are two formats: choose one"))
    } else {
        Ok(())
    }
}

fn grundy(graph: &Digraph, session: &mut Session) -> Result {
    let values = graph.grundy()?;
    session.verify(|| Ok(verify::grundy(graph, &values)))?;
    values.iter().try_for_each(|(vertex, value)| {
        session
            .answer(format_args!("{} {value}", quote_name(vertex)), &[("vertex", vertex), ("grundy", value)])
    })
}
