//! The numerations beside Zeckendorf's, against greedy loops, and arithmetic on Zeckendorf digits.

use fastrand::Rng;
use zeckon::fibonacci::{fib, lucas};
use zeckon::numeration::{BasePhi, Code, Lazy, Lucas, Nega, Numeration, Operation, Zeckendorf};
use zeckon::{ErrorKind, Int};

use crate::common;
use crate::reference::numeration as reference;

/// Small numbers, those where some form gains a digit or crosses a word, and random ones.
fn samples() -> Vec<Int> {
    let mut rng = Rng::with_seed(1);
    let edges = (20..200).flat_map(|k| [fib(k).unwrap(), lucas(k).unwrap()]);
    let mut samples: Vec<_> = (0..1000).map(Int::from).collect();
    samples.extend(edges.flat_map(|edge| (-2..=1).map(move |step| &edge + step)));
    samples.extend((0..common::cases(100)).map(|case| common::random_int(&mut rng, 1 + case % 100 * 2)));
    samples
}

/// Checks a form's digits against the reference, its statistics against its digits, and the way back.
macro_rules! check {
    ($Form:ident, $n:expr, $reference:path, $term:expr) => {{
        let (n, form) = ($n, $Form::encode($n).unwrap());
        let text = form.to_string();
        assert_eq!(text, $reference(n), "{n}");
        assert_eq!(text.parse::<$Form>().unwrap(), form);
        assert_eq!(form.length(), text.matches(['0', '1']).count() as u64);
        assert_eq!(form.weight(), form.indices().count() as u64);
        assert_eq!(form.indices().map(|k| $term(k as i64).unwrap()).sum::<Int>(), *n);
        form.value()
    }};
}

#[test]
fn every_system_matches_its_greedy_loop() {
    for n in &samples() {
        assert_eq!(check!(Lazy, n, reference::lazy, fib), *n);
        assert_eq!(check!(Nega, n, reference::nega, fib), *n);
        assert_eq!(check!(Nega, &-n, reference::nega, fib), -n);
        assert_eq!(check!(Lucas, n, reference::lucas, lucas), *n);
        assert_eq!(check!(Code, &(n + 1), reference::code, fib), n + 1);
        // The whole part of φ^k = F(k)·φ + F(k − 1).
        assert_eq!(check!(BasePhi, n, reference::base_phi, |k| fib(k - 1)).unwrap(), *n);
    }
}

/// A form is unique, so digits that pass the parser's rules and have the right value are the right ones.
#[test]
fn long_numbers_make_the_round_trip() {
    let long = lucas(60_001).unwrap();
    for n in [common::random_int(&mut Rng::with_seed(2), 20_000), &long + 1, long, fib(60_000).unwrap() - 1] {
        macro_rules! round_trip {
            ($Form:ident, $n:expr) => {
                $Form::encode($n).unwrap().to_string().parse::<$Form>().unwrap().value()
            };
        }
        assert_eq!(round_trip!(Lazy, &n), n);
        assert_eq!(round_trip!(Nega, &n), n);
        assert_eq!(round_trip!(Nega, &-&n), -&n);
        assert_eq!(round_trip!(Lucas, &n), n);
        assert_eq!(round_trip!(Code, &n), n);
        assert_eq!(round_trip!(BasePhi, &n).unwrap(), n);
    }
}

/// Long numbers are converted on each side of the point apart. Next to a Lucas number, that split is closest.
#[test]
fn base_phi_is_right_on_both_sides_of_its_split() {
    let mut rng = Rng::with_seed(7);
    let edges = (1995..2010).chain(9600..9604).flat_map(|k| [fib(k).unwrap(), lucas(k).unwrap()]);
    let random: Vec<_> =
        (0..common::cases(60)).map(|case| common::random_int(&mut rng, 400 + case % 60 * 40)).collect();
    for n in edges.flat_map(|edge| (-2..=2).map(move |step| &edge + step)).chain(random) {
        let form = BasePhi::encode(&n).unwrap();
        assert!(
            form.verify_encoding(&n).unwrap() && form.to_string().parse::<BasePhi>().unwrap() == form,
            "{n}"
        );
    }
}

