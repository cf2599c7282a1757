//! Factorisation: by a table, trial division, perfect powers, Pollard's rho method and elliptic curves.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use machine_prime::{mont_prod, mont_sub, mul_inv2};
use smallvec::SmallVec;

use super::primality::is_prime_u64;
use super::small::{TABLE, first_listed, least_factor};
use super::split::divisor_of;
use super::{is_prime, is_probable_prime, sieve_to};
use crate::int::gcd;
use crate::{Error, Int, Result, context, fibonacci};

const TRIAL_DIVISORS: usize = 1 << 13;

/// The effort for one number: see [`divisor_of`].
const EFFORT: u64 = 12_000_000;

/// A word is divided by so many odd primes, which are those below 2^10.
const WORD_DIVISORS: usize = 171;

type Factors = SmallVec<[(u64, u32); 8]>;

/// The primes of a positive `n` with their exponents, ascending.
pub(crate) fn factor_word(n: u64) -> Factors {
    let (mut factors, mut rest) = (Factors::new(), n >> n.trailing_zeros());
    factors.extend(n.is_multiple_of(2).then(|| (2, n.trailing_zeros())));
    if rest >= TABLE {
        rest = without_large_part(rest, &mut factors);
    }
    let mut rest = rest as u32;
    while rest > 1 {
        let prime = least_factor(rest);
        rest /= prime;
        push(&mut factors, prime.into());
    }
    factors
}

/// Adds a prime that is no less than those before it.
#[inline]
fn push(factors: &mut Factors, prime: u64) {
    match factors.last_mut() {
        Some((last, exponent)) if *last == prime => *exponent += 1,
        _ => factors.push((prime, 1)),
    }
}

/// Takes the least primes out of an odd `n` until the table has the rest, and returns that.
fn without_large_part(mut n: u64, factors: &mut Factors) -> u64 {
    /// Each small odd prime, its inverse modulo 2^64, and the greatest quotient by it. Multiplying by the inverse takes just
    /// the multiples of the prime to those quotients.
    static SMALL: LazyLock<Vec<[u64; 3]>> = LazyLock::new(|| {
        let primes =
            first_listed(WORD_DIVISORS + 1).into_iter().flatten().skip(1).map(|&prime| u64::from(prime));
        primes.map(|prime| [prime, mul_inv2(prime), u64::MAX / prime]).collect()
    });
    for &[prime, inverse, greatest] in &*SMALL {
        while n.wrapping_mul(inverse) <= greatest {
            n = n.wrapping_mul(inverse);
            push(factors, prime);
            if n < TABLE {
                return n;
            }
        }
    }
    let (mut open, mut primes) = (SmallVec::<[u64; 6]>::from_slice(&[n]), SmallVec::<[u64; 6]>::new());
    while let Some(part) = open.pop() {
        if is_prime_u64(part) {
            primes.push(part);
        } else {
            let divisor = rho(part);
            open.extend([divisor, part / divisor]);
        }
    }
    primes.sort_unstable();
    primes.into_iter().for_each(|prime| push(factors, prime));
    1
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
            (step.is_multiple_of(BATCH) || shift > 2)
                .then(|| gcd::of_words(product, n))
                .filter(|&common| common > 1)
        })
    };
    (1..n).filter_map(attempt).find(|&common| common < n).expect("some shift separates the factors")
}

/// The r and the greatest k with r^k = `n`, for n ≥ 2.
pub(crate) fn perfect_power(n: &Int) -> Result<(Int, u64)> {
    // k divides the exponent of each prime. If no small prime divides n, the root is above 2^5, which bounds k.
    const SMALL: [u64; 11] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31];
    let (residue, mut multiple) = (n.floor_mod_u64(SMALL.iter().product()), 0);
    for prime in SMALL.into_iter().filter(|&prime| residue.is_multiple_of(prime)) {
        let exponent =
            if n.floor_mod_u64(prime * prime) == 0 { n.clone().without_factor(&prime.into()).0 } else { 1 };
        multiple = gcd::of_words(multiple, exponent);
        if multiple == 1 {
            return Ok((n.clone(), 1));
        }
    }
    let (mut root, mut exponent) = (n.clone(), 1);
    let greatest = if multiple == 0 { n.bits() / 5 } else { multiple };
    for prime in (2..=greatest).filter(|&k| multiple.is_multiple_of(k) && is_prime_u64(k)) {
        context::check()?;
        while let Some(smaller) = root.exact_root(prime) {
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
    let sieve = sieve_to(bound as u64)?;
    let mut primes = sieve.primes_from(2).take_while(|&prime| prime < bound).map(|prime| prime as u64);
    while rest.to_u64().is_none() {
        // The product of a few primes takes one pass over the number.
        let mut group: SmallVec<[u64; 4]> = primes.by_ref().take(61 / (bound.ilog2() as usize + 1)).collect();
        if group.is_empty() {
            break;
        }
        for round in 0.. {
            let residue = rest.floor_mod_u64(group.iter().product());
            group.retain(|prime| residue.is_multiple_of(*prime));
            if group.is_empty() {
                break;
            }
            context::check()?;
            rest = rest.floor_div(&group.iter().product::<u64>().into());
            for prime in group.iter().copied().map(Int::from) {
                // A high power is taken out by squaring.
                let more;
                (more, rest) = if round < 8 { (0, rest) } else { rest.without_factor(&prime) };
                *found.entry(prime).or_default() += 1 + more;
            }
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
    divisor_of(n, &mut { EFFORT })?.ok_or_else(too_hard)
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
