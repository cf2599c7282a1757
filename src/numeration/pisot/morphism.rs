//! The numeration of a morphism or of a linear recurrence, and the names of numerations.

use std::str::FromStr;

use indexmap::IndexSet;

use super::system::{DigitSystem, Origin, Place};
use crate::error::quote;
use crate::real::Real;
use crate::{Error, Int, Result};

/// The most letters that differ in the lengths of their images.
pub(crate) const MOST_LETTERS: usize = 10;

fn not_pisot() -> Error {
    Error::domain(
        "no automaton adds in this numeration: its weights do not follow the powers of a Pisot number",
    )
}

impl DigitSystem {
    /// The numeration in which the fixed point that starts with `first` is automatic. The image of `first` starts with it.
    pub(crate) fn of_morphism(images: &[Vec<usize>], first: usize) -> Result<Self> {
        let images = merged(images, first);
        if images.len() > MOST_LETTERS || images.iter().any(|image| image.len() > 255) {
            return Err(Error::limit(format!(
                "a numeration may have {MOST_LETTERS} kinds of letters, and digits up to 254"
            )));
        }
        let images = images.iter().map(|image| image.iter().map(|&letter| letter as u8).collect()).collect();
        let place = Place { images, numerator: [0, 0] };
        if !is_pisot(&place) {
            return Err(not_pisot());
        }
        // The morphism of a recurrence takes each letter to zeros and the next letter, and the last to zeros alone.
        let coefficient = |(letter, image): (usize, &Vec<u8>)| {
            let zeros = image.iter().take_while(|&&other| other == 0).count();
            let is_last = letter + 1 == place.images.len();
            (image[zeros..] == [letter as u8 + 1][..usize::from(!is_last)]).then_some(zeros as i64)
        };
        let origin = match place.images.iter().enumerate().map(coefficient).collect::<Option<Vec<_>>>() {
            Some(coefficients) if coefficients == [1, 1] => return Ok(Self::zeckendorf()),
            Some(coefficients) if coefficients.len() == 1 => return Self::base(&coefficients[0].into()),
            Some(coefficients) => Origin::Recurrence(coefficients),
            None => Origin::Morphism,
        };
        let units = vec![1.into(); place.images.len()];
        Ok(Self::new(origin, vec![place], units))
    }

    /// The greedy numeration whose weights have the recurrence w(i) = c₁·w(i − 1) + c₂·w(i − 2) + …, and in which a 0 may
    /// be put after any digits. For `2,2` the weights are 1, 3, 8, 22, ….
    ///
    /// # Errors
    /// Unless the greatest root is a Pisot number, and there are such weights.
    fn of_recurrence(coefficients: &[i64]) -> Result<Self> {
        if coefficients.len() > MOST_LETTERS
            || coefficients.iter().any(|coefficient| coefficient.unsigned_abs() > 255)
        {
            return Err(Error::limit(format!(
                "a numeration may have {MOST_LETTERS} coefficients, up to 255"
            )));
        }
        let unfit = || {
            Error::domain("no numeration has this recurrence: its greatest root must be a Pisot number, and the greedy digits of its weights must allow a 0 after them").with_hint("coefficients that never rise, such as 2,2,1, always do")
        };
        let system = Self::of_morphism(&expansion_of_one(coefficients).ok_or_else(unfit)?, 0)?;
        // What the recurrence leaves over has an order of at most the number of letters.
        let weights: Vec<Int> =
            system.lengths().take(2 * MOST_LETTERS).map(|mut all| all.swap_remove(0)).collect();
        let follows = |run: &[Int]| {
            let earlier = run.iter().rev().skip(1).zip(coefficients).map(|(weight, &factor)| weight * factor);
            earlier.sum::<Int>() == run[coefficients.len()]
        };
        weights.windows(coefficients.len() + 1).all(follows).then_some(system).ok_or_else(unfit)
    }
}

/// The morphism with one letter for all those whose images have the same shape, numbered as they are met from `first`.
fn merged(images: &[Vec<usize>], first: usize) -> Vec<Vec<usize>> {
    let mut classes = vec![0; images.len()];
    let shape = |classes: &[usize], letter: usize| {
        images[letter].iter().map(|&next| classes[next]).collect::<Vec<_>>()
    };
    for _ in images {
        let mut shapes = IndexSet::new();
        classes = (0..images.len()).map(|letter| shapes.insert_full(shape(&classes, letter)).0).collect();
    }
    let (mut met, mut result) = (indexmap::IndexMap::from([(classes[first], first)]), Vec::new());
    while let Some((_, &letter)) = met.get_index(result.len()) {
        result.push(images[letter].iter().map(|&next| met.insert_full(classes[next], next).0).collect());
    }
    result
}

