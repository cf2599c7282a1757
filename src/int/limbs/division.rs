//! Division in O(M(n)): a reciprocal guesses the quotient, and the exact remainder decides it.

use std::borrow::Cow;

use super::{Factor, Limbs, Radix, Ring, binary};
use crate::int::parallel::checkpoint;

/// The length of a divisor from which two steps are too few to pay for the memory of stored transforms.
const UNSTORED_FROM: usize = 1 << 20;

/// A positive divisor, ready for long division with digits of `step` limbs.
pub(in crate::int) struct Divider<'a, R: Radix> {
    step: usize,
    /// The reciprocal, and the ring of its product with the top limbs of a partial remainder.
    reciprocal: (Ring, Factor<'a, R>),
    /// The divisor, and the ring in which a remainder fits.
    divisor: (Ring, Factor<'a, R>),
}

impl<R: Radix> Limbs<R> {
    /// Quotient and remainder of a non-negative number by a positive one.
    pub fn div_rem(&self, divisor: &Self) -> (Self, Self) {
        let n = divisor.len();
        if self.len() < n {
            return (Self::default(), self.clone());
        }
        if n == 1 {
            let (quotient, rest) = self.clone().div_rem_limb(divisor.limb(0));
            return (quotient, Self::from_u64(rest));
        }
        let len = self.len() - n + 1;
        if R::IS_BINARY && binary::is_quick([len, n], binary::QUOTIENT_TO) {
            return binary::div_rem(&self.limbs, &divisor.limbs).map(Self::new).into();
        }
        // Even a balanced division takes two steps, because a reciprocal of half the length saves more than the
        // second step costs.
        let steps = len.div_ceil(n).max(if 2 * len > n { 2 } else { 1 });
        let stored = steps > 2 || steps == 2 && n < UNSTORED_FROM;
        Divider::new(Cow::Borrowed(divisor), len.div_ceil(steps), stored).div_rem(self)
    }
}

impl<'a, R: Radix> Divider<'a, R> {
    /// The divisor has at least two limbs. If the transforms are `stored`, each step is a third cheaper.
    pub fn new(divisor: Cow<'a, Limbs<R>>, step: usize, stored: bool) -> Self {
        let (n, reciprocal) = (divisor.len(), divisor.reciprocal(step + 1));
        let factor = |ring: Ring, factor| (ring, if stored { ring.prepare(factor) } else { factor });
        Self {
            step,
            reciprocal: factor(Ring::tight::<R>(2 * step + 6, step + 2), Factor::owned(reciprocal)),
            divisor: factor(Ring::tight::<R>(n + 2, n.min(step + 1)), divisor.into()),
        }
    }

    pub fn divisor(&self) -> &Limbs<R> {
        self.divisor.1.value()
    }

    /// Quotient and remainder of a non-negative number.
    pub fn div_rem(&self, dividend: &Limbs<R>) -> (Limbs<R>, Limbs<R>) {
        let (step, (whole, reciprocal), (wrapped, factor)) = (self.step, &self.reciprocal, &self.divisor);
        let (divisor, n) = (factor.value(), factor.value().len());
        let len = (dividend.len() + 1).saturating_sub(n);
        let mut quotient = vec![0; len];
        let mut rest = dividend.shift_down(len);
        let digits = quotient.rchunks_mut(step).zip(dividend.limbs[..len].rchunks(step));
        for (count, (digits, incoming)) in (1usize..).zip(digits) {
            if count % 64 == 0 {
                checkpoint();
            }
            let part = Limbs::new([incoming, rest.limbs()].concat());
            // The digit is below B^step, so the reciprocal's error and the cut each move it by under 4/B.
            // With the rounding of the product, the guess is within 3.
            let mut digit = whole.high(&[(&Factor::owned(part.shift_down(n - 2)), reciprocal)], step + 3);
            rest = wrapped.centre(part - &wrapped.wrapped(&[(&Factor::plain(&digit), factor)]));
            while rest.is_negative() {
                (digit, rest) = (digit - 1, rest + divisor);
            }
            while rest >= *divisor {
                (digit, rest) = (digit + 1, rest - divisor);
            }
            digits[..digit.len()].copy_from_slice(digit.limbs());
        }
        (Limbs::new(quotient), rest)
    }
}
