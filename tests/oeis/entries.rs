//! Whole entries of the OEIS: the reading of their lines, the audit, and local copies.

use std::time::Duration;

use zeckon::oeis::{Audit, Record, Verdict};
use zeckon::sequence::Sequence;

use crate::common::cli::{answer, run, run_with};

const FIBONACCI: &str = "0,1,1,2,3,5,8,13,21,34,55,89,144,233,377,610";
const LOWER_WYTHOFF: &str = "1,3,4,6,8,9,11,12,14,16,17,19,21,22,24,25,27,29,30,32";
/// So long that no verdict depends on the speed of the machine.
const TIME: Duration = Duration::from_secs(20);

fn terms(line: &str, first: i64, count: usize) -> Result<String, zeckon::Error> {
    let sequence = line.parse::<Sequence>()?.starting(Some(&first.into()), None)?;
    let all = sequence.terms(first.into()).take(count).map(|term| term.map(|term| term.to_string()));
    Ok(all.collect::<Result<Vec<_>, _>>()?.join(","))
}

#[test]
fn lines_give_their_terms() {
    #[rustfmt::skip]
    let cases = [
        ("G.f.: x(1+2x^2)/[(1-x)(1-x-x^2)].", 1, "1,2,6,11,20,34"),
        ("E.g.f.: 2*exp(x/2)*cosh(sqrt(5)*x/2).", 0, "2,1,3,4,7,11,18,29,47,76,123,199"),
        ("Expansion of 1/sqrt(1-4x).", 0, "1,2,6,20,70"),
        ("G.f.: Product_{k>=1} 1/(1 - x^k).", 0, "1,1,2,3,5,7,11,15,22,30,42"),
        ("G.f.: Sum_{k>=1} x^k/(1 - x^k).", 1, "1,2,2,3,2,4,2,4,3,4,2,6"),
        ("G.f. A(x) satisfies A(x) = 1 + x*A(x)^2.", 0, "1,1,2,5,14,42,132,429,1430,4862"),
        ("a(n) = [x^n] 1/(1-x)^n.", 1, "1,3,10,35"),
        ("a(n) = [2nr] - 2[nr], where r is the golden ratio.", 1, "1,0,1,0,0,1,0,1"),
        ("a(n) = floor(n*A001622).", 1, "1,3,4,6,8"),
        ("a(n) = nF(n), where F = A000045 (Fibonacci numbers).", 0, "0,1,2,6,12,25"),
        ("a(n) = floor(10{nr}), where r = sqrt(2) and { } = fractional part.", 1, "4,8,2,6,0"),
        ("Beatty sequence for r, where r is the golden ratio (1 + sqrt(5))/2.", 1, "1,3,4,6,8"),
        ("a(n) = n*Product_{p|n} (1 - 1/p).", 1, "1,1,2,2,4,2"),
        ("Conjecture: a(1) = 1; a(n) = 2*a(k) + 1, where k = floor(n/2).", 1, "1,3,3,7"),
        ("Conjecture: a(0) = 1; a(n) = Sum_{k=0..n-1} a(k)*a(n-1-k).", 0, "1,1,2,5,14"),
        ("(n-th prime) - n.", 1, "1,1,2,3"),
        ("Numbers k such that k/3 is odd.", 1, "3,9,15"),
        ("Positive integers k such that (k+1)/4 is a square.", 1, "3,15,35"),
        ("Numbers k such that k is prime and k+2 is also prime.", 1, "3,5,11,17"),
        ("G.f.: Sum_{n>=0} a(n)*x^n = 1/(1-x-x^2).", 0, "1,1,2,3"),
        ("E.g.f.: sec(x) + tan(x).", 0, "1,1,1,2,5,16"),
        ("a(n) = [x^0] (1+x+1/x)^n.", 0, "1,1,3,7,19,51,141,393,1107,3139"),
        ("Conjecture: a(n) = n!!.", 0, "1,1,2,3,8,15"),
        ("a(1) = 1; a(2n) = a(n), a(2n+1) = a(n) + a(n+1).", 1, "1,1,2,1,3,2,3,1"),
        ("a(n+1) = 2a(n) + n, with a(0) = 1.", 0, "1,2,5,12,27"),
        ("a(n) = n/2 if n is even, 3n + 1 otherwise.", 1, "4,1,10,2,16"),
        ("Recurrence: (n+1)*a(n) - (4n-2)*a(n-1) = 0, a(0) = 1.", 0, "1,1,2,5,14"),
        ("a(n) = s(1)t(n) + s(2)t(n-1) + ... + s(n)t(1), where s = A000045, t = A000045.", 1, "1,2,5,10,20"),
        ("a(n) = the least k > 0 such that n divides Fibonacci(k).", 1, "1,3,4,6,5,12"),
        ("Beatty sequence for Pi/(Pi - 2).", 1, "2,5,8,11,13"),
        ("Beatty sequence of the positive root of x^3 - x - 1.", 1, "1,2,3,5,6,7,9"),
        ("Decimal expansion of 1/phi, where phi is the golden ratio.", 0, "6,1,8,0,3"),
        ("Numbers k such that Fibonacci(k) is prime.", 1, "3,4,5,7,11,13,17,23"),
        ("Positions of 3 in A000201.", 1, "2"),
        ("Upper Wythoff sequence: a(n) = floor(n*tau^2), tau = (1+sqrt(5))/2. - _A. Writer_, Jan 01 2020", 1, "2,5,7,10"),
    ];
    for (line, first, expected) in cases {
        assert_eq!(
            terms(line, first, expected.split(',').count()).map_err(|error| error.to_string()).as_deref(),
            Ok(expected),
            "{line}"
        );
    }
}

