//! Integer roots.

use super::limbs::binary::root_of_two_limbs;
use super::{Int, IntRadix, in_radix_of};
use crate::Result;

impl Int {
    /// ⌊√n⌋, in O(M(n)) time.
    ///
    /// # Errors
    /// If the number is negative.
    pub fn isqrt(&self) -> Result<Self> {
        self.require_non_negative("the argument of a square root")?;
        Ok(self.floor_sqrt())
    }

    /// ⌊√n⌋ of a number that is known not to be negative.
    pub(crate) fn floor_sqrt(&self) -> Self {
        if let Some(small) = self.to_u128() {
            root_of_two_limbs(small).into()
        } else {
            in_radix_of!(self, R => R::wrap(R::view(self).sqrt()))
        }
    }

    /// The floor of the `k`-th root, for k ≥ 1 and a number that is known not to be negative.
    pub(crate) fn floor_root(&self, k: u64) -> Self {
        match k {
            1 => return self.clone(),
            2 => return self.floor_sqrt(),
            _ if self.bits() <= k => return self.signum().into(),
            _ => {}
        }
        // Start from above, with a relative error well under 1/k so that Newton converges at once.
        let root_bits = self.bits().div_ceil(k);
        let mut root = if root_bits <= 40 {
            Self::from(((self.log2() / k as f64).exp2() * (1.0 + 1e-12)) as u64 + 1)
        } else {
            let low = root_bits / 2 - 8;
            (self.shr(low * k).floor_root(k) + 1).shl(low)
        };
        // An integer Newton step never passes below the floor of the root, so the first that fits is it.
        loop {
            let quotient = self.floor_div(&root.power(k - 1));
            if quotient >= root {
                return root;
            }
            root = (root * Self::from(k - 1) + quotient).floor_div(&k.into());
        }
    }

    /// Whether the number is a square. Its lowest limb rules out most that are not, in either radix.
    pub(crate) fn is_square(&self) -> bool {
        const SQUARES_MODULO_64: u64 = 0x0202_0212_0203_0213;
        let low = self.limbs().first().map_or(0, |limb| limb % 64);
        !self.is_negative() && SQUARES_MODULO_64 >> low & 1 == 1 && self.exact_root(2).is_some()
    }

    /// The `k`-th root of a non-negative number, if it is an integer.
    pub(crate) fn exact_root(&self, k: u64) -> Option<Self> {
        let root = self.floor_root(k);
        (root.power(k) == *self).then_some(root)
    }
}

impl Int {
    /// The exponent of `base` in a number that is not zero, and the rest. Squaring the base keeps this subquadratic.
    pub(crate) fn without_factor(self, base: &Self) -> (u64, Self) {
        if let Some(twos) = (*base == 2 && !self.is_decimal()).then(|| self.trailing_zeros()).flatten() {
            return (twos, self.shr(twos));
        }
        let (quotient, remainder) = self.floor_div_rem(base);
        if !remainder.is_zero() {
            return (0, self);
        }
        let (pairs, rest) = quotient.without_factor(&base.square());
        let (quotient, remainder) = rest.floor_div_rem(base);
        if remainder.is_zero() { (2 * pairs + 2, quotient) } else { (2 * pairs + 1, rest) }
    }
}
