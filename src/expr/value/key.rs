//! Values as keys of a hash table.

use super::{Algebraic, Repr, Shape, Symbol, Value};
use crate::Int;
use crate::expr::tree::FunctionId;

/// A longer vector or string has no key, since each lookup would read all of it.
const MOST_BYTES: u64 = 1 << 12;

/// Values with equal keys cannot be told apart by any program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::expr) enum Key {
    Omitted,
    Infinity(bool),
    /// A number, and whether it is a float.
    Int(Int, bool),
    /// The same, with the discriminant that it is made from.
    Surd(Box<[Int; 4]>, bool, i32),
    Text(String),
    Vector(Shape, Vec<Key>),
    Function(FunctionId, Vec<Key>),
    /// Its kind, its variable, the number that tells those with equal parts apart, and the parts.
    Algebraic(Box<(std::mem::Discriminant<Algebraic>, Option<Symbol>, i64)>, Vec<Key>),
}

impl Key {
    pub fn of(value: &Value) -> Option<Self> {
        (value.is_number() || value.bytes() <= MOST_BYTES).then(|| Self::of_any_size(value))?
    }

    pub fn of_any_size(value: &Value) -> Option<Self> {
        let all = |values: &[Value]| values.iter().map(Self::of_any_size).collect::<Option<_>>();
        Some(match &value.0 {
            Repr::Word(_) | Repr::Number(_) => match value.as_int() {
                Some(n) => Self::Int(n, value.is_float()),
                None => Self::Surd(
                    value.real().ok()?.surd()?.parts().map(Int::clone).into(),
                    value.is_float(),
                    value.discriminant(),
                ),
            },
            Repr::Omitted => Self::Omitted,
            Repr::Infinity(sign) => Self::Infinity(*sign > 0),
            Repr::Unset | Repr::Expansion(_) | Repr::Map(_) | Repr::Lacking(_) => return None,
            Repr::Vector(elements) => Self::Vector(elements.shape, all(elements.values())?),
            Repr::Text(text) => Self::Text(text.to_string()),
            Repr::Function(closure) => Self::Function(closure.function, all(closure.captures())?),
            Repr::Algebraic(measured) => {
                let number = match &measured.algebraic {
                    Algebraic::Residue(_) | Algebraic::Polynomial(_) => 0,
                    Algebraic::Complex(discriminant, _) => *discriminant,
                    Algebraic::Series(series) => series.valuation,
                    Algebraic::Quotient([numerator, _]) => numerator.coefficients.len() as i64,
                    Algebraic::Unknown(_) | Algebraic::Term(..) => return None,
                };
                let head = (std::mem::discriminant(&measured.algebraic), value.variable().cloned(), number);
                Self::Algebraic(
                    head.into(),
                    measured.algebraic.parts().map(Self::of_any_size).collect::<Option<_>>()?,
                )
            }
        })
    }
}
