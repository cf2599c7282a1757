//! Exact arithmetic modulo a prime p < 0.8·2^50, on integers held in doubles.
//!
//! # Why it is exact
//!
//! Doubles hold every integer up to 2^53 > 10p, so sums of a few residues are exact. For a product,
//! h = fl(ab) and a fused multiply-add gives l = ab − h exactly. Let q be h·fl(1/p) rounded to the nearest
//! integer; adding and subtracting 1.5·2^52 does that while |ab| ≤ 2.5p². Both h and fl(1/p) are within a
//! factor 1 ± 2^−53 of the truth, so |ab/p − q| ≤ 1/2 + |ab|/p·2^−52, and
//!
//! > |ab − qp| ≤ (0.5 + 0.2·|a/p|·|b/p|)·p.
//!
//! So h − qp is a small integer too, the second fused operation is exact, and so is adding l.
//! The transform's files track the size of their values, in units of p, by this rule.
//!
//! Without a fused operation, ab − qp is taken in wrapping integers and reduced once more, to size 0.5.

use crate::simd::Isa;

/// The order of the roots of unity in [`PRIMES`]: transforms may have any length that divides it.
pub(super) const ORDER: u64 = 15 << 30;

/// The four largest primes below 0.8·2^50 that are 1 modulo [`ORDER`], each with a root of that order.
pub(super) const PRIMES: [Prime; 4] = [
    Prime { p: 900_702_960_353_281, root: 264_886_212_361_394 },
    Prime { p: 900_525_792_952_321, root: 209_658_628_401_505 },
    Prime { p: 900_380_837_806_081, root: 750_140_535_124_631 },
    Prime { p: 900_364_731_678_721, root: 750_214_237_733_057 },
];

/// A prime, with plain integer arithmetic for setting up constants.
#[derive(Clone, Copy)]
pub(super) struct Prime {
    pub p: u64,
    pub root: u64,
}

impl Prime {
    pub const fn mul(self, a: u64, b: u64) -> u64 {
        (a as u128 * b as u128 % self.p as u128) as u64
    }

    pub const fn pow(self, mut base: u64, mut exponent: u64) -> u64 {
        let mut power = 1;
        while exponent > 0 {
            if exponent % 2 == 1 {
                power = self.mul(power, base);
            }
            (base, exponent) = (self.mul(base, base), exponent / 2);
        }
        power
    }

    pub const fn inverse(self, a: u64) -> u64 {
        self.pow(a, self.p - 2)
    }

    /// The residue of least magnitude, as the vector code wants its constants.
    pub const fn balanced(self, a: u64) -> f64 {
        let a = a % self.p;
        if a > self.p / 2 { -((self.p - a) as f64) } else { a as f64 }
    }
}

/// A prime in every lane of a vector. The kernels in `columns`, `row` and `recombine` are its methods.
#[derive(Clone, Copy)]
pub(super) struct Field<S: Isa<W>, const W: usize> {
    pub isa: S,
    p: S::Vector,
    inverse: S::Vector,
}

/// Doubles near this are one apart, so adding it rounds to an integer.
pub(super) const ROUNDER: f64 = (3u64 << 51) as f64;

impl<S: Isa<W>, const W: usize> Field<S, W> {
    #[inline(always)]
    pub fn new(isa: S, prime: Prime) -> Self {
        let p = prime.p as f64;
        Self { isa, p: isa.splat(p), inverse: isa.splat(1.0 / p) }
    }

    #[inline(always)]
    pub fn splat(self, value: f64) -> S::Vector {
        self.isa.splat(value)
    }

    #[inline(always)]
    pub fn load(self, lanes: &[f64; W]) -> S::Vector {
        self.isa.load(lanes)
    }

    #[inline(always)]
    pub fn store(self, vector: S::Vector, lanes: &mut [f64; W]) {
        *lanes = self.isa.lanes(vector);
    }

    /// A congruent value of size at most 0.5 + 2^−17, for an integer below 2^53.
    #[inline(always)]
    pub fn reduce(self, a: S::Vector) -> S::Vector {
        if !S::FUSED {
            return self.plain_product(a, self.splat(1.0));
        }
        let rounder = self.splat(ROUNDER);
        self.isa.neg_mul_add(self.isa.mul_add(a, self.inverse, rounder) - rounder, self.p, a)
    }

    /// A value congruent to a·b, of size at most 0.5 + 0.2·|a|·|b|. It needs |a|·|b| ≤ 2.5.
    #[inline(always)]
    pub fn mul(self, a: S::Vector, b: S::Vector) -> S::Vector {
        if !S::FUSED {
            return self.plain_product(a, b);
        }
        let high = a * b;
        self.reduce(high) + self.isa.mul_sub(a, b, high)
    }

    /// Residues of size at most 0.501 for a vector of limbs.
    #[inline(always)]
    pub fn residues(self, limbs: &[u64; W]) -> S::Vector {
        let [high, low] = self.isa.split_words(limbs);
        if !S::FUSED {
            return self.mul(high * self.splat(1.0 / 4_294_967_296.0), self.splat(4_294_967_296.0)) + low;
        }
        // The fused reduction is exact for any integer below 2^64 that a double holds.
        self.reduce(high) + low
    }

    /// The congruent value in [0, p).
    #[inline(always)]
    pub fn canonical(self, a: S::Vector) -> S::Vector {
        self.isa.add_if_negative(self.reduce(a), self.p)
    }

    /// The residues of least size of products that are at most 2.5p², without a fused operation.
    #[inline(never)]
    fn plain_product(self, a: S::Vector, b: S::Vector) -> S::Vector {
        let (p, inverse) = (self.isa.lanes(self.p)[0], self.isa.lanes(self.inverse)[0]);
        let quotient = |value: f64| value * inverse + ROUNDER - ROUNDER;
        let mut products = self.isa.lanes(a);
        for (a, b) in products.iter_mut().zip(self.isa.lanes(b)) {
            let multiple = (quotient(*a * b) as i64).wrapping_mul(p as i64);
            let rest = (*a as i64).wrapping_mul(b as i64).wrapping_sub(multiple) as f64;
            *a = rest - quotient(rest) * p;
        }
        self.load(&products)
    }
}
