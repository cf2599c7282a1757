//! Arithmetic on residues, complex numbers, polynomials, power series, rational functions and matrices.
//!
//! A coefficient is any value, so these nest. An operation takes place in the main variable of its two operands, and one
//! that lacks that variable is a constant. The kinds and precisions of results are those of PARI/GP.

mod complex;
mod composition;
mod dot;
pub(super) mod functions;
mod gcd;
pub(super) mod matrix;
pub(super) mod polynomial;
pub(super) mod product;
pub(super) mod quotient;
pub(super) mod residue;
pub(super) mod series;
mod short;
pub(super) mod solve;
pub(super) mod substitute;

pub(super) use complex::{GAUSSIAN, complex, conjugate, generator};
pub(super) use dot::dot;
pub(super) use gcd::{content, gcd};
pub(super) use short::short;

use super::value::{Algebraic, Polynomial, Series, Symbol};
use super::{Builtin, Value};
use crate::{Error, Int, Result, context};

/// `x operator y`, where they are not two words with a word as the result.
fn apply(operator: Builtin, x: &Value, y: &Value) -> Result<Value> {
    short(operator, x, y, context::max_digits().get()).map_or_else(|| operator.apply_to_pair(x, y), Ok)
}

#[inline(always)]
fn in_words(x: &Value, y: &Value, operation: impl Fn(i64, i64) -> Option<i64>) -> Option<Result<Value>> {
    operation(x.word()?, y.word()?).map(|word| Ok(word.into()))
}

#[inline(always)]
pub(super) fn add(x: &Value, y: &Value) -> Result<Value> {
    in_words(x, y, i64::checked_add).unwrap_or_else(|| match (x.word(), y.word()) {
        (Some(0), _) => Ok(y.clone()),
        (_, Some(0)) => Ok(x.clone()),
        _ => apply(Builtin::Add, x, y),
    })
}

#[inline(always)]
pub(super) fn sub(x: &Value, y: &Value) -> Result<Value> {
    in_words(x, y, i64::checked_sub)
        .unwrap_or_else(|| if y.word() == Some(0) { Ok(x.clone()) } else { apply(Builtin::Sub, x, y) })
}

#[inline(always)]
pub(super) fn mul(x: &Value, y: &Value) -> Result<Value> {
    in_words(x, y, i64::checked_mul).unwrap_or_else(|| match (x.word(), y.word()) {
        (Some(1), _) => Ok(y.clone()),
        (_, Some(1)) => Ok(x.clone()),
        _ => apply(Builtin::Mul, x, y),
    })
}

#[inline]
pub(super) fn div(x: &Value, y: &Value) -> Result<Value> {
    if y.word() == Some(1) {
        return Ok(x.clone());
    }
    in_words(x, y, |x, y| (x.checked_rem(y)? == 0).then(|| x / y))
        .unwrap_or_else(|| apply(Builtin::Div, x, y))
}

pub(super) fn neg(x: &Value) -> Result<Value> {
    Builtin::Neg.apply_quickly(std::slice::from_ref(x))
}

pub(super) fn pow(x: &Value, exponent: i64) -> Result<Value> {
    Builtin::Pow.apply_quickly(&[x.clone(), exponent.into()])
}

/// `change` of each of `values`.
pub(super) fn each(values: &[Value], mut change: impl FnMut(&Value) -> Result<Value>) -> Result<Vec<Value>> {
    context::check()?;
    let mut all = Vec::with_capacity(values.len());
    for value in values {
        all.push(change(value)?);
    }
    Ok(all)
}

/// So many zeros, within the limit on memory.
pub(super) fn zeros(count: impl TryInto<u64>) -> Result<Vec<Value>> {
    let count = count.try_into().unwrap_or(0);
    if count > 1000 {
        context::check_memory(count.saturating_mul(Value::BYTES), "a polynomial or a power series")?;
    }
    Ok((0..count).map(|_| Value::ZERO).collect())
}

/// `x` to a positive power, by squaring. The size of each product is checked as it is made.
pub(super) fn power_by_squaring<T: Clone>(
    x: &T,
    exponent: &Int,
    times: impl Fn(&T, &T) -> Result<T>,
) -> Result<T> {
    (0..exponent.bits() - 1).rev().try_fold(x.clone(), |power, bit| {
        context::check()?;
        let square = times(&power, &power)?;
        if exponent.bit(bit) { times(&square, x) } else { Ok(square) }
    })
}

