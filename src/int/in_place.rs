//! Arithmetic into the memory of a number that is no longer wanted. It spares a loop its allocations.

use super::limbs::binary;
use super::{Binary, Int, IntRadix, Repr};

/// What [`Int::overwrite`] computes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operation {
    Add,
    Sub,
    Mul,
}

impl Int {
    /// Becomes `x operation y`, where a missing `x` is the number itself. It is false, and nothing changes, unless the
    /// number has memory that suits the result, and the work is too short to be cancelled.
    #[inline]
    pub(crate) fn overwrite(&mut self, operation: Operation, x: Option<&Self>, y: &Self) -> bool {
        let Repr::Binary(own) = &mut self.0 else { return false };
        let (b, negative) = (y.limbs(), y.is_negative() != (operation == Operation::Sub));
        let longer = x.map_or(own.len(), Self::limb_count).max(b.len());
        if y.is_decimal()
            || x.is_some_and(Self::is_decimal)
            || longer >= binary::PRODUCT_TO
            || own.len() > 4 * longer
        {
            return false;
        }
        match (operation, x) {
            (Operation::Mul, None) => return false,
            (Operation::Mul, Some(x)) => own.set_product(x.limbs(), b, x.is_negative() != negative),
            (Operation::Add | Operation::Sub, None) => own.add_in_place(b, negative),
            (Operation::Add | Operation::Sub, Some(x)) => {
                own.set_sum((x.limbs(), x.is_negative()), (b, negative))
            }
        }
        if own.len() <= 2 {
            *self = Binary::wrap(std::mem::take(own));
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{cases, operand};

    #[test]
    fn it_gives_what_the_operators_do() {
        let (mut rng, mut done) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..cases(20_000) {
            let [mut own, x, y] = [(); 3].map(|()| {
                let len = rng.usize(..6);
                Binary::wrap(operand(&mut rng, len).with_sign(rng.bool()))
            });
            let (x, before) = (rng.bool().then_some(&x), own.clone());
            let left = x.unwrap_or(&before);
            let y = if rng.u8(..4) == 0 { left + rng.i64(-1..2) } else { y };
            let all = [(Operation::Add, left + &y), (Operation::Sub, left - &y), (Operation::Mul, left * &y)];
            let (operation, expected) = &all[rng.usize(..3)];
            let is_done = own.overwrite(*operation, x, &y);
            let expected = if is_done { expected } else { &before };
            assert_eq!((&own, own.to_i128()), (expected, expected.to_i128()));
            done += usize::from(is_done);
        }
        assert!(done > 5000);
    }
}
