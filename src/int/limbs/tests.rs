//! Our limbs against num-bigint, or with `gmp` against GMP, to far greater lengths.

use fastrand::Rng;

use super::{Binary, Decimal, Divisor, Factor, Limbs, Radix, Ring, binary};
use crate::testing::{all_ones, cases, in_both_radices, operand, oracle};

const LONGEST: usize = if cfg!(feature = "gmp") { 40_000 } else { 2_500 };

/// Every short length, then random ones that are spread evenly over the logarithm.
fn lengths(rng: &mut Rng) -> Vec<usize> {
    (1..70).chain((0..cases(30)).map(|_| (LONGEST as f64).powf(rng.f64().sqrt()) as usize)).collect()
}

#[test]
fn decimal_split_divides() {
    let mut rng = Rng::with_seed(1);
    let base = Decimal::BASE;
    for _ in 0..cases(100_000) {
        let mut part = |end: u128| [0, 1, end - 1, end - 2, rng.u128(..end)][rng.usize(..5)];
        let (quotient, rest) = (part(1 << 64), part(base));
        assert_eq!(Decimal::split(quotient * base + rest), (quotient as u64, rest as u64));
    }
}

#[test]
fn sums_and_products() {
    fn test<R: Radix>() {
        let mut rng = Rng::with_seed(2);
        for len in lengths(&mut rng) {
            for other in [len, rng.usize(..=len), len / 9] {
                let [a, b] = [len, other].map(|len| operand::<R>(&mut rng, len).with_sign(rng.bool()));
                let (x, y) = (oracle(&a), oracle(&b));
                assert_eq!(oracle(&(a.clone() + &b)), x.clone() + &y);
                assert_eq!(oracle(&(b.clone() - &a)), y.clone() - &x);
                assert_eq!(a.cmp(&b), x.cmp(&y));
                assert_eq!(a.clone().twice(), a.clone() + &a);
                assert_eq!(Limbs::sum_of((&a.limbs, a.negative), (&b.limbs, b.negative)), a.clone() + &b);
                assert_eq!(oracle(&a.mul(&a)), x.clone() * &x);
                let product = a.mul(&b);
                assert_eq!(oracle(&product), x * &y, "{len} by {other}");
                let dropped = rng.usize(..len + other + 3);
                let short = product.shift_down(dropped) - &a.mul_high(&b, dropped);
                assert!(short.is_zero() || short == Limbs::from_u64(1).with_sign(product.negative));
            }
            let ones = all_ones::<R>(len);
            assert_eq!(oracle(&ones.mul(&ones)), oracle(&ones) * oracle(&ones));
        }
    }
    in_both_radices!(test);
}

#[test]
fn sums_of_products_around_the_length_of_a_transform() {
    fn test<R: Radix>() {
        let mut rng = Rng::with_seed(8);
        for half in (126..140).chain([1024, 1025, 1100]) {
            let [a, b, c, d] =
                [operand::<R>(&mut rng, half), all_ones(half), all_ones(half), operand(&mut rng, half - 3)];
            let sum = oracle(&a) * oracle(&b) + oracle(&c) * oracle(&d);
            let ring = Ring::tight::<R>(2 * half + 1, 2 * half);
            let [a, b, c, d] = [a, b, c, d].map(Factor::owned);
            let terms = [(&a, &ring.prepare(b)), (&c, &d)];
            let whole = ring.sum(&terms);
            assert_eq!(oracle(&whole), sum, "{half}");
            for dropped in [3, 4, 20, half, 2 * half - 2, 2 * half + 5] {
                let short = whole.shift_down(dropped) - &ring.high(&terms, dropped);
                assert!(short.is_zero() || short == Limbs::from_u64(1), "{half} {dropped}");
            }
        }
    }
    in_both_radices!(test);
}

#[test]
fn residuals_of_either_sign_survive_the_wrap() {
    fn test<R: Radix>() {
        let mut rng = Rng::with_seed(3);
        for len in lengths(&mut rng) {
            let [a, b] = [2 * len, len].map(|len| operand::<R>(&mut rng, len));
            for gap in [Limbs::default(), Limbs::from_u64(1), all_ones(len), operand(&mut rng, len)] {
                for gap in [gap.clone(), -gap] {
                    assert_eq!((a.mul(&b) + &gap).residual(&a, &b, len), gap, "{len}");
                }
            }
        }
    }
    in_both_radices!(test);
}

