//! The `kernel` and `zeck` commands, end to end.

use crate::common;
use crate::common::cli::{Run, run_with};

/// Runs a command line whose arguments hold no spaces.
fn on(line: &str, input: impl AsRef<[u8]>) -> Run {
    run_with(&line.split(' ').collect::<Vec<_>>(), input)
}

#[track_caller]
fn answers(cases: &[(&str, &str)], input: &str) {
    for (line, expected) in cases {
        assert_eq!(on(line, input).answer(), *expected, "{line}");
        assert_eq!(on(&format!("{line} --verify"), input).answer(), *expected, "{line} --verify");
    }
}

#[test]
fn zeck_answers() {
    let cases = [
        ("zeckendorf encode 100 --json", r#"{"value":"1000010100"}"#),
        ("zeck encode 0", "0"),
        ("zeck encode 0 --show terms --json", r#"{"terms":[]}"#),
        ("zeck encode 100 --show indices", "11 6 4"),
        ("zeck encode 100 --show indices --json", r#"{"indices":["11","6","4"]}"#),
        ("zeck encode 100 --show weight", "3"),
        ("zeck encode 2^80000-1 --show length", "115234"),
        ("zeck encode 8 --system lazy --show terms", "5 2 1"),
        ("zeck encode -11 --system nega --show indices", "-6 -4"),
        ("zeck encode 13 --system lucas --show terms", "11 2"),
        ("zeck encode 5 --system PHI --show indices", "3 -1 -4"),
        ("zeck encode 2^64 --system code --show length", "93"),
        ("zeck decode 00_10100", "11"),
        ("zeck decode 1000.1001 --system phi --json", r#"{"value":"5"}"#),
        ("zeck decode 111 --loose", "6"),
        ("zeck decode 100 --loose --system lazy", "3"),
        ("zeck decode 1110 --loose --system nega", "-2"),
        ("zeck decode 101 --loose --system lucas", "5"),
        ("zeck decode 0.11 --loose --system phi", "1"),
        ("zeck add 11 11 --loose", "1001"),
        ("zeck sub 101 101", "0"),
        ("zeck mul 101 0", "0"),
        ("zeck mul 101 1001 --json", r#"{"value":"1000100"}"#),
        ("zeck div 1000101 101 --json", r#"{"quotient":"1001","remainder":"1"}"#),
    ];
    answers(&cases, "");
    answers(&[("zeck add -", "10100\n101"), ("zeck div -", "10010 0\n1 0")], "10010 1\r\n# note\n(10,10)\n");
}

#[test]
fn every_system_makes_the_round_trip_in_a_batch() {
    let long = common::random_int(&mut fastrand::Rng::with_seed(1), 5000);
    let numbers: String = (1..100).map(|n| format!("{n}\n")).chain([format!("{long}\n")]).collect();
    for system in ["zeckendorf", "lazy", "nega", "lucas", "phi", "code"] {
        let digits = on(&format!("zeck encode - --verify --system {system}"), &numbers).answer();
        for loose in ["", " --loose"].iter().filter(|loose| loose.is_empty() || system != "code") {
            let back = on(&format!("zeck decode - --verify --system {system}{loose}"), &digits);
            assert_eq!(back.answer(), numbers.trim_end(), "{system}{loose}");
        }
    }
}

#[test]
fn zeck_refusals() {
    for (line, code, cause) in [
        ("zeck encode -1", 2, "cannot be negative"),
        ("zeck encode 0 --system code", 2, "at least 1"),
        ("zeck encode 5 --system phi --show terms", 2, "--show indices"),
        ("zeck decode 102", 2, "digit 3"),
        ("zeck decode 11 --system code --loose", 2, "does not apply"),
        ("zeck decode 10 --system phi", 2, "stand for phi,"),
        ("zeck add 11 1", 2, "--loose"),
        ("zeck add 1", 2, "two numbers"),
        ("zeck sub 1 10", 2, "negative"),
        ("zeck div 1 0", 2, "division by zero"),
        ("zeck encode 10^50000 --show terms", 3, "digits in all"),
        ("zeck decode 1000010100 --max-digits 2", 3, "3 digits"),
        ("zeck add 1000010010 1 --max-digits 2", 3, "3 digits"),
        ("zeck sub 1000010100 1 --max-digits 2", 3, "3 digits"),
    ] {
        let run = on(line, "");
        run.fails(code, cause);
        assert_eq!(run.stdout, "", "{line}");
    }
}

#[test]
fn the_limit_on_terms_is_their_exact_total() {
    for system in ["zeckendorf", "lazy", "nega", "lucas"] {
        let line = format!("zeck encode 7^200 --show terms --system {system}");
        let total = on(&line, "").answer().bytes().filter(u8::is_ascii_digit).count();
        assert_eq!(on(&format!("{line} --max-digits {total}"), "").code, 0);
        on(&format!("{line} --max-digits {}", total - 1), "")
            .fails(3, &format!("have {total} digits in all"));
    }
}

#[test]
fn kernel_answers() {
    let on_an_arc = [
        ("kernel find - --json", r#"{"kernel":["b\"\\, c"]}"#),
        ("kernel find - --all --timeout 0", r#"{"b""\, c"}"#),
        ("kernel grundy -", "a 1\n\"b\"\"\\, c\" 0"),
    ];
    answers(&on_an_arc, r#"a "b""\, c""#);
    let on_a_triangle =
        [("kernel find - --all --json", r#"{"kernel":null}"#), ("kernel find -", "no kernel")];
    answers(&on_a_triangle, "digraph { a -> b -> c -> a }");
    answers(&[("kernel grundy - --json", r#"{"vertex":"a","grundy":"0"}"#)], "a");
    let mut both: Vec<_> =
        on("kernel find - --all --verify", "a b\nb a").answer().lines().map(String::from).collect();
    both.sort();
    assert_eq!(both, ["{a}", "{b}"]);
}

#[test]
fn a_set_that_is_no_kernel_exits_1_with_witnesses() {
    let run = on("kernel check - --set 1,2 --json --verify", "1 2\n3");
    let expected = serde_json::json!({
        "independent": false, "absorbing": false, "dominating": false, "kernel": false,
        "witness": {"independent": ["1", "2"], "absorbing": "3", "dominating": "3", "kernel": ["1", "2"]},
    });
    assert_eq!((run.code, serde_json::from_str(&run.stdout).ok()), (1, Some(expected)));
    assert!(on("kernel check - --set {2}", "1 2").answer().ends_with("kernel: yes"));
    assert!(on("kernel check - --set=", "1 2").stdout.ends_with("kernel: no, 1 has no arc into the set\n"));
}

#[test]
fn dot_marks_the_kernel_and_keeps_names_as_text() {
    let expected = "digraph {\n  \"a\\\"];\\\\\";\n  \"&lt;\" [label=\"&amp;lt;\"] [style=filled, fillcolor=gold, \
                    peripheries=2];\n  \"a\\\"];\\\\\" -> \"&lt;\";\n}";
    assert_eq!(on("kernel find - --dot", r#""a""];\" "&lt;""#).answer(), expected);
    let none = on("kernel find - --dot", "a a");
    assert!(none.stderr.contains("no kernel") && !none.answer().contains("filled"));
}

#[test]
fn headers_and_utf16() {
    for text in ["Source,Target\r\na,b\r\n", "2 1\na b", "# note\n\nfrom,to,weight\na b", "# note\na b"] {
        assert_eq!(on("kernel find - --header", text).answer(), "{b}", "{text:?}");
    }
    on("kernel find - --header", "x y\na b\nc d e").fails(2, "line 3: there are 3 names");
    on("kernel find - --header", "x y\nc d e").fails(2, "line 2: there are 3 names");
    let utf16: Vec<u8> = "\u{feff}a é\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(on("kernel find -", utf16).answer(), "{é}");
}

#[test]
fn likely_mistakes_are_refused_unless_the_format_is_named() {
    for (text, warning) in [("To,From\na,b", "first column"), ("x y\n1 2.0\n2 3.0", "2 and 2.0")] {
        on("kernel find - --header", text).fails(2, warning);
        on("kernel find - --header --input-format edges", text).fails(0, warning);
    }
    on("kernel find - --header", "x y").fails(0, "no vertices");
    assert_eq!(on("kernel find - --columns to,from --delimiter |", "from|to\na|b c").answer(), "{a}");
    assert_eq!(on("kernel find - --header", "from,to\n1.0,2.0\n2.5,3").stderr, "");
}

#[test]
fn kernel_refusals() {
    for (line, code, cause) in [
        ("kernel find - --timeout 0", 3, "--timeout"),
        ("kernel find - --timeout -1", 2, "cannot be negative"),
        ("kernel find - --dot --json", 2, "choose one"),
        ("kernel find no-such-file", 2, "cannot read no-such-file"),
        ("kernel check - --set c", 2, r#"no vertex "c""#),
        ("kernel check - --set -", 2, "stdin"),
        ("kernel grundy -", 2, r#""a" -> "b" -> "a""#),
        ("kernel graph wythoff --size 10^30", 3, "limit"),
        ("kernel graph nim --size 10^4", 3, "limit"),
    ] {
        let run = on(line, "a b\nb a");
        run.fails(code, cause);
        assert_eq!(run.stdout, "", "{line}");
    }
}

#[test]
fn game_graphs_have_the_losing_positions_as_their_kernels() {
    for (game, kernel) in [
        ("wythoff --size 7", "{0_0, 1_2, 2_1, 3_5, 4_7, 5_3, 7_4}"),
        ("wythoff --size 5 --a 2 --misere", "{0_1, 1_0, 2_5, 5_2, end}"),
        ("nim --size 3", "{0_0, 1_0, 2_0, 2_1, 3_0, 3_1, 3_2}"),
    ] {
        for format in ["", " --dot"] {
            let graph = on(&format!("kernel graph {game} --verify{format}"), "").answer();
            assert_eq!(on("kernel find -", graph).answer(), kernel);
        }
    }
    let json = r#"{"vertices":["0_0","1_0","1_1"],"arcs":[["1_1","0_0"]]}"#;
    answers(&[("kernel graph nim --size 1 --factor 5/2 --json", json)], "");
}

#[test]
fn optimal_sets() {
    let cases = [
        ("kernel independent - --json", r#"{"set":["b","c"],"size":"2","optimal":true}"#),
        ("kernel dominating -", "{a}\nsize 1, optimal"),
        ("kernel absorbing -", "{b, c}\nsize 2, optimal"),
        ("kernel absorbing - --reverse", "{a}\nsize 1, optimal"),
        ("kernel absorbing - --undirected", "{a}\nsize 1, optimal"),
    ];
    answers(&cases, "a b\na c");
    assert!(on("kernel dominating - --dot", "a b").answer().contains("\"a\" [style=filled"));
}

#[test]
fn at_the_timeout_the_best_set_comes_with_a_bound() {
    let mut rng = fastrand::Rng::with_seed(2);
    let hard: String = (0..4000).map(|_| format!("{} {}\n", rng.u16(..500), rng.u16(..500))).collect();
    for (goal, is_largest) in [("independent", true), ("dominating", false)] {
        let run = on(&format!("kernel {goal} - --timeout 0.05 --json --verify"), &hard);
        run.fails(3, "cannot rule out a better one");
        let answer: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        let [size, bound] =
            ["size", "bound"].map(|field| answer[field].as_str().unwrap().parse::<usize>().unwrap());
        assert_eq!((&answer["optimal"], size < bound), (&false.into(), is_largest));
        assert_eq!(answer["set"].as_array().unwrap().len(), size);
    }
}

#[test]
fn formats_are_chosen_by_flag_or_extension() {
    let framework = "p af 3\n1 2\n";
    on("kernel find - --header", framework).fails(2, "--input-format iccma");
    answers(&[("kernel find - --input-format iccma --reverse", "{1, 3}")], framework);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("attacks.AF");
    std::fs::write(&path, framework).unwrap();
    assert_eq!(run_with(&["kernel", "grundy", path.to_str().unwrap()], "").answer(), "1 1\n2 0\n3 0");

    on("kernel find -", "# Undirected graph\n1 2").fails(2, "--undirected");
    on("kernel find -", "1 2 0.5").fails(2, "--skip-weights");
    on("kernel find -", "3\n2\n0 1\n1 2").fails(2, "--header");
    let latin1 = b"digraph { charset=latin1; a -> \xe9 }";
    on("kernel find -", latin1).fails(2, "--encoding latin1");
    assert_eq!(on("kernel find - --encoding latin1", latin1).answer(), "{é}");
}
