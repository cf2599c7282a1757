//! One thing that a line says, once it has been compared with the terms.

use super::Verdict;
use crate::expr::Formula;
use crate::sequence::Sequence;
use crate::sequence::notation::Claim;

/// A chain of equalities gives several of these.
#[derive(Clone)]
pub(super) struct Candidate {
    pub line: u64,
    pub is_name: bool,
    pub is_conjecture: bool,
    /// Whether the line may mean something else, so that it is never called wrong.
    pub is_doubtful: bool,
    /// Whether another reading of the line fits the terms too.
    pub has_rival: bool,
    /// Why another side of its chain of equalities was not checked, if one was not.
    pub omission: Option<String>,
    /// What a name or a formula says, or else the text of a program.
    pub claim: Option<Claim>,
    pub program: String,
    pub verdict: Verdict,
    /// How many terms it gives rightly.
    pub matches: usize,
    /// The last index at which it was compared with the terms.
    pub last: i64,
    /// From this index on, its value at n + `shift` is a(n).
    pub from: i64,
    pub shift: i64,
    /// Its own values, if it is a function of the index that needs no others.
    pub function: Option<Formula>,
    /// The entry's whole sequence, with any terms that the line lacks at the start taken from the entry.
    pub sequence: Option<Sequence>,
    /// Those that are proved equal have the same number here.
    pub class: usize,
}

impl Candidate {
    /// Which of equal lines is likely to be the quickest: a closed form, a program, a recursion, a series, and then a search.
    pub fn cost(&self) -> u8 {
        match &self.claim {
            Some(Claim::Terms(rule)) if rule.has_state => 5,
            Some(Claim::Terms(rule)) if rule.value.contains("sum") || rule.value.contains("prod") => 4,
            Some(Claim::Terms(rule)) if rule.is_recursive || rule.value.contains("polcoef") => 2,
            Some(Claim::Terms(_) | Claim::Constant { .. }) => 0,
            None if self.function.is_some() => 1,
            None => 3,
            Some(Claim::Set { .. }) => 6,
        }
    }

    pub fn is_recursive(&self) -> bool {
        matches!(&self.claim, Some(Claim::Terms(rule)) if rule.is_recursive)
    }
}
