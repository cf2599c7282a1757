//! `kernel graph`.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use zeckon::digraph::Listing;
use zeckon::games::GameGraph;

use super::refuse_dot_with_json;
use crate::commands;
use crate::failure::Result;
use crate::input::Arg;
use crate::output::json::Each;
use crate::session::Session;

#[derive(clap::Subcommand)]
pub enum Game {
    /// Wythoff's game; the vertex 3_5 has piles of 3 and 5
    #[command(after_help = "Example:\n  zeckon kernel graph wythoff --size 20 --a 2")]
    Wythoff {
        #[command(flatten)]
        board: Board,
        #[command(flatten)]
        variant: commands::wythoff::Variant,
    },
    /// Fibonacci Nim; the vertex 11_7 has a pile of 11, of which at most 7 may be taken
    #[command(after_help = "Example:\n  zeckon kernel graph nim --size 20 --factor 3")]
    Nim {
        #[command(flatten)]
        board: Board,
        #[command(flatten)]
        variant: commands::nim::Variant,
    },
    /// A game that `zeckon rules` takes
    #[command(after_help = "Example:\n  zeckon kernel graph rules '(k,0), (1,2)' --symmetric --size 20")]
    Rules {
        #[command(flatten)]
        rule: commands::rules::Rule,
        #[command(flatten)]
        board: Board,
    },
}

#[derive(clap::Args)]
pub struct Board {
    /// The largest pile
    #[arg(long, value_name = "N", default_value = "20", allow_hyphen_values = true)]
    size: Arg,
    /// Print Graphviz DOT, with the losing positions marked
    #[arg(long)]
    dot: bool,
}

pub fn run(game: &Game, session: &mut Session) -> Result {
    let (Game::Wythoff { board, .. } | Game::Nim { board, .. } | Game::Rules { board, .. }) = game;
    refuse_dot_with_json(board.dot, session)?;
    let size = usize::try_from(session.count("--size", &board.size)?).unwrap_or(usize::MAX);
    let graph = match game {
        Game::Wythoff { variant, .. } => GameGraph::new(variant.rules(session)?, size)?,
        Game::Nim { variant, .. } => GameGraph::new(variant.rules(session)?, size)?,
        Game::Rules { rule, .. } => GameGraph::new(rule.read(session)?.0, size)?,
    };
    session.verify(|| graph.verify())?;
    let failure = OnceCell::new();
    let arcs = || graph.arcs().map_while(|arc| arc.map_err(|error| failure.set(error)).ok());
    if session.json() {
        session.answer("", &[("vertices", &Each(|| graph.vertices())), ("arcs", &Each(arcs))])?;
    } else {
        let names: Vec<_> = graph.vertices().map(|position| position.to_string()).collect();
        let places: FxHashMap<_, _> = graph.vertices().zip(0..).collect();
        let numbered = || arcs().map(|(from, to)| (places[&from], places[&to]));
        let listing = Listing::new(names.iter().map(String::as_str).collect(), numbered);
        if board.dot { session.long_text(listing.dot(graph.losing()?)) } else { session.long_text(listing) }?;
    }
    failure.into_inner().map_or(Ok(()), |error| Err(error.into()))
}
