//! Functions of vectors, lists and strings.

use std::borrow::Cow;
use std::cmp::Ordering;

use smallvec::SmallVec;

use super::Builtin;
use crate::error::quote;
use crate::expr::Value;
use crate::expr::value::{Algebraic, Elements, Shape, View, position};
use crate::int::balanced_fold;
use crate::{Error, Int, Result, context};

/// The elements of a vector, or any other value as the only element.
pub(super) fn elements_or_self(value: &Value) -> Result<&[Value]> {
    match value.view()? {
        View::Vector(_) | View::Expansion(_) => value.elements(),
        View::Number
        | View::Text(_)
        | View::Function
        | View::Algebraic(_)
        | View::Map(_)
        | View::Infinity(_) => Ok(std::slice::from_ref(value)),
    }
}

fn copied<'a>(shape: Shape, values: impl IntoIterator<Item = &'a Value>) -> Result<Value> {
    crate::expr::algebra::matrix::shaped(shape, values.into_iter().cloned().map(Ok))
}

pub(super) fn of_values(values: &[Value]) -> Result<Value> {
    let mut elements = Elements::of(Shape::Vector, values.iter().cloned().map(Ok))?;
    elements.may_be_floor = values.len() == 1;
    Ok(elements.into())
}

pub(super) fn interval(ends: &[Value]) -> Result<Value> {
    let count = ends[1].real()?.try_sub(&*ends[0].real()?)?.floor()? + 1;
    let count = count.max(Int::ZERO).to_i64().unwrap_or(i64::MAX);
    Value::try_vector((0..count).map(|step| match ends[0].word().and_then(|first| first.checked_add(step)) {
        Some(word) => Ok(word.into()),
        None => Builtin::Add.apply(&[ends[0].clone(), step.into()]),
    }))
}

/// Any element of a vector, or a column of a matrix.
pub(super) fn part(arguments: &[Value]) -> Result<Value> {
    let elements = arguments[0].elements()?;
    Ok(elements[position(&arguments[1], elements.len())?].clone())
}

pub(super) fn element(arguments: &[Value]) -> Result<Value> {
    let index = &arguments[1];
    if arguments[0].shape() == Shape::Matrix {
        return Err(arguments[0].expected("a vector").with_hint("a matrix is indexed as M[i, j]"));
    }
    arguments[0].with_elements(index, |elements| Ok(elements[position(index, elements.len())?].clone()))
}

/// `v[i..j]`, where a negative position counts from the end.
pub(super) fn slice(arguments: &[Value]) -> Result<Value> {
    let vector = &arguments[0];
    let place = |index: &Value| match index.to_int()? {
        index if index.is_negative() => {
            let place = index + vector.elements()?.len() as i64 + 1;
            place.require_non_negative("a position").map(|()| Value::from(place))
        }
        _ => Ok(index.clone()),
    };
    let (first, last) = (place(&arguments[1])?, place(&arguments[2])?);
    vector.with_elements(&last, |elements| match first.compare(&last)? {
        Ordering::Greater => copied(vector.shape(), []),
        Ordering::Less | Ordering::Equal => copied(
            vector.shape(),
            &elements[position(&first, elements.len())?..=position(&last, elements.len())?],
        ),
    })
}

pub(super) fn length(arguments: &[Value]) -> Result<Value> {
    let length = match arguments[0].view()? {
        View::Text(text) => text.len(),
        View::Map(map) => map.len(),
        // PARI/GP counts the words of an integer.
        View::Number if arguments[0].word().is_some_and(|n| i32::try_from(n).is_ok()) => {
            usize::from(arguments[0].word() != Some(0))
        }
        View::Algebraic(own @ (Algebraic::Polynomial(_) | Algebraic::Series(_))) => own.parts().count(),
        _ => arguments[0].elements()?.len(),
    };
    Ok((length as i64).into())
}

