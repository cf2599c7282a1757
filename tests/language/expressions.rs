//! The expression language: its grammar, messy input, errors and limits.

use fastrand::Rng;
use zeckon::expr::{Expr, Formula};
use zeckon::{Error, ErrorKind, Int};

use crate::common::{cases, mutate, within};

fn printed_value(text: &str) -> Result<String, Error> {
    Ok(text.parse::<Expr>()?.real()?.to_string())
}

fn integer(text: &str) -> Result<Int, Error> {
    text.parse::<Expr>()?.into_int()
}

#[track_caller]
fn assert_values(rows: &[(&str, &str)]) {
    for (text, expected) in rows {
        let value = printed_value(text).map_err(|error| error.to_string());
        assert_eq!(value.as_deref(), Ok(*expected), "{text}");
    }
}

/// Each row is the text, the part of it that the error points at, and a part of the message.
#[track_caller]
fn assert_errors(kind: ErrorKind, rows: &[(&str, &str, &str)]) {
    for (text, place, cause) in rows {
        let error = integer(text).expect_err(text);
        assert_eq!((error.kind(), &text[error.span().unwrap_or(0..0)]), (kind, *place), "{text}: {error}");
        assert!(error.message().contains(cause), "{text}: {error}");
    }
}

#[test]
fn operators_bind_as_documented() {
    assert_values(&[
        ("1 + 2*3 - 4", "3"),
        ("10 - 3 - 2", "5"),
        ("12/2/3*4", "8"),
        ("2^3^2", "512"),
        ("2**3**2", "512"),
        ("-2^2", "-4"),
        ("2^-2", "1/4"),
        ("2^-1^2*6", "3"),
        ("2*-3", "-6"),
        ("--+5", "5"),
        ("-3!", "-6"),
        ("2^3!", "64"),
        ("3!^2", "36"),
        ("(3!)!", "720"),
        ("-7//2", "-4"),
        ("-7%3", "2"),
        ("7%-3", "1"),
        ("7 mod -3", "-2"),
        ("7.5//2", "3"),
        ("7.5%2", "3/2"),
        ("10//phi", "6"),
        ("0^0", "1"),
        ("(-1)^(10^100+1)", "-1"),
        ("1^10^100 + 0^10^100", "1"),
        ("(-8)^(1/3)", "-2"),
    ]);
}

#[test]
fn functions_have_their_values_under_every_name() {
    assert_values(&[
        ("floor(10^20*phi)", "161803398874989484820"),
        ("ceil(pi) + Ceiling(e)", "7"),
        ("round(-2.5)", "-2"),
        ("abs(1 - phi)", "(-1+sqrt(5))/2"),
        ("isqrt(4503599761588224)", "67108864"),
        ("sqrtint(2^62 - 1)", "2147483647"),
        ("F(71)", "308061521170129"),
        ("fib(-6) + fibonacci(10)", "47"),
        ("L(10) - lucas(0)", "121"),
        ("A(102334155)", "165580140"),
        ("A(32951280099)", "53316291172"),
        ("A(F(94))", "31940434634990099904"),
        ("B(10)", "26"),
        ("weight(100)", "3"),
        ("F(root(2, 3)^3 * 5)", "55"),
        ("0! + factorial(20)", "2432902008176640001"),
        ("20000! / 19998!", "399980000"),
    ]);
}

#[test]
fn numbers_read_as_people_write_them() {
    let million = [
        "1000000",
        "+1000000",
        "001000000",
        " \t1000000\r\n",
        "\u{feff}1000000",
        "1,000,000",
        "1_000_000",
        "10_00_000",
        "1'000'000",
        "1\u{2009}000\u{2009}000",
        "1\u{202f}000\u{202f}000",
        "1\u{a0}000\u{a0}000",
        "1e6",
        "1E+6",
        "0.001e9",
        "1,000.000e3",
        "1000000.",
        "0xF_4240",
        "0o3641100",
        "0b11110100001001000000",
        "10⁶",
        "(1,000)*1,000",
        "abs(1_000)*1,000",
    ];
    assert_values(&million.map(|text| (text, "1000000")));
    assert_values(&[
        ("010", "10"),
        ("-0", "0"),
        ("1.618", "809/500"),
        (".5", "1/2"),
        ("25e−3", "1/40"),
        ("0e99999999999999999999999", "0"),
        ("0.0000000000009094947017729282379150390625 * 2^40", "1"),
        ("−3 × 4 ÷ 6", "-2"),
        ("(1 + √5)/2 − φ", "0"),
        ("√4·3²", "18"),
        ("⌊10·π⌋ + ⌈φ⌉", "33"),
        ("root(8,003)", "2"),
    ]);
}