/// Whether one eigenvalue seems to be above 1 and the others below. The minors of a power grow as the product of the two
/// greatest. No answer rests on this: with any other morphism, an automaton would only never be finished.
fn is_pisot(place: &Place) -> bool {
    let count = place.images.len();
    let column = |letter| {
        let unit = (0..count).map(|other| u8::from(other == letter).into()).collect();
        (0..300).fold(unit, |lengths: Vec<Int>, _| place.above(&lengths))
    };
    let power: Vec<Vec<Int>> = (0..count).map(column).collect();
    let corner = &power[0][0];
    let is_small = |column: &Vec<Int>| {
        column
            .iter()
            .zip(&power[0])
            .all(|(entry, first)| (entry * corner - first * &column[0]).abs() * 100 < *corner)
    };
    corner.bits() > 60 && power.iter().all(is_small)
}

/// The morphism of the greedy expansion of 1 in powers of the greatest root β (Parry). Its letters are the remainders,
/// which are kept as polynomials in β. Floats only guess the digits.
fn expansion_of_one(coefficients: &[i64]) -> Option<Vec<Vec<usize>>> {
    let at = |x: f64| coefficients.iter().fold(1.0, |sum, &factor| sum * x - factor as f64);
    let (mut high, step) = (257.0, 1.0 / 16.0);
    while high > 1.0 && at(high - step) > 0.0 {
        high -= step;
    }
    let mut low = high - step;
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        *if at(middle) > 0.0 { &mut high } else { &mut low } = middle;
    }
    let last = coefficients.len().checked_sub(1)?;
    let one: Vec<i64> = (0..=last).map(|place| i64::from(place == last)).collect();
    let (mut remainders, mut images) = (IndexSet::from([one]), Vec::new());
    while let Some(rest) = remainders.get_index(images.len()).filter(|_| images.len() <= MOST_LETTERS) {
        let shifted = rest[1..].iter().chain([&0]).zip(coefficients);
        let mut next = shifted
            .map(|(&term, &factor)| rest[0].checked_mul(factor)?.checked_add(term))
            .collect::<Option<Vec<_>>>()?;
        let value = next.iter().fold(0.0, |sum, &term| sum * high + term as f64);
        let digit = Some((value + 1e-9).floor()).filter(|digit| (0.0..256.0).contains(digit))?;
        next[last] -= digit as i64;
        let mut image = vec![0; digit as usize];
        image.extend((value - digit > 1e-9).then(|| remainders.insert_full(next).0));
        images.push(image);
    }
    (images.len() == remainders.len() && images[0].len() > 1 && images.iter().all(|image| !image.is_empty()))
        .then_some(images)
}

impl FromStr for DigitSystem {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name: String = text.to_lowercase().split_whitespace().collect();
        let unknown = || {
            Error::syntax(format!("{} names no numeration", quote(text))).with_hint(
                "there are zeckendorf, tribonacci, narayana, pell, a base, and the coefficients of a recurrence such as 2,2",
            )
        };
        let rule = |(letter, rule): (usize, &str)| {
            let image = rule.strip_prefix(&format!("{letter}->")).filter(|image| !image.is_empty())?;
            image.chars().map(|c| Some(c.to_digit(10)? as usize)).collect::<Option<Vec<_>>>()
        };
        let radicand = name.trim_start_matches("ostrowskifor").strip_prefix("sqrt");
        let radicand = radicand.and_then(|rest| rest.trim_matches(['(', ')']).parse::<u32>().ok());
        match (&name[..], radicand) {
            ("zeckendorf" | "fibonacci", _) => Ok(Self::zeckendorf()),
            ("tribonacci", _) => Self::of_recurrence(&[1, 1, 1]),
            ("narayana", _) => Self::of_recurrence(&[1, 0, 1]),
            ("pell", _) => Ok(Self::of_root(&2.into())?.0),
            (_, Some(radicand)) => Self::of_field(&Real::from(Int::from(radicand)).sqrt()?),
            _ if name.contains("->") => {
                let images = name.split(',').enumerate().map(rule).collect::<Option<Vec<_>>>();
                let is_whole = |all: &Vec<Vec<usize>>| {
                    all[0][0] == 0 && all.iter().flatten().all(|&letter| letter < all.len())
                };
                Self::of_morphism(&images.filter(is_whole).ok_or_else(unknown)?, 0)
            }
            _ => {
                let numbers = text
                    .trim()
                    .trim_start_matches("base")
                    .split(',')
                    .map(|number| number.trim().parse().ok());
                match numbers.collect::<Option<Vec<i64>>>().ok_or_else(unknown)?[..] {
                    [base] => Self::base(&base.into()),
                    ref coefficients => Self::of_recurrence(coefficients),
                }
            }
        }
    }
}