#[test]
fn a_line_whose_meaning_is_open_is_refused() {
    for line in [
        "G.f.: 1/2x(1-x).",
        "a(n) = 1 + 3 + 5 + ... + 2n-1.",
        "a(n) = 2*4*6*...*2n.",
        "a(n) = 1 + 4 + ... + n^2.",
        "G.f. A(x) satisfies A(x - x^2) = x.",
        "G.f.: 1/(1-x) = A(x)^2.",
        "a(n) = n^2 (written in binary).",
        "a(n) = F(n) (Fermat numbers).",
        "E.g.f.: 1/cos(x) (zeros omitted).",
        "Beatty sequence for [3+sqrt(5)]/2.",
        "a(n) = numerator of n/6 + denominator of n/6.",
        "a(n) = n. From n = 5 on, a(n) = 2n.",
        "G.f.: x + log().",
        "a(n) = n^2 = n^3.",
        "G.f.: 1/(1-x) = 1/(1-2x).",
        "a(n) = floor(n*phi) = floor(8*n/5), where phi is the golden ratio.",
        "Conjecture: a(n) = n^2 for n > 0. Also a(n) = n^3 for n > 1.",
        "a(n) = floor(10*{n*r}), where r is the golden ratio.",
        "a(n) = floor(n*r), where r = 1.618...",
        "a(n) = Fibonacci(n), except that the first term is 1.",
        "a(n) = Fibonacci(n), written in base 3.",
        "a(n) = Euler(n)*F(n), where F = A000045 (Fibonacci numbers).",
        "a(n) = floor(pi(n)*r), where r is the golden ratio.",
        "a(n) = Product_{k=0..n} L(k)+1, where L = A000032 (Lucas numbers).",
        "Numbers k such that Fibonacci(k) == +-1 (mod k).",
        "Numbers k such that Fibonacci(k) is a square.",
        "a(n) = F(1) + F(2) + ... + L(n), where F = A000045 (Fibonacci numbers).",
    ] {
        assert!(terms(line, 1, 5).is_err(), "{line}");
    }
}

fn entry(terms: &str, offset: i64, lines: &[&str]) -> String {
    format!(
        "%S A999999 {terms}\n{}\n%O A999999 {offset},1\n",
        lines
            .iter()
            .map(|line| format!("{} A999999{}", &line[..2], &line[2..]))
            .collect::<Vec<_>>()
            .join("\n")
    )
}

