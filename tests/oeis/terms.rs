//! `oeis check` and `oeis identify`: lists and entries as input, and the programs that are guessed from terms.

use fastrand::Rng;
use zeckon::Int;
use zeckon::oeis::{Guess, GuessKind, Reader, Terms, beatty_fits, beatty_slopes, guess_programs, identify};
use zeckon::sequence::Sequence;

use crate::common;

const ENTRY: &str = "# Greetings from The On-Line Encyclopedia of Integer Sequences!\n\nSearch: id:a001951\n\n\
                     %I A001951 M0955\n%S A001951 0,1,2,\n%T A001951 4,5,\n%U A001951 7\n\
                     %N A001951 A name, with 1, 2, 3.\n%O A001951 0,3\n%o A001951 (PARI) x%2\n";

fn terms(program: &str, first: i64, count: i64) -> Vec<Int> {
    let sequence: Sequence = program.parse().unwrap_or_else(|error| panic!("{program}: {error}"));
    (first..first + count).map(|n| sequence.term(&n.into()).unwrap()).collect()
}

fn guess(terms: &[Int], first: i64, kind: GuessKind) -> Option<Guess> {
    guess_programs(terms, &first.into()).unwrap().into_iter().find(|guess| guess.kind == kind)
}

#[test]
fn lists_and_entries_are_read_as_they_are_pasted() {
    for (text, first, id) in [
        (ENTRY, Some(0), Some("A001951")),
        ("%O 0,3\r\n%S 0,1,2,4,5,7", Some(0), None),
        ("%S 9,9\n%V 0,1,2,\n%W 4,5,7", None, None),
        ("\u{feff}0, 1, 2, 4,\n5, 7, ...\n", None, None),
        ("# note\nDATA\n0, 1, 2, 4, 5, 7.", None, None),
        ("A001951 ,0,1,2,4,5,7,", None, Some("A001951")),
        ("%S A001951 0,1,2,\n4,5,\n7\n%N A name that is\n3, 4 lines long\n%O 0,3", Some(0), Some("A001951")),
        ("0\n1\n2\n4\n5\n7\n", None, None),
        ("0, 1, 2\n4, 5, 7\n", None, None),
        ("0,\n1,\n2,\n4,\n5,\n7,", None, None),
        (
            "A001951 A Beatty sequence, of 2.\n(Formerly M0955)\n115\n0, 1, 2, 4,\n5, 7\n(list; graph; refs)\nOFFSET\n0,3\nCOMMENTS",
            Some(0),
            Some("A001951"),
        ),
    ] {
        let parsed: Terms = text.parse().unwrap();
        assert_eq!(parsed.values, [0, 1, 2, 4, 5, 7], "{text:?}");
        assert_eq!((&parsed.first, parsed.id.as_deref()), (&first.map(Int::from), id), "{text:?}");
        assert_eq!(Reader::new(text.as_bytes()).read_list().unwrap(), Some(parsed), "{text:?}");
    }
    assert_eq!("7 3\n6 2\n5 1".parse::<Terms>().unwrap().first, Some(5.into()));
    assert_eq!("1 2\n3 5\n4 7\n6 10".parse::<Terms>().unwrap().values.len(), 8);
}

#[test]
fn doubtful_lists_are_refused() {
    for (text, line, cause) in [
        ("1 1\n2 3\n3 4\n5 8\n", Some(4), "from 3 to 5"),
        ("1 1\n2 3\n3 4\n4 6 8\n", Some(4), "an index and a term"),
        ("%S 1,2\n%U 3", Some(2), "no line %T"),
        ("%S 1,2\n%S 3", Some(2), "second line %S"),
        ("%S A000001 1,2\n%T A000002 3", Some(2), "A000002 follows"),
        ("%N no terms", None, "no terms"),
        ("999, 1,001, 1,002", None, "longer number"),
        ("610, 987, 1,597, 2,584", None, "longer number"),
        ("610, 987, 1 597", None, "longer number"),
        ("1,597\n2,584\n4,181\n6,765", None, "longer number"),
        ("610\n987\n1,597", None, "longer number"),
        ("%S 1,3,4,6,8,9,1\n1,12", Some(2), "no comma"),
        ("1,2,#N/A,4", None, "not an integer"),
        ("1,2,...,9", None, "not an integer"),
    ] {
        let error = text.parse::<Terms>().unwrap_err();
        assert!(error.line() == line && error.message().contains(cause), "{text:?}: {error}");
    }
    // Three columns are a table, and not a list on several lines.
    assert_eq!(Reader::new(&b"1,1,2\n2,3,5\n"[..]).read_list().unwrap_err().line(), Some(1));
}

