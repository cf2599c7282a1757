//! Where a [`Real`] lies: signs, comparisons, floors and enclosures.

use std::cmp::Ordering;
use std::f64::consts::LOG10_2;

use super::{Real, Repr};
use crate::ball::FloatBall;
use crate::{Error, Int, Rational, Result, context};

/// Two decimal fractions with a number between them: see [`Real::enclosure`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Enclosure {
    /// An integer that is at most the number times 10^places.
    pub lower: Int,
    /// An integer that is at least the number times 10^places, and at most `lower` + 2.
    pub upper: Int,
    /// The decimal places of both ends.
    pub places: u64,
}

impl Enclosure {
    /// The lower and the upper end.
    pub fn bounds(&self) -> [Rational; 2] {
        [&self.lower, &self.upper].map(|end| Rational::reduced(end.clone(), Int::power_of_ten(self.places)))
    }
}

impl Real {
    /// How the number compares with zero.
    ///
    /// # Errors
    /// If the precision limit cannot separate the number from zero, and it is not proved to be zero.
    pub fn sign(&self) -> Result<Ordering> {
        let sign = match &self.0 {
            Repr::Int(n) => n.signum(),
            Repr::Rational(x) => x.signum(),
            Repr::Surd(surd) => surd.signum(),
            Repr::Lazy(node) => return node.sign(),
        };
        Ok(sign.cmp(&0))
    }

    /// −1, 0 or 1.
    ///
    /// # Errors
    /// As [`Self::sign`].
    pub fn signum(&self) -> Result<Int> {
        Ok((self.sign()? as i32).into())
    }

    /// How the number compares with `other`, exactly.
    ///
    /// # Errors
    /// As [`Self::sign`], for the difference.
    pub fn compare(&self, other: &Self) -> Result<Ordering> {
        match (&self.0, &other.0) {
            (Repr::Int(x), Repr::Int(y)) => Ok(x.cmp(y)),
            (Repr::Rational(x), Repr::Rational(y)) => Ok(x.cmp(y)),
            (Repr::Rational(x), Repr::Int(y)) => Ok(x.numerator().cmp(&(y * x.denominator()))),
            (Repr::Int(_), Repr::Rational(_)) => other.compare(self).map(Ordering::reverse),
            _ => self.estimate().compare(other.estimate()).map_or_else(|| self.try_sub(other)?.sign(), Ok),
        }
    }

    /// The smaller of two numbers.
    ///
    /// # Errors
    /// As [`Self::compare`].
    pub fn min(&self, other: &Self) -> Result<Self> {
        Ok(if self.compare(other)?.is_le() { self } else { other }.clone())
    }

    /// The larger of two numbers.
    ///
    /// # Errors
    /// As [`Self::compare`].
    pub fn max(&self, other: &Self) -> Result<Self> {
        Ok(if self.compare(other)?.is_ge() { self } else { other }.clone())
    }

    /// The floor, and whether the number equals it.
    pub(crate) fn split(&self) -> Result<(Int, bool)> {
        match &self.0 {
            Repr::Int(n) => Ok((n.clone(), true)),
            Repr::Rational(x) => Ok((x.floor(), false)),
            Repr::Surd(surd) => Ok((surd.floor(), false)),
            Repr::Lazy(node) => node.floor(),
        }
    }

    /// The greatest integer that is not above the number.
    ///
    /// # Errors
    /// If the precision limit cannot separate the number from an integer, and it is not proved to be one.
    pub fn floor(&self) -> Result<Int> {
        Ok(self.split()?.0)
    }

    /// The least integer that is not below the number.
    ///
    /// # Errors
    /// As [`Self::floor`].
    pub fn ceil(&self) -> Result<Int> {
        self.split().map(|(floor, whole)| if whole { floor } else { floor + 1 })
    }

    /// ⌊x + 1/2⌋.
    ///
    /// # Errors
    /// As [`Self::floor`].
    pub fn round(&self) -> Result<Int> {
        self.try_add(&Self::ratio(1.into(), 2.into())?)?.floor()
    }

    /// The number rounded toward zero.
    ///
    /// # Errors
    /// As [`Self::floor`].
    pub fn truncate(&self) -> Result<Int> {
        if self.estimate().upper() < 1.0 {
            return Ok(Int::ZERO);
        }
        self.split().map(|(floor, whole)| if whole || !floor.is_negative() { floor } else { floor + 1 })
    }

    /// x − ⌊x⌋, which is at least 0 and below 1.
    ///
    /// # Errors
    /// As [`Self::floor`].
    pub fn frac(&self) -> Result<Self> {
        let (floor, whole) = self.split()?;
        if whole { Ok(0.into()) } else { self.try_sub(&floor.into()) }
    }

    /// ⌊n·x⌋.
    ///
    /// # Errors
    /// As [`Self::floor`].
    pub fn floor_times(&self, n: &Int) -> Result<Int> {
        match &self.0 {
            Repr::Int(x) => Ok(x * n),
            Repr::Rational(x) => Ok(x.floor_times(n)),
            Repr::Surd(surd) => Ok(surd.floor_times(n)),
            Repr::Lazy(_) => self.try_mul(&n.into())?.floor(),
        }
    }

