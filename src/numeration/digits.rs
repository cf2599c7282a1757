//! Strings of zeros and ones, packed 64 to a word.

use std::cmp::Ordering;
use std::fmt;
use std::ops::Range;

use crate::error::quote;
use crate::{Error, Result, Setting, parallel};

const ASCII_ZEROS: u64 = u64::from_ne_bytes([b'0'; 8]);
const LOW_BITS: u64 = u64::from_ne_bytes([1; 8]);

/// Has a bit every 9 places. Times a byte's bits, one to a byte, it gathers them; times a byte, it spreads it.
const DIAGONAL: u64 = 0x8040_2010_0804_0201;

/// Words printed in one write. The text stays in cache, and a long string is never held as text.
const BLOCK: usize = 1 << 11;

/// Digits by place, counted from 0 at the last one printed. There are no leading zeros: the top word is not zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Digits(Vec<u64>);

impl Digits {
    /// The digits with these words, least significant first.
    pub fn from_words(mut words: Vec<u64>) -> Self {
        words.truncate(words.iter().rposition(|&word| word != 0).map_or(0, |top| top + 1));
        Self(words)
    }

    pub fn words(&self) -> &[u64] {
        &self.0
    }

    /// The number of digits up to the highest one. Zero has none.
    pub fn len(&self) -> u64 {
        self.0.last().map_or(0, |top| 64 * self.0.len() as u64 - u64::from(top.leading_zeros()))
    }

    /// The number of ones.
    pub fn weight(&self) -> u64 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The places of the ones, ascending.
    pub fn ones(&self) -> impl DoubleEndedIterator<Item = u64> + '_ {
        self.0
            .iter()
            .enumerate()
            .flat_map(|(index, &word)| Ones(word).map(move |bit| 64 * index as u64 + bit))
    }

    /// The higher place of the first two adjacent ones, as they are printed.
    pub fn adjacent_ones(&self) -> Option<u64> {
        (0..self.0.len()).rev().find_map(|index| {
            let from_below = index.checked_sub(1).map_or(0, |below| self.0[below] >> 63);
            let pairs = self.0[index] & (self.0[index] << 1 | from_below);
            pairs.checked_ilog2().map(|bit| 64 * index as u64 + u64::from(bit))
        })
    }

    /// Whether the digit at `place` is 1.
    pub fn has(&self, place: u64) -> bool {
        self.word(place / 64) >> (place % 64) & 1 == 1
    }

    /// The digits at `places`, moved down to start at place 0.
    pub fn slice(&self, places: Range<u64>) -> Self {
        let (first, offset) = (places.start / 64, places.start % 64);
        Self::from_fn(places.end.saturating_sub(places.start), |index| {
            let both = u128::from(self.word(first + index + 1)) << 64 | u128::from(self.word(first + index));
            (both >> offset) as u64
        })
    }

    /// These digits and then `low`, which has at most `width` digits and is padded to that many.
    pub fn followed_by(self, low: Self, width: u64) -> Self {
        let (first, offset) = (width / 64, width % 64);
        let own = |index: u64, back: u64| index.checked_sub(first + back).map_or(0, |index| self.word(index));
        Self::from_fn(self.len() + width, |index| {
            let both = u128::from(own(index, 0)) << 64 | u128::from(own(index, 1));
            (both << offset >> 64) as u64 | low.word(index)
        })
    }

    /// The last `width` digits, with ones for zeros and zeros for ones.
    pub fn complement(&self, width: u64) -> Self {
        Self::from_fn(width, |index| !self.word(index))
    }

    /// The last `width` digits, backwards.
    pub fn reversed(&self, width: u64) -> Self {
        let whole = width.next_multiple_of(64);
        Self::from_fn(whole, |index| self.word(whole / 64 - 1 - index).reverse_bits())
            .slice(whole - width..whole)
    }

    /// Writes the digits after enough zeros to make `width` in all.
    pub fn write_padded(&self, f: &mut fmt::Formatter<'_>, width: u64) -> fmt::Result {
        const ZEROS: &str = "0000000000000000000000000000000000000000000000000000000000000000";
        let padding = width.saturating_sub(self.len().max(1));
        (0..padding / 64).try_for_each(|_| f.write_str(ZEROS))?;
        write!(f, "{}{self}", &ZEROS[..(padding % 64) as usize])
    }

    /// The word at `index`, which is zero above the top.
    pub fn word(&self, index: u64) -> u64 {
        usize::try_from(index).ok().and_then(|index| self.0.get(index)).copied().unwrap_or(0)
    }

    /// The last `width` digits of the string with these words.
    fn from_fn(width: u64, word: impl Fn(u64) -> u64) -> Self {
        let mut words: Vec<_> = (0..width.div_ceil(64)).map(word).collect();
        if let Some(top) = words.last_mut() {
            *top &= u64::MAX >> (width.next_multiple_of(64) - width);
        }
        Self::from_words(words)
    }

    /// Refuses adjacent ones. These are the `count` digits that were read from `text`, to be a `form`.
    pub fn refuse_adjacent_ones(&self, count: u64, text: &str, form: &str) -> Result<()> {
        self.adjacent_ones()
            .map_or(Ok(()), |place| Err(not_standard([count - place, count - place + 1], 1, text, form)))
    }

    /// Reads zeros and ones, most significant first, and counts them with their leading zeros.
    ///
    /// Spaces and underscores may group the digits.
    pub fn parse(text: &str) -> Result<(Self, u64)> {
        Self::parse_skipping(text, &[])
    }

    /// As [`Self::parse`], passing over `marks` too.
    pub fn parse_skipping(text: &str, marks: &[char]) -> Result<(Self, u64)> {
        let is_mark = |c| c == '_' || marks.contains(&c) || crate::text::is_blank(c) && !c.is_control();
        // The digits are packed from the last one on, with no copy of the text. `open` holds those past the last word.
        let (mut words, mut open, mut open_count) = (Vec::with_capacity(text.len() / 64 + 1), 0u128, 0);
        let mut rest = text;
        while !rest.is_empty() {
            let (bits, count) = last_digits(rest.as_bytes());
            (open, open_count) = (open | u128::from(bits) << open_count, open_count + count);
            if open_count >= 64 {
                words.push(open as u64);
                (open, open_count) = (open >> 64, open_count - 64);
            }
            rest = &rest[..rest.len() - count];
            if count < 64 && !rest.is_empty() {
                rest = rest.strip_suffix(is_mark).ok_or_else(|| stray_character(text, is_mark))?;
            }
        }
        let count = 64 * words.len() as u64 + open_count as u64;
        if count == 0 {
            return Err(Error::syntax("there are no digits to read"));
        }
        words.push(open as u64);
        Ok((Self::from_words(words), count))
    }
}

