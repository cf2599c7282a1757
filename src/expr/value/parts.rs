//! What the values are made of, for a caller that turns them into its own types.

use super::{Algebraic, Value, View};
use crate::Result;
use crate::expr::Builtin;

/// The parts of a [`Value`] that is no number, vector or string. Coefficients run from the lowest power up.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Parts<'a> {
    /// The modulus is a positive integer or a polynomial.
    Residue { value: &'a Value, modulus: &'a Value },
    /// a + b·w, where w is `quadgen(discriminant)`. For −4 that is i.
    Complex { a: &'a Value, b: &'a Value, discriminant: i64 },
    /// A polynomial.
    Polynomial { variable: &'a str, coefficients: &'a [Value] },
    /// A power series from the exponent `valuation`, which is known up to its last coefficient.
    Series { variable: &'a str, valuation: i64, coefficients: &'a [Value] },
    /// A rational function, by the coefficients of two polynomials.
    Quotient { variable: &'a str, numerator: &'a [Value], denominator: &'a [Value] },
    /// Each key with its value, in the order of the keys.
    Map(Vec<Vec<Value>>),
    /// `oo` or `-oo`.
    Infinity { is_positive: bool },
}

impl Value {
    /// Its parts, if it is of one of those kinds.
    ///
    /// # Errors
    /// If it is a part of a result that zeckon does not compute.
    pub fn parts(&self) -> Result<Option<Parts<'_>>> {
        Ok(Some(match self.view()? {
            View::Algebraic(Algebraic::Residue([value, modulus])) => Parts::Residue { value, modulus },
            View::Algebraic(Algebraic::Complex(discriminant, [a, b])) => {
                Parts::Complex { a, b, discriminant: *discriminant }
            }
            View::Algebraic(Algebraic::Polynomial(own)) => {
                Parts::Polynomial { variable: &own.variable.name, coefficients: &own.coefficients }
            }
            View::Algebraic(Algebraic::Series(own)) => Parts::Series {
                variable: &own.variable.name,
                valuation: own.valuation,
                coefficients: &own.coefficients,
            },
            View::Algebraic(Algebraic::Quotient([numerator, denominator])) => Parts::Quotient {
                variable: &numerator.variable.name,
                numerator: &numerator.coefficients,
                denominator: &denominator.coefficients,
            },
            View::Map(_) => {
                Parts::Map(Builtin::Mat.apply(std::slice::from_ref(self))?.rows().unwrap_or_default())
            }
            View::Infinity(is_positive) => Parts::Infinity { is_positive },
            View::Algebraic(Algebraic::Unknown(_) | Algebraic::Term(..))
            | View::Number
            | View::Vector(_)
            | View::Text(_)
            | View::Expansion(_)
            | View::Function => return Ok(None),
        }))
    }
}
