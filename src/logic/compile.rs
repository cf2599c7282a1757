//! Turns formulas into automata.
//!
//! The tracks are read in turn, one digit at a time, so a state has as many transitions as there are digits, however many variables
//! there are. Auxiliary variables are substituted one at a time, and each result is minimised. Quantifiers move inward, to the
//! conjuncts that have their variable. One over t in f(i + t) is taken over i + t, which saves most of the subsets.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::builder::Node;
use super::constraint::Constraint;
use super::{Builder, Formula, Linear, Var, alphabet};
use crate::automata::Dfa;
use crate::numeration::DigitSystem;
use crate::{Error, Int, Result, context};

/// The deepest nesting of formulas. It bounds the stack.
const MAX_DEPTH: usize = 400;

/// A set of tuples, or its complement. Its automaton accepts only valid digit strings.
///
/// A complement is not built until it is needed: most are intersected with something, and are far larger on their own.
#[derive(Clone, Debug)]
struct Solutions {
    dfa: Arc<Dfa>,
    negated: bool,
}

impl Solutions {
    fn of(dfa: Dfa) -> Self {
        Self { dfa: Arc::new(dfa), negated: false }
    }

    fn is_plainly_empty(&self) -> bool {
        self.dfa.is_empty() && !self.negated
    }
}

/// Compiles the formulas of one [`Builder`], and remembers the automata of their parts.
#[derive(Debug)]
pub(crate) struct Compiler {
    numeration: DigitSystem,
    nodes: FxHashMap<usize, Solutions>,
    constraints: FxHashMap<Constraint, Dfa>,
    /// The memory that the two maps take.
    bytes: u64,
}

/// The solutions of a formula, as a minimal automaton with a track for each variable.
#[derive(Clone, Debug)]
pub(crate) struct Relation {
    pub dfa: Arc<Dfa>,
    pub numeration: DigitSystem,
}

impl Compiler {
    /// This settles the builder's numeration.
    pub fn new(builder: &mut Builder) -> Self {
        Self {
            numeration: builder.numeration(),
            nodes: FxHashMap::default(),
            constraints: FxHashMap::default(),
            bytes: 0,
        }
    }

    /// The relation between the free variables of `formula` and any further `variables`.
    pub fn relation(&mut self, builder: &Builder, formula: Formula, variables: &[Var]) -> Result<Relation> {
        let solutions = self.compile(builder, formula, 0)?;
        let dfa = self.positive(solutions)?;
        let tracks = [variables, builder.free_variables(formula)].concat();
        debug_assert!(dfa.tracks().iter().all(|track| tracks.contains(track)));
        let dfa = self.widened(dfa, &tracks)?;
        Ok(Relation { dfa, numeration: self.numeration.clone() })
    }

    /// Whether `formula` has no solution.
    pub fn is_never(&mut self, builder: &Builder, formula: Formula) -> Result<bool> {
        let solutions = self.compile(builder, formula, 0)?;
        Ok(self.positive(solutions)?.is_empty())
    }

    /// The values of `variables` in a solution of `formula` whose largest value is the least possible.
    /// Of those, it is the first in lexicographic order.
    pub fn least_solution(
        &mut self,
        builder: &mut Builder,
        formula: Formula,
        variables: &[Var],
    ) -> Result<Option<Vec<Int>>> {
        let mut solutions = self.compile(builder, formula, 0)?;
        if self.positive(solutions.clone())?.is_empty() {
            return Ok(None);
        }
        let mut order = variables.to_vec();
        if variables.len() > 1 {
            let largest = builder.variable();
            for &variable in variables {
                let bound = builder.at_most(&Linear::variable(variable), &Linear::variable(largest))?;
                solutions = self.with(builder, solutions, bound)?;
            }
            order.insert(0, largest);
        }
        let mut values = Vec::new();
        for (index, &variable) in order.iter().enumerate() {
            let Some(digits) = self.positive(solutions.clone())?.least(variable) else { return Ok(None) };
            values.push(self.numeration.decode(&digits)?);
            if index + 1 < order.len() {
                let fixed = builder.equal(&Linear::variable(variable), &values[index].clone().into())?;
                solutions = self.with(builder, solutions, fixed)?;
            }
        }
        Ok(Some(values.split_off(order.len() - variables.len())))
    }

