//! Primes and factors.

mod count;
mod ecm;
mod factor;
mod primality;
mod sieve;
mod small;
mod split;

pub(crate) use count::{nth_prime, prime_pi};
pub(crate) use factor::{factor, factor_word, perfect_power};
pub(crate) use primality::{is_prime, is_prime_word, is_probable_prime, jacobi, jacobi_word};
pub(crate) use sieve::{next_prime, next_prime_word, previous_prime, sieve_to};
pub(crate) use small::{first_listed, listed_to};
