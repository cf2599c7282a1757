//! The kernels of the power-of-two transform along a row, and the products of transforms.
//!
//! Steps between whole vectors have radix 4. The last levels, whose blocks are shorter than a vector, have radix 2.
//! The forward transform leaves its output scrambled, and the inverse expects it so. The inverse is not scaled.
//!
//! With twiddles of size 0.56, a value of size x ≤ 4.46 gives a product of size 0.5 + 0.112x. So for any width:
//!
//! - Forward values stay within 2.05 between vectors: the widest factor is 2.05 + 0.73 = 2.78, and an output is at
//!   most 0.5 + 0.73 + 0.82. The levels within vectors reduce nothing, and reach 2.78, 3.6 and 4.51.
//! - The product of two transforms, one of them reduced, is within 0.96.
//! - The inverse levels within vectors reach 1.92, then 0.94 because the second reduces its sums, then 1.88.
//!   Between vectors, values stay within 2: the widest factor is 4, and an output is at most 2·0.95.
//!
//! A butterfly is one long chain of dependent operations. So the kernels take `G` of them at a time, and do one
//! level of all before the next level of any. With G = 4 on AVX-512, that is a fifth faster than one at a time.

use std::ops::Range;

use super::field::Field;
use super::roots::{Aligned, Room, Roots, Twiddles};
use super::{MAX_SUMS, Sum};
use crate::simd::Isa;

impl<S: Isa<W>, const W: usize> Field<S, W> {
    /// One radix-4 step on some columns of the quarters of `block`. They are a multiple of `G` vectors.
    #[inline(always)]
    pub fn step<const FORWARD: bool, const G: usize>(
        self,
        roots: &Roots,
        block: usize,
        quarters: [&mut [f64]; 4],
    ) {
        let mut room = None::<Aligned<{ 2 + super::MAX_WIDTH }>>;
        let twiddles = self.twiddles(roots, block, 4, &mut room);
        let (whole, halves) = (twiddles.level(1), twiddles.level(2));
        let [a, b, c, d] = quarters;
        self.radix4::<FORWARD, G>(
            [a.as_chunks_mut().0, b.as_chunks_mut().0, c.as_chunks_mut().0, d.as_chunks_mut().0],
            [whole[0], halves[0], halves[1]],
        );
    }

    /// All the levels of `block`, which is at least 4·`G` vectors long, in each of `buffers`.
    #[inline(always)]
    pub fn leaf<const FORWARD: bool, const G: usize>(
        self,
        roots: &Roots,
        block: usize,
        buffers: &mut [&mut [f64]],
        range: Range<usize>,
        room: &mut Room,
    ) {
        let twiddles = self.twiddles(roots, block, range.len(), room);
        let levels = (range.len() / W).ilog2();
        let (steps, odd) = (levels / 2, levels % 2 == 1);
        for data in buffers {
            let data = data[range.clone()].as_chunks_mut::<W>().0;
            if !FORWARD {
                self.within_vectors::<FORWARD, G>(data, twiddles);
                self.last_step::<FORWARD, G>(data, twiddles);
            } else if odd {
                self.radix2::<FORWARD>(data, twiddles);
            }
            for step in 2..steps + 1 {
                let len = 1 << (2 * if FORWARD { steps + 2 - step } else { step });
                self.across_vectors::<FORWARD, G>(data, len, twiddles);
            }
            if FORWARD {
                self.last_step::<FORWARD, G>(data, twiddles);
                self.within_vectors::<FORWARD, G>(data, twiddles);
            } else if odd {
                self.radix2::<FORWARD>(data, twiddles);
            }
        }
    }

    /// Puts sum k of the products of transforms in buffer k. The factors are `buffers`, and after them `stored`.
    ///
    /// The length of `range` is a multiple of `TILE`.
    #[inline(always)]
    pub fn multiply<const TILE: usize>(
        self,
        sums: &[Sum],
        buffers: &mut [&mut [f64]],
        stored: &[&[f64]],
        range: Range<usize>,
    ) {
        // The sums wait here, because a buffer may be overwritten only when all of them have read it.
        let mut tiles = [const { Aligned([0.0; TILE]) }; MAX_SUMS];
        for tile in 0..range.len() / TILE {
            let start = range.start + tile * TILE;
            for (place, sum) in sums.iter().enumerate() {
                let totals = tiles[place].0.as_chunks_mut().0;
                for (term, &[a, b]) in sum.iter().enumerate() {
                    let factor =
                        |k: usize| buffers.get(k).map_or_else(|| stored[k - buffers.len()], |data| &**data);
                    let (a, b) =
                        (factor(a)[start..][..TILE].as_chunks().0, factor(b)[start..][..TILE].as_chunks().0);
                    for index in 0..TILE / W {
                        let product = self.mul(self.load(&a[index]), self.reduce(self.load(&b[index])));
                        let total = &mut totals[index];
                        self.store(
                            if term == 0 { product } else { self.reduce(self.load(total) + product) },
                            total,
                        );
                    }
                }
            }
            for place in 0..sums.len() {
                buffers[place][start..][..TILE].copy_from_slice(&tiles[place].0);
            }
        }
    }

