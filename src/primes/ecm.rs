//! Lenstra's elliptic curve method, on Montgomery's curves with Suyama's parameters.

use super::sieve_to;
use crate::int::Modulus;
use crate::{Int, Result, context, parallel};

/// The bound of the first stage and the number of curves, which together find most factors of 12, 15, 20 and 25 digits.
const ROUNDS: [(usize, u64); 4] = [(400, 12), (2000, 26), (11_000, 90), (50_000, 200)];
/// The second stage goes this many times as far, in steps of `STRIDE`.
const SECOND_STAGE: usize = 60;
const STRIDE: usize = 210;
/// The effort for one number, as the sum of those bounds times a product's cost, which is 1 up to 256 bits.
const EFFORT: u64 = 12_000_000;

/// A point by its coordinates X and Z.
type Point = [Int; 2];

struct Curve<'a> {
    modulus: &'a Modulus,
    /// (A + 2)/4.
    constant: Int,
}

impl Curve<'_> {
    fn times(&self, x: &Int, y: &Int) -> Int {
        self.modulus.reduce(&(x * y))
    }

    fn double(&self, [x, z]: &Point) -> Point {
        let [sum, difference] = [x + z, x - z].map(|part| self.times(&part, &part));
        let gap = &sum - &difference;
        [self.times(&sum, &difference), self.times(&gap, &(self.times(&self.constant, &gap) + difference))]
    }

    /// The sum of two points, given their `difference`.
    fn add(&self, [a, b]: &Point, [c, d]: &Point, difference: &Point) -> Point {
        let (u, v) = (self.times(&(a - b), &(c + d)), self.times(&(a + b), &(c - d)));
        let [sum, gap] = [&u + &v, u - v].map(|part| self.times(&part, &part));
        [self.times(&difference[1], &sum), self.times(&difference[0], &gap)]
    }

    fn multiple(&self, point: &Point, k: usize) -> Point {
        let step = |[low, high]: [Point; 2], bit| match (k >> bit & 1, self.add(&low, &high, point)) {
            (0, between) => [self.double(&low), between],
            (_, between) => [between, self.double(&high)],
        };
        let [multiple, _] = (0..k.ilog2()).rev().fold([point.clone(), self.double(point)], step);
        multiple
    }
}

/// A number that shares with `n` each prime for which the curve of this `seed` has a smooth order.
fn try_curve(n: &Int, modulus: &Modulus, seed: u64, bound: usize) -> Result<Int> {
    let (u, v) = (Int::from(seed * seed - 5), Int::from(4 * seed));
    let (common, inverse, _) = (u.power(3) * &v * 16).bezout(n);
    if common != 1 {
        return Ok(common);
    }
    let curve = Curve { modulus, constant: modulus.reduce(&((&v - &u).power(3) * (&u * 3 + &v) * inverse)) };
    let (mut point, sieve) = ([u.power(3), v.power(3)], sieve_to((bound * SECOND_STAGE) as u64)?);
    for prime in sieve.primes_from(2).take_while(|&prime| prime <= bound) {
        context::check()?;
        point = curve.multiple(&point, prime.pow(bound.ilog(prime)));
    }
    if point[1].gcd(n) != 1 {
        return Ok(point[1].clone());
    }
    // A prime k·STRIDE ± j is the order of the point where its multiples by k·STRIDE and by j have the same x.
    let mut small = vec![point.clone(), curve.double(&point)];
    while small.len() < STRIDE / 2 {
        small.push(curve.add(&small[small.len() - 1], &point, &small[small.len() - 2]));
    }
    let (stride, mut k, mut product) =
        (curve.multiple(&point, STRIDE), (bound / STRIDE).max(1), Int::from(1));
    let mut pair = [k, k + 1].map(|k| curve.multiple(&stride, k));
    for prime in sieve.primes_from(bound + 1).take_while(|&prime| prime < bound * SECOND_STAGE) {
        while prime > k * STRIDE + STRIDE / 2 {
            context::check()?;
            (pair, k) = ([pair[1].clone(), curve.add(&pair[1], &stride, &pair[0])], k + 1);
        }
        let ([a, b], [c, d]) = (&pair[0], &small[prime.abs_diff(k * STRIDE) - 1]);
        product = curve.times(&product, &modulus.reduce(&(a * d - b * c)));
    }
    Ok(product)
}

/// A proper divisor of a composite `n` that is no perfect power, unless the effort is used up.
pub(super) fn divisor_of(n: &Int) -> Result<Option<Int>> {
    let (modulus, cost, mut spent, mut seed) = (Modulus::new(n), n.bits().div_ceil(256).pow(2), 0, 6);
    for (bound, curves) in ROUNDS {
        for _ in 0..curves / 2 {
            (spent, seed) = (spent + 2 * bound as u64 * cost, seed + 2);
            if spent > EFFORT {
                return Ok(None);
            }
            context::report(spent, Some(EFFORT), "steps of factoring");
            let curve = |seed| try_curve(n, &modulus, seed, bound);
            for found in <[_; 2]>::from(parallel::join(true, || curve(seed), || curve(seed + 1))) {
                let common = found?.gcd(n);
                if common > 1 && common < *n {
                    return Ok(Some(common));
                }
            }
        }
    }
    Ok(None)
}
