//! Power series. A sum is known as far as both terms are, and a product has as many terms as its shorter factor.
//!
//! Quotients, powers and exponentials come from a recurrence if the series has few terms, and else from Newton's method.

use super::dot::{Dot, dot};
use super::product::product;
use super::{In, add, div, each, mul, neg, pow, power_by_squaring, sub, zeros};
use crate::expr::value::{Algebraic, Polynomial, Series, Symbol};
use crate::expr::{Builtin, Value};
use crate::int::gcd;
use crate::{Error, Int, Result, context};

/// How many terms an exact value gets where it has to become a series, as in PARI/GP.
pub(in crate::expr) const USUAL_TERMS: usize = 16;
/// The most terms that are not zero for which a recurrence is quicker.
const FEW_TERMS: usize = 20;
/// The same where no fractions arise.
const FEW_INTEGERS: usize = 160;

impl Series {
    pub fn new(variable: &Symbol, valuation: i64, mut coefficients: Vec<Value>) -> Result<Self> {
        let mut low = 0;
        while low < coefficients.len() && coefficients[low].is_exact_zero()? {
            low += 1;
        }
        coefficients.drain(..low);
        if valuation.unsigned_abs() >= 1 << 60 {
            return Err(Error::limit("the exponent of a power series is too large"));
        }
        Ok(Self { variable: variable.clone(), valuation: valuation + low as i64, coefficients })
    }

    pub fn with(&self, valuation: i64, coefficients: Vec<Value>) -> Result<Self> {
        Self::new(&self.variable, valuation, coefficients)
    }

    pub fn value(self) -> Result<Value> {
        Algebraic::Series(self).value()
    }

    /// The exponent in its O.
    pub fn end(&self) -> i64 {
        self.valuation + self.coefficients.len() as i64
    }

    /// The exponent of the first term of `x`, if it is not exactly zero.
    pub fn valuation_of(x: &Value, variable: &Symbol) -> Result<Option<i64>> {
        let low = |polynomial: &Polynomial| Ok::<_, Error>(polynomial.valuation()?.map(|low| low as i64));
        Ok(match In::of(x, variable) {
            In::Series(series) => Some(series.valuation),
            In::Quotient([above, below]) => low(above)?.zip(low(below)?).map(|(above, below)| above - below),
            In::Polynomial(_) | In::Constant(_) | In::Residue => low(&*Polynomial::of(x, variable)?)?,
        })
    }

    /// The first `length` terms of `x`, or all those of a shorter series. Zero gives O(x^`length`).
    pub fn of(x: &Value, variable: &Symbol, length: usize) -> Result<Self> {
        let Some(valuation) = Self::valuation_of(x, variable)? else {
            return Self::new(variable, length as i64, Vec::new());
        };
        let terms = |polynomial: &Polynomial| {
            let mut all = zeros(length)?;
            let own = &polynomial.coefficients[polynomial.valuation()?.unwrap_or(0)..];
            all.iter_mut().zip(own).for_each(|(place, term)| *place = term.clone());
            Ok::<_, Error>(all)
        };
        let coefficients = match In::of(x, variable) {
            In::Series(series) => series.coefficients.iter().take(length).cloned().collect(),
            In::Quotient([above, below]) => quotient(&terms(above)?, &terms(below)?)?,
            In::Polynomial(_) | In::Constant(_) | In::Residue => terms(&*Polynomial::of(x, variable)?)?,
        };
        Self::new(variable, valuation, coefficients)
    }

    /// The coefficients from the exponent `start` on. None may come before it.
    pub fn coefficients_from(&self, start: i64) -> Result<Vec<Value>> {
        let mut all = zeros(self.valuation - start)?;
        all.extend_from_slice(&self.coefficients);
        Ok(all)
    }

    pub fn coefficient(&self, exponent: i64) -> Result<Value> {
        if exponent >= self.end() {
            let name = &self.variable.name;
            return Err(Error::domain(format!(
                "the series ends with O({name}^{}), so it has no coefficient of {name}^{exponent}",
                self.end()
            )));
        }
        Ok(usize::try_from(exponent - self.valuation)
            .map_or(Value::ZERO, |place| self.coefficients[place].clone()))
    }

    /// Its terms without the O.
    pub fn truncated(&self) -> Result<Value> {
        let low = if self.coefficients.is_empty() { self.valuation } else { self.valuation.min(0) };
        let polynomial = Polynomial::new(&self.variable, self.coefficients_from(low)?)?.value()?;
        if low < 0 {
            mul(&polynomial, &pow(&Polynomial::monomial(&self.variable)?, low)?)
        } else {
            Ok(polynomial)
        }
    }

