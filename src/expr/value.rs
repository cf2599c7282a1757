//! The values of programs: numbers, vectors, lists and strings.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use super::expansion::Expansion;
use super::tree::Literal;
use crate::limits::MaxDigits;
use crate::real::Real;
use crate::{Error, Int, Result, context};

/// How deep vectors may lie inside each other. Printing, comparing and dropping them recurse.
const MAX_DEPTH: u32 = 200;
/// The decimal places that are shown of a number that is not rational.
const SHOWN_PLACES: u64 = 30;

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
    /// Never an integer that fits a word, unless that is still to be proved.
    Real(Arc<Real>),
    Vector(Arc<Elements>),
    Text(Arc<String>),
    Expansion(Arc<Expansion>),
}

/// The elements of a vector or a list.
#[derive(Clone, Debug, Default)]
pub(super) struct Elements {
    values: Vec<Value>,
    pub is_list: bool,
    /// The sum of the values' [`Value::bytes`].
    bytes: u64,
    /// At least the depth of the deepest vector inside.
    depth: u32,
}

impl Value {
    pub(super) const ZERO: Self = Self(Repr::Word(0));
    pub(super) const UNSET: Self = Self(Repr::Unset);
    /// The memory that a value takes in a vector, apart from what it points to.
    pub(super) const BYTES: u64 = size_of::<Self>() as u64;

    /// The value of `literal`, within the current limit on digits.
    pub(crate) fn literal(literal: &Literal) -> Result<Self> {
        if literal.exponent.is_zero() {
            return context::max_digits().check(&literal.mantissa).map(|()| literal.mantissa.clone().into());
        }
        let value = Real::scientific(&literal.mantissa, &literal.exponent)?;
        value.check().map(|()| value.into())
    }

    pub(super) fn text(text: String) -> Self {
        Self(Repr::Text(Arc::new(text)))
    }

    /// A vector of `values`.
    ///
    /// # Errors
    /// If it is past the limit on memory, or nested too deeply.
    pub fn vector(values: impl IntoIterator<Item = Self>) -> Result<Self> {
        Self::try_vector(values.into_iter().map(Ok))
    }

    pub(super) fn try_vector(values: impl IntoIterator<Item = Result<Self>>) -> Result<Self> {
        let (values, mut elements) = (values.into_iter(), Elements::default());
        elements.reserve(values.size_hint().0 as u64)?;
        for value in values {
            elements.push(value?)?;
        }
        Ok(elements.into())
    }

    #[inline(always)]
    pub(crate) fn word(&self) -> Option<i64> {
        if let Repr::Word(word) = self.0 { Some(word) } else { None }
    }

    pub(crate) fn is_set(&self) -> bool {
        !matches!(self.0, Repr::Unset)
    }

    pub(super) fn is_list(&self) -> bool {
        matches!(&self.0, Repr::Vector(elements) if elements.is_list)
    }

    /// The elements, if this is a vector or a list.
    pub fn as_slice(&self) -> Option<&[Self]> {
        if let Repr::Vector(elements) = &self.0 { Some(&elements.values) } else { None }
    }

    /// The characters, if this is a string.
    pub fn as_text(&self) -> Option<&str> {
        if let Repr::Text(text) = &self.0 { Some(text) } else { None }
    }

    /// The number.
    ///
    /// # Errors
    /// If this is a vector or a string.
    pub fn to_real(&self) -> Result<Real> {
        self.real().map(Cow::into_owned)
    }

    /// The integer.
    ///
    /// # Errors
    /// If this is not an integer, or if that cannot be decided.
    pub fn to_int(&self) -> Result<Int> {
        self.int().map(Cow::into_owned)
    }

    /// As [`Self::to_real`], without the copy of a long number.
    ///
    /// # Errors
    /// As [`Self::to_real`].
    pub fn into_real(self) -> Result<Real> {
        if let Repr::Real(real) = self.0 { Ok(Arc::unwrap_or_clone(real)) } else { self.to_real() }
    }

