//! Precision studies of whole formulas: against the processor, Python's decimal, MPFR, and evaluation of every n.

use std::ops::{ControlFlow, RangeInclusive};
use std::time::Duration;

use fastrand::Rng;
use zeckon::Verified;
use zeckon::expr::Expr;
use zeckon::precision::{self, Analysis, Arithmetic, Computed, Format, Subject};
use zeckon::real::Real;
use zeckon::{Context, ErrorKind, Int, Rational};

use crate::common::{cases, int};

/// Linear with irrational and with rational slopes, nested, curved, slowly growing, and with conditions.
const FORMULAS: &str = "floor(n/phi) | floor(n*phi*phi) | floor(n*phi+1/1000) | ceil(n*sqrt(2)) | round(n*pi) \
    | floor((n+n*sqrt(5))/2) | floor((n+1)*phi)-floor(n*phi) | (int)(n*e-7.25) | floor(-n/pi) | floor(n*pi/1000) \
    | floor(n*phi)%2 | floor(floor(n*phi)*phi) | floor(fma(n,phi,0.5)) | floor(n*f16(phi)) \
    | floor(n/3) | floor(n*(1/3)) | floor(n/49*49) | floor(n/3*3) | floor(n*0.1*3) | ceil(n*0.07*100) | round(n*0.01*100) \
    | floor((n+0.5)/7) | n/10*10==n | (n*37)>>4 | n\\-7 | 3*n+1 | floor(n*1.618) | rint(n/2.0) | lround(n*0.25) \
    | floor(n*n*phi) | floor(f64(-n*phi)) | floor(n*sin(n)) | floor(1000*cos(n/999)) | floor(999*atan(n/77)) | frac(n*phi)<0.5 | frac(n*e)>=1/pi | floor(10*frac(n*pi)) | frac(n/7)<=3/7 | floor(abs(n-50)/phi) \
    | if(n%2,floor(n/phi),max(3,ceil(n/7))) | floor(sqrt(n*n+n+1)) | issquare(5*n*n+4)";
/// These are defined for n ≥ 1 only.
const POSITIVE: &str = "floor(sqrt(n)) | ceil(sqrt(n)) | floor((sqrt(8*n+1)-1)/2) | round(sqrt(2*n)) | floor(cbrt(n)) \
    | floor(log(n*sqrt(5)+0.5)/log(phi)) | floor(log2(n)) | floor(n*log(n)) | floor(n^0.4) | floor(10^6/n) | 1/n*n==1 \
    | floor(100-sqrt(n)) | sqrt(n)==floor(sqrt(n)) | frac(sqrt(3*n))>0 | truncate((7-sqrt(n))/3) | sqrt(2*n)<=floor(n/50)";

fn all_formulas() -> impl Iterator<Item = (&'static str, bool)> {
    let split = |list: &'static str, positive| list.split(" | ").map(move |text| (text.trim(), positive));
    split(FORMULAS, false).chain(split(POSITIVE, true))
}

fn analysis(text: &str, arithmetic: impl Into<Arithmetic>) -> Analysis {
    let (text, exact) = text.split_once(" vs ").map_or((text, None), |(text, exact)| (text, Some(exact)));
    let subject: Subject = text.parse().unwrap();
    let subject = exact.map_or(subject.clone(), |exact| subject.compared_with(exact).unwrap());
    Analysis::new(&subject, &arithmetic.into()).unwrap()
}

fn bits(bits: u32) -> Format {
    Format::with_bits(bits).unwrap()
}

fn digits(digits: u32) -> Format {
    Format::with_digits(digits).unwrap()
}

fn first(analysis: &Analysis) -> Int {
    analysis.first(&1.into(), None).unwrap().complete().unwrap().unwrap().n
}

fn list(analysis: &Analysis, from: &Int, to: &Int) -> Vec<Int> {
    let mut wrong = Vec::new();
    let outcome = analysis.for_each(from, to, |n| {
        wrong.push(n);
        ControlFlow::Continue(())
    });
    outcome.unwrap().complete().unwrap();
    wrong
}

fn real(text: &str) -> Real {
    text.parse::<Expr>().unwrap().real().unwrap()
}

