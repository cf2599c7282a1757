//! Linear forms with real coefficients.

use super::Real;
use crate::Int;
use crate::linear::{Coefficient, Linear};

impl Coefficient for Real {
    fn is_plainly_zero(&self) -> bool {
        self.as_int().is_some_and(Int::is_zero)
    }

    fn plus(&self, other: &Self) -> Option<Self> {
        self.try_add(other).ok()
    }

    fn times(&self, other: &Self) -> Option<Self> {
        self.try_mul(other).ok()
    }
}

impl<V: Copy + Ord> Linear<V, Real> {
    pub fn over(&self, divisor: &Real) -> Option<Self> {
        self.times(&Real::from(1).try_div(divisor).ok()?)
    }

    pub fn is_integral(&self) -> bool {
        self.numbers().all(|number| number.as_int().is_some())
    }

    /// The least positive integer that makes every number whole, if they are all rational.
    pub fn denominator(&self) -> Option<Int> {
        self.numbers().try_fold(Int::from(1), |all, x| Some(all.lcm(x.as_rational()?.denominator())))
    }
}
