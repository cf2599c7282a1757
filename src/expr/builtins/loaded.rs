//! Functions that come from files: an automaton in Walnut's format, and an entry of a local copy of the OEIS.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use crate::expr::Value;
use crate::logic::Table;
use crate::{Error, Result, context};

#[derive(Default)]
struct Cache(Mutex<HashMap<String, Arc<Table>, rustc_hash::FxBuildHasher>>);

/// The automaton that `text` describes, which must read `arity` numbers.
pub(in crate::expr) fn table(text: &Value, arity: usize) -> Result<Arc<Table>> {
    let (text, cache) = (text.as_text().ok_or_else(|| text.expected("a string"))?, context::cache::<Cache>());
    let mut known = cache.0.lock().unwrap_or_else(PoisonError::into_inner);
    if !known.contains_key(text) {
        known.insert(text.into(), Table::from_walnut(text, None)?.into());
    }
    let wrong = || Error::domain(format!("this automaton reads {} numbers, not {arity}", known[text].arity));
    Some(known[text].clone()).filter(|table| table.arity == arity).ok_or_else(wrong)
}

pub(super) fn value(arguments: &[Value]) -> Result<Value> {
    let numbers = arguments[1..].iter().map(Value::to_int).collect::<Result<Vec<_>>>()?;
    numbers.iter().try_for_each(|number| number.require_non_negative("an argument of an automaton"))?;
    Ok(table(&arguments[0], numbers.len())?.at(&numbers)?.into())
}

pub(super) fn term(arguments: &[Value]) -> Result<Value> {
    let (id, place) =
        (arguments[0].as_text().ok_or_else(|| arguments[0].expected("a string"))?, arguments[1].to_int()?);
    let lacking = || {
        Err(Error::domain(format!("there is no entry {}", crate::error::quote(id)))
            .with_setting(crate::Setting::Oeis))
    };
    context::ask_libraries(|library| library.term(id, &place)).unwrap_or_else(lacking).map(Value::from)
}
