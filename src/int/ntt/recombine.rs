//! From residues back to limbs: Garner's form of the Chinese remainder theorem, then the carries.
//!
//! A coefficient is v₀ + v₁·p₀ + v₂·p₀p₁ + v₃·p₀p₁p₂, with each digit vₖ in [0, pₖ). Write these weights in base B,
//! with limbs between −B/2 and B/2. Each limb of the answer then starts as a column C, a sum of products of a digit
//! and such a limb, which has to be split as C = qB + r. That needs no double-length arithmetic, so it is done in
//! vectors:
//!
//! - Wrapping products give C modulo 2^64.
//! - Doubles give C/B to within 0.17. A coefficient sums fewer than 2^40 products, so v₃ < 2^20, and all the terms
//!   but that of v₂ are below 2^37. That one is below 0.4·2^50. The two roundings of its weight move it by at most
//!   0.1, and the roundings of the product and of the last sum by 1/32 each.
//!
//! In base 10^19, rounding C/B gives a q with |r| < 0.67·B < 2^63, so r is C − qB modulo 2^64. In base 2^64, r is C
//! modulo 2^64, and rounding (C − r)/B gives q.

use std::ops::Range;

use super::field::{Field, PRIMES, ROUNDER};
use super::roots::Aligned;
use super::{MAX_WIDTH, Plan};
use crate::int::limbs::{Radix, add_into, shares};
use crate::simd::Isa;

/// Coefficients whose digits vₖ are found together, before the carries are added.
const TILE: usize = 128;

/// How many limbs a coefficient can reach beyond its own: it is below 2^199 < B⁴.
const SPILL: usize = 3;

/// For the k-th prime, the numbers vₖ = r·`GARNER[k][k]` + Σ vᵢ·`GARNER[k][i]` is made with, from a residue r.
const GARNER: [[f64; 4]; 4] = {
    let mut table = [[0.0; 4]; 4];
    let mut k = 0;
    while k < 4 {
        let prime = PRIMES[k];
        let mut inverse = 1;
        let mut i = k;
        while i > 0 {
            i -= 1;
            inverse = prime.mul(inverse, prime.inverse(PRIMES[i].p));
            table[k][i] = -prime.balanced(inverse);
        }
        table[k][k] = prime.balanced(inverse);
        k += 1;
    }
    table
};

/// The weight of each vₖ, in limbs between −B/2 and B/2.
const fn weights(base: u128) -> [[i64; SPILL]; 4] {
    let (mut weights, base) = ([[1, 0, 0]; 4], base as i128);
    let mut k = 1;
    while k < 4 {
        let (mut limb, mut carry) = (0, 0);
        while limb < SPILL {
            let value = weights[k - 1][limb] as i128 * PRIMES[k - 1].p as i128 + carry;
            carry = (value + base / 2).div_euclid(base);
            weights[k][limb] = (value - carry * base) as i64;
            limb += 1;
        }
        k += 1;
    }
    weights
}

/// What a run of coefficients carries out of its own limbs.
pub(super) type Spill = [u64; SPILL];

/// The unscaled inverse transforms of one convolution, by prime.
pub(super) struct Residues<'a>(pub &'a [&'a [f64]]);

impl Residues<'_> {
    pub fn primes(&self) -> usize {
        self.0.len()
    }

    /// The sum of coefficient i times B^(i − `columns.start`), over `columns`, with `room` for more limbs.
    pub fn recombine<R: Radix>(&self, plan: &Plan, columns: Range<usize>, room: usize) -> Vec<u64> {
        let fill = |start, share: &mut [u64]| plan.kernels.fill(R::BASE, self, columns.start + start, share);
        if !plan.is_parallel() {
            let mut limbs = Vec::with_capacity(columns.len() + SPILL + room);
            limbs.resize(columns.len(), 0);
            let spill = fill(0, &mut limbs);
            limbs.extend(spill);
            return limbs;
        }
        let (mut limbs, spills) = shares::written(columns.len(), SPILL + room, |start, share| {
            (start + share.len(), fill(start, share))
        });
        limbs.extend([0; SPILL]);
        for (end, spill) in spills {
            add_into::<R>(&mut limbs[end..], &spill);
        }
        limbs
    }
}

/// One digit of each coefficient of a tile. They start at `MAX_WIDTH`, after the last ones of the tile before.
type Digits = Aligned<{ MAX_WIDTH + TILE }>;

