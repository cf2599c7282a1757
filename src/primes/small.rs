//! Tables for small numbers: their least prime factors, and the list of primes. Each part is made on first use.

use std::sync::OnceLock;

use primal_sieve::Sieve;

/// The odd numbers below this have their least prime factors in a table, of 8 MB in all.
pub(super) const TABLE: u64 = 1 << 23;
const SEGMENT: usize = 1 << 16;

/// The lengths of the lists of primes: each has a bound, and the number of primes below it.
const LISTS: [(u64, usize); 4] = [(1 << 12, 564), (1 << 16, 6542), (1 << 20, 82_025), (1 << 24, 1_077_871)];

fn list(index: usize) -> &'static [u32] {
    static ALL: [OnceLock<Vec<u32>>; LISTS.len()] = [const { OnceLock::new() }; _];
    let (bound, count) = LISTS[index];
    ALL[index].get_or_init(|| {
        Sieve::new(bound as usize).primes_from(2).take(count).map(|prime| prime as u32).collect()
    })
}

/// The primes up to `n`, if a list has them.
pub(crate) fn listed_to(n: u64) -> Option<&'static [u32]> {
    let primes = list(LISTS.iter().position(|&(bound, _)| n < bound)?);
    Some(&primes[..primes.partition_point(|&prime| u64::from(prime) <= n)])
}

/// The first `count` primes, if a list has them.
pub(crate) fn first_listed(count: usize) -> Option<&'static [u32]> {
    Some(&list(LISTS.iter().position(|&(_, length)| count <= length)?)[..count])
}

/// The least prime factor of an odd `n` with 1 < n < [`TABLE`].
#[inline]
pub(super) fn least_factor(n: u32) -> u32 {
    /// For each odd number its least prime factor, or 0 if it is prime.
    static SEGMENTS: [OnceLock<Vec<u16>>; TABLE as usize / SEGMENT] = [const { OnceLock::new() }; _];
    let (index, place) = (n as usize / SEGMENT, n as usize % SEGMENT / 2);
    match SEGMENTS[index].get_or_init(|| sieve_segment(index * SEGMENT))[place] {
        0 => n,
        prime => prime.into(),
    }
}

#[cold]
fn sieve_segment(start: usize) -> Vec<u16> {
    let mut least = vec![0; SEGMENT / 2];
    for prime in list(0)[1..].iter().rev().map(|&prime| prime as usize) {
        let first = prime * (start.div_ceil(prime).max(prime) | 1) - start;
        least.iter_mut().skip(first / 2).step_by(prime).for_each(|factor| *factor = prime as u16);
    }
    least
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_match_trial_division() {
        let least = |n: u32| (2..=n.isqrt()).find(|&divisor| n.is_multiple_of(divisor)).unwrap_or(n);
        for n in (3..140_000).chain(TABLE as u32 - 70_001..TABLE as u32).filter(|n| n % 2 == 1) {
            assert_eq!(least_factor(n), least(n), "{n}");
        }
        for (bound, count) in LISTS {
            let last = (2..bound as u32).rfind(|&n| least(n) == n);
            assert_eq!(
                listed_to(bound - 1).map(|primes| (primes.len(), primes.last().copied())),
                Some((count, last))
            );
        }
    }
}
