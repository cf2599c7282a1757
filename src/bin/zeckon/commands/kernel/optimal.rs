//! `kernel independent`, `kernel dominating` and `kernel absorbing`.

use zeckon::digraph::Goal;
use zeckon::digraph::verify::{self, MAX_EXHAUSTIVE};

use super::{GraphFile, Set, budget, draw, refuse_dot_with_json};
use crate::failure::{Result, Status};
use crate::session::Session;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    graph: GraphFile,
    /// Print the graph in Graphviz DOT, with the set marked
    #[arg(long)]
    dot: bool,
}

pub fn run(goal: Goal, args: &Args, session: &mut Session) -> Result {
    refuse_dot_with_json(args.dot, session)?;
    let graph = args.graph.read(session)?;
    let best = graph.best_set(goal, budget(session))?;
    session.verify(|| Ok(verify::best_set(&graph, goal, &best)))?;
    session.verify_or_warn(
        format_args!(
            "--verify checks the set, but cannot rule out a better one on over {MAX_EXHAUSTIVE} vertices"
        ),
        || Ok(verify::bound(&graph, goal, best.bound)),
    )?;

    let (set, size, bound) = (&best.set, best.set.len(), best.bound);
    let verdict = if best.is_optimal() {
        format!("size {size}, optimal")
    } else {
        format!("size {size}, and the optimum is at {} {bound}", if bound > size { "most" } else { "least" })
    };
    if !best.is_optimal() {
        session.raise(Status::PastLimit);
        session.warn(format_args!("the search was cut short at {verdict}; --timeout gives it longer"));
    }
    let text = format_args!("{}\n{verdict}", Set(set));
    if args.dot {
        draw(&graph, set, session)
    } else if best.is_optimal() {
        session.answer(text, &[("set", set), ("size", &size), ("optimal", &true)])
    } else {
        session.answer(text, &[("set", set), ("size", &size), ("optimal", &false), ("bound", &bound)])
    }
}
