//! One series in another, by Paterson and Stockmeyer's method: about 2√n products in place of the n of Horner's rule.

use super::product::Integers;
use crate::expr::Value;
use crate::expr::value::Series;
use crate::int::ProductSum;
use crate::polynomial;
use crate::{Int, Result, context};

/// With fewer terms than this, Horner's rule is as quick.
const FEWEST_TERMS: usize = 8;

/// The series with the coefficients `outer` at `inner`, whose valuation is positive. `None` unless it has many terms, and
/// all coefficients are integers.
pub(super) fn of_integers(outer: &[Value], inner: &Series) -> Option<Result<Series>> {
    let terms = outer.iter().filter(|value| value.word() != Some(0)).count();
    let are_integers = outer.iter().chain(&inner.coefficients).all(|value| value.exact_int().is_some());
    (terms >= FEWEST_TERMS && are_integers && !inner.coefficients.is_empty()).then_some(())?;
    let (low, second) =
        (usize::try_from(inner.valuation).ok()?, outer[1..].iter().position(|c| c.word() != Some(0))?);
    // The answer is known up to the O of the outer series, and up to that of the least power of the inner one.
    let end = outer.len().checked_mul(low)?.min(low * (second + 1) + inner.coefficients.len());
    // Horner's rule skips the zeros below the valuation of each power, which would be held here.
    (end <= 4 * (outer.len() + inner.coefficients.len())).then_some(())?;
    let inner_terms = inner.coefficients_from(0).ok().filter(|_| end / low >= FEWEST_TERMS)?;
    let (outer, terms) = (Integers::of(&outer[..end.div_ceil(low)])?, Integers::of(&inner_terms)?);
    let values = |numerators| Integers { numerators, denominator: 1.into(), modulus: None }.into_values();
    Some(composed(&outer.numerators, terms.numerators, low, end).and_then(|all| inner.with(0, values(all)?)))
}

/// The first `length` coefficients of one polynomial at another, which has the valuation `low`.
fn composed(outer: &[Int], inner: Vec<Int>, low: usize, length: usize) -> Result<Vec<Int>> {
    let block = (outer.len() / 2).isqrt().max(2);
    context::check_memory(((block + 2) * length * size_of::<Int>()) as u64, "a power series")?;
    // Power j starts at its valuation, j·low.
    let mut powers = vec![vec![Int::from(1)], inner[low..].to_vec()];
    for j in 2..=block {
        powers.push(polynomial::product(&powers[j / 2], &powers[j - j / 2], length - j * low)?);
    }
    let (mut all, mut sum) = (Vec::new(), ProductSum::default());
    for (index, part) in outer.chunks(block).enumerate().rev() {
        let own = length - index * block * low;
        let above = match own.checked_sub(block * low).filter(|_| !all.is_empty()) {
            Some(rest) => polynomial::product(&all, &powers[block], rest)?,
            None => Vec::new(),
        };
        context::check()?;
        let coefficient = |k: usize| {
            let at = |j: usize| k.checked_sub(j * low);
            let pairs = part.iter().zip(&powers).enumerate();
            pairs
                .filter_map(|(j, (c, power))| Some((c, power.get(at(j)?)?)))
                .for_each(|(c, term)| sum.add(c, term));
            sum.take() + at(block).and_then(|place| above.get(place)).unwrap_or(&Int::ZERO)
        };
        all = (0..own).map(coefficient).collect();
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::super::substitute::horner;
    use super::*;
    use crate::expr::Program;

    #[test]
    fn it_matches_horners_rule_in_terms_and_precision() {
        let (mut rng, mut done) = (fastrand::Rng::with_seed(1), 0);
        let x = "x + O(x^2)".parse::<Program>().unwrap().value().unwrap();
        let x = x.as_series().unwrap();
        for _ in 0..crate::testing::cases(300) {
            let [mut outer, inner] = [(); 2].map(|()| {
                let bits = [0, 70, 900][rng.usize(..3)];
                (0..rng.usize(8..50))
                    .map(|_| Int::from(rng.i64(-3..4)).shl(bits).into())
                    .collect::<Vec<Value>>()
            });
            outer[1..rng.usize(1..5)].fill(Value::ZERO);
            let inner = x.with(rng.i64(1..4), inner).unwrap();
            let Some(quick) = of_integers(&outer, &inner) else { continue };
            let plain =
                horner(&outer, x.with(0, Vec::new()).unwrap().value().unwrap(), &inner.value().unwrap());
            assert_eq!(quick.unwrap().value().unwrap().to_string(), plain.unwrap().to_string());
            done += 1;
        }
        assert!(done > 100);
    }
}
