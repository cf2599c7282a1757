//! Polynomials in linear forms, and their sums over the solutions of a formula.

use std::collections::BTreeMap;

use super::builder::Definition;
use super::linear::Unit;
use super::pattern::Pattern;
use super::{Builder, Formula, Linear, Quadratic, Statistic, Var};
use crate::{Error, Int, Result};

/// The most factors in a monomial. Each is a track, and multiplies the states by three or four.
const MAX_DEGREE: usize = 8;

/// The most monomials in a polynomial.
const MAX_MONOMIALS: usize = 1000;

/// The sum of a product over all values of some variables that meet a condition.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Monomial {
    summed: Vec<Var>,
    condition: Formula,
    /// In increasing order.
    factors: Vec<Unit>,
}

/// A combination of monomials. Its coefficients are constants.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Polynomial(BTreeMap<Monomial, Quadratic>);

impl From<&Quadratic> for Polynomial {
    fn from(value: &Quadratic) -> Self {
        let mut result = Self::default();
        let mut add = |factors, [a, b]: [Option<&Int>; 2]| {
            let [a, b] = [a, b].map(|part| Linear::from(part.cloned().unwrap_or_default()));
            let monomial = Monomial { summed: Vec::new(), condition: Formula::TRUE, factors };
            result.0.insert(monomial, Quadratic::new(a, b, value.denominator.clone()));
        };
        let parts = [&value.rational, &value.irrational];
        for unit in parts.iter().flat_map(|part| part.terms.keys()) {
            add(vec![*unit], parts.map(|part| part.terms.get(unit)));
        }
        if parts.iter().any(|part| !part.constant.is_zero()) {
            add(Vec::new(), parts.map(|part| Some(&part.constant)));
        }
        result
    }
}

impl Polynomial {
    pub fn plus(mut self, other: Self) -> Self {
        other.0.into_iter().for_each(|(monomial, coefficient)| self.add(monomial, coefficient));
        self
    }

    /// The constant term, and the rest.
    pub fn split(mut self) -> (Quadratic, Self) {
        let constant =
            self.0.remove(&Monomial { summed: Vec::new(), condition: Formula::TRUE, factors: Vec::new() });
        (constant.unwrap_or_else(|| Linear::default().into()), self)
    }

    fn add(&mut self, monomial: Monomial, coefficient: Quadratic) {
        let total = self.0.remove(&monomial).map_or(coefficient.clone(), |old| old.plus(&coefficient));
        if monomial.condition != Formula::FALSE && !total.as_integer().is_some_and(Linear::is_zero) {
            self.0.insert(monomial, total);
        }
    }
}

impl Builder {
    pub fn product(&mut self, left: &Polynomial, right: &Polynomial) -> Result<Polynomial> {
        let mut result = Polynomial::default();
        for (first, a) in &left.0 {
            for (second, b) in &right.0 {
                if first.summed.iter().any(|variable| second.summed.contains(variable)) {
                    return Err(Error::domain("no automaton multiplies a sum by itself"));
                }
                let mut factors = [&first.factors[..], &second.factors].concat();
                factors.sort_unstable();
                if factors.len() > MAX_DEGREE || result.0.len() > MAX_MONOMIALS {
                    return Err(Error::domain("this product has too many factors or terms for an automaton"));
                }
                let summed = [&first.summed[..], &second.summed].concat();
                let condition = self.and([first.condition, second.condition]);
                result.add(Monomial { summed, condition, factors }, self.times_constant(a, b)?);
            }
        }
        Ok(result)
    }

