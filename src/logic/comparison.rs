//! Comparisons of linear forms, and their reduction to constraints that have small automata.

use super::builder::{Definition, Node};
use super::constraint::{Constraint, Test};
use super::pattern::Pattern;
use super::{Builder, Formula, Linear, Statistic, Var};
use crate::automata::Reduction;
use crate::{Error, Int, Result};

/// A constraint with more variables than this has some of them added up first.
const MANY_VARIABLES: usize = 5;

/// Constants of more bits than this become parameters, where those are in use.
const PARAMETER_BITS: u64 = 16;

impl Builder {
    /// `left` ≤ `right`.
    pub fn at_most(&mut self, left: &Linear, right: &Linear) -> Result<Formula> {
        let formula = self.test(right - left, Test::NonNegative)?;
        Ok(self.close(formula))
    }

    /// `left` < `right`.
    pub fn less(&mut self, left: &Linear, right: &Linear) -> Result<Formula> {
        Ok(!self.at_most(right, left)?)
    }

    /// `left` = `right`.
    pub fn equal(&mut self, left: &Linear, right: &Linear) -> Result<Formula> {
        let formula = self.equation(left - right)?;
        Ok(self.close(formula))
    }

    /// `form` = 0, with its auxiliary variables left free.
    pub(super) fn equation(&mut self, form: Linear) -> Result<Formula> {
        self.test(form, Test::Below(Int::from(1)))
    }

    /// A test of `form`, with its auxiliary variables left free.
    pub(super) fn test(&mut self, form: Linear, test: Test) -> Result<Formula> {
        if let Some(answer) = self.answer_from_bounds(&form, &test) {
            return Ok(answer.into());
        }
        if let Some(formula) = self.comparison_of_lengths(&form, &test) {
            return Ok(formula);
        }
        let form = self.without_statistics(form, &test)?;
        let form = self.with_few_variables(form)?;
        let Some((form, test)) = reduced(&form, test) else { return Ok(Formula::FALSE) };
        if let Some(answer) = self.answer_from_bounds(&form, &test) {
            return Ok(answer.into());
        }
        if let Some((form, modulus)) = self.as_congruence(&form).filter(|_| test == Test::Below(Int::from(1)))
        {
            return self.test(form, Test::Multiple(modulus));
        }
        // A test and its mirror image get one automaton.
        let starts_negative = form.terms.values().next().is_some_and(Int::is_negative);
        Ok(match &test {
            Test::NonNegative if starts_negative => !self.constraint(-&form - 1, test),
            Test::Below(bound) if starts_negative => self.constraint(-&form + (bound - 1), test),
            Test::NonNegative | Test::Below(_) | Test::Multiple(_) => self.constraint(form, test),
        })
    }

    /// The test, if `form` is a difference of the lengths of two numbers, plus a small constant.
    fn comparison_of_lengths(&mut self, form: &Linear, test: &Test) -> Option<Formula> {
        let (form, test) = reduced(form, test.clone()).filter(|_| form.terms.len() == 2)?;
        let with_sign = |sign: i64| match self
            .definition(form.terms.iter().find(|&(_, factor)| *factor == sign)?.0.variable)
        {
            Definition::Statistic(Statistic::Length, number) => Some(number),
            Definition::Statistic(..) | Definition::Free | Definition::Formula(_) => None,
        };
        let (x, y) = (with_sign(1)?, with_sign(-1)?);
        let mut is_at_least = |bound: &Int| {
            let gap = i16::try_from(i64::try_from(&(bound - &form.constant)).ok()?).ok()?;
            let (least, numbers) =
                if gap > 0 { (gap.unsigned_abs(), [x, y]) } else { (gap.unsigned_abs() + 1, [y, x]) };
            let longer = self.node(Node::Pattern(Pattern::Longer(least), numbers.into()));
            Some(if gap > 0 { longer } else { !longer })
        };
        let parts = match test {
            Test::NonNegative => [is_at_least(&Int::ZERO)?, Formula::TRUE],
            Test::Below(bound) => [is_at_least(&Int::ZERO)?, !is_at_least(&bound)?],
            Test::Multiple(_) => return None,
        };
        Some(self.and(parts))
    }

    fn answer_from_bounds(&self, form: &Linear, test: &Test) -> Option<bool> {
        let is_at_least = |bound: &Int| match (self.least(form), self.most(form)) {
            (Some(least), _) if least >= *bound => Some(true),
            (_, Some(most)) if most < *bound => Some(false),
            _ => None,
        };
        match test {
            Test::NonNegative => is_at_least(&Int::ZERO),
            Test::Below(bound) => match (is_at_least(&Int::ZERO), is_at_least(bound)) {
                (Some(false), _) | (_, Some(true)) => Some(false),
                (Some(true), Some(false)) => Some(true),
                _ => None,
            },
            Test::Multiple(modulus) => form.as_constant().map(|value| (value % modulus).is_zero()),
        }
    }

