//! Long integers as vectors of limbs, in either radix, and the subquadratic algorithms on them.
//!
//! Everything here is generic over the base B. So a number that arrives as decimal text is multiplied,
//! divided and printed without ever becoming binary.

pub(super) mod binary;
mod carry;
mod convert;
mod division;
mod divisor;
mod mul;
mod newton;
mod radix;
mod ring;
mod schoolbook;
pub(super) mod shares;
mod sqrt;
#[cfg(test)]
mod tests;
mod text;

use std::cmp::Ordering;
use std::marker::PhantomData;
use std::ops::{Add, Neg, Sub};

pub(super) use carry::add_into;
use carry::{carried, in_shares, sub_from};
pub(super) use convert::horner_into;
pub(super) use division::Divider;
pub(super) use divisor::Divisor;
pub(crate) use radix::{Binary, Decimal, Radix};
pub(crate) use ring::{Factor, Ring};
pub(super) use schoolbook::columns;
use shares::{SHARED_FROM, SPARE, copied};
pub(super) use text::{read_limbs, write_short};

/// A signed integer: limbs below B, least significant first. The top limb is not zero, and zero has no sign.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Limbs<R> {
    negative: bool,
    limbs: Vec<u64>,
    radix: PhantomData<R>,
}

impl<R: Radix> Limbs<R> {
    /// The non-negative number with these limbs.
    pub fn new(mut limbs: Vec<u64>) -> Self {
        limbs.truncate(trimmed(&limbs).len());
        Self { negative: false, limbs, radix: PhantomData }
    }

    pub fn from_u64(value: u64) -> Self {
        Self::from_u128(value.into())
    }

    /// A number below B².
    pub fn from_u128(value: u128) -> Self {
        let (high, low) = R::split(value);
        Self::new(vec![low, high])
    }

    /// B^`exponent`.
    pub fn base_power(exponent: usize) -> Self {
        Self::new(copied(&[1], exponent))
    }

    pub fn limbs(&self) -> &[u64] {
        &self.limbs
    }

    pub fn into_limbs(self) -> Vec<u64> {
        self.limbs
    }

    /// The limb of weight B^`index` in the magnitude.
    pub fn limb(&self, index: usize) -> u64 {
        self.limbs.get(index).copied().unwrap_or(0)
    }

    pub fn len(&self) -> usize {
        self.limbs.len()
    }

    pub fn is_zero(&self) -> bool {
        self.limbs.is_empty()
    }

    pub fn is_negative(&self) -> bool {
        self.negative
    }

    /// The same magnitude with the given sign.
    pub fn with_sign(mut self, negative: bool) -> Self {
        self.negative = negative && !self.is_zero();
        self
    }

    /// The number times B^`count`.
    pub fn shift_up(&self, count: usize) -> Self {
        Self::new(copied(&self.limbs, count)).with_sign(self.negative)
    }

    /// The number over B^`count`, rounded toward zero.
    pub fn shift_down(&self, count: usize) -> Self {
        self.part(count, usize::MAX).with_sign(self.negative)
    }

    /// As `clone`, on all threads. The caller may hold no lock.
    pub fn copy(&self) -> Self {
        self.shift_down(0)
    }

    /// The magnitude modulo B^`count`.
    pub fn low(&self, count: usize) -> Self {
        self.part(0, count)
    }

    /// The number that the magnitude has in `count` limbs from the index `start`.
    pub fn part(&self, start: usize, count: usize) -> Self {
        let limbs = self.limbs.get(start..).unwrap_or_default();
        Self::new(copied(&limbs[..count.min(limbs.len())], 0))
    }

    /// As [`Self::shift_down`], in place unless threads can share the work.
    pub fn drop_low(mut self, count: usize) -> Self {
        if count > 0 && self.len() >= SHARED_FROM {
            return self.shift_down(count);
        }
        self.limbs.drain(..count.min(self.len()));
        let negative = self.negative;
        self.with_sign(negative)
    }

