//! `zeckon precision`, end to end.

use crate::common::cli::{Run, run, run_with};

fn precision(line: &str) -> Run {
    run(&["precision"].into_iter().chain(line.split(' ')).collect::<Vec<_>>())
}

/// The answer, which must also pass `--verify`.
#[track_caller]
fn verified(line: &str) -> String {
    precision(&format!("{line} --verify")).answer()
}

#[test]
fn an_explanation_is_not_held_to_the_limit_on_digits() {
    assert_eq!(verified("first phi --max-digits 12"), verified("first phi"));
}

#[test]
fn json_answers() {
    for (line, expected) in [
        ("first phi --float f64", r#"{"n":"102334155","exact":"165580140","computed":"165580141"}"#),
        ("first phi --bits 50+3", r#"{"n":"102334155","exact":"165580140","computed":"165580141"}"#),
        ("first phi --constant 1.618", r#"{"n":"233","exact":"377","computed":"376"}"#),
        ("first -1/3 --float F16 --from 65520", r#"{"n":"65520","exact":"-21840","computed":"-inf"}"#),
        ("first 1.25 --decimals 2", r#"{"n":null,"exact":null,"computed":null}"#),
        ("first phi --to 10^8", r#"{"n":null,"exact":null,"computed":null}"#),
        ("count phi --float double --to 10^9", r#"{"value":"95"}"#),
        ("count phi --to 10^12", r#"{"value":"93930144"}"#),
        ("count phi --to 0", r#"{"value":"0"}"#),
        ("list phi --decimals 3 --to 300", r#"{"n":"233","exact":"377","computed":"376"}"#),
        ("first phi --constant 1.618 --float f64", r#"{"n":"233","exact":"377","computed":"376"}"#),
        ("first phi --digits 10", r#"{"n":"46368","exact":"75024","computed":"75025"}"#),
        ("first phi --constant 1.618 --from -300", r#"{"n":"-233","exact":"-378","computed":"-377"}"#),
        ("first floor(n*phi+1e-6) --exact A(n)", r#"{"n":"832040","exact":"1346268","computed":"1346269"}"#),
        ("first floor(n/phi) --float exact --to 9", r#"{"n":null,"exact":null,"computed":null}"#),
        ("count floor(n/49*49) --to 10", r#"{"value":"4"}"#),
        ("list floor(log(n)/log(10)) --to 5000", r#"{"n":"1000","exact":"3","computed":"2"}"#),
        ("binet --float f64", r#"{"n":"71","exact":"308061521170129","computed":"308061521170130"}"#),
        (
            "sweep phi --bits 53",
            r#"{"bits":"53","n":"102334155","exact":"165580140","computed":"165580141"}"#,
        ),
    ] {
        assert_eq!(verified(&format!("{line} --json")), expected, "{line}");
    }
    let needed: serde_json::Value = serde_json::from_str(&verified("needed 1/3 --to 100 --json")).unwrap();
    assert!(
        needed["bits"].is_string() && needed["bits_first"]["n"].is_string() && needed["decimals"].is_null()
    );
}

#[test]
fn text_answers() {
    assert!(verified("first (1+sqrt(5))/2").contains("165580140 267914295 is losing"));
    assert!(!verified("first sqrt(2)").contains("Wythoff"));
    assert!(verified("first 1.5 --decimals 1").starts_with("never wrong"));
    assert!(verified("first 1.5").contains("alpha is exact"));
    assert_eq!(verified("list phi --float f32 --to 10^5").lines().count(), 443);
    assert_eq!(verified("sweep 1.25 --decimals 1..2"), "decimals,n,exact,computed\n1,4,5,4\n2,,,");
}

#[test]
fn a_batch_gets_a_line_for_each_alpha() {
    for question in ["first", "count", "needed"] {
        let answer = run_with(&["precision", question, "-", "--to", "10^9"], "phi\r\n# note\n1/3\n").answer();
        assert_eq!(answer.lines().count(), 2, "{answer}");
    }
}

#[test]
fn the_plot_names_its_formats_and_keeps_a_formula_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plot.svg");
    let plot = |alpha, flag, range| {
        run(&["precision", "sweep", alpha, flag, range, "--plot", path.to_str().unwrap()]).answer();
        std::fs::read_to_string(&path).unwrap()
    };
    let svg = plot("1 +\x0c\tphi", "--bits", "20..64");
    for text in ["α = 1 +  phi", "f32", "f64", "f80", "first failure", "significand bits"] {
        assert!(svg.contains(text), "{text}");
    }
    assert!(!svg.contains("f128"));
    assert!(svg.contains("2^(p/2)") && !svg.contains("ever wrong"));
    let svg = plot("1.25", "--decimals", "0..4");
    assert!(svg.contains("none is ever wrong") && !svg.contains("10^(d/2)"));
    assert!(plot("n/phi<1&&n>0||floor(n/phi)%2", "--digits", "5..8").contains("&lt;1&amp;&amp;"));
}

#[test]
fn bad_input_and_limits() {
    for (line, code, cause) in [
        ("first phi --float f65", 2, "the formats are"),
        ("first phi --float f32 --decimals 3", 2, "cannot be used with"),
        ("first phi --bits 1", 2, "at least 2 bits"),
        ("first floor(n*phi) --constant 1.6", 2, "this is a formula"),
        ("first n/phi", 2, "floor(...)"),
        ("first phi --digits 0", 2, "at least 1 digit"),
        ("binet --float exact", 2, "never wrong"),
        ("shift floor(sqrt(n)) --to 9", 2, "of a line"),
        ("first n --language rust", 2, "no language"),
        ("count n+1 --type int --to 2^31", 2, "--type"),
        ("needed n+1 --language c --to 9", 2, "no floating type"),
        ("count phi --from 10 --to 5", 2, "below --from"),
        ("count phi", 2, "--to"),
        ("needed phi --to 0", 2, "at least 1"),
        ("sweep phi --bits 9..8", 2, "backwards"),
        ("sweep phi --bits 8..", 2, "8..64"),
        ("first phi --bits 10^30", 3, "at most 4096"),
        ("sweep phi --bits 8..5000", 3, "at most 4096"),
        ("count phi --to 10^30", 3, "no closed count"),
        ("list phi --to 10^4000", 3, "at most 10^3000"),
    ] {
        let run = precision(line);
        run.fails(code, cause);
        assert_eq!(run.stdout, "", "{line}");
    }
}

#[test]
fn a_failure_is_explained_operation_by_operation() {
    let answer = verified("first floor(log(n)/log(10))");
    let lines: Vec<_> =
        answer.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    assert_eq!(lines[1], "n is exactly 1000");
    assert!(lines[3].starts_with("log(10) rounded up to 2.302585092994045901"), "{answer}");
    assert!(lines[4].starts_with("log(n)/log(10) rounded down to 2.99999999999999955"), "{answer}");
}

#[test]
fn what_may_mislead_gets_a_warning() {
    precision("count 1.618 --to 10").fails(0, "pass --exact 'phi'");
    precision("first floor(n/phi) --float f128 --verify").fails(0, "no independent check");
    assert_eq!(precision("first 1.618 --exact phi").stderr, "");
    assert!(verified("needed 1/3 --to 2^32-1").contains("shortest constant: 0.3333333334"));
    assert!(verified("shift 1/10 --from -10 --to 10").starts_with("no multiplier works"));
}

#[test]
fn a_timeout_says_which_range_was_covered() {
    let run = precision("first floor(sin(n)) --float f128 --timeout 1 --json");
    run.fails(3, "searched up to n = ");
    let answer: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
    assert!(answer["n"].is_null() && answer["checked_to"].is_string());
}