    /// The states of a constraint grow with its constant, so a large one is read from a track of its own.
    fn constraint(&mut self, form: Linear, test: Test) -> Formula {
        let node = |form: &Linear, test| {
            let variables = form.variables();
            let coefficients = variables.iter().map(|&variable| form.coefficients(variable)).collect();
            Node::Constraint(Constraint { coefficients, constant: form.constant.clone(), test }, variables)
        };
        let is_large =
            |form: &Linear| form.constant.abs() > form.terms.values().map(Int::abs).sum::<Int>() * 8 + 16;
        let form = if is_large(&form) { self.with_parameter(form) } else { form };
        if !is_large(&form) || matches!(test, Test::Multiple(_)) {
            return self.node(node(&form, test));
        }
        let track = self.variable();
        let signed_track = &Linear::variable(track) * &form.constant.signum().into();
        let parts = [
            self.node(Node::Pattern(Pattern::Constant(form.constant.abs()), vec![track])),
            self.node(node(&(form.part(|_| true) + signed_track), test)),
        ];
        let both = self.and(parts);
        self.exists(&[track], both)
    }

    /// `form` with a parameter for its constant, if that is large and parameters are in use.
    pub(super) fn with_parameter(&mut self, form: Linear) -> Linear {
        let size = form.constant.abs();
        if self.parameters.is_none() || size.bits() <= PARAMETER_BITS {
            return form;
        }
        let near = self.parameters().iter().find(|(_, value)| (value - &size).abs() <= 16).cloned();
        let (parameter, value) = near.unwrap_or_else(|| {
            let new = (self.variable(), size.clone());
            self.parameters.get_or_insert_default().push(new.clone());
            new
        });
        form.part(|_| true) + &(Linear::variable(parameter) + (size - value)) * &form.constant.signum().into()
    }

    /// Whether `form` has a [`Statistic`].
    pub fn has_statistic(&self, form: &Linear) -> bool {
        form.variables().into_iter().any(|variable| self.is_statistic(variable))
    }

    fn is_statistic(&self, variable: Var) -> bool {
        matches!(self.definition(variable), Definition::Statistic(..))
    }

    /// Replaces each statistic by a bounded variable that gives `test` the same answer.
    pub(super) fn without_statistics(&mut self, form: Linear, test: &Test) -> Result<Linear> {
        let counts = form.part(|variable| self.is_statistic(variable));
        if counts.is_zero() {
            return Ok(form);
        }
        let rest = form - &counts;
        let small =
            |number: Int| number.to_u64().and_then(|number| u16::try_from(number).ok()).map(u32::from);
        // Past the reach of the other terms, the size of counts that have one sign makes no difference.
        let cap = |width: &Int| {
            let reach = self.least(&rest)?.abs().max(self.most(&rest)?.abs()) + width + 1;
            small(reach)
                .filter(|_| self.is_natural(&counts) || self.is_natural(&-&counts))
                .map(Reduction::AtMost)
        };
        let reduction = match test {
            Test::Multiple(modulus) => small(modulus.clone()).map(Reduction::Modulo),
            Test::NonNegative => cap(&Int::ZERO),
            Test::Below(bound) => cap(&(bound - 1)),
        };
        let reduction = reduction.ok_or_else(unbounded_statistic)?;
        counts.terms.iter().try_fold(rest, |form, (unit, coefficient)| {
            Ok(form + &self.reduced_statistic(unit.variable, reduction)? * coefficient)
        })
    }

    /// Names partial sums of the auxiliary variables, as each variable of a constraint can double its states.
    fn with_few_variables(&mut self, mut form: Linear) -> Result<Linear> {
        while form.variables().len() > MANY_VARIABLES {
            let group = |sign: i64| {
                let signed = &form * &sign.into();
                let mut members = form.variables();
                members.retain(|&member| self.definition(member) != Definition::Free);
                members.retain(|&member| self.is_natural(&signed.part(|variable| variable == member)));
                members.sort_by_key(|&member| self.variables[member as usize].most.is_none());
                members.truncate(3);
                (members.len(), sign, signed.part(|variable| members.contains(&variable)))
            };
            let (count, sign, part) = std::cmp::max_by_key(group(-1), group(1), |group| group.0);
            if count < 2 {
                break;
            }
            form = form + &(Linear::variable(self.name(&part)?) - part) * &sign.into();
        }
        Ok(form)
    }
}

pub(super) fn unbounded_statistic() -> Error {
    Error::domain(
        "no automaton follows this use of a count of digits, or of an index such as the n of F(n) or 2^n",
    )
    .with_hint("either can be summed, compared with a small constant, or reduced modulo a small constant")
}

/// The same test with the least coefficients, or `None` if it cannot hold.
fn reduced(form: &Linear, test: Test) -> Option<(Linear, Test)> {
    let divisor = form.content().max(Int::from(1));
    Some(match test {
        Test::NonNegative => (form.floor_each(&divisor), test),
        Test::Below(bound) => {
            let bound = (bound - 1 - form.constant.floor_mod(&divisor)).floor_div(&divisor) + 1;
            (bound > 0).then(|| (form.floor_each(&divisor), Test::Below(bound)))?
        }
        Test::Multiple(modulus) => {
            let form = form.map(|number| number.floor_mod(&modulus));
            let divisor = Int::gcd(&form.content(), &modulus);
            let is_possible = (&form.constant % &divisor).is_zero();
            is_possible.then(|| (form.floor_each(&divisor), Test::Multiple(modulus / divisor)))?
        }
    })
}
