//! Simple continued fractions a₀ + 1/(a₁ + 1/(a₂ + …)), and their convergents.
//!
//! The first term is ⌊x⌋ and all others are positive. A rational has finitely many terms, and its last is above 1
//! unless it is an integer. The terms of a quadratic surd repeat. Every term that is given here is proved.
//!
//! ```
//! # use zeckon::{Int, continued_fraction::{self, ContinuedFraction}, real::Real};
//! let root = Real::from(Int::from(7)).sqrt()?;
//! assert_eq!(ContinuedFraction::of(&root)?.to_string(), "[2; (1, 1, 1, 4)]");
//!
//! let terms = continued_fraction::terms(&Real::pi(), 4)?;
//! assert_eq!(terms, [3, 7, 15, 1]);
//! assert_eq!(continued_fraction::convergents(terms).last(), Some("355/113".parse()?));
//! # Ok::<(), zeckon::Error>(())
//! ```

mod certified;
mod convergents;
mod neighbours;
mod periodic;
mod verify;

use std::fmt;

pub(crate) use certified::{leading_terms, typical_precision};
pub use convergents::{Convergents, convergents};
pub(crate) use neighbours::Neighbours;
use periodic::SurdTerms;

use crate::int::gcd;
use crate::real::Real;
use crate::{Context, Error, Int, Rational, Result, Setting, context};

/// The most terms that [`ContinuedFraction::of`] examines for the period of a short surd.
const MAX_PERIOD: u64 = 10_000_000;

/// The continued fraction of a number: all of it, or its first terms.
///
/// It prints as `[3; 7]` if it ends, as `[2; (1, 1, 1, 4)]` if it repeats, and as `[3; 7, 15, ...]` if it is cut off.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ContinuedFraction {
    /// Never empty.
    terms: Vec<Int>,
    tail: Tail,
}

/// What follows the listed terms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Tail {
    Nothing,
    Period(Vec<Int>),
    /// At least one more term.
    More,
}

impl ContinuedFraction {
    /// The whole continued fraction of a rational or a quadratic surd.
    ///
    /// A rational of n digits takes O(M(n) log n) time. A surd takes linear time in its length for each term.
    ///
    /// # Errors
    /// If `x` is not known to be rational or quadratic, or if no period shows within 10⁷ terms. For a surd like
    /// √D, where D has d > 36 digits, that limit is about 8 + d/60 times lower.
    pub fn of(x: &Real) -> Result<Self> {
        let x = x.simplified()?;
        if x.surd().is_none() {
            let cause = format!("{} is not known to be rational or quadratic", x.brief());
            return Err(Error::domain(cause).with_hint("ask for a number of terms"));
        }
        let room = Context::current().max_memory() / size_of::<Int>() as u64;
        Self::whole_within(&x, MAX_PERIOD.min(room))?.ok_or_else(|| {
            let error = Error::limit(format!("the period of {} is too long to list", x.brief()));
            if room < MAX_PERIOD { error.with_setting(Setting::MaxMemory) } else { error }
        })
    }

    /// As [`Self::of`] where that applies, and else the first `count` terms.
    ///
    /// # Errors
    /// As [`Self::first`], and if a period is too long.
    pub fn whole_or_first(x: &Real, count: usize) -> Result<Self> {
        let x = x.simplified()?;
        if x.surd().is_some() { Self::of(&x) } else { Self::first(&x, count) }
    }

    /// The first `count` terms of any real number, or all of them if it has fewer. No period is looked for.
    ///
    /// Terms with n digits between them take O(M(n) log n) time, once `x` is known to about 2n digits.
    ///
    /// # Errors
    /// If `count` is zero, if the terms would pass the context's limit on memory or the precision its limit on
    /// digits, and as [`Real::floor`] where `x` cannot be told from a fraction.
    pub fn first(x: &Real, count: usize) -> Result<Self> {
        if count == 0 {
            return Err(Error::domain("the number of terms must be at least 1"));
        }
        let x = x.simplified()?;
        let bits = typical_precision(count);
        let mut expansion = match x.as_rational() {
            Some(fraction) if fraction.denominator().bits() / 4 <= bits => Self::from(&fraction),
            _ => {
                let bytes = (count as u64).saturating_mul(size_of::<Int>() as u64);
                context::check_memory(bytes, "the terms of the continued fraction")?;
                match SurdTerms::of(&x).filter(SurdTerms::is_short) {
                    Some(mut surd) => {
                        let terms = (0..count).map(|_| surd.next_term()).collect::<Result<_>>()?;
                        Self { terms, tail: Tail::More }
                    }
                    None => leading_terms(&x, bits, |terms| terms.len() >= count)?,
                }
            }
        };
        if expansion.terms.len() > count {
            expansion.terms.truncate(count);
            expansion.tail = Tail::More;
        }
        Ok(expansion)
    }

