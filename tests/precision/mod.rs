//! Precision studies against scans: of real hardware, and of the models at small precisions.

mod code;
mod formulas;

use std::ops::RangeInclusive;

use fastrand::Rng;
use zeckon::expr::Expr;
use zeckon::precision::{self, Arithmetic, Computed, Format, Study};
use zeckon::real::Real;
use zeckon::{ErrorKind, Int};

use crate::common::{cases, int};
use crate::reference::precision::Narrow;

/// Irrational, below 1, rational, exact in every model, a tie, nearly whole, large, tiny, negative and zero.
const ALPHAS: &str = "phi sqrt(2) pi e root(2,3) phi^2 1/phi 1/pi sqrt(2)/100 1/3 2/7 1/10 1/49 22/7 1.618 \
    1 2 12 3/2 5/8 9/8 11/8 1/1024 1+1/10^6 1-1/10^6 4-sqrt(2)/10^5 8+1/999 1000*pi 10^9/7 e/10^4 \
    -phi -1/3 -3/2 -4 -1/pi -100*e -1/5000 0";

fn real(text: &str) -> Real {
    text.parse::<Expr>().unwrap().real().unwrap()
}

fn bits(bits: u32) -> Arithmetic {
    Format::with_bits(bits).unwrap().into()
}

fn study(alpha: &str, arithmetic: impl Into<Arithmetic>) -> Study {
    Study::new(&real(alpha), &arithmetic.into()).unwrap()
}

fn first(alpha: &str, arithmetic: impl Into<Arithmetic>) -> Option<Int> {
    study(alpha, arithmetic).first(&1.into()).unwrap().map(|failure| failure.n)
}

fn whole(text: &str) -> Int {
    real(text).floor().unwrap()
}

/// α as an `f64`, good enough to round again to a narrow format.
fn approximate(alpha: &Real) -> f64 {
    alpha.decimals(60).unwrap().to_string().parse().unwrap()
}

fn floors(alpha: &Real, range: RangeInclusive<u64>) -> Vec<i128> {
    range.map(|n| i128::try_from(&alpha.floor_times(&n.into()).unwrap()).unwrap()).collect()
}

/// The n from `from` on whose true value, given in `exact`, is not the computed one.
fn scan(from: u64, exact: &[i128], computed: impl Fn(u64) -> f64) -> Vec<u64> {
    let wrong = |&(n, &exact): &(u64, &i128)| !computed(n).is_finite() || computed(n) as i128 != exact;
    (from..).zip(exact).filter(wrong).map(|(n, _)| n).collect()
}

/// Checks the count, the start of the list and the first failure in `range` against the ascending `wrong`.
#[track_caller]
fn check(study: &Study, range: RangeInclusive<u64>, wrong: &[u64], listed: usize) {
    let wrong: Vec<_> = wrong.iter().copied().filter(|n| range.contains(n)).collect();
    let (from, to) = (Int::from(*range.start()), Int::from(*range.end()));
    assert_eq!(study.count(&from, &to).unwrap(), Int::from(wrong.len()), "{study:?} {range:?}");
    let list = study.list(&from, &to).unwrap().map(|n| u64::try_from(&n.unwrap()).unwrap());
    assert_eq!(
        list.take(listed).collect::<Vec<_>>(),
        wrong[..listed.min(wrong.len())],
        "{study:?} {range:?}"
    );
    let first = study.first(&from).unwrap().map(|failure| failure.n).filter(|n| *n <= to);
    assert_eq!(first, wrong.first().map(|&n| n.into()), "{study:?} {range:?}");
}

/// Checks `1..=to` and some random parts of it.
#[track_caller]
fn check_parts(rng: &mut Rng, study: &Study, to: u64, wrong: &[u64]) {
    check(study, 1..=to, wrong, 200);
    for _ in 0..cases(3) {
        let from = rng.u64(1..=to);
        check(study, from..=rng.u64(from..=to), wrong, 30);
    }
}

