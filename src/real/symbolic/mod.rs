//! Exact identities, for the questions that a ball leaves open.
//!
//! A node is rewritten as a polynomial with rational coefficients and rational exponents in [atoms](atom::Kind) such as
//! π, log 2 and exp(1/3), so that equal terms cancel. This is the method of Johansson's Calcium. Sines and cosines
//! are written with complex exponentials, so their addition theorems need no rules of their own.
//!
//! Every step is an identity, and the only conclusion drawn is that an empty polynomial is zero. So a relation
//! that is missed costs an answer, and never gives a wrong one. `None` always means that the work was given up.
//!
//! Roots and logarithms of rationals are split over a coprime base, which needs no factoring. Relations between other logarithms or
//! angles are guessed by lattice reduction, and used only when their exponentials prove them. An algebraic coefficient is zero if a ball
//! puts it inside the separation bound of Burnikel, Funke, Mehlhorn, Schirra and Schmitt.

mod arithmetic;
mod atom;
mod coprime;
mod functions;
mod irrational;
mod lattice;
mod polynomial;
mod relation;
mod value;
mod zero;

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use atom::{Atom, AtomId, Kind};
use coprime::CoprimeBase;
pub(super) use irrational::{Nature, nature};
pub(super) use lattice::integer_relations;
use polynomial::{Monomial, Polynomial};

use super::lazy::{Node, Operation, Step};
use super::{Real, Surd};
use crate::ball::Constant;
use crate::{Rational, Result, context};

/// How often the rewriting may start again with a finer coprime base.
const PASSES: usize = 4;

/// What [`reduce`] found.
pub(super) enum Reduced {
    Sign(Ordering),
    /// A number with the same sign, and without the terms that cancel.
    SameSign(Arc<Node>),
}

/// The sign of the node if an identity gives it, and else a simpler question.
pub(super) fn reduce(node: &Node) -> Result<Option<Reduced>> {
    rewrite(node, Algebra::reduce)
}

/// The same value, without the terms that cancel.
pub(super) fn rebuild(node: &Node) -> Result<Option<Arc<Node>>> {
    rewrite(node, |algebra, x| {
        let [numerator, denominator] = algebra.fraction(x)?.map(|part| algebra.node(&part));
        Some(Node::unchecked(Operation::Div, [numerator, denominator]))
    })
}

/// What [`as_surd`] found.
pub(super) enum Recognized {
    Surd(Real),
    /// The atoms have no relations that the rewriting could miss and a guess could find.
    NoSurd,
    Unknown,
}

/// The node as a rational or a quadratic surd.
pub(super) fn as_surd(node: &Node) -> Result<Recognized> {
    Ok(rewrite(node, Algebra::as_surd)?.unwrap_or(Recognized::Unknown))
}

/// Calls `finish` on the node's polynomial.
///
/// A cancelled rewriting gives up as one that is out of budget does, and what it has found by then is dropped here.
fn rewrite<T>(node: &Node, finish: impl FnOnce(&mut Algebra, Polynomial) -> Option<T>) -> Result<Option<T>> {
    let (steps, precision) = (node.steps(), node.precision_limit());
    let mut base = CoprimeBase::default();
    for pass in 1..=PASSES {
        let mut algebra = Algebra::new(base, Budget::new(steps.len(), precision), precision);
        let polynomial = algebra.convert(&steps);
        if pass == PASSES || !algebra.is_stale() {
            let found = polynomial.and_then(|polynomial| finish(&mut algebra, polynomial));
            return context::check().map(|()| found);
        }
        base = algebra.base.for_next_pass();
    }
    Ok(None)
}

/// What is left of the work that one rewriting may do. A unit is about one product of two short terms.
struct Budget(u64);

impl Budget {
    /// About a second for a small graph, and more in proportion for a large one or for long numbers.
    fn new(steps: usize, precision: i64) -> Self {
        Self(1_000_000 + 100 * steps as u64 + 10 * precision.unsigned_abs())
    }

    fn spend(&mut self, units: u64) -> Option<()> {
        let left = self.0.saturating_sub(units);
        let is_cancelled = left >> 12 != self.0 >> 12 && context::check().is_err();
        self.0 = if is_cancelled { 0 } else { left };
        (self.0 > 0).then_some(())
    }
}

