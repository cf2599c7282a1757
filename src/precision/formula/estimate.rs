//! [`Estimate`]: a double with a bound on its error, in code without branches, which the compiler turns into vectors.
//!
//! The bounds rest only on IEEE 754's correctly rounded operations. Below, u is 2⁻⁵³. The bound on each
//! function has room for one more rounding to f64.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, LN_2, LOG2_E, SQRT_2};

use super::program::Comparison;
use crate::float::{Format, Radix};

const U: f64 = f64::EPSILON / 2.0;
/// Covers the roundings in the computation of one radius.
const UP: f64 = 1.0 + 32.0 * U;
/// Values are zero or between these, so that no product or residual overflows or underflows.
const SMALLEST: f64 = 1e-130;
const LARGEST: f64 = 1e130;
/// Radii are zero or at least this.
const LEAST_RADIUS: f64 = 1e-150;
/// Adding this to a number below 2⁵¹ rounds it to an integer, which is then in the low bits of the sum.
const TO_INTEGER: f64 = (3u64 << 51) as f64;

/// The interval value ± radius. A radius that is NaN or infinite means that nothing is known.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    pub(super) value: f64,
    pub(super) radius: f64,
}

/// The result of an arithmetic operation on estimates.
#[derive(Clone, Copy)]
pub(super) struct Raw {
    /// The result on the operands' values, rounded to a double.
    value: f64,
    /// How far the operands' radii can move the result.
    spread: f64,
    /// Zero exactly if that rounding changed nothing.
    residual: f64,
}

impl Raw {
    /// The exact result. The interval also holds that result rounded to f64, or to a wider binary format.
    #[inline(always)]
    pub(super) fn exact(self) -> Estimate {
        let rounding =
            if (self.residual == 0.0) & (self.spread == 0.0) { 0.0 } else { 2.0 * U * self.value.abs() };
        Estimate::new(self.value, self.spread + rounding)
    }

    /// The result rounded to f64. For exact operands, that is what the processor gave.
    #[inline(always)]
    pub(super) fn as_f64(self) -> Estimate {
        let rounding = if self.spread == 0.0 { 0.0 } else { 2.0 * U * self.value.abs() };
        Estimate::new(self.value, self.spread + rounding)
    }

    /// The result rounded to a binary format that lacks `missing` ≥ 1 bits of a double, if the operands `are_points`.
    ///
    /// The ties of that format are doubles. So rounding to a double first does harm only where it moves onto a tie.
    #[inline(always)]
    pub(super) fn narrowed(self, are_points: bool, rounding: &Rounding, missing: u32) -> Estimate {
        let is_tie = self.value.to_bits() << (64 - missing) == 1 << 63;
        let known = are_points & (!is_tie | (self.residual == 0.0)) & rounding.is_normal(self.value, 0.0);
        Estimate::point_if(known, Rounding::narrow(self.value, missing))
    }
}

/// What the word-sized evaluators need to know of a format.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rounding {
    /// For a binary format, how many of a double's 53 bits it lacks.
    pub(super) missing_bits: Option<u32>,
    /// At least the relative error of one rounding.
    pub(super) roundoff: f64,
    /// Integers up to this size are exact.
    pub(super) integers: f64,
    /// Sizes between these neither underflow nor overflow.
    least: f64,
    greatest: f64,
}

impl Rounding {
    pub(super) fn of(format: Format) -> Self {
        let power = |exponent: i64| {
            let size = format.base().power(exponent.unsigned_abs().min(400)).approx().min(1e200);
            if exponent < 0 { 1.0 / size } else { size }
        };
        let max = format.max_exponent().unwrap_or(400);
        Self {
            missing_bits: (format.base() == Radix::Two).then(|| 53u32.saturating_sub(format.digits())),
            roundoff: power(1 - i64::from(format.digits())) / 2.0 * (1.0 + 1e-9),
            integers: power(format.digits().into()).min(2.0 / U) * (1.0 - 1e-9),
            least: power(1 - max) * 1.01,
            greatest: power(max + 1) * 0.99,
        }
    }

