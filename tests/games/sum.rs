use fastrand::Rng;
use zeckon::games::sum::{Part, Solution, Solver, verify};
use zeckon::games::{Heap, nim, wythoff};
use zeckon::{ErrorKind, Int, Result};

use crate::common::{cases, mutate, within};
use crate::reference::games::{Game, Sums};

fn parse(text: &str) -> Result<Vec<Part>> {
    within(1000, || zeckon::rules::parse_sum(text, None))
}

/// The solution, which must pass its check.
fn solve(text: &str) -> Solution {
    let (mut solver, parts) = (Solver::new(), parse(text).unwrap());
    let solution = solver.solve(&parts).unwrap();
    assert_eq!(verify::solution(&mut solver, &parts, &solution).unwrap(), zeckon::Verified::Yes, "{text}");
    solution
}

fn moves(text: &str) -> Vec<String> {
    solve(text).moves.iter().map(|step| format!("{} {}", step.part, step.to)).collect()
}

fn part(game: Game) -> Part {
    match game {
        Game::Nim(pile, cap) => Part::new(nim::Rules::default(), [pile.into(), cap.into()]),
        Game::Wythoff(x, y) => Part::new(wythoff::Rules::default(), [x.into(), y.into()]),
        Game::Heap(size) => Part::new(Heap, [size.into()]),
    }
}

#[test]
fn sums_match_a_search_of_the_product_graph() {
    let (mut rng, mut search, mut solver) = (Rng::with_seed(6), Sums::default(), Solver::new());
    for _ in 0..cases(300) {
        let count = rng.usize(1..=3);
        let size = [20, 9, 5][count - 1];
        let mut game = || match (rng.u8(..3), rng.usize(..=size), rng.usize(..=size)) {
            (0, pile, cap) => Game::Nim(pile, cap),
            (1, x, y) => Game::Wythoff(x, y),
            (_, size, _) => Game::Heap(size),
        };
        let games: Vec<_> = (0..count).map(|_| game()).collect();
        let parts: Vec<_> = games.iter().copied().map(part).collect();
        let solution = solver.solve(&parts).unwrap();

        let value = search.grundy(&games);
        assert_eq!((solution.winning, &solution.grundy), (value > 0, &Some(value.into())), "{games:?}");
        let expected = search.winning_moves(&games).into_iter().map(|(index, to)| (index, part(to)));
        assert!(solution.moves.iter().map(|step| (step.part, step.to.clone())).eq(expected), "{games:?}");
        assert_eq!(
            verify::solution(&mut solver, &parts, &solution).unwrap(),
            zeckon::Verified::Yes,
            "{games:?}"
        );
    }
}

#[test]
fn a_first_move_in_nim_cannot_take_the_whole_pile() {
    let text = "nim(10) + nim(20) + nim(30)";
    assert_eq!(solve(text).grundy, Some(10.into()));
    assert_eq!(moves(text), ["2 nim(2, 56)", "2 nim(23, 14)", "2 nim(28, 4)"]);
    assert_eq!(moves("nim(1) + heap(2)"), ["1 heap(0)"]);
    assert_eq!(moves("nim(1, 1) + heap(2)"), ["1 heap(1)"]);
}

#[test]
fn sums_that_need_no_table_have_any_size() {
    let big = Int::from(10).pow(30).unwrap();
    assert_eq!(solve("heap(10^30) + nim(4)").grundy, Some(&big + 3));
    assert_eq!(moves("heap(10^30) + nim(4)"), ["0 heap(3)"]);
    assert_eq!(moves("heap(0) + nim(F(100) + 4, 3)"), ["1 nim(354224848179261915078, 2)"]);
    assert_eq!(moves("wythoff(10^30, 3)"), ["0 wythoff(5, 3)"]);
    assert_eq!(solve("nim(10^100)").grundy, None);
    let losing = solve("nim(F(200)) + wythoff(A(10^50), B(10^50))");
    assert_eq!((losing.winning, losing.grundy), (false, Some(Int::ZERO)));
}

#[test]
fn wrong_solutions_fail_the_check() {
    let faults: [fn(&mut Solution); 6] = [
        |solution| solution.winning = false,
        |solution| solution.grundy = Some(77.into()),
        |solution| drop(solution.moves.pop()),
        |solution| solution.moves[0].part += 1,
        |solution| solution.moves[0].to = Part::new(Heap, [99.into()]),
        |solution| {
            (solution.winning, solution.grundy) = (false, Some(Int::ZERO));
            solution.moves.clear();
        },
    ];
    for text in
        ["nim(10) + nim(20) + nim(30)", "wythoff(10, 20) + heap(7)", "nim(10^40)", "wythoff(10^9, 10^9)"]
    {
        for fault in faults {
            let mut solution = solve(text);
            fault(&mut solution);
            assert!(
                verify::solution(&mut Solver::new(), &parse(text).unwrap(), &solution).unwrap()
                    == zeckon::Verified::No,
                "{text}"
            );
        }
    }
}

#[test]
fn a_sum_may_be_typed_in_several_ways() {
    let clean = parse("nim(12, 3) + wythoff(10, 200)").unwrap();
    for text in ["nim(12,3)+wythoff(10,200)", "\u{feff} Nim (10+2,\u{a0}root(27, 3))\t+ WYTHOFF(10, 2e2)\r\n"]
    {
        assert_eq!(parse(text).unwrap(), clean);
    }
}

#[test]
fn errors_mark_their_place() {
    for (text, marked, cause) in [
        ("", "", "empty"),
        ("nim(3) + ", "", "ends where"),
        ("nim(3) + chess(4)", "chess(4)", "is not a game"),
        ("nim(3) - heap(4)", "nim(3) - heap(4)", "is not a game"),
        ("2*heap(4)", "2*heap(4)", "is not a game"),
        ("nim(3", "nim(", "never closed"),
        ("nim(3))", ")", "no opening bracket"),
        ("wythoff(3)", "wythoff(3)", "takes 2 arguments, but has 1"),
        ("nim(10,000)", "10,000", "cannot group digits"),
        ("heap(1) + nim(5, 1/2)", "1/2", "part 2: argument 2"),
    ] {
        let error = parse(text).unwrap_err();
        assert_eq!(&text[error.span().unwrap()], marked, "{error}");
        assert!(error.message().contains(cause), "{error}");
    }
    for (text, kind) in [
        ("nim(10^100) + heap(1)", ErrorKind::Limit),
        ("heap(1) + wythoff(1, 5001)", ErrorKind::Limit),
        ("heap(1) + heap(-1)", ErrorKind::Domain),
        ("nim(0, -1)", ErrorKind::Domain),
    ] {
        assert_eq!(Solver::new().solve(&parse(text).unwrap()).unwrap_err().kind(), kind, "{text}");
    }
}

#[test]
fn no_text_makes_the_parser_panic() {
    let mut rng = Rng::with_seed(7);
    let alphabet = ["(", ")", "[", "]", ",", "+", " ", "é", "\u{a0}", "0", "nim", "\""];
    for _ in 0..cases(2000) {
        let text = mutate(&mut rng, "nim(10, 3) + wythoff(4, 2^3)", &alphabet);
        if let Err(error) = parse(&text) {
            assert!(text.get(error.span().unwrap()).is_some(), "{text:?}");
        }
    }
}
