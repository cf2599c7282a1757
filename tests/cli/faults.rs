//! Inputs that could be misread, files that could be lost, and work that could be refused or slow for no reason.

use std::fs;

use serde_json::Value;

use crate::common::cli::{answer, run, run_with};

#[test]
fn what_a_spreadsheet_has_changed_is_refused() {
    for (line, cause) in [
        ("1.23457E+17", "rounded"),
        ("-1.5e+20", "rounded"),
        ("+1E+17", "rounded"),
        ("25.000", "thousands"),
        ("#WERT!", "spreadsheet"),
        ("#NV", "spreadsheet"),
        ("#¡VALOR!", "spreadsheet"),
        ("########", "spreadsheet"),
    ] {
        run_with(&["eval", "-"], format!("{line}\n")).fails(2, cause);
    }
    run_with(&["wythoff", "solve", "-"], "1,23457E+17\n").fails(2, "rounded");
    assert_eq!(run_with(&["eval", "-"], "#NOTE\n1.5E3\n1e+05\n1.618\n").answer(), "1500\n100000\n809/500");
    assert_eq!(answer(&["eval", "1.5E+3"]), "1500");
}

#[test]
fn a_decimal_comma_or_a_raised_point_is_refused() {
    run(&["beatty", "term", "1,618", "1000"]).fails(2, "two things");
    run(&["precision", "first", "floor(n)*1,618"]).fails(2, "two things");
    run(&["eval", "1·618^2"]).fails(2, "two things");
    run(&["eval", "1·618"]).fails(2, "two things");
    assert_eq!(answer(&["beatty", "term", "phi", "1,618"]), "2617");
    assert_eq!(answer(&["eval", "2·10^2 + 2·3·5 + 2^2·3"]), "242");
}

#[test]
fn a_literal_that_starts_a_constant_gets_both_answers() {
    let json = |arguments: &[&str]| -> Value {
        serde_json::from_str(&answer(&[&["precision"], arguments, &["--json"]].concat())).unwrap()
    };
    for alpha in ["1.618", "floor(n*1.6180)"] {
        let both = json(&["first", alpha]);
        assert_eq!([&both["as_constant"]["stands_for"], &both["as_constant"]["n"]], ["phi", "233"]);
        assert_eq!(both["n"], json(&["first", alpha, "--exact", "809/500"])["n"]);
    }
    for (command, field) in [("needed", "bits"), ("shift", "multiplier")] {
        let [literal, constant] = ["1.618", "phi"].map(|alpha| json(&[command, alpha, "--to", "10^6"]));
        assert!(literal["as_constant"][field] == constant[field] && literal[field] != constant[field]);
    }
}

#[test]
fn no_alpha_is_assumed_to_be_irrational() {
    let complement: Value =
        serde_json::from_str(&run(&["beatty", "complement", "pi + e", "--json"]).stdout).unwrap();
    assert_eq!(complement["proved_to"], "9".repeat(30));
    assert!(run(&["beatty", "locate", "pi + e", "10^40", "--verify"]).stdout.contains("complement"));
}

#[test]
fn labels_and_comments_in_a_program_are_skipped() {
    assert_eq!(
        run_with(&["table", "-", "--count", "3", "--format", "data"], "(PARI)\na(n)=n^2\n").answer(),
        "1,4,9"
    );
    assert_eq!(run_with(&["run", "-"], "# my program\nv = [1, 2] # two of them\nprint(# v)\n").answer(), "2");
    let text = "## title\nf(n) = n\n# f: identity\n# f(n) = n^3\n# print(1)\nx = 3; # set x\n{x = x -\n # \"ab\"\n}\nprint(x)";
    assert_eq!(run_with(&["run", "-"], text).answer(), "1");
}

