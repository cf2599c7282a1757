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

    pub(crate) fn is_square(&self) -> bool {
        !self.is_negative() && self.exact_root(2).is_some()
    }

    /// The `k`-th root of a non-negative number, if it is an integer.
    pub(crate) fn exact_root(&self, k: u64) -> Option<Self> {
        (k != 2 || self.may_be_square()).then(|| self.floor_root(k)).filter(|root| root.power(k) == *self)
    }

    /// The lowest limb rules out most numbers, in either radix. More residues leave under 1% of the long ones.
    fn may_be_square(&self) -> bool {
        const SQUARES_MODULO_64: u64 = 0x0202_0212_0203_0213;
        const MODULI: [u64; 7] = [63, 65, 11, 17, 19, 23, 29];
        let has_residues_of_a_square = || {
            let residue = self.floor_mod_u64(MODULI.iter().product());
            MODULI.iter().all(|&m| (0..=m / 2).any(|root| root * root % m == residue % m))
        };
        let low = self.limbs().first().map_or(0, |limb| limb % 64);
        SQUARES_MODULO_64 >> low & 1 == 1 && (self.limb_count() <= 8 || has_residues_of_a_square())
    }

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
