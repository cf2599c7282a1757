//! `zeckon prove`.

use zeckon::proof::{DigitSystem, Statement};

use crate::failure::Result;
use crate::input::Arg;
use crate::output::json::{Entries, Field};
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = "The exit code is 0 for a true statement and 1 for a false one.\n\n\
    Examples:\n  zeckon prove 'B(n) == A(n) + n'\n  \
    zeckon prove 'forall(n, n >= 4 => exists(i, j, i >= 1 && j >= 1 && n == A(i) + A(j)))'")]
pub struct Args {
    /// The statement, after any definitions. A free variable stands for every integer from 0
    #[arg(allow_hyphen_values = true)]
    statement: Arg,
    #[command(flatten)]
    pub numeration: Numeration,
}

#[derive(clap::Args)]
pub struct Numeration {
    /// Read numbers in zeckendorf, tribonacci, narayana, pell, a base, or a recurrence such as 2,2 [default: as the
    /// statement needs]
    #[arg(long = "numeration", value_name = "NAME")]
    name: Option<String>,
}

impl Numeration {
    pub fn read(&self) -> Result<Option<DigitSystem>> {
        Ok(self.name.as_deref().map(str::parse).transpose()?)
    }
}

pub fn run(args: Args, session: &mut Session) -> Result {
    let numeration = args.numeration.read()?;
    session.each(&args.statement, |session, input| {
        let verifying = session.verifying();
        let (verdict, agrees) = input.expression(|text, notation| {
            let statement = Statement::parse(text, notation)?;
            let verdict = statement.prove_in(numeration.clone())?;
            let agrees = if verifying { statement.verify(&verdict)? } else { None };
            Ok((verdict, agrees))
        })?;
        report_check(session, agrees)?;
        if !verdict.is_true() {
            session.found_difference();
        }
        let counterexample = verdict.counterexample();
        let counterexample =
            counterexample.map(|pairs| Entries(move || pairs.iter().map(|(name, value)| (name, value))));
        let reason = verdict.reason();
        let fields = [
            ("true", &verdict.is_true() as &dyn Field),
            ("counterexample", &counterexample),
            ("reason", &reason),
        ];
        session.answer(&verdict, &fields[..2 + usize::from(reason.is_some())])?;
        if let Some(reason) = reason.filter(|_| !session.json() && !session.is_batch()) {
            session.flush()?;
            crate::failure::note(format_args!("proof: {reason}"));
        }
        Ok(())
    })
}

/// Under `--verify`, fails if plain evaluation disagrees, and says so if it settled nothing.
pub fn report_check(session: &Session, agrees: Option<bool>) -> Result {
    let warning = "--verify has no second route here: plain evaluation settles no case of this statement";
    session.verify_or_warn(warning, || Ok(agrees))
}