#[test]
fn guessed_programs_give_later_terms_too() {
    use GuessKind::*;
    for (kind, source, first, count) in [
        (Beatty, "floor(n*phi + 1/2)", 1, 40),
        (Beatty, "floor((n+1/2)*sqrt(2))", 0, 60),
        (Beatty, "floor((n+2)*phi^2) - 1000", 1, 150),
        (Beatty, "floor(n*sqrt(7) + 1/3)", 1, 400),
        (Beatty, "floor(-n*sqrt(3) + sqrt(3)/3)", -20, 300),
        (Beatty, "floor(n*(10^30 + sqrt(2)))", 5, 40),
        (Beatty, "floor(n*(5 - e) + 1/2)", 1, 200),
        (Beatty, "(22*n + 3) // 7", 1, 420),
        (DifferenceWord, "A003849", 0, 30),
        (DifferenceWord, "A014675", 0, 30),
        (DifferenceWord, "floor((n+1)*sqrt(3) + 1/2) - floor(n*sqrt(3) + 1/2)", 1, 80),
        (DifferenceWord, "5*floor((n+1)/sqrt(2)) - 5*floor(n/sqrt(2)) - 3", 1, 80),
        (Wythoff, "B(A(B(n)))", 1, 12),
        (Wythoff, "7 - 3*A(n) + 10^20*n", 4, 25),
        (Wythoff, "A035337", 0, 20),
        (Wythoff, "2*A(n) - n", 1_000_000_000_000, 25),
        (Recurrence, "F(n)", 0, 8),
        (Recurrence, "n % 3", 0, 12),
        (Recurrence, "5*n + 2", 1, 8),
        (Recurrence, "n^2", 0, 12),
        (Recurrence, "3*2^n", 1, 6),
        (Recurrence, "L(n) - n^2 + (-1)^n", -2, 24),
        (Recurrence, "10^(9*n) + F(n)", 1, 9),
        (Recurrence, "n // 3", 7, 180),
    ] {
        let given = terms(source, first, count);
        let found = guess(&given, first, kind).unwrap_or_else(|| panic!("nothing for {source}"));
        assert!(found.spare < given.len(), "{source}: {found:?}");
        assert!(found.verify(&terms(source, first, 3 * count)).unwrap(), "{source}: {found:?}");
    }
}

#[test]
fn programs_are_written_plainly() {
    for (kind, source, expected) in [
        (GuessKind::Beatty, "floor((n+1/2)*sqrt(2))", "floor((n+1/2)*sqrt(2))"),
        (GuessKind::Wythoff, "A(A(n))", "A(n) + n - 1"),
        (GuessKind::Recurrence, "2^n - 1", "a(n) = if(n < 3, [1, 3][n], 3*a(n-1) - 2*a(n-2))"),
    ] {
        assert_eq!(guess(&terms(source, 1, 60), 1, kind).unwrap().program, expected);
    }
}

#[test]
fn constants_that_merely_fit_give_an_interval_and_no_program() {
    let given = terms("floor(n*1.2599210498948731 + 0.3712)", 1, 500);
    assert!(guess(&given, 1, GuessKind::Beatty).is_none());
    let [lower, upper] = beatty_slopes(&given).unwrap().map(|alpha| alpha.to_f64());
    assert!(lower < 1.259_921_05 && 1.259_921_05 < upper);
}

