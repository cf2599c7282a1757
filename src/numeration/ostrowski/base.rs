//! The weights that an irrational number gives.

use std::sync::{Arc, Mutex, PoisonError};

use crate::continued_fraction::{self, ContinuedFraction};
use crate::int::gcd::Places;
use crate::real::Real;
use crate::{Error, Int, Result, context};

/// The terms of a surd that are searched for a period. One with a longer period is treated like any other number.
const PERIOD_SEARCH: u64 = 5000;

/// The memory of a conversion for each bit of the number, if the terms do not repeat. It was measured for π.
const BYTES_PER_BIT: u64 = 100;

/// An irrational number α, as the base of an [`Ostrowski`](super::Ostrowski) numeration.
///
/// It keeps the terms of α's continued fraction that have been needed so far, and its clones share them.
#[derive(Clone, Debug)]
pub struct OstrowskiBase {
    alpha: Real,
    known: Arc<Mutex<Arc<Places>>>,
}

impl OstrowskiBase {
    /// The base for `alpha`. Only its fractional part matters.
    ///
    /// # Errors
    /// If α is found to be rational, and as [`Real::floor`].
    pub fn new(alpha: &Real) -> Result<Self> {
        let alpha = alpha.simplified()?;
        if alpha.is_ratio() {
            return Err(rational(&alpha));
        }
        let places = match ContinuedFraction::whole_within(&alpha, PERIOD_SEARCH)? {
            Some(expansion) => places_of(expansion),
            None => Places::new(Vec::new(), Vec::new()),
        };
        Ok(Self { alpha, known: Arc::new(Mutex::new(Arc::new(places))) })
    }

    /// α.
    pub fn alpha(&self) -> &Real {
        &self.alpha
    }

    /// Enough places for the digits of `n`.
    pub(super) fn places_for(&self, n: &Int) -> Result<Arc<Places>> {
        // A denominator of k bits takes 2k bits of α.
        let bits = n.bits();
        self.places(2 * bits + bits / 1000 + 128, |places| places.needed_for(bits).is_some())
    }

    /// At least `count` places.
    pub(super) fn first_places(&self, count: usize) -> Result<Arc<Places>> {
        self.places(continued_fraction::typical_precision(count + 2), |places| places.has(count))
    }

    fn places(&self, precision: u64, enough: impl Fn(&Places) -> bool) -> Result<Arc<Places>> {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let places = known().clone();
        if enough(&places) {
            return Ok(places);
        }
        context::check_memory(precision / 2 * BYTES_PER_BIT, "the weights of an alpha with no short period")?;
        let enough = |terms: &[Int]| enough(&Places::new(terms[1..].to_vec(), Vec::new()));
        let expansion = continued_fraction::leading_terms(&self.alpha, precision, enough)?;
        if expansion.is_finite() {
            return Err(rational(&self.alpha));
        }
        let places = Arc::new(places_of(expansion));
        *known() = places.clone();
        Ok(places)
    }

    /// Whether the terms behind the first `count` of `places` are those of α, by the check of continued fractions.
    pub(super) fn verify(&self, places: &Places, count: usize) -> Result<bool> {
        let (head, period) = places.fraction(count);
        let terms = std::iter::once(self.alpha.floor()?).chain(head).collect();
        ContinuedFraction::infinite(terms, period).verify(&self.alpha)
    }
}

fn places_of(expansion: ContinuedFraction) -> Places {
    let (mut terms, period) = expansion.into_parts();
    terms.remove(0);
    Places::new(terms, period)
}

fn rational(alpha: &Real) -> Error {
    Error::domain(format!(
        "Ostrowski numeration needs an irrational alpha, but {} is rational",
        alpha.brief()
    ))
    .with_hint("a decimal such as 1.414 is a fraction; write the number exactly, as in sqrt(2)")
}
