//! The arguments that the `precision` commands share.

use zeckon::Int;
use zeckon::precision::{Arithmetic, Format, Language, Lookalike, Subject};

use crate::failure::{Failure, Result};
use crate::input::{Arg, Input};
use crate::session::Session;

/// What is computed, and what it is compared with.
#[derive(clap::Args)]
pub struct Formula {
    /// A number, for floor(n*ALPHA), or a formula or a piece of code in one variable that gives an integer or a truth value
    #[arg(allow_hyphen_values = true)]
    pub alpha: Arg,
    /// The true value, as a formula or a number [default: ALPHA with no rounding and no overflow]
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true)]
    exact: Option<Arg>,
    /// Read ALPHA as code in c, c++, java, javascript or python [default: what its spelling shows]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// The type of the code's variable, such as int or uint64_t [default: long in C and Java]
    #[arg(long = "type", value_name = "TYPE")]
    variable_type: Option<String>,
}

impl Formula {
    /// The subject for `alpha`, which is the argument or a line of a batch.
    pub fn subject(&self, alpha: Input, session: &Session) -> Result<Subject> {
        let language = self.language.as_deref().map(str::parse::<Language>).transpose();
        let subject = match (
            language.map_err(|error| Failure::from(error).at("--language"))?,
            self.variable_type.as_deref(),
        ) {
            (None, None) => alpha.expression(Subject::parse)?,
            (language, variable_type) => {
                alpha.read(|text| Subject::parse_code(text, language, variable_type))?
            }
        };
        let Some(exact) = &self.exact else { return Ok(subject) };
        session
            .input(exact)?
            .expression(|text, _| subject.compared_with(text))
            .map_err(|failure| failure.at("--exact"))
    }
}

/// For a command that answers only about a literal itself.
pub fn warn_of_lookalike(subject: &Subject, session: &Session) {
    if let Some(Lookalike { literal, constant, .. }) = subject.lookalike() {
        let way_out = match subject.multiplier() {
            Some(_) => format!("pass --exact '{constant}'"),
            None => "give the formula with that in its place as --exact".into(),
        };
        session.warn(format_args!(
            "the true value is computed with {literal} itself; if that stands for {constant}, {way_out}"
        ));
    }
}

#[derive(clap::Args)]
pub struct Float {
    /// Round every step to f16, bf16, f32, f64, f80, f128, d32, d64 or d128; `exact` rounds nothing [default: f64]
    ///
    /// In code, it takes the place of the widest floating type.
    #[arg(long, value_name = "FORMAT", group = "format")]
    float: Option<String>,
    /// Round every step to a significand of P bits, with no bound on the exponent; f64 has 53
    #[arg(long, value_name = "P", group = "format", allow_hyphen_values = true)]
    bits: Option<Arg>,
    /// Round every step to P significant decimal digits, as Python's decimal does
    #[arg(long, value_name = "P", group = "format", allow_hyphen_values = true)]
    digits: Option<Arg>,
}

impl Float {
    /// `None` if no flag is given.
    pub fn arithmetic(&self, session: &Session) -> Result<Option<Arithmetic>> {
        let (flag, format) = match (&self.float, &self.bits, &self.digits) {
            (Some(name), ..) if name.trim().eq_ignore_ascii_case("exact") => {
                return Ok(Some(Arithmetic::Exact));
            }
            (Some(name), ..) => ("--float", name.parse()),
            (_, Some(bits), _) => ("--bits", Format::with_bits(precision_of("--bits", bits, session)?)),
            (.., Some(digits)) => {
                ("--digits", Format::with_digits(precision_of("--digits", digits, session)?))
            }
            (None, None, None) => return Ok(None),
        };
        Ok(Some(format.map_err(|error| Failure::from(error).at(flag))?.into()))
    }
}

/// The arithmetic under study.
#[derive(clap::Args)]
pub struct Model {
    #[command(flatten)]
    float: Float,
    /// Cut ALPHA, or each constant of a formula, after D decimal places, and round nothing else
    #[arg(long, value_name = "D", conflicts_with_all = ["format", "constant"], allow_hyphen_values = true)]
    decimals: Option<Arg>,
    /// Put C in the place of the number ALPHA. The product is exact, unless a format is given
    #[arg(long, value_name = "C", conflicts_with = "exact", allow_hyphen_values = true)]
    constant: Option<Arg>,
}

impl Model {
    /// `None` if no flag is given.
    pub fn arithmetic(&self, session: &Session) -> Result<Option<Arithmetic>> {
        if let Some(places) = &self.decimals {
            return Ok(Some(Arithmetic::Decimals(precision_of("--decimals", places, session)?)));
        }
        let float = self.float.arithmetic(session)?;
        let Some(constant) = &self.constant else { return Ok(float) };
        let constant = session.real(constant).map_err(|failure| match failure.at("--constant") {
            failure if failure.is_syntax() => {
                failure.hint("leave out a suffix such as f or L, and name the format with --float")
            }
            failure => failure,
        })?;
        Ok(Some(match float.and_then(|float| float.format()) {
            Some(format) => Arithmetic::RoundedConstant(constant, format),
            None => Arithmetic::Constant(constant),
        }))
    }
}

/// A number of bits, digits or decimals. One past `u32::MAX` is past every limit, so it stops there.
pub fn precision_of(flag: &str, arg: &Arg, session: &Session) -> Result<u32> {
    Ok(session.count(flag, arg)?.try_into().unwrap_or(u32::MAX))
}

pub fn int_of(flag: &str, arg: &Arg, session: &Session) -> Result<Int> {
    session.int(arg).map_err(|failure| failure.at(flag))
}

/// The value of `--to`. It may be just below `from`, for an empty range; any less is a mistake.
pub fn end(to: &Arg, from: &Int, session: &Session) -> Result<Int> {
    match int_of("--to", to, session)? {
        to if &to + 1 < *from => Err(Failure::usage("--to is below --from, which is 1 by default")),
        to => Ok(to),
    }
}
