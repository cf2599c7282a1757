//! Games that are given by rules, against a search that tries every two positions.

use std::collections::{BTreeSet, HashMap};

use fastrand::Rng;
use zeckon::expr::Expr;
use zeckon::games::sum::Solver;
use zeckon::games::{Game, Play, Position, wythoff};
use zeckon::rules::{Rules, parse_sum};
use zeckon::{Context, ErrorKind, Int};

use crate::common::cases;

type Amount = (&'static str, fn(i64) -> i64);
type Test = Box<dyn Fn(&[i64], &[i64]) -> bool>;

/// A rule as a text and as a closure. No move raises the sum of the piles.
struct Sample {
    text: String,
    piles: usize,
    allows: Test,
}

fn random_list(rng: &mut Rng, piles: usize) -> Sample {
    let (mut texts, mut takes) = (Vec::new(), BTreeSet::new());
    for _ in 0..rng.usize(1..=3) {
        let kinds: [Amount; 9] = [
            ("0", |_| 0),
            ("0", |_| 0),
            ("k", |k| k),
            ("k", |k| k),
            ("2k", |k| 2 * k),
            ("1", |_| 1),
            ("3", |_| 3),
            ("2k+1", |k| 2 * k + 1),
            ("k^2", |k| k * k),
        ];
        let mut own: Vec<_> = (0..piles).map(|_| kinds[rng.usize(..kinds.len())]).collect();
        own[rng.usize(..piles)] = kinds[rng.usize(2..kinds.len())];
        texts.push(format!("({})", own.iter().map(|kind| kind.0).collect::<Vec<_>>().join(",")));
        takes.extend((1..200).map(|k| own.iter().map(|kind| kind.1(k)).collect::<Vec<_>>()));
    }
    let allows = move |from: &[i64], to: &[i64]| {
        takes.contains(&from.iter().zip(to).map(|(from, to)| from - to).collect::<Vec<_>>())
    };
    Sample { text: texts.join(", "), piles, allows: Box::new(allows) }
}

fn random_condition(rng: &mut Rng, piles: usize, depth: u32) -> (String, Test) {
    let (i, j, a, b) = (rng.usize(..piles), rng.usize(..piles), rng.i64(1..4), rng.i64(-2..4));
    if depth > 0 {
        let ((left, first), (right, second)) =
            (random_condition(rng, piles, depth - 1), random_condition(rng, piles, depth - 1));
        return match rng.u8(..5) {
            0 | 1 => (format!("({left} && {right})"), Box::new(move |p, q| first(p, q) && second(p, q))),
            2 | 3 => (format!("({left} || {right})"), Box::new(move |p, q| first(p, q) || second(p, q))),
            _ => (format!("({left} && !({right}))"), Box::new(move |p, q| first(p, q) && !second(p, q))),
        };
    }
    match rng.u8(..10) {
        0 | 1 => (format!("p{i} == q{i}"), Box::new(move |p, q| p[i] == q[i])),
        2 => (
            format!("p{i} - q{i} == {a}*(p{j} - q{j}) + {b}"),
            Box::new(move |p, q| p[i] - q[i] == a * (p[j] - q[j]) + b),
        ),
        3 => (format!("abs(p{i} - q{j}) <= {a}"), Box::new(move |p, q| (p[i] - q[j]).abs() <= a)),
        4 => (
            format!("(p{i} - q{j})%{} == 1", a + 1),
            Box::new(move |p, q| (p[i] - q[j]).rem_euclid(a + 1) == 1),
        ),
        5 => (format!("{a}*q{i} >= p{j}\\2 + {b}"), Box::new(move |p, q| a * q[i] >= p[j] / 2 + b)),
        6 => (
            format!("3*q{i} < 2*max(p{j}, q{j}) + {b}"),
            Box::new(move |p, q| 3 * q[i] < 2 * p[j].max(q[j]) + b),
        ),
        7 => (
            format!("exists(k, p{i} - q{i} == {a}*k && q{j} >= k)"),
            Box::new(move |p, q| (0..=q[j]).any(|k| p[i] - q[i] == a * k)),
        ),
        8 => (format!("p{i} < p{j} + {b}"), Box::new(move |p, _| p[i] < p[j] + b)),
        _ => (format!("p{i}*q{j}%3 == 0"), Box::new(move |p, q| p[i] * q[j] % 3 == 0)),
    }
}

fn random_program(rng: &mut Rng, piles: usize) -> Sample {
    let all =
        |form: &dyn Fn(usize) -> String, mark: &str| (0..piles).map(form).collect::<Vec<_>>().join(mark);
    let (before, after, may_raise) = (|pile| format!("p{pile}"), |pile| format!("q{pile}"), rng.u8(..3) == 0);
    let (condition, test) = random_condition(rng, piles, 2);
    let bounds = if may_raise { "1".into() } else { all(&|pile| format!("q{pile} <= p{pile}"), " && ") };
    let text = format!(
        "move({}, {}) = {} < {} && {bounds} && {condition}",
        all(&before, ", "),
        all(&after, ", "),
        all(&after, " + "),
        all(&before, " + ")
    );
    let allows = move |p: &[i64], q: &[i64]| {
        q.iter().sum::<i64>() < p.iter().sum::<i64>()
            && (may_raise || q.iter().zip(p).all(|(q, p)| q <= p))
            && test(p, q)
    };
    Sample { text, piles, allows: Box::new(allows) }
}

/// Each position whose piles add up to at most `total`, with whether it loses and its moves to losing positions.
fn search(
    sample: &Sample,
    symmetric: bool,
    play: Play,
    total: u32,
) -> HashMap<Position, (bool, Vec<Position>)> {
    let mut board: Vec<_> =
        Position::all(sample.piles, total).filter(|position| position.iter().sum::<u32>() <= total).collect();
    board.sort_by_key(|position| position.iter().sum::<u32>());
    let orders = if symmetric {
        Position::new(0..sample.piles as u32).orders()
    } else {
        vec![Position::new(0..sample.piles as u32)]
    };
    let in_orders: Vec<Vec<Vec<i64>>> = board
        .iter()
        .map(|own| {
            orders.iter().map(|order| order.iter().map(|&pile| own[pile as usize].into()).collect()).collect()
        })
        .collect();
    let mut known = HashMap::<Position, (bool, Vec<Position>)>::new();
    for (number, &from) in board.iter().enumerate() {
        let is_move = |&earlier: &usize| {
            in_orders[number].iter().zip(&in_orders[earlier]).any(|(from, to)| (sample.allows)(from, to))
        };
        let (good, bad): (Vec<_>, Vec<_>) =
            (0..number).filter(is_move).map(|earlier| board[earlier]).partition(|to| known[to].0);
        known.insert(from, (good.len() <= play.block as usize && !(play.misere && bad.is_empty()), good));
    }
    known
}

#[test]
fn tables_and_solutions_match_a_search() {
    let mut rng = Rng::with_seed(29);
    for _ in 0..cases(250) {
        let piles = [1, 2, 2, 2, 3][rng.usize(..5)];
        let sample = if rng.bool() { random_list(&mut rng, piles) } else { random_program(&mut rng, piles) };
        let (symmetric, size) = (rng.bool(), [150, 14, 4][piles - 1]);
        let play =
            if rng.bool() { Play::default() } else { Play { misere: rng.bool(), block: rng.u32(..3) } };
        let label = format!("{} {symmetric} {play:?}", sample.text);
        let rules = Rules::parse(&sample.text, None, symmetric)
            .and_then(|rules| rules.with_play(play))
            .expect(&label);
        let known = search(&sample, symmetric, play, size * piles as u32);
        let losing: Vec<_> = Position::all(piles, size).filter(|position| known[position].0).collect();
        assert_eq!(rules.losing_positions(size).unwrap(), losing, "{label}");
        let mut table = rules.table(size);
        assert!(
            Position::all(piles, size)
                .all(|position| (table.at(&rules, position).unwrap() == 0) == known[&position].0),
            "{label}"
        );

        let from = Position::new((0..piles).map(|_| rng.u32(..=size)));
        let (loses, good) = &known[&from];
        let moves: BTreeSet<_> =
            good.iter().filter(|_| !loses).map(|&to| rules.shown(to).to_ints()).collect();
        let solution = rules.solve(&from.to_ints()).unwrap();
        assert_eq!(
            (solution.winning, solution.moves),
            (!loses, moves.into_iter().collect()),
            "{label} {from}"
        );
    }
}

#[test]
fn long_runs_of_lines_are_passed_over_rightly() {
    let rules = Rules::parse("(k,0), (k,k), (k,2k)", None, true).unwrap();
    let sum = |all: Vec<Position>, most: u32| {
        all.iter().map(|position| position.iter().sum::<u32>()).filter(|&sum| sum <= most).sum::<u32>()
    };
    // Project Euler 665 and 260.
    assert_eq!(sum(rules.losing(1000).unwrap(), 1000), 117_002);
    assert_eq!(
        sum(Rules::parse("(k,0,0), (k,k,0), (k,k,k)", None, true).unwrap().losing(100).unwrap(), 300),
        173_895
    );
    let program = Rules::parse(
        "move(x, y, u, v) = u < x && (v == y || x - u == y - v || 2*(x - u) == y - v)",
        None,
        true,
    )
    .unwrap();
    assert_eq!(rules.losing(1500).unwrap(), program.losing(1500).unwrap());
}

#[test]
fn proofs_give_the_closed_forms_at_any_size() {
    let mut rng = Rng::with_seed(30);
    for (a, misere) in [(1, false), (1, true), (2, false), (3, true)] {
        let text = format!(
            "move(x, y, u, v) = u <= x && v <= y && u + v < x + y && (u == x || v == y || abs(x - u - y + v) < {a})"
        );
        let rules = Rules::parse(&text, None, false).unwrap().with_play(Play { misere, block: 0 }).unwrap();
        let closed =
            wythoff::Rules::with_a(a.into()).map(|own| if misere { own.misere() } else { own }).unwrap();
        for _ in 0..cases(10) {
            let pair = closed.pair(&Int::from(rng.u64(1 << 40..)).pow(3).unwrap()).unwrap();
            let piles = [pair.lower + rng.i64(0..3), pair.upper + rng.i64(0..3)];
            assert_eq!(rules.solve(&piles).unwrap(), Game::solve(&closed, &piles).unwrap(), "{a} {misere}");
        }
    }
}

#[test]
fn a_formula_and_an_automaton_give_the_table() {
    for (text, block) in [("(k,0), (k,k)", 1), ("1, 3, 4", 0), ("2^(k-1)", 0)] {
        let rules = Rules::parse(text, None, true).unwrap().with_play(Play { misere: false, block }).unwrap();
        let (proof, losing) = (rules.prove(None).unwrap(), rules.losing_positions(12).unwrap());
        for position in Position::all(rules.piles(), 12) {
            let call = format!(
                "{}\nlosing({})",
                proof.formula.as_ref().unwrap(),
                position.to_string().replace('_', ", ")
            );
            let answers = [
                proof.automaton.accepts(&position.to_ints()).unwrap(),
                call.parse::<Expr>().unwrap().int().unwrap() != 0,
            ];
            assert_eq!(answers, [losing.contains(&position); 2], "{text} {position}");
        }
    }
}

#[test]
fn a_pattern_that_breaks_late_is_not_proved() {
    let rules = Rules::parse(
        "move(n, m) = m == n - 1 || (n == 100001 && m == n - 2) || (n == 100002 && m == 0)",
        None,
        false,
    )
    .unwrap();
    let automaton = rules.prove(Some("2".parse().unwrap())).map(|proof| proof.automaton);
    assert!(automaton.map_or_else(
        |error| error.kind() == ErrorKind::Undecided,
        |automaton| automaton.accepts(&[100_003.into()]).unwrap()
    ));
}

#[test]
fn a_rule_that_is_no_finite_game_is_refused_with_a_position() {
    for (text, cause) in [
        ("(k,0), (0,k), (k,-k), (-k,k)", "endless game from (0, 1)"),
        ("k-1", "endless game from (0)"),
        ("(1,-k)", "infinitely many moves from (1, 0)"),
        ("move(n, m) = m < n || (n > 1000 && m == n)", "endless game from (1001)"),
        ("move(n, m) = n > 6 && issquare(n - m)", "endless game from (7)"),
        ("move(n, m) = m^2 < n", "not seen to allow only finitely many"),
        ("move(n, m) = m == n - 1 || (n > 500 && m == n + 1)", "endless game from (501)"),
        ("move(x, y, u, v) = u < x && v == y || u == x && v < y", "two things"),
        ("k%3 + 1", "seen to grow"),
        ("(k,0), (k)", "another number of piles"),
        ("move(x, y, z) = 1", "as many after it"),
    ] {
        let error = Rules::parse(text, None, false).and_then(|rules| rules.losing(20)).unwrap_err();
        assert!(error.message().contains(cause), "{text}: {error}");
    }
}

#[test]
fn rules_that_are_not_linear() {
    let losing = |text: &str| {
        Rules::parse(text, None, false)
            .unwrap()
            .losing(40)
            .unwrap()
            .iter()
            .map(|position| position[0])
            .collect::<Vec<_>>()
    };
    let squares = [0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39];
    assert_eq!(losing("k^2"), squares);
    assert_eq!(losing("move(n, m) = n != m && issquare(n - m)"), squares);
    assert_eq!(
        losing("square(d) = for(k = 1, d, if(k^2 == d, return(1))); 0\nmove(n, m) = m < n && square(n - m)"),
        squares
    );
    assert_eq!(losing("move(n, m) = n > 0 && m == n - sqrtint(n)")[..5], [0, 2, 5, 6, 10]);
}

#[test]
fn a_move_may_raise_the_sum_of_the_piles() {
    let rules = Rules::parse("(k,0), \\\\ the first pile\n(0,k)\n(1,-2)\n", None, false).unwrap();
    let program = Rules::parse(
        "move(x, y, u, v) = (u < x && v == y) || (u == x && v < y) || [u, v] == [x-1, y+2]",
        None,
        false,
    )
    .unwrap();
    let mut table = rules.table(40);
    let losing: Vec<_> =
        Position::all(2, 40).filter(|&position| table.at(&rules, position).unwrap() == 0).collect();
    assert_eq!([rules.losing(40).unwrap(), program.losing(40).unwrap()], [losing.clone(), losing]);
}

#[test]
fn a_rule_is_a_part_of_a_sum() {
    let solve = |text: &str| Solver::new().solve(&parse_sum(text, None).unwrap()).unwrap();
    let (given, known) =
        (solve("rules(\"(k,0), (0,k), (k,k)\", 10, 20) + heap(7)"), solve("wythoff(10, 20) + heap(7)"));
    assert_eq!((&given.grundy, given.moves[0].to.piles()), (&known.grundy, known.moves[0].to.piles()));
    assert_eq!(parse_sum(&given.moves[0].to.to_string(), None).unwrap(), [given.moves[0].to.clone()]);
}

#[test]
fn a_proof_that_lacked_memory_is_tried_again_with_more() {
    let rules = Rules::parse("(k,0), (k,k)", None, true).unwrap();
    assert!(Context::new().with_max_memory(300).run(|| rules.prove(None)).is_err());
    assert_eq!(rules.prove(None).unwrap().automaton.state_count(), 7);
}
