//! Bands: bounds on a value between two parallel lines, in fixed point.

use std::cell::{OnceCell, RefCell};

use super::program::Function;
use crate::float::Format;
use crate::real::Real;
use crate::{Int, Rational};

/// A value v(x) with slope·x + low ≤ v(x)·scale ≤ slope·x + high, for the whole x in `0..=last` of a [`Frame`].
#[derive(Clone, Debug)]
pub(super) struct Band {
    pub(super) slope: Int,
    pub(super) low: Int,
    pub(super) high: Int,
}

impl Band {
    pub(super) fn level(low: Int, high: Int) -> Self {
        Self { slope: Int::ZERO, low, high }
    }

    pub(super) fn neg(&self) -> Self {
        Self { slope: -&self.slope, low: -&self.high, high: -&self.low }
    }

    pub(super) fn add(&self, other: &Self) -> Self {
        Self {
            slope: &self.slope + &other.slope,
            low: &self.low + &other.low,
            high: &self.high + &other.high,
        }
    }

    pub(super) fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    pub(super) fn width(&self) -> Int {
        &self.high - &self.low
    }

    pub(super) fn widened(&self, by: &Int) -> Self {
        Self { slope: self.slope.clone(), low: &self.low - by, high: &self.high + by }
    }
}

/// What bands are measured in. Every operation rounds outward, and so is exact where the scale allows.
pub(super) struct Frame {
    /// The integer that stands for 1.
    pub(super) scale: Int,
    /// The greatest x.
    pub(super) last: Int,
    /// An x next to which some operation changes its course, as where an exponent grows. Bounds are tighter on
    /// either side of it. No answer depends on it.
    pub(super) crossing: OnceCell<Int>,
    /// The functions that have been evaluated, with their arguments.
    evaluated: RefCell<Vec<(Function, Int, Band)>>,
}

fn ceil_div(a: &Int, b: &Int) -> Int {
    -(-a).floor_div(b)
}

/// The integer nearest to a/b, for b > 0. A tie goes up.
pub(super) fn nearest(a: &Int, b: &Int) -> Int {
    (a * 2 + b).floor_div(&(b * 2))
}

/// The least and the greatest product of two intervals.
fn product([a, b]: [&Int; 2], [c, d]: [&Int; 2]) -> [Int; 2] {
    let mut corners = vec![a * c];
    corners.extend((a != b).then(|| b * c));
    if c != d {
        corners.extend([a * d, b * d]);
    }
    corners.sort();
    [corners[0].clone(), corners.swap_remove(corners.len() - 1)]
}

impl Frame {
    pub(super) fn new(scale: Int, last: Int) -> Self {
        Self { scale, last, crossing: OnceCell::new(), evaluated: RefCell::default() }
    }

    fn evaluate(&self, function: Function, x: &Int) -> Option<Band> {
        let mut evaluated = self.evaluated.borrow_mut();
        if let Some((.., value)) = evaluated.iter().find(|known| known.0 == function && known.1 == *x) {
            return Some(value.clone());
        }
        let value =
            self.constant(&function.of_real(&Rational::reduced(x.clone(), self.scale.clone()).into()).ok()?)?;
        evaluated.push((function, x.clone(), value.clone()));
        Some(value)
    }

    /// The least and the greatest value, scaled.
    pub(super) fn ends(&self, band: &Band) -> [Int; 2] {
        let rise = &band.slope * &self.last;
        if rise.is_negative() {
            [&band.low + rise, band.high.clone()]
        } else {
            [band.low.clone(), &band.high + rise]
        }
    }

    /// The greatest absolute value, scaled.
    pub(super) fn size(&self, band: &Band) -> Int {
        let [least, greatest] = self.ends(band);
        greatest.max(-least)
    }

    /// The narrowest band of this `slope` that holds `band`.
    pub(super) fn with_slope(&self, band: &Band, slope: &Int) -> Band {
        let [low, high] = self.ends(&Band { slope: &band.slope - slope, ..band.clone() });
        Band { slope: slope.clone(), low, high }
    }

    pub(super) fn constant(&self, value: &Real) -> Option<Band> {
        if let Some((numerator, denominator)) = value.as_ratio() {
            let scaled = numerator * &self.scale;
            return Some(Band::level(scaled.floor_div(&denominator), ceil_div(&scaled, &denominator)));
        }
        let bits = self.scale.bits();
        let [low, high] = value.enclosure_bits(bits).ok()?.map(|end| end * &self.scale);
        Some(Band::level(low.shr(bits), high.shr(bits) + 1))
    }

