//! `Int`, Fibonacci numbers and Zeckendorf forms against num-bigint and the greedy loop.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use num_bigint::BigInt;
use num_integer::Integer;
use zeckon::fibonacci::{Sequence, fib, fib_mod, inverse, lucas, lucas_mod};
use zeckon::numeration::Zeckendorf;
use zeckon::{Context, ErrorKind, Int};

use crate::common::{cases, int, mutate, random_int};
use crate::reference::zeckendorf as reference;

/// A number of any sign and up to 60000 digits, as read from text or as given in binary.
fn any_int(rng: &mut Rng) -> Int {
    let digits = 60_000f64.powf(rng.f64().sqrt()) as usize;
    let value = random_int(rng, digits) * rng.i64(-3..=3);
    if rng.bool() { value } else { BigInt::from(value).into() }
}

#[test]
fn arithmetic_is_the_same_however_a_number_is_held() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..cases(150) {
        let (a, b) = (any_int(&mut rng), any_int(&mut rng));
        let (x, y) = (BigInt::from(&a), BigInt::from(&b));
        assert_eq!(a.to_string(), x.to_string());
        assert_eq!(a.decimal_len(), x.magnitude().to_string().len() as u64);
        assert_eq!((a.cmp(&b), a.is_odd()), (x.cmp(&y), x.is_odd()));
        assert_eq!([&a + &b, &a - &b, &a * &b].map(BigInt::from), [&x + &y, &x - &y, &x * &y]);
        let quotient = a.div_rem_floor(&b).ok().map(|(quotient, rest)| (quotient.into(), rest.into()));
        assert_eq!(quotient, (!b.is_zero()).then(|| x.div_mod_floor(&y)));
        let root = a.abs().isqrt().unwrap();
        assert!(&root * &root <= a.abs() && (&root + 1) * (&root + 1) > a.abs());
        assert_eq!(HashSet::from([int(&a.to_string()), Int::from(x)]).len(), 1);
    }
}

#[test]
fn a_divisor_may_end_in_many_zero_bits() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..cases(200) {
        let mut shifted = |digits: usize| {
            let value = random_int(&mut rng, digits) * if rng.bool() { 1 } else { -1 };
            BigInt::from(value) << rng.u32(..600)
        };
        let (x, y) = (shifted(150), shifted(30));
        let (quotient, rest) = Int::from(x.clone()).div_rem_floor(&y.clone().into()).unwrap();
        assert_eq!((quotient.into(), rest.into()), x.div_mod_floor(&y));
    }
}

#[test]
fn powers_roots_and_formatting() {
    for (base, exponent) in [(0, 0), (-1, 7), (7, 40), (-3, 50_001), (10, 19 * 2000), (2, 64 * 3000)] {
        let power = Int::from(base).pow(exponent.into()).unwrap();
        assert_eq!(BigInt::from(&power), BigInt::from(base).pow(exponent));
        assert_eq!(format!("{power:+>60000}"), format!("{:+>60000}", BigInt::from(&power)));
    }
    assert_eq!(int("4503599761588224").isqrt().unwrap(), 67_108_864);
    assert_eq!(Int::from((1i64 << 62) - 1).isqrt().unwrap(), 2_147_483_647);
    assert_eq!(Int::from(-1).isqrt().unwrap_err().kind(), ErrorKind::Domain);
    assert_eq!(Int::from(2).pow(u64::MAX).unwrap_err().kind(), ErrorKind::Limit);
    for text in ["", "-", "1 2", "1_0", "0x1", "--1", "١"] {
        assert_eq!(text.parse::<Int>().unwrap_err().kind(), ErrorKind::Syntax, "{text:?}");
    }
}

