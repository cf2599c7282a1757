//! A combination of numbers of paths, as a function of some tracks, and its automata if it has few values.
//!
//! The numbers of paths to each state are a vector, on which each digit acts as a matrix: a linear representation. Two vectors
//! lead to the same values if they agree on a basis of the functionals that the remaining digits give (Schützenberger).

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};

use super::{Alphabet, DEAD, Dfa, State, Track};
use crate::{Error, Int, Result, context};

/// A function with more values than this is taken to have no bound.
const MOST_VALUES: usize = 257;
const MOST_STATES: usize = 1 << 17;

/// How a count is brought into a finite range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reduction {
    Modulo(u32),
    AtMost(u32),
}

impl Reduction {
    fn of(self, count: Int) -> Int {
        match self {
            Self::Modulo(modulus) => count.floor_mod_u64(modulus.into()).into(),
            Self::AtMost(most) => count.min(most.into()),
        }
    }
}

/// The targets of a state on one digit, each with its number of paths.
type Edges = Vec<(usize, Int)>;

pub(crate) struct Weighted {
    alphabet: Alphabet,
    tracks: Vec<Track>,
    /// By layer, state and digit. Each layer numbers its own states.
    edges: Vec<Vec<Vec<Edges>>>,
    /// The paths and the final weight of each state of layer 0.
    start: Vec<Int>,
    ends: Vec<Int>,
}

fn dot(x: &[Int], y: &[Int]) -> Int {
    x.iter().zip(y).filter(|(x, y)| !x.is_zero() && !y.is_zero()).map(|(x, y)| x * y).sum()
}

impl Weighted {
    /// The sum of each coefficient times the number of ways to fill in the other tracks of its automaton. Each automaton has
    /// all of `tracks`, of which there is at least one.
    pub fn new(alphabet: Alphabet, tracks: Vec<Track>, parts: &[(Int, &Dfa)]) -> Result<Self> {
        let layers = alphabet.period * tracks.len();
        let mut states: Vec<IndexSet<(usize, State)>> = vec![IndexSet::new(); layers];
        states[0]
            .extend(parts.iter().map(|(_, dfa)| dfa.start()).enumerate().filter(|&(_, start)| start != DEAD));
        let (starts, mut edges) = (states[0].len(), vec![Vec::new(); layers]);
        while let Some(layer) = (0..layers).find(|&layer| edges[layer].len() < states[layer].len()) {
            context::check()?;
            context::check_memory(16 * (states[layer].len() as u64).pow(2), "a comparison of counts")?;
            let (part, state) = states[layer][edges[layer].len()];
            let row = (0..=alphabet.max_digit).map(|digit| {
                let targets = paths(parts[part].1, state, &tracks, layer % tracks.len(), digit).into_iter();
                targets
                    .map(|(target, count)| {
                        (states[(layer + 1) % layers].insert_full((part, target)).0, count)
                    })
                    .collect()
            });
            let row = row.collect();
            edges[layer].push(row);
        }
        let end =
            |&(part, state): &(usize, State)| &parts[part].0 * i64::from(parts[part].1.is_accepting(state));
        let start = (0..states[0].len()).map(|state| u8::from(state < starts).into()).collect();
        Ok(Self { alphabet, tracks, edges, start, ends: states[0].iter().map(end).collect() })
    }

    fn step(&self, counts: &[Int], layer: usize, digit: u8, reduction: Option<Reduction>) -> Vec<Int> {
        let mut next = vec![Int::ZERO; self.edges[(layer + 1) % self.edges.len()].len()];
        for (count, row) in counts.iter().zip(&self.edges[layer]).filter(|(count, _)| !count.is_zero()) {
            row[usize::from(digit)].iter().for_each(|(target, ways)| next[*target] += count * ways);
        }
        next.into_iter()
            .map(|count| reduction.map_or(count.clone(), |reduction| reduction.of(count)))
            .collect()
    }

    /// The paths after any number of leading zeros, since the tracks that are counted may be the longer ones.
    fn after_zeros(&self, cap: Option<Reduction>) -> Result<Vec<Int>> {
        let (mut counts, mut blocks) = (self.start.clone(), 0);
        while cap.is_some() || blocks <= counts.len() {
            context::check()?;
            let longer =
                (0..self.edges.len()).fold(counts.clone(), |counts, layer| self.step(&counts, layer, 0, cap));
            if longer == counts {
                return Ok(counts);
            }
            (counts, blocks) = (longer, blocks + 1);
        }
        Err(Error::domain("this sum can have infinitely many terms")
            .with_hint("such a sum can only be compared with a small constant"))
    }

