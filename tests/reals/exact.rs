//! Exact values that no ball can show, the near misses beside them, and irrationality.

use fastrand::Rng;
use zeckon::real::Real;
use zeckon::{Int, Rational};

use super::real;
use crate::common::cases;

const PLASTIC: &str = "(root(1/2 + sqrt(69)/18, 3) + root(1/2 - sqrt(69)/18, 3))";

const IDENTITIES: &[(&str, &str)] = &[
    ("6*pi - 2*3*pi", "0"),
    ("Euler/Euler", "1"),
    ("7*pi/pi/3", "7/3"),
    ("sqrt(Pi)^2/Pi", "1"),
    ("(pi^2 - 1)/(pi - 1) - pi", "1"),
    ("sqrt(pi^2 + 2*pi + 1) - pi", "1"),
    ("(1 + pi)^1001/(1 + pi)^1000 - pi", "1"),
    ("root(54, 3) - 3*root(2, 3)", "0"),
    ("root(root(2, 3) - 1, 3) - root(1/9, 3) + root(2/9, 3) - root(4/9, 3)", "0"),
    ("sqrt(5 + 2*sqrt(6)) - sqrt(3)", "sqrt(2)"),
    ("log(6) - log(2) - log(3)", "0"),
    ("log(4)/log(8)", "2/3"),
    ("log(2^1000)/log(2)", "1000"),
    ("10^40/7*log(36)/log(6)", "20000000000000000000000000000000000000000/7"),
    ("log((10^40 + 121)*(10^30 + 57)) - log(10^40 + 121) - log(10^30 + 57)", "0"),
    ("log10(1/1000) + log10(10^30)", "27"),
    ("log(phi^7)/log(phi)", "7"),
    ("log(phi^-5000)/log(phi^2)", "-2500"),
    ("log(2 + sqrt(2)) - log(1 + sqrt(2)) - log(2)/2", "0"),
    ("log((3 + sqrt(2))^5)/log(3 + sqrt(2))", "5"),
    ("log(sqrt(2) + sqrt(3))/log(5 + 2*sqrt(6))", "1/2"),
    ("log(pi^2 - 1) - log(pi - 1) - log(pi + 1)", "0"),
    ("log(2*cos(pi/6))/log(3)", "1/2"),
    ("log(sin(pi/2))", "0"),
    ("exp(log(5))", "5"),
    ("log(exp(sqrt(2)))", "sqrt(2)"),
    ("e^2/exp(2)", "1"),
    ("10^log10(7)", "7"),
    ("2^(log(phi^3)/log(phi))", "8"),
    ("(2^sqrt(2))^sqrt(2)", "4"),
    ("exp(pi/(1 + pi) + 1/(1 + pi))/e", "1"),
    ("sin(10^100*Pi)", "0"),
    ("2*cos(Pi/3)", "1"),
    ("2*cos(Pi/5)", "(1+sqrt(5))/2"),
    ("tan(Pi/12)", "2-sqrt(3)"),
    ("8*cos(pi/7)*cos(2*pi/7)*cos(3*pi/7)", "1"),
    ("tan(3*pi/11) + 4*sin(2*pi/11)", "sqrt(11)"),
    ("sin(1)^2 + cos(1)^2", "1"),
    ("sin(2*e)/sin(e)/cos(e)", "2"),
    ("sin(cos(pi/3)*pi)", "1"),
    ("4*atan(1)/Pi", "1"),
    ("(16*atan(1/5) - 4*atan(1/239))/pi", "1"),
    ("atan(1/F(10)) - atan(1/F(11)) - atan(1/F(12))", "0"),
    ("5*acos(phi/2)/pi", "1"),
    ("asin(-1)/pi + acos(-1)/pi", "1/2"),
    ("atan(tan(2)) + pi", "2"),
    ("asin(sin(1/2))", "1/2"),
    ("cos(2*asin(1/3))", "7/9"),
    ("cos(acos(1/3)/2)^2", "2/3"),
    ("cosh(3)^2 - sinh(3)^2", "1"),
    ("2*sinh(10*log(phi))/sqrt(5)", "55"),
    ("asinh(sinh(1)) + atanh(tanh(2))", "3"),
];

#[test]
fn identities_are_recognised_and_near_misses_are_not() {
    let cubic = format!("{PLASTIC}^3 - {PLASTIC} - 1");
    for &(text, value) in IDENTITIES.iter().chain(&[(cubic.as_str(), "0")]) {
        assert_eq!(real(text).simplified().unwrap().to_string(), value, "{text}");
        assert!(real(text).compare(&real(value)).unwrap().is_eq(), "{text}");
        assert_eq!(real(&format!("{text} - ({value}) + 3")).to_integer().unwrap(), Some(3.into()), "{text}");
        assert!(
            real(&format!("{text} + (sqrt(2) - 1)^300")).compare(&real(value)).unwrap().is_gt(),
            "{text}"
        );
        let below = real(&format!("{text} - exp(-300)"));
        assert!(below.compare(&real(value)).unwrap().is_lt(), "{text}");
        assert!(below.simplified().unwrap().surd_parts().is_none(), "{text}");
    }
}