    fn with(&mut self, builder: &Builder, solutions: Solutions, formula: Formula) -> Result<Solutions> {
        let other = self.compile(builder, formula, 0)?;
        self.both(solutions, other)
    }

    fn compile(&mut self, builder: &Builder, formula: Formula, depth: usize) -> Result<Solutions> {
        if depth > MAX_DEPTH {
            return Err(Error::limit(format!("a statement has more than {MAX_DEPTH} nested steps")));
        }
        let solutions = match self.nodes.get(&formula.node) {
            Some(known) => known.clone(),
            None => {
                context::check()?;
                let new = self.compile_node(builder, formula, depth + 1)?;
                self.keep(&new.dfa)?;
                self.nodes.insert(formula.node, new.clone());
                new
            }
        };
        Ok(Solutions { negated: solutions.negated != formula.negated, ..solutions })
    }

    /// Counts `dfa` against the limit on memory. Those that are kept may fill a quarter of it.
    fn keep(&mut self, dfa: &Dfa) -> Result<()> {
        context::check_memory(4 * (self.bytes + dfa.bytes()), "the automata of a statement")?;
        self.bytes += dfa.bytes();
        Ok(())
    }

    fn compile_node(&mut self, builder: &Builder, formula: Formula, depth: usize) -> Result<Solutions> {
        match &builder.nodes[formula.node] {
            Node::Constraint(constraint, variables) => {
                Ok(Solutions::of(self.constraint(constraint, variables)?))
            }
            Node::Pattern(pattern, arguments) => {
                let dfa = pattern.automaton(arguments, &self.numeration)?;
                Ok(Solutions::of(dfa.intersection(&self.valid(dfa.tracks())?)?))
            }
            Node::And(parts) => self.eliminate(builder, parts, &[], depth),
            Node::Exists(bound, body) => self.eliminate(builder, &builder.conjuncts(*body), bound, depth),
            Node::Iff(left, right) => {
                let (left, right) =
                    (self.compile(builder, *left, depth)?, self.compile(builder, *right, depth)?);
                let differing = self.on_all_tracks(&left, &right, |left, right| left != right)?;
                Ok(Solutions { dfa: Arc::new(differing), negated: left.negated == right.negated })
            }
        }
    }

    fn constraint(&mut self, constraint: &Constraint, variables: &[Var]) -> Result<Dfa> {
        if !self.constraints.contains_key(constraint) {
            let dfa = constraint.automaton(&self.numeration)?;
            self.keep(&dfa)?;
            self.constraints.insert(constraint.clone(), dfa);
        }
        Ok(self.constraints[constraint].renamed(variables.to_vec()))
    }

    /// The automaton of all valid digit strings on `tracks`.
    fn valid(&mut self, tracks: &[Var]) -> Result<Dfa> {
        self.constraint(&Constraint::always(tracks.len()), tracks)
    }

    /// Adds those of `tracks` that `dfa` lacks, with any numbers on them.
    fn widened(&mut self, dfa: Arc<Dfa>, tracks: &[Var]) -> Result<Arc<Dfa>> {
        let missing: BTreeSet<Var> =
            tracks.iter().copied().filter(|track| !dfa.tracks().contains(track)).collect();
        if missing.is_empty() {
            return Ok(dfa);
        }
        Ok(Arc::new(dfa.intersection(&self.valid(&Vec::from_iter(missing))?)?))
    }

    fn positive(&mut self, solutions: Solutions) -> Result<Arc<Dfa>> {
        if !solutions.negated {
            return Ok(solutions.dfa);
        }
        Ok(Arc::new(
            self.valid(solutions.dfa.tracks())?.product(&solutions.dfa, |valid, member| valid && !member)?,
        ))
    }

    fn on_all_tracks(
        &mut self,
        left: &Solutions,
        right: &Solutions,
        combine: fn(bool, bool) -> bool,
    ) -> Result<Dfa> {
        let wide_left = self.widened(left.dfa.clone(), right.dfa.tracks())?;
        wide_left.product(&*self.widened(right.dfa.clone(), left.dfa.tracks())?, combine)
    }

