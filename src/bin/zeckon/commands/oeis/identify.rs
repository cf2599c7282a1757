//! `zeckon oeis identify`.

use std::path::Path;

use serde::Serialize;
use zeckon::oeis::{Fit, Guess, Match, Terms, beatty_fits, beatty_slopes, guess_programs, identify};
use zeckon::sequence::Sequence;
use zeckon::text::split_lines;
use zeckon::{Int, Rational};

use super::definition;
use crate::failure::{Failure, Result};
use crate::input::{Arg, name_of};
use crate::output::json::Each;
use crate::session::Session;

/// Find some terms in the catalogue, or as a Beatty sequence, a Wythoff combination or a linear recurrence
#[derive(clap::Args)]
#[command(after_help = "Examples:
  zeckon oeis identify 1,3,4,6,8,9,11,12
  zeckon oeis identify 1,2,5,12,29,70,169,408 --from 0
  zeckon oeis identify @entry.txt")]
pub struct Args {
    /// Consecutive terms, separated by commas or spaces; or @FILE or - for such a list, an entry or a b-file
    #[arg(allow_hyphen_values = true)]
    terms: Arg,
    /// More terms
    #[arg(allow_negative_numbers = true)]
    more: Vec<String>,
    /// The index of the first term in the programs [default: that of the entry or b-file, or else 1]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    from: Option<Arg>,
}

pub fn run(args: &Args, session: &mut Session) -> Result {
    let Terms { values: terms, first, .. } = read_terms(args, session)?;
    terms.iter().try_for_each(|term| session.limit().check(term))?;
    let first = super::first_index(args.from.as_ref(), session)?.or(first).unwrap_or_else(|| 1.into());
    let (matches, fits, guesses) = (identify(&terms)?, beatty_fits(&terms), guess_programs(&terms, &first)?);
    for found in matches.iter().filter(|_| session.verifying()) {
        if !Sequence::from(found.entry).has_fast_path() {
            session.warn(format_args!(
                "{} has no second route, so --verify only computes it again",
                found.entry
            ));
        }
        session.verify(|| found.verify(&terms))?;
    }
    fits.iter().try_for_each(|fit| session.verify(|| fit.verify(&terms)))?;
    guesses.iter().try_for_each(|guess| session.verify(|| guess.verify(&terms)))?;

    let mut lines: Vec<String> = matches
        .iter()
        .map(|found| format!("{} from n = {}: {}", found.entry, found.index, definition(found.entry)))
        .collect();
    if matches.is_empty() {
        lines.push("no sequence in the catalogue has these terms".into());
    }
    for Fit { first, lower, upper, surds, .. } in &fits {
        lines.push(format!("floor(n*alpha) from n = {first}, for {lower} <= alpha < {upper}"));
        if !surds.is_empty() {
            let surds: Vec<_> = surds.iter().map(ToString::to_string).collect();
            lines.push(format!("simplest surds there: {}", surds.join(", ")));
        }
    }
    if fits.is_empty() {
        lines.push("no alpha makes them the start of floor(n*alpha)".into());
    }
    let (support, slopes) = (terms.len(), beatty_slopes(&terms));
    if let Some([lower, upper]) = slopes.as_ref().filter(|_| fits.is_empty()) {
        lines.push(format!("floor(n*alpha + beta), for {lower} < alpha < {upper}"));
    }
    for Guess { kind, program, first, spare, odds, .. } in &guesses {
        lines.push(format!("{kind} from n = {first}: {program}"));
        let chance =
            odds.map(|odds| format!("; about 1 slope in {odds} fits so simple a constant by chance"));
        lines.push(format!(
            "  it gives all {support} terms, of which {} single it out{}",
            support - spare,
            chance.unwrap_or_default()
        ));
    }
    if guesses.is_empty() && matches.is_empty() {
        lines.push("these terms single out no program, but more of them might".into());
    }
    session.answer(
        lines.join("\n"),
        &[
            ("matches", &Each(|| matches.iter().map(MatchFields::new))),
            ("alphas", &Each(|| fits.iter().map(FitFields::new))),
            ("slopes", &slopes),
            ("programs", &Each(|| guesses.iter().map(|guess| GuessFields::new(guess, support)))),
        ],
    )
}

fn read_terms(args: &Args, session: &Session) -> Result<Terms> {
    let path = match &args.terms {
        Arg::Text(first) => return Ok(format!("{first} {}", args.more.join(" ")).trim_end().parse()?),
        Arg::File(_) | Arg::Stdin if !args.more.is_empty() => {
            return Err(Failure::usage("give the terms or one file of them, not both"));
        }
        Arg::File(path) => Path::new(path),
        Arg::Stdin => Path::new("-"),
    };
    let text = session.read_text(path)?;
    // The line break stays, so that errors have the right line.
    let header =
        split_lines(&text).next().filter(|_| session.skips_header()).map_or(0, |(_, line)| line.len());
    session
        .parsing(|| text[header..].parse())
        .map_err(|error: zeckon::Error| Failure::from(error).at(name_of(path)))
}

/// A match in JSON.
#[derive(Serialize)]
struct MatchFields {
    id: String,
    from: i64,
    definition: String,
}

impl MatchFields {
    fn new(found: &Match) -> Self {
        Self { id: found.entry.to_string(), from: found.index, definition: definition(found.entry) }
    }
}

/// A fit in JSON.
#[derive(Serialize)]
struct FitFields {
    from: Int,
    lower: String,
    upper: String,
    surds: Vec<String>,
}

impl FitFields {
    fn new(Fit { first, lower, upper, surds, .. }: &Fit) -> Self {
        let surds = surds.iter().map(ToString::to_string).collect();
        Self { from: Int::from(*first), lower: lower.to_string(), upper: upper.to_string(), surds }
    }
}

/// A program in JSON.
#[derive(Serialize)]
struct GuessFields<'a> {
    kind: &'static str,
    program: &'a str,
    from: &'a Int,
    support: usize,
    spare: usize,
    odds: Option<u64>,
    alphas: &'a Option<[Rational; 2]>,
}

impl<'a> GuessFields<'a> {
    fn new(Guess { kind, program, first, spare, odds, alphas, .. }: &'a Guess, support: usize) -> Self {
        Self { kind: kind.name(), program, from: first, support, spare: *spare, odds: *odds, alphas }
    }
}
