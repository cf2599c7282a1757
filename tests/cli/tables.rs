//! `zeckon table` and `zeckon oeis`, end to end.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::common::cli::{Run, answer, command, run, run_with};

fn check(file: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    run_with(&[&["oeis", "check", "-", "--as", "a000201"], flags].concat(), file)
}

fn fields<const N: usize>(run: &Run, names: [&str; N]) -> Value {
    let object: Value = serde_json::from_str(&run.stdout).unwrap();
    names.map(|name| object[name].clone()).into()
}

#[test]
fn ranges_and_formats() {
    assert_eq!(answer(&["table", "A000201", "--count", "3", "--verify"]), "1 1\n2 3\n3 4");
    assert_eq!(answer(&["table", "a45"]).lines().last(), Some("19 4181"));
    assert_eq!(answer(&["table", "-n^3", "--from", "-1", "--to", "2", "--format", "data"]), "1,0,-1,-8");
    assert_eq!(
        answer(&["table", "n!", "--from", "5", "--count", "1", "--json"]),
        r#"{"n":"5","value":"120"}"#
    );
    assert_eq!(answer(&["table", "2*n", "--count", "1", "--format", "csv"]), "n,value\n1,2");
    assert_eq!(answer(&["table", "2*n", "--count", "1", "--format", "csv", "--no-header"]), "1,2");
    assert_eq!(run(&["table", "n", "--count", "0", "--format", "data"]).stdout, "");
}

#[test]
fn bad_tables_are_refused() {
    run(&["table", "A999999"]).fails(2, "any integer formula in n");
    run(&["table", "A000201", "--from", "0"]).fails(2, "starts at n = 1");
    run(&["table", "n", "--from", "5", "--to", "4"]).fails(2, "--to is below --from");
    run(&["table", "n", "--count", "-1"]).fails(2, "negative");
    run(&["table", "n", "--format", "csv", "--json"]).fails(2, "--json");
    run(&["table", "1+n/2"]).fails(2, "at n = 1: 3/2 is not an integer");
    run(&["table", "A000045", "--from", "10^100"]).fails(3, "digits");
    run(&["table", "A047708", "--to", "10^9"]).fails(3, "no known closed form");
    run(&["table", "A179180", "--from", "10^10^6"]).fails(3, "at most");
}

#[test]
fn a_long_term_gets_one_warning_or_ends_the_table() {
    let whole = run(&["table", "10^n", "--from", "998", "--count", "5"]);
    assert_eq!((whole.answer().lines().count(), whole.stderr.lines().count()), (5, 1));
    assert!(whole.stderr.contains("a(1000) has over 1000 digits"), "{}", whole.stderr);
    let cut = run(&["table", "10^n", "--from", "998", "--to", "10^100", "--max-term-digits", "1000"]);
    assert_eq!((cut.answer().lines().count(), cut.stderr.as_str()), (2, ""));
}

#[test]
fn an_endless_table_streams_until_its_pipe_closes() {
    let mut child = command(&["table", "A007895", "--to", "10^100"]).spawn().unwrap();
    let line = BufReader::new(child.stdout.take().unwrap()).lines().nth(1_000_000).unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((line.as_str(), output.status.code(), output.stderr.len()), ("1000000 5", Some(0), 0));
}

#[test]
fn a_written_file_passes_the_strict_check_under_its_own_name() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["b039834.txt", "B039834 (2).TXT", "draft-a039834.txt"] {
        let path = folder.path().join(name).display().to_string();
        answer(&["table", "A039834", "--count", "50", "-o", &path]);
        let checked = run(&["oeis", "check", &path, "--strict", "--json"]);
        assert_eq!(fields(&checked, ["ok", "terms", "first_wrong"]), json!([true, "50", null]));
        assert_eq!((checked.code, checked.stderr.as_str()), (0, ""));
    }
    run_with(&["oeis", "check", "-"], "1 1\n").fails(2, "--as");
}

