//! `zeckon precision shift`.

use zeckon::Int;
use zeckon::precision::{Language, Shift, Subject};

use super::arguments::{end, int_of};
use super::readings::{self, Reply};
use crate::failure::Result;
use crate::input::Arg;
use crate::output::json::Field;
use crate::session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// The multiplier: any real expression, such as 1/10 for a division by 10. A formula such as floor(n*pi + 1/3) gets an offset too
    #[arg(allow_hyphen_values = true)]
    alpha: Arg,
    /// Read ALPHA as code in c, c++, java, javascript or python [default: what its spelling shows]
    #[arg(long, value_name = "NAME")]
    language: Option<Language>,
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
        let subject = match args.language {
            None => alpha.expression(Subject::parse)?,
            language => alpha.read(|text| Subject::parse_code(text, language, None))?,
        };
        readings::answer(session, &subject, Subject::with_constant, |session, subject, reply| {
            answer(subject, &from, &to, session, reply)
        })
    })
}

fn answer(subject: &Subject, from: &Int, to: &Int, session: &mut Session, reply: Reply) -> Result {
    let found = subject.shift(from, to)?;
    session.verify(|| subject.verify_shift(from, to, found.as_ref()))?;
    let c = found.as_ref().and_then(Shift::c_expression);
    let mut lines = match &found {
            Some(Shift { multiplier, offset, shift, product_bits, signed, .. }) => vec![
                match subject.multiplier() {
Some(_) => format!("multiplier {multiplier}, shift {shift}"),
None => format!("multiplier {multiplier}, offset {offset}, shift {shift}"),
},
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
            ("multiplier", &found.as_ref().map(|found| &found.multiplier) as &dyn Field),
            ("shift", &found.as_ref().map(|found| found.shift)),
            ("product_bits", &found.as_ref().map(|found| found.product_bits)),
            ("signed", &found.as_ref().map(|found| found.signed)),
            ("c", &c),
            ("offset", &found.as_ref().map(|found| &found.offset)),
        ][..5 + usize::from(subject.multiplier().is_none())],
        None,
    )
}
