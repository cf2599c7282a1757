//! The automaton of one linear equation, inequality or congruence.
//!
//! The digits so far pass over so many of each letter of the numeration. The form's value on those counts is the state: a
//! vector whose product with the letters' lengths is the value so far. It does not depend on the level, which the automaton
//! does not know. A state is cut off once the remaining digits cannot change the answer, whichever level is right. That
//! bounds the vector in one direction, and the morphism of a Pisot number contracts the others. So the states are finitely
//! many: of the order of K^d if the coefficients add up to K, and there are d letters (Frougny).

use super::alphabet;
use crate::automata::{Dfa, Track};
use crate::numeration::{DigitSystem, MOST_LETTERS};
use crate::{Error, Int, Result, context};

/// The largest coefficient or modulus. The states of a larger one would not fit in memory.
const MAX_COEFFICIENT: i64 = 1 << 24;

/// The most variables in one constraint: each has a bit in a mask.
pub(super) const MAX_VARIABLES: usize = 16;

/// What is asked of a linear form L.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Test {
    /// L ≥ 0.
    NonNegative,
    /// 0 ≤ L < the number. With 1, it is an equation.
    Below(Int),
    /// L is a multiple of the number.
    Multiple(Int),
}

/// A test of a linear form in variables that are known by their order alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Constraint {
    /// For each variable x, the coefficients of x and of ⌊γx⌋.
    pub coefficients: Vec<[Int; 2]>,
    pub constant: Int,
    pub test: Test,
}

/// Slopes and values are multiplied by this, so that integers bound the multiples of γ closely.
const SCALE: i64 = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Prefix<const N: usize> {
    value: [i32; N],
    /// The letter that each track has reached, in four bits.
    letters: u64,
    /// Whether the test holds whatever follows.
    is_settled: bool,
    /// The tracks under a floor whose last nonzero digit was an even, and an odd, number of places ago.
    parity: [u16; 2],
}

/// The lengths that the letters may have at the levels of one place.
struct Levels<const N: usize> {
    /// At each high level, they are a sum of one or more of these.
    high: Vec<[i128; N]>,
    low: Vec<[i128; N]>,
}

/// A [`Constraint`] in machine words, for a numeration of at most `N` letters.
struct Reader<'a, const N: usize> {
    numeration: &'a DigitSystem,
    coefficients: Vec<[i64; 2]>,
    /// For each track, integers around `SCALE`·(a + bγ), with 0 between them.
    slopes: Vec<[i64; 2]>,
    /// The test holds if the form without its constant is in this range, after it is reduced by any `modulus`.
    range: (i64, Option<i64>),
    modulus: Option<i64>,
    /// For each place and letter, the counts of each prefix of its image, the whole being last.
    prefixes: Vec<Vec<Vec<[i64; N]>>>,
}

impl Constraint {
    /// The constraint that any `count` numbers meet. Its automaton accepts the valid digit strings.
    pub fn always(count: usize) -> Self {
        Self { coefficients: vec![Default::default(); count], constant: Int::ZERO, test: Test::NonNegative }
    }

    /// The automaton, on the tracks 0, 1, ….
    pub fn automaton(&self, numeration: &DigitSystem) -> Result<Dfa> {
        match numeration.units().len() {
            ..=2 => self.reader::<2>(numeration)?.automaton(),
            3..=4 => self.reader::<4>(numeration)?.automaton(),
            _ => self.reader::<MOST_LETTERS>(numeration)?.automaton(),
        }
    }

    fn reader<'a, const N: usize>(&self, numeration: &'a DigitSystem) -> Result<Reader<'a, N>> {
        if self.coefficients.len() > MAX_VARIABLES {
            return Err(Error::limit(format!(
                "an automaton would read more than {MAX_VARIABLES} numbers at once"
            )));
        }
        let narrow = |number: &Int, limit: i64| {
            number.to_i64().filter(|number| (-limit..=limit).contains(number)).ok_or_else(too_large)
        };
        let small = |number| narrow(number, MAX_COEFFICIENT);
        let coefficients =
            self.coefficients.iter().map(|[a, b]| Ok([small(a)?, small(b)?])).collect::<Result<_>>()?;
        let least = -narrow(&self.constant, MAX_COEFFICIENT << 12)?;
        let (range, modulus) = match &self.test {
            Test::NonNegative => ((least, None), None),
            Test::Below(bound) => ((least, Some(least + small(bound)? - 1)), None),
            Test::Multiple(modulus) => {
                let residue = least.rem_euclid(small(modulus)?);
                ((residue, Some(residue)), Some(small(modulus)?))
            }
        };
        let slope = |[a, b]: &[Int; 2]| {
            let floor =
                a * SCALE + if b.is_zero() { Int::ZERO } else { numeration.floor_multiple(&(b * SCALE)) };
            let floor = i64::try_from(&floor)?;
            Ok([floor.min(0), (floor + i64::from(!b.is_zero())).max(0)])
        };
        let slopes = self.coefficients.iter().map(slope).collect::<Result<_>>()?;
        let prefixes_of = |image: &Vec<u8>| {
            let longer = image.iter().scan([0; N], |counts, &letter| {
                counts[usize::from(letter)] += 1;
                Some(*counts)
            });
            std::iter::once([0; N]).chain(longer).collect()
        };
        let places = (0..numeration.period())
            .map(|place| numeration.place(place).images.iter().map(prefixes_of).collect());
        Ok(Reader { numeration, coefficients, slopes, range, modulus, prefixes: places.collect() })
    }
}

