//! `zeckon precision shift`.

use zeckon::Int;
use zeckon::precision::{self, Shift, Subject};

use super::arguments::{end, int_of};
use super::readings::{self, Reply};
use crate::failure::{Failure, Result};
use crate::input::Arg;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// The multiplier: any real expression, such as 1/10 for a division by 10
    #[arg(allow_hyphen_values = true)]
    alpha: Arg,
    /// The least n; it may be negative
    #[arg(long, value_name = "N", default_value = "1", allow_hyphen_values = true)]
    from: Arg,
    /// The greatest n
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    to: Arg,
}

pub fn run(args: &Args, session: &mut Session) -> Result {
    let from = int_of("--from", &args.from, session)?;
    let to = end(&args.to, &from, session)?;
    session.each(&args.alpha, |session, alpha| {
        let subject = alpha.expression(Subject::parse)?;
        readings::answer(session, &subject, str::parse, |session, subject, reply| {
            answer(subject, &from, &to, session, reply)
        })
    })
}

fn answer(subject: &Subject, from: &Int, to: &Int, session: &mut Session, reply: Reply) -> Result {
    let alpha = subject.multiplier().ok_or_else(|| {
        Failure::usage("this command takes a number, not a formula").hint("for floor(n/10), pass 1/10")
    })?;
    let found = precision::shift(alpha, from, to)?;
    session.verify(|| precision::verify_shift(alpha, from, to, found.as_ref()))?;
    let c = found.as_ref().and_then(Shift::c_expression);
    let mut lines = match &found {
            Some(Shift { multiplier, shift, product_bits, signed, .. }) => vec![
                format!("multiplier {multiplier}, shift {shift}"),
                format!("the product needs {product_bits} bits, {}", if *signed { "signed" } else { "unsigned" }),
            ],
            None => vec![
                "no multiplier works: it would have to be above alpha for positive n, and below it for negative n".into(),
                "ask for each sign on its own".into(),
            ],
        };
    lines.extend(c.iter().map(|c| format!("in C: {c}")));
    reply(
        session,
        lines,
        &[
            ("multiplier", &found.as_ref().map(|found| &found.multiplier)),
            ("shift", &found.as_ref().map(|found| found.shift)),
            ("product_bits", &found.as_ref().map(|found| found.product_bits)),
            ("signed", &found.as_ref().map(|found| found.signed)),
            ("c", &c),
        ],
        None,
    )
}
