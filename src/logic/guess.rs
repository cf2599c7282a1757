//! Guesses an automaton from the first members of a relation. The caller proves it.
//!
//! The members whose coordinates are below a weight are all the accepted strings of one length. Two prefixes are taken for
//! one state if the same suffixes follow them, at each length that is known for both (Trakhtenbrot and Barzdin). That
//! gives the minimal automaton once the strings are long enough, and so a guess counts when a further digit leaves it as it is.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::alphabet;
use crate::automata::Dfa;
use crate::numeration::DigitSystem;
use crate::{Error, Result, context};

/// The most numbers in a tuple.
pub(crate) const MOST_TRACKS: usize = 4;
pub(crate) type Tuple = [u32; MOST_TRACKS];

/// The rarer numerations are tried from this bound on.
const WIDER_FROM: u32 = 200;
/// Past this many tuples, only the few numerations with the smallest guesses are kept.
const MANY_TUPLES: usize = 20_000;
const KEPT: usize = 6;
const MOST_STATES: usize = 20_000;

/// All members of a relation whose coordinates are below some bound.
pub(crate) struct Sample {
    pub arity: usize,
    pub tuples: Vec<Tuple>,
}

/// What gives the members of some relations, and knows how to prove a guess at them.
pub(crate) trait Teacher {
    /// A sample of each relation below `bound`, or `None` if that would take too long.
    fn samples(&mut self, bound: u32) -> Result<Option<Vec<Sample>>>;

    fn proves(&mut self, numeration: &DigitSystem, guesses: &[Arc<Dfa>]) -> Result<bool>;
}

struct Candidate {
    numeration: DigitSystem,
    /// The number of digits behind the last guesses.
    length: usize,
    guesses: Option<Vec<Arc<Dfa>>>,
    is_refuted: bool,
    /// The logarithm of their states, to the base of the numbers that they cover.
    score: f64,
}

fn candidates(names: impl IntoIterator<Item = String>) -> Vec<Candidate> {
    let numerations = names.into_iter().filter_map(|name| name.parse().ok());
    numerations.filter(|numeration: &DigitSystem| numeration.period() <= 4).map(Candidate::from).collect()
}

impl From<DigitSystem> for Candidate {
    fn from(numeration: DigitSystem) -> Self {
        Self { numeration, length: 0, guesses: None, is_refuted: false, score: f64::MAX }
    }
}

fn rarer_numerations() -> Vec<Candidate> {
    let bases = [5, 6, 7, 10].map(|base| base.to_string());
    let fields = [3, 13, 6, 7, 10, 11, 14, 15, 17, 21, 26, 29, 30, 33, 35, 37, 53, 65, 77, 85]
        .map(|d| format!("sqrt{d}"));
    let pairs = (3..8).flat_map(|a| (2..=a).map(move |b| format!("{a},{b}")));
    let triples =
        (2..4).flat_map(|a| (0..=a).flat_map(move |b| (1..=a).map(move |c| format!("{a},{b},{c}"))));
    let longer = ["1,1,1,1", "1,0,0,1", "1,1,1,1,1"].map(String::from);
    candidates(bases.into_iter().chain(fields).chain(pairs).chain(triples).chain(longer))
}

/// Guesses the automata of `subject` until `teacher` proves some, and gives their numeration: this one, or the first that serves.
pub(crate) fn learn(
    teacher: &mut dyn Teacher,
    numeration: Option<DigitSystem>,
    subject: &str,
) -> Result<DigitSystem> {
    let usual = ["2", "zeckendorf", "pell", "3", "narayana", "tribonacci", "2,2"].map(String::from);
    let mut all = numeration.clone().map_or_else(|| candidates(usual), |only| vec![only.into()]);
    let (mut bound, mut reached, mut tried, mut is_wide) = (14, 0, all.len(), numeration.is_some());
    while let Some(mut samples) = teacher.samples(bound)? {
        if bound >= WIDER_FROM && !std::mem::replace(&mut is_wide, true) {
            all.extend(rarer_numerations());
            tried = all.len();
        } else if samples.iter().map(|sample| sample.tuples.len()).sum::<usize>() > MANY_TUPLES && is_wide {
            all.sort_by(|x, y| x.score.total_cmp(&y.score));
            all.truncate(KEPT);
        }
        for candidate in &mut all {
            if let Some(guesses) = candidate.steady_guesses(&mut samples, bound)? {
                if teacher.proves(&candidate.numeration, &guesses)? {
                    return Ok(candidate.numeration.clone());
                }
                candidate.is_refuted = true;
            }
        }
        // These bounds are one above the Fibonacci numbers.
        (reached, bound) = (bound, (f64::from(bound - 1) * 1.618_033_988_75).round() as u32 + 1);
    }
    let place =
        numeration.map_or(format!("{tried} numerations"), |only| format!("the numeration \"{only}\""));
    Err(Error::undecided(format!(
        "no automaton was found for {subject}: the numbers below {reached} were tried, in {place}"
    )))
}

impl Candidate {
    /// The guesses from `samples`, if they are those from fewer digits too, and not yet refuted.
    fn steady_guesses(&mut self, samples: &mut [Sample], bound: u32) -> Result<Option<Vec<Arc<Dfa>>>> {
        let lengths = self.numeration.short_lengths();
        let longest = lengths.iter().take_while(|all| all[0] <= u64::from(bound)).count() - 1;
        let length = longest - longest % self.numeration.period();
        if std::mem::replace(&mut self.length, length) == length {
            // Where the weights grow fast, a guess also counts once it has foreseen the members up to twice as far.
            let is_due = !self.is_refuted && u64::from(bound) > 2 * lengths[length][0];
            return Ok(self.guesses.clone().filter(|all| {
                is_due && all.iter().zip(&*samples).all(|(dfa, sample)| self.foresees(dfa, sample))
            }));
        }
        let guesses = samples
            .iter()
            .map(|sample| guess(&self.numeration, sample, length))
            .collect::<Result<Option<Vec<_>>>>()?;
        let states = guesses.as_ref().map_or(f64::MAX, |all| all.iter().map(|dfa| dfa.size() as f64).sum());
        self.score = states.log(lengths[length][0] as f64);
        let is_steady = std::mem::replace(&mut self.guesses, guesses) == self.guesses;
        self.is_refuted &= is_steady;
        Ok(self.guesses.clone().filter(|_| is_steady && !self.is_refuted))
    }

