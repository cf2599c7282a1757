//! Products of polynomials with integer coefficients, which run from the constant term up.
//!
//! In Kronecker's substitution each polynomial becomes one long integer. Term by term suits short or sparse polynomials, and
//! coefficients that grow.

use crate::int::ProductSum;
use crate::{Int, Result, context};

/// The factors whose products add up to coefficient `k`, given the `terms` of one list with their places.
#[inline]
pub(crate) fn pairs<'a, T>(
    terms: &'a [(usize, &'a T)],
    y: &'a [T],
    k: usize,
) -> impl Iterator<Item = (&'a T, &'a T)> {
    let start = if k < y.len() { 0 } else { terms.partition_point(|&(place, _)| place + y.len() <= k) };
    terms[start..]
        .iter()
        .take_while(move |&&(place, _)| place <= k)
        .map(move |&(place, term)| (term, &y[k - place]))
}

/// The first `length` coefficients of the product. `x` should be the sparser.
pub(crate) fn product(x: &[Int], y: &[Int], length: usize) -> Result<Vec<Int>> {
    let [x, y] = [x, y].map(|all| &all[..all.len().min(length)]);
    let terms: Vec<_> = x.iter().enumerate().filter(|(_, term)| !term.is_zero()).collect();
    // For each place in y: the most bits of a term up to there, and the number and the limbs of those terms.
    let mut so_far = (0, 0, 0);
    let step = |term: &Int| {
        so_far = (
            term.bits().max(so_far.0),
            so_far.1 + u64::from(!term.is_zero()),
            so_far.2 + term.limb_count() as u64,
        );
        so_far
    };
    let sizes: Vec<(u64, u64, u64)> = y.iter().map(step).collect();
    let (mut bits, mut cycles) = (so_far.0, 0u64);
    for &(place, term) in terms.iter().filter(|_| !y.is_empty()) {
        let (most, count, limbs) = sizes[(length - place).min(y.len()) - 1];
        let own = term.limb_count() as u64;
        (bits, cycles) =
            (bits.max(term.bits() + most), cycles.saturating_add((20 + 8 * own) * count + 2 * own * limbs));
    }
    context::max_digits().check_estimate(bits.saturating_sub(2) as f64 * 0.15)?;
    // The coefficients past `length` may overflow this width, which changes none before them.
    let width = (bits + u64::from(terms.len().max(1).ilog2()) + 2) as usize;
    let [first, second] = [x, y].map(|all| (all.len() as u64 * width as u64).div_ceil(64));
    let is_square = x == y;
    if y.is_empty()
        || cycles
            <= first.saturating_mul(second).saturating_mul(2).min(90 * (first + second)) + 150 * length as u64
    {
        let (mut all, mut sum) = (Vec::with_capacity(length), ProductSum::default());
        for k in 0..length {
            context::check()?;
            // A square has each product of two places twice.
            let own =
                if is_square { &terms[..terms.partition_point(|&(place, _)| 2 * place < k)] } else { &terms };
            pairs(own, y, k)
                .filter(|(_, term)| !term.is_zero())
                .for_each(|(first, second)| sum.add(first, second));
            let middle = y.get(k / 2).filter(|_| k % 2 == 0);
            all.push(if is_square {
                sum.take().shl(1) + middle.map_or(Int::ZERO, Int::square)
            } else {
                sum.take()
            });
        }
        return Ok(all);
    }
    context::check_memory(32u64.saturating_mul(first + second), "a product of polynomials")?;
    Ok(by_substitution(x, y, width, length))
}

/// The first `length` coefficients of the product, which must be below 2^(`width` − 1) in size.
pub(crate) fn by_substitution(x: &[Int], y: &[Int], width: usize, length: usize) -> Vec<Int> {
    let whole = if x == y { pack(x, width).square() } else { pack(x, width) * pack(y, width) };
    unpack(&whole, width, length)
}

/// The value of a polynomial at 2^`width`, where each coefficient is smaller than that.
pub(crate) fn pack(coefficients: &[Int], width: usize) -> Int {
    let mut sides = [Vec::new(), Vec::new()];
    for (place, coefficient) in coefficients.iter().enumerate().filter(|(_, term)| !term.is_zero()) {
        let (side, start, shift) =
            (&mut sides[usize::from(coefficient.is_negative())], place * width / 64, place * width % 64);
        side.resize(coefficients.len() * width / 64 + 2, 0);
        for (index, &word) in (start..).zip(&*coefficient.words()) {
            side[index] |= word << shift;
            side[index + 1] |= word >> 1 >> (63 - shift);
        }
    }
    Int::from_words(&sides[0]) - Int::from_words(&sides[1])
}

/// The first `length` digits of `whole` in base 2^`width`, each at most half of that in size.
pub(crate) fn unpack(whole: &Int, width: usize, length: usize) -> Vec<Int> {
    let (words, base, mut carry) = (whole.words(), Int::from(1).shl(width as u64), 0);
    let (word, mut slot) = (|index: usize| words.get(index).copied().unwrap_or(0), vec![0; width / 64 + 1]);
    let digit = |place: usize| {
        let (start, shift) = (place * width / 64, place * width % 64);
        (start..)
            .zip(&mut slot)
            .for_each(|(index, own)| *own = word(index) >> shift | word(index + 1) << 1 << (63 - shift));
        slot[width / 64] &= (1 << (width % 64)) - 1;
        let digit = Int::from_words(&slot) + carry;
        carry = i64::from(digit.bits() >= width as u64);
        let digit = if carry == 1 { digit - &base } else { digit };
        if whole.is_negative() { -digit } else { digit }
    };
    (0..length).map(digit).collect()
}