#[test]
fn published_failures() {
    let constant = |text| Arithmetic::Constant(real(text));
    for (alpha, arithmetic, n) in [
        ("phi", Format::F32.into(), "2584"),
        ("phi", Format::F64.into(), "102334155"),
        ("phi", Format::F80.into(), "4807526976"),
        ("phi", Format::F128.into(), "61305790721611591"),
        ("phi", constant("1.618"), "233"),
        ("phi", constant("1.6180339887"), "196418"),
        ("phi", Arithmetic::Decimals(10), "196418"),
        ("sqrt(2)", Format::F32.into(), "8119"),
        ("sqrt(2)", Format::F64.into(), "93222358"),
    ] {
        assert_eq!(first(alpha, arithmetic), Some(int(n)));
    }
    for (format, to, count) in
        [(Format::F32, "10^5", 443), (Format::F64, "10^9", 95), (Format::F64, "10^12", 93_930_144)]
    {
        assert_eq!(study("phi", format).count(&1.into(), &whole(to)).unwrap(), count);
    }
}

#[test]
fn small_precisions_match_a_scan_of_the_model() {
    let mut rng = Rng::with_seed(1);
    for text in ALPHAS.split_whitespace() {
        let alpha = real(text);
        let (exact, float) = (floors(&alpha, 1..=3000), approximate(&alpha));
        for width in 2..=12 {
            let wrong = scan(1, &exact, |n| Narrow::unbounded(width).floor_times(float, n));
            check_parts(&mut rng, &study(text, bits(width)), 3000, &wrong);
        }
    }
}

#[test]
fn random_fractions_match_a_scan_far_into_rounded_n() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..cases(150) {
        let (p, q, width) = (rng.i64(-300..300), rng.i64(1..1 << rng.clone().u32(1..14)), rng.u32(2..13));
        let exact: Vec<_> = (1..=20_000).map(|n| (n * p).div_euclid(q).into()).collect();
        let wrong = scan(1, &exact, |n| Narrow::unbounded(width).floor_times(p as f64 / q as f64, n));
        let study = study(&format!("{p}/{q}"), bits(width));
        check(&study, 1..=20_000, &wrong, 500);
        check(&study, rng.u64(1..20_000)..=20_000, &wrong, 500);
    }
}

#[test]
fn subnormals_underflow_and_overflow_match_a_scan() {
    let mut rng = Rng::with_seed(3);
    // 2^-25 is the tie that rounds to zero, and 65520 the one that rounds to infinity.
    for text in "phi -e 1/3 1 pi/10^5 -pi/10^5 3/2^24 1/2^25 -1/2^25 3/2^26 65519 65520 -10^6 0".split(' ') {
        let alpha = real(text);
        let (exact, float) = (floors(&alpha, 1..=66_000), approximate(&alpha));
        for (format, narrow) in [(Format::F16, Narrow::F16), (Format::BF16, Narrow::BF16)] {
            let wrong = scan(1, &exact, |n| narrow.floor_times(float, n));
            check_parts(&mut rng, &study(text, format), 66_000, &wrong);
            check(&study(text, format), 65_400..=66_000, &wrong, 1000);
        }
    }
    let computed = |alpha| study(alpha, Format::F16).at(&65520.into()).unwrap().unwrap().computed;
    let expected = [Computed::Infinity, Computed::NegativeInfinity, Computed::NotANumber];
    assert_eq!(["1/3", "-1/3", "1/2^25"].map(computed), expected);
}

/// ⌊nφ⌋ for n below 2^62.
fn floor_times_phi(n: u64) -> i128 {
    (i128::from(n) + (5 * i128::from(n).pow(2)).isqrt()) / 2
}

const PHI: f64 = 1.618_033_988_749_895;

