//! The search for the least number that is enough.

use std::ops::RangeInclusive;

use crate::{Result, context};

/// The least number in `range` for which `find` gives something, with that. A greater number must never be worse.
pub(crate) fn least_with<T>(
    range: RangeInclusive<u64>,
    find: impl Fn(u64) -> Result<Option<T>>,
) -> Result<Option<(T, u64)>> {
    let (mut low, mut high) = range.into_inner();
    let Some(mut found) = find(high)? else { return Ok(None) };
    while low < high {
        context::check()?;
        let middle = low.midpoint(high);
        match find(middle)? {
            Some(lower) => (found, high) = (lower, middle),
            None => low = middle + 1,
        }
    }
    Ok(Some((found, high)))
}
