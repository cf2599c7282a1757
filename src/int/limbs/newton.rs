//! Reciprocals and reciprocal square roots by Newton's iteration.
//!
//! Both promise a value above B^p·(1 − ε) with relative error |ε| ≤ 4·B^−p, for a precision of p limbs.
//! A step starts from h = ⌊p/2⌋ + 1 limbs, so Newton's own error, under 40·B^−2h ≤ 40·B^−(p+1), is lost
//! beside the roundings. The argument is cut to p + 2 limbs, which costs another B^−(p+1). What remains
//! is the correction, rounded by less than 3 units in a value of at least B^p.

use super::{Binary, Limbs, Radix};

/// Up to this precision, the answer comes from long division.
const DIRECT: usize = 3;

impl<R: Radix> Limbs<R> {
    /// About B^(n + `precision`) / d, for a positive d of n limbs.
    pub fn reciprocal(&self, precision: usize) -> Self {
        let cut = || self.shift_down(self.len().saturating_sub(precision + 2));
        if precision <= DIRECT {
            let d = cut();
            let one = Self::base_power(d.len() + precision);
            return one.convert::<Binary>().div_rem(&d.convert()).0.convert();
        }
        let half = precision / 2 + 1;
        let (x, d) = (self.reciprocal(half), cut());
        let one = d.len() + half;
        let error = Self::base_power(one).residual(&d, &x, d.len() + 1);
        x.shift_up(precision - half) + &correction(&x, error, one, half, precision)
    }

    /// About B^(k + `precision`) / √a, for a positive a of 2k − 1 or 2k limbs.
    pub fn reciprocal_sqrt(&self, precision: usize) -> Self {
        let k = self.len().div_ceil(2).min(precision / 2 + 2);
        let cut = || self.shift_down(2 * (self.len().div_ceil(2) - k));
        if precision <= DIRECT {
            let one = Self::base_power(2 * (k + precision));
            return one.convert::<Binary>().div_rem(&cut().convert()).0.sqrt().convert();
        }
        let half = precision / 2 + 1;
        let y = self.reciprocal_sqrt(half);
        let a_y = cut().mul(&y);
        let dropped = a_y.len().saturating_sub(precision + 2);
        let one = 2 * (k + half) - dropped;
        let error = Self::base_power(one).residual(&a_y.shift_down(dropped), &y, one - half + 1);
        y.shift_up(precision - half) + &correction(&y, error, one, half, precision).half()
    }
}

/// x·`error`/B^`one`, rescaled from `half` to `precision` limbs.
fn correction<R: Radix>(
    x: &Limbs<R>,
    mut error: Limbs<R>,
    one: usize,
    half: usize,
    precision: usize,
) -> Limbs<R> {
    // Since x ≤ B^(half+1), the limbs of the error below this move the answer by less than 1/B.
    let ignored = one.saturating_sub(precision + 2);
    error = error.shift_down(ignored);
    x.mul_high(&error, one + half - precision - ignored)
}
