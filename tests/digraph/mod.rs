//! Kernels, Grundy values and optimal sets against their definitions, and the file formats.

mod formats;
mod kernels;
mod lists_and_dot;
mod optimal;

use fastrand::Rng;
use zeckon::digraph::Digraph;

fn graph(text: &str) -> Digraph {
    text.parse().unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn numbered(vertices: usize, arcs: &[(usize, usize)]) -> Digraph {
    let mut graph = Digraph::new();
    (0..vertices).for_each(|vertex| graph.add_vertex(&vertex.to_string()).unwrap());
    arcs.iter().for_each(|(from, to)| graph.add_arc(&from.to_string(), &to.to_string()).unwrap());
    graph
}

fn random_arcs(rng: &mut Rng) -> (usize, Vec<(usize, usize)>) {
    let vertices = rng.usize(..10);
    let arcs = (0..rng.usize(..=3 * vertices)).map(|_| (rng.usize(..vertices), rng.usize(..vertices)));
    (vertices, arcs.collect())
}

/// The vertices, then the arcs: `a b | a>b`.
fn outline(graph: &Digraph) -> String {
    let arcs: Vec<_> = graph.arcs().map(|(from, to)| format!("{from}>{to}")).collect();
    format!("{} | {}", graph.vertices().collect::<Vec<_>>().join(" "), arcs.join(" "))
}