    /// Whether all of `value` ± `radius` is normal in the format, or it is exactly zero.
    #[inline(always)]
    pub(super) fn is_normal(&self, value: f64, radius: f64) -> bool {
        let size = value.abs();
        ((size - radius > self.least) & (size + radius < self.greatest)) | (size + radius == 0.0)
    }

    /// A bound on the distance from `value` to any rounded point of `value` ± `radius`.
    #[inline(always)]
    pub(super) fn radius_after(&self, value: f64, radius: f64) -> f64 {
        let size = value.abs() + radius;
        if size < self.greatest { radius + (size + self.least) * self.roundoff } else { f64::NAN }
    }

    /// Rounds a normal double to the format, which lacks `missing` ≥ 1 of its bits.
    #[inline(always)]
    pub(super) fn narrow(x: f64, missing: u32) -> f64 {
        let bits = x.to_bits();
        f64::from_bits(
            bits.wrapping_add((1 << (missing - 1)) - 1 + (bits >> missing & 1)) >> missing << missing,
        )
    }
}

/// c₀ + c₁x + c₂x² + …, by Horner's rule.
#[inline(always)]
fn polynomial<const N: usize>(x: f64, coefficients: &[f64; N]) -> f64 {
    let (mut sum, mut index) = (coefficients[N - 1], N - 1);
    while index > 0 {
        index -= 1;
        sum = sum.mul_add(x, coefficients[index]);
    }
    sum
}

/// 1/first!, 1/(first + step)!, 1/(first + 2·step)!, …
const fn inverse_factorials<const N: usize>(first: usize, step: usize) -> [f64; N] {
    let (mut all, mut factorial, mut k) = ([1.0; N], 1.0, 1);
    while k <= first + step * (N - 1) {
        factorial *= k as f64;
        if k >= first && (k - first).is_multiple_of(step) {
            all[(k - first) / step] = 1.0 / factorial;
        }
        k += 1;
    }
    all
}

impl Estimate {
    #[inline(always)]
    pub(super) fn new(value: f64, radius: f64) -> Self {
        let radius = radius.mul_add(UP, if radius > 0.0 { LEAST_RADIUS } else { 0.0 });
        let in_range = ((value.abs() > SMALLEST) & (value.abs() < LARGEST)) | (value == 0.0);
        Self { value, radius: if in_range { radius } else { f64::NAN } }
    }

    /// `value` exactly if `known`, and else nothing.
    #[inline(always)]
    fn point_if(known: bool, value: f64) -> Self {
        Self { value, radius: if known { 0.0 } else { f64::NAN } }
    }

    /// Two doubles that enclose the interval. They are equal if the radius is zero.
    #[inline(always)]
    fn ends(self) -> [f64; 2] {
        let margin =
            if self.radius == 0.0 { 0.0 } else { self.value.abs().mul_add(2.0 * U, self.radius * UP) };
        [self.value - margin, self.value + margin]
    }

    #[inline(always)]
    pub(super) fn integer(n: i64) -> Raw {
        let value = n as f64;
        Raw { value, spread: 0.0, residual: if value.abs() < 1.0 / U { 0.0 } else { 1.0 } }
    }

    #[inline(always)]
    pub(super) fn neg(self) -> Self {
        Self { value: -self.value, radius: self.radius }
    }

    #[inline(always)]
    pub(super) fn add(self, other: Self) -> Raw {
        let value = self.value + other.value;
        let part = value - self.value;
        Raw {
            value,
            spread: self.radius + other.radius,
            residual: (self.value - (value - part)) + (other.value - part),
        }
    }

    #[inline(always)]
    pub(super) fn mul(self, other: Self) -> Raw {
        let value = self.value * other.value;
        let spread = (self.value.abs() + self.radius).mul_add(other.radius, other.value.abs() * self.radius);
        Raw { value, spread, residual: self.value.mul_add(other.value, -value) }
    }

    /// (a + ε)/(b + δ) − a/b = (ε − δ·a/b)/(b + δ).
    #[inline(always)]
    pub(super) fn div(self, other: Self) -> Raw {
        let value = self.value / other.value;
        let moved = value.abs().mul_add(other.radius, self.radius);
        let moved = moved + if other.radius > 0.0 { LEAST_RADIUS } else { 0.0 };
        let spread = moved / (other.value.abs() - other.radius);
        let spread = if other.value.abs() > 2.0 * other.radius { spread } else { f64::NAN };
        Raw { value, spread, residual: value.mul_add(other.value, -self.value) }
    }

