//! The automaton of a statement, in the form that is usual in print: one step reads a digit of every variable.

use std::fmt;
use std::sync::Arc;

use crate::automata::{Dfa, State};
use crate::logic::{self, Relation, System};
use crate::real::Real;
use crate::{Error, Int, Result};

/// A way of writing numbers that an [`Automaton`] can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DigitSystem(pub(super) System);

impl DigitSystem {
    /// A base.
    ///
    /// # Errors
    /// Unless it is from 2 to 255.
    pub fn base(base: &Int) -> Result<Self> {
        let small = u8::try_from(base).ok().filter(|&base| base >= 2);
        small
            .map(|base| Self(System::Base(base)))
            .ok_or_else(|| Error::domain("a base must be from 2 to 255"))
    }

    /// Ostrowski's numeration for the quadratic field of `surd`.
    ///
    /// For the field of √d with d squarefree, the weights are the denominators of the convergents of √d, or those of
    /// (1 + √d)/2 if d ≡ 1 (mod 4).
    ///
    /// # Errors
    /// If `surd` is no quadratic irrational, or its numeration is too large.
    pub fn of_field(surd: &Real) -> Result<Self> {
        let parts = surd.simplified()?.surd_parts().filter(|parts| !parts.b.is_zero());
        let parts =
            parts.ok_or_else(|| Error::domain(format!("{} is not a quadratic irrational", surd.brief())))?;
        Ok(Self(System::of_root(&parts.d)?.0))
    }
}

impl fmt::Display for DigitSystem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A minimal deterministic automaton that reads numbers side by side, most significant digit first.
///
/// Shorter numbers are padded with leading zeros, and more zeros change nothing. Digit strings that break the rules of
/// the numeration are rejected. State 0 is the start. The state that rejects everything is left out, unless it is the start.
#[derive(Clone, Debug)]
pub struct Automaton {
    variables: Vec<String>,
    pub(super) numeration: Arc<logic::Weights>,
    /// It reads the digits of one place in turn.
    dfa: Dfa,
    /// Its states between two places, in increasing order.
    states: Vec<State>,
}

impl Automaton {
    pub(super) fn new(variables: Vec<String>, relation: &Relation) -> Result<Self> {
        let dfa = relation.dfa.without_period()?;
        let mut states: Vec<State> = dfa.states().filter(|&state| dfa.layer(state) == 0).collect();
        states.extend(dfa.is_empty().then(|| dfa.start()));
        Ok(Self { variables, numeration: relation.numeration.clone(), dfa, states })
    }

    /// The names of the numbers that it reads, in alphabetical order.
    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// How those numbers are written.
    pub fn numeration(&self) -> DigitSystem {
        DigitSystem(self.numeration.system())
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// The number of transitions.
    pub fn transition_count(&self) -> Int {
        if self.variables.is_empty() {
            return Int::ZERO;
        }
        // Each layer counts the ways to finish a place from those of the next.
        let mut inner: Vec<State> = self.dfa.states().collect();
        inner.sort_by_key(|&state| usize::MAX - self.dfa.layer(state));
        let mut ways = vec![Int::ZERO; self.dfa.size()];
        for state in inner {
            let onward = |(_, to): (u8, State)| {
                if self.dfa.layer(to) == 0 { 1.into() } else { ways[to as usize].clone() }
            };
            ways[state as usize] = self.dfa.edges(state).map(onward).sum();
        }
        self.states.iter().map(|&state| ways[state as usize].clone()).sum()
    }

    /// Whether `state` accepts. One that does not exist does not.
    pub fn is_accepting(&self, state: usize) -> bool {
        self.states.get(state).is_some_and(|&state| self.dfa.is_accepting(state))
    }

    /// The transitions from `state`, in lexicographic order: a digit of each variable, and the next state.
    pub fn transitions(&self, state: usize) -> impl Iterator<Item = (Vec<u8>, usize)> {
        let start = self.states.get(state).filter(|_| !self.variables.is_empty());
        let mut waiting: Vec<(Vec<u8>, State)> =
            start.map(|&state| (Vec::new(), state)).into_iter().collect();
        std::iter::from_fn(move || {
            loop {
                let (digits, state) = waiting.pop()?;
                if digits.len() == self.variables.len() {
                    return Some((digits, self.states.partition_point(|&other| other < state)));
                }
                let first = waiting.len();
                waiting.extend(
                    self.dfa.edges(state).map(|(digit, next)| ([&digits[..], &[digit]].concat(), next)),
                );
                waiting[first..].reverse();
            }
        })
    }

    /// Whether the statement is true for these values of the [variables](Self::variables).
    ///
    /// # Errors
    /// Unless there is one value for each variable, and none is negative.
    pub fn accepts(&self, values: &[Int]) -> Result<bool> {
        if values.len() != self.variables.len() {
            return Err(Error::domain(format!(
                "the automaton reads {} numbers, not {}",
                self.variables.len(),
                values.len()
            )));
        }
        let encode =
            |value: &Int| value.require_non_negative("a value").and_then(|()| self.numeration.encode(value));
        let tracks = values.iter().map(encode).collect::<Result<Vec<_>>>()?;
        Ok(self.dfa.accepts(&tracks.iter().map(Vec::as_slice).collect::<Vec<_>>()))
    }
}
