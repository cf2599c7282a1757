//! Kernels, checks and Grundy values.

use std::collections::HashSet;
use std::time::Duration;

use fastrand::Rng;
use zeckon::digraph::{Digraph, verify};
use zeckon::{Context, ErrorKind};

use super::{graph, numbered, random_arcs};
use crate::common;
use crate::reference::digraph as reference;

fn all_kernels(graph: &Digraph) -> Vec<Vec<&str>> {
    graph.kernels(Duration::MAX).map(Result::unwrap).collect()
}

#[test]
fn direction_self_loops_and_odd_cycles() {
    let arc = graph("1 2");
    assert_eq!(arc.check(&["1", "2"]).unwrap().inner_arc, Some(("1", "2")));
    assert_eq!(all_kernels(&arc), [["2"]]);
    assert_eq!(all_kernels(&graph("1 2\n2 2\n2 3")), [["1", "3"]]);
    assert_eq!(graph("a->b->c->a").kernel(Duration::MAX).unwrap(), None);
    assert_eq!(all_kernels(&Digraph::new()), [[""; 0]]);
    assert_eq!(arc.check(&["3"]).unwrap_err().kind(), ErrorKind::Domain);
}

#[test]
fn kernels_match_enumeration() {
    let mut rng = Rng::with_seed(1);
    let mut seen = [0; 3];
    for _ in 0..common::cases(3000) {
        let (vertices, mut arcs) = random_arcs(&mut rng);
        // Arcs in both directions make for many kernels.
        let back: Vec<_> = arcs.iter().filter(|_| rng.u8(..3) == 0).map(|&(from, to)| (to, from)).collect();
        arcs.extend(back);
        let mask = |kernel: &Vec<&str>| kernel.iter().map(|name| 1 << name.parse::<u32>().unwrap()).sum();
        let mut found: Vec<u32> = all_kernels(&numbered(vertices, &arcs)).iter().map(mask).collect();
        found.sort_unstable();
        assert_eq!(found, reference::kernels(vertices, &arcs), "{arcs:?}");
        seen[found.len().min(2)] += 1;
    }
    assert!(seen.iter().all(|&count| count > 100), "none, one and many must all occur: {seen:?}");
}

/// The maximal independent sets of a cycle are counted by the Perrin numbers. There are enough to split the search.
#[test]
fn thousands_of_kernels_come_once_each() {
    let cycle =
        numbered(30, &(0..30).flat_map(|v| [(v, (v + 1) % 30), ((v + 1) % 30, v)]).collect::<Vec<_>>());
    let (perrin, ..) = (0..30).fold((3, 0, 2), |(a, b, c), _| (b, c, a + b));
    let kernels = all_kernels(&cycle);
    assert!(kernels.iter().all(|kernel| cycle.check(kernel).unwrap().is_kernel()));
    assert_eq!((kernels.len(), kernels.iter().collect::<HashSet<_>>().len()), (perrin, perrin));
}

#[test]
fn witnesses_match_the_definitions() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..common::cases(1000) {
        let (vertices, arcs) = random_arcs(&mut rng);
        let (graph, set) = (numbered(vertices, &arcs), rng.u32(..1 << vertices));
        let names: Vec<_> = (0..vertices).filter(|v| set >> v & 1 == 1).map(|v| v.to_string()).collect();
        let check = graph.check(&names).unwrap();
        let number = |name: &str| name.parse::<usize>().unwrap();
        let reversed: Vec<_> = arcs.iter().map(|&(from, to)| (to, from)).collect();
        assert_eq!(check.inner_arc.map(|(a, b)| (number(a), number(b))), reference::inner_arc(&arcs, set));
        assert_eq!(check.unabsorbed.map(number), reference::unabsorbed(vertices, &arcs, set));
        assert_eq!(check.undominated.map(number), reference::unabsorbed(vertices, &reversed, set));
    }
}

#[test]
fn grundy_values_match_the_definition_or_a_real_cycle_is_named() {
    let mut rng = Rng::with_seed(3);
    for case in 0..common::cases(1000) {
        let (vertices, mut arcs) = random_arcs(&mut rng);
        arcs.retain(|(from, to)| case % 2 == 0 || from < to);
        let expected: Option<Vec<_>> = (0..vertices).map(|v| reference::grundy(&arcs, v, vertices)).collect();
        match numbered(vertices, &arcs).grundy() {
            Ok(values) => assert_eq!(Some(values.iter().map(|pair| pair.1).collect()), expected),
            Err(error) => {
                let cycle: Vec<usize> =
                    error.message().split('"').filter_map(|name| name.parse().ok()).collect();
                assert!(expected.is_none() && cycle.len() > 1 && cycle.first() == cycle.last(), "{error}");
                assert!(cycle.windows(2).all(|step| arcs.contains(&(step[0], step[1]))), "{error}");
            }
        }
    }
}

