//! The bits and bytes of an [`Int`].
//!
//! Each function takes linear time, after a change of radix in O(M(n) log n) for a long number that came from text.

use std::fmt;

use num_bigint::BigInt;

use super::Int;
use super::limbs::binary;

impl Int {
    /// The bit of weight 2^`index`. A negative number is read in two's complement, so its high bits are all set.
    pub fn bit(&self, index: u64) -> bool {
        if self.is_negative() {
            return !(!self).bit(index);
        } else if index == 0 || index >= self.bits() {
            return index == 0 && self.is_odd();
        }
        self.words()[(index / 64) as usize] >> (index % 64) & 1 == 1
    }

    /// The number of ones among the bits of the magnitude.
    pub fn count_ones(&self) -> u64 {
        self.words().iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The exponent of the greatest power of two that divides the number, or `None` for zero.
    pub fn trailing_zeros(&self) -> Option<u64> {
        let (index, word) = (0u64..).zip(self.words().iter().copied()).find(|&(_, word)| word != 0)?;
        Some(64 * index + u64::from(word.trailing_zeros()))
    }

    /// The bytes of the magnitude, least significant first, with no zeros at the end. Zero has none.
    pub fn to_bytes_le(&self) -> Vec<u8> {
        let mut bytes: Vec<u8> = self.words().iter().flat_map(|word| word.to_le_bytes()).collect();
        bytes.truncate(bytes.iter().rposition(|&byte| byte != 0).map_or(0, |top| top + 1));
        bytes
    }

    /// The non-negative number with these bytes, least significant first.
    pub fn from_bytes_le(bytes: &[u8]) -> Self {
        let word = |chunk: &[u8]| chunk.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte));
        Self::from_words(&bytes.chunks(8).map(word).collect::<Vec<_>>())
    }

    /// The shortest two's complement form, least significant byte first. It has at least one byte.
    pub fn to_signed_bytes_le(&self) -> Vec<u8> {
        let mut bytes = if self.is_negative() { (!self).to_bytes_le() } else { self.to_bytes_le() };
        if bytes.last().is_none_or(|&top| top >= 0x80) {
            bytes.push(0);
        }
        if self.is_negative() {
            bytes.iter_mut().for_each(|byte| *byte = !*byte);
        }
        bytes
    }

    /// The number with this two's complement form, least significant byte first.
    pub fn from_signed_bytes_le(bytes: &[u8]) -> Self {
        if bytes.last().is_some_and(|&top| top >= 0x80) {
            !Self::from_bytes_le(&bytes.iter().map(|byte| !byte).collect::<Vec<_>>())
        } else {
            Self::from_bytes_le(bytes)
        }
    }

    /// self·2^`bits`. Shifts make a number binary.
    pub(crate) fn shl(&self, bits: u64) -> Self {
        match self.short_magnitude() {
            Some(magnitude) if bits < u64::from(magnitude.leading_zeros()) => {
                Self::short(self.is_negative(), magnitude << bits)
            }
            _ => Self::signed(self.is_negative(), binary::shift_left(&self.words(), bits)),
        }
    }

    /// ⌊self/2^`bits`⌋.
    pub(crate) fn shr(&self, bits: u64) -> Self {
        match self.short_magnitude() {
            _ if self.is_negative() => !(!self).shr(bits),
            Some(magnitude) => Self::short(false, magnitude.unbounded_shr(bits.min(128) as u32)),
            None => Self::signed(false, binary::shift_right(&self.words(), bits)),
        }
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        self.bitwise(other, |a, b| a & b)
    }

    pub(super) fn or(&self, other: &Self) -> Self {
        self.bitwise(other, |a, b| a | b)
    }

    pub(super) fn xor(&self, other: &Self) -> Self {
        self.bitwise(other, |a, b| a ^ b)
    }

    /// The words of a negative x in two's complement are those of !x, which is not negative, inverted.
    fn bitwise(&self, other: &Self, operation: impl Fn(u64, u64) -> u64) -> Self {
        let inverted = [self, other].map(|x| x.is_negative().then(|| !x));
        let [(a, a_mask), (b, b_mask)] = [(self, &inverted[0]), (other, &inverted[1])]
            .map(|(x, inverted)| inverted.as_ref().map_or_else(|| (x.words(), 0), |x| (x.words(), u64::MAX)));
        let mask = operation(a_mask, b_mask);
        let word = |a: u64, b: u64| operation(a ^ a_mask, b ^ b_mask) ^ mask;
        let (common, mut words) = (a.len().min(b.len()), Vec::with_capacity(a.len().max(b.len())));
        words.extend(a.iter().zip(&*b).map(|(&a, &b)| word(a, b)));
        words.extend(a[common..].iter().map(|&a| word(a, 0)));
        words.extend(b[common..].iter().map(|&b| word(0, b)));
        let magnitude = Self::signed(false, words);
        if mask == 0 { magnitude } else { !magnitude }
    }
}

macro_rules! format_in_radix {
    ($($Format:ident)*) => {$(
        /// Writes a sign and the digits of the magnitude.
        impl fmt::$Format for Int {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::$Format::fmt(&BigInt::from(self), f)
            }
        }
    )*};
}

format_in_radix!(Binary Octal LowerHex UpperHex);
