//! Numbers the strings that an automaton of one track accepts, in radix order.

use super::{DEAD, Dfa, State};
use crate::{Int, Result, context};

/// An automaton of one track, with the number of accepted strings of each length from each state.
#[derive(Clone, Debug)]
pub(crate) struct Ranking {
    dfa: Dfa,
    /// The states of each layer, and each state's index among those of its layer.
    layers: Vec<Vec<State>>,
    index: Vec<usize>,
    /// `counts[length]` has an entry for each state of the layer that is `length` digits before layer 0.
    counts: Vec<Vec<Int>>,
    bytes: u64,
    /// The length of the longest accepted string in whole blocks, if there is one.
    longest: Option<usize>,
}

impl Ranking {
    pub fn new(dfa: Dfa) -> Self {
        debug_assert_eq!(dfa.tracks.len(), 1);
        let (mut layers, mut index) = (vec![Vec::new(); dfa.layers()], vec![0; dfa.size()]);
        for state in dfa.states() {
            index[state as usize] = layers[dfa.layer(state)].len();
            layers[dfa.layer(state)].push(state);
        }
        let counts =
            vec![layers[0].iter().map(|&state| Int::from(u8::from(dfa.is_accepting(state)))).collect()];
        Self { longest: longest_path(&dfa), dfa, layers, index, counts, bytes: 0 }
    }

    /// The number of accepted strings of `length` digits from `state`, which must be of the right layer.
    fn count(&self, state: State, length: usize) -> &Int {
        static NONE: Int = Int::ZERO;
        if state == DEAD { &NONE } else { &self.counts[length][self.index[state as usize]] }
    }

    /// Makes the counts known up to `length`.
    fn extend(&mut self, length: usize) -> Result<()> {
        while self.counts.len() <= length {
            let shorter = self.counts.len() - 1;
            let states = &self.layers[self.layers.len() - 1 - shorter % self.layers.len()];
            let total =
                |state| self.dfa.edges(state).fold(Int::ZERO, |sum, (_, to)| sum + self.count(to, shorter));
            let row: Vec<Int> = states.iter().copied().map(total).collect();
            self.bytes += row.iter().map(|count| 64 + (count.log10().max(0.0) * 0.42) as u64).sum::<u64>();
            self.counts.push(row);
            context::check()?;
            context::check_memory(self.bytes, "the counts of an automaton's paths")?;
            if shorter % 1024 == 1023 {
                context::report(shorter as u64, None, "digits");
            }
        }
        Ok(())
    }

    /// The path of the string that has `rank` others before it: each digit, most significant first, with the state
    /// that reads it. `None` if there are too few strings.
    pub fn select(&mut self, rank: &Int) -> Result<Option<Vec<(State, u8)>>> {
        let mut length = 0;
        while self.count(self.dfa.start(), length) <= rank {
            if self.longest.is_some_and(|longest| length >= longest) {
                return Ok(None);
            }
            length += self.layers.len();
            self.extend(length)?;
        }
        let (mut state, mut rank, mut path) = (self.dfa.start(), rank.clone(), Vec::with_capacity(length));
        for left in (0..length).rev() {
            for (digit, target) in self.dfa.edges(state) {
                if &rank < self.count(target, left) {
                    path.push((state, digit));
                    state = target;
                    break;
                }
                rank -= self.count(target, left);
            }
        }
        Ok(Some(path))
    }

    /// Moves a path from [`Self::select`] on to the next string of its length, and returns the index of the first
    /// digit that changed. `None` if it was the last.
    pub fn advance(&self, path: &mut [(State, u8)]) -> Option<usize> {
        let length = path.len();
        let first_edge = |state, from: usize, index: usize| {
            let is_viable = |target| !self.count(target, length - 1 - index).is_zero();
            self.dfa.edges(state).find(|&(digit, target)| usize::from(digit) >= from && is_viable(target))
        };
        let (changed, (digit, mut state)) = (0..length).rev().find_map(|index| {
            let (state, digit) = path[index];
            Some((index, first_edge(state, usize::from(digit) + 1, index)?))
        })?;
        path[changed].1 = digit;
        for (index, entry) in path.iter_mut().enumerate().skip(changed + 1) {
            let (digit, target) = first_edge(state, 0, index)?;
            *entry = (state, digit);
            state = target;
        }
        Some(changed)
    }
}

/// The most digits on a path from the start that does not begin with a block of zeros, if no such path has a cycle.
fn longest_path(dfa: &Dfa) -> Option<usize> {
    let zeros: Vec<State> = std::iter::successors(Some(dfa.start()), |&state| Some(dfa.step(state, 0)))
        .take(dfa.layers())
        .collect();
    // Any other way into the start's cycle of zeros closes a cycle that reads more than zeros.
    let enters = |state| {
        dfa.edges(state)
            .any(|(digit, target)| zeros.contains(&target) && (digit != 0 || !zeros.contains(&state)))
    };
    if dfa.states().any(enters) {
        return None;
    }
    // Leaving out the last edge of that cycle allows the states to be sorted topologically.
    let last_zero = zeros[zeros.len() - 1];
    let edges = |state| dfa.edges(state).filter(move |&(digit, _)| (state, digit) != (last_zero, 0));
    let mut waiting = vec![0usize; dfa.size()];
    dfa.states().flat_map(edges).for_each(|(_, target)| waiting[target as usize] += 1);
    let mut ready: Vec<State> = dfa.states().filter(|&state| waiting[state as usize] == 0).collect();
    let (mut depth, mut sorted) = (vec![0usize; dfa.size()], 1);
    while let Some(state) = ready.pop() {
        sorted += 1;
        for (_, target) in edges(state) {
            depth[target as usize] = depth[target as usize].max(depth[state as usize] + 1);
            waiting[target as usize] -= 1;
            ready.extend((waiting[target as usize] == 0).then_some(target));
        }
    }
    let longest = depth.into_iter().max().unwrap_or(0).next_multiple_of(dfa.layers());
    (sorted == dfa.size()).then_some(longest)
}
