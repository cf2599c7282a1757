//! [`Study`]: where one product, ⌊nα⌋, goes wrong.
//!
//! Over a range of n in which no exponent changes, the true value and the computed one are both floors of lines, and
//! the wrong n are the lattice points between those lines. Euclid's algorithm counts and finds them.
//!
//! α is first replaced by the nearest fraction below it whose denominator is within the range, which has the same floors there.
//! Let c be α as rounded. While the product has a last place u < 1, the computed value is ⌊nc + u/2⌋. For u ≥ 1 it is a multiple
//! of u, and the right n are the lattice points common to two strips, taken once for even multiples and once for odd ones. Where n is
//! rounded to a multiple of s, a count takes each of the s remainders or each computed value in turn, whichever is less work.

mod count;
mod model;
mod search;
mod stretch;

use count::count;
use model::{FloatProduct, Model, Product};
use search::Search;

use super::{Arithmetic, Computed, Failure, Format, MAX_EXPONENT, alpha};
use crate::continued_fraction::Neighbours;
use crate::real::Real;
use crate::{Error, Int, Result};

/// ⌊nα⌋ for n = 1, 2, 3… against what an arithmetic makes of it.
///
/// Costs below are in arithmetic steps on numbers as long as the precision and the range together.
///
/// Every method fails with [`ErrorKind::Limit`](crate::ErrorKind::Limit) on an n past
/// 10^[`MAX_EXPONENT`] or a floor of α that cannot be certified, and with
/// [`ErrorKind::Domain`](crate::ErrorKind::Domain) on a range that starts below 1. A range that ends before
/// it starts is empty.
///
/// ```
/// # use zeckon::{Int, real::Real};
/// use zeckon::precision::{Arithmetic, Study};
///
/// let study = Study::new(&Real::phi(), &Arithmetic::Decimals(3))?;
/// let wrong = study.list(&1.into(), &500.into())?.collect::<Result<Vec<_>, _>>()?;
/// assert_eq!(wrong, [233, 322, 411, 466].map(Int::from));
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Study {
    alpha: Real,
    factor: Factor,
}

/// What the arithmetic multiplies n by.
#[derive(Clone, Debug)]
enum Factor {
    Float(FloatProduct),
    Constant(Real),
}

impl Study {
    /// Sets `alpha` against `arithmetic`.
    ///
    /// # Errors
    /// If α or the arithmetic is past a limit, or α cannot be rounded with certainty.
    pub fn new(alpha: &Real, arithmetic: &Arithmetic) -> Result<Self> {
        alpha::check_size(alpha)?;
        let rounded = |constant, format| -> Result<Factor> {
            Ok(Factor::Float(FloatProduct { format, constant: alpha::round(constant, format)? }))
        };
        let factor = match *arithmetic {
            Arithmetic::Float(format) => rounded(alpha, format)?,
            Arithmetic::RoundedConstant(ref constant, format) => {
                alpha::check_size(constant)?;
                rounded(constant, format)?
            }
            Arithmetic::Exact => Factor::Constant(alpha.clone()),
            Arithmetic::Decimals(places) => Factor::Constant(alpha::cut(alpha, places)?.into()),
            Arithmetic::Constant(ref constant) => {
                alpha::check_size(constant)?;
                Factor::Constant(constant.clone())
            }
        };
        Ok(Self { alpha: alpha.clone(), factor })
    }

    /// Whether the arithmetic holds α itself. If its product is exact too, it is never wrong.
    ///
    /// # Errors
    /// If α is too close to the arithmetic's constant to tell.
    pub fn holds_alpha(&self) -> Result<bool> {
        let factor = match &self.factor {
            Factor::Float(FloatProduct { format, constant }) if format.overflows(constant) => {
                return Ok(false);
            }
            Factor::Float(FloatProduct { constant, .. }) => &constant.real(),
            Factor::Constant(constant) => constant,
        };
        Ok(self.alpha.compare(factor)?.is_eq())
    }