    /// A form L and a constant c with `value` = c·L², if there are any.
    pub fn as_square(&mut self, value: &Polynomial) -> Result<Option<(Linear, Quadratic)>> {
        let Some(&unit) = value.0.keys().find_map(|monomial| monomial.factors.first()) else {
            return Ok(None);
        };
        // L is the derivative by one unit u, scaled to integers. If c·L² is right, its coefficient of u² gives c.
        let (mut slope, mut leading) = (Quadratic::from(Linear::default()), None);
        for (Monomial { factors, .. }, coefficient) in &value.0 {
            let other = match factors[..] {
                [a, b] if a == unit && b == unit => {
                    leading = Some(coefficient);
                    &Linear::of(unit) * &Int::from(2)
                }
                [a, other] | [other, a] if a == unit => Linear::of(other),
                [a] if a == unit => Linear::from(1),
                _ => continue,
            };
            slope = slope.plus(&self.times_constant(&other.into(), coefficient)?);
        }
        let base = slope
            .rational
            .floor_each(&Int::gcd(&slope.rational.content(), &slope.rational.constant).max(Int::from(1)));
        let (Some(leading), Some(first)) = (leading, base.terms.get(&unit)) else { return Ok(None) };
        let factor = leading.scaled(&Int::from(1), &first.square());
        let form = Quadratic::from(base.clone());
        let scaled = self.times_constant(&form, &factor)?;
        Ok((self.product(&(&form).into(), &(&scaled).into())? == *value).then_some((base, factor)))
    }

    /// The sum of `value` over the values of `variables` that meet `condition`, which must be finitely many.
    /// With no variables, this is `value` where the condition holds and 0 elsewhere.
    pub fn sum(&mut self, variables: &[Var], condition: Formula, value: Polynomial) -> Polynomial {
        let mut result = Polynomial::default();
        for (mut monomial, coefficient) in value.0 {
            monomial.summed.extend(variables);
            monomial.condition = self.and([monomial.condition, condition]);
            result.add(monomial, coefficient);
        }
        result
    }

    /// Writes `value` as a combination of counts. Each item is a coefficient, a formula, and the variables whose
    /// solutions are counted.
    pub fn counts(&mut self, value: Polynomial) -> Result<Vec<(Quadratic, Formula, Vec<Var>)>> {
        let mut counts = Vec::new();
        for (Monomial { mut summed, condition, factors }, coefficient) in value.0 {
            let mut parts = vec![condition];
            for factor in factors {
                parts.push(self.counted_by(factor, &mut summed)?);
            }
            counts.push((coefficient, self.and(parts), summed));
        }
        Ok(counts)
    }

    /// A formula that has `factor` solutions in the variables that it adds to `summed`.
    fn counted_by(&mut self, factor: Unit, summed: &mut Vec<Var>) -> Result<Formula> {
        let value = Linear::of(factor);
        if self.most(&value).is_some_and(|most| most <= 1) {
            return self.equal(&value, &1.into());
        }
        let variable = self.variable();
        summed.push(variable);
        let item = Linear::variable(variable);
        let Definition::Statistic(statistic, number) = self.definition(factor.variable) else {
            // A negated formula would hold wherever `value` is not defined, and count infinitely many items there.
            return self.at_most(&(item + 1), &value);
        };
        let number = Linear::variable(number);
        let parts = match statistic {
            // A morphism may allow a digit after others that it does not allow after zeros.
            Statistic::DigitSum if *self.numeration().origin() == crate::numeration::Origin::Morphism => {
                let (unit, mut cases) = (self.variable(), Vec::new());
                summed.push(unit);
                for digit in 1..=self.numeration().max_digit() {
                    let parts = [
                        self.equal(&Linear::variable(unit), &i64::from(digit).into())?,
                        self.matches(Pattern::Reaches(digit), &[&number, &item])?,
                    ];
                    cases.push(self.and(parts));
                }
                vec![self.or(cases)]
            }
            Statistic::DigitSum => vec![self.has_term(&number, &item)?],
            Statistic::Length => vec![self.is_weight(&item)?, self.at_most(&item, &number)?],
            Statistic::TrailingZeros => {
                let least = self.least_term(&number)?;
                vec![self.is_weight(&item)?, self.at_most(&(item + 1), &least)?]
            }
            // The terms in even places and those in odd places are two Zeckendorf forms.
            Statistic::Representations => vec![
                self.matches(Pattern::Alternate { odd: false }, &[&item])?,
                self.matches(Pattern::Alternate { odd: true }, &[&(number - &item)])?,
            ],
        };
        Ok(self.and(parts))
    }

    /// Whether `form` is one of the weights of the numeration.
    pub fn is_weight(&mut self, form: &Linear) -> Result<Formula> {
        let parts = [self.matches(Pattern::TopTerm, &[form, form])?, self.at_most(&1.into(), form)?];
        Ok(self.and(parts))
    }
}
