//! Arithmetic modulo an odd number, for the long chains of products that primality and factoring need.

use super::limbs::{Binary, Radix};
use super::{Int, Modulus};

/// The integers modulo a number.
pub(crate) trait Residues: Sync {
    /// Equal residues are equal as these.
    type Element: Clone + PartialEq;

    fn element(&self, x: &Int) -> Self::Element;

    /// The least number that `x` stands for.
    fn number(&self, x: &Self::Element) -> Int;

    fn add(&self, x: &Self::Element, y: &Self::Element) -> Self::Element;

    fn sub(&self, x: &Self::Element, y: &Self::Element) -> Self::Element;

    fn mul(&self, x: &Self::Element, y: &Self::Element) -> Self::Element;
}

/// Evaluates `$body` with `$ring` as the quickest [`Residues`] for an odd `$modulus` above 1.
macro_rules! with_residues {
    ($modulus:expr, $ring:ident => $body:expr) => {{
        let modulus: &$crate::Int = $modulus;
        match modulus.limb_count() {
            ..=2 => {
                let $ring = &$crate::int::Words::<2>::new(modulus);
                $body
            }
            3 => {
                let $ring = &$crate::int::Words::<3>::new(modulus);
                $body
            }
            4 => {
                let $ring = &$crate::int::Words::<4>::new(modulus);
                $body
            }
            _ => {
                let $ring = &$crate::int::Modulus::new(modulus);
                $body
            }
        }
    }};
}
pub(crate) use with_residues;

/// An odd modulus m of at most `N` words. An element is x·B^N mod m (Montgomery, 1985), and stays in registers.
pub(crate) struct Words<const N: usize> {
    modulus: [u64; N],
    /// −1/m modulo B.
    inverse: u64,
}

fn padded<const N: usize>(x: &Int) -> [u64; N] {
    let words = x.words();
    std::array::from_fn(|index| words.get(index).copied().unwrap_or(0))
}

/// The words that `step` gives for those of `x` and `y`, and its last carry.
#[inline(always)]
fn chain<const N: usize>(
    x: &[u64; N],
    y: &[u64; N],
    step: impl Fn(u64, u64, bool) -> (u64, bool),
) -> ([u64; N], bool) {
    let (mut words, mut carry) = ([0; N], false);
    for index in 0..N {
        (words[index], carry) = step(x[index], y[index], carry);
    }
    (words, carry)
}

impl<const N: usize> Words<N> {
    pub fn new(modulus: &Int) -> Self {
        let modulus = padded(modulus);
        Self { modulus, inverse: machine_prime::mul_inv2(modulus[0]).wrapping_neg() }
    }

    /// Brings `x` + `carry`·B^N, which is below 2m, below m.
    #[inline(always)]
    fn settled(&self, x: [u64; N], carry: bool) -> [u64; N] {
        let (less, borrow) = chain(&x, &self.modulus, Binary::sub);
        std::array::from_fn(|index| std::hint::select_unpredictable(borrow && !carry, x[index], less[index]))
    }
}

impl<const N: usize> Residues for Words<N> {
    type Element = [u64; N];

    fn element(&self, x: &Int) -> [u64; N] {
        padded(&x.shl(64 * N as u64).floor_mod(&Int::from_words(&self.modulus)))
    }

    fn number(&self, x: &[u64; N]) -> Int {
        Int::from_words(&self.mul(x, &padded(&1.into())))
    }

    #[inline]
    fn add(&self, x: &[u64; N], y: &[u64; N]) -> [u64; N] {
        let (sum, carry) = chain(x, y, Binary::add);
        self.settled(sum, carry)
    }

    #[inline]
    fn sub(&self, x: &[u64; N], y: &[u64; N]) -> [u64; N] {
        let (difference, borrow) = chain(x, y, Binary::sub);
        chain(&difference, &self.modulus.map(|word| word & u64::from(borrow).wrapping_neg()), Binary::add).0
    }

    /// Each round adds x times a word of y, and the multiple of m that lets it divide by B. The sum stays below 2m.
    #[inline]
    fn mul(&self, x: &[u64; N], y: &[u64; N]) -> [u64; N] {
        let step = |a: u64, b: u64, c: u64, d: u64| {
            Binary::split(u128::from(a) * u128::from(b) + u128::from(c) + u128::from(d))
        };
        let (mut sum, mut top) = ([0; N], false);
        for &word in y {
            let (mut first, low) = step(x[0], word, sum[0], 0);
            let factor = low.wrapping_mul(self.inverse);
            let (mut second, _) = step(self.modulus[0], factor, low, 0);
            for index in 1..N {
                let low;
                (first, low) = step(x[index], word, sum[index], first);
                (second, sum[index - 1]) = step(self.modulus[index], factor, low, second);
            }
            (sum[N - 1], top) = Binary::add(first, second, top);
        }
        self.settled(sum, top)
    }
}

impl Residues for Modulus {
    type Element = Int;

    fn element(&self, x: &Int) -> Int {
        self.reduce(x)
    }

    fn number(&self, x: &Int) -> Int {
        x.clone()
    }

    fn add(&self, x: &Int, y: &Int) -> Int {
        self.reduce(&(x + y))
    }

    fn sub(&self, x: &Int, y: &Int) -> Int {
        self.reduce(&(x - y))
    }

    fn mul(&self, x: &Int, y: &Int) -> Int {
        self.reduce(&(x * y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::int::IntRadix;
    use crate::testing::{cases, operand};

    #[test]
    fn each_operation_and_power_matches_division() {
        let mut rng = fastrand::Rng::with_seed(1);
        for case in 0..cases(3000) {
            let len = if case % 100 == 0 { rng.usize(30..70) } else { rng.usize(1..7) };
            let [m, x, y] = [(); 3].map(|()| Binary::wrap(operand(&mut rng, len)));
            let (odd, x) = (&m | 3, if rng.bool() { x } else { [2, -1, -2][rng.usize(..3)].into() });
            let found = with_residues!(&odd, ring => {
                let (x, y) = (ring.element(&x), ring.element(&y));
                [ring.add(&x, &y), ring.sub(&x, &y), ring.mul(&x, &y)].map(|z| ring.number(&z))
            });
            assert_eq!(found, [&x + &y, &x - &y, &x * &y].map(|z| z.floor_mod(&odd)));
            let exponent = Binary::wrap(operand(&mut rng, 6)).shr(rng.u64(..=384));
            for m in [odd, m + 1] {
                let step = |power: Int, bit| {
                    (power.square() * if exponent.bit(bit) { x.clone() } else { 1.into() }).floor_mod(&m)
                };
                assert_eq!(
                    Modulus::new(&m).power(&x, &exponent).unwrap(),
                    (0..exponent.bits()).rev().fold(1.into(), step)
                );
            }
        }
    }
}