    fn plus(&self, other: &Self, subtracts: bool) -> Result<Self> {
        let (end, start) = (self.end().min(other.end()), self.valuation.min(other.valuation));
        let mut sum = zeros(end - start)?;
        let offset = |series: &Self| (series.valuation - start) as usize;
        sum.iter_mut().skip(offset(self)).zip(&self.coefficients).for_each(|(own, term)| *own = term.clone());
        for (own, term) in sum
            .iter_mut()
            .skip(offset(other))
            .zip(&other.coefficients)
            .filter(|(_, term)| term.word() != Some(0))
        {
            *own = if subtracts { sub(own, term) } else { add(own, term) }?;
        }
        self.with(start, sum)
    }

    pub fn times(&self, other: &Self) -> Result<Self> {
        let length = self.coefficients.len().min(other.coefficients.len());
        self.with(self.valuation + other.valuation, product(&self.coefficients, &other.coefficients, length)?)
    }

    fn over(&self, other: &Self) -> Result<Self> {
        // A coefficient that is zero as far as it is known cannot divide.
        let mut low = 0;
        while other.coefficients.get(low).ok_or_else(Error::division_by_zero)?.is_zero()? {
            low += 1;
        }
        let length = self.coefficients.len().min(other.coefficients.len() - low);
        self.with(
            self.valuation - other.valuation - low as i64,
            quotient(&self.coefficients[..length], &other.coefficients[low..][..length])?,
        )
    }

    /// A power whose exponent is not zero.
    pub fn power(&self, exponent: &Int) -> Result<Self> {
        let valuation = Value::from(exponent * self.valuation).short("the exponent of a power series")?;
        if let Some(power) = integer_power(&self.coefficients, exponent, self.coefficients.len()) {
            return self.with(valuation, power?);
        }
        let mut unit = self.with(0, self.coefficients.clone())?;
        if exponent.is_negative() {
            unit = Self::of(&1.into(), &self.variable, self.coefficients.len())?.over(&unit)?;
        }
        let power = power_by_squaring(&unit, &exponent.abs(), Self::times)?;
        self.with(valuation + power.valuation, power.coefficients)
    }

    pub fn derivative(&self) -> Result<Self> {
        let terms = self
            .coefficients
            .iter()
            .zip(self.valuation..)
            .map(|(term, exponent)| mul(term, &exponent.into()));
        // The derivative of a constant that is not known is zero.
        self.with(
            if self.end() == 0 && self.valuation == 0 { 0 } else { self.valuation - 1 },
            terms.collect::<Result<_>>()?,
        )
    }

    pub fn integral(&self) -> Result<Self> {
        let term = |(term, exponent): (&Value, i64)| match exponent {
            0 if term.is_zero()? => Ok(Value::ZERO),
            0 => Err(Error::domain("the integral of a series with a term in 1/x has a logarithm")),
            _ => div(term, &exponent.into()),
        };
        self.with(
            self.valuation + 1,
            self.coefficients.iter().zip(self.valuation + 1..).map(term).collect::<Result<_>>()?,
        )
    }

    /// The series g with g(f(x)) = x. By Lagrange, k·g_k is the coefficient of x^(k−1) in (x/f)^k.
    ///
    /// Each such power is a product of two from lists of √n (Johansson), of which one coefficient is needed.
    pub fn reversed(&self) -> Result<Self> {
        if self.valuation != 1 || self.coefficients.is_empty() {
            return Err(Error::domain("only a series that starts with a term in x can be reversed"));
        }
        let (length, mut one) = (self.coefficients.len(), zeros(self.coefficients.len())?);
        one[0] = 1.into();
        let mut small = vec![quotient(&one, &self.coefficients)?];
        while small.len().pow(2) < length {
            small.push(product(&small[small.len() - 1], &small[0], length)?);
        }
        let (mut large, mut all) = (one, Vec::new());
        for k in 0..length {
            if k > 0 && k % small.len() == 0 {
                large = product(&large, &small[small.len() - 1], length)?;
            }
            let sum = dot(large[..=k].iter().zip(small[k % small.len()][..=k].iter().rev()))?;
            all.push(div(&sum, &(k as i64 + 1).into())?);
        }
        self.with(1, all)
    }
}

