//! Arithmetic on integers, fractions and residues that are too short for any limit to matter. It is most of the work of
//! most programs, so it goes past the general dispatch, and gives the same values.

use super::residue;
use crate::expr::{Builtin, Value};
use crate::int::gcd;
use crate::{Int, Rational};

/// `x operator y`, if the operands are short beside a limit of `most_digits`, and the operator is a common one.
#[inline]
pub(in crate::expr) fn short(operator: Builtin, x: &Value, y: &Value, most_digits: u64) -> Option<Value> {
    use Builtin::{Add, BinaryPow, Div, Mul, Pow, Quotient, Remainder, Residue, Sub};
    match operator {
        _ if most_digits < 40 => None,
        Add | Sub | Mul | Div => of_fractions(operator, x, y)
            .or_else(|| of_integers(operator, x, y, most_digits))
            .or_else(|| residue::in_words(operator, x, y)),
        Quotient | Remainder => of_integers(operator, x, y, most_digits),
        Pow | BinaryPow | Residue => residue::in_words(operator, x, y),
        _ => None,
    }
}

#[inline]
fn of_integers(operator: Builtin, x: &Value, y: &Value, most_digits: u64) -> Option<Value> {
    const MOST_LIMBS: usize = 1024;
    let (first, second) = (&mut None, &mut None);
    let (x, y) = (x.exact_int_in(first)?, y.exact_int_in(second)?);
    let limbs = x.limb_count() + y.limb_count();
    (limbs <= MOST_LIMBS && 20 * limbs as u64 <= most_digits).then_some(())?;
    Some(match operator {
        Builtin::Add => (x + y).into(),
        Builtin::Sub => (x - y).into(),
        Builtin::Mul => (x * y).into(),
        Builtin::Div if !y.is_zero() => Rational::ratio_of(x, y).into(),
        Builtin::Quotient if y.signum() > 0 => x.floor_div(y).into(),
        Builtin::Remainder if y.signum() > 0 => x.floor_mod(y).into(),
        _ => return None,
    })
}

/// For fractions of words whose result has parts of 64 bits before it is reduced.
#[inline]
fn of_fractions(operator: Builtin, x: &Value, y: &Value) -> Option<Value> {
    let ([a, b], [c, d]) = (x.word_ratio()?.map(i128::from), y.word_ratio()?.map(i128::from));
    let (above, below) = match operator {
        Builtin::Add => (a * d + c * b, b * d),
        Builtin::Sub => (a * d - c * b, b * d),
        Builtin::Mul => (a * c, b * d),
        _ => (a * d * c.signum(), b * c.abs()),
    };
    let (size, below) =
        (u64::try_from(above.abs()).ok()?, u64::try_from(below).ok().filter(|&below| below > 0)?);
    let common = gcd::of_words(size, below);
    let numerator = Int::from(i128::from(size / common) * above.signum());
    Some(if below == common {
        numerator.into()
    } else {
        Rational::coprime(numerator, (below / common).into()).into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_what_the_general_dispatch_does() {
        use Builtin::{Add, Div, Mul, Pow, Quotient, Remainder, Residue, Sub};
        let words = [0, 1, -1, 2, 6, -35, 1 << 32, i64::MAX, i64::MIN];
        let mut values: Vec<Value> = words.map(Value::from).into();
        values.extend([3, -5].map(|factor| (Int::from(7).power(50) * factor).into()));
        for (x, y) in words.into_iter().flat_map(|x| [1, 4, 35, i64::MAX].map(|y| (x, y))) {
            values.extend([Div, Residue].map(|builtin| builtin.apply(&[x.into(), y.into()]).unwrap()));
        }
        let mut count = 0;
        for operator in [Add, Sub, Mul, Div, Quotient, Remainder, Pow, Residue] {
            for (x, y) in values.iter().flat_map(|x| values.iter().map(move |y| (x, y))) {
                if let Some(quick) = short(operator, x, y, 1000) {
                    let general = operator.apply(&[x.clone(), y.clone()]).unwrap();
                    assert_eq!(
                        (quick.to_string(), quick.word()),
                        (general.to_string(), general.word()),
                        "{x} {operator:?} {y}"
                    );
                    count += 1;
                }
            }
        }
        assert!(count > 5000);
    }
}
