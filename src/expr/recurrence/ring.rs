//! The kinds of number in which a far term is computed: exact values, residues, and balls with an exponent of any size.

use crate::ball::{Ball, Magnitude};
use crate::expr::Value;
use crate::expr::algebra::{self, product};
use crate::fibonacci::Sequence;
use crate::int::Modulus;
use crate::{Error, Int, Result, context};

pub(super) trait Ring {
    type Number: Clone;

    fn of(&self, value: &Value) -> Result<Self::Number>;
    fn add(&self, x: &Self::Number, y: &Self::Number) -> Result<Self::Number>;
    fn neg(&self, x: &Self::Number) -> Result<Self::Number>;
    fn mul(&self, x: &Self::Number, y: &Self::Number) -> Result<Self::Number>;

    /// x/y, or its floor. A residue is then right only modulo the modulus over y.
    fn div(&self, x: &Self::Number, y: &Self::Number, floors: bool) -> Result<Self::Number>;

    /// The first `length` coefficients of a product of polynomials.
    fn product(&self, x: &[Self::Number], y: &[Self::Number], length: usize) -> Result<Vec<Self::Number>> {
        term_by_term(self, x, y, length)
    }

    /// A positive power.
    fn power(&self, x: &Self::Number, exponent: &Int) -> Result<Self::Number> {
        algebra::power_by_squaring(x, exponent, |x, y| self.mul(x, y))
    }

    /// A Fibonacci or a Lucas number, if there is a quicker way than that of any recurrence.
    fn golden(&self, _sequence: Sequence, _index: &Int) -> Option<Result<Self::Number>> {
        None
    }

    /// Readies the coefficients of a denominator that has `halvings` to go, each of which doubles their lengths.
    fn prepare(&self, _denominator: &mut [Self::Number], _halvings: u64) -> Result<()> {
        context::check()
    }
}

fn term_by_term<R: Ring + ?Sized>(
    ring: &R,
    x: &[R::Number],
    y: &[R::Number],
    length: usize,
) -> Result<Vec<R::Number>> {
    let mut all = vec![ring.of(&Value::ZERO)?; length];
    for (place, first) in x.iter().enumerate().take(length) {
        for (sum, second) in all[place..].iter_mut().zip(y) {
            *sum = ring.add(sum, &ring.mul(first, second)?)?;
        }
    }
    Ok(all)
}

fn not_whole() -> Error {
    Error::domain("a quotient is not an integer")
}

pub(super) struct Exact;

impl Ring for Exact {
    type Number = Value;

    fn of(&self, value: &Value) -> Result<Value> {
        Ok(value.clone())
    }

    fn add(&self, x: &Value, y: &Value) -> Result<Value> {
        algebra::add(x, y)
    }

    fn neg(&self, x: &Value) -> Result<Value> {
        algebra::neg(x)
    }

    fn mul(&self, x: &Value, y: &Value) -> Result<Value> {
        algebra::mul(x, y)
    }

    fn div(&self, x: &Value, y: &Value, floors: bool) -> Result<Value> {
        if floors {
            crate::expr::Builtin::FloorDiv.apply(&[x.clone(), y.clone()])
        } else {
            algebra::div(x, y)
        }
    }

    fn product(&self, x: &[Value], y: &[Value], length: usize) -> Result<Vec<Value>> {
        if x.len() <= 12 { term_by_term(self, x, y, length) } else { product::product(x, y, length) }
    }

    fn power(&self, x: &Value, exponent: &Int) -> Result<Value> {
        crate::expr::Builtin::Pow.apply(&[x.clone(), exponent.clone().into()])
    }

    fn golden(&self, sequence: Sequence, index: &Int) -> Option<Result<Value>> {
        Some(sequence.term(index).map(Value::from))
    }

    /// The greatest root is at least as large as the k-th root of coefficient k, apart from a binomial factor.
    fn prepare(&self, denominator: &mut [Value], halvings: u64) -> Result<()> {
        let is_short = denominator.len() <= 24;
        for (k, term) in denominator.iter_mut().enumerate().skip(1).filter(|(_, term)| term.word().is_none())
        {
            let (above, below) = term.as_exact_ratio().unwrap_or_default();
            let size = above.log10().max(below.log10());
            if size > 2000.0 {
                context::max_digits()
                    .check_estimate(size / k as f64 * 0.9 * 2f64.powi(halvings.min(2000) as i32 - 1))?;
            }
            if is_short && below == 1 {
                *term = above.for_printing().into();
            }
        }
        context::check()
    }
}

/// Residues of a modulus below 2^63.
pub(super) struct WordResidues(pub u64);

impl Ring for WordResidues {
    type Number = u64;

    fn of(&self, value: &Value) -> Result<u64> {
        value.word().map_or_else(
            || Ok(value.int()?.floor_mod_u64(self.0)),
            |word| Ok(word.rem_euclid(self.0 as i64) as u64),
        )
    }

    fn add(&self, x: &u64, y: &u64) -> Result<u64> {
        Ok((x + y).checked_sub(self.0).unwrap_or(x + y))
    }

    fn neg(&self, x: &u64) -> Result<u64> {
        Ok(if *x == 0 { 0 } else { self.0 - x })
    }

