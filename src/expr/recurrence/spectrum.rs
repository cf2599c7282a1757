//! Bounds on the α and on the degrees in a sum of terms p(n)·α^n, and how operations on sequences change them.

use std::collections::BTreeMap;

use crate::expr::Value;
use crate::expr::algebra::series::{exponential, logarithm};
use crate::expr::algebra::{self, zeros};
use crate::expr::graph::Id;
use crate::expr::value::{Polynomial, Symbol};
use crate::{Error, Int, Result};

/// The highest order that operations on sequences may reach.
const MOST_ORDER: usize = 600;

/// A sequence has this if `roots`^`multiplicity`, as a polynomial in the shift, takes it to zero.
#[derive(Clone, Debug)]
pub(super) struct Spectrum {
    /// Monic and rational, with no repeated root and not the root 0.
    roots: Polynomial,
    pub multiplicity: usize,
}

/// The polynomial in x with these coefficients, from the constant up.
pub(super) fn polynomial(coefficients: impl IntoIterator<Item = impl Into<Value>>) -> Result<Polynomial> {
    Polynomial::new(&Symbol::x(), coefficients.into_iter().map(Into::into).collect())
}

fn check_order(order: usize) -> Result<()> {
    let too_high = || Error::limit(format!("a recurrence for this would have an order over {MOST_ORDER}"));
    (order <= MOST_ORDER).then_some(()).ok_or_else(too_high)
}

impl Spectrum {
    /// That of the polynomials of this `degree`.
    pub fn of_degree(degree: usize) -> Self {
        let roots = Polynomial { variable: Symbol::x(), coefficients: vec![(-1).into(), 1.into()] };
        Self { roots, multiplicity: degree + 1 }
    }

    /// That of the sequences with this rational characteristic polynomial, and how many first terms its root 0 leaves out.
    pub fn of(characteristic: &Polynomial) -> Result<(Self, usize)> {
        let zeros = characteristic.valuation()?.unwrap_or(0);
        let parts =
            characteristic.with(characteristic.coefficients[zeros..].to_vec())?.square_free_parts()?;
        Ok(match parts.first() {
            Some(simple) => (Self { roots: simple.monic()?, multiplicity: parts.len() }, zeros),
            None => (Self::of_degree(0), zeros),
        })
    }

    pub fn roots(&self) -> &Polynomial {
        &self.roots
    }

    fn degree(&self) -> usize {
        self.roots.coefficients.len() - 1
    }

    pub fn order(&self) -> usize {
        self.degree() * self.multiplicity
    }

    fn is_polynomial(&self) -> bool {
        self.degree() == 1 && self.roots.coefficients[0].word() == Some(-1)
    }

    pub fn is_integral(&self) -> bool {
        self.roots.coefficients.iter().all(|coefficient| coefficient.as_int().is_some())
    }

    pub fn characteristic(&self) -> Result<Polynomial> {
        self.roots.power(&self.multiplicity.into())
    }

    /// That of a sum.
    pub fn plus(&self, other: &Self) -> Result<Self> {
        let new = match other.is_polynomial() && self.is_polynomial() {
            true => polynomial([1])?,
            false => self.roots.common_factor(&other.roots)?[2].monic()?,
        };
        Ok(Self { roots: self.roots.times(&new)?, multiplicity: self.multiplicity.max(other.multiplicity) })
    }

    /// That of a sum with a constant.
    pub fn with_constant(&self) -> Result<Self> {
        self.plus(&Self::of_degree(0))
    }

    /// Term k is −1/k times the sum of the k-th powers of the roots.
    fn power_sums(&self, count: usize) -> Result<Vec<Value>> {
        let mut reversed = zeros(count + 1)?;
        reversed
            .iter_mut()
            .zip(self.roots.coefficients.iter().rev())
            .for_each(|(place, term)| *place = term.clone());
        logarithm(&reversed)
    }

