//! `zeckon run`.

use std::io::{self, Write};
use std::path::Path;

use zeckon::expr::{Program, Transcript, Value};

use crate::failure::{Failure, Result};
use crate::input::{Arg, Input};
use crate::session::Session;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  zeckon run 'for(n = 1, 10, print1(A(n), \", \"))'
  zeckon run @program.gp")]
pub struct Args {
    /// The program, @FILE, or - for all of stdin
    #[arg(allow_hyphen_values = true)]
    program: Arg,
}

pub fn run(args: Args, session: &mut Session) -> Result {
    let text = match &args.program {
        Arg::Text(text) => text.clone(),
        Arg::File(path) => session.read_text(path.as_ref())?,
        Arg::Stdin => session.read_text("-".as_ref())?,
    };
    let in_text = |error| Failure::in_text(error, &text);
    let program =
        Program::parse(&text, session.notation()).map_err(|error| match Path::new(&text).is_file() {
            true => in_text(error).hint(format_args!("to read the file of that name, write @{text}")),
            false => in_text(error),
        })?;
    if session.verifying() {
        session.warn("a program has no second route, so --verify checks nothing");
    }
    if session.json() {
        let mut printed = Transcript::default();
        program.run(&mut printed).map_err(in_text)?;
        return session.answer("", &[("output", &printed.into_string())]);
    }
    let (value, is_silent) = session.printing(|out| {
        let mut out = Watched { out, is_silent: true };
        Ok((program.run(&mut out).map_err(in_text)?, out.is_silent))
    })?;
    if is_silent && value.is_some() {
        session.warn("the program printed nothing; `zeckon eval` shows the value of its last expression");
    }
    Ok(())
}

/// Notes whether anything is written.
struct Watched<'a> {
    out: &'a mut dyn Write,
    is_silent: bool,
}

impl Write for Watched<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.is_silent = false;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Runs the program in `input`. If it `may_print`, it need not have a value. If not, what it prints is dropped.
pub fn execute(input: Input, session: &mut Session, may_print: bool) -> Result<Option<Value>> {
    let (value, is_silent) = session.printing(|out| {
        let mut sink = io::sink();
        let mut out = Watched { out: if may_print { out } else { &mut sink }, is_silent: true };
        Ok((input.expression(|text, notation| Program::parse(text, notation)?.run(&mut out))?, out.is_silent))
    })?;
    if value.is_none() && (is_silent || !may_print) {
        return Err(
            Failure::syntax("the program has no value").hint("end it with an expression, such as a(10)")
        );
    }
    Ok(value)
}
