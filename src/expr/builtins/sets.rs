//! Sorting, searching and sets. Each takes PARI/GP's steps, so that it gives the same even for a vector out of order.

use std::cmp::Ordering;

use super::vector::elements_or_self;
use crate::continued_fraction::ContinuedFraction;
use crate::expr::Value;
use crate::expr::value::{Elements, Shape, View, position};
use crate::{Error, Result, context};

const POSITIONS: usize = 1;
const REVERSED: usize = 4;
const DISTINCT: usize = 8;

type Order<'a> = &'a dyn Fn(&Value, &Value) -> Result<Ordering>;

/// The positions of `values` in rising order, by a stable merge sort. The standard sort cannot stop at an error.
fn sorted_positions(values: &[Value], positions: std::ops::Range<usize>, order: Order) -> Result<Vec<usize>> {
    if positions.len() <= 1 {
        return Ok(positions.collect());
    }
    if positions.len() > 1000 {
        context::check()?;
    }
    let middle = positions.start.midpoint(positions.end);
    let left = sorted_positions(values, positions.start..middle, order)?;
    let right = sorted_positions(values, middle..positions.end, order)?;
    let (mut merged, mut left, mut right) = (Vec::with_capacity(positions.len()), &left[..], &right[..]);
    while let ([x, ..], [y, ..]) = (left, right) {
        let side = if order(&values[*y], &values[*x])?.is_lt() { &mut right } else { &mut left };
        merged.extend(side.split_off_first());
    }
    merged.extend(left.iter().chain(right));
    Ok(merged)
}

fn sorted(values: &[Value], shape: Shape, flags: usize, order: Order) -> Result<Value> {
    let mut positions = Vec::new();
    for position in sorted_positions(values, 0..values.len(), order)? {
        match positions.last() {
            Some(&last) if flags & DISTINCT != 0 && order(&values[position], &values[last])?.is_eq() => {}
            _ => positions.push(position),
        }
    }
    if flags & REVERSED != 0 {
        positions.reverse();
    }
    let positions = positions.into_iter();
    let elements = match flags & POSITIONS {
        0 => Elements::of(shape, positions.map(|at| Ok(values[at].clone()))),
        _ => Elements::of(Shape::Vecsmall, positions.map(|at| Ok((at as i64 + 1).into()))),
    };
    elements.map(Value::from)
}

/// The order of `vecsort`, by the elements at the positions that `key` has, if there is one.
fn order_by(key: Option<&Value>) -> Result<impl Fn(&Value, &Value) -> Result<Ordering>> {
    let key = key.filter(|key| !key.is_omitted());
    if key.is_some_and(|key| key.as_function().is_some()) {
        let error = Error::domain("a function that is a key must be written in the call, or named there");
        return Err(error);
    }
    let places = key.map(elements_or_self).transpose()?;
    Ok(move |x: &Value, y: &Value| {
        let Some(places) = places else { return x.dictionary_order(y) };
        let (x, y) = (x.elements()?, y.elements()?);
        let order = |place| x[position(place, x.len())?].dictionary_order(&y[position(place, y.len())?]);
        places
            .iter()
            .map(order)
            .find(|order| !matches!(order, Ok(Ordering::Equal)))
            .unwrap_or(Ok(Ordering::Equal))
    })
}

fn flag(arguments: &[Value], most: usize) -> Result<usize> {
    match arguments.get(2).filter(|flag| !flag.is_omitted()).map_or(Ok(0), |flag| flag.size("the flag"))? {
        flag if flag <= most => Ok(flag),
        _ => Err(Error::domain(format!("the flag can be at most {most}"))),
    }
}

/// As [`sorted`], for values that are all words, on which the orders agree.
fn sorted_words(values: &[Value], shape: Shape, flags: usize) -> Option<Result<Value>> {
    values.iter().all(|value| value.word().is_some()).then_some(())?;
    let mut words: Vec<i64> = values.iter().map(|value| value.word().unwrap_or(0)).collect();
    words.sort_unstable();
    if flags & DISTINCT != 0 {
        words.dedup();
    }
    if flags & REVERSED != 0 {
        words.reverse();
    }
    Some(Value::of_words(shape, words.into_iter()))
}

