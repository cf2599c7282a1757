//! The elementary functions, and the questions that a `Real` answers.

use std::cmp::Ordering;

use fastrand::Rng;
use zeckon::limits::MaxDigits;
use zeckon::real::Real;
use zeckon::{Context, ErrorKind, Int, Rational};

use super::{real, ten_to};
use crate::common::{cases, int};

/// The digits are those of PARI/GP at a precision of 1500 digits.
#[test]
fn values_match_an_outside_source() {
    for (text, digits) in [
        ("log(10)", "2.3025850929940456840179914546843642076011"),
        ("log(1+sqrt(2))", "0.8813735870195430252326093249797923090281"),
        ("log(1+10^-30)*10^30", "0.9999999999999999999999999999995000000000"),
        ("log2(3)", "1.5849625007211561814537389439478165087598"),
        ("log10(2)", "0.3010299956639811952137388947244930267681"),
        ("exp(sqrt(2))", "4.1132503787829275171735818151403045024016"),
        ("exp(-10^6)*10^434295", "3.2968314780885585789689079691077242085614"),
        ("exp(10^6)/10^434294", "3.0332153968020875450864021414181143270839"),
        ("sin(1)", "0.8414709848078965066525023216302989996225"),
        ("sin(10^1000)", "0.6533597982103698569480994680397685742659"),
        ("sin(355)", "-0.0000301443533594884492143302800086500995"),
        ("cos(10^22/7)", "-0.3617451177775140611999737354521728877526"),
        ("cos(-3)", "-0.9899924966004454572715727947312613023936"),
        ("tan(11)", "-225.9508464541951420257954832034531539516575"),
        ("asin(-1/3)", "-0.3398369094541219370963925133917640663882"),
        ("acos(1-10^-20)*10^10", "1.4142135623730950488028672355116756577770"),
        ("acos(-9/10)", "2.6905658417935308059179987474851510579937"),
        ("atan(10^30)", "1.5707963267948966192313216916387514420985"),
        ("atan(-7/5)", "-0.9505468408120751478947891354638191750476"),
        ("sinh(10^-25)*10^25", "1.0000000000000000000000000000000000000000"),
        ("cosh(5)", "74.2099485247878444441061080444877140238682"),
        ("tanh(-1/2)", "-0.4621171572600097585023184836436725487302"),
        ("asinh(-10^20)", "-46.7448490404408589897770612151454607200975"),
        ("acosh(phi)", "1.0612750619050356520330189162135734858067"),
        ("atanh(1/3)", "0.3465735902799726547086160607290882840377"),
        ("pi^e", "22.4591577183610454734271522045437350275893"),
        ("2^sqrt(2)", "2.6651441426902251886502972498731398482742"),
        ("2^(1/10^12)", "1.0000000000006931471805601855359241912776"),
        ("Euler", "0.5772156649015328606065120900824024310421"),
        ("log(F(10^5))", "48120.3777870041276995885909627702292196986706"),
    ] {
        assert_eq!(real(text).decimals(40).unwrap().to_string(), digits, "{text}");
        let read_back = real(&real(text).to_string());
        assert_eq!(read_back.decimals(40).unwrap().to_string(), digits, "{text}");
    }
}

/// An enclosure uses no identities, so each side here comes from its own series.
#[test]
fn long_values_obey_the_identities() {
    for (left, right) in [
        ("exp(log(1 + sqrt(2)))", "1 + sqrt(2)"),
        ("exp(sqrt(3)) * exp(1 - sqrt(3))", "e"),
        ("log(7) + log(10/7)", "log(2) + log(5)"),
        ("log(20)", "log(2) + log(10)"),
        ("sin(pi/7 + 100*pi)^2 + cos(pi/7)^2", "1"),
        ("cos(pi/5)", "phi/2"),
        ("tan(atan(sqrt(7)))", "sqrt(7)"),
        ("16*atan(1/5) - 4*atan(1/239)", "pi"),
    ] {
        for places in [150, 2500, 25_000] {
            let [x, y] = [left, right].map(|text| real(text).enclosure(places).unwrap());
            assert!(x.lower <= y.upper && y.lower <= x.upper, "{left} at {places}");
            assert!(&x.upper - &x.lower <= 2, "{left} at {places}");
        }
    }
}

#[test]
fn values_next_to_an_integer_get_the_right_floor() {
    assert_eq!(real("exp(Pi*sqrt(163))").floor().unwrap(), int("262537412640768743"));
    for k in [10, 50, 64, 65, 200, 5000] {
        for (step, shift) in [("- 1", -1), ("+ 0", 0), ("+ 1", 0)] {
            assert_eq!(real(&format!("log(2^{k} {step})/log(2)")).floor().unwrap(), k + shift);
            assert_eq!(real(&format!("log10(10^{k} {step})")).floor().unwrap(), k + shift);
        }
        // F(k)·√5 = φᵏ − (−1/φ)ᵏ.
        assert_eq!(
            real(&format!("log(F({k})*sqrt(5))/log(phi)")).floor().unwrap(),
            k - i64::from(k % 2 == 0)
        );
        assert_eq!(real(&format!("cos(10^-{k})")).floor().unwrap(), 0);
        assert_eq!(real(&format!("sin(pi + 10^-{k})")).floor().unwrap(), -1);
    }
    assert_eq!(real("log(F(10^6)*sqrt(5))/log(phi)").floor().unwrap(), 999_999);
}

