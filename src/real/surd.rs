//! Quadratic surds (a + b·√d)/c, with the rationals among them. Everything here is exact.
//!
//! Two radicands are in one field when their product is a square, so nothing is factored. A floor is one integer square root, and a
//! sign is a comparison of squares.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::log10_of_sum;
use crate::{Int, Rational, golden};

/// (a + b·√d)/c in lowest terms, with c > 0. Either b = d = 0, or b ≠ 0 and d > 1 is not a square.
///
/// A long d is never factored, so it may have square factors.
#[derive(Clone, Debug)]
pub(crate) struct Surd {
    a: Int,
    b: Int,
    d: Int,
    c: Int,
}

impl Surd {
    /// Brings the parts to lowest terms. c must not be zero, and d must not be a square unless b is zero.
    fn new(a: Int, b: Int, d: Int, c: Int) -> Self {
        let d = if b.is_zero() { Int::ZERO } else { d };
        let common = [&a, &b].iter().fold(c.abs(), |gcd, part| if gcd == 1 { gcd } else { gcd.gcd(part) });
        let common = if c.is_negative() { -common } else { common };
        let [a, b, c] = [a, b, c].map(|part| if common == 1 { part } else { part.floor_div(&common) });
        Self { a, b, d, c }
    }

    pub(super) fn phi() -> Self {
        Self { a: 1.into(), b: 1.into(), d: 5.into(), c: 2.into() }
    }

    pub(super) fn integer(n: Int) -> Self {
        Self { a: n, b: Int::ZERO, d: Int::ZERO, c: 1.into() }
    }

    pub(super) fn rational(value: Rational) -> Self {
        let (a, c) = value.into_parts();
        Self { a, b: Int::ZERO, d: Int::ZERO, c }
    }

    /// √(a/c), for a ≥ 0 and c > 0.
    pub(super) fn sqrt_of(a: &Int, c: &Int) -> Self {
        let (b, d) = split_square(a * c);
        if d == 1 {
            Self::rational(Rational::reduced(b, c.clone()))
        } else {
            Self::new(Int::ZERO, b, d, c.clone())
        }
    }

    /// `[a, b, d, c]`.
    pub(crate) fn parts(&self) -> [&Int; 4] {
        [&self.a, &self.b, &self.d, &self.c]
    }

    pub(crate) fn is_rational(&self) -> bool {
        self.b.is_zero()
    }

    /// The value if it is rational, else the surd back.
    pub(super) fn into_rational(self) -> Result<Rational, Arc<Self>> {
        if self.is_rational() { Ok(Rational::coprime(self.a, self.c)) } else { Err(Arc::new(self)) }
    }

    /// About how many digits it takes to write the number.
    pub(super) fn digits(&self) -> f64 {
        self.log10_of_numerator() + self.c.log10()
    }

    pub(super) fn neg(&self) -> Self {
        Self { a: -&self.a, b: -&self.b, d: self.d.clone(), c: self.c.clone() }
    }

    /// The sum, if it is a surd.
    pub(super) fn add(&self, other: &Self) -> Option<Self> {
        let [x, y] = self.in_one_field(other)?;
        let (a, b) = (&x.a * &y.c + &y.a * &x.c, &x.b * &y.c + &y.b * &x.c);
        Some(Self::new(a, b, (&x.d).max(&y.d).clone(), &x.c * &y.c))
    }

    /// The product, if it is a surd.
    pub(super) fn mul(&self, other: &Self) -> Option<Self> {
        match self.in_one_field(other) {
            Some([x, y]) => Some(x.mul_in_field(&y)),
            None if self.a.is_zero() && other.a.is_zero() => {
                let (factor, d) = split_square(&self.d * &other.d);
                Some(Self::new(Int::ZERO, &self.b * &other.b * factor, d, &self.c * &other.c))
            }
            None => None,
        }
    }

    fn mul_in_field(&self, other: &Self) -> Self {
        let d = (&self.d).max(&other.d);
        let a = &self.a * &other.a + &self.b * &other.b * d;
        let cross = &self.a * &other.b;
        let b = if std::ptr::eq(self, other) { cross * 2 } else { cross + &self.b * &other.a };
        Self::new(a, b, d.clone(), &self.c * &other.c)
    }

