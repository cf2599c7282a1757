//! Functions of integers and rationals: roots, divisors and digits.

use std::borrow::Cow;

use super::real::rational;
use crate::expr::value::Shape;
use crate::expr::{Value, algebra};

use crate::int::gcd;
use crate::real::Real;
use crate::{Error, Int, Rational, Result, context};

/// The floor of `x`, which must not be negative.
pub(super) fn natural_floor(x: &Real) -> Result<Cow<'_, Int>> {
    let floor = x.as_int().map_or_else(|| x.floor().map(Cow::Owned), |n| Ok(Cow::Borrowed(n)))?;
    floor.require_non_negative("the argument").map(|()| floor)
}

fn at_least(x: &Real, least: i64, name: &str) -> Result<Int> {
    let n = x.clone().into_int()?;
    n.require_at_least(least, name).map(|()| n)
}

pub(super) fn isqrt_word(x: i64) -> Option<i64> {
    let x = u64::try_from(x).ok()?;
    // The float is within 2^−20 of the root, so its floor is at most one away.
    let guess = (x as f64).sqrt() as u64;
    let root = guess - u64::from(guess * guess > x) + u64::from((guess + 1) * (guess + 1) <= x);
    Some(root as i64)
}

pub(super) fn floor_root(x: &Real, degree: &Real) -> Result<Real> {
    let (x, degree) = (natural_floor(x)?, at_least(degree, 1, "the degree")?);
    Ok(match degree.to_u64().filter(|&degree| (degree as f64) < x.log2() + 2.0) {
        Some(degree) => x.floor_root(degree).into(),
        None => x.signum().into(),
    })
}

pub(super) fn floor_log(x: &Real, base: &Real) -> Result<Real> {
    let (x, base) = (x.floor()?, at_least(base, 2, "the base")?);
    x.require_at_least(1, "the argument")?;
    // The guess is at most the answer, and at most two short of it.
    let mut exponent = (x.log10() / base.log10() - 1.0).max(0.0) as u64;
    let mut next = base.power(exponent + 1);
    while next <= x {
        (exponent, next) = (exponent + 1, next * &base);
    }
    Ok(exponent.into())
}

pub(super) fn shift_word(x: i64, bits: i64) -> Option<i64> {
    match bits {
        0..63 => x.checked_mul(1 << bits),
        -63..0 => Some((x.unsigned_abs() >> -bits) as i64 * x.signum()),
        _ => None,
    }
}

pub(super) fn gcd_word(x: i64, y: i64) -> Option<i64> {
    gcd::of_words(x.unsigned_abs(), y.unsigned_abs()).try_into().ok()
}

pub(super) fn lcm_word(x: i64, y: i64) -> Option<i64> {
    x.checked_div(gcd_word(x, y)?)?.checked_mul(y)?.checked_abs()
}

/// Combines rationals, or those in a vector: their numerators by `above` and their denominators by `below`.
fn combine(
    arguments: &[Value],
    start: i64,
    above: fn(&Int, &Int) -> Int,
    below: fn(&Int, &Int) -> Int,
) -> Result<Value> {
    let values = if let [vector] = arguments { vector.elements()? } else { arguments };
    if let Some(integers) = values.iter().map(Value::exact_int).collect::<Option<Vec<_>>>() {
        let step = |all, next: &Cow<Int>| context::check().map(|()| above(&all, next));
        return integers.iter().try_fold(Int::from(start), step).map(Value::from);
    }
    let mut parts = values.iter().map(|value| Ok::<_, Error>(rational(&*value.real()?)?.abs().into_parts()));
    let first = parts.next().unwrap_or(Ok((start.into(), 1.into())))?;
    let (numerator, denominator) = parts.try_fold(first, |(p, q), next| {
        context::check()?;
        next.map(|(r, s)| (above(&p, &r), below(&q, &s)))
    })?;
    Ok(Real::from(Rational::new(numerator, denominator)?).into())
}

