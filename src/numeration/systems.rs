//! [`Numeration`] for the six systems whose digits are 0 and 1.
//!
//! Z(m) is the Zeckendorf digits of m, and A(m) = ⌊mφ⌋.
//!
//! | System | The digits of n | Why |
//! |---|---|---|
//! | `lazy` | The complement of Z(F(l + 3) − 2 − n), to the least length l for which that is not negative | l ones are worth F(l + 3) − 2, and no `00` becomes no `11`. |
//! | `phi` | Z(n·F(K)), with a point before the last K − 2 digits | φ^j ↦ F(j + K) is linear, and takes n to n·F(K). |
//! | `nega` | Z(n·F(K + 1) − A(n)·F(K)), padded to K − 2 digits and reversed | Read backwards in base φ, the digits are nφ − A(n). |
//! | `lucas` | Z(2n − 3b), with b = ⌊(3n − A(n + 2))/5⌋ + 1 | Read in base φ, the digits are aφ + b with a + 2b = n, and the rules leave one b. |
//! | `code` | Z(n) reversed, then `1` | By definition. |
//!
//! K is a little over log_φ |n|, enough that the expansion in base φ ends within K − 2 places.
//! From about 400 digits on, the two sides
//! of the point are converted apart, which halves the memory. The digits before the point stand for some aφ + b, and are
//! Z(2a + b). Those after it are the `nega` digits of −a, reversed.

use std::f64::consts::LOG10_2;

use super::digits::Digits;
use super::{BasePhi, Code, Lazy, LooseDigits, Lucas, Nega, Numeration, Zeckendorf, checksum};
use crate::fibonacci::{LOG2_PHI, fib, lucas};
use crate::{Error, Int, Result, Setting, context};

/// The base-10 logarithm of √5, by which F(k) is shorter than φ^k.
const LOG10_SQRT_5: f64 = 0.349_485_002_168_009_4;

/// The methods that pass on a form's own. `$fallible` puts its value in a `Result`.
macro_rules! own_methods {
    ($fallible:expr) => {
        type Base = ();

        fn encode_in(n: &Int, (): &()) -> Result<Self> {
            Self::encode(n)
        }

        fn parse_in(text: &str, (): &()) -> Result<Self> {
            text.parse()
        }

        fn decode(&self) -> Result<Int> {
            $fallible(self.value())
        }

        fn length(&self) -> u64 {
            self.length()
        }

        fn weight(&self) -> u64 {
            self.weight()
        }

        fn indices(&self) -> impl Iterator<Item = i64> {
            self.indices().map(|index| index as i64)
        }
    };
}

/// The methods of a form that is a sum of Fibonacci numbers.
macro_rules! fibonacci_methods {
    (|$form:ident| $terms:expr) => {
        own_methods!(Ok);

        fn terms(&self) -> Result<impl Iterator<Item = Int>> {
            let $form = self;
            check_terms(self, LOG10_SQRT_5).map(|()| $terms)
        }

        fn checksum(&self) -> Option<u64> {
            Some(checksum::fibonacci_sum(Numeration::indices(self)))
        }
    };
}

impl Numeration for Zeckendorf {
    fibonacci_methods!(|form| form.terms());

    fn parse_loose_in(text: &str, (): &()) -> Result<LooseDigits<Self>> {
        loose(text, Self)
    }

    fn keeps_rules(&self) -> bool {
        no_neighbours(self)
    }
}

impl Numeration for Lazy {
    fibonacci_methods!(|form| Numeration::indices(form).flat_map(fib));

    fn parse_loose_in(text: &str, (): &()) -> Result<LooseDigits<Self>> {
        loose(text, Self)
    }

    fn keeps_rules(&self) -> bool {
        // A 1 just right of the last digit closes the last run of zeros.
        gaps(Numeration::indices(self).chain([1])).all(|gap| gap <= 2)
    }
}

impl Numeration for Nega {
    fibonacci_methods!(|form| form.indices().flat_map(fib));

    fn parse_loose_in(text: &str, (): &()) -> Result<LooseDigits<Self>> {
        loose(text, Self)
    }

    fn keeps_rules(&self) -> bool {
        no_neighbours(self)
    }
}

impl Numeration for Code {
    fibonacci_methods!(|form| Numeration::indices(form).flat_map(fib));

    fn parse_loose_in(_: &str, (): &()) -> Result<LooseDigits<Self>> {
        Err(Error::domain("a code word ends at its first 11, so it cannot be read loosely"))
    }

    fn keeps_rules(&self) -> bool {
        no_neighbours(self)
    }
}

impl Numeration for Lucas {
    own_methods!(Ok);

    fn parse_loose_in(text: &str, (): &()) -> Result<LooseDigits<Self>> {
        loose(text, Self)
    }

    fn terms(&self) -> Result<impl Iterator<Item = Int>> {
        check_terms(self, 0.0).map(|()| Numeration::indices(self).flat_map(lucas))
    }

    fn keeps_rules(&self) -> bool {
        no_neighbours(self) && self.indices().filter(|&index| index <= 2).count() < 2
    }

    fn checksum(&self) -> Option<u64> {
        Some(checksum::lucas_sum(Numeration::indices(self)))
    }
}

impl Numeration for BasePhi {
    own_methods!(std::convert::identity);

    fn parse_loose_in(text: &str, (): &()) -> Result<LooseDigits<Self>> {
        Self::parse_unchecked(text).map(LooseDigits)
    }

    fn terms(&self) -> Result<impl Iterator<Item = Int>> {
        Err::<std::iter::Empty<Int>, _>(Error::domain("the terms in base phi are not integers"))
    }

    fn keeps_rules(&self) -> bool {
        no_neighbours(self)
    }

    fn checksum(&self) -> Option<u64> {
        let (a, b) = checksum::powers_of_phi(self.indices());
        (a == 0).then_some(b)
    }
}

fn loose<F>(text: &str, form: fn(Digits) -> F) -> Result<LooseDigits<F>> {
    Ok(LooseDigits(form(Digits::parse(text)?.0)))
}

fn no_neighbours(form: &impl Numeration) -> bool {
    gaps(form.indices()).all(|gap| gap >= 2)
}

fn gaps(mut indices: impl Iterator<Item = i64>) -> impl Iterator<Item = u64> {
    let mut last = indices.next().unwrap_or(0);
    indices.map(move |index| std::mem::replace(&mut last, index).abs_diff(index))
}

/// Refuses terms that are too long together, where that of index k is about φ^|k|/10^`log10_divisor`.
///
/// This also rules out the one error of [`fib`] and [`lucas`], a result past the ceiling on digits.
fn check_terms(form: &impl Numeration, log10_divisor: f64) -> Result<()> {
    let length = |index: i64| (index.abs() as f64 * LOG2_PHI * LOG10_2 - log10_divisor) as u64 + 1;
    check_total_length(form.indices().map(length).fold(0, u64::saturating_add))
}

/// Refuses terms of `total` decimal digits between them if that passes the context's limit.
pub(super) fn check_total_length(total: u64) -> Result<()> {
    let limit = context::max_digits().get();
    if total <= limit {
        return Ok(());
    }
    Err(Error::limit(format!("the terms have {total} digits in all, and the limit is {limit}"))
        .with_setting(Setting::MaxDigits))
}