    /// Both numbers written with one d, if there is such a d.
    fn in_one_field<'a>(&'a self, other: &'a Self) -> Option<[Cow<'a, Self>; 2]> {
        if self.is_rational() || other.is_rational() || self.d == other.d {
            return Some([self, other].map(Cow::Borrowed));
        }
        // If d·e = s², then √e = s·√d/d. The smaller radicand stays.
        let s = (&self.d * &other.d).exact_root(2)?;
        let d = (&self.d).min(&other.d);
        Some([self, other].map(|x| match x.d == *d {
            true => Cow::Borrowed(x),
            false => Cow::Owned(Self::new(&x.a * d, &x.b * &s, d.clone(), &x.c * d)),
        }))
    }

    /// 1/x, for x ≠ 0.
    pub(super) fn recip(&self) -> Self {
        if self.is_rational() {
            return Self::rational(Rational::coprime(&self.c * i64::from(self.a.signum()), self.a.abs()));
        }
        Self::new(&self.a * &self.c, -(&self.b * &self.c), self.d.clone(), self.norm())
    }

    /// a² − b²·d.
    fn norm(&self) -> Int {
        self.a.square() - self.b.square() * &self.d
    }

    /// The power, for a caller that has bounded its size.
    pub(super) fn power(&self, exponent: u64) -> Self {
        let one = Self::integer(1.into());
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(one, |power, bit| {
            let square = power.mul_in_field(&power);
            if exponent >> bit & 1 == 1 { square.mul_in_field(self) } else { square }
        })
    }

    /// A lower bound on the base-10 logarithm of the longest part of a power of an irrational surd, within a
    /// factor of about 2.
    pub(super) fn log10_of_power(&self, exponent: f64) -> f64 {
        // Let the minimal polynomial of x lead with m, and let M be the larger size of x and its conjugate.
        // Then xᵏ has a denominator of at least m^(k/2), and |a| + |b|·√d is that denominator times Mᵏ.
        let leading = self.c.square();
        let content = leading.gcd(&(&self.a * &self.c * 2)).gcd(&self.norm());
        let larger = self.log10_of_numerator() - self.c.log10();
        let rate = (leading.log10() - content.log10()) / 2.0 + larger.max(0.0);
        exponent * rate - self.d.log10() / 2.0 - 1.0
    }

    /// The base-10 logarithm of |a| + |b|·√d, or 0 for zero.
    pub(super) fn log10_of_numerator(&self) -> f64 {
        let rational = self.a.log10();
        if self.is_rational() {
            return rational.max(0.0);
        }
        log10_of_sum(rational, self.b.log10() + self.d.log10() / 2.0)
    }

    /// −1, 0 or 1.
    pub(super) fn signum(&self) -> i32 {
        let (a, b) = (self.a.signum(), self.b.signum());
        if a * b < 0 { a * self.norm().signum() } else { (a + b).signum() }
    }

    /// ⌊x⌋. The denominator is whole, so flooring the numerator first changes nothing.
    pub(super) fn floor(&self) -> Int {
        (floor_times_sqrt(&self.b, &self.d) + &self.a).floor_div(&self.c)
    }

    /// ⌊n·x⌋, with no reduction to lowest terms.
    pub(super) fn floor_times(&self, n: &Int) -> Int {
        if self.parts().map(Int::to_i64) == [1, 1, 5, 2].map(Some) {
            return golden::floor_times_phi(n);
        }
        (floor_times_sqrt(&(&self.b * n), &self.d) + &self.a * n).floor_div(&self.c)
    }
}

/// ⌊b·√d⌋, where b is zero or d is not a square.
fn floor_times_sqrt(b: &Int, d: &Int) -> Int {
    if b.is_zero() {
        Int::ZERO
    } else if *d == 5 {
        golden::floor_times_phi(&(b * 2)) - b
    } else {
        let root = (b.square() * d).floor_sqrt();
        if b.is_negative() { -root - 1 } else { root }
    }
}

/// (s, d) with n = s²·d, where d is 1 or not a square. A short d loses its small square factors.
fn split_square(n: Int) -> (Int, Int) {
    if let Some(root) = n.exact_root(2) {
        return (root, 1.into());
    }
    let Some(mut d) = n.to_u64() else { return (1.into(), n) };
    let mut s = 1u64;
    for factor in 2..d.isqrt().min(100) + 1 {
        while d.is_multiple_of(factor * factor) {
            (s, d) = (s * factor, d / (factor * factor));
        }
    }
    (s.into(), d.into())
}

impl fmt::Display for Surd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { a, b, d, c } = self;
        let bracketed = !a.is_zero() && !b.is_zero() && *c != 1;
        f.write_str(if bracketed { "(" } else { "" })?;
        if !a.is_zero() || b.is_zero() {
            write!(f, "{a}{}", if *b > 0 { "+" } else { "" })?;
        }
        match b.to_i64() {
            Some(0) => {}
            Some(1) => write!(f, "sqrt({d})")?,
            Some(-1) => write!(f, "-sqrt({d})")?,
            _ => write!(f, "{b}*sqrt({d})")?,
        }
        f.write_str(if bracketed { ")" } else { "" })?;
        if *c == 1 { Ok(()) } else { write!(f, "/{c}") }
    }
}
