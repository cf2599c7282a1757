//! Decimal limbs to and from text, in linear time.

use std::fmt;

use super::carry::carried;
use super::{Decimal, Limbs};
use crate::int::parallel::{self, checkpoint};

const DIGITS: usize = Decimal::DIGITS;
const ASCII_ZEROS: u64 = u64::from_ne_bytes([b'0'; 8]);
const EIGHT_DIGITS: u64 = 100_000_000;

/// Up to this many limbs are printed from the stack.
const SHORT: usize = 64;
const FEW: usize = 8;

/// Limbs that are printed in one write. A long number is never held as text.
const BLOCK: usize = 1 << 12;

/// Printing checks for cancellation every 80 million digits, so it never cuts a shorter number in two.
const BLOCKS_BETWEEN_CHECKS: usize = 1 << 10;

/// The four digits of each number below 10^4.
static FOURS: [[u8; 4]; 10_000] = {
    let mut table = [*b"0000"; _];
    let mut n = 1;
    while n < table.len() {
        let [_, a, b, c] = table[n / 10];
        table[n] = [a, b, c, b'0' + (n % 10) as u8];
        n += 1;
    }
    table
};

impl Limbs<Decimal> {
    /// Reads ASCII digits, which the caller has checked.
    pub fn from_digits(digits: &[u8]) -> Self {
        Self::new(carried::<Decimal>(digits.len().div_ceil(DIGITS), |start, limbs| {
            let values = read_limbs(&digits[..digits.len() - start * DIGITS]);
            limbs.iter_mut().zip(values).for_each(|(limb, value)| *limb = value);
            0
        }))
    }

    /// The number of decimal digits.
    pub fn decimal_len(&self) -> u64 {
        self.limbs
            .last()
            .map_or(1, |top| (self.len() - 1) as u64 * DIGITS as u64 + u64::from(top.ilog10()) + 1)
    }

    /// Writes the digits of the magnitude.
    pub fn write_digits(&self, out: &mut impl fmt::Write) -> fmt::Result {
        if self.len() <= SHORT {
            return write_short(&self.limbs, out);
        }
        let top = self.len() - 1;
        write!(out, "{}", self.limbs[top])?;
        let blocks = (1usize..).zip(self.limbs[..top].rchunks(BLOCK)).map(|(count, block)| {
            if count % BLOCKS_BETWEEN_CHECKS == 0 {
                checkpoint();
            }
            block
        });
        let digits =
            |block: &[u64]| block.iter().rev().map(|&limb| text(limb)).collect::<Vec<_>>().into_flattened();
        parallel::write_blocks(self.len() >= 4 * BLOCK, blocks, digits, |text| out.write_str(text))
    }
}

/// The decimal limbs of ASCII digits that the caller has checked, least significant first.
pub(in crate::int) fn read_limbs(digits: &[u8]) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator {
    digits.rchunks(DIGITS).map(|digits| match *digits {
        [a, b, c, ref rest @ ..] if rest.len() == 16 => {
            let eights = rest.as_chunks().0;
            (read_few(&[a, b, c]) * EIGHT_DIGITS + read_eight(eights[0])) * EIGHT_DIGITS
                + read_eight(eights[1])
        }
        _ => read_few(digits),
    })
}

/// Writes up to [`SHORT`] decimal limbs, of which the last is not zero, in one call.
pub(in crate::int) fn write_short(limbs: &[u64], out: &mut impl fmt::Write) -> fmt::Result {
    let Some(top) = limbs.last() else { return out.write_str("0") };
    let (mut few, mut more);
    // Clearing the longer buffer would take as long as printing a few limbs.
    let buffer = if limbs.len() <= FEW {
        few = [[0; DIGITS]; FEW];
        &mut few[..limbs.len()]
    } else {
        more = [[0; DIGITS]; SHORT];
        &mut more[..limbs.len()]
    };
    buffer.iter_mut().zip(limbs.iter().rev()).for_each(|(digits, &limb)| *digits = text(limb));
    let digits = &buffer.as_flattened()[DIGITS - 1 - top.ilog10() as usize..];
    out.write_str(str::from_utf8(digits).map_err(|_| fmt::Error)?)
}

/// The 19 digits of a limb.
#[inline(always)]
fn text(limb: u64) -> [u8; DIGITS] {
    let four = |value: u32| &FOURS[value as usize];
    let (high, low) = (limb / EIGHT_DIGITS, (limb % EIGHT_DIGITS) as u32);
    let (top, middle) = ((high / EIGHT_DIGITS) as u32, (high % EIGHT_DIGITS) as u32);
    let mut text = [0; DIGITS];
    text[..3].copy_from_slice(&four(top)[1..]);
    text[3..7].copy_from_slice(four(middle / 10_000));
    text[7..11].copy_from_slice(four(middle % 10_000));
    text[11..15].copy_from_slice(four(low / 10_000));
    text[15..].copy_from_slice(four(low % 10_000));
    text
}

#[inline]
fn read_few(digits: &[u8]) -> u64 {
    digits.iter().fold(0, |value, digit| value * 10 + u64::from(digit - b'0'))
}

/// Merges neighbouring fields three times: digits to pairs, to fours, to the whole.
#[inline]
fn read_eight(digits: [u8; 8]) -> u64 {
    let ones = u64::from_le_bytes(digits) - ASCII_ZEROS;
    let pairs = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
    (fours * 10_000 + (fours >> 32)) & 0xffff_ffff
}
