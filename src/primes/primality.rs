//! Primality. A failed strong test proves a number composite, and a prime is accepted only with a proof.

use super::perfect_power;
use super::small::{TABLE, first_listed, least_factor};
use super::split::divisor_of;
use crate::int::{Modulus, Residues, with_residues};
use crate::{Error, Int, Result, context};

/// The least composite that passes the strong test to all these bases is [`FIRST_LIAR`]
/// (Sorenson and Webster, *Strong pseudoprimes to twelve prime bases*).
const BASES: [u64; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
const FIRST_LIAR: u128 = 3_317_044_064_679_887_385_961_981;
/// How many primes are tried as divisors of n − 1.
const TRIAL_DIVISORS: usize = 1900;
/// The effort that one proof may spend on factoring: see [`divisor_of`]. It finds most factors of up to 18 digits.
const EFFORT: u64 = 500_000;

pub(crate) fn is_prime_word(n: i64) -> bool {
    u64::try_from(n).is_ok_and(is_prime_u64)
}

#[inline]
pub(super) fn is_prime_u64(n: u64) -> bool {
    match n {
        _ if n < 3 || n.is_multiple_of(2) => n == 2,
        ..TABLE => least_factor(n as u32) == n as u32,
        _ => machine_prime::is_prime(n),
    }
}

/// Whether `wanted` is among the first `count` of x, `step`(x), `step`(`step`(x)), …
fn reaches<T: PartialEq>(mut x: T, wanted: &T, count: u64, step: impl Fn(&T) -> T) -> Result<bool> {
    for _ in 0..count {
        if x == *wanted {
            return Ok(true);
        }
        context::check()?;
        x = step(&x);
    }
    Ok(false)
}

/// The strong test, for an odd `n` above the base.
fn passes_strong_test(n: &Int, base: u64) -> Result<bool> {
    let (below, twos) = (n - 1, (n - 1).trailing_zeros().unwrap_or(0));
    let modulus = Modulus::new(n);
    let x = modulus.power(&base.into(), &(&below >> twos))?;
    Ok(x == 1 || reaches(x, &below, twos, |x| modulus.reduce(&x.square()))?)
}

/// The Jacobi symbol (a/n), for an odd positive `n`.
pub(crate) fn jacobi(a: &Int, n: &Int) -> i32 {
    let (mut a, mut n, mut sign) = (a.floor_mod(n), n.clone(), 1);
    while let Some(twos) = a.trailing_zeros() {
        if let Some((a, n)) = a.to_u64().zip(n.to_u64()) {
            return sign * jacobi_word(a, n);
        }
        a >>= twos;
        let flips = (twos % 2 == 1 && n.bit(1) != n.bit(2)) != (a.bit(1) && n.bit(1));
        (a, n, sign) = (n.floor_mod(&a), a, if flips { -sign } else { sign });
    }
    if n == 1 { sign } else { 0 }
}

/// As [`jacobi`].
pub(crate) fn jacobi_word(mut a: u64, mut n: u64) -> i32 {
    let mut flips = 0;
    while a != 0 {
        let twos = a.trailing_zeros();
        a >>= twos;
        // Bit 1 counts the changes of sign: for an odd power of 2 if n is 3 or 5 modulo 8, and by reciprocity.
        flips ^= (u64::from(twos) << 1 & (n ^ n >> 1)) ^ (a & n);
        (a, n) = (n % a, a);
    }
    if n == 1 { 1 - (flips & 2) as i32 } else { 0 }
}

/// Whether a small prime divides `n`, which is above 2^64. A strong test of a longer number is worth more divisions.
fn has_small_factor(n: &Int) -> bool {
    let count = (n.limb_count().saturating_pow(2).saturating_mul(8)).min(1 << 16);
    // The product of a few primes takes one pass over n.
    let (first, rest) = first_listed(count + 15).unwrap_or_default().split_at(15);
    [first].into_iter().chain(rest.chunks(if count <= 2000 { 4 } else { 3 })).any(|primes| {
        let residue = n.floor_mod_u64(primes.iter().copied().map(u64::from).product());
        primes.iter().any(|&prime| residue.is_multiple_of(prime.into()))
    })
}

/// The extra strong Lucas test with Q = 1 and the least P that fits, for an odd `n` that is no square.
fn passes_lucas_test(n: &Int, ring: &impl Residues) -> Result<bool> {
    let p = (3..).map(Int::from).find(|p: &Int| jacobi(&(p.square() - 4), n) == -1).expect("n is no square");
    let twos = (n + 1).trailing_zeros().unwrap_or(0);
    let [zero, two, p] = [0.into(), 2.into(), p].map(|x| ring.element(&x));
    let (odd, mut v, mut next) = ((n + 1) >> twos, two.clone(), p.clone());
    let double = |v: &_| ring.sub(&ring.mul(v, v), &two);
    for bit in (0..odd.bits()).rev() {
        context::check()?;
        let between = ring.sub(&ring.mul(&v, &next), &p);
        (v, next) = match odd.bit(bit) {
            true => (between, double(&next)),
            false => (double(&v), between),
        };
    }
    if (v == two || v == ring.sub(&zero, &two)) && ring.mul(&p, &v) == ring.add(&next, &next) {
        return Ok(true);
    }
    reaches(v, &zero, twos.saturating_sub(1), double)
}

/// The Baillie–PSW test, which every prime passes and no known composite does.
pub(crate) fn is_probable_prime(n: &Int) -> Result<bool> {
    if let Some(word) = n.to_u64() {
        return Ok(is_prime_u64(word));
    }
    if n.is_negative() || has_small_factor(n) {
        return Ok(false);
    }
    let n = n.clone().for_short_steps();
    Ok(passes_strong_test(&n, 2)?
        && !n.is_square()
        && with_residues!(&n, ring => passes_lucas_test(&n, ring))?)
}

pub(crate) fn is_prime(n: &Int) -> Result<bool> {
    if !is_probable_prime(n)? {
        return Ok(false);
    }
    if is_proved(n, &mut { EFFORT })? {
        return Ok(true);
    }
    let error = Error::undecided(format!("{} is a probable prime, and no proof was found", n.brief()));
    Err(error.with_hint("ispseudoprime(n) is the Baillie-PSW test alone"))
}

/// Tries to prove the probable prime `n` prime.
///
/// By Pocklington's theorem, if each prime q of a divisor F of n − 1 has an a with a^(n−1) = 1 and
/// a^((n−1)/q) − 1 prime to n, then every prime factor of n is 1 modulo F. So n is prime if F² ≥ n.
///
/// If only F³ ≥ n, a composite n = c₂F² + c₁F + 1 with 0 ≤ c₁ < F is (aF + 1)(bF + 1) with a + b = c₁ and ab = c₂, so
/// c₁² − 4c₂ is a square (Brillhart, Lehmer and Selfridge, 1975).
fn is_proved(n: &Int, effort: &mut u64) -> Result<bool> {
    if n.to_u128().is_some_and(|n| n < FIRST_LIAR) {
        return BASES
            .iter()
            .try_fold(true, |all, &base| Ok(all && (*n <= Int::from(base) || passes_strong_test(n, base)?)));
    }
    let (below, mut rest) = (n - 1, n - 1);
    let (mut small_divisors, mut waiting) = (first_listed(TRIAL_DIVISORS).into_iter().flatten(), Vec::new());
    while rest.power(3) * n > below.power(3) {
        let small = small_divisors.find(|&&prime| rest.floor_mod_u64(prime.into()) == 0);
        let factor =
            small.map(|&prime| prime.into()).or_else(|| waiting.pop()).unwrap_or_else(|| rest.clone());
        if !is_probable_prime(&factor)? {
            let (root, exponent) = perfect_power(&factor)?;
            let divisor = if exponent > 1 { Some(root) } else { divisor_of(&factor, effort)? };
            let Some(divisor) = divisor else { return Ok(false) };
            waiting.push(divisor);
            continue;
        }
        if !is_proved(&factor, effort)? || !has_witness(n, &factor)? {
            return Ok(false);
        }
        while rest.floor_mod(&factor).is_zero() {
            rest = rest.floor_div(&factor);
        }
    }
    let (high, low) = rest.floor_div_rem(&below.floor_div(&rest));
    Ok(high.is_zero() || !(low.square() - high * 4).is_square())
}

fn has_witness(n: &Int, prime: &Int) -> Result<bool> {
    let (cofactor, modulus) = ((n - 1).floor_div(prime), Modulus::new(n));
    for base in 2..200 {
        let power = modulus.power(&base.into(), &cofactor)?;
        if (&power - 1).gcd(n) == 1 {
            return Ok(modulus.power(&power, prime)? == 1);
        }
    }
    Ok(false)
}
