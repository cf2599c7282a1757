//! Functions of polynomials, power series, residues and complex numbers.

use super::operators::on_elements;
use super::optional;
use crate::expr::algebra::series::USUAL_TERMS;
use crate::expr::algebra::{self, In, matrix, on_coefficients, solve, substitute};
use crate::expr::value::{Algebraic, Polynomial, Series, Shape, Symbol};
use crate::expr::{Builtin, Value};
use crate::real::Real;
use crate::{Error, Result};

/// The variable that `x` is.
fn symbol(x: &Value) -> Result<Symbol> {
    let is_variable = |own: &&Polynomial| matches!(&own.coefficients[..], [zero, one] if zero.word() == Some(0) && one.word() == Some(1));
    x.as_polynomial().filter(is_variable).map(|own| own.variable.clone()).ok_or_else(|| {
        x.expected("a variable").with_hint("a quote gives the variable of a name that has a value, as in 'x")
    })
}

/// The variable at `position`, or else the main one of the first argument, or else x.
fn variable(arguments: &[Value], position: usize) -> Result<Symbol> {
    let own = || {
        arguments[0]
            .variable()
            .or_else(|| arguments[0].as_slice()?.iter().filter_map(Value::variable).min())
            .cloned()
            .unwrap_or_else(Symbol::x)
    };
    optional(arguments, position).map_or_else(|| Ok(own()), symbol)
}

/// `x` in a variable that none of its own may come before.
fn within<'a>(x: &'a Value, variable: &Symbol) -> Result<In<'a>> {
    match x.variable().filter(|&own| own < variable) {
        Some(own) => Err(Error::domain(format!(
            "the variable {} comes before {}, so it cannot be in its coefficients",
            own.name, variable.name
        ))),
        None => Ok(In::of(x, variable)),
    }
}

/// O(x^k). O(1) is O(x^0).
pub(super) fn order(arguments: &[Value]) -> Result<Value> {
    let x = &arguments[0];
    let variable = x.variable().cloned().or_else(|| (x.word() == Some(1)).then(Symbol::x));
    let variable = variable
        .ok_or_else(|| x.expected("a power of a variable").with_hint("zeckon has no p-adic numbers"))?;
    let exponent = Series::valuation_of(x, &variable)?.ok_or_else(|| Error::domain("O(0) has no meaning"))?;
    let times = arguments.get(1).map_or(Ok(1), |times| times.short("the exponent"))?;
    Series::new(&variable, exponent.saturating_mul(times), Vec::new())?.value()
}

pub(super) fn to_series(arguments: &[Value]) -> Result<Value> {
    let (x, variable) = (&arguments[0], optional(arguments, 1).map_or(Ok(Symbol::x()), symbol)?);
    let length = optional(arguments, 2).map(|length| length.size("the number of terms")).transpose()?;
    match (x.as_slice(), x.as_series()) {
        (Some(all), _) if x.shape() != Shape::Matrix => {
            all.iter().try_for_each(|term| constant(term, &variable))?;
            let mut terms = algebra::zeros(length.unwrap_or(all.len()))?;
            terms.iter_mut().zip(all).for_each(|(place, term)| *place = term.clone());
            Series::new(&variable, 0, terms)?.value()
        }
        (_, Some(series)) if series.variable == variable && length.is_none() => Ok(x.clone()),
        (_, Some(series)) if series.variable == variable && length > Some(series.coefficients.len()) => {
            Err(Error::domain("Ser cannot give a series more terms than are known"))
        }
        _ => within(x, &variable)
            .and_then(|_| Series::of(x, &variable, length.unwrap_or(USUAL_TERMS))?.value()),
    }
}

/// A polynomial or a rational function as a series of so many terms, for `default(seriesprecision, …)`.
pub(super) fn expanded(arguments: &[Value]) -> Result<Value> {
    let is_whole_power = arguments.get(2).is_some_and(|exponent| exponent.as_int().is_some());
    match arguments[0].as_algebraic().zip(arguments[0].variable()) {
        Some((Algebraic::Polynomial(_) | Algebraic::Quotient(_), variable)) if !is_whole_power => {
            Series::of(&arguments[0], variable, arguments[1].size("the number of terms")?)?.value()
        }
        _ => Ok(arguments[0].clone()),
    }
}

fn constant(x: &Value, variable: &Symbol) -> Result<()> {
    match within(x, variable)? {
        In::Constant(_) if x.is_number() || x.as_algebraic().is_some() => Ok(()),
        _ => Err(x.expected(&format!("a coefficient without {}", variable.name))),
    }
}

/// `Pol`, or `Polrev` if the elements of a vector `rise`. A value in another variable gets this one.
pub(super) fn to_polynomial(arguments: &[Value], rise: bool) -> Result<Value> {
    let (x, variable) = (&arguments[0], optional(arguments, 1).map_or(Ok(Symbol::x()), symbol)?);
    let mut terms = match (x.as_slice(), x.as_algebraic()) {
        (Some(all), _) if x.shape() != Shape::Matrix => all.iter().rev().cloned().collect(),
        (_, Some(Algebraic::Polynomial(own))) => own.coefficients.clone(),
        (_, Some(Algebraic::Series(own))) if own.valuation >= 0 => own.coefficients_from(0)?,
        (_, Some(Algebraic::Quotient([above, below]))) => above.divide(below)?[0].coefficients.clone(),
        _ => vec![x.clone()],
    };
    if rise && x.as_slice().is_some() {
        terms.reverse();
    }
    terms.iter().try_for_each(|term| constant(term, &variable))?;
    Polynomial::new(&variable, terms)?.value()
}

