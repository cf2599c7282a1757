//! `zeckon precision sweep`.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use zeckon::Int;
use zeckon::precision::{Analysis, Arithmetic, Format, Outcome};

use super::arguments::{Formula, end, precision_of};
use super::plot::Plot;
use super::{verify, with_fields};
use crate::failure::{Failure, Result};
use crate::input::Arg;
use crate::progress;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    formula: Formula,
    /// The widths of a binary significand, both ends included [default: 8..128]
    #[arg(long, value_name = "LOW..HIGH", group = "unit", allow_hyphen_values = true)]
    bits: Option<String>,
    /// Sweep the digits of a decimal significand in place of bits
    #[arg(long, value_name = "LOW..HIGH", group = "unit", allow_hyphen_values = true)]
    digits: Option<String>,
    /// Sweep the decimal places of ALPHA in place of bits
    #[arg(long, value_name = "LOW..HIGH", group = "unit", allow_hyphen_values = true)]
    decimals: Option<String>,
    /// The greatest n to look at [default: no end]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    to: Option<Arg>,
    /// Also draw the first failure against the precision, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Bits,
    Digits,
    Decimals,
}

impl Unit {
    fn name(self) -> &'static str {
        match self {
            Self::Bits => "bits",
            Self::Digits => "digits",
            Self::Decimals => "decimals",
        }
    }

    fn arithmetic(self, precision: u32) -> Result<Arithmetic> {
        let format = match self {
            Self::Bits => Format::with_bits(precision),
            Self::Digits => Format::with_digits(precision),
            Self::Decimals => return Ok(Arithmetic::Decimals(precision)),
        };
        Ok(format.map_err(|error| Failure::from(error).at(format_args!("--{}", self.name())))?.into())
    }

    fn named_formats(self) -> &'static [Format] {
        match self {
            Self::Bits => Format::NAMED,
            Self::Digits => Format::NAMED_DECIMAL,
            Self::Decimals => &[],
        }
    }
}

pub fn run(args: &Args, session: &mut Session) -> Result {
    let (unit, text) = match (&args.digits, &args.decimals) {
        (Some(text), _) => (Unit::Digits, &text[..]),
        (_, Some(text)) => (Unit::Decimals, &text[..]),
        (None, None) => (Unit::Bits, args.bits.as_deref().unwrap_or("8..128")),
    };
    let (range, one) = (span(&format!("--{}", unit.name()), text, session)?, Int::from(1));
    let to = args.to.as_ref().map(|to| end(to, &one, session)).transpose()?;
    let input = session.input(&args.formula.alpha)?;
    let formula = input.lend().read(|text| Ok(text.to_owned()))?;
    let subject = args.formula.subject(input, session)?;
    // Both ends are tried first, so that a refusal comes before any output.
    Analysis::new(&subject, &unit.arithmetic(*range.start())?)?.at(&one)?;
    let has_guide = Analysis::new(&subject, &unit.arithmetic(*range.end())?)?.has_irrational_slope();
    subject.require_floats()?;

    if !session.json() {
        session.print(|out| writeln!(out, "{},n,exact,computed", unit.name()))?;
    }
    let mut points = Vec::new();
    for precision in range.clone() {
        progress::set((precision - range.start()).into(), (range.end() - range.start() + 1).into());
        let analysis = Analysis::new(&subject, &unit.arithmetic(precision)?)?;
        let first = analysis.first(&one, to.as_ref()).and_then(Outcome::complete);
        let first =
            first.map_err(|error| Failure::from(error).at(format_args!("{precision} {}", unit.name())))?;
        verify(session, || analysis.verify_first(&one, to.as_ref(), first.as_ref()))?;
        let row = first
            .as_ref()
            .map_or(",,".into(), |first| format!("{},{},{}", first.n, first.exact, first.computed));
        with_fields(first.as_ref(), |[n, exact, computed]| {
            session
                .answer(format_args!("{precision},{row}"), &[(unit.name(), &precision), n, exact, computed])
        })?;
        points.push((precision, first.map(|first| first.n)));
    }

    let Some(path) = &args.plot else { return Ok(()) };
    let mut formats = Vec::new();
    for &format in unit.named_formats().iter().filter(|format| range.contains(&format.digits())) {
        let first = Analysis::new(&subject, &format.into())?.first(&one, to.as_ref())?.complete()?;
        formats.extend(first.map(|first| (format, first.n)));
    }
    let is_product = subject.multiplier().is_some();
    let svg =
        Plot { formula: &formula, is_product, has_guide, has_end: to.is_some(), unit, points, formats }.svg();
    session.save(
        path,
        svg.map_err(|error| Failure::usage(format_args!("cannot draw the plot: {error}")))?.as_bytes(),
    )
}

/// Reads `LOW..HIGH`, `LOW..=HIGH` or a lone precision.
fn span(flag: &str, text: &str, session: &Session) -> Result<RangeInclusive<u32>> {
    let (low, high) = text.split_once("..=").or_else(|| text.split_once("..")).unwrap_or((text, text));
    let hint = |failure: Failure| failure.hint(format_args!("write a range as {flag} 8..64"));
    let end = |text: &str| precision_of(flag, &Arg::Text(text.into()), session).map_err(hint);
    match end(low)?..=end(high)? {
        range if range.is_empty() => {
            Err(hint(Failure::usage(format_args!("{flag}: the range runs backwards"))))
        }
        range => Ok(range),
    }
}
