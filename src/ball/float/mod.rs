//! [`FloatBall`]: a ball in machine words.
//!
//! The bounds rest only on IEEE 754's correctly rounded sums, products, quotients and square roots. Below, u is
//! 2⁻⁵³, the relative error of one such rounding.

mod functions;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::Int;

/// 2^`exponent`, for −1022 ≤ exponent ≤ 1023.
const fn two_to(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

const U: f64 = two_to(-53);
/// Covers the roundings in the computation of one radius.
const UP: f64 = 1.0 + 32.0 * U;
/// Midpoints are zero or between these, and radii are zero or at least `LEAST_RADIUS`. So no product of two
/// overflows, and what underflows is far inside the bound on rounding.
const SMALLEST: f64 = two_to(-400);
const LARGEST: f64 = two_to(400);
const LEAST_RADIUS: f64 = two_to(-510);

/// The closed interval hi + lo ± radius, where hi is hi + lo rounded to an `f64`.
///
/// Arithmetic is good to about 2⁻¹⁰⁰, and the functions to about 2⁻⁶⁶. An exact operation on two `f64`s leaves the
/// radius zero. Nothing fails: a value past 2⁴⁰⁰ or a doubt about a domain gives [`Self::UNKNOWN`], which spreads to
/// every later result. A question returns `None` when the points of the ball disagree about it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FloatBall {
    hi: f64,
    lo: f64,
    radius: f64,
}

/// The rounded sum and its error, exactly (Knuth).
#[inline]
fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let b_part = sum - a;
    (sum, (a - (sum - b_part)) + (b - b_part))
}

/// The rounded product and its error, exactly (Dekker). It needs no fused multiply-add, which a portable build
/// would take from the platform's library.
#[inline]
fn two_product(a: f64, b: f64) -> (f64, f64) {
    let halves = |x: f64| {
        let scaled = x * (two_to(27) + 1.0);
        let high = scaled - (scaled - x);
        (high, x - high)
    };
    let (product, (a_high, a_low), (b_high, b_low)) = (a * b, halves(a), halves(b));
    (product, ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low)
}

/// An integer that is nearest to x, for |x| ≤ 2⁵¹. A larger x gives some integer near it.
#[inline]
fn nearest(x: f64) -> f64 {
    (x + 3.0 * two_to(51)) - 3.0 * two_to(51)
}

impl FloatBall {
    /// The ball that holds every number.
    pub(crate) const UNKNOWN: Self = Self { hi: 0.0, lo: 0.0, radius: f64::INFINITY };
    pub(crate) const ZERO: Self = Self::point(0.0);
    pub(crate) const ONE: Self = Self::point(1.0);

    /// For an `f64` that is zero or within the range of midpoints.
    const fn point(hi: f64) -> Self {
        Self { hi, lo: 0.0, radius: 0.0 }
    }

    /// a + b ± `radius`, with the radius rounded up.
    #[inline]
    fn new(a: f64, b: f64, radius: f64) -> Self {
        let (hi, lo) = two_sum(a, b);
        let radius = if radius > 0.0 && radius < LEAST_RADIUS { LEAST_RADIUS } else { radius } * UP;
        // A NaN fails both tests.
        if (SMALLEST..LARGEST).contains(&hi.abs()) && radius < LARGEST {
            Self { hi, lo, radius }
        } else if hi.abs() < SMALLEST && radius < LARGEST {
            let radius = if hi == 0.0 { radius } else { (radius + SMALLEST) * UP };
            Self { hi: 0.0, lo: 0.0, radius }
        } else {
            Self::UNKNOWN
        }
    }

    /// An integer. One that does not fit an `i128` gives [`Self::UNKNOWN`].
    pub(crate) fn of_int(n: &Int) -> Self {
        n.to_i128().map_or(Self::UNKNOWN, Self::from_i128)
    }