/// Checks the list, the count and the first failure of a range against the ascending `wrong`.
#[track_caller]
fn check(analysis: &Analysis, from: &Int, to: &Int, wrong: &[Int], name: &str) {
    assert_eq!(list(analysis, from, to), wrong, "{name} from {from} to {to}");
    assert_eq!(analysis.count(from, to).unwrap().complete().unwrap(), Int::from(wrong.len()), "{name}");
    let first = analysis.first(from, Some(to)).unwrap().complete().unwrap();
    assert_eq!(first.map(|failure| failure.n).as_ref(), wrong.first(), "{name}");
}

#[track_caller]
fn check_directly(analysis: &Analysis, from: &Int, length: i64, name: &str) {
    let wrong: Vec<_> = (0..length).map(|x| from + x).filter(|n| analysis.at(n).unwrap().is_some()).collect();
    check(analysis, from, &(from + length - 1), &wrong, name);
}

#[test]
fn published_failures() {
    let square = "sq(x) = sqrt(x) == floor(sqrt(x)); sq(5*n^2+4) || sq(5*n^2-4)";
    for (text, arithmetic, n) in [
        ("floor(n*phi)", Format::F64.into(), "102334155"),
        ("floor(n/phi)", Format::F64.into(), "267914296"),
        ("(long long)(k*phi*phi)", Format::F64.into(), "39088169"),
        ("floor(n*phi + 1e-6) vs A(n)", Format::F64.into(), "832040"),
        ("floor(log(n)/log(10))", Format::F64.into(), "1000"),
        ("floor(sqrt(n))", Format::F64.into(), "4503599761588224"),
        ("floor(sqrt(n))", Format::F32.into(), "16785407"),
        ("round(phi^n/sqrt(5))", Format::F64.into(), "71"),
        ("round(pow(phi, n)/sqrt(5)) vs F(n)", Format::F32.into(), "32"),
        ("1/n*n == 1", Format::F64.into(), "49"),
        (square, Format::F32.into(), "2889"),
        ("(n*315653) >> 20 vs floor(n*log10(2))", Arithmetic::Exact, "2621"),
        ("phi", Format::D32.into(), "987"),
        ("phi", digits(10).into(), "46368"),
        ("phi", digits(12).into(), "635622"),
        ("phi", Format::D64.into(), "78176338"),
        ("phi", Arithmetic::RoundedConstant(real("1.618"), Format::F64), "233"),
        ("1.618 vs phi", Format::F64.into(), "233"),
    ] {
        assert_eq!(first(&analysis(text, arithmetic)), int(n), "{text}");
    }
    let found = analysis(square, Format::F64).first(&70_000_000.into(), None).unwrap().complete().unwrap();
    assert_eq!(found.unwrap().n, 70_711_162);
}

#[test]
fn narrow_formats_match_an_evaluation_of_every_n() {
    let mut rng = Rng::with_seed(1);
    for (text, positive) in all_formulas() {
        for _ in 0..cases(2) {
            let format = match rng.u32(..6) {
                0 => Format::F16,
                1 | 2 => digits(rng.u32(1..6)),
                _ => bits(rng.u32(3..20)),
            };
            let from =
                if positive { rng.i64(1..300) << rng.u32(..8) } else { rng.i64(-300..300) << rng.u32(..8) };
            check_directly(&analysis(text, format), &from.into(), 250, &format!("{text} in {format}"));
        }
    }
}

#[test]
fn bounds_skip_no_failure_that_a_scan_finds() {
    let mut rng = Rng::with_seed(2);
    for (text, positive) in all_formulas() {
        for _ in 0..cases(1) {
            let format = if rng.u32(..4) == 0 { digits(rng.u32(4..10)) } else { bits(rng.u32(22..40)) };
            let analysis = analysis(text, format);
            let length = if format.radix() == 2 { 150_000 } else { 1500 };
            let from = Int::from(if positive || rng.bool() { 1 } else { -length / 2 });
            let count = analysis.count(&from, &(&from + length)).unwrap().complete().unwrap();
            let verified = analysis.verify_count(&from, &(&from + length), &count).unwrap();
            assert_eq!(verified, Verified::Yes, "{text} in {format} from {from}");
        }
    }
}

