//! Ostrowski digits against the greedy loop, and Beatty sums against their terms.

use fastrand::Rng;
use zeckon::numeration::{Numeration, Ostrowski, OstrowskiBase, Zeckendorf};
use zeckon::real::Real;
use zeckon::{ErrorKind, Int, Setting, beatty, continued_fraction};

use super::{any_int, any_surd, any_terms, evaluate, real};
use crate::common::{cases, mutate, random_int};

/// Short and long periods, long terms, a long preperiod, and numbers with no period.
const ALPHAS: [&str; 12] = [
    "phi",
    "sqrt(2)",
    "-sqrt(3)",
    "sqrt(1000003)",
    "sqrt(10^6 + 1)",
    "sqrt(10^90 + 2)",
    "sqrt(10^1200 + 1)",
    "(F(900)*sqrt(2) + F(899))/(F(901)*sqrt(2) + F(900))",
    "sqrt(10^15 + 37)",
    "pi",
    "e",
    "2/7 + pi/10^200",
];

/// The distinct denominators of the convergents, up to `limit`.
fn weights(alpha: &Real, limit: &Int) -> Vec<Int> {
    let mut count = 4;
    loop {
        let convergents = continued_fraction::convergents(continued_fraction::terms(alpha, count).unwrap());
        let mut weights: Vec<_> = convergents.map(|c| c.into_parts().1).take_while(|q| q <= limit).collect();
        if weights.len() < count {
            weights.dedup();
            return weights;
        }
        count *= 2;
    }
}

fn greedy(n: &Int, weights: &[Int]) -> Vec<Int> {
    let mut rest = n.clone();
    let digits = weights.iter().rev().skip_while(|weight| *weight > n).map(|weight| {
        let digit;
        (digit, rest) = rest.div_rem_floor(weight).unwrap();
        digit
    });
    digits.collect()
}

/// Random numbers, and those whose digits end in long runs of zeros or of the greatest digits.
fn numbers(rng: &mut Rng, weights: &[Int], digits: usize) -> Vec<Int> {
    let mut numbers: Vec<_> = (0..6).map(|_| any_int(rng, digits - 1).abs()).collect();
    for _ in 0..5 {
        let sum: Int = (0..rng.usize(1..4)).map(|_| weights[rng.usize(..weights.len())].clone()).sum();
        numbers.extend([&sum - 1, &sum + 1, sum]);
    }
    numbers
}

fn check_digits(alpha: &Real, digits: usize, rng: &mut Rng) {
    let (base, limit) = (OstrowskiBase::new(alpha).unwrap(), random_int(rng, digits));
    let all = weights(alpha, &(&limit * 4));
    let below = all.partition_point(|weight| *weight <= limit);
    for n in (0..30).map(Int::from).chain(numbers(rng, &all[..below], digits)) {
        let form = Ostrowski::encode(&n, &base).unwrap();
        assert!(form.digits().eq(greedy(&n, &all)), "{alpha} {n}");
        assert_eq!(Ostrowski::parse(&form.to_string(), &base).unwrap().value(), n, "{alpha}");
        assert!(form.keeps_rules());
    }
    let form = Ostrowski::encode(&limit, &base).unwrap();
    assert_eq!(form.terms().unwrap().sum::<Int>(), limit);
    assert!(form.verify_encoding(&limit).unwrap() && form.verify_decoding(&limit, &base).unwrap());
    assert!(
        !form.verify_encoding(&(&limit + 1)).unwrap() && !form.verify_decoding(&(limit - 1), &base).unwrap()
    );
}

#[test]
fn digits_are_the_greedy_ones() {
    let mut rng = Rng::with_seed(1);
    for alpha in ALPHAS {
        [120, 1500].into_iter().for_each(|digits| check_digits(&real(alpha), digits, &mut rng));
    }
    for _ in 0..cases(20) {
        check_digits(&any_surd(&mut rng), 200, &mut rng);
    }
}

#[test]
fn phi_gives_the_zeckendorf_form_of_long_numbers() {
    let base = OstrowskiBase::new(&Real::phi()).unwrap();
    let long = random_int(&mut Rng::with_seed(2), 30_000);
    for n in [&long >> 1, long, zeckon::fibonacci::fib(60_000).unwrap() - 1] {
        let form = Ostrowski::encode(&n, &base).unwrap();
        assert!(form.to_string().replace(' ', "") == Zeckendorf::encode(&n).unwrap().to_string());
        assert!(form.value() == n);
    }
}

#[test]
fn loose_digits_add_up() {
    let mut rng = Rng::with_seed(3);
    for alpha in ["sqrt(2)", "pi", "sqrt(10^90 + 2)"].map(real) {
        let (base, weights) =
            (OstrowskiBase::new(&alpha).unwrap(), weights(&alpha, &random_int(&mut rng, 400)));
        for longest in [2, 3, 200] {
            let digits: Vec<_> = weights.iter().map(|_| any_int(&mut rng, longest).abs()).collect();
            let text = digits.iter().rev().map(Int::to_string).collect::<Vec<_>>().join(" ");
            let sum: Int = digits.iter().zip(&weights).map(|(digit, weight)| digit * weight).sum();
            let loose = Ostrowski::parse_loose_in(&text, &base).unwrap();
            assert_eq!(loose.value().unwrap(), sum);
            assert!(loose.verify(&sum).unwrap() && !loose.verify(&(sum + 1)).unwrap());
        }
    }
}

