//! Operands for the unit tests.

use fastrand::Rng;

use crate::int::limbs::{Limbs, Radix};

/// How many random cases to try. `ZECKON_TEST_SCALE=100` makes every property test that much longer.
pub(crate) fn cases(usual: usize) -> usize {
    usual * std::env::var("ZECKON_TEST_SCALE").map_or(1, |scale| scale.parse().expect("a whole number"))
}

/// B^`len` − 1, whose square has the largest coefficients that a transform can meet.
pub(crate) fn all_ones<R: Radix>(len: usize) -> Limbs<R> {
    Limbs::new(vec![R::MAX; len])
}

/// A number of exactly `len` limbs. Half of them have long runs of the least and the greatest limb,
/// which are what carries and corrections need.
pub(crate) fn operand<R: Radix>(rng: &mut Rng, len: usize) -> Limbs<R> {
    let patterned = rng.bool();
    let mut limbs = Vec::with_capacity(len);
    while limbs.len() < len {
        let run = if patterned { rng.usize(1..=len - limbs.len()) } else { 1 };
        let random = rng.u64(..=R::MAX);
        let limb = if patterned { [0, 1, R::MAX, R::MAX, random][rng.usize(..5)] } else { random };
        limbs.extend(std::iter::repeat_n(limb, run));
    }
    if let Some(top) = limbs.last_mut() {
        *top = 1.max(*top);
    }
    Limbs::new(limbs)
}

/// Calls a generic test function with each radix.
macro_rules! in_both_radices {
    ($test:ident) => {{
        $test::<$crate::int::limbs::Binary>();
        $test::<$crate::int::limbs::Decimal>();
    }};
}
pub(crate) use in_both_radices;

/// The library that our arithmetic is compared with.
#[cfg(feature = "gmp")]
pub(crate) type Oracle = rug::Integer;
#[cfg(not(feature = "gmp"))]
pub(crate) type Oracle = num_bigint::BigInt;

/// The value, by a route that uses none of our arithmetic.
pub(crate) fn oracle<R: Radix>(value: &Limbs<R>) -> Oracle {
    let magnitude = if R::IS_BINARY {
        Oracle::from(crate::Int::from_words(value.limbs()))
    } else {
        let digits: String = value.limbs().iter().rev().map(|limb| format!("{limb:019}")).collect();
        format!("0{digits}").parse().expect("these are digits")
    };
    if value.is_negative() { -magnitude } else { magnitude }
}
