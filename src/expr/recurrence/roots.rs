//! The roots of a characteristic polynomial, with the quadratic ones in exact form.

use super::spectrum::polynomial;
use crate::expr::algebra::{self, solve};
use crate::expr::value::Polynomial;
use crate::expr::{Builtin, Value};
use crate::real::Real;
use crate::{Error, Result};

/// The distinct real roots of a rational polynomial, ascending, with their multiplicities. A quadratic one is a surd.
pub(super) fn real_roots(whole: &Polynomial) -> Result<Vec<(Real, usize)>> {
    let parts = whole.square_free_parts()?;
    let Some((simple, repeated)) = parts.split_first() else { return Ok(Vec::new()) };
    let mut roots: Vec<_> = simple_roots(simple)?.into_iter().map(|root| (root, 1)).collect();
    for part in repeated {
        // These are some of the roots that are known, in the same order.
        let mut known = roots.iter_mut();
        for root in simple_roots(part)? {
            let same = known.find(|(other, _)| is_equal(other, &root));
            same.ok_or_else(|| Error::undecided("cannot match the repeated roots of a recurrence"))?.1 += 1;
        }
    }
    Ok(roots)
}

fn is_equal(x: &Real, y: &Real) -> bool {
    x.compare(y).is_ok_and(|order| order.is_eq())
}

/// The real roots of a square-free polynomial. Two whose sum and product give a factor of it are replaced by that factor's.
fn simple_roots(simple: &Polynomial) -> Result<Vec<Real>> {
    let scale = Builtin::Denominator.apply(&[Value::vector(simple.monic()?.coefficients)?])?.to_real()?;
    let nearest_coefficient = |x: Real| -> Result<Value> {
        let numerator = (x.try_mul(&scale)?.enclosure(2)?.lower + 50).floor_div(&100.into());
        Real::from(numerator).try_div(&scale).map(Value::from)
    };
    let mut roots = solve::real_roots(simple)?;
    for (i, j) in (0..roots.len()).flat_map(|j| (0..j).map(move |i| (i, j))) {
        if roots[i].surd().is_some() || roots[j].surd().is_some() {
            continue;
        }
        let (product, sum) = (roots[i].try_mul(&roots[j])?, roots[i].try_add(&roots[j])?);
        let factor =
            polynomial([nearest_coefficient(product)?, nearest_coefficient(-&sum)?, Value::from(1)])?;
        if simple.divide(&factor)?[1].degree().is_none() {
            for exact in solve::real_roots(&factor)? {
                if let Some(root) =
                    roots.iter_mut().find(|root| root.surd().is_none() && is_equal(root, &exact))
                {
                    *root = exact;
                }
            }
        }
    }
    Ok(roots)
}

/// A factor x² + bx + c of a monic rational polynomial that has no real root. Bairstow's iteration guesses, and a division checks.
pub(super) fn complex_factor(whole: &Polynomial) -> Result<Option<Polynomial>> {
    let floats =
        whole.coefficients.iter().rev().map(|term| term.real()?.to_f64()).collect::<Result<Vec<_>>>()?;
    let scale = Builtin::Denominator.apply(&[Value::vector(whole.coefficients.clone())?])?;
    let divided = |all: &[f64], b: f64, c: f64| {
        all.iter()
            .scan([0.0; 2], |last, term| {
                *last = [term - b * last[0] - c * last[1], last[0]];
                Some(last[0])
            })
            .collect::<Vec<_>>()
    };
    for start in 0..40 {
        let (mut b, mut c, n) =
            (f64::from(start % 7) * 0.61 - 1.9, f64::from(start / 7 + 1).powi(2) * 0.83, floats.len() - 1);
        for _ in 0..if n > 2 { 200 } else { 0 } {
            let first = divided(&floats, b, c);
            let second = divided(&first, b, c);
            let size = second[n - 2].powi(2) - second[n - 1] * second[n - 3];
            (b, c) = (
                b + (first[n - 1] * second[n - 2] - first[n] * second[n - 3]) / size,
                c + (first[n] * second[n - 2] - first[n - 1] * second[n - 1]) / size,
            );
        }
        let near = |x: f64| algebra::div(&((x * scale.real()?.to_f64()?).round() as i64).into(), &scale);
        let factor = if n == 2 { whole.clone() } else { polynomial([near(c)?, near(b)?, 1.into()])? };
        if whole.divide(&factor)?[1].degree().is_none() {
            return Ok(Some(factor));
        }
    }
    Ok(None)
}