#[test]
fn wide_formats_match_an_evaluation_around_their_first_failure() {
    for text in [
        "floor(n/phi)",
        "floor(n*phi*phi) vs B(n)",
        "ceil(n*pi + 1/7)",
        "frac(n*phi) < 1/3",
        "floor(n/3)",
        "floor(n*(1/3) + 1)",
        "floor((n+0.5)/7)",
        "floor(sqrt(n))",
        "floor(n/10^40 + 0.5)",
        "floor(log(n*sqrt(5)+0.5)/log(phi)) vs fibindex(n)",
    ] {
        for format in [Format::F80, Format::F128, Format::D128] {
            let analysis = analysis(text, format);
            let n = first(&analysis);
            check_directly(&analysis, &(&n - 20).max(1.into()), 40, &format!("{text} in {format}"));
        }
    }
}

/// Fractions whose errors cancel, fractions as divisors, slopes that cancel, and floors inside floors.
const REDUCIBLE: &str = "floor(n/3*3) | n/3*3==n | floor(n/10*10) | floor(n*1.1*10) | round(n/7*7) | ceil(n*0.1) \
    | floor(n*0.3+0.5) | floor((n-32)*5/9) | floor(n*1.1-n*0.1) | truncate(-n/12*12) | round(n/255*255) | floor(n/60/60) \
    | floor(n/1.618) | ceil(n/1.8) | floor(n/0.1*2.5) | floor(n*sqrt(2)*sqrt(2)+0.5) | floor(floor(n/3)/7) \
    | floor(floor(n/1000)*phi) | floor(floor(n*1000.5)/3000)";
/// One rounding of these hides another in a way that the bounds do not always follow.
const RELATED: &str = "round(n*phi-n/phi) | floor(floor(n*2.5)*0.2) | floor(floor(floor(n/5)*1.5)/3+0.25)";

/// The formats are wide enough that these searches scan little, and narrow enough that a scan can check them.
#[test]
fn searches_by_classes_scaling_and_parts_match_a_scan() {
    let (mut rng, one) = (Rng::with_seed(6), Int::from(1));
    for text in REDUCIBLE.split(" | ").chain(RELATED.split(" | ")).map(str::trim) {
        for _ in 0..cases(1) {
            let format = bits(rng.u32(18..22));
            let analysis = analysis(text, format);
            let failure = analysis.first(&one, None).unwrap().complete().unwrap();
            let verified = analysis.verify_first(&one, None, failure.as_ref()).unwrap();
            assert_eq!(verified, Verified::Yes, "{text} in {format}");
        }
    }
}

#[test]
fn linear_formulas_reach_their_first_failure_in_wide_formats() {
    for text in REDUCIBLE.split(" | ").map(str::trim) {
        for format in [Format::F64, bits(200), Format::D64] {
            let analysis = analysis(text, format);
            let from = (first(&analysis) - 10).max(1.into());
            check_directly(&analysis, &from, 20, &format!("{text} in {format}"));
        }
    }
}

/// Adding 0 changes no value, but keeps the formula from being recognised as a single product.
#[test]
fn the_search_of_a_formula_agrees_with_that_of_a_product() {
    for alpha in ["phi", "-pi", "1/3", "1/10", "7/5", "e/10^9"] {
        for format in [bits(30), Format::F64, Format::F128, bits(300), digits(9), Format::D64] {
            let constant = real(alpha).decimals(200).unwrap();
            let formula = analysis(&format!("floor(n*({constant}) + 0) vs {alpha}"), format);
            let product = analysis(alpha, format);
            let n = first(&product);
            assert_eq!(first(&formula), n, "{alpha} in {format}");
            let to =
                product.as_study().unwrap().list(&n, &(&n * 1000)).unwrap().take(12).last().unwrap().unwrap();
            assert_eq!(list(&formula, &n, &to), list(&product, &n, &to), "{alpha} in {format}");
        }
    }
    let count = analysis("floor(n*phi + 0)", Format::F64).count(&1.into(), &int("5000000000")).unwrap();
    let expected = analysis("phi", Format::F64).count(&1.into(), &int("5000000000")).unwrap();
    assert_eq!(count.complete().unwrap(), expected.complete().unwrap());
}

