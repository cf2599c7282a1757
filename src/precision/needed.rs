//! The least precision that is right over a whole range.

use super::analysis::OPEN_SEARCH_WORK;
use super::{
    Analysis, Arithmetic, Failure, Format, MAX_DECIMALS, MAX_EXPONENT, Study, Subject, alpha, product,
};
use crate::bisection::least_with;
use crate::continued_fraction::Neighbours;
use crate::real::Real;
use crate::{Error, Int, Rational, Result, Verified, context};

/// How many widths past the fewest are searched for one that fails again.
const LOOK_AHEAD: u32 = 16;

/// A precision that is right over a range, with its own first failure.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RequiredPrecision {
    /// The number of bits or decimals.
    pub precision: u32,
    /// Where it first goes wrong, unless it never does or [`Self::checked_to`] says otherwise.
    pub first: Option<Failure>,
    /// How far a formula was searched, if that found no failure and did not show that there is none.
    pub checked_to: Option<Int>,
}

/// The decimal constant with the fewest places that, multiplied exactly, has the floors of α over a range.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShortestConstant {
    /// Of those with so few places, the nearest to α.
    pub value: Rational,
    /// How many places it has, and where it first goes wrong.
    pub places: RequiredPrecision,
}

/// The answer of [`needed`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Needed {
    /// The narrowest binary significand that is right over the whole range.
    pub bits: RequiredPrecision,
    /// Those of the next 16 widths that go wrong within the range again, each with the n at which it does.
    pub relapses: Vec<(u32, Int)>,
    /// The fewest decimals of α, cut toward zero, that are right over the whole range; more are never worse. It is
    /// `None` if no number of them is enough, as for α = 1/3: three times any cut of it is below 1. It is `None` for a
    /// formula too.
    pub decimals: Option<RequiredPrecision>,
    /// The shortest constant that can take the place of α. A formula has none.
    pub constant: Option<ShortestConstant>,
}

/// The fewest significand bits, and the fewest decimals, that get ⌊nα⌋ right for every n in `1..=to`.
///
/// Most precisions are ruled out by a single evaluation, so this costs about as much as a few dozen calls of
/// [`Study::first`].
///
/// # Errors
/// If `to` is below 1, if more than [`Format::MAX_BITS`] or [`MAX_DECIMALS`] are needed, and as
/// [`Study::first`].
///
/// ```
/// # use zeckon::{Int, precision, real::Real};
/// let needed = precision::needed(&Real::phi(), &Int::from(10).pow(9)?)?;
/// assert!(needed.bits.precision > 53);
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn needed(alpha: &Real, to: &Int) -> Result<Needed> {
    check_end(to)?;
    alpha::check_size(alpha)?;
    let neighbours = Neighbours::of(alpha, to)?;
    let required = |precision, arithmetic: Arithmetic| -> Result<RequiredPrecision> {
        Ok(RequiredPrecision {
            precision,
            first: Study::new(alpha, &arithmetic)?.first(&(to + 1))?,
            checked_to: None,
        })
    };
    let fails = |format, any| product::failure_up_to(alpha, &neighbours, format, to, any);
    let mut needed = fewest_bits(fails, |format| required(format.digits(), format.into()))?;
    let decimals = fewest_decimals(alpha, &neighbours)?;
    needed.decimals = decimals.map(|places| required(places, Arithmetic::Decimals(places))).transpose()?;
    let (value, places) = shortest_constant(alpha, &neighbours)?;
    needed.constant =
        Some(ShortestConstant { places: required(places, Arithmetic::Constant((&value).into()))?, value });
    Ok(needed)
}

impl Subject {
    /// As [`needed`], for any subject. A formula is searched once for each width.
    ///
    /// # Errors
    /// As [`needed`] and [`Analysis::first`], and if a search stops early or no width is enough.
    pub fn needed(&self, to: &Int) -> Result<Needed> {
        if let (Some(alpha), None) = (&self.computed.multiplier, &self.exact) {
            return needed(alpha, to);
        }
        check_end(to)?;
        self.require_floats()?;
        let (one, mut earlier) = (Int::from(1), Vec::new());
        let fails = |format: Format, any: bool| {
            let analysis = Analysis::new(self, &format.into())?;
            // Where one width fails, the next often does too.
            for n in earlier.iter().rev().take(4).filter(|_| any) {
                if analysis.at(n)?.is_some() {
                    return Ok(Some(Int::clone(n)));
                }
            }
            let first = analysis.first(&one, Some(to))?.complete()?.map(|failure| failure.n);
            earlier.extend(first.clone());
            Ok(first)
        };
        let required = |format: Format| {
            let outcome = Analysis::new(self, &format.into())?.first_within(
                &(to + 1),
                None,
                Some(OPEN_SEARCH_WORK >> 5),
            )?;
            let checked_to = outcome.stopped.map(|stopped| stopped.checked_to);
            Ok(RequiredPrecision { precision: format.digits(), first: outcome.value, checked_to })
        };
        fewest_bits(fails, required)
    }
}