    /// ⌊x·2ᵏ⌋.
    ///
    /// # Errors
    /// If 2^|k| passes the current context's limit on digits, and as [`Self::floor`].
    pub fn floor_scaled(&self, k: i64) -> Result<Int> {
        context::max_digits().check_estimate(k.unsigned_abs() as f64 * LOG10_2)?;
        if k >= 0 {
            self.floor_times(&(Int::from(1) << k.unsigned_abs()))
        } else {
            self.try_mul(&Rational::dyadic(&1.into(), k).into())?.floor()
        }
    }

    /// The number if it is an integer, and `None` if it is proved to be none.
    ///
    /// # Errors
    /// As [`Self::floor`].
    pub fn to_integer(&self) -> Result<Option<Int>> {
        match &self.0 {
            Repr::Int(n) => Ok(Some(n.clone())),
            Repr::Rational(_) | Repr::Surd(_) => Ok(None),
            Repr::Lazy(node) => node.floor().map(|(floor, whole)| whole.then_some(floor)),
        }
    }

    /// The number as an integer, or an error that says it is not one.
    pub(crate) fn into_int(self) -> Result<Int> {
        if let Repr::Int(n) = self.0 {
            return Ok(n);
        }
        self.to_integer()?.ok_or_else(|| {
            let error = Error::domain(format!("{} is not an integer", self.brief()));
            error.with_hint("floor(x), ceil(x) and round(x) make one")
        })
    }

    /// Two fractions with `places` decimal places that the number lies between.
    ///
    /// Unlike [`Self::decimals`], it has an answer however close the number is to such a fraction.
    ///
    /// # Errors
    /// If the ends would pass the current context's limit on digits.
    ///
    /// ```
    /// # use zeckon::real::Real;
    /// let enclosure = Real::pi().enclosure(4)?;
    /// assert!(enclosure.lower <= 31_415 && enclosure.upper >= 31_416);
    /// # Ok::<(), zeckon::Error>(())
    /// ```
    pub fn enclosure(&self, places: u64) -> Result<Enclosure> {
        context::max_digits().check_estimate(places as f64)?;
        let [lower, upper] = match &self.0 {
            Repr::Lazy(node) => {
                self.check()?;
                let places = places as i64;
                node.enclose_scaled(places, |ball| ball.clone().shifted(places).integer_bounds())?
            }
            Repr::Int(_) | Repr::Rational(_) | Repr::Surd(_) => {
                self.bounds_times(Int::power_of_ten(places))?
            }
        };
        Ok(Enclosure { lower, upper, places })
    }

    /// A lower and an upper bound on x·2^`bits`, which differ by at most 2.
    pub(crate) fn enclosure_bits(&self, bits: u64) -> Result<[Int; 2]> {
        context::max_digits().check_estimate(bits as f64 * LOG10_2)?;
        self.bounds_times(Int::from(1) << bits)
    }

    fn bounds_times(&self, scale: Int) -> Result<[Int; 2]> {
        if matches!(self.0, Repr::Lazy(_)) {
            return self.try_mul(&scale.into())?.node().enclose(|ball| ball.integer_bounds());
        }
        let floor = self.floor_times(&scale)?;
        let exact = self.rational().is_some_and(|x| &floor * x.denominator() == x.numerator() * scale);
        Ok([floor.clone(), floor + i64::from(!exact)])
    }

    /// An `f64` within one unit in the last place. A number past its range gives an infinity or zero.
    ///
    /// # Errors
    /// As [`Self::sign`].
    pub fn to_f64(&self) -> Result<f64> {
        if let Some(x) = self.rational() {
            return Ok(x.to_f64());
        }
        let (mid, _, radius) = self.estimate().parts();
        if radius < 1e-17 * mid.abs() {
            Ok(mid)
        } else if self.sign()?.is_eq() {
            Ok(0.0)
        } else {
            self.node().enclose(|ball| ball.has_digits(19).then(|| ball.to_f64()))
        }
    }

    /// The number in machine words, in constant time. The ball may be wide.
    pub(crate) fn estimate(&self) -> FloatBall {
        match &self.0 {
            Repr::Int(n) => FloatBall::of_int(n),
            Repr::Rational(x) => FloatBall::of_int(x.numerator()) / FloatBall::of_int(x.denominator()),
            Repr::Surd(surd) => surd.estimate(),
            Repr::Lazy(node) => node.estimate(),
        }
    }

    /// The number in machine words, as narrowly as they allow. `None` if it is too large for them.
    pub(crate) fn float_ball(&self) -> Result<Option<FloatBall>> {
        let estimate = self.estimate();
        let (mid, _, radius) = estimate.parts();
        if radius <= 1e-29 * mid.abs() {
            return Ok(Some(estimate));
        }
        let narrow = self.node().enclose(|ball| {
            (ball.has_digits(33) || ball.radius().exponent() < -130).then(|| ball.to_float())
        })?;
        Ok(narrow.upper().is_finite().then_some(narrow))
    }
}
