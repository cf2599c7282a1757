//! Arithmetic on [`Real`]: in integers if it can be, else in rationals, else in surds, else lazily.

use std::cmp::Ordering;
use std::ops::Neg;

use super::lazy::{Node, Operation};
use super::{Real, Repr, Surd};
use crate::{Error, Int, Rational, Result, context};

/// The highest degree of a root. An `f64` cannot start Newton's method for much higher ones.
pub(super) const MAX_ROOT: u64 = 1_000_000_000;

impl Real {
    /// The sum.
    ///
    /// # Errors
    /// If the result is outside the surds and its size passes [the ceiling](crate::limits::MaxDigits::CEILING).
    pub fn try_add(&self, other: &Self) -> Result<Self> {
        match (self.as_int(), other.as_int()) {
            (Some(x), Some(y)) => Ok((x + y).into()),
            _ if self.is(0) => Ok(other.clone()),
            _ if other.is(0) => Ok(self.clone()),
            _ => self.combine(other, |x, y| x + y, Surd::add, Operation::Add),
        }
    }

    /// The difference.
    ///
    /// # Errors
    /// As [`Self::try_add`].
    pub fn try_sub(&self, other: &Self) -> Result<Self> {
        match (self.as_int(), other.as_int()) {
            (Some(x), Some(y)) => Ok((x - y).into()),
            _ if self.is(0) => Ok(-other),
            _ if other.is(0) => Ok(self.clone()),
            _ => self.combine(other, |x, y| x - y, |x, y| x.add(&y.neg()), Operation::Sub),
        }
    }

    /// The product.
    ///
    /// # Errors
    /// As [`Self::try_add`].
    pub fn try_mul(&self, other: &Self) -> Result<Self> {
        match (self.as_int(), other.as_int()) {
            (Some(x), Some(y)) => Ok((x * y).into()),
            _ if self.is(1) || other.is(0) => Ok(other.clone()),
            _ if other.is(1) || self.is(0) => Ok(self.clone()),
            _ => self.combine(other, |x, y| x * y, Surd::mul, Operation::Mul),
        }
    }

    /// The quotient.
    ///
    /// # Errors
    /// If `other` is zero or the precision limit cannot separate it from zero, and as [`Self::try_add`].
    pub fn try_div(&self, other: &Self) -> Result<Self> {
        if other.sign()?.is_eq() {
            Err(Error::division_by_zero())
        } else if self.is(0) || other.is(1) {
            Ok(self.clone())
        } else {
            self.combine(other, |x, y| x / y, |x, y| x.mul(&y.recip()), Operation::Div)
        }
    }

    /// The absolute value.
    ///
    /// # Errors
    /// As [`Self::sign`].
    pub fn abs(&self) -> Result<Self> {
        Ok(if self.sign()?.is_lt() { -self } else { self.clone() })
    }

    /// The number to an integer power, with 0⁰ = 1.
    ///
    /// # Errors
    /// For a negative power of zero, if the power would pass the limit on digits, and as [`Self::sign`].
    pub fn pow(&self, exponent: &Int) -> Result<Self> {
        let one = Self::from(Int::from(1));
        if exponent.is_negative() {
            return one.try_div(self)?.pow(&-exponent);
        } else if exponent.is_zero() || self.is(1) || (self.is(-1) && !exponent.is_odd()) {
            return Ok(one);
        } else if *exponent == 1 || self.is(-1) {
            return Ok(self.clone());
        } else if self.sign()?.is_eq() {
            return Ok(Int::ZERO.into());
        }
        let k = exponent.approx().min(f64::MAX);
        context::max_digits().check_estimate(match &self.0 {
            Repr::Int(n) => k * n.log10(),
            Repr::Rational(x) => k * x.numerator().log10().max(x.denominator().log10()),
            Repr::Surd(surd) => surd.log10_of_power(k),
            // A large exponent must not magnify the rounding error in the logarithm of a base near 1.
            Repr::Lazy(node) => k * (node.log10()?.abs() - 1e-13),
        })?;
        let k = exponent.to_u64().ok_or_else(|| Error::limit("an exponent must be below 2^64"))?;
        Ok(match &self.0 {
            Repr::Int(n) => n.power(k).into(),
            Repr::Rational(x) => Rational::coprime(x.numerator().power(k), x.denominator().power(k)).into(),
            Repr::Surd(surd) => Self::from_surd(surd.power(k)),
            Repr::Lazy(_) => self.apply(Operation::Pow(k))?,
        })
    }

