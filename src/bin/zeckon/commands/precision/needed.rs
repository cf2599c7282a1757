//! `zeckon precision needed`.

use zeckon::Int;
use zeckon::precision::{Needed, RequiredPrecision, Subject};
use zeckon::real::Real;

use super::arguments::{Formula, int_of};
use super::readings::{self, Reply};
use super::{FailureFields, verify};
use crate::failure::Result;
use crate::input::Arg;
use crate::output::json::Each;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    formula: Formula,
    /// Every n from 1 to N must come out right
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    to: Arg,
}

pub fn run(args: &Args, session: &mut Session) -> Result {
    let to = int_of("--to", &args.to, session)?;
    session.each(&args.formula.alpha, |session, alpha| {
        let subject = args.formula.subject(alpha, session)?;

        readings::answer(session, &subject, Subject::with_constant, |session, subject, reply| {
            answer(subject, &to, session, reply)
        })
    })
}

fn answer(subject: &Subject, to: &Int, session: &mut Session, reply: Reply) -> Result {
    let needed = subject.needed(to)?;
    verify(session, || needed.verify(subject, to))?;
    let Needed { bits, relapses, decimals, constant, .. } = &needed;
    let places = constant.as_ref().map(|constant| &constant.places);
    let written = constant
        .as_ref()
        .map(|constant| Real::from(&constant.value).decimals(constant.places.precision.into()));
    let written = written.transpose()?.map(|decimals| decimals.to_string());

    let line = |unit: &str, required: &RequiredPrecision| {
        format!("{unit}: {} ({})", required.precision, reach(required))
    };
    let mut lines = vec![line("bits", bits)];
    lines.extend(relapses.iter().map(|(bits, n)| format!("but not {bits} bits: first wrong at n = {n}")));
    match decimals {
        Some(decimals) => lines.push(line("decimals", decimals)),
        None if constant.is_some() => {
            lines.push("decimals: every cut of alpha falls short, so round it up".into())
        }
        None => {}
    }
    lines.extend(
        written
            .iter()
            .zip(places)
            .map(|(text, places)| format!("shortest constant: {text} ({})", reach(places))),
    );
    reply(
        session,
        lines,
        &[
            ("bits", &bits.precision),
            ("decimals", &decimals.as_ref().map(|decimals| decimals.precision)),
            ("bits_first", &first_of(Some(bits))),
            ("decimals_first", &first_of(decimals.as_ref())),
            ("relapses", &Each(|| relapses.iter().map(|(bits, _)| bits))),
            ("constant", &written),
            ("constant_first", &first_of(places)),
            ("bits_checked_to", &bits.checked_to),
        ],
        None,
    )
}

fn first_of(required: Option<&RequiredPrecision>) -> Option<FailureFields<'_>> {
    required?.first.as_ref().map(FailureFields::new)
}

fn reach(required: &RequiredPrecision) -> String {
    match (&required.first, &required.checked_to) {
        (Some(failure), _) => format!("first wrong at n = {}", failure.n),
        (None, Some(n)) => format!("right at least to n = {n}"),
        (None, None) => "never wrong".into(),
    }
}
