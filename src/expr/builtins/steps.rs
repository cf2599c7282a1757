//! The steps of the loops over vectors, partitions, permutations and subsets.
//!
//! A step takes the last value of its loop, or 0 at the start, and then the loop's arguments. It gives 0 at the end.

use super::optional;
use crate::expr::algebra::{self, matrix::shaped};
use crate::expr::value::Shape;
use crate::expr::{Builtin, Value};
use crate::{Error, Int, Result, context};

fn words(x: &Value) -> Result<Vec<i64>> {
    let mut words = Vec::with_capacity(x.elements()?.len());
    x.elements()?.iter().try_for_each(|element| element.short("an element").map(|word| words.push(word)))?;
    Ok(words)
}

/// 1, 2, … up to `count`.
fn first_integers(count: usize) -> Result<Vec<i64>> {
    context::check_memory((count as u64).saturating_mul(Value::BYTES), "a vector")
        .map(|()| (1..=count as i64).collect())
}

fn positions(words: Option<Vec<i64>>) -> Result<Value> {
    words.map_or(Ok(Value::ZERO), |words| Value::of_words(Shape::Vecsmall, words.into_iter()))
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
