//! The half-gcd: the steps that suit the top parts of two numbers also suit the whole numbers.
//!
//! Let the top parts have n bits, and p bits lie below them. Take steps on the top parts that leave both at least
//! 2^t, where t > n/2. Each entry of their matrix is below 2^(n−t) ≤ 2^(t−1), so the low parts change each result by
//! less than 2^(p+t−1). The same steps therefore leave both whole numbers above 2^(p+t−1).

use super::matrix::{Matrix, Natural};
use super::{Quotients, Side, lehmer};
use crate::int::IntRadix;
use crate::int::limbs::Binary;
use crate::int::parallel;
use crate::int::parallel::checkpoint;

/// Top parts shorter than this many bits are not worth a recursive call, and Lehmer's steps are used instead.
const RECURSE_FROM: u64 = 100 * 64;

/// The length in limbs from which the work moves to the thread pool.
const PARALLEL_FROM: usize = 1 << 11;

/// Two positive numbers part of the way through Euclid's algorithm.
pub(super) struct Reduction {
    pub pair: [Natural; 2],
    /// The matrix that takes `pair` back to the starting pair, if it is wanted.
    pub matrix: Option<Matrix>,
    /// Neither number may fall below 2^`floor`.
    floor: u64,
}

impl Reduction {
    /// Takes every step that leaves both numbers at least 2^`floor`.
    pub fn run(pair: [Natural; 2], floor: u64, keep_matrix: bool, quotients: &mut Quotients) -> Self {
        let mut this = Self { pair, matrix: keep_matrix.then(Matrix::default), floor };
        if this.pair.iter().all(|number| bits(number) > floor) {
            parallel::enter(this.pair[0].len() >= PARALLEL_FROM, || this.finish(quotients));
        }
        this
    }

    fn finish(&mut self, quotients: &mut Quotients) {
        // A top part of 2g bits gains g bits, so two of this length do nearly all the work.
        let longest_top = self.bits() - self.floor + 256;
        loop {
            let bits = self.bits();
            let top = (2 * (bits - self.floor) - 2).min(longest_top).min(bits / 3 * 2);
            let advanced = if top >= RECURSE_FROM {
                checkpoint();
                self.reduce_top((bits - top).div_ceil(64) as usize, quotients)
            } else {
                lehmer::steps(&mut self.pair, self.matrix.as_mut(), self.floor, quotients)
            };
            if !advanced && !self.divide(quotients) {
                return;
            }
        }
    }

    /// Takes the steps that the limbs from `cut` on decide, and says whether there were any.
    fn reduce_top(&mut self, cut: usize, quotients: &mut Quotients) -> bool {
        let floor = (self.bits() - 64 * cut as u64) / 2 + 1;
        let top =
            Self::run(self.pair.each_ref().map(|number| number.shift_down(cut)), floor, true, quotients);
        let Some(steps) = top.matrix.filter(|steps| !steps.is_identity()) else { return false };
        let (pair, matrix) = (&self.pair, self.matrix.take());
        (self.pair, self.matrix) = parallel::join(
            cut >= PARALLEL_FROM / 4 && matrix.as_ref().is_some_and(|matrix| !matrix.is_identity()),
            || steps.apply_inverse(pair, cut, top.pair),
            || matrix.map(|matrix| matrix.times(&steps)),
        );
        true
    }

    /// Takes one step by long division, and says whether there was one.
    fn divide(&mut self, quotients: &mut Quotients) -> bool {
        let (side, large) = if self.pair[0] >= self.pair[1] { (Side::First, 0) } else { (Side::Second, 1) };
        let divisor = &self.pair[1 - large];
        if bits(&(self.pair[large].clone() - divisor)) <= self.floor {
            return false;
        }
        let (mut quotient, mut rest) = self.pair[large].div_rem(divisor);
        if bits(&rest) <= self.floor {
            (quotient, rest) = (quotient - 1, rest + divisor);
        }
        self.pair[large] = rest;
        for row in self.matrix.iter_mut().flat_map(|matrix| &mut matrix.0) {
            row[1 - large] = quotient.mul(&row[large]) + &row[1 - large];
        }
        quotients.push(side, || Binary::wrap(quotient));
        true
    }

    fn bits(&self) -> u64 {
        bits(&self.pair[0]).max(bits(&self.pair[1]))
    }
}

fn bits(number: &Natural) -> u64 {
    number.limbs().last().map_or(0, |top| 64 * number.len() as u64 - u64::from(top.leading_zeros()))
}
