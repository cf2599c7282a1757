//! Any letter of the limit of a morphism, found from the lengths of the letters' images.
//!
//! If the first letters of the images lead from S back to S in p steps, each of S, σ^p(S), σ^2p(S), … begins with
//! the one before. Letter n lies in one of the images that σ^k(S) is made of, and so on down, in O(log n) steps.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::quote;
use crate::expr::Value;
use crate::{Error, Int, Result, context};

/// The morphisms that were used last, by their rules and their start.
#[derive(Default)]
struct Cache(Mutex<HashMap<(String, String), Arc<Morphism>>>);

const MOST_CACHED: usize = 16;
const EXAMPLE: &str = r#"rules are written like "0->01, 1->0", with one character for each letter"#;

#[derive(Clone)]
struct Morphism {
    letters: Vec<char>,
    /// The image of each letter. Letters are positions in `letters`.
    images: Vec<Vec<usize>>,
    start: Vec<usize>,
    /// The least power under which the image of the start begins with its first letter.
    period: usize,
    /// `lengths[k][x]` is the length of σ^k(x). The last k is a multiple of the period.
    lengths: Vec<Vec<Int>>,
    /// The same as words, for as long as the start's image fits one. Longer ones are `u64::MAX`.
    short_lengths: Vec<Vec<u64>>,
}

pub(super) fn letter(arguments: &[Value]) -> Result<Value> {
    let (key, n) = (texts(&arguments[0], arguments.get(2))?, arguments[1].int()?);
    n.require_at_least(1, "the position of a letter")?;

    let cache = context::cache::<Cache>();
    let lock = || cache.0.lock().unwrap_or_else(PoisonError::into_inner);
    let cached = lock().get(&key).cloned();
    let morphism = match cached {
        Some(morphism) if morphism.length_of_start(morphism.lengths.len() - 1) >= *n => morphism,
        _ => {
            let morphism =
                cached.map_or_else(|| Morphism::new(&key.0, &key.1), |short| Ok(Morphism::clone(&short)))?;
            let (morphism, mut known) = (Arc::new(morphism.reaching(&n)?), lock());
            if known.len() == MOST_CACHED {
                known.clear();
            }
            known.insert(key, morphism.clone());
            morphism
        }
    };
    Ok(value_of(morphism.letters[morphism.letter_at(&n)]))
}

/// The letters as values, their images, the first letter of the limit, and the least power that fixes that letter.
type FixedPoint = (Vec<Value>, Vec<Vec<usize>>, usize, usize);

pub(in crate::expr) fn fixed_point(rules: &Value, start: Option<&Value>) -> Result<FixedPoint> {
    let (rules, start) = texts(rules, start)?;
    let Morphism { letters, images, start, period, .. } = Morphism::new(&rules, &start)?;
    Ok((letters.into_iter().map(value_of).collect(), images, start[0], period))
}

/// The rules and the start as text. A start that is not given is empty.
fn texts(rules: &Value, start: Option<&Value>) -> Result<(String, String)> {
    let rules =
        rules.as_text().ok_or_else(|| Error::domain("the rules must be a string").with_hint(EXAMPLE))?;
    let mut text = String::new();
    start.map_or(Ok(()), |start| start.spell(false, &mut text))?;
    Ok((rules.to_owned(), text))
}

/// A digit is a number, and any other letter is a string.
fn value_of(letter: char) -> Value {
    letter.to_digit(10).map_or_else(|| Value::text(letter.into()), |digit| i64::from(digit).into())
}

