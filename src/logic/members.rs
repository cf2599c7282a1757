//! The members of an automatic set, in increasing order.

use std::sync::Arc;

use super::Relation;
use crate::automata::Ranking;
use crate::numeration::DigitSystem;
use crate::{Int, Result, context};

/// A set of natural numbers whose members can be found by their rank.
#[derive(Clone, Debug)]
pub(crate) struct Members {
    ranking: Ranking,
    numeration: DigitSystem,
}

impl Members {
    /// `relation` must have one variable.
    pub fn new(relation: Relation) -> Self {
        Self { ranking: Ranking::new(Arc::unwrap_or_clone(relation.dfa)), numeration: relation.numeration }
    }

    /// Up to `count` members in a row, of which the first has `rank` members below it.
    ///
    /// The first takes time quadratic in its length, and each other one a few additions.
    pub fn list(&mut self, rank: &Int, count: usize) -> Result<Vec<Int>> {
        let mut members = Vec::new();
        while members.len() < count {
            let Some(mut path) = self.ranking.select(&(rank + Int::from(members.len())))? else { break };
            let weights = self.weights(path.len())?;
            // Entry i is the value of the first i digits, and the letter that they lead to.
            let mut prefixes = vec![(Int::ZERO, 0)];
            let mut changed = Some(0);
            while let Some(from) = changed.filter(|_| members.len() < count) {
                context::check()?;
                prefixes.truncate(from + 1);
                for (index, &(_, digit)) in path.iter().enumerate().skip(from) {
                    let (value, letter) = prefixes[index].clone();
                    let (passed, next) =
                        self.numeration.image(path.len() - 1 - index, letter).split_at(digit.into());
                    prefixes.push((
                        passed.iter().fold(value, |sum, &letter| sum + &weights[index][usize::from(letter)]),
                        next[0],
                    ));
                }
                members.push(prefixes[path.len()].0.clone());
                changed = self.ranking.advance(&mut path);
            }
        }
        Ok(members)
    }

    /// The lengths of the letters at the first `count` levels, highest first, if there is room for them and for as many partial sums.
    fn weights(&self, count: usize) -> Result<Vec<Vec<Int>>> {
        let (mut weights, mut bytes) = (Vec::new(), 0);
        for weight in self.numeration.lengths().take(count) {
            bytes += 128 + weight[0].bits() / 4 * (weight.len() as u64 + 1);
            context::check().and(context::check_memory(bytes, "the digits of a member"))?;
            weights.push(weight);
        }
        weights.reverse();
        Ok(weights)
    }
}