    pub(super) fn mul(&self, a: &Band, b: &Band) -> Band {
        // With offsets A and B, (a·x + A)(b·x + B) = ab·x² + (aB + bA)·x + AB, and x² − last·x is in [−last²/4, 0].
        let curvature = &a.slope * &b.slope;
        let [mut least, mut greatest] = product([&a.slope; 2], [&b.low, &b.high]);
        let [low, high] = product([&b.slope; 2], [&a.low, &a.high]);
        let chord = &curvature * &self.last;
        (least, greatest) = (least + low + &chord, greatest + high + &chord);
        let slope = (&least + &greatest).half().floor_div(&self.scale);
        let kept = &slope * &self.scale;
        let sag = -(chord * &self.last);
        let [low, high] = product([&a.low, &a.high], [&b.low, &b.high]);
        let low = low + (least - &kept).min(Int::ZERO) * &self.last + sag.shr(2).min(Int::ZERO);
        let high = high + (greatest - kept).max(Int::ZERO) * &self.last + (sag + 3).shr(2).max(Int::ZERO);
        Band { slope, low: low.floor_div(&self.scale), high: ceil_div(&high, &self.scale) }
    }

    /// The reciprocals of an interval that does not hold zero.
    fn level_recip(&self, [least, greatest]: &[Int; 2]) -> Band {
        let square = self.scale.square();
        Band::level(square.floor_div(greatest), ceil_div(&square, least))
    }

    /// By the mean value theorem, f(v) = f(m) + f′(t)·(v − m) for some t between m and v.
    fn mean_value(&self, band: &Band, middle: &Int, at_middle: &Band, derivative: &Band) -> Band {
        at_middle.add(&self.mul(derivative, &band.sub(&Band::level(middle.clone(), middle.clone()))))
    }

    pub(super) fn recip(&self, band: &Band) -> Option<Band> {
        let ends = self.ends(band);
        if ends[0].signum() * ends[1].signum() <= 0 {
            return None;
        }
        let all = self.level_recip(&ends);
        if band.slope.is_zero() {
            return Some(all);
        }
        let middle = (&ends[0] + &ends[1]).half();
        let at_middle = self.level_recip(&[middle.clone(), middle.clone()]);
        Some(self.mean_value(band, &middle, &at_middle, &self.mul(&all, &all).neg()))
    }

    /// `None` if the function may be undefined, or the band is too wide to be of use.
    pub(super) fn function(&self, function: Function, band: &Band) -> Option<Band> {
        let ends = self.ends(band);
        // A middle with few bits is usually the same for the true and the computed value, and is evaluated once.
        let dropped = (&ends[1] - &ends[0]).bits().saturating_sub(5);
        let middle = (&ends[0] + &ends[1]).half().shr(dropped).shl(dropped);
        let radius = &ends[1] - &middle;
        let at = |function: Function| self.evaluate(function, &middle);
        let root = |value: &Int| {
            let scaled = value * &self.scale;
            let floor = scaled.floor_sqrt();
            Band::level(floor.clone(), &floor + i64::from(floor.square() != scaled))
        };
        let is_narrow = &radius * 2 < self.scale;
        let (at_middle, derivative) = match function {
            Function::Sqrt | Function::Log if ends[0] <= 0 => return None,
            Function::Sqrt => {
                (root(&middle), self.level_recip(&[root(&ends[0]).low * 2, root(&ends[1]).high * 2]))
            }
            Function::Log => (at(function)?, self.level_recip(&ends)),
            Function::Sin | Function::Cos if !is_narrow => {
                return Some(Band::level(-&self.scale, self.scale.clone()));
            }
            Function::Exp if !is_narrow => return None,
            Function::Exp if middle.abs() > &self.scale * 20_000 => return None,
            // For |h| ≤ 1/2, e^h is within 2|h| of 1.
            Function::Exp => {
                let value = at(function)?;
                let near_one = Band::level(self.scale.clone(), self.scale.clone()).widened(&(radius * 2));
                (value.clone(), self.mul(&value, &near_one))
            }
            Function::Sin => (at(function)?, at(Function::Cos)?.widened(&radius)),
            Function::Cos => (at(function)?, at(Function::Sin)?.neg().widened(&radius)),
            Function::Atan => {
                let [least, greatest] = [&ends[0], &ends[1]].map(|end| end.square().floor_div(&self.scale));
                let nearest =
                    if ends[0].signum() == ends[1].signum() { (&least).min(&greatest) } else { &Int::ZERO };
                let squares = [nearest.clone(), least.clone().max(greatest.clone()) + 1];
                (at(function)?, self.level_recip(&squares.map(|square| square + &self.scale)))
            }
            Function::Asin | Function::Acos => return None,
        };
        Some(self.mean_value(band, &middle, &at_middle, &derivative))
    }

    /// The floor as slope·x + offset, if it is such a line at every x.
    pub(super) fn linear_floor(&self, band: &Band) -> Option<[Int; 2]> {
        let slope = nearest(&band.slope, &self.scale);
        let rest = self.with_slope(band, &(&slope * &self.scale));
        let offset = rest.low.floor_div(&self.scale);
        (offset == rest.high.floor_div(&self.scale)).then_some([slope, offset])
    }

    /// The [magnitude](crate::float::Float::magnitude) of a positive scaled value.
    fn magnitude(&self, format: Format, value: &Int) -> i64 {
        let radix = format.base();
        let guess = radix.digits(value) as i64 - radix.digits(&self.scale) as i64;
        let reaches = radix.shift(value, (-guess).max(0)) >= radix.shift(&self.scale, guess.max(0));
        guess + i64::from(reaches)
    }

