//! Products of lists of coefficients.
//!
//! Rationals and residues are multiplied as integers over a common denominator.

use super::dot::Dot;
use super::{each, mul, residue, zeros};
use crate::expr::Value;
use crate::polynomial::{self, pairs};
use crate::{Int, Rational, Result, context};

/// The most terms of the sparser list of words for which term by term is quicker.
const FEW_WORDS: usize = 160;

/// Integers over a common denominator, which stand for residues if there is a modulus.
pub(super) struct Integers {
    pub numerators: Vec<Int>,
    pub denominator: Int,
    pub modulus: Option<Int>,
}

impl Integers {
    pub fn of(values: &[Value]) -> Option<Self> {
        if values.iter().all(|value| value.exact_int().is_some()) {
            let numerators =
                values.iter().map(|value| value.exact_int().unwrap_or_default().into_owned()).collect();
            return Some(Self { numerators, denominator: 1.into(), modulus: None });
        }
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
            if below != 1
                && let rest = denominator.floor_mod(&below)
                && !rest.is_zero()
            {
                denominator *= below.floor_div(&rest.gcd(&below));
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
            if let Some(modulus) = &modulus { residue::new(&value, modulus) } else { Ok(value) }
        };
        let mut all = Vec::with_capacity(self.numerators.len());
        self.numerators.into_iter().try_for_each(|above| value(above).map(|value| all.push(value)))?;
        Ok(all)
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
            let mut all = each(&y[..used + 1 - x.len()], |value| mul(last, value))?;
            all.splice(..0, zeros(x.len() - 1)?);
            all
        }
        _ => match (count <= FEW_WORDS).then(|| in_words(x, y, used)).flatten() {
            Some(sums) => sums
                .into_iter()
                .map(|sum| i64::try_from(sum).map_or_else(|_| Int::from(sum).into(), Value::from))
                .collect(),
            // With so few terms, a common denominator would cost more than it saves.
            None if count <= 3 && y.iter().chain(x).all(Value::is_exact_ratio) => term_by_term(x, y, used)?,
            None => match Integers::of(x).and_then(|x| Some((x, Integers::of(y)?))) {
                Some((x, y)) if x.modulus.is_none() || y.modulus.is_none() || x.modulus == y.modulus => {
                    let numerators = polynomial::product(&x.numerators, &y.numerators, used)?;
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
    let (mut terms, mut sum): (Vec<_>, _) =
        (x.iter().enumerate().filter(|(_, value)| value.word() != Some(0)).collect(), Dot::new());
    drop_repeated_zeros(&mut terms, y, length);
    let mut all = zeros(length)?;
    for (k, coefficient) in all.iter_mut().enumerate() {
        let mut pairs = pairs(&terms, y, k).filter(|(_, second)| second.word() != Some(0));
        pairs.try_for_each(|(first, second)| sum.add(first, second))?;
        *coefficient = sum.take()?;
    }
    Ok(all)
}

/// In t·x^k, each lower coefficient is the zero polynomial in t. Such a term only makes the sums polynomials, and the first
/// does that for all, if `y` has no gaps and only rational coefficients.
fn drop_repeated_zeros(terms: &mut Vec<(usize, &Value)>, y: &[Value], length: usize) {
    let variable_of_zero = |value: &Value| {
        value.as_polynomial().filter(|own| own.coefficients.is_empty()).map(|own| own.variable.clone())
    };
    let Some((first, variable)) =
        terms.iter().find_map(|&(place, term)| Some((place, variable_of_zero(term)?)))
    else {
        return;
    };
    let is_plain = |value: &Value| match value.as_polynomial() {
        Some(own) => own.variable == variable && own.coefficients.iter().all(Value::is_exact_ratio),
        None => value.is_exact_ratio() && value.word() != Some(0),
    };
    if y.len() >= length && y.iter().all(is_plain) {
        terms.retain(|&(place, term)| place == first || variable_of_zero(term).as_ref() != Some(&variable));
    }
}

/// `None` unless all terms are words whose sums of products fit 128 bits.
fn in_words(x: &[Value], y: &[Value], length: usize) -> Option<Vec<i128>> {
    let size = |value: &Value| value.word().map(|word| u128::from(word.unsigned_abs()));
    let greatest = y.iter().try_fold(0, |all, value| Some(size(value)?.max(all)))?;
    i128::try_from(x.iter().map(size).sum::<Option<u128>>()?.checked_mul(greatest)?).ok()?;
    let (mut all, y): (_, Vec<i64>) =
        (vec![0; length], y.iter().map(|value| value.word().unwrap_or(0)).collect());
    for (place, first) in x.iter().filter_map(Value::word).enumerate().filter(|&(_, word)| word != 0) {
        all[place..]
            .iter_mut()
            .zip(&y)
            .for_each(|(sum, &second)| *sum += i128::from(first) * i128::from(second));
    }
    Some(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The low coefficients are narrower than the high ones, which overflow their places.
    #[test]
    fn growing_terms_and_squares_survive_a_cut_product() {
        for (length, growth) in [(40, 7), (700, 1), (900, 2)] {
            let list = |base: i64| -> Vec<Value> {
                (0..length).map(|k| (Int::from(base).power(growth * k / 8) - 1).into()).collect()
            };
            let (x, y) = (list(-2), list(3));
            for other in [&x, &y] {
                let (quick, plain) =
                    (product(&x, other, x.len()).unwrap(), term_by_term(&x, other, x.len()).unwrap());
                assert!(quick.iter().zip(&plain).all(|(x, y)| x.equals(y).unwrap()), "{length}");
            }
        }
    }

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
