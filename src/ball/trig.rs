//! The sine, the cosine and the arc tangent, in O(M(n) log² n) time for n digits.

use super::exp::{FLOAT_GUESS, GUESS_SHARE};
use super::{Ball, Constant, Magnitude, series, taylor};
use crate::parallel;

/// A cosine's own series is quicker than a square root if it gains this share of the digits with each term.
const FEW_TERMS: i64 = 24;

/// A point of the unit circle as (cos + i·sin)/scale, which saves a division for each factor of a product.
struct Rotation {
    cos: Ball,
    sin: Ball,
    scale: Ball,
}

impl Rotation {
    /// By a point with 0 < |x| ≤ 1.
    fn by(x: &Ball, digits: i64) -> Option<Self> {
        let square = Ball::point(-x.mid.square(), 2 * x.exponent);
        let series = |digits, odd: u64| series::power_series(&square, digits, |k| [2 * k, 2 * (k + odd) - 1]);
        let zeros = -x.top().min(0);
        let [sum, scale] = series((digits - zeros).max(digits / 2), 1);
        let sin = sum.mul(x, digits);
        if 2 * zeros * FEW_TERMS < digits {
            let cos = scale.square(digits).sub(&sin.square(digits), digits).sqrt(digits)?;
            return Some(Self { cos, sin, scale });
        }
        let [cos, other] = series(digits, 0);
        Some(Self {
            cos: cos.mul(&scale, digits),
            sin: sin.mul(&other, digits),
            scale: scale.mul(&other, digits),
        })
    }

    /// The product of two complex numbers, from three real products.
    fn then(self, other: Self, digits: i64) -> Self {
        let large = digits >= series::PARALLEL_DIGITS;
        let sum = |x: &Self| x.cos.add(&x.sin, digits);
        let ((cos, sin), (all, scale)) = parallel::join(
            large,
            || (self.cos.mul(&other.cos, digits), self.sin.mul(&other.sin, digits)),
            || (sum(&self).mul(&sum(&other), digits), self.scale.mul(&other.scale, digits)),
        );
        Self { cos: cos.sub(&sin, digits), sin: all.sub(&cos, digits).sub(&sin, digits), scale }
    }
}

impl Ball {
    /// The sine and the cosine, to about `digits` places. The sine of a small number has that many digits.
    pub(crate) fn sin_cos(&self, digits: i64) -> Option<[Self; 2]> {
        if self.radius > Magnitude::new(0.25) {
            return None;
        } else if self.upper() <= Magnitude::new(2.9) {
            return self.sin_cos_of_reduced(digits);
        }
        // Subtracting the nearest multiple of π changes only the signs.
        let (digits, whole) = (digits.min(10 - self.radius.exponent()), self.top().max(0));
        let pi = Constant::Pi.ball(digits + whole + 5)?;
        let turns = self.div(&pi, whole + 5)?.add(&Self::point(5.into(), -1), whole + 5);
        let turns = turns.mid.shift_decimal(turns.exponent);
        let odd = turns.is_odd();
        let rest = self.sub(&pi.mul(&Self::exact(turns), digits + whole + 5), digits + whole + 5);
        let values = (rest.upper() <= Magnitude::new(2.9)).then(|| rest.sin_cos_of_reduced(digits))??;
        Some(if odd { values.map(Self::neg) } else { values })
    }

    /// For |x| < 3. Neither function moves by more than its argument, so the radius is added at the end.
    fn sin_cos_of_reduced(&self, digits: i64) -> Option<[Self; 2]> {
        let digits = digits.min(10 - self.radius.exponent());
        let (x, radius) = self.trimmed(digits + 5).into_owned().into_parts();
        let zeros = -x.top().min(0);
        let values = if x.mid.is_zero() {
            [Self::exact(0), Self::exact(1)]
        } else if digits + zeros <= taylor::MAX_PLACES {
            let [cos, sin, minus_cos, minus_sin] = taylor::sums(&x, digits + zeros);
            [sin.sub(&minus_sin, digits + 4), cos.sub(&minus_cos, digits + 4)]
        } else {
            x.sin_cos_of_long(digits, zeros)?
        };
        Some(values.map(|value| value.widened(radius).trim(digits)))
    }

    /// For a point with 0 < |x| < 3 that has `zeros` zeros after the decimal point.
    fn sin_cos_of_long(&self, digits: i64, zeros: i64) -> Option<[Self; 2]> {
        let halvings = self.halvings(digits);
        let work = digits + i64::from(halvings) + 2 * zeros.min(digits) + 10;
        let small = self.halved(halvings);
        let Rotation { cos, sin, scale } = series::product(
            &series::pieces(&small, small.first_piece()),
            work,
            &|piece| Rotation::by(piece, work),
            &|a, b| a.then(b, work),
        )?;
        if halvings == 0 {
            return Some([sin.div(&scale, digits)?, cos.div(&scale, digits)?]);
        }
        // With v = 1 − cos x, sin² x = 2v − v², and 1 − cos 2x = 2·sin² x. A small v loses no digits this way.
        let two = Self::exact(2);
        let sine_squared = |v: &Self| v.mul(&two, work).sub(&v.square(work), work);
        let mut v = scale.sub(&cos, work).div(&scale, work)?;
        for _ in 0..halvings {
            v = sine_squared(&v).mul(&two, work);
        }
        let sin = sine_squared(&v).sqrt(digits + 2)?;
        Some([if self.mid.is_negative() { sin.neg() } else { sin }, Self::exact(1).sub(&v, work)])
    }

    /// The arc tangent, to about `digits` digits.
    ///
    /// For θ = atan x and any y, tan(θ − y) = (x·cos y − sin y)/(cos y + x·sin y). The denominator has the sign of
    /// cos(θ − y). If that is positive and |y| < 2, then |θ − y| < π/2, so θ − y is the arc tangent of the quotient.
    pub(crate) fn atan(&self, digits: i64) -> Option<Self> {
        let work = digits + 5;
        let x = self.trimmed(work);
        let zeros = -x.upper().exponent().min(0);
        if x.upper().is_zero() {
            return Some(Self::exact(0));
        } else if zeros >= (digits / GUESS_SHARE).max(5) {
            return series::odd_series(&x, true, work + zeros);
        }
        let y = if digits <= FLOAT_GUESS {
            Self::point(((x.to_f64().atan() * 1e16) as i64).into(), -16)
        } else {
            x.atan(digits / GUESS_SHARE)?.into_parts().0
        };
        let work = work + zeros;
        let [sin, cos] = y.sin_cos(work)?;
        let (numerator, denominator) = (x.mul(&cos, work).sub(&sin, work), cos.add(&x.mul(&sin, work), work));
        if y.upper() > Magnitude::new(1.9) || !denominator.sign()?.is_gt() {
            return None;
        }
        let z = numerator.div(&denominator, (work + numerator.top() - denominator.top()).clamp(3, work))?;
        Some(y.add(&series::odd_series(&z, true, work)?, work))
    }
}