    fn from_power_sums(sums: impl Iterator<Item = Result<Value>>, multiplicity: usize) -> Result<Self> {
        let reversed = exponential(&sums.collect::<Result<Vec<_>>>()?)?;
        Ok(Self { multiplicity, ..Self::of(&polynomial(reversed.into_iter().rev())?)?.0 })
    }

    /// That of a product, whose roots are the products of two roots.
    pub fn times(&self, other: &Self) -> Result<Self> {
        let (multiplicity, count) =
            (self.multiplicity + other.multiplicity - 1, self.degree() * other.degree());
        check_order(multiplicity)?;
        if self.is_polynomial() || other.is_polynomial() {
            return Ok(Self { multiplicity, ..if self.is_polynomial() { other } else { self }.clone() });
        }
        check_order(count)?;
        let (x, y) = (self.power_sums(count)?, other.power_sums(count)?);
        let sums =
            x.iter().zip(&y).zip(0..).map(|((x, y), k)| algebra::mul(&algebra::mul(x, y)?, &(-k).into()));
        Self::from_power_sums(sums, multiplicity)
    }

    /// That of the terms at `step`·n, whose roots are powers.
    pub fn along(&self, step: &Int) -> Result<Self> {
        if step.is_zero() {
            return Ok(Self::of_degree(0));
        } else if *step == 1 || self.is_polynomial() {
            return Ok(self.clone());
        } else if step.is_negative() {
            let roots = polynomial(self.roots.coefficients.iter().rev().cloned())?.monic()?;
            return Self { roots, multiplicity: self.multiplicity }.along(&-step);
        }
        check_order(self.degree())?;
        let step = usize::try_from(step).ok().filter(|step| step.saturating_mul(self.degree()) <= 100_000);
        let step =
            step.ok_or_else(|| Error::limit("the multiple of a variable in this index is too large"))?;
        let sums = self.power_sums(step * self.degree())?;
        let sums = sums.iter().step_by(step).map(|sum| algebra::mul(sum, &(step as i64).into()));
        Self::from_power_sums(sums, self.multiplicity)
    }

    /// That whose roots are the x for which `inner`(x) is one of these. As [`Self::of`].
    pub fn inverse_image(&self, inner: &Polynomial) -> Result<(Self, usize)> {
        check_order(self.order() * inner.coefficients.len() / 2)?;
        Self::of(&*Polynomial::of(&self.characteristic()?.at(&inner.clone().value()?)?, &Symbol::x())?)
    }
}

/// A [`Spectrum`] for each variable. The value does not depend on one that is missing.
#[derive(Clone, Debug, Default)]
pub(super) struct Spectra(pub BTreeMap<Id, Spectrum>);

impl Spectra {
    pub fn of(&self, variable: Id) -> Spectrum {
        self.0.get(&variable).cloned().unwrap_or(Spectrum::of_degree(0))
    }

    /// Those of a sequence with this `spectrum` at an index that has these multiples of the variables.
    pub fn along(spectrum: &Spectrum, steps: &BTreeMap<Id, Int>) -> Result<Self> {
        steps
            .iter()
            .map(|(&variable, step)| Ok((variable, spectrum.along(step)?)))
            .collect::<Result<_>>()
            .map(Self)
    }

    fn combined(&self, other: &Self, combine: fn(&Spectrum, &Spectrum) -> Result<Spectrum>) -> Result<Self> {
        let variables = self.0.keys().chain(other.0.keys().filter(|variable| !self.0.contains_key(variable)));
        variables
            .map(|&variable| Ok((variable, combine(&self.of(variable), &other.of(variable))?)))
            .collect::<Result<_>>()
            .map(Self)
    }

    pub fn plus(&self, other: &Self) -> Result<Self> {
        self.combined(other, Spectrum::plus)
    }

    pub fn times(&self, other: &Self) -> Result<Self> {
        self.combined(other, Spectrum::times)
    }

    /// How many values settle an identity.
    pub fn cases(&self) -> u64 {
        self.0.values().fold(1, |count, spectrum| count.saturating_mul(spectrum.order() as u64))
    }
}
