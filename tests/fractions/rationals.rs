//! `Rational` against the schoolbook formulas.

use fastrand::Rng;
use zeckon::{ErrorKind, Int, Rational};

use super::any_int;
use crate::common::cases;

fn ratio(p: Int, q: Int) -> Rational {
    Rational::new(p, q).unwrap()
}

#[test]
fn arithmetic_stays_in_lowest_terms() {
    let mut rng = Rng::with_seed(1);
    for case in 0..cases(3000) {
        let [a, b, c, d] = [(); 4].map(|()| any_int(&mut rng, [1, 2, 50][case % 3]));
        let [b, d] = [b, d].map(|q| q.abs() + 1);
        let (x, y) = (ratio(a.clone(), b.clone()), ratio(-&c, -&d));
        assert_eq!(x.numerator().gcd(x.denominator()), 1);
        assert_eq!(&x + &y, ratio(&a * &d + &c * &b, &b * &d));
        assert_eq!(&x - &y, ratio(&a * &d - &c * &b, &b * &d));
        assert_eq!(&x * &y, ratio(&a * &c, &b * &d));
        assert_eq!(x.try_div(&y).ok(), Rational::new(&a * &d, &b * &c).ok());
        assert_eq!(x.cmp(&y), (&a * &d).cmp(&(&c * &b)));
        assert_eq!(x.frac() + x.floor(), x);
        assert!(x.frac() >= 0 && x.frac() < 1);
        assert_eq!(x.to_string().parse::<Rational>().unwrap(), x);
    }
}

#[test]
fn a_sum_in_a_tree_equals_the_sum_in_order() {
    let terms = || (1..=2000).map(|k| ratio(1.into(), k.into()));
    assert_eq!(terms().sum::<Rational>(), terms().fold(Rational::default(), |sum, term| sum + term));
    assert_eq!(terms().take(10).sum::<Rational>().to_string(), "7381/2520");
    assert_eq!(terms().map(|term| term + 1).product::<Rational>(), 2001);
}

#[test]
fn floats_convert_exactly_and_round_correctly() {
    let mut rng = Rng::with_seed(2);
    let edges = [0, 1, (1 << 52) - 1, 1 << 52, 1f64.to_bits() - 1, 1f64.to_bits(), f64::MAX.to_bits() - 1];
    for bits in edges.into_iter().chain((0..cases(1000)).map(|_| rng.u64(..f64::MAX.to_bits()))) {
        let [low, high] = [bits, bits + 1].map(f64::from_bits);
        let [a, b] = [low, high].map(|value| Rational::try_from(value).unwrap());
        let (middle, nudge) = ((&a + &b) / 2, (&b - &a) / 999);
        let rounded = [-a, &middle - &nudge, &middle + &nudge, middle].map(|x| x.to_f64());
        assert_eq!(rounded, [-low, low, high, if bits % 2 == 0 { low } else { high }]);
    }
    assert_eq!(Rational::from(Int::from(1) << 1024).to_f64(), f64::INFINITY);
    assert!(Rational::try_from(f64::NAN).is_err());
}

#[test]
fn text_is_read_strictly() {
    for (text, value) in [("-6/4", "-3/2"), ("+0.250", "1/4"), ("-.5", "-1/2"), ("7.", "7"), ("0/5", "0")] {
        assert_eq!(text.parse::<Rational>().unwrap().to_string(), value);
    }
    for text in ["", ".", "-", "1/", "/2", "1/-2", "--1", "1.2.3", "1.5/2", "1e3", " 1", ".-5"] {
        assert_eq!(text.parse::<Rational>().unwrap_err().kind(), ErrorKind::Syntax, "{text}");
    }
    assert_eq!("1/0".parse::<Rational>().unwrap_err().kind(), ErrorKind::Domain);
    assert_eq!(format!("{:>+6}", ratio(2.into(), 3.into()).pow(-2).unwrap()), "  +9/4");
}
