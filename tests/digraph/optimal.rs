//! Largest independent, smallest dominating and smallest absorbing sets.

use std::time::Duration;

use fastrand::Rng;
use zeckon::digraph::{Digraph, Goal, verify};
use zeckon::{Context, ErrorKind};

use super::{graph, numbered, random_arcs};
use crate::common;

const GOALS: [Goal; 3] = [Goal::Independent, Goal::Dominating, Goal::Absorbing];

#[track_caller]
fn optimum(graph: &Digraph, goal: Goal) -> usize {
    let best = graph.best_set(goal, Duration::MAX).unwrap();
    assert!(best.is_optimal() && verify::best_set(graph, goal, &best));
    best.set.len()
}

fn undirected(vertices: usize, mut adjacent: impl FnMut(usize, usize) -> bool) -> Digraph {
    let pairs = (0..vertices).flat_map(|u| (0..u).map(move |v| (u, v)));
    let mut graph = numbered(vertices, &pairs.filter(|&(u, v)| adjacent(u, v)).collect::<Vec<_>>());
    graph.make_undirected().unwrap();
    graph
}

/// The squares of a board, joined if a piece can go that many rows and columns.
fn board(side: usize, is_move: fn(usize, usize) -> bool) -> Digraph {
    undirected(side * side, |u, v| is_move((u / side).abs_diff(v / side), (u % side).abs_diff(v % side)))
}

#[test]
fn known_values() {
    let pairs: Vec<u32> = (0..32u32).filter(|pair| pair.count_ones() == 2).collect();
    for (graph, expected) in [
        (undirected(10, |u, v| pairs[u] & pairs[v] == 0), [4, 3]),
        (board(6, |rows, columns| rows + columns == 1), [18, 10]),
        (board(10, |rows, columns| rows + columns == 1), [50, 24]),
        (board(8, |rows, columns| rows == columns || rows * columns == 0), [8, 5]),
        (board(8, |rows, columns| rows * columns == 2), [32, 12]),
        (board(9, |rows, columns| rows.max(columns) == 1), [25, 9]),
        (undirected(32, |u, v| (u ^ v).is_power_of_two()), [16, 7]),
        (Digraph::new(), [0, 0]),
    ] {
        assert_eq!([Goal::Independent, Goal::Dominating].map(|goal| optimum(&graph, goal)), expected);
    }
}

#[test]
fn directions_and_self_loops() {
    let star = graph("a b\na c\na d\nd d");
    let sets = GOALS.map(|goal| star.best_set(goal, Duration::ZERO).unwrap().set);
    assert_eq!(sets, [vec!["b", "c"], vec!["a"], vec!["b", "c", "d"]]);
}

#[test]
fn small_graphs_match_enumeration() {
    let mut rng = Rng::with_seed(8);
    for _ in 0..common::cases(500) {
        let (vertices, arcs) = random_arcs(&mut rng);
        let graph = numbered(vertices, &arcs);
        for goal in GOALS {
            assert_eq!(verify::bound(&graph, goal, optimum(&graph, goal)), Some(true), "{arcs:?}");
        }
    }
}

#[test]
fn trees_and_cycles_need_no_search() {
    const SIZE: usize = 30_001;
    let mut rng = Rng::with_seed(9);
    let parents: Vec<_> = (1..SIZE).map(|v| (v, rng.usize(v.saturating_sub(50)..v))).collect();
    let mut tree = numbered(SIZE, &parents);
    // Children come after their parents, so this takes every vertex none of whose children was taken.
    let mut taken = vec![true; SIZE];
    parents.iter().rev().for_each(|&(child, parent)| taken[parent] &= !taken[child]);
    assert_eq!(optimum(&tree, Goal::Independent), taken.iter().filter(|&&taken| taken).count());
    let absorbing = optimum(&tree, Goal::Absorbing);
    tree.make_undirected().unwrap();
    assert!(optimum(&tree, Goal::Dominating) < absorbing);

    let mut cycle = numbered(SIZE, &(0..SIZE).map(|v| (v, (v + 1) % SIZE)).collect::<Vec<_>>());
    assert_eq!(GOALS.map(|goal| optimum(&cycle, goal)), [SIZE / 2, SIZE.div_ceil(2), SIZE.div_ceil(2)]);
    cycle.make_undirected().unwrap();
    assert_eq!(optimum(&cycle, Goal::Dominating), SIZE.div_ceil(3));
}

#[test]
fn a_search_that_is_cut_short_has_a_valid_set_and_a_true_bound() {
    let mut rng = Rng::with_seed(10);
    let easy = undirected(70, |_, _| rng.u8(..10) == 0);
    let hard = undirected(600, |_, _| rng.u8(..40) == 0);
    for goal in GOALS {
        let optimum = optimum(&easy, goal);
        for micros in [0, 300, 3000] {
            let best = easy.best_set(goal, Duration::from_micros(micros)).unwrap();
            let (low, high) = (best.bound.min(best.set.len()), best.bound.max(best.set.len()));
            assert!(verify::best_set(&easy, goal, &best) && (low..=high).contains(&optimum));
        }
        let best = hard.best_set(goal, Duration::from_millis(30)).unwrap();
        assert!(!best.is_optimal() && verify::best_set(&hard, goal, &best));

        let context = Context::new();
        let watched = context.clone().with_progress(move |_| context.cancel());
        assert_eq!(
            watched.run(|| hard.best_set(goal, Duration::MAX)).unwrap_err().kind(),
            ErrorKind::Cancelled
        );
    }
}

#[test]
fn wrong_answers_fail_their_checks() {
    let path = graph("a -> b -> c");
    for (goal, invalid, too_strong) in [
        (Goal::Independent, ["a", "b"], 1),
        (Goal::Dominating, ["b", "c"], 3),
        (Goal::Absorbing, ["a", "b"], 3),
    ] {
        let mut best = path.best_set(goal, Duration::MAX).unwrap();
        assert_eq!([2, too_strong].map(|bound| verify::bound(&path, goal, bound)), [Some(true), Some(false)]);
        for set in [invalid, ["a", "a"], ["a", "z"]] {
            best.set = set.into();
            assert!(!verify::best_set(&path, goal, &best));
        }
    }
}
