//! 2×2 matrices of long numbers. A product transforms each entry once.

use crate::int::limbs::{Binary, Factor, Limbs, Radix, Ring};
use crate::int::{Int, IntRadix, in_radix_of};

/// A number that is not negative.
pub(super) type Natural = Limbs<Binary>;

/// The length in limbs from which a determinant is worth computing with products that wrap around.
const WRAP_FROM: usize = 100;

/// A matrix with no negative entry, by rows. The default is the identity.
#[derive(Clone)]
pub(super) struct Matrix<R = Binary>(pub [[Limbs<R>; 2]; 2]);

impl<R: Radix> Default for Matrix<R> {
    fn default() -> Self {
        Self([[1, 0], [0, 1]].map(|row| row.map(Limbs::from_u64)))
    }
}

impl<R: Radix> Matrix<R> {
    pub fn is_identity(&self) -> bool {
        let [[a, b], [c, d]] = &self.0;
        b.is_zero() && c.is_zero() && a.limbs() == [1] && d.limbs() == [1]
    }

    pub fn times(&self, other: &Self) -> Self {
        if self.is_identity() {
            return other.clone();
        }
        let ring = ring_for::<R>(self.len(), other.len(), 2);
        let ([[a, b], [c, d]], [[e, f], [g, h]]) = (&self.factors(), &other.factors());
        let [w, x, y, z] =
            ring.sums([&[(a, e), (b, g)], &[(a, f), (b, h)], &[(c, e), (d, g)], &[(c, f), (d, h)]]);
        Self([[w, x], [y, z]])
    }

    /// The limbs of the longest entry.
    fn len(&self) -> usize {
        self.0.iter().flatten().map(Limbs::len).max().unwrap_or(0)
    }

    fn factors(&self) -> [[Factor<'_, R>; 2]; 2] {
        self.0.each_ref().map(|row| row.each_ref().map(Factor::plain))
    }
}

impl Matrix {
    /// M⁻¹·`pair` for a determinant of 1, given `top`, which is that product for the limbs of `pair` from `cut` on.
    pub fn apply_inverse(&self, pair: &[Natural; 2], cut: usize, top: [Natural; 2]) -> [Natural; 2] {
        // The low parts x and y contribute d·x − b·y and a·y − c·x. With z = B^cut − y, these are d·x + b·z − b·B^cut
        // and a·B^cut − (c·x + a·z), which need only sums of products.
        let [x, y] = pair.each_ref().map(|number| Natural::new(number.limbs()[..cut].to_vec()));
        let z = Natural::base_power(cut) - &y;
        let ([[a, b], [c, d]], [x, z]) = (&self.factors(), &[&x, &z].map(Factor::plain));
        let [added, taken] =
            ring_for::<Binary>(self.len(), cut + 1, 2).sums([&[(d, x), (b, z)], &[(c, x), (a, z)]]);
        let [first, second] = top;
        [(first - b.value()).shift_up(cut) + &added, (second + a.value()).shift_up(cut) - &taken]
    }
}

/// Room for a sum of `terms` products whose factors have at most `left` and `right` limbs.
pub(super) fn ring_for<R: Radix>(left: usize, right: usize, terms: usize) -> Ring {
    let (len, short) = (left + right + 1, left.min(right));
    if 4 * short > len { Ring::tight::<R>(len, terms * short) } else { Ring::new::<R>(len, terms * short) }
}

impl Int {
    /// a·d − b·c, which the caller knows to be below 2^`log2_bound` in size.
    ///
    /// Long products wrap around, so time and memory depend on the bound and not on the length of the products.
    pub(crate) fn short_determinant([[a, b], [c, d]]: [[&Self; 2]; 2], log2_bound: f64) -> Self {
        fn wrapped<R: IntRadix>(terms: [[&Int; 2]; 2], log2_bound: f64) -> Int {
            let len = (log2_bound / R::LOG2) as usize + 3;
            let ring = Ring::new::<R>(len, len);
            let [first, second] = terms.map(|[x, y]| {
                let product = ring.wrapped(&[(&Factor::plain(&R::view(x)), &Factor::plain(&R::view(y)))]);
                product.with_sign(x.is_negative() != y.is_negative())
            });
            R::wrap(ring.centre(first - &second))
        }
        if a.limb_count().min(d.limb_count()) < WRAP_FROM {
            return a * d - b * c;
        }
        in_radix_of!(a, R => wrapped::<R>([[a, d], [b, c]], log2_bound))
    }
}