/// The verdicts, without what depends on time or on the choice between equal lines.
fn verdicts(text: &str) -> Vec<String> {
    let brief = |verdict: &Verdict| match verdict {
        Verdict::Later { n } => format!("later {n}"),
        Verdict::Shifted { shift } => format!("shifted {shift}"),
        Verdict::Differs { n, expected, found } => format!("differs {n} {expected} {found}"),
        Verdict::Proved { .. } | Verdict::Agrees { .. } | Verdict::Unread { .. } => verdict.name().into(),
    };
    Audit::new(&text.parse().unwrap(), TIME)
        .unwrap()
        .findings()
        .iter()
        .map(|finding| brief(&finding.verdict))
        .collect()
}

#[track_caller]
fn audits(terms: &str, offset: i64, cases: &[(&str, &str)]) {
    let (lines, expected): (Vec<_>, Vec<_>) = cases.iter().copied().unzip();
    let expected: Vec<_> = expected.into_iter().filter(|verdict| !verdict.is_empty()).collect();
    assert_eq!(verdicts(&entry(terms, offset, &lines)), expected);
}

#[test]
fn each_verdict_on_linear_recurrences() {
    #[rustfmt::skip]
    audits(FIBONACCI, 0, &[
        ("%N a(n) = a(n-1) + a(n-2) with a(0) = 0 and a(1) = 1.", "proved"),
        ("%F G.f.: x/(1 - x - x^2).", "proved"),
        ("%F Conjectures from _A. Writer_, Jan 01 2020: (Start)", ""),
        ("%F a(n) = 2*a(n-1) - a(n-3).", "proved"),
        ("%F a(2n) = a(n)*L(n), where L = A000032. (End)", "proved"),
        ("%F G.f.: 1/(1 - x - x^2).", "shifted 1"),
        ("%F a(n) = a(n-1) + a(n-2), a(1) = 0, a(2) = 1.", "shifted -1"),
        ("%F a(n) = floor(phi*a(n-1) + 1/2).", "later 3"),
        ("%F a(n) = Fibonacci(n) + floor(n/16).", "differs 16 987 988"),
        ("%F a(n) = Fibonacci(n) + floor(n/9)/2.", "differs 9 34 69/2"),
        ("%F The ratios tend to the golden ratio.", "unread"),
        ("%o (PARI) a(n) = fibonacci(n)", "proved"),
        ("%o (Magma) [Fibonacci(n): n in [0..9]];", ""),
        ("%o (PARI) Vec(x/(1-x-x^2) + O(x^40))", "agrees"),
    ]);
}

#[test]
fn a_proof_finds_a_difference_that_no_table_reaches() {
    let line = "%F a(n) = floor(n*phi) + [n = 10^30].";
    let term = "161803398874989484820458683436";
    let differs = format!("differs 1{} {term}5 {term}6", "0".repeat(30));
    audits(LOWER_WYTHOFF, 1, &[("%N Beatty sequence for the golden ratio.", "agrees"), (line, &differs)]);
}

#[test]
fn the_name_or_most_lines_decide_beyond_the_terms() {
    let (right, near) = ("%F a(n) = floor(n*phi).", "%F a(n) = floor(n*1.618).");
    let wrong = "differs 233 377 376";
    audits(
        "1,3,4,6,8,9,11,12",
        1,
        &[(right, "proved"), (near, wrong), ("%F a(n) = n + floor(n/phi).", "proved")],
    );
    audits(LOWER_WYTHOFF, 1, &[("%N a(n) = floor(n*1.618).", "agrees"), (right, "differs 233 376 377")]);
    audits(LOWER_WYTHOFF, 1, &[(right, "agrees"), ("%F Conjecture: a(n) = floor(n*1.618).", wrong)]);
}

#[test]
fn an_ambiguous_line_is_never_wrong() {
    #[rustfmt::skip]
    audits("0,1,3,6,10,15,21,28,36,45,55,66", 0, &[
        ("%F a(n) = 1/2n(n+1).", "agrees"),
        ("%F a(n) = 1/3n(n+1).", "unread"),
        ("%F a(n) = floor(e*n).", "unread"),
        ("%F With another offset: (Start)", "unread"),
        ("%F a(n) = n*(n-1)/2. (End)", "unread"),
    ]);
}

