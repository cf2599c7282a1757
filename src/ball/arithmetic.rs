//! Sums, products, quotients, powers and roots of balls.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::{Ball, CUT_STEP, LONG, MAX_EXPONENT, Magnitude, length};
use crate::Int;

impl Ball {
    pub(crate) fn neg(self) -> Self {
        Self { mid: -self.mid, ..self }
    }

    /// The midpoint written with a lower exponent.
    fn mid_at(&self, exponent: i64) -> Cow<'_, Int> {
        match self.exponent - exponent {
            0 => Cow::Borrowed(&self.mid),
            places => Cow::Owned(self.mid.shift_decimal(places)),
        }
    }

    pub(crate) fn add(&self, other: &Self, digits: i64) -> Self {
        self.combine(other, digits, |x, y| x + y)
    }

    pub(crate) fn sub(&self, other: &Self, digits: i64) -> Self {
        self.combine(other, digits, |x, y| x - y)
    }

    fn combine(&self, other: &Self, digits: i64, combine: fn(&Int, &Int) -> Int) -> Self {
        let last = self.last_place(digits).max(other.last_place(digits));
        let [x, y] = [self, other].map(|x| x.cut_or_keep(last));
        let exponents = [&x, &y].into_iter().filter(|x| !x.mid.is_zero()).map(|x| x.exponent);
        let exponent = exponents.min().unwrap_or(0);
        Self { mid: combine(&x.mid_at(exponent), &y.mid_at(exponent)), exponent, radius: x.radius + y.radius }
    }

    pub(crate) fn mul(&self, other: &Self, digits: i64) -> Self {
        let [x, y] = [self, other].map(|x| x.trimmed(digits + 2));
        let mut radius = Magnitude::ZERO;
        // (x + ε)(y + δ) − xy = (x + ε)·δ + y·ε.
        if !y.radius.is_zero() {
            radius = x.upper() * y.radius;
        }
        if !x.radius.is_zero() {
            radius = radius + y.mid_above() * x.radius;
        }
        let mid = if std::ptr::eq(self, other) { x.mid.square() } else { &x.mid * &y.mid };
        let exponent = if mid.is_zero() { 0 } else { x.exponent + y.exponent };
        Self { mid: mid.for_printing(), exponent, radius }.trim(digits)
    }

    pub(crate) fn square(&self, digits: i64) -> Self {
        self.mul(self, digits)
    }

    pub(crate) fn div(&self, other: &Self, digits: i64) -> Option<Self> {
        let [x, y] = [self, other].map(|x| x.trimmed(digits + 2));
        let lower = y.lower()?;
        if x.mid.is_zero() {
            return Some(Self::exact(0).widened(x.radius / lower));
        }
        let places = padding(digits + length(&y.mid) - length(&x.mid) + 1);
        let (mid, rest) = x.mid.shift_decimal(places).floor_div_rem(&y.mid);
        let exponent = x.exponent - places - y.exponent;
        let rounding = if rest.is_zero() { Magnitude::ZERO } else { Magnitude::power_of_ten(exponent) };
        let quotient = Self { mid, exponent, radius: rounding };
        // (x + ε)/(y + δ) − x/y = (ε − δ·x/y)/(y + δ).
        let spread = (x.radius + quotient.upper() * y.radius) / lower;
        Some(quotient.widened(spread).trim(digits))
    }

    pub(crate) fn pow(&self, exponent: u64, digits: i64) -> Option<Self> {
        // The power of a wider ball is useless, and could be so far off that its exponent overflows.
        let extra = length(&exponent.into());
        if !self.has_digits(extra) || self.log10().abs() * exponent as f64 > 1e3 * MAX_EXPONENT {
            return self.upper().is_zero().then(|| self.clone());
        }
        let digits = digits + extra;
        let bits = (0..u64::BITS - exponent.leading_zeros()).rev();
        Some(bits.fold(Self::exact(1), |power, bit| {
            let square = power.square(digits);
            if exponent >> bit & 1 == 1 { square.mul(self, digits) } else { square }
        }))
    }

    pub(crate) fn sqrt(&self, digits: i64) -> Option<Self> {
        let x = self.trimmed(digits + 2);
        if x.sign()? != Ordering::Greater {
            return None;
        }
        let exponent = (x.exponent - padding(2 * digits - length(&x.mid))).div_euclid(2);
        let root = Self::point(x.mid_at(2 * exponent).floor_sqrt(), exponent);
        // |√(x + ε) − √x| ≤ |ε|/√x, and the floor costs less than one unit.
        let error = x.radius / root.lower()? + Magnitude::power_of_ten(exponent);
        Some(root.widened(error).trim(digits))
    }

    /// The `k`-th root of a positive ball, for 2 ≤ k ≤ 10⁹.
    ///
    /// A Newton step proves its own result. For any y > 0 let u = x/yᵏ − 1. If |u| ≤ 1/2, then Taylor's
    /// theorem puts the root within y·2u²/k of y·(1 + u/k).
    pub(crate) fn root(&self, k: u64, digits: i64) -> Option<Self> {
        if k == 2 || self.sign()? != Ordering::Greater {
            return self.sqrt(digits);
        }
        let y = if digits <= 20 {
            self.guess_root(k as i64)
        } else {
            let half = (digits + length(&k.into())) / 2 + 2;
            self.trimmed(half).root(k, half)?.into_parts().0
        };
        let digits = digits + 2;
        let u = self.div(&y.pow(k, digits)?, digits)?.sub(&Self::exact(1), digits);
        let size = u.upper();
        if size > Magnitude::new(0.49) || y.sign()? != Ordering::Greater {
            return None;
        }
        let step = u.widened(size * size * Magnitude::new(2.0)).mul(&y, digits);
        Some(y.add(&step.div(&Self::exact(k), length(&step.mid) + 1)?, digits))
    }

    /// The `k`-th root of a positive midpoint, to about 15 digits.
    fn guess_root(&self, k: i64) -> Self {
        let whole = self.top().div_euclid(k);
        let fraction = ((self.exponent - whole * k) as f64 + self.mid.log10()) / k as f64;
        Self::point(((10f64.powf(fraction) * 1e17) as u64).max(1).into(), whole - 17)
    }

    /// The ball over 2^`count`, with no rounding.
    pub(super) fn halved(&self, count: u32) -> Self {
        let factor = Self::point(Int::from(5).power(count.into()), -i64::from(count));
        self.mul(&factor, length(&self.mid) + i64::from(count) + 2)
    }
}

/// How many zeros to append to a midpoint that needs `places` more digits.
fn padding(places: i64) -> i64 {
    if places > LONG { places + CUT_STEP - places % CUT_STEP } else { places.max(0) }
}
