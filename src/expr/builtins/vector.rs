//! Functions of vectors, lists, sets and strings.

use std::cmp::Ordering;

use super::Builtin;
use crate::error::quote;
use crate::expr::Value;
use crate::expr::value::{Elements, position};
use crate::int::balanced_fold;
use crate::{Error, Int, Result, context};

/// The elements of a vector, or any other value as the only element.
pub(super) fn elements_or_self(value: &Value) -> &[Value] {
    value.as_slice().unwrap_or(std::slice::from_ref(value))
}

pub(super) fn equal(x: &Value, y: &Value) -> Result<bool> {
    match (x.as_slice(), y.as_slice()) {
        // In PARI/GP a vector equals 0 if all its elements do.
        (Some(_), None) if y.word() == Some(0) => Ok(!x.is_true()?),
        (None, Some(_)) => equal(y, x),
        _ => Ok(x.order(y)?.is_eq()),
    }
}

pub(super) fn of_values(values: &[Value]) -> Result<Value> {
    Value::vector(values.iter().cloned())
}

pub(super) fn interval(ends: &[Value]) -> Result<Value> {
    let count = ends[1].real()?.try_sub(&*ends[0].real()?)?.floor()? + 1;
    let count = count.max(Int::ZERO).to_i64().unwrap_or(i64::MAX);
    Value::try_vector((0..count).map(|step| match ends[0].word().and_then(|first| first.checked_add(step)) {
        Some(word) => Ok(word.into()),
        None => Builtin::Add.apply(&[ends[0].clone(), step.into()]),
    }))
}

pub(super) fn element(arguments: &[Value]) -> Result<Value> {
    let index = &arguments[1];
    arguments[0].with_elements(index, |elements| Ok(elements[position(index, elements.len())?].clone()))
}

pub(super) fn slice(arguments: &[Value]) -> Result<Value> {
    let (first, last) = (&arguments[1], &arguments[2]);
    arguments[0].with_elements(last, |elements| match first.compare(last)? {
        Ordering::Greater => Value::vector([]),
        _ => Value::vector(
            elements[position(first, elements.len())?..=position(last, elements.len())?].iter().cloned(),
        ),
    })
}

pub(super) fn length(arguments: &[Value]) -> Result<Value> {
    let length =
        arguments[0].as_text().map_or_else(|| arguments[0].elements().map(<[_]>::len), |text| Ok(text.len()));
    Ok((length? as i64).into())
}

pub(super) fn concat(arguments: &[Value]) -> Result<Value> {
    let parts = if let [all] = arguments { all.elements()? } else { arguments };
    if let [only] = parts {
        return Ok(only.clone());
    }
    if parts.iter().any(|part| part.as_text().is_some()) && parts.iter().all(|part| part.as_slice().is_none())
    {
        return to_text(parts);
    }
    if let [list, value] = parts
        && list.is_list()
        && !value.is_list()
    {
        // A list takes a vector as one element.
        let mut list = list.clone();
        return list.elements_mut()?.push(value.clone()).map(|()| list);
    }
    let mut elements = Elements::default();
    elements.is_list = parts.iter().any(Value::is_list);
    elements.reserve(parts.iter().map(|part| elements_or_self(part).len() as u64).sum())?;
    parts.iter().flat_map(elements_or_self).try_for_each(|value| elements.push(value.clone()))?;
    Ok(elements.into())
}

fn fold(values: &[Value], operator: Builtin, empty: i64) -> Result<Value> {
    let combine = |left: Result<Value>, right: Result<Value>| operator.apply_quickly(&[left?, right?]);
    balanced_fold(values.iter().cloned().map(Ok), combine).unwrap_or_else(|| Ok(empty.into()))
}

pub(super) fn sum(arguments: &[Value]) -> Result<Value> {
    fold(arguments[0].elements()?, Builtin::Add, 0)
}

pub(super) fn product(arguments: &[Value]) -> Result<Value> {
    fold(arguments[0].elements()?, Builtin::Mul, 1)
}

fn extreme(values: &[Value], wanted: Ordering) -> Result<Value> {
    let (first, rest) = values.split_first().ok_or_else(|| Error::domain("the vector is empty"))?;
    rest.iter()
        .try_fold(first, |best, value| Ok(if value.compare(best)? == wanted { value } else { best }))
        .cloned()
}

pub(super) fn least(values: &[Value]) -> Result<Value> {
    extreme(values, Ordering::Less)
}

pub(super) fn greatest(values: &[Value]) -> Result<Value> {
    extreme(values, Ordering::Greater)
}

pub(super) fn mex(arguments: &[Value]) -> Result<Value> {
    let values = arguments[0].elements()?;
    let mut seen = vec![false; values.len()];
    for value in values {
        let word = value.word().map_or_else(|| value.int().map(|n| n.to_i64()), |word| Ok(Some(word)))?;
        if let Some(seen) = word.and_then(|word| seen.get_mut(usize::try_from(word).ok()?)) {
            *seen = true;
        }
    }
    Ok((seen.iter().take_while(|&&seen| seen).count() as i64).into())
}