/// Fills `limbs` from the coefficients at `start` and after, given their residues modulo `P` primes.
#[inline(always)]
pub(super) fn fill<S: Isa<W>, const W: usize, R: Radix, const P: usize>(
    isa: S,
    Residues(residues): &Residues,
    start: usize,
    limbs: &mut [u64],
) -> Spill {
    let factors = garner_factors::<S, W, P>(isa, residues[0].len());
    let mut digits: [Digits; P] = [const { Aligned([0.0; _]) }; P];
    let (mut quotients, mut rests, mut carry, mut spill) = ([0; TILE], [0; TILE], 0, [0; SPILL]);
    let (mut first, end) = (start - start % W, start + limbs.len());
    while first < end + SPILL {
        // Of this tile's columns, those in `skipped..real` have coefficients, and those up to `count` spill.
        let (skipped, real) = (start.saturating_sub(first), end.saturating_sub(first).min(TILE));
        let count = (end + SPILL - first).min(TILE);
        let (vectors, digits) = (first / W..first / W + real.div_ceil(W), &mut digits);
        garner::<S, W, P, 0>(isa, residues, vectors.clone(), &factors, digits);
        garner::<S, W, P, 1>(isa, residues, vectors.clone(), &factors, digits);
        garner::<S, W, P, 2>(isa, residues, vectors.clone(), &factors, digits);
        if P == 4 {
            garner::<S, W, P, 3>(isa, residues, vectors, &factors, digits);
        }
        if skipped > 0 || real < count {
            for Aligned(digits) in &mut *digits {
                digits[MAX_WIDTH..][..skipped].fill(0.0);
                digits[MAX_WIDTH..][real..count].fill(0.0);
            }
        }
        for index in 0..count.next_multiple_of(MAX_WIDTH).min(TILE) {
            (quotients[index], rests[index]) = split_column::<R, P>(digits, MAX_WIDTH + index);
        }
        if skipped < real {
            let tile = &mut limbs[first + skipped - start..first + real - start];
            add_carries::<R>(tile, &quotients[skipped..], &rests[skipped..], &mut carry);
        }
        if real < count {
            let tile = &mut spill[first + real - end..first + count - end];
            add_carries::<R>(tile, &quotients[real..], &rests[real..], &mut carry);
        }
        for digits in digits {
            digits.0.copy_within(TILE.., 0);
        }
        first += TILE;
    }
    spill
}

/// Finds digit `K` of the coefficients in some `vectors` of the residues, from their lower digits.
#[inline(always)]
fn garner<S: Isa<W>, const W: usize, const P: usize, const K: usize>(
    isa: S,
    residues: &[&[f64]],
    vectors: Range<usize>,
    factors: &[[f64; 4]; 4],
    digits: &mut [Digits; P],
) {
    let (field, factors, residues) =
        (Field::new(isa, PRIMES[K]), factors[K], &residues[K].as_chunks().0[vectors]);
    for index in 0..residues.len().min(TILE / W) {
        // Sizes: 4.95·0.501 and 1.001·0.5 for the factors, and under 3 for the sum.
        let mut sum = field.mul(field.load(&residues[index]), field.splat(factors[K]));
        let place = MAX_WIDTH / W + index;
        for i in 0..K {
            sum = sum + field.mul(field.load(&digits[i].0.as_chunks().0[place]), field.splat(factors[i]));
        }
        field.store(field.canonical(sum), &mut digits[K].0.as_chunks_mut().0[place]);
    }
}

/// [`GARNER`], with the factors of the residues divided by the length `len` of the transform.
#[inline(always)]
fn garner_factors<S: Isa<W>, const W: usize, const P: usize>(isa: S, len: usize) -> [[f64; 4]; 4] {
    let mut factors = GARNER;
    for k in 0..P {
        // The length divides p − 1, so its inverse is −(p − 1)/length.
        let field = Field::new(isa, PRIMES[k]);
        let inverse = field.splat((1.0 - PRIMES[k].p as f64) / len as f64);
        factors[k][k] = isa.lanes(field.reduce(field.mul(inverse, field.splat(GARNER[k][k]))))[0];
    }
    factors
}

