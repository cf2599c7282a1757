//! `zeckon eval` and `zeckon beatty`, end to end.

use crate::common::cli::{answer, run, run_with};

/// Each row is a command line, split at spaces, and its answer, which must be the same under `--verify`.
#[track_caller]
fn assert_answers(rows: &[(&str, &str)]) {
    for (line, expected) in rows {
        let mut args: Vec<&str> = line.split(' ').collect();
        assert_eq!(answer(&args), *expected, "{line}");
        args.push("--verify");
        assert_eq!(answer(&args), *expected, "{line} --verify");
    }
}

#[test]
fn eval_prints_each_kind_of_number() {
    assert_answers(&[
        ("eval floor(10^20*phi)", "161803398874989484820"),
        ("eval 14/4", "7/2"),
        ("eval -7/2 --json", r#"{"value":"-7/2"}"#),
        ("eval -phi", "-1.618033988749894848204586834365..."),
        ("eval -e/10^40", "-0.000000000000000000000000000000..."),
        ("eval root(2,3)^3/8", "1/4"),
        ("eval phi --digits 10", "1.6180339887"),
        ("eval -pi --digits 2+2 --json", r#"{"value":"-3.1415"}"#),
        ("eval -1/3 --digits 0", "0"),
        ("eval 5 --digits 2", "5.00"),
    ]);
}

#[test]
fn eval_prints_functions_and_their_exact_values() {
    let r = "(root(1/2+sqrt(69)/18,3)+root(1/2-sqrt(69)/18,3))";
    assert_answers(&[
        ("eval log(10) --digits 20", "2.30258509299404568401"),
        ("eval floor(exp(Pi*sqrt(163)))", "262537412640768743"),
        ("eval Euler", "0.577215664901532860606512090082..."),
        ("eval log(4)/log(8)", "2/3"),
        ("eval sin(Pi/6) --digits 3", "0.500"),
        (&format!("eval {r}^3-{r}-1"), "0"),
        ("eval 1+(1/pi)^(10^9)", "1.000000000000000000000000000000..."),
        ("eval -exp(-10^6)", "-0.000000000000000000000000000000..."),
        ("beatty term log(2) 1000", "693"),
    ]);
}

#[test]
fn eval_reads_batches() {
    let run = run_with(&["eval", "-"], "\u{feff}1,000 × 2\r\n# a comment\n\nroot(8, 3)\n1/0\n5\n");
    assert_eq!(run.stdout, "2000\n2\n");
    run.fails(2, "line 5: division by zero");
}

#[test]
fn eval_refuses_with_the_right_exit_code() {
    run(&["eval", "1 + fob(3)"]).fails(2, "  1 + fob(3)\n      ^^^\n");
    run(&["eval", "/* 東京 */ 1/0"]).fails(2, "  /* 東京 */ 1/0\n             ^^^\n");
    run(&["eval", "phi", "--digits", "-1"]).fails(2, "--digits cannot be negative");
    run(&["eval", "floor(root(1 + pi^-(10^9), 10^6))"]).fails(3, "cannot tell a value from an integer");
    run(&["eval", "log(pi - pi)"]).fails(2, "must be positive");
    run(&["eval", "exp(10^10)"]).fails(3, "the limit is 1000000000");
    run(&["eval", "9^9^9^9"]).fails(3, "the limit is 1000000000");
    run(&["eval", "pi", "--digits", "10^30"]).fails(3, "the limit is 1000000000");
    run(&["eval", "1/3", "--digits", "10", "--max-digits", "9"]).fails(3, "the limit is 9");
    run_with(&["eval", "-"], "(".repeat(1_000_000)).fails(3, "nested");
}

#[test]
fn beatty_answers_each_question() {
    assert_answers(&[
        ("beatty term sqrt(2) 10", "14"),
        ("beatty term -3/2 -5", "7"),
        ("beatty term phi 10 --shift -1/2 --json", r#"{"value":"15"}"#),
        ("beatty locate sqrt(2) 10 --json", r#"{"member":false,"index":"3"}"#),
        ("beatty locate pi 31", "term 10 of the sequence"),
        ("beatty complement sqrt(2)", "2+sqrt(2)"),
        ("beatty complement e --json", r#"{"value":"e/(e-1)"}"#),
        ("beatty sum sqrt(2) 77", "4208"),
        ("beatty sum 1/2 5", "6"),
        ("beatty sum pi 0", "0"),
    ]);
}

#[test]
fn beatty_reads_batches() {
    assert_eq!(run_with(&["beatty", "term", "pi", "-"], "1\n1,000\n").answer(), "3\n3141");
    assert_eq!(run_with(&["beatty", "term", "-", "100"], "e\nphi\n").answer(), "271\n161");
    assert_eq!(run_with(&["beatty", "sum", "-"], "root(4, 4), 77\nphi 3\n").answer(), "4208\n8");
}

#[test]
fn beatty_explains_what_it_cannot_answer() {
    run(&["beatty", "locate", "1.5", "4"]).fails(2, "3/2 is rational");
    run(&["beatty", "complement", "1/pi"]).fails(2, "1/pi is below 1");
    run(&["beatty", "term", "phi", "7/2"]).fails(2, "7/2 is not an integer");
    run(&["beatty", "term", "phi"]).fails(2, "two numbers");
    run(&["beatty", "term", "phi", "999", "--max-digits", "3"]).fails(3, "the limit is 3");
    run(&["beatty", "complement", "(900+sqrt(2))/97", "--max-digits", "3"]).fails(3, "the limit is 3");
}
