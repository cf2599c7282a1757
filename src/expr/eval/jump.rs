//! Reaches a far term of a linear recurrence without the terms before it.

use super::machine::Machine;
use super::memo::Memo;
use crate::expr::recurrence::{MOST_ORDER, Recurrence};
use crate::expr::tree::Tree;
use crate::expr::{Builtin, Value};
use crate::limits::MaxDigits;
use crate::{Result, context};

/// A term is far if it is this many steps past those that the conditions single out.
const FAR: i64 = 2000;

/// Drops a value that the term at `n` was the last to need. It is one jump away if it is asked for again.
pub(super) fn forget_before(recurrence: &Recurrence, n: &Value, memo: &mut Memo) {
    const KEPT: i64 = 2 * MOST_ORDER as i64;
    if let Some(n) = n.word().filter(|&n| n > recurrence.start + FAR + KEPT && recurrence.modulus.is_none()) {
        memo.forget(&(n - KEPT).into());
    }
}

impl Machine {
    /// The term at `n` by powering, if it is far and the terms just before it are not known.
    #[inline(never)]
    pub(super) fn jump(
        &mut self,
        tree: &Tree,
        routine: u32,
        recurrence: &Recurrence,
        n: Value,
    ) -> Result<Option<Value>> {
        let order = recurrence.order() as i64;
        if n.word().is_some_and(|n| n < recurrence.start + FAR) {
            return Ok(None);
        }
        let Some(index) = n.as_int().filter(|index| !index.is_negative()) else {
            return Ok(None);
        };
        if (1..=order).any(|lag| self.memos[routine as usize].has((&index - lag).into())) {
            return Ok(None);
        }
        let mut stepper = self.fork();
        (stepper.may_jump, stepper.max_value_digits) = (false, None);
        let first = |j: i64| {
            stepper.call_routine(
                tree,
                routine,
                &[Value::number((recurrence.start + j).into(), n.is_float())],
                &mut std::io::sink(),
            )
        };
        // Some near terms may be undefined although this one is not, and only integers can be reduced.
        let Ok(firsts) = (0..order).map(first).collect::<Result<Vec<_>>>() else {
            return context::check().map(|()| None);
        };
        if firsts
            .iter()
            .any(|first| !first.is_number() || (recurrence.modulus.is_some() && first.int().is_err()))
        {
            return Ok(None);
        }
        let mut term = Value::ZERO;
        for (factor, first) in recurrence.power(&(index - recurrence.start))?.into_iter().zip(firsts) {
            term = context::with_max_digits(MaxDigits::CEILING, || {
                Builtin::Add.apply(&[term, Builtin::Mul.apply(&[factor.into(), first])?])
            })?;
        }
        if let Some(modulus) = &recurrence.modulus {
            term = Value::number(
                term.int()?.floor_mod(&*modulus.int()?).into(),
                term.is_float() || modulus.is_float(),
            );
        }
        term.check()?;
        self.memos[routine as usize].insert(&[n], &term);
        Ok(Some(term))
    }
}
