//! `zeckon cf`, `zeckon ostrowski` and `zeckon beatty sum`, end to end.

use crate::common::cli::{answer, run, run_with};

#[test]
fn cf_answers_each_kind_of_number() {
    let cases = [
        ("cf -7/3", "[-3; 1, 2]"),
        ("cf 5 --json", r#"{"terms":["5"],"period":null}"#),
        ("cf sqrt(7) --json", r#"{"terms":["2"],"period":["1","1","1","4"]}"#),
        ("cf sqrt(7) --count 6", "[2; 1, 1, 1, 4, 1, ...]"),
        ("cf pi --count 5 --json", r#"{"terms":["3","7","15","1","292"],"period":null}"#),
        ("cf pi --count 1", "[3; ...]"),
        ("cf 1.5 --count 9", "[1; 2]"),
        ("cf 355/113 --convergents", "3\n22/7\n355/113"),
        (
            "cf phi --count 3 --convergents --json",
            r#"{"terms":["1","1","1"],"period":null,"convergents":["1","2","3/2"]}"#,
        ),
    ];
    for (line, expected) in cases {
        let args: Vec<_> = line.split(' ').chain(["--verify"]).collect();
        assert_eq!(answer(&args), expected, "{line}");
    }
    assert_eq!(answer(&["cf", "e"]).matches(", ").count(), 19);
    assert_eq!(answer(&["cf", "sqrt(2)", "--convergents"]).lines().count(), 20);
}

#[test]
fn batches_give_one_line_for_each_line() {
    assert_eq!(
        run_with(&["cf", "-", "--count", "3", "--convergents"], "pi\n1/2\n").answer(),
        "3 22/7 333/106\n0 1/2"
    );
    let numbers = (0..3000).map(|n| n.to_string()).collect::<Vec<_>>().join("\n");
    for alpha in ["sqrt(2)", "pi", "sqrt(10001)"] {
        let digits = run_with(&["ostrowski", "encode", "-", "--alpha", alpha], &numbers).answer();
        assert!(run_with(&["ostrowski", "decode", "-", "--alpha", alpha], digits).answer() == numbers);
    }
}

#[test]
fn ostrowski_goes_both_ways() {
    let ostrowski = |args: &[&str]| answer(&[&["ostrowski"], args, &["--verify"]].concat());
    assert_eq!(ostrowski(&["encode", "100", "--alpha", "sqrt(2)"]), "1 1 0 0 0 1");
    assert_eq!(ostrowski(&["encode", "0", "--alpha", "-e", "--json"]), r#"{"value":"0"}"#);
    assert_eq!(ostrowski(&["encode", "1000", "--alpha", "pi", "--show", "terms"]), "904 91 5");
    assert_eq!(ostrowski(&["decode", "1 0 0 0 0 1 0 1 0 0", "--alpha", "phi"]), "100");
    assert_eq!(ostrowski(&["decode", "3,3", "--alpha", "sqrt(2)", "--loose"]), "9");
}

#[test]
fn refusals_name_the_cause_and_the_way_out() {
    run(&["cf", "pi", "--count", "0"]).fails(2, "at least 1");
    run(&["cf", "pi", "--count", "10^12"]).fails(3, "--max-memory");
    run(&["cf", "phi", "--count", "10^6", "--convergents"]).fails(3, "digits in all");
    run(&["cf", "sqrt(10^9001+3)"]).fails(3, "--count");
    run(&["ostrowski", "encode", "5", "--alpha", "1.414"]).fails(2, "707/500 is rational");
    run(&["ostrowski", "encode", "-5", "--alpha", "phi"]).fails(2, "cannot be negative");
    run(&["ostrowski", "decode", "1 1 0", "--alpha", "phi"]).fails(2, "digit 2 must be 0");
    run(&["ostrowski", "decode", "3 0", "--alpha", "sqrt(2)"]).fails(2, "--loose");
    run(&["beatty", "sum", "phi", "10^(10^7)", "--max-digits", "15*10^6"]).fails(3, "the limit is");
}

#[test]
fn verify_says_what_it_cannot_check() {
    for line in ["cf X", "beatty sum X 10^30", "beatty term X 5", "ostrowski encode 9 --alpha X"] {
        for (x, warned) in [("pi", true), ("phi", false)] {
            let line = line.replace('X', x) + " --verify";
            let run = run(&line.split(' ').collect::<Vec<_>>());
            assert_eq!((run.code, run.stderr.contains("no second route")), (0, warned), "{line}");
        }
    }
}

#[test]
fn every_kind_of_real_is_taken() {
    let cases = [
        ("cf log(3)/log(2) --count 5 --convergents", "1\n2\n3/2\n8/5\n19/12"),
        ("cf log(4)/log(8)", "[0; 1, 2]"),
        ("cf 2*cos(Pi/5)", "[1; (1)]"),
        ("cf tan(1) --count 8", "[1; 1, 1, 3, 1, 5, 1, 7, ...]"),
        ("ostrowski encode 100 --alpha log(3)/log(2)", "1 1 0 1 0 1"),
        ("beatty term log(8)/log(4) 2", "3"),
        ("beatty sum log(8)/log(4) 10", "80"),
        ("beatty sum log(2) 10", "33"),
        ("beatty sum sin(Pi) 10^30", "0"),
        ("beatty locate 1/log(2) 1000", "term 307 of the complement"),
    ];
    for (line, expected) in cases {
        let args: Vec<_> = line.split(' ').chain(["--verify"]).collect();
        assert_eq!(answer(&args), expected, "{line}");
    }
    run(&["beatty", "locate", "log(8)/log(2)", "5"]).fails(2, "3 is rational");
    run(&["ostrowski", "encode", "5", "--alpha", "exp(log(5)-log(2))"]).fails(2, "5/2 is rational");
}
