//! Digits in a numeration that is given by its name.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use crate::expr::Value;
use crate::numeration::{DigitSystem, Numeration, Pisot};
use crate::{Error, Int, Result, context};

#[derive(Default)]
struct Cache(Mutex<HashMap<String, DigitSystem>>);

/// The numeration of a base, or of a name such as "tribonacci".
pub(in crate::expr) fn named(name: &Value) -> Result<DigitSystem> {
    let Some(name) = name.as_text() else { return DigitSystem::base(&*name.int()?) };
    let cache = context::cache::<Cache>();
    let mut known = cache.0.lock().unwrap_or_else(PoisonError::into_inner);
    known
        .get(name)
        .cloned()
        .map_or_else(|| Ok(known.entry(name.into()).insert_entry(name.parse()?).get().clone()), Ok)
}

pub(super) fn digits(n: &Int, name: &Value) -> Result<Value> {
    Value::vector(
        named(name)?
            .encode(n)?
            .into_iter()
            .rev()
            .map(|digit| Value::from(i64::from(digit)))
            .collect::<Vec<_>>(),
    )
}

pub(super) fn from_digits(digits: &[Value], name: &Value) -> Result<Value> {
    let digits = digits.iter().map(|digit| u8::try_from(&*digit.int()?)).collect::<Result<_>>()?;
    Ok(Pisot::of_digits(digits, &named(name)?, false)?.decode()?.into())
}

pub(super) fn shift_digits(arguments: &[Value]) -> Result<Value> {
    let (n, places, numeration) =
        (arguments[0].int()?, i64::try_from(&*arguments[1].int()?)?, named(&arguments[2])?);
    n.require_non_negative("a number whose digits are shifted")?;
    context::check_memory(places.max(0).unsigned_abs().saturating_mul(4), "the digits of a number")?;
    let mut digits = numeration.encode(&n)?;
    digits.reverse();
    digits.resize(
        digits
            .len()
            .saturating_add_signed(places.try_into().map_err(|_| Error::limit("this shift is too long"))?),
        0,
    );
    Ok(Pisot::of_digits(digits, &numeration, false)?.decode()?.into())
}
