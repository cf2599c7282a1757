//! Lists the ways to complete the digits of some tracks.

use super::{Dfa, State, digit_at};
use crate::{Result, context};

impl Dfa {
    /// The digits of the other tracks in each accepted string that has the `given` ones, least significant first. `None` if
    /// there are over `most`. There must be finitely many.
    ///
    /// Takes O(length · states) time to find the states that lie on such a string, and then O(length) for each.
    pub fn completions(&self, given: &[Option<&[u8]>], most: usize) -> Result<Option<Vec<Vec<Vec<u8>>>>> {
        let (tracks, period) = (self.tracks.len(), self.alphabet.period);
        let longest =
            given.iter().flatten().map(|digits| digits.len()).max().unwrap_or(0).next_multiple_of(period);
        // While the given digits are zeros, a state that came twice on the way would allow infinitely many strings.
        let mut early = vec![self.start()];
        let leading = loop {
            let count = early.len();
            early = (0..self.layers())
                .fold(early, |states, layer| self.successors(&states, given[layer % tracks].map(|_| 0)));
            if early.len() <= count {
                break count;
            }
        };
        let steps = (longest + leading * period) * tracks;
        let digit =
            |step: usize| given[step % tracks].map(|digits| digit_at(digits, (steps - 1 - step) / tracks));
        let (mut sets, mut bytes) = (vec![vec![self.start()]], 0);
        for step in 0..steps {
            bytes += 40 + 4 * sets[step].len() as u64;
            if step % 1024 == 0 {
                context::check().and_then(|()| context::check_memory(bytes, "the states on the way"))?;
            }
            sets.push(self.successors(&sets[step], digit(step)));
        }
        sets[steps].retain(|&state| self.is_accepting(state));
        for step in (0..steps).rev() {
            let (own, later) = sets.split_at_mut(step + 1);
            own[step].retain(|&state| {
                self.moves(state, digit(step)).any(|(_, next)| later[0].binary_search(&next).is_ok())
            });
        }
        let (mut all, mut path) = (Vec::new(), vec![0; steps]);
        let mut waiting: Vec<_> = sets[0].iter().map(|&start| (0, 0, start)).collect();
        while let Some((step, last, state)) = waiting.pop() {
            path[..step].last_mut().into_iter().for_each(|own| *own = last);
            if step < steps {
                let onward = self
                    .moves(state, digit(step))
                    .filter(|(_, next)| sets[step + 1].binary_search(next).is_ok());
                waiting.extend(onward.map(|(own, next)| (step + 1, own, next)));
            } else if all.len() == most {
                return Ok(None);
            } else {
                context::check()?;
                let free = (0..tracks).filter(|&track| given[track].is_none());
                all.push(
                    free.map(|track| path.iter().skip(track).step_by(tracks).rev().copied().collect())
                        .collect(),
                );
            }
        }
        Ok(Some(all))
    }

    /// The edges of `state` that read `digit`, or all if none is given.
    fn moves(&self, state: State, digit: Option<u8>) -> impl Iterator<Item = (u8, State)> {
        self.edges(state).filter(move |&(own, _)| digit.is_none_or(|digit| digit == own))
    }

    fn successors(&self, states: &[State], digit: Option<u8>) -> Vec<State> {
        let mut next: Vec<_> =
            states.iter().flat_map(|&state| self.moves(state, digit)).map(|(_, next)| next).collect();
        next.sort_unstable();
        next.dedup();
        next
    }
}