    pub(crate) fn from_i128(n: i128) -> Self {
        if let Ok(n) = i64::try_from(n) {
            return n.into();
        }
        let part = |shift: u32| ((n >> shift) as i64 & ((1 << 43) - 1)) as f64 * two_to(shift.into());
        Self::from((n >> 86) as i64 as f64 * two_to(86)) + Self::new(part(43), part(0), 0.0)
    }

    /// The midpoint as two `f64`s, and the radius.
    pub(crate) fn parts(self) -> (f64, f64, f64) {
        (self.hi, self.lo, self.radius)
    }

    /// The ball with `error` added to its radius.
    #[inline]
    pub(crate) fn widened(self, error: f64) -> Self {
        Self::new(self.hi, self.lo, self.radius + error)
    }

    /// An upper bound on the absolute values of the points.
    #[inline]
    pub(crate) fn upper(self) -> f64 {
        (self.hi.abs() + self.radius) * UP
    }

    /// How all the points compare with zero.
    #[inline]
    pub(crate) fn sign(self) -> Option<Ordering> {
        (self.radius == 0.0 || self.hi.abs() > self.radius * UP).then(|| self.hi.partial_cmp(&0.0))?
    }

    #[inline]
    pub(crate) fn compare(self, other: Self) -> Option<Ordering> {
        (self - other).sign()
    }

    /// An integer within 1 of all the points, and how they compare with it if they agree.
    #[inline]
    pub(crate) fn nearest_integer(self) -> Option<(i64, Option<Ordering>)> {
        if !(self.hi.abs() < two_to(62) && self.radius < 0.125) {
            return None;
        }
        // Each of these differences is exact. Below 2⁵¹, the low part is at most 1/8.
        let (whole, high, low) = if self.hi.abs() < two_to(51) {
            let whole = nearest(self.hi);
            (whole as i64, self.hi - whole, self.lo)
        } else {
            let (whole, fraction) = (self.hi as i64, self.hi - (self.hi as i64) as f64);
            let carry = nearest(fraction + self.lo);
            (whole + carry as i64, fraction - carry, self.lo)
        };
        Some((whole, Self { hi: high + low, lo: 0.0, radius: self.radius }.sign()))
    }

    #[inline]
    pub(crate) fn floor(self) -> Option<i64> {
        let (whole, side) = self.nearest_integer()?;
        Some(whole - i64::from(side?.is_lt()))
    }

    #[inline]
    pub(crate) fn ceil(self) -> Option<i64> {
        (-self).floor().map(Neg::neg)
    }

    #[inline]
    pub(crate) fn truncate(self) -> Option<i64> {
        if self.upper() < 1.0 {
            Some(0)
        } else if self.sign()?.is_lt() {
            self.ceil()
        } else {
            self.floor()
        }
    }

    /// The `f64` that all the points round to, with ties to even.
    #[inline]
    pub(crate) fn to_f64(self) -> Option<f64> {
        // The margin keeps the two rounded offsets outside the ball, and rounding is monotonic.
        let margin = self.radius * UP + self.lo.abs() * 4.0 * U;
        let rounds_to_hi = |offset: f64| self.hi + (self.lo + offset) == self.hi;
        (self.radius == 0.0 || (rounds_to_hi(margin) && rounds_to_hi(-margin))).then_some(self.hi)
    }

    #[inline]
    pub(crate) fn abs(self) -> Self {
        if self.hi < 0.0 { -self } else { self }
    }

    pub(crate) fn min(self, other: Self) -> Self {
        match self.compare(other) {
            Some(order) if order.is_le() => self,
            Some(_) => other,
            None => self.widened((self - other).upper()),
        }
    }

    pub(crate) fn max(self, other: Self) -> Self {
        -(-self).min(-other)
    }

