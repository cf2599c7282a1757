//! Cyclic convolution of limb vectors by number-theoretic transforms over three or four primes.
//!
//! Each limb is one coefficient. A coefficient of the result is a sum of at most `overlap` products below
//! B², and [`Plan::new`] takes enough primes that their product is larger, so the residues determine it.
//! `field` shows why the arithmetic on residues is exact.
//!
//! A length is 3, 4 or 5 rows of a power of two, so at most a quarter of it is padding. `columns` splits a vector
//! into rows, `row` transforms each, and `recombine` turns the residues back into limbs. Those three are generic
//! over the width of a vector. `kernels` compiles them for each instruction set, and `pass` calls them.
#![allow(clippy::needless_range_loop, reason = "see `kernels`")]

mod buffer;
mod columns;
mod field;
mod kernels;
mod pass;
mod recombine;
mod roots;
mod row;
#[cfg(test)]
mod tests;

use std::ops::Range;

use smallvec::SmallVec;

use crate::int::limbs::Radix;
use crate::int::parallel;
use buffer::Buffer;
use field::PRIMES;
use kernels::Kernels;
use pass::{Blocks, Pass};
use recombine::Residues;
use roots::Roots;

/// The most doubles in a vector of any instruction set.
const MAX_WIDTH: usize = 8;

/// The shortest row: the last steps work on four vectors at once.
const MIN_ROW: usize = 4 * MAX_WIDTH;

/// Blocks of up to this length are finished level by level. Two of them and their twiddles fit the L1 cache.
const LEAF: usize = 1 << 10;

/// The length from which a convolution uses threads.
const PARALLEL_FROM: usize = 1 << 13;

/// The length from which the primes take turns, so that only one of them holds scratch memory.
const IN_TURN_FROM: usize = 1 << 16;

/// Blocks of up to this length are not shared between threads.
const GRAIN: usize = 1 << 13;

/// The most sums of one convolution: the entries of a 2×2 matrix.
const MAX_SUMS: usize = 4;

/// The shape of a convolution.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    rows: usize,
    row_len: usize,
    primes: usize,
    kernels: &'static dyn Kernels,
}

/// A transformed vector, for each prime of the [`Plan`] that made it.
pub(crate) struct Spectrum(Vec<Buffer>);

/// A vector no longer than the plan, or its transform.
#[derive(Clone, Copy)]
pub(crate) enum Operand<'a> {
    Limbs(&'a [u64]),
    Spectrum(&'a Spectrum),
}

/// A sum of one or more products. Each factor is given by its place in a list of operands.
pub(crate) type Sum = SmallVec<[[usize; 2]; 2]>;

impl Plan {
    /// The shortest plan of at least `len` that is exact when a coefficient sums up to `overlap` products.
    pub fn new<R: Radix>(len: usize, overlap: usize) -> Self {
        let shape = |rows: usize| (rows, len.div_ceil(rows).next_power_of_two().max(MIN_ROW));
        let (rows, row_len) = [3, 5].map(shape).into_iter().fold(shape(4), |best, other| {
            std::cmp::min_by_key(best, other, |(rows, row_len)| rows * row_len)
        });
        // A fourth prime makes room for 2^70 products, more than any memory holds.
        let primes = if overlap <= const { three_prime_overlap(R::BASE) } { 3 } else { 4 };
        Self { rows, row_len, primes, kernels: kernels::chosen() }
    }

    pub fn len(&self) -> usize {
        self.rows * self.row_len
    }

    fn is_parallel(&self) -> bool {
        self.len() >= PARALLEL_FROM
    }

    /// Transforms `limbs` for later use as an [`Operand`].
    pub fn transform(&self, limbs: &[u64]) -> Spectrum {
        Spectrum(parallel::map(self.is_parallel(), 0..self.primes, |prime| {
            let mut buffer = Buffer::lasting(self.len());
            Pass { plan: self, roots: Roots::get(prime), limbs: &[limbs], sums: &[] }
                .run(&mut [&mut buffer], &[]);
            buffer
        }))
    }

    /// Computes `sums` of cyclic convolutions, and reads the coefficients `columns` of each as a number in base B.
    ///
    /// Each operand is transformed once, however many products use it. An answer has a few more limbs than there are
    /// columns, for what the top ones carry, and `room` for more.
    pub fn convolve<R: Radix, const N: usize>(
        &self,
        operands: &[Operand],
        mut sums: [Sum; N],
        columns: Range<usize>,
        room: usize,
    ) -> [Vec<u64>; N] {
        const { assert!(N <= MAX_SUMS) };
        parallel::enter(self.is_parallel(), || {
            let buffers = self.residues(operands, &mut sums);
            std::array::from_fn(|sum| {
                let residues: SmallVec<[_; 4]> =
                    buffers.iter().skip(sum).step_by(N).map(|data| &**data).collect();
                Residues(&residues).recombine::<R>(self, columns.clone(), room)
            })
        })
    }

    /// The `sums` times the length, modulo the first prime, then modulo the second, and so on.
    fn residues(&self, operands: &[Operand], sums: &mut [Sum]) -> Vec<Buffer> {
        // A pass numbers its buffers first, and then the stored transforms.
        let (mut limbs, mut spectra) = (SmallVec::<[_; 4]>::new(), SmallVec::<[_; 4]>::new());
        let fresh = operands.iter().filter(|operand| matches!(operand, Operand::Limbs(_))).count();
        let buffers = fresh.max(sums.len());
        let places = operands.iter().map(|operand| match *operand {
            Operand::Limbs(operand) => {
                limbs.push(operand);
                limbs.len() - 1
            }
            Operand::Spectrum(operand) => {
                spectra.push(operand);
                buffers + spectra.len() - 1
            }
        });
        let places: SmallVec<[_; 8]> = places.collect();
        sums.iter_mut().flatten().flatten().for_each(|factor| *factor = places[*factor]);

        let allocate =
            |count| parallel::map(self.len() >= IN_TURN_FROM, 0..count, |_| Buffer::new(self.len()));
        let pass = |prime: usize, results: &mut [Buffer], scratch: &mut [Buffer]| {
            let stored: SmallVec<[_; 4]> = spectra.iter().map(|spectrum| &*spectrum.0[prime]).collect();
            let mut buffers: Blocks = results.iter_mut().chain(scratch).map(|data| &mut **data).collect();
            Pass { plan: self, roots: Roots::get(prime), limbs: &limbs, sums }.run(&mut buffers, &stored);
        };
        let mut results = allocate(self.primes * sums.len());
        let primes = results.chunks_mut(sums.len()).enumerate();
        if self.is_parallel() && self.len() < IN_TURN_FROM {
            parallel::map(true, primes, |(prime, results)| {
                pass(prime, results, &mut allocate(buffers - sums.len()))
            });
        } else {
            let mut scratch = allocate(buffers - sums.len());
            primes.for_each(|(prime, results)| pass(prime, results, &mut scratch));
        }
        results
    }
}

/// A lower bound on p₀p₁p₂/B², which is under 2^23: how many products a coefficient may sum with three primes.
const fn three_prime_overlap(base: u128) -> usize {
    (PRIMES[0].p as u128 * PRIMES[1].p as u128 / base * PRIMES[2].p as u128 / base) as usize
}
