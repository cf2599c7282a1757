//! Exact reals and Beatty sequences.

mod exact;
mod functions;
#[cfg(feature = "gmp")]
mod mpfr;

use fastrand::Rng;
use zeckon::beatty::Partition;
use zeckon::expr::Expr;
use zeckon::real::Real;
use zeckon::{ErrorKind, Int, beatty, fibonacci};

use crate::common::{cases, int, random_int};
use crate::reference::reals::{Interval, random_expression};

#[track_caller]
fn real(text: &str) -> Real {
    text.parse::<Expr>().and_then(|expr| expr.real()).unwrap_or_else(|e| panic!("{text}: {e}"))
}

fn ten_to(power: u32) -> Int {
    Int::from(10).pow(power.into()).unwrap()
}

#[test]
fn random_expressions_match_naive_intervals_and_read_back() {
    let (mut rng, mut compared) = (Rng::with_seed(1), 0);
    for _ in 0..cases(1500) {
        let (depth, places) = (rng.u32(1..5), rng.u32(..100));
        let Some((text, interval)) = random_expression(&mut rng, depth, 200) else { continue };
        let Some(expected) = interval.floor_scaled(places).map(Int::from) else { continue };
        let value = real(&text);
        assert_eq!(value.floor_times(&ten_to(places)).unwrap(), expected, "{text}");
        assert_eq!(
            real(&value.to_string()).floor_times(&ten_to(places)).unwrap(),
            expected,
            "{text} as {value}"
        );
        compared += 1;
    }
    assert!(compared > 1000);
}

#[test]
fn long_expansions_match_naive_ones() {
    let places = 7000;
    let two = Interval::int(2, places + 20);
    let expansions = [
        ("pi", Interval::pi(places + 20)),
        ("e", Interval::e(places + 20)),
        ("sqrt(2)", two.root(2).unwrap()),
        ("root(2, 3)", two.root(3).unwrap()),
        ("sqrt(sqrt(2))", two.root(4).unwrap()),
    ];
    for (text, interval) in expansions {
        let decimals = real(text).decimals(places.into()).unwrap();
        assert_eq!(*decimals.scaled(), Int::from(interval.floor_scaled(places).unwrap()), "{text}");
    }
}

#[test]
fn surds_stay_exact() {
    for (text, expected) in [
        ("phi^2 - phi", "1"),
        ("1/phi", "(-1+sqrt(5))/2"),
        ("(phi^100 - (1-phi)^100)/sqrt(5)", "354224848179261915075"),
        ("sqrt(8) - sqrt(2)", "sqrt(2)"),
        ("sqrt(2)*sqrt(3)*sqrt(6)", "6"),
        ("sqrt(6)/sqrt(2)", "sqrt(3)"),
        ("sqrt(9/4)", "3/2"),
        ("sqrt(1/2)", "sqrt(2)/2"),
        ("-sqrt(12)/4", "-sqrt(3)/2"),
        ("1 - 3*sqrt(7)", "1-3*sqrt(7)"),
        ("root(-27/8, 3)", "-3/2"),
        ("root(4, 4)", "sqrt(2)"),
        ("8^(2/3)", "4"),
        ("2^-1.5", "sqrt(2)/4"),
        ("sqrt(2*(10^40+121)^2) / sqrt(2)", "10000000000000000000000000000000000000121"),
        ("0*pi + e^0", "1"),
    ] {
        assert_eq!(real(text).to_string(), expected, "{text}");
    }
}

