//! Factorisation: by a table, trial division, perfect powers, Pollard's rho method and elliptic curves.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use machine_prime::{mont_prod, mont_sub, mul_inv2};
use num_integer::Integer;
use smallvec::SmallVec;

use super::primality::divisor_of;
use super::{ecm, is_prime, is_prime_word, is_probable_prime, sieve_to};
use crate::{Error, Int, Result, context, fibonacci};

/// The odd numbers below this have their least prime factors in a table.
const TABLE: u64 = 1 << 21;
const TRIAL_DIVISORS: usize = 1 << 13;

/// The primes of a positive `n` with their exponents, ascending.
pub(crate) fn factor_word(n: u64) -> SmallVec<[(u64, u32); 8]> {
    let (mut factors, mut rest) = (SmallVec::<[(u64, u32); 8]>::new(), n >> n.trailing_zeros());
    factors.extend(n.is_multiple_of(2).then(|| (2, n.trailing_zeros())));
    while rest > 1 {
        let (prime, mut exponent) = (prime_factor(rest), 0);
        while rest.is_multiple_of(prime) {
            (rest, exponent) = (rest / prime, exponent + 1);
        }
        factors.push((prime, exponent));
    }
    factors.sort_unstable();
    factors
}

/// A prime factor of an odd `n` above 1.
fn prime_factor(n: u64) -> u64 {
    /// For each odd number its least prime factor, or 0 if it is prime.
    static LEAST: OnceLock<Vec<u16>> = OnceLock::new();
    /// Each small odd prime, its inverse modulo 2^64, and the greatest quotient by it. Multiplying by the inverse takes just
    /// the multiples of the prime to those quotients.
    static SMALL: OnceLock<Vec<[u64; 3]>> = OnceLock::new();
    let odd_primes = |end: u64| (3..end).filter(|&p| is_prime_word(p as i64));
    if n < TABLE && (n >= 1 << 10 || LEAST.get().is_some()) {
        let least = LEAST.get_or_init(|| {
            let mut least = vec![0; TABLE as usize / 2];
            for p in odd_primes(TABLE.isqrt() + 1).rev().map(|p| p as usize) {
                least[p * p / 2..].iter_mut().step_by(p).for_each(|factor| *factor = p as u16);
            }
            least
        });
        return Some(u64::from(least[n as usize / 2])).filter(|&prime| prime > 0).unwrap_or(n);
    }
    let small = SMALL.get_or_init(|| odd_primes(1 << 10).map(|p| [p, mul_inv2(p), u64::MAX / p]).collect());
    match small.iter().find(|[_, inverse, greatest]| n.wrapping_mul(*inverse) <= *greatest) {
        Some(&[prime, ..]) => prime,
        None if machine_prime::is_prime(n) => n,
        None => prime_factor(rho(n)),
    }
}

/// A proper divisor of an odd composite, by Brent's form of Pollard's rho method in Montgomery's arithmetic.
fn rho(n: u64) -> u64 {
    const BATCH: u32 = 32;
    let inverse = mul_inv2(n);
    let attempt = |shift: u64| {
        let (mut x, mut saved, mut product) = (2, 2, 1);
        (1u32..).find_map(|step| {
            x = mont_sub(mont_prod(x, x, inverse, n), shift, n);
            product = mont_prod(product, x.abs_diff(saved), inverse, n);
            saved = if step.is_power_of_two() { x } else { saved };
            // After a few attempts in which all factors came at once, each step is tested.
            (step.is_multiple_of(BATCH) || shift > 2).then(|| product.gcd(&n)).filter(|&common| common > 1)
        })
    };
    (1..n).filter_map(attempt).find(|&common| common < n).expect("some shift separates the factors")
}

/// The r and the greatest k with r^k = `n`, for n ≥ 2.
pub(crate) fn perfect_power(n: &Int) -> Result<(Int, u64)> {
    let (mut root, mut exponent) = (n.clone(), 1);
    for prime in sieve_to(n.bits())?.primes_from(2).map(|prime| prime as u64) {
        context::check()?;
        if prime >= root.bits() {
            break;
        }
        while root.trailing_zeros().is_some_and(|twos| twos.is_multiple_of(prime))
            && let Some(smaller) = root.exact_root(prime)
        {
            (root, exponent) = (smaller, exponent * prime);
        }
    }
    Ok((root, exponent))
}

/// The primes of a positive `n` with their exponents, ascending. Each is proved prime.
pub(crate) fn factor(n: &Int) -> Result<Vec<(Int, u64)>> {
    if let Some(word) = n.to_u64() {
        return Ok(factor_word(word)
            .into_iter()
            .map(|(prime, exponent)| (prime.into(), exponent.into()))
            .collect());
    }
    let (mut found, mut rest) = (BTreeMap::<Int, u64>::new(), n.clone().for_short_steps());
    // A long number is often a product of many small primes.
    let bound = TRIAL_DIVISORS.max(n.bits() as usize);
    for prime in sieve_to(bound as u64)?.primes_from(2).take_while(|&prime| prime < bound) {
        if rest.floor_mod_u64(prime as u64) == 0 {
            context::check()?;
            let exponent;
            (exponent, rest) = rest.without_factor(&prime.into());
            found.insert(prime.into(), exponent);
        }
    }
    let (mut open, mut known) = (vec![(rest, 1)], None);
    while let Some((part, exponent)) = open.pop() {
        if let Some(word) = part.to_u64() {
            factor_word(word).into_iter().for_each(|(prime, own)| {
                *found.entry(prime.into()).or_default() += exponent * u64::from(own)
            });
            continue;
        } else if is_probable_prime(&part)? {
            is_prime(&part).map_err(|error| error.within("in a factorisation", false))?;
            *found.entry(part).or_default() += exponent;
            continue;
        }
        let (root, power) = perfect_power(&part)?;
        if power > 1 {
            open.push((root, exponent * power));
            continue;
        }
        let known = match &mut known {
            Some(known) => known,
            none => none.insert(algebraic_factors(n)?),
        };
        let divisor =
            match known.iter().map(|other| other.gcd(&part)).find(|common| *common > 1 && *common < part) {
                Some(divisor) => divisor,
                None => split(&part)?,
            };
        open.extend([(part.floor_div(&divisor), exponent), (divisor, exponent)]);
    }
    Ok(found.into_iter().collect())
}

fn split(n: &Int) -> Result<Int> {
    let too_hard = || {
        Error::undecided(format!("a composite number of {} digits could not be factored", n.decimal_len()))
    };
    divisor_of(n, &mut (1 << 13))?.map_or_else(|| ecm::divisor_of(n)?.ok_or_else(too_hard), Ok)
}

/// If `n` is a Fibonacci or a Lucas number or is next to a power, the terms of the same kind whose indices divide twice its own.
fn algebraic_factors(n: &Int) -> Result<Vec<Int>> {
    let proper = |index: u64| (2..=index).filter(move |divisor| (2 * index).is_multiple_of(*divisor));
    let near = (n.log2() / 1.618_033_988_749_895_f64.log2()).round() as u64;
    for index in near..near + 3 {
        if fibonacci::fib(index as i64)? == *n || fibonacci::lucas(index as i64)? == *n {
            return proper(index).map(|divisor| fibonacci::fib(divisor as i64)).collect();
        }
    }
    for neighbour in [n + 1, n - 1] {
        if let (base, index @ 2..) = perfect_power(&neighbour)? {
            return Ok(proper(index).map(|divisor| base.power(divisor) - 1).collect());
        }
    }
    Ok(Vec::new())
}
