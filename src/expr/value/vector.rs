//! Vectors, lists and matrices.

use super::{Repr, Value, unset};
use crate::{Error, Result, context};

/// How deep values may lie inside each other. Printing, comparing and dropping them recurse.
const MAX_DEPTH: u32 = 200;

/// Room for up to this many elements is made without a look at the limit on memory.
const SHORT: usize = 1000;

/// The limit on memory is looked up each time that this many more bytes are held, as a power of two.
const STEP: u32 = 12;

/// The elements of a vector or a list, or the columns of a matrix.
#[derive(Clone, Debug, Default)]
pub(in crate::expr) struct Elements {
    pub(super) values: Vec<Value>,
    pub shape: Shape,
    /// Whether it was written as `[x]`, or comes from such a vector by arithmetic, so that a floor may have been meant.
    pub may_be_floor: bool,
    /// The sum of the values' [`Value::bytes`].
    pub(super) bytes: u64,
    /// At least the depth of the deepest value inside.
    pub(super) depth: u32,
}

/// The types of PARI/GP that have elements, in the order in which a set has them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Shape {
    #[default]
    Vector,
    Column,
    /// Its elements are columns of one length.
    Matrix,
    List,
    /// The positions that `vecsort` and `select` give.
    Vecsmall,
}

impl Shape {
    /// Whether arithmetic applies to its elements.
    pub fn has_arithmetic(self) -> bool {
        matches!(self, Self::Vector | Self::Column | Self::Matrix)
    }
}

impl Elements {
    pub fn new(shape: Shape) -> Self {
        Self { shape, ..Self::default() }
    }

    #[inline]
    pub fn of(shape: Shape, values: impl IntoIterator<Item = Result<Value>>) -> Result<Self> {
        let (values, mut elements) = (values.into_iter(), Self::new(shape));
        match values.size_hint().0 {
            count @ ..=SHORT => elements.values = Vec::with_capacity(count),
            count => elements.reserve(count as u64)?,
        }
        for value in values {
            elements.push(value?)?;
        }
        Ok(elements)
    }

    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// The number in `[x]`, if a floor may have been meant.
    pub fn bracketed(&self) -> Option<&Value> {
        if let [only] = &self.values[..] {
            Some(only).filter(|only| self.may_be_floor && only.is_number())
        } else {
            None
        }
    }

    /// Makes room for `count` more elements, unless they cannot fit the limit on memory.
    #[inline]
    pub fn reserve(&mut self, count: u64) -> Result<()> {
        if count > SHORT as u64 {
            context::check_memory(self.bytes.saturating_add(count.saturating_mul(Value::BYTES)), "a vector")?;
        }
        let reserved = self.values.try_reserve_exact(usize::try_from(count).unwrap_or(usize::MAX));
        reserved.map_err(|_| Error::limit("there is not enough memory for a vector"))
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value) -> Result<()> {
        match value.word().is_some() && (self.bytes + Value::BYTES) >> STEP == self.bytes >> STEP {
            true => self.bytes += Value::BYTES,
            false => self.account_for(&value)?,
        }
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
        let is_column = |column: &Value| {
            column.shape() == Shape::Column
                && column.as_slice().map(<[_]>::len) == self.values[0].as_slice().map(<[_]>::len)
        };
        if self.shape == Shape::Matrix && path.len() == 1 && !is_column(&value) {
            return Err(value.expected("a column as long as those of the matrix"));
        }
        self.change(position, |element| match path.len() {
            1 => {
                *element = value;
                Ok(())
            }
            _ => element.elements_mut().and_then(|inner| inner.set(&path[1..], value)),
        })
    }

    pub fn insert(&mut self, position: usize, value: Value) -> Result<()> {
        self.account_for(&value).map(|()| self.values.insert(position, value))
    }

    pub fn remove(&mut self, position: usize) {
        self.bytes -= self.values.remove(position).bytes();
    }

    /// Calls `change` on the element at `position`, which is counted from 0.
    pub fn change(&mut self, position: usize, change: impl FnOnce(&mut Value) -> Result<()>) -> Result<()> {
        let mut element = std::mem::replace(&mut self.values[position], Value::ZERO);
        self.bytes -= element.bytes();
        let outcome = change(&mut element);
        let outcome = outcome.and(self.account_for(&element));
        self.values[position] = element;
        outcome
    }

    fn account_for(&mut self, value: &Value) -> Result<()> {
        let before = self.bytes;
        (self.bytes, self.depth) = (before.saturating_add(value.bytes()), self.depth.max(value.depth()));
        check_depth(self.depth)?;
        if before >> STEP == self.bytes >> STEP {
            return value.is_set().then_some(()).ok_or_else(unset);
        }
        context::check()?;
        context::check_memory(self.bytes, "a vector")
    }
}

/// The position from 0 of element `index`, counted from 1, among `length` elements.
#[inline]
pub(in crate::expr) fn position(index: &Value, length: usize) -> Result<usize> {
    if let Some(position) = index.word().and_then(|word| usize::try_from(word.checked_sub(1)?).ok())
        && position < length
    {
        return Ok(position);
    }
    unusual_position(index, length)
}

fn unusual_position(index: &Value, length: usize) -> Result<usize> {
    let index = index.int()?;
    usize::try_from(&(&*index - 1)).ok().filter(|&position| position < length).ok_or_else(|| {
        let error =
            Error::domain(format!("there is no element {} in a vector of length {length}", index.brief()));
        if index.is_zero() { error.with_hint("elements are counted from 1") } else { error }
    })
}

pub(super) fn check_depth(depth: u32) -> Result<()> {
    match depth < MAX_DEPTH {
        true => Ok(()),
        false => Err(Error::limit(format!("vectors and functions can be nested at most {MAX_DEPTH} deep"))),
    }
}
