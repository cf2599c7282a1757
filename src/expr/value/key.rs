//! Values as keys of a hash table.

use super::{Repr, Shape, Value};
use crate::Int;
use crate::expr::tree::FunctionId;

/// A longer vector or string has no key, since each lookup would read all of it.
const MOST_BYTES: u64 = 1 << 12;

/// Values with equal keys cannot be told apart by any program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::expr) enum Key {
    Omitted,
    /// A number, and whether it is a float.
    Int(Int, bool),
    Surd([Int; 4], bool),
    Text(String),
    Vector(Shape, Vec<Key>),
    Function(FunctionId, Vec<Key>),
}

impl Key {
    pub fn of(value: &Value) -> Option<Self> {
        Some(match &value.0 {
            Repr::Word(_) | Repr::Number(_) => match value.as_int() {
                Some(n) => Self::Int(n, value.is_float()),
                None => Self::Surd(value.real().ok()?.surd()?.parts().map(Int::clone), value.is_float()),
            },
            Repr::Omitted => Self::Omitted,
            Repr::Unset | Repr::Expansion(_) => return None,
            Repr::Vector(_) | Repr::Text(_) | Repr::Function(_) if value.bytes() > MOST_BYTES => return None,
            Repr::Vector(elements) => Self::Vector(elements.shape, Self::of_all(elements.values())?),
            Repr::Text(text) => Self::Text(text.to_string()),
            Repr::Function(closure) => Self::Function(closure.function, Self::of_all(closure.captures())?),
        })
    }

    pub fn of_all(values: &[Value]) -> Option<Vec<Self>> {
        values.iter().map(Self::of).collect()
    }
}
