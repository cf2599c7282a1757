//! Factorials and binomial coefficients.

use std::f64::consts::LN_10;
use std::ops::Range;
use std::sync::OnceLock;

use super::magnitude::log10_factorial;
use super::real::product;
use crate::expr::value::Algebraic;
use crate::expr::{Value, algebra};
use crate::limits::MaxDigits;
use crate::real::Real;
use crate::{Int, Result, context, parallel, primes};

/// A binomial coefficient is made from its prime factors if k is at least this, and n is at most so many times k.
const BY_PRIMES: [u64; 2] = [24, 64];

/// The factorials below this are kept once they are computed. They take 2 MB.
const KEPT: usize = 1 << 11;

pub(super) fn factorial(n: &Int) -> Result<Int> {
    if let Some(n) = n.to_u64().filter(|&n| n < KEPT as u64) {
        return Ok(kept(n as usize).clone());
    }
    n.require_non_negative("the argument")?;
    context::max_digits().check_estimate(log10_factorial(n.approx()))?;
    falling_product(n, u64::try_from(n)?)
}

/// n!. Every 32nd is computed directly, and each other from the one before it.
fn kept(n: usize) -> &'static Int {
    static ALL: [OnceLock<Int>; KEPT] = [const { OnceLock::new() }; _];
    ALL[n].get_or_init(|| match n % 32 {
        0 => (1..=n as i64).step_by(4).fold(1.into(), |all: Int, k| all * (k * (k + 1) * (k + 2) * (k + 3))),
        _ => kept(n - 1) * n as i64,
    })
}

pub(super) fn factorial_word(n: i64) -> Option<i64> {
    (0..=20).contains(&n).then(|| (2..=n).product())
}

/// `top`·(`top` − 1)··· with `count` factors.
fn falling_product(top: &Int, count: u64) -> Result<Int> {
    match top.to_u64().filter(|&top| top >= count && count < 1 << 24) {
        Some(top) => product_of_words(top - count..top, |below| below + 1),
        None => product_of(0..count, &|step| top - step as i64),
    }
}

/// The product of a word for each of the `items`. As many as fit are first multiplied within a word.
fn product_of_words<T>(items: impl IntoIterator<Item = T>, factor: impl Fn(T) -> u64) -> Result<Int> {
    let (mut words, mut last) = (Vec::new(), 1_u64);
    for (count, factor) in items.into_iter().map(factor).enumerate() {
        if count % (1 << 16) == 1 << 15 {
            context::check()?;
        }
        last = last.checked_mul(factor).unwrap_or_else(|| {
            words.push(last);
            factor
        });
    }
    words.push(last);
    product_of(0..words.len() as u64, &|place| words[place as usize].into())
}

/// The product of the factors at these `places`, as a balanced tree so that it takes O(M(n) log n) time.
fn product_of(places: Range<u64>, factor: &(impl Fn(u64) -> Int + Sync)) -> Result<Int> {
    let count = places.end - places.start;
    if count <= 16 {
        return Ok(places.map(factor).reduce(|product, next| product * next).unwrap_or_else(|| 1.into()));
    }
    if count > 5000 {
        context::check()?;
    }
    let middle = places.start + count / 2;
    let (low, high) = parallel::join(
        count > 5000,
        || product_of(places.start..middle, factor),
        || product_of(middle..places.end, factor),
    );
    // A change of radix pays only where the product goes on to be long.
    let product = low? * high?;
    Ok(if count > 1024 { product.for_printing() } else { product })
}

/// The coefficients for all k.
pub(super) fn binomials(n: &Value) -> Result<Value> {
    let (n, mut next) = (n.size("the argument")? as i64, Value::from(1));
    Value::try_vector((0..=n).map(|k| {
        algebra::div(&algebra::mul(&next, &(n - k).into())?, &(k + 1).into())
            .map(|after| std::mem::replace(&mut next, after))
    }))
}

pub(super) fn binomial(x: &Value, k: &Value) -> Result<Value> {
    let k = k.to_int()?;
    if x.as_algebraic().is_some() && !k.is_negative() {
        // A rational function is brought to lowest terms only once.
        let [above, below] = match x.as_algebraic() {
            Some(Algebraic::Quotient([above, below])) if k > 0 => {
                [above.clone().value()?, below.clone().value()?]
            }
            _ => [x.clone(), 1.into()],
        };
        let factor = |step: i64| algebra::sub(&above, &algebra::mul(&below, &step.into())?);
        let count = i64::try_from(&k)?;
        let falling = (0..count).try_fold(Value::from(1), |all, step| algebra::mul(&all, &factor(step)?))?;
        return algebra::div(&falling, &algebra::mul(&algebra::pow(&below, count)?, &factorial(&k)?.into())?);
    }
    let is_float = x.is_float() && k > 0;
    Ok(Value::number(coefficient(&*x.real()?, k)?, is_float))
}

