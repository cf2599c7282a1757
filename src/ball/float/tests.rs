//! Each `FloatBall` must hold the exact value, which rationals and long balls give.

use fastrand::Rng;

use super::{FloatBall, two_to};
use crate::ball::{Ball, Constant};
use crate::testing::cases;
use crate::{Int, Rational};

fn exact(x: f64) -> Rational {
    x.try_into().unwrap()
}

fn ends(x: FloatBall) -> [Rational; 2] {
    [-x.radius, x.radius].map(|offset| exact(x.hi) + exact(x.lo) + exact(offset))
}

#[track_caller]
fn assert_holds(x: FloatBall, value: &Rational) {
    if x.radius.is_finite() {
        let [low, high] = ends(x);
        assert!(low <= *value && *value <= high, "{} is outside {x:?}", value.to_f64());
    }
}

fn ball(x: &Rational) -> Ball {
    Ball::exact(x.numerator().clone()).div(&Ball::exact(x.denominator().clone()), 170).unwrap()
}

fn midpoint(x: &Ball) -> Rational {
    Rational::from(&x.mid) * Rational::from(10).pow(x.exponent).unwrap()
}

/// Small integers and short fractions make exact cases and ties. Others have a low part, and some a radius.
fn random(rng: &mut Rng, exponents: std::ops::Range<i64>) -> FloatBall {
    let hi = (rng.f64() * 2.0 - 1.0) * two_to(rng.i64(exponents));
    match rng.u32(..6) {
        0 => rng.i64(-9..10).into(),
        1 => (rng.i64(-300..300) as f64 / 256.0).into(),
        2 => hi.into(),
        3 => FloatBall::new(hi, hi * rng.f64() * two_to(-53), hi.abs() * two_to(-rng.i64(0..100))),
        _ => FloatBall::new(hi, hi * rng.f64() * two_to(-rng.i64(52..60)), 0.0),
    }
}

#[test]
fn arithmetic_holds_the_results_at_the_corners() {
    let mut rng = Rng::with_seed(1);
    for round in 0..cases(3000) {
        let range = if round % 8 == 0 { -420..400 } else { -3..3 };
        let (x, y) = (random(&mut rng, range.clone()), random(&mut rng, range));
        for a in &ends(x) {
            for b in &ends(y) {
                assert_holds(x + y, &(a + b));
                assert_holds(x - y, &(a - b));
                assert_holds(x * y, &(a * b));
                assert_holds(x.min(y), a.min(b));
                assert_holds(x.max(y), a.max(b));
                match a.try_div(b) {
                    Ok(quotient) => assert_holds(x / y, &quotient),
                    Err(_) => assert!((x / y).radius.is_infinite()),
                }
            }
            if x.sqrt().radius.is_finite() {
                let [low, high] = ends(x.sqrt());
                assert!(&low * &low <= *a && *a <= &high * &high, "{x:?}");
            }
        }
    }
}

#[test]
fn an_answer_is_that_of_both_ends() {
    let (mut rng, mut answered) = (Rng::with_seed(2), 0);
    for _ in 0..cases(5000) {
        let whole = FloatBall::from(rng.i64(..) >> rng.u32(..64));
        let x = whole + random(&mut rng, -70..1);
        for end in ends(x) {
            assert!(x.floor().is_none_or(|n| end.floor() == n), "{x:?}");
            assert!(x.ceil().is_none_or(|n| -(-&end).floor() == n), "{x:?}");
            assert!(x.truncate().is_none_or(|n| end.numerator() / end.denominator() == n), "{x:?}");
            assert!(x.to_f64().is_none_or(|rounded| end.to_f64() == rounded), "{x:?}");
        }
        answered += usize::from(x.floor().is_some() && x.to_f64().is_some());
    }
    assert!(answered > 4000);
}