    fn mul(&self, x: &u64, y: &u64) -> Result<u64> {
        Ok(x.checked_mul(*y)
            .map_or_else(|| (u128::from(*x) * u128::from(*y) % u128::from(self.0)) as u64, |xy| xy % self.0))
    }

    fn div(&self, x: &u64, y: &u64, floors: bool) -> Result<u64> {
        x.checked_div(*y).filter(|_| floors || x.is_multiple_of(*y)).ok_or_else(not_whole)
    }

    /// By Kronecker's substitution, with two or three words for each coefficient.
    fn product(&self, x: &[u64], y: &[u64], length: usize) -> Result<Vec<u64>> {
        if x.len().min(y.len()) <= 16 {
            return term_by_term(self, x, y, length);
        }
        let (modulus, width) =
            (u128::from(self.0), (2 * self.0.ilog2() + x.len().ilog2() + 3).div_ceil(64) as usize);
        let packed = |all: &[u64]| {
            Int::from_words(
                &all.iter().flat_map(|&word| [word, 0, 0].into_iter().take(width)).collect::<Vec<_>>(),
            )
        };
        let mut words =
            if std::ptr::eq(x, y) { packed(x).square() } else { packed(x) * packed(y) }.into_words();
        words.resize(length * width, 0);
        let reduced = |slot: &[u64]| {
            slot.iter().rev().fold(0, |high, &word| (high << 64 | u128::from(word)) % modulus) as u64
        };
        Ok(words.chunks(width).map(reduced).collect())
    }

    fn golden(&self, sequence: Sequence, index: &Int) -> Option<Result<u64>> {
        Some(sequence.residue(index, &self.0.into()).and_then(|rest| u64::try_from(&rest)))
    }
}

/// Residues of a modulus of any size.
pub(super) struct Residues(pub Int, pub Modulus);

impl Ring for Residues {
    type Number = Int;

    fn of(&self, value: &Value) -> Result<Int> {
        Ok(value.int()?.floor_mod(&self.0))
    }

    fn add(&self, x: &Int, y: &Int) -> Result<Int> {
        let sum = x + y;
        Ok(if sum < self.0 { sum } else { sum - &self.0 })
    }

    fn neg(&self, x: &Int) -> Result<Int> {
        Ok(if x.is_zero() { Int::ZERO } else { &self.0 - x })
    }

    fn mul(&self, x: &Int, y: &Int) -> Result<Int> {
        Ok(self.1.reduce(&(x * y)))
    }

    fn div(&self, x: &Int, y: &Int, floors: bool) -> Result<Int> {
        let (quotient, rest) = x.div_rem_floor(y)?;
        (floors || rest.is_zero()).then_some(quotient).ok_or_else(not_whole)
    }

    fn product(&self, x: &[Int], y: &[Int], length: usize) -> Result<Vec<Int>> {
        let mut all = crate::polynomial::product(&x[..x.len().min(length)], y, length)?;
        all.iter_mut().for_each(|term| *term = term.floor_mod(&self.0));
        Ok(all)
    }

    fn golden(&self, sequence: Sequence, index: &Int) -> Option<Result<Int>> {
        Some(sequence.residue(index, &self.0))
    }
}

/// Balls of so many digits, each times a power of ten of any size.
pub(super) struct Scaled(pub i64);

/// The ball is then below 10 in size.
fn normalised(ball: Ball, exponent: Int) -> Result<(Ball, Int)> {
    let places = if ball.upper().is_zero() { 0 } else { ball.upper().exponent() };
    Ok((ball.shifted(-places), exponent + places))
}

fn too_wide() -> Error {
    Error::undecided("a ball is too wide")
}

impl Ring for Scaled {
    type Number = (Ball, Int);

    fn of(&self, value: &Value) -> Result<(Ball, Int)> {
        normalised(value.real()?.ball(self.0).ok_or_else(too_wide)?, Int::ZERO)
    }

    fn add(&self, x: &(Ball, Int), y: &(Ball, Int)) -> Result<(Ball, Int)> {
        let (large, small) =
            if y.0.upper().is_zero() || (x.1 >= y.1 && !x.0.upper().is_zero()) { (x, y) } else { (y, x) };
        let sum = match (&large.1 - &small.1).to_i64().filter(|&gap| gap < self.0 + 20) {
            _ if small.0.upper().is_zero() => large.0.clone(),
            Some(gap) => large.0.add(&small.0.clone().shifted(-gap), self.0),
            None => large.0.clone().widened(Magnitude::power_of_ten(-self.0 - 18)),
        };
        normalised(sum, large.1.clone())
    }

    fn neg(&self, x: &(Ball, Int)) -> Result<(Ball, Int)> {
        Ok((x.0.clone().neg(), x.1.clone()))
    }

    fn mul(&self, x: &(Ball, Int), y: &(Ball, Int)) -> Result<(Ball, Int)> {
        normalised(x.0.mul(&y.0, self.0), &x.1 + &y.1)
    }

    fn div(&self, x: &(Ball, Int), y: &(Ball, Int), floors: bool) -> Result<(Ball, Int)> {
        let quotient = normalised(x.0.div(&y.0, self.0).ok_or_else(too_wide)?, &x.1 - &y.1)?;
        if floors {
            self.add(&quotient, &(Ball::exact(0).widened(Magnitude::power_of_ten(0)), Int::ZERO))
        } else {
            Ok(quotient)
        }
    }
}
