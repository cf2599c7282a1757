//! The least multiplier and shift with (n·m) >> s = ⌊nα⌋ over a range.

use super::alpha;
use crate::bisection::least_with;
use crate::continued_fraction::Neighbours;
use crate::line::Line;
use crate::real::Real;
use crate::{Error, Int, Rational, Result};

/// A multiplier m, an offset b and a shift s, for which ⌊(n·m + b)/2^s⌋ is a given floor over a range of n.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shift {
    /// m.
    pub multiplier: Int,
    /// b. It is zero for ⌊nα⌋.
    pub offset: Int,
    /// s.
    pub shift: u64,
    /// The bits that hold every n, n·m and n·m + b, with a sign bit if the arithmetic is signed.
    pub product_bits: u64,
    /// Whether any of those, or m, can be negative, so that the arithmetic must be signed.
    pub signed: bool,
}

impl Shift {
    pub(super) fn new(multiplier: Int, offset: Int, shift: u64, from: &Int, to: &Int) -> Self {
        let values: Vec<Int> = [from, to]
            .into_iter()
            .flat_map(|n| [n.clone(), n * &multiplier, n * &multiplier + &offset])
            .collect();
        let signed = multiplier.is_negative() || values.iter().any(Int::is_negative);
        let bits = |value: &Int| if value.is_negative() { (value + 1).bits() } else { value.bits() };
        Self {
            multiplier,
            offset,
            shift,
            product_bits: values.iter().map(bits).fold(1, u64::max) + u64::from(signed),
            signed,
        }
    }

    /// The C expression in `n`, in the narrowest of the 32-, 64- and 128-bit types that is wide enough.
    ///
    /// It is `None` if the product, a constant or the shift needs more than 128 bits.
    pub fn c_expression(&self) -> Option<String> {
        let constant_bits = self.multiplier.bits().max(self.offset.bits()) + u64::from(self.signed);
        let width = [32, 64, 128]
            .into_iter()
            .find(|&width| self.product_bits.max(constant_bits) <= width && self.shift < width)?;
        let name = match (width, self.signed) {
            (128, true) => "__int128".to_owned(),
            (128, false) => "unsigned __int128".to_owned(),
            (_, true) => format!("int{width}_t"),
            (_, false) => format!("uint{width}_t"),
        };
        let size = |constant: &Int| match (constant.abs(), self.signed) {
            (size, true) if size.bits() < 64 => size.to_string(),
            (size, false) if size.bits() <= 64 => format!("{size}u"),
            // C has no literals of more than 64 bits.
            (size, _) => format!("(({name}){}u << 64 | {}u)", size.shr(64), &size - size.shr(64).shl(64)),
        };
        let sign = if self.multiplier.is_negative() { "-" } else { "" };
        let offset = match self.offset.signum() {
            0 => String::new(),
            sign => format!(" {} {}", if sign < 0 { '-' } else { '+' }, size(&self.offset)),
        };
        Some(format!("(({name})n * {sign}{}{offset}) >> {}", size(&self.multiplier), self.shift))
    }
}

/// The least shift s, and then the least multiplier m, with (n·m) >> s = ⌊nα⌋ for every n in `from..=to`.
///
/// `>>` is the arithmetic shift, which rounds down. The answer is `None` if α is a fraction that no m/2^s equals, and
/// the range holds multiples of its denominator on both sides of zero: these need m/2^s ≥ α and m/2^s ≤ α.
///
/// Takes O(log s) runs of Euclid's algorithm.
///
/// # Errors
/// If the range is empty, α or n is past the limits of a [`Study`](super::Study), or a floor of α cannot be proved.
///
/// ```
/// # use zeckon::{Int, precision, real::Real};
/// let tenth = Real::ratio(1.into(), 10.into())?;
/// let found = precision::shift(&tenth, &0.into(), &u32::MAX.into())?.unwrap();
/// assert_eq!((found.multiplier, found.shift), (Int::from(3_435_973_837u32), 35));
/// # Ok::<(), zeckon::Error>(())
/// ```
pub fn shift(alpha: &Real, from: &Int, to: &Int) -> Result<Option<Shift>> {
    let sides = sides(alpha, from, to)?;
    // The constants that work form an interval around α. It is at most 1 wide, and half open. So it holds a multiple
    // of 2^−s only if it holds one of the two next to α, and at the least such s it holds exactly one.
    let found = least_with(0..=enough_shift(from, to), |shift| {
        Ok(nearest(alpha, shift)?.into_iter().find(|m| sides.iter().all(|side| side.agrees(m, shift))))
    })?;
    Ok(found.map(|(multiplier, shift)| Shift::new(multiplier, Int::ZERO, shift, from, to)))
}

