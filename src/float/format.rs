//! Floating-point formats, and rounding to them.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use super::{Float, Radix};
use crate::error::quote;
use crate::real::Real;
use crate::{Error, Int, Result};

/// A number that is rounded to a format with no bound on its exponent lies within 10^±`MAX_SCALE`.
const MAX_SCALE: f64 = 1e5;

/// A binary or decimal floating-point format. The named ones have IEEE 754's subnormal numbers and overflow.
///
/// ```
/// # use zeckon::precision::Format;
/// assert_eq!("f64".parse::<Format>()?.bits(), 53);
/// assert_eq!(Format::with_bits(100)?.to_string(), "100-bit floats");
/// assert_eq!((Format::D64.radix(), Format::D64.digits()), (10, 16));
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Format {
    radix: Radix,
    digits: u32,
    standard: Option<Standard>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Standard {
    name: &'static str,
    /// Finite numbers are below radix^(max_exponent + 1), and normal ones at least radix^(1 − max_exponent).
    max_exponent: i64,
}

impl Format {
    /// bfloat16: 8 bits, with the range of [`Self::F32`].
    pub const BF16: Self = Self::named("bf16", Radix::Two, 8, 127);
    /// IEEE binary16: 11 bits.
    pub const F16: Self = Self::named("f16", Radix::Two, 11, 15);
    /// IEEE binary32, C's `float`: 24 bits.
    pub const F32: Self = Self::named("f32", Radix::Two, 24, 127);
    /// IEEE binary64, C's `double`: 53 bits.
    pub const F64: Self = Self::named("f64", Radix::Two, 53, 1023);
    /// The x87 extended format: 64 bits.
    pub const F80: Self = Self::named("f80", Radix::Two, 64, 16383);
    /// IEEE binary128: 113 bits.
    pub const F128: Self = Self::named("f128", Radix::Two, 113, 16383);
    /// IEEE decimal32: 7 digits.
    pub const D32: Self = Self::named("d32", Radix::Ten, 7, 96);
    /// IEEE decimal64: 16 digits.
    pub const D64: Self = Self::named("d64", Radix::Ten, 16, 384);
    /// IEEE decimal128: 34 digits.
    pub const D128: Self = Self::named("d128", Radix::Ten, 34, 6144);
    /// Every named binary format, narrowest first.
    pub const NAMED: &[Self] = &[Self::BF16, Self::F16, Self::F32, Self::F64, Self::F80, Self::F128];
    /// Every named decimal format, narrowest first.
    pub const NAMED_DECIMAL: &[Self] = &[Self::D32, Self::D64, Self::D128];
    /// The widest binary significand.
    pub const MAX_BITS: u32 = 4096;
    /// The widest decimal significand.
    pub const MAX_DIGITS: u32 = 1200;

    const fn named(name: &'static str, radix: Radix, digits: u32, max_exponent: i64) -> Self {
        Self { radix, digits, standard: Some(Standard { name, max_exponent }) }
    }

    /// A binary significand of `bits` bits, the leading one included, with no bound on the exponent.
    ///
    /// # Errors
    /// If `bits` is below 2 or above [`Self::MAX_BITS`].
    pub fn with_bits(bits: u32) -> Result<Self> {
        match bits {
            ..2 => Err(Error::domain(format!("a significand needs at least 2 bits, but it has {bits}"))),
            2..=Self::MAX_BITS => Ok(Self { radix: Radix::Two, digits: bits, standard: None }),
            _ => Err(Error::limit(format!("a significand can have at most {} bits", Self::MAX_BITS))),
        }
    }

    /// A decimal significand of `digits` digits, with no bound on the exponent. Ties go to the even digit, as by
    /// default in Python's `decimal`.
    ///
    /// # Errors
    /// If `digits` is zero or above [`Self::MAX_DIGITS`].
    pub fn with_digits(digits: u32) -> Result<Self> {
        match digits {
            0 => Err(Error::domain("a significand needs at least 1 digit")),
            1..=Self::MAX_DIGITS => Ok(Self { radix: Radix::Ten, digits, standard: None }),
            _ => Err(Error::limit(format!("a significand can have at most {} digits", Self::MAX_DIGITS))),
        }
    }

    /// The width of the significand in bits, the leading one included. For a decimal format, the bits that hold it.
    pub fn bits(self) -> u32 {
        match self.radix {
            Radix::Two => self.digits,
            Radix::Ten => (f64::from(self.digits) * std::f64::consts::LOG2_10).ceil() as u32,
        }
    }

    /// The width of the significand in digits of the format's own radix.
    pub fn digits(self) -> u32 {
        self.digits
    }

    /// 2 or 10.
    pub fn radix(self) -> u32 {
        self.radix.get()
    }

    pub(crate) fn base(self) -> Radix {
        self.radix
    }

    /// The greatest exponent of a finite number, if there is one.
    pub(crate) fn max_exponent(self) -> Option<i64> {
        self.standard.map(|standard| standard.max_exponent)
    }

    /// radix^digits. Every integer up to this size is exact in the format.
    pub(crate) fn exact_integers(self) -> Int {
        self.radix.power(self.digits.into())
    }

    /// 1/u, where rounding changes a normal number x by at most u·|x|.
    pub(crate) fn inverse_roundoff(self) -> Int {
        self.radix.power((self.digits - 1).into()) * 2
    }

    /// The exponent of the last place that the format keeps of a number of this [`Float::magnitude`].
    pub(crate) fn last_place(self, magnitude: i64) -> i64 {
        let normal = self.max_exponent().map_or(i64::MIN, |max_exponent| 2 - max_exponent);
        magnitude.max(normal) - i64::from(self.digits)
    }

    /// Whether the format holds a rounded value as an infinity.
    pub(crate) fn overflows(self, value: &Float) -> bool {
        !value.significand.is_zero() && self.max_exponent().is_some_and(|max| value.magnitude() > max + 1)
    }

    /// Rounds a number of the format's radix to nearest, ties to even, as if there were no overflow.
    pub(crate) fn round(self, value: Float) -> Float {
        let exponent = self.last_place(value.magnitude());
        let dropped @ 1.. = exponent - value.exponent else { return value };
        let twice = &value.significand * 2;
        let halves = self.radix.shift(&twice, -dropped);
        let down = halves.half();
        let up = halves.is_odd() && (down.is_odd() || self.radix.shift(&halves, dropped) != twice);
        Float::new(if up { down + 1 } else { down }, exponent, self.radix)
    }

    /// [`Self::round`] for an integer.
    pub(crate) fn round_int(self, n: &Int) -> Float {
        self.round(Float::new(n.clone(), 0, self.radix))
    }

    /// [`Self::round`] for a ratio with a positive denominator. It need not be in lowest terms.
    pub(crate) fn round_ratio(self, numerator: &Int, denominator: &Int) -> Float {
        if *denominator == 1 || numerator.is_zero() {
            return self.round_int(numerator);
        }
        let [above, below] = [numerator, denominator].map(|part| self.radix.digits(part) as i64);
        let places = i64::from(self.digits) + 3 + below - above;
        let scaled = self.radix.shift(numerator, places.max(0));
        let (floor, rest) = scaled.floor_div_rem(&self.radix.shift(denominator, (-places).max(0)));
        self.round(Float::between(&floor, rest.is_zero(), -places, self.radix))
    }

    /// [`Self::round`] for any real number.
    ///
    /// # Errors
    /// If the number cannot be told from zero or from a tie, or the format has no bound and the number is huge or tiny.
    pub(crate) fn round_real(self, x: &Real) -> Result<Float> {
        if let Some((numerator, denominator)) = x.as_ratio() {
            return Ok(self.round_ratio(&numerator, &denominator));
        }
        let sign = match x.sign()? {
            Ordering::Equal => return Ok(self.round_int(&Int::ZERO)),
            Ordering::Less => -1,
            Ordering::Greater => 1,
        };
        let size = x.log10_estimate()?;
        if size.abs() > MAX_SCALE {
            return self.out_of_scale(sign, size > 0.0);
        }
        // With digits + 3 digits in the floor, which may be one further from zero than the product, the last place
        // that is kept is well above the last that is known.
        let wanted = i64::from(self.digits) + 3;
        let mut places = wanted + 2 - (size / f64::from(self.radix()).log10()) as i64;
        loop {
            let scale = Float::new(1.into(), places, self.radix);
            // A surd that is no fraction is irrational, and has a quicker floor than that of a general product.
            let (floor, exact) = match x.surd() {
                Some(_) if places >= 0 => (x.floor_times(&scale.floor())?, false),
                _ => x.try_mul(&scale.real())?.split()?,
            };
            if exact || self.radix.digits(&floor) as i64 >= wanted {
                return Ok(self.round(Float::between(&floor, exact, -places, self.radix)));
            }
            places += wanted;
        }
    }

    /// What a number rounds to that is far `above` the format's range, or far below it.
    fn out_of_scale(self, sign: i64, above: bool) -> Result<Float> {
        match self.max_exponent() {
            Some(max) => Ok(Float::new(Int::from(if above { sign } else { 0 }), max + 1, self.radix)),
            None => Err(Error::limit(format!(
                "a number that is rounded must be 0, or 10^-{MAX_SCALE} to 10^{MAX_SCALE} in size"
            ))),
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    /// Reads the name of a named format in either case, IEEE's name for it such as `binary32` or `decimal64`, or one
    /// of `half`, `float`, `single`, `double`, `long double` and `quad`.
    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_ascii_lowercase();
        let name = match name.as_str() {
            "half" => "f16".into(),
            "float" | "single" => "f32".into(),
            "double" => "f64".into(),
            "long double" => "f80".into(),
            "quad" => "f128".into(),
            "float128" => {
                let cause = "float128 could mean two things: NumPy's type of that name, which is f80 on x86, or IEEE's binary128";
                return Err(Error::syntax(cause).with_hint("write f80 or f128"));
            }
            name => name.replace("binary", "f").replace("float", "f").replace("decimal", "d"),
        };
        let all = Self::NAMED.iter().chain(Self::NAMED_DECIMAL);
        all.clone().copied().find(|format| format.to_string() == name).ok_or_else(|| {
            let names: Vec<_> = all.map(Self::to_string).collect();
            Error::syntax(format!("there is no float format called {}", quote(text)))
                .with_hint(format!("the formats are {}", names.join(", ")))
        })
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.standard, self.radix) {
            (Some(standard), _) => f.pad(standard.name),
            (None, Radix::Two) => f.pad(&format!("{}-bit floats", self.digits)),
            (None, Radix::Ten) => f.pad(&format!("{}-digit decimal floats", self.digits)),
        }
    }
}
