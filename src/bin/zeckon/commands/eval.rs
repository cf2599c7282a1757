//! `zeckon eval`.

use std::sync::Once;

use zeckon::expr::{Expr, Value};
use zeckon::limits::MaxDigits;
use zeckon::real::{Decimals, Real};
use zeckon::{Int, beatty};

use super::run::execute;
use crate::failure::Result;
use crate::input::Arg;
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zeckon eval 'floor(10^20*phi)'
  zeckon eval pi --digits 10^6 -o pi.txt
  zeckon eval 'f(n) = n^2; sum(k = 1, 10, f(k))'")]
pub struct Args {
    /// The expression, or a program that ends in one
    #[arg(allow_hyphen_values = true)]
    expression: Arg,
    /// Print D decimal places, cut toward zero and never rounded
    #[arg(long, value_name = "D", allow_hyphen_values = true)]
    digits: Option<Arg>,
}

const USUAL_PLACES: u64 = 30;

pub fn run(args: Args, session: &mut Session) -> Result {
    let places = args.digits.map(|digits| session.count("--digits", &digits)).transpose()?;
    let warning = Once::new();
    let has_no_second_route = |session: &Session| {
        if session.verifying() {
            let text =
                "an exact value has no second route, so --verify checks at most that its text reads back";
            warning.call_once(|| session.warn(text));
        }
    };
    session.each(&args.expression, |session, input| {
        let Some(value) = execute(input, session, !session.json() && !session.is_batch())? else {
            return Ok(());
        };
        if places.is_none() && (value.as_slice().is_some() || value.as_text().is_some()) {
            has_no_second_route(session);
            return session.answer(value.try_to_string()?, &[("value", &json(&value)?)]);
        }
        let value = value.into_real()?;
        let value = if places.is_none() && !value.is_ratio() {
            value.to_rational()?.map_or(value, Real::from)
        } else {
            value
        };
        match places {
            Some(places) => {
                let decimals = cut(&value, places, session)?;
                session.value(decimals)
            }
            None if value.is_ratio() => {
                has_no_second_route(session);
                exactly(&value, session)
            }
            None => abridged(&value, session),
        }
    })
}

/// A vector is an array, and a number is a string, as everywhere.
pub(super) fn json(value: &Value) -> Result<serde_json::Value> {
    Ok(match (value.as_slice(), value.as_text()) {
        (Some(elements), _) => elements.iter().map(json).collect::<Result<_>>()?,
        (None, Some(text)) => text.into(),
        (None, None) => value.try_to_string()?.into(),
    })
}

fn exactly(value: &Real, session: &mut Session) -> Result {
    session.verify(|| {
        let read_back = zeckon::Context::current()
            .with_max_digits(MaxDigits::CEILING)
            .run(|| value.to_string().parse::<Expr>()?.real())?;
        Ok(read_back.as_rational() == value.as_rational())
    })?;
    session.value(value)
}

fn abridged(value: &Real, session: &mut Session) -> Result {
    let decimals = cut(value, USUAL_PLACES, session)?;
    if decimals.is_exact() {
        return exactly(&Real::ratio(decimals.scaled().clone(), Int::from(10).pow(USUAL_PLACES)?)?, session);
    }
    // The dots stand for digits to come, so zeros before them have a sign.
    let sign = if decimals.scaled().is_zero() && value.sign()?.is_lt() { "-" } else { "" };
    session.value(format_args!("{sign}{decimals}..."))
}

fn cut(value: &Real, places: u64, session: &Session) -> Result<Decimals> {
    let decimals = value.decimals(places)?;
    session.verify(|| {
        let (scaled, power) = (decimals.scaled(), Int::from(10).pow(places)?);
        let has_right_sign = scaled.is_zero() || scaled.is_negative() == value.sign()?.is_lt();
        Ok(has_right_sign && beatty::verify_term(&value.abs()?, None, &power, &scaled.abs())?)
    })?;
    Ok(decimals)
}
