//! Functions of primes, and of residues modulo an integer.

use super::divisors::{self, factors};
use super::optional;
use crate::expr::Value;
use crate::expr::algebra::residue;
use crate::expr::value::Shape;
use crate::int::Modulus;
use crate::real::Real;
use crate::{Error, Int, Result, primes};

pub(super) fn next(x: &Real) -> Result<Real> {
    let n = x.ceil()?;
    Ok(n.to_i64()
        .and_then(primes::next_prime_word)
        .map_or_else(|| primes::next_prime(&n), |prime| Ok(prime.into()))?
        .into())
}

pub(super) fn nth_word(n: i64) -> Option<i64> {
    primes::first_listed(n.try_into().ok()?)?.last().map(|&prime| prime.into())
}

pub(super) fn count_word(n: i64) -> Option<i64> {
    primes::listed_to(n.try_into().ok()?).map(|primes| primes.len() as i64)
}

/// The first n primes, or those in an interval [a, b].
pub(super) fn list(arguments: &[Value]) -> Result<Value> {
    let [low, high] = match arguments[0].as_slice() {
        Some([low, high]) => [low.real()?.ceil()?, high.real()?.floor()?],
        _ if *arguments[0].int()? < 1 => return Value::vector([]),
        _ => [2.into(), primes::nth_prime(&*arguments[0].int()?)?.into()],
    };
    if let Some(primes) = high.to_u64().and_then(primes::listed_to) {
        let skipped = primes.partition_point(|&prime| low > i64::from(prime));
        return Value::of_words(Shape::Vector, primes[skipped..].iter().map(|&prime| prime.into()));
    }
    let (first, count) =
        (next(&low.clone().into())?, (&high - &low).approx() / (high.log10() * 2.4).max(1.0));
    crate::context::check_memory((count * Value::BYTES as f64) as u64, "a vector")?;
    let all = std::iter::successors(Some(Ok(first)), |last: &Result<Real>| {
        Some(last.clone().and_then(|last| next(&last.try_add(&1.into())?)))
    });
    Value::try_vector(
        all.take_while(|prime| !prime.as_ref().is_ok_and(|prime| prime.as_int() > Some(&high)))
            .map(|prime| prime.map(Value::from)),
    )
}

pub(super) fn kronecker(a: &Int, n: &Int) -> Result<Int> {
    let Some(twos) = n.trailing_zeros() else { return Ok(u8::from(a.abs() == 1).into()) };
    // (a/2) is 0 for an even a, and −1 for one that is 3 or 5 modulo 8.
    let flips =
        (n.is_negative() && a.is_negative()) != (twos % 2 == 1 && matches!(a.floor_mod_u64(8), 3 | 5));
    let symbol = if twos > 0 && !a.is_odd() { 0 } else { primes::jacobi(a, &n.abs().shr(twos)) };
    Ok(if flips { -symbol } else { symbol }.into())
}

fn unit(x: &Value) -> Result<[Int; 2]> {
    let [value, modulus] = x.as_residue().ok_or_else(|| x.expected("a residue"))?;
    let (value, modulus) = (value.to_int()?, modulus.to_int()?);
    if value.gcd(&modulus) != 1 {
        residue::inverse(&value, &modulus)?;
    }
    Ok([value, modulus])
}

/// The multiplicative order. A second argument is a multiple of it.
pub(super) fn order(arguments: &[Value]) -> Result<Value> {
    let [value, size] = unit(&arguments[0])?;
    let multiple = optional(arguments, 1)
        .map_or_else(|| divisors::totient(&[size.clone().into()]), |multiple| Ok(multiple.clone()))?;
    let (primes, modulus) = (factors(&multiple)?, Modulus::new(&size));
    let is_one = |exponent: &Int| Ok::<_, Error>(size == 1 || modulus.power(&value, exponent)? == 1);
    let mut order = primes.iter().fold(Int::from(1), |all, (prime, exponent)| all * prime.power(*exponent));
    if !is_one(&order)? {
        return Err(Error::domain("the second argument of znorder is no multiple of the order"));
    }
    for (prime, exponent) in primes {
        for _ in 0..exponent {
            let smaller = order.floor_div(&prime);
            if !is_one(&smaller)? {
                break;
            }
            order = smaller;
        }
    }
    Ok(order.into())
}

/// The order of the units modulo n, and the orders of its cyclic factors. The generators depend on PARI/GP's method.
pub(super) fn units(arguments: &[Value]) -> Result<Value> {
    let mut orders: Vec<Int> = Vec::new();
    for (prime, exponent) in factors(&arguments[0])? {
        let own = match exponent {
            3.. if prime == 2 => vec![prime.power(exponent - 2), 2.into()],
            _ => vec![prime.power(exponent - 1) * (&prime - 1)],
        };
        for mut order in own {
            for known in &mut orders {
                (*known, order) = (known.lcm(&order), known.gcd(&order));
            }
            orders.extend((order > 1).then_some(order));
        }
    }
    let size: Int = orders.iter().product();
    let generators =
        Value::vector(orders.iter().map(|_| Value::lacking(&"the generators of znstar are not computed")))?;
    Value::vector([size.into(), Value::vector(orders.into_iter().map(Value::from))?, generators])
}

/// The residue that is both of two, or all of a vector.
pub(super) fn chinese(arguments: &[Value]) -> Result<Value> {
    let (mut value, mut modulus) = (Int::ZERO, Int::from(1));
    let all = if let [vector] = arguments { vector.elements()? } else { arguments };
    for other in all {
        let [residue, size] = other.as_residue().ok_or_else(|| other.expected("a residue"))?;
        let (common, factor, _) = modulus.bezout(&*size.int()?);
        let (steps, rest) = (&*residue.int()? - &value).floor_div_rem(&common);
        if !rest.is_zero() {
            return Err(Error::domain("no number has all these residues"));
        }
        let more = size.int()?.floor_div(&common);
        (value, modulus) = (value + (steps * factor).floor_mod(&more) * &modulus, modulus * more);
    }
    if all.is_empty() { Ok(1.into()) } else { residue::new(&value.into(), &modulus.into()) }
}
