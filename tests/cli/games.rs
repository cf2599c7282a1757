//! `zeckon nim`, `zeckon wythoff`, `zeckon game` and `zeckon judge`, end to end.

use fastrand::Rng;

use crate::common;
use crate::common::cli::{Run, run_with};

/// Runs a command line whose arguments hold no spaces.
fn run(line: &str, input: &str) -> Run {
    run_with(&line.split(' ').collect::<Vec<_>>(), input)
}

#[track_caller]
fn answer(line: &str) -> String {
    run(&format!("{line} --verify"), "").answer()
}

#[test]
fn json_answers() {
    for (line, json) in [
        ("nim 17", r#"{"winning":true,"take":"1"}"#),
        ("nim 17 --all", r#"{"winning":true,"take":"1","moves":["1","4"]}"#),
        ("nim 0 --all --whole-pile", r#"{"winning":false,"take":null,"moves":[]}"#),
        ("nim 13 --whole-pile", r#"{"winning":true,"take":"13"}"#),
        ("nim 13 --cap 4", r#"{"winning":false,"take":null}"#),
        ("nim 21 --factor 3", r#"{"winning":false,"take":null}"#),
        ("nim 23 --factor 2.5", r#"{"winning":true,"take":"1"}"#),
        ("nim 10^50 --factor 10^60", r#"{"winning":false,"take":null}"#),
        ("nim F(100000)+F(12)", r#"{"winning":true,"take":"144"}"#),
        ("nim 11 --cap 7 --grundy", r#"{"winning":true,"take":"3","grundy":"5"}"#),
        ("wythoff pair 10", r#"{"index":"10","lower":"16","upper":"26"}"#),
        ("wythoff pair 3 --a 2 --misere", r#"{"index":"3","lower":"4","upper":"11"}"#),
        ("wythoff solve 5 8", r#"{"winning":true,"moves":[["4","7"],["5","3"]]}"#),
        ("wythoff solve 8 5 --grundy", r#"{"winning":true,"moves":[["3","5"],["7","4"]],"grundy":"2"}"#),
        ("wythoff solve A(10^3000) B(10^3000)", r#"{"winning":false,"moves":[]}"#),
        ("wythoff solve 0 0 --misere", r#"{"winning":true,"moves":[]}"#),
        ("wythoff locate 26", r#"{"side":"upper","index":"10","partner":"16","row":"3","column":"4"}"#),
        ("nim 10^2000 --factor 3 --cap 0", r#"{"winning":false,"take":null}"#),
        (
            "game wythoff(10,20)+heap(7)",
            r#"{"winning":true,"grundy":"27","moves":[{"part":"1","to":["10","12"]}]}"#,
        ),
        ("game nim(F(300))", r#"{"winning":false,"grundy":"0","moves":[]}"#),
        ("game wythoff(10^30,3)", r#"{"winning":true,"grundy":null,"moves":[{"part":"1","to":["5","3"]}]}"#),
        ("wythoff array 3 4", r#"{"value":"26"}"#),
    ] {
        assert_eq!(answer(&format!("{line} --json")), json);
    }
}

#[test]
fn nim_gives_its_reason_and_a_batch_gives_one_line() {
    let explanation = answer("nim 100");
    assert!(
        explanation.contains("100 = 89 + 8 + 3") && explanation.contains("leaves 97 = 89 + 8"),
        "{explanation}"
    );
    assert!(answer("nim 10^1000").len() < 200);
    let batch = run("nim - --all --grundy", "17\n# a comment\n13\n0\n").answer();
    assert_eq!(batch, "win 1 4 grundy 7\nlose grundy 0\nlose grundy 0");
}

/// The checks share no formula with the solvers, so each passing on a whole board tests both.
#[test]
fn every_small_position_passes_its_check() {
    let piles: String = (1..=150).map(|pile| format!("{pile}\n")).collect();
    let positions: String = (0..625).map(|cell| format!("{} {}\n", cell / 25, cell % 25)).collect();
    let passes = |line: String, input: &str| {
        assert_eq!(run(&format!("{line} --verify"), input).answer().lines().count(), input.lines().count());
    };
    for flags in ["", " --whole-pile", " --cap 5"] {
        for factor in ["1", "2", "5/2", "40"] {
            passes(format!("nim - --factor {factor}{flags}"), &piles);
            passes(format!("nim - --all --grundy --factor {factor}{flags}"), &piles);
        }
    }
    for variant in
        ["1", "2", "5", "10^30"].map(|a| [format!("--a {a}"), format!("--a {a} --misere")]).concat()
    {
        passes(format!("wythoff pair - {variant}"), &piles);
        passes(format!("wythoff solve - --grundy {variant}"), &positions);
    }
    passes("wythoff locate -".into(), &piles);
    passes("wythoff array 7 -".into(), &piles);
}

#[test]
fn refusals() {
    for (line, code, cause) in [
        ("nim -1", 2, "cannot be negative"),
        ("nim 5 --cap -1", 2, "the cap cannot be negative"),
        ("nim 5 --cap 2 --whole-pile", 2, "cannot be used with"),
        ("nim 5 --factor phi", 2, "must be rational"),
        ("nim 5 --factor 1/2", 2, "at least 1"),
        ("nim 10^8 --grundy", 3, "Grundy values are limited"),
        ("nim 3^200000 --all", 3, "digits in all"),
        ("nim 10^30 --factor 10^20", 3, "too many losing piles"),
        ("wythoff pair -1", 2, "cannot be negative"),
        ("wythoff pair 1 --a 0", 2, "--a"),
        ("wythoff pair 999 --max-digits 3", 3, "the limit is 3"),
        ("wythoff solve 5", 2, "two numbers"),
        ("wythoff solve 1 10^6 --grundy", 3, "Grundy values are limited"),
        ("wythoff locate 0", 2, "at least 1"),
        ("wythoff array 1 10^10", 3, "digits"),
        ("wythoff plot --size 10^9", 3, "limited"),
        ("wythoff plot --size 1000 --grundy", 3, "limited"),
        ("game nim(10^100)+heap(1)", 3, "part 1: Grundy values are limited"),
        ("game nim(3)+chess(1)", 2, "is not a game"),
        ("game heap(-1)", 2, "cannot be negative"),
        ("game nim(10^2000) --max-digits 10^4", 3, "digits in all"),
        ("judge nosuch", 2, "hdu2516"),
    ] {
        run(line, "").fails(code, cause);
    }
}

#[test]
fn the_plot_has_a_dot_for_each_losing_position() {
    // The legend has one more.
    let dots = |line: &str| answer(line).matches("<circle").count() - 1;
    assert_eq!(dots("wythoff plot --size 10"), 9);
    assert_eq!(dots("wythoff plot --size 0 --grundy"), 1);
    assert_eq!(dots("wythoff plot --size 10 --a 2 --misere --grundy"), 6);
    assert!(answer("wythoff plot --size 10 --grundy").matches("<rect").count() > 11 * 11);
}

#[test]
fn a_small_grundy_board_prints_its_values_and_a_large_one_is_compact() {
    let labels = |line: &str| answer(line).matches("<text").count();
    assert!(labels("wythoff plot --size 20 --grundy") > 21 * 21);
    let large = answer("wythoff plot --size 100 --grundy");
    assert_eq!(large.matches("h1").count(), 101 * 101);
    assert!(large.len() < 15 * 101 * 101, "{}", large.len());
}

#[test]
fn a_batch_of_sums_gives_one_line_each() {
    let input = "\u{feff}heap(3) + heap(5)\r\n# a comment\r\n\"wythoff(1, 2) + nim(8)\"\r\nnim(4, 4)\r\n";
    assert_eq!(
        run("game - --verify", input).answer(),
        "win: move part 2 to heap(3); grundy 6\nlose; grundy 0\n\
         win: move part 1 to nim(0, 8), or part 1 to nim(3, 2); grundy 3"
    );
}

const JUDGES: [(&str, &str, &str); 9] = [
    ("bzoj2275", "13\n", "13\n"),
    ("HDU2516", "1 8\r\n9\r\n0\r\nthe rest is not read", "Second win\nSecond win\nFirst win\n"),
    ("poj3922", "3\n8 1\n12 1\n22 3", "Case 1: lose\nCase 2: 4\nCase 3: 1\n"),
    ("hdu5973", "0 0\n267914295\n165580140 6 6\n", "0\n0\n1\n"),
    ("51NOD1185", "\u{feff}2\n\n10\t6\n6 11\n", "B\nA\n"),
    ("hdu2177", "2 3\n0 4\n10 12\n6 10\n", "1\n1 2\n1\n0 0\n1\n3 5\n6 10\n0\n"),
    ("uva948", "2 100 0", "100 = 1000010100 (fib)\n0 = 0 (fib)\n"),
    ("uva763", "0 0\n\n0101\n11\n", "0\n\n1010\n"),
    ("cf126d", "3 1 8 24", "1\n3\n5\n"),
];

#[test]
fn judges() {
    for (name, input, output) in JUDGES {
        let run = run(&format!("judge {name} --verify"), input);
        assert_eq!((run.code, run.stdout.as_str()), (0, output), "{name}: {}", run.stderr);
    }
}

#[test]
fn a_judge_reports_bad_input_after_the_answers_before_it() {
    for (name, input, output, cause) in [
        ("poj1067", "1 2\n3 x\n", "0\n", "line 2: \"x\" is not an integer"),
        ("poj1067", "1 2\n3\n", "0\n", "line 2: the input ends"),
        ("hdu2516", "2\n\n-4\n", "Second win\n", "line 3: the pile cannot be negative"),
        ("51nod1185", "2\n1 2\n", "B\n", "ends before case 2"),
        ("51nod1185", "1\n1 2\n3 4\n", "B\n", "line 3: there are more cases"),
        ("cf126d", "-1\n", "", "the number of cases"),
        ("bzoj2275", "0\n", "", "empty"),
    ] {
        let run = run(&format!("judge {name}"), input);
        run.fails(2, cause);
        assert_eq!(run.stdout, output);
    }
}

#[test]
fn no_input_makes_a_judge_panic() {
    let mut rng = Rng::with_seed(5);
    let alphabet =
        ["0", "1", "7", "-", " ", "\n", "\r", "\\", "#", ",", "\u{2003}", "é", "99999999999999999999"];
    for (name, input, _) in JUDGES.into_iter().cycle().take(common::cases(90)) {
        let input = common::mutate(&mut rng, input, &alphabet);
        let run = run(&format!("judge {name} --verify"), &input);
        assert!(matches!(run.code, 0 | 2 | 3), "{name} {input:?}: {run:?}");
    }
}
