//! Integer functions that are not linear. Each gives a form in new auxiliary variables.
//!
//! The functions of digits are defined only where their arguments are not negative. Elsewhere, the truth of a
//! comparison that uses them means nothing.

use super::builder::{Definition, Node, Variable};
use super::comparison::unbounded_statistic;
use super::constraint::Test;
use super::pattern::Pattern;
use super::{BitOperation, Builder, Formula, Linear, Statistic, Var};
use crate::automata::Reduction;
use crate::{Int, Result};

/// The most values that a reduced statistic may have. Each costs an automaton of that size.
const MAX_STATISTIC: u32 = 256;

/// A function with its arguments, by which its value is remembered.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Name(Linear),
    Floor(Linear),
    Quotient(Linear, Int),
    Remainder(Linear, Int),
    Choice(Formula, Linear, Linear),
    Pattern(Pattern, Vec<Var>),
    Statistic(Statistic, Var),
    Cases(Vec<Var>, Vec<(Pattern, Int)>),
}

/// What is known of a value: its least and its most.
type Bounds = (Option<Int>, Option<Int>);

fn range(least: i64, most: impl Into<Int>) -> Bounds {
    (Some(least.into()), Some(most.into()))
}

impl Builder {
    fn remember(
        &mut self,
        operation: Operation,
        make: impl FnOnce(&mut Self) -> Result<Linear>,
    ) -> Result<Linear> {
        if let Some(known) = self.operations.get(&operation) {
            return Ok(known.clone());
        }
        let value = make(self)?;
        self.operations.insert(operation, value.clone());
        Ok(value)
    }

    /// The one integer within `bounds` of which `holds` is true. The formula itself must imply the bounds.
    pub fn define(
        &mut self,
        bounds: Bounds,
        holds: impl FnOnce(&mut Self, &Linear) -> Result<Formula>,
    ) -> Result<Linear> {
        let variable = self.variable();
        let (value, most) = match bounds {
            (Some(least), most) => {
                (Linear::variable(variable) + least.clone(), most.map(|most| most - least))
            }
            (None, Some(most)) => (Linear::from(most) - Linear::variable(variable), None),
            (None, None) => return self.define_signed(variable, holds),
        };
        let definition = Definition::Formula(holds(self, &value)?);
        self.variables[variable as usize] = Variable { definition, most };
        Ok(value)
    }

    /// An integer of either sign is the difference of two variables, of which one is 0.
    fn define_signed(
        &mut self,
        plus: Var,
        holds: impl FnOnce(&mut Self, &Linear) -> Result<Formula>,
    ) -> Result<Linear> {
        let minus = self.variable();
        let value = Linear::variable(plus) - Linear::variable(minus);
        let zeros = [self.equation(Linear::variable(plus))?, self.equation(Linear::variable(minus))?];
        let parts = [self.or(zeros), holds(self, &value)?];
        let both = self.and(parts);
        for (variable, other) in [(plus, minus), (minus, plus)] {
            self.variables[variable as usize].definition = Definition::Formula(self.exists(&[other], both));
        }
        Ok(value)
    }

    /// A variable that equals `form`.
    ///
    /// For 3i + 3t + 1 it first names i + t, so that a function of it is composed with one small step at a time.
    pub(super) fn name(&mut self, form: &Linear) -> Result<Var> {
        self.arguments.push(form.clone());
        if self.has_statistic(form) {
            return Err(unbounded_statistic());
        }
        let named = match form.as_variable() {
            Some(_) => form.clone(),
            None => self.remember(Operation::Name(form.clone()), |this| {
                let (factor, mut value) = (form.content(), form.clone());
                if !factor.is_zero() {
                    let inner = form.part(|_| true).floor_each(&factor);
                    if inner != *form && this.is_natural(&inner) {
                        value = &Linear::variable(this.name(&inner)?) * &factor + form.constant.clone();
                    }
                }
                let most = this.most(form).map(|most| most.max(Int::ZERO));
                this.define((Some(Int::ZERO), most), |this, name| this.equation(name - value))
            })?,
        };
        Ok(named.variables()[0])
    }

