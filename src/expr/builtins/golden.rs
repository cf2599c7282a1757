//! Fibonacci numbers, the Wythoff sequences and the Zeckendorf form.

use crate::expr::Value;
use crate::fibonacci::{self, LOG10_PHI, SMALL};
use crate::golden::floor_over_phi_u64;
use crate::numeration::Zeckendorf;
use crate::{Int, Result, context};

/// F(92) is the last Fibonacci number that fits a word.
const LAST_WORD_INDEX: usize = 92;

pub(super) fn fibonacci(n: &Int) -> Result<Int> {
    context::max_digits().check_estimate(n.approx().abs() * LOG10_PHI - 5f64.sqrt().log10())?;
    fibonacci::fib(n.try_into()?)
}

pub(super) fn lucas(n: &Int) -> Result<Int> {
    context::max_digits().check_estimate(n.approx().abs() * LOG10_PHI)?;
    fibonacci::lucas(n.try_into()?)
}

pub(super) fn fibonacci_word(n: i64) -> Option<i64> {
    Some(*SMALL[..=LAST_WORD_INDEX].get(usize::try_from(n).ok()?)? as i64)
}

pub(super) fn lucas_word(n: i64) -> Option<i64> {
    fibonacci_word(n.checked_sub(1)?)?.checked_add(fibonacci_word(n + 1)?)
}

pub(super) fn lower_wythoff_word(n: i64) -> Option<i64> {
    n.checked_add_unsigned(floor_over_phi_u64(n.try_into().ok()?))
}

fn encode(n: &Int) -> Result<Zeckendorf> {
    n.require_non_negative("the argument")?;
    Zeckendorf::encode(n)
}

pub(super) fn weight(n: &Int) -> Result<Int> {
    Ok(encode(n)?.weight().into())
}

pub(super) fn partitions(n: &Int) -> Result<Int> {
    Ok(encode(n)?.representations())
}

pub(super) fn index(n: &Int) -> Result<Int> {
    Ok(fibonacci::inverse(n)?.index.into())
}

pub(super) fn digit(n: &Int, k: &Int) -> Result<Int> {
    let k = k.to_u64();
    Ok(u8::from(encode(n)?.indices().any(|index| Some(index) == k)).into())
}

pub(super) fn digits(arguments: &[Value]) -> Result<Value> {
    let n = arguments[0].int()?;
    let form = encode(&n)?;
    context::check_memory(form.length() * Value::BYTES, "a vector")?;
    // As with `digits`, zero has none.
    let text = if n.is_zero() { String::new() } else { form.to_string() };
    Value::vector(text.bytes().map(|digit| (digit == b'1').into()))
}

pub(super) fn index_word(n: i64) -> Option<i64> {
    let n = u128::try_from(n).ok()?;
    Some(SMALL[..=LAST_WORD_INDEX].partition_point(|&term| term <= n) as i64 - 1)
}

/// Bit k is set if F(k) is a term of `n`.
pub(super) fn digits_word(n: i64) -> Option<u128> {
    let (mut rest, mut digits) = (n as u64, 0);
    for &term in SMALL.get(2..=index_word(n)? as usize).unwrap_or_default().iter().rev() {
        let fits = rest >= term as u64;
        rest -= std::hint::select_unpredictable(fits, term as u64, 0);
        digits = digits << 1 | u128::from(fits);
    }
    Some(digits << 2)
}

/// The terms are taken from the least up. Each either stays whole, or is split into smaller ones in the gap below it,
/// which is one place longer if the term before it was split too.
pub(super) fn partitions_word(n: i64) -> Option<i64> {
    let (mut digits, mut last, mut whole, mut split) = (digits_word(n)?, 1, 1, 0);
    while digits != 0 {
        let index = i64::from(digits.trailing_zeros());
        (whole, split) = (whole + split, (index - last - 1) / 2 * whole + (index - last) / 2 * split);
        (digits, last) = (digits & (digits - 1), index);
    }
    Some(whole + split)
}

pub(super) fn least_term_word(n: i64) -> Option<i64> {
    if n == 0 { Some(0) } else { fibonacci_word(digits_word(n)?.trailing_zeros().into()) }
}

pub(super) fn digit_word(n: i64, k: i64) -> Option<i64> {
    Some(digits_word(n)?.checked_shr(k.try_into().ok()?)? as i64 & 1)
}
