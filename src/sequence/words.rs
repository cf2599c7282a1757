//! Computes a branch-free formula in machine words, a block of indices at a time.

use super::one_by_one::{Compiled, OneByOne};
use super::run::{MAX_WORD, Run, Source, Timing};
use crate::expr::{BLOCK, Columns, WordFormula};
use crate::{Int, Result, context, parallel};

/// The most terms that a thread computes at a time.
const SHARE: usize = 64 * BLOCK;
/// A formula is made for indices up to this far from its start.
const REACH: u64 = 1 << 61;

/// Uses words for as long as they hold a formula's values, and the exact source where they do not.
pub(super) struct InWords {
    compiled: Compiled,
    exact: OneByOne,
    plan: Option<Plan>,
    /// Whether words gave every term so far.
    is_complete: bool,
    timing: Timing,
}

/// The term at `start` + j is `origin` + `formula`(j).
struct Plan {
    start: Int,
    formula: Option<(WordFormula, Int)>,
}

impl InWords {
    pub fn new(compiled: Compiled, exact: OneByOne) -> Self {
        Self { compiled, exact, plan: None, is_complete: true, timing: Timing::default() }
    }

    /// Makes a plan that reaches `first`, and returns the j of `first`.
    fn plan_for(&mut self, first: &Int) -> i64 {
        let near = |start: &Int| (first - start).to_i64().filter(|j| j.unsigned_abs() < REACH);
        if let Some(j) = self.plan.as_ref().and_then(|plan| near(&plan.start)) {
            return j;
        }
        let Compiled { tree, globals, function, .. } = &self.compiled;
        // Far from 0, the formula is written in the distance from the first index, which keeps a linear one in words.
        let j = first.to_i64().filter(|j| j.unsigned_abs() < 1 << 40).unwrap_or(0);
        let start = first - j;
        let formula = context::max_digits()
            .holds_words()
            .then(|| WordFormula::of_function(tree, globals, *function, &start));
        let formula = formula.flatten().map(|(formula, origin)| (formula, origin.for_printing()));
        self.plan = Some(Plan { start, formula });
        j
    }

    /// Computes the terms at the `missing` positions exactly. Returns the first that has an error or is no word.
    fn complete(&self, first: &Int, origin: &Int, missing: &[usize], words: &mut [i64]) -> Option<usize> {
        let word = |position: usize| {
            let mut terms = Vec::new();
            self.exact.compute(first, position..position + 1, &mut terms).ok()?;
            (terms.pop()?.to_int().ok()? - origin).to_i64().filter(|word| word.unsigned_abs() < MAX_WORD)
        };
        missing.iter().copied().find(|&position| word(position).map(|word| words[position] = word).is_none())
    }
}

/// Fills `words` with the values from `first` on, and returns the positions of those that it has no value for.
fn evaluate(formula: &WordFormula, first: i64, words: &mut [i64]) -> Vec<usize> {
    let (mut columns, mut missing) = (Columns::<BLOCK>::default(), Vec::new());
    for (words, start) in words.chunks_mut(BLOCK).zip((0..).step_by(BLOCK)) {
        let mut failed = [false; BLOCK];
        let values = formula.run(&[first + start as i64], &mut columns, &mut failed);
        let is_long = |word: i64| word.wrapping_add(MAX_WORD as i64) < 0;
        // These folds have no branches, so that they run on whole vectors.
        let any_long = words.iter_mut().zip(values).fold(0, |all, (word, &value)| {
            *word = value;
            all | value.wrapping_add(MAX_WORD as i64)
        }) < 0;
        if any_long | failed.iter().fold(false, |any, &failed| any | failed) {
            missing.extend(
                (0..words.len())
                    .filter(|&lane| failed[lane] || is_long(words[lane]))
                    .map(|lane| start + lane),
            );
        }
    }
    missing
}

impl Source for InWords {
    fn fill(&mut self, first: &Int, count: usize, run: &mut Run) -> Result<()> {
        let j = self.plan_for(first);
        let plan = self.plan.as_ref().and_then(|plan| plan.formula.as_ref());
        // A run that starts without words is exact for as long as it has none, so that no long term is computed twice.
        let at_start = plan.map(|(formula, _)| evaluate(formula, j, &mut [0; BLOCK]));
        let wordless = at_start
            .map_or(BLOCK, |missing| missing.into_iter().zip(0..).take_while(|(x, y)| x == y).count());
        let Some((formula, origin)) = plan.filter(|_| wordless == 0) else {
            self.is_complete = false;
            return self.exact.fill(first, if wordless == BLOCK { count } else { count.min(wordless) }, run);
        };
        let words = run.words_from(origin.clone(), count);
        let mut timing = self.timing;
        let shares = timing.run(count, true, |share| {
            let length = share.map_or(SHARE, |length| length.next_multiple_of(BLOCK).min(SHARE));
            let shares = words.chunks_mut(length).zip((0..).step_by(length));
            parallel::map(share.is_some() || count > 2 * SHARE, shares, |(words, start): (_, usize)| {
                let missing = evaluate(formula, j + start as i64, words);
                let end = if missing.is_empty() {
                    None
                } else {
                    self.complete(&(first + start as i64), origin, &missing, words)
                };
                (end.map(|end| start + end), missing.is_empty())
            })
        });
        self.timing = timing;
        words.truncate(shares.iter().find_map(|&(end, _)| end).unwrap_or(count));
        self.is_complete &= formula.is_independent() && shares.iter().all(|&(_, is_complete)| is_complete);
        Ok(())
    }

    fn has_second_route(&self) -> bool {
        self.is_complete
    }

    fn is_steady(&self) -> bool {
        self.plan.as_ref().is_some_and(|plan| plan.formula.is_some())
    }
}