#[test]
fn fibonacci_and_lucas_numbers_follow_the_recurrence() {
    let naive: Vec<_> = reference::fibonacci().take(40_003).map(Int::from).collect();
    for k in (1..800).chain(40_000..=40_001) {
        let (f, l, index) = (&naive[k], &naive[k - 1] + &naive[k + 1], k as i64);
        assert_eq!((&fib(index).unwrap(), &lucas(index).unwrap()), (f, &l));
        let sign = if k % 2 == 0 { 1 } else { -1 };
        assert_eq!((fib(-index).unwrap(), lucas(-index).unwrap()), (f * -sign, l * sign));
    }
    assert_eq!((fib(0).unwrap(), lucas(0).unwrap()), (0.into(), 2.into()));
    assert_eq!(fib(71).unwrap(), 308_061_521_170_129);
    assert!(u64::try_from(&fib(93).unwrap()).is_ok() && u64::try_from(&fib(94).unwrap()).is_err());
    assert_eq!(fib(i64::MIN).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn residues_match_the_whole_numbers() {
    let mut rng = Rng::with_seed(2);
    let moduli = [1, 2, 1_000_000_007, (1 << 60) - 1, 1 << 60, u128::MAX].map(Int::from);
    for index in (-5..5).chain((0..cases(100)).map(|_| rng.i64(-5000..5000))) {
        for modulus in &moduli {
            let residue = |value: Int| value.div_rem_floor(modulus).unwrap().1;
            assert_eq!(fib_mod(&index.into(), modulus).unwrap(), residue(fib(index).unwrap()));
            assert_eq!(lucas_mod(&index.into(), modulus).unwrap(), residue(lucas(index).unwrap()));
        }
    }
    assert_eq!(fib_mod(&5.into(), &0.into()).unwrap_err().kind(), ErrorKind::Domain);
}

/// A modulus of over about 2000 digits keeps its reciprocal, in the radix that it came in.
#[test]
fn residues_by_long_moduli() {
    for digits in [1500, 15_000] {
        let (modulus, index) = (Int::from(10).pow(digits).unwrap() + 7, 40 * digits as i64 + 1);
        let (_, residue) = fib(index).unwrap().div_rem_floor(&modulus).unwrap();
        for modulus in [BigInt::from(&modulus).into(), modulus] {
            assert_eq!(fib_mod(&index.into(), &modulus).unwrap(), residue);
            assert!(Sequence::Fibonacci.verify_residue(&(-index).into(), &modulus, &residue).unwrap());
        }
    }
}

#[test]
fn long_residues_report_progress_or_are_refused() {
    let power = |digits| Int::from(10).pow(digits).unwrap();
    let reports = Arc::new(Mutex::new(Vec::new()));
    let (plain, log) = (Context::new(), Arc::clone(&reports));
    let watched = plain.clone().with_progress(move |progress| {
        log.lock().unwrap().push((progress.total, progress.unit));
        plain.cancel();
    });
    let stopped = watched.run(|| fib_mod(&power(10_000), &(power(10_000) + 1))).unwrap_err();
    assert_eq!(stopped.kind(), ErrorKind::Cancelled);
    assert_eq!(*reports.lock().unwrap(), [(Some(33_220), "bits")]);
    assert_eq!(lucas_mod(&power(2_000_000), &power(2_000_000)).unwrap_err().kind(), ErrorKind::Limit);
}

/// The context is cancelled after it is entered, so only a check inside the computation can stop it.
#[test]
fn long_arithmetic_can_be_cancelled() {
    let (long, short) = (Int::from(10).pow(25_000_000).unwrap() - 1, Int::from(7).pow(500).unwrap());
    let binary = Int::from(1) << 100_000_000;
    let digits: Zeckendorf = "10".repeat(3_000_000).parse().unwrap();
    let jobs: [&dyn Fn(); 10] = [
        &|| drop(&long * &long),
        &|| drop(&long * &short),
        &|| drop(&long / &short),
        &|| drop(&long % 7),
        &|| drop(&binary * (&short * &short * &short)),
        &|| drop(fib(1_000_000_000)),
        &|| drop(Zeckendorf::encode(&long)),
        &|| drop(digits.value()),
        &|| drop(digits.representations()),
        &|| drop(&digits + &digits),
    ];
    for (index, job) in jobs.into_iter().enumerate() {
        let context = Context::new();
        let outcome = context.run(|| {
            context.cancel();
            job();
            Ok::<_, zeckon::Error>(())
        });
        assert_eq!(outcome.map_err(|error| error.kind()), Err(ErrorKind::Cancelled), "job {index}");
    }
}

#[test]
fn the_second_route_accepts_right_answers_and_no_others() {
    for sequence in [Sequence::Fibonacci, Sequence::Lucas] {
        for index in (-12..12).chain([-1001, 5000]) {
            let (term, modulus) = (sequence.term(&index.into()).unwrap(), Int::from(1_000_003));
            let residue = sequence.residue(&index.into(), &modulus).unwrap();
            for fault in [0, 1] {
                assert_eq!(sequence.verify_term(index, &(&term + fault)).unwrap(), fault == 0);
                let verdict = sequence.verify_residue(&index.into(), &modulus, &(&residue + fault));
                assert_eq!(verdict.unwrap(), fault == 0);
            }
        }
        for n in (1..60).map(Int::from) {
            let found = sequence.inverse(&n).unwrap();
            for (index, exact) in (0..12).flat_map(|index| [(index, false), (index, true)]) {
                let mut claim = found;
                (claim.index, claim.exact) = (index, exact);
                assert_eq!(sequence.verify_inverse(&n, claim).unwrap(), claim == found, "{n} {claim:?}");
            }
        }
    }
}

#[test]
fn the_inverse_is_right_on_both_sides_of_each_fibonacci_number() {
    let place = |n: Int| inverse(&n).map(|place| (place.index as i64, place.exact)).unwrap();
    assert_eq!([0, 1, 2, 4].map(Int::from).map(place), [(0, true), (2, true), (3, true), (4, false)]);
    for k in (6..300).chain([100_000, 100_001]) {
        let f = fib(k).unwrap();
        let around = [&f - 1, &f + 1, &f + fib(k - 2).unwrap(), f].map(place);
        assert_eq!(around, [(k - 1, false), (k, false), (k, false), (k, true)]);
    }
}

#[test]
fn forms_match_the_greedy_loop() {
    let mut rng = Rng::with_seed(3);
    let sizes = (0..cases(200)).map(|_| 5000f64.powf(rng.f64()) as usize).collect::<Vec<_>>();
    let random = sizes.into_iter().map(|digits| random_int(&mut rng, digits));
    for n in (0..300).map(Int::from).chain([u64::MAX.into(), u128::MAX.into()]).chain(random) {
        let form = Zeckendorf::encode(&n).unwrap();
        let digits = reference::encode(&BigInt::from(&n));
        assert_eq!(form.to_string(), digits);
        assert_eq!((form.length(), form.weight()), (digits.len() as u64, digits.matches('1').count() as u64));
        assert_eq!([form.value(), form.terms().sum()], [n.clone(), n]);
    }
}

/// Digits made of long runs of `0`, of `10` and of `100`, which put every estimate next to a boundary.
fn runs(rng: &mut Rng, len: usize) -> String {
    let mut digits = "10".to_owned();
    while digits.len() < len {
        digits += &["0", "10", "10", "100"][rng.usize(..4)].repeat((len as f64).powf(rng.f64()) as usize);
    }
    digits[..len].to_owned()
}

#[test]
fn structured_digits_come_back_at_every_word_boundary() {
    let mut rng = Rng::with_seed(4);
    let words = (1..40).chain([64, 65, 128, 257, 700, 3000]);
    for len in words.flat_map(|words| 64 * words - 1..=64 * words + 1) {
        let power = format!("1{}", "0".repeat(len - 1));
        let extremes = [format!("{}1", &power[..len - 1]), "10".repeat(len)[..len].to_owned(), power];
        for digits in extremes.into_iter().chain((0..cases(2)).map(|_| runs(&mut rng, len))) {
            let n = digits.parse::<Zeckendorf>().unwrap().value();
            if len < 20_000 {
                assert_eq!(BigInt::from(&n), reference::decode(&digits));
            }
            for n in [BigInt::from(&n).into(), n] {
                assert!(Zeckendorf::encode(&n).unwrap().to_string() == digits, "{len}");
            }
        }
    }
    let n = Int::from(2).pow(80_000).unwrap() - 1;
    assert_eq!(Zeckendorf::encode(&n).unwrap().length(), 115_234);
}

#[test]
fn loose_digits_add_up_and_strict_ones_name_the_fault() {
    for len in [1, 64, 128, 129, 1000, 20_000] {
        let ones = "1".repeat(len);
        assert_eq!(Zeckendorf::parse_loose(&ones).unwrap(), fib(len as i64 + 3).unwrap() - 2);
    }
    let fault = |text: &str| text.parse::<Zeckendorf>().unwrap_err().to_string();
    assert!(fault("0100110").starts_with("digits 5 and 6 of \"0100110\" are both 1"));
    assert!(fault(&format!("11{}", "0".repeat(63))).starts_with("digits 1 and 2 "));
    assert!(fault("10_02").starts_with("digit 4 "));
    assert_eq!(Zeckendorf::encode(&Int::from(-1)).unwrap_err().kind(), ErrorKind::Domain);
}

#[test]
fn damaged_digit_strings_are_read_rightly_or_refused() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..cases(3000) {
        let len = rng.usize(2..140);
        let digits = runs(&mut rng, len);
        let text = mutate(&mut rng, &digits, &["0", "1", "2", "_", " ", "é", "\0", "q", "-"]);
        let plain = text.replace(['_', ' '], "");
        let readable = !plain.is_empty() && plain.chars().all(|c| "01".contains(c));
        let loose = Zeckendorf::parse_loose(&text).ok().map(BigInt::from);
        assert_eq!(loose, readable.then(|| reference::decode(&plain)), "{text:?}");
        assert_eq!(text.parse::<Zeckendorf>().is_ok(), readable && !plain.contains("11"), "{text:?}");
    }
}
