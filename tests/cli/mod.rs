//! The program end to end: what every command shares, tried through `fib` and `wythoff`.

mod batches;
mod faults;
mod fractions;
mod games;
mod kernel_and_zeck;
#[cfg(target_os = "linux")]
mod output;
mod precision;
mod reals;
mod repl;
mod tables;

use std::fs;
use std::io::Read;

use crate::common::cli::{Run, answer, command, run, run_with};

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// Runs `eval` on a file with these bytes.
fn from_file(bytes: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    run(&[&["eval", &format!("@{}", file.path().display())], flags].concat())
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn the_examples_in_the_manual_are_true() {
    trycmd::TestCases::new().case("README.md").case("CONTRIBUTING.md").case("docs/*.md");
}

#[test]
fn fibonacci_commands() {
    for (line, expected) in [
        ("fib 100", "354224848179261915075"),
        ("fib -6", "-8"),
        ("lucas -5 --json", r#"{"value":"-11"}"#),
        ("fib 10^100 --mod 1000000007", "175077019"),
        ("lucas -7 --mod 10", "1"),
        ("fib 100 --inverse --json", r#"{"index":"11","exact":false}"#),
        ("lucas 2 --inverse --json", r#"{"index":"0","exact":true}"#),
        ("lucas L(500) --inverse --json", r#"{"index":"500","exact":true}"#),
        ("lucas L(501)-1 --inverse --json", r#"{"index":"500","exact":false}"#),
    ] {
        assert_eq!(answer(&words(&format!("{line} --verify --threads 1"))), expected, "{line}");
    }
    let numbers: String = (1..400).map(|n| format!("{n}\n")).collect();
    assert_eq!(run_with(&words("lucas - --inverse --verify"), numbers).answer().lines().count(), 399);
    run(&words("fib 7/2")).fails(2, "integer");
    run(&words("fib 5 --mod 0")).fails(2, "modulus");
    run(&words("fib 5 --threads 0")).fails(2, "--threads");
    run(&words("fib 5 --threads 1025")).fails(3, "--threads");
    run(&words("fib --jsno 5")).fails(2, "--json");
    assert!(run(&words("fib 5 --time")).stderr.contains("compute"));
}

#[test]
fn limits_refuse_inputs_and_answers() {
    run(&words("fib 10^15")).fails(3, "limit");
    run(&words("fib 10^400")).fails(3, "limit");
    assert_eq!(answer(&words("fib 16 --max-digits 3")), "987");
    run(&words("fib 17 --max-digits 3")).fails(3, "4 digits");
    run(&words("fib 1000 --inverse --max-digits 3")).fails(3, "4 digits");
    run(&words("fib 1 --max-digits 10^30")).fails(3, "at most");
    from_file(" ".repeat(2 << 20), &["--max-digits", "5"]).fails(3, "limit");
}

#[test]
fn number_files_as_people_save_them() {
    let clean = "\u{feff}# größe\r\n\r\n  +001234567\t\r\n\r\n";
    let saved = [clean.into(), utf16(clean, u16::to_le_bytes), utf16(clean, u16::to_be_bytes)];
    let typed: [&[u8]; 6] = [
        b"1234567",
        b"# caf\xe9\r1234567\r\x1a",
        b"1,234,567\n",
        b"1_234_567 # a remark\n",
        b"1234\\\r\n56\\\n7\n",
        "1\u{2009}234\u{2009}567".as_bytes(),
    ];
    for bytes in saved.iter().map(Vec::as_slice).chain(typed) {
        assert_eq!(from_file(bytes, &[]).answer(), "1234567", "{bytes:?}");
    }
    assert_eq!(from_file("1234\n567\n", &["--join-lines"]).answer(), "1234567");
    assert_eq!(from_file("n\n7\n", &["--header"]).answer(), "7");
    from_file("1234\n\n567\n", &[]).fails(2, "line 3");
    from_file("1234\n567\n", &[]).fails(2, "--join-lines");
    from_file("1234\\\n", &[]).fails(2, "cut short");
    from_file("# nothing\n", &[]).fails(2, "no number");
    from_file(b"\n12\xff3", &[]).fails(2, "line 2: this is not text");
    from_file(b"\xff\xfe1\x002", &[]).fails(2, "UTF-16");
    let unmarked = utf16("1234567\n", u16::to_le_bytes);
    from_file(&unmarked, &[]).fails(2, "--encoding utf-16le");
    assert_eq!(from_file(&unmarked, &["--encoding", "utf-16le"]).answer(), "1234567");
    from_file("\n12x", &[]).fails(2, "line 2");
    run(&["eval", "@no-such-file"]).fails(2, "cannot read no-such-file");
}

#[test]
fn a_closed_pipe_is_quiet() {
    let mut child = command(&words("fib 10^7")).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let manual = answer(&["man"]);
    let commands: Vec<_> = manual.lines().filter_map(|line| line.strip_prefix(".SS \"zeckon ")).collect();
    assert!(commands.contains(&"wythoff pair\""));
    for name in commands {
        let name = name.trim_end_matches('"');
        let help = answer(&words(&format!("{name} --help")));
        assert!(help.contains("Example") && help.contains(&format!("  zeckon {name}")), "{help}");
    }
    assert!(answer(&["completions", "bash"]).contains("--whole-pile"));
}

#[test]
fn spaces_group_digits_where_one_number_stands() {
    assert_eq!(answer(&["eval", "-1 000 000 + 12 345"]), "-987655");
    assert_eq!(answer(&["fib", "1 000 000", "--mod", "1 000"]), "875");
    for text in ["1 234 567\r\n", "\"1,234,567\",,\n", "\"1 234 567\""] {
        assert_eq!(from_file(text, &[]).answer(), "1234567");
    }
    for text in ["1 00", "1234 567", "0 125", "1 000 0000", "1.5 000", "10\t-5", "10;5", "[1 100]"] {
        assert_eq!(from_file(text, &[]).code, 2, "{text}");
    }
}

#[test]
fn a_file_may_hold_a_program() {
    assert_eq!(from_file("# sums\r\nv = [1, 2];\r\nf(n) = {\r\n#v + n\r\n}\r\nf(5)\r\n", &[]).answer(), "7");
    from_file("\nx = 1\n\nx + )\n", &[]).fails(2, "line 4");
    assert_eq!(
        run_with(&words("eval -"), "v = [1, 2]; #v # a remark\n1 + #[5]\n3, #remark").answer(),
        "2\n2\n3"
    );
}

#[test]
fn other_encodings_are_named() {
    from_file(b"6\xd77", &[]).fails(2, "--encoding latin1");
    assert_eq!(from_file(b"6\xd77", &["--encoding", "Latin-1"]).answer(), "42");
    assert_eq!(run_with(&words("eval - --encoding latin1"), b"1\xa0000\n").answer(), "1000");
    run(&words("fib 5 --encoding klingon")).fails(2, "--encoding");
}

#[test]
fn errors_are_json_too() {
    for (line, input, code, kind, number) in [
        ("fib 1/0", "", 2, "domain", None),
        ("fib -", "5\n\n(\n", 2, "syntax", Some("3")),
        ("fib 10^15", "", 3, "limit", None),
        ("fib @no-such-file", "", 2, "io", None),
        ("fib 5 --no-such-flag", "", 2, "usage", None),
        ("fib 10^9 --timeout 0", "", 3, "limit", None),
    ] {
        let run = run_with(&words(&format!("{line} --json")), input);
        let error: serde_json::Value = serde_json::from_str(&run.stderr).unwrap();
        assert_eq!((run.code, error["kind"].as_str(), error["line"].as_str()), (code, Some(kind), number));
        assert!(error["error"].is_string());
    }
}

#[test]
fn messages_never_pass_on_control_characters() {
    let (text, file) = ("1+\u{1b}[2J\r\u{202e}\u{9b}", "@\u{1b}[2J\r\u{202e}\u{9b}");
    for args in [&["eval", text][..], &["eval", file], &["eval", file, "--json"], &[text], &["judge", text]] {
        let run = run(args);
        assert_eq!(run.code, 2);
        assert!(!run.stderr.contains(['\u{1b}', '\r', '\u{202e}', '\u{9b}']), "{run:?}");
    }
}

#[test]
fn sizes_of_memory_have_units() {
    for size in ["500M", "1.5GiB", "2^30", "64 kb"] {
        assert_eq!(answer(&["fib", "7", "--max-memory", size]), "13");
    }
    for size in ["0", "-1G", "lots", "G"] {
        run(&["fib", "7", "--max-memory", size]).fails(2, "--max-memory");
    }
}
