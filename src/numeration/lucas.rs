//! The greedy Lucas form.

use std::str::FromStr;

use super::digits::{Digits, not_standard};
use super::{Zeckendorf, powers};
use crate::{Error, Int, Result, golden};

/// A number as its greedy sum of Lucas numbers.
///
/// The weights from the right are L(0), L(1), … = 2, 1, 3, 4, 7, …. No two ones are adjacent, and L(0) and L(2)
/// are never both used.
///
/// ```
/// # use zeckon::{Int, numeration::Lucas};
/// assert_eq!(Lucas::encode(&Int::from(13))?.to_string(), "100001");
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Lucas(pub(super) Digits);

super::plain_digits!(Lucas);

impl Lucas {
    /// The form of `n`.
    ///
    /// # Errors
    /// If `n < 0`.
    pub fn encode(n: &Int) -> Result<Self> {
        n.require_non_negative("a number in Lucas form")?;
        // Read in base φ, the digits are some aφ + b. L(k) is φ^k plus its conjugate, so n = a + 2b. The rules
        // on the digits put the conjugate b√5 − n/φ strictly between −1 and √5 − 1, which leaves one b: the
        // first above (n/φ − 1)/√5 = (3n + 1 − (n + 2)φ)/5. With Zeckendorf's weights they are worth 2a + b.
        let b = (n * 3 - golden::floor_times_phi(&(n + 2))).floor_div(&5.into()) + 1;
        Ok(Self(Zeckendorf::encode(&(n * 2 - b * 3))?.0))
    }

    /// The number.
    pub fn value(&self) -> Int {
        weigh(&self.0)
    }

    /// The index k of each term L(k), descending.
    pub fn indices(&self) -> impl Iterator<Item = u64> + '_ {
        self.0.ones().rev()
    }
}

/// L(k) = 3·F(k + 1) − F(k + 2).
fn weigh(digits: &Digits) -> Int {
    let (value, lowered) = powers::weigh_twice(digits);
    lowered * 3 - value
}

impl FromStr for Lucas {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const FORM: &str = "greedy Lucas";
        let (digits, count) = Digits::parse(text)?;
        digits.refuse_adjacent_ones(count, text, FORM)?;
        if digits.has(0) && digits.has(2) {
            return Err(not_standard([count - 2, count], 1, text, FORM));
        }
        Ok(Self(digits))
    }
}
