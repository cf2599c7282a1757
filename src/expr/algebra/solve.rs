//! `solve` and `polrootsreal`. The body of a `solve` is evaluated once, with an unknown that records what is done to it.

use super::product::Integers;
use super::quotient;
use crate::ball::FloatBall;
use crate::expr::value::{Algebraic, Polynomial, Symbol};
use crate::expr::{Builtin, Value};
use crate::real::Real;
use crate::{Error, Rational, Result, context};

/// The most intervals that are tried to show that a function has one zero.
const MOST_INTERVALS: u32 = 20_000;

pub(super) fn depends_on_unknown(x: &Value) -> bool {
    matches!(x.as_algebraic(), Some(Algebraic::Unknown(_) | Algebraic::Term(..)))
}

pub(super) fn term(builtin: Builtin, operands: &[Value]) -> Result<Value> {
    use Builtin::{
        Add, Atan, BinaryPow, Cos, Cosh, Div, Exp, Log, Mul, Neg, Pow, RealPow, Sin, Sinh, Sqrt, Sub, Tan,
        Tanh,
    };
    operands
        .iter()
        .filter(|operand| !depends_on_unknown(operand))
        .try_for_each(|operand| operand.real().map(drop))?;
    match builtin {
        BinaryPow | RealPow => term(Pow, operands),
        Add | Sub | Mul | Div | Neg | Pow | Sqrt | Exp | Log | Sin | Cos | Tan | Atan | Sinh | Cosh
        | Tanh => Algebraic::Term(builtin, operands.to_vec()).value(),
        _ => {
            Err(Error::domain(format!("solve cannot prove a zero of a function that has {}", builtin.name())))
        }
    }
}

/// `function` at `x`, where its unknown has this `number`.
fn at(function: &Value, number: usize, x: &Value) -> Result<Value> {
    match function.as_algebraic() {
        Some(Algebraic::Unknown(own)) if *own == number => Ok(x.clone()),
        Some(Algebraic::Unknown(_)) => {
            Err(Error::domain("one solve cannot depend on the unknown of another"))
        }
        Some(Algebraic::Term(builtin, operands)) => {
            builtin.apply(&super::each(operands, |operand| at(operand, number, x))?)
        }
        _ => Ok(function.clone()),
    }
}

/// Balls around the values and the derivatives of `function` over the ball `x`.
fn with_slope(function: &Value, x: FloatBall) -> [FloatBall; 2] {
    let (builtin, operands) = match function.as_algebraic() {
        Some(Algebraic::Term(builtin, operands)) => (*builtin, operands),
        Some(Algebraic::Unknown(_)) => return [x, FloatBall::ONE],
        _ => {
            return [
                function.real().ok().and_then(|real| real.float_ball().ok()?).unwrap_or(FloatBall::UNKNOWN),
                FloatBall::ZERO,
            ];
        }
    };
    let ([u, du], last, one) = (with_slope(&operands[0], x), &operands[operands.len() - 1], FloatBall::ONE);
    let [v, dv] = if operands.len() == 2 { with_slope(last, x) } else { [u, du] };
    let (sinh, cosh) = (|| (u.exp() - (-u).exp()) / 2.into(), || (u.exp() + (-u).exp()) / 2.into());
    match (builtin, last.word()) {
        (Builtin::Add, _) => [u + v, du + dv],
        (Builtin::Sub, _) => [u - v, du - dv],
        (Builtin::Neg, _) => [-u, -du],
        (Builtin::Mul, _) => [u * v, du * v + u * dv],
        (Builtin::Div, _) => [u / v, (du - u / v * dv) / v],
        (Builtin::Pow, Some(0)) => [u * FloatBall::ZERO + one, FloatBall::ZERO],
        (Builtin::Pow, Some(k @ -1_000_000..)) => [u.powi(k), u.powi(k - 1) * du * k.into()],
        (Builtin::Pow, _) => [(v * u.ln()).exp(), (v * u.ln()).exp() * (dv * u.ln() + v * du / u)],
        (Builtin::Sqrt, _) => [u.sqrt(), du / (u.sqrt() * 2.into())],
        (Builtin::Exp, _) => [u.exp(), u.exp() * du],
        (Builtin::Log, _) => [u.ln(), du / u],
        (Builtin::Sin, _) => [u.sin(), u.cos() * du],
        (Builtin::Cos, _) => [u.cos(), -u.sin() * du],
        (Builtin::Tan, _) => [u.sin() / u.cos(), du / (u.cos() * u.cos())],
        (Builtin::Atan, _) => [u.atan(), du / (one + u * u)],
        (Builtin::Sinh, _) => [sinh(), cosh() * du],
        (Builtin::Cosh, _) => [cosh(), sinh() * du],
        (Builtin::Tanh, _) => [sinh() / cosh(), du / (cosh() * cosh())],
        _ => [FloatBall::UNKNOWN; 2],
    }
}

