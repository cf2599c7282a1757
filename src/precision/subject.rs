//! [`Subject`]: what a study computes, and what it is compared with.

use std::str::FromStr;

use super::Format;
use super::formula::{self, Parsed, Source};
use crate::expr::{Expr, Notation};
use crate::real::Real;
use crate::{Error, Int, Rational, Result};

/// The constants that a decimal literal is likely to be short for.
const WELL_KNOWN: [&str; 17] = [
    "phi",
    "1/phi",
    "phi^2",
    "1/phi^2",
    "pi",
    "1/pi",
    "2*pi",
    "e",
    "sqrt(2)",
    "1/sqrt(2)",
    "sqrt(3)",
    "sqrt(5)",
    "log(2)",
    "log(10)",
    "log10(2)",
    "log2(10)",
    "log(phi)",
];

/// A formula in one variable that gives an integer or a truth value, or a number α that stands for ⌊nα⌋.
///
/// It is read from text in the language of [`expr`](crate::expr), without loops and vectors, or as C spells it. Its
/// true value is the same formula with nothing rounded, unless [`Self::compared_with`] gives another.
#[derive(Clone, Debug)]
pub struct Subject {
    pub(super) computed: Side,
    pub(super) exact: Option<Side>,
    notation: Option<Notation>,
}

#[derive(Clone, Debug)]
pub(super) struct Side {
    pub(super) source: Source,
    /// α, if the formula was given as that number.
    pub(super) multiplier: Option<Real>,
}

impl From<Parsed> for Side {
    fn from(parsed: Parsed) -> Self {
        match parsed {
            Parsed::Number(alpha) => Self { source: Source::product(&alpha), multiplier: Some(alpha) },
            Parsed::Formula(source) => Self { source, multiplier: None },
        }
    }
}

/// A decimal literal that agrees with a well-known constant to its last digit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lookalike {
    /// The literal.
    pub literal: String,
    /// The constant, as an expression.
    pub constant: &'static str,
    /// The number or the formula, with the constant in place of the literal.
    pub formula: String,
}

impl Subject {
    /// Reads `text` in a `notation`, or else in the one that it shows, which may be C.
    ///
    /// # Errors
    /// If it is neither a number nor a formula that can be rounded, or has two readings.
    pub fn parse(text: &str, notation: Option<Notation>) -> Result<Self> {
        Ok(Self {
            computed: formula::parse(text, notation, formula::Side::Computed)?.into(),
            exact: None,
            notation,
        })
    }

    /// Takes the true value from `text`: a formula, any program in n, or a number α for ⌊nα⌋.
    ///
    /// # Errors
    /// If `text` is none of these.
    pub fn compared_with(self, text: &str) -> Result<Self> {
        let parsed = formula::parse(text, self.notation, formula::Side::Exact)?;
        Ok(Self { exact: Some(parsed.into()), ..self })
    }

    /// α, if the true value is ⌊nα⌋ and both sides were given as numbers.
    pub fn multiplier(&self) -> Option<&Real> {
        self.computed
            .multiplier
            .as_ref()
            .and(self.exact.as_ref().unwrap_or(&self.computed).multiplier.as_ref())
    }

    /// The format that a C compiler would use, if the formula is spelled in C, and else f64.
    pub fn default_format(&self) -> Format {
        self.computed.source.c_format().unwrap_or(Format::F64)
    }

    /// Where a C program would compute something else than a study in `format`, for n between 0 and `reach`: by
    /// dividing integers, by overflowing them, or by rounding to a float. Only a formula spelled in C has any.
    ///
    /// # Errors
    /// If the work is cancelled.
    pub fn c_warnings(&self, format: Option<Format>, reach: &Int) -> Result<Vec<String>> {
        self.computed.source.c_warnings(format, reach)
    }

    /// A literal such as 1.618 that is compared with itself, though it is probably meant as a constant such as φ.
    pub fn lookalike(&self) -> Option<Lookalike> {
        let multiplier = self.computed.multiplier.as_ref().and_then(Real::as_rational);
        let mut literals = multiplier.iter().chain(self.computed.source.decimal_literals());
        let (literal, constant) = literals.find_map(lookalike).filter(|_| self.exact.is_none())?;
        let formula = if multiplier.is_some() {
            constant.into()
        } else {
            replaced(self.computed.source.text(), &literal, constant)
        };
        (formula != self.computed.source.text()).then_some(Lookalike { literal, constant, formula })
    }
}

/// `text` with `constant` for each spelling of `literal`, such as `.6180f` for `0.618`.
fn replaced(text: &str, literal: &str, constant: &str) -> String {
    let is_inside = |c: char| c.is_ascii_alphanumeric() || c == '.';
    let replace = |piece: &str| {
        let word = piece.trim_end_matches(|c| !is_inside(c));
        let digits = word.trim_end_matches(['f', 'F', 'l', 'L', '.']).trim_matches('0');
        if digits == literal.trim_matches('0') {
            format!("({constant}){}", &piece[word.len()..])
        } else {
            piece.to_owned()
        }
    };
    text.split_inclusive(|c| !is_inside(c)).map(replace).collect()
}

fn lookalike(value: &Rational) -> Option<(String, &'static str)> {
    let places = (0..60)
        .find(|&places| (value * Int::power_of_ten(places)).is_integer())
        .filter(|&places| places >= 3)?;
    let scale = Int::power_of_ten(places);
    let digits = value.floor_times(&scale);
    let is_near = |name: &&str| {
        let floor = name.parse::<Expr>().and_then(|expr| expr.real()?.floor_times(&scale));
        floor.is_ok_and(|floor| digits == floor || digits == floor + 1)
    };
    let constant = WELL_KNOWN.into_iter().find(is_near)?;
    Some((Real::from(value).decimals(places).ok()?.to_string(), constant))
}

impl From<Real> for Subject {
    fn from(alpha: Real) -> Self {
        Self { computed: Parsed::Number(alpha).into(), exact: None, notation: None }
    }
}

impl FromStr for Subject {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}