/// The pieces that a long value is folded from may have any number of zeros at their tops.
#[test]
fn a_short_value_survives_the_wrap_of_sparse_multiples_of_the_modulus() {
    fn test<R: Radix>() {
        let (ring, one) = (Ring::new::<R>(128, 128), Limbs::<R>::from_u64(1));
        for turns in 1..5 {
            for place in [0, 1, 64, ring.len() - 2] {
                let far = one.shift_up(turns * ring.len() + place);
                assert_eq!(ring.centre(far.clone()), one.shift_up(place), "{turns} {place}");
                assert_eq!(ring.centre(-far), -one.shift_up(place), "{turns} {place}");
            }
        }
    }
    in_both_radices!(test);
}

/// A few limbs that are not zero, mostly next to a multiple of `period`.
fn sparse<R: Radix>(rng: &mut Rng, len: usize, period: usize) -> Limbs<R> {
    let mut limbs = vec![0; len];
    for _ in 0..rng.usize(..4) {
        let near = period * rng.usize(..5) + rng.usize(..4);
        let place = if rng.u8(..4) > 0 { near.saturating_sub(2) } else { rng.usize(..) };
        limbs[place % len] = [1, R::MAX, rng.u64(..=R::MAX)][rng.usize(..3)];
    }
    limbs[len - 1] = [1, R::MAX][rng.usize(..2)];
    Limbs::new(limbs)
}

/// Sparse operands give pieces with zeros at their tops, and residues far shorter than their ring.
#[test]
fn sparse_operands_survive_every_wrapped_product() {
    fn test<R: Radix>() {
        let mut rng = Rng::with_seed(9);
        for _ in 0..cases(200) {
            let len = rng.usize(60..200);
            let period = Ring::new::<R>(len + 1, len).len();
            let lens = [rng.usize(len..4 * period), rng.usize(len..2 * period), rng.usize(1..=len)];
            let [a, b, gap] = lens.map(|len| sparse::<R>(&mut rng, len, period));
            let (product, gap) = (a.mul(&b), gap.with_sign(rng.bool()));
            assert_eq!((product.clone() + &gap).residual(&a, &b, len), gap);
            let rest = gap.with_sign(false).min(b.clone() - 1);
            assert_eq!((product + &rest).div_rem(&b), (a, rest.clone()));
            assert_eq!((b.mul(&b) + &rest).sqrt(), b);
        }
    }
    in_both_radices!(test);
}

/// The passes are long enough to be shared, and the carries run through whole shares.
#[test]
fn long_linear_passes() {
    fn test<R: Radix>() {
        let mut rng = Rng::with_seed(11);
        let residue = |value: &Limbs<R>| u128::from(value.clone().div_rem_limb(u64::MAX - 58).1);
        let modulus = u128::from(u64::MAX - 58);
        for _ in 0..cases(4) {
            let (len, factor) = (rng.usize(32_768..50_000), [R::MAX, rng.u64(..=R::MAX)][rng.usize(..2)]);
            let a = operand::<R>(&mut rng, len);
            for b in [operand(&mut rng, len), all_ones(len), Limbs::base_power(len) - &a] {
                let sum = a.clone() + &b;
                assert_eq!(residue(&sum), (residue(&a) + residue(&b)) % modulus);
                assert_eq!(residue(&b.mul_limb(factor)), residue(&b) * u128::from(factor) % modulus);
                assert!(sum - &b == a && b.copy().twice() == b.clone() + &b);
                assert!((b.half().twice() + b.limb(0) % 2).shift_up(5000).drop_low(5000) == b);
            }
        }
    }
    in_both_radices!(test);
}

#[test]
fn division_by_a_word() {
    fn test<R: Radix>() {
        let mut rng = Rng::with_seed(10);
        for _ in 0..cases(3000) {
            let divisor =
                [1, 1 << 63, u64::MAX, (1 << 61) - 1, rng.u64(1 << 63..) >> rng.u32(..64)][rng.usize(..5)];
            let (len, rest) = (rng.usize(..40), [0, divisor - 1, rng.u64(..divisor)][rng.usize(..3)]);
            let quotient = operand::<R>(&mut rng, len);
            let dividend = quotient.mul(&Limbs::from_u64(divisor)) + rest;
            assert_eq!(Divisor::new(divisor).remainder::<R>(&dividend.limbs), rest);
            assert_eq!(dividend.div_rem_limb(divisor), (quotient, rest));
        }
    }
    in_both_radices!(test);
}

#[test]
fn newton_keeps_its_error_bounds() {
    fn test<R: Radix>() {
        let mut rng = Rng::with_seed(4);
        for precision in (1..40).chain([131, 300]) {
            for len in [1, 2, 3, precision, 2 * precision + 5] {
                for a in [operand::<R>(&mut rng, len), all_ones(len), Limbs::base_power(len - 1)] {
                    let within = |product: Limbs<R>, one: usize, units| {
                        let error = (product - &Limbs::base_power(one)).with_sign(false);
                        error <= Limbs::from_u64(units).shift_up(one - precision)
                    };
                    assert!(within(a.reciprocal(precision).mul(&a), len + precision, 4));
                    let y = a.reciprocal_sqrt(precision);
                    assert!(within(y.mul(&y).mul(&a), 2 * (len.div_ceil(2) + precision), 8));
                }
            }
        }
    }
    in_both_radices!(test);
}

