//! Evaluates a program at one n, in exact real numbers. This defines what the faster methods must agree with.

use std::cmp::Ordering;

use super::program::{Bitwise, Comparison, Fault, Function, Id, Op, Program};
use crate::expr::Value;
use crate::float::{Float, Format};
use crate::precision::{Computed, Failure};
use crate::real::Real;
use crate::{Error, ErrorKind, Int, Result};

/// A power that would have more digits than this is computed as exp(y·log x).
const LONGEST_POWER: f64 = 20_000.0;

/// A value of a float format.
#[derive(Clone, Debug)]
pub(super) enum Number {
    Finite(Real),
    /// An infinity or NaN.
    Special(f64),
    /// Pasted code has no value here.
    Faulty(Computed),
}

/// What happens where an operation is undefined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    /// It is an error.
    Exact,
    /// It gives an infinity or NaN, as in IEEE 754. Zero has no sign.
    Float,
}

impl Number {
    pub(super) fn into_finite(self) -> Option<Real> {
        if let Self::Finite(value) = self { Some(value) } else { None }
    }

    /// A double with the same sign and on the same side of 1, which is all that a special result depends on.
    fn substitute(&self) -> Result<f64> {
        match self {
            Self::Special(value) => Ok(*value),
            Self::Faulty(_) => Ok(f64::NAN),
            Self::Finite(value) if value.sign()?.is_eq() => Ok(0.0),
            Self::Finite(value) => {
                let size = match value.abs()?.compare(&1.into())? {
                    Ordering::Less => 0.5,
                    Ordering::Equal => 1.0,
                    Ordering::Greater => 2.5,
                };
                Ok(if value.sign()?.is_lt() { -size } else { size })
            }
        }
    }

    fn is_true(&self) -> Result<bool> {
        Ok(self.substitute()? != 0.0)
    }
}

impl Function {
    pub(super) fn of_real(self, x: &Real) -> Result<Real> {
        match self {
            Self::Sqrt => x.sqrt(),
            Self::Exp => x.exp(),
            Self::Log => x.ln(),
            Self::Sin => x.sin(),
            Self::Cos => x.cos(),
            Self::Atan => x.atan(),
            Self::Asin => x.asin(),
            Self::Acos => x.acos(),
        }
    }
}

/// One operation other than [`Op::Variable`].
pub(super) fn apply(op: &Op, operands: &[Number], reading: Reading) -> Result<Number> {
    if let Op::Fault(fault) = op {
        return match (fault, reading) {
            (Fault::Unknown(what), _) => Err(Error::limit(format!("a study cannot follow {what}"))),
            (_, Reading::Exact) => Err(Error::domain("the code has no value")),
            (Fault::Undefined, Reading::Float) => Ok(Number::Faulty(Computed::Undefined)),
            (Fault::Exception, Reading::Float) => Ok(Number::Faulty(Computed::Exception)),
        };
    } else if let Some(faulty) = operands.iter().find(|operand| matches!(operand, Number::Faulty(_))) {
        return Ok(faulty.clone());
    }
    let finite: Option<Vec<Real>> = operands.iter().cloned().map(Number::into_finite).collect();
    match finite.map(|operands| on_reals(op, &operands)) {
        Some(Err(error)) if reading == Reading::Float && error.kind() == ErrorKind::Domain => {
            special(op, operands)
        }
        Some(result) => result,
        None => special(op, operands),
    }
}

