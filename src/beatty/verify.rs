//! Checks of the answers about Beatty sequences, each by another route than the one that found it.
//!
//! An α that is neither rational nor quadratic has only one source of digits, which the checks share.

use super::{Location, Partition};
use crate::continued_fraction::Neighbours;
use crate::line::Line;
use crate::real::{Decimals, Real};
use crate::{Int, Rational, Result};

/// Whether `value` is ⌊nα + β⌋, for the `shift` β. It takes two signs, which for a surd need squares and no root.
///
/// # Errors
/// As [`Real::sign`].
pub fn verify_term(alpha: &Real, shift: Option<&Real>, n: &Int, value: &Int) -> Result<bool> {
    let product = alpha.try_mul(&n.clone().into())?;
    let x = if let Some(shift) = shift { product.try_add(shift)? } else { product };
    let side = |bound: Int| x.try_sub(&bound.into())?.sign();
    Ok(side(value.clone())?.is_ge() && side(value + 1)?.is_lt())
}

/// Whether `total` is the [sum](super::sum) of the first `n` terms.
///
/// It takes a fraction p/q with q > n and the same first n terms. Its first q − 1 terms have a closed sum, and those
/// past the n-th mirror the first q − 1 − n. So the check adds up another number of terms, of another slope.
///
/// # Errors
/// As [`Real::floor`].
pub fn verify_sum(alpha: &Real, n: &Int, total: &Int) -> Result<bool> {
    if *n < 1 {
        return Ok(n.is_zero() && total.is_zero());
    }
    let Neighbours { below, above } = Neighbours::of(alpha, n)?;
    let side = |fraction: &Rational| {
        alpha
            .try_mul(&fraction.denominator().clone().into())?
            .try_sub(&fraction.numerator().clone().into())?
            .sign()
    };
    let enclosed = side(&below)?.is_ge() && side(&above)?.is_lt();
    let ((a, b), (c, d)) = (below.into_parts(), above.into_parts());
    // If bc − ad = 1, then every fraction between the two has a denominator of at least b + d.
    let (p, q) = (&a + &c, &b + &d);
    if !enclosed || b * c - a * d != 1 || q <= *n {
        return Ok(false);
    }
    let mirrored = &q - 1 - n;
    let closed = ((&p - 1) * (&q - 1)).half() - (&p - 1) * &mirrored;
    Ok(closed + Line::new(p, Int::ZERO, q).sum(&(mirrored + 1)) == *total)
}

impl Partition {
    /// Whether `number` is the term that `location` names.
    ///
    /// # Errors
    /// As [`Real::sign`].
    pub fn verify_location(&self, number: &Int, location: &Location) -> Result<bool> {
        let slope = if location.member { &self.alpha } else { &self.complement };
        verify_term(slope, None, &location.index, number)
    }

    /// Whether `beta` is the [complement](Self::complement), to about 100 digits.
    ///
    /// It tests ⌊m/α⌋ + ⌊m/β⌋ = m − 1 at m = 10¹⁰⁰, which follows from 1/α + 1/β = 1.
    ///
    /// # Errors
    /// As [`Real::floor`].
    pub fn verify_complement(&self, beta: &Real) -> Result<bool> {
        let m = Real::from(Int::power_of_ten(100));
        Ok(m.try_div(&self.alpha)?.floor()? + m.try_div(beta)?.floor()? + 1 == m.floor()?)
    }
}

/// Checks the answer of [`Real::decimals`], whose digits are the term of |`x`| at a power of ten.
///
/// # Errors
/// As [`verify_term`].
pub fn verify_decimals(x: &Real, decimals: &Decimals) -> Result<bool> {
    let (scaled, power) = (decimals.scaled(), Int::power_of_ten(decimals.places()));
    let has_right_sign = scaled.is_zero() || scaled.is_negative() == x.sign()?.is_lt();
    Ok(has_right_sign && verify_term(&x.abs()?, None, &power, &scaled.abs())?)
}