#[test]
fn quotients_next_to_a_multiple() {
    fn test<R: Radix>() {
        let mut rng = Rng::with_seed(5);
        for len in lengths(&mut rng) {
            let (quotient_len, one) = (rng.usize(..=3 * len), Limbs::from_u64(1));
            for divisor in [operand::<R>(&mut rng, len), all_ones(len), Limbs::base_power(len - 1)] {
                let quotient =
                    if rng.bool() { all_ones(quotient_len) } else { operand(&mut rng, quotient_len) };
                for rest in [Limbs::default(), divisor.clone() - &one] {
                    let dividend = quotient.mul(&divisor) + &rest;
                    assert_eq!(dividend.div_rem(&divisor), (quotient.clone(), rest), "{len}");
                }
            }
            let [a, d] = [len + quotient_len, len].map(|len| operand::<R>(&mut rng, len));
            let (quotient, rest) = a.div_rem(&d);
            assert_eq!(
                (oracle(&quotient), oracle(&rest)),
                (oracle(&a) / oracle(&d), oracle(&a) % oracle(&d))
            );
        }
    }
    in_both_radices!(test);
}

#[test]
fn roots_next_to_a_square() {
    fn test<R: Radix>() {
        let mut rng = Rng::with_seed(6);
        for len in lengths(&mut rng) {
            for root in [operand::<R>(&mut rng, len), all_ones(len), Limbs::base_power(len - 1)] {
                let square = root.mul(&root);
                assert_eq!(square.sqrt(), root, "{len}");
                assert_eq!((square.clone() + 1).sqrt(), root, "{len}");
                assert_eq!((square - 1).sqrt(), root - 1, "{len}");
            }
            let a = operand::<R>(&mut rng, len);
            assert_eq!(oracle(&a.sqrt()), oracle(&a).sqrt());
        }
    }
    in_both_radices!(test);
}

#[test]
fn radix_and_text_conversions() {
    let mut rng = Rng::with_seed(7);
    for len in lengths(&mut rng) {
        for binary in [operand::<Binary>(&mut rng, len), all_ones(len), Limbs::base_power(len)] {
            let (text, mut written) = (oracle(&binary).to_string(), String::new());
            binary.convert::<Decimal>().write_digits(&mut written).unwrap();
            assert_eq!(written, text);
            assert_eq!(Limbs::from_digits(text.as_bytes()).decimal_len(), text.len() as u64);
            assert_eq!(Limbs::from_digits(text.as_bytes()).convert(), binary);
        }
        for decimal in [operand::<Decimal>(&mut rng, len), all_ones(len), Limbs::base_power(len)] {
            assert_eq!(oracle(&decimal.convert::<Binary>()), oracle(&decimal));
            assert_eq!(decimal.convert::<Binary>().convert(), decimal);
        }
    }
}

/// Limbs from a few extreme values make the guess of a digit too large, and its top limbs equal to the divisor's.
#[test]
fn long_division_and_roots_correct_their_guesses() {
    let mut rng = Rng::with_seed(12);
    let mut extreme = |most| {
        let limb = |rng: &mut Rng| {
            [0, 1, 1 << 62, 1 << 63, (1 << 63) + 1, u64::MAX - 1, u64::MAX, rng.u64(..)][rng.usize(..8)]
        };
        Limbs::<Binary>::new((0..rng.usize(1..=most)).map(|_| limb(&mut rng)).collect()) + 1
    };
    for _ in 0..cases(30_000) {
        let (a, d) = (extreme(8), extreme(4));
        let (quotient, rest) = a.div_rem(&d);
        assert_eq!((oracle(&quotient), oracle(&rest)), (oracle(&a) / oracle(&d), oracle(&a) % oracle(&d)));
        assert_eq!(oracle(&a.sqrt()), oracle(&a).sqrt());
    }
}

/// Karatsuba's method splits unevenly, and takes a much longer factor in pieces.
#[test]
fn products_of_every_two_short_lengths() {
    let mut rng = Rng::with_seed(13);
    for (long, short) in
        (1..=binary::PRODUCT_TO + 40).flat_map(|long| (1..=long).map(move |short| (long, short)))
    {
        let [a, b] = [long, short].map(|len| operand::<Binary>(&mut rng, len));
        assert!(oracle(&a.mul(&b)) == oracle(&a) * oracle(&b), "{long} by {short}");
    }
}