    /// The square root.
    ///
    /// # Errors
    /// If the number is negative, and as [`Self::sign`].
    pub fn sqrt(&self) -> Result<Self> {
        self.root(&2.into())
    }

    /// The real root of degree `k`.
    ///
    /// # Errors
    /// If `k` is not between 1 and 10⁹, if it is even and the number is negative, and as [`Self::sign`].
    pub fn root(&self, k: &Int) -> Result<Self> {
        k.require_at_least(1, "the degree of a root")?;
        let k = k.to_u64().filter(|&k| k <= MAX_ROOT).ok_or_else(|| {
            Error::limit(format!("the degree of a root can be at most {MAX_ROOT}, but it is {}", k.brief()))
        })?;
        if k == 1 {
            return Ok(self.clone());
        }
        match self.sign()? {
            Ordering::Equal => Ok(Int::ZERO.into()),
            Ordering::Greater => self.positive_root(k),
            Ordering::Less if k % 2 == 1 => Ok(-&(-self).positive_root(k)?),
            Ordering::Less => {
                let root = if k == 2 { "square root".to_owned() } else { format!("root of degree {k}") };
                Err(Error::domain(format!("a negative number has no real {root}")))
            }
        }
    }

    fn positive_root(&self, k: u64) -> Result<Self> {
        // The root of a rational is a surd just when it is rational, or its square is.
        let (degree, squared) = if k.is_multiple_of(2) { (k / 2, true) } else { (k, false) };
        if let Some((a, c)) = self.as_ratio()
            && let Some(c) = c.exact_root(degree)
            && let Some(a) = a.exact_root(degree)
        {
            return Ok(if squared {
                Self::from_surd(Surd::sqrt_of(&a, &c))
            } else {
                Rational::coprime(a, c).into()
            });
        }
        self.apply(Operation::Root(k))
    }

    /// Whether the number is held as this integer.
    pub(super) fn is(&self, value: i64) -> bool {
        self.as_int().is_some_and(|n| *n == value)
    }

    /// A lazy operation on this number alone.
    pub(super) fn apply(&self, operation: Operation) -> Result<Self> {
        Ok(Self(Repr::Lazy(Node::new(operation, [self.node()])?)))
    }

    fn combine(
        &self,
        other: &Self,
        rational: fn(&Rational, &Rational) -> Rational,
        exact: fn(&Surd, &Surd) -> Option<Surd>,
        lazy: Operation,
    ) -> Result<Self> {
        if self.is_ratio()
            && let Some((y, x)) = other.rational().and_then(|y| Some((y, self.rational()?)))
        {
            return Ok(rational(&x, &y).into());
        } else if ![self, other].iter().any(|x| matches!(x.0, Repr::Lazy(_)))
            && let Some(surd) = self.surd().zip(other.surd()).and_then(|(x, y)| exact(&x, &y))
        {
            return Ok(Self::from_surd(surd));
        }
        Ok(Self(Repr::Lazy(Node::new(lazy, [self.node(), other.node()])?)))
    }
}

impl Neg for &Real {
    type Output = Real;

    fn neg(self) -> Real {
        match &self.0 {
            Repr::Int(n) => (-n).into(),
            Repr::Rational(x) => (-&**x).into(),
            Repr::Surd(surd) => Real::from_surd(surd.neg()),
            Repr::Lazy(node) => Real(Repr::Lazy(Node::unchecked(Operation::Neg, [node.clone()]))),
        }
    }
}

impl Neg for Real {
    type Output = Real;

    fn neg(self) -> Real {
        -&self
    }
}
