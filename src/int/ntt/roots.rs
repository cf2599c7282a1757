//! Roots of unity for one prime and one direction.
//!
//! A row is split as a tree. Block j of any level is the residue modulo x^len − w(j)², and its halves are
//! blocks 2j and 2j + 1 of the next level, modulo x^(len/2) ∓ w(j). Here the twiddle w(j) is the product, over the
//! set bits b of j, of a root of order 2^(b+2). So w(i + j) = w(i)·w(j) when i and j share no bit, and a small
//! table serves every length.

use std::array::from_fn;
use std::sync::OnceLock;

use super::field::{Field, ORDER, PRIMES, Prime};
use super::{LEAF, MAX_WIDTH, kernels};
use crate::simd::Isa;

/// Blocks whose twiddles are stored. Those of later blocks cost one more product each.
const STORED: usize = 1 << 12;

/// The most bits in the index of a block.
const BITS: usize = ORDER.trailing_zeros() as usize - 1;

/// At least the number of levels in a leaf, and a multiple of every width.
const LEVELS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Forward,
    Inverse,
}

/// Values that start on a cache line, so that no vector of them lies in two.
#[repr(align(64))]
pub(super) struct Aligned<const N: usize>(pub [f64; N]);

/// Holds the twiddles of one leaf after another, where they are not stored.
pub(super) type Room = Option<Aligned<LEAF>>;

/// The constants of one prime. Those of the inverse direction are made from the inverse of each root.
pub(super) struct Roots {
    pub prime: Prime,
    pub direction: Direction,
    pub thirds: OddRoots,
    pub fifths: OddRoots,
    /// w(2^b) for each b, and then zeros.
    by_bit: [f64; BITS + LEVELS],
    /// w(j), of size at most 0.56.
    stored: Box<Aligned<STORED>>,
}

/// Constants of size at most 0.5, for a root ω of order 3 or 5.
#[repr(C, align(64))]
pub(super) struct OddRoots {
    /// ω^(jc), by j and then by c.
    pub twists: [[f64; 5 * MAX_WIDTH]; 5],
    /// (ω^k + ω^−k)/2 and (ω^k − ω^−k)/2, by k.
    pub cosines: [f64; 5],
    pub sines: [f64; 5],
}

/// The twiddles of one block and of all the blocks that it splits into. They have size at most 0.56.
#[derive(Clone, Copy)]
pub(super) struct Twiddles<'a> {
    table: &'a [f64],
    /// The block's own place in the table. The halves of the block at place j are at 2j and 2j + 1.
    place: usize,
}

impl<'a> Twiddles<'a> {
    /// The twiddles of the level on which the block has split into `count` blocks.
    #[inline(always)]
    pub fn level(self, count: usize) -> &'a [f64] {
        &self.table[self.place * count..][..count]
    }
}

impl Roots {
    /// The forward and the inverse tables for a prime, built on first use.
    pub fn get(prime: usize) -> &'static [Self; 2] {
        static TABLES: [OnceLock<[Roots; 2]>; PRIMES.len()] = [const { OnceLock::new() }; _];
        TABLES[prime]
            .get_or_init(|| [Direction::Forward, Direction::Inverse].map(|way| Self::new(PRIMES[prime], way)))
    }

    fn new(prime: Prime, direction: Direction) -> Self {
        let root = if direction == Direction::Forward { prime.root } else { prime.inverse(prime.root) };
        let mut by_bit = [0; BITS + LEVELS];
        let mut power = prime.pow(root, 15);
        for entry in by_bit[..BITS].iter_mut().rev() {
            (*entry, power) = (power, prime.mul(power, power));
        }
        let mut stored = Box::new(Aligned([0.0; STORED]));
        for (j, twiddle) in stored.0[..MAX_WIDTH].iter_mut().enumerate() {
            let bits = (0..MAX_WIDTH.ilog2() as usize).filter(|bit| j >> bit & 1 == 1);
            *twiddle = prime.balanced(bits.fold(1, |product, bit| prime.mul(product, by_bit[bit])));
        }
        let by_bit = by_bit.map(|root| prime.balanced(root));
        for bit in MAX_WIDTH.ilog2() as usize..STORED.ilog2() as usize {
            let (known, next) = stored.0.split_at_mut(1 << bit);
            kernels::chosen().scale(prime, known, by_bit[bit], next);
        }
        let [thirds, fifths] =
            [3, 5].map(|order| OddRoots::new(prime, prime.pow(root, ORDER / order), order));
        Self { prime, direction, thirds, fifths, by_bit, stored }
    }

    /// A root of order 4.
    #[inline(always)]
    pub fn fourth(&self) -> f64 {
        self.by_bit[0]
    }
}

impl OddRoots {
    fn new(prime: Prime, omega: u64, order: u64) -> Self {
        let order = order as usize;
        let powers: [u64; 5] = from_fn(|k| prime.pow(omega, k as u64));
        let (up, down) = (|k: usize| powers[k % order], |k: usize| powers[(2 * order - k) % order]);
        let half = |value: u64| prime.balanced((value + value % 2 * prime.p) / 2);
        let balanced = powers.map(|power| prime.balanced(power));
        Self {
            twists: from_fn(|row| from_fn(|column| balanced[row * column % order])),
            cosines: from_fn(|k| half(up(k) + down(k))),
            sines: from_fn(|k| half(up(k) + prime.p - down(k))),
        }
    }
}

impl<S: Isa<W>, const W: usize> Field<S, W> {
    /// The twiddles that split `block` into `parts`, a power of two up to [`LEAF`]. `room` holds them if they are
    /// not stored.
    #[inline(always)]
    pub fn twiddles<'a, const N: usize>(
        self,
        roots: &'a Roots,
        block: usize,
        parts: usize,
        room: &'a mut Option<Aligned<N>>,
    ) -> Twiddles<'a> {
        if block < 2 * STORED / parts {
            return Twiddles { table: &roots.stored.0, place: block };
        }
        // The first twiddle of level k is w(2^k·block). Each level has a lane of its own here.
        let mut firsts = [1.0; LEVELS];
        for (index, lanes) in firsts.as_chunks_mut::<W>().0.iter_mut().enumerate() {
            let (mut product, mut bits) = (self.splat(1.0), block);
            while bits != 0 {
                let factors = &roots.by_bit[bits.trailing_zeros() as usize + index * W..];
                product = self.mul(product, self.load(&factors.as_chunks().0[0]));
                bits &= bits - 1;
            }
            self.store(self.reduce(product), lanes);
        }
        let table = &mut room.get_or_insert_with(|| Aligned([0.0; N])).0;
        for (level, &first) in firsts[..parts.ilog2() as usize].iter().enumerate() {
            // A level that is shorter than a vector writes past its end, and the next one writes over that.
            self.scale(&roots.stored.0[..W.max(1 << level)], first, &mut table[1 << level..]);
        }
        Twiddles { table, place: 1 }
    }

    /// Multiplies `values` of size 0.56 by a reduced `factor`. The products have size at most 0.557.
    #[inline(always)]
    pub fn scale(self, values: &[f64], factor: f64, products: &mut [f64]) {
        let (values, products) = (values.as_chunks().0, products[..values.len()].as_chunks_mut().0);
        for index in 0..values.len() {
            self.store(self.mul(self.load(&values[index]), self.splat(factor)), &mut products[index]);
        }
    }
}