/// Chvátal's reduction. A variable is a 2-cycle of its literals, and a clause is a triangle, which has no
/// kernel of its own, with arcs to its literals. So the kernels are the satisfying assignments.
fn formula_graph(clauses: &[Vec<i32>]) -> Digraph {
    let mut graph = Digraph::new();
    let mut arc = |from: String, to: String| graph.add_arc(&from, &to).unwrap();
    for (index, clause) in clauses.iter().enumerate() {
        let corner = |corner: usize| format!("c{index}_{}", corner % 3);
        for side in 0..3 {
            arc(corner(side), corner(side + 1));
            clause.iter().for_each(|literal| arc(corner(side), literal.to_string()));
        }
        for literal in clause {
            arc(literal.to_string(), (-literal).to_string());
            arc((-literal).to_string(), literal.to_string());
        }
    }
    graph
}

#[test]
fn a_planted_formula_is_solved() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..common::cases(10) {
        let mut signed = |variable: i32| if rng.bool() { variable } else { -variable };
        let planted: Vec<_> = (1..=40).map(&mut signed).collect();
        let literal = |rng: &mut Rng| rng.i32(1..=40) * if rng.bool() { 1 } else { -1 };
        let clauses: Vec<Vec<_>> = std::iter::repeat_with(|| (0..3).map(|_| literal(&mut rng)).collect())
            .filter(|clause: &Vec<_>| clause.iter().any(|literal| planted.contains(literal)))
            .take(180)
            .collect();
        let graph = formula_graph(&clauses);
        let kernel = graph.kernel(Duration::MAX).unwrap().expect("the planted solution");
        assert!(graph.vertex_count() > 600 && graph.check(&kernel).unwrap().is_kernel());
        assert!(
            clauses.iter().all(|clause| clause.iter().any(|literal| kernel.contains(&&*literal.to_string())))
        );
    }
}

fn pigeonholes(holes: i32) -> Digraph {
    let sits = |pigeon, hole| pigeon * holes + hole + 1;
    let mut clauses: Vec<Vec<_>> =
        (0..=holes).map(|p| (0..holes).map(|hole| sits(p, hole)).collect()).collect();
    for (p, q) in (0..=holes).flat_map(|p| (0..p).map(move |q| (p, q))) {
        clauses.extend((0..holes).map(|hole| vec![-sits(p, hole), -sits(q, hole)]));
    }
    formula_graph(&clauses)
}

#[test]
fn the_end_of_the_budget_is_an_error_and_never_no_kernel() {
    assert_eq!(pigeonholes(4).kernel(Duration::MAX).unwrap(), None);
    let hard = pigeonholes(14);
    for budget in [Duration::ZERO, Duration::from_millis(20)] {
        let items: Vec<_> = hard.kernels(budget).map(|item| item.unwrap_err().kind()).collect();
        assert_eq!(items, [ErrorKind::Limit]);
    }
}

#[test]
fn long_paths_and_cycles_need_no_stack() {
    const LENGTH: usize = 50_000;
    let mut graph = numbered(0, &(1..LENGTH).map(|v| (v - 1, v)).collect::<Vec<_>>());
    assert_eq!(graph.kernel(Duration::ZERO).unwrap().unwrap().len(), LENGTH / 2);
    assert_eq!(graph.grundy().unwrap()[0], ("0", 1));
    graph.add_arc(&(LENGTH - 1).to_string(), "0").unwrap();
    assert_eq!(all_kernels(&graph).len(), 2);
    assert!(graph.grundy().unwrap_err().message().ends_with(r#""11" -> (49988 more) -> "0""#));
}

#[test]
fn the_context_stops_a_search() {
    let hard = pigeonholes(14);
    let context = Context::new().with_timeout(Duration::from_millis(20));
    assert_eq!(context.run(|| hard.kernel(Duration::MAX)).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn wrong_answers_fail_their_checks() {
    let path = graph("a -> b -> c");
    assert!(verify::kernel(&path, &["a", "c"]) && !verify::kernel(&path, &["c"]));
    assert_eq!([0, 1, 2].map(|count| verify::kernel_count(&path, count)), [false, true, false].map(Some));
    assert_eq!(verify::kernel_count(&numbered(21, &[]), 1), None);
    let mut values = path.grundy().unwrap();
    assert!(verify::grundy(&path, &values) && !verify::grundy(&path, &values[1..]));
    values[0].1 = 2;
    assert!(!verify::grundy(&path, &values));
    let mut claim = path.check(&["b"]).unwrap();
    assert!(verify::check(&path, &["b"], &claim));
    claim.unabsorbed = None;
    assert!(!verify::check(&path, &["b"], &claim));
}
