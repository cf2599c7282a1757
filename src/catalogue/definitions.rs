//! Terms of the catalogue that depend on their index alone, where no formula can say how.

use std::fmt::{Display, Write};

use crate::golden::{floor_times_phi, floors_of};
use crate::numeration::{BasePhi, Zeckendorf};
use crate::{Int, Result, context, fibonacci};

/// The digits of a numeral, without a point.
fn digits(numeral: Result<impl Display>) -> Result<Vec<u8>> {
    let mut digits = numeral?.to_string().into_bytes();
    digits.retain(u8::is_ascii_digit);
    Ok(digits)
}

pub(super) fn in_decimal(numeral: Result<impl Display>) -> Result<Int> {
    Ok(Int::from_digits(&digits(numeral)?))
}

pub(super) fn in_binary(numeral: Result<impl Display>) -> Result<Int> {
    Ok(Int::from_bit_digits(&digits(numeral)?, 2))
}

pub(super) fn base_phi_whole_part(n: &Int) -> Result<Int> {
    let numeral = BasePhi::encode(n)?.to_string();
    in_decimal(Ok(numeral.split('.').next().unwrap_or_default()))
}

pub(super) fn bits_as_fibonacci(n: &Int) -> Result<Int> {
    let mut bits = String::from("0");
    for word in n.words().iter().rev() {
        write!(bits, "{word:064b}").expect("writing to memory cannot fail");
    }
    Zeckendorf::parse_loose(&bits)
}

/// A appends `0` to the Zeckendorf digits of n − 1, and B appends `01`. So with a 0 in front, those digits have
/// a letter for each 0. For n = 1 the word is A.
pub(super) fn wythoff_word_length(n: &Int) -> Result<Int> {
    if *n == 1 {
        return Ok(n.clone());
    }
    let digits = Zeckendorf::encode(&(n - 1))?;
    Ok((digits.length() + 1 - digits.weight()).into())
}

/// The n-th palindrome, built from its first half.
///
/// F(h) palindromes have 2h − 1 digits: any h digits, mirrored in the last. F(h − 1) have 2h: any h − 1 digits,
/// then `00`, then their mirror image. Summed, these two lengths take the ranks from F(h + 2) to F(h + 3) − 1.
pub(super) fn palindrome(n: &Int) -> Result<Int> {
    if *n == 1 {
        return Ok(Int::ZERO);
    }
    let (odd_count, least_half) = fibonacci::pair(fibonacci::inverse(n)?.index - 2);
    let rank = n - &odd_count - &least_half;
    let odd = rank < odd_count;
    let half = Zeckendorf::encode(&if odd { rank + least_half } else { rank })?.to_string();
    let mirror: String = half.chars().rev().collect();
    Zeckendorf::parse_loose(&if odd { half + &mirror[1..] } else { half + "00" + &mirror })
}

/// The cell at `position` ≥ 0 when an array is read (1, 1), (1, 2), (2, 1), (1, 3), …, as row and column.
pub(crate) fn antidiagonal_cell(position: &Int) -> (Int, Int) {
    let diagonal = ((position * 8 + 1).floor_sqrt() - 1).half();
    let along = position - (&diagonal * (&diagonal + 1)).half();
    (&along + 1, diagonal - along + 1)
}

/// Row r starts with s = ⌊rφ² − φ/2⌋ and t = ⌊sφ + 1/2⌋, and goes on by the Fibonacci rule.
pub(super) fn stolarsky_array(row: &Int, column: &Int) -> Result<Int> {
    // An entry is at least φ^(column − 1).
    context::max_digits().check_estimate((column.approx() - 1.0) * fibonacci::LOG10_PHI)?;
    let first = row + floor_times_phi(&(row * 2 - 1)).half();
    let second = (floor_times_phi(&(&first * 2)) + 1).half();
    let (before, at) = fibonacci::pair(u64::try_from(column)? - 1);
    Ok((second - &first) * before + first * at)
}

/// x ∘ y = xy + x·G(y) + y·G(x), where G(n) = ⌊(n + 1)/φ⌋.
pub(super) fn circle_product(x: &Int, y: &Int) -> Result<Int> {
    let [[_, g_of_x], [_, g_of_y]] = floors_of([x, y]);
    Ok(x * (y + g_of_y) + y * g_of_x)
}
