//! Queries on the lines of stdin.

use std::io::{BufRead, BufReader, Write};

use fastrand::Rng;

use super::words;
use crate::common::cli::{command, run, run_with};
use crate::common::{cases, mutate};

#[test]
fn pairs_in_every_spelling() {
    let spellings = [
        "5 8",
        "5\t\t8",
        "5,8",
        " 5 ; 8 ;",
        "(5,8)",
        "[5, 8]",
        "(5 8)",
        "\"5\",\"8\"",
        "2 + 3   2^3",
        "5 +8",
        "root(25, 2),F(6)",
        "(2+3) (2*4)",
        "5 √64",
    ];
    let answers = run_with(&words("wythoff solve - --json"), spellings.join("\n")).answer();
    let expected = r#"{"winning":true,"moves":[["4","7"],["5","3"]]}"#;
    assert_eq!(answers.lines().collect::<Vec<_>>(), [expected; 13]);
    assert_eq!(run_with(&words("wythoff array 3 -"), "4\n5").answer(), "26\n42");
    run_with(&words("wythoff solve -"), "1,000 2,000").fails(2, "found 3");
    run_with(&words("wythoff solve -"), "5 - 3").fails(2, "found 1");
    run(&words("wythoff solve 5")).fails(2, "two numbers");
}

#[test]
fn a_bad_line_comes_after_the_answers_before_it() {
    let batch = run_with(&words("fib -"), "5\n\n# six\n6\nseven\n8\n");
    batch.fails(2, "line 5");
    assert_eq!(batch.stdout, "5\n8\n");
    assert!(!batch.stderr.contains("--header"));
    run_with(&words("wythoff solve -"), "3,5\n#N/A,5\n").fails(2, "line 2");
    run_with(&words("fib -"), "index\n5\n").fails(2, "--header");
    for input in ["index\n6\n", "1\n6\n", "# index\n6\n", "# made today\n\nindex\n6\n"] {
        assert_eq!(run_with(&words("fib - --header"), input).answer(), "8", "{input:?}");
    }
    run_with(&words("fib - --header"), "index\nmore\n6\n").fails(2, "line 2");
}

#[test]
fn another_program_can_hold_a_conversation() {
    let mut child = command(&words("fib -")).spawn().unwrap();
    let (mut questions, answers) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut answers = BufReader::new(answers).lines();
    for (question, expected) in [("7\n", "13"), ("8\r", "21"), ("\n9\n# more\n1", "34"), ("0\n", "55")] {
        questions.write_all(question.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), expected);
    }
    drop(questions);
    assert!(child.wait().unwrap().success());
}

#[test]
fn damaged_batches_never_crash() {
    let mut rng = Rng::with_seed(1);
    let alphabet =
        ["(", ")", "[", ",", ";", " ", "\t", "\\\n", "\r", "\"", "−", "√", "#", "\0", "\u{feff}", "7"];
    for _ in 0..cases(60) {
        let batch = run_with(&words("wythoff solve -"), mutate(&mut rng, "(3, 5)\n4 - 1\t7\n", &alphabet));
        assert!(batch.code == 0 || batch.code == 2 && batch.stderr.starts_with("error: "), "{batch:?}");
    }
}

#[test]
fn columns_and_quoted_cells_are_not_misread() {
    for line in ["10\t-5", "10\t(5)", "10;5", "\"10\",\"5\"", "12 345", "\"1\"0"] {
        run_with(&words("eval -"), format!("1\n{line}")).fails(2, "line 2");
    }
    assert_eq!(
        run_with(&words("eval -"), "10 -\t5\n\"1,000\"\n1 000\n12 345 678").answer(),
        "5\n1000\n1000\n12345678"
    );
    for line in ["\"1,000\"", "\"1 500\"", "1,000\t-5", "\"1,000", "5,#N/A", "\"5\",\"\",\"8\""] {
        run_with(&words("wythoff solve -"), format!("1 2\n{line}")).fails(2, "line 2");
    }
    assert_eq!(run_with(&words("zeck decode -"), "10 100").answer(), "11");
    let spellings = [
        "\"1,000\",\"2,000\"",
        "\"1,000\", \"2,000\",\"\"",
        "\"1,000\"\t\t2000",
        "1000;\"2 000\"",
        "\"1000\"  \"2000\"",
        "1 000,2 000",
        "\"(1000,2000)\"",
    ];
    let expected = run(&words("wythoff solve 1000 2000")).stdout;
    assert_eq!(run_with(&words("wythoff solve - --header"), "sep=;\nx;y\n1000;2000").stdout, expected);
    assert_eq!(
        run_with(&words("wythoff solve -"), spellings.join("\n")).stdout,
        expected.repeat(spellings.len())
    );
}

#[test]
fn keep_going_answers_every_line() {
    let input = b"5\n1/0\n10^15\n\xff\n#N/A\n6\n";
    let text = run_with(&words("fib - --keep-going"), input);
    let starts: Vec<_> = text.stdout.lines().map(|line| &line[..line.len().min(13)]).collect();
    assert_eq!(starts, ["5", "error: line 2", "error: line 3", "error: line 4", "error: line 5", "8"]);
    assert_eq!((text.code, &*text.stderr), (3, ""));
    let json = run_with(&words("fib - --keep-going --json"), input).stdout;
    assert_eq!(
        json.lines().nth(1),
        Some(r#"{"error":"line 2: division by zero","kind":"domain","line":"2"}"#)
    );
}

#[test]
fn threads_change_nothing_but_the_time() {
    let mut rng = Rng::with_seed(2);
    let mut lines: Vec<String> = (0..20_000).map(|_| rng.u128(..).to_string()).collect();
    // Long answers, a long line, and bad lines of each sort.
    lines[3000] = "10^1200000".into();
    lines[5000] = "7".repeat(1_100_000);
    (lines[9000], lines[9001], lines[15_000]) = ("-1".into(), "#N/A".into(), "10^10^10".into());
    for (flags, code, answers) in [("--json", 2, 9000), ("--keep-going", 3, 20_000)] {
        let [alone, shared] = [1, 3]
            .map(|n| run_with(&words(&format!("wythoff pair - {flags} --threads {n}")), lines.join("\n")));
        assert_eq!((shared.code, shared.stdout.lines().count()), (code, answers));
        assert!(alone.stdout == shared.stdout && alone.stderr == shared.stderr);
    }
}

#[test]
fn a_conversation_goes_on_after_a_backlog_and_ends_at_an_error() {
    let mut child = command(&words("fib - --mod 1000 --threads 2")).spawn().unwrap();
    let (mut questions, answers) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let mut answers = BufReader::new(answers).lines().map(Result::unwrap);
    questions.write_all("10^500\n".repeat(500).as_bytes()).unwrap();
    assert_eq!(answers.by_ref().take(500).filter(|answer| answer == "875").count(), 500);
    questions.write_all(b"7\n").unwrap();
    assert_eq!(answers.next().unwrap(), "13");
    // Stdin stays open.
    questions.write_all(b"1/0\n").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn a_timeout_ends_a_wait_for_input() {
    let mut child = command(&words("fib - --timeout 0.1 --keep-going")).spawn().unwrap();
    let _open = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}
