//! `zeckon recurrence`.

use zeckon::real::Real;
use zeckon::recurrence::Recurrence;
use zeckon::sequence::Sequence;

use crate::failure::Result;
use crate::input::Arg;
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zeckon recurrence 'F(n)^2'
  zeckon recurrence 'sum(k = 0, n, binomial(n, k)*L(k))'
  zeckon recurrence 'x/(1 - 2*x - x^2)'")]
pub struct Args {
    /// A formula in n, a program that defines a(n), or a rational generating function
    #[arg(allow_hyphen_values = true)]
    sequence: Arg,
    /// The first index
    #[arg(long, value_name = "N", default_value = "0", allow_hyphen_values = true)]
    from: Arg,
}

pub fn run(args: &Args, session: &mut Session) -> Result {
    let from = i64::from(
        i32::try_from(&session.int(&args.from)?)
            .map_err(|error| crate::failure::Failure::from(error).at("--from"))?,
    );
    session.each(&args.sequence, |session, input| {
        let (sequence, found) = input.expression(|text, notation| {
            let sequence = Sequence::parse(text, notation)?;
            Recurrence::of(&sequence, from).map(|found| (sequence, found))
        })?;
        session.verify(|| found.verify(&sequence))?;
        let mut text =
            format!("recurrence: {}\ngenerating function: {}", found.program, found.generating_function);
        text.extend(found.closed_form.iter().map(|(formula, start)| match *start == from {
            true => format!("\nclosed form: {formula}"),
            false => format!("\nclosed form from n = {start}: {formula}"),
        }));
        let texts = |numbers: &[Real]| numbers.iter().map(Real::to_string).collect::<Vec<_>>();
        session.answer(
            text,
            &[
                ("coefficients", &texts(&found.coefficients)),
                ("from", &from.to_string()),
                ("initial", &texts(&found.initial)),
                ("program", &found.program),
                ("generating_function", &found.generating_function),
                ("closed_form", &found.closed_form.as_ref().map(|(formula, _)| formula)),
                ("closed_form_from", &found.closed_form.as_ref().map(|(_, start)| start.to_string())),
            ],
        )
    })
}
