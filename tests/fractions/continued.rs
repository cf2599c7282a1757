//! Continued fractions against their definition.

use fastrand::Rng;
use zeckon::continued_fraction::{self, ContinuedFraction};
use zeckon::real::Real;
use zeckon::{Context, ErrorKind, Int, Rational};

use super::{any_int, any_surd, any_terms, evaluate, naive_terms, real};
use crate::common::cases;

#[test]
fn a_fraction_gives_back_the_terms_that_it_was_made_from() {
    let mut rng = Rng::with_seed(1);
    for case in 0..cases(90) {
        let count = rng.usize(..[5, 200, 9000][case % 3]);
        let mut terms = any_terms(&mut rng, count);
        terms.last_mut().into_iter().for_each(|last| *last += 1);
        terms.insert(0, any_int(&mut rng, 30));
        let (p, q) = evaluate(&terms);
        let x = Real::ratio(p, q).unwrap();
        let whole = ContinuedFraction::of(&x).unwrap();
        assert!(whole.is_finite() && whole.terms() == terms && whole.verify(&x).unwrap());
        for count in [1, 2, 1 + count / 20, count + 1, count + 2] {
            let first = ContinuedFraction::first(&x, count).unwrap();
            assert!(first.terms() == &terms[..count.min(terms.len())]);
            assert_eq!(first.is_finite(), count >= terms.len());
        }
    }
}

#[test]
fn a_surd_has_its_shortest_period() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..cases(200) {
        let x = any_surd(&mut rng);
        let whole = ContinuedFraction::of(&x).unwrap();
        let (before, period) = (whole.terms(), whole.period().unwrap());
        let expected = naive_terms(&x, 40);
        let terms = whole.terms().iter().chain(whole.period().unwrap_or_default().iter().cycle());
        assert!(terms.take(40).eq(&expected), "{x}");
        assert_eq!(continued_fraction::terms(&x, 40).unwrap(), expected);
        assert!(before.len() == 1 || before.last() != period.last(), "{x}");
        let repeats =
            |len: usize| period.len().is_multiple_of(len) && period[len..] == period[..period.len() - len];
        assert!(!(1..period.len()).any(repeats), "{x}");
        assert!(whole.verify(&x).unwrap());
    }
    for (x, text) in
        [("phi", "[1; (1)]"), ("-sqrt(2)", "[-2; 1, 1, (2)]"), ("355/113", "[3; 7, 16]"), ("-4", "[-4]")]
    {
        assert_eq!(ContinuedFraction::of(&real(x)).unwrap().to_string(), text);
    }
}

#[test]
fn other_reals_give_only_true_terms() {
    // Euler's pattern for e has growing terms, so the first estimate of the precision falls short.
    let pattern = (0..6000).map(|k: i64| if k % 3 == 2 { (k + 1) / 3 * 2 } else { 1 + i64::from(k == 0) });
    assert!(continued_fraction::terms(&Real::e(), 6000).unwrap() == pattern.collect::<Vec<_>>());
    for text in ["pi", "-root(2, 3)", "pi/10^300", "1/3 + pi/10^500", "1/3 - pi/10^500", "phi + 1/10^900"] {
        let x = real(text);
        let first = ContinuedFraction::first(&x, 12).unwrap();
        assert_eq!(first.terms(), naive_terms(&x, 12), "{text}");
        assert!(!first.is_finite() && first.period().is_none() && first.verify(&x).unwrap());
    }
    let pi = continued_fraction::terms(&Real::pi(), 20_000).unwrap();
    // A001203 has the term 20776 at this place.
    assert_eq!(pi[431], 20776);
    let cut =
        Rational::new(Real::pi().floor_times(&(Int::from(1) << 80_000)).unwrap(), Int::from(1) << 80_000);
    assert!(pi == ContinuedFraction::from(&cut.unwrap()).terms()[..20_000]);
}

#[test]
fn a_fraction_in_disguise_ends() {
    let first = ContinuedFraction::first(&real("root(2, 3)^3/7"), 10).unwrap();
    assert_eq!(first.to_string(), "[0; 3, 2]");
}

#[test]
fn the_check_refuses_the_terms_of_a_neighbour() {
    let pairs =
        [("22/7", "355/113"), ("sqrt(2)", "sqrt(2) + 1/10^50"), ("sqrt(7)", "sqrt(7) + 1"), ("pi", "22/7")];
    for (x, other) in pairs {
        let expansion = ContinuedFraction::whole_or_first(&real(x), 2).unwrap();
        assert!(expansion.verify(&real(x)).unwrap() && !expansion.verify(&real(other)).unwrap(), "{x}");
    }
    let pi = ContinuedFraction::first(&Real::pi(), 5).unwrap();
    assert!(!pi.verify(&real("pi + 1/10^8")).unwrap() && !pi.verify(&real("pi - 1/10^8")).unwrap());
    assert!(
        pi.verify_convergents(pi.convergents().unwrap())
            && !pi.verify_convergents(["22/7".parse().unwrap()].into_iter())
    );
}

#[test]
fn convergents_are_the_values_of_the_first_terms() {
    let terms = any_terms(&mut Rng::with_seed(3), 60);
    let expected = (1..=60).map(|count| evaluate(&terms[..count]));
    assert!(continued_fraction::convergents(&terms).map(Rational::into_parts).eq(expected));
    assert_eq!(continued_fraction::convergents([-2, 1, 0, 5].map(Int::from)).count(), 2);
}

#[test]
fn what_cannot_be_listed_is_refused() {
    assert_eq!(ContinuedFraction::of(&Real::pi()).unwrap_err().kind(), ErrorKind::Domain);
    assert_eq!(ContinuedFraction::first(&Real::pi(), 0).unwrap_err().kind(), ErrorKind::Domain);
    assert_eq!(ContinuedFraction::first(&Real::phi(), usize::MAX).unwrap_err().kind(), ErrorKind::Limit);
    let hurried = Context::new().with_timeout(std::time::Duration::from_millis(20));
    let x = real("sqrt(10^40 + 3*10^17)");
    assert_eq!(hurried.run(|| ContinuedFraction::of(&x)).unwrap_err().kind(), ErrorKind::Limit);
}
