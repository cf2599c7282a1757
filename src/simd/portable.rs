//! Vectors of any width as arrays, for any processor.

use std::array::from_fn;
use std::ops::{Add, Mul, Sub};

use super::Isa;

/// Plain Rust. With `FUSED` it rounds just as the vector instructions do, which lets the tests run every width on
/// every machine. That is slow where the fused operation is emulated, so products use it without.
#[derive(Clone, Copy)]
pub(crate) struct Portable<const FUSED: bool>;

#[derive(Clone, Copy)]
pub(crate) struct Array<const W: usize>([f64; W]);

macro_rules! operator {
    ($Op:ident $op:ident) => {
        impl<const W: usize> $Op for Array<W> {
            type Output = Self;

            #[inline]
            fn $op(mut self, other: Self) -> Self {
                for lane in 0..W {
                    self.0[lane] = self.0[lane].$op(other.0[lane]);
                }
                self
            }
        }
    };
}

operator!(Add add);
operator!(Sub sub);
operator!(Mul mul);

impl<const FUSED: bool, const W: usize> Isa<W> for Portable<FUSED> {
    const FUSED: bool = FUSED;

    type Vector = Array<W>;

    fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        kernel()
    }

    fn splat(self, value: f64) -> Array<W> {
        Array([value; W])
    }

    fn load(self, lanes: &[f64; W]) -> Array<W> {
        Array(*lanes)
    }

    fn lanes(self, vector: Array<W>) -> [f64; W] {
        vector.0
    }

    #[inline(never)]
    fn mul_add(self, a: Array<W>, b: Array<W>, c: Array<W>) -> Array<W> {
        Array(from_fn(|lane| a.0[lane].mul_add(b.0[lane], c.0[lane])))
    }

    fn mul_sub(self, a: Array<W>, b: Array<W>, c: Array<W>) -> Array<W> {
        self.mul_add(a, b, Array([0.0; W]) - c)
    }

    fn neg_mul_add(self, a: Array<W>, b: Array<W>, c: Array<W>) -> Array<W> {
        self.mul_add(Array([0.0; W]) - a, b, c)
    }

    fn add_if_negative(self, a: Array<W>, b: Array<W>) -> Array<W> {
        Array(from_fn(|lane| a.0[lane] + if a.0[lane] < 0.0 { b.0[lane] } else { 0.0 }))
    }

    fn split_words(self, words: &[u64; W]) -> [Array<W>; 2] {
        [u64::MAX << 32, u64::MAX >> 32].map(|mask| Array(words.map(|word| (word & mask) as f64)))
    }
}