pub(super) fn sort(arguments: &[Value]) -> Result<Value> {
    let (values, shape, flags) = (arguments[0].elements()?, arguments[0].shape(), flag(arguments, 15)?);
    let is_plain = flags & POSITIONS == 0 && super::optional(arguments, 1).is_none();
    let quick = is_plain.then(|| sorted_words(values, shape, flags)).flatten();
    quick.unwrap_or_else(|| sorted(values, shape, flags, &order_by(arguments.get(1))?))
}

/// The order of `listsort`.
pub(super) fn sort_as_set(list: &Value, is_distinct: bool) -> Result<Value> {
    sorted(list.elements()?, list.shape(), if is_distinct { DISTINCT } else { 0 }, &Value::set_order)
}

pub(super) fn to_set(arguments: &[Value]) -> Result<Value> {
    let Some(value) = arguments.first() else { return Value::vector([]) };
    // The continued fraction of a quadratic irrational has no end, but its terms repeat.
    if let View::Expansion(expansion) = value.view()?
        && expansion.number.surd().is_some()
    {
        let fraction = ContinuedFraction::of(&expansion.number)?;
        let period = fraction.period().ok_or_else(|| value.expected("a vector"))?;
        return to_set(&[Value::vector(fraction.terms().iter().chain(period).cloned().map(Value::from))?]);
    }
    if let View::Map(_) = value.view()? {
        return super::change::keys(value);
    }
    let values =
        if value.shape() == Shape::Matrix { std::slice::from_ref(value) } else { elements_or_self(value)? };
    sorted_words(values, Shape::Vector, DISTINCT)
        .unwrap_or_else(|| sorted(values, Shape::Vector, DISTINCT, &Value::set_order))
}

/// The position from 1 of `value` in sorted `values`, or where it would go, and whether it is there.
fn locate(values: &[Value], value: &Value, order: Order) -> Result<(i64, bool)> {
    let (mut low, mut high) = (1, values.len());
    while low <= high {
        let middle = low.midpoint(high);
        match order(value, &values[middle - 1])? {
            Ordering::Less => high = middle - 1,
            Ordering::Equal => return Ok((middle as i64, true)),
            Ordering::Greater => low = middle + 1,
        }
    }
    Ok((low as i64, false))
}

pub(super) fn set_search(arguments: &[Value]) -> Result<Value> {
    let (position, found) = locate(arguments[0].elements()?, &arguments[1], &Value::set_order)?;
    Ok(if found == (flag(arguments, 1)? == 1) { 0 } else { position }.into())
}

pub(super) fn vector_search(arguments: &[Value]) -> Result<Value> {
    let (position, found) = locate(arguments[0].elements()?, &arguments[1], &order_by(arguments.get(2))?)?;
    Ok(if found { position } else { 0 }.into())
}

/// Merges two sets. The flags say whether to keep what is only in the first, in both, and only in the second.
pub(super) fn merge(sets: &[Value], [first, both, second]: [bool; 3]) -> Result<Value> {
    let (mut left, mut right, mut merged) = (sets[0].elements()?, sets[1].elements()?, Elements::default());
    while let Some(order) = left.first().zip(right.first()).map(|(x, y)| x.set_order(y)) {
        let value = match order? {
            Ordering::Less => left.split_off_first().filter(|_| first),
            Ordering::Equal => right.split_off_first().and(left.split_off_first()).filter(|_| both),
            Ordering::Greater => right.split_off_first().filter(|_| second),
        };
        value.map_or(Ok(()), |value| merged.push(value.clone()))?;
    }
    let mut rest = left.iter().filter(|_| first).chain(right.iter().filter(|_| second));
    rest.try_for_each(|value| merged.push(value.clone())).map(|()| merged.into())
}