    /// Whether `dfa` accepts the members of `sample` that are longer than those it was guessed from, and there are some.
    fn foresees(&self, dfa: &Dfa, sample: &Sample) -> bool {
        let end = self.numeration.short_lengths()[self.length][0];
        let mut later = sample
            .tuples
            .iter()
            .filter(|tuple| tuple.iter().any(|&x| u64::from(x) >= end))
            .take(2000)
            .peekable();
        let accepts = |tuple: &Tuple| {
            let digits = tuple[..sample.arity]
                .iter()
                .map(|&x| self.numeration.encode(&x.into()))
                .collect::<Result<Vec<_>>>();
            digits.is_ok_and(|digits| dfa.accepts(&digits.iter().map(Vec::as_slice).collect::<Vec<_>>()))
        };
        later.peek().is_some() && later.all(accepts)
    }
}

/// The sets of suffixes that follow the prefixes of a sample. Set 0 is empty, and set 1 has the empty string alone.
struct Suffixes<'a> {
    numeration: &'a DigitSystem,
    arity: usize,
    /// For each set, those that follow each digit.
    sets: IndexSet<SmallVec<[u32; 4]>, FxBuildHasher>,
}

impl Suffixes<'_> {
    /// The set of `tuples`, which have `left` more digits after prefixes that lead to these `letters`.
    fn of(&mut self, mut tuples: &mut [Tuple], left: usize, letters: [u8; MOST_TRACKS]) -> u32 {
        if tuples.is_empty() || left == 0 {
            return u32::from(!tuples.is_empty());
        }
        let (level, track, mut row) =
            ((left - 1) / self.arity, self.arity - 1 - (left - 1) % self.arity, SmallVec::new());
        for &letter in self.numeration.image(level, letters[track]) {
            let (length, mut own, mut next) =
                (self.numeration.short_lengths()[level][usize::from(letter)], 0, letters);
            for index in 0..tuples.len() {
                match u64::from(tuples[index][track]).checked_sub(length) {
                    Some(rest) => tuples[index][track] = rest as u32,
                    None => (_, own) = (tuples.swap(own, index), own + 1),
                }
            }
            let first;
            ((first, tuples), next[track]) = (tuples.split_at_mut(own), letter);
            row.push(self.of(first, left - 1, next));
            if tuples.is_empty() {
                break;
            }
        }
        self.sets.insert_full(row).0 as u32
    }

    fn after(&self, set: u32, digit: u8) -> u32 {
        if set < 2 { 0 } else { self.sets[set as usize].get(usize::from(digit)).copied().unwrap_or(0) }
    }
}

/// The guess from the members that have at most `length` digits. `None` if it is too large.
fn guess(numeration: &DigitSystem, sample: &Sample, length: usize) -> Result<Option<Arc<Dfa>>> {
    context::check()?;
    let (alphabet, arity, end) = (alphabet(numeration), sample.arity, numeration.short_lengths()[length][0]);
    let mut tuples: Vec<Tuple> =
        sample.tuples.iter().copied().filter(|tuple| tuple.iter().all(|&x| u64::from(x) < end)).collect();
    let sets = [0, 1].into_iter().map(|set| SmallVec::from_slice(&[u32::MAX - set])).collect();
    let (mut suffixes, layers) = (Suffixes { numeration, arity, sets }, alphabet.period * arity);
    let whole = suffixes.of(&mut tuples, length * arity, [0; MOST_TRACKS]);
    // A state is the set of its suffixes for each number of blocks, from the least.
    let shorter = |&set: &u32| Some((0..layers).fold(set, |set, _| suffixes.after(set, 0)));
    let mut start: Vec<u32> =
        std::iter::successors(Some(whole), shorter).take(length / alphabet.period + 1).collect();
    start.reverse();
    let (mut states, mut known, mut rows) = (Vec::new(), FxHashMap::default(), Vec::new());
    let mut number_of = |layer: usize, sets: Vec<u32>, states: &mut Vec<(usize, Vec<u32>)>| {
        known.get(&(layer, sets.clone())).copied().unwrap_or_else(|| {
            (1..=sets.len())
                .for_each(|count| _ = known.entry((layer, sets[..count].to_vec())).or_insert(states.len()));
            states.push((layer, sets));
            states.len() - 1
        })
    };
    number_of(0, start, &mut states);
    while let Some((layer, sets)) = states.get(rows.len()).cloned() {
        let target = |digit| {
            let next: Vec<u32> =
                sets[usize::from(layer == 0)..].iter().map(|&set| suffixes.after(set, digit)).collect();
            next.iter().any(|&set| set > 0).then(|| number_of((layer + 1) % layers, next, &mut states))
        };
        rows.push((0..=alphabet.max_digit).map(target).collect::<Vec<_>>());
        if states.len() > MOST_STATES {
            return Ok(None);
        }
    }
    let step = |state: usize, _, digit: u8| rows[state][usize::from(digit)];
    Ok(Some(
        Dfa::explore(alphabet, (0..).take(arity).collect(), 0, step, |state| states[state].1[0] == 1)?.into(),
    ))
}
