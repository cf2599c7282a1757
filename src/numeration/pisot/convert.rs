//! Between numbers and digits, in O(M(n) log n) time.
//!
//! Some digits pass over so many of each letter, and their value is those counts times the letters' lengths. The counts
//! of a long string come from those of its halves by a power of the morphism's matrix.

use super::system::DigitSystem;
use crate::{Int, Result, context, parallel};

/// About this many digits are found one at a time.
const LEAF: usize = 32;
/// The bits that shortened lengths have beyond those of the counts.
const GUARD_BITS: u64 = 32;

/// A digit, and the letter that it leads to.
#[derive(Clone, Copy, Default)]
struct Step {
    digit: u8,
    letter: u8,
}

struct Converter<'a> {
    system: &'a DigitSystem,
    /// A multiple of the period.
    leaf: usize,
    /// Entry j takes the lengths of the letters up by `leaf`·2^j levels.
    powers: Vec<Vec<Vec<Int>>>,
}

fn dot<'a>(x: impl IntoIterator<Item = &'a Int>, y: &[Int]) -> Int {
    x.into_iter().zip(y).map(|(x, y)| x * y).sum()
}

/// A row times a matrix.
fn lowered(counts: &[Int], matrix: &[Vec<Int>]) -> Vec<Int> {
    (0..counts.len()).map(|letter| dot(matrix.iter().map(|row| &row[letter]), counts)).collect()
}

impl DigitSystem {
    /// The digits of each of the `values`, as the tracks of an automaton.
    pub(crate) fn encode_each(&self, values: &[Int]) -> Result<Vec<Vec<u8>>> {
        values.iter().map(|value| self.encode(value)).collect()
    }

    /// The digits of `value` ≥ 0, least significant first.
    pub(crate) fn encode(&self, value: &Int) -> Result<Vec<u8>> {
        let short = self.short_lengths();
        if let Some(mut rest) = value.to_u64().filter(|&word| word < short[short.len() - 1][0]) {
            let (mut digits, mut letter) = (vec![0; short.partition_point(|lengths| lengths[0] <= rest)], 0);
            for (level, digit) in digits.iter_mut().enumerate().rev() {
                let image = self.image(level, letter);
                while let Some(less) = rest.checked_sub(short[level][usize::from(image[usize::from(*digit)])])
                {
                    (*digit, rest) = (*digit + 1, less);
                }
                letter = image[usize::from(*digit)];
            }
            return Ok(digits);
        }
        let (mut converter, units) = (Converter::new(self), self.lengths().next().unwrap_or_default());
        let mut leaves = (value.log2() * 1.001 / converter.bits_of_leaf()) as usize + 1;
        loop {
            context::check_memory((3 * leaves * converter.leaf) as u64, "the digits of a number")?;
            let mut path = vec![Step::default(); leaves * converter.leaf];
            converter.reach(path.len())?;
            if converter.descend(value.shr(0), &units, 0, &mut path)?.1.is_zero()
                && units[usize::from(path[0].letter)] == 1
            {
                let length = path.iter().rposition(|step| step.digit > 0).map_or(0, |last| last + 1);
                return Ok(path[..length].iter().map(|step| step.digit).collect());
            }
            leaves += 1 + leaves / 64;
        }
    }

    /// The letter before each of `digits`, which come least significant first. It is 0 after one that breaks the rules.
    pub(super) fn letters(&self, digits: &[u8]) -> Vec<u8> {
        let (mut letters, mut letter) = (vec![0; digits.len()], 0);
        for (level, &digit) in digits.iter().enumerate().rev() {
            letters[level] = letter;
            letter = self.image(level, letter).get(usize::from(digit)).copied().unwrap_or(0);
        }
        letters
    }

    /// The letters that `digit` passes over. In a positional numeration it may break the rules.
    pub(crate) fn passed(&self, level: usize, letter: u8, digit: u8) -> impl Iterator<Item = usize> {
        let image = self.image(level, letter);
        let inner = image[..image.len() - 1].iter().map(|&letter| usize::from(letter));
        inner.chain(std::iter::repeat(0)).take(digit.into())
    }

    /// The value of `digits`, least significant first.
    pub(crate) fn decode(&self, digits: &[u8]) -> Result<Int> {
        let (letters, short) = (self.letters(digits), self.short_lengths());
        if digits.len() < short.len() {
            let worth = |level: usize| {
                self.passed(level, letters[level], digits[level]).map(move |x| u128::from(short[level][x]))
            };
            return Ok((0..digits.len()).flat_map(worth).sum::<u128>().into());
        }
        let mut converter = Converter::new(self);
        converter.reach(digits.len())?;
        Ok(dot(&converter.counts(digits, &letters)?, &self.lengths().next().unwrap_or_default()))
    }
}

impl<'a> Converter<'a> {
    fn new(system: &'a DigitSystem) -> Self {
        let (leaf, count) = (LEAF.next_multiple_of(system.period()), system.units().len());
        let mut converter = Self { system, leaf, powers: Vec::new() };
        let row = |letter| {
            let unit = (0..count).map(|other| u8::from(other == letter).into()).collect();
            (0..leaf).rev().fold(unit, |counts, level| converter.one_level_down(counts, level))
        };
        converter.powers = vec![(0..count).map(row).collect()];
        converter
    }

    /// About how much longer the weights get in one leaf.
    fn bits_of_leaf(&self) -> f64 {
        let first = &self.powers[0];
        lowered(&first[0], first)[0].log2() - first[0][0].log2()
    }

    fn reach(&mut self, length: usize) -> Result<()> {
        while self.leaf << self.powers.len() < length {
            context::check()?;
            let last = &self.powers[self.powers.len() - 1];
            self.powers.push(last.iter().map(|row| lowered(row, last)).collect());
        }
        Ok(())
    }