#[test]
fn integers_and_exact_results_have_no_radius() {
    for n in [0, -1, (1 << 53) + 1, i64::MIN.into(), i64::MAX.into(), (1 << 100) + 1, -(1 << 90) - 7] {
        assert_eq!(
            ends(FloatBall::from_i128(n)).map(|end| (end + exact(0.5)).floor()),
            [n, n].map(Int::from)
        );
    }
    let [one, three, six] = [1, 3, 6].map(FloatBall::from);
    assert_eq!((six / three).floor(), Some(2));
    for root in [7, 94_906_267, 3_037_000_499] {
        let floors = [-1, 0, 1].map(|offset| FloatBall::from(root * root + offset).sqrt().floor());
        assert_eq!(floors, [root - 1, root, root].map(Some));
    }
    assert_eq!(FloatBall::from(-27).root(3).floor(), Some(-3));
    assert_eq!(FloatBall::from(1024).log2().floor(), Some(10));
    assert_eq!([one.ln(), FloatBall::ZERO.sin(), FloatBall::ZERO.atan()].map(FloatBall::floor), [Some(0); 3]);
    assert_eq!([FloatBall::ZERO.exp(), FloatBall::ZERO.cos()].map(FloatBall::floor), [Some(1); 2]);
    assert_eq!((one / three * three).floor(), None);
    for doubtful in [(-one).sqrt(), FloatBall::ZERO.ln(), three.asin(), FloatBall::UNKNOWN * FloatBall::ZERO]
    {
        assert_eq!(doubtful.sign(), None);
    }
}

#[test]
fn constants_hold_the_long_balls() {
    for (short, long) in [
        (FloatBall::PI, Constant::Pi),
        (FloatBall::E, Constant::E),
        (FloatBall::EULER_GAMMA, Constant::EulerGamma),
        (FloatBall::LN_2, Constant::Ln2),
        (FloatBall::LN_10, Constant::Ln10),
    ] {
        let long = long.compute(60).unwrap();
        assert_holds(short, &midpoint(&long));
        assert_holds(long.to_float(), &midpoint(&long));
        assert!(long.to_float().radius < 1e-28);
    }
}

#[test]
fn functions_hold_the_long_balls_and_are_narrow() {
    type Pair = (fn(FloatBall) -> FloatBall, fn(&Ball) -> Option<Ball>);
    let pairs: [Pair; 5] = [
        (FloatBall::exp, |x| x.exp(60)),
        (FloatBall::ln, |x| x.ln(60)),
        (FloatBall::sin, |x| x.sin_cos(60).map(|[sin, _]| sin)),
        (FloatBall::cos, |x| x.sin_cos(60).map(|[_, cos]| cos)),
        (FloatBall::atan, |x| x.atan(60)),
    ];
    let (mut rng, mut compared) = (Rng::with_seed(3), 0);
    for round in 0..cases(1500) {
        let x = random(&mut rng, if round % 4 == 0 { -60..25 } else { -3..4 });
        for (short, long) in pairs {
            let value = short(x);
            if value.radius.is_infinite() || value.hi == 0.0 && value.radius < 1e-100 {
                continue;
            }
            assert!(
                x.radius > 0.0 || value.radius <= two_to(-64) * value.hi.abs().max(1e-2),
                "{x:?} {value:?}"
            );
            assert_holds(value, &midpoint(&long(&ball(&ends(x)[round % 2])).unwrap()));
            compared += 1;
        }
    }
    assert!(compared > 6000);
}

#[test]
fn derived_functions_undo_each_other() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..cases(500) {
        let (x, one) = (FloatBall::from(rng.f64() * 1.9 - 0.95), FloatBall::ONE);
        let y = x + one;
        let same = [
            (x.asin().sin(), x),
            (x.acos().cos(), x),
            (x.atan().tan(), x),
            (x.cosh() + x.sinh(), x.exp()),
            (x.tanh() * x.cosh(), x.sinh()),
            (FloatBall::from(10).pow(y.log10()), y),
            (FloatBall::from(2).pow(y.log2()), y),
            (y.root(5).powi(-5), one / y),
        ];
        for (left, right) in same {
            assert!((left - right).upper() < 1e-16 && left.compare(right).is_none_or(|order| order.is_eq()));
        }
    }
}
