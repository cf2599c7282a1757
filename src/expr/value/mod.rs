//! The values of programs. Each kind has a file, and [`View`] is what a match on the kinds takes.

mod algebraic;
mod expansion;
mod function;
mod key;
mod map;
mod number;
mod order;
mod parts;
mod terms;
mod text;
mod vector;

use triomphe::Arc;

use algebraic::Measured;
pub(super) use algebraic::{Algebraic, Polynomial, Series, Symbol};
pub(super) use expansion::Expansion;
pub(crate) use function::Closure;
pub(super) use key::Key;
pub(super) use map::Map;
use number::Number;
pub use parts::Parts;
pub(in crate::expr) use terms::power_text;
pub(super) use vector::{Elements, Shape, position};

use crate::{Error, Result, context};

/// The value of a [`Program`](super::Program): an exact number, a vector, a matrix, a string, a residue, a
/// polynomial, a power series or a map.
///
/// `Display` spells it as PARI/GP does. A number that is not rational is cut after 30 places, and followed by `...`.
#[derive(Debug)]
pub struct Value(pub(super) Repr);

impl Clone for Value {
    /// Most values are words, which need no jump by their kind.
    #[inline(always)]
    fn clone(&self) -> Self {
        self.word().map_or_else(|| Self(self.0.clone()), Self::from)
    }
}

/// Each case holds one whole word or nothing, so that the compiler moves a value in two registers.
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
    Algebraic(Arc<Measured>),
    Map(Arc<Map>),
    /// `oo` or `-oo`, by its sign.
    Infinity(i64),
    /// A part of a result that is not computed. Any use of it is an error with this message.
    Lacking(&'static &'static str),
}

