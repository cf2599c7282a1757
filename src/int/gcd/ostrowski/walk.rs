//! The three recursions over a tree: from a number to digits, from digits to a number, and the floor sum.
//!
//! A floor sum is the area under the staircase that the word traces. It is split along with the digits, and each join of two halves
//! takes four more products.

use std::hint::select_unpredictable;

use super::PlaceDigits;
use super::split::Constants;
use super::tree::{Branch, Kind, Node, PARALLEL_FROM, Place};
use crate::int::limbs::{Factor, Limbs, Ring};
use crate::int::parallel;
use crate::int::{Int, IntRadix};

impl<R: IntRadix> Node<R> {
    /// Writes the digits of `n` into `bytes`, which are zero, and returns the long ones. Places count from `start`.
    pub fn digits(&self, n: Limbs<R>, start: usize, bytes: &mut [u8]) -> Vec<(usize, Int)> {
        let byte = |digit: u128| u8::try_from(digit).unwrap_or(PlaceDigits::LONG);
        match &self.kind {
            _ if n.is_zero() => Vec::new(),
            Kind::Leaf(places) => {
                let (mut n, mut long) = (two_limbs(&n), Vec::new());
                for (index, (place, slot)) in places.iter().zip(bytes).enumerate().rev() {
                    let digit = place.take_digit(&mut n);
                    *slot = byte(digit);
                    if *slot == PlaceDigits::LONG {
                        long.push((start + index, digit.into()));
                    }
                }
                long.reverse();
                long
            }
            Kind::Single => {
                let digit = R::wrap(n);
                bytes[0] = digit.to_u128().map_or(PlaceDigits::LONG, byte);
                if bytes[0] == PlaceDigits::LONG { vec![(start, digit)] } else { Vec::new() }
            }
            Kind::Branch(branch) => {
                let (low_bytes, high_bytes) = bytes.split_at_mut(branch.low.len);
                let (high, low) = branch.split(&n);
                drop(n);
                let (mut long, high_long) = parallel::join(
                    self.len >= PARALLEL_FROM,
                    || branch.low.digits(low, start, low_bytes),
                    || branch.high.digits(high, start + branch.low.len, high_bytes),
                );
                long.extend(high_long);
                long
            }
        }
    }

    /// The numbers of x and of y in the word of the digits from place `start` on.
    pub fn letters(&self, digits: &PlaceDigits, start: usize) -> [Limbs<R>; 2] {
        let Some(bytes) = digits.bytes.get(start..).filter(|bytes| !bytes.is_empty()) else {
            return Default::default();
        };
        let digit = |index| R::view(&digits.get(start + index)).into_owned();
        match &self.kind {
            Kind::Leaf(places) => {
                let (mut short, mut long) = ([0, 0], <[Limbs<R>; 2]>::default());
                for (index, (place, &byte)) in places.iter().zip(bytes).enumerate() {
                    let word = [place.weight - place.height, place.height];
                    if byte == PlaceDigits::LONG {
                        long = [0, 1].map(|i| digit(index).mul(&Limbs::from_u128(word[i])) + &long[i]);
                    } else {
                        short = [0, 1].map(|i| short[i] + u128::from(byte) * word[i]);
                    }
                }
                [0, 1].map(|i| Limbs::from_u128(short[i]) + &long[i])
            }
            Kind::Single => [digit(0), Limbs::default()],
            Kind::Branch(branch) => {
                let ([low_x, low_y], [x, y]) = parallel::join(
                    self.len >= PARALLEL_FROM,
                    || branch.low.letters(digits, start),
                    || branch.high.letters(digits, start + branch.low.len),
                );
                let fits = x.len().max(y.len()) <= branch.high.limit.len() + 1;
                let expand = |column: &Option<Constants<R, 2>>| {
                    let column = column.as_ref().expect("a tree for values has both columns");
                    let [a, b] = column.factors.each_ref().map(Factor::value);
                    if fits { column.dot([&x, &y]) } else { x.mul(a) + &y.mul(b) }
                };
                [expand(&branch.widths) + &low_x, expand(&branch.heights) + &low_y]
            }
        }
    }

