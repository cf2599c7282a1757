//! Strings, and the text of every value.

use std::fmt::{self, Write};
use triomphe::Arc;

use super::{Repr, Shape, Value, View};
use crate::limits::MaxDigits;
use crate::real::Real;
use crate::{Result, context};

/// The decimal places that are shown of a number that is not rational.
const SHOWN_PLACES: u64 = 30;

impl Value {
    pub(crate) fn text(text: String) -> Self {
        Self(Repr::Text(Arc::new(text)))
    }

    /// Appends the text that `print` writes. A string is quoted only inside a vector.
    pub(in crate::expr) fn spell(&self, quoted: bool, text: &mut String) -> Result<()> {
        if let Some(word) = self.word() {
            text.push_str(itoa::Buffer::new().format(word));
            return Ok(());
        }
        match self.view()? {
            View::Number => spell_number(&*self.real()?, text)?,
            View::Vector(elements) if elements.shape == Shape::Matrix => self.spell_matrix(text)?,
            View::Algebraic(algebraic) => self.spell_algebraic(algebraic, text)?,
            View::Infinity(is_positive) => text.push_str(if is_positive { "+oo" } else { "-oo" }),
            View::Map(_) => {
                text.push_str("Map(");
                crate::expr::Builtin::Mat.apply(std::slice::from_ref(self))?.spell(true, text)?;
                text.push(')');
            }
            View::Vector(elements) => {
                let (opening, closing) = match elements.shape {
                    Shape::Vector | Shape::Matrix => ("[", "]"),
                    Shape::Column => ("[", "]~"),
                    Shape::List => ("List([", "])"),
                    Shape::Vecsmall => ("Vecsmall([", "])"),
                };
                text.push_str(opening);
                for (position, value) in elements.values().iter().enumerate() {
                    text.push_str(if position == 0 { "" } else { ", " });
                    value.spell(true, text)?;
                }
                text.push_str(closing);
            }
            View::Text(string) if quoted => {
                text.push('"');
                for letter in string.chars() {
                    match letter {
                        '"' | '\\' | '\n' | '\t' => text.extend(letter.escape_default()),
                        _ if letter.is_control() => text.extend(letter.escape_debug()),
                        _ => text.push(letter),
                    }
                }
                text.push('"');
            }
            View::Text(string) => text.push_str(string),
            View::Expansion(_) | View::Function => return Err(self.expected("a value that can be printed")),
        }
        Ok(())
    }

    fn spell_matrix(&self, text: &mut String) -> Result<()> {
        let (rows, columns) = (self.rows().unwrap_or_default(), self.elements()?.len());
        let (opening, closing) = match (rows.len(), columns) {
            (_, 0) => ("[;", "]"),
            (0, _) => (&format!("matrix(0,{columns}")[..], ")"),
            (1, 1) => ("Mat(", ")"),
            (1, _) => ("Mat([", "])"),
            _ => ("[", "]"),
        };
        text.push_str(opening);
        for (position, value) in rows.iter().flatten().enumerate() {
            text.push_str(if position == 0 {
                ""
            } else if position % columns == 0 {
                "; "
            } else {
                ", "
            });
            value.spell(true, text)?;
        }
        text.push_str(closing);
        Ok(())
    }

    /// The text of `Display`, or the reason why a number in it has no certain digits.
    ///
    /// # Errors
    /// If a number is too close to a decimal fraction to be told from it.
    pub fn try_to_string(&self) -> Result<String> {
        let mut text = String::new();
        self.spell(true, &mut text).map(|()| text)
    }
}

fn spell_number(real: &Real, text: &mut String) -> Result<()> {
    let outcome = if real.is_ratio() {
        write!(text, "{real}")
    } else if let Some(rational) = real.to_rational()? {
        write!(text, "{rational}")
    } else {
        // The dots stand for digits to come, so zeros before them have a sign.
        let decimals = context::with_max_digits(MaxDigits::CEILING, || real.decimals(SHOWN_PLACES))?;
        let sign = if decimals.scaled().is_zero() && real.sign()?.is_lt() { "-" } else { "" };
        write!(text, "{sign}{decimals}...")
    };
    outcome.expect("writing to memory cannot fail");
    Ok(())
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.try_to_string(), self.real()) {
            (Ok(text), _) => f.write_str(&text),
            (Err(_), Ok(real)) => write!(f, "{real}"),
            (Err(error), Err(_)) => write!(f, "({error})"),
        }
    }
}
