//! The functions that change a list or a map in place.

use super::Builtin;
use crate::expr::Value;
use crate::expr::value::position;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    /// `listput(L, x, i)`.
    Put,
    /// `listinsert(L, x, i)`.
    Insert,
    /// `listpop(L, i)`.
    Pop,
    /// `listsort(L, flag)`.
    Sort,
    MapPut,
    MapDelete,
}

impl Change {
    pub(in crate::expr) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "listput" => Self::Put,
            "listinsert" => Self::Insert,
            "listpop" => Self::Pop,
            "listsort" => Self::Sort,
            "mapput" => Self::MapPut,
            "mapdelete" => Self::MapDelete,
            _ => return None,
        })
    }

    /// Changes the part of `target` that `path` leads to.
    pub(in crate::expr) fn apply(
        self,
        target: &mut Value,
        path: &[Value],
        arguments: &[Value],
    ) -> Result<()> {
        if let [index, rest @ ..] = path {
            let elements = target.elements_mut()?;
            return elements.change(position(index, elements.values().len())?, |inner| {
                self.apply(inner, rest, arguments)
            });
        }
        let length = target.as_slice().map_or(0, <[_]>::len);
        // An index of 0, or one past the end, stands for the end.
        let place = |position: usize| {
            let index =
                super::optional(arguments, position).map_or(Ok(0), |index| index.size("the index"))?;
            Ok::<_, Error>(index.checked_sub(1).filter(|&place| place < length))
        };
        match self {
            Self::Put if place(1)?.is_some() => {
                target.elements_mut()?.set(&arguments[1..], arguments[0].clone())
            }
            Self::Put => target.elements_mut()?.push(arguments[0].clone()),
            Self::Insert if arguments[1].word() == Some(0) => {
                Err(Error::domain("elements are counted from 1"))
            }
            Self::Insert => target.elements_mut()?.insert(place(1)?.unwrap_or(length), arguments[0].clone()),
            Self::Pop => {
                let (place, elements) = (place(0)?.or(length.checked_sub(1)), target.elements_mut()?);
                place.inspect(|&place| elements.remove(place));
                Ok(())
            }
            Self::Sort => {
                let is_distinct = super::optional(arguments, 0).map_or(Ok(false), Value::is_true)?;
                super::sets::sort_as_set(target, is_distinct).map(|sorted| *target = sorted)
            }
            Self::MapPut => target.map_mut()?.insert([arguments[0].clone(), arguments[1].clone()]),
            Self::MapDelete => target.map_mut()?.remove(&arguments[0])?.then_some(()).ok_or_else(no_key),
        }
    }

    /// Whether its value is its first argument. The others have none.
    pub(in crate::expr) fn has_value(self) -> bool {
        matches!(self, Self::Put | Self::Insert)
    }
}

fn no_key() -> Error {
    Error::domain("the map does not have this key")
}

pub(super) fn to_map(arguments: &[Value]) -> Result<Value> {
    let mut map = crate::expr::value::Map::default();
    for row in arguments
        .first()
        .map_or(Ok(Vec::new()), |x| x.rows().ok_or_else(|| x.expected("a matrix of two columns")))?
    {
        map.insert(row.try_into().map_err(|_| arguments[0].expected("a matrix of two columns"))?)?;
    }
    Ok(map.into())
}

pub(super) fn get(arguments: &[Value]) -> Result<Value> {
    arguments[0].map()?.get(&arguments[1])?.cloned().ok_or_else(no_key)
}

/// The keys of a map, in the order of a set.
pub(super) fn keys(map: &Value) -> Result<Value> {
    Builtin::Set.apply(&[Value::vector(map.map()?.entries().map(|[key, _]| key.clone()))?])
}
