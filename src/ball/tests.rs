//! Spare digits hide a wrong error bound from the public tests, so these use wide balls and few digits.

use fastrand::Rng;

use super::{Ball, Constant, Magnitude};
use crate::testing::cases;
use crate::{Int, Rational};

fn point(mid: &Int, exponent: i64) -> Rational {
    Rational::from(mid) * Rational::from(10).pow(exponent).unwrap()
}

/// The ends of the ball, with the radius rounded to 12 digits: up, or else down.
fn ends(ball: &Ball, outward: bool) -> [Rational; 2] {
    let unit = if ball.radius.is_zero() { 0 } else { ball.radius.exponent() - 12 };
    let radius = ball.radius.shift(-unit).ceil();
    let radius = point(&if outward || radius.is_zero() { radius } else { radius - 2 }, unit);
    let mid = point(&ball.mid, ball.exponent);
    [&mid - &radius, mid + radius]
}

#[track_caller]
fn assert_holds(ball: &Ball, value: &Rational) {
    let [low, high] = ends(ball, true);
    assert!(low <= *value && *value <= high, "{value} is outside {ball:?}");
}

#[track_caller]
fn assert_holds_ball(ball: &Ball, fine: &Ball) {
    assert_holds(ball, &point(&fine.mid, fine.exponent));
}

fn random_ball(rng: &mut Rng) -> Ball {
    let size = 10i64.pow(rng.u32(..14));
    let widest = size / 10i64.pow(rng.u32(..14));
    let (radius, exponent) = (rng.i64(0..=widest), rng.i64(-20..20));
    Ball::point(rng.i64(-size..=size).into(), exponent).widened(Magnitude::new(radius as f64).shift(exponent))
}

/// A point with `length` digits that is about 10^`top` in size.
fn random_point(rng: &mut Rng, length: usize, top: i64) -> Ball {
    let digits: Vec<u8> = (0..length).map(|i| rng.u8(if i == 0 { b'1' } else { b'0' }..=b'9')).collect();
    Ball::point(Int::from_digits(&digits) * if rng.bool() { 1 } else { -1 }, top - length as i64)
}

#[test]
fn magnitudes_bound_their_integers() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..cases(300) {
        let length = rng.usize(1..900);
        let random = random_point(&mut rng, length, 0).mid.abs();
        for n in [random, Int::power_of_ten(length as u64), Int::power_of_ten(length as u64) - 1] {
            let [below, above] = [Magnitude::below(&n), Magnitude::above(&n)].map(|m| m.shift(20).ceil());
            assert!(below < n.shift_decimal(20) && n.shift_decimal(20) < above, "{n}");
            assert!(above - below < n.shift_decimal(13));
        }
    }
}

#[test]
fn arithmetic_holds_the_results_at_the_corners() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..cases(1500) {
        let (x, y, digits) = (random_ball(&mut rng), random_ball(&mut rng), rng.i64(1..16));
        for a in &ends(&x, false) {
            assert_holds(&x.trimmed(digits), a);
            for b in &ends(&y, false) {
                assert_holds(&x.add(&y, digits), &(a + b));
                assert_holds(&x.sub(&y, digits), &(a - b));
                assert_holds(&x.mul(&y, digits), &(a * b));
                if let Some(quotient) = x.div(&y, digits) {
                    assert_holds(&quotient, &(a / b));
                }
            }
        }
    }
}

#[test]
fn powers_and_roots_hold_the_results_at_the_ends() {
    let (mut rng, mut roots) = (Rng::with_seed(2), 0);
    for _ in 0..cases(1500) {
        let (x, k, digits) = (random_ball(&mut rng), rng.u64(2..9), rng.i64(3..50));
        let [low, high] = ends(&x, false);
        let power = |value: &Rational| value.pow(k as i64).unwrap();
        if let Some(ball) = x.pow(k, digits) {
            assert_holds(&ball, &power(&low));
            assert_holds(&ball, &power(&high));
        }
        if let Some(ball) = x.root(k, digits) {
            let [under, over] = ends(&ball, true);
            assert!(ball.sign().is_none() || power(&under) <= low, "{x:?} {k} {ball:?}");
            assert!(high <= power(&over), "{x:?} {k} {ball:?}");
            roots += 1;
        }
    }
    assert!(roots > 400);
}