#[test]
fn the_checks_pass_the_right_value_only() {
    fn check<F: Numeration<Base = ()>>(loose: Option<(&str, i64)>) {
        for n in (1..60).map(Int::from).chain([fib(300).unwrap() - 1]) {
            let form = F::encode_in(&n, &()).unwrap();
            // The last wrong value has the right checksum.
            for value in [n.clone(), &n + 1, &n + i64::MAX / 4] {
                assert_eq!(form.verify_encoding(&value).unwrap(), value == n, "{form}");
                assert_eq!(form.verify_decoding(&value, &()).unwrap(), value == n, "{form}");
            }
        }
        let Some((text, right)) = loose else { return assert!(F::parse_loose_in("11", &()).is_err()) };
        let digits = F::parse_loose_in(text, &()).unwrap();
        assert_eq!(digits.value().unwrap(), right);
        (-20..20).for_each(|value| assert_eq!(digits.verify(&value.into()).unwrap(), value == right));
    }
    check::<Zeckendorf>(Some(("1110", 10)));
    check::<Lazy>(Some(("1000", 5)));
    check::<Nega>(Some(("1110", -2)));
    check::<Lucas>(Some(("1110", 8)));
    check::<BasePhi>(Some(("11.01", 3)));
    check::<Code>(None);

    let [a, b, one] = [30, 7, 1].map(|n| form(&n.into()));
    for operation in [Operation::Add, Operation::Subtract, Operation::Multiply] {
        let result = operation.apply(&a, &b).unwrap();
        assert!(operation.verify(&a, &b, &result) && !operation.verify(&a, &b, &(&result + &one)));
    }
    let divides =
        |quotient: i64, rest: i64| a.verify_division(&b, &form(&quotient.into()), &form(&rest.into()));
    assert!(divides(4, 2) && !divides(3, 9) && !divides(4, 1));
}

#[test]
fn code_words_at_the_edges() {
    let word = |n: u128| Code::encode(&n.into()).map(|word| word.to_string());
    assert_eq!([word(1), word(8), word(19)].map(Result::unwrap), ["11", "000011", "1001011"]);
    assert_eq!(word(1 << 64).unwrap().len(), 93);
    assert_eq!(word(0).unwrap_err().kind(), ErrorKind::Domain);
    assert!("1010".parse::<Code>().unwrap_err().message().contains("cut off"));
    assert!("011011".parse::<Code>().unwrap_err().message().contains("ends at digit 3"));
    assert!("111".parse::<Code>().unwrap_err().message().contains("ends at digit 2"));
}

#[test]
fn negative_numbers_have_only_a_nega_form() {
    let n = Int::from(-1);
    for error in
        [Lazy::encode(&n).err(), Lucas::encode(&n).err(), BasePhi::encode(&n).err(), Code::encode(&n).err()]
    {
        assert_eq!(error.unwrap().kind(), ErrorKind::Domain);
    }
}

#[test]
fn parsers_take_the_standard_strings_only_and_loose_ones_take_all() {
    let [zeck, nega, lucas] =
        [reference::weights(1, 2, 200), reference::nega_weights(200), reference::weights(2, 1, 200)];
    let mut rng = Rng::with_seed(3);
    let long = (0..common::cases(100)).map(|_| format!("1{:b}{:b}", rng.u128(..), rng.u64(..)));
    let ones = (1..200).map(|length| "1".repeat(length));
    for text in (0..1 << 11).map(|bits| format!("{bits:b}")).chain(long).chain(ones) {
        let value = |weights| reference::weigh(&text, weights);
        assert_eq!(Zeckendorf::normalize(&text).unwrap(), form(&value(&zeck)));
        assert_eq!(Nega::parse_loose_in(&text, &()).unwrap().value().unwrap(), value(&nega));
        assert_eq!(Lucas::parse_loose_in(&text, &()).unwrap().value().unwrap(), value(&lucas));
        assert_eq!(text.parse::<Lazy>().is_ok(), reference::lazy(&value(&zeck)) == text, "{text}");
        assert_eq!(text.parse::<Nega>().is_ok(), reference::nega(&value(&nega)) == text, "{text}");
        assert_eq!(text.parse::<Lucas>().is_ok(), reference::lucas(&value(&lucas)) == text, "{text}");
    }
    assert!("0010_01".parse::<Lazy>().unwrap_err().message().starts_with("digits 4 and 5"));
    assert!("100101".parse::<Lucas>().unwrap_err().message().starts_with("digits 4 and 6"));
}