/// The atoms of one rewriting, and what is known about them.
struct Algebra {
    atoms: Vec<Atom>,
    ids: BTreeMap<Kind, AtomId>,
    base: CoprimeBase,
    relations: relation::Relations,
    /// The nodes of the powers of atoms, which many terms share.
    powers: BTreeMap<(AtomId, Rational), Arc<Node>>,
    budget: Budget,
    /// The most digits to spend on one ball. A coefficient may have a few times as many.
    precision: i64,
    /// How many proofs are under way, each inside the one before.
    depth: u32,
}

impl Algebra {
    fn new(base: CoprimeBase, budget: Budget, precision: i64) -> Self {
        let atoms = Atom::first().into();
        let (ids, relations, powers) = Default::default();
        Self { atoms, ids, base, relations, powers, budget, precision, depth: 0 }
    }

    /// Whether another pass may find more, because the coprime base changed after it was used.
    fn is_stale(&self) -> bool {
        self.base.was_split() || self.relations.missed_integers(&self.base)
    }

    /// Runs a proof inside another. The limit on their depth protects the stack.
    fn nested<T>(&mut self, proof: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth >= 12 {
            return None;
        }
        self.depth += 1;
        let result = proof(self);
        self.depth -= 1;
        result
    }

    /// The polynomial of the last step. A polynomial is moved to its last user, so a long sum takes linear time.
    fn convert(&mut self, steps: &[Step]) -> Option<Polynomial> {
        let mut uses = vec![0usize; steps.len()];
        steps.iter().flat_map(|step| &step.operands).for_each(|&index| uses[index] += 1);
        let mut values: Vec<Polynomial> = Vec::with_capacity(steps.len());
        for Step { operation, operands, .. } in steps {
            let mut taken = [Polynomial::default(), Polynomial::default()];
            for (operand, &index) in taken.iter_mut().zip(operands) {
                uses[index] -= 1;
                *operand = if uses[index] == 0 {
                    std::mem::take(&mut values[index])
                } else {
                    self.budget.spend(values[index].len() as u64)?;
                    values[index].clone()
                };
            }
            values.push(self.apply(operation, taken)?);
        }
        values.pop()
    }

    fn apply(&mut self, operation: &Operation, [x, y]: [Polynomial; 2]) -> Option<Polynomial> {
        match operation {
            Operation::Exact(surd) => self.of_surd(surd),
            Operation::Constant(Constant::Pi) => Some(Monomial::of(AtomId::PI).into()),
            Operation::Constant(Constant::EulerGamma) => Some(Monomial::of(AtomId::EULER_GAMMA).into()),
            Operation::Constant(Constant::E) => self.exp(Polynomial::one()),
            Operation::Constant(Constant::Ln2) => self.ln(Polynomial::constant(2)),
            Operation::Constant(Constant::Ln10) => self.ln(Polynomial::constant(10)),
            Operation::TwiceCos(r) => {
                let cos = self.cos(Polynomial::term(Monomial::of(AtomId::PI), Rational::clone(r)))?;
                Some(cos.scaled(&2.into()))
            }
            Operation::Zero(_) | Operation::Approximated(..) => None,
            Operation::Neg => self.budget.spend(x.len() as u64 / 4).map(|()| -x),
            Operation::Add => Some(x + y),
            Operation::Sub => self.budget.spend(y.len() as u64 / 4).map(|()| x - y),
            Operation::Mul => self.cancelling_product(x, y),
            Operation::Div => {
                let reciprocal = self.power(y, &(-1).into())?;
                self.cancelling_product(x, reciprocal)
            }
            Operation::Pow(k) => self.power(x, &(*k).into()),
            Operation::Root(k) => self.power(x, &Rational::coprime(1.into(), (*k).into())),
            Operation::Exp => self.exp(x),
            Operation::Ln => self.ln(x),
            Operation::Sin => self.cos(x - Polynomial::term(Monomial::of(AtomId::PI), half())),
            Operation::Cos => self.cos(x),
            Operation::Atan => self.atan(x),
            Operation::Named(_) => Some(x),
        }
    }

    fn of_surd(&mut self, surd: &Surd) -> Option<Polynomial> {
        let [a, b, d, c] = surd.parts();
        if surd.is_rational() {
            return Some(Polynomial::constant(Rational::coprime(a.clone(), c.clone())));
        }
        let root = self.power(Polynomial::constant(d), &half())?;
        let [a, b] = [a, b].map(|part| Rational::reduced(part.clone(), c.clone()));
        Some(Polynomial::constant(a) + root.scaled(&b))
    }
}

fn half() -> Rational {
    Rational::coprime(1.into(), 2.into())
}
