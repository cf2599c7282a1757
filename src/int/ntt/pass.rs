//! The work modulo one prime: transform the factors, multiply them, and transform the sums back.
//!
//! All three happen in one depth-first recursion. A block that has been split down to the size of the L1 cache is
//! multiplied and joined again while it is still there, so a long product reads main memory only a few times.

use std::ops::Range;

use smallvec::SmallVec;

use super::columns::Band;
use super::roots::{Room, Roots};
use super::row::quarters;
use super::{GRAIN, LEAF, Plan, Sum};
use crate::int::parallel;

/// The same stretch of each buffer.
pub(super) type Blocks<'a> = SmallVec<[&'a mut [f64]; 5]>;

pub(super) struct Pass<'a> {
    pub plan: &'a Plan,
    /// The forward and the inverse roots.
    pub roots: &'static [Roots; 2],
    /// Factor k is transformed in buffer k.
    pub limbs: &'a [&'a [u64]],
    /// Sum k, times the length, is left in buffer k. With no sums, the transforms of the factors are left.
    pub sums: &'a [Sum],
}

impl Pass<'_> {
    /// The factors in `stored` are transformed already. They are numbered after all the buffers.
    pub fn run(&self, buffers: &mut [&mut [f64]], stored: &[&[f64]]) {
        let (Plan { rows, row_len, kernels, .. }, [forward, inverse]) = (*self.plan, self.roots);
        for (buffer, limbs) in buffers.iter_mut().zip(self.limbs) {
            self.bands(buffer.chunks_exact_mut(row_len).collect(), 0, &|start, rows| {
                kernels.scatter(forward, limbs, Band { rows, start, row_len });
            });
        }
        self.parts(buffers, stored, rows, if rows == 4 { &|row| row } else { &|_| 0 });
        for buffer in &mut buffers[..self.sums.len()] {
            self.bands(buffer.chunks_exact_mut(row_len).collect(), 0, &|start, rows| {
                kernels.gather(inverse, Band { rows, start, row_len });
            });
        }
    }

    /// Cuts the buffers into `count` blocks, and does all the work on each. `index` numbers them in their level.
    fn parts(
        &self,
        buffers: &mut [&mut [f64]],
        stored: &[&[f64]],
        count: usize,
        index: &(dyn Fn(usize) -> usize + Sync),
    ) {
        let len = buffers[0].len() / count;
        if !self.plan.is_parallel() {
            let room = &mut None;
            return (0..count).for_each(|part| {
                self.block(buffers, stored, part * len..(part + 1) * len, index(part), room)
            });
        }
        let mut cuts: Vec<_> = buffers.iter_mut().map(|data| data.chunks_exact_mut(len)).collect();
        let parts =
            (0..count).map(|part| (part, cuts.iter_mut().filter_map(Iterator::next).collect::<Blocks>()));
        parallel::map(true, parts, |(part, mut blocks)| {
            let stored: SmallVec<[_; 4]> = stored.iter().map(|data| &data[part * len..][..len]).collect();
            if len <= GRAIN {
                self.block(&mut blocks, &stored, 0..len, index(part), &mut None);
            } else {
                self.shared_block(&mut blocks, &stored, index(part));
            }
        });
    }

    /// Does all the work on the block of this `index`, on all threads.
    fn shared_block(&self, blocks: &mut [&mut [f64]], stored: &[&[f64]], index: usize) {
        let step = |roots, data: &mut [f64]| {
            self.bands(quarters(data).into_iter().collect(), 0, &|_, parts| {
                let [a, b, c, d] = parts else { unreachable!("there are four quarters") };
                self.plan.kernels.step(roots, index, [a, b, c, d]);
            });
        };
        blocks[..self.limbs.len()].iter_mut().for_each(|data| step(&self.roots[0], data));
        self.parts(blocks, stored, 4, &|part| 4 * index + part);
        blocks[..self.sums.len()].iter_mut().for_each(|data| step(&self.roots[1], data));
    }

    /// Does all the work on the block of this `index`, which is at `range` in each buffer, on this thread.
    fn block(
        &self,
        buffers: &mut [&mut [f64]],
        stored: &[&[f64]],
        range: Range<usize>,
        index: usize,
        room: &mut Room,
    ) {
        let (kernels, [forward, inverse]) = (self.plan.kernels, self.roots);
        if range.len() <= LEAF {
            kernels.leaf(forward, index, &mut buffers[..self.limbs.len()], range.clone(), room);
            if !self.sums.is_empty() {
                kernels.multiply(forward.prime, self.sums, buffers, stored, range.clone());
                kernels.leaf(inverse, index, &mut buffers[..self.sums.len()], range, room);
            }
            return;
        }
        for data in &mut buffers[..self.limbs.len()] {
            kernels.step(forward, index, quarters(&mut data[range.clone()]));
        }
        let len = range.len() / 4;
        for (part, start) in range.clone().step_by(len).enumerate() {
            self.block(buffers, stored, start..start + len, 4 * index + part, room);
        }
        for data in &mut buffers[..self.sums.len()] {
            kernels.step(inverse, index, quarters(&mut data[range.clone()]));
        }
    }

    /// Calls `work` on bands of columns that cover `rows`, with the first column of each band.
    fn bands(&self, mut rows: Blocks, start: usize, work: &Work) {
        let half = rows[0].len() / 2;
        if !self.plan.is_parallel() || rows.len() * half < 2 * GRAIN {
            return work(start, &mut rows);
        }
        let (left, right) = rows.into_iter().map(|row| row.split_at_mut(half)).unzip();
        parallel::join(true, || self.bands(left, start, work), || self.bands(right, start + half, work));
    }
}

type Work<'a> = dyn Fn(usize, &mut [&mut [f64]]) + Sync + 'a;