pub(super) fn binary(operator: Builtin, variable: &Symbol, x: &Value, y: &Value) -> Result<Value> {
    let (series, other, is_first) = match (In::of(x, variable), In::of(y, variable)) {
        (In::Series(x), In::Series(y)) => return on_series(operator, x, y),
        (In::Series(series), _) => (series, y, true),
        (_, In::Series(series)) => (series, x, false),
        _ => unreachable!("one operand is a series"),
    };
    let is_constant = matches!(In::of(other, variable), In::Constant(_));
    let length = match (operator, Series::valuation_of(other, variable)?) {
        (Builtin::Add | Builtin::Sub, None) if is_first || operator == Builtin::Add => {
            return series.clone().value();
        }
        (Builtin::Sub, None) => {
            return series.with(series.valuation, each(&series.coefficients, neg)?)?.value();
        }
        (Builtin::Add | Builtin::Sub, Some(low)) => usize::try_from(series.end() - low).unwrap_or(0),
        (Builtin::Div, None) if is_first => return Err(Error::division_by_zero()),
        (_, None) => return Ok(other.clone()),
        (_, Some(_)) if is_constant && (is_first || operator == Builtin::Mul) => {
            let scaled = each(&series.coefficients, |term| {
                if operator == Builtin::Mul { mul(term, other) } else { div(term, other) }
            })?;
            return series.with(series.valuation, scaled)?.value();
        }
        (_, Some(_)) => series.coefficients.len().max(1),
    };
    let other = Series::of(other, variable, length)?;
    if is_first { on_series(operator, series, &other) } else { on_series(operator, &other, series) }
}

fn on_series(operator: Builtin, x: &Series, y: &Series) -> Result<Value> {
    match operator {
        Builtin::Mul => x.times(y),
        Builtin::Div => x.over(y),
        _ => x.plus(y, operator == Builtin::Sub),
    }?
    .value()
}

/// The terms after the first that are not zero, with their places.
fn later_terms(x: &[Value]) -> Vec<(usize, &Value)> {
    x.iter().enumerate().skip(1).filter(|(_, term)| term.word() != Some(0)).collect()
}

/// The [`later_terms`], if they are few enough for a recurrence. It may take more if its values stay integers.
fn few_terms(x: &[Value], stays_whole: bool) -> Option<Vec<(usize, &Value)>> {
    let terms = later_terms(x);
    // Other coefficients than rationals have no quicker product.
    (terms.len() <= if stays_whole { FEW_INTEGERS } else { FEW_TERMS }
        || x.iter().any(|term| !term.is_exact_ratio() && term.as_residue().is_none()))
    .then_some(terms)
}

fn are_integers(x: &[Value]) -> bool {
    x.iter().all(|term| term.exact_int().is_some())
}

fn is_unit(x: &Value) -> bool {
    matches!(x.word(), Some(1 | -1))
}

/// x/y, for lists of one length.
pub(super) fn quotient(x: &[Value], y: &[Value]) -> Result<Vec<Value>> {
    let Some(terms) = few_terms(y, y.first().is_some_and(is_unit) && are_integers(y) && are_integers(x))
    else {
        let (half, mut one) = (x.len().div_ceil(2), zeros(x.len().div_ceil(2))?);
        one[0] = 1.into();
        let inverse = quotient(&one, &y[..half])?;
        let mut all = product(x, &inverse, half)?;
        let rest = product(y, &all, x.len())?
            .iter()
            .zip(x)
            .skip(half)
            .map(|(found, wanted)| sub(wanted, found))
            .collect::<Result<Vec<_>>>()?;
        all.extend(product(&rest, &inverse, x.len() - half)?);
        return Ok(all);
    };
    let (mut all, mut bytes) = (Vec::<Value>::with_capacity(x.len()), 0);
    let mut known = Dot::new();
    for (k, wanted) in x.iter().enumerate() {
        for &(place, term) in terms.iter().take_while(|(place, _)| *place <= k) {
            known.add(term, &all[k - place])?;
        }
        let term = div(&sub(wanted, &known.take()?)?, &y[0])?;
        // So long a series is made to be printed. Sums of decimal numbers stay decimal, so few of them change radix.
        let is_printed =
            x.len() >= 2000 && terms.len() <= FEW_TERMS && term.word().is_none() && !term.is_float();
        let decimal = is_printed.then(|| term.as_int()).flatten().map(|term| term.for_printing().into());
        all.push(counted(decimal.unwrap_or(term), &mut bytes)?);
    }
    Ok(all)
}

