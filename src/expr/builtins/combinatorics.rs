//! Stirling, partition and Bernoulli numbers, and the steps of the loops over vectors, partitions, permutations and subsets.
//!
//! A step takes the last value of its loop, or 0 at the start, and then the loop's arguments. It gives 0 at the end.

use std::sync::{Mutex, PoisonError};

use super::magnitude::log10_factorial;
use super::optional;
use crate::expr::algebra::{self, matrix::shaped};
use crate::expr::value::Shape;
use crate::expr::{Builtin, Value};
use crate::{Error, Int, Rational, Result, context};

/// Checks that a table of `count` numbers of so many `digits` fits the limits.
fn check_table(count: usize, digits: f64, what: &str) -> Result<()> {
    context::max_digits().check_estimate(digits / 2.0)?;
    context::check_memory((count as f64 * (32.0 + digits / 2.0)) as u64, what)
}

/// Of the first kind with signs, or of the second if the flag is 2. Only the k + 1 by n − k + 1 numbers before it are computed.
pub(super) fn stirling(arguments: &[Value]) -> Result<Value> {
    let (n, k) = (arguments[0].size("n")?, arguments[1].size("k")?);
    let is_second = match optional(arguments, 2).map_or(Ok(1), |flag| flag.size("the flag"))? {
        kind @ (1 | 2) => kind == 2,
        _ => return Err(Error::domain("the kind of a Stirling number is 1 or 2")),
    };
    let Some(gap) = n.checked_sub(k).filter(|_| k > 0) else { return Ok((n == k).into()) };
    check_table(
        gap,
        gap as f64 * (if is_second { k as f64 } else { gap as f64 / 3.0 }).log10().max(0.0),
        "a Stirling number",
    )?;
    // Entry d is the number for j + d and j.
    let mut column = vec![Int::ZERO; gap + 1];
    column[0] = 1.into();
    for j in (1..=k).filter(|_| gap > 0) {
        context::check()?;
        for d in 1..=gap {
            let more = &column[d - 1] * if is_second { j as i64 } else { 1 - (j + d) as i64 };
            column[d] += more;
        }
    }
    Ok(column.swap_remove(gap).into())
}

#[derive(Default)]
struct Partitions(Mutex<Vec<Int>>);

/// By Euler's pentagonal recurrence. The context keeps the numbers so far.
pub(super) fn partitions(n: &Int) -> Result<Int> {
    let Some(n) = (!n.is_negative()).then(|| usize::try_from(n).unwrap_or(usize::MAX)) else {
        return Ok(Int::ZERO);
    };
    check_table(n, (n as f64).sqrt(), "the partition numbers")?;
    let cache = context::cache::<Partitions>();
    let mut known = cache.0.lock().unwrap_or_else(PoisonError::into_inner);
    for next in known.len()..=n {
        context::check()?;
        let steps = (1..)
            .flat_map(|k: usize| [(k, k * (3 * k - 1) / 2), (k, k * (3 * k + 1) / 2)])
            .take_while(|&(_, step)| step <= next);
        let sum = steps.fold(Int::from(u8::from(next == 0)), |sum, (k, step)| {
            if k % 2 == 1 { sum + &known[next - step] } else { sum - &known[next - step] }
        });
        known.push(sum);
    }
    Ok(known[n].clone())
}

#[derive(Default)]
struct Tangents(Mutex<Vec<Int>>);

/// B(2k) = (−1)^(k−1)·2k·T(k)/(4^k·(4^k − 1)), with the tangent numbers T from Brent and Harvey's recurrence.
pub(super) fn bernoulli(arguments: &[Value]) -> Result<Value> {
    let k = match arguments[0].size("the index")? {
        n @ (0 | 1) => return Ok(Rational::reduced([1, -1][n].into(), (n + 1).into()).into()),
        n if n % 2 == 1 => return Ok(Value::ZERO),
        n => n / 2,
    };
    check_table(k, log10_factorial(2.0 * k as f64), "the Bernoulli numbers")?;
    let cache = context::cache::<Tangents>();
    let mut known = cache.0.lock().unwrap_or_else(PoisonError::into_inner);
    if known.len() < k {
        let mut all: Vec<Int> = (1..=k.max(known.len() * 3 / 2) as i64)
            .scan(Int::from(1), |product, j| {
                let next = &*product * j;
                Some(std::mem::replace(product, next))
            })
            .collect();
        for start in 1..all.len() {
            context::check()?;
            for j in start..all.len() {
                all[j] = &all[j - 1] * (j - start) as i64 + &all[j] * (j - start + 2) as i64;
            }
        }
        *known = all;
    }
    let power = Int::from(1).shl(2 * k as u64);
    Ok(Rational::reduced(
        &known[k - 1] * (2 * k as i64 * if k % 2 == 1 { 1 } else { -1 }),
        (&power - 1) * power,
    )
    .into())
}