#[test]
fn base_phi_digits_need_not_be_tidy_or_an_integer() {
    let form = |text: &str| text.parse::<BasePhi>();
    assert_eq!(form("0010.01_00").unwrap(), BasePhi::encode(&2.into()).unwrap());
    assert_eq!([".001", "1.", "0.00"].map(|text| form(text).unwrap().to_string()), ["0.001", "1", "0"]);
    assert_eq!(
        ["0.11", "1.11", "11.01"].map(|text| BasePhi::parse_loose_in(text, &()).unwrap().value().unwrap()),
        [1, 2, 3]
    );
    assert!(form("1.01").unwrap().value().unwrap_err().message().contains("3 - phi"));
    for (text, cause) in
        [("1.1", "digits 1 and 2"), ("1.0.1", "one point"), (".", "no digits"), ("1.2", "digit 2")]
    {
        assert!(form(text).unwrap_err().message().contains(cause), "{text}");
    }
}

#[test]
fn damaged_digit_strings_are_read_or_refused() {
    let mut rng = Rng::with_seed(4);
    for case in 0..common::cases(5000) {
        let sample = ["1000.1001", "1001011", "1010010", "110101"][case % 4];
        let text =
            common::mutate(&mut rng, sample, &["0", "1", "00", ".", "_", " ", "2", "-", "φ", "\u{2009}"]);
        macro_rules! agrees_with_encoder {
            ($Form:ident, $value:expr) => {
                match text.parse::<$Form>().and_then(|form| Ok((($value)(form.value())?, form))) {
                    Ok((value, form)) => assert_eq!($Form::encode(&value).unwrap(), form, "{text:?}"),
                    Err(error) => assert_ne!(error.kind(), ErrorKind::Limit),
                }
            };
        }
        agrees_with_encoder!(Lazy, zeckon::Result::<_>::Ok);
        agrees_with_encoder!(Nega, zeckon::Result::<_>::Ok);
        agrees_with_encoder!(Lucas, zeckon::Result::<_>::Ok);
        agrees_with_encoder!(Code, zeckon::Result::<_>::Ok);
        agrees_with_encoder!(BasePhi, std::convert::identity);
    }
}

fn form(n: &Int) -> Zeckendorf {
    Zeckendorf::encode(n).unwrap()
}

fn check_sum_and_difference(a: &Zeckendorf, b: &Zeckendorf) {
    let (x, y) = (a.value(), b.value());
    assert_eq!(a + b, form(&(&x + &y)), "{a} + {b}");
    assert_eq!(a.try_sub(b).ok(), Zeckendorf::encode(&(x - y)).ok(), "{a} - {b}");
}

#[test]
fn all_small_sums_and_differences() {
    let forms: Vec<_> = (0..240).map(|n| form(&n.into())).collect();
    forms.iter().for_each(|a| forms.iter().for_each(|b| check_sum_and_difference(a, b)));
}

/// Runs of a short pattern make carries travel far, up and down, and across words.
#[test]
fn carries_cross_long_runs() {
    let mut rng = Rng::with_seed(5);
    let mut runs = || {
        let run = |_| {
            ["0", "10", "100", "1000", "10010"][rng.usize(..5)].repeat(1 << rng.u32(..8) | rng.usize(..4))
        };
        let text: String = (0..4).map(run).collect();
        (text + ["", "1"][rng.usize(..2)]).parse::<Zeckendorf>().unwrap()
    };
    for _ in 0..common::cases(1500) {
        let (a, b) = (runs(), runs());
        check_sum_and_difference(&a, &b);
        check_sum_and_difference(&a, &a);
    }
    for k in 2..270 {
        let edges = [1.into(), 2.into(), fib(k).unwrap() - 1, fib(k).unwrap(), fib(k + 1).unwrap() - 1]
            .map(|n| form(&n));
        edges.iter().for_each(|a| edges.iter().for_each(|b| check_sum_and_difference(a, b)));
    }
}

#[test]
fn random_operands_in_all_four_operations() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..common::cases(300) {
        let [x, y] =
            [rng.usize(1..300), rng.usize(1..200)].map(|digits| common::random_int(&mut rng, digits));
        let (a, b) = (form(&x), form(&y));
        check_sum_and_difference(&a, &b);
        assert_eq!((&a * &b).to_string(), reference::zeckendorf(&(&x * y)));
        let (quotient, rest) = a.div_rem(&b).unwrap();
        assert!(rest < b && &(&quotient * &b) + &rest == a);
    }
    assert_eq!(form(&1.into()).div_rem(&form(&Int::ZERO)).unwrap_err().kind(), ErrorKind::Domain);
}