    /// The same value, held as an integer, if it is one.
    pub(crate) fn whole(self) -> Result<Self> {
        if self.word().is_some() { Ok(self) } else { self.into_real()?.into_int().map(Self::from) }
    }

    /// Whether this counts as true: any number but 0, any string, and a vector with a true element.
    ///
    /// # Errors
    /// If it cannot be decided whether a number is 0.
    pub fn is_true(&self) -> Result<bool> {
        match &self.0 {
            Repr::Word(word) => Ok(*word != 0),
            Repr::Real(real) => Ok(real.sign()?.is_ne()),
            Repr::Vector(elements) => {
                elements.values.iter().try_fold(false, |any, value| Ok(any || value.is_true()?))
            }
            Repr::Text(_) | Repr::Expansion(_) => Ok(true),
            Repr::Unset => Err(self.expected("a value")),
        }
    }

    pub(super) fn real(&self) -> Result<Cow<'_, Real>> {
        match &self.0 {
            Repr::Word(word) => Ok(Cow::Owned(Int::from(*word).into())),
            Repr::Real(real) => Ok(Cow::Borrowed(real)),
            Repr::Unset | Repr::Vector(_) | Repr::Text(_) | Repr::Expansion(_) => {
                Err(self.expected("a number"))
            }
        }
    }

    pub(super) fn int(&self) -> Result<Cow<'_, Int>> {
        match &self.0 {
            Repr::Real(real) if real.as_int().is_some() => {
                Ok(Cow::Borrowed(real.as_int().expect("it is an integer")))
            }
            _ => self.to_real()?.into_int().map(Cow::Owned),
        }
    }

    /// The value as a position or a count. One that no vector could have becomes `usize::MAX`.
    pub(super) fn size(&self, name: &str) -> Result<usize> {
        let size = self.int()?;
        size.require_non_negative(name).map(|()| usize::try_from(&*size).unwrap_or(usize::MAX))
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
        match &self.0 {
            Repr::Expansion(expansion) => read(expansion.terms(count.size("a position")?)?.elements()?),
            _ => read(self.elements()?),
        }
    }

    /// The elements, to be changed. They are copied first if another value shares them.
    pub(super) fn elements_mut(&mut self) -> Result<&mut Elements> {
        match self {
            Self(Repr::Vector(elements)) => Ok(Arc::make_mut(elements)),
            other => Err(other.expected("a vector")),
        }
    }

    fn expected(&self, wanted: &str) -> Error {
        let found = match &self.0 {
            Repr::Word(word) => word.to_string(),
            Repr::Real(real) => real.brief(),
            Repr::Vector(_) => "a vector".to_owned(),
            Repr::Text(_) => "a string".to_owned(),
            Repr::Expansion(_) => return Expansion::has_no_end(),
            Repr::Unset => return unset(),
        };
        let error = Error::domain(format!("expected {wanted}, but found {found}"));
        match self.as_slice() {
            Some([_]) => {
                error.with_hint("in a program that has other vectors, [x] is one too, and not floor(x)")
            }
            _ => error,
        }
    }

    /// About how much memory the value takes, with all that it points to.
    pub(super) fn bytes(&self) -> u64 {
        /// An allocation with its counts and the header of its contents.
        const BOXED: u64 = 96;
        /// The parts of a short surd, or a node of a lazy number.
        const IRRATIONAL: u64 = 300;
        Self::BYTES
            + match &self.0 {
                Repr::Word(_) | Repr::Unset => 0,
                Repr::Real(real) => {
                    let of_int = |n: &Int| (n.log10().max(0.0) * 0.45) as u64;
                    BOXED
                        + match real.as_int() {
                            Some(n) => of_int(n),
                            None => {
                                IRRATIONAL
                                    + real.surd().map_or(0, |surd| surd.parts().into_iter().map(of_int).sum())
                            }
                        }
                }
                Repr::Vector(elements) => BOXED + elements.bytes,
                Repr::Text(text) => BOXED + text.len() as u64,
                Repr::Expansion(_) => BOXED,
            }
    }

    /// This value's part of [`Self::bytes`], among all values that point to the same memory.
    pub(super) fn share_of_bytes(&self) -> u64 {
        let owners = match &self.0 {
            Repr::Word(_) | Repr::Unset => 1,
            Repr::Real(real) => Arc::strong_count(real),
            Repr::Vector(elements) => Arc::strong_count(elements),
            Repr::Text(text) => Arc::strong_count(text),
            Repr::Expansion(expansion) => Arc::strong_count(expansion),
        };
        (self.bytes() / owners as u64).max(Self::BYTES)
    }

    fn depth(&self) -> u32 {
        if let Repr::Vector(elements) = &self.0 { elements.depth + 1 } else { 0 }
    }

    /// Checks a number against the limit on digits. The numbers in a vector were checked when they were made.
    pub(super) fn check(&self) -> Result<()> {
        match &self.0 {
            Repr::Word(_) if context::max_digits().holds_words() => Ok(()),
            Repr::Word(word) => context::max_digits().check(&(*word).into()),
            Repr::Real(real) => real.check(),
            Repr::Vector(_) | Repr::Text(_) | Repr::Expansion(_) => Ok(()),
            Repr::Unset => Err(unset()),
        }
    }

    /// Orders two numbers or two strings.
    pub(super) fn compare(&self, other: &Self) -> Result<Ordering> {
        match (&self.0, &other.0) {
            (Repr::Word(x), Repr::Word(y)) => Ok(x.cmp(y)),
            (Repr::Text(x), Repr::Text(y)) => Ok(x.cmp(y)),
            _ => self.real()?.compare(&*other.real()?),
        }
    }

    /// Orders any two values, for sorting: numbers, then vectors by their elements, then strings.
    pub(super) fn order(&self, other: &Self) -> Result<Ordering> {
        let rank = |value: &Self| (value.as_text().is_some(), value.as_slice().is_some());
        match (self.as_slice(), other.as_slice()) {
            (Some(left), Some(right)) => {
                let mut orders = left.iter().zip(right).map(|(x, y)| x.order(y));
                orders
                    .find(|order| !matches!(order, Ok(Ordering::Equal)))
                    .unwrap_or(Ok(left.len().cmp(&right.len())))
            }
            _ if rank(self) == rank(other) => self.compare(other),
            _ => Ok(rank(self).cmp(&rank(other))),
        }
    }

    /// Appends the text that `print` writes. A string is quoted only inside a vector.
    pub(super) fn spell(&self, quoted: bool, text: &mut String) -> Result<()> {
        use fmt::Write;
        let outcome = match &self.0 {
            Repr::Word(word) => text.write_str(itoa::Buffer::new().format(*word)),
            Repr::Real(real) if real.is_ratio() => write!(text, "{real}"),
            Repr::Real(real) => match real.to_rational()? {
                Some(rational) => write!(text, "{rational}"),
                None => {
                    // The dots stand for digits to come, so zeros before them have a sign.
                    let decimals =
                        context::with_max_digits(MaxDigits::CEILING, || real.decimals(SHOWN_PLACES))?;
                    let sign = if decimals.scaled().is_zero() && real.sign()?.is_lt() { "-" } else { "" };
                    write!(text, "{sign}{decimals}...")
                }
            },
            Repr::Vector(elements) => {
                text.push_str(if elements.is_list { "List([" } else { "[" });
                for (position, value) in elements.values.iter().enumerate() {
                    text.push_str(if position == 0 { "" } else { ", " });
                    value.spell(true, text)?;
                }
                text.write_str(if elements.is_list { "])" } else { "]" })
            }
            Repr::Text(string) if quoted => write!(text, "{string:?}"),
            Repr::Text(string) => text.write_str(string),
            Repr::Expansion(_) => return Err(Expansion::has_no_end()),
            Repr::Unset => return Err(unset()),
        };
        outcome.expect("writing to memory cannot fail");
        Ok(())
    }

    /// The text of `Display`, or the reason why a number in it has no certain digits.
    ///
    /// # Errors
    /// If a number is too close to a decimal fraction to be told from it.
    pub fn try_to_string(&self) -> Result<String> {
        let mut text = String::new();
        self.spell(true, &mut text).map(|()| text)
    }
}