    /// ⌊γ·`form`⌋.
    ///
    /// With `form` = p − n + c, it is ⌊γp⌋ − ⌊γn⌋ + ⌊γc⌋ plus a carry of −1, 0 or 1. So the large parts cancel
    /// in a difference such as ⌊γ(x + 1)⌋ − ⌊γx⌋, and no case is made of the sign of `form`.
    pub(super) fn floor_multiple(&mut self, form: &Linear) -> Result<Linear> {
        if let Some(constant) = form.as_constant() {
            return Ok(self.floor_constant(constant).into());
        }
        let form = self.with_parameter(form.clone());
        let mut argument = Linear::from(form.constant.clone());
        let mut estimate = Linear::from(self.floor_constant(&form.constant));
        let mut added = form.part(|_| true);
        let mut taken = Linear::default();
        if !self.is_natural(&added) {
            taken =
                Linear { terms: (-&added).terms.into_iter().filter(|term| term.1 > 0).collect(), ..taken };
            added = added + &taken;
        }
        for (part, sign) in [(&added, Int::from(1)), (&taken, Int::from(-1))] {
            if !part.is_zero() {
                let name = self.name(part)?;
                argument = argument + &Linear::variable(name) * &sign;
                estimate = estimate + &Linear::floor_of(name) * &sign;
            }
        }
        if argument.as_variable().is_some() {
            return Ok(estimate);
        }
        let bounds =
            range(-i64::from(!taken.is_zero()), u8::from(!added.is_zero() && !form.constant.is_zero()));
        let carry = self.remember(Operation::Floor(argument.clone()), |this| {
            this.define(bounds, |this, carry| {
                let (size, value) = (this.variable(), &estimate + carry);
                let (plain, floor) = (Linear::variable(size), Linear::floor_of(size));
                let positive = [this.equation(&argument - &plain)?, this.equation(&value - &floor)?];
                let negative = [
                    this.test(-&argument - 1, Test::NonNegative)?,
                    this.equation(&argument + plain)?,
                    this.equation(value + floor + 1)?,
                ];
                let cases = [this.and(positive), this.and(negative)];
                let either = this.or(cases);
                Ok(this.exists(&[size], either))
            })
        })?;
        Ok(estimate + carry)
    }

    /// ⌊`form`/`divisor`⌋ for a positive divisor.
    pub fn quotient(&mut self, form: &Linear, divisor: &Int) -> Result<Linear> {
        let common = Int::gcd(&form.content(), divisor);
        let (form, divisor) = (form.floor_each(&common), divisor / common);
        // Whole multiples of the divisor are taken out: all of them, if the rest would otherwise be unbounded below.
        let mut whole = form.floor_each(&divisor);
        let exact =
            form.map(|number| if (number % &divisor).is_zero() { number / &divisor } else { Int::ZERO });
        if self.least(&(&form - &exact * &divisor)).is_some() {
            whole.terms = exact.terms;
        }
        let rest = form - &whole * &divisor;
        if rest.as_constant().is_some() {
            return Ok(whole);
        }
        let [least, most] =
            [self.least(&rest), self.most(&rest)].map(|end| end.map(|end| end.floor_div(&divisor)));
        let quotient = self.remember(Operation::Quotient(rest.clone(), divisor.clone()), |this| {
            this.define((least, most), |this, quotient| {
                this.test(&rest - quotient * &divisor, Test::Below(divisor))
            })
        })?;
        Ok(whole + quotient)
    }

    /// `form` modulo a positive `modulus`.
    pub fn remainder(&mut self, form: &Linear, modulus: &Int) -> Result<Linear> {
        let form = form.map(|number| number.floor_mod(modulus));
        let form = self.without_statistics(form, &Test::Multiple(modulus.clone()))?;
        if self.most(&form).is_some_and(|most| most < *modulus) {
            return Ok(form);
        }
        self.remember(Operation::Remainder(form.clone(), modulus.clone()), |this| {
            this.define(range(0, modulus - 1), |this, remainder| {
                let parts = [
                    this.test(-remainder + (modulus - 1), Test::NonNegative)?,
                    this.test(form - remainder, Test::Multiple(modulus.clone()))?,
                ];
                Ok(this.and(parts))
            })
        })
    }

    /// If `form` is r − c or c − r for a remainder r = L mod m and a constant 0 ≤ c < m, the form L − c and m.
    ///
    /// The congruence has a far smaller automaton than the remainder.
    pub(super) fn as_congruence(&self, form: &Linear) -> Option<(Linear, Int)> {
        let form = if form.terms.values().next()?.is_negative() { -form } else { form.clone() };
        let remainder = Linear::variable(form.part(|_| true).as_variable()?);
        match self.operations.iter().find(|&(operation, value)| {
            matches!(operation, Operation::Remainder(..)) && *value == remainder
        })? {
            (Operation::Remainder(dividend, modulus), _)
                if form.constant <= 0 && -&form.constant < *modulus =>
            {
                Some((dividend + form.constant, modulus.clone()))
            }
            _ => None,
        }
    }

    /// `then` where `condition` holds, and `otherwise` elsewhere.
    pub fn choose(&mut self, condition: Formula, then: &Linear, otherwise: &Linear) -> Result<Linear> {
        match (condition.as_constant(), (then - otherwise).as_constant()) {
            (Some(value), _) => return Ok(if value { then } else { otherwise }.clone()),
            (_, Some(step)) if step.is_zero() => return Ok(then.clone()),
            (_, Some(step)) if *step != 1 || !otherwise.is_zero() => {
                return Ok(otherwise + &self.indicator(condition)? * step);
            }
            _ => {}
        }
        let least = self.least(then).zip(self.least(otherwise)).map(|(a, b)| a.min(b));
        let most = self.most(then).zip(self.most(otherwise)).map(|(a, b)| a.max(b));
        self.remember(Operation::Choice(condition, then.clone(), otherwise.clone()), |this| {
            this.define((least, most), |this, value| {
                let (then, otherwise) = (this.equal(value, then)?, this.equal(value, otherwise)?);
                Ok(this.if_else(condition, then, otherwise))
            })
        })
    }

