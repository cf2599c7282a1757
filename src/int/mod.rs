//! [`Int`], and the arithmetic under it.

mod arithmetic;
mod backend;
mod bits;
mod convert;
pub(crate) mod gcd;
pub(crate) mod limbs;
mod modulus;
mod ntt;
mod ops;
mod parallel;
pub(crate) mod phi;
mod roots;
pub(crate) mod series;
mod text;
mod traits;

use std::borrow::Cow;

use backend::Big;
use backend::Crossovers;
use limbs::{Binary, Decimal, Limbs, Radix};
pub(crate) use modulus::Modulus;
pub(crate) use ops::balanced_fold;

pub(crate) use text::leading_digits;
#[cfg(feature = "serde")]
pub(crate) use traits::deserialize_number;

use crate::{Error, Result};

/// Where our own algorithms take over from the backend's.
const CROSSOVERS: Crossovers = backend::CROSSOVERS;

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
    Binary(Big),
    /// Never shorter than `CROSSOVERS.decimal`.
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
        Cow::Owned(match &value.0 {
            Repr::Binary(big) => Limbs::from_backend(big),
            Repr::Decimal(limbs) => limbs.convert(),
        })
    }

    fn wrap(limbs: Limbs<Self>) -> Int {
        Int::from_big(limbs.to_backend())
    }
}

impl IntRadix for Decimal {
    fn view(value: &Int) -> Cow<'_, Limbs<Self>> {
        match &value.0 {
            Repr::Binary(big) => Cow::Owned(Limbs::from_backend(big)),
            Repr::Decimal(limbs) => Cow::Borrowed(limbs),
        }
    }

    fn wrap(limbs: Limbs<Self>) -> Int {
        if limbs.len() < CROSSOVERS.decimal {
            Int::from_big(limbs.to_backend())
        } else {
            Int(Repr::Decimal(limbs))
        }
    }
}

impl Int {
    /// Zero.
    pub const ZERO: Self = Self(Repr::Binary(Big::ZERO));

    /// Whether the number is zero.
    pub fn is_zero(&self) -> bool {
        self.signum() == 0
    }

    /// Whether the number is below zero.
    pub fn is_negative(&self) -> bool {
        self.signum() < 0
    }

    /// Whether the number is odd.
    pub fn is_odd(&self) -> bool {
        match &self.0 {
            Repr::Binary(big) => backend::is_odd(big),
            Repr::Decimal(limbs) => limbs.limb(0) % 2 == 1,
        }
    }

    /// −1, 0 or 1.
    pub fn signum(&self) -> i32 {
        match &self.0 {
            Repr::Binary(big) => backend::signum(big),
            Repr::Decimal(limbs) => 1 - 2 * i32::from(limbs.is_negative()),
        }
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
        match &self.0 {
            Repr::Binary(big) => limbs::log2_from_top::<Binary>(backend::top_limbs(big), self.limb_count()),
            Repr::Decimal(limbs) => limbs.log2(),
        }
    }

    /// The nearest `f64` to within a relative 10^−12, or an infinity. It is for estimates only.
    pub(crate) fn approx(&self) -> f64 {
        self.to_i128().map_or_else(|| f64::from(self.signum()) * self.log2().exp2(), |small| small as f64)
    }

    /// The number of bits in the magnitude. Zero has none.
    pub fn bits(&self) -> u64 {
        let log2 = self.log2();
        // The logarithm is below 2^36 and good to a few ulps, so it decides unless it is very near an integer.
        if self.is_decimal() && (log2 - log2.round()).abs() > 1e-3 {
            return log2 as u64 + 1;
        }
        backend::bits(&self.big())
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

    fn is_decimal(&self) -> bool {
        matches!(self.0, Repr::Decimal(_))
    }

    pub(crate) fn limb_count(&self) -> usize {
        match &self.0 {
            Repr::Binary(big) => backend::bits(big).div_ceil(64) as usize,
            Repr::Decimal(limbs) => limbs.len(),
        }
    }

    /// The same number, held in radix `R` if it is long enough for that to matter.
    fn held_in<R: IntRadix>(self) -> Self {
        let decimal = R::BASE == Decimal::BASE && self.limb_count() >= CROSSOVERS.decimal;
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

    fn from_big(big: Big) -> Self {
        Self(Repr::Binary(big))
    }

    fn big(&self) -> Cow<'_, Big> {
        match &self.0 {
            Repr::Binary(big) => Cow::Borrowed(big),
            Repr::Decimal(limbs) => Cow::Owned(limbs.to_backend()),
        }
    }
}

impl Default for Int {
    fn default() -> Self {
        Self::ZERO
    }
}
