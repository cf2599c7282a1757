//! Fibonacci and Lucas numbers modulo m, for an index of any size.

use std::ops::{Add, Mul, Sub};

use crate::int::Modulus;
use crate::{Error, Int, Result, context};

/// The most that the digits of the index times those of the modulus may come to. That much work takes about a day.
const MOST_WORK: f64 = 1e12;

/// F(`index`) modulo `modulus`, from 0 up to the modulus.
///
/// Takes two modular squarings for each bit of the index, and reports its progress in bits.
///
/// # Errors
/// If `modulus < 1`, or if the digits of the index times those of the modulus pass 10^12.
///
/// ```
/// # use zeckon::{Int, fibonacci::fib_mod};
/// assert_eq!(fib_mod(&Int::from(10).pow(100)?, &Int::from(1_000_000_007))?, 175_077_019);
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn fib_mod(index: &Int, modulus: &Int) -> Result<Int> {
    let (f, _) = pair_mod(index, modulus)?;
    Ok(if index.is_negative() && !index.is_odd() { -f } else { f }.floor_mod(modulus))
}

/// L(`index`) modulo `modulus`, from 0 up to the modulus. Its cost is that of [`fib_mod`].
///
/// # Errors
/// If `modulus < 1`, or if the digits of the index times those of the modulus pass 10^12.
pub fn lucas_mod(index: &Int, modulus: &Int) -> Result<Int> {
    let (f, g) = pair_mod(index, modulus)?;
    let value = &g + &g - f;
    Ok(if index.is_negative() && index.is_odd() { -value } else { value }.floor_mod(modulus))
}

/// Numbers congruent to F(|index|) and F(|index| + 1).
fn pair_mod(index: &Int, modulus: &Int) -> Result<(Int, Int)> {
    check_size(index, modulus)?;
    // A doubling leaves values below 10 times the modulus, and their squares must fit.
    if let Some(m) = modulus.to_i128().filter(|&m| m < 1 << 60) {
        let step = |(f, g, odd): (i128, i128, bool), bit| double(f * f % m, g * g % m, odd, bit);
        let (f, g, _) = fold_bits(index, modulus, (0, 1, false), step)?;
        return Ok((f.into(), g.into()));
    }
    let prepared = Modulus::new(modulus);
    let square = |value: Int| prepared.reduce(&value.square());
    let step = |(f, g, odd), bit| double(square(f), square(g), odd, bit);
    fold_bits(index, modulus, (Int::ZERO, 1.into(), false), step).map(|(f, g, _)| (f, g))
}

/// From F(h)², F(h + 1)² and whether h is `odd`: the pair at 2h + `bit`, and whether that is odd.
fn double<T>(f2: T, g2: T, odd: bool, bit: bool) -> (T, T, bool)
where
    T: From<i64> + for<'a> Add<&'a T, Output = T> + for<'a> Sub<&'a T, Output = T> + Mul<Output = T>,
{
    // Cassini's identity turns the product in F(2h) = 2·F(h)·F(h + 1) − F(h)² into squares.
    let middle = f2 + &g2;
    let even = g2 * T::from(5) - &middle - &middle - &middle + &T::from(if odd { 2 } else { -2 });
    if bit {
        let next = even + &middle;
        (middle, next, bit)
    } else {
        (even, middle, bit)
    }
}

/// Refuses a modulus below 1, and work that would take more than about a day.
pub(super) fn check_size(index: &Int, modulus: &Int) -> Result<()> {
    modulus.require_at_least(1, "the modulus")?;
    if index.log10().max(0.0) * modulus.log10() <= MOST_WORK {
        return Ok(());
    }
    let [index, modulus] = [index, modulus].map(Int::decimal_len);
    Err(Error::limit(format!(
        "an index of {index} digits and a modulus of {modulus} digits would take days: \
         the product of those lengths can be at most 10^12"
    ))
    .with_hint("if you know a period of the sequence modulo that number, reduce the index by it first"))
}

/// Calls `step` for each bit of |`index`| from the top, with progress and cancellation. `modulus` sets their pace.
pub(super) fn fold_bits<T>(index: &Int, modulus: &Int, start: T, step: impl Fn(T, bool) -> T) -> Result<T> {
    let (words, bits) = (index.words(), index.bits());
    // This many steps take a millisecond or so, unless one takes longer.
    let pause_every = (1 << 18) / modulus.bits().max(64) + 1;
    (1..=bits).try_fold(start, |state, done| {
        if done % pause_every == 0 {
            context::check()?;
            context::report(done, Some(bits), "bits");
        }
        let place = bits - done;
        Ok(step(state, words[(place / 64) as usize] >> (place % 64) & 1 == 1))
    })
}
