//! The loops that are compiled once for each instruction set, behind one interface.
//!
//! Each call does microseconds of work on one thread. The recursion and the threads above them are compiled once.
//! The loops use indices where `zip` would read better, because a build without LTO does not inline `zip`.

use std::ops::Range;
use std::sync::LazyLock;

use super::columns::Band;
use super::field::{Field, Prime};
use super::recombine::{Residues, Spill, fill};
use super::roots::{Direction, Room, Roots};
use super::{MIN_ROW, Sum};
use crate::int::limbs::{Binary, Decimal, Radix};
use crate::simd::{self, InstructionSet, Isa, Portable};

/// See the methods of [`Field`] that have the same names. The direction of a transform is that of its roots.
pub(super) trait Kernels: Send + Sync {
    fn scale(&self, prime: Prime, values: &[f64], factor: f64, products: &mut [f64]);
    fn scatter(&self, roots: &Roots, limbs: &[u64], band: Band);
    fn gather(&self, roots: &Roots, band: Band);
    fn step(&self, roots: &Roots, block: usize, quarters: [&mut [f64]; 4]);
    fn leaf(
        &self,
        roots: &Roots,
        block: usize,
        buffers: &mut [&mut [f64]],
        range: Range<usize>,
        room: &mut Room,
    );
    fn multiply(
        &self,
        prime: Prime,
        sums: &[Sum],
        buffers: &mut [&mut [f64]],
        stored: &[&[f64]],
        range: Range<usize>,
    );
    /// [`fill`], for the radix of this `base`.
    fn fill(&self, base: u128, residues: &Residues, start: usize, limbs: &mut [u64]) -> Spill;
}

/// The kernels for the instruction set `S`, whose registers hold `G` butterflies at a time.
pub(super) struct Compiled<S, const W: usize, const G: usize>(pub S);

/// The kernels for an instruction set.
pub(super) fn compiled_for(set: InstructionSet) -> Box<dyn Kernels> {
    match set {
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512(isa) => Box::new(Compiled::<_, 8, 4>(isa)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        InstructionSet::Avx2(isa) => Box::new(Compiled::<_, 4, 2>(isa)),
        #[cfg(target_arch = "aarch64")]
        InstructionSet::Neon(isa) => Box::new(Compiled::<_, 4, 2>(isa)),
        InstructionSet::Portable => Box::new(Compiled::<_, 4, 1>(Portable::<false>)),
    }
}

/// The kernels for the instruction set in use.
pub(super) fn chosen() -> &'static dyn Kernels {
    static CHOSEN: LazyLock<Box<dyn Kernels>> = LazyLock::new(|| compiled_for(simd::chosen()));
    &**CHOSEN
}

/// Evaluates `$body` with the instruction set enabled, as a function of its own.
macro_rules! vectorised {
    ($isa:expr, $body:expr) => {
        $isa.run(
            #[inline(always)]
            || $body,
        )
    };
}

impl<S: Isa<W>, const W: usize, const G: usize> Kernels for Compiled<S, W, G> {
    fn scale(&self, prime: Prime, values: &[f64], factor: f64, products: &mut [f64]) {
        vectorised!(self.0, Field::new(self.0, prime).scale(values, factor, products));
    }

    fn scatter(&self, roots: &Roots, limbs: &[u64], band: Band) {
        match band.rows.len() {
            3 => vectorised!(self.0, Field::new(self.0, roots.prime).scatter::<3>(roots, limbs, band)),
            4 => vectorised!(self.0, Field::new(self.0, roots.prime).scatter::<4>(roots, limbs, band)),
            _ => vectorised!(self.0, Field::new(self.0, roots.prime).scatter::<5>(roots, limbs, band)),
        }
    }

    fn gather(&self, roots: &Roots, band: Band) {
        match band.rows.len() {
            3 => vectorised!(self.0, Field::new(self.0, roots.prime).gather::<3>(roots, band)),
            4 => vectorised!(self.0, Field::new(self.0, roots.prime).gather::<4>(roots, band)),
            _ => vectorised!(self.0, Field::new(self.0, roots.prime).gather::<5>(roots, band)),
        }
    }

    fn step(&self, roots: &Roots, block: usize, quarters: [&mut [f64]; 4]) {
        if roots.direction == Direction::Forward {
            vectorised!(self.0, Field::new(self.0, roots.prime).step::<true, G>(roots, block, quarters));
        } else {
            vectorised!(self.0, Field::new(self.0, roots.prime).step::<false, G>(roots, block, quarters));
        }
    }

    fn leaf(
        &self,
        roots: &Roots,
        block: usize,
        buffers: &mut [&mut [f64]],
        range: Range<usize>,
        room: &mut Room,
    ) {
        macro_rules! leaf {
            ($forward:literal, $group:tt) => {
                vectorised!(
                    self.0,
                    Field::new(self.0, roots.prime)
                        .leaf::<$forward, $group>(roots, block, buffers, range, room)
                )
            };
        }
        match (roots.direction, range.len() >= 4 * G * W) {
            (Direction::Forward, true) => leaf!(true, G),
            (Direction::Forward, false) => leaf!(true, 1),
            (Direction::Inverse, true) => leaf!(false, G),
            (Direction::Inverse, false) => leaf!(false, 1),
        }
    }

    fn multiply(
        &self,
        prime: Prime,
        sums: &[Sum],
        buffers: &mut [&mut [f64]],
        stored: &[&[f64]],
        range: Range<usize>,
    ) {
        if range.len() >= 4 * MIN_ROW {
            vectorised!(
                self.0,
                Field::new(self.0, prime).multiply::<{ 4 * MIN_ROW }>(sums, buffers, stored, range)
            );
        } else {
            vectorised!(self.0, Field::new(self.0, prime).multiply::<MIN_ROW>(sums, buffers, stored, range));
        }
    }

    fn fill(&self, base: u128, residues: &Residues, start: usize, limbs: &mut [u64]) -> Spill {
        match (base == Binary::BASE, residues.primes()) {
            (true, 3) => vectorised!(self.0, fill::<S, W, Binary, 3>(self.0, residues, start, limbs)),
            (true, _) => vectorised!(self.0, fill::<S, W, Binary, 4>(self.0, residues, start, limbs)),
            (false, 3) => vectorised!(self.0, fill::<S, W, Decimal, 3>(self.0, residues, start, limbs)),
            (false, _) => vectorised!(self.0, fill::<S, W, Decimal, 4>(self.0, residues, start, limbs)),
        }
    }
}
