//! Whether a [`Real`] is a rational or a quadratic surd in disguise, or is proved to be irrational.

use super::lazy::{Height, Node};
use super::symbolic::{self, Nature, Recognized, integer_relations};
use super::{Real, Repr};
use crate::{ErrorKind, Int, Rational, Result};

/// A guess starts from this many decimal places. So it finds denominators of about 25 digits.
const GUESS_PLACES: u64 = 66;

/// With longer operands than this, exact work costs more than the digits of a value, and only a guess is tried.
const LONG_OPERAND: f64 = 20_000.0;

/// The most digits of a denominator that are ruled out, to prove an algebraic number irrational.
const MAX_DENOMINATOR_DIGITS: f64 = 5000.0;

/// So many functions inside one another are not rewritten unless the digits suggest a surd.
const DEEP_NESTING: u32 = 4;

impl Real {
    /// The same number, held as an integer, a fraction or a quadratic surd if it is proved to be one.
    ///
    /// So log(8)/log(2) becomes 3, and 2·cos(π/5) becomes (1 + √5)/2. Any other number is returned as it is.
    ///
    /// # Errors
    /// If the work is cancelled.
    pub fn simplified(&self) -> Result<Self> {
        let Repr::Lazy(node) = &self.0 else { return Ok(self.clone()) };
        if let Some(surd) = node.exact_value() {
            return Ok(Self::from_surd((**surd).clone()));
        }
        // Rewriting grows fast with these. The digits still show a surd, which is then proved.
        let recognized = if node.longest() > LONG_OPERAND || node.nesting() > DEEP_NESTING {
            Recognized::Unknown
        } else {
            symbolic::as_surd(node)?
        };
        let found = match recognized {
            Recognized::Surd(surd) => Some(surd),
            Recognized::NoSurd => None,
            Recognized::Unknown => self.guess_surd(node)?,
        };
        if let Some(surd) = found.as_ref().and_then(Self::surd) {
            node.set_exact_value(surd);
        }
        Ok(found.unwrap_or_else(|| self.clone()))
    }

    /// The fraction that the number is proved to equal. `None` says only that no such proof was found.
    ///
    /// # Errors
    /// As [`Self::simplified`].
    pub fn to_rational(&self) -> Result<Option<Rational>> {
        Ok(self.simplified()?.as_rational())
    }

    /// Whether the number is irrational, if that is proved either way.
    ///
    /// It is decided for roots of rationals and for other algebraic numbers of modest degree. The theorems of
    /// Lindemann, Weierstrass, Gelfond, Schneider, Baker and Nesterenko cover such numbers as 1 + 1/π, sin 1,
    /// log 3/log 2 and 2^√2. For π + e or Euler's constant no one knows, and the answer is `None`.
    ///
    /// # Errors
    /// As [`Self::simplified`].
    pub fn is_irrational(&self) -> Result<Option<bool>> {
        let value = self.simplified()?;
        let Repr::Lazy(node) = &value.0 else { return Ok(Some(!value.is_ratio())) };
        let height = match symbolic::nature(node)? {
            Nature::Irrational => return Ok(Some(true)),
            Nature::Algebraic(simpler) => Height::of(&simpler),
            Nature::Unknown => Height::of(node),
        };
        let digits =
            height.map(Height::denominator_digits).filter(|&digits| digits <= MAX_DENOMINATOR_DIGITS);
        let Some(digits) = digits.filter(|_| node.magnitude() <= LONG_OPERAND) else { return Ok(None) };
        // Two fractions with such denominators differ by more than the enclosure's width, so only its simplest
        // fraction can be the number.
        let candidate = simplest_fraction(node, 2 * digits as u64 + 20)?;
        if candidate.denominator().log10() > digits {
            return Ok(Some(true));
        }
        Ok(self.equals(&candidate.into())?.map(|equal| !equal))
    }

    /// Finds a fraction or a quadratic equation that fits the first digits, and proves it.
    fn guess_surd(&self, node: &Node) -> Result<Option<Self>> {
        if node.magnitude() > LONG_OPERAND {
            return Ok(None);
        }
        let places = GUESS_PLACES + 2 * node.longest().min(1000.0) as u64;
        let fraction = simplest_fraction(node, places)?;
        let mut candidates = Vec::new();
        if 2.0 * fraction.denominator().log10() + 15.0 < places as f64 {
            candidates.push(fraction.into());
        } else if (1e-12..1e12).contains(&node.estimate().upper()) {
            let scale = Int::power_of_ten(GUESS_PLACES);
            let [x, square] =
                [self.clone(), self.try_mul(self)?].map(|x| scaled_bounds(&x.node(), GUESS_PLACES));
            let ([x, _], [square, _]) = (x?, square?);
            let relations = integer_relations(&[square, x, scale], GUESS_PLACES as i64 - 6)?;
            candidates.extend(
                relations.first().and_then(|relation| quadratic_roots(relation)).into_iter().flatten(),
            );
        }
        for candidate in candidates {
            if self.equals(&candidate)? == Some(true) {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// `None` if that cannot be decided.
    fn equals(&self, other: &Self) -> Result<Option<bool>> {
        match self.compare(other) {
            Err(error) if error.kind() == ErrorKind::Undecided => Ok(None),
            outcome => outcome.map(|order| Some(order.is_eq())),
        }
    }
}

fn scaled_bounds(node: &Node, places: u64) -> Result<[Int; 2]> {
    let places = places as i64;
    node.enclose_scaled(places, |ball| ball.clone().shifted(places).integer_bounds())
}

/// The fraction with the least denominator in an enclosure with this many `places`.
fn simplest_fraction(node: &Node, places: u64) -> Result<Rational> {
    let [lower, upper] = scaled_bounds(node, places)?;
    let scale = Int::power_of_ten(places);
    let (mut low, mut high) = ([lower, scale.clone()], [upper, scale]);
    let (mut before, mut last) = ([0, 1].map(Int::from), [1, 0].map(Int::from));
    // Follow the continued fraction that the two ends share, until an integer lies between them.
    loop {
        let (whole, rest) = low[0].floor_div_rem(&low[1]);
        let above = &high[0] - &whole * &high[1];
        let ends = rest.is_zero() || above >= high[1];
        let term = whole + i64::from(ends && !rest.is_zero());
        let next = [0, 1].map(|i| &term * &last[i] + &before[i]);
        if ends {
            let [numerator, denominator] = next;
            return Ok(Rational::coprime(numerator, denominator));
        }
        let ([_, low_scale], [_, high_scale]) = (low, high);
        (before, last, low, high) = (last, next, [high_scale, above], [low_scale, rest]);
    }
}

/// The real roots of a·x² + b·x + c.
fn quadratic_roots(coefficients: &[Int]) -> Option<[Real; 2]> {
    let [a, b, c] = coefficients else { return None };
    let root = Real::from(b.square() - a * c * 4).sqrt().ok()?;
    let solve = |root: Real| root.try_sub(&b.into()).ok()?.try_div(&(a * 2).into()).ok();
    Some([solve(-&root)?, solve(root)?])
}