pub(super) fn unset() -> Error {
    Error::domain("a variable is used before it has a value")
        .with_hint("zeckon has no polynomials; assign to it first")
}

impl Elements {
    /// Makes room for `count` more elements, unless they cannot fit the limit on memory.
    pub fn reserve(&mut self, count: u64) -> Result<()> {
        if count > 1000 {
            context::check_memory(self.bytes.saturating_add(count.saturating_mul(Value::BYTES)), "a vector")?;
        }
        let reserved = self.values.try_reserve_exact(usize::try_from(count).unwrap_or(usize::MAX));
        reserved.map_err(|_| Error::limit("there is not enough memory for a vector"))
    }

    pub fn push(&mut self, value: Value) -> Result<()> {
        self.account_for(&value)?;
        self.values.push(value);
        Ok(())
    }

    /// Replaces the element at `path`, which leads through vectors by positions from 1.
    pub fn set(&mut self, path: &[Value], value: Value) -> Result<()> {
        let position = position(&path[0], self.values.len())?;
        if let ([_], Repr::Word(old), Repr::Word(new)) = (path, &mut self.values[position].0, &value.0) {
            *old = *new;
            return Ok(());
        }
        let mut element = std::mem::replace(&mut self.values[position], Value::ZERO);
        self.bytes -= element.bytes();
        let outcome = match path.len() {
            1 => {
                element = value;
                Ok(())
            }
            _ => element.elements_mut().and_then(|inner| inner.set(&path[1..], value)),
        };
        let outcome = outcome.and(self.account_for(&element));
        self.values[position] = element;
        outcome
    }

