//! Maps.

use triomphe::Arc;

use rustc_hash::FxHashMap;

use super::vector::check_depth;
use super::{Key, Repr, Value};
use crate::{Error, Result, context};

#[derive(Clone, Debug, Default)]
pub(in crate::expr) struct Map {
    /// Each key with its value.
    entries: FxHashMap<Key, [Value; 2]>,
    pub(super) bytes: u64,
    pub(super) depth: u32,
}

fn key(value: &Value) -> Result<Key> {
    Key::of_any_size(value).ok_or_else(|| Error::domain("a key must be made of rationals, surds and strings"))
}

/// The key is held twice.
fn bytes([key, value]: &[Value; 2]) -> u64 {
    2 * key.bytes() + value.bytes() + size_of::<Key>() as u64
}

impl Map {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// In no order.
    pub fn entries(&self) -> impl Iterator<Item = &[Value; 2]> {
        self.entries.values()
    }

    pub fn get(&self, wanted: &Value) -> Result<Option<&Value>> {
        Ok(self.entries.get(&key(wanted)?).map(|[_, value]| value))
    }

    pub fn insert(&mut self, entry: [Value; 2]) -> Result<()> {
        let before = self.bytes;
        (self.bytes, self.depth) =
            (before + bytes(&entry), self.depth.max(entry[0].depth()).max(entry[1].depth()));
        self.bytes -= self.entries.insert(key(&entry[0])?, entry).as_ref().map_or(0, bytes);
        if before >> 12 != self.bytes >> 12 {
            context::check_memory(self.bytes, "a map")?;
        }
        check_depth(self.depth)
    }

    /// Says whether the key was there.
    pub fn remove(&mut self, wanted: &Value) -> Result<bool> {
        Ok(self.entries.remove(&key(wanted)?).inspect(|old| self.bytes -= bytes(old)).is_some())
    }
}

impl Value {
    pub(in crate::expr) fn map(&self) -> Result<&Map> {
        if let Repr::Map(map) = &self.0 { Ok(map) } else { Err(self.expected("a map")) }
    }

    pub(in crate::expr) fn map_mut(&mut self) -> Result<&mut Map> {
        match self {
            Self(Repr::Map(map)) => Ok(Arc::make_mut(map)),
            other => Err(other.expected("a map")),
        }
    }
}

impl From<Map> for Value {
    fn from(map: Map) -> Self {
        Self(Repr::Map(Arc::new(map)))
    }
}
