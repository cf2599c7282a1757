//! The integer square root in O(M(n)): a reciprocal root guesses, and the exact remainder decides.

use super::{Binary, Limbs, Radix, binary};

/// Up to this many decimal limbs, the root is taken in binary.
const DIRECT: usize = 64;

impl<R: Radix> Limbs<R> {
    /// ⌊√a⌋ of a non-negative a.
    pub fn sqrt(&self) -> Self {
        if self.is_zero() {
            return Self::default();
        } else if R::IS_BINARY && self.len() < binary::SQRT_TO {
            return Self::new(binary::sqrt(&self.limbs));
        } else if self.len() <= DIRECT {
            return self.convert::<Binary>().sqrt().convert();
        }
        let k = self.len().div_ceil(2);
        let mut root = self.guess_sqrt(k);
        let mut rest = self.clone().residual(&root, &root, k + 1);
        while rest.is_negative() {
            root = root - 1;
            rest = rest + &root + &root + 1;
        }
        while rest > root.mul_limb(2) {
            rest = rest - &root - &root - 1;
            root = root + 1;
        }
        root
    }

    /// A number within 3 of the root, which has `k` limbs.
    ///
    /// The last Newton step is taken on the root itself (Karp and Markstein, 1997), so the reciprocal
    /// root y is needed to half the length only.
    fn guess_sqrt(&self, k: usize) -> Self {
        let high = k / 2 + 2;
        let low = k - high;
        let y = self.reciprocal_sqrt(high);
        // The root's top limbs, within 7: y's error gives 4, the cut 1 and the rounding 2.
        let top = self.shift_down(2 * k - high - 1).mul_high(&y, high + 1);
        let rest = self.shift_down(2 * low).residual(&top, &top, high + 1);
        // The step leaves an error of (7·B^low)² / (2·B^(k−1)), far below 1 as 2·low ≤ k − 3.
        top.shift_up(low) + &rest.mul_high(&y, k + high - 2 * low).half()
    }
}
