//! The operators and built-in functions that an automaton can follow.

use super::term::{Term, surd_value};
use super::translate::Translator;
use crate::expr::graph::{Id, Op};
use crate::expr::{Builtin, Value};
use crate::logic::{Builder, Formula};
use crate::numeration::DigitSystem;
use crate::{Error, ErrorKind, Int, Result};

/// The largest exponent of a term that depends on a variable.
const MAX_EXPONENT: u64 = 8;

/// How a built-in that was refused could be used, or what says nearly the same.
fn what_fits(builtin: Builtin) -> &'static str {
    use Builtin::*;
    match builtin {
        Div | FloorDiv | Quotient | RoundDiv | Mod | Remainder | Gcd => {
            "a constant second argument fits, as in n % 7"
        }
        ShiftLeft | ShiftRight => "a shift by a constant fits, as in n >> 3",
        Pow | RealPow => "(-1)^n fits, and so does 2^k if k is only an exponent",
        Fibonacci | Lucas => "F(k + 1) fits if k is only an index, with one multiple throughout",

        Sqrt | Isqrt => "the root of a constant times a square fits, as in isqrt(5*n^2)",
        _ => "it fits where its argument has only a few values, as n % 5 has",
    }
}

impl Translator<'_> {
    pub fn apply(&mut self, id: Id, builtin: Builtin, operands: &[Id]) -> Result<Term> {
        if let Some(formula) = self.comparison_in_parts(builtin, operands)? {
            return Ok(formula.into());
        }
        let is_summand = self.is_summand && matches!(builtin, Builtin::Add | Builtin::Sub | Builtin::Neg);
        let arguments =
            operands.iter().map(|&operand| self.operand(operand, is_summand)).collect::<Result<Vec<_>>>()?;
        self.is_summand &= is_summand || builtin == Builtin::Mul;
        let known = arguments
            .iter()
            .map(|term| if let Term::Known(value) = term { Some(value.clone()) } else { None });
        // A term does not say whether it is a float, so these follow their definitions then.
        let depends_on_floats =
            matches!(builtin, Builtin::Remainder | Builtin::ShiftLeft | Builtin::ShiftRight)
                && operands.iter().any(|&operand| self.graph.may_be_float(operand));
        match known
            .collect::<Option<Vec<_>>>()
            .filter(|_| !depends_on_floats)
            .map(|values| builtin.apply(&values))
        {
            Some(Err(error)) if error.kind() == ErrorKind::Domain => return Ok(self.fail(error, id)),
            Some(outcome) => return outcome.map(Term::Known),
            None => {}
        }
        if let Some(term) = self.arithmetic(builtin, &arguments, id)? {
            return Ok(term);
        }
        if let Some(term) = self.of_digits(builtin, &arguments, id)? {
            return Ok(term);
        }
        if matches!(builtin, Builtin::LowerWythoff | Builtin::UpperWythoff) {
            self.builder.require(&DigitSystem::zeckendorf())?;
        }
        let is_open = self.graph.divides_by_variable(id) && !matches!(arguments[1], Term::Known(_));
        if let Some(definition) = self.graph.definition(id).filter(|_| !is_open) {
            return self.term(definition);
        }
        if let Some(term) = self.at_index(builtin, &arguments)? {
            return Ok(term);
        }
        // Any function will do if an argument has only a few values.
        for (position, argument) in arguments.iter().enumerate() {
            let with_value = |this: &mut Self, value| {
                let mut operands = operands.to_vec();
                operands[position] = this.graph.constant(value);
                let case = this.graph.apply(builtin, &operands);
                this.operand(case, this.is_summand)
            };
            if !matches!(argument, Term::Known(_))
                && !self.graph.may_be_float(operands[position])
                && let Some(term) = self.by_cases(argument, id, with_value)?
            {
                return Ok(term);
            }
        }
        let name = builtin.name().trim_matches(['(', ')']);
        let error =
            Error::domain(format!("no automaton follows {} of these arguments", crate::error::quote(name)));
        Err(error.with_hint(what_fits(builtin)))
    }

    /// An inequality with `abs`, `min` or `max` on one side, as several without it. Their value would take a track.
    fn comparison_in_parts(&mut self, builtin: Builtin, operands: &[Id]) -> Result<Option<Formula>> {
        use Builtin::{Abs, Greater, GreaterEqual, Less, LessEqual, Max, Min, Neg};
        let has_parts = |&id: &Id| matches!(self.graph[id].op, Op::Apply(Abs | Min | Max));
        let (Less | LessEqual | Greater | GreaterEqual, Some(side)) =
            (builtin, operands.iter().position(has_parts))
        else {
            return Ok(None);
        };
        let (op, mut parts) = (self.graph[operands[side]].op, self.graph[operands[side]].operands.clone());
        if op == Op::Apply(Abs) {
            parts.push(self.graph.apply(Neg, &parts));
        }
        let compare = |part| {
            let mut sides = operands.to_vec();
            sides[side] = part;
            let comparison = self.graph.apply(builtin, &sides);
            self.formula(comparison)
        };
        let formulas = parts.into_iter().map(compare).collect::<Result<Vec<_>>>()?;
        let is_bounded_above = matches!(builtin, Less | LessEqual) == (side == 0);
        Ok(Some(if is_bounded_above == (op == Op::Apply(Min)) {
            self.builder.or(formulas)
        } else {
            self.builder.and(formulas)
        }))
    }

    fn arithmetic(&mut self, builtin: Builtin, arguments: &[Term], id: Id) -> Result<Option<Term>> {
        use Builtin::*;
        let fold = |builtin: Builtin, values: &[Value]| builtin.apply(values).map(Term::Known);
        Ok(Some(match (builtin, arguments) {
            (Add, [x, y]) => self.add(x, y)?,
            (Sub, [x, y]) => self.subtract(x, y, id)?,
            (Neg, [x]) => self.multiply(&Term::from(-1), x, id)?,
            (Mul, [x, y]) => self.multiply(x, y, id)?,
            (Div, [x, Term::Known(divisor)]) => match fold(Div, &[1.into(), divisor.clone()]) {
                Err(error) if error.kind() == ErrorKind::Domain => self.fail(error, id),
                inverse => self.multiply(x, &inverse?, id)?,
            },
            (Pow, [x, Term::Known(exponent)]) => {
                let exponent = exponent.to_int().ok().and_then(|exponent| exponent.to_u64());
                let Some(exponent) = exponent.filter(|&exponent| exponent <= MAX_EXPONENT) else {
                    return Ok(None);
                };
                (0..exponent).try_fold(Term::from(1), |power, _| self.multiply(&power, x, id))?
            }
            (Pow, [Term::Known(base), exponent]) if base.to_int().is_ok_and(|base| base == -1) => {
                let exponent = self.integer(exponent, id)?;
                (&self.builder.remainder(&exponent, &2.into())? * &Int::from(-2) + 1).into()
            }
            (Floor, [x]) => {
                let number = self.number(x)?;
                self.builder.floor(&number)?.into()
            }
            (Whole, [x]) => self.integer(x, id)?.into(),
            (Mod, [Term::Polynomial(sum, origin), Term::Known(modulus)]) if self.may_count(*origin) => {
                return modulus.to_int().map_or(Ok(None), |modulus| self.count_modulo(sum, &modulus));
            }
            (Mod, [x, Term::Known(modulus)]) => match (self.number(x)?.as_integer(), modulus.to_int()) {
                (Some(form), Ok(modulus)) if modulus > 0 => self.builder.remainder(form, &modulus)?.into(),
                _ => return Ok(None),
            },
            (Gcd, [x, Term::Known(y)] | [Term::Known(y), x]) if !y.to_int()?.is_zero() => {
                let x = self.integer(x, id)?;
                let residue = self.builder.remainder(&x, &y.to_int()?.abs())?.into();
                return self.by_cases(&residue, id, |_, x| fold(Gcd, &[x, y.clone()]));
            }
            (Sqrt | Isqrt, [Term::Polynomial(polynomial, _)]) => {
                let Some((base, factor)) = self.builder.as_square(polynomial)? else { return Ok(None) };
                let (factor, size) =
                    (surd_value(self.builder.surd_parts(&factor))?, self.size(&base.into(), id)?);
                let root = self.multiply(&size, &fold(Sqrt, &[factor])?, id)?;
                return if builtin == Isqrt { self.arithmetic(Floor, &[root], id) } else { Ok(Some(root)) };
            }
            (Less, [x, y]) => self.less(x, y, id)?.into(),
            (LessEqual, [y, x]) => (!self.less(x, y, id)?).into(),
            (Equal, [Term::Truth(x), Term::Truth(y)]) => self.builder.iff(*x, *y).into(),
            (Equal, [x, y]) => self.compare(x, y, id, Builder::is_zero)?.into(),
            (Not, [x]) => (!self.truth(x)?).into(),
            _ => return Ok(None),
        }))
    }

    /// The absolute value.
    pub fn size(&mut self, x: &Term, id: Id) -> Result<Term> {
        let (is_negative, negated) = (self.less(x, &0.into(), id)?, self.subtract(&0.into(), x, id)?);
        self.choose(is_negative, &negated, x, id)
    }

    fn less(&mut self, left: &Term, right: &Term, id: Id) -> Result<Formula> {
        self.compare(left, right, id, Builder::is_negative)
    }
}
