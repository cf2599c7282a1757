//! The elementary functions against MPFR, and the float models at widths that no hardware has.

use fastrand::Rng;
use rug::float::{Constant, Round};
use rug::ops::Pow;
use rug::{Float, Integer};
use zeckon::Int;
use zeckon::expr::Expr;
use zeckon::precision::{self, Computed, Format, Study};
use zeckon::real::Real;

use crate::common::cases;

/// So much wider than any format below that a second rounding changes nothing.
const WIDE: u32 = 10_000;

fn sqrt(x: u32) -> Float {
    Float::with_val(WIDE, x).sqrt()
}

fn alphas() -> [(&'static str, Float); 5] {
    let pi = Float::with_val(WIDE, Constant::Pi);
    [
        ("phi", (sqrt(5) + 1) / 2),
        ("-sqrt(2)", -sqrt(2)),
        ("1/(1000*pi)", (pi.clone() * 1000u32).recip()),
        ("pi", pi),
        ("11/8", Float::with_val(WIDE, 1.375)),
    ]
}

fn floor(x: &Float) -> Int {
    x.to_integer_round(Round::Down).unwrap().0.into()
}

/// The true and the computed value, if they differ.
fn failure(alpha: &Float, bits: u32, n: &Int) -> Option<(Int, Computed)> {
    let n = Integer::from(n);
    let exact = floor(&Float::with_val(WIDE, alpha * &n));
    let computed = floor(&(Float::with_val(bits, alpha) * Float::with_val(bits, &n)));
    (exact != computed).then_some((exact, Computed::Finite(computed)))
}

#[test]
fn failures_are_those_of_mpfr() {
    for (text, alpha) in alphas() {
        let real = text.parse::<Expr>().unwrap().real().unwrap();
        let widths = [2, 3, 17, 31, 65, 200, 1024].map(|bits| Format::with_bits(bits).unwrap());
        for format in [Format::F32, Format::F64, Format::F80, Format::F128].into_iter().chain(widths) {
            let (study, bits) = (Study::new(&real, &format.into()).unwrap(), format.bits());
            let first = study.first(&1.into()).unwrap().unwrap();
            assert_eq!(
                failure(&alpha, bits, &first.n),
                Some((first.exact, first.computed)),
                "{text} {format}"
            );

            // About the first failure, then where the product loses its fraction and where n is rounded.
            let powers = [bits.saturating_sub(5), bits - 1, bits, bits + 3];
            for middle in
                powers.map(|power| Int::from(Integer::from(1) << power)).into_iter().chain([first.n])
            {
                let from = (middle - 200).max(1.into());
                let to = &from + 399;
                let wrong: Vec<_> =
                    (0..400).map(|i| &from + i).filter(|n| failure(&alpha, bits, n).is_some()).collect();
                assert_eq!(
                    study.list(&from, &to).unwrap().map(Result::unwrap).collect::<Vec<_>>(),
                    wrong,
                    "{text} {format}"
                );
                assert_eq!(study.count(&from, &to).unwrap(), Int::from(wrong.len()), "{text} {format}");
            }
        }
    }
}

#[test]
fn binet_fails_where_it_does_in_mpfr() {
    for bits in (2..130).chain([256, 1024]) {
        let (phi, sqrt5) = (Float::with_val(bits, (sqrt(5) + 1) / 2), Float::with_val(bits, sqrt(5)));
        let formula = |n: u32| Int::from((phi.clone().pow(n) / &sqrt5).round().to_integer().unwrap());
        let n = (0..).find(|&n| formula(n) != Int::from(Integer::from(Integer::fibonacci(n)))).unwrap();
        let failure = precision::binet(Format::with_bits(bits).unwrap()).unwrap().failure;
        assert_eq!((failure.n, failure.computed), (n.into(), Computed::Finite(formula(n))), "{bits} bits");
    }
}

type Ours = fn(&Real) -> zeckon::Result<Real>;
type Theirs = fn(Float) -> Float;

/// Each function, and its inverse.
const FUNCTIONS: [(&str, Ours, Theirs, Theirs); 16] = [
    ("exp", Real::exp, Float::exp, Float::ln),
    ("ln", Real::ln, Float::ln, Float::exp),
    ("log2", Real::log2, Float::log2, Float::exp2),
    ("log10", Real::log10, Float::log10, Float::exp10),
    ("sin", Real::sin, Float::sin, Float::asin),
    ("cos", Real::cos, Float::cos, Float::acos),
    ("tan", Real::tan, Float::tan, Float::atan),
    ("asin", Real::asin, Float::asin, Float::sin),
    ("acos", Real::acos, Float::acos, Float::cos),
    ("atan", Real::atan, Float::atan, Float::tan),
    ("sinh", Real::sinh, Float::sinh, Float::asinh),
    ("cosh", Real::cosh, Float::cosh, Float::acosh),
    ("tanh", Real::tanh, Float::tanh, Float::atanh),
    ("asinh", Real::asinh, Float::asinh, Float::sinh),
    ("acosh", Real::acosh, Float::acosh, Float::cosh),
    ("atanh", Real::atanh, Float::atanh, Float::tanh),
];

fn real(x: &Float) -> Real {
    let (significand, exponent) = x.to_integer_exp().unwrap();
    Real::from(Int::from(significand)).try_mul(&Real::from(2).pow(&exponent.into()).unwrap()).unwrap()
}

/// Compares ⌊f(x)·2ᵏ⌋, or the fact that x is outside the domain. MPFR works with 3·`bits` + 1000 bits.
#[track_caller]
fn assert_same_floor((name, ours, theirs, _): (&str, Ours, Theirs, Theirs), x: &Float, k: i32, bits: u32) {
    let expected = theirs(Float::with_val(3 * bits + 1000, x)) << k;
    let found = ours(&real(x)).and_then(|y| y.floor_scaled(k.into()));
    assert_eq!(found.ok(), expected.is_finite().then(|| floor(&expected)), "{name}({x}) at 2^{k}");
}

#[test]
fn functions_have_the_digits_of_mpfr() {
    let mut rng = Rng::with_seed(1);
    for function in FUNCTIONS {
        for bits in [40, 60, 100, 350, 700, 3000, 40_000] {
            for _ in 0..cases(if bits < 1000 { 20 } else { 2 }) {
                let scale = if rng.bool() { rng.i32(-2..2) } else { rng.i32(-120..8) };
                let x = Float::with_val(rng.u32(53..bits + 54), rng.f64() * 4.0 - 1.5).cbrt() << scale;
                assert_same_floor(function, &x, bits as i32, bits);
            }
        }
    }
}

/// Each argument is next to the one where f(x)·2ᵏ is an integer, on either side, so about `bits` bits cancel.
#[test]
fn hard_cases_next_to_integers_have_the_floor_of_mpfr() {
    let mut rng = Rng::with_seed(2);
    for function @ (_, _, _, inverse) in FUNCTIONS {
        for bits in [53, 64, 70, 106, 130, 300, 1000, 5000] {
            for _ in 0..cases(4) {
                let k = rng.i32(3..30);
                let value = Float::with_val(2 * bits, rng.i64(-(1 << k)..2 << k) | 1) >> k;
                let root = inverse(value);
                for round in [Round::Down, Round::Up].into_iter().filter(|_| root.is_finite()) {
                    assert_same_floor(function, &Float::with_val_round(bits, &root, round).0, k, bits);
                }
            }
        }
    }
}

#[test]
fn constants_and_powers_have_the_digits_of_mpfr() {
    for bits in [50, 600, 5000, 100_000] {
        let float = |n: u32| Float::with_val(bits + 200, n);
        let constant = |constant| Float::with_val(bits + 200, constant);
        for (ours, theirs) in [
            (Real::pi(), constant(Constant::Pi)),
            (Real::e(), float(1).exp()),
            (Real::euler_gamma(), constant(Constant::Euler)),
            (Real::from(2).ln().unwrap(), constant(Constant::Log2)),
            (Real::from(10).ln().unwrap(), float(10).ln()),
            (Real::from(3).pow_real(&Real::pi()).unwrap(), float(3).pow(constant(Constant::Pi))),
            (Real::from(Int::from(1) << 5000).sin().unwrap(), (float(1) << 5000u32).sin()),
        ] {
            assert_eq!(
                ours.floor_scaled(bits.into()).unwrap(),
                floor(&(theirs << bits)),
                "{ours} to {bits} bits"
            );
        }
    }
}