    /// The number plus `other`·B^`count`. Neither may be negative.
    pub fn plus_shifted(mut self, other: &Self, count: usize) -> Self {
        let len = self.len().max(count + other.len()) + 1;
        if len > self.limbs.capacity() && self.len() <= count + other.len() {
            return other.shift_up(count) + &self;
        }
        self.make_room(len);
        add_into::<R>(&mut self.limbs[count..], &other.limbs);
        Self::new(self.limbs)
    }

    /// The number times `factor`, which must be below B.
    pub fn mul_limb(&self, factor: u64) -> Self {
        self.copy().times_limb(factor)
    }

    /// As [`Self::mul_limb`], in place.
    pub fn times_limb(mut self, factor: u64) -> Self {
        let len = self.len();
        self.make_room(len + 1);
        in_shares::<R, false>(&mut self.limbs, len, |_, share| {
            let (mut high, mut carry) = (0, false);
            for limb in share {
                // Splitting before the carry is added keeps the division out of the chain from limb to limb.
                let (next_high, low) = R::split(u128::from(*limb) * u128::from(factor));
                (*limb, carry) = R::add(low, high, carry);
                high = next_high;
            }
            high + u64::from(carry)
        });
        self.settle(self.negative);
        self
    }

    /// Adds zeros at the top, up to `len` limbs.
    #[inline]
    fn make_room(&mut self, len: usize) {
        if len > self.limbs.capacity() {
            self.limbs.reserve_exact(len + SPARE - self.len());
        }
        self.limbs.resize(len, 0);
    }

    /// Twice the number. As B is even, a limb carries just if it is at least B/2, whatever is carried into it.
    pub fn twice(mut self) -> Self {
        let len = self.len();
        let carries = in_shares::<R, false>(&mut self.limbs, len, |_, share| {
            share.iter_mut().fold(0, |carry, limb| {
                let high = u64::from(*limb >= (R::BASE / 2) as u64);
                *limb = (*limb << 1).wrapping_sub(high * R::BASE as u64) + carry;
                high
            })
        });
        if carries {
            self.limbs.reserve_exact(1);
            self.limbs.push(1);
        }
        self
    }

    /// Half the number, rounded toward zero. B is even, so no division is needed.
    pub fn half(&self) -> Self {
        let half = |limb: u64, next: u64| limb / 2 + ((next % 2).wrapping_neg() & (R::BASE / 2) as u64);
        let mut limbs = carried::<R>(self.len().saturating_sub(1), |start, share| {
            let pairs = self.limbs[start..].iter().zip(self.limbs.get(start + 1..).unwrap_or_default());
            share.iter_mut().zip(pairs).for_each(|(result, (&limb, &next))| *result = half(limb, next));
            0
        });
        limbs.last_mut().into_iter().zip(self.limbs.last()).for_each(|(result, top)| *result = top / 2);
        Self::new(limbs).with_sign(self.negative)
    }

    /// The sum of two numbers, each as its limbs with no zeros at their top, and whether it is negative.
    #[inline]
    pub fn sum_of(a: (&[u64], bool), b: (&[u64], bool)) -> Self {
        let len = a.0.len().max(b.0.len());
        let mut sum = Self::new(Vec::with_capacity(if len < SHARED_FROM { len + 1 } else { 0 }));
        sum.set_sum(a, b);
        sum
    }

    /// As [`Self::sum_of`], in the memory of this number.
    #[inline]
    pub fn set_sum(&mut self, a: (&[u64], bool), b: (&[u64], bool)) {
        let is_first = if a.1 == b.1 { a.0.len() >= b.0.len() } else { compare_magnitudes(a.0, b.0).is_ge() };
        let (large, small) = if is_first { (a, b) } else { (b, a) };
        if large.0.len() < SHARED_FROM {
            self.limbs.clear();
            self.limbs.extend_from_slice(large.0);
        } else {
            self.limbs = copied(large.0, 0);
        }
        if a.1 != b.1 {
            sub_from::<R>(&mut self.limbs, small.0);
        } else if add_into::<R>(&mut self.limbs, small.0) {
            self.limbs.push(1);
        }
        self.settle(large.1);
    }