/// A formula, its value in hardware, and its exact value.
type Hardware<T> = (&'static str, fn(T) -> T, fn(i128) -> i128);

fn lower(n: i128) -> i128 {
    let root = (5 * n * n).isqrt();
    (n + if n < 0 { -root - 1 } else { root }).div_euclid(2)
}

macro_rules! hardware {
    ($float:ty, $phi:expr) => {{
        let formulas: [Hardware<$float>; 8] = [
            ("floor(n/phi)", |n| (n / $phi).floor(), |n| lower(n) - n),
            ("(long)(n*phi*phi)", |n| (n * $phi * $phi).trunc(), |n| lower(n) + n + i128::from(n < 0)),
            ("floor(fma(n, phi, -1))", |n| n.mul_add($phi, -1.0).floor(), |n| lower(n) - 1),
            ("floor(n/49*49)", |n| (n / 49.0 * 49.0).floor(), |n| n),
            ("ceil(n*0.07*100)", |n| (n * 0.07 * 100.0).ceil(), |n| 7 * n),
            ("floor(n/10 + 0.3)", |n| (n / 10.0 + 0.3).floor(), |n| (n + 3).div_euclid(10)),
            ("floor(sqrt(abs(n)))", |n| n.abs().sqrt().floor(), |n| n.abs().isqrt()),
            (
                "floor((sqrt(8*abs(n)+1)-1)/2)",
                |n| (((8.0 * n.abs() + 1.0).sqrt() - 1.0) / 2.0).floor(),
                |n| ((8 * n.abs() + 1).isqrt() - 1) / 2,
            ),
        ];
        formulas.map(|(text, computed, exact)| {
            (text, move |n: i64| computed(n as $float) as i128 != exact(n.into()))
        })
    }};
}

fn check_hardware(text: &str, format: Format, is_wrong: impl Fn(i64) -> bool, range: RangeInclusive<i64>) {
    let wrong: Vec<Int> = range.clone().filter(|&n| is_wrong(n)).map(Int::from).collect();
    check(&analysis(text, format), &(*range.start()).into(), &(*range.end()).into(), &wrong, text);
}

#[test]
fn hardware_fails_where_we_say() {
    for (text, is_wrong) in hardware!(f32, 1.618_034_f32) {
        for range in [-30_000..=100_000, 16_770_000..=16_790_000, 1 << 40..=(1 << 40) + 3000] {
            check_hardware(text, Format::F32, is_wrong, range);
        }
    }
    for (text, is_wrong) in hardware!(f64, 1.618_033_988_749_895_f64) {
        for middle in [0, 267_914_296, -267_914_296, 1 << 40, 4_503_599_761_588_224, 1 << 53, -1 << 57] {
            check_hardware(text, Format::F64, is_wrong, middle - 4000..=middle + 4000);
        }
    }
}

/// In f64 a block first tries one estimate for both values.
#[test]
fn a_scan_of_f64_misses_no_failure() {
    let mut rng = Rng::with_seed(5);
    for text in [
        "floor(n*log(n))",
        "floor(n*sqrt(n)/1000)",
        "floor(n*(1+sqrt(5))/2 + sin(n))",
        "floor(n*exp(1/n)*0.1)",
    ] {
        for format in [Format::F64, bits(55)] {
            let from = Int::from(rng.i64(1 << 41..1 << 44));
            check_directly(&analysis(text, format), &from, 400, text);
        }
    }
}

#[test]
fn the_steps_of_a_monotonic_formula_are_all_visited() {
    let triangular =
        |n: i64| ((((8.0 * n as f32 + 1.0).sqrt() - 1.0) / 2.0) as i64) != ((8 * n + 1).isqrt() - 1) / 2;
    check_hardware("floor((sqrt(8*n+1)-1)/2)", Format::F32, triangular, 1..=6_000_000);
    let ceiling = |n: i64| (n as f32).sqrt().ceil() as i64 != (n - 1).isqrt() + 1;
    check_hardware("ceil(sqrt(n))", Format::F32, ceiling, 14_000_000..=20_000_000);
    // Here n has 53 bits and 8n + 1 has more. The first odd n that rounds up to a triangular number is wrong.
    let wide = analysis("floor((sqrt(8*n+1)-1)/2)", Format::F64);
    let found = wide.first(&((1i64 << 53) - (1 << 42)).into(), None).unwrap().complete().unwrap();
    assert_eq!(found.unwrap().n, (1i64 << 53) + (1 << 26) - 1);
}

const ROOTS: &str = "floor(sqrt(n)) | ceil(sqrt(n)) | sqrt(n)==floor(sqrt(n)) | floor(sqrt(n))!=ceil(sqrt(n)) \
    | frac(sqrt(n))==0 | fmod(sqrt(3*n+1),1)>0 | floor((sqrt(8*n+1)-1)/2) | ceil((5000-sqrt(n))/-3) \
    | floor(sqrt(n)+n) | floor(f16(sqrt(n))) vs floor(sqrt(n))";

/// Odd and even widths, since the root of an integer first rounds to one in different ways.
#[test]
fn roots_of_integers_are_skipped_only_while_they_are_right() {
    let one = Int::from(1);
    for text in ROOTS.split(" | ").map(str::trim) {
        for format in [bits(19), bits(20), digits(4)] {
            let analysis = analysis(text, format);
            let failure = analysis.first(&one, None).unwrap().complete().unwrap();
            let verified = analysis.verify_first(&one, None, failure.as_ref()).unwrap();
            assert_eq!(verified, Verified::Yes, "{text} in {format}");
        }
    }
    // The root of k² + 1 is k + 1/(2k) less a little, so it first rounds to k at 2^26.
    for text in ["ceil(sqrt(n))", "sqrt(n)==floor(sqrt(n))"] {
        assert_eq!(first(&analysis(text, Format::F64)), (1i64 << 52) + 1, "{text}");
    }
}

#[test]
fn decimal_formats_match_python() {
    for line in include_str!("../reference/precision_decimal.txt").lines() {
        let [text, width, count, n] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let (analysis, from, to) = (analysis(text, digits(width.parse().unwrap())), 1.into(), 20_000.into());
        let first = analysis.first(&from, Some(&to)).unwrap().complete().unwrap();
        assert_eq!(first.map_or(Int::ZERO, |failure| failure.n), int(n), "{line}");
        // Each failure of a formula in a decimal format is evaluated in real numbers.
        if analysis.as_study().is_some() || int(count) < 3000 {
            assert_eq!(analysis.count(&from, &to).unwrap().complete().unwrap(), int(count), "{line}");
        }
    }
}

#[test]
fn negative_n_of_a_product_match_an_evaluation() {
    for alpha in ["phi", "-1/3", "5/8"] {
        for arithmetic in
            [bits(7).into(), digits(2).into(), Arithmetic::Decimals(2), Arithmetic::Constant(real("e/2"))]
        {
            check_directly(&analysis(alpha, arithmetic), &(-400).into(), 700, alpha);
        }
    }
}

#[test]
fn overflow_and_undefined_steps_follow_ieee() {
    let computed = |text, n: i64| analysis(text, Format::F16).failure(&n.into()).unwrap().computed;
    assert_eq!(computed("n*n", 300), Computed::Infinity);
    assert_eq!(computed("n*n - n*n", 300), Computed::NotANumber);
    assert_eq!(computed("floor(-1/(n+0.25-n))", 2048), Computed::NegativeInfinity);
    assert_eq!(computed("floor(10^4*9/(n*n)) + 0*n vs 1+0*n", 300), Computed::NotANumber);
    assert_eq!(computed("ceil(9/(n*n))", 300), Computed::Finite(0.into()));
    assert_eq!(first(&analysis("if(n == 1, 0, floor(1/log(n)) - floor(1/log(n))) + n", Format::F16)), 2049);
}

#[test]
fn a_search_that_stops_says_how_far_it_came() {
    let analysis = analysis("floor(sin(n)) + floor(n/phi)", Format::F32);
    let context = Context::new().with_timeout(Duration::from_millis(100));
    let outcome = context.run(|| analysis.count(&1.into(), &int("1000000000000000"))).unwrap();
    let stopped = outcome.stopped.unwrap();
    assert_eq!(stopped.cause.kind(), ErrorKind::Limit);
    assert_eq!(analysis.count(&1.into(), &stopped.checked_to).unwrap().complete().unwrap(), outcome.value);
}

#[test]
fn bad_formulas_are_refused_with_their_cause() {
    for (text, cause) in [
        ("n*phi", "not an integer"),
        ("floor(1/(n-5))", "n = 5"),
        ("floor(n*pii)", "unknown name"),
        ("floor(n*k)", "unknown name"),
        ("sum(k=1, n, k)", "a loop"),
        ("f(n) = if(n, f(n-1), 0); f(n)", "calls itself"),
        ("fma(n, 2)", "three arguments"),
    ] {
        let search = || Analysis::new(&text.parse()?, &Format::F64.into())?.first(&1.into(), None);
        let error = search().unwrap_err();
        assert!(error.message().contains(cause), "{text}: {error}");
    }
}

#[test]
fn needed_is_the_least_precision_for_a_formula() {
    for text in ["floor(n/phi)", "floor(sqrt(n))", "floor(n*0.1*3 + 0.01)"] {
        let (subject, to): (Subject, Int) = (text.parse().unwrap(), 5000.into());
        let mut needed = subject.needed(&to).unwrap();
        let is_right = |format| first(&analysis(text, format)) > to;
        assert_eq!((2..).find(|&width| is_right(bits(width))), Some(needed.bits.precision), "{text}");
        assert_eq!(needed.verify(&subject, &to).unwrap(), Verified::Yes);
        needed.bits.precision -= 1;
        assert_eq!(needed.verify(&subject, &to).unwrap(), Verified::No);
    }
}

#[test]
fn the_shortest_constant_may_be_rounded_up() {
    let constant = |alpha, to| precision::needed(&real(alpha), &int(to)).unwrap().constant.unwrap().value;
    assert_eq!(constant("1/3", "4294967295"), "0.3333333334".parse::<Rational>().unwrap());
    assert_eq!(constant("-1/3", "100"), "-0.333".parse::<Rational>().unwrap());
    assert_eq!(constant("phi", "232"), "1.618".parse::<Rational>().unwrap());
}

#[test]
fn shifts_match_a_search_of_every_multiplier() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..cases(150) {
        let text = match rng.bool() {
            true => format!("{}/{}", rng.i64(-40..40), rng.i64(1..30)),
            false => format!("{}*sqrt({})/9", rng.i64(-9..9), rng.i64(2..30)),
        };
        let from = rng.i64(-40..40);
        let (alpha, to) = (real(&text), from + rng.i64(0..60));
        let floors: Vec<_> =
            (from..=to).map(|n| (n, alpha.floor_times(&n.into()).unwrap().to_i64().unwrap())).collect();
        let expected = (0..18u64).find_map(|shift| {
            let near = alpha.floor_times(&(1i64 << shift).into()).unwrap().to_i64().unwrap();
            let m =
                (near - 40..near + 40).find(|m| floors.iter().all(|&(n, floor)| (n * m) >> shift == floor));
            Some((Int::from(m?), shift))
        });
        let (from, to) = (Int::from(from), Int::from(to));
        let found = precision::shift(&alpha, &from, &to).unwrap();
        assert!(precision::verify_shift(&alpha, &from, &to, found.as_ref()).unwrap());
        if from != 0 || to != 0 {
            assert_eq!(found.map(|found| (found.multiplier, found.shift)), expected, "{text} {from} {to}");
        }
    }
    for (alpha, to, multiplier, shift, c) in [
        ("log10(2)", "1650", "78913", 18, "((uint32_t)n * 78913u) >> 18"),
        ("1/10", "4294967295", "3435973837", 35, "((uint64_t)n * 3435973837u) >> 35"),
        ("1/7", "4294967295", "4908534053", 35, "((unsigned __int128)n * 4908534053u) >> 35"),
    ] {
        let found = precision::shift(&real(alpha), &1.into(), &int(to)).unwrap().unwrap();
        assert_eq!(
            (found.c_expression().unwrap(), found.multiplier, found.shift),
            (c.into(), int(multiplier), shift)
        );
    }
}

