//! Ball arithmetic: a floating-point number with a proved bound on its error.
//!
//! Every operation returns a ball that holds the exact result for all the points of its operands. A [`Ball`] has
//! any precision. The `digits` that its operations take decide only how narrow the result is, and `None` means that
//! an operand was too wide. Its radix is ten because answers are printed, and long decimal numbers then never change
//! radix. A [`FloatBall`] fits in three machine words, and settles most questions before a `Ball` is needed.

mod arithmetic;
mod constants;
mod exp;
mod float;
mod magnitude;
mod series;
mod taylor;
#[cfg(test)]
mod tests;
mod trig;

use std::borrow::Cow;
use std::cmp::Ordering;

pub(crate) use constants::Constant;
pub(crate) use float::FloatBall;
pub(crate) use magnitude::Magnitude;

use crate::Int;

/// The largest base-10 logarithm, of either sign, that a ball is meant for. Exponents then stay far inside an `i64`.
pub(crate) const MAX_EXPONENT: f64 = 1e13;

/// A long midpoint is cut by a multiple of this many digits, which takes a copy and no division.
const CUT_STEP: i64 = 19;
/// The length from which that matters.
const LONG: i64 = 500;

/// The closed interval mid·10^exponent ± radius.
#[derive(Clone, Debug)]
pub(crate) struct Ball {
    mid: Int,
    exponent: i64,
    radius: Magnitude,
}

impl Ball {
    /// The point `mid`·10^`exponent`.
    pub(crate) fn point(mid: Int, exponent: i64) -> Self {
        Self { mid, exponent, radius: Magnitude::ZERO }
    }

    pub(crate) fn exact(value: impl Into<Int>) -> Self {
        Self::point(value.into(), 0)
    }

    /// The first `digits` digits of an integer. The others are not copied.
    pub(crate) fn of_int(n: &Int, digits: i64) -> Self {
        match length(n) - digits {
            ..=0 => Self::exact(n.clone()),
            excess => {
                let excess = if digits > LONG { excess - excess % CUT_STEP } else { excess };
                Self::point(n.shift_decimal(-excess), excess).widened(Magnitude::power_of_ten(excess))
            }
        }
    }

    /// The ball, unless it reaches past 10^`limit`. One that is all below 10^−`limit` is widened to that.
    pub(crate) fn within_exponent(self, limit: f64) -> Option<Self> {
        let (size, limit) = (self.top().max(self.radius.exponent() + 1), limit as i64);
        if size < -limit - 2 && !self.upper().is_zero() {
            return Some(Self::exact(0).widened(Magnitude::power_of_ten(-limit)));
        }
        (size <= limit).then_some(self)
    }

    /// The ball with `error` added to its radius.
    pub(crate) fn widened(mut self, error: Magnitude) -> Self {
        self.radius = self.radius + error;
        self
    }

    /// The midpoint as a ball of its own, and the radius.
    fn into_parts(self) -> (Self, Magnitude) {
        (Self::point(self.mid, self.exponent), self.radius)
    }

    pub(crate) fn radius(&self) -> Magnitude {
        self.radius
    }

    /// The ball times 10^`places`.
    pub(crate) fn shifted(self, places: i64) -> Self {
        Self { mid: self.mid, exponent: self.exponent + places, radius: self.radius.shift(places) }
    }

    fn mid_above(&self) -> Magnitude {
        Magnitude::above(&self.mid).shift(self.exponent)
    }

    /// An upper bound on the absolute values of the points.
    pub(crate) fn upper(&self) -> Magnitude {
        self.mid_above() + self.radius
    }

    /// A positive lower bound on the absolute values of the points, or `None` if zero may be one of them.
    pub(crate) fn lower(&self) -> Option<Magnitude> {
        Magnitude::below(&self.mid).shift(self.exponent).minus(self.radius)
    }

    /// How all the points compare with zero, if they agree.
    pub(crate) fn sign(&self) -> Option<Ordering> {
        (self.radius.is_zero() || self.lower().is_some()).then(|| self.mid.signum().cmp(&0))
    }

    /// Whether the radius is at most 10^−`digits` of the midpoint's size.
    pub(crate) fn has_digits(&self, digits: i64) -> bool {
        self.radius.shift(digits) <= self.mid_above()
    }

    /// An estimate of the base-10 logarithm of the midpoint's size.
    pub(crate) fn log10(&self) -> f64 {
        let short = self.trimmed(20);
        short.mid.log10() + short.exponent as f64
    }

