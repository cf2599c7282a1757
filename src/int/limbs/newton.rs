//! Reciprocals and reciprocal square roots by Newton's iteration.
//!
//! Both promise a value above B^p·(1 − ε) with relative error |ε| ≤ 4·B^−p, for a precision of p limbs.
//! A step starts from h = ⌊p/2⌋ + 1 limbs, so Newton's own error, under 40·B^−2h ≤ 40·B^−(p+1), is lost
//! beside the roundings. The argument is cut to p + 2 limbs, which costs another B^−(p+1). What remains
//! is the correction, rounded by less than 3 units in a value of at least B^p.

use super::{Binary, Factor, Limbs, Radix, Ring};

/// Up to this precision, the answer comes from long division.
const DIRECT: usize = 3;

/// The length from which a stored transform pays.
const SHARED_FROM: usize = 256;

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
        let d = cut();
        step(self.reciprocal(half), &d, d.len() + half, [half, precision], |correction| correction)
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
        step(y, &a_y.shift_down(dropped), one, [half, precision], |correction| correction.half())
    }
}

/// x plus the `scaled` correction x·(1 − xd/B^`one`), taken from `half` to `precision` limbs.
///
/// That error is below 1/B^(`half` − 1), so xd may wrap around. Where d is long, both products share the transform of x.
fn step<R: Radix>(
    x: Limbs<R>,
    d: &Limbs<R>,
    one: usize,
    [half, precision]: [usize; 2],
    scaled: impl Fn(Limbs<R>) -> Limbs<R>,
) -> Limbs<R> {
    // Since x ≤ B^(half+1), the limbs of the error below this move the answer by less than 1/B.
    let (ignored, error_len) = (one.saturating_sub(precision + 2), one - half + 1);
    let dropped = one + half - precision - ignored;
    let correction = if half >= SHARED_FROM && 4 * d.len() > 3 * precision {
        let ring = Ring::tight::<R>((error_len + 1).max(x.len() + error_len - ignored), x.len());
        let x = ring.prepare(Factor::plain(&x));
        let error =
            ring.centre(Limbs::base_power(one) - &ring.wrapped(&[(&Factor::plain(d), &x)])).drop_low(ignored);
        ring.high(&[(&Factor::plain(&error), &x)], dropped).with_sign(error.is_negative())
    } else {
        x.mul_high(&Limbs::base_power(one).residual(d, &x, error_len).drop_low(ignored), dropped)
    };
    x.shift_up(precision - half) + &scaled(correction)
}
