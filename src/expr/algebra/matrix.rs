//! Matrices, over any values. A matrix is held as its columns.

use super::{add, div, dot, mul, neg, one_of, power_by_squaring, sub};
use crate::expr::value::{Algebraic, Elements, Shape};
use crate::expr::{Builtin, Value};
use crate::{Error, Int, Result, context};

pub(in crate::expr) fn shaped(
    shape: Shape,
    values: impl IntoIterator<Item = Result<Value>>,
) -> Result<Value> {
    Elements::of(shape, values).map(Value::from)
}

/// The matrix with `entry`(i, j) in row i and column j, which are counted from 0.
pub(in crate::expr) fn build(
    [rows, columns]: [usize; 2],
    entry: impl Fn(usize, usize) -> Result<Value>,
) -> Result<Value> {
    let count = (rows as u64).saturating_mul(columns as u64);
    if count > 1000 {
        context::check_memory(count.saturating_mul(Value::BYTES), "a matrix")?;
    }
    shaped(Shape::Matrix, (0..columns).map(|j| shaped(Shape::Column, (0..rows).map(|i| entry(i, j)))))
}

pub(in crate::expr) fn columns(x: &Value) -> Result<Vec<&[Value]>> {
    x.as_slice()
        .filter(|_| x.shape() == Shape::Matrix)
        .ok_or_else(|| x.expected("a matrix"))?
        .iter()
        .map(Value::elements)
        .collect()
}

/// The numbers of rows and of columns. A vector has one row, and a column one column.
pub(in crate::expr) fn size(x: &Value) -> Result<[usize; 2]> {
    let all = x.elements()?;
    Ok(match x.shape() {
        Shape::Matrix => [all.first().and_then(Value::as_slice).map_or(0, <[_]>::len), all.len()],
        Shape::Column => [all.len(), 1],
        Shape::Vector | Shape::List | Shape::Vecsmall => [1, all.len()],
    })
}

fn square(x: &Value) -> Result<Vec<&[Value]>> {
    let (columns, [rows, count]) = (columns(x)?, size(x)?);
    if rows == count {
        Ok(columns)
    } else {
        Err(Error::domain(format!("a matrix of {rows} rows and {count} columns is not square")))
    }
}

pub(in crate::expr) fn transpose(x: &Value) -> Result<Value> {
    match x.shape() {
        Shape::Matrix => {
            let (columns, [rows, count]) = (columns(x)?, size(x)?);
            build([count, rows], |i, j| Ok(columns[i][j].clone()))
        }
        Shape::Vector => shaped(Shape::Column, x.elements()?.iter().cloned().map(Ok)),
        Shape::Column => Value::vector(x.elements()?.iter().cloned()),
        Shape::List | Shape::Vecsmall => Err(x.expected("a vector or a matrix")),
    }
}

/// The product of two of vectors, columns and matrices.
pub(in crate::expr) fn product(x: &Value, y: &Value) -> Result<Value> {
    let ([rows, inner], [other, count]) = (size(x)?, size(y)?);
    let (left, right) = (x.elements()?, y.elements()?);
    let is_valid = x.shape().has_arithmetic()
        && y.shape().has_arithmetic()
        && (x.shape() != y.shape() || x.shape() == Shape::Matrix);
    if !is_valid || (inner != other && count > 0) {
        return Err(Error::domain(format!(
            "a value of size {rows} by {inner} cannot be multiplied by one of size {other} by {count}"
        )));
    }
    let left = x.rows().unwrap_or_else(|| {
        left.chunks(if x.shape() == Shape::Column { 1 } else { inner.max(1) }).map(<[_]>::to_vec).collect()
    });
    let right = if y.shape() == Shape::Matrix {
        columns(y)?
    } else {
        right.chunks(if y.shape() == Shape::Vector { 1 } else { other.max(1) }).collect()
    };
    let entry = |i: usize, j: usize| {
        dot(left.get(i).into_iter().flatten().zip(right.get(j).copied().unwrap_or_default()))
    };
    match (x.shape(), y.shape()) {
        (Shape::Vector, Shape::Column) => entry(0, 0),
        (Shape::Vector, _) => Value::try_vector((0..count).map(|j| entry(0, j))),
        (_, Shape::Column) => shaped(Shape::Column, (0..rows).map(|i| entry(i, 0))),
        _ => build([rows, count], entry),
    }
}