fn coefficient(x: &Real, k: Int) -> Result<Real> {
    match x.as_int() {
        _ if k.is_negative() => Ok(0.into()),
        Some(n) if n.is_negative() => {
            of_naturals(&(&k - n - 1), &k).map(|size| if k.bit(0) { -size } else { size }.into())
        }
        Some(n) => of_naturals(n, &k).map(Real::from),
        None => (0..u64::try_from(&k)?).try_fold(Real::ratio(1.into(), factorial(&k)?)?, |all, step| {
            context::check()?;
            product(&all, &x.try_sub(&step.into())?)
        }),
    }
}

fn of_naturals(n: &Int, k: &Int) -> Result<Int> {
    let k = &(n - k).min(k.clone());
    if *k < 1 {
        return Ok(i64::from(k.is_zero()).into());
    }
    if let Some(known) = n.to_i64().zip(k.to_i64()).and_then(|(n, k)| from_triangle(n, k)) {
        return Ok(known.clone());
    } else if *n >= KEPT as i64 {
        // It is at least e^(nH)/(n + 1), where H is the entropy of the share k/n.
        let share = 10f64.powf(k.log10() - n.log10()).max(1e-300);
        let digits_per_factor = n.log10() - k.log10() - (1.0 - share) * (-share).ln_1p() / share / LN_10;
        context::max_digits().check_estimate(k.approx() * digits_per_factor - n.log10() - 1.0)?;
    }
    match (n.to_u64(), u64::try_from(k)?) {
        (Some(n), k) if k >= BY_PRIMES[0] && n / k <= BY_PRIMES[1] => by_primes(n, k),
        (_, count) => {
            let divisor = context::with_max_digits(MaxDigits::CEILING, || factorial(k))?;
            Ok(falling_product(n, count)?.floor_div(&divisor))
        }
    }
}

/// The coefficient for 0 ≤ 2k ≤ n, if its row is among those that are kept once they are computed. They take 6 MB.
fn from_triangle(n: i64, k: i64) -> Option<&'static Int> {
    static ROWS: [OnceLock<Vec<Int>>; 512] = [const { OnceLock::new() }; _];
    let next = |last: &mut Int, k: i64| Some(std::mem::replace(last, &*last * (n - k) / (k + 1)));
    ROWS.get(usize::try_from(n).ok()?)?
        .get_or_init(|| (0..=n / 2).scan(1.into(), next).collect())
        .get(k as usize)
}

/// A prime divides it once for each carry when k and n − k are added in its base (Kummer).
fn by_primes(n: u64, k: u64) -> Result<Int> {
    let power = |prime: u64| {
        let powers =
            std::iter::successors(Some(prime), |power| power.checked_mul(prime).filter(|&power| power <= n));
        powers.filter(|power| n % power < k % power).fold(1, |all, _| all * prime)
    };
    let Some(primes) = primes::listed_to(n) else {
        return product_of_words(
            primes::sieve_to(n)?.primes_from(2).take_while(|&prime| prime as u64 <= n),
            |prime| power(prime as u64),
        );
    };
    // A prime above the root of n has one digit that can carry, and this takes no branch.
    let (small, large) = primes.split_at(primes.partition_point(|&prime| u64::from(prime).pow(2) <= n));
    let single =
        |&prime: &u32| std::hint::select_unpredictable(n as u32 % prime < k as u32 % prime, prime, 1).into();
    product_of_words(
        small.iter().map(|&prime| power(prime.into())).chain(large.iter().map(single)),
        |factor| factor,
    )
}

pub(super) fn binomial_word(n: i64, k: i64) -> Option<i64> {
    let k = (0..=n).contains(&k).then(|| k.min(n - k)).filter(|&k| k < 34)?;
    let by_steps = || (1..=k).try_fold(1_i64, |all, step| Some(all.checked_mul(n - k + step)? / step));
    (k > 2).then(|| from_triangle(n, k)).flatten().map_or_else(by_steps, Int::to_i64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_coefficient_from_primes_is_the_quotient_of_factorials() {
        for (n, k) in (1..60).flat_map(|n| (0..=n).map(move |k| (n, k))).chain([
            (1024, 512),
            (2187, 729),
            (30_000, 501),
        ]) {
            let quotient = falling_product(&n.into(), k).unwrap().floor_div(&factorial(&k.into()).unwrap());
            assert_eq!(by_primes(n, k).unwrap(), quotient, "{n} {k}");
            assert_eq!(of_naturals(&n.into(), &k.into()).unwrap(), quotient, "{n} {k}");
        }
    }

    #[test]
    fn the_limit_applies_to_the_coefficient_itself() {
        let within = |digits| {
            context::with_max_digits(MaxDigits::new(digits).unwrap(), || {
                of_naturals(&10_000.into(), &5000.into())
            })
        };
        assert_eq!(within(3009).unwrap().to_string().len(), 3009);
        assert!(within(3000).is_err());
    }
}
