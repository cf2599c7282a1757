//! Stirling numbers and partition numbers.

use std::sync::{Mutex, PoisonError};

use super::optional;
use crate::expr::Value;
use crate::{Error, Int, Result, context};

/// The rows of Stirling's triangles before this one may be kept. They take 12 MB.
const KEPT_ROWS: usize = 400;

/// Checks that a table of `count` numbers of so many `digits` fits the limits.
fn check_table(count: usize, digits: f64, what: &str) -> Result<()> {
    context::max_digits().check_estimate(digits / 2.0)?;
    context::check_memory((count as f64 * (32.0 + digits / 2.0)) as u64, what)
}

/// The first rows of the triangles of the two kinds.
#[derive(Default)]
struct Triangles([Mutex<Vec<Vec<Int>>>; 2]);

/// Of the first kind with signs, or of the second if the flag is 2.
///
/// The context keeps the first rows. Beyond them and near an edge, only the k + 1 by n − k + 1 numbers before it are computed.
pub(super) fn stirling(arguments: &[Value]) -> Result<Value> {
    let (n, k) = (arguments[0].size("n")?, arguments[1].size("k")?);
    let is_second = match optional(arguments, 2).map_or(Ok(1), |flag| flag.size("the flag"))? {
        kind @ (1 | 2) => kind == 2,
        _ => return Err(Error::domain("the kind of a Stirling number is 1 or 2")),
    };
    let Some(gap) = n.checked_sub(k).filter(|_| k > 0) else { return Ok((n == k).into()) };
    // The number for n and k is that for n − 1 and k − 1, plus this multiple of that for n − 1 and k.
    let factor = |n: usize, k: usize| if is_second { k as i64 } else { 1 - n as i64 };
    if n < KEPT_ROWS {
        let cache = context::cache::<Triangles>();
        let mut rows = cache.0[usize::from(is_second)].lock().unwrap_or_else(PoisonError::into_inner);
        while n < 16 * k.min(gap).max(4) && rows.len() <= n {
            let next = rows.len();
            let entry = |k: usize| match k {
                _ if k == 0 || k == next => u8::from(k == next).into(),
                _ => &rows[next - 1][k] * factor(next, k) + &rows[next - 1][k - 1],
            };
            let row = (0..=next).map(entry).collect();
            rows.push(row);
        }
        if let Some(row) = rows.get(n) {
            return Ok(row[k].clone().into());
        }
    }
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
            column[d] = &column[d - 1] * factor(j + d, j) + &column[d];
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
