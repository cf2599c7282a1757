//! Answers a question about a literal such as 1.618 twice: as it is written, and for the constant that it starts.

use zeckon::precision::{Lookalike, Stopped, Subject};

use super::partial_answer;
use crate::failure::Result;
use crate::output::json::{Field, Fields, Number, Object};
use crate::session::Session;

/// Takes an answer as lines of text and as JSON fields, and the reason why its search ended early if it did.
pub type Reply<'a> = &'a mut dyn FnMut(&mut Session, Vec<String>, &Fields, Option<Stopped>) -> Result;

/// Prints what `ask` replies for `subject`. If that has a lookalike, `reread` gives the other subject.
pub fn answer(
    session: &mut Session,
    subject: &Subject,
    reread: impl FnOnce(&Subject, &Lookalike) -> zeckon::Result<Subject>,
    ask: impl Fn(&mut Session, &Subject, Reply) -> Result,
) -> Result {
    let Some(lookalike @ Lookalike { literal, constant, .. }) = &subject.lookalike() else {
        return ask(session, subject, &mut print);
    };
    ask(session, &reread(subject, lookalike)?, &mut |session, other_lines, other_fields, other_stopped| {
        let checked_to = other_stopped.as_ref().map(|stopped| Number(&stopped.checked_to));
        let mut nested = [&[("stands_for", constant as &dyn Field)], other_fields].concat();
        nested.extend(checked_to.as_ref().map(|checked_to| ("checked_to", checked_to as &dyn Field)));
        ask(session, subject, &mut |session, lines, fields, stopped| {
            let titled = |title: String, lines: &[String]| {
                [vec![title], lines.iter().map(|line| format!("  {line}")).collect()].concat()
            };
            let both = [
                titled(format!("if {literal} stands for {constant}:"), &other_lines),
                titled(format!("if {literal} is exact:"), &lines),
            ];
            print(session, both.concat(), &[fields, &[("as_constant", &Object(&nested))]].concat(), stopped)
        })
    })
}

fn print(session: &mut Session, lines: Vec<String>, fields: &Fields, stopped: Option<Stopped>) -> Result {
    let text = if session.is_batch() {
        lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join("; ").replace(":; ", ": ")
    } else {
        lines.join("\n")
    };
    match stopped {
        Some(stopped) => partial_answer(session, &text, fields, stopped),
        None => session.answer(text, fields),
    }
}