/// A value as an expression in one variable.
#[derive(Clone, Copy)]
pub(super) enum In<'a> {
    Constant(&'a Value),
    Polynomial(&'a Polynomial),
    Quotient(&'a [Polynomial; 2]),
    Series(&'a Series),
    Residue,
}

impl<'a> In<'a> {
    /// `value` must have no variable that comes before this one.
    pub fn of(value: &'a Value, variable: &Symbol) -> Self {
        match value.as_algebraic().filter(|_| value.variable() == Some(variable)) {
            Some(Algebraic::Polynomial(polynomial)) => Self::Polynomial(polynomial),
            Some(Algebraic::Quotient(parts)) => Self::Quotient(parts),
            Some(Algebraic::Series(series)) => Self::Series(series),
            Some(Algebraic::Residue(_)) => Self::Residue,
            Some(Algebraic::Complex(..) | Algebraic::Unknown(_) | Algebraic::Term(..)) | None => {
                Self::Constant(value)
            }
        }
    }
}

pub(super) fn main_variable<'a>(x: &'a Value, y: &'a Value) -> Option<&'a Symbol> {
    x.variable().into_iter().chain(y.variable()).min()
}

fn undefined(operator: Builtin, x: &Value, y: &Value) -> Error {
    let title = |value: &Value| value.as_algebraic().map_or_else(|| "a number".into(), Algebraic::title);
    Error::domain(format!("{} is not defined for {} and {}", operator.name(), title(x), title(y)))
}

/// `x operator y`, where each is a number or an [`Algebraic`] and one is the latter.
pub(super) fn binary(operator: Builtin, x: &Value, y: &Value) -> Result<Value> {
    use Builtin::{Add, BinaryPow, Div, FloorDiv, Mod, Mul, Pow, Quotient, RealPow, Remainder, Sub};
    if solve::depends_on_unknown(x) || solve::depends_on_unknown(y) {
        return solve::term(operator, &[x.clone(), y.clone()]);
    }
    match (operator, main_variable(x, y)) {
        (Pow | RealPow | BinaryPow, _) => power(x, y),
        (Add | Sub | Mul | Div, None) => {
            let is_complex = |value: &Value| matches!(value.as_algebraic(), Some(Algebraic::Complex(..)));
            if is_complex(x) || is_complex(y) {
                complex::binary(operator, x, y)
            } else {
                residue::binary(operator, x, y)
            }
        }
        (Add | Sub | Mul | Div, Some(variable)) => match (In::of(x, variable), In::of(y, variable)) {
            (In::Residue, _) | (_, In::Residue) => residue::binary(operator, x, y),
            (In::Series(_), _) | (_, In::Series(_)) => series::binary(operator, variable, x, y),
            (In::Polynomial(x), In::Constant(y)) if matches!(operator, Mul | Div) => {
                if operator == Div && y.is_zero()? {
                    return Err(Error::division_by_zero());
                }
                x.map(|x| if operator == Mul { mul(x, y) } else { div(x, y) })?.value()
            }
            (In::Constant(x), In::Polynomial(y)) if operator == Mul => y.map(|y| mul(x, y))?.value(),
            (In::Quotient(_), _) | (_, In::Quotient(_)) => quotient::binary(operator, variable, x, y),
            _ if operator == Div => quotient::binary(operator, variable, x, y),
            _ => {
                let (x, y) = (Polynomial::of(x, variable)?, Polynomial::of(y, variable)?);
                if operator == Mul { x.times(&y) } else { x.plus(&y, operator == Sub) }?.value()
            }
        },
        (Remainder | Mod, _) if x.as_residue().is_some() && y.as_residue().is_none() => residue::new(x, y),
        (Remainder | Mod | Quotient | FloorDiv, Some(variable)) => {
            match (In::of(x, variable), In::of(y, variable)) {
                (In::Quotient(_), In::Polynomial(_)) if operator == Remainder => {
                    Ok(residue::new(x, y)?.as_residue().map_or(Value::ZERO, |[rest, _]| rest.clone()))
                }
                (In::Polynomial(_) | In::Constant(_), In::Polynomial(_) | In::Constant(_)) => {
                    let [whole, rest] =
                        Polynomial::of(x, variable)?.divide(&*Polynomial::of(y, variable)?)?;
                    if matches!(operator, Remainder | Mod) { rest } else { whole }.value()
                }
                _ => Err(undefined(operator, x, y)),
            }
        }
        _ => Err(undefined(operator, x, y)),
    }
}

fn power(x: &Value, y: &Value) -> Result<Value> {
    let exponent = y.as_int().filter(|_| !y.is_float() || x.as_series().is_some());
    let (Some(own), Some(exponent)) = (x.as_algebraic(), exponent) else {
        return match main_variable(x, y).filter(|_| x.as_residue().is_none()) {
            Some(_) => functions::power(x, y),
            None => Err(undefined(Builtin::Pow, x, y)),
        };
    };
    match own {
        Algebraic::Residue(parts) => residue::power(parts, &exponent),
        _ if exponent.is_zero() => match x.variable() {
            Some(variable) => Polynomial::new(variable, vec![one_of(x)?])?.value(),
            None => one_of(x),
        },
        Algebraic::Series(series) => series.power(&exponent)?.value(),
        Algebraic::Polynomial(polynomial) if exponent > 0 => polynomial.power(&exponent)?.value(),
        Algebraic::Polynomial(_) => div(&1.into(), &power(x, &(-exponent).into())?),
        Algebraic::Quotient([above, below]) if exponent > 0 => {
            Algebraic::Quotient([above.power(&exponent)?, below.power(&exponent)?]).value()
        }
        _ if exponent.is_negative() => power(&div(&1.into(), x)?, &(-exponent).into()),
        _ => power_by_squaring(x, &exponent, mul),
    }
}

/// The 1 of the ring of the coefficients of `x`: a residue if one of them is.
pub(super) fn one_of(x: &Value) -> Result<Value> {
    x.find(Value::as_residue).map_or(Ok(1.into()), |[_, modulus]| residue::new(&1.into(), modulus))
}

/// `x` with `change` made to each coefficient, or to both parts of a complex number.
pub(super) fn on_coefficients(x: &Value, change: &dyn Fn(&Value) -> Result<Value>) -> Result<Value> {
    match x.as_algebraic() {
        Some(Algebraic::Polynomial(polynomial)) => polynomial.map(change)?.value(),
        Some(Algebraic::Series(series)) => {
            series.with(series.valuation, each(&series.coefficients, change)?)?.value()
        }
        Some(Algebraic::Quotient([above, below])) => {
            div(&above.map(change)?.value()?, &below.map(change)?.value()?)
        }
        Some(Algebraic::Complex(discriminant, [a, b])) => complex(*discriminant, [change(a)?, change(b)?]),
        Some(Algebraic::Residue(_) | Algebraic::Unknown(_) | Algebraic::Term(..)) | None => {
            Err(x.expected("a polynomial"))
        }
    }
}

/// A built-in of one real number, for an [`Algebraic`].
pub(super) fn unary(builtin: Builtin, x: &Value, own: &Algebraic) -> Result<Value> {
    let again = |part: &Value| builtin.apply_quickly(std::slice::from_ref(part));
    match (builtin, own) {
        (_, Algebraic::Unknown(_) | Algebraic::Term(..)) => solve::term(builtin, std::slice::from_ref(x)),
        (Builtin::Neg, _) => mul(&(-1).into(), x),
        (Builtin::Floor | Builtin::Ceil | Builtin::Truncate, Algebraic::Polynomial(_)) => Ok(x.clone()),
        (Builtin::Floor | Builtin::Ceil | Builtin::Truncate, Algebraic::Quotient([above, below])) => {
            let [whole, _] = above.divide(below)?;
            whole.value()
        }
        (Builtin::Frac, Algebraic::Polynomial(_) | Algebraic::Quotient(_)) => {
            sub(x, &unary(Builtin::Floor, x, own)?)
        }
        (Builtin::Truncate, Algebraic::Series(series)) => series.truncated(),
        (Builtin::IsSquare, Algebraic::Residue(_)) => Builtin::IsPower.apply(&[x.clone(), 2.into()]),
        (Builtin::Round, Algebraic::Residue(_)) => Ok(x.clone()),
        (Builtin::Round, _)
        | (Builtin::Floor | Builtin::Ceil | Builtin::Truncate, Algebraic::Complex(GAUSSIAN, _)) => {
            on_coefficients(x, &again)
        }
        (Builtin::Abs, Algebraic::Complex(..)) => {
            functions::power(&mul(x, &conjugate(x)?)?.to_real()?.into(), &functions::half())
        }
        (Builtin::Abs, Algebraic::Polynomial(Polynomial { coefficients, .. })) => {
            match coefficients.last().filter(|last| last.is_number()) {
                Some(last) if last.real()?.sign()?.is_lt() => neg(x),
                _ => Ok(x.clone()),
            }
        }
        (Builtin::Abs, Algebraic::Series(series)) => match series.coefficients.first() {
            Some(first) if first.real()?.sign()?.is_lt() => neg(x),
            _ => Ok(x.clone()),
        },
        (_, Algebraic::Polynomial(_) | Algebraic::Quotient(_) | Algebraic::Series(_))
            if functions::is_analytic(builtin) =>
        {
            functions::apply(builtin, x)
        }
        _ => again(&x.to_real()?.into()),
    }
}
