//! Factorisations, divisors, and the functions that follow from them.

use smallvec::SmallVec;

use super::optional;
use crate::expr::algebra::{self, matrix};
use crate::expr::value::Shape;
use crate::expr::{Builtin, Value};
use crate::primes::{self, factor_word};
use crate::{Error, Int, Result, context};

/// The primes of a number that is not zero, with their exponents. It may be given as its factorisation F, or as [n, F].
pub(super) fn factors(x: &Value) -> Result<Vec<(Int, u64)>> {
    match (x.rows(), x.as_slice()) {
        (Some(rows), _) => {
            let pair = |row: Vec<Value>| match &row[..] {
                [prime, exponent] if !prime.is_zero()? && exponent.word() > Some(0) => {
                    Ok((prime.to_int()?, exponent.size("an exponent")? as u64))
                }
                _ => Err(x.expected("the factorisation of an integer that is not 0")),
            };
            rows.into_iter()
                .map(pair)
                .filter(|pair| !pair.as_ref().is_ok_and(|(prime, _)| *prime == -1))
                .collect()
        }
        (None, Some([_, factorisation])) if factorisation.shape() == Shape::Matrix => factors(factorisation),
        _ if x.int()?.is_zero() => Err(Error::domain("0 has no factorisation")),
        _ => primes::factor(&x.int()?.abs()),
    }
}

fn table(pairs: &[[Value; 2]]) -> Result<Value> {
    matrix::build([pairs.len(), 2], |i, j| Ok(pairs[i][j].clone()))
}

/// The matrix of the primes and their exponents in a rational, with −1 first for a negative one.
pub(super) fn factor(arguments: &[Value]) -> Result<Value> {
    if optional(arguments, 1).is_some() {
        return Err(Error::domain("factor takes no bound or flag, since every factor is proved prime"));
    } else if let Some(n @ 1..) = arguments[0].word() {
        let all = factor_word(n as u64);
        let primes = Value::of_words(Shape::Column, all.iter().map(|&(prime, _)| prime as i64));
        let exponents = Value::of_words(Shape::Column, all.iter().map(|&(_, exponent)| exponent.into()));
        return matrix::shaped(Shape::Matrix, [primes, exponents]);
    }
    let (above, below) =
        arguments[0].as_exact_ratio().ok_or_else(|| arguments[0].expected("a rational that is no float"))?;
    let mut all = Vec::from_iter((above < 1).then(|| (Int::from(above.signum()), 1)));
    for (part, sign) in [(above.abs(), 1), (below, -1)].into_iter().filter(|(part, _)| !part.is_zero()) {
        all.extend(
            primes::factor(&part)?.into_iter().map(|(prime, exponent)| (prime, sign * exponent as i64)),
        );
    }
    all.sort();
    table(&all.into_iter().map(|(prime, exponent)| [prime.into(), exponent.into()]).collect::<Vec<_>>())
}

/// The product of a factorisation, of a vector, or of the powers that two vectors give.
pub(super) fn product(arguments: &[Value]) -> Result<Value> {
    let [bases, exponents] = match (arguments[0].elements()?, optional(arguments, 1)) {
        (bases, Some(exponents)) if exponents.elements()?.len() == bases.len() => {
            [bases, exponents.elements()?]
        }
        ([bases, exponents], None) if arguments[0].shape() == Shape::Matrix => {
            [bases.elements()?, exponents.elements()?]
        }
        (all, None) if arguments[0].shape() != Shape::Matrix || all.is_empty() => {
            return super::vector::product(arguments);
        }
        _ => {
            return Err(
                arguments[0].expected("a matrix of two columns, or a vector as long as its exponents")
            );
        }
    };
    let power = |(base, exponent): (&Value, &Value)| {
        Builtin::Pow.apply_quickly(&[base.clone(), exponent.to_int()?.into()])
    };
    super::vector::product(&[Value::try_vector(bases.iter().zip(exponents).map(power))?])
}