pub(super) fn gcd(arguments: &[Value]) -> Result<Value> {
    match arguments {
        [x, y] if x.variable().or(y.variable()).is_some() => algebra::gcd(x, y),
        _ => combine(arguments, 0, Int::gcd, Int::lcm),
    }
}

pub(super) fn lcm(arguments: &[Value]) -> Result<Value> {
    match arguments {
        [x, y] if x.variable().or(y.variable()).is_some() => match algebra::mul(x, y)? {
            zero if zero.is_exact_zero()? => Ok(Value::ZERO),
            product => super::Builtin::Abs.apply(&[algebra::div(&product, &algebra::gcd(x, y)?)?]),
        },
        _ => combine(arguments, 1, Int::lcm, Int::gcd),
    }
}

pub(super) fn is_square(x: &Real) -> Result<Real> {
    let x = rational(x)?;
    Ok(i32::from(x.numerator().is_square() && x.denominator().is_square()).into())
}

pub(super) fn valuation(x: &Real, base: &Real) -> Result<Value> {
    let ((p, q), base) = (rational(x)?.into_parts(), at_least(&base.abs()?, 2, "the size of the base")?);
    if p.is_zero() {
        return Ok(Value::infinity(true));
    }
    Ok((p.without_factor(&base).0 as i64 - q.without_factor(&base).0 as i64).into())
}

pub(super) fn valuation_word(x: i64, base: i64) -> Option<i64> {
    if base == 2 && x != 0 {
        return Some(x.trailing_zeros().into());
    }
    let quotients = std::iter::successors(Some(x), |x| (x % base == 0).then(|| x / base));
    (x != 0 && base >= 2).then(|| quotients.count() as i64 - 1)
}

pub(super) fn hamming_weight(arguments: &[Value]) -> Result<Value> {
    match arguments[0].as_slice() {
        Some([_]) if arguments[0].shape() == Shape::Vector => arguments[0].is_true().map(Value::from),
        Some(values) => {
            values.iter().map(|value| value.is_true().map(i64::from)).sum::<Result<i64>>().map(Value::from)
        }
        None if arguments[0].as_polynomial().is_some() => hamming_weight(&[super::Builtin::Concat
            .apply(&[super::Builtin::Vec.apply(arguments)?, Value::vector([0.into(), 0.into()])?])?]),
        None => Ok(Int::from(arguments[0].int()?.count_ones()).into()),
    }
}

pub(super) fn bit_test(x: &Int, place: &Int) -> Result<Int> {
    let bit = !place.is_negative() && place.to_u64().map_or(x.is_negative(), |place| x.bit(place));
    Ok(u8::from(bit).into())
}

fn base(arguments: &[Value]) -> Result<Int> {
    arguments.get(1).map_or(Ok(10.into()), Value::to_int)
}

pub(super) fn digits(arguments: &[Value]) -> Result<Value> {
    if let [n, name] = arguments
        && name.as_text().is_some()
    {
        return super::numeration::digits(&n.int()?.abs(), name);
    }
    if let Some((n, base)) = in_words(arguments) {
        let (mut digits, mut start) = ([0; 64], 64);
        each_digit(n, base, |digit| {
            start -= 1;
            digits[start] = digit;
        });
        return Value::of_words(Shape::Vector, digits[start..].iter().copied());
    }
    let (base, n) = (base(arguments)?, arguments[0].int()?.abs());
    base.require_at_least(2, "the base")?;
    context::check_memory(
        ((n.log10() / base.log10()).max(0.0) as u64).saturating_mul(Value::BYTES),
        "a vector",
    )?;
    if base == 10 && !n.is_zero() {
        return Value::of_words(Shape::Vector, n.to_string().bytes().map(|digit| i64::from(digit - b'0')));
    }
    // powers[k] is the base to the power 2^k.
    let mut powers = vec![base];
    while let Some(last) =
        powers.last().filter(|last| n.to_i64().is_none() && 2.0 * last.log10() < n.log10() + 1.0)
    {
        powers.push(last.square());
    }
    let mut values = Vec::new();
    push_digits(n, &powers, &mut values)?;
    Value::vector(values.into_iter().rev())
}