#[test]
fn cancellation_does_not_move_a_floor() {
    assert_eq!(real("sqrt(2)/(541131238821888000 - 382637568482834149*sqrt(2))").floor().unwrap(), 1401);
    for k in [40, 53, 94, 95, 1000, 1001, 20_000, 20_001] {
        // F(k)·φ = F(k+1) − (−1/φ)ᵏ. Adding and taking away π sends the same number through balls.
        let expected = fibonacci::fib(k + 1).unwrap() - i64::from(k % 2 == 0);
        for phi in ["phi", "phi + pi - pi", "root(2 + sqrt(5), 3)"] {
            let n = fibonacci::fib(k).unwrap();
            assert_eq!(real(phi).floor_times(&n).unwrap(), expected, "{phi} {k}");
            assert_eq!(real(phi).floor_times(&-n).unwrap(), -&expected - 1, "{phi} {k}");
        }
    }
    assert_eq!(real("1 - pi^-100000").floor().unwrap(), 0);
    assert_eq!(real("root(10^3000 - 1, 3)").ceil().unwrap(), ten_to(1000));
    assert_eq!(real("root(2, 10^9)").floor_times(&ten_to(20)).unwrap(), int("100000000069314718080"));
}

#[test]
fn rounding_goes_the_stated_way() {
    for (text, floor, ceil, round) in [
        ("5/2", 2, 3, 3),
        ("-5/2", -3, -2, -2),
        ("-phi", -2, -1, -2),
        ("-pi", -4, -3, -3),
        ("7", 7, 7, 7),
        ("root(3, 3)^3 / -2", -2, -1, -1),
    ] {
        let x = real(text);
        assert_eq!([x.floor(), x.ceil(), x.round()].map(Result::unwrap), [floor, ceil, round], "{text}");
    }
}

#[test]
fn algebraic_identities_are_proved_and_near_misses_are_not() {
    for (text, value) in [
        ("(sqrt(2) + sqrt(3))^2 - 2*sqrt(6)", 5),
        ("sqrt(3 + 2*sqrt(2)) - sqrt(2)", 1),
        ("root(20 + 14*sqrt(2), 3) + root(20 - 14*sqrt(2), 3)", 4),
        ("1/(sqrt(3) - sqrt(2)) - sqrt(3) - sqrt(2)", 0),
    ] {
        let rounded = |text: &str| [real(text).floor().unwrap(), real(text).ceil().unwrap()];
        assert_eq!(rounded(text), [value, value]);
        assert_eq!(rounded(&format!("{text} - 10^-300")), [value - 1, value]);
        assert_eq!(rounded(&format!("{text} + (sqrt(2) - 1)^900")), [value, value + 1]);
    }
}

#[test]
fn the_precision_limit_is_an_error_and_never_a_guess() {
    // It is not zero, but only 10⁹ digits would show that.
    let zero = real("1 - cos(pi^-(10^9))");
    assert_eq!(zero.floor().unwrap_err().kind(), ErrorKind::Undecided);
    assert_eq!(zero.sign().unwrap_err().kind(), ErrorKind::Undecided);
    assert_eq!(Real::e().try_div(&zero).unwrap_err().kind(), ErrorKind::Undecided);
    assert_eq!(zero.round().unwrap(), 0);
}