pub(super) fn coefficient(arguments: &[Value]) -> Result<Value> {
    substitute::coefficient(&arguments[0], arguments[1].short("the exponent")?, &variable(arguments, 2)?)
}

pub(super) fn substitute(arguments: &[Value]) -> Result<Value> {
    substitute::substitute(&arguments[0], &symbol(&arguments[1])?, &arguments[2])
}

pub(super) fn derivative(arguments: &[Value]) -> Result<Value> {
    substitute::derivative(&arguments[0], &variable(arguments, 1)?)
}

pub(super) fn integral(arguments: &[Value]) -> Result<Value> {
    substitute::integral(&arguments[0], &variable(arguments, 1)?)
}

pub(super) fn reversed(arguments: &[Value]) -> Result<Value> {
    let (x, variable) = (&arguments[0], variable(arguments, 1)?);
    Series::of(x, &variable, x.as_series().map_or(USUAL_TERMS, |own| own.coefficients.len()))?
        .reversed()?
        .value()
}

/// Each coefficient times the factorial of its exponent.
pub(super) fn laplace(arguments: &[Value]) -> Result<Value> {
    let scaled = |terms: &[Value], start: i64| {
        let mut factorial = Builtin::Factorial.apply(&[start.into()])?;
        let step = |(term, next): (&Value, i64)| {
            let scaled = algebra::mul(term, &factorial)?;
            factorial = algebra::mul(&factorial, &next.into())?;
            Ok(scaled)
        };
        terms.iter().zip(start + 1..).map(step).collect::<Result<Vec<_>>>()
    };
    match arguments[0].as_algebraic() {
        Some(Algebraic::Series(own)) => {
            own.with(own.valuation, scaled(&own.coefficients, own.valuation)?)?.value()
        }
        Some(Algebraic::Polynomial(own)) => own.with(scaled(&own.coefficients, 0)?)?.value(),
        _ => arguments[0].real().map(|_| arguments[0].clone()),
    }
}

/// The degree in one variable. That of zero is −oo.
fn degree_in(x: &Value, variable: &Symbol) -> Result<Option<i64>> {
    let of = |own: &Polynomial| match own.variable == *variable {
        true => Ok(own.degree().map(|degree| degree as i64)),
        false => own
            .coefficients
            .iter()
            .try_fold(None, |all, term| Ok::<_, Error>(all.max(degree_in(term, variable)?))),
    };
    match x.as_algebraic().filter(|_| x.variable() <= Some(variable)) {
        Some(Algebraic::Polynomial(own)) => of(own),
        Some(Algebraic::Quotient([above, below])) => {
            Ok(of(above)?.zip(of(below)?).map(|(above, below)| above - below))
        }
        _ => Ok(Polynomial::of(x, variable)?.degree().map(|_| 0)),
    }
}

pub(super) fn degree(arguments: &[Value]) -> Result<Value> {
    Ok(degree_in(&arguments[0], &variable(arguments, 1)?)?.map_or(Value::infinity(false), Value::from))
}

pub(super) fn leading(arguments: &[Value]) -> Result<Value> {
    let (x, variable) = (&arguments[0], variable(arguments, 1)?);
    match In::of(x, &variable) {
        In::Series(own) => Ok(own.coefficients.first().cloned().unwrap_or(Value::ZERO)),
        In::Quotient(_) => Err(x.expected("a polynomial or a power series")),
        _ if x.as_series().is_some() => Err(x.expected("a polynomial")),
        _ => substitute::coefficient(x, degree_in(x, &variable)?.unwrap_or(0), &variable),
    }
}

/// The least exponent of a variable or of an integer, in a number, the coefficients or the elements. That in zero is oo.
pub(super) fn valuation(arguments: &[Value]) -> Result<Value> {
    let (x, base) = (&arguments[0], &arguments[1]);
    let least = |parts: &mut dyn Iterator<Item = &Value>| {
        let all = parts.map(|part| valuation(&[part.clone(), base.clone()]));
        super::vector::least(&all.chain([Ok(Value::infinity(true))]).collect::<Result<Vec<_>>>()?)
    };
    match (x.as_slice(), x.as_algebraic(), base.variable()) {
        (Some(all), ..) => least(&mut all.iter()),
        (_, _, Some(variable)) if x.variable().is_none_or(|own| own >= variable) => {
            Ok(Series::valuation_of(x, &symbol(base)?)?.map_or(Value::infinity(true), Value::from))
        }
        (_, Some(own @ (Algebraic::Polynomial(_) | Algebraic::Series(_))), _) => least(&mut own.parts()),
        _ => super::integer::valuation(&*x.real()?, &*base.real()?),
    }
}