/// The zeros and ones that `text` ends in, up to 64 of them, and their number.
fn last_digits(text: &[u8]) -> (u64, usize) {
    if let Some(block) = text.last_chunk::<64>() {
        let (word, stray) = block.as_chunks().0.iter().fold((0, 0), |(word, stray), &eight| {
            let bits = u64::from_le_bytes(eight) ^ ASCII_ZEROS;
            (word << 8 | bits.wrapping_mul(DIAGONAL) >> 56, stray | bits & !LOW_BITS)
        });
        if stray == 0 {
            return (word, 64);
        }
    }
    let digits = text.iter().rev().take_while(|&&byte| byte | 1 == b'1');
    digits.fold((0, 0), |(word, count), byte| (word | u64::from(byte & 1) << count, count + 1))
}

/// The error for the first character of `text` that is neither a digit nor a mark.
fn stray_character(text: &str, is_mark: impl Fn(char) -> bool) -> Error {
    let mut characters = text.char_indices().filter(|&(_, c)| !is_mark(c)).enumerate();
    let (before, (at, c)) = characters.find(|&(_, (_, c))| c != '0' && c != '1').unwrap_or_default();
    Error::syntax(format!("digit {} of {} is {c:?}, not 0 or 1", before + 1, quote(text)))
        .at(at..at + c.len_utf8())
}

/// The error for two digits of `text`, counted from the left, that a `form` forbids to be both `digit`.
pub(super) fn not_standard([first, second]: [u64; 2], digit: u8, text: &str, form: &str) -> Error {
    let cause = format!("digits {first} and {second} of {} are both {digit}", quote(text));
    Error::syntax(format!("{cause}, so it is not a {form} form")).with_setting(Setting::Loose)
}

impl fmt::Display for Digits {
    /// Most significant first. Zero is `0`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((top, rest)) = self.0.split_last() else {
            return f.pad("0");
        };
        if f.width().is_some() {
            let words = rest.iter().rev().map(|word| format!("{word:064b}"));
            return f.pad(&words.fold(format!("{top:b}"), |text, word| text + &word));
        }
        write!(f, "{top:b}")?;
        let spread =
            |byte| (u64::from(byte).wrapping_mul(DIAGONAL) >> 7 & LOW_BITS | ASCII_ZEROS).to_le_bytes();
        let text = |block: &[u64]| {
            let words: Vec<_> = block.iter().rev().map(|word| word.to_be_bytes().map(spread)).collect();
            words.into_flattened().into_flattened()
        };
        parallel::write_blocks(rest.len() >= 8 * BLOCK, rest.rchunks(BLOCK), text, |text| f.write_str(text))
    }
}

impl Ord for Digits {
    /// By length, then digit by digit.
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.len().cmp(&other.0.len()).then_with(|| self.0.iter().rev().cmp(other.0.iter().rev()))
    }
}

impl PartialOrd for Digits {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The set bits of a word, ascending.
pub(super) struct Ones(pub u64);

impl Iterator for Ones {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        let bit = (self.0 != 0).then(|| self.0.trailing_zeros())?;
        self.0 &= self.0 - 1;
        Some(bit.into())
    }
}

impl DoubleEndedIterator for Ones {
    fn next_back(&mut self) -> Option<u64> {
        let bit = self.0.checked_ilog2()?;
        self.0 ^= 1 << bit;
        Some(bit.into())
    }
}