/// The q and r of the column at `place`. The compiler turns a loop over this into vector code.
#[inline(always)]
fn split_column<R: Radix, const P: usize>(digits: &[Digits; P], place: usize) -> (i64, i64) {
    let nearest = |value: f64| (value + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i64;
    let term = |k: usize, limb: usize| {
        let (digit, weight) = (digits[k].0[place - limb], const { weights(R::BASE) }[k][limb]);
        (digit * (weight as f64 / R::BASE as f64), nearest(digit).wrapping_mul(weight))
    };
    let plus = |a: (f64, i64), b: (f64, i64)| (a.0 + b.0, a.1.wrapping_add(b.1));
    let mut small = plus(plus(term(0, 0), term(1, 0)), term(2, 1));
    if P == 4 {
        small = plus(plus(small, term(3, 0)), plus(term(3, 1), term(3, 2)));
    }
    let (estimate, low) = plus(small, term(2, 0));
    if R::MAX == u64::MAX {
        (nearest(estimate - f64::from((low >> 32) as i32) / 4_294_967_296.0), low)
    } else {
        (nearest(estimate), low.wrapping_sub(nearest(estimate).wrapping_mul(R::BASE as i64)))
    }
}

/// Makes each limb its r plus the carry, which is the q before it less a borrow. That sum is between −B and B.
#[inline(always)]
fn add_carries<R: Radix>(limbs: &mut [u64], quotients: &[i64], rests: &[i64], carry: &mut i64) {
    let (quotients, rests) = (&quotients[..limbs.len()], &rests[..limbs.len()]);
    if let Some(next) = add_carries_apart::<R>(limbs, quotients, rests, *carry) {
        return *carry = next;
    }
    for index in 0..limbs.len() {
        let sum = i128::from(rests[index]) + i128::from(*carry);
        // In base 10^19 the sum fits a word, whose sign is quicker to find.
        let borrow = if R::MAX == u64::MAX { (sum >> 64) as i64 } else { sum as i64 >> 63 };
        limbs[index] = (sum as u64).wrapping_add(borrow as u64 & R::BASE as u64);
        *carry = quotients[index] + borrow;
    }
}

/// As [`add_carries`] for a whole tile, in vectors, and returns the next carry.
///
/// An r plus the q before it has the same sign with a borrow as without, unless it is zero. So the limbs do not wait for
/// each other. This gives up if such a sum is zero, or does not fit a word.
#[inline(always)]
fn add_carries_apart<R: Radix>(
    limbs: &mut [u64],
    quotients: &[i64],
    rests: &[i64],
    carry: i64,
) -> Option<i64> {
    let limbs = <&mut [u64; TILE]>::try_from(limbs).ok()?;
    let (mut sums, mut is_rare) = ([0; TILE + 1], false);
    for index in 0..TILE {
        let (rest, quotient) = (rests[index], if index == 0 { carry } else { quotients[index - 1] });
        let sum = rest.wrapping_add(quotient);
        is_rare |= (sum == 0) | ((sum ^ rest) & (sum ^ quotient) < 0);
        sums[index + 1] = sum;
    }
    for index in 0..TILE {
        let (sum, borrow) = (sums[index + 1], sums[index] >> 63);
        limbs[index] = (sum.wrapping_add(borrow) as u64).wrapping_add((sum >> 63) as u64 & R::BASE as u64);
    }
    (!is_rare).then_some(quotients[TILE - 1] + (sums[TILE] >> 63))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::int::limbs::{Binary, Decimal};

    /// Half a tile always takes the plain loop.
    #[test]
    fn carries_in_vectors_match_the_plain_loop() {
        fn test<R: Radix>(largest_rest: i64) {
            let mut rng = fastrand::Rng::with_seed(1);
            for round in 0..2000 {
                let quotients: [i64; TILE] = std::array::from_fn(|_| rng.i64(-1 << 49..1 << 49));
                let mut rests: [i64; TILE] = std::array::from_fn(|_| rng.i64(-largest_rest..=largest_rest));
                let place = rng.usize(1..TILE);
                let rare = [-quotients[place - 1], largest_rest, -largest_rest];
                rests[place] = rare.get(round % 4).copied().unwrap_or(rests[place]);
                let [whole, halves] = [TILE, TILE / 2].map(|len| {
                    let (mut limbs, mut carry) = ([0; TILE], round as i64 - 1000);
                    for start in (0..TILE).step_by(len) {
                        add_carries::<R>(
                            &mut limbs[start..][..len],
                            &quotients[start..],
                            &rests[start..],
                            &mut carry,
                        );
                    }
                    (limbs, carry)
                });
                assert_eq!(whole, halves);
            }
        }
        test::<Binary>(i64::MAX);
        test::<Decimal>((Decimal::BASE * 2 / 3) as i64);
    }
}