/// The divisors, ascending.
pub(super) fn list(arguments: &[Value]) -> Result<Value> {
    fn all<T: Ord + Clone>(one: T, factors: &[(T, u64)], times: impl Fn(&T, &T) -> T) -> Vec<T> {
        let mut all =
            Vec::with_capacity(factors.iter().map(|(_, exponent)| *exponent as usize + 1).product());
        all.push(one);
        for (prime, exponent) in factors {
            (0..all.len() * *exponent as usize).for_each(|place| all.push(times(&all[place], prime)));
        }
        all.sort_unstable();
        all
    }
    let divisors = match arguments[0].word().filter(|&n| n > 0) {
        Some(n) => {
            let factors: SmallVec<[_; 8]> = factor_word(n as u64)
                .iter()
                .map(|&(prime, exponent)| (prime as i64, exponent.into()))
                .collect();
            Value::of_words(Shape::Vector, all(1, &factors, |x, y| x * y).into_iter())?
        }
        None => {
            let factors = factors(&arguments[0])?;
            let bytes = 100
                + factors
                    .iter()
                    .map(|(prime, exponent)| prime.bits().saturating_mul(*exponent) / 16)
                    .sum::<u64>();
            context::check_memory(
                factors.iter().fold(bytes, |all, (_, exponent)| all.saturating_mul(exponent + 1)),
                "the divisors",
            )?;
            Value::vector(all(Int::from(1), &factors, |x, y| x * y).into_iter().map(Value::from))?
        }
    };
    match optional(arguments, 1).map_or(Ok(false), Value::is_true)? {
        true => algebra::each(divisors.elements()?, |d| {
            Value::vector([d.clone(), factor(std::slice::from_ref(d))?])
        })
        .and_then(Value::vector),
        false => Ok(divisors),
    }
}

/// The product of `part`(p, e) over the prime powers of a positive word.
pub(super) fn over_word(n: i64, part: impl Fn(i64, u32) -> Option<i64>) -> Option<i64> {
    (n > 0).then(|| {
        factor_word(n as u64)
            .into_iter()
            .try_fold(1i64, |all, (prime, exponent)| all.checked_mul(part(prime as i64, exponent)?))
    })?
}

/// The sum of `part`(e) over the exponents of a positive word.
pub(super) fn count_word(n: i64, part: impl Fn(u32) -> u32) -> Option<i64> {
    (n > 0).then(|| factor_word(n as u64).into_iter().map(|(_, exponent)| i64::from(part(exponent))).sum())
}

/// The product of `part`(p, e) over the prime powers of `x`.
pub(super) fn over(x: &Value, part: impl Fn(&Int, u64) -> Int) -> Result<Value> {
    Ok(factors(x)?.iter().map(|(prime, exponent)| part(prime, *exponent)).product::<Int>().into())
}

pub(super) fn count(x: &Value, part: impl Fn(u64) -> u64) -> Result<Value> {
    Ok(Int::from(factors(x)?.iter().map(|&(_, exponent)| part(exponent)).sum::<u64>()).into())
}

pub(super) fn sigma(arguments: &[Value]) -> Result<Value> {
    let k = optional(arguments, 1).map_or(Ok(1), |k| k.short("the exponent"))?;
    // The divisors of n are n over its divisors, so a negative k takes only one quotient.
    let [mut all, mut n] = [1, 1].map(Value::from);
    for (prime, exponent) in factors(&arguments[0])? {
        let power = algebra::pow(&prime.into(), k.abs())?;
        let sum = (0..exponent)
            .try_fold(Value::from(1), |sum, _| algebra::add(&algebra::mul(&sum, &power)?, &1.into()))?;
        all = algebra::mul(&all, &sum)?;
        if k < 0 {
            n = algebra::mul(&n, &algebra::pow(&power, exponent as i64)?)?;
        }
    }
    algebra::div(&all, &n)
}

/// The units of the integers themselves are 1 and −1, so PARI/GP gives 2 for 0.
pub(super) fn totient(arguments: &[Value]) -> Result<Value> {
    if arguments[0].word() == Some(0) {
        Ok(2.into())
    } else {
        over(&arguments[0], |prime, exponent| prime.power(exponent - 1) * (prime - 1))
    }
}

pub(super) fn is_squarefree(arguments: &[Value]) -> Result<Value> {
    let x = &arguments[0];
    if let Some(polynomial) = x.as_polynomial() {
        let [common, ..] = polynomial.common_factor(&polynomial.derivative()?)?;
        return Ok((common.degree() == Some(0)).into());
    }
    // A small square settles it with no factorisation.
    let has_small_square =
        x.as_int().is_some_and(|n| (2..1000).any(|root| n.floor_mod_u64(root * root) == 0));
    if has_small_square { Ok(Value::ZERO) } else { over(x, |_, exponent| u8::from(exponent == 1).into()) }
}