/// The positions of `values` in rising order, by a stable merge sort. The standard sort cannot stop at an error.
fn sorted_positions(values: &[Value], positions: std::ops::Range<usize>) -> Result<Vec<usize>> {
    if positions.len() <= 1 {
        return Ok(positions.collect());
    }
    if positions.len() > 1000 {
        context::check()?;
    }
    let middle = positions.start.midpoint(positions.end);
    let (left, right) = (
        sorted_positions(values, positions.start..middle)?,
        sorted_positions(values, middle..positions.end)?,
    );
    let (mut merged, mut left, mut right) = (Vec::with_capacity(positions.len()), &left[..], &right[..]);
    while let ([x, ..], [y, ..]) = (left, right) {
        let side = if values[*y].order(&values[*x])?.is_lt() { &mut right } else { &mut left };
        merged.extend(side.split_off_first());
    }
    merged.extend(left.iter().chain(right));
    Ok(merged)
}

const POSITIONS: usize = 1;
const REVERSED: usize = 4;
const DISTINCT: usize = 8;

fn sorted(values: &[Value], flags: usize) -> Result<Value> {
    let mut positions = Vec::new();
    for position in sorted_positions(values, 0..values.len())? {
        match positions.last() {
            Some(&last) if flags & DISTINCT != 0 && values[position].order(&values[last])?.is_eq() => {}
            _ => positions.push(position),
        }
    }
    if flags & REVERSED != 0 {
        positions.reverse();
    }
    let entry = |at: usize| if flags & POSITIONS != 0 { (at as i64 + 1).into() } else { values[at].clone() };
    Value::vector(positions.into_iter().map(entry))
}

pub(super) fn sort(arguments: &[Value]) -> Result<Value> {
    if arguments.get(1).is_some_and(|key| key.word() != Some(0)) {
        return Err(Error::domain("vecsort takes no key")
            .with_hint("vectors are sorted by their elements, from the first"));
    }
    sorted(arguments[0].elements()?, arguments.get(2).map_or(Ok(0), |flags| flags.size("the flags"))?)
}

pub(super) fn to_set(arguments: &[Value]) -> Result<Value> {
    sorted(arguments.first().map_or(&[], elements_or_self), DISTINCT)
}

/// The position of `value` in a sorted `set`, or where it would go, and whether it is there.
fn locate(set: &[Value], value: &Value) -> Result<(usize, bool)> {
    let (mut low, mut high) = (0, set.len());
    while low < high {
        let middle = low.midpoint(high);
        match set[middle].order(value)? {
            Ordering::Less => low = middle + 1,
            Ordering::Equal => return Ok((middle, true)),
            Ordering::Greater => high = middle,
        }
    }
    Ok((low, false))
}

pub(super) fn search(arguments: &[Value]) -> Result<Value> {
    let (position, found) = locate(arguments[0].elements()?, &arguments[1])?;
    let wants_gap = arguments.get(2).map_or(Ok(false), Value::is_true)?;
    Ok(if found == wants_gap { 0 } else { position as i64 + 1 }.into())
}

pub(super) fn filter_by_set(sets: &[Value], inside: bool) -> Result<Value> {
    let other = sets[1].elements()?;
    let kept = |value: &Value| {
        locate(other, value).map(|(_, found)| (found == inside).then(|| value.clone())).transpose()
    };
    Value::try_vector(sets[0].elements()?.iter().filter_map(kept))
}

fn spread(value: &Value) -> Vec<Value> {
    match value.as_text() {
        Some(text) => text.chars().map(|letter| Value::text(letter.into())).collect(),
        None => elements_or_self(value).to_vec(),
    }
}

/// Zeros go at the end for a positive length, and at the start for a negative one. Either cuts off the end.
fn resized(values: Vec<Value>, length: Option<&Value>) -> Result<Value> {
    let length = length.map_or(Ok(Int::ZERO), Value::to_int)?;
    if length.is_zero() {
        return Value::vector(values);
    }
    let wanted = usize::try_from(&length.abs()).unwrap_or(usize::MAX);
    let zeros = std::iter::repeat_n(Value::ZERO, wanted.saturating_sub(values.len()));
    if length.is_negative() {
        return Value::vector(zeros.chain(values.into_iter().take(wanted)));
    }
    Value::vector(values.into_iter().take(wanted).chain(zeros))
}

pub(super) fn to_vector(arguments: &[Value]) -> Result<Value> {
    resized(spread(&arguments[0]), arguments.get(1))
}

pub(super) fn reversed(arguments: &[Value]) -> Result<Value> {
    let length =
        arguments.get(1).map(|length| length.int().map(|length| Value::from(-&*length))).transpose()?;
    Value::vector(resized(spread(&arguments[0]), length.as_ref())?.elements()?.iter().rev().cloned())
}

pub(super) fn to_list(arguments: &[Value]) -> Result<Value> {
    let mut list = Value::vector(arguments.iter().flat_map(elements_or_self).cloned())?;
    list.elements_mut()?.is_list = true;
    Ok(list)
}

pub(super) fn to_text(arguments: &[Value]) -> Result<Value> {
    context::check_memory(arguments.iter().map(Value::bytes).sum(), "a string")?;
    let mut text = String::new();
    arguments.iter().try_for_each(|value| value.spell(false, &mut text))?;
    Ok(Value::text(text))
}

pub(super) fn error(arguments: &[Value]) -> Result<Value> {
    let text = to_text(arguments)?;
    let text = text.as_text().unwrap_or_default();
    Err(Error::domain(if text.len() > 200 || text.contains(char::is_control) {
        quote(text)
    } else {
        text.to_owned()
    }))
}
