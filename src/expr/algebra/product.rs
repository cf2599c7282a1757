//! Products of lists of coefficients.
//!
//! Rationals and residues are multiplied as integers: short lists term by term, and long ones by Kronecker's substitution,
//! in which each list becomes one long integer.

use super::{add, each, mul, residue, zeros};
use crate::expr::Value;
use crate::{Int, Rational, Result, context};

/// The most terms of the sparser list for which term by term is quicker, for words and for longer numbers.
const FEW_WORDS: usize = 96;
const FEW_TERMS: usize = 10;

/// Integers over a common denominator, which stand for residues if there is a modulus.
pub(super) struct Integers {
    pub numerators: Vec<Int>,
    pub denominator: Int,
    pub modulus: Option<Int>,
}

impl Integers {
    pub fn of(values: &[Value]) -> Option<Self> {
        let (mut denominator, mut modulus, mut ratios) =
            (Int::from(1), None, Vec::with_capacity(values.len()));
        for value in values.iter().rev() {
            let (above, below) = match value.as_residue() {
                Some([value, own]) => {
                    let own = own.as_int()?;
                    (*modulus.get_or_insert_with(|| own.clone()) == own).then(|| value.as_exact_ratio())??
                }
                None => value.as_exact_ratio()?,
            };
            if below != 1 && !denominator.floor_mod(&below).is_zero() {
                denominator = denominator.lcm(&below);
            }
            ratios.push((above, below));
        }
        let scaled = |(above, below): (Int, Int)| {
            if denominator == below || above.is_zero() {
                above
            } else {
                above * denominator.floor_div(&below)
            }
        };
        Some(Self { numerators: ratios.into_iter().rev().map(scaled).collect(), denominator, modulus })
    }

    pub fn into_values(self) -> Result<Vec<Value>> {
        let modulus = self.modulus.map(Value::from);
        let value = |above: Int| {
            let value: Value = if self.denominator == 1 {
                above.into()
            } else {
                Rational::reduced(above, self.denominator.clone()).into()
            };
            value.check()?;
            modulus.as_ref().map_or(Ok(value.clone()), |modulus| residue::new(&value, modulus))
        };
        self.numerators.into_iter().map(value).collect()
    }
}

/// The first `length` coefficients of the product.
pub(in crate::expr) fn product(x: &[Value], y: &[Value], length: usize) -> Result<Vec<Value>> {
    context::check()?;
    let [x, y] = [x, y].map(|all| {
        &all[..all.iter().take(length).rposition(|value| value.word() != Some(0)).map_or(0, |last| last + 1)]
    });
    let terms = |all: &[Value]| all.iter().filter(|value| value.word() != Some(0)).count();
    let (x, y) = if terms(x) <= terms(y) { (x, y) } else { (y, x) };
    let (count, used) = (terms(x), length.min((x.len() + y.len()).saturating_sub(1)));
    let mut all = match x {
        [] => Vec::new(),
        [.., last] if count == 1 && y.iter().chain(x).all(|value| value.as_residue().is_none()) => {
            [zeros(x.len() - 1)?, each(&y[..used + 1 - x.len()], |value| mul(last, value))?].concat()
        }
        _ => match (count <= FEW_WORDS).then(|| in_words(x, y, used)).flatten() {
            Some(sums) => sums
                .into_iter()
                .map(|sum| i64::try_from(sum).map_or_else(|_| Int::from(sum).into(), Value::from))
                .collect(),
            None => match Integers::of(x).and_then(|x| Some((x, Integers::of(y)?))) {
                Some((x, y)) if x.modulus.is_none() || y.modulus.is_none() || x.modulus == y.modulus => {
                    let numerators = of_integers(&x.numerators, &y.numerators, used)?;
                    Integers {
                        numerators,
                        denominator: x.denominator * y.denominator,
                        modulus: x.modulus.or(y.modulus),
                    }
                    .into_values()?
                }
                _ => term_by_term(x, y, used)?,
            },
        },
    };
    all.extend(zeros(length - all.len())?);
    Ok(all)
}

fn term_by_term(x: &[Value], y: &[Value], length: usize) -> Result<Vec<Value>> {
    let mut all = zeros(length)?;
    for (place, first) in x.iter().enumerate().filter(|(_, value)| value.word() != Some(0)) {
        context::check()?;
        for (sum, second) in all[place..].iter_mut().zip(y).filter(|(_, value)| value.word() != Some(0)) {
            *sum = add(sum, &mul(first, second)?)?;
        }
    }
    Ok(all)
}