fn words(x: &Value) -> Result<Vec<i64>> {
    x.elements()?.iter().map(|element| element.short("an element")).collect()
}

/// 1, 2, … up to `count`.
fn first_integers(count: usize) -> Result<Vec<i64>> {
    context::check_memory((count as u64).saturating_mul(Value::BYTES), "a vector")
        .map(|()| (1..=count as i64).collect())
}

fn positions(words: Option<Vec<i64>>) -> Result<Value> {
    words.map_or(Ok(Value::ZERO), |words| {
        shaped(Shape::Vecsmall, words.into_iter().map(|word| Ok(word.into())))
    })
}

/// `forvec`: each element runs between its two bounds. With the flag 1 they do not fall, and with 2 they rise.
pub(super) fn next_vector(arguments: &[Value]) -> Result<Value> {
    let (bounds, flag) =
        (arguments[1].elements()?, optional(arguments, 2).map_or(Ok(0), |flag| flag.size("the flag"))?);
    let bound = |place: usize, end: usize| match bounds[place].as_slice() {
        Some(pair @ [_, _]) if flag <= 2 => Ok(&pair[end]),
        _ => Err(bounds[place].expected("a pair of bounds, and a flag of at most 2")),
    };
    // Fills in the least elements that can follow, and says whether they are within their bounds.
    let complete = |all: &mut Vec<Value>| {
        for place in all.len()..bounds.len() {
            let mut element = bound(place, 0)?.clone();
            if let Some(last) = all.last().filter(|_| flag > 0) {
                let gap = algebra::sub(last, &element)?.into_real()?;
                element = algebra::add(
                    &element,
                    &if flag == 1 { gap.ceil()? } else { gap.floor()? + 1 }.max(Int::ZERO).into(),
                )?;
            }
            if element.compare(bound(place, 1)?)?.is_gt() {
                return Ok::<_, Error>(false);
            }
            all.push(element);
        }
        Ok(true)
    };
    let Some(old) = arguments[0].as_slice() else {
        let mut all = Vec::new();
        return if complete(&mut all)? {
            shaped(arguments[1].shape(), all.into_iter().map(Ok))
        } else {
            Ok(Value::ZERO)
        };
    };
    for place in (0..old.len()).rev() {
        let next = algebra::add(&old[place], &1.into())?;
        if next.compare(bound(place, 1)?)?.is_le() {
            let mut all = [&old[..place], &[next]].concat();
            if complete(&mut all)? {
                return shaped(arguments[1].shape(), all.into_iter().map(Ok));
            }
        }
    }
    Ok(Value::ZERO)
}