    /// The whole continued fraction of a number that is held as a rational, or as a surd whose period shows within
    /// about `steps` terms.
    pub(crate) fn whole_within(x: &Real, steps: u64) -> Result<Option<Self>> {
        if let Some(fraction) = x.as_rational() {
            return Ok(Some(Self::from(&fraction)));
        }
        let Some(surd) = SurdTerms::of(x) else { return Ok(None) };
        Ok(surd.split_at_period(steps)?.map(|(terms, period)| Self { terms, tail: Tail::Period(period) }))
    }

    /// The claim that a number starts with `terms` and goes on, with `period` if that is not empty.
    pub(crate) fn infinite(terms: Vec<Int>, period: Vec<Int>) -> Self {
        Self { terms, tail: if period.is_empty() { Tail::More } else { Tail::Period(period) } }
    }

    /// The terms before the period, or all that are listed if there is none. The first, ⌊x⌋, is always among them.
    pub fn terms(&self) -> &[Int] {
        &self.terms
    }

    /// The shortest block of terms that repeats for ever after [`Self::terms`], if one was found.
    pub fn period(&self) -> Option<&[Int]> {
        match &self.tail {
            Tail::Period(period) => Some(period),
            Tail::Nothing | Tail::More => None,
        }
    }

    /// Whether the number is the rational that [`Self::terms`] stands for.
    pub fn is_finite(&self) -> bool {
        self.tail == Tail::Nothing
    }

    /// The [convergents](convergents()) of [`Self::terms`]. Each is made when it is asked for.
    ///
    /// # Errors
    /// If together they would pass the context's limit on digits: they are quadratic in size.
    pub fn convergents(&self) -> Result<Convergents<std::slice::Iter<'_, Int>>> {
        let denominators = gcd::log2_continuants(&self.terms[1..], 0.0);
        let whole = self.terms[0].log10().max(0.0);
        let total: f64 = denominators.map(|log2| 2.0 * log2 * std::f64::consts::LOG10_2 + whole).sum();
        let limit = context::max_digits().get();
        if total > limit as f64 {
            let cause =
                format!("the convergents have about {total:.0} digits in all, and the limit is {limit}");
            return Err(Error::limit(cause).with_setting(Setting::MaxDigits));
        }
        Ok(convergents(&self.terms))
    }

    /// [`Self::terms`] and the period, which is empty if there is none.
    pub fn into_parts(self) -> (Vec<Int>, Vec<Int>) {
        match self.tail {
            Tail::Period(period) => (self.terms, period),
            Tail::Nothing | Tail::More => (self.terms, Vec::new()),
        }
    }
}

/// The first `count` terms of `x`, or all of them if it has fewer.
///
/// # Errors
/// As [`ContinuedFraction::first`], but a count of zero gives no terms.
pub fn terms(x: &Real, count: usize) -> Result<Vec<Int>> {
    if count == 0 { Ok(Vec::new()) } else { Ok(ContinuedFraction::first(x, count)?.terms) }
}

impl From<&Rational> for ContinuedFraction {
    fn from(x: &Rational) -> Self {
        let (whole, rest) = x.numerator().floor_div_rem(x.denominator());
        let mut terms = vec![whole];
        if !rest.is_zero() {
            gcd::push_quotients(x.denominator(), &rest, 0, &mut terms);
            // The steps stop at two equal numbers, one subtraction short of a remainder of zero.
            terms.last_mut().into_iter().for_each(|last| *last += 1);
        }
        Self { terms, tail: Tail::Nothing }
    }
}

impl fmt::Display for ContinuedFraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separators = ["[", "; "].into_iter().chain(std::iter::repeat(", "));
        write_terms(f, separators.zip(&self.terms))?;
        let separator = if self.terms.len() == 1 { "; " } else { ", " };
        match &self.tail {
            Tail::Nothing => f.write_str("]"),
            Tail::More => write!(f, "{separator}...]"),
            Tail::Period(period) => {
                f.write_str(separator)?;
                write_terms(f, ["("].into_iter().chain(std::iter::repeat(", ")).zip(period))?;
                f.write_str(")]")
            }
        }
    }
}

/// Writes each term after its separator. Short terms are gathered in blocks, since a write costs more than they do.
fn write_terms<'a>(
    f: &mut fmt::Formatter<'_>,
    terms: impl Iterator<Item = (&'a str, &'a Int)>,
) -> fmt::Result {
    let mut block = String::new();
    for (separator, term) in terms {
        block.push_str(separator);
        let word = term.to_u64();
        if let Some(word) = word {
            block.push_str(itoa::Buffer::new().format(word));
        }
        if word.is_none() || block.len() > 1 << 14 {
            f.write_str(&block)?;
            block.clear();
        }
        if word.is_none() {
            write!(f, "{term}")?;
        }
    }
    f.write_str(&block)
}