/// A matrix plus a multiple of the identity.
pub(in crate::expr) fn plus_scalar(x: &Value, scalar: &Value) -> Result<Value> {
    let columns = square(x)?;
    build(
        [columns.len(); 2],
        |i, j| if i == j { add(&columns[j][i], scalar) } else { Ok(columns[j][i].clone()) },
    )
}

pub(in crate::expr) fn power(x: &Value, exponent: &Value) -> Result<Value> {
    let (count, exponent) = (square(x)?.len(), exponent.to_int()?);
    let identity = |one: Value| build([count; 2], |i, j| Ok(if i == j { one.clone() } else { Value::ZERO }));
    match exponent.signum() {
        0 => identity(one_of(x)?),
        1 => power_in_words(x, &exponent).unwrap_or_else(|| power_by_squaring(x, &exponent, product)),
        _ => power_by_squaring(&solve(x, &identity(1.into())?)?, &-exponent, product),
    }
}

/// A positive power of a small square matrix, if its entries are residues modulo one word.
fn power_in_words(x: &Value, exponent: &Int) -> Option<Result<Value>> {
    let columns = columns(x).ok().filter(|columns| columns.len() <= 100)?;
    let (count, modulus) = (columns.len(), columns.first()?.first()?.as_residue()?[1].word()?);
    let word = |entry: &Value| entry.as_residue().filter(|[_, own]| own.word() == Some(modulus))?[0].word();
    let words = columns.into_iter().flatten().map(word).collect::<Option<Vec<_>>>()?;
    let times = |a: &Vec<i64>, b: &Vec<i64>| {
        let entry = |place: usize| {
            let terms = (0..count)
                .map(|k| a[k * count + place % count] as u128 * b[place / count * count + k] as u128);
            // A product is below 2^126, so it can be added to any sum below 2^127.
            let add =
                |sum: u128, term| if sum >> 127 == 0 { sum + term } else { sum % modulus as u128 + term };
            (terms.fold(0, add) % modulus as u128) as i64
        };
        Ok((0..count * count).map(entry).collect())
    };
    Some(power_by_squaring(&words, exponent, times).and_then(|power| {
        build([count; 2], |i, j| Algebraic::Residue([power[j * count + i].into(), modulus.into()]).value())
    }))
}

/// Brings `rows` to echelon form in their first `count` columns, and returns the columns of the pivots and whether the
/// number of swaps is odd. By Bareiss's method each entry is a minor, so every division is exact.
fn eliminate(rows: &mut [Vec<Value>], count: usize) -> Result<(Vec<usize>, bool)> {
    let integers = |row: &Vec<Value>| row.iter().map(|entry| Some(entry.exact_int()?.into_owned())).collect();
    let Some(mut integers) = rows.iter().map(integers).collect::<Option<Vec<Vec<Int>>>>() else {
        return eliminate_by(rows, count, Value::is_zero, |[a, b, c, d], before| {
            div(&sub(&mul(a, b)?, &mul(c, d)?)?, before)
        });
    };
    let limit = context::max_digits();
    let outcome = eliminate_by(
        &mut integers,
        count,
        |entry| Ok(entry.is_zero()),
        |[a, b, c, d], before| {
            let minor = (a * b - c * d).floor_div(before);
            limit.check(&minor).map(|()| minor)
        },
    );
    rows.iter_mut()
        .flatten()
        .zip(integers.into_iter().flatten())
        .for_each(|(entry, minor)| *entry = minor.into());
    outcome
}

/// As [`eliminate`], where `minor` gives (ab − cd)/e.
fn eliminate_by<T: Clone + From<i64>>(
    rows: &mut [Vec<T>],
    count: usize,
    is_zero: impl Fn(&T) -> Result<bool>,
    minor: impl Fn([&T; 4], &T) -> Result<T>,
) -> Result<(Vec<usize>, bool)> {
    let (mut pivots, mut is_odd, mut before) = (Vec::new(), false, T::from(1));
    for column in 0..count {
        let top = pivots.len();
        let mut found = None;
        for (row, entries) in rows.iter().enumerate().skip(top) {
            if !is_zero(&entries[column])? {
                found = Some(row);
                break;
            }
        }
        let Some(found) = found else { continue };
        rows.swap(top, found);
        is_odd ^= top != found;
        let (done, rest) = rows.split_at_mut(top + 1);
        let pivot = &done[top];
        for row in rest {
            context::check()?;
            for place in column + 1..row.len() {
                row[place] = minor([&row[place], &pivot[column], &row[column], &pivot[place]], &before)?;
            }
        }
        before = pivot[column].clone();
        pivots.push(column);
    }
    Ok((pivots, is_odd))
}

