//! Single products. This file only chooses the method; the work is in `binary`, `schoolbook` and `ntt`.

use super::ring::TRANSFORM_FROM;
use super::{Factor, Limbs, Radix, Ring, add_into, binary};
use crate::int::parallel;

/// A factor this many times longer than the other is cut into pieces that share the other's transform.
const UNBALANCED: usize = 8;

/// The length from which those pieces are spread over threads.
const PARALLEL_FROM: usize = 1 << 13;

impl<R: Radix> Limbs<R> {
    /// The product. Passing the same number twice squares it, which saves a transform.
    pub fn mul(&self, other: &Self) -> Self {
        let (long, short) = if self.len() >= other.len() { (self, other) } else { (other, self) };
        let magnitude = if R::IS_BINARY && binary::is_quick([long.len(), short.len()], binary::PRODUCT_TO) {
            Self::new(binary::product(&self.limbs, &other.limbs))
        } else if short.len() <= 1 {
            long.mul_limb(short.limb(0))
        } else if short.len() >= TRANSFORM_FROM && long.len() >= UNBALANCED * short.len() {
            long.mul_in_pieces(short)
        } else {
            self.whole_ring(other).sum(&[(&Factor::plain(self), &Factor::plain(other))])
        };
        magnitude.with_sign(self.negative != other.negative)
    }

    /// The product over B^`dropped`, rounded toward zero by less than 2.
    pub fn mul_high(&self, other: &Self, dropped: usize) -> Self {
        let magnitude =
            self.whole_ring(other).high(&[(&Factor::plain(self), &Factor::plain(other))], dropped);
        magnitude.with_sign(self.negative != other.negative)
    }

    /// `self − |a·b|`, which the caller knows to have at most `len` limbs.
    pub fn residual(self, a: &Self, b: &Self, len: usize) -> Self {
        let ring = Ring::tight::<R>(len + 1, a.len().min(b.len()));
        ring.centre(self - &ring.wrapped(&[(&Factor::plain(a), &Factor::plain(b))]))
    }

    fn whole_ring(&self, other: &Self) -> Ring {
        let (len, short) = (self.len() + other.len(), self.len().min(other.len()));
        if 4 * short >= len { Ring::tight::<R>(len, short) } else { Ring::new::<R>(len, short) }
    }

    fn mul_in_pieces(&self, short: &Self) -> Self {
        let ring = Ring::new::<R>(UNBALANCED / 2 * short.len(), short.len());
        let step = ring.len() - short.len();
        let factor = ring.prepare(Factor::plain(short));
        let products = parallel::map(self.len() >= PARALLEL_FROM, self.limbs.chunks(step), |piece| {
            ring.sum(&[(&Factor::owned(Self::new(piece.to_vec())), &factor)])
        });
        let mut limbs = vec![0; self.len() + short.len()];
        for (index, product) in products.into_iter().enumerate() {
            add_into::<R>(&mut limbs[index * step..], product.limbs());
        }
        Self::new(limbs)
    }
}
