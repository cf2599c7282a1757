//! Functions as values.

use triomphe::Arc;

use super::{Elements, Repr, Shape, Value};
use crate::expr::tree::FunctionId;
use crate::{Error, Result};

/// A function of a tree, with its own copies of the local variables around it that it uses.
#[derive(Clone, Debug)]
pub(crate) struct Closure {
    pub function: FunctionId,
    pub(super) captures: Elements,
}

impl Closure {
    pub fn captures(&self) -> &[Value] {
        self.captures.values()
    }
}

impl From<FunctionId> for Closure {
    fn from(function: FunctionId) -> Self {
        Self { function, captures: Elements::default() }
    }
}

impl Value {
    /// A function that copies no variables.
    pub(in crate::expr) fn function(function: FunctionId) -> Self {
        Self(Repr::Function(Arc::new(function.into())))
    }

    pub(in crate::expr) fn closure(function: FunctionId, captures: &[Self]) -> Result<Self> {
        let captures = Elements::of(Shape::Vector, captures.iter().cloned().map(Ok))?;
        Ok(Self(Repr::Function(Arc::new(Closure { function, captures }))))
    }

    pub(crate) fn as_function(&self) -> Option<&Closure> {
        if let Repr::Function(closure) = &self.0 { Some(closure) } else { None }
    }

    /// The function, for a call.
    pub(crate) fn callee(&self) -> Result<&Closure> {
        self.as_function().ok_or_else(|| match self.is_set() {
            true if self.is_number() => self.expected("a function").with_hint("write * for a product"),
            true => self.expected("a function"),
            false => Error::syntax("a function is called before it is defined"),
        })
    }

    /// Whether this is a function, or has one among its elements at any depth.
    pub(in crate::expr) fn has_function(&self) -> bool {
        self.as_function().is_some()
            || self.as_slice().is_some_and(|values| values.iter().any(Self::has_function))
            || matches!(&self.0, Repr::Map(map) if map.entries().flatten().any(Self::has_function))
    }
}