/// The `parts` joined from the left.
pub(super) fn concat(arguments: &[Value]) -> Result<Value> {
    let parts = if let [all] = arguments { all.elements()? } else { arguments };
    let Some((first, mut rest)) = parts.split_first() else { return Value::vector([]) };
    let mut all = first.clone();
    while let Some(next) = rest.first() {
        if all.as_text().is_some() || next.as_text().is_some() {
            return to_text(&[&[all], rest].concat());
        }
        if (all.shape() == Shape::Matrix || next.shape() == Shape::Matrix)
            && all.as_slice().and(next.as_slice()).is_some()
            && all.shape() != Shape::List
            && next.shape() != Shape::List
        {
            (all, rest) = (super::matrix::concat(&all, next)?, &rest[1..]);
            continue;
        }
        let is_open = all.as_slice().is_none_or(|all| all.is_empty() && next.shape() == Shape::Column);
        let shape = if next.shape() == Shape::List || (is_open && next.shape() == Shape::Column) {
            next.shape()
        } else {
            all.shape()
        };
        // To a list, a vector is one element.
        let spread = |part| match Value::shape(part) {
            own if own == shape => elements_or_self(part),
            _ if shape == Shape::List => Ok(std::slice::from_ref(part)),
            Shape::Vector if shape == Shape::Column && part.as_slice().is_none_or(<[_]>::is_empty) => {
                elements_or_self(part)
            }
            Shape::Column if part.as_slice().is_some_and(<[_]>::is_empty) => part.elements(),
            _ => Err(Error::domain("only vectors of one kind can be joined")
                .with_hint("Vec makes a vector of a column, or of positions")),
        };
        let count =
            1 + rest[1..].iter().take_while(|part| part.shape() == shape && part.as_text().is_none()).count();
        let pieces = [&all].into_iter().chain(&rest[..count]).map(spread).collect::<Result<Vec<_>>>()?;
        let mut elements = Elements::new(shape);
        elements.reserve(pieces.iter().map(|piece| piece.len() as u64).sum())?;
        pieces.into_iter().flatten().try_for_each(|value| elements.push(value.clone()))?;
        (all, rest) = (elements.into(), &rest[count..]);
    }
    Ok(all)
}

fn fold(
    values: &[Value],
    operator: Builtin,
    on_words: impl Fn(i64, i64) -> Option<i64>,
    empty: i64,
) -> Result<Value> {
    // Each run of words is first combined for as long as it fits a word.
    let mut rest = values;
    let parts = std::iter::from_fn(|| {
        let first = rest.split_off_first()?;
        let Some(mut word) = first.word() else { return Some(Ok(first.clone())) };
        // A local copy stays in registers.
        let mut left = rest;
        while let [next, later @ ..] = left
            && let Some(all) = next.word().and_then(|next| on_words(word, next))
        {
            (word, left) = (all, later);
        }
        rest = left;
        Some(Ok(word.into()))
    });
    let combine = |left: Result<Value>, right: Result<Value>| operator.apply_quickly(&[left?, right?]);
    balanced_fold(parts, combine).unwrap_or_else(|| Ok(empty.into()))
}

pub(super) fn sum(arguments: &[Value]) -> Result<Value> {
    fold(arguments[0].elements()?, Builtin::Add, i64::checked_add, 0)
}

/// `norml2`.
pub(super) fn sum_of_squares(x: &Value) -> Result<Value> {
    let parts = match (x.as_slice(), x.as_algebraic()) {
        (Some(elements), _) => elements,
        (_, Some(Algebraic::Polynomial(polynomial))) => &polynomial.coefficients,
        (_, Some(Algebraic::Complex(..))) => {
            return Builtin::Mul.apply(&[x.clone(), Builtin::Conj.apply(std::slice::from_ref(x))?]);
        }
        _ if x.is_number() => return Builtin::Mul.apply_quickly(&[x.clone(), x.clone()]),
        _ => return Err(x.expected("a number, a polynomial or a vector")),
    };
    fold(&parts.iter().map(sum_of_squares).collect::<Result<Vec<_>>>()?, Builtin::Add, i64::checked_add, 0)
}

pub(super) fn product(arguments: &[Value]) -> Result<Value> {
    fold(arguments[0].elements()?, Builtin::Mul, i64::checked_mul, 1)
}

fn extreme(values: &[Value], wanted: Ordering) -> Result<Value> {
    let (first, rest) = values.split_first().ok_or_else(|| Error::domain("the vector is empty"))?;
    rest.iter()
        .try_fold(first, |best, value| Ok(if value.compare(best)? == wanted { value } else { best }))
        .cloned()
}