pub(super) fn digit_sum(arguments: &[Value]) -> Result<Value> {
    if let Some((n, base)) = in_words(arguments) {
        return Ok(digit_sum_word(n, base).into());
    } else if arguments.get(1).is_none_or(|base| base.word() == Some(10)) {
        return Ok(arguments[0]
            .int()?
            .abs()
            .to_string()
            .bytes()
            .map(|digit| i64::from(digit - b'0'))
            .sum::<i64>()
            .into());
    }
    super::vector::sum(&[digits(arguments)?])
}

#[inline]
pub(super) fn digit_sum_word(n: i64, base: i64) -> i64 {
    let mut sum = 0;
    each_digit(n, base, |digit| sum += digit);
    sum
}

/// The size of a number and its base, if they are words.
fn in_words(arguments: &[Value]) -> Option<(i64, i64)> {
    arguments[0]
        .word()?
        .checked_abs()
        .zip(arguments.get(1).map_or(Some(10), Value::word).filter(|&base| base >= 2))
}

/// Calls `visit` on the digits of `n` ≥ 0, least significant first.
#[inline]
fn each_digit(n: i64, base: i64, mut visit: impl FnMut(i64)) {
    let mut in_base = |base: u64| {
        let mut n = n as u64;
        while n > 0 {
            visit((n % base) as i64);
            n /= base;
        }
    };
    // The compiler needs no division for a base that it knows.
    match base {
        2 => in_base(2),
        10 => in_base(10),
        _ => in_base(base as u64),
    }
}

/// Appends the digits of `n`, least significant first, with no zeros after the last.
fn push_digits(mut n: Int, powers: &[Int], digits: &mut Vec<Value>) -> Result<()> {
    if let Some((word, base)) = n.to_i64().zip(powers[0].to_i64()) {
        each_digit(word, base, |digit| digits.push(digit.into()));
        return Ok(());
    }
    context::check()?;
    let (power, lower) = powers.split_last().expect("the base is there");
    while !n.is_zero() {
        let (end, low);
        (end, (n, low)) = (digits.len() + (1 << lower.len()), n.floor_div_rem(power));
        if lower.is_empty() {
            digits.push(low.into());
        } else {
            push_digits(low, lower, digits)?;
        }
        if !n.is_zero() {
            digits.resize(end, Value::ZERO);
        }
    }
    Ok(())
}

pub(super) fn from_digits(arguments: &[Value]) -> Result<Value> {
    if let [digits, name] = arguments
        && name.as_text().is_some()
    {
        return super::numeration::from_digits(digits.elements()?, name);
    }
    if let Some(x) = arguments.get(1).filter(|base| base.as_int().is_none()) {
        return arguments[0]
            .elements()?
            .iter()
            .try_fold(Value::ZERO, |all, digit| algebra::add(&algebra::mul(&all, x)?, digit));
    }
    let (digits, base) = (arguments[0].elements()?, base(arguments)?);
    let digits = &digits[digits.iter().take_while(|digit| digit.word() == Some(0)).count()..];
    let step = |base: i64| {
        digits.iter().try_fold(0_i64, |all, digit| all.checked_mul(base)?.checked_add(digit.word()?))
    };
    if let Some(word) = base.to_i64().and_then(step) {
        return Ok(word.into());
    }
    context::max_digits().check_estimate(digits.len().saturating_sub(1) as f64 * base.log10().max(0.0))?;
    // Neighbours are joined in pairs, from the least significant end, and then the base is squared.
    let (mut parts, mut base) = (digits.iter().rev().map(Value::to_int).collect::<Result<Vec<_>>>()?, base);
    while parts.len() > 1 {
        context::check()?;
        parts = parts
            .chunks(2)
            .map(|pair| pair.get(1).map_or_else(|| pair[0].clone(), |high| high * &base + &pair[0]))
            .collect();
        if parts.len() > 1 {
            base = base.square();
        }
    }
    Ok(parts.pop().unwrap_or_default().into())
}