#[test]
fn an_argument_outside_the_domain_is_named() {
    type Function = fn(&Real) -> zeckon::Result<Real>;
    let rows: [(Function, &str, &str); 10] = [
        (Real::ln, "0", "logarithm must be positive, but it is 0"),
        (Real::log2, "3 - pi", "logarithm must be positive, but it is 3-pi"),
        (Real::log10, "sin(pi)", "logarithm must be positive"),
        (Real::tan, "-7*pi/2", "odd multiple of pi/2"),
        (Real::asin, "1 + 10^-99", "asin must be from -1 to 1"),
        (Real::acos, "-phi", "acos must be from -1 to 1"),
        (Real::acosh, "1/2", "acosh must be at least 1"),
        (Real::atanh, "sin(pi/2)", "atanh must be strictly between"),
        (|x| x.pow_real(&Real::pi()), "-2", "exponent of a negative number must be a fraction"),
        (|x| x.pow_real(&-Real::pi()), "0", "division by zero"),
    ];
    for (function, text, cause) in rows {
        let error = function(&real(text)).unwrap_err();
        assert!(error.kind() == ErrorKind::Domain && error.message().contains(cause), "{text}: {error}");
    }
}

#[test]
fn sizes_are_held_to_the_limits_of_the_context() {
    let small = Context::new().with_max_digits(MaxDigits::new(100).unwrap());
    assert!(small.run(|| Real::from(200).exp()).is_ok());
    let errors = [
        small.run(|| Real::from(300).exp()).unwrap_err(),
        small.run(|| Real::from(300).cosh()).unwrap_err(),
        small.run(|| Real::pi().pow_real(&real("100*pi"))).unwrap_err(),
        small.run(|| Real::pi().enclosure(1000)).unwrap_err(),
        small.run(|| Real::pi().floor_scaled(i64::MAX)).unwrap_err(),
        real("10^400").exp().unwrap_err(),
        real("-10^400").exp().unwrap_err(),
    ];
    assert!(errors.iter().all(|error| error.kind() == ErrorKind::Limit), "{errors:?}");
}

#[test]
fn a_timeout_stops_a_long_expansion() {
    for text in ["pi", "Euler", "sin(sqrt(2))", "log(3)"] {
        let (value, context) =
            (real(text), Context::new().with_timeout(std::time::Duration::from_millis(20)));
        assert_eq!(
            context.run(|| value.enclosure(20_000_000)).unwrap_err().kind(),
            ErrorKind::Limit,
            "{text}"
        );
    }
}

#[test]
fn conversions_and_parts() {
    let third = Rational::new(1.into(), 3.into()).unwrap();
    assert_eq!(Real::from(&third).as_rational(), Some(third.clone()));
    assert_eq!(Real::from(third * 3).to_integer().unwrap(), Some(1.into()));
    assert_eq!(Real::from(u128::MAX).floor().unwrap(), Int::from(u128::MAX));
    assert_eq!(Real::pi().to_integer().unwrap(), None);
    let parts = |text| real(text).surd_parts().map(|x| [x.a, x.b, x.d, x.c].map(|n| n.to_i64().unwrap()));
    assert_eq!(
        [parts("1/phi"), parts("-6/4"), parts("pi")],
        [Some([-1, 1, 5, 2]), Some([-3, 0, 0, 2]), None]
    );
    for (text, value) in [("pi", std::f64::consts::PI), ("pi - pi", 0.0), ("e^1000", f64::INFINITY)] {
        assert_eq!(real(text).to_f64().unwrap(), value);
    }
    assert!((real("phi^-400").to_f64().unwrap() / 1.618_033_988_749_895f64.powi(-400) - 1.0).abs() < 1e-13);
}

#[test]
fn order_and_rounding() {
    let rising =
        ["-10^50*pi", "-22/7", "-pi", "-phi", "-exp(-1000)", "0", "sqrt(2)", "sqrt(3)", "log(10)", "e", "3"];
    for (i, x) in rising.map(real).iter().enumerate() {
        for (j, y) in rising.map(real).iter().enumerate() {
            assert_eq!(x.compare(y).unwrap(), i.cmp(&j), "{x} {y}");
            assert_eq!(x.min(y).unwrap().to_string(), if i < j { x } else { y }.to_string());
            assert_eq!(x.max(y).unwrap().to_string(), if i < j { y } else { x }.to_string());
        }
    }
    for (text, truncated, sign, frac) in [
        ("-pi", -3, -1, "4 - pi"),
        ("7/2", 3, 1, "1/2"),
        ("-log(8)/log(2)", -3, -1, "0"),
        ("sin(pi)", 0, 0, "0"),
    ] {
        let x = real(text);
        assert_eq!([x.truncate().unwrap(), x.signum().unwrap()], [truncated, sign], "{text}");
        assert_eq!(x.frac().unwrap().compare(&real(frac)).unwrap(), Ordering::Equal, "{text}");
    }
}

#[test]
fn enclosures_and_scaled_floors_agree_with_products() {
    let mut rng = Rng::with_seed(7);
    for text in ["0", "-3/8", "phi", "-pi", "log(8)/log(2)", "exp(100)", "-exp(-100)"] {
        for _ in 0..cases(20) {
            let (x, k, places) = (real(text), rng.i64(-300..300), rng.u32(..90));
            let power = Real::from(2).pow(&k.into()).unwrap();
            assert_eq!(x.floor_scaled(k).unwrap(), x.try_mul(&power).unwrap().floor().unwrap(), "{text} {k}");
            let enclosure = x.enclosure(places.into()).unwrap();
            let [lower, upper] = enclosure.bounds();
            assert!((&upper - &lower) * ten_to(places) <= 2, "{text} {places}");
            assert!(x.compare(&lower.into()).unwrap().is_ge() && x.compare(&upper.into()).unwrap().is_le());
        }
    }
}
