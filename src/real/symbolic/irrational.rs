//! Theorems that make a polynomial irrational.
//!
//! Write x = N/D, and collect N and D by their transcendental monomials. If a theorem says that those are linearly
//! independent over the algebraic numbers, then x is transcendental unless the two lists of coefficients are
//! proportional.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::atom::{AtomId, Kind};
use super::polynomial::{Monomial, Polynomial};
use super::{Algebra, rewrite};
use crate::Result;
use crate::real::lazy::{Node, Operation};

/// The most exponents that are compared with each other.
const MAX_EXPONENTS: usize = 100;

/// What [`nature`] found.
pub(in crate::real) enum Nature {
    Irrational,
    /// The same value, made by arithmetic, roots and cosines of rational angles.
    Algebraic(Arc<Node>),
    Unknown,
}

pub(in crate::real) fn nature(node: &Node) -> Result<Nature> {
    let nature = rewrite(node, |algebra, x| {
        if algebra.base.was_split() {
            None
        } else if !algebra.is_algebraic(x.atoms()) {
            algebra.is_transcendental(x)?.then_some(Nature::Irrational)
        } else if algebra.is_irrational_sum_of_roots(&x) {
            Some(Nature::Irrational)
        } else {
            Some(Nature::Algebraic(algebra.node(&x)))
        }
    });
    Ok(nature?.unwrap_or(Nature::Unknown))
}

impl Algebra {
    fn is_algebraic(&self, mut atoms: impl Iterator<Item = AtomId>) -> bool {
        atoms.all(|atom| self.atom(atom).algebraic)
    }

    /// Real roots of rationals are linearly independent if no quotient of two is rational (Besicovitch, Mordell).
    /// Over a coprime base, that holds for all exponents between 0 and 1 unless a member is a perfect power.
    fn is_irrational_sum_of_roots(&self, x: &Polynomial) -> bool {
        let mut factors = x.monomials().flat_map(Monomial::factors).peekable();
        factors.peek().is_some()
            && factors.all(|(atom, k)| {
                self.as_integer(*atom).is_some_and(|n| {
                    let mut degrees =
                        (2..=n.bits()).filter(|&p| k.denominator().floor_mod(&p.into()).is_zero());
                    *k > 0 && *k < 1 && degrees.all(|p| n.exact_root(p).is_none())
                })
            })
    }

    fn is_transcendental(&mut self, x: Polynomial) -> Option<bool> {
        if self.is_nonzero_linear_form(&x) {
            return Some(true);
        }
        let [above, below] = self.fraction(x)?.map(|part| part.collect_by(|atom| !self.atom(atom).algebraic));
        let common = Monomial::common(above.keys().chain(below.keys())).power(&(-1).into());
        let monomials: BTreeSet<_> = above.keys().chain(below.keys()).map(|m| m.times(&common)).collect();
        Some(self.are_independent(&monomials) && !self.may_be_proportional(&above, &below)?)
    }

    fn is_nonzero(&mut self, x: &Polynomial) -> bool {
        let limit = self.precision / 16;
        self.complex_nodes(x).iter().any(|part| part.sign_within(limit).is_some_and(|sign| sign.is_ne()))
    }

    /// Whether the atom is π, or the logarithm or the arc tangent of an algebraic number. Up to a factor i, each
    /// of these is a logarithm of an algebraic number.
    fn is_logarithm(&self, atom: AtomId) -> bool {
        let kind = &self.atom(atom).kind;
        *kind == Kind::Pi
            || matches!(kind, Kind::Log(x) | Kind::Atan(x) if self.is_algebraic(x.monomial.atoms()))
    }

    /// A sum of such logarithms with algebraic coefficients is zero or transcendental (Baker).
    fn is_nonzero_linear_form(&mut self, x: &Polynomial) -> bool {
        let mut form = Polynomial::default();
        for (monomial, coefficient) in x.terms() {
            let (_, rest) = monomial.partition(|atom| self.atom(atom).algebraic);
            if rest.as_atom().is_some_and(|atom| self.is_logarithm(atom)) {
                form.add_term(monomial.clone(), coefficient.clone());
            } else if !rest.is_one() {
                return false;
            }
        }
        self.is_nonzero(&form)
    }

