//! Rational functions.

use super::gcd::primitive;
use super::product::Integers;
use super::{In, div};
use crate::expr::value::{Algebraic, Polynomial, Symbol};
use crate::expr::{Builtin, Value};
use crate::{Error, Int, Rational, Result};

/// The numerator and the denominator of a rational function, a polynomial or a constant.
pub(in crate::expr) fn parts(x: &Value, variable: &Symbol) -> Result<[Polynomial; 2]> {
    match In::of(x, variable) {
        In::Quotient(parts) => Ok(parts.clone()),
        _ => Ok([Polynomial::of(x, variable)?.into_owned(), Polynomial::new(variable, vec![1.into()])?]),
    }
}

pub(super) fn binary(operator: Builtin, variable: &Symbol, x: &Value, y: &Value) -> Result<Value> {
    let ([a, b], [c, d]) = (parts(x, variable)?, parts(y, variable)?);
    match operator {
        Builtin::Mul => reduced(a.times(&c)?, b.times(&d)?),
        Builtin::Div => reduced(a.times(&d)?, b.times(&c)?),
        _ => reduced(a.times(&d)?.plus(&c.times(&b)?, operator == Builtin::Sub)?, b.times(&d)?),
    }
}

fn is_exact(x: &Value) -> bool {
    !x.has(|part| part.is_float() || part.as_series().is_some())
}

/// The quotient in lowest terms. Over the rationals, its coefficients are integers with no common divisor.
fn reduced(mut above: Polynomial, mut below: Polynomial) -> Result<Value> {
    let low = below.valuation()?.ok_or_else(Error::division_by_zero)?;
    let Some(own) = above.valuation()? else { return above.value() };
    [&mut above, &mut below].into_iter().for_each(|part| drop(part.coefficients.drain(..own.min(low))));
    // A monomial has no other factor.
    let may_share = above.coefficients.len() > own - own.min(low) + 1
        && below.coefficients.len() > low - own.min(low) + 1;
    if may_share && above.coefficients.iter().chain(&below.coefficients).all(is_exact) {
        [_, above, below] = above.common_factor(&below)?;
    }
    if let [constant] = &below.coefficients[..] {
        return above.map(|coefficient| div(coefficient, constant))?.value();
    }
    if let [Some(x), Some(y)] =
        [&above, &below].map(|part| Integers::of(&part.coefficients).filter(|all| all.modulus.is_none()))
    {
        let [(first, x_content), (second, y_content)] = [&x, &y].map(|all| primitive(&all.numerators));
        let (p, q) = Rational::reduced(x_content * y.denominator, y_content * x.denominator).into_parts();
        let scaled =
            |all: Vec<Int>, factor: Int| all.into_iter().map(|term| (term * &factor).into()).collect();
        (above.coefficients, below.coefficients) = (scaled(first, p), scaled(second, q));
    }
    Algebraic::Quotient([above, below]).value()
}
