//! The default backend: num-bigint.

use std::borrow::Cow;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{Pow, ToPrimitive};

use super::Crossovers;

pub type Big = BigInt;

pub const CROSSOVERS: Crossovers = Crossovers { mul: 110, div: 250, word_div: 16, sqrt: 48, decimal: 24 };

pub fn from_limbs(negative: bool, limbs: &[u64]) -> Big {
    // num-bigint takes halves of limbs, the low one first.
    let limbs: Cow<[u64]> = if cfg!(target_endian = "little") {
        limbs.into()
    } else {
        limbs.iter().map(|limb| limb.rotate_left(32)).collect()
    };
    BigInt::from_slice(if negative { Sign::Minus } else { Sign::Plus }, bytemuck::cast_slice(&limbs))
}

/// The limbs of the magnitude, least significant first.
pub fn limbs(a: &Big) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator {
    a.iter_u64_digits()
}

pub fn to_limbs(a: &Big) -> Vec<u64> {
    a.magnitude().to_u64_digits()
}

/// The two most significant limbs of the magnitude, highest first. Missing ones are zero.
pub fn top_limbs(a: &Big) -> [u64; 2] {
    let mut limbs = a.iter_u64_digits().rev();
    [limbs.next().unwrap_or(0), limbs.next().unwrap_or(0)]
}

pub fn from_digits(digits: &[u8], radix: u32) -> Big {
    BigInt::parse_bytes(digits, radix).unwrap_or_default()
}

pub fn to_i128(a: &Big) -> Option<i128> {
    a.to_i128()
}

pub fn to_u128(a: &Big) -> Option<u128> {
    a.to_u128()
}

pub fn signum(a: &Big) -> i32 {
    match a.sign() {
        Sign::Minus => -1,
        Sign::NoSign => 0,
        Sign::Plus => 1,
    }
}

pub fn is_odd(a: &Big) -> bool {
    a.is_odd()
}

pub fn bits(a: &Big) -> u64 {
    a.bits()
}

pub fn add(a: &Big, b: &Big) -> Big {
    a + b
}

pub fn sub(a: &Big, b: &Big) -> Big {
    a - b
}

pub fn mul(a: &Big, b: &Big) -> Big {
    a * b
}

pub fn shl(a: &Big, bits: u64) -> Big {
    a << bits
}

pub fn shr(a: &Big, bits: u64) -> Big {
    a >> bits
}

pub fn pow(a: &Big, exponent: u32) -> Big {
    Pow::pow(a, exponent)
}

pub fn div_rem_floor(a: &Big, b: &Big) -> (Big, Big) {
    // num-bigint would work through every zero limb of a divisor that is a multiple of a high power of two.
    // One floor may be taken after another only if the second divisor is positive.
    let Some(zeros) = b.trailing_zeros().filter(|&zeros| zeros >= 256 && b.sign() == Sign::Plus) else {
        return a.div_mod_floor(b);
    };
    let high = a >> zeros;
    let (quotient, rest) = high.div_mod_floor(&(b >> zeros));
    (quotient, a - ((high - rest) << zeros))
}

pub fn sqrt(a: &Big) -> Big {
    a.sqrt()
}

/// The greatest common divisor, or `None` where ours is faster: num-bigint takes one bit a step.
pub fn gcd(a: &Big, b: &Big) -> Option<Big> {
    let (a, b) = (a.magnitude().to_u128()?, b.magnitude().to_u128()?);
    Some(a.gcd(&b).into())
}