    /// 1 where `condition` holds, and 0 elsewhere.
    pub fn indicator(&mut self, condition: Formula) -> Result<Linear> {
        self.choose(condition, &1.into(), &0.into())
    }

    /// The last argument of `pattern`, as a function of the others.
    pub(super) fn function(
        &mut self,
        pattern: Pattern,
        most: Option<Int>,
        arguments: &[&Linear],
    ) -> Result<Linear> {
        let names = arguments.iter().map(|argument| self.name(argument)).collect::<Result<Vec<_>>>()?;
        self.remember(Operation::Pattern(pattern.clone(), names.clone()), |this| {
            this.define((Some(Int::ZERO), most), |this, value| {
                Ok(this.node(Node::Pattern(pattern, [names, value.variables()].concat())))
            })
        })
    }

    pub(super) fn matches(&mut self, pattern: Pattern, arguments: &[&Linear]) -> Result<Formula> {
        let names = arguments.iter().map(|argument| self.name(argument)).collect::<Result<_>>()?;
        let formula = self.node(Node::Pattern(pattern, names));
        Ok(self.close(formula))
    }

    /// The weight of the lowest nonzero digit, or 0.
    pub fn least_term(&mut self, form: &Linear) -> Result<Linear> {
        self.function(Pattern::LeastTerm, None, &[form])
    }

    /// The weight of the highest nonzero digit, or 0.
    pub fn top_term(&mut self, form: &Linear) -> Result<Linear> {
        self.function(Pattern::TopTerm, None, &[form])
    }

    /// The number with one more 0 after its digits. The rules must be the same at each place.
    pub fn with_zero(&mut self, form: &Linear) -> Result<Linear> {
        self.function(Pattern::Shift { is_any: false }, None, &[form])
    }

    /// The number without its last digit. The rules must be the same at each place, the last too.
    pub fn without_last_digit(&mut self, form: &Linear) -> Result<Linear> {
        let name = self.name(form)?;
        self.define((Some(Int::ZERO), None), |this, value| {
            Ok(this.node(Node::Pattern(
                Pattern::Shift { is_any: true },
                [value.variables(), vec![name]].concat(),
            )))
        })
    }

    /// Whether `term` has one nonzero digit, and `form` has at least that digit there.
    pub fn has_term(&mut self, form: &Linear, term: &Linear) -> Result<Formula> {
        self.matches(Pattern::Part, &[form, term])
    }

    /// The numeration must be base 2.
    pub fn bitwise(&mut self, operation: BitOperation, left: &Linear, right: &Linear) -> Result<Linear> {
        self.function(Pattern::Bitwise(operation), None, &[left, right])
    }

    pub fn statistic(&mut self, statistic: Statistic, form: &Linear) -> Result<Linear> {
        let name = self.name(form)?;
        self.remember(Operation::Statistic(statistic, name), |this| {
            let variable = this.variable();
            this.variables[variable as usize].definition = Definition::Statistic(statistic, name);
            Ok(Linear::variable(variable))
        })
    }

    /// The reduced value of a variable that stands for a statistic.
    pub(super) fn reduced_statistic(&mut self, variable: Var, reduction: Reduction) -> Result<Linear> {
        let most = match reduction {
            Reduction::Modulo(modulus) => modulus - 1,
            Reduction::AtMost(most) => most,
        };
        match self.definition(variable) {
            Definition::Statistic(statistic, name)
                if statistic != Statistic::Representations && most < MAX_STATISTIC =>
            {
                let cases =
                    (0..=most).map(|value| (Pattern::Statistic(statistic, reduction, value), value.into()));
                self.by_cases(vec![name], cases.collect())
            }
            Definition::Statistic(..) | Definition::Free | Definition::Formula(_) => {
                Err(unbounded_statistic())
            }
        }
    }

    /// The value that goes with the one pattern that the `variables` match.
    pub(super) fn by_cases(&mut self, variables: Vec<Var>, cases: Vec<(Pattern, Int)>) -> Result<Linear> {
        if let [(_, only)] = &cases[..] {
            return Ok(only.clone().into());
        }
        let values = || cases.iter().map(|(_, value)| value.clone());
        self.remember(Operation::Cases(variables.clone(), cases.clone()), |this| {
            this.define((values().min(), values().max()), |this, result| {
                let mut options = Vec::new();
                for (pattern, value) in &cases {
                    let parts = [
                        this.node(Node::Pattern(pattern.clone(), variables.clone())),
                        this.equation(result - value.clone())?,
                    ];
                    options.push(this.and(parts));
                }
                Ok(this.or(options))
            })
        })
    }
}