/// Adds the size of a new coefficient to those so far, within the limit on memory.
fn counted(coefficient: Value, bytes: &mut u64) -> Result<Value> {
    *bytes += coefficient.bytes();
    if *bytes > 1 << 16 {
        context::check_memory(*bytes, "a power series").map(|()| coefficient)
    } else {
        Ok(coefficient)
    }
}

/// The g with g₀ = `first` and `divisor`·k·g_k = Σ `weight`(j, k)·f_j·g_(k−j).
fn by_recurrence(
    terms: &[(usize, &Value)],
    length: usize,
    [first, divisor]: [Value; 2],
    weight: impl Fn(i64, i64) -> Result<Value>,
) -> Result<Vec<Value>> {
    let (mut all, mut bytes, mut sum) = (vec![first], 0, Dot::new());
    for k in 1..length {
        for &(j, term) in terms.iter().take_while(|(place, _)| *place <= k) {
            sum.add(&mul(&weight(j as i64, k as i64)?, term)?, &all[k - j])?;
        }
        all.push(counted(div(&sum.take()?, &mul(&divisor, &(k as i64).into())?)?, &mut bytes)?);
    }
    all.truncate(length);
    Ok(all)
}

/// log(f/f₀), as the integral of f′/f.
pub(in crate::expr) fn logarithm(f: &[Value]) -> Result<Vec<Value>> {
    let slope =
        f.iter().zip(0..).skip(1).map(|(term, k)| mul(term, &k.into())).collect::<Result<Vec<_>>>()?;
    let terms = quotient(&slope, &f[..slope.len()])?;
    [Ok(Value::ZERO)].into_iter().chain(terms.iter().zip(1..).map(|(term, k)| div(term, &k.into()))).collect()
}

/// exp(f − f₀).
pub(in crate::expr) fn exponential(f: &[Value]) -> Result<Vec<Value>> {
    if let Some(terms) = few_terms(f, false) {
        return by_recurrence(&terms, f.len(), [1.into(), 1.into()], |j, _| Ok(j.into()));
    }
    let half = f.len().div_ceil(2);
    let mut all = exponential(&f[..half])?;
    let found = logarithm(&[all.clone(), zeros(f.len() - half)?].concat())?;
    let rest = f
        .iter()
        .zip(&found)
        .skip(half)
        .map(|(wanted, found)| sub(wanted, found))
        .collect::<Result<Vec<_>>>()?;
    all.extend(product(&rest, &all, f.len() - half)?);
    Ok(all)
}

/// (f/f₀)^exponent. With few terms it follows from f·g′ = exponent·f′·g.
pub(super) fn unit_power(f: &[Value], exponent: &Value) -> Result<Vec<Value>> {
    let Some(terms) = few_terms(f, false) else {
        return exponential(&each(&logarithm(f)?, |term| mul(term, exponent))?);
    };
    let (p, q) =
        exponent.as_exact_ratio().map_or((exponent.clone(), 1.into()), |(p, q)| (p.into(), Value::from(q)));
    by_recurrence(&terms, f.len(), [1.into(), mul(&q, &f[0])?], |j, k| {
        sub(&mul(&p, &j.into())?, &mul(&q, &(k - j).into())?)
    })
}

/// The first `length` terms of a power of integers whose first is not zero, where the recurrence of [`unit_power`] is the
/// quickest way. It multiplies long terms of the power only by the short ones of `f`, and once whatever the exponent is.
pub(super) fn integer_power(f: &[Value], exponent: &Int, length: usize) -> Option<Result<Vec<Value>>> {
    let (first, terms) = (f.first()?, later_terms(f));
    let exponent = exponent.to_i64().filter(|&e| e.unsigned_abs() < 1 << 24 && (e > 0 || is_unit(first)))?;
    let is_quicker = if exponent > 0 { exponent > 3 } else { exponent < -1 };
    (is_quicker && terms.len() <= FEW_INTEGERS && length < 1 << 32 && are_integers(f)).then(|| {
        // A polynomial in x^step is raised as one in x.
        let step = terms.iter().fold(0, |step, &(place, _)| gcd::of_words(step, place as u64)) as usize;
        let step = if step == 0 { length } else { step };
        let terms: Vec<_> = terms.iter().map(|&(place, term)| (place / step, term)).collect();
        let weight = |j: i64, k: i64| Ok((exponent * j - (k - j)).into());
        let power =
            by_recurrence(&terms, length.div_ceil(step), [pow(first, exponent)?, first.clone()], weight)?;
        let mut all = zeros(length)?;
        all.iter_mut().step_by(step).zip(power).for_each(|(place, term)| *place = term);
        Ok(all)
    })
}
