//! `zeckon precision first`, `count` and `list`.

use std::ops::ControlFlow;

use zeckon::Int;
use zeckon::precision::{Analysis, Arithmetic, Outcome, Subject};

use super::arguments::{self, Formula, Model, end, int_of};
use super::readings::{self, Reply};
use super::{explain, partial_answer, verify, with_fields};
use crate::failure::Result;
use crate::input::{Arg, Input};
use crate::output::json::{Field, Number};
use crate::session::Session;

#[derive(clap::Args)]
struct Common {
    #[command(flatten)]
    formula: Formula,
    #[command(flatten)]
    model: Model,
    /// The least n to look at; it may be negative
    #[arg(long, value_name = "N", default_value = "1", allow_hyphen_values = true)]
    from: Arg,
}

#[derive(clap::Args)]
pub struct First {
    #[command(flatten)]
    common: Common,
    /// The greatest n to look at [default: no end, but a scan stops after about 4*10^9 n]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    to: Option<Arg>,
}

#[derive(clap::Args)]
pub struct Range {
    #[command(flatten)]
    common: Common,
    /// The greatest n to look at
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    to: Arg,
}

/// One ALPHA, set against the arithmetic that the flags name or else its own default.
struct Query {
    subject: Subject,
    arithmetic: Arithmetic,
    analysis: Analysis,
}

impl Common {
    fn read(&self, session: &Session) -> Result<(Option<Arithmetic>, Int)> {
        Ok((self.model.arithmetic(session)?, int_of("--from", &self.from, session)?))
    }

    fn query(&self, alpha: Input, arithmetic: Option<&Arithmetic>, session: &Session) -> Result<Query> {
        let subject = self.formula.subject(alpha, session)?;
        arguments::warn_of_lookalike(&subject, session);
        Query::new(subject, arithmetic)
    }
}

impl Query {
    fn new(subject: Subject, arithmetic: Option<&Arithmetic>) -> Result<Self> {
        let arithmetic = arithmetic.cloned().unwrap_or_else(|| subject.default_format().into());
        Ok(Self { analysis: Analysis::new(&subject, &arithmetic)?, subject, arithmetic })
    }
}

pub fn first(First { common, to }: &First, session: &mut Session) -> Result {
    let (arithmetic, from) = common.read(session)?;
    let to = to.as_ref().map(|to| end(to, &from, session)).transpose()?;
    session.each(&common.formula.alpha, |session, alpha| {
        let subject = common.formula.subject(alpha, session)?;
        readings::answer(session, &subject, Subject::compared_with_constant, |session, subject, reply| {
            first_failure(
                &Query::new(subject.clone(), arithmetic.as_ref())?,
                &from,
                to.as_ref(),
                session,
                reply,
            )
        })
    })
}

fn first_failure(query: &Query, from: &Int, to: Option<&Int>, session: &mut Session, reply: Reply) -> Result {
    let Query { subject, arithmetic, analysis } = query;
    let Outcome { value: first, stopped, .. } = analysis.first(from, to)?;
    if let Some(stopped) = stopped {
        let text = format!("no n from {from} to {} is wrong; the search stopped there", stopped.checked_to);
        return with_fields(None, |fields| reply(session, vec![text], &fields, Some(stopped)));
    }
    verify(session, || analysis.verify_first(from, to, first.as_ref()))?;
    let last_right = first.as_ref().map(|first| &first.n - 1).or_else(|| to.cloned());
    let safe = analysis.safe_range(from, last_right.as_ref())?;
    let mut lines = Vec::new();
    match (&first, &to) {
        _ if session.json() => {}
        (Some(first), _) => {
            lines.push(explain::headline(first, arithmetic, Some(subject)));
            lines.extend(explain::remarks(first, subject, arithmetic, analysis));
            if !session.is_batch() && (subject.multiplier().is_none() || arithmetic.format().is_some()) {
                let steps = analysis.steps(&first.n)?;
                let steps = steps
                    .iter()
                    .map(|step| (&step.text[..], step.value.as_ref(), step.direction, step.overflows));
                lines.extend(explain::table(steps, arithmetic.format().unwrap_or(subject.default_format()))?);
            }
        }
        (None, Some(to)) => lines.push(format!("no n from {from} to {to} is wrong")),
        (None, None) if subject.multiplier().is_some() => {
            lines.push("never wrong: alpha and every product are exact in this arithmetic".into());
        }
        (None, None) => lines.push(match subject.bounded_type() {
            Some(name) => format!("no n of the type {name} from {from} on is wrong"),
            None => "never wrong: this arithmetic rounds nothing in the formula".into(),
        }),
    }
    lines.extend(safe.as_ref().map(|safe| explain::safe_range(safe, from)));
    let (safe_to, language) =
        (safe.as_ref().map(|safe| Number(&safe.to)), subject.language().map(|language| language.to_string()));
    let more = [
        safe_to.as_ref().map(|to| ("safe_to", to as &dyn Field)),
        language.as_ref().map(|name| ("language", name as &dyn Field)),
    ];
    with_fields(first.as_ref(), |fields| {
        reply(session, lines, &fields.into_iter().chain(more.into_iter().flatten()).collect::<Vec<_>>(), None)
    })
}

pub fn count(Range { common, to }: &Range, session: &mut Session) -> Result {
    let (arithmetic, from) = common.read(session)?;
    let to = end(to, &from, session)?;
    session.each(&common.formula.alpha, |session, alpha| {
        let query = common.query(alpha, arithmetic.as_ref(), session)?;

        let Outcome { value: count, stopped, .. } = query.analysis.count(&from, &to)?;
        if let Some(stopped) = stopped {
            let text = format!(
                "{count} of the n from {from} to {} are wrong; the search stopped there",
                stopped.checked_to
            );
            return partial_answer(
                session,
                &text,
                &[("value", &()), ("wrong_so_far", &Number(&count))],
                stopped,
            );
        }
        verify(session, || query.analysis.verify_count(&from, &to, &count))?;
        session.integer(&count)
    })
}

pub fn list(Range { common, to }: &Range, session: &mut Session) -> Result {
    let (arithmetic, from) = common.read(session)?;
    let to = end(to, &from, session)?;
    let query = common.query(session.input(&common.formula.alpha)?, arithmetic.as_ref(), session)?;

    let analysis = &query.analysis;
    verify(session, || analysis.verify_list(&from, &to))?;
    let mut print = |n: &Int| match session.json() {
        true => with_fields(Some(&analysis.failure(n)?), |fields| session.answer("", &fields)),
        false => session.integer(n),
    };
    let mut printed = Ok(());
    let outcome = analysis.for_each(&from, &to, |n| {
        printed =
            print(&n).map_err(|failure| failure.hint(format_args!("the list is complete below n = {n}")));
        if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    printed?;
    Ok(outcome?.complete()?)
}