#[test]
fn an_arbitrary_slope_seldom_gets_a_program() {
    let (mut rng, cases) = (Rng::with_seed(2), common::cases(300));
    let by_chance = (0..cases).filter(|case| {
        let alpha = 1.0 + 3.0 * rng.f64();
        let floor = |n: i64| (n as f64 * alpha) as i64;
        let term = |n: i64| match case % 3 {
            0 => Some(floor(n)),
            1 => Some(floor(n + 1) - floor(n)),
            _ => ((n as f64 * alpha).fract() < 0.3).then_some(n),
        };
        let list: Vec<Int> = (1..).filter_map(term).take(rng.usize(60..=80)).map(Int::from).collect();
        !guess_programs(&list, &1.into()).unwrap().is_empty()
    });
    assert!(by_chance.count() <= cases / 50);
}

#[test]
fn simple_surds_are_found_from_sixty_terms() {
    for alpha in ["sqrt(2)", "sqrt(3)", "sqrt(7)", "sqrt(13)", "phi^2", "(2 + sqrt(2))", "1/sqrt(2)", "pi"] {
        let source = format!("floor(n*{alpha})");
        let found = guess(&terms(&source, 1, 60), 1, GuessKind::Beatty).unwrap();
        assert!(found.odds >= Some(50) && found.verify(&terms(&source, 1, 3000)).unwrap(), "{found:?}");
    }
}

#[test]
fn near_repeats_of_a_beatty_sequence_are_not_claimed() {
    assert!(guess(&terms("floor(n*sqrt(5))", 1, 80), 1, GuessKind::Recurrence).is_none());
    // These agree with floor((n+1/2)*sqrt(7) - 1), which later terms do not.
    assert!(guess(&terms("floor(n*sqrt(7) + 1/3)", 1, 150), 1, GuessKind::Beatty).is_none());
    // These agree with A(n+55) - 88, which later terms do not.
    let ceilings = terms("ceil(n*phi)", 0, 80);
    assert!(guess(&ceilings, 0, GuessKind::Wythoff).is_none());
    assert!(guess(&ceilings, 0, GuessKind::Beatty).is_none());
}

#[test]
fn terms_that_say_little_get_no_program() {
    for list in [
        "1",
        "1,2,3",
        "1,3,4,6,8",
        "1,1,2,3,5,8",
        "2,3,5,7,11,13,17,19,23,29,31,37,41,43",
        "1,1,2,5,14,42,132,429,1430,4862,16796",
        "0,1,1,0,1,0,0,1,1,0,0,1,0,1,1,0",
        "3,1,4,0,0,0,0,0,0,0,0,0",
    ] {
        let guesses = guess_programs(&list.parse::<Terms>().unwrap().values, &1.into()).unwrap();
        assert!(guesses.is_empty(), "{list}: {guesses:?}");
    }
    let mut rng = Rng::with_seed(1);
    let cases = common::cases(300);
    let by_chance = (0..cases).filter(|case| {
        let mut sum = 0;
        let mut term = |step: i64| {
            sum = step + if case % 2 == 0 { sum } else { 0 };
            Int::from(sum)
        };
        let list: Vec<_> = (0..rng.usize(6..20)).map(|_| term(rng.i64(1..=2))).collect();
        !guess_programs(&list, &1.into()).unwrap().is_empty()
    });
    assert!(by_chance.count() < cases / 20);
}

#[test]
fn wrong_terms_fail_each_check() {
    let mut list = terms("A000201", 1, 30);
    let (found, fit, guesses) = (
        identify(&list).unwrap()[0],
        beatty_fits(&list).remove(0),
        guess_programs(&list, &1.into()).unwrap(),
    );
    for right in [true, false] {
        assert_eq!([found.verify(&list).unwrap(), fit.verify(&list).unwrap()], [right; 2]);
        assert!(guesses.len() >= 2 && guesses.iter().all(|guess| guess.verify(&list).unwrap() == right));
        list[29] = 0.into();
    }
}

#[cfg(feature = "cli")]
mod program {
    use serde_json::{Value, json};

    use super::ENTRY;
    use crate::common::cli::{answer, run, run_with};