#[test]
fn no_failure_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("n");
    let (name, operand) = (path.to_str().unwrap(), format!("@{}", path.display()));
    fs::write(&path, "10\n").unwrap();
    for (arguments, input, code) in [
        (&["fib", &operand, "--mod", "7"][..], "", 2),
        (&["wythoff", "solve", "3", &operand], "", 2),
        (&["fib", "-"], "# nothing\n", 2),
        (&["repl"], "", 2),
        (&["kernel", "grundy", "-"], "", 2),
        (&["repl"], "1\n1/0\n", 2),
        (&["precision", "count", "floor(sqrt(n)*log(n))", "--to", "10^15", "--timeout", "0.1"], "", 3),
    ] {
        assert_eq!(run_with(&[arguments, &["-o", name]].concat(), input).code, code, "{arguments:?}");
        assert_eq!(fs::read_to_string(&path).unwrap(), "10\n", "{arguments:?}");
    }
    run_with(&["fib", "-", "--keep-going", "-o", name], "5\nx\n");
    assert!(fs::read_to_string(&path).unwrap().starts_with("5\nerror"));
}

#[test]
fn graphs_are_read_by_their_extension_and_declared_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let graphml = b"<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph edgedefault='directed'><node id='caf\xe9'/></graph></graphml>";
    for (name, contents, kernel) in [("a.xml", &graphml[..], "{café}"), ("b.i23", b"p af 2\n1 2\n", "{2}")] {
        let path = folder.path().join(name);
        fs::write(&path, contents).unwrap();
        assert_eq!(answer(&["kernel", "find", path.to_str().unwrap()]), kernel);
    }
}

#[test]
fn work_with_an_answer_is_not_refused() {
    for (text, value) in [
        ("sum(n=2,10^20,leastterm(n-1))", "4319694181544442813603"),
        ("sum(n=2,2^70,bitxor(n,n-1)) == 71*2^70 - 1", "1"),
        (
            "[binomial(-5,3), binomial(3,5), binomial(1/2,2), binomial(2000,1000) % 10^6]",
            "[-35, 0, -1/8, 149120]",
        ),
        ("sum(k=1/2,3,k)", "9/2"),
        ("Sum_{k=3/2..3} k", "5"),
        ("a(n)=if(n<1,[1,2],2*a(n-1)); a(3000)[2] == 2^3001", "1"),
    ] {
        assert_eq!(answer(&["eval", text]), value, "{text}");
    }
    for statement in [
        "abs(2*n - 7) >= 1",
        "min(n, 3) <= max(2, n) && 0 <= min(n, 5)",
        "(3 < abs(n - 4)) == (n < 1 || n > 7)",
    ] {
        assert_eq!(answer(&["prove", statement]), "true");
    }
}

#[test]
fn many_first_values_hold_in_a_file_and_at_a_prompt() {
    let firsts: String =
        (-3..60).filter(|&n| n != 40).map(|n: i64| format!("a({n}) = {}\n", n * n)).collect();
    let text =
        format!("a(n) = -1\n{firsts}a(7) = 0\n[a(-4), a(-3), a(7), a(15/2), a(39), a(40), a(59), a(60)]\n");
    for command in [&["eval", "@-"][..], &["repl"]] {
        assert_eq!(run_with(command, &text).answer(), "[-1, 9, 0, -1, 1521, -1, 3481, -1]");
    }
    let firsts: String = (0..30).map(|n| format!("a({n}) = {n}; ")).collect();
    assert_eq!(answer(&["eval", &format!("{firsts}a(n) = a(n-1) + 1\na(10^20)")]), "100000000000000000000");
}

#[test]
fn the_limit_on_memory_holds_for_reals_and_printed_text() {
    run(&["eval", "x=0;for(i=1,10^6,x+=sqrt(i));floor(x)", "--max-memory", "5M"]).fails(3, "memory");
    assert_eq!(run(&["run", "while(1, print(10^999))", "--json", "--max-memory", "1M"]).code, 3);
    run(&["eval", "a(n) = a(n-1) + a(n-2)\na(10)"]).fails(3, "always calls itself");
}
