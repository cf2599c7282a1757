//! Lenstra's elliptic curve method, on Montgomery's curves with Suyama's parameters.

use super::sieve_to;
use crate::int::Residues;
use crate::{Int, Result, context};

/// The second stage goes this many times as far, in steps of `STRIDE`.
const SECOND_STAGE: usize = 60;
const STRIDE: usize = 210;

/// A point by its coordinates X and Z.
type Point<R> = [<R as Residues>::Element; 2];

struct Curve<'a, R: Residues> {
    ring: &'a R,
    /// (A + 2)/4.
    constant: R::Element,
}

impl<R: Residues> Curve<'_, R> {
    fn double(&self, [x, z]: &Point<R>) -> Point<R> {
        let ring = self.ring;
        let [sum, difference] = [ring.add(x, z), ring.sub(x, z)].map(|part| ring.mul(&part, &part));
        let gap = ring.sub(&sum, &difference);
        [ring.mul(&sum, &difference), ring.mul(&gap, &ring.add(&ring.mul(&self.constant, &gap), &difference))]
    }

    /// The sum of two points, given their `difference`.
    fn add(&self, [a, b]: &Point<R>, [c, d]: &Point<R>, difference: &Point<R>) -> Point<R> {
        let ring = self.ring;
        let (u, v) = (ring.mul(&ring.sub(a, b), &ring.add(c, d)), ring.mul(&ring.add(a, b), &ring.sub(c, d)));
        let [sum, gap] = [ring.add(&u, &v), ring.sub(&u, &v)].map(|part| ring.mul(&part, &part));
        [ring.mul(&difference[1], &sum), ring.mul(&difference[0], &gap)]
    }

    fn multiple(&self, point: &Point<R>, k: usize) -> Point<R> {
        let step = |[low, high]: [Point<R>; 2], bit| match (k >> bit & 1, self.add(&low, &high, point)) {
            (0, between) => [self.double(&low), between],
            (_, between) => [between, self.double(&high)],
        };
        let [multiple, _] = (0..k.ilog2()).rev().fold([point.clone(), self.double(point)], step);
        multiple
    }
}

/// A number that shares with `n` each prime for which the curve of this `seed` has a smooth order.
pub(super) fn try_curve(n: &Int, ring: &impl Residues, seed: u64, bound: usize) -> Result<Int> {
    let (u, v) = (Int::from(seed * seed - 5), Int::from(4 * seed));
    let (common, inverse, _) = (u.power(3) * &v * 16).bezout(n);
    if common != 1 {
        return Ok(common);
    }
    let curve = Curve { ring, constant: ring.element(&((&v - &u).power(3) * (&u * 3 + &v) * inverse)) };
    let (mut point, sieve) =
        ([u, v].map(|part| ring.element(&part.power(3))), sieve_to((bound * SECOND_STAGE) as u64)?);
    for prime in sieve.primes_from(2).take_while(|&prime| prime <= bound) {
        context::check()?;
        point = curve.multiple(&point, prime.pow(bound.ilog(prime)));
    }
    if ring.number(&point[1]).gcd(n) != 1 {
        return Ok(ring.number(&point[1]));
    }
    // A prime k·STRIDE ± j is the order of the point where its multiples by k·STRIDE and by j have the same x.
    let mut small = vec![point.clone(), curve.double(&point)];
    while small.len() < STRIDE / 2 {
        small.push(curve.add(&small[small.len() - 1], &point, &small[small.len() - 2]));
    }
    let (stride, mut k, mut product) =
        (curve.multiple(&point, STRIDE), (bound / STRIDE).max(1), ring.element(&1.into()));
    let mut pair = [k, k + 1].map(|k| curve.multiple(&stride, k));
    for prime in sieve.primes_from(bound + 1).take_while(|&prime| prime < bound * SECOND_STAGE) {
        while prime > k * STRIDE + STRIDE / 2 {
            context::check()?;
            (pair, k) = ([pair[1].clone(), curve.add(&pair[1], &stride, &pair[0])], k + 1);
        }
        let ([a, b], [c, d]) = (&pair[0], &small[prime.abs_diff(k * STRIDE) - 1]);
        product = ring.mul(&product, &ring.sub(&ring.mul(a, d), &ring.mul(b, c)));
    }
    Ok(ring.number(&product))
}