    /// One radix-4 step on every block of `len` ≥ 16 vectors.
    #[inline(always)]
    fn across_vectors<const FORWARD: bool, const G: usize>(
        self,
        data: &mut [[f64; W]],
        len: usize,
        twiddles: Twiddles,
    ) {
        let count = data.len() >> len.ilog2();
        let (wholes, halves) = (twiddles.level(count), twiddles.level(2 * count).as_chunks().0);
        for index in 0..count {
            let [low, high] = halves[index];
            self.radix4::<FORWARD, G>(quarters(&mut data[index * len..][..len]), [wholes[index], low, high]);
        }
    }

    /// The radix-4 step on blocks of four vectors.
    #[inline(always)]
    fn last_step<const FORWARD: bool, const G: usize>(self, data: &mut [[f64; W]], twiddles: Twiddles) {
        let count = data.len() / 4;
        let wholes = twiddles.level(count).as_chunks::<G>().0;
        let halves = twiddles.level(2 * count).as_chunks::<2>().0.as_chunks::<G>().0;
        for (index, blocks) in data.as_chunks_mut::<4>().0.as_chunks_mut::<G>().0.iter_mut().enumerate() {
            let (mut x, mut w) = ([[self.splat(0.0); 4]; G], [[0.0; 3]; G]);
            for g in 0..G {
                let [a, b, c, d] = &blocks[g];
                x[g] = self.load_four([a, b, c, d]);
                w[g] = [wholes[index][g], halves[index][g][0], halves[index][g][1]];
            }
            let y = self.butterflies::<FORWARD, G>(x, w);
            for g in 0..G {
                let [a, b, c, d] = &mut blocks[g];
                self.store_four(y[g], [a, b, c, d]);
            }
        }
    }

    /// The levels whose blocks are at most one vector long.
    ///
    /// An exchange between two vectors brings the low halves of their blocks into one and the high halves into the
    /// other. Run i of the lanes then belongs to block i, so the twiddles are in their usual order.
    #[inline(always)]
    fn within_vectors<const FORWARD: bool, const G: usize>(self, data: &mut [[f64; W]], twiddles: Twiddles) {
        const { assert!(W == 4 || W == 8, "the bounds are for two or three levels") };
        let count = data.len();
        let twos = twiddles.level(count).as_chunks::<2>().0.as_chunks::<G>().0;
        let fours = twiddles.level(2 * count).as_chunks::<4>().0.as_chunks::<G>().0;
        let eights =
            if W == 8 { twiddles.level(4 * count) } else { &[] }.as_chunks::<8>().0.as_chunks::<G>().0;
        for (index, pairs) in data.as_chunks_mut::<2>().0.as_chunks_mut::<G>().0.iter_mut().enumerate() {
            let mut x = [[self.splat(0.0); 2]; G];
            for g in 0..G {
                x[g] = [self.load(&pairs[g][0]), self.load(&pairs[g][1])];
            }
            if FORWARD {
                x = self.lane_level::<FORWARD, G, 2>(x, &twos[index]);
            } else if W == 8 {
                x = self.lane_level::<FORWARD, G, 8>(x, &eights[index]);
            }
            x = self.lane_level::<FORWARD, G, 4>(x, &fours[index]);
            if !FORWARD {
                x = self.lane_level::<FORWARD, G, 2>(x, &twos[index]);
            } else if W == 8 {
                x = self.lane_level::<FORWARD, G, 8>(x, &eights[index]);
            }
            for g in 0..G {
                self.store(x[g][0], &mut pairs[g][0]);
                self.store(x[g][1], &mut pairs[g][1]);
            }
        }
    }