/// The squarefree d with n = d·f², or [d, f] with a flag.
pub(super) fn core(arguments: &[Value]) -> Result<Value> {
    let x = &arguments[0];
    let is_negative = x.as_int().is_some_and(|n| n < 0)
        || x.rows().is_some_and(|rows| rows.iter().any(|row| row[0].word() == Some(-1)));
    let parts = match x.word() {
        Some(0) => [Value::ZERO, 1.into()],
        _ => [
            algebra::mul(
                &over(x, |prime, exponent| prime.power(exponent % 2))?,
                &if is_negative { -1 } else { 1 }.into(),
            )?,
            over(x, |prime, exponent| prime.power(exponent / 2))?,
        ],
    };
    if optional(arguments, 1).map_or(Ok(false), Value::is_true)? {
        Value::vector(parts)
    } else {
        Ok(parts[0].clone())
    }
}

/// Whether `a` is a `k`-th power modulo `n`. Modulo p^e it is p^v·u, where k divides v and the unit u is such a power.
fn is_power_residue(a: &Int, n: &Value, k: &Int) -> Result<bool> {
    for (p, e) in factors(n)? {
        let (mut unit, mut e, mut v) = (a.clone(), e, Int::ZERO);
        while e > 0 && unit.floor_mod(&p).is_zero() {
            (unit, e, v) = (unit.floor_div(&p), e - 1, v + 1);
        }
        let modulus =
            p.pow(if p == 2 && !k.is_odd() { e.min(k.trailing_zeros().unwrap_or(0) + 2) } else { e })?;
        let order = (&modulus - modulus.floor_div(&p)).max(1.into());
        let exponent = if p == 2 && !k.is_odd() { 1.into() } else { order.floor_div(&order.gcd(k)) };
        if e > 0
            && !(v.floor_mod(k).is_zero()
                && crate::int::Modulus::new(&modulus).power(&unit.floor_mod(&modulus), &exponent)? == 1)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// With a second argument k, whether a rational is a k-th power. Without, the greatest such k ≥ 2, or 0.
pub(super) fn is_power(arguments: &[Value]) -> Result<Value> {
    if let Some(([a, n], k)) = arguments[0].as_residue().zip(optional(arguments, 1)) {
        k.int()?.require_at_least(1, "the exponent")?;
        return is_power_residue(&*a.int()?, n, &*k.int()?).map(Value::from);
    }
    let (above, below) =
        arguments[0].as_exact_ratio().ok_or_else(|| arguments[0].expected("a rational that is no float"))?;
    let parts = [above.abs(), below].into_iter().filter(|part| *part > 1);
    if let Some(k) = optional(arguments, 1) {
        let k = k.int().and_then(|k| k.require_at_least(1, "the exponent").map(|()| k))?;
        let has_root =
            |part: Int| k.to_u64().is_some_and(|k| k < part.bits() && part.exact_root(k).is_some());
        return Ok(((k.is_odd() || !above.is_negative()) && parts.into_iter().all(has_root)).into());
    }
    let exponent = parts
        .into_iter()
        .try_fold(0, |all, part| primes::perfect_power(&part).map(|(_, own)| num_integer::gcd(all, own)))?;
    let exponent =
        if above.is_negative() && exponent > 0 { exponent >> exponent.trailing_zeros() } else { exponent };
    Ok(if exponent > 1 { exponent as i64 } else { 0 }.into())
}

/// The k with n = p^k for a prime p, or 0 if there is none. `None` leaves the question to [`prime_power`].
pub(super) fn prime_power_word(n: i64) -> Option<i64> {
    let of_prime = |prime: i64| {
        let exponent = super::integer::valuation_word(n, prime)?;
        Some(if prime.pow(exponent as u32) == n { exponent } else { 0 })
    };
    match n {
        ..2 => Some(0),
        _ if n % 2 == 0 => of_prime(2),
        _ if n % 3 == 0 => of_prime(3),
        2..0x1_0000_0000 => {
            Some(if let [(_, exponent)] = factor_word(n as u64)[..] { exponent.into() } else { 0 })
        }
        _ => primes::is_prime_word(n).then_some(1),
    }
}

pub(super) fn prime_power(n: &Int) -> Result<Int> {
    if *n < 2 {
        return Ok(Int::ZERO);
    }
    let (root, exponent) = primes::perfect_power(n)?;
    Ok(if primes::is_prime(&root)? { exponent } else { 0 }.into())
}