    /// The `f64` nearest to the first 20 digits of the midpoint.
    pub(crate) fn to_f64(&self) -> f64 {
        let short = self.trimmed(20);
        format!("{}e{}", short.mid, short.exponent).parse().unwrap_or(f64::NAN)
    }

    /// The same ball in machine words.
    pub(crate) fn to_float(&self) -> FloatBall {
        // The powers of ten that a `FloatBall` holds end at 10¹²⁰, so the scale comes in two factors.
        let unit = (self.top() - 34).max(self.radius.exponent() - 3).max(-160);
        let mid = FloatBall::of_int(&self.mid.shift_decimal(self.exponent - unit));
        let exact = self.radius.is_zero() && self.exponent >= unit;
        let mid = mid.widened(if exact { 0.0 } else { self.radius.shift(-unit).ceil().approx() + 1.0 });
        [unit / 2, unit - unit / 2].into_iter().fold(mid, |x, places| {
            let scale = FloatBall::from(10).powi(places.abs());
            if places < 0 { x / scale } else { x * scale }
        })
    }

    /// Integers `[low, high]` and an exponent g ≤ 0, with the ball inside [low·10ᵍ, high·10ᵍ].
    fn ends(&self) -> ([Int; 2], i64) {
        let unit = match self.radius.is_zero() {
            true => self.exponent.min(0),
            false => (self.radius.exponent() - 3).max(self.exponent - 20).min(-3),
        };
        let (mid, radius) = (self.mid.shift_decimal(self.exponent - unit), self.radius.shift(-unit).ceil());
        ([&mid - &radius, mid + radius + i64::from(self.exponent < unit)], unit)
    }

    /// A lower and an upper integer bound, which differ by at most 2. The radius must be below 1/10.
    pub(crate) fn integer_bounds(&self) -> Option<[Int; 2]> {
        let ([low, high], unit) = (self.radius.exponent() < -1).then(|| self.ends())?;
        Some([low.shift_decimal(unit), -(-high).shift_decimal(unit)])
    }

    /// The floor of the upper end, and whether that integer may be in the ball. The radius must be below 1/10.
    pub(crate) fn floor(&self) -> Option<(Int, bool)> {
        let ([low, high], unit) = (self.radius.exponent() < -1).then(|| self.ends())?;
        let floor = high.shift_decimal(unit);
        let inside = floor != (low - 1).shift_decimal(unit);
        Some((floor, inside))
    }

    /// The exponent just above the midpoint's first digit. No bound depends on it.
    fn top(&self) -> i64 {
        if self.mid.is_zero() { Magnitude::ZERO.exponent() } else { self.exponent + length(&self.mid) }
    }

    /// The ball without the digits below 10^`exponent`, but for a few in a long midpoint. `None` if there are none.
    fn cut(&self, exponent: i64) -> Option<Self> {
        let excess = exponent - self.exponent;
        if excess <= 0 || self.mid.is_zero() {
            return None;
        } else if self.top() < exponent {
            return Some(Self { mid: Int::ZERO, exponent, radius: self.upper() });
        }
        let excess = if length(&self.mid) > LONG { excess - excess % CUT_STEP } else { excess };
        let exponent = self.exponent + excess;
        let radius = self.radius + Magnitude::power_of_ten(exponent);
        (excess > 0).then(|| Self { mid: self.mid.shift_decimal(-excess), exponent, radius })
    }

    fn cut_or_keep(&self, exponent: i64) -> Cow<'_, Self> {
        self.cut(exponent).map_or(Cow::Borrowed(self), Cow::Owned)
    }

    /// The lowest exponent that is worth a digit: within `digits` of the first, and not far inside the radius.
    fn last_place(&self, digits: i64) -> i64 {
        (self.top() - digits).max(self.radius.exponent() - 9)
    }

    /// The ball with a midpoint of about `digits` digits at most.
    pub(crate) fn trimmed(&self, digits: i64) -> Cow<'_, Self> {
        self.cut_or_keep(self.last_place(digits))
    }

    /// As [`Self::trimmed`], for a ball that is given away.
    pub(crate) fn trim(self, digits: i64) -> Self {
        self.cut(self.last_place(digits)).unwrap_or(self)
    }
}

/// About how many digits `n` has. No bound depends on it.
fn length(n: &Int) -> i64 {
    (n.log10() + 1.0).max(0.0) as i64
}