#[test]
fn a_program_that_keeps_a_total_runs_through_the_gaps_of_a_file() {
    let check = |file| run_with(&["oeis", "check", "-", "--as", "c = 0; a(n) = c += n", "--json"], file);
    assert_eq!(fields(&check("1 1\n2 3\n5 15\n6 21\n"), ["first_wrong"]), json!([null]));
    assert_eq!(fields(&check("1 1\n2 3\n5 8\n"), ["first_wrong", "expected"]), json!(["5", "15"]));
    let descending: String = (1..=70_000_u64).rev().map(|n| format!("{n} {}\n", n * (n + 1) / 2)).collect();
    let arguments = ["oeis", "check", "-", "--as", "c = 0; a(n) = c += n", "--offset", "1"];
    run_with(&arguments[..5], &descending).fails(2, "not in order");
    assert_eq!(run_with(&arguments, &descending).code, 0);
}

#[test]
fn a_program_that_keeps_a_total_starts_at_its_offset_and_stops_before_a_long_term() {
    let array = [
        "table",
        "c = 0; T(n, k) = c += n",
        "--read",
        "rows",
        "--offset",
        "1",
        "--from",
        "5",
        "--count",
        "2",
    ];
    assert_eq!(answer(&array), "5 11\n6 14");
    let long = run(&["table", "c = 0; a(n) = c++; if(c < 3, c, 3^10^10)", "--max-term-digits", "1000"]);
    assert_eq!((long.code, long.stdout.trim()), (0, "1 1\n2 2"));
    run(&["precision", "first", "n*(n+1)/2", "--exact", "c = 0; a(n) = c += n"]).fails(2, "any order");
}

#[test]
fn differences_exit_with_1() {
    let wrong = check("1 1\n2 3\n3 5\n4 7\n", &["--json"]);
    assert_eq!(
        fields(&wrong, ["ok", "first_wrong", "expected", "found", "wrong"]),
        json!([false, "3", "4", "5", "2"])
    );
    let holed = check("1 1\n1 1\n4 6\n", &["--json"]);
    assert_eq!(fields(&holed, ["ok", "gaps", "repeats"]), json!([false, [["2", "3"]], [["1", "1"]]]));
    let shifted = check("2 1\n3 3\n4 4\n", &[]);
    assert!(shifted.stdout.starts_with("shifted offset: each row n holds a(n-1)"), "{shifted:?}");
    assert_eq!([wrong.code, holed.code, shifted.code], [1; 3]);
}

#[test]
fn format_faults_warn_unless_strict() {
    let utf16: Vec<u8> = "\u{feff}1 1\n2 3\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (file, fault) in
        [(&b"1 1\r\n2 3\r\n"[..], "CRLF"), (&utf16, "UTF-16"), (b"# caf\xe9\n1 1\n", "ASCII")]
    {
        check(file, &[]).fails(0, fault);
        let strict = check(file, &["--strict"]);
        assert!(strict.code == 1 && strict.stdout.contains(fault), "{strict:?}");
    }
}

#[test]
fn a_header_is_skipped_only_when_asked() {
    check("index term\n1 1\n", &[]).fails(2, "--header");
    check("# nothing\n", &[]).fails(2, "no terms");
    for file in ["index term\n1 1\n", "# title\nindex term\n1 1\n", "# index term\n1 1\n"] {
        assert_eq!(
            fields(&check(file, &["--header", "--json"]), ["ok", "terms"]),
            json!([true, "1"]),
            "{file:?}"
        );
    }
}

#[test]
fn a_formula_stays_text_in_json() {
    let formula = "floor(n\t×\nφ)";
    let checked = run_with(&["oeis", "check", "-", "--as", formula, "--json", "--verify"], "1 1\n");
    assert_eq!(fields(&checked, ["ok", "sequence"]), json!([true, formula]));
}

#[test]
fn terms_are_identified_from_arguments_and_files() {
    let spread = run(&[
        "oeis", "identify", "0,", "1", "2", "4", "5", "7", "8", "9", "11", "--from", "0", "--json",
        "--verify",
    ]);
    let found = fields(&spread, ["matches", "alphas"]);
    assert_eq!((&found[0][0]["id"], &found[1][0]["surds"][0]), (&json!("A001951"), &json!("sqrt(2)")));
    let table = answer(&["table", "A001951", "--count", "9"]);
    assert_eq!(run_with(&["oeis", "identify", "-", "--json"], table).stdout, spread.stdout);
    run(&["oeis", "identify", "1,2,x"]).fails(2, "\"x\" is not an integer");
}
