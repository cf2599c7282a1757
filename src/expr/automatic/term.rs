//! What a node of the graph stands for in a formula, and arithmetic on such terms.

use super::translate::Translator;
use crate::expr::graph::{Id, Op};
use crate::expr::{Builtin, Value};
use crate::logic::{Builder, Formula, Linear, Polynomial, Quadratic};
use crate::real::Real;
use crate::{Error, Int, Result};

/// A term with at most this many values can be treated one value at a time.
const MAX_CASES: u64 = 32;

#[derive(Clone, Debug)]
pub(super) enum Term {
    /// It depends on no variable.
    Known(Value),
    /// 1 where the formula holds, and else 0.
    Truth(Formula),
    Number(Quadratic),
    /// It can only be summed. The node is the product or sum that made it so.
    Polynomial(Polynomial, Id),
}

impl From<Linear> for Term {
    fn from(form: Linear) -> Self {
        form.as_constant()
            .map_or_else(|| Self::Number(form.clone().into()), |value| Self::Known(value.clone().into()))
    }
}

impl From<i64> for Term {
    fn from(value: i64) -> Self {
        Self::Known(value.into())
    }
}

impl From<Formula> for Term {
    fn from(formula: Formula) -> Self {
        formula.as_constant().map_or(Self::Truth(formula), |value| Self::Known(value.into()))
    }
}

/// The value of (a + b·√d)/c.
pub(super) fn surd_value([a, b, d, c]: [Int; 4]) -> Result<Value> {
    if b.is_zero() {
        return Ok(Real::ratio(a, c)?.into());
    }
    Ok(Real::from(d).sqrt()?.try_mul(&b.into())?.try_add(&a.into())?.try_div(&c.into())?.into())
}

