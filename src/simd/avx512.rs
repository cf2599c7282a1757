//! Vectors of eight doubles on AVX-512.
//!
//! fearless_simd offers AVX-512 only with all the extensions of Ice Lake. The transform needs far fewer, so it
//! calls the intrinsics itself and runs on Skylake and Cascade Lake too.
#![allow(unsafe_code, reason = "an intrinsic may only be called on a processor that has it")]

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, Mul, Sub};

use super::Isa;

/// Only [`Self::detect`] makes one.
#[derive(Clone, Copy)]
pub(crate) struct Avx512(());

/// Only an [`Avx512`] makes one.
#[derive(Clone, Copy)]
pub(crate) struct Vector(__m512d);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("bmi2");
        found.then_some(Self(()))
    }
}

macro_rules! operator {
    ($Op:ident $op:ident $intrinsic:ident) => {
        impl $Op for Vector {
            type Output = Self;

            #[inline(always)]
            fn $op(self, other: Self) -> Self {
                // SAFETY: a `Vector` proves the instruction set.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}

operator!(Add add _mm512_add_pd);
operator!(Sub sub _mm512_sub_pd);
operator!(Mul mul _mm512_mul_pd);

impl Isa<8> for Avx512 {
    const FUSED: bool = true;

    type Vector = Vector;

    #[inline(always)]
    fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,avx512dq,avx512vl,bmi2")]
        fn enabled<T>(kernel: impl FnOnce() -> T) -> T {
            kernel()
        }
        // SAFETY: `detect` found these features.
        unsafe { enabled(kernel) }
    }

    #[inline(always)]
    fn splat(self, value: f64) -> Vector {
        // SAFETY: `self` proves the instruction set.
        Vector(unsafe { _mm512_set1_pd(value) })
    }

    #[inline(always)]
    fn load(self, lanes: &[f64; 8]) -> Vector {
        // SAFETY: both types are eight doubles.
        Vector(unsafe { transmute::<[f64; 8], __m512d>(*lanes) })
    }

    #[inline(always)]
    fn lanes(self, vector: Vector) -> [f64; 8] {
        // SAFETY: both types are eight doubles.
        unsafe { transmute::<__m512d, [f64; 8]>(vector.0) }
    }

    #[inline(always)]
    fn mul_add(self, a: Vector, b: Vector, c: Vector) -> Vector {
        // SAFETY: `self` proves the instruction set.
        Vector(unsafe { _mm512_fmadd_pd(a.0, b.0, c.0) })
    }

    #[inline(always)]
    fn mul_sub(self, a: Vector, b: Vector, c: Vector) -> Vector {
        // SAFETY: `self` proves the instruction set.
        Vector(unsafe { _mm512_fmsub_pd(a.0, b.0, c.0) })
    }

    #[inline(always)]
    fn neg_mul_add(self, a: Vector, b: Vector, c: Vector) -> Vector {
        // SAFETY: `self` proves the instruction set.
        Vector(unsafe { _mm512_fnmadd_pd(a.0, b.0, c.0) })
    }

    #[inline(always)]
    fn add_if_negative(self, a: Vector, b: Vector) -> Vector {
        // SAFETY: `self` proves the instruction set.
        Vector(unsafe { _mm512_mask_add_pd(a.0, _mm512_cmplt_pd_mask(a.0, _mm512_setzero_pd()), a.0, b.0) })
    }

    #[inline(always)]
    fn split_words(self, words: &[u64; 8]) -> [Vector; 2] {
        // SAFETY: `self` proves the instruction set, and any 64 bytes are a vector.
        unsafe {
            let (words, low) = (transmute::<[u64; 8], __m512i>(*words), _mm512_set1_epi64(0xffff_ffff));
            [
                Vector(_mm512_cvtepu64_pd(_mm512_andnot_si512(low, words))),
                Vector(_mm512_cvtepu64_pd(_mm512_and_si512(low, words))),
            ]
        }
    }
}