    #[test]
    fn check_takes_entries_and_data_lines() {
        let all_agree = "ok: all 6 terms agree with A001951 (n = 0..5)";
        assert_eq!(run_with(&["oeis", "check", "-", "--strict"], ENTRY).answer(), all_agree);
        assert_eq!(
            run_with(&["oeis", "check", "-", "--as", "A001951"], "0, 1, 2, 4, 5, 7").answer(),
            all_agree
        );
        assert_eq!(answer(&["oeis", "check", "0,1,2,4,5,7", "--as", "A001951"]), all_agree);
        answer(&["oeis", "check", "4,5,7", "--as", "floor(n*sqrt(2))", "--from", "3"]);

        let wrong = run_with(&["oeis", "check", "-"], ENTRY.replace("4,5", "4,6"));
        assert!(
            wrong.code == 1 && wrong.stdout.contains("n = 4 on line 7: found 6, expected 5"),
            "{wrong:?}"
        );
        let shifted = run_with(&["oeis", "check", "-"], ENTRY.replace("0,3", "1,3"));
        assert!(shifted.code == 1 && shifted.stdout.starts_with("shifted offset"), "{shifted:?}");
        run(&["oeis", "check", "1,3,4"]).fails(2, "--as");
        run_with(&["oeis", "check", "-", "--as", "n", "--from", "2"], "1 1\n").fails(2, "own indices");
    }

    #[test]
    fn check_takes_programs_of_every_shape() {
        for (terms, program) in [
            ("0 0\n1 1\n2 1\n3 2\n", &["a(n) = if(n < 1, 0, n - a(a(n-1)))"][..]),
            ("3, 7, 11, 14", &["is(k) = frac(k*sqrt(3)) < 1/4"]),
            ("%S 0,1,4,9\n%O 0,3", &["is(k) = issquare(k)", "--least", "0"]),
            ("0 1\n1 1\n2 1\n3 1\n4 2\n", &["T(n, k) = binomial(n, k)", "--read", "rows"]),
        ] {
            run_with(&[&["oeis", "check", "-", "--as"], program].concat(), terms).answer();
        }
        let ended = run(&["oeis", "check", "2,3,5,7", "--as", "[2, 3, 5]"]);
        assert!(ended.code == 1 && ended.stdout.contains("has ended"), "{ended:?}");
    }

    #[test]
    fn a_term_that_is_far_too_long_is_wrong_without_being_computed() {
        let file = "10 55\n4000000000 5\n1000000000000000 5\n";
        let checked = run_with(&["oeis", "check", "-", "--as", "A000045"], file);
        assert!(checked.stdout.contains("expected a term of over 1000000 digits"), "{checked:?}");
        assert!(checked.code == 1 && checked.stdout.contains("1 of 3 terms agree"), "{checked:?}");
        let long = format!("1 1{}\n", "0".repeat(1_100_000));
        run_with(&["oeis", "check", "-", "--as", "10^(1100000*n)"], long).answer();
    }

    #[test]
    fn verify_says_when_it_has_no_second_route() {
        run(&["oeis", "check", "1,1,1,2", "--as", "A000119", "--verify"]).fails(0, "no second route");
        assert_eq!(run(&["oeis", "check", "1,3,4", "--as", "A000201", "--verify"]).stderr, "");
    }

    #[test]
    fn strict_keeps_to_the_rules_of_the_oeis() {
        for (file, fault) in
            [("# a\u{1}\n1 1\n", "control character"), ("2 3\n3 4\n", "offset of A000201 is 1")]
        {
            let checked = run_with(&["oeis", "check", "-", "--as", "A000201", "--strict"], file);
            assert!(checked.code == 1 && checked.stdout.contains(fault), "{checked:?}");
        }
    }

    #[test]
    fn blank_lines_are_no_fault() {
        let checked =
            run_with(&["oeis", "check", "-", "--as", "A000201", "--strict"], "# title\n\n1 1\n\n2 3\n\n");
        assert_eq!((checked.code, checked.stderr.as_str()), (0, ""));
    }

    #[test]
    fn a_long_bfile_is_identified_from_its_own_first_index() {
        let table = answer(&["table", "floor(n*sqrt(7) + 1/3)", "--from", "0", "--count", "20000"]);
        let found: Value =
            serde_json::from_str(&run_with(&["oeis", "identify", "-", "--json"], table).answer()).unwrap();
        let fields = ["kind", "program", "from", "support"].map(|field| &found["programs"][0][field]);
        assert_eq!(json!(fields), json!(["beatty", "floor(n*sqrt(7) + 1/3)", "0", "20000"]));
    }
}