/// A value by its kind.
#[derive(Clone, Copy)]
pub(super) enum View<'a> {
    Number,
    Vector(&'a Elements),
    Text(&'a str),
    Expansion(&'a Expansion),
    Function,
    Algebraic(&'a Algebraic),
    Map(&'a Map),
    Infinity(bool),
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

    /// A vector or a column of words.
    #[inline]
    pub(super) fn of_words(shape: Shape, words: impl ExactSizeIterator<Item = i64>) -> Result<Self> {
        let bytes = words.len() as u64 * Self::BYTES;
        if bytes >= 1 << 12 {
            context::check_memory(bytes, "a vector")?;
        }
        Ok(Elements { values: words.map(Self::from).collect(), shape, may_be_floor: false, bytes, depth: 0 }
            .into())
    }

    pub(super) fn try_vector(values: impl IntoIterator<Item = Result<Self>>) -> Result<Self> {
        Elements::of(Shape::Vector, values).map(Self::from)
    }

    pub(super) fn infinity(is_positive: bool) -> Self {
        Self(Repr::Infinity(if is_positive { 1 } else { -1 }))
    }

    pub(super) fn lacking(message: &'static &'static str) -> Self {
        Self(Repr::Lacking(message))
    }

    #[inline]
    pub(super) fn view(&self) -> Result<View<'_>> {
        Ok(match &self.0 {
            Repr::Word(_) | Repr::Number(_) => View::Number,
            Repr::Vector(elements) => View::Vector(elements),
            Repr::Text(text) => View::Text(text),
            Repr::Expansion(expansion) => View::Expansion(expansion),
            Repr::Function(_) => View::Function,
            Repr::Algebraic(measured) => View::Algebraic(&measured.algebraic),
            Repr::Map(map) => View::Map(map),
            Repr::Infinity(sign) => View::Infinity(*sign > 0),
            Repr::Lacking(message) => return Err(Error::domain(**message)),
            Repr::Unset => return Err(unset()),
            Repr::Omitted => return Err(Error::syntax("an argument is left out")),
        })
    }

    #[inline(always)]
    pub(crate) fn word(&self) -> Option<i64> {
        if let Repr::Word(word) = self.0 { Some(word) } else { None }
    }

    /// Becomes a word. One that is a word already has nothing to drop.
    #[inline(always)]
    pub(super) fn set_word(&mut self, word: i64) {
        #[cold]
        #[inline(never)]
        fn replace(value: &mut Value, word: i64) {
            *value = word.into();
        }
        if let Repr::Word(old) = &mut self.0 { *old = word } else { replace(self, word) }
    }

    #[inline]
    pub(crate) fn is_set(&self) -> bool {
        !matches!(self.0, Repr::Unset)
    }

    pub(crate) fn is_omitted(&self) -> bool {
        matches!(self.0, Repr::Omitted)
    }

    /// The elements, if this is a vector or a list, or the columns of a matrix.
    #[inline]
    pub fn as_slice(&self) -> Option<&[Self]> {
        if let Repr::Vector(elements) = &self.0 { Some(&elements.values) } else { None }
    }

    /// Whether both are one word, or one value in memory. No program can then tell them apart.
    #[inline]
    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Repr::Word(x), Repr::Word(y)) => x == y,
            (Repr::Number(x), Repr::Number(y)) => Arc::ptr_eq(x, y),
            (Repr::Vector(x), Repr::Vector(y)) => Arc::ptr_eq(x, y),
            (Repr::Function(x), Repr::Function(y)) => Arc::ptr_eq(x, y),
            (Repr::Algebraic(x), Repr::Algebraic(y)) => Arc::ptr_eq(x, y),
            (Repr::Map(x), Repr::Map(y)) => Arc::ptr_eq(x, y),
            _ => !self.is_set() && !other.is_set(),
        }
    }

    /// The rows, if this is a matrix.
    pub fn rows(&self) -> Option<Vec<Vec<Self>>> {
        let columns = self.as_slice().filter(|_| self.shape() == Shape::Matrix)?;
        let row = |row| columns.iter().filter_map(|column| column.as_slice()?.get(row).cloned()).collect();
        Some((0..columns.first().and_then(Self::as_slice).map_or(0, <[_]>::len)).map(row).collect())
    }

    /// The characters, if this is a string.
    pub fn as_text(&self) -> Option<&str> {
        if let Repr::Text(text) = &self.0 { Some(text) } else { None }
    }

    #[inline]
    pub(super) fn shape(&self) -> Shape {
        if let Repr::Vector(elements) = &self.0 { elements.shape } else { Shape::Vector }
    }

    pub(crate) fn elements(&self) -> Result<&[Self]> {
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
    #[inline]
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
            Ok(View::Vector(elements)) if elements.shape == Shape::Matrix => "a matrix".to_owned(),
            Ok(View::Vector(elements)) if elements.shape == Shape::Column => "a column".to_owned(),
            Ok(View::Vector(_)) => "a vector".to_owned(),
            Ok(View::Algebraic(algebraic)) => algebraic.title(),
            Ok(View::Map(_)) => "a map".to_owned(),
            Ok(View::Infinity(_)) => "an infinity".to_owned(),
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
                Repr::Word(_) | Repr::Unset | Repr::Omitted | Repr::Infinity(_) | Repr::Lacking(_) => 0,
                Repr::Algebraic(measured) => BOXED + measured.bytes,
                Repr::Map(map) => BOXED + map.bytes,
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
            Repr::Word(_) | Repr::Unset | Repr::Omitted | Repr::Infinity(_) | Repr::Lacking(_) => 1,
            Repr::Algebraic(measured) => Arc::strong_count(measured),
            Repr::Map(map) => Arc::strong_count(map),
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
            Repr::Algebraic(measured) => measured.depth + 1,
            Repr::Map(map) => map.depth + 1,
            Repr::Infinity(_)
            | Repr::Lacking(_)
            | Repr::Word(_)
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
            Repr::Algebraic(_)
            | Repr::Map(_)
            | Repr::Infinity(_)
            | Repr::Lacking(_)
            | Repr::Vector(_)
            | Repr::Text(_)
            | Repr::Expansion(_)
            | Repr::Function(_)
            | Repr::Omitted => Ok(()),
            Repr::Unset => Err(unset()),
        }
    }
}

/// The hint for `[x]` where a number is wanted.
const NO_FLOOR: &str =
    "in a program with a vector, a loop or an assignment, [x] is a vector; write floor(x) for a floor";

pub(super) fn unset() -> Error {
    Error::domain("a variable is used before it has a value").with_hint(
        "assign to it first; the variable of a polynomial is x, y, or a name after a quote, as in 't",
    )
}

impl From<Elements> for Value {
    #[inline]
    fn from(elements: Elements) -> Self {
        Self(Repr::Vector(Arc::new(elements)))
    }
}
