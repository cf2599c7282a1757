//! The text of a polynomial, a series and their like, as PARI/GP writes it.

use super::{Algebraic, Polynomial, Series, Value};
use crate::Result;
use crate::expr::algebra;

/// `name`^`exponent`, which is empty for the exponent 0.
pub(in crate::expr) fn power_text(name: &str, exponent: i64) -> String {
    match exponent {
        0 => String::new(),
        1 => name.into(),
        _ => format!("{name}^{exponent}"),
    }
}

/// Whether `text` has one of these `operators` outside all brackets.
fn has_open(text: &str, operators: &[char]) -> bool {
    let mut depth = 0;
    text.chars().any(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0 && operators.contains(&c)
    })
}

fn bracketed_if(is_needed: bool, text: String) -> String {
    if is_needed { format!("({text})") } else { text }
}

/// A sum of coefficients times powers. It is empty if all are zero.
fn sum<'a>(terms: impl Iterator<Item = (&'a Value, String)>) -> Result<String> {
    let mut all = String::new();
    for (coefficient, power) in terms {
        if coefficient.is_exact_zero()? {
            continue;
        }
        let text = coefficient.try_to_string()?;
        let is_sum = has_open(&text, &[' ']);
        let size = text.strip_prefix('-').filter(|_| !is_sum);
        all += [["", "-"], [" + ", " - "]][usize::from(!all.is_empty())][usize::from(size.is_some())];
        let size = bracketed_if(is_sum, size.unwrap_or(&text).to_owned());
        all += &match (&size[..], &power[..]) {
            (_, "") => size,
            ("1", _) => power,
            _ => format!("{size}*{power}"),
        };
    }
    Ok(all)
}

fn polynomial(Polynomial { variable, coefficients }: &Polynomial) -> Result<String> {
    match &coefficients[..] {
        [] => Ok("0".into()),
        [constant] => constant.try_to_string(),
        _ => sum(coefficients
            .iter()
            .enumerate()
            .rev()
            .map(|(exponent, coefficient)| (coefficient, power_text(&variable.name, exponent as i64)))),
    }
}

impl Value {
    pub(super) fn spell_algebraic(&self, algebraic: &Algebraic, text: &mut String) -> Result<()> {
        *text += &match algebraic {
            Algebraic::Residue([value, modulus]) => {
                format!("Mod({}, {})", value.try_to_string()?, modulus.try_to_string()?)
            }
            Algebraic::Complex(discriminant, parts) => {
                let unit = if *discriminant == algebra::GAUSSIAN {
                    "I".into()
                } else {
                    format!("quadgen({discriminant})")
                };
                Some(sum(parts.iter().zip([String::new(), unit]))?)
                    .filter(|sum| !sum.is_empty())
                    .unwrap_or_else(|| "0".into())
            }
            Algebraic::Polynomial(own) => polynomial(own)?,
            Algebraic::Series(series @ Series { variable, valuation, coefficients }) => {
                let known = sum(coefficients
                    .iter()
                    .zip((*valuation..).map(|exponent| power_text(&variable.name, exponent))))?;
                let rest = if series.end() == 1 {
                    variable.name.to_string()
                } else {
                    format!("{}^{}", variable.name, series.end())
                };
                format!("{known}{}O({rest})", if known.is_empty() { "" } else { " + " })
            }
            Algebraic::Quotient([numerator, denominator]) => {
                let (above, below) = (polynomial(numerator)?, polynomial(denominator)?);
                format!(
                    "{}/{}",
                    bracketed_if(has_open(&above, &[' ']), above),
                    bracketed_if(has_open(&below, &[' ', '*', '/']), below)
                )
            }
            Algebraic::Unknown(_) => "x".into(),
            Algebraic::Term(builtin, operands) => {
                let operands = operands.iter().map(Self::try_to_string).collect::<Result<Vec<_>>>()?;
                match (builtin.name().trim_matches(['(', ')']).trim_start_matches("real "), &operands[..]) {
                    (name, [x, y]) if name.len() == 1 => format!("({x}){name}({y})"),
                    (name, _) => format!("{name}({})", operands.join(", ")),
                }
            }
        };
        Ok(())
    }
}