/// `lift`, or `centerlift` if it is `centred`. Residues modulo a polynomial keep those in their coefficients.
pub(super) fn lift(x: &Value, is_centred: bool) -> Result<Value> {
    match x.as_algebraic() {
        _ if x.as_slice().is_some() => {
            matrix::shaped(x.shape(), x.elements()?.iter().map(|x| lift(x, is_centred)))
        }
        Some(Algebraic::Residue([value, modulus]))
            if is_centred && modulus.is_number() && &*value.int()? * 2 > *modulus.int()? =>
        {
            algebra::sub(value, modulus)
        }
        Some(Algebraic::Residue([value, _])) => Ok(value.clone()),
        Some(_) => on_coefficients(x, &|part| lift(part, is_centred)),
        None => Ok(x.clone()),
    }
}

/// The a if `place` is 0, and else the b, of a + b·w, where w is i or a `quadgen`.
pub(super) fn coordinate(x: &Value, place: usize) -> Result<Value> {
    match x.as_algebraic() {
        _ if x.as_slice().is_some() => on_elements(x, |x| coordinate(x, place)),
        Some(Algebraic::Complex(_, parts)) => Ok(parts[place].clone()),
        Some(Algebraic::Polynomial(_) | Algebraic::Series(_)) => {
            on_coefficients(x, &|part| coordinate(part, place))
        }
        None if !x.is_float() && !x.real()?.is_ratio() => {
            let (real, discriminant) = (x.real()?, Real::from(x.discriminant()));
            let mixed =
                || Error::domain("this number is not made from one quadgen, so it has no coordinates");
            let parts = real.surd_parts().filter(|_| x.discriminant() > 0).ok_or_else(mixed)?;
            // b·w has the irrational part b·√D/2.
            let irrational = real.try_sub(&Real::ratio(parts.a, parts.c)?)?;
            let b = irrational.try_mul(&2.into())?.try_div(&discriminant.sqrt()?)?.simplified()?;
            let a = real.try_sub(&b.try_mul(&super::real::quadgen(&discriminant)?)?)?.simplified()?;
            Ok(if place == 0 { a } else { b }.into())
        }
        _ if x.as_residue().is_some() || x.real().is_ok() => {
            Ok(if place == 0 { x.clone() } else { Value::ZERO })
        }
        _ => Err(x.expected("a number")),
    }
}

pub(super) fn conjugate(x: &Value) -> Result<Value> {
    match x.as_algebraic() {
        _ if x.as_slice().is_some() => on_elements(x, conjugate),
        Some(Algebraic::Polynomial(_) | Algebraic::Series(_) | Algebraic::Quotient(_)) => {
            on_coefficients(x, &conjugate)
        }
        Some(Algebraic::Residue([_, modulus])) if !modulus.is_number() => Err(x.expected("a number")),
        Some(_) => algebra::conjugate(x),
        None => match x.real()?.surd_parts().filter(|_| !x.is_float()) {
            Some(parts) => Ok(Value::from(Real::ratio(parts.a * 2, parts.c)?.try_sub(&*x.real()?)?)
                .with_discriminant(x.discriminant())),
            None => Ok(x.clone()),
        },
    }
}

pub(super) fn quadgen(arguments: &[Value]) -> Result<Value> {
    let discriminant = arguments[0].int()?;
    match discriminant.to_i64() {
        Some(negative @ ..0) if negative.rem_euclid(4) <= 1 => algebra::generator(negative),
        short => {
            let generator =
                Value::number(super::real::quadgen(&(&*discriminant).into())?, arguments[0].is_float());
            Ok(generator.with_discriminant(short.and_then(|short| short.try_into().ok()).unwrap_or(0)))
        }
    }
}

/// `polrootsreal`, or with `all` the real roots of `polroots` and a mark for each of the others.
pub(super) fn roots(arguments: &[Value], all: bool) -> Result<Value> {
    let polynomial = Polynomial::of(&arguments[0], &variable(&arguments[..1], 1)?)?;
    let mut roots = Vec::new();
    for root in solve::real_roots(&polynomial)?.into_iter().map(|root| Value::number(root, true)) {
        let is_inside = match optional(arguments, 1).map(Value::elements).transpose()? {
            Some([low, high]) => low.compare(&root)?.is_le() && root.compare(high)?.is_le(),
            Some(_) => return Err(arguments[1].expected("the two ends of an interval")),
            None => true,
        };
        roots.extend(is_inside.then_some(root));
    }
    if all {
        roots.resize(
            polynomial.degree().unwrap_or(0),
            Value::lacking(&"this root is not real, and zeckon has no complex analysis"),
        );
    }
    matrix::shaped(Shape::Column, roots.into_iter().map(Ok))
}

/// The ends, the unknown and the body of a `solve`.
pub(super) fn solve(arguments: &[Value]) -> Result<Value> {
    let Some(&Algebraic::Unknown(number)) = arguments[2].as_algebraic() else {
        unreachable!("the resolver gives the unknown")
    };
    solve::solve(&arguments[3], number, [&arguments[0], &arguments[1]])
}
