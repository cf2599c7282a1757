//! The automaton of a statement, in the form that is usual in print: one step reads a digit of every variable.

use indexmap::IndexSet;

use crate::automata::{DEAD, Dfa, State};
use crate::logic::Table;
use crate::numeration::DigitSystem;
use crate::{Error, Int, Result, context};

/// A minimal deterministic automaton that reads numbers side by side, most significant digit first.
///
/// Shorter numbers are padded with leading zeros, and more zeros change nothing. Digit strings that break the rules of
/// the numeration are rejected. State 0 is the start. The state that rejects everything is left out, unless it is the start.
///
/// That of a function with a few values other than 0 and 1 is a *word automaton*, whose states have those as outputs.
#[derive(Clone, Debug)]
pub struct Automaton {
    variables: Vec<String>,
    /// Its automata have the period 1, and read the digits of one place in turn.
    table: Table,
    /// A state of each of those, between two places.
    states: IndexSet<Vec<State>>,
    transition_count: Int,
}

impl Automaton {
    pub(crate) fn new(variables: Vec<String>, mut table: Table) -> Result<Self> {
        for (dfa, _) in &mut table.cases {
            *dfa = dfa.without_period()?.into();
        }
        let mut states = IndexSet::from([table.cases.iter().map(|(dfa, _)| dfa.start()).collect::<Vec<_>>()]);
        let (mut done, mut transition_count) = (0, Int::ZERO);
        while let Some(state) = states.get_index(done).filter(|_| !variables.is_empty()) {
            context::check()?;
            // The ways to read a place are counted a digit at a time.
            let mut reached = indexmap::IndexMap::from([(state.clone(), Int::from(1))]);
            for _ in &variables {
                for (inner, ways) in std::mem::take(&mut reached) {
                    edges(&table, &inner).for_each(|(_, next)| *reached.entry(next).or_default() += &ways);
                }
            }
            transition_count += reached.values().cloned().sum::<Int>();
            states.extend(reached.into_keys());
            done += 1;
        }
        Ok(Self { variables, table, states, transition_count })
    }

    /// The names of the numbers that it reads, in alphabetical order.
    pub fn variables(&self) -> &[String] {
        &self.variables
    }

    /// How those numbers are written.
    pub fn numeration(&self) -> DigitSystem {
        self.table.numeration.clone()
    }

    /// The number of states.
    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    /// The number of transitions.
    pub fn transition_count(&self) -> Int {
        self.transition_count.clone()
    }

    /// Whether it has an output other than 0 and 1.
    pub fn is_word_automaton(&self) -> bool {
        self.table.has_outputs()
    }

    /// The output of `state`. It is 0 for one that does not exist.
    pub fn output(&self, state: usize) -> Int {
        let mut cases = self.table.cases.iter().zip(self.states.get_index(state).into_iter().flatten());
        cases
            .find(|&((dfa, _), &state)| dfa.is_accepting(state))
            .map_or(Int::ZERO, |((_, value), _)| value.clone())
    }

    /// Whether the output of `state` is not 0.
    pub fn is_accepting(&self, state: usize) -> bool {
        !self.output(state).is_zero()
    }

    /// The transitions from `state`, in lexicographic order: a digit of each variable, and the next state.
    pub fn transitions(&self, state: usize) -> impl Iterator<Item = (Vec<u8>, usize)> {
        let start = self.states.get_index(state).filter(|_| !self.variables.is_empty());
        let mut waiting: Vec<(Vec<u8>, Vec<State>)> =
            start.map(|state| (Vec::new(), state.clone())).into_iter().collect();
        std::iter::from_fn(move || {
            loop {
                let (digits, state) = waiting.pop()?;
                if digits.len() == self.variables.len() {
                    return Some((digits, self.states.get_index_of(&state)?));
                }
                let first = waiting.len();
                waiting.extend(
                    edges(&self.table, &state).map(|(digit, next)| ([&digits[..], &[digit]].concat(), next)),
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
        let table = self.table_for(values.len())?;
        values.iter().try_for_each(|value| value.require_non_negative("a value"))?;
        Ok(!table.at(values)?.is_zero())
    }

    /// The table, or an error unless it reads `count` numbers.
    pub(super) fn table_for(&self, count: usize) -> Result<&Table> {
        let other =
            || Error::domain(format!("the automaton reads {} numbers, not {count}", self.variables.len()));
        (count == self.variables.len()).then_some(&self.table).ok_or_else(other)
    }
}

/// The digits on which some automaton of `table` goes on from its state, with the next states.
fn edges(table: &Table, states: &[State]) -> impl Iterator<Item = (u8, Vec<State>)> {
    let next = move |digit| {
        table
            .cases
            .iter()
            .zip(states)
            .map(|((dfa, _), &state)| Dfa::step(dfa, state, digit))
            .collect::<Vec<_>>()
    };
    (0..=table.numeration.max_digit())
        .map(move |digit| (digit, next(digit)))
        .filter(|(_, next)| next.iter().any(|&state| state != DEAD))
}
