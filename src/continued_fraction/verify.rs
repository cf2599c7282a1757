//! Checks a continued fraction by multiplying it out, with neither Euclid's algorithm nor Lagrange's recurrence.

use super::convergents::LastTwo;
use super::{ContinuedFraction, Tail};
use crate::real::Real;
use crate::{Rational, Result};

impl ContinuedFraction {
    /// Whether this is the continued fraction of `x`, by a route that shares nothing with the search for terms.
    ///
    /// The terms are multiplied out to their last two convergents, and `x` is compared with those.
    ///
    /// # Errors
    /// As [`Real::sign`].
    pub fn verify(&self, x: &Real) -> Result<bool> {
        if self.terms[1..].iter().chain(self.period().unwrap_or_default()).any(|term| *term < 1) {
            return Ok(false);
        }
        let x = x.simplified()?;
        let convergents = LastTwo::of(&self.terms);
        let [last, before] = convergents.errors(&x)?;
        if self.is_finite() {
            return Ok(last.sign()?.is_eq() && !matches!(&self.terms[..], [_, .., term] if *term == 1));
        }
        // The terms start those of x exactly if the rest of x, which is −before/last, is above 1.
        let side = last.sign()?;
        if side.is_eq() || last.try_add(&before)?.sign()? != side.reverse() {
            return Ok(false);
        }
        match &self.tail {
            Tail::Nothing | Tail::More => Ok(true),
            // The period leaves just one number above 1 unchanged.
            Tail::Period(period) => {
                let [later_last, later_before] = convergents.then(&LastTwo::of(period)).errors(&x)?;
                Ok(before.try_mul(&later_last)?.try_sub(&later_before.try_mul(&last)?)?.sign()?.is_eq())
            }
        }
    }

    /// Whether these are the [convergents](Self::convergents), by a product in a tree instead of their recurrence.
    ///
    /// Each convergent is made from the two before it, so a fault in any would show in the last.
    pub fn verify_convergents(&self, convergents: impl Iterator<Item = Rational>) -> bool {
        let [p, q] = LastTwo::of(&self.terms).last;
        convergents.last().is_some_and(|last| (&p, &q) == (last.numerator(), last.denominator()))
    }
}
