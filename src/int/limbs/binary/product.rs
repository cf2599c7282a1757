//! Products: row by row, and then by Karatsuba's method.

use super::rows::row;
use super::zeros;
use crate::int::limbs::carry::{add_into, sub_from};
use crate::int::limbs::{Binary, Radix};

/// The length of the shorter factor from which three half products are faster than four.
const KARATSUBA_FROM: usize = 32;
const KARATSUBA_SQUARE_FROM: usize = 56;

/// Below this length, a square is quicker as a product.
const SQUARE_FROM: usize = 6;

/// The product. Passing the same slice twice squares it.
#[inline]
pub(in crate::int) fn product(a: &[u64], b: &[u64]) -> Vec<u64> {
    let mut limbs = Vec::with_capacity(a.len() + b.len());
    write_product(&mut limbs, a, b);
    limbs
}

/// As [`product`], in the place of `limbs`.
#[inline]
pub(in crate::int) fn write_product(limbs: &mut Vec<u64>, a: &[u64], b: &[u64]) {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    limbs.resize(a.len() + b.len(), 0);
    match short.len() < KARATSUBA_FROM {
        true => multiply(limbs, long, short, &mut []),
        false => multiply(limbs, long, short, &mut zeros(scratch_len(short.len()))),
    }
}

/// Adds the product to `sum`, which grows to keep a spare limb. So it has room for 2^64 products.
#[inline]
pub(in crate::int) fn add_product(sum: &mut Vec<u64>, a: &[u64], b: &[u64]) {
    let (long, short) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    if sum.len() <= a.len() + b.len() {
        sum.resize(a.len() + b.len() + 2, 0);
    }
    if short.len() >= KARATSUBA_FROM {
        add_into::<Binary>(sum, &product(a, b));
        return;
    }
    let mut over = false;
    for (index, &factor) in short.iter().enumerate() {
        let carry = row::<false>(&mut sum[index..], long, factor);
        (sum[index + long.len()], over) = Binary::add(sum[index + long.len()], carry, over);
    }
    for limb in &mut sum[a.len() + b.len()..] {
        (*limb, over) = limb.overflowing_add(over.into());
        if !over {
            break;
        }
    }
}

/// The room that [`multiply`] needs, given the length of the shorter factor.
///
/// A step keeps 2⌈n/2⌉ + 1 limbs for a longer factor of n < 2·`short` limbs, and leaves ⌈n/2⌉ to the next.
pub(super) fn scratch_len(short: usize) -> usize {
    4 * short + 64
}

/// Writes the product into `out`, which has exactly as many limbs as both factors. `a` is no shorter than `b`.
pub(super) fn multiply(out: &mut [u64], a: &[u64], b: &[u64], scratch: &mut [u64]) {
    let is_square = std::ptr::eq(a, b);
    if is_square && (SQUARE_FROM..KARATSUBA_SQUARE_FROM).contains(&a.len()) {
        square(out, a);
    } else if b.len() < KARATSUBA_FROM {
        out[..a.len()].fill(0);
        for (index, &factor) in b.iter().enumerate() {
            out[index + a.len()] = row::<false>(&mut out[index..], a, factor);
        }
    } else if b.len() > a.len().div_ceil(2) {
        karatsuba(out, a, b, scratch);
    } else {
        out.fill(0);
        let (part, scratch) = scratch.split_at_mut(2 * b.len());
        for (index, piece) in a.chunks(b.len()).enumerate() {
            let part = &mut part[..b.len() + piece.len()];
            multiply(part, b, piece, scratch);
            add_into::<Binary>(&mut out[index * b.len()..], part);
        }
    }
}

/// Sums each product of two different limbs once, doubles that, and adds the squares.
fn square(out: &mut [u64], a: &[u64]) {
    out[..a.len()].fill(0);
    for (index, &factor) in a.iter().enumerate() {
        out[index + a.len()] = row::<false>(&mut out[2 * index + 1..], &a[index + 1..], factor);
    }
    let (mut top_bit, mut carry) = (0, false);
    for ([low, high], &limb) in out.as_chunks_mut().0.iter_mut().zip(a) {
        let (square, doubled) = (
            Binary::split(u128::from(limb) * u128::from(limb)),
            [*low << 1 | top_bit, *high << 1 | *low >> 63],
        );
        top_bit = *high >> 63;
        (*low, carry) = Binary::add(doubled[0], square.1, carry);
        (*high, carry) = Binary::add(doubled[1], square.0, carry);
    }
}

/// With a = a₀ + a₁X and b = b₀ + b₁X, the middle coefficient is a₀b₀ + a₁b₁ − (a₀ − a₁)(b₀ − b₁).
fn karatsuba(out: &mut [u64], a: &[u64], b: &[u64], scratch: &mut [u64]) {
    let half = a.len().div_ceil(2);
    let ((a0, a1), (b0, b1)) = (a.split_at(half), b.split_at(half));
    let (middle, scratch) = scratch.split_at_mut(2 * half + 1);
    // The differences wait where the low product will go.
    let (x, y) = out[..2 * half].split_at_mut(half);
    let is_negative = distance(x, a0, a1);
    let (y, is_negative) = if std::ptr::eq(a, b) {
        (&*x, false)
    } else {
        let other = distance(y, b0, b1);
        (&*y, is_negative != other)
    };
    multiply(&mut middle[..2 * half], x, y, scratch);
    middle[2 * half] = 0;
    let (low, high) = out.split_at_mut(2 * half);
    multiply(low, a0, b0, scratch);
    multiply(high, a1, b1, scratch);
    // The sum is in [0, 2X²), so it may pass through a wrapped value.
    if !is_negative {
        middle.iter_mut().for_each(|limb| *limb = !*limb);
        add_into::<Binary>(middle, &[1]);
    }
    add_into::<Binary>(middle, low);
    add_into::<Binary>(middle, high);
    let upper = &mut out[half..];
    add_into::<Binary>(upper, &middle[..upper.len().min(middle.len())]);
}

/// Writes |x − y| into `out`, which is as long as `x` and no shorter than `y`. Tells whether x is the less.
fn distance(out: &mut [u64], x: &[u64], y: &[u64]) -> bool {
    let (low, high) = x.split_at(y.len());
    let is_less = high.iter().all(|&limb| limb == 0) && low.iter().rev().lt(y.iter().rev());
    let (large, small) = if is_less { (y, low) } else { (x, y) };
    out[..large.len()].copy_from_slice(large);
    out[large.len()..].fill(0);
    sub_from::<Binary>(out, small);
    is_less
}