impl Translator<'_> {
    pub fn number(&mut self, term: &Term) -> Result<Quadratic> {
        match term {
            Term::Known(value) => {
                let parts = value.to_real()?.simplified()?.surd_parts();
                let parts = parts.ok_or_else(|| {
                    Error::domain("this term has a constant that is in no quadratic field")
                        .with_hint("fractions fit, and the numbers of one field such as phi and sqrt(5)")
                })?;
                self.builder.surd([parts.a, parts.b, parts.d, parts.c])
            }
            Term::Truth(formula) => Ok(self.builder.indicator(*formula)?.into()),
            Term::Number(number) => Ok(number.clone()),
            Term::Polynomial(polynomial, origin) => {
                if self.may_count(*origin)
                    && let Some(value) = self.count(polynomial, *origin)?
                {
                    return Ok(value);
                }
                let hint = match self.graph[*origin].op {
                    Op::Sum => {
                        "a sum fits if it is compared with a constant, or with a term that it stays close to"
                    }
                    _ => {
                        "a product fits if one factor is a constant or a condition, or has only a few values"
                    }
                };
                Err(self.graph.locate(Error::domain("this term is not linear").with_hint(hint), *origin))
            }
        }
    }

    /// The value of a term that has to be an integer.
    pub fn integer(&mut self, term: &Term, id: Id) -> Result<Linear> {
        let number = self.number(term)?;
        if let Some(form) = number.as_integer() {
            return Ok(form.clone());
        }
        let floor = self.builder.floor(&number)?;
        let is_whole = self.builder.is_zero(&number.minus(&floor.clone().into()))?;
        self.assume(is_whole, id, "an argument that must be an integer is not always one");
        Ok(floor)
    }

    /// The value of a term that has to be an integer of at least `least`.
    pub fn integer_from(&mut self, least: i64, term: &Term, id: Id) -> Result<Linear> {
        let form = self.integer(term, id)?;
        let is_large_enough = self.builder.at_most(&least.into(), &form)?;
        self.assume(is_large_enough, id, format!("an argument that must be at least {least} can be less"));
        Ok(form)
    }

    /// Whether the term is not 0.
    pub fn truth(&mut self, term: &Term) -> Result<Formula> {
        match term {
            Term::Known(value) => Ok(value.is_true()?.into()),
            Term::Truth(formula) => Ok(*formula),
            Term::Number(number) => Ok(!self.builder.is_zero(number)?),
            Term::Polynomial(_, origin) => Ok(!self.compare(term, &0.into(), *origin, Builder::is_zero)?),
        }
    }

    pub fn polynomial(&mut self, term: &Term) -> Result<Polynomial> {
        match term {
            Term::Polynomial(polynomial, _) => Ok(polynomial.clone()),
            Term::Truth(formula) => {
                Ok(self.builder.sum(&[], *formula, (&Quadratic::from(Linear::from(1))).into()))
            }
            Term::Known(_) | Term::Number(_) => Ok((&self.number(term)?).into()),
        }
    }

    pub fn add(&mut self, left: &Term, right: &Term) -> Result<Term> {
        Ok(match (left, right) {
            (Term::Known(left), Term::Known(right)) => {
                Term::Known(Builtin::Add.apply(&[left.clone(), right.clone()])?)
            }
            (Term::Polynomial(_, origin), _) | (_, Term::Polynomial(_, origin)) => {
                Term::Polynomial(self.polynomial(left)?.plus(self.polynomial(right)?), *origin)
            }
            _ => Term::Number(self.number(left)?.plus(&self.number(right)?)),
        })
    }

    pub fn subtract(&mut self, left: &Term, right: &Term, id: Id) -> Result<Term> {
        let negated = self.multiply(&Term::from(-1), right, id)?;
        self.add(left, &negated)
    }

    pub fn multiply(&mut self, left: &Term, right: &Term, id: Id) -> Result<Term> {
        let origin = match (left, right) {
            (Term::Known(left), Term::Known(right)) => {
                return Builtin::Mul.apply(&[left.clone(), right.clone()]).map(Term::Known);
            }
            (Term::Truth(left), Term::Truth(right)) => return Ok(self.builder.and([*left, *right]).into()),
            (Term::Truth(formula), other) | (other, Term::Truth(formula)) => {
                return self.choose(*formula, other, &0.into(), id);
            }
            (Term::Polynomial(_, origin), _) | (_, Term::Polynomial(_, origin)) => *origin,
            _ => {
                let numbers = [self.number(left)?, self.number(right)?];
                if let Some(index) = numbers.iter().position(Quadratic::is_constant) {
                    return Ok(Term::Number(
                        self.builder.times_constant(&numbers[1 - index], &numbers[index])?,
                    ));
                }
                for (factor, other) in [(left, right), (right, left)] {
                    if let Some(product) = self
                        .by_cases(factor, id, |this, value| this.multiply(&Term::Known(value), other, id))?
                    {
                        return Ok(product);
                    }
                }
                id
            }
        };
        let (left, right) = (self.polynomial(left)?, self.polynomial(right)?);
        Ok(Term::Polynomial(self.builder.product(&left, &right)?, origin))
    }

    /// `then` where `condition` holds, and `otherwise` elsewhere.
    pub fn choose(&mut self, condition: Formula, then: &Term, otherwise: &Term, id: Id) -> Result<Term> {
        let as_truth = |term: &Term| match term {
            Term::Truth(formula) => Some(*formula),
            Term::Known(value) => {
                value.to_int().ok().filter(|value| *value == 0 || *value == 1).map(|v| (v == 1).into())
            }
            Term::Number(_) | Term::Polynomial(..) => None,
        };
        if let Some(value) = condition.as_constant() {
            return Ok(if value { then } else { otherwise }.clone());
        }
        if let (Some(then), Some(otherwise)) = (as_truth(then), as_truth(otherwise)) {
            return Ok(self.builder.if_else(condition, then, otherwise).into());
        }
        let origin = match (then, otherwise) {
            (Term::Polynomial(_, origin), _) | (_, Term::Polynomial(_, origin)) => *origin,
            _ => {
                let numbers = [self.number(then)?, self.number(otherwise)?];
                if !self.is_summand && !numbers.iter().any(|number| self.builder.depends_on_statistic(number))
                {
                    return Ok(Term::Number(self.builder.choose_real(
                        condition,
                        &numbers[0],
                        &numbers[1],
                    )?));
                }
                id
            }
        };
        let (then, otherwise) = (self.polynomial(then)?, self.polynomial(otherwise)?);
        let total = self.builder.sum(&[], condition, then).plus(self.builder.sum(&[], !condition, otherwise));
        Ok(Term::Polynomial(total, origin))
    }

    /// Applies `function` to each value of `term`, if that is an integer with few values.
    pub fn by_cases(
        &mut self,
        term: &Term,
        id: Id,
        mut function: impl FnMut(&mut Self, Value) -> Result<Term>,
    ) -> Result<Option<Term>> {
        if matches!(term, Term::Polynomial(..)) {
            return Ok(None);
        }
        let number = self.number(term)?;
        let Some(form) = number.as_integer() else { return Ok(None) };
        let (Some(least), Some(most)) = (self.builder.least(form), self.builder.most(form)) else {
            return Ok(None);
        };
        let Some(last) = (most - &least).to_u64().filter(|&last| last < MAX_CASES) else { return Ok(None) };
        let mut result = None;
        for value in (0..=last).map(|offset| &least + Int::from(offset)) {
            let condition = self.builder.equal(form, &value.clone().into())?;
            let (first, case) = (self.faults.len(), function(self, value.into())?);
            let has_value = self.has_value(first);
            self.restrict_faults(first, condition);
            // The bounds may be loose, so a value outside the function's domain need not occur.
            if has_value {
                result = Some(match result {
                    Some(others) => self.choose(condition, &case, &others, id)?,
                    None => case,
                });
            }
        }
        Ok(result.or(Some(0.into())))
    }
}
