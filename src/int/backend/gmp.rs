//! The `gmp` backend: GMP through rug.

use rug::Integer;
use rug::integer::Order;
use rug::ops::Pow;

use super::Crossovers;

pub type Big = Integer;

pub const CROSSOVERS: Crossovers =
    Crossovers { mul: 220, div: 600, word_div: usize::MAX, sqrt: 4000, decimal: 52 };

pub fn from_limbs(negative: bool, limbs: &[u64]) -> Big {
    let magnitude = Integer::from_digits(limbs, Order::Lsf);
    if negative { -magnitude } else { magnitude }
}

/// The limbs of the magnitude, least significant first.
pub fn limbs(a: &Big) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator {
    #[cfg(target_pointer_width = "64")]
    return a.as_limbs().iter().copied();
    #[cfg(not(target_pointer_width = "64"))]
    return to_limbs(a).into_iter();
}

pub fn to_limbs(a: &Big) -> Vec<u64> {
    a.to_digits(Order::Lsf)
}

/// The two most significant limbs of the magnitude, highest first. Missing ones are zero.
pub fn top_limbs(a: &Big) -> [u64; 2] {
    let below = a.significant_digits::<u64>().saturating_sub(2);
    let top = Integer::from(&*a.as_abs() >> (64 * below)).to_u128_wrapping();
    if top >> 64 == 0 { [top as u64, 0] } else { [(top >> 64) as u64, top as u64] }
}

pub fn from_digits(digits: &[u8], radix: u32) -> Big {
    Integer::parse_radix(digits, radix as i32).map(Integer::from).unwrap_or_default()
}

pub fn to_i128(a: &Big) -> Option<i128> {
    a.to_i128()
}

pub fn to_u128(a: &Big) -> Option<u128> {
    a.to_u128()
}

pub fn signum(a: &Big) -> i32 {
    a.cmp0() as i32
}

pub fn is_odd(a: &Big) -> bool {
    a.is_odd()
}

pub fn bits(a: &Big) -> u64 {
    // `significant_bits` is a `u32`, which our longest numbers overflow.
    a.significant_digits::<bool>() as u64
}

pub fn add(a: &Big, b: &Big) -> Big {
    (a + b).into()
}

pub fn sub(a: &Big, b: &Big) -> Big {
    (a - b).into()
}

pub fn mul(a: &Big, b: &Big) -> Big {
    (a * b).into()
}

pub fn shl(a: &Big, bits: u64) -> Big {
    (a << usize::try_from(bits).unwrap_or(usize::MAX)).into()
}

pub fn shr(a: &Big, bits: u64) -> Big {
    (a >> usize::try_from(bits).unwrap_or(usize::MAX)).into()
}

pub fn pow(a: &Big, exponent: u32) -> Big {
    a.pow(exponent).into()
}

pub fn div_rem_floor(a: &Big, b: &Big) -> (Big, Big) {
    a.div_rem_floor_ref(b).into()
}

pub fn sqrt(a: &Big) -> Big {
    a.sqrt_ref().into()
}

/// The greatest common divisor. GMP's is subquadratic, so ours never takes over.
pub fn gcd(a: &Big, b: &Big) -> Option<Big> {
    Some(a.gcd_ref(b).into())
}
