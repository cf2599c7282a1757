//! Deterministic finite automata that read several strings of digits side by side.
//!
//! Each string is a *track*. An automaton reads one digit at a time: the most significant digit of each track in
//! turn, then the next digit of each, and so on. So a state has only as many transitions as there are digits, however
//! many tracks there are, and minimisation shares the common parts of the steps as a decision diagram would.
//!
//! The tracks are padded with leading zeros to one length, which is a multiple of the *period*. A *block* is one period
//! of digits on every track. Each state belongs to one *layer*, the number of digits that have been read in the current
//! block, and only states of layer 0 accept. Every automaton here ignores leading blocks of zeros.

mod build;
mod count;
mod least;
mod list;
mod minimize;
mod product;
mod project;
mod ranking;
#[cfg(test)]
mod tests;
mod weighted;

pub(crate) use ranking::Ranking;
pub(crate) use weighted::{Reduction, Weighted};

/// The name of a track. An automaton reads its tracks in increasing order.
pub(crate) type Track = u32;

/// The index of a state.
pub(crate) type State = u32;

/// The state that accepts nothing. It belongs to no layer.
pub(crate) const DEAD: State = 0;

/// What all the automata of one computation have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Alphabet {
    /// The largest digit.
    pub max_digit: u8,
    /// The lengths of the tracks are multiples of this.
    pub period: usize,
}

impl Alphabet {
    fn radix(self) -> usize {
        usize::from(self.max_digit) + 1
    }
}

/// A minimal automaton. Its states are numbered breadth first, so two are equal if their languages are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Dfa {
    alphabet: Alphabet,
    tracks: Vec<Track>,
    /// A row for each state, with a target for each digit.
    next: Vec<State>,
    layer: Vec<u32>,
    accepting: Vec<bool>,
}

impl Dfa {
    /// The automaton with no tracks that accepts if `value` is true.
    pub fn constant(alphabet: Alphabet, value: bool) -> Self {
        let mut dfa = Self::empty(alphabet, Vec::new());
        if value {
            dfa.push_state(0, true);
        }
        dfa
    }

    fn empty(alphabet: Alphabet, tracks: Vec<Track>) -> Self {
        Self { alphabet, tracks, next: vec![DEAD; alphabet.radix()], layer: vec![0], accepting: vec![false] }
    }

    /// The same automaton on other tracks, which must be as many and in increasing order.
    pub fn renamed(&self, tracks: Vec<Track>) -> Self {
        debug_assert!(tracks.len() == self.tracks.len() && tracks.is_sorted());
        Self { tracks, ..self.clone() }
    }

    pub fn tracks(&self) -> &[Track] {
        &self.tracks
    }

    /// The number of states in all layers, with the dead one.
    pub fn size(&self) -> usize {
        self.layer.len()
    }

    /// The memory that the tables take.
    pub fn bytes(&self) -> u64 {
        4 * self.next.len() as u64 + 5 * self.size() as u64
    }

    /// Whether nothing is accepted.
    pub fn is_empty(&self) -> bool {
        self.size() == 1
    }

    pub fn start(&self) -> State {
        State::from(!self.is_empty())
    }

    pub fn is_accepting(&self, state: State) -> bool {
        self.accepting[state as usize]
    }

    pub fn layer(&self, state: State) -> usize {
        self.layer[state as usize] as usize
    }

    /// The targets of `state`, by digit.
    pub fn row(&self, state: State) -> &[State] {
        let radix = self.alphabet.radix();
        &self.next[state as usize * radix..][..radix]
    }

    pub fn step(&self, state: State, digit: u8) -> State {
        self.next[state as usize * self.alphabet.radix() + usize::from(digit)]
    }

    /// The digits that lead from `state` to a live state, with their targets.
    pub fn edges(&self, state: State) -> impl Iterator<Item = (u8, State)> {
        (0..=u8::MAX).zip(self.row(state).iter().copied()).filter(|&(_, target)| target != DEAD)
    }

    /// All states but the dead one.
    pub fn states(&self) -> impl Iterator<Item = State> + use<> {
        (1..).take(self.size() - 1)
    }

    /// The number of digits in a block.
    fn layers(&self) -> usize {
        self.alphabet.period * self.tracks.len()
    }

    pub fn ignores_leading_zeros(&self) -> bool {
        (0..self.layers()).fold(self.start(), |state, _| self.step(state, 0)) == self.start()
    }

    /// Whether the tracks are accepted. Each has its least significant digit first, and is padded as needed.
    pub fn accepts(&self, tracks: &[&[u8]]) -> bool {
        let longest = tracks.iter().map(|digits| digits.len()).max().unwrap_or(0);
        let places = (0..longest.next_multiple_of(self.alphabet.period)).rev();
        let digits = places.flat_map(|place| tracks.iter().map(move |track| digit_at(track, place)));
        self.is_accepting(digits.fold(self.start(), |state, digit| self.step(state, digit)))
    }
}

fn digit_at(track: &[u8], place: usize) -> u8 {
    track.get(place).copied().unwrap_or(0)
}