    /// |√(x + ε) − √x| ≤ |ε|/√x.
    #[inline(always)]
    pub(super) fn sqrt(self) -> Raw {
        let value = self.value.sqrt();
        let spread =
            if self.value >= self.radius { self.radius / (value + f64::MIN_POSITIVE) } else { f64::NAN };
        Raw { value, spread, residual: value.mul_add(value, -self.value) }
    }

    #[inline(always)]
    pub(super) fn floor(self) -> Self {
        let [low, high] = self.ends();
        Self::point_if(low.floor() == high.floor(), low.floor())
    }

    #[inline(always)]
    pub(super) fn truncate(self) -> Self {
        let [low, high] = self.ends();
        Self::point_if(low.trunc() == high.trunc(), low.trunc())
    }

    #[inline(always)]
    pub(super) fn compare(self, other: Self, comparison: Comparison) -> Self {
        let (difference, radius) = (self.value - other.value, self.radius + other.radius);
        let holds = ((comparison != Comparison::Equal) & (difference < 0.0))
            | ((comparison != Comparison::Less) & (difference == 0.0));
        Self::point_if((radius == 0.0) | (difference.abs() > radius * UP), if holds { 1.0 } else { 0.0 })
    }

    #[inline(always)]
    pub(super) fn select(self, then: Self, otherwise: Self) -> Self {
        let value = if self.value != 0.0 { then.value } else { otherwise.value };
        let radius = if self.value != 0.0 { then.radius } else { otherwise.radius };
        let known = (self.radius == 0.0) | (self.value.abs() > self.radius);
        Self { value, radius: if known { radius } else { f64::NAN } }
    }

    /// Rounds to a binary format that lacks `missing` ≥ 1 bits of a double. Rounding is monotonic.
    #[inline(always)]
    pub(super) fn round_narrow(self, rounding: &Rounding, missing: u32) -> Self {
        let [low, high] = self.ends();
        let (low, high) = (Rounding::narrow(low, missing), Rounding::narrow(high, missing));
        let known = (low == high) & rounding.is_normal(self.value, self.radius);
        let radius = if known { 0.0 } else { rounding.radius_after(self.value, self.radius) };
        Self::new(if known { low } else { self.value }, radius)
    }

    /// Rounds to a decimal format, or to a binary one that holds every double.
    #[inline(always)]
    pub(super) fn round_wide(self, rounding: &Rounding) -> Self {
        let is_whole = (self.value == self.value.floor()) & (self.value.abs() <= rounding.integers);
        let fits = (rounding.missing_bits.is_some() | is_whole) & rounding.is_normal(self.value, 0.0);
        let radius = rounding.radius_after(self.value, self.radius);
        Self::new(self.value, if (self.radius == 0.0) & fits { 0.0 } else { radius })
    }

    /// Holds the floats on both sides, which are at most twice as far as the error of rounding to nearest can be.
    #[inline(always)]
    pub(super) fn beside(self, rounding: &Rounding) -> Self {
        Self::new(
            self.value,
            rounding.radius_after(self.value, rounding.radius_after(self.value, self.radius)),
        )
    }

    /// With x = 2^e·m for m within √2 of 1, and z = (m − 1)/(m + 1), log x = e·log 2 + 2(z + z³/3 + …).
    ///
    /// As z² < 0.03, the terms left out are below u/100 of the series, and its roundings cost under 5u of it. The series
    /// is at most as large as the result, and e·log 2 twice as large, so the error is under 16u of the result.
    #[inline(always)]
    pub(super) fn log(self) -> Self {
        const ODD: [f64; 11] = {
            let (mut all, mut k) = ([0.0; 11], 0);
            while k < 11 {
                all[k] = 2.0 / (2 * k + 1) as f64;
                k += 1;
            }
            all
        };
        let bits = self.value.to_bits();
        let exponent = f64::from_bits(TO_INTEGER.to_bits() | bits >> 52) - (TO_INTEGER + 1023.0);
        let mantissa = f64::from_bits(bits << 12 >> 12 | 1f64.to_bits());
        let m = if mantissa > SQRT_2 { mantissa * 0.5 } else { mantissa };
        let e = if mantissa > SQRT_2 { exponent + 1.0 } else { exponent };
        let z = (m - 1.0) / (m + 1.0);
        let value = e.mul_add(LN_2, z * polynomial(z * z, &ODD));
        let spread = self.radius / (self.value - self.radius);
        Self::new(
            value,
            if self.value > 2.0 * self.radius { value.abs().mul_add(16.0 * U, spread) } else { f64::NAN },
        )
    }

