//! Functions that are given by automata.

use std::sync::Arc;

use super::pattern::Pattern;
use super::{Builder, Compiler, Formula, Linear, Members, Relation, Var, alphabet};
use crate::automata::Dfa;
use crate::numeration::DigitSystem;
use crate::{Int, Result};

/// A function with few values, as the automaton of each.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub numeration: DigitSystem,
    pub arity: usize,
    /// No two accept the same arguments.
    pub cases: Vec<(Arc<Dfa>, Int)>,
}

impl Table {
    /// The fixed point that starts with `first`, whose letters have these `values`. A digit leads to that letter of an image.
    pub fn of_morphism(
        numeration: DigitSystem,
        images: &[Vec<usize>],
        first: usize,
        values: &[Int],
    ) -> Result<Self> {
        let distinct: std::collections::BTreeSet<&Int> = values.iter().collect();
        let case = |value: &Int| {
            let step = |letter: usize, _, digit: u8| images[letter].get(usize::from(digit)).copied();
            let dfa =
                Dfa::explore(alphabet(&numeration), vec![0], first, step, |letter| values[letter] == *value)?;
            Ok((Arc::new(dfa), value.clone()))
        };
        Ok(Self { cases: distinct.into_iter().map(case).collect::<Result<_>>()?, numeration, arity: 1 })
    }

    /// Whether it has a value other than 0 and 1.
    pub fn has_outputs(&self) -> bool {
        self.cases.iter().any(|(_, value)| *value != 0 && *value != 1)
    }

    /// The automaton of the value 1, if the only other case is that of 0.
    pub fn as_relation(&self) -> Option<&Arc<Dfa>> {
        let [(accepted, one), (_, zero)] = &self.cases[..] else { return None };
        (*one == 1 && zero.is_zero()).then_some(accepted)
    }

    /// The value at these natural numbers. It is 0 where no automaton accepts.
    pub fn at(&self, arguments: &[Int]) -> Result<Int> {
        let tracks = self.numeration.encode_each(arguments)?;
        let tracks: Vec<&[u8]> = tracks.iter().map(Vec::as_slice).collect();
        Ok(self
            .cases
            .iter()
            .find(|(dfa, _)| dfa.accepts(&tracks))
            .map_or(Int::ZERO, |(_, value)| value.clone()))
    }
}

impl Builder {
    /// The value of a `table` that has a case for all arguments.
    pub fn look_up(&mut self, table: &Table, arguments: &[Linear]) -> Result<Linear> {
        self.require(&table.numeration)?;
        let names = arguments.iter().map(|argument| self.name(argument)).collect::<Result<_>>()?;
        let taken = table.cases.iter().filter(|(dfa, _)| !dfa.is_empty());
        self.by_cases(
            names,
            taken.map(|(dfa, value)| (Pattern::Automaton(dfa.clone()), value.clone())).collect(),
        )
    }

    /// Whether `dfa` accepts the `arguments`.
    pub fn accepted(&mut self, dfa: &Arc<Dfa>, arguments: &[Linear]) -> Result<Formula> {
        self.matches(Pattern::Automaton(dfa.clone()), &arguments.iter().collect::<Vec<_>>())
    }

    /// The one last number with which `graph` accepts the `arguments`. It is at `most` that.
    pub fn image(&mut self, graph: &Arc<Dfa>, most: Option<Int>, arguments: &[Linear]) -> Result<Linear> {
        self.function(Pattern::Automaton(graph.clone()), most, &arguments.iter().collect::<Vec<_>>())
    }

    /// Whether `graph` accepts just one last number with any arguments that are at least `from`.
    pub fn is_function(&mut self, compiler: &mut Compiler, graph: &Arc<Dfa>, from: i64) -> Result<bool> {
        let tracks: Vec<Var> = (0..=graph.tracks().len()).map(|_| self.variable()).collect();
        let mut all: Vec<Linear> = tracks.iter().map(|&track| Linear::variable(track)).collect();
        let (other, arity) = (all.pop().unwrap_or_default(), all.len() - 1);
        let first = self.accepted(graph, &all)?;
        let two = [
            first,
            self.less(&all[arity], &other)?,
            self.accepted(graph, &[&all[..arity], &[other]].concat())?,
        ];
        let mut none =
            all[..arity].iter().map(|x| self.at_most(&from.into(), x)).collect::<Result<Vec<_>>>()?;
        none.push(!self.exists(&tracks[arity..=arity], first));
        let [two, none] = [self.and(two), self.and(none)];
        Ok(compiler.is_never(self, none)? && compiler.is_never(self, two)?)
    }
}

impl Relation {
    /// The numbers on the last track, if they are fewer than `count`.
    pub fn last_values(&self, count: usize) -> Result<Option<Vec<Int>>> {
        let others = &self.dfa.tracks()[..self.dfa.tracks().len() - 1];
        let last = Self { dfa: self.dfa.project(others)?.into(), numeration: self.numeration.clone() };
        Ok(Some(Members::new(last).list(&Int::ZERO, count)?).filter(|values| values.len() < count))
    }
}