#[test]
fn decimal_fractions_are_in_lowest_terms() {
    for (twos, fives, places) in [(0, 0, 50), (90, 0, 50), (0, 70, 100), (17, 16, 16), (300, 200, 250)] {
        let mantissa = integer(&format!("21 * 2^{twos} * 5^{fives}")).unwrap();
        let value = |text: String| printed_value(&text).unwrap();
        assert_eq!(value(format!("{mantissa}e-{places}")), value(format!("{mantissa}/10^{places}")));
    }
}

#[test]
fn syntax_errors_point_at_the_fault() {
    assert_errors(
        ErrorKind::Syntax,
        &[
            (" ", "", "empty"),
            ("1 +", "", "ends where a number should be"),
            ("1 + fob(3)", "fob", "unknown name"),
            ("f(3)", "f", "unknown name"),
            ("n + 1", "n", "unknown name"),
            ("2 * (3 + 4", "(", "never closed"),
            ("sqrt(4", "sqrt(", "never closed"),
            ("3)", ")", "no opening bracket"),
            ("⌊3)", ")", "no opening bracket"),
            ("2 * / 3", "/", "expected a number"),
            ("floor()", "floor()", "takes one argument"),
            ("2 φ", "φ", "expected an operator"),
            ("2e", "e", "expected an operator"),
            ("12 345", "345", "expected an operator"),
            ("sqrt 4", "sqrt", "needs brackets"),
            ("root(8)", "root(8)", "takes two arguments"),
            ("floor(1,000)", "floor(1,000)", "takes one argument"),
            ("floor((1,000))", ",", "comma"),
            ("3, 5", ",", "comma"),
            ("1,5", "1,5", "groups of three"),
            ("0,125", "0,125", "decimal comma"),
            ("1234,567", "1234,567", "decimal comma"),
            ("1,000,00", "1,000,00", "groups of three"),
            ("3\u{a0}5", "3\u{a0}5", "groups of three"),
            ("1.000.000", "1.000.000", "not a number"),
            ("1.618...", "1.618...", "not a number"),
            ("1__0", "_", "unexpected character"),
            ("0xfg", "0xfg", "hexadecimal"),
            ("0x", "0x", "hexadecimal"),
            ("5!!", "!!", "two things"),
            ("2²^3", "²", "two things"),
            ("√2 + ٣", "٣", "unexpected character"),
            ("1\u{1b}[0m", "\u{1b}", "'\\u{1b}'"),
        ],
    );
}

#[test]
fn undefined_values_point_at_the_operation() {
    assert_errors(
        ErrorKind::Domain,
        &[
            ("7/2", "7/2", "7/2 is not an integer"),
            ("2*pi", "2*pi", "2*pi is not an integer"),
            ("1 + F(phi)", "F(phi)", "not an integer"),
            ("1 + 2/(3 - 3)", "2/(3 - 3)", "division by zero"),
            ("5 % 0", "5 % 0", "division by zero"),
            ("0^-1", "0^-1", "division by zero"),
            ("1/(root(2,3)^3 - 2)", "1/(root(2,3)^3 - 2)", "division by zero"),
            ("1 + √(3 - π)", "√(3 - π)", "no real square root"),
            ("(-4)^(1/4)", "(-4)^(1/4)", "no real root"),
            ("(-4)^0.25", "(-4)^0.25", "complex"),
            ("root(2, 0)", "root(2, 0)", "at least 1"),
            ("(-2)^pi", "(-2)^pi", "negative"),
            ("2*(-1)!", "(-1)!", "negative"),
            ("weight(-1)", "weight(-1)", "negative"),
            ("isqrt(-1)", "isqrt(-1)", "negative"),
        ],
    );
}

