//! Greatest common divisors and contents.

use super::product::Integers;
use super::{div, main_variable, mul, substitute};
use crate::expr::value::{Algebraic, Polynomial};
use crate::expr::{Builtin, Value};
use crate::polynomial::{pack, product, unpack};
use crate::{Int, Rational, Result, context};

/// The greatest common divisor of the coefficients of a polynomial, or of the elements of a vector.
pub(in crate::expr) fn content(x: &Value) -> Result<Value> {
    let parts = match x.as_algebraic() {
        Some(Algebraic::Quotient([above, below])) => {
            return div(&content(&above.clone().value()?)?, &content(&below.clone().value()?)?);
        }
        Some(own @ (Algebraic::Polynomial(_) | Algebraic::Series(_))) => own.parts().cloned().collect(),
        _ => x
            .rows()
            .map(|rows| rows.concat())
            .or_else(|| x.as_slice().map(<[_]>::to_vec))
            .unwrap_or_else(|| vec![x.clone()]),
    };
    parts.iter().try_fold(Value::ZERO, |common, part| gcd(&common, part))
}

/// For rationals, and for polynomials over them or over the residues of a prime. Its leading coefficient is positive.
pub(in crate::expr) fn gcd(x: &Value, y: &Value) -> Result<Value> {
    let Some(variable) = main_variable(x, y) else {
        return Builtin::Gcd.apply_quickly(&[x.clone(), y.clone()]);
    };
    let (first, second) = (Polynomial::of(x, variable)?, Polynomial::of(y, variable)?);
    if first.coefficients.is_empty() || second.coefficients.is_empty() {
        return super::add(x, y);
    }
    let rational = |polynomial: &Polynomial| {
        Integers::of(&polynomial.coefficients)
            .ok_or_else(|| x.expected("a polynomial in one variable over the rationals"))
    };
    let (has_modulus, [common, ..]) =
        (rational(&first)?.modulus.or(rational(&second)?.modulus).is_some(), first.common_factor(&second)?);
    if has_modulus {
        return Err(crate::Error::domain(
            "PARI/GP scales the gcd of polynomials over residues in a way of its own",
        )
        .with_hint("test a remainder with %, or take poldegree of the quotient's denominator"));
    }
    mul(&common.value()?, &gcd(&content(x)?, &content(y)?)?)
}

/// The integers over their greatest common divisor, and that divisor.
pub(super) fn primitive(coefficients: &[Int]) -> (Vec<Int>, Int) {
    let mut common = Int::ZERO;
    for coefficient in coefficients.iter().rev() {
        common = common.gcd(coefficient);
        if common == 1 {
            return (coefficients.to_vec(), common);
        }
    }
    (coefficients.iter().map(|coefficient| coefficient.floor_div(&common)).collect(), common)
}

impl Polynomial {
    /// A common factor of the greatest degree, and both polynomials over it. Over the rationals it is primitive.
    pub fn common_factor(&self, other: &Self) -> Result<[Self; 3]> {
        let rationals =
            |polynomial: &Self| Integers::of(&polynomial.coefficients).filter(|all| all.modulus.is_none());
        if let (Some(x), Some(y), Some(_)) =
            (rationals(self), rationals(other), self.degree().and(other.degree()))
        {
            let [(first, x_content), (second, y_content)] = [&x, &y].map(|all| primitive(&all.numerators));
            let [common, first, second] = of_primitives(&first, &second)?;
            let scaled = |all: Vec<Int>, factor: Rational| {
                self.with(all.into_iter().map(|term| (&factor * term).into()).collect())
            };
            let factors = [(x_content, x.denominator), (y_content, y.denominator)]
                .map(|(above, below)| Rational::reduced(above, below));
            let [x_factor, y_factor] = factors;
            return Ok([scaled(common, 1.into())?, scaled(first, x_factor)?, scaled(second, y_factor)?]);
        }
        let mut pair = [self.clone(), other.clone()];
        if self.is_plainly_coprime(other) {
            pair = [self.with(vec![1.into()])?, self.with(Vec::new())?];
        }
        while pair[1].degree().is_some() {
            let [_, rest] = pair[0].divide(&pair[1])?;
            pair = [pair[1].clone(), rest.monic()?];
        }
        let common = pair[0].monic()?;
        let Some(degree) = common.degree() else { return Ok([common, self.clone(), other.clone()]) };
        let common = match rationals(&common) {
            Some(all) => self.with(all.numerators.into_iter().map(Value::from).collect())?,
            None if degree == 0 => self.with(vec![1.into()])?,
            None => common,
        };
        let ([first, _], [second, _]) = (self.divide(&common)?, other.divide(&common)?);
        Ok([common, first, second])
    }

