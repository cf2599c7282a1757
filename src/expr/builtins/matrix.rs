//! Making matrices and columns, and taking them apart.

use super::optional;
use crate::expr::algebra::matrix::{build, columns, shaped, size};
use crate::expr::value::{Algebraic, Shape, View, position};
use crate::expr::{Builtin, Value};
use crate::{Error, Result};

/// The matrix whose columns have the elements of these vectors.
pub(super) fn of_columns(all: &[Value]) -> Result<Value> {
    let all = all.iter().map(Value::elements).collect::<Result<Vec<_>>>()?;
    let height = all.first().map_or(0, |first| first.len());
    if all.iter().any(|column| column.len() != height) {
        return Err(Error::domain("the rows of a matrix must be equally long"));
    }
    build([height, all.len()], |i, j| Ok(all[j][i].clone()))
}

pub(super) fn of_rows(all: &[Value]) -> Result<Value> {
    Builtin::Transpose.apply(&[of_columns(all)?])
}

pub(super) fn to_matrix(arguments: &[Value]) -> Result<Value> {
    let Some(x) = arguments.first() else { return of_columns(&[]) };
    if let View::Map(map) = x.view()? {
        let keys = super::change::keys(x)?;
        let entry = |i, j| {
            keys.elements().and_then(|keys: &[Value]| {
                Ok(if j == 0 { Some(&keys[i]) } else { map.get(&keys[i])? }.cloned().unwrap_or(Value::ZERO))
            })
        };
        return build([map.len(), if map.len() == 0 { 0 } else { 2 }], entry);
    }
    let (Some(all), shape) = (x.as_slice(), x.shape()) else { return build([1, 1], |_, _| Ok(x.clone())) };
    let are_all = |inner: Shape| {
        all.iter().all(|element| {
            element.as_slice().is_some()
                && element.shape() == inner
                && size(element).ok() == size(&all[0]).ok()
        })
    };
    match shape {
        Shape::Matrix => Ok(x.clone()),
        Shape::Column if are_all(Shape::Vector) && !all.is_empty() => of_rows(all),
        Shape::Column if all.is_empty() => of_columns(&[]),
        Shape::Column => of_columns(std::slice::from_ref(x)),
        Shape::Vector | Shape::List | Shape::Vecsmall if are_all(Shape::Column) => of_columns(all),
        Shape::Vector | Shape::List | Shape::Vecsmall => of_rows(std::slice::from_ref(x)),
    }
}

/// `#M~`, without the transpose.
pub(super) fn height(arguments: &[Value]) -> Result<Value> {
    match arguments[0].shape() {
        Shape::Matrix => Ok((size(&arguments[0])?[0] as i64).into()),
        Shape::Vector | Shape::Column | Shape::List | Shape::Vecsmall => {
            Builtin::Length.apply(&[Builtin::Transpose.apply(arguments)?])
        }
    }
}

/// `Col`: as `Vec`, but a matrix gives its rows.
pub(super) fn to_column(arguments: &[Value]) -> Result<Value> {
    match arguments[0].rows() {
        Some(rows) => shaped(Shape::Column, rows.into_iter().map(Value::vector)),
        None => Builtin::Transpose.apply(&[Builtin::Vec.apply(arguments)?]),
    }
}

/// `M[i, j]`, where either index may be left out, and may be a vector of positions.
pub(super) fn cell(arguments: &[Value]) -> Result<Value> {
    let x = &arguments[0];
    let all = x.as_slice().filter(|_| x.shape() == Shape::Matrix).ok_or_else(|| x.expected("a matrix"))?;
    let at = |all: &[Value], index: &Value| Ok::<_, Error>(all[position(index, all.len())?].clone());
    let is_single = |index: &Value| index.as_slice().is_none() && !index.is_omitted();
    let (row, column) = (&arguments[1], &arguments[2]);
    let pick = |whole: &Value, index: &Value| match index.as_slice() {
        _ if index.is_omitted() => Ok(whole.clone()),
        Some(indices) => shaped(whole.shape(), indices.iter().map(|index| at(whole.elements()?, index))),
        None => at(whole.elements()?, index),
    };
    if is_single(column) {
        return pick(&all[position(column, all.len())?], row);
    }
    if is_single(row) {
        position(row, size(x)?[0])?;
    }
    let chosen = pick(x, column)?;
    shaped(
        if is_single(row) { Shape::Vector } else { Shape::Matrix },
        chosen.elements()?.iter().map(|column| pick(column, row)),
    )
}

/// The matrix with a new row `i`.
pub(super) fn with_row(arguments: &[Value]) -> Result<Value> {
    let (old, sides, row) = (columns(&arguments[0])?, size(&arguments[0])?, arguments[2].elements()?);
    if row.len() != sides[1] || arguments[2].shape() != Shape::Vector {
        return Err(arguments[2].expected("a vector as long as the rows of the matrix"));
    }
    let place = position(&arguments[1], sides[0])?;
    build(sides, |i, j| Ok(if i == place { &row[j] } else { &old[j][i] }.clone()))
}