/// The different moduli of the residues of integers in `rows`.
fn moduli(rows: &[Vec<Value>]) -> Vec<Int> {
    let mut all = Vec::new();
    for entry in rows.iter().flatten() {
        while let Some(new) =
            entry.find(|part| part.as_residue()?[1].as_int().filter(|own| !all.contains(own)))
        {
            all.push(new);
        }
    }
    all
}

pub(in crate::expr) fn determinant(x: &Value) -> Result<Value> {
    let (count, mut rows) = (square(x)?.len(), x.rows().unwrap_or_default());
    // A residue may have no inverse, so the integers are eliminated.
    match &moduli(&rows)[..] {
        [] => {}
        [modulus] if !x.has(|part| part.as_residue().is_some_and(|[_, own]| !own.is_number())) => {
            let lifted = Builtin::Lift.apply(std::slice::from_ref(x))?;
            return super::residue::new(&determinant(&lifted)?, &modulus.clone().into());
        }
        _ => return determinant_without_division(&rows),
    }
    match eliminate(&mut rows, count)? {
        _ if count == 0 => Ok(1.into()),
        // Without a pivot the determinant is zero, but that of series has an order, and that of residues a modulus.
        (pivots, _)
            if pivots.len() < count
                && x.has(|part| part.as_series().is_some() || part.as_residue().is_some()) =>
        {
            determinant_without_division(&x.rows().unwrap_or_default())
        }
        (pivots, _) if pivots.len() < count => Ok(Value::ZERO),
        (_, true) => neg(&rows[count - 1][count - 1]),
        (_, false) => Ok(rows[count - 1][count - 1].clone()),
    }
}

/// By Bird's method, in O(n⁴) operations. Each round keeps the upper triangle of the last product, puts minus the sum of the
/// later diagonal entries on the diagonal, and multiplies by the matrix. The corner ends as the determinant, up to its sign.
fn determinant_without_division(rows: &[Vec<Value>]) -> Result<Value> {
    let (count, mut product) = (rows.len(), rows.to_vec());
    for _ in 1..count {
        let mut diagonal = Value::ZERO;
        for (i, row) in product.iter_mut().enumerate().rev() {
            context::check()?;
            let next = sub(&diagonal, &row[i])?;
            row[i] = std::mem::replace(&mut diagonal, next);
            let entry = |j: usize| dot(row[i..].iter().zip(rows[i..].iter().map(|other| &other[j])));
            *row = (0..count).map(entry).collect::<Result<_>>()?;
        }
    }
    if count % 2 == 0 { neg(&product[0][0]) } else { Ok(product[0][0].clone()) }
}

/// Reduces every entry by all these `moduli`. An integer may then be zero.
fn reduce_by(moduli: Vec<Int>, rows: &mut [Vec<Value>]) -> Result<()> {
    let (count, Some(common)) = (moduli.len(), moduli.into_iter().reduce(|all, own| all.gcd(&own))) else {
        return Ok(());
    };
    if count > 1 && common == 1 {
        return Err(Error::domain("the moduli of the entries have no common divisor"));
    }
    let one = super::residue::new(&1.into(), &common.into())?;
    rows.iter_mut().flatten().try_for_each(|entry| mul(entry, &one).map(|reduced| *entry = reduced))
}

pub(in crate::expr) fn rank(x: &Value) -> Result<Value> {
    let (count, mut rows) = (columns(x)?.len(), x.rows().unwrap_or_default());
    reduce_by(moduli(&rows), &mut rows)?;
    let (pivots, _) = eliminate(&mut rows, count)?;
    if x.has(|part| part.as_residue().is_some()) {
        // A pivot that is a zero divisor would hide the rows below it.
        rows.iter().zip(&pivots).try_for_each(|(row, &column)| div(&1.into(), &row[column]).map(drop))?;
    }
    if pivots.len() < count.min(rows.len()) && x.has(|part| part.as_series().is_some()) {
        return Err(Error::domain("the rank may depend on terms of a series that are not known"));
    }
    Ok((pivots.len() as i64).into())
}