#[test]
fn a_floor_is_certain_only_with_no_integer_in_the_ball() {
    for mid in -300..300 {
        for radius in 0..9 {
            // The extra half keeps the ends clear of the rounding of the radius.
            let ball = Ball::point(mid.into(), -2).widened(Magnitude::new((radius as f64 + 0.5) / 100.0));
            let inside = (mid - radius..=mid + radius).any(|x: i64| x % 100 == 0);
            assert_eq!(ball.floor(), Some(((mid + radius).div_euclid(100).into(), inside)));
            let [lower, upper] = ball.integer_bounds().unwrap();
            assert!(lower * 100 < mid - radius && upper * 100 > mid + radius);
        }
        assert_eq!(Ball::point(mid.into(), -2).floor(), Some((mid.div_euclid(100).into(), mid % 100 == 0)));
    }
}

#[test]
fn constants_at_every_low_precision_hold_the_finer_ball() {
    for constant in [Constant::Pi, Constant::E, Constant::EulerGamma, Constant::Ln2, Constant::Ln10] {
        let fine = constant.compute(3000).unwrap();
        assert!(fine.has_digits(2990), "{constant:?}");
        for digits in (3..120).chain((120..2900).step_by(197)) {
            assert_holds_ball(&constant.compute(digits).unwrap(), &fine);
        }
    }
    assert_holds_ball(&Ball::exact(2).ln(900).unwrap(), &Constant::Ln2.compute(1000).unwrap());
    assert_holds_ball(&Ball::exact(10).ln(900).unwrap(), &Constant::Ln10.compute(1000).unwrap());
}

type Function = fn(&Ball, i64) -> Option<Ball>;

const FUNCTIONS: [Function; 5] = [
    Ball::exp,
    Ball::ln,
    Ball::atan,
    |x, digits| x.sin_cos(digits).map(|[sin, _]| sin),
    |x, digits| x.sin_cos(digits).map(|[_, cos]| cos),
];

#[test]
fn functions_of_wide_balls_hold_the_values_at_the_ends() {
    let (mut rng, mut compared) = (Rng::with_seed(3), 0);
    for _ in 0..cases(400) {
        let (length, top, digits) = (rng.usize(1..30), rng.i64(-12..3), rng.i64(3..40));
        let (mid, error) = (random_point(&mut rng, length, top), top - rng.i64(1..30));
        let x = mid.clone().widened(Magnitude::power_of_ten(error));
        for function in FUNCTIONS {
            let Some(ball) = function(&x, digits) else { continue };
            for side in [-1, 1] {
                let end = mid.add(&Ball::point(side.into(), error), 100);
                assert_holds_ball(&ball, &function(&end, 100).unwrap());
                compared += 1;
            }
        }
    }
    assert!(compared > 2500);
}

/// Fixed point and binary splitting are separate routes, and each precision here takes other branches of them.
#[test]
fn functions_agree_between_precisions_and_keep_their_digits() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..cases(40) {
        let length = [1, 20, 40, 300, 1500][rng.usize(..5)];
        let top = [-700, -90, -9, -1, 0, 0, 1, 1, 3][rng.usize(..9)];
        let x = random_point(&mut rng, length, top);
        for function in FUNCTIONS {
            let Some(fine) = function(&x, 2400) else { continue };
            for digits in [rng.i64(10..110), rng.i64(110..200), rng.i64(200..500), rng.i64(500..2000)] {
                let ball = function(&x, digits).unwrap();
                // A short series of a tiny argument may be exact to more digits than either was asked for.
                let ([low, high], [fine_low, fine_high]) = (ends(&ball, true), ends(&fine, true));
                assert!(low <= fine_high && fine_low <= high, "{x:?} at {digits}");
                assert!(ball.has_digits(digits - 8), "{x:?} at {digits} gives {:?}", ball.radius);
            }
        }
    }
}

#[test]
fn shifts_are_floors_in_either_radix() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..200 {
        let digits: Vec<u8> = (0..rng.usize(1..7000)).map(|_| b"0009"[rng.usize(..4)]).collect();
        let n = Int::from_digits(&digits) * rng.i64(-2..3);
        let n = if rng.bool() { n } else { n.for_short_steps() };
        let places = rng.u64(..7000);
        let power = Int::from(10).power(places);
        assert_eq!(n.shift_decimal(places as i64), &n * &power);
        assert_eq!(n.shift_decimal(-(places as i64)), n.floor_div(&power));
    }
}
