//! The computation at one n, operation by operation.

use std::cmp::Ordering;

use super::evaluate::{Number, Reading};
use super::program::{Id, Op, Program};
use super::source::Source;
use crate::precision::{Computed, Step};
use crate::real::Real;
use crate::{Int, Result};

impl Program {
    /// Each written operation that the computed value at `n` takes, in order. `source` is what it was built from.
    pub(super) fn trace(&self, source: &Source, n: &Int) -> Result<Vec<Step>> {
        let mut values = self.values(self.computed, n, Reading::Float)?;
        // A constant is worked out in advance, so its own operations are marked from the source.
        let mut used = vec![false; source.nodes.len()];
        used[source.root] = true;
        for (index, written) in source.nodes.iter().enumerate().rev() {
            for (place, &operand) in written.operands.iter().enumerate() {
                let is_branch = written.op == Op::Select && place > 0;
                used[operand] |= used[index] && (!is_branch || values[self.steps[operand][1]].is_some());
            }
        }
        let mut value = |id: Id| match values[id].take() {
            Some(value) => Ok(values[id].insert(value).clone()),
            None => self.value(id, n, Reading::Float),
        };
        let mut steps: Vec<Step> = Vec::new();
        for ((written, &[before, after]), _) in
            source.nodes.iter().zip(&self.steps).zip(used).filter(|(_, used)| *used)
        {
            let Some(text) = written.span.clone().and_then(|span| source.text.get(span)) else { continue };
            let (rounded, direction) = match (value(before)?, value(after)?) {
                (Number::Finite(exact), Number::Finite(rounded)) if before != after => {
                    let direction = rounded.compare(&exact)?;
                    (Ok(rounded), direction)
                }
                (_, Number::Finite(rounded)) => (Ok(rounded), Ordering::Equal),
                (_, Number::Special(special)) => (Err(Computed::special(special)), Ordering::Equal),
                (_, Number::Faulty(fault)) => (Err(fault), Ordering::Equal),
            };
            let mut unrounded = written;
            while let Op::Round(_) | Op::Guard(_) = unrounded.op {
                unrounded = &source.nodes[unrounded.operands[0]];
            }
            let is_plain_literal =
                matches!(unrounded.op, Op::Number(_)) && direction.is_eq() && rounded.is_ok();
            let is_last = matches!(rounded, Err(Computed::Undefined | Computed::Exception));
            let overflows = matches!(written.op, Op::Guard(_)) && direction.is_ne();
            let step = Step { text: text.into(), value: rounded, direction, overflows };
            if !is_plain_literal && !steps.iter().any(|earlier| repeats(earlier, &step)) {
                steps.push(step);
            }
            if is_last {
                break;
            }
        }
        Ok(steps)
    }
}

/// Whether two steps have the same text and value. A function's body has one text for all its calls.
fn repeats(a: &Step, b: &Step) -> bool {
    a.text == b.text && a.value.as_ref().map(Real::as_rational) == b.value.as_ref().map(Real::as_rational)
}
