//! Linear forms, for any kind of variable and of coefficient.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Neg, Sub};

use crate::Int;

/// A constant plus multiples of variables.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Linear<V, C = Int> {
    /// No coefficient is seen to be zero.
    pub terms: BTreeMap<V, C>,
    pub constant: C,
}

/// A number that a form can have. An operation gives `None` if its result would be past a limit.
pub(crate) trait Coefficient: Clone + From<i64> {
    /// Whether it is held as zero. A real number may be zero without that being known.
    fn is_plainly_zero(&self) -> bool;
    fn plus(&self, other: &Self) -> Option<Self>;
    fn times(&self, other: &Self) -> Option<Self>;
}

impl Coefficient for Int {
    fn is_plainly_zero(&self) -> bool {
        self.is_zero()
    }

    fn plus(&self, other: &Self) -> Option<Self> {
        Some(self + other)
    }

    fn times(&self, other: &Self) -> Option<Self> {
        Some(self * other)
    }
}

impl<V: Copy + Ord, C: Coefficient> Linear<V, C> {
    pub fn of(variable: V) -> Self {
        Self { terms: [(variable, 1.into())].into(), constant: 0.into() }
    }

    pub fn constant(constant: C) -> Self {
        Self { terms: BTreeMap::new(), constant }
    }

    pub fn as_constant(&self) -> Option<&C> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn is_zero(&self) -> bool {
        self.as_constant().is_some_and(C::is_plainly_zero)
    }

    pub fn coefficient(&self, variable: V) -> C {
        self.terms.get(&variable).cloned().unwrap_or_else(|| 0.into())
    }

    /// The coefficients and the constant.
    pub fn numbers(&self) -> impl Iterator<Item = &C> {
        self.terms.values().chain([&self.constant])
    }

    pub fn plus(mut self, other: &Self) -> Option<Self> {
        self.constant = self.constant.plus(&other.constant)?;
        for (&variable, added) in &other.terms {
            let sum =
                self.terms.remove(&variable).map_or_else(|| Some(added.clone()), |own| own.plus(added))?;
            self.terms.extend((!sum.is_plainly_zero()).then_some((variable, sum)));
        }
        Some(self)
    }

    pub fn times(&self, factor: &C) -> Option<Self> {
        self.try_map(|number| number.times(factor))
    }

    pub fn negated(&self) -> Option<Self> {
        self.times(&(-1).into())
    }

    /// Applies `change` to each coefficient and to the constant.
    pub fn try_map<D: Coefficient>(&self, change: impl Fn(&C) -> Option<D>) -> Option<Linear<V, D>> {
        let mut changed = Linear::constant(change(&self.constant)?);
        for (&variable, old) in &self.terms {
            let new = change(old)?;
            changed.terms.extend((!new.is_plainly_zero()).then_some((variable, new)));
        }
        Some(changed)
    }
}

const ALWAYS: &str = "arithmetic on integers always has a result";

impl<V: Copy + Ord> Linear<V> {
    pub fn map(&self, change: impl Fn(&Int) -> Int) -> Self {
        self.try_map(|number| Some(change(number))).expect(ALWAYS)
    }
}

impl<V: Copy + Ord, C: Coefficient> Default for Linear<V, C> {
    fn default() -> Self {
        Self::constant(0.into())
    }
}

impl<V: Copy + Ord> From<Int> for Linear<V> {
    fn from(constant: Int) -> Self {
        Self::constant(constant)
    }
}

impl<V: Copy + Ord> From<i64> for Linear<V> {
    fn from(constant: i64) -> Self {
        Self::constant(constant.into())
    }
}

impl<V: Clone> From<&Self> for Linear<V> {
    fn from(form: &Self) -> Self {
        form.clone()
    }
}

impl<V: Copy + Ord, T: Into<Self>> Add<T> for Linear<V> {
    type Output = Self;

    fn add(self, other: T) -> Self {
        self.plus(&other.into()).expect(ALWAYS)
    }
}

impl<V: Copy + Ord, T: Into<Linear<V>>> Add<T> for &Linear<V> {
    type Output = Linear<V>;

    fn add(self, other: T) -> Linear<V> {
        self.clone() + other
    }
}

impl<V: Copy + Ord, T: Into<Self>> Sub<T> for Linear<V> {
    type Output = Self;

    fn sub(self, other: T) -> Self {
        self.add(-&other.into())
    }
}

impl<V: Copy + Ord, T: Into<Linear<V>>> Sub<T> for &Linear<V> {
    type Output = Linear<V>;

    fn sub(self, other: T) -> Linear<V> {
        self.clone() - other
    }
}

impl<V: Copy + Ord> Neg for &Linear<V> {
    type Output = Linear<V>;

    fn neg(self) -> Linear<V> {
        self.map(|number| -number)
    }
}

impl<V: Copy + Ord> Mul<&Int> for &Linear<V> {
    type Output = Linear<V>;

    fn mul(self, factor: &Int) -> Linear<V> {
        self.map(|number| number * factor)
    }
}