fn too_large() -> Error {
    Error::limit("a coefficient or divisor is above 2^24, too large for an automaton")
}

impl<const N: usize> Prefix<N> {
    const START: Self = Self { value: [0; N], letters: 0, is_settled: false, parity: [0; 2] };

    fn letter(&self, track: usize) -> usize {
        (self.letters >> (4 * track) & 15) as usize
    }
}

fn add_multiple<const N: usize>(sum: &mut [i64; N], factor: i64, counts: &[i64; N]) {
    sum.iter_mut().zip(counts).for_each(|(sum, count)| *sum += factor * count);
}

impl<const N: usize> Reader<'_, N> {
    fn automaton(&self) -> Result<Dfa> {
        context::check_memory(self.least_bytes(), "the states of an automaton")?;
        let (alphabet, count) = (alphabet(self.numeration), self.coefficients.len());
        let levels: Vec<_> = (0..alphabet.period).map(|place| self.levels(place)).collect();
        let mut overflowed = false;
        let step = |prefix, layer: usize, digit| {
            let (place, track) = (alphabet.period - 1 - layer / count, layer % count);
            let (mut prefix, mut value) = self.read(prefix, place, track, digit)?;
            if prefix.is_settled {
                return Some(prefix);
            }
            match self.modulus {
                Some(modulus) => value = value.map(|part| part.rem_euclid(modulus)),
                None => match self.verdict(&levels[place], self.extremes(&prefix, value, place, track)) {
                    Some(true) => {
                        return Some(Prefix { is_settled: true, letters: prefix.letters, ..Prefix::START });
                    }
                    Some(false) => return None,
                    None => {}
                },
            }
            overflowed |= value.iter().any(|&part| i32::try_from(part).is_err());
            prefix.value = value.map(|part| part as i32);
            (!overflowed).then_some(prefix)
        };
        let tracks: Vec<Track> = (0..).take(count).collect();
        let dfa = Dfa::explore(alphabet, tracks, Prefix::START, step, |prefix| self.accepts(prefix))?;
        if overflowed { Err(too_large()) } else { Ok(dfa) }
    }

    /// A low estimate of the memory that the states take, so that a hopeless constraint is refused at once.
    fn least_bytes(&self) -> u64 {
        let largest = self.coefficients.iter().flatten().map(|coefficient| coefficient.unsigned_abs()).max();
        let size = self.modulus.map(i64::unsigned_abs).or(largest).unwrap_or(0);
        64 * if self.numeration.units().len() > 1 { size * size } else { size }
    }

    /// The counts of the whole image of a letter.
    fn image(&self, place: usize, letter: usize) -> &[i64; N] {
        let prefixes = &self.prefixes[place][letter];
        &prefixes[prefixes.len() - 1]
    }

    /// Reads a digit of `track`, and gives the new value beside the state. `None` if the digit is not valid there.
    fn read(
        &self,
        mut prefix: Prefix<N>,
        place: usize,
        track: usize,
        digit: u8,
    ) -> Option<(Prefix<N>, [i64; N])> {
        let (rule, letter) = (self.numeration.place(place), prefix.letter(track));
        prefix.letters ^=
            (letter as u64 ^ u64::from(*rule.images[letter].get(usize::from(digit))?)) << (4 * track);
        let mut value = prefix.value.map(i64::from);
        if track == 0 {
            let above = std::mem::replace(&mut value, [0; N]);
            (0..rule.images.len())
                .for_each(|letter| add_multiple(&mut value, above[letter], self.image(place, letter)));
            prefix.parity.reverse();
        }
        let ([a, b], bit) = (self.coefficients[track], 1 << track);
        add_multiple(&mut value, a, &self.prefixes[place][letter][usize::from(digit)]);
        if b != 0 && digit != 0 && !prefix.is_settled {
            value
                .iter_mut()
                .zip(rule.numerator)
                .for_each(|(part, factor)| *part += i64::from(digit) * b * factor);
            prefix.parity = [prefix.parity[0] | bit, prefix.parity[1] & !bit];
        }
        Some((prefix, value))
    }

    fn accepts(&self, prefix: Prefix<N>) -> bool {
        let units = self.numeration.units();
        if (0..self.coefficients.len()).any(|track| units[prefix.letter(track)] == 0) {
            return false;
        }
        let rounded_down = prefix.parity[usize::from(units.contains(&0))];
        let corrections =
            self.coefficients.iter().enumerate().filter(|(track, _)| rounded_down >> track & 1 == 1);
        let value: i64 =
            prefix.value.iter().zip(units).map(|(&part, &unit)| i64::from(part) * unit as i64).sum();
        let value = value - corrections.map(|(_, [_, b])| b).sum::<i64>();
        let value = self.modulus.map_or(value, |modulus| value.rem_euclid(modulus));
        prefix.is_settled || (value >= self.range.0 && self.range.1.is_none_or(|most| value <= most))
    }

    /// The lengths at a level are those of any lower level, taken up by the matrices between them. The columns of that
    /// product are close to one direction if they are long.
    fn levels(&self, place: usize) -> Levels<N> {
        let size: i64 = self.slopes.iter().map(|[low, high]| (high - low) / SCALE + 1).sum();
        let enough = i128::from(size + self.range.0.abs() + self.range.1.map_or(0, i64::abs)) << 10;
        let (period, count) = (self.numeration.period(), self.numeration.units().len());
        let unit = |letter| std::array::from_fn(|other| i128::from(other == letter));
        let (mut high, mut span): (Vec<[i128; N]>, _) = ((0..count).map(unit).collect(), 0);
        while high.iter().any(|column| column[0] < enough) {
            span += 1;
            let (above, below) =
                (std::mem::replace(&mut high, vec![[0; N]; count]), (place + span * (period - 1)) % period);
            for (letter, column) in above.iter().enumerate() {
                for (sum, &times) in high.iter_mut().zip(self.image(below, letter)) {
                    sum.iter_mut().zip(column).for_each(|(sum, entry)| *sum += entry * i128::from(times));
                }
            }
        }
        let words = |lengths: Vec<Int>| {
            std::array::from_fn(|letter| lengths.get(letter).and_then(Int::to_i128).unwrap_or(0))
        };
        Levels {
            high,
            low: self.numeration.lengths().take(span).skip(place).step_by(period).map(words).collect(),
        }
    }

    /// `SCALE` times the least and the greatest value that the form can reach, as multiples of the lengths and a constant.
    ///
    /// The unread digits of a variable have a value r below the length of its letter, which is one of the level above if its
    /// turn is still to come. They add a·r + b·(S(r) − 0 or 1), which is within 2|b| of (a + bγ)·r.
    fn extremes(
        &self,
        prefix: &Prefix<N>,
        value: [i64; N],
        place: usize,
        last: usize,
    ) -> [([i64; N], i64); 2] {
        let mut ends = [(value.map(|part| part * SCALE), 0); 2];
        for (track, (slopes, [_, b])) in self.slopes.iter().zip(&self.coefficients).enumerate() {
            for (((vector, constant), &slope), sign) in ends.iter_mut().zip(slopes).zip([-1, 1]) {
                match track <= last {
                    true => vector[prefix.letter(track)] += slope,
                    false => add_multiple(vector, slope, self.image(place, prefix.letter(track))),
                }
                *constant += sign * 2 * SCALE * b.abs() - slope;
            }
        }
        ends
    }

    /// The answer of the test, if it is the same for every level and all remaining digits.
    fn verdict(&self, levels: &Levels<N>, [low, high]: [([i64; N], i64); 2]) -> Option<bool> {
        let (least, most) = (SCALE * self.range.0, self.range.1.map(|most| SCALE * most));
        let at = |all: &[[i128; N]], is_sum: bool| {
            // Whether `sign` times an end is below `sign` times the bound.
            let is_below = |(vector, constant): &([i64; N], i64), bound: i64, sign: i128| {
                let room = sign * i128::from(bound - constant);
                all.iter().all(|lengths| {
                    let product = vector.iter().zip(lengths).map(|(&part, length)| i128::from(part) * length);
                    sign * product.sum::<i128>() < if is_sum { room.min(1) } else { room }
                })
            };
            if is_below(&high, least, 1) || most.is_some_and(|most| is_below(&low, most, -1)) {
                return Some(false);
            }
            (is_below(&low, least - 1, -1) && most.is_none_or(|most| is_below(&high, most + 1, 1)))
                .then_some(true)
        };
        let first = at(&levels.high, true)?;
        levels.low.chunks(1).all(|lengths| at(lengths, false) == Some(first)).then_some(first)
    }
}