    /// Drops the zeros at the top, and sets the sign.
    #[inline]
    fn settle(&mut self, negative: bool) {
        self.limbs.truncate(trimmed(&self.limbs).len());
        self.negative = negative && !self.is_zero();
    }

    /// The number plus `other`, whose magnitude is given the sign `negative`. It may have zeros at its top.
    #[inline]
    pub fn add_signed(mut self, other: &[u64], negative: bool) -> Self {
        self.add_in_place(trimmed(other), negative);
        self
    }

    /// As [`Self::add_signed`], for an `other` with no zeros at its top.
    #[inline]
    pub fn add_in_place(&mut self, other: &[u64], negative: bool) {
        if self.negative == negative || self.is_zero() {
            if self.len() < other.len() {
                self.limbs.reserve_exact(other.len() + 1 - self.len());
                self.limbs.resize(other.len(), 0);
            }
            if add_into::<R>(&mut self.limbs, other) {
                self.limbs.reserve_exact(1);
                self.limbs.push(1);
            }
            self.settle(negative);
        } else if compare_magnitudes(&self.limbs, other).is_ge() {
            sub_from::<R>(&mut self.limbs, other);
            self.settle(self.negative);
        } else {
            *self = Self::sum_of((&self.limbs, self.negative), (other, negative));
        }
    }
}

impl Limbs<Binary> {
    /// Becomes the product of two magnitudes that are [quick](binary::is_quick) to multiply, with this sign.
    #[inline]
    pub fn set_product(&mut self, a: &[u64], b: &[u64], negative: bool) {
        binary::write_product(&mut self.limbs, a, b);
        self.settle(negative);
    }
}

/// `limbs` without the zeros at the top.
#[inline]
pub(crate) fn trimmed(limbs: &[u64]) -> &[u64] {
    &limbs[..limbs.iter().rposition(|&limb| limb != 0).map_or(0, |top| top + 1)]
}

/// The base-2 logarithm of the number with these `limbs`, to a relative error of a few ulps. The top one is not zero.
pub(super) fn log2<R: Radix>(limbs: &[u64]) -> f64 {
    let top = |depth| limbs.len().checked_sub(depth).map_or(0.0, |index: usize| limbs[index] as f64);
    (top(1) + top(2) / R::BASE as f64).log2() + limbs.len().saturating_sub(1) as f64 * R::LOG2
}

/// Neither may have zeros at its top.
#[inline]
pub(super) fn compare_magnitudes(a: &[u64], b: &[u64]) -> Ordering {
    debug_assert!(a.last() != Some(&0) && b.last() != Some(&0));
    a.len().cmp(&b.len()).then_with(|| a.iter().rev().cmp(b.iter().rev()))
}

impl<R: Radix> Ord for Limbs<R> {
    fn cmp(&self, other: &Self) -> Ordering {
        let (a, b) = if self.negative { (other, self) } else { (self, other) };
        other.negative.cmp(&self.negative).then_with(|| compare_magnitudes(&a.limbs, &b.limbs))
    }
}

impl<R: Radix> PartialOrd for Limbs<R> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<R: Radix> Neg for Limbs<R> {
    type Output = Self;
    fn neg(self) -> Self {
        let negative = !self.negative;
        self.with_sign(negative)
    }
}

impl<R: Radix> Add<&Self> for Limbs<R> {
    type Output = Self;
    fn add(self, other: &Self) -> Self {
        self.add_signed(&other.limbs, other.negative)
    }
}

impl<R: Radix> Sub<&Self> for Limbs<R> {
    type Output = Self;
    fn sub(self, other: &Self) -> Self {
        self.add_signed(&other.limbs, !other.negative)
    }
}

impl<R: Radix> Add<u64> for Limbs<R> {
    type Output = Self;
    fn add(self, other: u64) -> Self {
        let (high, low) = R::split(other.into());
        self.add_signed(&[low, high], false)
    }
}

impl<R: Radix> Sub<u64> for Limbs<R> {
    type Output = Self;
    fn sub(self, other: u64) -> Self {
        let (high, low) = R::split(other.into());
        self.add_signed(&[low, high], true)
    }
}