/// The X with `x`·X = `wanted`, which is a column or a matrix.
pub(in crate::expr) fn solve(x: &Value, wanted: &Value) -> Result<Value> {
    let (count, [height, width]) = (square(x)?.len(), size(wanted)?);
    if height != count {
        return Err(wanted.expected(&format!("a column or a matrix of {count} rows")));
    }
    let sides = wanted
        .rows()
        .map_or_else(|| wanted.elements().map(|all| all.chunks(1).map(<[_]>::to_vec).collect()), Ok)?;
    let left = x.rows().unwrap_or_default();
    // Columns on the right are independent, so if they have different moduli, those do not reduce `x`.
    let mut all_moduli = moduli(&left);
    all_moduli.extend(Some(moduli(&sides)).filter(|own| width == 1 || own.len() == 1).into_iter().flatten());
    let mut rows: Vec<Vec<Value>> =
        left.into_iter().zip(sides).map(|(row, side)| [row, side].concat()).collect();
    // A lower triangle, as tables of the OEIS are, needs no elimination once it is turned round.
    let is_lower =
        rows.iter().enumerate().all(|(i, row)| row[i + 1..count].iter().all(|entry| entry.word() == Some(0)));
    reduce_by(all_moduli, &mut rows)?;
    if is_lower {
        rows.reverse();
        rows.iter_mut().for_each(|row| row[..count].reverse());
    }
    let is_regular = match is_lower {
        true => (0..count).try_fold(true, |all, i| Ok::<_, Error>(all && !rows[i][i].is_zero()?))?,
        false => eliminate(&mut rows, count)?.0.len() == count,
    };
    if !is_regular {
        return Err(Error::domain("the matrix has no inverse"));
    }
    let column = |j: usize| {
        let mut found = Vec::new();
        for (i, row) in rows.iter().enumerate().rev() {
            let known = dot(row[i + 1..count].iter().rev().zip(&found))?;
            found.push(div(&sub(&row[count + j], &known)?, &row[i])?);
        }
        if !is_lower {
            found.reverse();
        }
        shaped(Shape::Column, found.into_iter().map(Ok))
    };
    if wanted.shape() == Shape::Matrix { shaped(Shape::Matrix, (0..width).map(column)) } else { column(0) }
}

/// By Ryser's formula, with the sets of columns in the order of a Gray code.
pub(in crate::expr) fn permanent(x: &Value) -> Result<Value> {
    let columns = square(x)?;
    if columns.len() > 40 {
        return Err(Error::limit("the permanent is computed for at most 40 rows"));
    }
    let short = |entry: &Value| entry.word().filter(|word| word.unsigned_abs() < 1 << 50);
    if let Some(words) = columns
        .iter()
        .map(|column| column.iter().map(short).collect())
        .collect::<Option<Vec<_>>>()
        .filter(|words| !words.is_empty())
    {
        return permanent_of_words(&words).map(Value::from);
    }
    let (mut sums, mut total) = (vec![Value::ZERO; columns.len()], Value::from(columns.is_empty()));
    for step in 1..1u64 << columns.len() {
        context::check()?;
        let (set, changed) = (step ^ step >> 1, step.trailing_zeros() as usize);
        for (sum, entry) in sums.iter_mut().zip(columns[changed]) {
            *sum = if set >> changed & 1 == 1 { add(sum, entry) } else { sub(sum, entry) }?;
        }
        let term = sums.iter().try_fold(Value::from(1), |all, sum| mul(&all, sum))?;
        total = if (columns.len() as u32 + set.count_ones()).is_multiple_of(2) {
            add(&total, &term)
        } else {
            sub(&total, &term)
        }?;
    }
    Ok(total)
}

/// By Glynn's formula, which has half as many terms: each column but the last takes either sign.
fn permanent_of_words(columns: &[Vec<i64>]) -> Result<Int> {
    let mut sums: Vec<i64> =
        (0..columns.len()).map(|row| columns.iter().map(|column| column[row]).sum()).collect();
    let mut total = Int::ZERO;
    for step in 1..=1u64 << (columns.len() - 1) {
        if step % 1024 == 0 {
            context::check()?;
        }
        let (mut long, mut word) = (Int::from(if step % 2 == 1 { 1 } else { -1 }), 1_i64);
        for &sum in &sums {
            word = word.checked_mul(sum).unwrap_or_else(|| {
                long *= word;
                sum
            });
        }
        total += long * word;
        let changed = step.trailing_zeros() as usize;
        let change = if (step ^ step >> 1) >> changed & 1 == 1 { -2 } else { 2 };
        sums.iter_mut().zip(&columns[changed]).for_each(|(sum, entry)| *sum += change * entry);
    }
    Ok(total >> (columns.len() - 1))
}