    /// The failure at `n`, if there is one, by direct evaluation.
    ///
    /// # Errors
    /// As for [every method](Self).
    pub fn at(&self, n: &Int) -> Result<Option<Failure>> {
        check_range(n, n)?;
        let exact = self.alpha.floor_times(n)?;
        let computed = match &self.factor {
            Factor::Float(float) => float.compute(n),
            Factor::Constant(constant) => Computed::Finite(constant.floor_times(n)?),
        };
        Ok((!computed.is(&exact)).then(|| Failure { n: n.clone(), exact, computed }))
    }

    /// The first failure at or after `from`, or `None` if the arithmetic is never wrong.
    ///
    /// Takes O(log n) steps for each exponent of the product that it has to search: a few, for most α.
    ///
    /// # Errors
    /// As for [every method](Self), and so also if the first failure is past the greatest n.
    pub fn first(&self, from: &Int) -> Result<Option<Failure>> {
        check_range(from, from)?;
        // Otherwise the slopes differ, or the floats are in the end more than 1 apart, and some n is wrong.
        let never_wrong = match &self.factor {
            Factor::Float(FloatProduct { format, constant }) => {
                format.max_exponent().is_none() && constant.significand.is_zero() && self.holds_alpha()?
            }
            Factor::Constant(_) => self.holds_alpha()?,
        };
        if never_wrong {
            return Ok(None);
        }
        let (mut from, greatest) = (from.clone(), Int::power_of_ten(MAX_EXPONENT));
        while from <= greatest {
            let to = from.square().shl(64).min(greatest.clone());
            if let Some(n) = self.list(&from, &to)?.next().transpose()? {
                return self.at(&n);
            }
            from = to + 1;
        }
        Err(Error::limit(format!(
            "the first failure is past 10^{MAX_EXPONENT}, the greatest n that is studied"
        )))
    }

    /// The wrong n in `from..=to`, ascending. Takes O(log n) steps for each of them and for each exponent.
    ///
    /// # Errors
    /// As for [every method](Self). If the work is cancelled later, the last item is that error.
    pub fn list(&self, from: &Int, to: &Int) -> Result<impl Iterator<Item = Result<Int>> + use<>> {
        Ok(Search::new(self.model(from, to)?, from, to))
    }

    /// How many n in `from..=to` are wrong. Takes O(log n) steps for each exponent.
    ///
    /// Where a p-bit format rounds n to a multiple of s, each exponent takes min(s·log n, 2^p) steps.
    ///
    /// # Errors
    /// As for [every method](Self), and at once if the part where n is rounded would take too long.
    pub fn count(&self, from: &Int, to: &Int) -> Result<Int> {
        let model = self.model(from, to)?;
        if from <= to { count(&model, from, to) } else { Ok(Int::ZERO) }
    }

    fn model(&self, from: &Int, to: &Int) -> Result<Model> {
        check_range(from, to)?;
        let order = from.max(to);
        let product = match &self.factor {
            Factor::Float(float) => Product::Rounded(float.clone()),
            Factor::Constant(constant) => Product::Exact(Neighbours::of(constant, order)?.below),
        };
        Ok(Model { alpha: Neighbours::of(&self.alpha, order)?.below, product })
    }
}

/// The first n in `1..=to` that `format` gets wrong, given the neighbours of α of order `to`.
///
/// nα comes closest to a whole number at the neighbours' denominators, so most formats fail at one of these. If
/// `any` failure will do, they are tried first.
pub(super) fn failure_up_to(
    alpha: &Real,
    neighbours: &Neighbours,
    format: Format,
    to: &Int,
    any: bool,
) -> Result<Option<Int>> {
    let product = Product::Rounded(FloatProduct { format, constant: alpha::round(alpha, format)? });
    let model = Model { alpha: neighbours.below.clone(), product };
    let (below, above) = (neighbours.below.denominator(), neighbours.above.denominator());
    let likely = [below, above, &(to - to.floor_mod(below)), to];
    let found = likely.into_iter().find(|n| any && model.is_wrong(n)).cloned();
    found.map(Ok).or_else(|| Search::new(model, &1.into(), to).next()).transpose()
}

fn check_range(from: &Int, to: &Int) -> Result<()> {
    from.require_at_least(1, "the first n")?;
    alpha::check_n(from.max(to))
}
