//! Functions of strings.

use super::optional;
use crate::error::quote;
use crate::expr::value::{Algebraic, Shape, View};
use crate::expr::{Value, algebra};
use crate::{Error, Result, context};

fn text(x: &Value) -> Result<&str> {
    x.as_text().ok_or_else(|| x.expected("a string"))
}

/// PARI/GP's name for the type of `x`.
pub(super) fn type_name(x: &Value) -> Result<&'static str> {
    Ok(match x.view()? {
        View::Number if x.is_float() => "t_REAL",
        View::Number if x.as_int().is_some() => "t_INT",
        View::Number => {
            if x.real()?.is_ratio() {
                "t_FRAC"
            } else {
                "t_QUAD"
            }
        }
        View::Vector(elements) => match elements.shape {
            Shape::Vector => "t_VEC",
            Shape::Column => "t_COL",
            Shape::Matrix => "t_MAT",
            Shape::List => "t_LIST",
            Shape::Vecsmall => "t_VECSMALL",
        },
        View::Text(_) => "t_STR",
        View::Expansion(_) => "t_VEC",
        View::Function => "t_CLOSURE",
        View::Map(_) => "t_LIST",
        View::Infinity(_) => "t_INFINITY",
        View::Algebraic(algebraic) => match algebraic {
            Algebraic::Residue([_, modulus]) => {
                if modulus.is_number() {
                    "t_INTMOD"
                } else {
                    "t_POLMOD"
                }
            }
            Algebraic::Complex(discriminant, _) => {
                if *discriminant == algebra::GAUSSIAN {
                    "t_COMPLEX"
                } else {
                    "t_QUAD"
                }
            }
            Algebraic::Polynomial(_) => "t_POL",
            Algebraic::Series(_) => "t_SER",
            Algebraic::Quotient(_) => "t_RFRAC",
            Algebraic::Unknown(_) | Algebraic::Term(..) => "t_REAL",
        },
    })
}

/// The integer that a string spells, also in each element of a vector. The empty string gives 0.
pub(super) fn evaluate(arguments: &[Value]) -> Result<Value> {
    let x = &arguments[0];
    match x.view()? {
        View::Number => Ok(x.clone()),
        View::Vector(elements) => algebra::matrix::shaped(
            elements.shape,
            elements.values().iter().map(|x| evaluate(std::slice::from_ref(x))),
        ),
        View::Text("") => Ok(Value::ZERO),
        View::Text(text) => {
            crate::expr::plain_integer(&text.replace(' ', "")).map(Value::from).ok_or_else(|| {
                Error::domain(format!(
                    "eval reads only the digits of an integer, and this is {}",
                    quote(text)
                ))
            })
        }
        _ => Err(x.expected("a string of digits").with_hint("subst puts a value into a polynomial")),
    }
}

/// The pieces between the separators, or the characters if there is none.
pub(super) fn split(arguments: &[Value]) -> Result<Value> {
    let (whole, separator) = (text(&arguments[0])?, optional(arguments, 1).map_or(Ok(""), text)?);
    Value::vector(
        whole
            .split(separator)
            .filter(|piece| !separator.is_empty() || !piece.is_empty())
            .map(|piece| Value::text(piece.into())),
    )
}

pub(super) fn join(arguments: &[Value]) -> Result<Value> {
    let separator = optional(arguments, 1).cloned().unwrap_or_else(|| Value::text(String::new()));
    let parts: Vec<Value> =
        arguments[0].elements()?.iter().flat_map(|part| [separator.clone(), part.clone()]).skip(1).collect();
    super::vector::to_text(&parts)
}

/// The string of these ASCII codes.
pub(super) fn of_codes(arguments: &[Value]) -> Result<Value> {
    let letter = |code: &Value| {
        code.word()
            .filter(|code| (1..128).contains(code))
            .map(|code| code as u8 as char)
            .ok_or_else(|| code.expected("a code from 1 to 127"))
    };
    super::vector::elements_or_self(&arguments[0])?.iter().map(letter).collect::<Result<_>>().map(Value::text)
}

/// `Strprintf`, with `%d` and `%s`, a width, and the flags `-` and `0`.
pub(super) fn format(arguments: &[Value]) -> Result<Value> {
    let (mut rest, mut values, mut all) = (text(&arguments[0])?, arguments[1..].iter(), String::new());
    while let Some((before, after)) = rest.split_once('%') {
        let end = after.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(after.len());
        let (flags, kind) = (&after[..end], after[end..].chars().next());
        let piece = match (kind, (kind != Some('%')).then(|| values.next()).flatten()) {
            (Some('%'), _) => "%".into(),
            (Some('d' | 'i'), Some(value)) => value.to_int()?.to_string(),
            (Some('s'), Some(value)) => {
                text(&super::vector::to_text(std::slice::from_ref(value))?)?.to_owned()
            }
            _ => {
                return Err(Error::domain("a format can have only %d and %s, each with a width and a value"));
            }
        };
        let width = flags.trim_start_matches('-').parse().unwrap_or(0usize).saturating_sub(piece.len());
        context::check_memory(width as u64, "a string")?;
        let sign = usize::from(piece.starts_with('-'));
        all += before;
        all += &match flags.chars().next() {
            Some('-') => piece + &" ".repeat(width),
            Some('0') if kind != Some('s') => [&piece[..sign], &"0".repeat(width), &piece[sign..]].concat(),
            _ => " ".repeat(width) + &piece,
        };
        rest = &after[end + 1..];
    }
    Ok(Value::text(all + rest))
}
