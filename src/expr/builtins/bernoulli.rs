//! Bernoulli numbers, from the zeta function.

use std::f64::consts::TAU;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::factorial::factorial;
use super::magnitude::log10_factorial;
use crate::ball::{Ball, Constant, Magnitude};
use crate::expr::Value;
use crate::limits::MaxDigits;
use crate::primes::{is_prime_word, sieve_to};
use crate::{Int, Rational, Result, context};

/// The numbers up to this index are kept once they are computed. They take 4 MB.
const KEPT: usize = 1 << 12;

#[derive(Default)]
struct Kept(Mutex<FxHashMap<usize, Value>>);

pub(super) fn number(arguments: &[Value]) -> Result<Value> {
    let n = match arguments[0].size("the index")? {
        n @ (0 | 1) => return Ok(Rational::reduced([1, -1][n].into(), (n + 1).into()).into()),
        _ if arguments[0].int()?.is_odd() => return Ok(Value::ZERO),
        n => n,
    };
    let cache = context::cache::<Kept>();
    let kept = || cache.0.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = kept().get(&n) {
        return Ok(known.clone());
    }
    let size = log10_factorial(n as f64) - n as f64 * TAU.log10();
    context::max_digits().check_estimate(size)?;
    let value = Value::from(context::with_max_digits(MaxDigits::CEILING, || of_even(n as u64, size))?);
    kept().extend((n <= KEPT).then(|| (n, value.clone())));
    Ok(value)
}

/// |B(n)| = 2·n!·ζ(n)/(2π)^n, which is about 10^`size`. Its denominator is the product of the primes p for which p − 1
/// divides n (von Staudt and Clausen), so a narrow ball gives its numerator.
fn of_even(n: u64, size: f64) -> Result<Rational> {
    let divisors = (1..=n.isqrt())
        .filter(|&d| n.is_multiple_of(d))
        .flat_map(|d| [d, n / d].into_iter().take(1 + usize::from(d * d < n)));
    let denominator: Int =
        divisors.filter(|&d| is_prime_word(d as i64 + 1)).map(|d| Int::from(d + 1)).product();
    let (multiple, mut length) =
        (factorial(&n.into())? * &denominator * 2, (size + denominator.log10()).max(0.0) as i64 + 4);
    loop {
        let (inverse, digits) = (inverse_of_zeta(n, length)?, length + 24);
        let scale = Constant::Pi.ball(digits).and_then(|pi| pi.add(&pi, digits).pow(n, digits));
        let ball = scale.zip(inverse).and_then(|(scale, inverse)| {
            Ball::of_int(&multiple, digits).div(&scale.mul(&inverse, digits), digits)
        });
        if let Some((numerator, true)) = ball.and_then(|ball| ball.floor()) {
            return Ok(Rational::coprime(
                if n.is_multiple_of(4) { -numerator } else { numerator },
                denominator,
            ));
        }
        length += 2;
    }
}

/// 1/ζ(n) to about so many `places`: the product of 1 − p^−n over the primes.
///
/// The primes above m take away less than the sum of k^−n over k > m, which is below m^(1−n).
fn inverse_of_zeta(n: u64, places: i64) -> Result<Option<Ball>> {
    let (last, digits) = (10f64.powf(places as f64 / (n - 1) as f64) as u64 + 1, places + 12);
    let mut product = Ball::exact(1);
    for prime in sieve_to(last)?.primes_from(2).take_while(|&prime| prime as u64 <= last) {
        context::check()?;
        let own = (digits - (n as f64 * (prime as f64).log10()) as i64).max(12);
        let Some(part) = Ball::exact(prime).pow(n, own).and_then(|power| product.div(&power, own)) else {
            return Ok(None);
        };
        product = product.sub(&part, digits);
    }
    let rest = Ball::exact(last).pow(n - 1, 12).and_then(|power| power.lower());
    Ok(rest.map(|power| product.widened(Magnitude::ONE / power)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The sum of binomial(n + 1, k)·B(k) over k ≤ n is 0.
    #[test]
    fn the_numbers_satisfy_their_recurrence() {
        let all: Vec<Rational> = (0..=600)
            .map(|n| number(&[n.into()]).unwrap().to_real().unwrap().as_rational().unwrap())
            .collect();
        for n in (1..80).chain([599, 600]) {
            let (mut binomial, mut sum) = (Int::from(1), Rational::default());
            for k in 0..=n {
                sum += &all[k as usize] * &binomial;
                binomial = binomial * (n + 1 - k) / (k + 1);
            }
            assert!(sum.is_zero(), "{n}");
        }
    }
}
