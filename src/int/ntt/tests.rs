//! Every shape of transform at every width, on each instruction set of this machine and on the portable ones.

use fastrand::Rng;
use smallvec::smallvec;

use super::field::{Field, ORDER, PRIMES};
use super::kernels::{Compiled, Kernels, compiled_for};
use super::roots::{Aligned, Roots};
use super::{LEAF, MAX_WIDTH, MIN_ROW, Operand, Plan, three_prime_overlap};
use crate::int::limbs::{Binary, Limbs, Radix};
use crate::simd::{self, Portable};
use crate::testing::{all_ones, in_both_radices, operand, oracle};

/// The portable paths are slow, so they get shorter rows. Those still reach twiddles that are not stored.
fn plans() -> impl Iterator<Item = Plan> {
    let longest = if cfg!(feature = "gmp") { 18 } else { 14 };
    let native = simd::available().map(move |(name, set)| {
        (&*Box::leak(compiled_for(set)), if name == "portable" { 12 } else { longest })
    });
    let emulated: [&'static dyn Kernels; 2] =
        [&Compiled::<_, 4, 2>(Portable::<true>), &Compiled::<_, 8, 4>(Portable::<true>)];
    native.chain(emulated.map(|kernels| (kernels, 12))).flat_map(|(kernels, longest)| {
        let shapes = (MIN_ROW.ilog2()..=longest).flat_map(|bits| [3, 4, 5].map(|rows| (rows, 1 << bits)));
        shapes.map(move |(rows, row_len)| Plan {
            rows,
            row_len,
            primes: if row_len <= 128 && rows != 3 { 4 } else { 3 },
            kernels,
        })
    })
}

/// The product of the first operand and the last.
fn product<R: Radix>(plan: Plan, operands: &[Operand]) -> Limbs<R> {
    let [limbs] = plan.convolve::<R, 1>(operands, [smallvec![[0, operands.len() - 1]]], 0..plan.len(), 0);
    Limbs::new(limbs)
}

/// (B^n − 1)² = B^2n − 2·B^n + 1.
fn assert_squares_all_ones<R: Radix>(plan: Plan, len: usize) {
    let ones = all_ones::<R>(len);
    let expected = (ones.clone() - 1).shift_up(len) + 1;
    let square = product::<R>(plan, &[Operand::Limbs(ones.limbs())]);
    assert!(square == expected, "{} rows of {}", plan.rows, plan.row_len);
}

#[test]
fn the_primes_are_as_the_bound_needs() {
    for prime in PRIMES {
        assert!(5 * prime.p < 4 << 50 && prime.p % ORDER == 1);
        assert!((3..=prime.p.isqrt()).step_by(2).all(|divisor| prime.p % divisor != 0));
        assert_eq!(prime.pow(prime.root, ORDER), 1);
        assert!([2, 3, 5].iter().all(|factor| prime.pow(prime.root, ORDER / factor) != 1));
    }
}

/// Only transforms of hundreds of millions of digits reach most of these blocks.
#[test]
fn twiddles_of_far_blocks_are_right_and_small() {
    fn test<const W: usize, const N: usize>(parts: usize) {
        let mut rng = Rng::with_seed(3);
        for (index, prime) in PRIMES.into_iter().enumerate() {
            let (field, last) = (Field::<_, W>::new(Portable::<true>, prime), (1 << 30) / parts - 1);
            for block in [last, last / 2 + 1, rng.usize(..last), rng.usize(..last.min(10_000))] {
                let room = &mut None::<Aligned<N>>;
                let twiddles = field.twiddles(&Roots::get(index)[0], block, parts, room);
                for count in (0..parts.ilog2()).map(|level| 1 << level) {
                    for (j, &found) in (block * count..).zip(twiddles.level(count)).step_by(count / 4 + 1) {
                        // The exponent of w(j) is j with its 29 bits reversed.
                        let expected = prime.pow(prime.root, 15 * u64::from((j as u32).reverse_bits() >> 3));
                        assert_eq!((found as i64).rem_euclid(prime.p as i64) as u64, expected, "{j}");
                        assert!(found.abs() <= 0.56 * prime.p as f64);
                    }
                }
            }
        }
    }
    test::<4, LEAF>(LEAF);
    test::<8, LEAF>(LEAF);
    test::<4, { 2 + MAX_WIDTH }>(4);
    test::<8, { 2 + MAX_WIDTH }>(4);
}

#[test]
fn all_ones_at_every_size() {
    fn test<R: Radix>() {
        plans().for_each(|plan| assert_squares_all_ones::<R>(plan, plan.len() / 2));
    }
    in_both_radices!(test);
}

#[test]
fn products_at_every_size_match_the_oracle() {
    let mut rng = Rng::with_seed(1);
    for plan in plans() {
        let half = plan.len() / 2;
        let short = rng.usize(1..=if cfg!(feature = "gmp") { half } else { half.min(300) });
        let [a, b] = [plan.len() - short, short].map(|len| operand::<Binary>(&mut rng, len));
        let found = product::<Binary>(plan, &[Operand::Limbs(a.limbs()), Operand::Limbs(b.limbs())]);
        assert!(oracle(&found) == oracle(&a) * oracle(&b), "{}", plan.len());
    }
}

#[test]
fn stored_transforms_and_sums_of_products() {
    fn test<R: Radix>() {
        let mut rng = Rng::with_seed(2);
        for plan in plans().filter(|plan| plan.row_len <= 1 << 8 || plan.len() == 1 << 13) {
            let [a, b, c] = [(); 3].map(|()| operand::<R>(&mut rng, plan.len() / 2 - 1));
            let stored = plan.transform(a.limbs());
            let [b_limbs, c_limbs] = [&b, &c].map(|value| Operand::Limbs(value.limbs()));
            // There are more sums than buffers for the factors, and each factor is read by several.
            let sums = [smallvec![[0, 1], [2, 0]], smallvec![[1, 2]], smallvec![[0, 0], [1, 1], [2, 2]]];
            let found = plan.convolve::<R, 3>(
                &[Operand::Spectrum(&stored), b_limbs, c_limbs],
                sums,
                0..plan.len(),
                0,
            );
            let expected = [a.mul(&(b.clone() + &c)), b.mul(&c), a.mul(&a) + &b.mul(&b) + &c.mul(&c)];
            assert!(found.map(Limbs::new) == expected, "{} rows of {}", plan.rows, plan.row_len);
        }
    }
    in_both_radices!(test);
}

#[test]
fn three_primes_reach_exactly_as_far_as_they_are_used() {
    let len = three_prime_overlap(Binary::BASE);
    for (len, primes) in [(len, 3), (len + len / 100, 4)] {
        let plan = Plan::new::<Binary>(2 * len, len);
        assert_eq!(plan.primes, primes);
        assert_squares_all_ones::<Binary>(plan, len);
    }
}