    /// The height and the area of the first `n` letters.
    ///
    /// The *area* of a word counts its pairs of letters y before x, less those of x before y, plus the number of x,
    /// less that of y. A standard word sₖ is a palindrome and two more letters, so its area is (−1)^k. Hence replacing
    /// x and y by s_K and s_(K−1) multiplies any area by (−1)^K. Joining a word of length l and height h with one of
    /// length l′ and height h′ adds h·l′ − l·h′ to their areas. Both heights are within 1 of γ times the length, so
    /// that term is at most l + l′ in size.
    pub fn height_and_area(&self, n: Limbs<R>) -> [Limbs<R>; 2] {
        match &self.kind {
            _ if n.is_zero() => Default::default(),
            Kind::Leaf(places) => {
                // The area is at most a few times n, so the products may wrap around.
                let (n, mut rest) = (two_limbs(&n), two_limbs(&n));
                let (mut height, mut area) = (0u128, 0u128);
                for (index, place) in places.iter().enumerate().rev() {
                    let length = n - rest;
                    let digit = place.take_digit(&mut rest);
                    let cross =
                        height.wrapping_mul(place.weight).wrapping_sub(length.wrapping_mul(place.height));
                    let own = if index % 2 == 0 { 1 } else { -1 };
                    area = area.wrapping_add(digit.wrapping_mul(cross.wrapping_add_signed(own)));
                    height += digit * place.height;
                }
                let area = area.cast_signed();
                [Limbs::from_u128(height), Limbs::from_u128(area.unsigned_abs()).with_sign(area < 0)]
            }
            Kind::Single => [Limbs::default(), n],
            Kind::Branch(branch) => {
                let (high, low) = branch.split(&n);
                let ([low_height, low_area], [y, high_area]) = parallel::join(
                    self.len >= PARALLEL_FROM,
                    || branch.low.height_and_area(low.clone()),
                    || branch.high.height_and_area(high.clone()),
                );
                let heights = branch.heights.as_ref().expect("a tree for sums has heights");
                let height = heights.dot([&(high - &y), &y]);
                let ring = Ring::new::<R>(n.len() + 2, low.len());
                let product = |a, b| ring.wrapped(&[(&Factor::plain(a), &Factor::plain(b))]);
                let length = n - &low;
                let cross = ring.centre(product(&height, &low) - &product(&length, &low_height));
                let high_area = if branch.low.len.is_multiple_of(2) { high_area } else { -high_area };
                [height + &low_height, cross + &high_area + &low_area]
            }
        }
    }
}

impl<R: IntRadix> Branch<R> {
    /// The values of the high and of the low digits of `n`.
    fn split(&self, n: &Limbs<R>) -> (Limbs<R>, Limbs<R>) {
        if *n < self.low.limit {
            return (Limbs::default(), n.clone());
        }
        self.splitter.as_ref().expect("a tree for digits or sums has splitters").split(&self.high, n)
    }
}

impl Place {
    /// Divides `n` by the weight, and leaves the remainder. A branch here would be taken at random.
    #[inline(always)]
    fn take_digit(&self, n: &mut u128) -> u128 {
        let (mut digit, mut multiple) = (0, self.weight << (self.bits - 1));
        for _ in 0..self.bits {
            let (rest, short) = n.overflowing_sub(multiple);
            *n = select_unpredictable(short, *n, rest);
            (digit, multiple) = (digit << 1 | u128::from(!short), multiple >> 1);
        }
        digit
    }
}

fn two_limbs<R: IntRadix>(n: &Limbs<R>) -> u128 {
    u128::from(n.limb(1)) * R::BASE + u128::from(n.limb(0))
}
