//! The closed forms of the games, against search and against the kernels of their graphs.

mod nim;
mod representations;
mod rules;
mod sum;
mod verify;
mod wythoff;

use std::collections::HashSet;
use std::time::Duration;

use zeckon::digraph::Digraph;
use zeckon::{Context, ErrorKind, Int, games};

/// The names in the one kernel of an acyclic graph.
fn kernel_of(game: &games::GameGraph) -> HashSet<String> {
    let names = game.vertices().map(|position| format!("{position}\n"));
    let arcs = game.arcs().map(Result::unwrap).map(|(from, to)| format!("{from} {to}\n"));
    let graph: Digraph = names.chain(arcs).collect::<String>().parse().unwrap();
    graph.kernel(Duration::MAX).unwrap().unwrap().into_iter().map(String::from).collect()
}

/// The first report of progress cancels each job.
#[test]
fn long_work_can_be_cancelled() {
    use games::nim::{Cap, GrundyTable, Rules};
    let mut table = GrundyTable::new(Rules::default());
    let (triple, long) =
        (Rules::with_factor(3.into(), 1.into()).unwrap(), Int::from(10).pow(20_000).unwrap());
    let jobs: [&mut dyn FnMut() -> zeckon::Result<()>; 3] = [
        &mut || table.value(&GrundyTable::MAX_PILE.into(), &Cap::WholePile).map(drop),
        &mut || {
            games::wythoff::GrundyTable::new(Default::default()).value(&5000.into(), &5000.into()).map(drop)
        },
        &mut || triple.smallest_winning_move(&long, &Cap::WholePile).map(drop),
    ];
    for job in jobs {
        let context = Context::new().with_progress(|_| Context::current().cancel());
        assert_eq!(context.run(job).unwrap_err().kind(), ErrorKind::Cancelled);
    }
    // A table stays usable after a cancelled call.
    let value = |table: &mut GrundyTable| table.value(&5000.into(), &Cap::WholePile).unwrap();
    assert_eq!(value(&mut table), value(&mut GrundyTable::new(Rules::default())));
}