    /// With x = k·log 2 + r, e^x = 2^k·e^r for |r| < 0.35.
    ///
    /// r is within u of its true value, the terms left out are below u/10, and Horner's rule costs under 6u of the
    /// result. For |ε| ≤ 1/2, e^ε is within 2|ε| of 1.
    #[inline(always)]
    pub(super) fn exp(self) -> Self {
        const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
        let shifted = self.value.mul_add(LOG2_E, TO_INTEGER);
        let k = shifted - TO_INTEGER;
        let r = k.mul_add(-LN_2_REST, k.mul_add(-LN_2, self.value));
        let power = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
        let value = polynomial(r, &const { inverse_factorials::<14>(0, 1) }) * power;
        let known = (self.value.abs() < 290.0) & (self.radius < 0.5);
        Self::new(value, if known { value * self.radius.mul_add(2.0, 16.0 * U) } else { f64::NAN })
    }

    /// sin(x + `quarters`·π/2). With x = k·π/2 + r, it is ±sin r or ±cos r for |r| < 0.8.
    ///
    /// For |x| < 10^13, r is within 2u of its true value. The terms left out are below u/10, and Horner's rule costs
    /// under 4u. The slope is at most 1.
    #[inline(always)]
    pub(super) fn sine(self, quarters: u64) -> Self {
        const FRAC_PI_2_REST: f64 = 6.123_233_995_736_766e-17;
        let shifted = self.value.mul_add(FRAC_2_PI, TO_INTEGER);
        let k = shifted - TO_INTEGER;
        let r = k.mul_add(-FRAC_PI_2_REST, k.mul_add(-FRAC_PI_2, self.value));
        let sine = r * polynomial(-r * r, &const { inverse_factorials::<9>(1, 2) });
        let cosine = polynomial(-r * r, &const { inverse_factorials::<9>(0, 2) });
        let quarter = shifted.to_bits().wrapping_add(quarters);
        let size = if quarter & 1 == 0 { sine } else { cosine };
        let value = f64::from_bits(size.to_bits() ^ (quarter & 2) << 62);
        Self::new(value, if self.value.abs() < 1e13 { self.radius + 16.0 * U } else { f64::NAN })
    }
}

#[cfg(test)]
mod tests {
    use super::super::program::Function;
    use super::*;
    use crate::Rational;
    use crate::real::Real;

    #[test]
    fn the_functions_stay_within_their_radii() {
        let real = |x: f64| Real::from(Rational::try_from(x).unwrap());
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..400 {
            let x = (rng.f64() + 0.5) * 2f64.powi(rng.i32(-30..42));
            let near_one = 1.0 + (rng.f64() - 0.5) * 2f64.powi(-rng.i32(0..45));
            let (small, signed) = ((rng.f64() - 0.5) * 500.0, if rng.bool() { x } else { -x });
            let exact = |x| Estimate::new(x, 0.0);
            for (function, x, found) in [
                (Function::Log, x, exact(x).log()),
                (Function::Log, near_one, exact(near_one).log()),
                (Function::Exp, small, exact(small).exp()),
                (Function::Sin, signed, exact(signed).sine(0)),
                (Function::Cos, signed, exact(signed).sine(1)),
            ] {
                let error = function.of_real(&real(x)).unwrap().try_sub(&real(found.value)).unwrap();
                // Half the radius, so that the bound is seen to have room.
                let order = error.abs().unwrap().compare(&real(found.radius / 2.0)).unwrap();
                assert!(order.is_le(), "{function:?} {x}");
            }
        }
    }
}
