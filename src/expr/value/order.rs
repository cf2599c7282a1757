//! Truth, equality, and PARI/GP's three orders: that of `<`, that of `vecsort`, and that of a set.

use std::cmp::Ordering;

use super::{Algebraic, Expansion, NO_FLOOR, Shape, Value, View};
use crate::expr::algebra;
use crate::{Error, Result};

impl Value {
    /// Whether this counts as true: any number but 0, a vector with a true element, and any list or string.
    ///
    /// # Errors
    /// If it cannot be decided whether a number is 0.
    pub fn is_true(&self) -> Result<bool> {
        if let Some(word) = self.word() {
            return Ok(word != 0);
        }
        self.refuse_floor(&Self::ZERO)?;
        self.is_zero().map(|is_zero| !is_zero)
    }

    pub(in crate::expr) fn is_zero(&self) -> Result<bool> {
        match self.view()? {
            View::Number => Ok(self.word() == Some(0) || self.real()?.sign()?.is_eq()),
            View::Algebraic(Algebraic::Residue([value, _])) => value.is_zero(),
            View::Algebraic(Algebraic::Unknown(_) | Algebraic::Term(..)) => Err(self.expected("a number")),
            View::Algebraic(Algebraic::Quotient([numerator, _])) => {
                numerator.coefficients.iter().try_fold(true, |all, part| Ok(all && part.is_zero()?))
            }
            View::Algebraic(own) => own.parts().try_fold(true, |all, part| Ok(all && part.is_zero()?)),
            View::Vector(elements) if elements.shape.has_arithmetic() => {
                elements.values().iter().try_fold(true, |all, value| Ok(all && value.is_zero()?))
            }
            View::Vector(_)
            | View::Text(_)
            | View::Expansion(_)
            | View::Function
            | View::Map(_)
            | View::Infinity(_) => Ok(false),
        }
    }

    /// Refuses to compare a vector `[x]` with `other` where the floor of x, which is the likelier meaning, would differ.
    fn refuse_floor(&self, other: &Self) -> Result<()> {
        let Ok(View::Vector(elements)) = self.view() else { return Ok(()) };
        let Some(x) = elements.bracketed() else { return Ok(()) };
        let meets_number = other.is_number() && other.word() != Some(0) && x.compare(other)?.is_eq();
        if meets_number || x.real()?.to_integer()?.is_none() {
            return Err(
                Error::syntax("[x] could mean two things here: a vector, or a floor").with_hint(NO_FLOOR)
            );
        }
        Ok(())
    }

    /// `==`.
    pub(in crate::expr) fn equals(&self, other: &Self) -> Result<bool> {
        if let Some((x, y)) = self.word().zip(other.word()) {
            return Ok(x == y);
        }
        self.refuse_floor(other)?;
        other.refuse_floor(self)?;
        self.is_equal(other)
    }

    fn is_equal(&self, other: &Self) -> Result<bool> {
        match (self.view()?, other.view()?) {
            (View::Number, View::Number) => Ok(self.compare(other)?.is_eq()),
            (View::Text(x), View::Text(y)) => Ok(x == y),
            (View::Vector(x), View::Vector(y)) => {
                let is_alike = x.shape == y.shape && x.values().len() == y.values().len();
                let order =
                    |x: &Self, y: &Self| Ok(if x.is_equal(y)? { Ordering::Equal } else { Ordering::Less });
                Ok(is_alike && first_difference(x.values(), y.values(), order)?.is_eq())
            }
            // A vector equals the integer 0 if all its elements do.
            (View::Vector(_), View::Number) if other.word() == Some(0) => self.is_zero(),
            (View::Vector(x), View::Number | View::Algebraic(_)) => Ok(x.shape == Shape::Matrix
                && algebra::sub(self, other).map_or(Ok(false), |difference| difference.is_zero())?),
            (View::Number | View::Algebraic(_), View::Vector(_)) => other.is_equal(self),
            (View::Algebraic(Algebraic::Residue(x)), View::Algebraic(Algebraic::Residue(y)))
                if self.variable() == other.variable() =>
            {
                Ok(x[0].is_equal(&y[0])? && x[1].is_equal(&y[1])?)
            }
            (View::Algebraic(Algebraic::Residue([value, modulus])), View::Number)
                if other.word().and(modulus.word()).is_some() =>
            {
                Ok(value.word()
                    == other.word().zip(modulus.word()).map(|(word, modulus)| word.rem_euclid(modulus)))
            }
            (View::Number, View::Algebraic(Algebraic::Residue(_))) => other.is_equal(self),
            (View::Number | View::Algebraic(_), View::Number | View::Algebraic(_)) => {
                algebra::sub(self, other)?.is_zero()
            }
            (View::Infinity(x), View::Infinity(y)) => Ok(x == y),
            (View::Map(_), View::Map(_)) => {
                Err(Error::domain("two maps cannot be compared").with_hint("compare Mat of each"))
            }
            (View::Expansion(_), _) | (_, View::Expansion(_)) => Err(Expansion::has_no_end()),
            (View::Function, View::Function) => Err(Error::domain("two functions cannot be compared")),
            (View::Text(_) | View::Function | View::Map(_) | View::Infinity(_), _)
            | (_, View::Text(_) | View::Function | View::Map(_) | View::Infinity(_)) => Ok(false),
        }
    }