fn check_end(to: &Int) -> Result<()> {
    to.require_at_least(1, "the last n")?;
    alpha::check_n(to)
}

/// The answer as far as it is about bits. `fails` gives a wrong n of the range: any if it is told so, and else the first.
fn fewest_bits(
    mut fails: impl FnMut(Format, bool) -> Result<Option<Int>>,
    required: impl Fn(Format) -> Result<RequiredPrecision>,
) -> Result<Needed> {
    for bits in 2..=Format::MAX_BITS {
        context::check()?;
        if fails(Format::with_bits(bits)?, true)?.is_some() {
            continue;
        }
        let mut relapses = Vec::new();
        for wider in bits + 1..=Format::MAX_BITS.min(bits + LOOK_AHEAD) {
            relapses.extend(fails(Format::with_bits(wider)?, false)?.map(|n| (wider, n)));
        }
        return Ok(Needed {
            bits: required(Format::with_bits(bits)?)?,
            relapses,
            decimals: None,
            constant: None,
        });
    }
    Err(too_many(Format::MAX_BITS, "bits"))
}

/// A constant has the floors of α exactly if it lies between the same neighbours.
fn has_same_floors(constant: &Rational, Neighbours { below, above }: &Neighbours) -> bool {
    below <= constant && constant < above
}

fn fewest_decimals(alpha: &Real, neighbours: &Neighbours) -> Result<Option<u32>> {
    // Cuts tend to α, so they get there in the end, unless they rise toward the lower neighbour itself and
    // its decimals never end.
    let (p, q) = (neighbours.below.numerator(), neighbours.below.denominator());
    let endless = !Int::power_of_ten(q.bits()).floor_mod(q).is_zero();
    if endless && *p > 0 && alpha.floor_times(&-q)? == -p {
        return Ok(None);
    }
    let is_enough = |places| Ok(has_same_floors(&alpha::cut(alpha, places)?, neighbours).then_some(()));
    fewest_places(MAX_DECIMALS, is_enough).map(|((), places)| Some(places))
}

/// The constants that work form an interval around α, so one with a given number of places is next to α if any is.
/// The interval is at least 1/n² wide, so twice the digits of n are enough.
fn shortest_constant(alpha: &Real, neighbours: &Neighbours) -> Result<(Rational, u32)> {
    let with_places = |places: u32| -> Result<Option<Rational>> {
        let scale = Int::power_of_ten(places.into());
        let halves = alpha.floor_times(&(&scale * 2))?;
        let (below, is_nearer_above) = (halves.half(), i64::from(halves.is_odd()));
        let mut constants = [is_nearer_above, 1 - is_nearer_above]
            .into_iter()
            .map(|up| Rational::reduced(&below + up, scale.clone()));
        Ok(constants.find(|constant| has_same_floors(constant, neighbours)))
    };
    fewest_places(2 * MAX_EXPONENT as u32 + 1, with_places)
}

/// The least number of places up to `most` for which `find` gives something, with that. More are never worse.
fn fewest_places<T>(most: u32, find: impl Fn(u32) -> Result<Option<T>>) -> Result<(T, u32)> {
    let (mut low, mut high) = (0, 0);
    loop {
        match least_with(low..=high, |places| find(places as u32))? {
            Some((found, places)) => return Ok((found, places as u32)),
            None if high == u64::from(most) => return Err(too_many(most, "decimals")),
            None => (low, high) = (high + 1, u64::from(most).min(2 * high + 1)),
        }
    }
}

fn too_many(limit: u32, unit: &str) -> Error {
    Error::limit(format!("this range needs more than {limit} {unit}, the most that are studied"))
}

impl Needed {
    /// Checks, as [`Analysis::verify_first`] does, that each precision has no failure in `1..=to`, and by evaluation
    /// that the one below it has.
    ///
    /// # Errors
    /// As [`Analysis::verify_first`].
    pub fn verify(&self, subject: &Subject, to: &Int) -> Result<Verified> {
        let one = Int::from(1);
        let float = |bits| Format::with_bits(bits).map(Arithmetic::from);
        let mut pairs = vec![(float(self.bits.precision)?, float(self.bits.precision - 1).ok())];
        if let Some(RequiredPrecision { precision, .. }) = self.decimals {
            pairs.push((Arithmetic::Decimals(precision), precision.checked_sub(1).map(Arithmetic::Decimals)));
        }
        pairs.extend(
            self.constant.as_ref().map(|constant| (Arithmetic::Constant((&constant.value).into()), None)),
        );
        let mut verified = Verified::Yes;
        for (enough, fewer) in pairs {
            verified = verified.min(Analysis::new(subject, &enough)?.verify_first(&one, Some(to), None)?);
            if let Some(fewer) = fewer {
                verified = verified
                    .min(Analysis::new(subject, &fewer)?.first(&one, Some(to))?.complete()?.is_some().into());
            }
        }
        Ok(verified)
    }
}
