//! How many primes there are up to a number, and which is the n-th.

use super::sieve::{LONGEST_SIEVE, sieve_near, sieve_to};
use super::{first_listed, is_prime_word, listed_to};
use crate::{Error, Int, Result, context};

/// Counting takes about a minute here.
const GREATEST: u64 = 100_000_000_000_000;
/// Up to here a sieve is about as quick as one count, and then answers again at no cost.
const SIEVED: u64 = 1 << 27;

fn too_far() -> Error {
    Error::limit("primes are counted only up to 10^14")
}

pub(crate) fn prime_pi(n: &Int) -> Result<u64> {
    let n = if n.is_negative() { 0 } else { n.to_u64().filter(|&n| n <= GREATEST).ok_or_else(too_far)? };
    if let Some(primes) = listed_to(n) {
        return Ok(primes.len() as u64);
    }
    match sieve_near(n).map(Ok).or_else(|| (n <= SIEVED).then(|| sieve_to(n))) {
        Some(sieve) => Ok(sieve?.prime_pi(n as usize) as u64),
        None => by_quotients(n),
    }
}

/// Legendre's sieve on the values ⌊n/k⌋, in O(n^(3/4)) time and O(√n) memory.
///
/// Once the primes below p are sifted out, p removes as many numbers up to v as are left between p and ⌊v/p⌋.
fn by_quotients(n: u64) -> Result<u64> {
    let root = n.isqrt() as usize;
    context::check_memory(16 * root as u64, "counting primes")?;
    let mut small: Vec<u64> = (0..=root as u64).map(|v| v.saturating_sub(1)).collect();
    let mut large: Vec<u64> = (0..=root as u64).map(|k| n / k.max(1) - 1).collect();
    for p in 2..=root {
        if small[p] == small[p - 1] {
            continue;
        }
        context::check()?;
        let below = small[p - 1];
        for k in 1..=(root as u64).min(n / (p as u64).pow(2)) as usize {
            large[k] -=
                if k <= root / p { large[k * p] } else { small[(n / (k as u64 * p as u64)) as usize] }
                    - below;
        }
        for v in (p.saturating_mul(p)..=root).rev() {
            small[v] -= small[v / p] - below;
        }
    }
    Ok(large[1])
}

/// The `n`-th prime, counted from 1.
pub(crate) fn nth_prime(n: &Int) -> Result<u64> {
    n.require_at_least(1, "the index of a prime")?;
    let (count, size) = (n.to_u64().filter(|&n| n < GREATEST).ok_or_else(too_far)?, n.approx().max(6.0));
    if let Some(&prime) = usize::try_from(count).ok().and_then(first_listed).and_then(<[_]>::last) {
        return Ok(prime.into());
    }
    // Rosser's bound is above the prime.
    let bound = (size * (size.ln() + size.ln().ln())) as u64 + 1;
    if let Some(sieve) =
        sieve_near(bound).map(Ok).or_else(|| (bound <= LONGEST_SIEVE / 8).then(|| sieve_to(bound)))
    {
        return Ok(sieve?.nth_prime(count as usize) as u64);
    }
    // Two of Newton's steps come close, and the rest is walked.
    let mut x = bound - count;
    let mut below = prime_pi(&x.into())?;
    for _ in 0..2 {
        x = x.saturating_add_signed(((count as f64 - below as f64) * (x as f64).ln()) as i64);
        below = prime_pi(&x.into())?;
    }
    while below != count || !is_prime_word(x as i64) {
        context::check()?;
        (x, below) = match below < count {
            true => (x + 1, below + u64::from(is_prime_word(x as i64 + 1))),
            false => (x - 1, below - u64::from(is_prime_word(x as i64))),
        };
    }
    Ok(x)
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_match_the_sieve() {
        let sieve = super::sieve_to(1 << 20).unwrap();
        for n in (2..3000).chain([1_018_080, 1_018_081, 1 << 20]) {
            assert_eq!(super::by_quotients(n).unwrap(), sieve.prime_pi(n as usize) as u64, "{n}");
        }
    }
}