/// The real roots of a polynomial with rational coefficients, ascending, each as often as it is one.
pub(in crate::expr) fn real_roots(polynomial: &Polynomial) -> Result<Vec<Real>> {
    let whole = polynomial.map(|term| Ok(term.real()?.simplified()?.into()))?;
    whole.degree().ok_or_else(|| Error::domain("every number is a root of the zero polynomial"))?;
    let mut roots = Vec::<Real>::new();
    for simple in whole.square_free_parts()? {
        let integers = Integers::of(&simple.coefficients)
            .ok_or_else(|| Error::domain("roots are found only for rational coefficients"))?;
        for root in Real::roots(&integers.numerators)? {
            let mut place = roots.len();
            while place > 0 && roots[place - 1].compare(&root)?.is_gt() {
                place -= 1;
            }
            roots.insert(place, root);
        }
    }
    Ok(roots)
}

/// Every zero of `function` between two doubles, by halving until it has no zero or is monotonic.
fn zeros(function: &Value, number: usize, ends: [f64; 2]) -> Result<Vec<Real>> {
    let (own, text) = (function.clone(), function.try_to_string()?);
    let evaluate = std::sync::Arc::new(move |x: &Rational| at(&own, number, &x.clone().into())?.into_real());
    let (mut open, mut found) = (vec![ends], Vec::new());
    for _ in 0..MOST_INTERVALS {
        context::check()?;
        let Some([low, high]) = open.pop() else { return Ok(found) };
        let middle = low.midpoint(high);
        let [value, slope] = with_slope(
            function,
            FloatBall::from(middle).widened((high - middle).max(middle - low) * (1.0 + f64::EPSILON)),
        );
        if value.sign().is_some_and(|sign| sign.is_ne()) {
            continue;
        } else if slope.sign().is_none_or(|sign| sign.is_eq()) || !value.upper().is_finite() {
            open.extend([[middle, high], [low, middle]]);
            continue;
        }
        let bracket = [Rational::try_from(low)?, Rational::try_from(high)?];
        let signs = [evaluate(&bracket[0])?.sign()?, evaluate(&bracket[1])?.sign()?];
        // A zero at the end of two intervals belongs to the first.
        if signs[0] != signs[1] && (signs[0].is_ne() || low == ends[0]) {
            found.push(Real::zero_of(evaluate.clone(), bracket, text.clone())?);
        }
    }
    Err(Error::undecided("solve cannot prove that the function has just one zero here")
        .with_hint("give a shorter interval, on which it is smooth"))
}

/// The one zero of `function` between the two `ends`.
pub(in crate::expr) fn solve(function: &Value, number: usize, ends: [&Value; 2]) -> Result<Value> {
    let (first, second) = (ends[0].to_real()?, ends[1].to_real()?);
    let (low, high) = (first.min(&second)?, first.max(&second)?);
    let is_rational = |part: &Polynomial| {
        part.coefficients.iter().all(|term| term.real().is_ok_and(|real| real.is_ratio()))
    };
    let parts = at(function, number, &Polynomial::monomial(&Symbol::x())?)
        .and_then(|whole| quotient::parts(&whole, &Symbol::x()));
    let candidates = match parts.ok().filter(|parts| parts.iter().all(is_rational)) {
        Some([above, _]) => real_roots(&above)?,
        None => {
            let outward = |end: &Real, step: fn(f64) -> f64| {
                let near = end.to_f64()?;
                Ok::<_, Error>(if Real::from(Rational::try_from(near)?).compare(end)?.is_eq() {
                    near
                } else {
                    step(step(near))
                })
            };
            zeros(function, number, [outward(&low, f64::next_down)?, outward(&high, f64::next_up)?])?
        }
    };
    let mut inside = Vec::<Real>::new();
    for zero in candidates {
        let is_new = inside.last().map_or(Ok(true), |last| last.compare(&zero).map(|order| order.is_ne()))?;
        inside
            .extend((is_new && low.compare(&zero)?.is_le() && zero.compare(&high)?.is_le()).then_some(zero));
    }
    match &inside[..] {
        // The numerator of a quotient of floats may share a zero with its denominator.
        [only] if only.is_ratio() => {
            at(function, number, &only.clone().into()).map(|_| Value::number(only.clone(), true))
        }
        [only] => Ok(Value::number(only.clone(), true)),
        [] => Err(Error::domain("the function has no zero in this interval")),
        _ => Err(Error::domain(format!("the function has {} zeros in this interval", inside.len()))
            .with_hint("give a shorter one")),
    }
}