    /// One level on pairs of vectors that hold `BLOCKS` blocks each.
    #[inline(always)]
    fn lane_level<const FORWARD: bool, const G: usize, const BLOCKS: usize>(
        self,
        mut pairs: [[S::Vector; 2]; G],
        twiddles: &[[f64; BLOCKS]; G],
    ) -> [[S::Vector; 2]; G] {
        for g in 0..G {
            let w = self.isa.spread(&twiddles[g]);
            pairs[g] = if FORWARD {
                let [a, b] = self.isa.exchange::<BLOCKS>(pairs[g]);
                let b = self.mul(b, w);
                [a + b, a - b]
            } else {
                let [a, b] = pairs[g];
                let sum = if 2 * BLOCKS == W { self.reduce(a + b) } else { a + b };
                self.isa.exchange::<BLOCKS>([sum, self.mul(a - b, w)])
            };
        }
        pairs
    }

    #[inline(always)]
    fn radix4<const FORWARD: bool, const G: usize>(self, [a, b, c, d]: [&mut [[f64; W]]; 4], w: [f64; 3]) {
        let a = a.as_chunks_mut::<G>().0;
        let b = &mut b.as_chunks_mut::<G>().0[..a.len()];
        let c = &mut c.as_chunks_mut::<G>().0[..a.len()];
        let d = &mut d.as_chunks_mut::<G>().0[..a.len()];
        for index in 0..a.len() {
            let (a, b, c, d) = (&mut a[index], &mut b[index], &mut c[index], &mut d[index]);
            let mut x = [[self.splat(0.0); 4]; G];
            for g in 0..G {
                x[g] = self.load_four([&a[g], &b[g], &c[g], &d[g]]);
            }
            let y = self.butterflies::<FORWARD, G>(x, [w; G]);
            for g in 0..G {
                self.store_four(y[g], [&mut a[g], &mut b[g], &mut c[g], &mut d[g]]);
            }
        }
    }

    #[inline(always)]
    fn radix2<const FORWARD: bool>(self, data: &mut [[f64; W]], twiddles: Twiddles) {
        let w = self.splat(twiddles.level(1)[0]);
        let (low, high) = data.split_at_mut(data.len() / 2);
        for index in 0..low.len() {
            let (a, b) = (&mut low[index], &mut high[index]);
            let (x, y) = (self.load(a), self.load(b));
            let (x, y) = if FORWARD {
                let (x, y) = (self.reduce(x), self.mul(y, w));
                (x + y, x - y)
            } else {
                (self.reduce(x + y), self.mul(x - y, w))
            };
            self.store(x, a);
            self.store(y, b);
        }
    }

    /// Radix-4 butterflies. The twiddles of each are that of the whole block, and those of its two halves.
    #[inline(always)]
    fn butterflies<const FORWARD: bool, const G: usize>(
        self,
        mut x: [[S::Vector; 4]; G],
        w: [[f64; 3]; G],
    ) -> [[S::Vector; 4]; G] {
        for g in 0..G {
            let ([a, b, c, d], [whole, low, high]) = (x[g], w[g]);
            x[g] = if FORWARD {
                let (a, c, d) =
                    (self.reduce(a), self.mul(c, self.splat(whole)), self.mul(d, self.splat(whole)));
                [a + c, b + d, a - c, b - d]
            } else {
                let (low, high) = (self.splat(low), self.splat(high));
                [self.reduce(a + b), self.mul(a - b, low), self.reduce(c + d), self.mul(c - d, high)]
            };
        }
        for g in 0..G {
            let ([a, b, c, d], [whole, low, high]) = (x[g], w[g]);
            x[g] = if FORWARD {
                let (b, d) = (self.mul(b, self.splat(low)), self.mul(d, self.splat(high)));
                [a + b, a - b, c + d, c - d]
            } else {
                [a + c, b + d, self.mul(a - c, self.splat(whole)), self.mul(b - d, self.splat(whole))]
            };
        }
        x
    }

    #[inline(always)]
    fn load_four(self, [a, b, c, d]: [&[f64; W]; 4]) -> [S::Vector; 4] {
        [self.load(a), self.load(b), self.load(c), self.load(d)]
    }

    #[inline(always)]
    fn store_four(self, values: [S::Vector; 4], [a, b, c, d]: [&mut [f64; W]; 4]) {
        self.store(values[0], a);
        self.store(values[1], b);
        self.store(values[2], c);
        self.store(values[3], d);
    }
}

#[inline(always)]
pub(super) fn quarters<T>(data: &mut [T]) -> [&mut [T]; 4] {
    let quarter = data.len() / 4;
    let (a, rest) = data.split_at_mut(quarter);
    let (b, rest) = rest.split_at_mut(quarter);
    let (c, d) = rest.split_at_mut(quarter);
    [a, b, c, d]
}
