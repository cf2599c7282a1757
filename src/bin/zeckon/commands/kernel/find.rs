//! `kernel find`.

use zeckon::digraph::verify::{self, MAX_EXHAUSTIVE};

use super::{GraphFile, Set, budget, draw, refuse_dot_with_json};
use crate::failure::Result;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    graph: GraphFile,
    /// Print every kernel, one a line
    #[arg(long)]
    all: bool,
    /// Print the graph in Graphviz DOT, with the kernel marked
    #[arg(long)]
    dot: bool,
}

pub fn run(args: &Args, session: &mut Session) -> Result {
    refuse_dot_with_json(args.dot, session)?;
    let graph = args.graph.read(session)?;
    let mut found = 0;
    for kernel in graph.kernels(budget(session)) {
        let kernel = kernel?;
        session.verify(|| Ok(verify::kernel(&graph, &kernel)))?;
        if args.dot {
            draw(&graph, &kernel, session)
        } else {
            session.answer(Set(&kernel), &[("kernel", &kernel)])
        }?;
        if !args.all {
            return Ok(());
        }
        found += 1;
    }
    session.verify_or_warn(
        format_args!("--verify cannot rule out a missed kernel on over {MAX_EXHAUSTIVE} vertices"),
        || Ok(verify::kernel_count(&graph, found)),
    )?;
    match found {
        0 if args.dot => {
            session.warn("the graph has no kernel, so nothing is marked");
            draw(&graph, &[], session)
        }
        0 => session.answer("no kernel", &[("kernel", &None::<&str>)]),
        _ => Ok(()),
    }
}
