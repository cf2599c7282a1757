//! Powers modulo an odd number with no division (Montgomery, 1985).
//!
//! For a modulus m of n limbs, the residue of x is held as x·B^n mod m, in exactly n limbs.

use super::product::{multiply, scratch_len};
use super::rows::row;
use super::{add_limbs, div_rem, shift_left, sub_limbs, zeros};

/// An odd modulus, with the room for its products.
pub(in crate::int) struct Montgomery<'a> {
    modulus: &'a [u64],
    /// −1/m modulo B.
    inverse: u64,
    product: Vec<u64>,
    scratch: Vec<u64>,
}

impl<'a> Montgomery<'a> {
    /// The top limb of the `modulus` is not zero.
    pub fn new(modulus: &'a [u64]) -> Self {
        let inverse = machine_prime::mul_inv2(modulus[0]).wrapping_neg();
        Self {
            modulus,
            inverse,
            product: zeros(2 * modulus.len()),
            scratch: zeros(scratch_len(modulus.len())),
        }
    }

    /// The residue of a number that is not zero.
    pub fn residue(&self, x: &[u64]) -> Vec<u64> {
        let [_, rest] = div_rem(&shift_left(x, 64 * self.modulus.len() as u64), self.modulus);
        rest
    }

    /// The number that a residue stands for.
    pub fn number(&mut self, mut x: Vec<u64>) -> Vec<u64> {
        self.product.fill(0);
        self.product[..x.len()].copy_from_slice(&x);
        self.reduce(&mut x);
        x
    }

    /// Multiplies `x` by `y`, or without that by itself.
    pub fn multiply(&mut self, x: &mut [u64], y: Option<&[u64]>) {
        multiply(&mut self.product, x, y.unwrap_or(x), &mut self.scratch);
        self.reduce(x);
    }

    /// Doubles `x`.
    pub fn double(&mut self, x: &mut [u64]) {
        let copy = &mut self.product[..x.len()];
        copy.copy_from_slice(x);
        let carry = add_limbs(x, copy);
        self.settle(x, carry);
    }

    /// Puts the product over B^n into `out`. Adding a multiple of m clears each low limb, which then keeps its row's carry.
    fn reduce(&mut self, out: &mut [u64]) {
        let n = self.modulus.len();
        for place in 0..n {
            let part = &mut self.product[place..];
            let factor = part[0].wrapping_mul(self.inverse);
            part[0] = row::<false>(part, self.modulus, factor);
        }
        let (carries, high) = self.product.split_at(n);
        out.copy_from_slice(high);
        let carry = add_limbs(out, carries);
        self.settle(out, carry);
    }

    /// Brings `x` + `carry`·B^n, which is below 2m, below m.
    fn settle(&self, x: &mut [u64], carry: bool) {
        if carry || x.iter().rev().ge(self.modulus.iter().rev()) {
            sub_limbs(x, self.modulus);
        }
    }
}
