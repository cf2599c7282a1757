//! `zeckon eval`.

use std::sync::Once;

use zeckon::beatty::verify_decimals;
use zeckon::expr::Value;
use zeckon::real::Shown;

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
        if places.is_none() && !value.is_number() {
            has_no_second_route(session);
            return session.answer(value.try_to_string()?, &[("value", &json(&value)?)]);
        }
        let value = value.into_real()?;
        if let Some(places) = places {
            let decimals = value.decimals(places)?;
            session.verify(|| verify_decimals(&value, &decimals))?;
            return session.value(decimals);
        }
        let shown = value.shown()?;
        match &shown {
            Shown::Exact(fraction) => {
                has_no_second_route(session);
                session.verify(|| Ok(fraction.reads_back()))?;
            }
            Shown::Cut { decimals, .. } => session.verify(|| verify_decimals(&value, decimals))?,
        }
        session.value(shown)
    })
}

/// A vector is an array, a matrix is an array of its rows, and any other value is a string.
pub(super) fn json(value: &Value) -> Result<serde_json::Value> {
    if let Some(rows) = value.rows() {
        return rows.iter().map(|row| row.iter().map(json).collect::<Result<serde_json::Value>>()).collect();
    }
    Ok(match (value.as_slice(), value.as_text()) {
        (Some(elements), _) => elements.iter().map(json).collect::<Result<_>>()?,
        (None, Some(text)) => text.into(),
        (None, None) => value.try_to_string()?.into(),
    })
}
