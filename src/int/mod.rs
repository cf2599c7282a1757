//! [`Int`], and the arithmetic under it.

mod arithmetic;
mod bits;
mod convert;
pub(crate) mod gcd;
mod in_place;
pub(crate) mod limbs;
mod modulus;
mod ntt;
mod ops;
mod parallel;
pub(crate) mod phi;
mod product_sum;
mod residues;
mod roots;
pub(crate) mod series;
mod text;
mod traits;

use std::borrow::Cow;

pub(crate) use in_place::Operation;
use limbs::{Binary, Decimal, Limbs, Radix};
pub(crate) use modulus::{Modulus, power_of_word};
pub(crate) use ops::balanced_fold;
pub(crate) use product_sum::ProductSum;
pub(crate) use residues::{Residues, Words, with_residues};

#[cfg(feature = "serde")]
pub(crate) use traits::deserialize_number;

use crate::{Error, Result};

/// From this many limbs, a number that is read or about to be printed is decimal.
const DECIMAL_FROM: usize = 24;

/// From this many limbs, a power or a Fibonacci number is computed in decimal. A shorter one is quicker to compute on in
/// binary, and changing its radix costs little.
const COMPUTED_IN_DECIMAL_FROM: usize = 512;

/// An integer of any size.
///
/// It has the usual operators, on values and references and with an `i64` on the right, and they mean what they
/// do on the primitive integers: `/` rounds toward zero, `>>` rounds down, and `&`, `|`, `^` and `!` work on two's
/// complement. `/` and `%` panic on a zero divisor, where [`Self::div_rem_floor`] returns an error. It implements
/// the traits of num-traits and num-integer, and with the `serde` feature it is serialized as a decimal string.
///
/// Parsing, printing, products, quotients, roots and greatest common divisors are all subquadratic, and long ones
/// use the threads of the current [`Context`](crate::Context).
///
/// ```
/// # use zeckon::Int;
/// let n: Int = "100000000000000000000".parse()?;
/// let (quotient, rest) = (&n * &n * 5).isqrt()?.div_rem_floor(&Int::from(1000))?;
/// assert_eq!((quotient.to_string().as_str(), rest), ("223606797749978969", 640.into()));
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone)]
pub struct Int(Repr);

/// A long number that was read from text, or is likely to be printed, stays in decimal limbs. Sums, products,
/// quotients and roots of it stay decimal too, so a query from text to text never changes radix.
#[derive(Clone)]
enum Repr {
    /// A magnitude below 2^128, as its two limbs. Zero is not negative.
    Short { negative: bool, limbs: [u64; 2] },
    /// Never shorter than three limbs.
    Binary(Limbs<Binary>),
    /// Never shorter than [`DECIMAL_FROM`].
    Decimal(Limbs<Decimal>),
}

/// Evaluates `$body` with `$radix` naming the radix that `$value` is held in.
macro_rules! in_radix_of {
    ($value:expr, $radix:ident => $body:expr) => {
        if $value.is_decimal() {
            type $radix = $crate::int::limbs::Decimal;
            $body
        } else {
            type $radix = $crate::int::limbs::Binary;
            $body
        }
    };
}
use in_radix_of;

/// A radix whose limbs can be borrowed from, or moved into, an [`Int`].
trait IntRadix: Radix {
    fn view(value: &Int) -> Cow<'_, Limbs<Self>>;
    fn wrap(limbs: Limbs<Self>) -> Int;
}

impl IntRadix for Binary {
    fn view(value: &Int) -> Cow<'_, Limbs<Self>> {
        match &value.0 {
            Repr::Short { negative, limbs } => Cow::Owned(Limbs::new(limbs.into()).with_sign(*negative)),
            Repr::Binary(limbs) => Cow::Borrowed(limbs),
            Repr::Decimal(limbs) => Cow::Owned(limbs.convert()),
        }
    }

    #[inline]
    fn wrap(limbs: Limbs<Self>) -> Int {
        Int(match limbs.len() {
            ..=2 => Repr::Short { negative: limbs.is_negative(), limbs: [limbs.limb(0), limbs.limb(1)] },
            _ => Repr::Binary(limbs),
        })
    }
}

impl IntRadix for Decimal {
    fn view(value: &Int) -> Cow<'_, Limbs<Self>> {
        match &value.0 {
            Repr::Short { .. } | Repr::Binary(_) => Cow::Owned(Binary::view(value).convert()),
            Repr::Decimal(limbs) => Cow::Borrowed(limbs),
        }
    }

    fn wrap(limbs: Limbs<Self>) -> Int {
        if limbs.len() < DECIMAL_FROM { Binary::wrap(limbs.convert()) } else { Int(Repr::Decimal(limbs)) }
    }
}

impl Int {
    /// Zero.
    pub const ZERO: Self = Self::short(false, 0);

