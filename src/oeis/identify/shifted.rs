//! ⌊nα + β⌋ and its difference words.
//!
//! N terms fix α only to an interval of length about 1/N², so some short constant nearly always fits. If r constants
//! are as simple as one that fits, and its interval has the length w, then a share of about r·w of all slopes fits one
//! of them as closely. That share is the chance of the guess, and it has to be small.
//!
//! It must be at most 1/(20√r), that of β at most 1/4, and no other β may be nearly as simple.

use super::constants::{Alpha, simplest_beta};
use super::hulls::{Hulls, simplest_between};
use super::programs::{Given, Guess, GuessKind, TERMS_PER_PERIOD, n_plus};
use crate::rational::sum_text;
use crate::{Int, Rational};

/// The greatest chance for the simplest constant. For one of rank r it is less by √r, since few people ask for that one.
pub(super) const MAX_CHANCE: f64 = 0.05;
/// The greatest share of all β that fit one as simple.
const MAX_BETA_CHANCE: f64 = 0.25;
/// How many more bits the word must hold than the ranks have. A random word passes about once in a hundred.
const MARGIN_BITS: f64 = 7.0;
/// Above this index, floats would be too coarse, and n is counted from the first term.
const MAX_ORIGIN: i64 = 10_000;

/// The open interval of α for which `terms` are ⌊nα + β⌋ with some β, if they rise by two neighbouring amounts.
///
/// ```
/// # use zeckon::oeis::{Terms, beatty_slopes};
/// let [lower, upper] = beatty_slopes(&"2, 3, 5, 6, 8, 10, 11".parse::<Terms>()?.values).unwrap();
/// assert_eq!((lower.to_string(), upper.to_string()), ("3/2".into(), "5/3".into()));
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn beatty_slopes(terms: &[Int]) -> Option<[Rational; 2]> {
    let (word, whole) = rises(terms)?;
    Some(interval(Hulls::of(&word, 1)?.slopes()?, &whole))
}

fn interval(slopes: [[i64; 2]; 2], whole: &Int) -> [Rational; 2] {
    slopes.map(|[rise, run]| Rational::reduced(rise.into(), run.into()) + whole)
}

/// Which rises are long, and the short one, if it is less by 1.
fn rises(terms: &[Int]) -> Option<(Vec<bool>, Int)> {
    let (word, [low, high]) = two_letters(terms.windows(2).map(|pair| &pair[1] - &pair[0]))?;
    (&low + 1 == high).then_some((word, low))
}

pub(super) fn guess_sequence(given: &Given) -> Option<Guess> {
    let (word, whole) = rises(given.terms)?;
    search(given, GuessKind::Beatty, &word, &whole, |line| line.floor_at(0, &line.offset + &given.terms[0]))
}

pub(super) fn guess_word(given: &Given) -> Option<Guess> {
    let (word, [low, high]) = two_letters(given.terms.iter().cloned())?;
    // If the letters are neighbours, the lower one goes into α.
    let step = high - &low;
    let (whole, base) = if step == 1 { (low, Int::ZERO) } else { (Int::ZERO, low) };
    search(given, GuessKind::DifferenceWord, &word, &whole, |line| {
        let [next, this] = [1, 0].map(|ahead| line.floor_at(ahead, line.offset.frac()));
        sum_text([((&step).into(), &*next), ((-&step).into(), &*this), ((&base).into(), "")])
    })
}

/// Which of the values is the higher one, and the two values, if there are just two.
pub(super) fn two_letters(values: impl Iterator<Item = Int> + Clone) -> Option<(Vec<bool>, [Int; 2])> {
    let first = values.clone().next()?;
    let other = values.clone().find(|value| *value != first)?;
    let letters = if first < other { [first, other] } else { [other, first] };
    let word: Option<_> = values.map(|value| letters.contains(&value).then(|| value == letters[1])).collect();
    Some((word?, letters))
}

/// ⌊(n + shift)·α + offset⌋, which is 0 at the first index.
struct Line {
    alpha: String,
    shift: Rational,
    offset: Rational,
}