/// Checks an answer of [`shift`] by floor sums, where that function searches: no n in the range is wrong with it,
/// and some n is wrong with every shorter shift.
///
/// # Errors
/// As [`shift`].
pub fn verify_shift(alpha: &Real, from: &Int, to: &Int, answer: Option<&Shift>) -> Result<bool> {
    let sides = sides(alpha, from, to)?;
    let works = |m: &Int, shift| sides.iter().all(|side| side.total_error(m, shift).is_zero());
    let none_works = |shift| Ok::<_, Error>(!nearest(alpha, shift)?.iter().any(|m| works(m, shift)));
    Ok(match answer {
        Some(Shift { multiplier, shift, .. }) => {
            works(multiplier, *shift) && (*shift == 0 || none_works(shift - 1)?)
        }
        None => none_works(enough_shift(from, to) + 64)?,
    })
}

/// The ends of the interval of constants that work are fractions with denominators |n|, so they are equal or at least
/// 1/n² apart. A shift of this size finds a constant if any does.
pub(super) fn enough_shift(from: &Int, to: &Int) -> u64 {
    2 * from.bits().max(to.bits()) + 1
}

/// The two multipliers for which m/2^`shift` is next to α.
pub(super) fn nearest(alpha: &Real, shift: u64) -> Result<[Int; 2]> {
    let below = alpha.floor_times(&Int::from(1).shl(shift))?;
    Ok([below.clone(), below + 1])
}

/// The n of a range that have one sign, as n = sign·k for k in `first..=last`.
struct Side {
    sign: i64,
    first: Int,
    last: Int,
    /// A fraction with the floors of sign·α up to `last`.
    slope: Rational,
}

pub(super) fn check_range(alpha: &Real, from: &Int, to: &Int) -> Result<()> {
    alpha::check_size(alpha)?;
    [from, to].into_iter().try_for_each(alpha::check_n)?;
    if from > to {
        return Err(Error::domain(format!("the range from {} to {} is empty", from.brief(), to.brief())));
    }
    Ok(())
}

fn sides(alpha: &Real, from: &Int, to: &Int) -> Result<Vec<Side>> {
    check_range(alpha, from, to)?;
    let mut sides = Vec::new();
    for (sign, slope, first, last) in [(1, alpha.clone(), from.clone(), to.clone()), (-1, -alpha, -to, -from)]
    {
        if last > 0 {
            let slope = Neighbours::of(&slope, &last)?.below;
            sides.push(Side { sign, first: first.max(1.into()), last, slope });
        }
    }
    Ok(sides)
}

impl Side {
    /// The true and the computed value as lines that start at `first`.
    fn lines(&self, multiplier: &Int, shift: u64) -> [Line; 2] {
        let slopes = [self.slope.clone().into_parts(), (multiplier * self.sign, Int::from(1).shl(shift))];
        slopes.map(|(a, m)| Line::new(a, Int::ZERO, m).along(&self.first, &1.into()))
    }

    fn agrees(&self, multiplier: &Int, shift: u64) -> bool {
        let [exact, computed] = self.lines(multiplier, shift);
        let firsts = [exact.first_above(&computed), computed.first_above(&exact)];
        firsts.into_iter().flatten().all(|x| x + &self.first > self.last)
    }

    /// The sum of the errors. They all have one sign, so it is zero only if each is.
    fn total_error(&self, multiplier: &Int, shift: u64) -> Int {
        let [exact, computed] =
            self.lines(multiplier, shift).map(|line| line.sum(&(&self.last - &self.first + 1)));
        exact - computed
    }
}
