//! Lehmer's method: the steps that the top 128 bits decide are found in machine words, and applied in one pass.

use super::matrix::{Matrix, Natural};
use super::{Quotients, Side};

/// A matrix of steps by rows. The entries of a row add up to less than 2^63.
type Words = [[u64; 2]; 2];

const IDENTITY: Words = [[1, 0], [0, 1]];

#[inline(always)]
fn has_steps(&[[_, b], [c, _]]: &Words) -> bool {
    b | c != 0
}

/// Takes steps that leave both numbers at least 2^`floor` for as long as the top words decide them, and says whether
/// there were any.
pub(super) fn steps(
    pair: &mut [Natural; 2],
    matrix: Option<&mut Matrix>,
    floor: u64,
    quotients: &mut Quotients,
) -> bool {
    let mut numbers = Pair::new(pair);
    let mut rows = matrix.as_ref().map(|matrix| matrix.0.each_ref().map(Pair::new));
    let mut advanced = false;
    while let Some(steps) = numbers.next_steps(floor, quotients) {
        numbers.apply_inverse(steps);
        rows.iter_mut().flatten().for_each(|row| row.multiply_row(steps));
        advanced = true;
    }
    *pair = numbers.finish();
    if let Some((matrix, rows)) = matrix.zip(rows) {
        matrix.0 = rows.map(Pair::finish);
    }
    advanced
}

/// The limbs of two numbers side by side. The top limbs are not both zero.
struct Pair(Vec<[u64; 2]>);

impl Pair {
    fn new([x, y]: &[Natural; 2]) -> Self {
        Self((0..x.len().max(y.len())).map(|index| [x.limb(index), y.limb(index)]).collect())
    }

    fn finish(self) -> [Natural; 2] {
        [0, 1].map(|side| Natural::new(self.0.iter().map(|limbs| limbs[side]).collect()))
    }

    /// The matrix of the steps that the top 128 bits decide, if there are any. They are worth up to 63 bits.
    fn next_steps(&self, floor: u64, quotients: &mut Quotients) -> Option<Words> {
        let [x, y] = self.0.last()?;
        let length = 64 * self.0.len() as u64 - u64::from((x | y).leading_zeros());
        let below = length.saturating_sub(128);
        // With bits below the top, the bound of the half-gcd applies. With none, only the entries have to fit.
        let top_floor = match below {
            0 => floor.max(length.saturating_sub(63)),
            _ => (floor + 1).saturating_sub(below).max(65),
        };
        let least = 1u128.checked_shl(top_floor.try_into().ok()?)?;
        let (index, shift) = ((below / 64) as usize, below % 64);
        let top = |side: usize| {
            let limb =
                |offset| self.0.get(index + offset).map_or(0, |limbs: &[u64; 2]| u128::from(limbs[side]));
            limb(0) >> shift | (limb(1) | limb(2) << 64) << (64 - shift)
        };
        Some(steps_in_words([top(0), top(1)], least, quotients)).filter(has_steps)
    }

    /// Takes the steps. The inverse of their matrix has the rows (d, −b) and (−c, a).
    fn apply_inverse(&mut self, [[a, b], [c, d]]: Words) {
        let (mut x_carry, mut y_carry) = (0i64, 0i64);
        for [x, y] in &mut self.0 {
            // Each product is below 2^127 − 2^64, so the sums fit.
            let next_x = product(d, *x).wrapping_sub(product(b, *y)).cast_signed() + i128::from(x_carry);
            let next_y = product(a, *y).wrapping_sub(product(c, *x)).cast_signed() + i128::from(y_carry);
            (*x, *y, x_carry, y_carry) =
                (next_x as u64, next_y as u64, (next_x >> 64) as i64, (next_y >> 64) as i64);
        }
        while self.0.pop_if(|top| *top == [0, 0]).is_some() {}
    }

    /// Multiplies a row of a matrix by the steps. A column of those adds up to less than 2^64, so the sums fit.
    fn multiply_row(&mut self, [[a, b], [c, d]]: Words) {
        let (mut x_carry, mut y_carry) = (0u64, 0u64);
        for [x, y] in &mut self.0 {
            let next_x = product(a, *x) + product(c, *y) + u128::from(x_carry);
            let next_y = product(b, *x) + product(d, *y) + u128::from(y_carry);
            (*x, *y, x_carry, y_carry) =
                (next_x as u64, next_y as u64, (next_x >> 64) as u64, (next_y >> 64) as u64);
        }
        if x_carry | y_carry != 0 {
            self.0.push([x_carry, y_carry]);
        }
    }
}

#[inline(always)]
fn product(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

/// Takes steps that leave both numbers at least `least`, and returns their matrix. It takes one if there is any.
///
/// The top words decide about 30 bits at a time, by the bound of the half-gcd, and their steps are twice as quick.
#[inline]
fn steps_in_words([mut x, mut y]: [u128; 2], least: u128, quotients: &mut Quotients) -> Words {
    let mut all = IDENTITY;
    for _ in 0..2 {
        let below = 64u32.saturating_sub((x | y).leading_zeros());
        let floor = (least.ilog2() + 1).saturating_sub(below).max(33);
        let Some(top_least) = 1u64.checked_shl(floor) else { break };
        let [[a, b], [c, d]] =
            single_steps([x, y].map(|number| (number >> below) as u64), top_least, quotients);
        let times = |factor: u64, number: u128| u128::from(factor).wrapping_mul(number);
        (x, y) = (times(d, x).wrapping_sub(times(b, y)), times(a, y).wrapping_sub(times(c, x)));
        all = all.map(|[left, right]| [left * a + right * c, left * b + right * d]);
    }
    if has_steps(&all) { all } else { double_step([x, y], least, quotients) }
}

/// Takes whole steps for as long as they leave both words at least `least`. Each waits for the division before it alone.
#[inline(always)]
fn single_steps([mut x, mut y]: [u64; 2], least: u64, quotients: &mut Quotients) -> Words {
    let [[mut a, mut b], [mut c, mut d]] = IDENTITY;
    let mut step = |large: &mut u64, small: u64, side| {
        let (quotient, rest) = (large.checked_div(small)?, *large % small);
        (rest >= least).then(|| *large = rest)?;
        if quotient > 0 {
            quotients.push(side, || quotient.into());
        }
        Some(quotient)
    };
    while let Some(quotient) = step(&mut x, y, Side::First) {
        (b, d) = (b + quotient * a, d + quotient * c);
        let Some(quotient) = step(&mut y, x, Side::Second) else { break };
        (a, c) = (a + quotient * b, c + quotient * d);
    }
    [[a, b], [c, d]]
}

/// The one step that leaves both numbers at least `least`, if there is one.
fn double_step([x, y]: [u128; 2], least: u128, quotients: &mut Quotients) -> Words {
    if x.min(y) < least || x.abs_diff(y) < least {
        return IDENTITY;
    }
    let quotient = ((x.max(y) - least) / x.min(y)) as u64;
    quotients.push(if x > y { Side::First } else { Side::Second }, || quotient.into());
    if x > y { [[1, quotient], [0, 1]] } else { [[1, 0], [quotient, 1]] }
}
