//! `Int` against num-bigint.

use fastrand::Rng;
use num_bigint::BigInt;
use num_integer::{Integer, Roots};
use num_traits::{CheckedDiv, Euclid, FromPrimitive, Num, Signed, ToPrimitive, Zero};
use zeckon::Int;

use super::{any_int, any_terms, evaluate};
use crate::common::cases;

fn pairs(seed: u64) -> impl Iterator<Item = ([Int; 2], [BigInt; 2])> {
    let mut rng = Rng::with_seed(seed);
    (0..cases(1500)).map(move |case| {
        let pair = [(); 2].map(|()| any_int(&mut rng, [1, 25, 45, 1200][case % 4]));
        let peers = pair.each_ref().map(BigInt::from);
        (pair, peers)
    })
}

#[test]
fn operators_mean_what_they_do_in_num_bigint() {
    for ([a, b], [x, y]) in pairs(1) {
        let count = b.bits() % 200;
        let ours = [&a & &b, &a | &b, &a ^ &b, !&a, &a << count, &a >> count, a.gcd(&b), a.lcm(&b), a.cbrt()];
        let theirs =
            [&x & &y, &x | &y, &x ^ &y, !&x, &x << count, &x >> count, x.gcd(&y), x.lcm(&y), x.cbrt()];
        assert_eq!(ours, theirs.map(Int::from), "{a} {b}");
        if b.is_zero() {
            assert_eq!(a.checked_div(&b), None);
            continue;
        }
        let ours = [&a / &b, &a % &b, a.div_floor(&b), a.mod_floor(&b), a.div_euclid(&b), a.rem_euclid(&b)];
        let theirs = [&x / &y, &x % &y, x.div_floor(&y), x.mod_floor(&y), x.div_euclid(&y), x.rem_euclid(&y)];
        assert_eq!(ours, theirs.map(Int::from), "{a} {b}");
    }
}

#[test]
fn bits_bytes_and_floats_match_num_bigint() {
    for ([a, b], [x, _]) in pairs(2) {
        let index = b.bits();
        assert_eq!(
            (a.bits(), a.bit(index), a.trailing_zeros()),
            (x.bits(), x.bit(index), x.trailing_zeros())
        );
        assert_eq!(a.count_ones(), x.magnitude().count_ones());
        assert_eq!(a.to_signed_bytes_le(), x.to_signed_bytes_le());
        assert_eq!(Int::from_signed_bytes_le(&x.to_signed_bytes_le()), a);
        assert_eq!(a.to_bytes_le(), if x.is_zero() { vec![] } else { x.to_bytes_le().1 });
        assert_eq!(Int::from_bytes_le(&x.to_bytes_le().1), Int::from(x.abs()));
        let radix = 2 + (index % 35) as u32;
        assert_eq!(Int::from_str_radix(&x.to_str_radix(radix), radix).unwrap(), a);
        assert_eq!((a.to_f64(), a.to_f32()), (a.to_string().parse().ok(), a.to_string().parse().ok()));
    }
    assert_eq!(format!("{:#x} {:b}", Int::from(-255), Int::from(5)), "-0xff 101");
    assert_eq!((Int::from_f64(-2.5), Int::from_f64(f64::NAN)), (Some((-2).into()), None));
    for (text, radix) in [("", 2), ("-", 2), ("2", 2), ("1_0", 10), ("1", 1), ("1", 37)] {
        assert!(Int::from_str_radix(text, radix).is_err());
    }
}

#[test]
fn long_greatest_common_divisors_find_a_planted_factor() {
    let mut rng = Rng::with_seed(3);
    for case in 0..cases(60) {
        let count = rng.usize(1..[10, 300, 12_000][case % 3]);
        let ((p, q), factor) = (evaluate(&any_terms(&mut rng, count)), any_int(&mut rng, 1 + case % 4 * 700));
        let (a, b) = (p * &factor, q * &factor * [1, -1][case % 2]);
        let (gcd, x, y) = a.bezout(&b);
        assert_eq!([a.gcd(&b), b.gcd(&a), gcd, a * x + b * y], [(); 4].map(|()| factor.abs()));
    }
}

#[test]
fn sums_and_products_take_any_number_of_items() {
    for count in 0..70 {
        let items = || (1..=count).map(Int::from);
        assert_eq!(items().product::<Int>(), items().fold(Int::from(1), |product, item| product * item));
        assert_eq!(items().sum::<Int>(), i64::from(count * (count + 1) / 2));
    }
}

/// Each line has a type that is inferred only because some implementation does not exist.
#[test]
fn type_inference_keeps_working() {
    #[allow(unused_imports, reason = "the trait must not hide the method of the same name")]
    use num_traits::Pow;
    assert_eq!(["1", "2"].iter().map(|text| text.parse().unwrap()).sum::<Int>(), 3);
    assert_eq!(Int::from(2).pow(3).unwrap(), 8);
    assert!((Int::from(3) << 1).is_even());
}

#[test]
#[should_panic = "divide by zero"]
fn the_division_operator_panics_on_zero() {
    let _ = Int::from(1) / 0;
}

#[cfg(feature = "serde")]
#[test]
fn numbers_are_serialized_as_strings() {
    use zeckon::Rational;
    let values = (Int::from(1) << 70, "-3/4".parse::<Rational>().unwrap());
    let text = serde_json::to_string(&values).unwrap();
    assert_eq!(text, r#"["1180591620717411303424","-3/4"]"#);
    assert_eq!(serde_json::from_str::<(Int, Rational)>(&text).unwrap(), values);
    assert_eq!(serde_json::from_str::<Int>("-12").unwrap(), -12);
    // JSON readers round a number this long to a float.
    assert!(serde_json::from_str::<Int>("1180591620717411303425").is_err());
}
