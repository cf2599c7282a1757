//! Residues modulo an integer or a polynomial.

use super::{div, gcd, mul, on_coefficients, power_by_squaring};
use crate::expr::builtins::on_elements;
use crate::expr::value::{Algebraic, Polynomial};
use crate::expr::{Builtin, Value};
use crate::int::{Modulus, power_of_word};
use crate::{Error, Int, Result};

/// `Mod(x, modulus)`.
pub(in crate::expr) fn new(x: &Value, modulus: &Value) -> Result<Value> {
    if let (Some(x), Some(word @ 1..)) = (x.word(), modulus.word()) {
        return Algebraic::Residue([x.rem_euclid(word).into(), modulus.clone()]).value();
    } else if x.as_slice().is_some() {
        return on_elements(x, |x| new(x, modulus));
    } else if modulus.is_zero()? {
        return Err(Error::division_by_zero());
    }
    let variable = modulus.variable();
    match (x.as_algebraic(), modulus.as_polynomial()) {
        (Some(Algebraic::Residue([value, own])), _) if own.variable() == variable => {
            new(value, &gcd(own, modulus)?)
        }
        (Some(Algebraic::Residue([value, own])), None) => {
            Algebraic::Residue([new(value, modulus)?, own.clone()]).value()
        }
        (Some(Algebraic::Polynomial(own)), None) if own.coefficients.is_empty() => {
            own.with(vec![new(&Value::ZERO, modulus)?])?.value()
        }
        (Some(_), None) => on_coefficients(x, &|part| new(part, modulus)),
        (Some(_), Some(_)) if x.variable().is_some() && x.variable() < variable => {
            on_coefficients(x, &|part| new(part, modulus))
        }
        (Some(Algebraic::Quotient([above, below])), Some(_)) if x.variable() == variable => {
            div(&new(&above.clone().value()?, modulus)?, &new(&below.clone().value()?, modulus)?)
        }
        (_, Some(polynomial)) => {
            let [_, rest] = Polynomial::of(x, &polynomial.variable)?.divide(polynomial)?;
            Algebraic::Residue([
                if x.variable() == variable { rest.value()? } else { x.clone() },
                modulus.clone(),
            ])
            .value()
        }
        (None, None) => {
            let exact = |value: &Value| {
                value.as_exact_ratio().ok_or_else(|| value.expected("a rational that is no float"))
            };
            let ((above, below), size) = (exact(x)?, exact(modulus).and_then(|_| modulus.to_int())?.abs());
            let value = if below == 1 { above } else { above * inverse(&below, &size)? };
            Algebraic::Residue([value.floor_mod(&size).into(), size.into()]).value()
        }
    }
}

/// `Mod` of two words, or an operator on a residue and a word or another residue of the same word as modulus.
pub(super) fn in_words(operator: Builtin, x: &Value, y: &Value) -> Option<Value> {
    let parts = |value: &Value| match value.as_residue() {
        Some([value, modulus]) => Some((value.word()?, Some(modulus.word()?))),
        None => Some((value.word()?, None)),
    };
    let ((x, first), (y, second)) = (parts(x)?, parts(y)?);
    let (wide, common) =
        (i128::from(x), first.or(second).filter(|&modulus| second.is_none_or(|second| second == modulus)));
    let (value, modulus) = match (operator, common) {
        (Builtin::Residue, None) if first.is_none() && y > 0 => (wide, y),
        (Builtin::Add, Some(modulus)) => (wide + i128::from(y), modulus),
        (Builtin::Sub, Some(modulus)) => (wide - i128::from(y), modulus),
        (Builtin::Mul, Some(modulus)) => (wide * i128::from(y), modulus),
        (Builtin::Pow | Builtin::BinaryPow, Some(modulus)) if second.is_none() && y > 0 => {
            (power_of_word(x as u64, &[y as u64], modulus as u64).ok()?.into(), modulus)
        }
        _ => return None,
    };
    let least = i64::try_from(value)
        .map_or_else(|_| value.rem_euclid(modulus.into()) as i64, |word| word.rem_euclid(modulus));
    Algebraic::Residue([least.into(), modulus.into()]).value().ok()
}

/// An inverse of `n` modulo a positive `modulus`.
pub(in crate::expr) fn inverse(n: &Int, modulus: &Int) -> Result<Int> {
    let (common, inverse, _) = n.floor_mod(modulus).bezout(modulus);
    let none = || Error::domain(format!("{} has no inverse modulo {}", n.brief(), modulus.brief()));
    (common == 1).then_some(inverse).ok_or_else(none)
}

fn reciprocal([value, modulus]: &[Value; 2]) -> Result<Value> {
    match modulus.as_polynomial() {
        Some(polynomial) => {
            new(&Polynomial::of(value, &polynomial.variable)?.inverse_modulo(polynomial)?.value()?, modulus)
        }
        None => new(&inverse(&*value.int()?, &*modulus.int()?)?.into(), modulus),
    }
}

/// Arithmetic in which the main variable is that of a residue's modulus, or there is none.
pub(super) fn binary(operator: Builtin, x: &Value, y: &Value) -> Result<Value> {
    let variable = super::main_variable(x, y);
    let [first, second] =
        [x, y].map(|operand| operand.as_residue().filter(|[_, modulus]| modulus.variable() == variable));
    let modulus = match (first, second) {
        (Some([_, first]), Some([_, second])) if !first.equals(second)? => gcd(first, second)?,
        (Some([_, modulus]), _) | (_, Some([_, modulus])) => modulus.clone(),
        (None, None) => unreachable!("one operand is a residue"),
    };
    let [x, y] = [(first, x), (second, y)].map(|(parts, operand)| parts.map_or(operand, |[value, _]| value));
    if let (Some(x), Some(y), Some(size), false) =
        (x.exact_int(), y.exact_int(), modulus.exact_int(), operator == Builtin::Div)
    {
        let whole = match operator {
            Builtin::Mul => &*x * &*y,
            Builtin::Add => &*x + &*y,
            _ => &*x - &*y,
        };
        return Algebraic::Residue([whole.floor_mod(&size).into(), modulus.clone()]).value();
    }
    match (operator, new(y, &modulus)?.as_residue()) {
        (Builtin::Div, Some(divisor)) => mul(&new(x, &modulus)?, &reciprocal(divisor)?),
        (_, Some([y, _])) => new(
            &operator
                .apply_quickly(&[new(x, &modulus)?.as_residue().map_or(x, |[x, _]| x).clone(), y.clone()])?,
            &modulus,
        ),
        (_, None) => Err(y.expected("a number")),
    }
}

pub(super) fn power(parts @ [value, modulus]: &[Value; 2], exponent: &Int) -> Result<Value> {
    if exponent.is_zero() {
        return new(&super::one_of(value)?, modulus);
    } else if exponent.is_negative() {
        return super::power(&reciprocal(parts)?, &(-exponent).into());
    }
    if !modulus.is_number() {
        return power_by_squaring(&Algebraic::Residue(parts.clone()).value()?, exponent, mul);
    }
    let power = Modulus::new(&*modulus.int()?).power(&*value.int()?, exponent)?.into();
    Algebraic::Residue([power, modulus.clone()]).value()
}