impl Morphism {
    fn new(rules: &str, start: &str) -> Result<Self> {
        let compact: String = rules.replace('→', "->").chars().filter(|c| !c.is_whitespace()).collect();
        let (mut letters, mut images) = (Vec::new(), Vec::new());
        for rule in compact.split([',', ';']) {
            let parts =
                rule.split_once("->").and_then(|(letter, image)| Some((letter.parse::<char>().ok()?, image)));
            let Some((letter, image)) =
                parts.filter(|(letter, image)| !image.is_empty() && !letters.contains(letter))
            else {
                let cause = format!("{} does not give one new letter an image", quote(rule));
                return Err(Error::syntax(cause).with_hint(EXAMPLE));
            };
            letters.push(letter);
            images.push(image);
        }
        let spell = |word: &str| -> Result<Vec<usize>> {
            let missing =
                |letter| Error::syntax(format!("the letter {letter:?} has no rule")).with_hint(EXAMPLE);
            word.chars()
                .map(|c| letters.iter().position(|&letter| letter == c).ok_or_else(|| missing(c)))
                .collect()
        };
        let images = images.into_iter().map(spell).collect::<Result<Vec<_>>>()?;
        let start = if start.is_empty() { vec![0] } else { spell(start)? };

        // The start of an image depends on no more letters than it has.
        let prefix = |word: &Vec<usize>| {
            Some(word.iter().flat_map(|&x| &images[x]).copied().take(start.len()).collect())
        };
        let mut powers =
            std::iter::successors(Some(start.clone()), prefix).skip(1).take(letters.len().pow(2).max(100));
        let Some(period) = powers.position(|word| word == start) else {
            let start: String = start.iter().map(|&x| letters[x]).collect();
            let error = Error::domain(format!(
                "no power of the morphism takes {0} to a word that begins with {0}",
                quote(&start)
            ));
            return Err(error.with_hint("the third argument of word gives the first letter of the limit"));
        };
        let (lengths, short_lengths) = (vec![vec![1.into(); letters.len()]], vec![vec![1; letters.len()]]);
        Ok(Self { letters, images, start, period: period + 1, lengths, short_lengths })
    }

    fn length_of_start(&self, power: usize) -> Int {
        self.start.iter().map(|&x| self.lengths[power][x].clone()).sum()
    }

    /// Adds powers until the image of the start has at least 2·`n` letters, or stops growing.
    fn reaching(mut self, n: &Int) -> Result<Self> {
        let mut bytes = 0;
        loop {
            let length = self.length_of_start(self.lengths.len() - 1);
            if length >= n * 2 {
                return Ok(self);
            }
            for _ in 0..self.period {
                let last = &self.lengths[self.lengths.len() - 1];
                let next: Vec<Int> =
                    self.images.iter().map(|image| image.iter().map(|&x| last[x].clone()).sum()).collect();
                bytes += next.iter().map(|length| 64 + length.bits() / 8).sum::<u64>();
                self.short_lengths
                    .push(next.iter().map(|length| length.to_u64().unwrap_or(u64::MAX)).collect());
                self.lengths.push(next);
            }
            context::check().and(context::check_memory(bytes, "the lengths of a morphism's powers"))?;
            if self.length_of_start(self.lengths.len() - 1) == length {
                let too_far =
                    || Error::domain(format!("the limit of this morphism ends after letter {length}"));
                return if length >= *n { Ok(self) } else { Err(too_far()) };
            }
        }
    }

    /// Letter `n`, which the last power reaches.
    fn letter_at(&self, n: &Int) -> usize {
        match n.to_u64() {
            Some(n) => self.descend(&self.short_lengths, n, |rest, length| *rest -= length),
            None => self.descend(&self.lengths, n.clone(), |rest, length| *rest -= length),
        }
    }

    fn descend<N: Ord>(&self, lengths: &[Vec<N>], mut rest: N, subtract: impl Fn(&mut N, &N)) -> usize {
        // Any power that is a multiple of the period and reaches the letter will do.
        let enough = lengths.partition_point(|row| row[self.start[0]] < rest).next_multiple_of(self.period);
        let (mut word, mut found) = (&self.start, 0);
        for row in lengths[..=enough.min(lengths.len() - 1)].iter().rev() {
            for &letter in word {
                found = letter;
                if rest <= row[letter] {
                    break;
                }
                subtract(&mut rest, &row[letter]);
            }
            word = &self.images[found];
        }
        found
    }
}
