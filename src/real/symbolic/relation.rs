//! Linear relations between logarithms, between angles and between exponents, such as Machin's formula.
//!
//! Lattice reduction on approximate values guesses a relation. It is used only once it has been proved exactly.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::atom::{AtomId, Kind};
use super::coprime::CoprimeBase;
use super::polynomial::{Monomial, Polynomial};
use super::{Algebra, integer_relations};
use crate::real::lazy::Node;
use crate::{Int, Rational};

/// A new number is compared with this many earlier ones, and with the logarithms of a few integers.
const CANDIDATES: usize = 12;
const INTEGERS: usize = 4;
/// The most searches in one rewriting.
const SEARCHES: u32 = 48;

/// Whether a number x stands for exp x or for exp(ix).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Axis {
    Real,
    Imaginary,
}

#[derive(Default)]
pub(super) struct Relations {
    /// For each axis, the numbers whose exponentials are in use and that have no known relation.
    unrelated: [Vec<Monomial>; 2],
    /// Each number that was looked at, with its value in terms of earlier ones if it has one.
    seen: BTreeMap<(Axis, Monomial), Option<Polynomial>>,
    searches: u32,
    /// How many integers the first search with their logarithms had.
    integers: Option<usize>,
}

impl Relations {
    /// Whether a search would now have more integers than it had.
    pub(super) fn missed_integers(&self, base: &CoprimeBase) -> bool {
        self.integers.is_some_and(|had| had < base.members().take(INTEGERS).count())
    }
}

impl Algebra {
    /// The logarithm or arc tangent of this `kind`: a new atom, or a combination of earlier ones.
    pub(super) fn inverse_function(&mut self, kind: Kind, value: Arc<Node>, axis: Axis) -> Polynomial {
        let quadratic = self.is_quadratic_log(&kind);
        let atom = Monomial::of(self.intern(kind, |_| value));
        let related = self.relate(&atom, axis, |algebra| {
            let candidates = algebra.candidates(axis, !quadratic)?;
            // The sum is tiny, so it is zero if its exponential is 1.
            algebra.search(&atom, candidates, |algebra, sum| {
                algebra.exp_along(sum, axis).is_some_and(|power| algebra.is_zero(power - Polynomial::one()))
            })
        });
        related.unwrap_or_else(|| atom.into())
    }

    /// Whether this is the logarithm of a quadratic number over the root of its norm, or of the reciprocal.
    pub(super) fn is_quadratic_log(&self, kind: &Kind) -> bool {
        matches!(kind, Kind::Log(x) if x.monomial.atoms().any(|atom| self.norm(atom).is_some()))
    }

    /// The argument of an exponential as a combination of earlier ones. Only a sum can hide such a relation.
    pub(super) fn related_exponent(&mut self, x: &Monomial, axis: Axis) -> Option<Polynomial> {
        self.relate(x, axis, |algebra| {
            let earlier = algebra.relations.unrelated[axis as usize].iter().rev().take(CANDIDATES);
            if !earlier.chain([x]).flat_map(Monomial::atoms).any(|atom| algebra.as_sum(atom).is_some()) {
                return None;
            }
            let mut candidates = algebra.candidates(axis, true)?;
            candidates.push(Monomial::default());
            algebra.search(x, candidates, Self::is_zero)
        })
    }

    /// Remembers what `search` finds for a number that is new on this axis.
    fn relate(
        &mut self,
        x: &Monomial,
        axis: Axis,
        search: impl FnOnce(&mut Self) -> Option<Polynomial>,
    ) -> Option<Polynomial> {
        let key = (axis, x.clone());
        if let Some(known) = self.relations.seen.get(&key) {
            return known.clone();
        }
        self.relations.seen.insert(key.clone(), None);
        let found = if self.relations.searches < SEARCHES { self.nested(search) } else { None };
        if found.is_none() {
            self.relations.unrelated[axis as usize].push(x.clone());
        }
        self.relations.seen.insert(key, found.clone());
        found
    }

    fn candidates(&mut self, axis: Axis, with_integers: bool) -> Option<Vec<Monomial>> {
        let mut candidates: Vec<_> =
            self.relations.unrelated[axis as usize].iter().rev().take(CANDIDATES).cloned().collect();
        if axis == Axis::Imaginary {
            candidates.push(Monomial::of(AtomId::PI));
        } else if with_integers {
            let integers: Vec<Int> = self.base.members().take(INTEGERS).collect();
            self.relations.integers.get_or_insert(integers.len());
            for n in integers {
                let atom = self.integer_atom(n);
                candidates.extend(self.ln_of_atom(atom)?.into_terms().map(|(log, _)| log));
            }
        }
        Some(candidates)
    }

    /// x as a rational combination of the `candidates`. `is_zero` is asked about a sum that is below 10⁻¹⁰ in size.
    fn search(
        &mut self,
        x: &Monomial,
        mut candidates: Vec<Monomial>,
        is_zero: impl Fn(&mut Self, Polynomial) -> bool,
    ) -> Option<Polynomial> {
        candidates.sort();
        candidates.dedup();
        candidates.retain(|other| other != x);
        if candidates.is_empty() {
            return None;
        }
        self.relations.searches += 1;
        let places = 11 * candidates.len() as i64 + 25;
        let mut scaled = |monomial: Monomial| {
            let ball = self.node(&monomial.clone().into()).ball((places / 40 + 2) * 40)?;
            (*ball).clone().shifted(places).integer_bounds().map(|[lower, _]| (monomial, lower))
        };
        let first = scaled(x.clone())?;
        let (candidates, values): (Vec<_>, Vec<_>) =
            [first].into_iter().chain(candidates.into_iter().filter_map(scaled)).unzip();
        let relation =
            integer_relations(&values, places).ok()?.into_iter().find(|relation| !relation[0].is_zero())?;
        let own = Rational::from(&relation[0]);
        let sum: Polynomial = candidates.into_iter().zip(relation.into_iter().map(Rational::from)).collect();
        is_zero(self, sum.clone()).then_some(())?;
        Some(Polynomial::from(x.clone()) - sum.scaled(&own.recip().ok()?))
    }
}
