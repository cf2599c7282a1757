//! The operator traits of [`Int`].
//!
//! Some implementations are left out on purpose, because they would stop existing programs from compiling.
//! `Sum<&Int>` would leave the item type of `map(|text| text.parse().unwrap()).sum::<Int>()` ambiguous, and
//! `PartialEq<Int> for i64` would do the same to `0_i64 == x.into()`.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::iter::{Product, Sum};
use std::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Div, DivAssign, Mul,
    MulAssign, Neg, Not, Rem, RemAssign, Shl, ShlAssign, Shr, ShrAssign, Sub, SubAssign,
};

use smallvec::SmallVec;

use super::{Int, Repr};

/// `$by_value` and `$by_reference` are the methods for a left operand that is given up, and for one that is not.
macro_rules! operator {
    ($Op:ident $op:ident, $OpAssign:ident $op_assign:ident, $method:path) => {
        operator!($Op $op, $OpAssign $op_assign, $method, |left, right| $method(&left, right));
    };
    ($Op:ident $op:ident, $OpAssign:ident $op_assign:ident, $by_reference:path, $by_value:expr) => {
        operator!(@each $Op $op, $OpAssign $op_assign, $by_reference, $by_value, Int, other => &other);
        operator!(@each $Op $op, $OpAssign $op_assign, $by_reference, $by_value, &Int, other => other);
        operator!(@each $Op $op, $OpAssign $op_assign, $by_reference, $by_value, i64, other => &Int::from(other));
    };
    (@each $Op:ident $op:ident, $OpAssign:ident $op_assign:ident, $by_reference:path, $by_value:expr, $Rhs:ty, $other:ident => $int:expr) => {
        impl $Op<$Rhs> for &Int {
            type Output = Int;
            fn $op(self, $other: $Rhs) -> Int {
                $by_reference(self, $int)
            }
        }

        impl $Op<$Rhs> for Int {
            type Output = Int;
            fn $op(self, $other: $Rhs) -> Int {
                ($by_value as fn(Int, &Int) -> Int)(self, $int)
            }
        }

        impl $OpAssign<$Rhs> for Int {
            fn $op_assign(&mut self, $other: $Rhs) {
                *self = $by_reference(self, $int);
            }
        }
    };
}

operator!(Add add, AddAssign add_assign, Int::plus::<false>, Int::into_sum::<false>);
operator!(Sub sub, SubAssign sub_assign, Int::plus::<true>, Int::into_sum::<true>);
operator!(Mul mul, MulAssign mul_assign, Int::times);
operator!(Div div, DivAssign div_assign, Int::truncated_quotient);
operator!(Rem rem, RemAssign rem_assign, Int::truncated_remainder);
operator!(BitAnd bitand, BitAndAssign bitand_assign, Int::and);
operator!(BitOr bitor, BitOrAssign bitor_assign, Int::or);
operator!(BitXor bitxor, BitXorAssign bitxor_assign, Int::xor);

/// One generic implementation serves every type of count, so that the type of `&x << 1` is known at once.
macro_rules! shift {
    ($Op:ident $op:ident, $OpAssign:ident $op_assign:ident) => {
        /// Panics if the count is negative or does not fit a `u64`.
        impl<T: TryInto<u64>> $Op<T> for &Int {
            type Output = Int;
            fn $op(self, count: T) -> Int {
                let Ok(count) = count.try_into() else { panic!("the count of a shift is out of range") };
                Int::$op(self, count)
            }
        }

        impl<T: TryInto<u64>> $Op<T> for Int {
            type Output = Int;
            fn $op(self, count: T) -> Int {
                $Op::$op(&self, count)
            }
        }

        impl<T: TryInto<u64>> $OpAssign<T> for Int {
            fn $op_assign(&mut self, count: T) {
                *self = $Op::$op(&*self, count);
            }
        }
    };
}

shift!(Shl shl, ShlAssign shl_assign);
shift!(Shr shr, ShrAssign shr_assign);

impl Int {
    fn truncated_quotient(&self, divisor: &Self) -> Self {
        self.truncated_div_rem(divisor).0
    }

    fn truncated_remainder(&self, divisor: &Self) -> Self {
        self.truncated_div_rem(divisor).1
    }
}

impl Not for &Int {
    type Output = Int;
    fn not(self) -> Int {
        -(self + 1)
    }
}

impl Not for Int {
    type Output = Int;
    fn not(self) -> Int {
        !&self
    }
}

impl Neg for Int {
    type Output = Int;
    fn neg(self) -> Int {
        Int(match self.0 {
            Repr::Short { negative, limbs } => Repr::Short { negative: !negative && limbs != [0, 0], limbs },
            Repr::Binary(limbs) => Repr::Binary(-limbs),
            Repr::Decimal(limbs) => Repr::Decimal(-limbs),
        })
    }
}

impl Neg for &Int {
    type Output = Int;
    fn neg(self) -> Int {
        -self.clone()
    }
}

impl Sum for Int {
    fn sum<I: Iterator<Item = Int>>(terms: I) -> Int {
        terms.fold(Int::ZERO, Add::add)
    }
}

/// Multiplies in a balanced tree, which takes O(M(n) log n) time for a product of n digits.
impl Product for Int {
    fn product<I: Iterator<Item = Int>>(factors: I) -> Int {
        balanced_fold(factors, Mul::mul).unwrap_or_else(|| 1.into())
    }
}

impl<'a> Product<&'a Int> for Int {
    fn product<I: Iterator<Item = &'a Int>>(factors: I) -> Int {
        factors.cloned().product()
    }
}

/// Combines `items` in order with an associative operation, in a balanced tree, so that operands have similar sizes.
pub(crate) fn balanced_fold<T>(items: impl Iterator<Item = T>, combine: impl Fn(T, T) -> T) -> Option<T> {
    let mut items = items.peekable();
    let first = items.next()?;
    if items.peek().is_none() {
        return Some(first);
    }
    // After k items the stack holds one result for each set bit of k.
    let mut stack = SmallVec::<[T; 8]>::new();
    for (count, item) in (1u64..).zip([first].into_iter().chain(items)) {
        if count.is_multiple_of(256) {
            super::parallel::checkpoint();
        }
        let kept = stack.len() - count.trailing_zeros() as usize;
        let merged = stack.drain(kept..).rev().fold(item, |right, left| combine(left, right));
        stack.push(merged);
    }
    stack.into_iter().rev().reduce(|right, left| combine(left, right))
}

impl Ord for Int {
    fn cmp(&self, other: &Self) -> Ordering {
        self.compare(other)
    }
}

impl PartialOrd for Int {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Int {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Int {}

impl PartialOrd<i64> for Int {
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.to_i128().map_or_else(|| self.signum().cmp(&0), |small| small.cmp(&i128::from(*other))))
    }
}

impl PartialEq<i64> for Int {
    fn eq(&self, other: &i64) -> bool {
        self.to_i128() == Some(i128::from(*other))
    }
}

impl Hash for Int {
    /// Hashes a residue, which is the same in either radix and takes linear time in both.
    fn hash<H: Hasher>(&self, state: &mut H) {
        const PRIME: u64 = (1 << 61) - 1;
        self.to_i128().or_else(|| self.floor_mod(&PRIME.into()).to_i128()).hash(state);
    }
}