/// `None` unless all terms are words whose sums of products fit 128 bits.
fn in_words(x: &[Value], y: &[Value], length: usize) -> Option<Vec<i128>> {
    let [x, y] = [x, y].map(|all| all.iter().map(Value::word).collect::<Option<Vec<_>>>());
    let (x, y) = (x?, y?);
    let size = |all: &[i64]| all.iter().map(|word| u128::from(word.unsigned_abs())).collect::<Vec<_>>();
    i128::try_from(size(&x).into_iter().sum::<u128>().checked_mul(size(&y).into_iter().max()?)?).ok()?;
    let mut all = vec![0; length];
    for (place, &first) in x.iter().enumerate().filter(|&(_, &word)| word != 0) {
        all[place..]
            .iter_mut()
            .zip(&y)
            .for_each(|(sum, &second)| *sum += i128::from(first) * i128::from(second));
    }
    Some(all)
}

/// As [`product`]. `x` should be the sparser.
pub(in crate::expr) fn of_integers(x: &[Int], y: &[Int], length: usize) -> Result<Vec<Int>> {
    let terms = x.iter().enumerate().filter(|(_, term)| !term.is_zero());
    let [first, second] = [x, y].map(|all| all.iter().map(Int::bits).max().unwrap_or(0));
    let bits = first + second + u64::from(x.len().max(1).ilog2()) + 2;
    context::max_digits().check_estimate((first + second).saturating_sub(2) as f64 * 0.15)?;
    // Short terms beside long ones would be padded to their length.
    if terms.clone().count() <= FEW_TERMS * (1 + (second / first.max(64)).max(1).ilog2().min(4) as usize) {
        let mut all = vec![Int::ZERO; length];
        for (place, first) in terms {
            context::check()?;
            all[place..]
                .iter_mut()
                .zip(y)
                .filter(|(_, term)| !term.is_zero())
                .for_each(|(sum, second)| *sum += first * second);
        }
        return Ok(all);
    }
    let width = bits.div_ceil(8) as usize;
    context::check_memory(
        (4 * width as u64).saturating_mul((x.len() + y.len()) as u64),
        "a product of polynomials",
    )?;
    let whole = if x == y { pack(x, width).square() } else { pack(x, width) * pack(y, width) };
    context::check().map(|()| unpack(&whole, width, length))
}

/// The value of a polynomial at 256^`width`, where each coefficient is smaller than that.
pub(super) fn pack(coefficients: &[Int], width: usize) -> Int {
    let mut sides = [(); 2].map(|()| vec![0; coefficients.len() * width]);
    for (place, coefficient) in coefficients.iter().enumerate().filter(|(_, term)| !term.is_zero()) {
        let bytes = coefficient.abs().to_bytes_le();
        sides[usize::from(coefficient.is_negative())][place * width..][..bytes.len()].copy_from_slice(&bytes);
    }
    Int::from_bytes_le(&sides[0]) - Int::from_bytes_le(&sides[1])
}

/// The first `length` digits of `whole` in base 256^`width`, each at most half of that in size.
pub(super) fn unpack(whole: &Int, width: usize, length: usize) -> Vec<Int> {
    let (bytes, base, mut carry) = (whole.abs().to_bytes_le(), Int::from(1).shl(8 * width as u64), 0);
    let mut chunks = bytes.chunks(width);
    let digit = |_| {
        let digit = chunks.next().map_or(Int::ZERO, Int::from_bytes_le) + carry;
        carry = i64::from(digit.bits() >= 8 * width as u64);
        let digit = if carry == 1 { digit - &base } else { digit };
        if whole.is_negative() { -digit } else { digit }
    };
    (0..length).map(digit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_match_those_term_by_term() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (bits, kind) = ([3, 40, 63, 64, 200][rng.usize(..5)], rng.u8(..3));
            let mut list = || -> Vec<Value> {
                let value = |_| {
                    // All ones, and powers of 2, make the carries long.
                    let size = Int::from(1).shl(bits) - [0, 1, rng.i64(0..8)][rng.usize(..3)];
                    let n = size * rng.i64(-1..2);
                    match kind {
                        0 => n.into(),
                        1 => Rational::reduced(n, rng.i64(1..9).into()).into(),
                        _ => residue::new(&n.into(), &1_000_003.into()).unwrap(),
                    }
                };
                (0..[2, 15, 170][bits as usize % 3]).map(value).collect()
            };
            let (x, y) = (list(), list());
            let length = x.len() + rng.usize(..y.len());
            let (quick, plain) = (product(&x, &y, length).unwrap(), term_by_term(&x, &y, length).unwrap());
            assert!(quick.iter().zip(&plain).all(|(x, y)| x.equals(y).unwrap()) && quick.len() == length);
        }
    }
}