#[test]
fn checks_reject_wrong_answers() {
    let (one, to) = (Int::from(1), Int::from(100_000));
    for text in ["phi", "floor(n/phi)", "floor(n*log(n))"] {
        let analysis = analysis(text, Format::F32);
        let wrong = list(&analysis, &one, &to);
        let verify = |n: Option<&Int>| {
            analysis.verify_first(&one, Some(&to), n.map(|n| analysis.failure(n).unwrap()).as_ref()).unwrap()
        };
        assert_eq!(
            [wrong.first(), wrong.get(1), None].map(verify),
            [Verified::Yes, Verified::No, Verified::No]
        );
        assert_eq!(analysis.verify_first(&one, None, None).unwrap(), Verified::No);
        assert_eq!(analysis.verify_count(&one, &to, &(wrong.len() + 1).into()).unwrap(), Verified::No);
    }
    let wide = analysis("floor(n/phi)", Format::F128);
    let failure = wide.failure(&first(&wide)).unwrap();
    assert_eq!(wide.verify_first(&one, None, Some(&failure)).unwrap(), Verified::Partly);

    let tenth = real("1/10");
    let found = precision::shift(&tenth, &one, &to).unwrap().unwrap();
    for (factor, offset, more) in [(1, 1, 0), (2, 0, 1)] {
        let mut wrong = found.clone();
        (wrong.multiplier, wrong.shift) = (&found.multiplier * factor + offset, found.shift + more);
        assert!(!precision::verify_shift(&tenth, &one, &to, Some(&wrong)).unwrap());
    }
    assert!(!precision::verify_shift(&tenth, &one, &to, None).unwrap());

    let mut binet = precision::binet(Format::D64).unwrap();
    assert!(binet.verify(Format::D64).unwrap());
    assert_eq!(binet.failure.n, first(&analysis("round(phi^n/sqrt(5))", Format::D64)));
    binet.power.value = binet.power.value.try_add(&1.into()).unwrap();
    assert!(!binet.verify(Format::D64).unwrap());
}