/// `forpart`: by their lengths, and then in dictionary order. A least part of 0 pads them all to the greatest length.
pub(super) fn next_partition(arguments: &[Value]) -> Result<Value> {
    let n = arguments[1].short("the number")?;
    let range = |position: usize, least: i64| match optional(arguments, position) {
        None => Ok([least, n.max(least)]),
        Some(pair) if pair.as_slice().is_some() => {
            <[i64; 2]>::try_from(words(pair)?).map_err(|_| pair.expected("a pair of bounds"))
        }
        Some(greatest) => Ok([least, greatest.short("a bound")?]),
    };
    let ([least, greatest], [shortest, longest]) = (range(2, 1)?, range(3, 0)?);
    if least < 0 || (least == 0 && (shortest > 1 || greatest < n)) {
        return Err(Error::domain(
            "the parts must be at least 1, or at least 0 with no least length and no upper bound",
        ));
    }
    if (least > greatest && arguments[2].as_slice().is_some())
        || (shortest > longest && optional(arguments, 3).is_some())
    {
        return Err(Error::domain("the lower end of a range of parts or lengths is above the upper"));
    } else if n == 0 && shortest > 0 {
        return Err(Error::domain(
            "PARI/GP gives 0 an empty partition even where the least length is positive",
        ));
    }
    // The least `count` parts from `from` on that add up to `sum`: the last ones take as much as they can.
    let tail = |count: i64, from: i64, sum: i64| {
        let (mut extra, room) = (sum.checked_sub(count.checked_mul(from)?)?, greatest - from);
        (extra >= 0 && (count == 0 || room >= 0) && extra <= count.saturating_mul(room.max(0)))
            .then_some(())?;
        let mut parts: Vec<i64> = (0..count)
            .map(|_| {
                let share = extra.min(room);
                extra -= share;
                from + share
            })
            .collect();
        parts.reverse();
        Some(parts)
    };
    context::check_memory(
        if least == 0 { longest } else { shortest.max(n / greatest.max(1)).min(n) }.max(0) as u64 * 8,
        "a partition",
    )?;
    let old = arguments[0].as_slice().map(|_| words(&arguments[0])).transpose()?;
    if let Some(old) = &old {
        let mut sum = 0;
        for (place, &part) in old.iter().enumerate().rev() {
            if let Some(rest) =
                (part < greatest).then(|| tail((old.len() - place - 1) as i64, part + 1, sum - 1)).flatten()
            {
                return positions(Some([&old[..place], &[part + 1], &rest].concat()));
            }
            sum += part;
        }
    }
    let lengths = if least == 0 { longest..=longest } else { shortest.max(0)..=longest.min(n) };
    positions(
        lengths
            .skip_while(|&length| old.as_ref().is_some_and(|old| length <= old.len() as i64))
            .find_map(|length| tail(length, least, n)),
    )
}

/// `forperm`: in dictionary order, from a given vector or from the identity.
pub(super) fn next_permutation(arguments: &[Value]) -> Result<Value> {
    if arguments[0].as_slice().is_none() {
        return positions(Some(if arguments[1].is_number() {
            first_integers(arguments[1].size("the length")?)
        } else {
            words(&arguments[1])
        }?));
    }
    let mut all = words(&arguments[0])?;
    let Some(place) = all.windows(2).rposition(|pair| pair[0] < pair[1]) else { return Ok(Value::ZERO) };
    all[place + 1..].reverse();
    let other = place + 1 + all[place + 1..].partition_point(|&later| later <= all[place]);
    all.swap(place, other);
    positions(Some(all))
}

/// `forsubset`: those of 1 to n by their sizes and then in dictionary order, or for [n, k] those of size k.
pub(super) fn next_subset(arguments: &[Value]) -> Result<Value> {
    let (n, only) = match arguments[1].as_slice() {
        Some([n, k]) => (n.size("the number")?, Some(k.size("the size")?)),
        _ => (arguments[1].size("the number")?, None),
    };
    let start = |size: usize| positions((size <= n).then(|| first_integers(size)).transpose()?);
    let Some(mut all) = arguments[0].as_slice().map(|_| words(&arguments[0])).transpose()? else {
        return start(only.unwrap_or(0));
    };
    match (0..all.len()).rfind(|&place| (all[place] as usize) < n - (all.len() - 1 - place)) {
        Some(place) => {
            let first = all[place] + 1;
            all[place..].iter_mut().zip(first..).for_each(|(element, next)| *element = next);
            positions(Some(all))
        }
        None if only.is_some() => Ok(Value::ZERO),
        None => start(all.len() + 1),
    }
}

/// `forstep` with a vector of steps, or with a residue that each value has. Its state is the value and the next step's place.
pub(super) fn next_step(arguments: &[Value]) -> Result<Value> {
    let [state, from, to, steps] = arguments else { unreachable!("it has four arguments") };
    let (all, skipped) = match steps.as_residue() {
        Some([value, modulus]) => (
            std::slice::from_ref(modulus),
            Builtin::Remainder.apply(&[algebra::sub(value, from)?, modulus.clone()])?,
        ),
        None => (super::vector::elements_or_self(steps)?, Value::ZERO),
    };
    let direction =
        all.iter().try_fold(Value::ZERO, |sum, step| algebra::add(&sum, step))?.compare(&Value::ZERO)?;
    let (value, place) = match state.as_slice() {
        _ if direction.is_eq() => return Err(Error::domain("the steps of forstep add up to 0")),
        Some([value, place]) => {
            (algebra::add(value, &all[place.size("")?])?, (place.size("")? + 1) % all.len())
        }
        _ => (algebra::add(from, &skipped)?, 0),
    };
    if value.compare(to)? == direction {
        Ok(Value::ZERO)
    } else {
        Value::vector([value, (place as i64).into()])
    }
}
