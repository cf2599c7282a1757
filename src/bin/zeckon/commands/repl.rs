//! `zeckon repl`.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};
use rustyline::{Behavior, Config, Editor};
use zeckon::Context;
use zeckon::expr::{Interpreter, Transcript, is_incomplete};
use zeckon::text;

use super::eval;
use crate::failure::{Failure, Result};
use crate::input::{Source, join_groups};
use crate::session::Session;
use crate::{progress, stop};

const QUIT: [&str; 5] = ["quit", "quit()", "exit", "exit()", "\\q"];
const HELP: &str = "type an expression or a definition, ?NAME for help on a function, or quit";
const HISTORY_LINES: usize = 1000;

pub fn run(session: &mut Session) -> Result {
    // The line editor borrows SIGINT while it reads, and gives back the handler that it found.
    stop::catch_signals();
    let mut input = Statements::open(session)?;
    if session.verifying() {
        session.warn("a program has no second route, so --verify checks nothing");
    }
    let mut interpreter = Interpreter::new().with_notation(session.notation());

    while let Some(Statement { text, line }) = input.next(session)? {
        let outcome = text.and_then(|text| execute(&mut interpreter, &text, session));
        session.flush()?;
        stop::check()?;
        let Err(failure) = outcome else { continue };
        if failure.is_io() {
            return Err(failure);
        }
        // A script is told of its errors by the exit code. Someone at the keyboard has seen them.
        match line {
            Some(line) => session.raise(progress::aside(|| failure.starting_on_line(line).report())),
            None => drop(progress::aside(|| failure.report())),
        }
    }
    Ok(())
}

/// Runs one statement as a job of its own, which Ctrl-C and `--timeout` stop.
fn execute(interpreter: &mut Interpreter, text: &str, session: &mut Session) -> Result {
    if let Some(name) = text::trim(text).strip_prefix('?').map(text::trim) {
        let help = if name.is_empty() { Some(HELP.to_owned()) } else { Interpreter::help(name) };
        return session.value(help.ok_or_else(|| Failure::syntax(format_args!("{name} is not built in")))?);
    }
    let job = Context::current().for_new_job();
    let job = session.timeout().into_iter().fold(job, Context::with_timeout);
    progress::reset();
    stop::interruptible(&job, || {
        let program = join_groups(text);
        let mut run = |out: &mut dyn Write| {
            interpreter.execute(&program, out).map_err(|error| Failure::in_text(error, text))
        };
        if !session.json() {
            return session.printing(run)?.map_or(Ok(()), |value| session.value(value.try_to_string()?));
        }
        let mut printed = Transcript::default();
        let (value, printed) = (run(&mut printed), printed.into_string());
        if !printed.is_empty() {
            session.answer("", &[("output", &printed)])?;
        }
        value?.map_or(Ok(()), |value| session.answer("", &[("value", &eval::json(&value)?)]))
    })
}

/// A line, or several while a brace or a comment is open.
struct Statement {
    text: Result<String>,
    /// Where it starts, unless it was typed.
    line: Option<u64>,
}

enum Statements {
    Typed(Box<Prompt>),
    Piped(text::Lines<Source>),
}

impl Statements {
    fn open(session: &Session) -> Result<Self> {
        Ok(match io::stdin().is_terminal() {
            true => Self::Typed(Prompt::new()?.into()),
            false => Self::Piped(text::Lines::new(session.open(Path::new("-"))?)),
        })
    }

    /// The next statement, or `None` at the end of the input or at `quit`.
    fn next(&mut self, session: &Session) -> Result<Option<Statement>> {
        let statement = match self {
            Self::Typed(prompt) => {
                progress::aside(|| prompt.read())?.map(|text| Statement { text: Ok(text), line: None })
            }
            Self::Piped(lines) => session.parsing(|| read_piped(lines))?,
        };
        let quits = |text: &String| QUIT.contains(&text::trim(text).trim_end_matches(';'));
        Ok(statement.filter(|statement| !statement.text.as_ref().is_ok_and(quits)))
    }
}