    /// Whether the number is zero.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.short_magnitude() == Some(0)
    }

    /// Whether the number is below zero.
    #[inline]
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Short { negative, .. } => *negative,
            Repr::Binary(limbs) => limbs.is_negative(),
            Repr::Decimal(limbs) => limbs.is_negative(),
        }
    }

    /// Whether the number is odd.
    pub fn is_odd(&self) -> bool {
        self.limbs().first().is_some_and(|limb| limb % 2 == 1)
    }

    /// −1, 0 or 1.
    #[inline]
    pub fn signum(&self) -> i32 {
        if self.is_negative() { -1 } else { i32::from(!self.is_zero()) }
    }

    /// The absolute value.
    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// An estimate of the base-10 logarithm of the magnitude, in constant time. Zero gives −∞.
    pub fn log10(&self) -> f64 {
        self.log2() * std::f64::consts::LOG10_2
    }

    /// The base-2 logarithm of the magnitude, to a relative error of a few ulps. Zero gives −∞.
    pub(crate) fn log2(&self) -> f64 {
        in_radix_of!(self, R => limbs::log2::<R>(self.limbs()))
    }

    /// The nearest `f64` to within a relative 10^−12, or an infinity. It is for estimates only.
    pub(crate) fn approx(&self) -> f64 {
        self.to_i128().map_or_else(|| f64::from(self.signum()) * self.log2().exp2(), |small| small as f64)
    }

    /// The number of bits in the magnitude. Zero has none.
    pub fn bits(&self) -> u64 {
        // The logarithm is below 2^36 and good to a few ulps, so it decides unless it is very near an integer.
        if self.is_decimal()
            && let log2 = self.log2()
            && (log2 - log2.round()).abs() > 1e-3
        {
            return log2 as u64 + 1;
        }
        let words = self.words();
        words.last().map_or(0, |top| 64 * words.len() as u64 - u64::from(top.leading_zeros()))
    }

    /// Refuses a negative number. `name` says what it stands for: "a pile", "the index".
    pub(crate) fn require_non_negative(&self, name: &str) -> Result<()> {
        self.require_at_least(0, name)
    }

    /// Refuses a number below `least`. `name` says what it stands for.
    pub(crate) fn require_at_least(&self, least: i64, name: &str) -> Result<()> {
        if *self >= least {
            return Ok(());
        }
        let rule =
            if least == 0 { "cannot be negative".to_owned() } else { format!("must be at least {least}") };
        Err(Error::domain(format!("{name} {rule}, but it is {}", self.brief())))
    }

    #[inline]
    fn is_decimal(&self) -> bool {
        matches!(self.0, Repr::Decimal(_))
    }

    #[inline]
    pub(crate) fn limb_count(&self) -> usize {
        self.limbs().len()
    }

    /// The limbs of the magnitude in the radix that it is held in, with no zeros at their top.
    #[inline]
    fn limbs(&self) -> &[u64] {
        match &self.0 {
            Repr::Short { limbs, .. } => &limbs[..if limbs[1] != 0 { 2 } else { usize::from(limbs[0] != 0) }],
            Repr::Binary(limbs) => limbs.limbs(),
            Repr::Decimal(limbs) => limbs.limbs(),
        }
    }

    /// The same number, held in radix `R` if it is long enough for that to matter.
    fn held_in<R: IntRadix>(self) -> Self {
        let decimal = !R::IS_BINARY && self.limb_count() >= DECIMAL_FROM;
        if decimal == self.is_decimal() { self } else { R::wrap(R::view(&self).into_owned()) }
    }

    /// The same number, ready for a result that will be printed.
    pub(crate) fn for_printing(self) -> Self {
        self.held_in::<Decimal>()
    }

    /// The same number, ready for shifts, or for many steps with short operands as in Euclid's algorithm.
    pub(crate) fn for_short_steps(self) -> Self {
        self.held_in::<Binary>()
    }

    #[inline]
    const fn short(negative: bool, magnitude: u128) -> Self {
        Self(Repr::Short {
            negative: negative && magnitude != 0,
            limbs: [magnitude as u64, (magnitude >> 64) as u64],
        })
    }

    /// The magnitude, if it is below 2^128.
    #[inline]
    fn short_magnitude(&self) -> Option<u128> {
        let Repr::Short { limbs: [low, high], .. } = self.0 else { return None };
        Some(u128::from(high) << 64 | u128::from(low))
    }

    /// The number with this sign and these binary limbs, which may have zeros at their top.
    #[inline]
    fn signed(negative: bool, limbs: Vec<u64>) -> Self {
        Binary::wrap(Limbs::new(limbs).with_sign(negative))
    }
}

impl Default for Int {
    fn default() -> Self {
        Self::ZERO
    }
}
