//! The values of programs. Each kind has a file, and [`View`] is what a match on the kinds takes.

mod expansion;
mod function;
mod key;
mod number;
mod order;
mod text;
mod vector;

use std::sync::Arc;

pub(super) use expansion::Expansion;
pub(crate) use function::Closure;
pub(super) use key::Key;
use number::Number;
pub(super) use vector::{Elements, Shape, position};

use crate::{Error, Result, context};

/// The value of a [`Program`](super::Program): an exact number, a vector or a string.
///
/// `Display` spells it as PARI/GP does. A number that is not rational is cut after 30 places, and followed by `...`.
#[derive(Clone, Debug)]
pub struct Value(pub(super) Repr);

#[derive(Clone, Debug)]
pub(super) enum Repr {
    Word(i64),
    /// The value of a global variable before its first assignment.
    Unset,
    /// An argument that is left out.
    Omitted,
    /// Never an integer that fits a word, unless that is still to be proved or it is a float.
    Number(Arc<Number>),
    Vector(Arc<Elements>),
    Text(Arc<String>),
    Expansion(Arc<Expansion>),
    Function(Arc<Closure>),
}

/// A value by its kind.
#[derive(Clone, Copy)]
pub(super) enum View<'a> {
    Number,
    Vector(&'a Elements),
    Text(&'a str),
    Expansion(&'a Expansion),
    Function,
}

impl Value {
    pub(super) const ZERO: Self = Self(Repr::Word(0));
    pub(super) const UNSET: Self = Self(Repr::Unset);
    pub(super) const OMITTED: Self = Self(Repr::Omitted);
    /// The memory that a value takes in a vector, apart from what it points to.
    pub(super) const BYTES: u64 = size_of::<Self>() as u64;

    /// A vector of `values`.
    ///
    /// # Errors
    /// If it is past the limit on memory, or nested too deeply.
    pub fn vector(values: impl IntoIterator<Item = Self>) -> Result<Self> {
        Self::try_vector(values.into_iter().map(Ok))
    }

    pub(super) fn try_vector(values: impl IntoIterator<Item = Result<Self>>) -> Result<Self> {
        Elements::of(Shape::Vector, values).map(Self::from)
    }

    #[inline]
    pub(super) fn view(&self) -> Result<View<'_>> {
        Ok(match &self.0 {
            Repr::Word(_) | Repr::Number(_) => View::Number,
            Repr::Vector(elements) => View::Vector(elements),
            Repr::Text(text) => View::Text(text),
            Repr::Expansion(expansion) => View::Expansion(expansion),
            Repr::Function(_) => View::Function,
            Repr::Unset => return Err(unset()),
            Repr::Omitted => return Err(Error::syntax("an argument is left out")),
        })
    }

    #[inline(always)]
    pub(crate) fn word(&self) -> Option<i64> {
        if let Repr::Word(word) = self.0 { Some(word) } else { None }
    }

    pub(crate) fn is_set(&self) -> bool {
        !matches!(self.0, Repr::Unset)
    }

    pub(crate) fn is_omitted(&self) -> bool {
        matches!(self.0, Repr::Omitted)
    }

    /// The elements, if this is a vector or a list.
    pub fn as_slice(&self) -> Option<&[Self]> {
        if let Repr::Vector(elements) = &self.0 { Some(&elements.values) } else { None }
    }

    /// The characters, if this is a string.
    pub fn as_text(&self) -> Option<&str> {
        if let Repr::Text(text) = &self.0 { Some(text) } else { None }
    }

    pub(super) fn shape(&self) -> Shape {
        if let Repr::Vector(elements) = &self.0 { elements.shape } else { Shape::Vector }
    }

    pub(super) fn elements(&self) -> Result<&[Self]> {
        self.as_slice().ok_or_else(|| self.expected("a vector"))
    }

    /// The elements, of which at least the first `count` are there if the vector has that many.
    pub(super) fn with_elements<T>(
        &self,
        count: &Self,
        read: impl FnOnce(&[Self]) -> Result<T>,
    ) -> Result<T> {
        if let Repr::Expansion(expansion) = &self.0 {
            return read(expansion.terms(count.size("a position")?)?.elements()?);
        }
        read(self.elements()?)
    }

    /// The elements, to be changed. They are copied first if another value shares them.
    pub(super) fn elements_mut(&mut self) -> Result<&mut Elements> {
        match self {
            Self(Repr::Vector(elements)) => Ok(Arc::make_mut(elements)),
            other => Err(other.expected("a vector")),
        }
    }

    /// The error for a value that is not what is `wanted`.
    pub(super) fn expected(&self, wanted: &str) -> Error {
        let found = match self.view() {
            Ok(View::Number) => self.real().map(|real| real.brief()).unwrap_or_default(),
            Ok(View::Vector(elements)) if elements.bracketed().is_some() => {
                return Error::domain(format!("expected {wanted}, but found a vector")).with_hint(NO_FLOOR);
            }
            Ok(View::Vector(elements)) if elements.shape == Shape::List => "a list".to_owned(),
            Ok(View::Vector(_)) => "a vector".to_owned(),
            Ok(View::Text(_)) => "a string".to_owned(),
            Ok(View::Function) => "a function".to_owned(),
            Ok(View::Expansion(_)) => return Expansion::has_no_end(),
            Err(error) => return error,
        };
        Error::domain(format!("expected {wanted}, but found {found}"))
    }

    /// About how much memory the value takes, with all that it points to.
    pub(super) fn bytes(&self) -> u64 {
        /// An allocation with its counts and the header of its contents.
        const BOXED: u64 = 96;
        Self::BYTES
            + match &self.0 {
                Repr::Word(_) | Repr::Unset | Repr::Omitted => 0,
                Repr::Number(number) => BOXED + number.bytes(),
                Repr::Vector(elements) => BOXED + elements.bytes,
                Repr::Text(text) => BOXED + text.len() as u64,
                Repr::Expansion(_) => BOXED,
                Repr::Function(closure) => BOXED + closure.captures.bytes,
            }
    }

    /// This value's part of [`Self::bytes`], among all values that point to the same memory.
    pub(super) fn share_of_bytes(&self) -> u64 {
        let owners = match &self.0 {
            Repr::Word(_) | Repr::Unset | Repr::Omitted => 1,
            Repr::Number(number) => Arc::strong_count(number),
            Repr::Vector(elements) => Arc::strong_count(elements),
            Repr::Text(text) => Arc::strong_count(text),
            Repr::Expansion(expansion) => Arc::strong_count(expansion),
            Repr::Function(closure) => Arc::strong_count(closure),
        };
        (self.bytes() / owners as u64).max(Self::BYTES)
    }

    fn depth(&self) -> u32 {
        match &self.0 {
            Repr::Vector(elements) => elements.depth + 1,
            Repr::Function(closure) => closure.captures.depth + 1,
            Repr::Word(_)
            | Repr::Unset
            | Repr::Omitted
            | Repr::Number(_)
            | Repr::Text(_)
            | Repr::Expansion(_) => 0,
        }
    }

    /// Checks a number against the limit on digits. The numbers in a vector were checked when they were made.
    pub(super) fn check(&self) -> Result<()> {
        match &self.0 {
            Repr::Word(_) if context::max_digits().holds_words() => Ok(()),
            Repr::Word(word) => context::max_digits().check(&(*word).into()),
            Repr::Number(number) => number.real.check(),
            Repr::Vector(_) | Repr::Text(_) | Repr::Expansion(_) | Repr::Function(_) | Repr::Omitted => {
                Ok(())
            }
            Repr::Unset => Err(unset()),
        }
    }
}

/// The hint for `[x]` where a number is wanted.
const NO_FLOOR: &str =
    "in a program with a vector, a loop or an assignment, [x] is a vector; write floor(x) for a floor";

pub(super) fn unset() -> Error {
    Error::domain("a variable is used before it has a value")
        .with_hint("zeckon has no polynomials; assign to it first")
}

impl From<Elements> for Value {
    fn from(elements: Elements) -> Self {
        Self(Repr::Vector(Arc::new(elements)))
    }
}
