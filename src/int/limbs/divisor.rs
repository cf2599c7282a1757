//! Division by a word, with a reciprocal in place of the processor's slow division (Möller and Granlund, 2011).

use std::hint::select_unpredictable;

use super::{Limbs, Radix};
use crate::int::parallel::checkpoint;

/// The limbs between two checks for cancellation.
const STRIDE: usize = 1 << 20;

/// The length from which a remainder is taken four limbs at a time.
const FOLDED_FROM: usize = 16;

/// A word that is not zero, ready to divide by.
#[derive(Clone, Copy)]
pub(in crate::int) struct Divisor {
    /// The divisor times 2^`shift`, which has its top bit set.
    normal: u64,
    shift: u32,
    /// ⌊(2^128 − 1)/`normal`⌋ − 2^64.
    inverse: u64,
}

impl Divisor {
    pub const fn new(divisor: u64) -> Self {
        let shift = divisor.leading_zeros();
        let normal = divisor << shift;
        Self {
            normal,
            shift,
            inverse: (((!normal as u128) << 64 | u64::MAX as u128) / normal as u128) as u64,
        }
    }

    /// The quotient and the remainder of `value`. The quotient must fit a word.
    #[inline(always)]
    pub fn split(self, value: u128) -> (u64, u64) {
        #[cold]
        fn rarely(quotient: u64, rest: u64, normal: u64) -> (u64, u64) {
            (quotient + 1, rest - normal)
        }
        let value = value << (self.shift % 64);
        debug_assert!(value >> 64 < u128::from(self.normal));
        let estimate = (value >> 64) * u128::from(self.inverse) + value;
        let quotient = ((estimate >> 64) as u64).wrapping_add(1);
        let rest = (value as u64).wrapping_sub(quotient.wrapping_mul(self.normal));
        // This first correction is taken at random, so it must not be a branch.
        let over = rest > estimate as u64;
        let quotient = quotient.wrapping_sub(over.into());
        let rest = select_unpredictable(over, rest.wrapping_add(self.normal), rest);
        let (quotient, rest) =
            if rest >= self.normal { rarely(quotient, rest, self.normal) } else { (quotient, rest) };
        (quotient, rest >> self.shift)
    }

    /// The remainder of the number with these limbs.
    #[inline]
    pub fn remainder<R: Radix>(self, limbs: &[u64]) -> u64 {
        let next = |rest: u64, limb: &u64| self.split(u128::from(rest) * R::BASE + u128::from(*limb)).1;
        limbs.rchunks(STRIDE).fold(0, |rest, stretch| {
            if stretch.len() == STRIDE {
                checkpoint();
            }
            if stretch.len() < FOLDED_FROM || self.shift < 3 {
                return stretch.iter().rev().fold(rest, next);
            }
            let (low, blocks) = stretch.as_rchunks();
            low.iter().rev().fold(self.fold::<R>(rest, blocks), next)
        })
    }

    /// The remainder of the number that has `rest` above these `blocks`, for a divisor below 2^61.
    ///
    /// Each weight is replaced by its remainder. A sum of five products and a limb then fits two words, and only
    /// two of the products wait for the sum before.
    fn fold<R: Radix>(self, rest: u64, blocks: &[[u64; 4]]) -> u64 {
        let mut weights = [self.split(1).1; 6];
        for index in 1..6 {
            let base = if index < 5 { R::BASE } else { 1 << 64 };
            weights[index] = self.split(u128::from(weights[index - 1]) * base).1;
        }
        let times = |limb: u64, index: usize| u128::from(limb) * u128::from(weights[index]);
        let sum = blocks.iter().rev().fold(u128::from(rest), |sum, &[a, b, c, d]| {
            u128::from(a)
                + times(b, 1)
                + times(c, 2)
                + times(d, 3)
                + times(sum as u64, 4)
                + times((sum >> 64) as u64, 5)
        });
        self.split(u128::from(self.split(sum >> 64).1) << 64 | u128::from(sum as u64)).1
    }
}

impl<R: Radix> Limbs<R> {
    /// The quotient by a non-zero `divisor`, rounded toward zero, and the magnitude of the remainder.
    pub fn div_rem_limb(mut self, divisor: u64) -> (Self, u64) {
        let (divisor, mut rest) = (Divisor::new(divisor), 0);
        for stretch in self.limbs.rchunks_mut(STRIDE) {
            if stretch.len() == STRIDE {
                checkpoint();
            }
            for limb in stretch.iter_mut().rev() {
                (*limb, rest) = divisor.split(u128::from(rest) * R::BASE + u128::from(*limb));
            }
        }
        (Self::new(self.limbs).with_sign(self.negative), rest)
    }
}