    /// The length of the low part of a string that is longer than a leaf, and its power.
    fn split(&self, length: usize) -> (usize, &[Vec<Int>]) {
        let exponent = ((length - 1) / self.leaf).ilog2() as usize;
        (self.leaf << exponent, &self.powers[exponent])
    }

    fn one_level_down(&self, counts: Vec<Int>, level: usize) -> Vec<Int> {
        let mut below = vec![Int::ZERO; counts.len()];
        for (count, image) in counts.iter().zip(&self.system.place(level).images) {
            for run in image.chunk_by(|x, y| x == y) {
                below[usize::from(run[0])] += count * run.len() as i64;
            }
        }
        below
    }

    /// How many of each letter of level 0 the `digits` pass over.
    fn counts(&self, digits: &[u8], letters: &[u8]) -> Result<Vec<Int>> {
        if digits.len() <= self.leaf {
            let step = |counts, level: usize| {
                let mut counts = self.one_level_down(counts, level);
                self.system
                    .passed(level, letters[level], digits[level])
                    .for_each(|letter| counts[letter] += Int::from(1));
                counts
            };
            return Ok((0..digits.len()).rev().fold(vec![Int::ZERO; self.system.units().len()], step));
        }
        context::check()?;
        let (low, power) = self.split(digits.len());
        let (above, below) = parallel::join(
            low > 1 << 14,
            || self.counts(&digits[low..], &letters[low..]),
            || self.counts(&digits[..low], &letters[..low]),
        );
        Ok(lowered(&above?, power).into_iter().zip(below?).map(|(above, below)| above + below).collect())
    }

    /// Fills `path` with the last digits from the letter `first` that are worth at most `target`, if the letters at their end
    /// have these `lengths`. Gives their counts, and what is left of the target.
    fn descend(&self, target: Int, lengths: &[Int], first: u8, path: &mut [Step]) -> Result<(Vec<Int>, Int)> {
        if path.len() <= self.leaf {
            return self.greedily(target, lengths, first, path);
        }
        context::check()?;
        let (low, power) = self.split(path.len());
        let needed = 2 * power[0][0].bits() * path.len() as u64 / (2 * low as u64) + GUARD_BITS;
        let excess = lengths.iter().map(Int::bits).min().unwrap_or(0).saturating_sub(needed);
        if excess > 2 * GUARD_BITS {
            let short: Vec<Int> = lengths.iter().map(|length| length.shr(excess)).collect();
            let (counts, _) = self.descend(target.shr(excess), &short, first, path)?;
            return Ok(self.corrected(target - dot(&counts, lengths), counts, lengths, first, path));
        }
        let (below, above) = path.split_at_mut(low);
        let upper: Vec<Int> = power.iter().map(|row| dot(row, lengths)).collect();
        let (high, rest) = self.descend(target, &upper, first, above)?;
        let (counts, rest) = self.descend(rest, lengths, above[0].letter, below)?;
        Ok((lowered(&high, power).into_iter().zip(counts).map(|(high, low)| high + low).collect(), rest))
    }

    fn greedily(
        &self,
        mut rest: Int,
        lengths: &[Int],
        mut letter: u8,
        path: &mut [Step],
    ) -> Result<(Vec<Int>, Int)> {
        let mut levels = vec![lengths.to_vec()];
        (1..path.len()).for_each(|level| levels.push(self.system.place(level - 1).above(&levels[level - 1])));
        let (mut digits, mut letters) = (vec![0; path.len()], vec![0; path.len()]);
        for (level, lengths) in levels.iter().enumerate().rev() {
            let (image, mut digit) = (self.system.image(level, letter), 0);
            while digit + 1 < image.len() && rest >= lengths[usize::from(image[digit])] {
                (rest, digit) = (rest - &lengths[usize::from(image[digit])], digit + 1);
            }
            (digits[level], letters[level], letter) = (digit as u8, letter, image[digit]);
            path[level] = Step { digit: digit as u8, letter };
        }
        Ok((self.counts(&digits, &letters)?, rest))
    }

    /// Moves a `path` that was found from shortened lengths to the right one, which is a neighbour or the same.
    fn corrected(
        &self,
        mut rest: Int,
        mut counts: Vec<Int>,
        lengths: &[Int],
        first: u8,
        path: &mut [Step],
    ) -> (Vec<Int>, Int) {
        while rest.is_negative() && self.move_to_neighbour(first, path, false) {
            let letter = usize::from(path[0].letter);
            (rest, counts[letter]) = (rest + &lengths[letter], &counts[letter] - 1);
        }
        loop {
            let letter = usize::from(path[0].letter);
            if rest < lengths[letter] || !self.move_to_neighbour(first, path, true) {
                return (counts, rest);
            }
            (rest, counts[letter]) = (rest - &lengths[letter], &counts[letter] + 1);
        }
    }

    /// Moves to the next or to the previous string of digits, unless there is none.
    fn move_to_neighbour(&self, first: u8, path: &mut [Step], is_next: bool) -> bool {
        let image = |path: &[Step], level: usize| {
            self.system.image(level, path.get(level + 1).map_or(first, |step| step.letter))
        };
        let end = |image: &[u8], is_last: bool| if is_last { image.len() - 1 } else { 0 };
        let can_move = |&level: &usize| usize::from(path[level].digit) != end(image(path, level), is_next);
        let Some(top) = (0..path.len()).find(can_move) else { return false };
        for level in (0..=top).rev() {
            let (image, old) = (image(path, level), usize::from(path[level].digit));
            let digit = if level < top {
                end(image, !is_next)
            } else if is_next {
                old + 1
            } else {
                old - 1
            };
            path[level] = Step { digit: digit as u8, letter: image[digit] };
        }
        true
    }
}
