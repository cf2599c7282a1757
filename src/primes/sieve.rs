//! The sieve that a context keeps, and the primes next to a number.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use primal_sieve::Sieve;

use super::small::TABLE;
use super::{is_prime_word, is_probable_prime};
use crate::{Int, Result, context};

/// The sieve grows to this number at most. It then takes 70 MB.
pub(super) const LONGEST_SIEVE: u64 = 1 << 31;

#[derive(Default)]
struct Kept(Mutex<Option<Arc<Sieve>>>);

/// How often a next prime has been asked for past the end of the sieve, since that last grew.
#[derive(Default)]
struct Misses(AtomicU64);

fn kept() -> Option<Arc<Sieve>> {
    context::cache::<Kept>().0.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// A sieve that reaches `end`. It at least doubles when it has to grow.
pub(crate) fn sieve_to(end: u64) -> Result<Arc<Sieve>> {
    if let Some(sieve) = kept().filter(|sieve| sieve.upper_bound() as u64 >= end) {
        return Ok(sieve);
    }
    let end = end.max(1 << 16).checked_next_power_of_two().unwrap_or(end);
    context::check_memory(end / 30, "a sieve for primes")?;
    let sieve = Arc::new(Sieve::new(usize::try_from(&Int::from(end))?));
    *context::cache::<Kept>().0.lock().unwrap_or_else(PoisonError::into_inner) = Some(sieve.clone());
    Ok(sieve)
}

/// The sieve, if it reaches `n` or would with little more work. So it follows a loop that goes up through the numbers.
pub(super) fn sieve_near(n: u64) -> Option<Arc<Sieve>> {
    let reach = kept().map_or(0, |sieve| sieve.upper_bound() as u64).max(TABLE);
    (n < (2 * reach).min(LONGEST_SIEVE)).then(|| sieve_to(n + 1).ok())?
}

/// The sieve, if it reaches `n`, or if testing numbers one by one has by now taken as long as making it would.
fn sieve_in_demand(n: u64) -> Option<Arc<Sieve>> {
    /// Sieving this many numbers takes as long as finding one prime without a sieve.
    const NUMBERS_FOR_A_PRIME: u64 = 1500;
    kept().filter(|sieve| sieve.upper_bound() as u64 > n).or_else(|| {
        let misses = context::cache::<Misses>();
        (n < LONGEST_SIEVE && misses.0.fetch_add(1, Relaxed) > n / NUMBERS_FOR_A_PRIME).then_some(())?;
        misses.0.store(0, Relaxed);
        sieve_to(n + 1).ok()
    })
}

/// The least prime that is at least `n`.
pub(crate) fn next_prime_word(n: i64) -> Option<i64> {
    let sieved = (n >= TABLE as i64)
        .then(|| sieve_in_demand(n as u64))
        .flatten()
        .and_then(|sieve| sieve.primes_from(n as usize).next());
    sieved
        .map(|prime| prime as i64)
        .or_else(|| if n <= 2 { Some(2) } else { (n | 1..i64::MAX).step_by(2).find(|&n| is_prime_word(n)) })
}

/// The least number from `n` on that passes the Baillie–PSW test. Below 2^64 that is the next prime.
pub(crate) fn next_prime(n: &Int) -> Result<Int> {
    first_prime(n.clone().max(2.into()), 1)
}

/// As [`next_prime`], downward. It is 0 below 2.
pub(crate) fn previous_prime(n: &Int) -> Result<Int> {
    if *n < 2 { Ok(Int::ZERO) } else { first_prime(n.clone(), -1) }
}

fn first_prime(mut n: Int, step: i64) -> Result<Int> {
    while !is_probable_prime(&n)? {
        context::check()?;
        n += step;
    }
    Ok(n)
}