    fn both(&mut self, left: Solutions, right: Solutions) -> Result<Solutions> {
        Ok(match (left.negated, right.negated) {
            (false, false) => Solutions::of(left.dfa.intersection(&right.dfa)?),
            (false, true) => {
                let wide = self.widened(left.dfa, right.dfa.tracks())?;
                Solutions::of(wide.product(&right.dfa, |member, excluded| member && !excluded)?)
            }
            (true, false) => self.both(right, left)?,
            (true, true) => {
                let either = self.on_all_tracks(&left, &right, |left, right| left || right)?;
                Solutions { dfa: Arc::new(either), negated: true }
            }
        })
    }

    /// The conjunction of `parts`. The next part is always one that adds the fewest tracks.
    fn all(&mut self, mut parts: Vec<Solutions>) -> Result<Solutions> {
        parts.sort_by_key(|part| (part.negated, usize::MAX - part.dfa.tracks().len(), part.dfa.size()));
        if parts.is_empty() {
            return Ok(Solutions::of(Dfa::constant(alphabet(&self.numeration), true)));
        }
        let mut result = parts.remove(0);
        while !result.is_plainly_empty() {
            let added = |part: &Solutions| {
                part.dfa.tracks().iter().filter(|t| !result.dfa.tracks().contains(t)).count()
            };
            let Some(next) = (0..parts.len()).min_by_key(|&index| added(&parts[index])) else { break };
            result = self.both(result, parts.remove(next))?;
        }
        Ok(result)
    }

    /// The conjunction of `parts` with the variables `bound` projected away, each from only the parts that have it.
    fn eliminate(
        &mut self,
        builder: &Builder,
        parts: &[Formula],
        bound: &[Var],
        depth: usize,
    ) -> Result<Solutions> {
        let mut compiled = Vec::new();
        for &part in parts {
            let solutions = self.compile(builder, part, depth)?;
            if solutions.is_plainly_empty() {
                // The part itself will not do, as it may have bound tracks.
                return Ok(Solutions::of(Dfa::constant(alphabet(&self.numeration), false)));
            }
            compiled.push(solutions);
        }
        let has = |part: &Solutions, variable: &Var| part.dfa.tracks().contains(variable);
        loop {
            let tracks_with = |variable: &Var| -> BTreeSet<Var> {
                let parts = compiled.iter().filter(|part| has(part, variable));
                parts.flat_map(|part| part.dfa.tracks()).copied().collect()
            };
            let remaining = bound.iter().map(|variable| (*variable, tracks_with(variable)));
            let next =
                remaining.filter(|(_, tracks)| !tracks.is_empty()).min_by_key(|(_, tracks)| tracks.len());
            let Some((variable, tracks)) = next else { return self.all(compiled) };
            // Where no track is to remain, one emptiness test replaces all subset constructions.
            let is_closed = tracks.iter().all(|track| bound.contains(track));
            let (chosen, others): (Vec<_>, Vec<_>) = compiled.into_iter().partition(|part| {
                has(part, &variable)
                    || (is_closed && part.dfa.tracks().iter().all(|track| tracks.contains(track)))
            });
            let is_last = is_closed && !others.iter().any(|part| tracks.iter().any(|track| has(part, track)));
            let joined = self.all(chosen)?;
            let hidden = if is_last { Vec::from_iter(tracks) } else { vec![variable] };
            compiled = others;
            compiled.push(Solutions::of(self.positive(joined)?.project(&hidden)?));
        }
    }
}

impl Relation {
    /// The number of solutions in which the variables in `given` have these digits, or `None` if it may be infinite.
    pub fn count(&self, given: &[(Var, Vec<u8>)]) -> Result<Option<Int>> {
        self.dfa.count(&self.digits_by_track(given))
    }

    /// Whether the variables are related if they have these digits. Any that is left out is 0.
    pub fn holds(&self, given: &[(Var, Vec<u8>)]) -> bool {
        self.dfa.accepts(
            &self.digits_by_track(given).into_iter().map(Option::unwrap_or_default).collect::<Vec<_>>(),
        )
    }

    fn digits_by_track<'a>(&self, given: &'a [(Var, Vec<u8>)]) -> Vec<Option<&'a [u8]>> {
        let digits =
            |track| given.iter().find(|(variable, _)| variable == track).map(|(_, digits)| &digits[..]);
        self.dfa.tracks().iter().map(digits).collect()
    }
}
