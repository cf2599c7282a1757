//! Sums of products of values. Those of integers are added up with no value for each term.

use super::{add, mul};
use crate::expr::Value;
use crate::int::ProductSum;
use crate::{Result, context};

/// A product of longer integers has its size checked.
const MOST_LIMBS: usize = 1024;

/// A sum of products, which starts at 0.
pub(super) struct Dot {
    integers: ProductSum,
    others: Value,
}

impl Dot {
    pub fn new() -> Self {
        Self { integers: ProductSum::default(), others: Value::ZERO }
    }

    #[inline(always)]
    pub fn add(&mut self, x: &Value, y: &Value) -> Result<()> {
        let Some((x, y)) = x.word().zip(y.word()) else { return self.add_any(x, y) };
        self.integers.add_words(x, y);
        Ok(())
    }

    fn add_any(&mut self, x: &Value, y: &Value) -> Result<()> {
        match (x.exact_int_in(&mut None), y.exact_int_in(&mut None)) {
            (Some(x), Some(y)) if x.limb_count() + y.limb_count() <= MOST_LIMBS => self.integers.add(x, y),
            _ => self.others = add(&self.others, &mul(x, y)?)?,
        }
        Ok(())
    }

    /// The sum so far. It then starts again at 0.
    pub fn take(&mut self) -> Result<Value> {
        context::check()?;
        let integers = Value::from(self.integers.take());
        integers.check()?;
        let others = std::mem::replace(&mut self.others, Value::ZERO);
        if others.word() == Some(0) { Ok(integers) } else { add(&others, &integers) }
    }
}

/// The sum of the products.
pub(in crate::expr) fn dot<'a>(mut pairs: impl Iterator<Item = (&'a Value, &'a Value)>) -> Result<Value> {
    let mut sum = Dot::new();
    pairs.try_for_each(|(x, y)| sum.add(x, y))?;
    sum.take()
}
