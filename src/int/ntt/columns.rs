//! The step between limbs and rows: a transform of length M = 3, 4 or 5 down each column.
//!
//! With ρ of order M and rows of length R, the rows are the residues modulo x^R − ρ^j. For M = 4 these are blocks
//! 0 to 3 of the tree in `roots`. An odd M is prime to R, so some ω of order M has ω^R = ρ, and x = ω^j·y turns
//! the modulus of row j into y^R − 1, which is block 0. That twist multiplies column c by ω^(jc), which repeats
//! every M vectors.

use super::field::Field;
use super::roots::{OddRoots, Roots};
use crate::simd::Isa;

/// Some adjacent columns of all the rows.
pub(super) struct Band<'a, 'b> {
    pub rows: &'a mut [&'b mut [f64]],
    /// The first column.
    pub start: usize,
    /// The length of a whole row.
    pub row_len: usize,
}

/// The transform of one column of `M` rows.
struct Column<'a, S: Isa<W>, const W: usize, const M: usize> {
    field: Field<S, W>,
    odd: &'a OddRoots,
    rho: S::Vector,
    /// (ρ^k + ρ^−k)/2 and (ρ^k − ρ^−k)/2, for k = 1, 2. Only five rows use them.
    cosines: [S::Vector; 2],
    sines: [S::Vector; 2],
}

impl<'a, S: Isa<W>, const W: usize, const M: usize> Column<'a, S, W, M> {
    #[inline(always)]
    fn new(field: Field<S, W>, roots: &'a Roots, row_len: usize) -> Self {
        let odd = if M == 3 { &roots.thirds } else { &roots.fifths };
        let (once, twice) = (row_len % M, 2 * (row_len % M) % M);
        Self {
            field,
            odd,
            rho: field.splat(if M == 4 { roots.fourth() } else { odd.twists[1][once] }),
            cosines: [field.splat(odd.cosines[once]), field.splat(odd.cosines[twice])],
            sines: [field.splat(odd.sines[once]), field.splat(odd.sines[twice])],
        }
    }

    /// Inputs of size 0.501 give outputs of size at most 2.05. `index` counts vectors along the row.
    #[inline(always)]
    fn forward(&self, mut x: [S::Vector; M], index: usize) -> [S::Vector; M] {
        let [x0, x1, x2, x3] = &mut x[..] else { return self.twist(self.odd_butterfly(x), index) };
        let (a, b, c, d) = (*x0 + *x2, *x1 + *x3, *x0 - *x2, self.field.mul(*x1 - *x3, self.rho));
        (*x0, *x1, *x2, *x3) = (a + b, a - b, c + d, c - d);
        x
    }

    /// Inputs of size 2 give outputs of size at most 4 + 0.95.
    #[inline(always)]
    fn inverse(&self, mut x: [S::Vector; M], index: usize) -> [S::Vector; M] {
        let [x0, x1, x2, x3] = &mut x[..] else { return self.odd_butterfly(self.twist(x, index)) };
        let (a, b) = (self.field.reduce(*x0 + *x1), *x0 - *x1);
        let (c, d) = (self.field.reduce(*x2 + *x3), self.field.mul(*x2 - *x3, self.rho));
        (*x0, *x1, *x2, *x3) = (a + c, b + d, a - c, b - d);
        x
    }

    /// Inputs of size 0.7 give outputs of size at most 3.5.
    #[inline(always)]
    fn odd_butterfly(&self, mut x: [S::Vector; M]) -> [S::Vector; M] {
        let (field, [cos1, cos2], [sin1, sin2]) = (self.field, self.cosines, self.sines);
        match &mut x[..] {
            [x0, x1, x2] => {
                // As 1 + ρ + ρ² = 0, one product by ρ serves both outputs.
                let turned = field.mul(*x1 - *x2, self.rho);
                (*x0, *x1, *x2) = (*x0 + *x1 + *x2, *x0 - *x2 + turned, *x0 - *x1 - turned);
            }
            [x0, x1, x2, x3, x4] => {
                let (sum1, sum2, gap1, gap2) = (*x1 + *x4, *x2 + *x3, *x1 - *x4, *x2 - *x3);
                let even1 = *x0 + field.mul(sum1, cos1) + field.mul(sum2, cos2);
                let even2 = *x0 + field.mul(sum1, cos2) + field.mul(sum2, cos1);
                let odd1 = field.mul(gap1, sin1) + field.mul(gap2, sin2);
                let odd2 = field.mul(gap1, sin2) - field.mul(gap2, sin1);
                *x0 = *x0 + sum1 + sum2;
                (*x1, *x2, *x3, *x4) = (even1 + odd1, even2 + odd2, even2 - odd2, even1 - odd1);
            }
            _ => unreachable!("an odd number of rows is 3 or 5"),
        }
        x
    }

    /// Inputs of size 3.5 come out within 0.85, and inputs of size 2 within 0.7.
    #[inline(always)]
    fn twist(&self, mut x: [S::Vector; M], index: usize) -> [S::Vector; M] {
        x[0] = self.field.reduce(x[0]);
        for row in 1..M {
            x[row] = self.field.mul(x[row], self.field.load(&self.odd.twists[row].as_chunks().0[index % M]));
        }
        x
    }
}

impl<S: Isa<W>, const W: usize> Field<S, W> {
    /// Fills a band of `M` rows from `limbs`, padded with zeros.
    #[inline(always)]
    pub fn scatter<const M: usize>(self, roots: &Roots, limbs: &[u64], band: Band) {
        let column = Column::<S, W, M>::new(self, roots, band.row_len);
        let (whole, rest) = limbs.as_chunks::<W>();
        let mut last = [0; W];
        last[..rest.len()].copy_from_slice(rest);
        let (first, stride, rows) = (band.start / W, band.row_len / W, vectors::<W, M>(band.rows));
        for index in 0..rows[0].len() {
            let mut x = [self.splat(0.0); M];
            for row in 0..M {
                let place = row * stride + first + index;
                if place <= whole.len() {
                    x[row] = self.residues(whole.get(place).unwrap_or(&last));
                }
            }
            let y = column.forward(x, first + index);
            for row in 0..M {
                self.store(y[row], &mut rows[row][index]);
            }
        }
    }

    /// Undoes [`Self::scatter`] in place, but for a factor `M`, given the inverse roots.
    #[inline(always)]
    pub fn gather<const M: usize>(self, roots: &Roots, band: Band) {
        let column = Column::<S, W, M>::new(self, roots, band.row_len);
        let (first, rows) = (band.start / W, vectors::<W, M>(band.rows));
        for index in 0..rows[0].len() {
            let mut x = [self.splat(0.0); M];
            for row in 0..M {
                x[row] = self.load(&rows[row][index]);
            }
            let y = column.inverse(x, first + index);
            for row in 0..M {
                self.store(y[row], &mut rows[row][index]);
            }
        }
    }
}

/// The rows as vectors. The compiler sees that they have one length, and drops the checks of their indices.
#[inline(always)]
fn vectors<'a, const W: usize, const M: usize>(rows: &'a mut [&mut [f64]]) -> [&'a mut [[f64; W]]; M] {
    let len = rows[0].len() / W;
    let mut vectors: [&mut [[f64; W]]; M] = std::array::from_fn(|_| Default::default());
    let mut rows = rows.iter_mut();
    for row in 0..M {
        vectors[row] = &mut rows.next().expect("a band has M rows").as_chunks_mut().0[..len];
    }
    vectors
}