    /// Notes the x at which an edge of `band` passes the scaled `level`, if it is the first such x to be noted.
    pub(super) fn note_crossing(&self, band: &Band, level: &Int) {
        if self.crossing.get().is_none() {
            let rise = &band.slope * &self.last;
            let crosses = |edge: &&Int| (*edge >= level) != (*edge + &rise >= *level);
            if let Some(edge) = [&band.high, &band.low].into_iter().find(crosses) {
                self.crossing.get_or_init(|| (level - edge).floor_div(&band.slope));
            }
        }
    }

    /// A bound on the error of rounding any value of `band` to `format`, scaled.
    pub(super) fn rounding_error(&self, format: Format, band: &Band) -> Int {
        let magnitude = self.magnitude(format, &(self.size(band) + 1));
        format.base().shift(&self.scale, format.last_place(magnitude)).half() + 1
    }

    /// The value rounded to `format`, or `None` if it may overflow.
    pub(super) fn round(&self, format: Format, band: &Band) -> Option<Band> {
        let (radix, [least, greatest]) = (format.base(), self.ends(band));
        let size = greatest.clone().max(-&least);
        if size.is_zero() {
            return Some(band.clone());
        }
        let magnitude = self.magnitude(format, &size);
        if format.max_exponent().is_some_and(|max| magnitude > max)
            && format.overflows(&format.round_ratio(&size, &self.scale))
        {
            return None;
        }
        if let Some(whole) = self.rounds_to_integers(format, band) {
            return Some(whole);
        }
        let place = format.last_place(magnitude);
        let unit = radix.shift(&self.scale, place);
        let smallest = if least.is_negative() { -greatest } else { least.clone() };
        if smallest > 0 {
            let least_magnitude = self.magnitude(format, &smallest);
            if format.last_place(least_magnitude) != place {
                self.note_crossing(
                    band,
                    &(radix.shift(&self.scale, least_magnitude) * i64::from(least.signum())),
                );
            } else if radix.shift(&unit, -place) == self.scale
                && let Some(rounded) = self.round_to_multiples(band, &unit)
            {
                return Some(rounded);
            }
        }
        Some(band.widened(&(unit.half() + 1)))
    }

    /// The value rounded to a multiple of `unit`, where more can be said than that it moves by half of that.
    fn round_to_multiples(&self, band: &Band, unit: &Int) -> Option<Band> {
        // Adding a multiple of the unit commutes with rounding, but for ties, and rounding is monotonic.
        let (units, half) = (nearest(&band.slope, unit), unit.half());
        let rest = self.with_slope(band, &(&units * unit));
        if rest.width() <= band.width() + unit * 2 {
            let drifting = Band { slope: &band.slope - &rest.slope, ..band.clone() };
            for edge in [&band.high, &band.low] {
                let tie = nearest(edge, unit) * unit + &half * i64::from(drifting.slope.signum());
                self.note_crossing(&drifting, &tie);
            }
            let end = |end: &Int, outward: bool| {
                let (below, remainder) = end.floor_div_rem(unit);
                let tie_goes_up = if units.is_odd() { outward } else { below.is_odd() };
                let up = (remainder * 2).cmp(unit).then(tie_goes_up.cmp(&!tie_goes_up)).is_gt();
                (below + i64::from(up)) * unit
            };
            let (low, high) = (end(&rest.low, false), end(&rest.high, true));
            if &high - &low <= band.width() + unit {
                return Some(Band { slope: rest.slope, low, high });
            }
        }
        // On an exact line the error is congruent to −low modulo this. So n/3 moves by a third of the unit at most.
        let common = (band.low == band.high).then(|| band.slope.gcd(unit))?;
        Some(Band {
            slope: band.slope.clone(),
            low: &band.low - &half + (&half - &band.low).floor_mod(&common),
            high: &band.low + &half - (&half + &band.low).floor_mod(&common),
        })
    }

    /// The line of integers t(x) that `band` rounds to, if it stays close enough to one.
    ///
    /// An integer t of the format is more than |t|/radix^digits from both its neighbours, or as far from the one below
    /// if it is a power of the radix, where it wins the tie. So whatever is within half of that rounds to t. Both
    /// sides of this inequality are linear, so it is checked at the ends.
    fn rounds_to_integers(&self, format: Format, band: &Band) -> Option<Band> {
        let [slope, offset] = [&band.slope, &band.low].map(|part| nearest(part, &self.scale) * &self.scale);
        let line = Band { slope, low: offset.clone(), high: offset };
        let (error, limit) = (band.sub(&line), format.exact_integers());
        let [least, greatest] = self.ends(&line);
        let is_exact = error.slope.is_zero() && error.low.is_zero() && error.high.is_zero();
        let is_close = |x: &Int| {
            let distance = (&error.slope * x + &error.high).max(-(&error.slope * x + &error.low));
            distance * &limit * 2 <= (&line.slope * x + &line.low).abs()
        };
        let is_near = || least.signum() == greatest.signum() && is_close(&Int::ZERO) && is_close(&self.last);
        ((is_exact || is_near()) && self.size(&line) <= &limit * &self.scale).then_some(line)
    }
}