#[test]
fn hardware_f32_fails_where_we_say() {
    // By 2^25 the product has lost its fraction and n is rounded. Steps of ⌊nφ⌋ are 1 or 2.
    const TO: u64 = 35_000_000;
    let (mut exact, mut wrong, study) = (0, 0u64, study("phi", Format::F32));
    for n in 1..=TO {
        let next = exact + 2;
        exact = next - u64::from(next * next > next * n + n * n);
        wrong += u64::from((n as f32 * PHI as f32) as u64 != exact);
        if n % 2_500_000 == 0 {
            assert_eq!(study.count(&1.into(), &n.into()).unwrap(), Int::from(wrong));
        }
    }
    for (text, float) in
        [("phi", PHI as f32), ("1/10", 0.1), ("-pi", -std::f32::consts::PI), ("1e-40", 1e-40)]
    {
        for from in [1, (1 << 24) - 2000, (1 << 31) - 2000, 1 << 50] {
            let range = from..=from + 10_000;
            let exact = floors(&real(text), range.clone());
            let wrong = scan(from, &exact, |n| (n as f32 * float).floor().into());
            check(&self::study(text, Format::F32), range, &wrong, 300);
        }
    }
}

#[test]
fn hardware_f64_fails_where_we_say() {
    // ⌊nφ⌋ by 64 fraction bits, which are off by under n/2^64 < 1/(3n), the least distance to an integer.
    const TO: u64 = 170_000_000;
    let fraction = (5u128 << 124).isqrt() * 2 - (1 << 63);
    let is_wrong =
        |&n: &u64| (n as i64 as f64 * PHI) as i64 as u64 != n + ((u128::from(n) * fraction) >> 64) as u64;
    let study = study("phi", Format::F64);
    let wrong: Vec<_> = (1..TO).filter(is_wrong).collect();
    assert!(!wrong.is_empty());
    check(&study, 1..=TO - 1, &wrong, usize::MAX);

    // Windows about the points where the product loses its fraction, n is rounded, and binades change.
    for middle in [1 << 42, 1 << 48, 2_783_377_641_436_327, 5_566_755_282_872_655, 1 << 53, 1 << 54, 1 << 60]
    {
        let range = middle - 15_000..=middle + 15_000;
        let exact: Vec<_> = range.clone().map(floor_times_phi).collect();
        let wrong = scan(*range.start(), &exact, |n| (n as f64 * PHI).floor());
        check(&study, range, &wrong, 500);
    }
}

#[test]
fn decimals_and_constants_match_a_scan() {
    let mut rng = Rng::with_seed(4);
    for text in ALPHAS.split_whitespace() {
        let alpha = real(text);
        let exact = floors(&alpha, 1..=2000);
        let cut = |places| real(&alpha.decimals(places).unwrap().to_string());
        let constant = |text| (Arithmetic::Constant(real(text)), real(text));
        let decimals = (0..6).map(|places| (Arithmetic::Decimals(places), cut(places.into())));
        for (arithmetic, held) in decimals.chain(["1.619", "-2", "sqrt(2.618)", "355/113"].map(constant)) {
            let computed = floors(&held, 1..=2000);
            let wrong = scan(1, &exact, |n| computed[n as usize - 1] as f64);
            check_parts(&mut rng, &study(text, arithmetic), 2000, &wrong);
        }
    }
}

#[test]
fn only_an_exact_product_with_alpha_itself_is_never_wrong() {
    assert_eq!(first("1.25", Arithmetic::Decimals(2)), None);
    assert_eq!(first("pi", Arithmetic::Constant(real("pi"))), None);
    assert_eq!(first("phi", Arithmetic::Constant(real("(1+sqrt(5))/2"))), None);
    assert_eq!(first("0", bits(5)), None);
    assert_eq!(first("2", Format::F64), Some(whole("2^53+1")));
    assert_eq!(first("0", Format::F32), Some(whole("2^128-2^103")));
    assert!(study("2", Format::F64).holds_alpha().unwrap());
    assert!(!study("2^16", Format::F16).holds_alpha().unwrap());
}