    /// `<`, which orders two numbers or two strings.
    #[inline]
    pub(in crate::expr) fn compare(&self, other: &Self) -> Result<Ordering> {
        self.word().zip(other.word()).map_or_else(|| self.compare_any(other), |(x, y)| Ok(x.cmp(&y)))
    }

    fn compare_any(&self, other: &Self) -> Result<Ordering> {
        match (self.view()?, other.view()?) {
            (View::Text(x), View::Text(y)) => Ok(x.cmp(y)),
            (View::Infinity(x), View::Infinity(y)) => Ok(x.cmp(&y)),
            (View::Infinity(x), View::Number) => Ok(x.cmp(&!x)),
            (View::Number, View::Infinity(y)) => Ok((!y).cmp(&y)),
            _ => self.real()?.compare(&*other.real()?),
        }
    }

    /// The order of `vecsort`: vectors go by their elements, and a number comes just before those that start with it.
    pub(in crate::expr) fn dictionary_order(&self, other: &Self) -> Result<Ordering> {
        match (self.as_slice(), other.as_slice()) {
            (None, None) => self.compare(other),
            (Some(x), Some(y)) => {
                Ok(first_difference(x, y, Self::dictionary_order)?.then(x.len().cmp(&y.len())))
            }
            (Some([]), None) => Ok(Ordering::Less),
            (Some([first, ..]), None) => Ok(first.dictionary_order(other)?.then(Ordering::Greater)),
            (None, Some(_)) => other.dictionary_order(self).map(Ordering::reverse),
        }
    }

    /// The order of a set. It goes by type first, so all integers come before all fractions.
    pub(in crate::expr) fn set_order(&self, other: &Self) -> Result<Ordering> {
        if let Some((x, y)) = self.word().zip(other.word()) {
            return Ok(x.cmp(&y));
        }
        let rank = self.rank()?;
        match (rank.cmp(&other.rank()?), rank) {
            (order @ (Ordering::Less | Ordering::Greater), _) => Ok(order),
            (Ordering::Equal, Rank::Residue | Rank::Complex | Rank::Polynomial) => {
                let parts = |value: &Self| -> Vec<Self> {
                    let parts = value.as_algebraic().into_iter().flat_map(Algebraic::parts).cloned();
                    value.as_residue().map_or_else(
                        || parts.collect(),
                        |[value, modulus]| vec![modulus.clone(), value.clone()],
                    )
                };
                let (x, y) = (parts(self), parts(other));
                Ok(x.len().cmp(&y.len()).then(self.variable().cmp(&other.variable())).then(first_difference(
                    &x,
                    &y,
                    Self::set_order,
                )?))
            }
            (Ordering::Equal, Rank::Integer | Rank::Text | Rank::Infinity) => self.compare(other),
            (Ordering::Equal, Rank::Float) => {
                let (x, y) = (self.real()?, other.real()?);
                if x.sign()?.is_lt() && y.sign()?.is_lt() { y.compare(&x) } else { x.compare(&y) }
            }
            (Ordering::Equal, Rank::Fraction) => Ok(self.real()?.as_ratio().cmp(&other.real()?.as_ratio())),
            (Ordering::Equal, Rank::Vector(_) | Rank::Vecsmall) => {
                let (x, y) = (self.elements()?, other.elements()?);
                if x.len() == y.len() {
                    first_difference(x, y, Self::set_order)
                } else {
                    Ok(x.len().cmp(&y.len()))
                }
            }
        }
    }

    fn rank(&self) -> Result<Rank> {
        Ok(match self.view()? {
            View::Number if self.is_float() => Rank::Float,
            View::Number if self.real()?.as_int().is_some() => Rank::Integer,
            View::Number if self.real()?.is_ratio() => Rank::Fraction,
            View::Vector(elements) => match elements.shape {
                shape @ (Shape::Vector | Shape::Column | Shape::Matrix | Shape::List) => Rank::Vector(shape),
                Shape::Vecsmall => Rank::Vecsmall,
            },
            View::Text(_) => Rank::Text,
            View::Number => {
                return Err(self.expected("a fraction or a float").with_hint("multiply it by 1.0"));
            }
            View::Infinity(_) => Rank::Infinity,
            View::Algebraic(Algebraic::Residue([_, modulus])) if modulus.is_number() => Rank::Residue,
            View::Algebraic(Algebraic::Complex(..)) => Rank::Complex,
            View::Algebraic(Algebraic::Polynomial(_)) => Rank::Polynomial,
            View::Algebraic(_) | View::Map(_) | View::Expansion(_) | View::Function => {
                return Err(self.expected("a member of a set"));
            }
        })
    }
}

/// PARI/GP's types, in its order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Integer,
    Float,
    Residue,
    Fraction,
    Complex,
    Polynomial,
    Vector(Shape),
    Text,
    Vecsmall,
    Infinity,
}

fn first_difference(
    x: &[Value],
    y: &[Value],
    order: fn(&Value, &Value) -> Result<Ordering>,
) -> Result<Ordering> {
    let mut orders = x
        .iter()
        .zip(y)
        .map(|(x, y)| x.word().zip(y.word()).map_or_else(|| order(x, y), |(x, y)| Ok(x.cmp(&y))));
    orders.find(|order| !matches!(order, Ok(Ordering::Equal))).unwrap_or(Ok(Ordering::Equal))
}
