//! A number that is known as the one zero of a function in an interval.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use crate::ball::{Ball, Magnitude};
use crate::real::Real;
use crate::{Int, Rational, Result, context};

pub(crate) type Function = Arc<dyn Fn(&Rational) -> Result<Real> + Send + Sync>;

pub(in crate::real) struct Zero {
    function: Function,
    /// The function has opposite signs at the two ends, or they are both the zero.
    bracket: Mutex<[Rational; 2]>,
    /// The coefficients from the constant up, if the function is a polynomial over the integers.
    pub polynomial: Option<Vec<Int>>,
    /// A call of `solve` that gives it.
    text: String,
}

impl Zero {
    pub fn new(
        function: Function,
        bracket: [Rational; 2],
        formula: &str,
        polynomial: Option<Vec<Int>>,
    ) -> Self {
        let text = format!("solve(x={},{},{})", bracket[0], bracket[1], formula.trim_start_matches('+'));
        Self { function, bracket: bracket.into(), polynomial, text }
    }

    /// A bracket that is at most 2^−`bits` wide.
    ///
    /// The secant guesses which of N equal parts holds the zero, and signs check that. N is squared after each success, so
    /// the digits double (Abbott's quadratic interval refinement).
    pub fn narrowed(&self, bits: u64) -> Result<[Rational; 2]> {
        let known = || self.bracket.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut ends, mut step) = (known().clone(), 2);
        let missing = |[low, high]: &[Rational; 2]| {
            let width = high - low;
            (bits + width.numerator().bits() + 1).saturating_sub(width.denominator().bits())
                * u64::from(!width.is_zero())
        };
        if missing(&ends) == 0 {
            return Ok(ends);
        }
        let mut values = [(self.function)(&ends[0])?, (self.function)(&ends[1])?];
        while missing(&ends) > 0 {
            context::check()?;
            if let Some(place) = (0..2).find(|&place| values[place].sign().is_ok_and(|sign| sign.is_eq())) {
                ends = [ends[place].clone(), ends[place].clone()];
                break;
            }
            step = step.min(missing(&ends)).max(1);
            let (start, unit) =
                (ends[0].clone(), &(&ends[1] - &ends[0]) * &Rational::dyadic(&1.into(), -(step as i64)));
            let [guess, _] = values[0].try_div(&values[0].try_sub(&values[1])?)?.enclosure_bits(step)?;
            let (width, points) = (&unit * 2, [guess.clone(), guess + 1, Int::from(1).shl(step - 1)]);
            for point in points.map(|parts| &start + &(&unit * parts)) {
                if ends[0] < point && point < ends[1] {
                    let value = (self.function)(&point)?;
                    let side = usize::from(value.sign()? != values[0].sign()?);
                    (ends[side], values[side]) = (point, value);
                }
            }
            step = if &ends[1] - &ends[0] <= width { 2 * step } else { step / 2 };
        }
        known().clone_from(&ends);
        Ok(ends)
    }

    pub(super) fn ball(&self, digits: i64) -> Option<Ball> {
        let [low, _] = self.narrowed(digits as u64 * 10 / 3 + 1).ok()?;
        let middle = low.floor_times(&Int::power_of_ten(digits as u64)) + 1;
        Some(Ball::point(middle, -digits).widened(Magnitude::power_of_ten(-digits)))
    }
}

impl fmt::Display for Zero {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