/// `concat`, where one is a matrix: beside a matrix or a column, and above or below a vector.
pub(super) fn concat(x: &Value, y: &Value) -> Result<Value> {
    let is_empty = |part: &Value| part.as_slice().is_some_and(<[_]>::is_empty);
    if is_empty(x) || is_empty(y) {
        let other = if is_empty(x) { y } else { x };
        return if other.shape() == Shape::Vector {
            of_rows(std::slice::from_ref(other))
        } else {
            to_matrix(std::slice::from_ref(other))
        };
    } else if x.shape() == Shape::Vector || y.shape() == Shape::Vector {
        let rows = |part: &Value| {
            part.rows().map_or_else(
                || Ok(vec![part.clone()]),
                |rows| rows.into_iter().map(Value::vector).collect::<Result<_>>(),
            )
        };
        return of_rows(&[rows(x)?, rows(y)?].concat());
    }
    let columns = |part: &Value| {
        if part.shape() == Shape::Matrix {
            part.elements().map(<[_]>::to_vec)
        } else {
            Ok(vec![part.clone()])
        }
    };
    of_columns(&[columns(x)?, columns(y)?].concat())
}

/// The positions from 1 that a mask, a vector or a range such as "2..-1" or "^3" selects among `length`.
fn selection(mask: &Value, length: usize) -> Result<Value> {
    let all = 1..=length as i64;
    let Some(text) = mask.as_text() else {
        if mask.as_slice().is_some() {
            return Ok(mask.clone());
        }
        let bits = mask.int()?.abs();
        if bits.bits() > length as u64 {
            return Err(Error::domain("the mask has more bits than the vector has elements"));
        }
        return Value::vector(all.filter(|&place| bits.bit(place as u64 - 1)).map(Value::from));
    };
    let (text, malformed) = (text.replace(' ', ""), || {
        Error::domain(format!("{} is no range of a vector of length {length}", crate::error::quote(text)))
    });
    let range = text.trim_start_matches('^');
    let (first, last) = range.split_once("..").unwrap_or((range, range));
    let place = |text: &str, usual: i64| {
        let place = if text.is_empty() { usual } else { text.parse().map_err(|_| malformed())? };
        Some(if place < 0 { place + length as i64 + 1 } else { place })
            .filter(|place| all.contains(place))
            .ok_or_else(malformed)
    };
    let (first, last) = (place(first, 1)?, place(last, -1)?);
    let mut places: Vec<i64> = all
        .clone()
        .filter(|place| (first.min(last)..=first.max(last)).contains(place) != text.starts_with('^'))
        .collect();
    if last < first {
        places.reverse();
    }
    Value::vector(places.into_iter().map(Value::from))
}

/// `vecextract`.
pub(super) fn extract(arguments: &[Value]) -> Result<Value> {
    let (x, all) = (&arguments[0], arguments[0].elements()?);
    if let Some(second) = optional(arguments, 2) {
        return cell(&[x.clone(), selection(&arguments[1], size(x)?[0])?, selection(second, all.len())?]);
    }
    let places = selection(&arguments[1], all.len())?;
    shaped(x.shape(), places.elements()?.iter().map(|place| Ok(all[position(place, all.len())?].clone())))
}

/// `v[^i]`: all but one element.
pub(super) fn without(arguments: &[Value]) -> Result<Value> {
    let all = arguments[0].elements()?;
    let index = arguments[1].short("the index")?;
    let place = position(&if index < 0 { index + all.len() as i64 + 1 } else { index }.into(), all.len())?;
    shaped(arguments[0].shape(), all[..place].iter().chain(&all[place + 1..]).cloned().map(Ok))
}

/// What `apply` runs through: a vector itself, the entries of a matrix by rows, or the coefficients of a polynomial or a series.
pub(super) fn entries(arguments: &[Value]) -> Result<Value> {
    match (arguments[0].rows(), arguments[0].as_algebraic()) {
        (Some(rows), _) => Value::vector(rows.concat()),
        (_, Some(own @ (Algebraic::Polynomial(_) | Algebraic::Series(_)))) => {
            Value::vector(own.parts().cloned())
        }
        _ => Ok(arguments[0].clone()),
    }
}

/// The second argument, with the first as its [`entries`].
pub(super) fn reshaped(arguments: &[Value]) -> Result<Value> {
    let (all, like) = (arguments[0].elements()?, &arguments[1]);
    match like.as_algebraic() {
        _ if like.shape() == Shape::Matrix => {
            size(like).and_then(|sides| build(sides, |i, j| Ok(all[i * sides[1] + j].clone())))
        }
        Some(Algebraic::Polynomial(own)) => own.with(all.to_vec())?.value(),
        Some(Algebraic::Series(own)) => own.with(own.valuation, all.to_vec())?.value(),
        _ => Ok(arguments[0].clone()),
    }
}
