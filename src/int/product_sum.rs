//! A sum of products that allocates nothing for each term.

use super::limbs::{Binary, Limbs, binary, trimmed};
use super::{Int, IntRadix};

/// A sum of products, which starts at 0.
#[derive(Default)]
pub(crate) struct ProductSum {
    /// Products of words, for as long as their sum fits.
    short: i128,
    /// The limbs of the sums of the positive and the negative products.
    sides: [Vec<u64>; 2],
    /// The products of decimal or long numbers.
    long: Int,
}

impl ProductSum {
    #[inline]
    pub fn add_words(&mut self, a: i64, b: i64) {
        match self.short.checked_add(i128::from(a) * i128::from(b)) {
            Some(sum) => self.short = sum,
            None => self.add(&a.into(), &b.into()),
        }
    }

    #[inline]
    pub fn add(&mut self, a: &Int, b: &Int) {
        let (x, y) = (a.limbs(), b.limbs());
        if a.is_decimal() || b.is_decimal() || !binary::is_quick([x.len(), y.len()], binary::PRODUCT_TO) {
            self.long = a * b + &self.long;
        } else {
            binary::add_product(&mut self.sides[usize::from(a.is_negative() != b.is_negative())], x, y);
        }
    }

    /// The sum so far. It then starts again at 0.
    pub fn take(&mut self) -> Int {
        let mut sum = Int::from(std::mem::take(&mut self.short));
        if self.sides.iter().any(|side| !side.is_empty()) {
            let [positive, negative] = self.sides.each_ref().map(|side| trimmed(side));
            sum = Binary::wrap(Limbs::sum_of((positive, false), (negative, true))) + sum;
            self.sides.iter_mut().for_each(Vec::clear);
        }
        if self.long.is_zero() { sum } else { std::mem::take(&mut self.long) + sum }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{cases, operand};

    #[test]
    fn it_is_the_sum_of_the_products() {
        let (mut rng, mut sum) = (fastrand::Rng::with_seed(1), ProductSum::default());
        for _ in 0..cases(1000) {
            let (mut expected, longest) = (Int::ZERO, [2, 5, 40, 300][rng.usize(..4)]);
            for _ in 0..rng.usize(..9) {
                let [a, b] = [(); 2].map(|()| {
                    let len = rng.usize(..longest);
                    let n = Binary::wrap(operand(&mut rng, len).with_sign(rng.bool()));
                    if rng.u8(..8) == 0 { n.for_printing() } else { n }
                });
                let word = [i64::MIN, i64::MAX, rng.i64(..)][rng.usize(..3)];
                sum.add(&a, &b);
                sum.add_words(word, i64::MIN);
                expected += a * b + Int::from(word) * i64::MIN;
            }
            assert_eq!(sum.take(), expected);
        }
    }
}