fn on_reals(op: &Op, operands: &[Real]) -> Result<Number> {
    let (x, y) = (|| &operands[0], || &operands[1]);
    let value = match op {
        Op::Variable => unreachable!("n is given, and never computed"),
        Op::Number(value) => value.into(),
        Op::Constant(value) => Real::clone(&value.0),
        Op::Round(format) => return Ok(held(*format, &format.round_real(x())?)),
        Op::Beside(format, side) => return Ok(held(*format, &beside(*format, x(), *side)?)),
        Op::Bits(bitwise) => {
            let (x, y) = (x().clone().into_int()?, y().clone().into_int()?);
            match bitwise {
                Bitwise::And => &x & &y,
                Bitwise::Or => &x | &y,
                Bitwise::Xor => &x ^ &y,
            }
            .into()
        }
        Op::Fault(_) | Op::Guard(_) => unreachable!("these are settled before their operands are looked at"),
        Op::Neg => -x(),
        Op::Add => x().try_add(y())?,
        Op::Sub => x().try_sub(y())?,
        Op::Mul => x().try_mul(y())?,
        Op::Div => x().try_div(y())?,
        Op::Pow => power(x(), y())?,
        Op::Floor | Op::Truncate => {
            x().check()?;
            if *op == Op::Floor { x().floor()? } else { x().truncate()? }.into()
        }
        Op::Function(function) => function.of_real(x())?,
        Op::Compare(comparison) => i64::from(comparison.holds(x().compare(y())?)).into(),
        Op::Select => operands[if x().sign()?.is_ne() { 1 } else { 2 }].clone(),
        Op::Builtin(builtin) => {
            builtin.apply(&operands.iter().cloned().map(Value::from).collect::<Vec<_>>())?.to_real()?
        }
        Op::Program(formula) => formula.0.at(&x().floor()?)?.into(),
    };
    Ok(Number::Finite(value))
}

/// A rounded value, or the infinity that takes its place.
fn held(format: Format, float: &Float) -> Number {
    match format.overflows(float) {
        true => Number::Special(f64::from(float.significand.signum()) * f64::INFINITY),
        false => Number::Finite(float.real()),
    }
}

/// The nearest float that is on this `side` of `x`, or zero if `x` is.
fn beside(format: Format, x: &Real, side: Ordering) -> Result<Float> {
    let nearest = format.round_real(x)?;
    if x.sign()?.is_eq() || nearest.real().compare(x)? == side {
        return Ok(nearest);
    }
    // Five eighths of a unit reach the next float, also just below a power of 2, where that is half a unit away.
    let magnitude = if nearest.significand.is_zero() { i64::MIN / 2 } else { nearest.magnitude() };
    let unit = Float::new((side as i64).into(), format.last_place(magnitude), format.base()).real();
    format.round_real(&nearest.real().try_add(&unit.try_mul(&Real::ratio(5.into(), 8.into())?)?)?)
}

/// x^y. A root of a high degree or a long power of a fraction, as rounded operands give, is not multiplied out.
fn power(x: &Real, y: &Real) -> Result<Real> {
    if let (Some(base), Some(exponent)) = (x.as_rational(), y.as_rational())
        && base.signum() > 0
    {
        let digits = base.numerator().log10().max(base.denominator().log10()) * exponent.to_f64().abs();
        if (digits > LONGEST_POWER && !base.is_integer()) || *exponent.denominator() > 1000 {
            return x.ln()?.try_mul(y)?.exp();
        }
    }
    x.pow_real(y)
}

/// An operation that has an infinite or NaN operand, or is undefined.
fn special(op: &Op, operands: &[Number]) -> Result<Number> {
    let doubles = operands.iter().map(Number::substitute).collect::<Result<Vec<_>>>()?;
    let (x, y) = (doubles[0], doubles[doubles.len() - 1]);
    let value = match op {
        Op::Round(_) | Op::Beside(..) | Op::Floor | Op::Truncate => x,
        Op::Neg => -x,
        Op::Add => x + y,
        Op::Sub => x - y,
        Op::Mul => x * y,
        Op::Div => x / y,
        // An odd whole exponent keeps the sign of an infinite base.
        Op::Pow => match &operands[1] {
            Number::Finite(exponent) if exponent.as_int().is_some_and(Int::is_odd) => x.powf(y.signum()),
            Number::Finite(_) | Number::Special(_) | Number::Faulty(_) => x.powf(y),
        },
        Op::Function(Function::Sqrt) => x.sqrt(),
        Op::Function(Function::Exp) => x.exp(),
        Op::Function(Function::Log) => x.ln(),
        Op::Function(Function::Atan) if x.is_infinite() => {
            return Ok(Number::Finite(Real::pi().try_div(&(2 * x.signum() as i64).into())?));
        }
        Op::Compare(Comparison::Less) => f64::from(x < y),
        Op::Compare(Comparison::LessEqual) => f64::from(x <= y),
        Op::Compare(Comparison::Equal) => f64::from(x == y),
        Op::Select => return Ok(operands[if x != 0.0 { 1 } else { 2 }].clone()),
        Op::Function(_)
        | Op::Bits(_)
        | Op::Fault(_)
        | Op::Guard(_)
        | Op::Builtin(_)
        | Op::Program(_)
        | Op::Variable
        | Op::Number(_)
        | Op::Constant(_) => f64::NAN,
    };
    // The finite results here are 0 and 1.
    Ok(if value.is_finite() { Number::Finite((value as i64).into()) } else { Number::Special(value) })
}