    /// With s = √hi rounded, the residual r = hi + lo − s² is below 3u·hi, and is computed to within 3u²·hi.
    /// Then s + r/2s is within (9/8 + 3/2 + 3/2)·u²·s of the root. A radius ε moves the root by at most ε/√x.
    #[inline]
    pub(crate) fn sqrt(self) -> Self {
        if self.hi < 2.0 * self.radius || self.hi <= 0.0 {
            return if self.upper() == 0.0 { self } else { Self::UNKNOWN };
        }
        let root = self.hi.sqrt();
        let (square, error) = two_product(root, root);
        let residual = ((self.hi - square) - error) + self.lo;
        let rounding = if (square, error) == (self.hi, self.lo) { 0.0 } else { 8.0 * U * U * root };
        Self::new(root, residual / (2.0 * root), self.radius / root + rounding)
    }

    pub(crate) fn powi(self, exponent: i64) -> Self {
        let count = exponent.unsigned_abs();
        let start = if self.radius.is_finite() { Self::ONE } else { self };
        let power = (0..u64::BITS - count.leading_zeros()).rev().fold(start, |power, bit| {
            if count >> bit & 1 == 1 { power * power * self } else { power * power }
        });
        if exponent < 0 { Self::ONE / power } else { power }
    }
}

impl From<f64> for FloatBall {
    #[inline]
    fn from(value: f64) -> Self {
        Self::new(value, 0.0, 0.0)
    }
}

impl From<i64> for FloatBall {
    #[inline]
    fn from(value: i64) -> Self {
        if value.unsigned_abs() <= 1 << 53 {
            return Self::point(value as f64);
        }
        Self::new((value & !0xffff_ffff) as f64, (value & 0xffff_ffff) as f64, 0.0)
    }
}

impl Neg for FloatBall {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { hi: -self.hi, lo: -self.lo, radius: self.radius }
    }
}

/// Only the two sums of low parts are rounded. A sum that underflows is exact.
impl Add for FloatBall {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        let (sum, error) = two_sum(self.hi, other.hi);
        let low = self.lo + other.lo;
        let rounding = if low == 0.0 { 0.0 } else { (2.0 * low.abs() + error.abs()) * U + LEAST_RADIUS };
        Self::new(sum, error + low, self.radius + other.radius + rounding)
    }
}

impl Sub for FloatBall {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

/// Relative to the product, the two cross terms are each rounded by u², their sum by 2u² and its sum with the
/// error by 3u². The product of the low parts, which is left out, is below u².
impl Mul for FloatBall {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let (product, error) = two_product(self.hi, other.hi);
        let cross = self.hi * other.lo + self.lo * other.hi;
        let rounding = if self.lo == 0.0 && other.lo == 0.0 { 0.0 } else { 9.0 * U * U * product.abs() };
        let spread = (self.hi.abs() + self.radius) * other.radius + other.hi.abs() * self.radius;
        Self::new(product, error + cross, spread + rounding)
    }
}

/// With q the rounded quotient of the high parts, the residual a − q·b is below 3u·|a|, and its three roundings
/// cost 6u²·|a|. Dividing it by the high part of b, and rounding that, cost 3u²·|q| each.
/// For the radii, (a + ε)/(b + δ) − a/b = (ε − δ·a/b)/(b + δ).
impl Div for FloatBall {
    type Output = Self;

    #[inline]
    fn div(self, other: Self) -> Self {
        if other.hi.abs() <= 2.0 * other.radius {
            return Self::UNKNOWN;
        }
        let quotient = self.hi / other.hi;
        let (product, error) = two_product(quotient, other.hi);
        let residual = ((self.hi - product) - error) + self.lo - quotient * other.lo;
        let exact = residual == 0.0 && self.lo == 0.0 && other.lo == 0.0;
        let rounding = if exact { 0.0 } else { 13.0 * U * U * quotient.abs() };
        // The term in `LEAST_RADIUS` stands for a product that underflows.
        let scaled = if other.radius > 0.0 { quotient.abs() * other.radius + LEAST_RADIUS } else { 0.0 };
        let spread = (self.radius + scaled) / (other.hi.abs() - other.radius);
        Self::new(quotient, residual / other.hi, spread + rounding)
    }
}
