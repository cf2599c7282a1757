//! Limits on the size of numbers. Work past a limit is refused with [`ErrorKind::Limit`] before it starts.
//!
//! [`ErrorKind::Limit`]: crate::ErrorKind::Limit

use crate::{Error, Int, Result, Setting};

/// The most decimal digits that a number may have.
///
/// The limit in force is that of the current [`Context`](crate::Context).
///
/// ```
/// # use zeckon::{Int, limits::MaxDigits};
/// let limit = MaxDigits::new(3)?;
/// assert!(limit.check(&Int::from(-999)).is_ok());
/// assert!(limit.check(&Int::from(1000)).is_err());
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MaxDigits(u64);

impl MaxDigits {
    /// The highest limit that can be set.
    pub const CEILING: Self = Self(4_000_000_000);
    pub(crate) const DEFAULT: Self = Self(1_000_000_000);

    /// A limit of `digits` decimal digits.
    ///
    /// # Errors
    /// If `digits` is zero or above [`Self::CEILING`].
    pub fn new(digits: u64) -> Result<Self> {
        match digits {
            0 => Err(Error::domain("the limit on digits must be at least 1")),
            _ if digits > Self::CEILING.0 => {
                Err(Error::limit(format!("the limit on digits can be at most {}", Self::CEILING.0)))
            }
            _ => Ok(Self(digits)),
        }
    }

    /// The limit as a number.
    pub fn get(self) -> u64 {
        self.0
    }

    /// Whether every `i64` is within the limit, so that arithmetic in machine words needs no check.
    pub(crate) fn holds_words(self) -> bool {
        self.0 > u64::from(i64::MAX.ilog10())
    }

    /// The lower of this limit and `digits`, which counts as at least 1.
    pub(crate) fn at_most(self, digits: u64) -> Self {
        Self(self.0.min(digits.max(1)))
    }

    /// Checks a number that exists.
    ///
    /// # Errors
    /// If `value` has more digits than the limit.
    pub fn check(self, value: &Int) -> Result<()> {
        // The logarithm is good to far better than one digit, so only a near miss needs the exact count.
        if 20 * value.limb_count() as u64 <= self.0 || value.log10() < self.0 as f64 - 1.0 {
            return Ok(());
        }
        match value.decimal_len() {
            digits if digits <= self.0 => Ok(()),
            digits => Err(self.refusal(format!("a number has {digits} digits"))),
        }
    }

    /// Checks a number before it is computed, from an estimate of its base-10 logarithm.
    ///
    /// An estimate within one digit of the limit passes, so that nothing legal is refused.
    ///
    /// # Errors
    /// If the number is certain to have more digits than the limit, or the system has no room to compute it.
    pub fn check_estimate(self, log10: f64) -> Result<()> {
        if log10 <= self.0 as f64 + 1.0 {
            return check_room(log10);
        }
        let digits = match log10 {
            ..1e15 => format!("about {log10:.0}"),
            ..1e300 => format!("about {log10:.1e}"),
            _ => "over 1e300".to_owned(),
        };
        Err(self.refusal(format!("a number would have {digits} digits")))
    }

    fn refusal(self, what: String) -> Error {
        let error = Error::limit(format!("{what}, and the limit is {}", self.0));
        if self == Self::CEILING { error } else { error.with_setting(Setting::MaxDigits) }
    }
}

/// Asks the system for the memory that computing so many `digits` takes, and gives it back untouched. An allocation
/// that fails in the middle of the work could only end the process.
fn check_room(digits: f64) -> Result<()> {
    const LONG: f64 = 1e7;
    /// The peak of a power or a Fibonacci number.
    const BYTES_PER_DIGIT: f64 = 2.5;
    let (bytes, mut room) = ((digits * BYTES_PER_DIGIT) as usize, Vec::<u8>::new());
    if digits < LONG || room.try_reserve_exact(bytes).is_ok() {
        // The compiler may otherwise leave the allocation out.
        std::hint::black_box(&room);
        return Ok(());
    }
    Err(Error::limit(format!(
        "a number of about {digits:.0} digits needs {} MiB, which the system refuses",
        bytes >> 20
    )))
}

impl Default for MaxDigits {
    /// 10^9 digits.
    fn default() -> Self {
        Self::DEFAULT
    }
}