#[test]
fn bad_digits_are_named() {
    let base = OstrowskiBase::new(&real("sqrt(2)")).unwrap();
    for text in ["0 0 1 1 0 0 0 1", " 1,1, 0 ,0\u{a0}0\t1 "] {
        assert_eq!(Ostrowski::parse(text, &base).unwrap().value(), 100);
    }
    let faults = [
        ("0 1 3 0", "digit 3 of \"0 1 3 0\" is 3, and the most that its place allows is 2", 4..5, true),
        ("1 2", "digit 2 of \"1 2\" is 2, and the most that its place allows is 1", 2..3, true),
        ("2 1 0", "so digit 2 must be 0", 2..3, true),
        ("110001", "digit 1 of \"110001\" is 110001", 0..6, false),
        ("1,000", "starts with a zero", 2..5, false),
        ("1,,0", "digit 2 of \"1,,0\" is missing", 2..2, false),
        ("1 -1", "not a whole number", 2..4, false),
    ];
    for (text, message, span, loose) in faults {
        let error = Ostrowski::parse(text, &base).unwrap_err();
        assert!(error.message().contains(message), "{error}");
        assert_eq!((error.span(), error.settings() == [Setting::Loose]), (Some(span), loose), "{text}");
        assert_eq!(Ostrowski::parse_loose_in(text, &base).is_ok(), loose);
    }
    let mut rng = Rng::with_seed(4);
    for _ in 0..cases(2000) {
        let text = mutate(&mut rng, "1 0 2 0 1", &["0", "1", "2", "300", " ", ",", "é", "\u{3000}"]);
        if let Ok(form) = Ostrowski::parse(&text, &base) {
            assert!(form.verify_decoding(&form.value(), &base).unwrap(), "{text}");
        }
    }
    for alpha in ["3/2", "4", "root(2, 3)^3/7"] {
        let form = OstrowskiBase::new(&real(alpha)).and_then(|base| Ostrowski::encode(&100.into(), &base));
        assert_eq!(form.unwrap_err().kind(), ErrorKind::Domain);
    }
}

/// ⌊p/q⌋ + … + ⌊np/q⌋ by the textbook recursion, which swaps the axes at each step.
fn sum_by_reciprocity(mut p: Int, mut q: Int, mut n: Int) -> Int {
    let (mut total, mut sign) = (Int::ZERO, 1);
    while n > 0 {
        let (whole, rest) = p.div_rem_floor(&q).unwrap();
        let next = &n * &rest / &q;
        total += (whole * &n * (&n + 1) / 2 + &n * &next + &n / &q) * sign;
        if rest.is_zero() {
            // The points on the line were counted for a swap that does not follow.
            return total - n / q * sign;
        }
        (p, q, n, sign) = (q, rest, next, -sign);
    }
    total
}

#[test]
fn beatty_sums_match_the_textbook_recursion() {
    let mut rng = Rng::with_seed(5);
    let surds: Vec<_> = (0..cases(10)).map(|_| any_surd(&mut rng)).collect();
    for alpha in ALPHAS.map(real).into_iter().chain(surds) {
        let limit = random_int(&mut rng, 500);
        let weights = weights(&alpha, &limit);
        // The first convergent with a denominator above n has the same first n terms.
        let terms = continued_fraction::terms(&alpha, weights.len() + 6).unwrap();
        let (p, q) = evaluate(&terms);
        for n in numbers(&mut rng, &weights, 500).into_iter().step_by(2) {
            let total = beatty::sum(&alpha, &n).unwrap();
            assert_eq!(total, sum_by_reciprocity(p.clone(), q.clone(), n.clone()), "{alpha} {n}");
        }
        let total = beatty::sum(&alpha, &limit).unwrap();
        assert!(beatty::verify_sum(&alpha, &limit, &total).unwrap());
        assert!(!beatty::verify_sum(&alpha, &limit, &(total + 1)).unwrap());
    }
    for _ in 0..cases(60) {
        let count = rng.usize(1..150);
        let (p, q) = evaluate(&any_terms(&mut rng, count));
        let (p, n) =
            (p * [1, -1][count % 2], [any_int(&mut rng, 150).abs(), &q - 1, &q * 3][count % 3].clone());
        let alpha = Real::ratio(p.clone(), q.clone()).unwrap();
        let total = beatty::sum(&alpha, &n).unwrap();
        assert!(beatty::verify_sum(&alpha, &n, &total).unwrap());
        assert_eq!(total, sum_by_reciprocity(p, q, n));
    }
}

#[test]
fn long_beatty_sums_and_their_complements_cover_the_integers() {
    let n = random_int(&mut Rng::with_seed(6), 31_000);
    for (alpha, beta) in [("phi", "phi^2"), ("sqrt(2)", "2 + sqrt(2)")] {
        let m = beatty::term(&real(alpha), &n).unwrap();
        let both = beatty::sum(&real(alpha), &n).unwrap() + beatty::sum(&real(beta), &(&m - &n)).unwrap();
        assert!(both * 2 == &m * (&m + 1));
    }
}

#[test]
fn the_checks_of_terms_refuse_wrong_answers() {
    let (alpha, shift) = (real("sqrt(2)"), real("1/2"));
    for value in 5..12 {
        assert_eq!(beatty::verify_term(&alpha, Some(&shift), &6.into(), &value.into()).unwrap(), value == 8);
    }
    let partition = beatty::Partition::new(alpha).unwrap();
    let location = partition.locate(&10.into()).unwrap();
    assert!(partition.verify_location(&10.into(), &location).unwrap());
    assert!(!partition.verify_location(&11.into(), &location).unwrap());
    assert!(partition.verify_complement(partition.complement()).unwrap());
    assert!(!partition.verify_complement(&real("2 + sqrt(2) + 1/10^90")).unwrap());
}
