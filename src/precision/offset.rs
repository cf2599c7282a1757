//! The least shift with (n·m + b) >> s = ⌊α·n + β⌋ over a range.

use super::formula::{Compiled, Guards};
use super::shift::{check_range, enough_shift, nearest};
use super::{Arithmetic, Shift, Subject};
use crate::bisection::least_with;
use crate::line::Line;
use crate::real::Real;
use crate::{Error, Int, Result, context};

/// The true values over a range, as ±⌊α·n + β⌋ for n = `from` + x.
struct Floors {
    /// α, with the sign in front of the floor.
    slope: Real,
    sign: i64,
    /// It has the same floors, as a function of x.
    line: Line,
    from: Int,
    last: Int,
}

impl Subject {
    /// As [`shift`](super::shift()) for a number α. For a formula such as ⌊α·n + β⌋, or the ceiling or the nearest integer of a
    /// line, it is the least shift s with an offset b too, such that (n·m + b) >> s is its true value. There always is one.
    /// Of the offsets that work, it has the nearest to zero.
    ///
    /// # Errors
    /// If the subject is another formula, and as [`shift`](super::shift()).
    pub fn shift(&self, from: &Int, to: &Int) -> Result<Option<Shift>> {
        if let Some(alpha) = self.multiplier() {
            return super::shift(alpha, from, to);
        }
        let floors = self.floors(from, to)?;
        // The slopes that work form an open interval around α. Its ends are fractions whose denominators are at most the
        // length of the range.
        let found = least_with(0..=enough_shift(&Int::ZERO, &floors.last), |shift| {
            Ok(nearest(&floors.slope, shift)?
                .into_iter()
                .find_map(|m| floors.offset(&m, shift).map(|offset| (m, offset))))
        })?;
        Ok(found.map(|((multiplier, offset), shift)| Shift::new(multiplier, offset, shift, from, to)))
    }

    /// Checks an answer of [`Self::shift`]. With an offset, Euclid's algorithm on both lines shows that no n is wrong. That no
    /// shorter shift works is not checked by another route.
    ///
    /// # Errors
    /// As [`Self::shift`].
    pub fn verify_shift(&self, from: &Int, to: &Int, answer: Option<&Shift>) -> Result<bool> {
        if let Some(alpha) = self.multiplier() {
            return super::verify_shift(alpha, from, to, answer);
        }
        let (Floors { sign, line, last, .. }, Some(answer)) = (self.floors(from, to)?, answer) else {
            return Ok(false);
        };
        // −⌊y/u⌋ = ⌊(u − 1 − y)/u⌋.
        let unit = Int::from(1).shl(answer.shift);
        let offset = if sign < 0 { &unit - 1 - &answer.offset } else { answer.offset.clone() };
        let computed = Line::new(&answer.multiplier * sign, offset, unit).along(from, &1.into());
        Ok([line.first_above(&computed), computed.first_above(&line)].into_iter().flatten().all(|x| x > last))
    }

    fn floors(&self, from: &Int, to: &Int) -> Result<Floors> {
        let formula = Compiled::new(&self.computed.source, None, &Arithmetic::Exact, Guards::Dropped)?;
        let ([alpha, beta], is_negated) = formula.floor_of_line().ok_or_else(|| {
            Error::domain(
                "a multiplier and a shift give only the floor, the ceiling or the nearest integer of a line",
            )
            .with_hint("pass a number such as 1/10, or a formula such as floor(n*log10(2) - log10(4/3))")
        })?;
        check_range(&alpha, from, to)?;
        let (start, last) = (alpha.try_mul(&from.into())?.try_add(&beta)?, to - from);
        let (line, sign) = (with_same_floors(&alpha, &start, &last)?, if is_negated { -1 } else { 1 });
        Ok(Floors { slope: if is_negated { -&alpha } else { alpha }, sign, line, from: from.clone(), last })
    }
}

impl Floors {
    /// The b nearest to zero with y·2^s ≤ n·m + b < (y + 1)·2^s at each n and its true value y, if there is one.
    fn offset(&self, multiplier: &Int, shift: u64) -> Option<Int> {
        let (unit, base) = (Int::from(1).shl(shift), multiplier * &self.from);
        let rise = &unit * self.sign;
        let least = self.line.greatest(&-multiplier, &rise, &self.last) - &base;
        let greatest = unit - 1 - self.line.greatest(multiplier, &-rise, &self.last) - base;
        (least <= greatest).then(|| Int::ZERO.clamp(least, greatest))
    }
}

/// A line of fractions with the floors of α·x + β for x in `0..=last`.
///
/// It is a line just above the true one. A line just below has the same floors, but at an x where α·x + β is an integer or
/// very close to one. Unless α is a fraction, a finer pair leaves at most one such x, which is evaluated.
fn with_same_floors(alpha: &Real, beta: &Real, last: &Int) -> Result<Line> {
    if let Some((p, q)) = alpha.as_ratio() {
        return Ok(Line::new(p, beta.floor_times(&q)?, q));
    }
    for bits in (1..=8).map(|round| (2 * last.bits() + 32) * round) {
        context::check()?;
        let unit = Int::from(1).shl(bits);
        let [a, b] = [alpha.floor_times(&unit)?, beta.floor_times(&unit)?];
        let (above, below) = (Line::new(&a + 1, &b + 1, unit.clone()), Line::new(a, b, unit));
        let next = |from: Int| {
            Some(above.along(&from, &1.into()).first_above(&below.along(&from, &1.into()))? + from)
                .filter(|x| x <= last)
        };
        match next(Int::ZERO) {
            Some(x)
                if next(&x + 1).is_some()
                    || alpha.try_mul(&(&x).into())?.try_add(beta)?.floor()? != above.at(&x) => {}
            _ => return Ok(above),
        }
    }
    Err(Error::undecided("the slope cannot be told from a fraction"))
}
