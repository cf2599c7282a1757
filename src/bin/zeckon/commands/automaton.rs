//! `zeckon automaton`.

use zeckon::proof::{Automaton, DigitSystem, Statement};

use crate::failure::{Failure, Result};
use crate::input::Arg;
use crate::session::Session;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  zeckon automaton 'y == A(x)'\n  zeckon automaton 'y == A(x)' --dot -o lower.dot\n  \
    zeckon automaton 'z == x + y' --alpha phi --walnut"
)]
pub struct Args {
    /// The statement, or a term with few values, after any definitions. The automaton reads its free variables, in alphabetical order
    #[arg(allow_hyphen_values = true)]
    statement: Arg,
    #[command(flatten)]
    export: Export,
    /// Read the numbers in base K [default: as the statement needs, or else 2]
    #[arg(long, value_name = "K", allow_hyphen_values = true, conflicts_with = "name")]
    base: Option<Arg>,
    /// Read the numbers in Ostrowski's numeration for the field of this quadratic irrational
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["base", "name"])]
    alpha: Option<Arg>,
    #[command(flatten)]
    pub numeration: super::prove::Numeration,
}

#[derive(clap::Args)]
pub struct Export {
    /// Draw the automaton in DOT, for Graphviz
    #[arg(long)]
    dot: bool,
    /// Write the automaton in Walnut's file format
    #[arg(long, conflicts_with = "dot")]
    walnut: bool,
}

impl Export {
    pub fn check(&self, session: &Session) -> Result {
        match session.json() && (self.dot || self.walnut) {
            true => Err(Failure::usage("--json cannot be used with --dot or --walnut")),
            false => Ok(()),
        }
    }

    /// Writes `automaton` if a flag asks for that, and else calls `describe`.
    pub fn write(
        &self,
        automaton: &Automaton,
        session: &mut Session,
        describe: impl FnOnce(&mut Session) -> Result,
    ) -> Result {
        if self.dot {
            Ok(session.print(|out| automaton.write_dot(out))?)
        } else if self.walnut {
            if let Some(command) = automaton.walnut_setup() {
                session.warn(format_args!("Walnut needs this command before it reads the file: {command}"));
            }
            Ok(session.print(|out| automaton.write_walnut(out))?)
        } else {
            describe(session)
        }
    }
}

pub fn run(args: Args, session: &mut Session) -> Result {
    args.export.check(session)?;
    let numeration = match (&args.base, &args.alpha) {
        (Some(base), _) => Some(DigitSystem::base(&session.int(base)?)?),
        (_, Some(alpha)) => Some(DigitSystem::of_field(&session.real(alpha)?)?),
        (None, None) => args.numeration.read()?,
    };
    session.each(&args.statement, |session, input| {
        let verifying = session.verifying();
        let (automaton, agrees) = input.expression(|text, notation| {
            let statement = Statement::parse(text, notation)?;
            let automaton = statement.automaton(numeration.clone())?;
            let agrees = if verifying { statement.verify_automaton(&automaton)? } else { None };
            Ok((automaton, agrees))
        })?;
        super::prove::report_check(session, agrees)?;
        args.export.write(&automaton, session, |session| describe(&automaton, session))
    })
}

fn describe(automaton: &Automaton, session: &mut Session) -> Result {
    let (states, transitions) = (automaton.state_count(), automaton.transition_count());
    let (variables, numeration) = (automaton.variables(), automaton.numeration().to_string());
    let plural = |is_one: bool| if is_one { "" } else { "s" };
    let size = format!(
        "{states} state{}, {transitions} transition{}",
        plural(states == 1),
        plural(transitions == 1)
    );
    let text = match variables {
        [] => format!("{size}; no free variables, and {}", automaton.is_accepting(0)),
        _ => format!("{size}; reads {} in {numeration}", variables.join(", ")),
    };
    session.answer(
        text,
        &[
            ("states", &states),
            ("transitions", &transitions),
            ("variables", &variables),
            ("numeration", &numeration),
        ],
    )
}