    fn may_be_proportional(
        &mut self,
        above: &BTreeMap<Monomial, Polynomial>,
        below: &BTreeMap<Monomial, Polynomial>,
    ) -> Option<bool> {
        let zero = Polynomial::default();
        let (pivot, scale) = below.iter().find(|(_, coefficient)| self.is_nonzero(coefficient))?;
        for key in above.keys().chain(below.keys()) {
            let [a, b, c] = [above.get(key), below.get(key), above.get(pivot)].map(|x| x.unwrap_or(&zero));
            let determinant = self.product(a, scale)? - self.product(b, c)?;
            if self.is_nonzero(&determinant) {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Whether a theorem makes these monomials linearly independent over the algebraic numbers.
    fn are_independent(&mut self, monomials: &BTreeSet<Monomial>) -> bool {
        let atoms: BTreeSet<AtomId> = monomials.iter().flat_map(Monomial::atoms).collect();
        let exp_of_pi = Kind::Exp(Monomial::of(AtomId::PI));
        match atoms.iter().copied().collect::<Vec<_>>()[..] {
            [atom] => self.is_transcendental_atom(atom),
            // Nesterenko.
            [AtomId::PI, other] if self.atom(other).kind == exp_of_pi => true,
            _ => self.are_independent_logarithms(monomials) || self.are_distinct_exponentials(monomials),
        }
    }

    fn is_transcendental_atom(&mut self, atom: AtomId) -> bool {
        match self.atom(atom).kind.clone() {
            // Hermite and Lindemann.
            Kind::Pi | Kind::Log(_) | Kind::Atan(_) => self.is_logarithm(atom),
            Kind::Exp(exponent) => self.is_transcendental_power(&exponent, false),
            Kind::Rotation(angle) => self.is_transcendental_power(&angle, true),
            Kind::Sum(sum) => self.nested(|algebra| algebra.is_transcendental(sum)) == Some(true),
            Kind::HalfTurn | Kind::EulerGamma | Kind::Integer(_) => false,
        }
    }

    /// exp β is transcendental for an algebraic β ≠ 0 (Hermite, Lindemann). So is exp(β·log α) for an algebraic
    /// and irrational β, which may be imaginary, and a log α that is not zero (Gelfond, Schneider).
    fn is_transcendental_power(&mut self, exponent: &Monomial, imaginary: bool) -> bool {
        let (beta, rest) = exponent.partition(|atom| self.atom(atom).algebraic);
        let Some(log) = rest.as_atom().filter(|&atom| self.is_logarithm(atom)) else { return rest.is_one() };
        let real_log = matches!(self.atom(log).kind, Kind::Log(_));
        real_log == imaginary || self.is_irrational_sum_of_roots(&beta.into())
    }

    /// 1 and any logarithms without a rational relation are independent (Baker). There is none between π, the
    /// logarithms of coprime integers and that of one quadratic number of norm ±1.
    fn are_independent_logarithms(&self, monomials: &BTreeSet<Monomial>) -> bool {
        let mut quadratic = 0;
        monomials.iter().filter(|monomial| !monomial.is_one()).all(|monomial| {
            let Some(kind) = monomial.as_atom().map(|atom| &self.atom(atom).kind) else { return false };
            if self.is_quadratic_log(kind) {
                quadratic += 1;
                return quadratic == 1 && self.has_irrational_square(kind);
            }
            let of_integer = |x: &Monomial| x.as_atom().and_then(|atom| self.as_integer(atom)).is_some();
            *kind == Kind::Pi || matches!(kind, Kind::Log(x) if of_integer(&x.monomial))
        })
    }

    /// Whether the a + b in a quadratic logarithm has an irrational product a·b, so that its norm is a true norm.
    fn has_irrational_square(&self, kind: &Kind) -> bool {
        let Kind::Log(x) = kind else { return false };
        x.monomial.atoms().filter_map(|atom| self.as_sum(atom)).all(|sum| {
            let product =
                sum.monomials().fold(Monomial::default(), |product, monomial| product.times(monomial));
            self.is_irrational_sum_of_roots(&self.normalize(product, 1.into()).0.into())
        })
    }

    /// The exponentials of distinct algebraic numbers are independent (Lindemann, Weierstrass).
    fn are_distinct_exponentials(&mut self, monomials: &BTreeSet<Monomial>) -> bool {
        let mut exponents: Vec<[Arc<Node>; 2]> = Vec::new();
        for monomial in monomials {
            let mut parts = [Polynomial::default(), Polynomial::default()];
            for (atom, k) in monomial.factors() {
                let (Kind::Exp(exponent) | Kind::Rotation(exponent)) = &self.atom(*atom).kind else {
                    return false;
                };
                if !self.is_algebraic(exponent.atoms()) {
                    return false;
                }
                parts[usize::from(self.is_complex(*atom))].add_term(exponent.clone(), k.clone());
            }
            let own = parts.map(|part| self.node(&part));
            let differs = |other: &[Arc<Node>; 2]| {
                let mut differences =
                    (0..2).map(|i| Node::unchecked(Operation::Sub, [own[i].clone(), other[i].clone()]));
                differences.any(|x| x.sign_within(self.precision / 16).is_some_and(|sign| sign.is_ne()))
            };
            if exponents.len() >= MAX_EXPONENTS || !exponents.iter().all(differs) {
                return false;
            }
            exponents.push(own);
        }
        true
    }
}
