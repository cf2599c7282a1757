//! Polynomials in one variable, whose coefficients are any values that lack it.

use std::borrow::Cow;

use super::product::product;
use super::series::integer_power;
use super::{In, add, div, each, mul, power_by_squaring, sub, zeros};
use crate::expr::value::{Algebraic, Polynomial, Symbol};
use crate::expr::{Builtin, Value};
use crate::{Error, Int, Result, context};

impl Polynomial {
    /// A zero that is a residue keeps its modulus, for what is added to it later.
    pub fn new(variable: &Symbol, mut coefficients: Vec<Value>) -> Result<Self> {
        let mut residue = None;
        while let Some(last) = coefficients.last()
            && last.is_exact_zero()?
        {
            residue = coefficients.pop().filter(|zero| zero.as_residue().is_some()).or(residue);
        }
        if let [constant] = &mut coefficients[..]
            && let Some(zero) = &residue
        {
            *constant = add(constant, zero)?;
        } else if coefficients.is_empty() {
            coefficients.extend(residue);
        }
        Ok(Self { variable: variable.clone(), coefficients })
    }

    /// The variable itself.
    pub fn monomial(variable: &Symbol) -> Result<Value> {
        Self { variable: variable.clone(), coefficients: vec![Value::ZERO, 1.into()] }.value()
    }

    /// A polynomial or a constant.
    pub fn of<'a>(value: &'a Value, variable: &Symbol) -> Result<Cow<'a, Self>> {
        match In::of(value, variable) {
            In::Polynomial(polynomial) => Ok(Cow::Borrowed(polynomial)),
            In::Constant(_) if value.is_number() || value.as_algebraic().is_some() => {
                Self::new(variable, vec![value.clone()]).map(Cow::Owned)
            }
            In::Constant(_) | In::Quotient(_) | In::Series(_) | In::Residue => {
                Err(value.expected("a polynomial"))
            }
        }
    }

    pub fn value(self) -> Result<Value> {
        Algebraic::Polynomial(self).value()
    }

    pub fn with(&self, coefficients: Vec<Value>) -> Result<Self> {
        Self::new(&self.variable, coefficients)
    }

    /// `None` for zero.
    pub fn degree(&self) -> Option<usize> {
        let is_zero = matches!(&self.coefficients[..], [only] if only.as_residue().is_some() && only.is_exact_zero().unwrap_or(false));
        self.coefficients.len().checked_sub(1).filter(|_| !is_zero)
    }

    /// The exponent of its lowest term. `None` for zero.
    pub fn valuation(&self) -> Result<Option<usize>> {
        for (exponent, coefficient) in self.coefficients.iter().enumerate() {
            if !coefficient.is_exact_zero()? {
                return Ok(Some(exponent));
            }
        }
        Ok(None)
    }

    pub fn leading(&self) -> Value {
        self.coefficients.last().cloned().unwrap_or(Value::ZERO)
    }

    pub fn map(&self, change: impl FnMut(&Value) -> Result<Value>) -> Result<Self> {
        self.with(each(&self.coefficients, change)?)
    }

    /// The sum, or the difference if it `subtracts`.
    pub fn plus(&self, other: &Self, subtracts: bool) -> Result<Self> {
        let mut sum = self.coefficients.clone();
        sum.resize(sum.len().max(other.coefficients.len()), Value::ZERO);
        for (own, term) in sum.iter_mut().zip(&other.coefficients).filter(|(_, term)| term.word() != Some(0))
        {
            *own = if subtracts { sub(own, term) } else { add(own, term) }?;
        }
        self.with(sum)
    }

    pub fn times(&self, other: &Self) -> Result<Self> {
        let length = (self.coefficients.len() + other.coefficients.len()).saturating_sub(1);
        self.with(product(&self.coefficients, &other.coefficients, length)?)
    }

    /// A positive power.
    pub fn power(&self, exponent: &Int) -> Result<Self> {
        let (Some(low), Some(high)) = (self.valuation()?, self.degree()) else { return Ok(self.clone()) };
        let length = (exponent * high as i64 + 1).to_u64().unwrap_or(u64::MAX);
        context::check_memory(length.saturating_mul(Value::BYTES), "a polynomial")?;
        let rest = match &self.coefficients[low..] {
            [only] => vec![Builtin::Pow.apply_quickly(&[only.clone(), exponent.clone().into()])?],
            rest => {
                let own = length - exponent.to_u64().unwrap_or(0) * low as u64;
                // The recurrence takes a product for each term of the base, so it beats squaring only if those are few.
                match (rest.len() <= 40 || rest.iter().filter(|term| term.word() != Some(0)).count() <= 8)
                    .then(|| integer_power(rest, exponent, own as usize))
                    .flatten()
                {
                    Some(power) => power?,
                    None => {
                        power_by_squaring(&self.with(rest.to_vec())?, exponent, Self::times)?.coefficients
                    }
                }
            }
        };
        let mut all = zeros((exponent * low as i64).to_u64().unwrap_or(u64::MAX))?;
        all.extend(rest);
        self.with(all)
    }

    /// The quotient and the remainder.
    pub fn divide(&self, divisor: &Self) -> Result<[Self; 2]> {
        let degree = divisor.degree().ok_or_else(Error::division_by_zero)?;
        let (mut rest, mut whole) = (self.coefficients.clone(), Vec::new());
        while rest.len() > degree
            && let Some(top) = rest.pop()
        {
            context::check()?;
            let (factor, start) = (div(&top, &divisor.coefficients[degree])?, rest.len() - degree);
            if factor.word() != Some(0) {
                for (own, term) in rest[start..]
                    .iter_mut()
                    .zip(&divisor.coefficients)
                    .filter(|(_, term)| term.word() != Some(0))
                {
                    *own = sub(own, &mul(&factor, term)?)?;
                }
            }
            whole.push(factor);
        }
        whole.reverse();
        Ok([self.with(whole)?, self.with(rest)?])
    }

    /// By Euclid's algorithm, over a field.
    pub fn inverse_modulo(&self, modulus: &Self) -> Result<Self> {
        let (mut large, mut small) =
            ((modulus.clone(), self.with(Vec::new())?), (self.clone(), self.with(vec![1.into()])?));
        while small.0.degree().is_some() {
            let [whole, rest] = large.0.divide(&small.0)?;
            let factor = large.1.plus(&whole.times(&small.1)?, true)?;
            (large, small) = (small, (rest, factor));
        }
        match &large.0.coefficients[..] {
            [unit] => large.1.map(|coefficient| div(coefficient, unit)),
            _ => {
                Err(Error::domain("this polynomial has a common factor with its modulus, and so no inverse"))
            }
        }
    }

    pub fn derivative(&self) -> Result<Self> {
        let terms = self
            .coefficients
            .iter()
            .zip(0..)
            .skip(1)
            .map(|(coefficient, exponent)| mul(coefficient, &exponent.into()));
        self.with(terms.collect::<Result<_>>()?)
    }

    /// The value at `x`, by Horner's rule.
    pub fn at(&self, x: &Value) -> Result<Value> {
        super::substitute::horner(&self.coefficients, Value::ZERO, x)
    }
}
