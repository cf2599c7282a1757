//! The exponential and the logarithm, in O(M(n) log² n) time for n digits.
//!
//! Above 200 digits, the argument of exp is halved and cut into pieces of doubling length, and each piece's series is summed by binary
//! splitting. A logarithm takes a value with an eighth of the digits, one exp to find its error, and a short series.

use std::f64::consts::{LN_10, LOG2_10};

use super::{Ball, MAX_EXPONENT, Magnitude, length, series, taylor};
use crate::parallel;

/// An inverse function starts from a value with this share of the digits, and sums a short series for the rest.
pub(super) const GUESS_SHARE: i64 = 8;

/// Up to this many places, it starts from an `f64` instead.
pub(super) const FLOAT_GUESS: i64 = 110;

/// An argument of this many digits at most needs only one series.
pub(super) const SHORT: i64 = 24;

impl Ball {
    /// How often to halve the point x before its series is summed to `digits` digits. The result is at most 1.
    ///
    /// Undoing one halving costs a square. For a million digits, the series gains less than that below about 10⁻⁹.
    pub(super) fn halvings(&self, digits: i64) -> u32 {
        let short = digits <= taylor::MAX_PLACES || length(&self.mid) <= SHORT;
        let zeros = if short { 0.0 } else { 1.55 * (digits as f64).log10() };
        ((self.upper().log10() + zeros) * LOG2_10 + 1.01).max(0.0) as u32
    }

    pub(crate) fn exp(&self, digits: i64) -> Option<Self> {
        if self.radius > Magnitude::new(0.5) || self.upper() > Magnitude::new(100.0 * MAX_EXPONENT) {
            return None;
        }
        let digits = digits.min(10 - self.radius.exponent());
        let (x, radius) = self.cut_or_keep(-digits - 5).into_owned().into_parts();
        let halvings = x.halvings(digits);
        let work = digits + i64::from(halvings) / 3 + 5;
        let mut power = x.halved(halvings).exp_of_small(work)?;
        for _ in 0..halvings {
            power = power.square(work);
        }
        // |exp(ε) − 1| ≤ 2|ε| for |ε| ≤ 1.
        let error = power.upper() * radius * Magnitude::new(2.0);
        Some(power.widened(error).trim(digits))
    }

    /// The exponential of a point with |x| ≤ 1.
    fn exp_of_small(&self, digits: i64) -> Option<Self> {
        if self.mid.is_zero() {
            return Some(Self::exact(1));
        } else if digits <= taylor::MAX_PLACES {
            return taylor::sums(self, digits).into_iter().reduce(|x, y| x.add(&y, digits + 4));
        }
        let [numerator, denominator] = series::product(
            &series::pieces(self, self.first_piece()),
            digits,
            &|piece| Some(series::power_series(piece, digits, |k| [k, 1])),
            &|[a, b], [c, d]| {
                let large = digits >= series::PARALLEL_DIGITS;
                parallel::join(large, || a.mul(&c, digits), || b.mul(&d, digits)).into()
            },
        )?;
        numerator.div(&denominator, digits)
    }

    /// How many digits the first of the [pieces](series::pieces) takes.
    pub(super) fn first_piece(&self) -> i64 {
        if length(&self.mid) <= 2 * SHORT { 2 * SHORT } else { 2 }
    }

    /// The natural logarithm, to about `places` decimal places.
    ///
    /// For any y, log x = y + 2·atanh((x − eʸ)/(x + eʸ)). A good y makes the series short, and no bound depends on it.
    pub(crate) fn ln(&self, places: i64) -> Option<Self> {
        let digits = places + 5;
        let x = self.trimmed(digits);
        if !x.sign()?.is_gt() || !x.has_digits(1) {
            return None;
        }
        let y = if places <= FLOAT_GUESS {
            Self::point(((x.log10() * LN_10 * 1e14) as i128).into(), -14)
        } else {
            let fewer = places / GUESS_SHARE;
            x.ln(fewer)?.cut_or_keep(-fewer).into_owned().into_parts().0
        };
        let power = y.exp(digits)?;
        let difference = x.sub(&power, digits);
        let z =
            difference.div(&x.add(&power, digits), (digits + difference.top() - x.top()).clamp(3, digits))?;
        let correction = series::odd_series(&z, false, digits)?.mul(&Self::exact(2), digits);
        Some(y.add(&correction, digits + y.top().max(0)))
    }
}
