//! The bits and bytes of an [`Int`].
//!
//! Each function takes linear time, after a change of radix in O(M(n) log n) for a long number that came from text.

use std::fmt;

use num_bigint::BigInt;

use super::Int;

impl Int {
    /// The bit of weight 2^`index`. A negative number is read in two's complement, so its high bits are all set.
    pub fn bit(&self, index: u64) -> bool {
        if index >= self.bits() { self.is_negative() } else { self.shr(index).is_odd() }
    }

    /// The number of ones among the bits of the magnitude.
    pub fn count_ones(&self) -> u64 {
        self.to_words().iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The exponent of the greatest power of two that divides the number, or `None` for zero.
    pub fn trailing_zeros(&self) -> Option<u64> {
        let (index, word) = (0u64..).zip(self.to_words()).find(|&(_, word)| word != 0)?;
        Some(64 * index + u64::from(word.trailing_zeros()))
    }

    /// The bytes of the magnitude, least significant first, with no zeros at the end. Zero has none.
    pub fn to_bytes_le(&self) -> Vec<u8> {
        let mut bytes: Vec<u8> = self.to_words().into_iter().flat_map(u64::to_le_bytes).collect();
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

    pub(super) fn and(&self, other: &Self) -> Self {
        Self::from_big(self.big().into_owned() & &*other.big())
    }

    pub(super) fn or(&self, other: &Self) -> Self {
        Self::from_big(self.big().into_owned() | &*other.big())
    }

    pub(super) fn xor(&self, other: &Self) -> Self {
        Self::from_big(self.big().into_owned() ^ &*other.big())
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