#[test]
fn no_part_of_a_line_goes_unchecked() {
    #[rustfmt::skip]
    audits("0,1,4,9,16,25,36,49,64,81", 0, &[
        ("%N a(n) = n^2.", "agrees"),
        ("%F a(2n) = 4n^2, a(2n+1) = (2n+1)^2, a(4n) = n.", "unread"),
        ("%F a(n) = 1 + 3*n = A999998(n).", "differs 0 0 1"),
        ("%F a(n) = n^2. In general, a(n) = n^3.", "unread"),
        ("%F a(n) = n^2 for n < 100.", "agrees"),
    ]);
    audits(
        "1,6,1,8,0,3,3,9,8,8,7,4,9",
        1,
        &[("%F Equals 1/phi.", "shifted 1"), ("%F Equals 10*phi.", "shifted -1"), ("%K cons", "")],
    );
    for lines in [
        &["%F Conjectures from _A. Writer_, Jan 01 2020:", "%F a(n) = n^3.", "%F a(n) = n^2."][..],
        &["%F Probably a(n) = n^2."],
        &["%F For small n, a(n) = n^2."],
    ] {
        let record = entry("0,1,4,9,16,25,36,49,64,81", 0, lines).parse().unwrap();
        assert!(Audit::new(&record, TIME).unwrap().sequence().is_err(), "{lines:?}");
    }
}

#[test]
fn sets_constants_and_arrays() {
    audits(
        "3,4,5,7,11,13,17,23,29,43,47",
        1,
        &[
            ("%N Numbers k such that Fibonacci(k) is prime.", "agrees"),
            ("%o (PARI) isok(k) = isprime(fibonacci(k))", "agrees"),
        ],
    );
    audits(
        "1,6,1,8,0,3,3,9,8,8,7,4,9",
        1,
        &[
            ("%N Decimal expansion of (1 + sqrt(5))/2.", "proved"),
            ("%F Equals 2/(sqrt(5) - 1).", "proved"),
            ("%F Equals 161803398/10^8.", "differs 10 8 0"),
            ("%K cons", ""),
        ],
    );
    audits(
        "1,1,1,1,2,1,1,3,3,1,1,4,6,4,1",
        0,
        &[("%F T(n, k) = binomial(n, k).", "agrees"), ("%K tabl", "")],
    );
}

#[test]
fn the_ways_in_which_an_entry_is_saved_give_one_audit() {
    let clean = entry(
        FIBONACCI,
        0,
        &["%N a(n) = Fibonacci(n).", "%F a(n) = a(n-1) + a(n-2).", "%F a(n) = Fibonacci(n+2)."],
    );
    let page = format!(
        "A999999\ta(n) = Fibonacci(n).\n7\n{}\n(list; graph; refs)\nOFFSET\n0,4\nFORMULA\na(n) = a(n-1) + a(n-2). - A. Writer, Jan 01 2020\na(n) = Fibonacci(n+2).\nKEYWORD\nnonn\n",
        FIBONACCI.replace(',', ", ")
    );
    for text in
        [clean.replace('\n', "\r\n"), clean.replace(" + ", "\n+ "), clean.replace(" A999999", ""), page]
    {
        assert_eq!(verdicts(&text), ["proved", "proved", "shifted 2"], "{text}");
    }
    assert_eq!(Record::all(&format!("%I A999999\n{clean}\n{}", clean.replace("999999", "999998"))).len(), 2);
}

#[test]
fn a_table_uses_a_line_that_fits_and_no_conjecture() {
    let text =
        entry(FIBONACCI, 0, &["%N Rabbits.", "%F a(n) = Fibonacci(n+1).", "%F a(n) = a(n-1) + a(n-2)."]);
    let table = run_with(&["table", "-", "--from", "30", "--count", "1"], &text);
    assert_eq!((table.answer(), table.stderr.contains("line 4")), ("30 832040".into(), true));
    assert_eq!(answer(&["table", &text, "--count", "2"]), "0 0\n1 1");
    run(&["table", &entry(FIBONACCI, 0, &["%F Conjecture: a(n) = Fibonacci(n)."])]).fails(2, "conjecture");
    run(&["table", &entry(FIBONACCI, 0, &["%F a(2n) = a(2n-1) + a(2n-2)."])]).fails(2, "no line");
}

