//! Runs of consecutive terms, and the sources that compute them.

use std::time::Instant;

use crate::expr::Value;
use crate::{Int, Result};

/// Up to this size, the difference of two words cannot wrap round to a small one.
pub(crate) const MAX_WORD: u64 = 1 << 62;

/// Consecutive terms of a sequence.
#[derive(Debug)]
pub(crate) enum Run {
    /// The terms `origin + word`. Neighbours are close, so even huge ones cost a machine word each.
    /// No word is over [`MAX_WORD`] in size.
    Words {
        origin: Int,
        words: Vec<i64>,
        /// The words from before the run was emptied. Writing over them saves filling new ones with zeros.
        spare: Vec<i64>,
    },
    Ints(Vec<Int>),
}

/// Something that computes terms. It may keep what makes the next run cheaper.
pub(crate) trait Source: Send {
    /// Puts up to `count` terms into the empty `run`, starting with the term at `first`. It puts none only if the
    /// sequence ends before `first`.
    ///
    /// On an error, `run` holds the terms before the one that failed.
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()>;

    /// Says that no term from the index `end` on will be asked for.
    fn expect_end(&mut self, _end: &Int) {}

    /// The index of the first term, if the program decides that.
    fn first_index(&mut self) -> Result<Option<i64>> {
        Ok(None)
    }

    /// Why the sequence has ended.
    fn ending(&self) -> &'static str {
        "the sequence has no more terms"
    }

    /// Whether an error now is that of a term, and not of the preparation for all of them.
    fn has_started(&self) -> bool {
        true
    }

    /// Whether all terms so far came from a shortcut that shares no arithmetic with the plain route.
    fn has_second_route(&self) -> bool {
        false
    }

    /// Whether each term is sure to come after a bounded amount of work.
    fn is_steady(&self) -> bool {
        false
    }
}

impl Default for Run {
    fn default() -> Self {
        Self::Ints(Vec::new())
    }
}

impl Run {
    pub fn len(&self) -> usize {
        match self {
            Self::Words { words, .. } => words.len(),
            Self::Ints(terms) => terms.len(),
        }
    }

    pub fn term(&self, position: usize) -> Int {
        match self {
            Self::Words { origin, words, .. } => origin + words[position],
            Self::Ints(terms) => terms[position].clone(),
        }
    }

    pub fn terms(&self) -> impl Iterator<Item = Int> {
        (0..self.len()).map(|position| self.term(position))
    }

    pub fn truncate(&mut self, len: usize) {
        match self {
            Self::Words { words, spare, .. } if len == 0 && !words.is_empty() => {
                *spare = std::mem::take(words)
            }
            Self::Words { words, .. } => words.truncate(len),
            Self::Ints(terms) => terms.truncate(len),
        }
    }

    /// Starts a run of `count` words from `origin`, in the memory of the last one. The caller sets them.
    pub fn words_from(&mut self, origin: Int, count: usize) -> &mut Vec<i64> {
        let mut words = match self {
            Self::Words { spare, .. } => std::mem::take(spare),
            Self::Ints(_) => Vec::new(),
        };
        words.resize(count, 0);
        *self = Self::Words { origin, words, spare: Vec::new() };
        let Self::Words { words, .. } = self else { unreachable!("it was set just above") };
        words
    }

    /// Replaces the terms with `values`, which are integers.
    pub fn set(&mut self, values: Vec<Value>) -> Result<()> {
        let word = |value: &Value| value.word().filter(|word| word.unsigned_abs() < MAX_WORD);
        match values.iter().all(|value| word(value).is_some()) {
            true => self.words_from(Int::ZERO, 0).extend(values.iter().filter_map(word)),
            false => {
                *self = Self::Ints(
                    values.into_iter().map(|value| value.into_real()?.into_int()).collect::<Result<_>>()?,
                )
            }
        }
        Ok(())
    }

    /// Replaces `positions` with those of the terms that are not zero, counted from `first`.
    pub fn positions_of_true(&self, first: i64, positions: &mut Vec<i64>) {
        positions.resize(self.len(), 0);
        let mut count = 0;
        // Each position is written and then kept or not, since a branch here would be taken at random.
        let mut keep_if = |(position, is_true): (i64, bool)| {
            positions[count] = position;
            count += usize::from(is_true);
        };
        match self {
            Self::Words { origin, words, .. } if origin.is_zero() => {
                (first..).zip(words.iter().map(|&word| word != 0)).for_each(&mut keep_if)
            }
            _ => (first..).zip(self.terms().map(|term| !term.is_zero())).for_each(&mut keep_if),
        }
        positions.truncate(count);
    }

    /// The position of the first term of more than `digits` digits.
    pub fn first_longer_than(&self, digits: u64) -> Option<usize> {
        match self {
            Self::Ints(terms) => terms.iter().position(|term| term.decimal_len() > digits),
            // A word has at most 19 digits, and a sum at most one more than its longer part.
            Self::Words { origin, .. } if origin.decimal_len().max(19) < digits => None,
            Self::Words { origin, words, .. } => {
                let saturate = |gap: Int| gap.to_i128().unwrap_or(i128::MAX * i128::from(gap.signum()));
                let longest = Int::power_of_ten(digits) - 1;
                let short = saturate(-&longest - origin)..=saturate(longest - origin);
                words.iter().position(|&word| !short.contains(&i128::from(word)))
            }
        }
    }
}

/// How many terms to ask for after `done` of them.
///
/// A run is a small part of what came before. So the first terms appear at once, and little is computed past
/// the place where a fast-growing sequence is cut off or a comparison fails.
pub(crate) fn pace(done: u64) -> usize {
    // Early runs are longer and even, so that threads can share slow terms.
    (done / 8).max(2 * (done / 8).min(4)).clamp(1, 1 << 18) as usize
}

/// How long a term took in the last run, which decides whether threads share the next.
#[derive(Clone, Copy, Default)]
pub(super) struct Timing {
    seconds_per_term: f64,
}

impl Timing {
    /// Calls `work` for a run of `count` terms, with the length of a share if it is worth sharing and `may_share`.
    pub fn run<T>(&mut self, count: usize, may_share: bool, work: impl FnOnce(Option<usize>) -> T) -> T {
        /// A run is shared if it is expected to take this many seconds on one thread.
        const SHARED_FROM: f64 = 2e-4;
        const SHARES: usize = 32;

        // That platform has no clock.
        if !may_share || cfg!(target_family = "wasm") {
            return work(None);
        }
        let (is_large, start) =
            (count > 1 && self.seconds_per_term * count as f64 >= SHARED_FROM, Instant::now());
        let outcome = work(is_large.then(|| count.div_ceil(SHARES)));
        // A shared run counts as twice its time, so that sharing does not end by its own success.
        self.seconds_per_term =
            start.elapsed().as_secs_f64() / count as f64 * if is_large { 2.0 } else { 1.0 };
        outcome
    }
}
