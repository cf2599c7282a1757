//! Relations that are defined by the digits of their arguments.

use std::sync::Arc;

use super::alphabet;
use super::constraint::MAX_VARIABLES;
use crate::automata::{DEAD, Dfa, Reduction, State, Track};
use crate::numeration::DigitSystem;
use crate::{Int, Result};

/// A count that grows with the length of a number, and so is the value of no automaton.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Statistic {
    /// The sum of the digits.
    DigitSum,
    /// The number of digits.
    Length,
    /// The number of zeros after the last nonzero digit. It is 0 for the number 0.
    TrailingZeros,
    /// The number of ways to write the number as a sum of distinct weights of Zeckendorf's numeration.
    Representations,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum BitOperation {
    And,
    Or,
    Xor,
}

/// A relation between some numbers x, y, z, ….
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pattern {
    /// x is this number.
    Constant(Int),
    /// y is the weight of the lowest nonzero digit of x, or both are 0.
    LeastTerm,
    /// y is the weight of the highest nonzero digit of x, or both are 0.
    TopTerm,
    /// y is a weight, and the digit of x in its place is at least this.
    Reaches(u8),
    /// y has one nonzero digit, and the digit of x in that place is no less.
    Part,
    /// All nonzero digits of x are in places of this parity.
    Alternate {
        odd: bool,
    },
    /// The reduced statistic of x has this value. It is not [`Statistic::Representations`].
    Statistic(Statistic, Reduction, u32),
    /// z is this function of x and y.
    Bitwise(BitOperation),
    /// y has the digits of x and then one more, which is 0 unless it `is_any`.
    Shift {
        is_any: bool,
    },
    /// x has at least this many digits more than y. The number is positive.
    Longer(u16),
    Automaton(Arc<Dfa>),
}

impl Pattern {
    /// An automaton that is right on valid digits. It may accept others as well.
    pub fn automaton(&self, arguments: &[Track], numeration: &DigitSystem) -> Result<Dfa> {
        let constant = if let Self::Constant(value) = self { numeration.encode(value)? } else { Vec::new() };
        let first = match self {
            Self::Automaton(dfa) if arguments.is_sorted_by(|x, y| x < y) => {
                return Ok(dfa.renamed(arguments.to_vec()));
            }
            Self::Automaton(dfa) => dfa.start() as usize,
            _ => 0,
        };
        let mut tracks = arguments.to_vec();
        tracks.sort_unstable();
        tracks.dedup();
        let order = tracks.clone();
        // The digits of a place are gathered until its last track is read.
        let step = |(state, mut digits): (usize, [u8; MAX_VARIABLES]), layer: usize, digit| {
            let turn = layer % order.len();
            for (slot, &argument) in digits.iter_mut().zip(arguments) {
                *slot = if argument == order[turn] { digit } else { *slot };
            }
            if turn + 1 < order.len() {
                return Some((state, digits));
            }
            Some((self.step(state, &digits, &constant)?, [0; MAX_VARIABLES]))
        };
        Dfa::explore(alphabet(numeration), tracks, (first, [0; MAX_VARIABLES]), step, |(state, _)| {
            self.accepts(state, &constant)
        })
    }

    /// Reads one place. The first state is 0, or the start of an automaton.
    fn step(&self, state: usize, digits: &[u8; MAX_VARIABLES], constant: &[u8]) -> Option<usize> {
        let [x, y, z, ..] = *digits;
        match self {
            // The state is the number of digits that have been matched.
            Self::Constant(_) if state == 0 && x == 0 => Some(0),
            Self::Constant(_) => (constant.iter().rev().nth(state) == Some(&x)).then_some(state + 1),
            // The states are: only zeros, x has begun, y has had its digit.
            Self::LeastTerm => match (state, x, y) {
                (_, 0, 0) => Some(state),
                (0 | 1, _, 0) => Some(1),
                (0 | 1, 1.., 1) => Some(2),
                _ => None,
            },
            // In these two, the state tells whether y has had its digit.
            Self::TopTerm => (y == u8::from(state == 0 && x > 0)).then_some(state | usize::from(y)),
            Self::Part | Self::Reaches(_) if y == 0 => Some(state),
            Self::Reaches(digit) => (state == 0 && y == 1 && x >= *digit).then_some(1),
            Self::Part => (state == 0 && y <= x).then_some(1),
            // The states are: only zeros, and an even or an odd number of places since a nonzero digit.
            Self::Alternate { .. } if x == 0 => Some([0, 2, 1][state]),
            Self::Alternate { .. } => (state != 1).then_some(1),
            // The state is 0 during the leading zeros, and then one more than the reduced count.
            Self::Statistic(..) if state == 0 && x == 0 => Some(0),
            Self::Statistic(statistic, reduction, _) => {
                let count = state.saturating_sub(1);
                let count = match statistic {
                    Statistic::DigitSum => count + usize::from(x),
                    Statistic::TrailingZeros if x > 0 => 0,
                    Statistic::Length | Statistic::TrailingZeros => count + 1,
                    Statistic::Representations => return None,
                };
                Some(match *reduction {
                    Reduction::Modulo(modulus) => 1 + count % modulus as usize,
                    Reduction::AtMost(most) => 1 + count.min(most as usize),
                })
            }
            Self::Bitwise(BitOperation::And) => (z == x & y).then_some(0),
            Self::Bitwise(BitOperation::Or) => (z == x | y).then_some(0),
            Self::Bitwise(BitOperation::Xor) => (z == x ^ y).then_some(0),
            // The state is the last digit of y.
            Self::Shift { .. } => (usize::from(x) == state).then_some(y.into()),
            // The state is the number of digits by which x is longer so far.
            Self::Longer(least) if state == usize::from(*least) => Some(state),
            Self::Longer(_) => (y == 0).then_some(state + usize::from(state > 0 || x > 0)),
            Self::Automaton(dfa) => {
                let next = digits[..dfa.tracks().len()]
                    .iter()
                    .fold(state as State, |state, &digit| dfa.step(state, digit));
                (next != DEAD).then_some(next as usize)
            }
        }
    }

    fn accepts(&self, state: usize, constant: &[u8]) -> bool {
        match *self {
            Self::Constant(_) => state == constant.len(),
            Self::LeastTerm => state != 1,
            Self::TopTerm | Self::Bitwise(_) => true,
            Self::Part | Self::Reaches(_) => state == 1,
            Self::Alternate { odd } => state == 0 || state == 1 + usize::from(odd),
            Self::Statistic(_, _, value) => state.saturating_sub(1) == value as usize,
            Self::Shift { is_any } => is_any || state == 0,
            Self::Longer(least) => state == usize::from(least),
            Self::Automaton(ref dfa) => dfa.is_accepting(state as State),
        }
    }
}