/// The entries of a matrix, the elements of a vector, or any other value as the only one.
pub(super) fn entries(x: &Value) -> Result<Cow<'_, [Value]>> {
    x.rows().map_or_else(|| elements_or_self(x).map(Cow::Borrowed), |rows| Ok(rows.concat().into()))
}

pub(super) fn least(values: &[Value]) -> Result<Value> {
    extreme(values, Ordering::Less)
}

/// Of an integer and an equal float, PARI/GP's `min` takes the second.
pub(super) fn last_least(values: &[Value]) -> Result<Value> {
    least(&values.iter().rev().cloned().collect::<SmallVec<[_; 2]>>())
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

/// The elements of `value`, or its characters. Of a continued fraction with no end, it has the first `length`.
fn spread(value: &Value, length: Option<&Value>) -> Result<Vec<Value>> {
    let length = length.filter(|length| length.word().is_some_and(|length| length > 0));
    match (value.view()?, length) {
        (View::Text(text), _) => Ok(text.chars().map(|letter| Value::text(letter.into())).collect()),
        (View::Expansion(_), Some(length)) => value.with_elements(length, |elements| Ok(elements.to_vec())),
        (View::Algebraic(Algebraic::Polynomial(own)), _) => {
            Ok(own.coefficients.iter().rev().cloned().collect())
        }
        (View::Algebraic(Algebraic::Series(own)), _) => Ok(own.coefficients.clone()),
        (View::Map(_), _) => super::change::keys(value)?.elements().map(<[_]>::to_vec),
        (View::Number | View::Vector(_) | View::Expansion(_) | View::Algebraic(_) | View::Infinity(_), _) => {
            elements_or_self(value).map(<[_]>::to_vec)
        }
        (View::Function, _) => Err(value.expected("a vector")),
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
    if let [endless] = arguments
        && let View::Expansion(_) = endless.view()?
    {
        return Ok(endless.clone());
    } else if let (Some(values), 1) = (arguments[0].as_slice(), arguments.len()) {
        return copied(Shape::Vector, values);
    }
    resized(spread(&arguments[0], arguments.get(1))?, arguments.get(1))
}

pub(super) fn reversed(arguments: &[Value]) -> Result<Value> {
    if let (Some(values), 1) = (arguments[0].as_slice(), arguments.len()) {
        return copied(Shape::Vector, values.iter().rev());
    }
    let length =
        arguments.get(1).map(|length| length.int().map(|length| Value::from(-&*length))).transpose()?;
    Value::vector(resized(spread(&arguments[0], None)?, length.as_ref())?.elements()?.iter().rev().cloned())
}

pub(super) fn to_list(arguments: &[Value]) -> Result<Value> {
    copied(
        Shape::List,
        &arguments.first().map_or(Ok(Vec::new()), |x| {
            if x.as_text().is_some() { Ok(vec![x.clone()]) } else { spread(x, None) }
        })?,
    )
}

pub(super) fn to_positions(arguments: &[Value]) -> Result<Value> {
    let word = |value: &Value| value.word().map(Value::from).ok_or_else(|| value.expected("a short integer"));
    if let Some(text) = arguments[0].as_text() {
        return Elements::of(Shape::Vecsmall, text.bytes().map(|byte| Ok(i64::from(byte).into())))
            .map(Value::from);
    }
    Elements::of(Shape::Vecsmall, to_vector(arguments)?.elements()?.iter().map(word)).map(Value::from)
}

pub(super) fn to_text(arguments: &[Value]) -> Result<Value> {
    if arguments.iter().any(|value| value.has(|part| part.is_float() || part.discriminant() != 0)) {
        let error = Error::domain("the text of a float depends on a precision, and there is none");
        return Err(error.with_hint("print it, or take digits(floor(x*10^k))"));
    }
    printed(arguments)
}

fn printed(arguments: &[Value]) -> Result<Value> {
    context::check_memory(arguments.iter().map(Value::bytes).sum(), "a string")?;
    let mut text = String::new();
    arguments.iter().try_for_each(|value| value.spell(false, &mut text))?;
    Ok(Value::text(text))
}

pub(super) fn error(arguments: &[Value]) -> Result<Value> {
    let text = printed(arguments)?;
    let text = text.as_text().unwrap_or_default();
    Err(Error::domain(if text.len() > 200 || text.contains(char::is_control) {
        quote(text)
    } else {
        text.to_owned()
    }))
}