    /// Square-free polynomials whose product is this one, up to a constant. The k-th has the roots that occur k times or more.
    pub fn square_free_parts(&self) -> Result<Vec<Self>> {
        let (mut parts, mut rest) = (Vec::new(), self.clone());
        while rest.degree() > Some(0) {
            let [repeated, simple, _] = rest.common_factor(&rest.derivative()?)?;
            parts.push(simple);
            rest = repeated;
        }
        Ok(parts)
    }

    pub fn monic(&self) -> Result<Self> {
        let leading = self.leading();
        if self.degree().is_none() {
            Ok(self.clone())
        } else {
            self.map(|coefficient| div(coefficient, &leading))
        }
    }

    /// Whether they are coprime, and keep their degrees, with integers for their other variables. A common factor would stay.
    fn is_plainly_coprime(&self, other: &Self) -> bool {
        let specialised = |polynomial: &Self| {
            let at_integers = |coefficient: &Value| {
                let mut value = coefficient.clone();
                while let Some(variable) = value.variable().cloned() {
                    value = substitute::substitute(
                        &value,
                        &variable,
                        &(1009 + 604 * variable.rank as i64).into(),
                    )?;
                }
                Ok(value)
            };
            let plain =
                polynomial.map(at_integers).ok().filter(|plain| plain.degree() == polynomial.degree())?;
            Integers::of(&plain.coefficients).filter(|all| all.modulus.is_none()).map(|_| plain)
        };
        let pair = self.degree().and(other.degree()).and_then(|_| specialised(self).zip(specialised(other)));
        pair.is_some_and(|(x, y)| x.common_factor(&y).is_ok_and(|[common, ..]| common.degree() == Some(0)))
    }
}

/// The gcd of two primitive polynomials and its two cofactors, from the gcd of their values at a power of 2.
///
/// The digits of that gcd give a polynomial. If the power is over twice the least greatest coefficient plus 2, and the
/// primitive part of that polynomial divides both, it is their gcd (Char, Geddes and Gonnet). A large enough power succeeds.
fn of_primitives(x: &[Int], y: &[Int]) -> Result<[Vec<Int>; 3]> {
    let mut width = x.iter().chain(y).map(Int::bits).max().unwrap_or(0) as usize + 24;
    loop {
        context::check()?;
        context::check_memory((width * (x.len() + y.len())) as u64 / 2, "a gcd of polynomials")?;
        let values = [pack(x, width), pack(y, width)];
        let digits = |whole: &Int| {
            let mut digits = unpack(whole, width, whole.bits() as usize / width + 2);
            while digits.pop_if(|digit| digit.is_zero()).is_some() {}
            digits
        };
        let (common, _) = primitive(&digits(&values[0].gcd(&values[1])));
        if common.len() == 1 {
            return Ok([common, x.to_vec(), y.to_vec()]);
        }
        let [first, second] = values.map(|value| digits(&value.floor_div(&pack(&common, width))));
        let divides = |cofactor: &[Int], whole: &[Int]| {
            Ok::<_, crate::Error>(product(&common, cofactor, common.len() + cofactor.len() - 1)? == whole)
        };
        if divides(&first, x)? && divides(&second, y)? {
            return Ok([common, first, second]);
        }
        width *= 2;
    }
}
