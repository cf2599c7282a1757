//! Vectors of four doubles through fearless_simd: one register of AVX2, or two of NEON.

use fearless_simd::{f64x4, prelude::*, u64x4};

use super::Isa;

/// Added to an integer in [0, 2^52), this leaves that integer in the low bits of the double.
const INTEGER_BITS: f64 = (1u64 << 52) as f64;

/// The same for a multiple of 2^32, whose quotient by 2^32 is left in the low bits.
const HIGH_BITS: f64 = INTEGER_BITS * (1u64 << 32) as f64;

/// One of fearless_simd's instruction sets that has a fused multiply-add.
#[derive(Clone, Copy)]
pub(crate) struct Four<S>(pub S);

impl<S: Simd> Isa<4> for Four<S> {
    const FUSED: bool = true;

    type Vector = f64x4<S>;

    #[inline(always)]
    fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        self.0.vectorize(kernel)
    }

    #[inline(always)]
    fn splat(self, value: f64) -> f64x4<S> {
        f64x4::splat(self.0, value)
    }

    #[inline(always)]
    fn load(self, lanes: &[f64; 4]) -> f64x4<S> {
        f64x4::load_array_ref(self.0, lanes)
    }

    #[inline(always)]
    fn lanes(self, vector: f64x4<S>) -> [f64; 4] {
        vector.to_array()
    }

    #[inline(always)]
    fn mul_add(self, a: f64x4<S>, b: f64x4<S>, c: f64x4<S>) -> f64x4<S> {
        a.mul_add_precise(b, c)
    }

    #[inline(always)]
    fn mul_sub(self, a: f64x4<S>, b: f64x4<S>, c: f64x4<S>) -> f64x4<S> {
        a.mul_sub_precise(b, c)
    }

    #[inline(always)]
    fn neg_mul_add(self, a: f64x4<S>, b: f64x4<S>, c: f64x4<S>) -> f64x4<S> {
        (-a).mul_add_precise(b, c)
    }

    #[inline(always)]
    fn add_if_negative(self, a: f64x4<S>, b: f64x4<S>) -> f64x4<S> {
        a.simd_lt(0.0).select(a + b, a)
    }

    #[inline(always)]
    fn split_words(self, words: &[u64; 4]) -> [f64x4<S>; 2] {
        // Each half goes under an exponent that gives it its weight, and the exponent's own value is taken off.
        let words = u64x4::load_array_ref(self.0, words);
        [
            ((words >> 32u32) | HIGH_BITS.to_bits()).bitcast::<f64x4<S>>() - HIGH_BITS,
            ((words & 0xffff_ffffu64) | INTEGER_BITS.to_bits()).bitcast::<f64x4<S>>() - INTEGER_BITS,
        ]
    }
}