#[test]
fn the_search_and_the_count_agree_beyond_any_scan() {
    for (alpha, width) in [("phi", 512), ("pi", 300), ("-sqrt(2)", 200), ("1/3", 150), ("e/10^40", 64)] {
        let study = study(alpha, bits(width));
        let n = study.first(&1.into()).unwrap().unwrap().n;
        assert_eq!(study.count(&1.into(), &n).unwrap(), 1, "{alpha}");
        let tenth = study.list(&1.into(), &(&n * 1000)).unwrap().nth(9).unwrap().unwrap();
        assert!(study.at(&tenth).unwrap().is_some());
        assert_eq!(study.count(&n, &tenth).unwrap(), 10, "{alpha}");
    }
}

#[test]
fn needed_is_the_least_precision_without_a_failure() {
    for text in ALPHAS.split_whitespace() {
        for to in [1, 7, 1000] {
            let needed = precision::needed(&real(text), &to.into()).unwrap();
            let fails = |arithmetic| first(text, arithmetic).filter(|n| *n <= to);
            let width = (2..).find(|&width| fails(bits(width)).is_none()).unwrap();
            let places = (0..30).find(|&places| fails(Arithmetic::Decimals(places)).is_none());
            let relapses: Vec<_> =
                (width..=width + 16).filter_map(|width| Some((width, fails(bits(width))?))).collect();
            assert_eq!((needed.bits.precision, needed.relapses), (width, relapses), "{text} {to}");
            assert_eq!(needed.bits.first.map(|failure| failure.n), first(text, bits(width)));
            assert_eq!(needed.decimals.map(|decimals| decimals.precision), places, "{text} {to}");
        }
    }
}

#[test]
fn binet_matches_a_direct_evaluation() {
    let failure = precision::binet(Format::F64).unwrap().failure;
    assert_eq!((failure.n, failure.exact), (71.into(), int("308061521170129")));
    assert_eq!(failure.computed, Computed::Finite(int("308061521170130")));

    for width in 2..=24 {
        let narrow = Narrow::unbounded(width);
        let (phi, sqrt5) = (narrow.round(PHI), narrow.round(5f64.sqrt()));
        let formula = |n| (narrow.round(narrow.round(phi.powi(n)) / sqrt5) + 0.5).floor() as i64;
        let n = (0..).find(|&n| zeckon::fibonacci::fib(n.into()).unwrap() != formula(n)).unwrap();
        let binet = precision::binet(Format::with_bits(width).unwrap()).unwrap();
        assert_eq!(
            (binet.failure.n, binet.failure.computed),
            (n.into(), Computed::Finite(formula(n).into()))
        );
        let power = narrow.round(phi.powi(n));
        let steps = [binet.phi, binet.sqrt5, binet.power, binet.quotient];
        for (step, unrounded) in steps.iter().zip([PHI, 5f64.sqrt(), phi.powi(n), power / sqrt5]) {
            assert_eq!(approximate(&step.value), narrow.round(unrounded));
            assert_eq!(step.direction, narrow.round(unrounded).total_cmp(&unrounded));
        }
    }
}

#[test]
fn work_past_a_limit_is_refused() {
    let phi = study("phi", Format::F64);
    for error in [
        phi.count(&1.into(), &whole("10^30")).unwrap_err(),
        phi.first(&whole("10^3000+1")).unwrap_err(),
        Format::with_bits(4097).unwrap_err(),
        Study::new(&real("10^3001"), &bits(8)).unwrap_err(),
        Study::new(&real("1/10^9000"), &bits(8)).unwrap_err(),
        Study::new(&real("phi"), &Arithmetic::Decimals(u32::MAX)).unwrap_err(),
        study("1", Arithmetic::Constant(real("1+1/10^4000"))).first(&1.into()).unwrap_err(),
    ] {
        assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    }
    assert_eq!(phi.first(&Int::ZERO).unwrap_err().kind(), ErrorKind::Domain);
    assert_eq!(phi.count(&5.into(), &(-5).into()).unwrap(), 0);
    assert_eq!(phi.list(&5.into(), &(-5).into()).unwrap().count(), 0);
}
