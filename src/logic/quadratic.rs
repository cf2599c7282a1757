//! Linear forms with coefficients in a quadratic field, their floors and their signs.
//!
//! For the field of √d, γ is √d, or (1 + √d)/2 if d ≡ 1 (mod 4). The weights are the denominators of γ's convergents. Replacing them
//! by the numerators turns x into ⌊γx⌋ or ⌊γx⌋ + 1, and the place of the lowest nonzero digit tells which.

use super::{Builder, Formula, Linear};
use crate::numeration::DigitSystem;
use crate::{Int, Result};

/// The real number (`rational` + γ·`irrational`)/`denominator`, in lowest terms with a positive denominator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Quadratic {
    pub(super) rational: Linear,
    pub(super) irrational: Linear,
    pub(super) denominator: Int,
}

impl From<Linear> for Quadratic {
    fn from(rational: Linear) -> Self {
        Self { rational, irrational: Linear::default(), denominator: Int::from(1) }
    }
}

impl Quadratic {
    pub(super) fn new(rational: Linear, irrational: Linear, denominator: Int) -> Self {
        let parts = [&rational.content(), &rational.constant, &irrational.content(), &irrational.constant];
        let common = parts.into_iter().fold(denominator.clone(), |common, part| Int::gcd(&common, part));
        Self {
            rational: rational.floor_each(&common),
            irrational: irrational.floor_each(&common),
            denominator: denominator / common,
        }
    }

    /// The form itself, if its coefficients are integers.
    pub fn as_integer(&self) -> Option<&Linear> {
        (self.irrational.is_zero() && self.denominator == 1).then_some(&self.rational)
    }

    pub fn is_constant(&self) -> bool {
        self.rational.as_constant().is_some() && self.irrational.as_constant().is_some()
    }

    /// The parts of both over their common denominator, which is the last.
    fn aligned(&self, other: &Self) -> ([Linear; 2], [Linear; 2], Int) {
        let parts = |value: &Self, factor: &Int| [&value.rational * factor, &value.irrational * factor];
        let denominator = Int::lcm(&self.denominator, &other.denominator);
        let factors = [&denominator / &self.denominator, &denominator / &other.denominator];
        (parts(self, &factors[0]), parts(other, &factors[1]), denominator)
    }

    pub fn plus(&self, other: &Self) -> Self {
        let ([p, q], [r, s], denominator) = self.aligned(other);
        Self::new(p + r, q + s, denominator)
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.scaled(&Int::from(-1), &Int::from(1)))
    }

    /// The product with a fraction whose denominator is positive.
    pub fn scaled(&self, numerator: &Int, denominator: &Int) -> Self {
        Self::new(&self.rational * numerator, &self.irrational * numerator, &self.denominator * denominator)
    }
}

impl Builder {
    /// The constant (a + b·√d)/c, where c > 0. Unless b is 0, this settles the numeration.
    pub fn surd(&mut self, [a, b, d, c]: [Int; 4]) -> Result<Quadratic> {
        if b.is_zero() {
            return Ok(Quadratic::new(a.into(), Linear::default(), c));
        }
        let (system, factor) = DigitSystem::of_root(&d)?;
        let ((p, _, q), b) = (system.generator(), b * factor);
        self.require(&system)?;
        Ok(Quadratic::new((a - &b * p).into(), (b * q).into(), c))
    }

    /// (a, b, d, c) with the constant term of `value` equal to (a + b·√d)/c.
    pub fn surd_parts(&mut self, value: &Quadratic) -> [Int; 4] {
        let (a, b) = (&value.rational.constant, &value.irrational.constant);
        let (p, d, q) = if b.is_zero() { (0, 0, 1) } else { self.numeration().generator() };
        [a * q + b * p, b.clone(), d.into(), &value.denominator * q]
    }

    /// The product of `value` and the constant term of `factor`.
    pub fn times_constant(&mut self, value: &Quadratic, factor: &Quadratic) -> Result<Quadratic> {
        let (a, b) = (&factor.rational.constant, &factor.irrational.constant);
        if b.is_zero() {
            return Ok(value.scaled(a, &factor.denominator));
        }
        // γ² = pγ + (d − p)/q², since p is 0 or 1 and q is p + 1.
        let (p, d, q) = self.numeration().generator();
        Ok(Quadratic::new(
            &value.rational * a + &value.irrational * &(b * ((d - p) / (q * q))),
            &value.rational * b + &value.irrational * &(a + b * p),
            &value.denominator * &factor.denominator,
        ))
    }

    /// ⌊`value`⌋.
    pub fn floor(&mut self, value: &Quadratic) -> Result<Linear> {
        let (multiple, irrational) = (&value.rational, &value.irrational);
        // ⌊−x⌋ is −⌊x⌋ − 1 unless x is an integer, which γ times a form is only if the form is 0.
        let floor = if irrational.as_constant().is_none() && self.is_natural(&-&irrational.part(|_| true)) {
            let is_zero = self.equal(irrational, &Linear::default())?;
            self.indicator(is_zero)? - self.floor_multiple(&-irrational)? - 1
        } else {
            self.floor_multiple(irrational)?
        };
        self.quotient(&(multiple + floor), &value.denominator)
    }

    /// `value` = 0.
    pub fn is_zero(&mut self, value: &Quadratic) -> Result<Formula> {
        let zero = Linear::default();
        let parts = [self.equal(&value.rational, &zero)?, self.equal(&value.irrational, &zero)?];
        Ok(self.and(parts))
    }

    /// `value` < 0.
    pub fn is_negative(&mut self, value: &Quadratic) -> Result<Formula> {
        let numerator = Quadratic::new(value.rational.clone(), value.irrational.clone(), Int::from(1));
        let floor = self.floor(&numerator)?;
        self.less(&floor, &Linear::default())
    }

    /// `then` where `condition` holds, and `otherwise` elsewhere.
    pub fn choose_real(
        &mut self,
        condition: Formula,
        then: &Quadratic,
        otherwise: &Quadratic,
    ) -> Result<Quadratic> {
        let ([p, q], [r, s], denominator) = then.aligned(otherwise);
        Ok(Quadratic::new(self.choose(condition, &p, &r)?, self.choose(condition, &q, &s)?, denominator))
    }

    /// Whether `value` has a [`Statistic`](super::Statistic).
    pub fn depends_on_statistic(&self, value: &Quadratic) -> bool {
        self.has_statistic(&value.rational) || self.has_statistic(&value.irrational)
    }
}