impl Line {
    fn floor_at(&self, ahead: i64, offset: Rational) -> String {
        let n = Some(n_plus(&self.shift + ahead))
            .filter(|n| n != "n")
            .map_or("n".to_owned(), |n| format!("({n})"));
        format!("floor({})", sum_text([(1.into(), &*format!("{n}*{}", self.alpha)), (offset, "")]))
    }
}

/// The fewest letters at the start of a word of this `length` that are `enough`, if all of them are.
///
/// Cancelled work counts as none, as it does in [`Given::follow`].
pub(super) fn fewest(length: usize, enough: impl Fn(usize) -> bool) -> Option<usize> {
    let least =
        crate::bisection::least_with(1..=length as u64, |count| Ok(enough(count as usize).then_some(())));
    least.ok()?.map(|((), count)| count as usize)
}

/// The line that `word` singles out, whose slope has the integer part `whole`, as the `program` that is made of it.
fn search(
    given: &Given,
    kind: GuessKind,
    word: &[bool],
    whole: &Int,
    program: impl Fn(&Line) -> String,
) -> Option<Guess> {
    let origin =
        given.first.to_i64().filter(|first| first.unsigned_abs() <= MAX_ORIGIN.unsigned_abs()).unwrap_or(1);
    let hulls = Hulls::of(word, origin)?;
    let slopes = hulls.slopes()?;
    let ones = word.iter().filter(|&&one| one).count() as f64 / word.len() as f64;
    let bits_per_letter = -(ones * ones.log2() + (1.0 - ones) * (1.0 - ones).log2());

    // The line is found for f and an index from `origin`. This turns β = (u + vf)/w into terms of α and n.
    let guess = |alpha, [u, v, w]: [i64; 3], needed: usize, chance: f64| {
        let [u, v] = [u, v].map(|numerator| Rational::reduced(numerator.into(), w.into()));
        let offset = u - (&v + origin) * whole;
        let program = program(&Line { alpha, shift: v + origin - given.first, offset });
        Guess {
            alphas: Some(interval(slopes, whole)),
            ..given.guess(kind, program, word.len() - needed, Some(chance))
        }
    };
    let rank_of = Alpha::ranking(whole);
    let irrational = |alpha: Alpha| {
        let (beta, beta_rank) = simplest_beta(alpha.fraction, hulls.intercepts(alpha.fraction))?;
        let (rank, [u, v, w]) = (rank_of(&alpha), beta.map(|part| part as f64));
        // Lines through a far point would have a short interval for that reason alone.
        let anchor = Some([-v / w, u / w]).filter(|[x, _]| (origin as f64 - x).abs() <= 2.0);
        let enough = |length: usize| {
            Hulls::of(&word[..length], origin).is_some_and(|hulls| {
                let [lower, upper] = hulls.intercepts(alpha.fraction);
                rank * hulls.width(anchor) <= MAX_CHANCE / rank.sqrt()
                    && beta_rank * (upper - lower) <= MAX_BETA_CHANCE
                    && length as f64 * bits_per_letter >= (rank * beta_rank).log2() + MARGIN_BITS
            })
        };
        let needed = fewest(word.len(), enough)?;
        Some((rank * beta_rank, guess(alpha.factor(), beta, needed, rank * hulls.width(anchor))))
    };
    let ends = slopes.map(|[rise, run]| rise as f64 / run as f64);
    let mut guesses: Vec<_> = Alpha::between(ends, whole).filter_map(irrational).collect();
    guesses.sort_by(|a, b| a.0.total_cmp(&b.0));

    // A slope within 1/(qN) of a fraction with the denominator q has its word, so those up to q take a share of 1.2q/N.
    let [p, q] = simplest_between(slopes);
    let needed = (TERMS_PER_PERIOD * q as usize).saturating_sub(given.terms.len() - word.len());
    let periodic = (needed <= word.len()).then(|| {
        let alpha = format!("({})", Rational::reduced(p.into(), q.into()) + whole);
        Guess {
            is_rational: true,
            ..guess(alpha, [hulls.least_numerator(p, q), 0, q], needed, 1.2 * q as f64 / word.len() as f64)
        }
    });
    periodic
        .into_iter()
        .chain(guesses.into_iter().map(|(_, guess)| guess))
        .find(|guess| given.follow(&guess.program))
}