#[test]
fn other_entries_are_functions_as_far_as_the_copy_knows_them() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    save("A999001.seq", "%S A999001 0,1,4,9,16,25\n%N A999001 a(n) = n^2.\n%O A999001 0,3");
    save("A999002.seq", "%S A999002 7,3,9,1\n%N A999002 a(n) = A999003(n).\n%O A999002 2,1");
    save("A999003.seq", "%S A999003 7,3,9,1\n%N A999003 a(n) = A999002(n).\n%O A999003 2,1");
    save("stripped", "# A comment\nA999001 ,0,1,4,9,16,25,36,49,64,81,\n");
    let (tree, stripped) = (folder.path().to_str().unwrap(), folder.path().join("stripped"));
    assert_eq!(answer(&["eval", "A999001(100) + A999002(3)", "--oeis", tree]), "10003");
    assert_eq!(
        answer(&["prove", "A999001(n+1) - A999001(n) == 2*n + 1", "--oeis", tree]).lines().next(),
        Some("true")
    );
    assert_eq!(answer(&["table", "A999002", "--count", "1", "--oeis", tree]), "2 7");
    run(&["eval", "A999002(6)", "--oeis", tree]).fails(3, "only 4 terms");
    run(&["eval", "A999002(1)", "--oeis", tree]).fails(2, "starts at n = 2");
    run(&["eval", "A999004(1)", "--oeis", tree]).fails(2, "no entry");
    let stripped = stripped.to_str().unwrap();
    run(&["eval", "A999001(2)", "--oeis", stripped]).fails(2, "no offsets");
    let text = entry("1,2,5,10,17,26,37,50,65", 0, &["%F a(n) = A999001(n) + 1."]);
    assert!(run_with(&["oeis", "audit", "-", "--oeis", stripped], text).answer().contains("agrees"));
}

#[test]
fn a_folder_is_audited_in_order_past_a_bad_entry_and_with_its_bfiles() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    save("1.TXT", &entry("0,1,2,3", 0, &["%N a(n) = n."]).replace("999999", "999001"));
    save("2.seq", "%S A999002 1,x");
    save("3.seq", &entry("0,1,2,3", 0, &["%N a(n) = n."]));
    save("b999999.txt", "0 0\n1 1\n2 2\n3 3\n4 5\n");
    let audit = run(&["oeis", "audit", folder.path().to_str().unwrap(), "--json"]);
    audit.fails(2, "2.seq");
    let found: Vec<serde_json::Value> =
        audit.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let brief: Vec<_> =
        found.iter().map(|one| format!("{} {} {}", one["id"], one["verdict"], one["n"])).collect();
    assert_eq!(brief, [r#""A999001" "agrees" null"#, r#""A999999" "differs" "4""#]);
}

#[test]
fn a_program_that_changes_a_global_variable_runs_from_the_offset() {
    let text = entry("1,3,6,10,15,21,28,36,45,55", 1, &["%o (PARI) s=0; a(n) = s+=n"]);
    assert_eq!(answer(&["table", &text, "--from", "21", "--count", "2"]), "21 231\n22 253");
    assert_eq!(answer(&["table", &text, "--from", "5", "--count", "1"]), "5 15");
    run(&["table", &text, "--from", "10^18"]).fails(3, "global variable");
    let later = entry("9,2,3,4,5,6,7,8,9,10,11,12,13,14", 1, &["%o (PARI) s=0; a(n) = s++; n + s\\20"]);
    assert_eq!(answer(&["table", &later, "--from", "19", "--count", "2"]), "19 19\n20 21");
    assert!(answer(&["table", &later, "--count", "20"]).ends_with("20 21"));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("A999999.seq"), text).unwrap();
    let terms = "[A999999(30), A999999(21), A999999(30)]";
    assert_eq!(answer(&["eval", terms, "--oeis", folder.path().to_str().unwrap()]), "[465, 231, 465]");
}

#[test]
fn an_audit_says_when_it_has_nothing_to_check() {
    assert!(
        run_with(&["oeis", "audit", "-"], entry("1,2,3", 1, &["%C Text."]))
            .stderr
            .contains("no name, formula")
    );
}
