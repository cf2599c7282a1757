//! The instruction sets that vector code is compiled for, and the choice between them at run time.
//!
//! | Instruction set | Doubles in a vector | File |
//! |---|--:|---|
//! | AVX-512 | 8 | `avx512` |
//! | AVX2, NEON | 4 | `four` |
//! | Any processor | 4 | `portable` |
//!
//! The environment variable `ZECKON_SIMD` names one of them, for measurements. Answers do not depend on it.

#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64"))]
mod four;
mod portable;

use std::ops::{Add, Mul, Sub};
use std::sync::LazyLock;

pub(crate) use portable::Portable;

#[cfg(all(target_arch = "x86", not(target_feature = "sse2")))]
compile_error!(
    "zeckon needs SSE2 on x86: the x87 unit rounds to 64 bits, which would make long products wrong. \
     Use an i686 target, or add `-C target-feature=+sse2` to RUSTFLAGS."
);

/// An instruction set with vectors of `W` doubles. A value of the type proves that the processor has it.
pub(crate) trait Isa<const W: usize>: Copy + Send + Sync + 'static {
    /// Whether it has a fused multiply-add. If not, the three fused methods are never called.
    const FUSED: bool;

    type Vector: Copy + Add<Output = Self::Vector> + Sub<Output = Self::Vector> + Mul<Output = Self::Vector>;

    /// Calls `kernel` with the instruction set enabled. Only what is inlined into it gets vector code.
    fn run<T>(self, kernel: impl FnOnce() -> T) -> T;

    fn splat(self, value: f64) -> Self::Vector;

    fn load(self, lanes: &[f64; W]) -> Self::Vector;

    fn lanes(self, vector: Self::Vector) -> [f64; W];

    /// ab + c, rounded once.
    fn mul_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector;

    /// ab − c, rounded once.
    fn mul_sub(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector;

    /// c − ab, rounded once.
    fn neg_mul_add(self, a: Self::Vector, b: Self::Vector, c: Self::Vector) -> Self::Vector;

    /// a + b in the lanes where a < 0, and a in the others.
    fn add_if_negative(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Each word as the sum of two doubles: a multiple of 2^32, and a rest below 2^32.
    fn split_words(self, words: &[u64; W]) -> [Self::Vector; 2];

    /// Cuts the lanes into `RUNS` equal runs, and fills each with its value. The compiler makes one shuffle of this.
    #[inline(always)]
    fn spread<const RUNS: usize>(self, values: &[f64; RUNS]) -> Self::Vector {
        let mut lanes = [0.0; W];
        for lane in 0..W {
            lanes[lane] = values[lane * RUNS / W];
        }
        self.load(&lanes)
    }

    /// Cuts both vectors into `RUNS` equal runs, and swaps each odd run of the first with the run before it in the
    /// second. This undoes itself, and the compiler makes two shuffles of it.
    #[inline(always)]
    fn exchange<const RUNS: usize>(self, [a, b]: [Self::Vector; 2]) -> [Self::Vector; 2] {
        let (mut a, mut b, run) = (self.lanes(a), self.lanes(b), W / RUNS);
        for lane in 0..W {
            if lane & run != 0 {
                (a[lane], b[lane - run]) = (b[lane - run], a[lane]);
            }
        }
        [self.load(&a), self.load(&b)]
    }
}

/// An instruction set that this processor has.
#[derive(Clone, Copy)]
pub(crate) enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    Avx2(four::Four<fearless_simd::Avx2>),
    #[cfg(target_arch = "aarch64")]
    Neon(four::Four<fearless_simd::Neon>),
    Portable,
}

impl InstructionSet {
    /// As [`Isa::run`], for plain loops that the compiler turns into vector code.
    #[inline(always)]
    pub fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(isa) => isa.run(kernel),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2(isa) => isa.run(kernel),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(isa) => isa.run(kernel),
            Self::Portable => kernel(),
        }
    }
}

/// Each instruction set of this processor with its name, the fastest first.
pub(crate) fn available() -> impl Iterator<Item = (&'static str, InstructionSet)> {
    let found = [
        #[cfg(target_arch = "x86_64")]
        avx512::Avx512::detect().map(|isa| ("avx512", InstructionSet::Avx512(isa))),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        fearless_simd::Level::new().as_avx2().map(|simd| ("avx2", InstructionSet::Avx2(four::Four(simd)))),
        #[cfg(target_arch = "aarch64")]
        fearless_simd::Level::new().as_neon().map(|simd| ("neon", InstructionSet::Neon(four::Four(simd)))),
        Some(("portable", InstructionSet::Portable)),
    ];
    found.into_iter().flatten()
}

/// The instruction set in use: the one that `ZECKON_SIMD` names if the processor has it, and else the fastest.
pub(crate) fn chosen() -> InstructionSet {
    static CHOSEN: LazyLock<InstructionSet> = LazyLock::new(|| {
        let wanted = std::env::var_os("ZECKON_SIMD").unwrap_or_default();
        let named = available().find(|(name, _)| wanted == *name);
        named.or_else(|| available().next()).map_or(InstructionSet::Portable, |(_, set)| set)
    });
    *CHOSEN
}