impl Program {
    /// The value of `root` at `n`, and of each operation that it took.
    pub(super) fn values(&self, root: Id, n: &Int, reading: Reading) -> Result<Vec<Option<Number>>> {
        let mut values: Vec<Option<Number>> = vec![None; self.nodes.len()];
        let mut waiting = vec![root];
        while let Some(&id) = waiting.last() {
            let node = &self[id];
            let wanted = match (&node.op, &node.operands[..]) {
                _ if node.constant.is_some() => &[][..],
                (Op::Select, [condition, then, otherwise]) => {
                    std::slice::from_ref(match &values[*condition] {
                        None | Some(Number::Faulty(_)) => condition,
                        Some(value) if value.is_true()? => then,
                        Some(_) => otherwise,
                    })
                }
                (_, operands) => operands,
            };
            if let Some(&operand) = wanted.iter().find(|&&operand| values[operand].is_none()) {
                waiting.push(operand);
                continue;
            }
            let mut operands: Vec<_> = wanted.iter().filter_map(|&operand| values[operand].clone()).collect();
            values[id] = match (&node.constant, &node.op) {
                (Some(constant), _) => Some(Number::Finite(constant.clone())),
                (None, Op::Variable) => Some(Number::Finite(n.into())),
                (None, Op::Select) => operands.pop(),
                (None, op) => Some(apply(op, &operands, reading)?),
            };
            waiting.pop();
        }
        Ok(values)
    }

    pub(super) fn value(&self, root: Id, n: &Int, reading: Reading) -> Result<Number> {
        Ok(self.values(root, n, reading)?.swap_remove(root).expect("the root is evaluated last"))
    }

    fn result(&self, root: Id, n: &Int, reading: Reading) -> Result<Computed> {
        let result = || {
            Ok(match self.value(root, n, reading)? {
                Number::Finite(value) if self.fractions_fail && reading == Reading::Float => {
                    value.to_integer()?.map_or(Computed::NotANumber, Computed::Finite)
                }
                Number::Faulty(fault) => fault,
                Number::Finite(value) => Computed::Finite(value.to_integer()?.ok_or_else(|| {
                    let side = if reading == Reading::Exact { "exact" } else { "computed" };
                    Error::domain(format!("the {side} value is not an integer")).with_hint(
                        "a formula gives an integer or a truth value: put floor(...) or round(...) around it",
                    )
                })?),
                Number::Special(value) => Computed::special(value),
            })
        };
        result().map_err(|error: Error| error.within(&format!("at n = {}", n.brief()), false))
    }

    pub(super) fn exact_at(&self, n: &Int) -> Result<Int> {
        match self.result(self.exact, n, Reading::Exact)? {
            Computed::Finite(exact) => Ok(exact),
            Computed::Infinity
            | Computed::NegativeInfinity
            | Computed::NotANumber
            | Computed::Undefined
            | Computed::Exception => {
                Err(Error::domain(format!("at n = {}: a cast in the exact formula overflows", n.brief())))
            }
        }
    }

    pub(super) fn computed_at(&self, n: &Int) -> Result<Computed> {
        self.result(self.computed, n, Reading::Float)
    }

    /// The failure at `n`, if there is one.
    pub(super) fn at(&self, n: &Int) -> Result<Option<Failure>> {
        let (exact, computed) = (self.exact_at(n)?, self.computed_at(n)?);
        Ok((!computed.is(&exact)).then(|| Failure { n: n.clone(), exact, computed }))
    }
}