    fn account_for(&mut self, value: &Value) -> Result<()> {
        /// The limit is looked up each time that this many more bytes are held, as a power of two.
        const STEP: u32 = 12;
        let before = self.bytes;
        (self.bytes, self.depth) = (before.saturating_add(value.bytes()), self.depth.max(value.depth()));
        if self.depth >= MAX_DEPTH {
            return Err(Error::limit(format!("vectors can be nested at most {MAX_DEPTH} deep")));
        }
        if before >> STEP == self.bytes >> STEP {
            return value.is_set().then_some(()).ok_or_else(unset);
        }
        context::check()?;
        context::check_memory(self.bytes, "a vector")
    }
}

/// The position from 0 of element `index`, counted from 1, among `length` elements.
pub(super) fn position(index: &Value, length: usize) -> Result<usize> {
    if let Some(position) = index.word().and_then(|word| usize::try_from(word.checked_sub(1)?).ok())
        && position < length
    {
        return Ok(position);
    }
    let index = index.int()?;
    usize::try_from(&(&*index - 1)).ok().filter(|&position| position < length).ok_or_else(|| {
        let error =
            Error::domain(format!("there is no element {} in a vector of length {length}", index.brief()));
        if index.is_zero() { error.with_hint("elements are counted from 1") } else { error }
    })
}

impl From<i64> for Value {
    #[inline(always)]
    fn from(word: i64) -> Self {
        Self(Repr::Word(word))
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        i64::from(truth).into()
    }
}

impl From<Int> for Value {
    fn from(n: Int) -> Self {
        Real::from(n).into()
    }
}

impl From<Real> for Value {
    fn from(real: Real) -> Self {
        Self(real.as_int().and_then(Int::to_i64).map_or_else(|| Repr::Real(Arc::new(real)), Repr::Word))
    }
}

impl From<Elements> for Value {
    fn from(elements: Elements) -> Self {
        Self(Repr::Vector(Arc::new(elements)))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.try_to_string(), &self.0) {
            (Ok(text), _) => f.write_str(&text),
            (Err(_), Repr::Real(real)) => write!(f, "{real}"),
            (Err(error), _) => write!(f, "({error})"),
        }
    }
}