fn read_piped(lines: &mut text::Lines<Source>) -> Result<Option<Statement>> {
    let (mut bytes, mut first) = (Vec::new(), lines.number() + 1);
    let mut start = 0;
    while lines.append_to(&mut bytes)?.is_some() {
        // Only these marks can end what is open, so no other line needs all the text read again.
        let may_end = start == 0
            || ["}", "*/"]
                .iter()
                .any(|mark| memchr::memmem::find(&bytes[start..], mark.as_bytes()).is_some());
        match text::utf8(if may_end { &bytes } else { &bytes[start..] }, lines.number() - first + 1) {
            Ok(_) if !may_end => bytes.push(b'\n'),
            Ok(text) if is_empty(text) => (bytes, first) = (Vec::new(), lines.number() + 1),
            Ok(text) if is_incomplete(text) => bytes.push(b'\n'),
            _ => break,
        }
        start = bytes.len();
    }
    let text = || Ok(text::utf8(&bytes, lines.number() - first + 1)?.to_owned());
    Ok((!bytes.is_empty()).then(|| Statement { text: text(), line: Some(first) }))
}

/// Whether a line is blank or a `#` comment. With no space after it, `#v` is a length.
fn is_empty(line: &str) -> bool {
    let line = text::trim(line);
    line.is_empty()
        || line
            .strip_prefix('#')
            .is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphabetic() || "([".contains(c)))
}

/// The line editor, with its history.
struct Prompt {
    editor: Editor<(), FileHistory>,
    file: Option<PathBuf>,
    /// The rest of a paste of several lines.
    pasted: VecDeque<String>,
}

impl Prompt {
    fn new() -> Result<Self> {
        let config = Config::builder().behavior(Behavior::PreferTerm).max_history_size(HISTORY_LINES);
        let mut editor = Editor::with_config(config.map_err(unreadable)?.build()).map_err(unreadable)?;
        let file: Option<PathBuf> = match std::env::var_os("ZECKON_HISTORY") {
            Some(name) => (!name.is_empty()).then(|| name.into()),
            None => std::env::home_dir().map(|home| home.join(".zeckon_history")),
        };
        // The prompt works without a history, so a file that cannot be read or written is passed over.
        if let Some(file) = file.as_ref().filter(|file| file.is_file()) {
            // The editor neither loads nor adds to a file that is not UTF-8.
            if let Ok(Err(damaged)) = std::fs::read(file).map(String::from_utf8) {
                drop(std::fs::write(file, String::from_utf8_lossy(damaged.as_bytes()).as_bytes()));
            }
            drop(editor.load_history(file));
        }
        Ok(Self { editor, file, pasted: VecDeque::new() })
    }

    fn read(&mut self) -> Result<Option<String>> {
        let mut text = String::new();
        while text.is_empty() || is_incomplete(&text) {
            match self.pasted.pop_front() {
                Some(line) if text.is_empty() && is_empty(&line) => {}
                Some(line) => text = text + &line + "\n",
                None => match self.editor.readline(if text.is_empty() { "? " } else { "  " }) {
                    Ok(lines) => {
                        self.pasted.extend(text::split_lines(&lines).map(|(_, line)| line.to_owned()))
                    }
                    Err(ReadlineError::Interrupted) => text.clear(),
                    Err(ReadlineError::Eof) => return Ok(None),
                    Err(error) => return Err(unreadable(error)),
                },
            }
        }
        text.pop();
        let history = self.editor.history_mut();
        let _ = history.add(&text);
        self.file.iter().for_each(|file| drop(history.append(file)));
        Ok(Some(text))
    }
}

fn unreadable(error: ReadlineError) -> Failure {
    Failure::io(format_args!("cannot read the terminal: {error}"))
}
