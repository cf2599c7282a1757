//! The range that is right with any math library that is good to one unit in the last place.

use std::cmp::Ordering;

use super::analysis::OPEN_SEARCH_WORK;
use super::{Analysis, Outcome, Stopped};
use crate::{Error, Int, Result};

/// The most calls whose three results each are tried in every combination.
const MOST_CALLS: usize = 5;

/// How far a formula can be trusted, whichever math library it runs with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SafeRange {
    /// No n from the start of the range to this one is wrong. It is below the start if that n may be wrong.
    pub to: Int,
    /// Why the search ended there, if it found no library that fails at the next n.
    pub cause: Option<Error>,
}

impl Analysis {
    /// The longest part of `from..=to`, from its start, that is right with any math library that is good to one unit in the
    /// last place. `None` if the subject uses no function that IEEE 754 leaves open, or is not computed in binary.
    ///
    /// Such a library gives the nearest float to the true result, or the next one below or above the true result, and gives
    /// a zero exactly. Each call chooses on its own at each n. So a search for each combination covers every library.
    ///
    /// # Errors
    /// As for [every method](Self). A limit only ends the range early.
    pub fn safe_range(&self, from: &Int, to: Option<&Int>) -> Result<Option<SafeRange>> {
        let source = &self.subject.computed.source;
        let calls = self.formula.library_calls(source);
        if calls.is_empty() || self.arithmetic.format().is_none_or(|format| format.radix() != 2) {
            return Ok(None);
        } else if calls.len() > MOST_CALLS {
            let cause = Error::limit(format!("at most {MOST_CALLS} calls of the math library are varied"));
            return Ok(Some(SafeRange { to: from - 1, cause: Some(cause) }));
        }
        let mut variants: Vec<Self> = Vec::new();
        for choice in 0..3usize.pow(calls.len() as u32) {
            let side = |call: usize| {
                [Ordering::Less, Ordering::Greater, Ordering::Equal][choice / 3usize.pow(call as u32) % 3]
            };
            let chosen: Vec<_> =
                calls.iter().enumerate().map(|(call, places)| (places.clone(), side(call))).collect();
            let mut subject = self.subject.clone();
            subject.computed.source = source.with_library(&chosen);
            let variant = Self::new(&subject, &self.arithmetic)?;
            if !variants.iter().any(|known| known.formula.is_like(&variant.formula)) {
                variants.push(variant);
            }
        }
        let (mut safe, budget) = (
            SafeRange { to: to.map_or_else(|| self.end().0, Int::clone), cause: None },
            OPEN_SEARCH_WORK / 8 / variants.len() as u64,
        );
        for variant in &variants {
            match variant.first_within(from, Some(&safe.to), Some(budget))? {
                Outcome { value: Some(failure), .. } => safe = SafeRange { to: failure.n - 1, cause: None },
                Outcome { stopped: Some(Stopped { checked_to, cause }), .. } => {
                    safe = SafeRange { to: checked_to, cause: Some(cause) }
                }
                Outcome { .. } => {}
            }
        }
        Ok(Some(safe))
    }
}