#[test]
fn a_long_chain_needs_no_deep_stack() {
    let pi = Real::pi();
    let sum = (1..50_000).fold(pi.clone(), |sum, _| sum.try_add(&pi).unwrap());
    assert_eq!(sum.floor().unwrap(), 157_079);
    assert_eq!(sum.to_string().len(), 3 * 50_000 - 1);
    let doubled = (0..90).fold(-&pi, |x, _| x.try_add(&x).unwrap());
    assert!(Partition::new(doubled).unwrap_err().message().ends_with("the value is below 1"));
    let squares = (0..100).try_fold(pi, |x, _| x.try_mul(&x));
    assert_eq!(squares.unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn decimals_are_cut_toward_zero() {
    for (text, places, expected, exact) in [
        ("phi", 3, "1.618", false),
        ("phi", 7, "1.6180339", false),
        ("-phi", 7, "-1.6180339", false),
        ("-2/3", 0, "0", false),
        ("-1/8", 4, "-0.1250", true),
        ("-1/800", 2, "0.00", false),
        ("-e/1000", 5, "-0.00271", false),
        ("-12", 2, "-12.00", true),
        ("0", 3, "0.000", true),
    ] {
        let decimals = real(text).decimals(places).unwrap();
        assert_eq!((decimals.to_string().as_str(), decimals.is_exact()), (expected, exact), "{text}");
    }
    assert_eq!(Real::pi().decimals(u64::MAX).unwrap_err().kind(), ErrorKind::Limit);
}

const ALPHAS: [&str; 8] =
    ["phi", "sqrt(2)", "(7+sqrt(13))/3", "pi", "e", "root(2, 3)", "sqrt(2)+sqrt(3)", "1+pi/1000"];

#[test]
fn a_sequence_and_its_complement_partition_the_positive_integers() {
    for alpha in ALPHAS.map(real) {
        let partition = Partition::new(alpha.clone()).unwrap();
        let beta = real(&partition.complement().to_string());
        let mut next = [1, 1].map(Int::from);
        for number in (1..400).map(Int::from) {
            let due =
                [(&alpha, &next[0]), (&beta, &next[1])].map(|(x, n)| beatty::term(x, n).unwrap() == number);
            assert_ne!(due[0], due[1], "{alpha} at {number}");
            let (location, index) = (partition.locate(&number).unwrap(), &mut next[usize::from(due[1])]);
            assert_eq!((location.member, &location.index), (due[0], &*index));
            *index += 1;
        }
    }
}

#[test]
fn long_sums_obey_the_theorem() {
    let mut rng = Rng::with_seed(2);
    for (alpha, digits) in ALPHAS.map(real).into_iter().zip([1000, 3000, 19, 20, 38, 300, 300, 300]) {
        let partition = Partition::new(alpha.clone()).unwrap();
        // Up to a term m, the two sequences together add up to 1 + 2 + … + m.
        let (n, beta) = (random_int(&mut rng, digits), partition.complement());
        let m = beatty::term(&alpha, &n).unwrap();
        assert_eq!(partition.locate(&m).unwrap().index, n);
        let both = beatty::sum(&alpha, &n).unwrap() + beatty::sum(beta, &(&m - &n)).unwrap();
        assert_eq!(both * 2, &m * (&m + 1), "{alpha}");
    }
}

#[test]
fn sums_match_the_terms_for_any_alpha() {
    // The last four lie within 1/n² of a simple fraction, on either side, or on it.
    let others = [
        "0",
        "3",
        "-22/7",
        "1/phi",
        "-pi",
        "4/3+pi/10^9",
        "4/3-pi/10^9",
        "1/7+sqrt(2)/10^40",
        "root(2,3)^3/3",
    ];
    for alpha in ALPHAS.into_iter().chain(others).map(real) {
        let mut total = Int::ZERO;
        for n in (0..150).map(Int::from) {
            total += beatty::term(&alpha, &n).unwrap();
            assert_eq!(beatty::sum(&alpha, &n).unwrap(), total, "{alpha} to {n}");
        }
    }
}

#[test]
fn shifts_can_land_on_an_integer() {
    let term = |shift, n: i64| beatty::shifted_term(&Real::phi(), &real(shift), &n.into()).unwrap();
    assert_eq!([term("1/2", 1), term("-3*phi", 3), term("-3*phi", 2), term("pi", 10)], [2, 0, -2, 19]);
}

#[test]
fn the_theorem_is_not_applied_where_it_fails() {
    for (alpha, fault) in [
        ("3/2", "3/2 is rational"),
        ("1", "1 is rational"),
        ("sqrt(2)^2", "2 is rational"),
        ("root(2,3)^3*2/3", "4/3 is rational"),
        ("1/phi", "below 1"),
        ("-pi", "below 1"),
    ] {
        let error = Partition::new(real(alpha)).unwrap_err();
        assert!(error.kind() == ErrorKind::Domain && error.message().contains(fault), "{error}");
    }
    assert_eq!(
        Partition::new(Real::phi()).unwrap().locate(&Int::ZERO).unwrap_err().kind(),
        ErrorKind::Domain
    );
    assert_eq!(beatty::sum(&Real::phi(), &(-1).into()).unwrap_err().kind(), ErrorKind::Domain);
    let n = ten_to(30_000);
    assert_eq!(beatty::sum(&real("1/2"), &n).unwrap() * 4, &n * &n);
}