#[cfg(feature = "gmp")]
#[test]
fn mpfr_rounds_as_we_do() {
    use rug::{Float, Integer};

    fn phi(p: u32) -> Float {
        Float::with_val(p, (Float::with_val(p + 200, 5).sqrt() + 1u32) / 2u32)
    }
    // An operation of rug on an owned `Float` rounds correctly, to the precision of that operand.
    type Model = fn(Float, u32) -> Float;
    let formulas: [(&str, Model); 5] = [
        ("floor(n/phi)", |n, p| n / phi(p)),
        ("floor(sqrt(n)*phi)", |n, p| n.sqrt() * phi(p)),
        ("floor(n*log(n))", |n, _| n.clone().ln() * n),
        ("floor(n*sin(n))", |n, _| n.clone().sin() * n),
        ("floor(log(n*sqrt(5)+0.5)/log(phi))", |n, p| {
            (n * Float::with_val(p, 5).sqrt() + 0.5f64).ln() / phi(p).ln()
        }),
    ];
    let mut rng = Rng::with_seed(4);
    for (text, formula) in formulas {
        for p in [11, 24, 30, 53, 64, 113] {
            let analysis = analysis(text, bits(p));
            let is_scanned = text.starts_with("floor(n*") || text.contains("sqrt(n)");
            let middle = if is_scanned { Int::from(rng.u128(..) >> (132 - p)) } else { first(&analysis) };
            let from = (middle - 30).max(1.into());
            let floor = |n: &Int, p| {
                let n = Float::with_val(p, n.to_string().parse::<Integer>().unwrap());
                int(&formula(n, p).floor().to_integer().unwrap().to_string())
            };
            let wrong: Vec<_> = (0..60).map(|x| &from + x).filter(|n| floor(n, p) != floor(n, 600)).collect();
            check(&analysis, &from, &(&from + 59), &wrong, text);
            for n in wrong {
                assert_eq!(
                    analysis.failure(&n).unwrap().computed,
                    Computed::Finite(floor(&n, p)),
                    "{text} {p} {n}"
                );
            }
        }
    }
}