/// These pass for identities in the first 100 digits, so only the exact check of a guessed relation rejects them.
#[test]
fn a_guessed_relation_is_not_trusted() {
    for (text, floor) in [
        ("log(phi^7 - 10^-200)/log(phi)", 6),
        ("(16*atan(1/5) - 4*atan(1/239 + 10^-200))/pi", 0),
        ("exp(sqrt(5 + 2*sqrt(6) - 10^-200) - sqrt(2) - sqrt(3))", 0),
        ("sqrt(pi^2 + 2*pi + 1 - 10^-200) - pi", 0),
        ("log(2*cos(pi/3 + 10^-200))", -1),
        ("asin(sin(1) - 10^-200)", 0),
    ] {
        assert_eq!(real(text).floor().unwrap(), floor, "{text}");
        assert_eq!(real(text).to_rational().unwrap(), None, "{text}");
    }
}

/// A random value, and its inverse operations in turn, give back the start by routes that no rule was written for.
#[test]
fn a_simplified_value_is_never_wrong() {
    let starts =
        ["2", "1/3", "phi", "-3/2", "sqrt(3)/2", "pi/4", "pi/3", "log(2)", "1", "12", "log(phi)", "e"];
    let functions =
        ["exp", "log", "sin", "cos", "tan", "atan", "asin", "acos", "sqrt", "sinh", "cosh", "-", "1/", "2*"];
    let (mut rng, mut found) = (Rng::with_seed(5), 0);
    for _ in 0..cases(600) {
        let mut text = starts[rng.usize(..starts.len())].to_owned();
        for _ in 0..rng.u32(1..5) {
            text = match rng.u32(..5) {
                0 => format!(
                    "({text}){}({})",
                    ["+", "-", "*", "/"][rng.usize(..4)],
                    starts[rng.usize(..starts.len())]
                ),
                1 => format!("({text})^2"),
                _ => format!("{}({text})", functions[rng.usize(..functions.len())]),
            };
        }
        let value = || crate::common::within(1000, || text.parse::<zeckon::expr::Expr>()?.real());
        let Ok(lazy) = value() else { continue };
        let (plain, simple) = (value().unwrap().enclosure(150).unwrap(), lazy.simplified().unwrap());
        let exact = simple.enclosure(150).unwrap();
        assert!(plain.lower <= exact.upper && exact.lower <= plain.upper, "{text} is not {simple}");
        found += usize::from(simple.surd_parts().is_some() && lazy.surd_parts().is_none());
    }
    assert!(found > 10, "{found}");
}

#[test]
fn a_term_too_small_for_any_precision_still_counts() {
    for (text, floor) in [
        ("1 + (1/pi)^(10^9)", 1),
        ("1 - (2/pi)^(10^9)", 0),
        ("1/(1 + exp(-10^12))", 0),
        ("tanh(10^9)", 0),
        ("pi^(10^9)/(pi^(10^9) + 1)", 0),
        ("(pi^(10^9) + 7/2) - pi^(10^9)", 3),
        ("log(pi^(10^9) + 1)/log(pi)", 1_000_000_000),
    ] {
        assert_eq!(real(text).floor().unwrap(), floor, "{text}");
        assert_eq!(real(text).ceil().unwrap(), floor + 1, "{text}");
    }
}

#[test]
fn a_long_sum_of_logarithms_cancels() {
    let ln = |n: u64| Real::from(n).ln().unwrap();
    let mut sum = Real::from(0);
    for k in 1..=20_000 {
        sum = sum.try_add(&ln(k)).unwrap();
        assert!(k < 3 || sum.floor().unwrap() > 0);
    }
    assert_eq!(sum.floor().unwrap(), 178_075);
    let rest = (1..=10_000).fold(sum, |sum, k| sum.try_sub(&ln(2 * k * (2 * k - 1))).unwrap());
    assert_eq!(rest.to_integer().unwrap(), Some(Int::ZERO));
}

#[test]
fn a_sum_of_fractions_stays_a_fraction() {
    let terms = || (1..=500).map(|k| Rational::new(1.into(), k.into()).unwrap());
    let sum = terms().fold(Real::from(0), |sum, term| sum.try_add(&term.into()).unwrap());
    assert_eq!(sum.as_rational(), Some(terms().sum()));
}

#[test]
fn irrationality_is_claimed_only_where_it_is_proved() {
    let irrational = "phi; root(2, 3); root(3/2, 10^9); sqrt(2) + sqrt(3); sqrt(1 + sqrt(2))/3; cos(pi/7); pi^2/6; \
        e/(e - 1); sqrt(1 + pi); 1/log(2); log10(2); log(3)/log(2); log(2)/log(phi); pi + log(2); pi/log(2); \
        atan(2); tan(1); cosh(1) + sin(sqrt(2)); 2^sqrt(2); pi + exp(pi); sqrt(5 + 2*sqrt(6)) - sqrt(3) - sqrt(2) + root(5, 3)";
    for text in irrational.split("; ").chain([PLASTIC]) {
        assert_eq!(real(text).is_irrational().unwrap(), Some(true), "{text}");
    }
    for text in ["pi + e", "pi*e", "Euler", "log(2)*log(3)", "2^pi", "log(pi)"] {
        assert_eq!(real(text).is_irrational().unwrap(), None, "{text}");
    }
    for (text, value) in IDENTITIES {
        assert_eq!(real(text).is_irrational().unwrap(), Some(value.contains("sqrt")), "{text}");
    }
    // These are rational, with denominators that are too long to be guessed.
    for text in
        ["(sqrt(3 + 2*sqrt(2)) - sqrt(2))/(1 + 1/7)^200", "(root(20 + 14*sqrt(2), 3)*(2 - sqrt(2))/3)^100"]
    {
        assert_ne!(real(text).is_irrational().unwrap(), Some(true), "{text}");
    }
}