#[test]
fn huge_values_are_refused_before_any_long_work() {
    // Each of these would run for minutes, or for ever, if its operands were computed first.
    let whole = [
        "9^9^9^9",
        "9^9^9^(5-4+8)",
        "9^-9^9^9",
        "(10^12)!",
        "(9^9^9)!",
        "F(10^15)",
        "L(-9^9^9)",
        "1e99999999999",
        "1e-99999999999999999999999",
        "phi^10^12",
        "pi^10^12",
        "(1 + 10^-9)^10^9",
        "((1 + sqrt(2))/3)^10^10",
        "(9^9^9 + 1)^3",
        "10^(6*10^8) * -10^(6*10^8)",
        "2^floor(sqrt(9^9^9)/3)",
    ];
    assert_errors(ErrorKind::Limit, &whole.map(|text| (text, text, "digits, and the limit is")));
    assert_errors(ErrorKind::Limit, &[("9^9^9 + 0*F(10^15)", "F(10^15)", "would have")]);
    assert_errors(ErrorKind::Limit, &[("(1 + pi/10^30)^10^30", "(1 + pi/10^30)^10^30", "below 2^64")]);
    let formula: Formula = "n + 9^9^9^9".parse().unwrap();
    assert_eq!(formula.at(&Int::ZERO).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn the_digit_limit_is_exact() {
    let texts = [
        "123456",
        "-1e99",
        "10^6000",
        "3^20000",
        "(2/3)^20000",
        "F(30000)",
        "L(-30001)",
        "3000!",
        "phi^30000",
        "((3 - sqrt(7))/2)^9000",
        "(sqrt(10^40 + 1)/7)^400",
        "7^5000 * 7^5000",
        "floor(pi^12000)",
    ];
    assert_eq!(within(20, || printed_value("floor((1 + pi/10^19)^10^19)")).unwrap(), "23");
    for text in texts {
        let printed = printed_value(text).unwrap();
        let longest = printed.split(|c: char| !c.is_ascii_digit()).map(str::len).max().unwrap() as u64;
        assert_eq!(within(longest, || printed_value(text)).unwrap(), printed, "{text}");
        let error = within(longest - 1, || printed_value(text)).expect_err(text);
        assert_eq!(error.kind(), ErrorKind::Limit, "{text}");
    }
}

#[test]
fn only_brackets_have_a_depth_limit() {
    let nested = |open: &str, depth| format!("{}1{}", open.repeat(depth), ")".repeat(depth));
    assert_eq!(integer(&nested("1+(", 5000)).unwrap(), 5001);
    assert_eq!(integer(&nested("(", 5001)).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(integer(&nested("abs(", 1_000_000)).unwrap_err().kind(), ErrorKind::Limit);
    for (link, expected) in [("-", 1), ("1+", 50_001), ("1^", 1), ("√", 1)] {
        assert_eq!(integer(&format!("{}1", link.repeat(50_000))).unwrap(), expected);
    }
}

#[test]
fn a_formula_is_its_expression_with_n_put_in() {
    for text in ["floor(n*sqrt(7))", "2^10*n - (3 + 4)*(n - 1)^2", "floor((n - 1)*pi) + F(n)", "7", "n"] {
        let formula: Formula = text.parse().unwrap();
        for n in -5..20 {
            let expected = integer(&text.replace('n', &format!("({n})"))).unwrap();
            assert_eq!(formula.at(&n.into()).unwrap(), expected, "{text} at {n}");
        }
    }
    // Each call follows the limit that is then in force.
    let formula: Formula = "n + 10^50".parse().unwrap();
    assert_eq!(formula.at(&1.into()).unwrap().decimal_len(), 51);
    assert_eq!(within(9, || formula.at(&1.into())).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn only_a_written_vector_or_matrix_is_a_continued_fraction() {
    let int = |text: &str| text.parse::<Expr>().unwrap().int().ok();
    assert_eq!([int("[7]"), int("Set(7)"), int("digits(7)")], [Some(Int::from(7)), None, None]);
    assert_eq!(
        [int("[7; 1]"), int("[7; 1]*1"), int("matrix(2, 1, i, j, 1)")],
        [Some(Int::from(8)), None, None]
    );
}

#[test]
fn mutated_expressions_get_a_value_or_a_well_placed_error() {
    const SEEDS: [&str; 6] = [
        "floor(10^20*phi) + 1,000",
        "root(2.5e3, 3) // -(1 + √5)",
        "F(n) % 0x1f - 4! * weight(77)",
        "⌊n·π⌋² − abs(7/3)^-2",
        "round(sqrt(1_000) / (e - 2))",
        "isqrt(A(n)**B(2)) + L(.5*4)",
    ];
    let alphabet: Vec<&str> =
        "0 1 9 99 . , _ e n ( ) ( ) + - * / % ^ ! ⌊ ⌉ √ ² φ pi F( root( 0x ' \u{2009} \u{feff} \0 é 𝜑 \t"
            .split(' ')
            .collect();
    let (mut rng, mut values) = (Rng::with_seed(1), 0);
    for _ in 0..cases(10_000) {
        let seed = SEEDS[rng.usize(..SEEDS.len())];
        let text = mutate(&mut rng, seed, &alphabet);
        let by_formula = text.parse::<Formula>().and_then(|formula| within(6000, || formula.at(&12.into())));
        let by_expression = text.parse::<Expr>().and_then(|expr| within(6000, || expr.int()));
        if let Ok(value) = &by_expression {
            assert_eq!(by_formula.as_ref().ok(), Some(value), "{text}");
            values += 1;
        }
        for error in [by_formula, by_expression].into_iter().filter_map(Result::err) {
            assert!(error.span().is_none_or(|span| text.get(span).is_some()), "{text:?}: {error:?}");
            assert!(!error.message().contains(char::is_control), "{text:?}: {error:?}");
        }
    }
    assert!(values > 100);
}
