//! The interval of α for which some terms are ⌊nα⌋.

use std::cmp::Ordering;

use super::surds::surds_near;
use crate::real::Real;
use crate::{Int, Result};

const MAX_SURDS: usize = 3;

/// The numbers α for which some terms are ⌊nα⌋.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The n of the first term.
    pub first: u64,
    /// The least α that fits.
    pub lower: Real,
    /// The least α that is too large.
    pub upper: Real,
    /// Up to three quadratic surds that fit, simplest first.
    pub surds: Vec<Real>,
}

impl Fit {
    /// Whether the lower end of the interval and each surd give `terms`.
    ///
    /// # Errors
    /// If a floor cannot be decided.
    pub fn verify(&self, terms: &[Int]) -> Result<bool> {
        for alpha in self.surds.iter().chain([&self.lower]) {
            for (n, term) in (self.first..).zip(terms) {
                crate::context::check()?;
                if alpha.floor_times(&n.into())? != *term {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

/// The intervals of α for which `terms` are ⌊nα⌋, with n from 1 or, if they start with a zero, from 0.
///
/// ```
/// # use zeckon::oeis::{Terms, beatty_fits};
/// let fit = &beatty_fits(&"1,3,4,6,8,9,11,12".parse::<Terms>()?.values)[0];
/// assert_eq!((fit.lower.to_string(), fit.upper.to_string()), ("8/5".into(), "13/8".into()));
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn beatty_fits(terms: &[Int]) -> Vec<Fit> {
    let from_zero =
        terms.split_first().filter(|(first, _)| first.is_zero()).and_then(|(_, rest)| fit(rest, 0));
    from_zero.into_iter().chain(fit(terms, 1)).collect()
}

/// `terms` start at n = 1. Each puts α in [a/n, (a + 1)/n).
fn fit(terms: &[Int], first: u64) -> Option<Fit> {
    let by_value = |(a, m): &(Int, i64), (b, n): &(Int, i64)| (a * *n).cmp(&(b * *m));
    let lower = terms.iter().cloned().zip(1..).max_by(by_value)?;
    let upper = terms.iter().map(|term| term + 1).zip(1..).min_by(by_value)?;
    if by_value(&lower, &upper).is_ge() {
        return None;
    }
    // The first term is ⌊α⌋, so floats have only the fractional part to hold.
    let whole = &terms[0];
    let guess = [&lower, &upper].map(|(a, n)| (a - whole * *n).approx() / *n as f64);
    let [lower, upper] = [lower, upper].map(|(a, n)| Real::ratio(a, n.into()).ok());
    let (lower, upper) = (lower?, upper?);

    let is_below = |x: &Real, y: &Real| matches!(x.try_sub(y).and_then(|gap| gap.sign()), Ok(Ordering::Less));
    let surds = surds_near(guess).filter_map(|surd| surd.plus(whole).ok());
    let surds =
        surds.filter(|surd| is_below(&lower, surd) && is_below(surd, &upper)).take(MAX_SURDS).collect();
    Some(Fit { first, lower, upper, surds })
}