    /// For each layer, a basis of the functionals that give the value after some more digits.
    fn functionals(&self) -> Result<Vec<Vec<Vec<Int>>>> {
        let mut bases: Vec<Vec<(usize, Vec<Int>)>> = vec![Vec::new(); self.edges.len()];
        let mut waiting = std::collections::VecDeque::from([(0, self.ends.clone())]);
        while let Some((layer, own)) = waiting.pop_front() {
            context::check()?;
            let mut rest = own.clone();
            for (pivot, known) in &bases[layer] {
                if !rest[*pivot].is_zero() {
                    let factor = rest[*pivot].clone();
                    rest = rest.iter().zip(known).map(|(x, y)| x * &known[*pivot] - y * &factor).collect();
                    let common = rest
                        .iter()
                        .fold(Int::ZERO, |common, x| if common == 1 { common } else { common.gcd(x) });
                    rest.iter_mut().filter(|_| common > 1).for_each(|x| *x = x.floor_div(&common));
                }
            }
            let Some(pivot) = rest.iter().position(|x| !x.is_zero()) else { continue };
            bases[layer].push((pivot, rest));
            let before = layer.checked_sub(1).unwrap_or(self.edges.len() - 1);
            for digit in 0..self.alphabet.radix() {
                let value =
                    |row: &Vec<Edges>| row[digit].iter().map(|(target, ways)| &own[*target] * ways).sum();
                waiting.push_back((before, self.edges[before].iter().map(value).collect()));
            }
        }
        Ok(bases
            .into_iter()
            .map(|basis| basis.into_iter().map(|(_, functional)| functional).collect())
            .collect())
    }

    /// Each value with the automaton of where it is taken, or `None` if there are too many. For [`Reduction::AtMost`], no
    /// coefficient may be negative.
    pub fn cases(&self, reduction: Option<Reduction>) -> Result<Option<Vec<(Dfa, Int)>>> {
        let functionals = reduction.is_none().then(|| self.functionals()).transpose()?;
        let key = |layer: usize, counts: &[Int]| match &functionals {
            Some(all) => (layer, all[layer].iter().map(|functional| dot(functional, counts)).collect()),
            None => (layer, counts.to_vec()),
        };
        let start =
            self.after_zeros(reduction.filter(|reduction| matches!(reduction, Reduction::AtMost(_))))?;
        let mut states = IndexMap::from([(key(0, &start), start)]);
        let (mut rows, mut values) = (Vec::new(), IndexSet::new());
        while let Some((&(layer, _), counts)) = states.get_index_mut(rows.len()) {
            let (counts, onward) = (std::mem::take(counts), (layer + 1) % self.edges.len());
            let value = (layer == 0).then(|| dot(&counts, &self.ends));
            let value = value.map(|value| {
                values.insert_full(reduction.map_or(value.clone(), |reduction| reduction.of(value))).0
            });
            let targets = (0..=self.alphabet.max_digit).map(|digit| {
                let next = self.step(&counts, layer, digit, reduction);
                let entry = states.entry(key(onward, &next));
                let index = entry.index();
                entry.or_insert(next);
                index
            });
            rows.push((value, targets.collect::<Vec<_>>()));
            context::check().and(context::check_memory(
                64 * (states.len() * counts.len()) as u64,
                "a comparison of counts",
            ))?;
            if values.len() > MOST_VALUES || states.len() > MOST_STATES {
                return Ok(None);
            }
        }
        let case = |(number, value)| {
            let step = |state: usize, _, digit: u8| Some(rows[state].1[usize::from(digit)]);
            Ok((
                Dfa::explore(self.alphabet, self.tracks.clone(), 0, step, |state| {
                    rows[state].0 == Some(number)
                })?,
                value,
            ))
        };
        values.into_iter().enumerate().map(case).collect::<Result<_>>().map(Some)
    }
}

/// The paths from `state` that have `digit` on the track `visible[turn]`. They stop before the next of those tracks, or at
/// the end of the place.
fn paths(dfa: &Dfa, state: State, visible: &[Track], turn: usize, digit: u8) -> BTreeMap<State, Int> {
    let tracks = dfa.tracks[dfa.layer(state) % dfa.tracks.len()..].iter();
    let read = |reached: BTreeMap<State, Int>, track: &Track| {
        let mut next = BTreeMap::<State, Int>::new();
        for (state, count) in reached {
            let edges = dfa.edges(state).filter(|&(own, _)| *track != visible[turn] || own == digit);
            edges.for_each(|(_, target)| *next.entry(target).or_default() += &count);
        }
        next
    };
    tracks.take_while(|&track| Some(track) != visible.get(turn + 1)).fold([(state, 1.into())].into(), read)
}
