//! [`Subject`]: what a study computes, and what it is compared with.

use std::str::FromStr;

use super::formula::{self, Options, Parsed, Signature, Source};
use super::{Format, Language};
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
/// It is read from text in the language of [`expr`](crate::expr), without loops and vectors, or in a [`Language`]. Its
/// true value is the same formula with no rounding and no overflow, unless [`Self::compared_with`] gives another.
#[derive(Clone, Debug)]
pub struct Subject {
    pub(super) computed: Side,
    pub(super) exact: Option<Side>,
    options: Options,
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
    value: Rational,
}

impl Subject {
    /// Reads `text` in a `notation`, or else in the one that it shows, which may be a programming language.
    ///
    /// # Errors
    /// If it is neither a number nor a formula that can be rounded, or has two readings.
    pub fn parse(text: &str, notation: Option<Notation>) -> Result<Self> {
        let options = Options { notation, ..Options::default() };
        Ok(Self {
            computed: formula::parse(text, &options, formula::Side::Computed)?.into(),
            exact: None,
            options,
        })
    }

    /// Reads `text` as code, in a `language` or else in the one that it shows. `variable_type` names the type of its
    /// variable, which is otherwise `long` in C and Java.
    ///
    /// ```
    /// # use zeckon::precision::{Analysis, Language, Subject};
    /// let code = Subject::parse_code("(int)(n*n*0.5)", Some(Language::Java), Some("int"))?;
    /// let first = Analysis::new(&code, &code.default_format().into())?.first(&1.into(), None)?.complete()?;
    /// assert_eq!(first.unwrap().n, 46341);
    /// # Ok::<(), zeckon::Error>(())
    /// ```
    ///
    /// # Errors
    /// If it is not code that a study can follow, or means different things in two languages and none is named.
    pub fn parse_code(text: &str, language: Option<Language>, variable_type: Option<&str>) -> Result<Self> {
        let options = Options { notation: None, language, variable_type: variable_type.map(Into::into) };
        Ok(Self { computed: formula::parse_code(text, &options)?.into(), exact: None, options })
    }

    /// Takes the true value from `text`: a formula, any program in n, or a number α for ⌊nα⌋. It may call n what the
    /// code under study does. If it is code itself, its value is that with no rounding and no overflow.
    ///
    /// # Errors
    /// If `text` is none of these.
    pub fn compared_with(self, text: &str) -> Result<Self> {
        let variable = self.signature().and_then(|signature| signature.variable.as_ref());
        let text = variable.map_or_else(|| text.to_owned(), |variable| renamed(text, &variable.name));
        let parsed = formula::parse(&text, &self.options, formula::Side::Exact)?;
        Ok(Self { exact: Some(parsed.into()), ..self })
    }

    /// α, if the true value is ⌊nα⌋ and both sides were given as numbers.
    pub fn multiplier(&self) -> Option<&Real> {
        self.computed
            .multiplier
            .as_ref()
            .and(self.exact.as_ref().unwrap_or(&self.computed).multiplier.as_ref())
    }

    pub(super) fn signature(&self) -> Option<&Signature> {
        self.computed.source.signature.as_ref()
    }

    /// The language, if the subject is code.
    pub fn language(&self) -> Option<Language> {
        self.signature().map(|signature| signature.language)
    }

    /// The name of the variable's type, if the subject is code and that type has a least and a greatest value.
    pub fn bounded_type(&self) -> Option<&str> {
        let variable = self.signature()?.variable.as_ref()?;
        variable.range.as_ref().map(|_| &variable.type_name[..])
    }

    /// The widest floating type of a piece of code, and else f64.
    pub fn default_format(&self) -> Format {
        self.signature().and_then(|signature| signature.widest).unwrap_or(Format::F64)
    }

    /// Refuses code that has no floating type, for a question about the precision that it needs.
    ///
    /// # Errors
    /// If the subject is such code.
    pub fn require_floats(&self) -> Result<()> {
        match self.signature() {
            Some(Signature { widest: None, .. }) => {
                Err(Error::domain("this code has no floating type whose precision could vary"))
            }
            _ => Ok(()),
        }
    }

    /// A literal such as 1.618 that is compared with itself, though it is probably meant as a constant such as φ.
    pub fn lookalike(&self) -> Option<Lookalike> {
        let multiplier = self.computed.multiplier.as_ref().and_then(Real::as_rational);
        let mut literals = multiplier.iter().chain(self.computed.source.decimal_literals());
        literals.find_map(lookalike).filter(|_| self.exact.is_none())
    }

    /// The subject with the constant of `lookalike` in the place of its literal.
    ///
    /// # Errors
    /// If the work is cancelled.
    pub fn with_constant(&self, lookalike: &Lookalike) -> Result<Self> {
        let constant = lookalike.constant.parse::<Expr>()?.real()?;
        let parsed = match self.computed.multiplier {
            Some(_) => Parsed::Number(constant),
            None => Parsed::Formula(self.computed.source.replacing(&lookalike.value, &constant)),
        };
        Ok(Self { computed: parsed.into(), ..self.clone() })
    }

    /// The subject as it is written, with the true value that it has with the constant of `lookalike`.
    ///
    /// # Errors
    /// If the work is cancelled.
    pub fn compared_with_constant(&self, lookalike: &Lookalike) -> Result<Self> {
        let mut exact = self.with_constant(lookalike)?.computed;
        exact.source.drop_roundings();
        Ok(Self { exact: Some(exact), ..self.clone() })
    }
}

/// `text` with n for each word `name` that is no call, unless it has an n already. Every other word keeps its place.
fn renamed(text: &str, name: &str) -> String {
    let is_inside = |c: char| c.is_alphanumeric() || c == '_';
    let word = |piece: &str| {
        piece.trim_end_matches(|c| !is_inside(c)).trim_start_matches(|c: char| c.is_ascii_digit()).to_owned()
    };
    let pieces = || text.split_inclusive(|c| !is_inside(c));
    if pieces().any(|piece| word(piece) == "n") {
        return text.into();
    }
    let rename = |piece: &str| match piece.strip_prefix(name) {
        Some(rest) if !rest.starts_with(|c| is_inside(c) || c == '(') => {
            format!("{:1$}{rest}", "n", name.len())
        }
        _ => piece.to_owned(),
    };
    pieces().map(rename).collect()
}

fn lookalike(value: &Rational) -> Option<Lookalike> {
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
    Some(Lookalike {
        literal: Real::from(value).decimals(places).ok()?.to_string(),
        constant,
        value: value.clone(),
    })
}

impl From<Real> for Subject {
    fn from(alpha: Real) -> Self {
        Self { computed: Parsed::Number(alpha).into(), exact: None, options: Options::default() }
    }
}

impl FromStr for Subject {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}
