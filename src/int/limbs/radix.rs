//! The two bases that limbs come in.

use std::hint::select_unpredictable;

use super::Divisor;

/// The base B of a [`Limbs`](super::Limbs) number.
pub(crate) trait Radix: Copy + Default + Eq + std::fmt::Debug + Send + Sync + 'static {
    /// B. It lies in (2^63, 2^64].
    const BASE: u128;
    /// B − 1.
    const MAX: u64 = (Self::BASE - 1) as u64;
    /// The base-2 logarithm of B.
    const LOG2: f64;
    /// Whether B is 2^64.
    const IS_BINARY: bool = Self::BASE == 1 << 64;

    /// Quotient and remainder of `value` by B. The quotient must fit a `u64`.
    fn split(value: u128) -> (u64, u64);

    /// `a + b + carry` as a limb and a carry.
    #[inline(always)]
    fn add(a: u64, b: u64, carry: bool) -> (u64, bool) {
        // Adding b is taking away B − 1 − b, with the carry inverted.
        let (sum, borrow) = Self::sub(a, Self::MAX - b, !carry);
        (sum, !borrow)
    }

    /// `a − b − borrow` as a limb and a borrow.
    #[inline(always)]
    fn sub(a: u64, b: u64, borrow: bool) -> (u64, bool) {
        // In this form, one borrow follows from the last in a single step.
        let (difference, borrow) =
            (a.wrapping_sub(b).wrapping_sub(borrow.into()), select_unpredictable(a == b, borrow, a < b));
        (select_unpredictable(borrow, difference.wrapping_add(Self::BASE as u64), difference), borrow)
    }
}

/// Base 2^64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Binary;

/// Base 10^19. It holds 98.6% as much as a binary limb, and reads and prints in linear time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Decimal;

impl Radix for Binary {
    const BASE: u128 = 1 << 64;
    const LOG2: f64 = 64.0;

    #[inline(always)]
    fn split(value: u128) -> (u64, u64) {
        ((value >> 64) as u64, value as u64)
    }

    #[inline(always)]
    fn add(a: u64, b: u64, carry: bool) -> (u64, bool) {
        let (sum, first) = a.overflowing_add(b);
        let (sum, second) = sum.overflowing_add(carry.into());
        (sum, first | second)
    }

    #[inline(always)]
    fn sub(a: u64, b: u64, borrow: bool) -> (u64, bool) {
        let (difference, first) = a.overflowing_sub(b);
        let (difference, second) = difference.overflowing_sub(borrow.into());
        (difference, first | second)
    }
}

impl Decimal {
    /// Decimal digits in a limb.
    pub const DIGITS: usize = 19;
}

impl Radix for Decimal {
    const BASE: u128 = 10u128.pow(Self::DIGITS as u32);
    const LOG2: f64 = Self::DIGITS as f64 * std::f64::consts::LOG2_10;

    #[inline(always)]
    fn split(value: u128) -> (u64, u64) {
        const { Divisor::new(Self::BASE as u64) }.split(value)
    }
}
