//! What a command works through: its numbers come in here, and its answers go out.

use std::fmt::Display;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use zeckon::limits::MaxDigits;
use zeckon::real::Real;
use zeckon::{Context, Int, Verified};

use crate::clock::Phase;
use crate::commands::Command;
use crate::failure::{Failure, Result, Status, note};
use crate::input::{self, Arg, Input, Lines, Reader, Source};
use crate::options::Options;
use crate::output::Output;
use crate::output::json::{self, Fields, Number, Plain};
use crate::settings::{Settings, saturate};
use crate::{batch, progress, stop};

/// A command's way to its input and output. Each thread of a batch has its own, which writes to a buffer.
pub struct Session {
    shared: Arc<Shared>,
    out: Output,
    batch: bool,
    /// Whether the answer is whole in spite of errors, which it then names.
    outlasts_errors: bool,
    /// The highest exit code so far.
    status: Status,
}

/// What is the same for every thread.
pub struct Shared {
    pub reader: Reader,
    pub context: Context,
    pub threads: Option<NonZeroUsize>,
    pub keep_going: bool,
    timeout: Option<Duration>,
    json: bool,
    verify: bool,
}

/// Starting and ending a run. Commands do not call these.
impl Session {
    pub fn start(options: &Options, command: &Command) -> Result<Self> {
        let reader = Reader::new(options)?;
        let Settings { max_digits, max_memory, threads, timeout } = Settings::read(options, &reader)?;
        let mut context = Context::new()
            .with_max_digits(max_digits.unwrap_or_default())
            .with_max_memory(max_memory.unwrap_or(Context::DEFAULT_MAX_MEMORY));
        if let Some(threads) = threads {
            context = context.with_threads(threads);
        }
        if !options.quiet && progress::start() {
            context = context.with_progress(progress::report);
        }
        let enforced = timeout.filter(|_| !command.has_own_timeout());
        if let Some(time) = enforced {
            context = context.with_timeout(time);
        }
        stop::watch(&context, enforced);
        if let Some(path) = options.oeis.as_deref().filter(|path| !path.is_empty()).map(Path::new) {
            context = zeckon::oeis::with_copy(context, path)
                .map_err(|error| Failure::from(error).at(format_args!("--oeis {}", path.display())))?;
        }
        for entry in &options.load {
            let (name, file) =
                entry.split_once('=').ok_or_else(|| Failure::usage("--load takes NAME=FILE"))?;
            let (text, numeration) = (reader.files.read_text(Path::new(file))?, command.numeration()?);
            let load = || zeckon::proof::load(context.clone(), name, &text, numeration.as_ref());
            context =
                context.run(load).map_err(|error| Failure::from(error).at(zeckon::text::printable(file)))?;
        }
        let out = Output::open(options.output.as_deref(), options.full)?;
        let &Options { json, verify, keep_going, .. } = options;
        let shared = Shared { reader, context, threads, keep_going, timeout, json, verify };
        Ok(Self {
            shared: Arc::new(shared),
            out,
            batch: false,
            outlasts_errors: false,
            status: Status::Answered,
        })
    }

    /// Runs a command in the context, and ends the output. A verdict stands even if nobody reads the answer.
    pub fn run(mut self, command: impl FnOnce(&mut Self) -> Result) -> Result<Status> {
        let shared = Arc::clone(&self.shared);
        let outcome = match shared.context.run(|| command(&mut self)) {
            // What should have filled stdin has likely failed.
            Ok(()) if self.out.is_file() && shared.reader.files.has_empty_stdin.load(Relaxed) => {
                self.out.abandon();
                Err(Failure::usage("stdin holds nothing to answer, so no file is written"))
            }
            Ok(()) if self.status > Status::Different && !self.outlasts_errors && self.out.is_file() => {
                self.out.abandon();
                Ok(())
            }
            Ok(()) => stop::finishing()
                .and_then(|()| Ok(shared.reader.clock.time(Phase::Print, || self.out.finish())?)),
            Err(failure) => {
                self.out.abandon();
                Err(failure)
            }
        };
        progress::pause();
        match outcome {
            Ok(()) => shared.reader.clock.report(),
            Err(failure) if failure.is_closed_pipe() => {}
            Err(failure) => return Err(failure),
        }
        Ok(self.status)
    }

    /// Calls `work` with a session for some lines of a batch, and returns its exit code.
    pub fn for_lines(
        shared: &Arc<Shared>,
        out: Output,
        work: impl FnOnce(&mut Self) -> Result,
    ) -> (Result, Status) {
        let mut session = Self {
            shared: Arc::clone(shared),
            out,
            batch: true,
            outlasts_errors: false,
            status: Status::Answered,
        };
        let outcome = shared.context.run(|| work(&mut session));
        session.out.abandon();
        (outcome, session.status)
    }

    pub fn shared(&self) -> &Arc<Shared> {
        &self.shared
    }

    /// Makes the exit code at least `status`.
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }
}

/// The flags.
impl Session {
    pub fn json(&self) -> bool {
        self.shared.json
    }

    pub fn verifying(&self) -> bool {
        self.shared.verify
    }

    pub fn notation(&self) -> Option<zeckon::expr::Notation> {
        self.shared.reader.notation
    }

    pub fn skips_header(&self) -> bool {
        self.shared.reader.header
    }

    /// Whether the queries come from stdin, so that a text answer must be one line.
    pub fn is_batch(&self) -> bool {
        self.batch
    }

    pub fn limit(&self) -> MaxDigits {
        self.shared.context.max_digits()
    }

    /// The value of `--timeout`, for a command that keeps its own time: see `Command::has_own_timeout`.
    pub fn timeout(&self) -> Option<Duration> {
        self.shared.timeout
    }
}

/// Input.
impl Session {
    /// Runs a command's own reader, and counts its time as parsing.
    pub fn parsing<T>(&self, read: impl FnOnce() -> T) -> T {
        self.shared.reader.clock.time(Phase::Parse, read)
    }

    /// Opens a file, or stdin for `-`, in the encoding of `--encoding`. It refuses the file that `-o` would replace.
    pub fn open(&self, path: &Path) -> Result<Source> {
        self.shared.reader.files.open(path)
    }

    /// All the text of a file that [`Self::open`] opens.
    pub fn read_text(&self, path: &Path) -> Result<String> {
        self.parsing(|| self.shared.reader.files.read_text(path))
    }

    /// The lines of stdin that are neither blank nor comments.
    pub fn stdin_lines(&self) -> Result<Lines> {
        Ok(Lines::new(self.open(Path::new("-"))?, self.skips_header()))
    }

    /// The text of an argument that is the same for every query.
    pub fn input<'a>(&'a self, arg: &'a Arg) -> Result<Input<'a>> {
        self.shared.reader.fetch(arg)
    }

    /// The integer of an argument that is the same for every query.
    pub fn int(&self, arg: &Arg) -> Result<Int> {
        self.input(arg)?.int()
    }

    /// The real number of an argument that is the same for every query.
    pub fn real(&self, arg: &Arg) -> Result<Real> {
        self.input(arg)?.real()
    }

    /// The value of a flag that counts something. A count past `u64::MAX` is past every limit, so it stops there.
    pub fn count(&self, flag: &str, arg: &Arg) -> Result<u64> {
        match self.int(arg).map_err(|failure| failure.at(flag))? {
            count if count.is_negative() => Err(Failure::usage(format_args!("{flag} cannot be negative"))),
            count => Ok(saturate(&count)),
        }
    }

    /// Runs `query` on the number that `arg` stands for, or on each line of stdin, perhaps on several threads.
    pub fn each(&mut self, arg: &Arg, query: impl Fn(&mut Self, Input) -> Result + Sync) -> Result {
        self.queries([arg], |session, [input]| query(session, input))
    }

    /// Runs `query` on two numbers. A lone `-` takes both from each line, and a `-` beside a number takes one.
    pub fn each_pair(
        &mut self,
        first: &Arg,
        second: Option<&Arg>,
        query: impl Fn(&mut Self, Input, Input) -> Result + Sync,
    ) -> Result {
        let second = second.or(matches!(first, Arg::Stdin).then_some(first)).ok_or_else(|| {
            Failure::usage("this command takes two numbers")
                .hint("or pass - to read a pair from each line of stdin")
        })?;
        self.queries([first, second], |session, [first, second]| query(session, first, second))
    }

    /// Runs `query` on some numbers. Each `-` takes one from each line of stdin.
    pub fn queries<const N: usize>(
        &mut self,
        args: [&Arg; N],
        query: impl Fn(&mut Self, [Input; N]) -> Result + Sync,
    ) -> Result {
        let shared = Arc::clone(&self.shared);
        let reader = &shared.reader;
        let mut given = [const { None }; N];
        for (input, arg) in given.iter_mut().zip(args).filter(|(_, arg)| !matches!(arg, Arg::Stdin)) {
            *input = Some(reader.fetch(arg)?);
        }
        let wanted = given.iter().filter(|input| input.is_none()).count();
        if wanted == 0 {
            return query(self, given.map(|input| input.unwrap_or_else(|| reader.input(""))));
        }
        (self.batch, self.outlasts_errors) = (true, shared.keep_going);
        batch::run(self, &|session, line| {
            let mut fields = [const { std::borrow::Cow::Borrowed("") }; N];
            input::split(line, &mut fields[..wanted])?;
            let mut fields = fields.into_iter();
            let mut field = || reader.field(fields.next().unwrap_or_default(), line);
            query(session, given.each_ref().map(|input| input.as_ref().map_or_else(&mut field, Input::lend)))
        })
    }
}

/// Output.
impl Session {
    /// Under `--verify`, runs `check`, and fails with exit code 1 unless it holds.
    pub fn verify(&self, check: impl FnOnce() -> zeckon::Result<bool>) -> Result {
        self.verify_or_warn("", check)
    }

    /// As [`Self::verify`], for a `check` that may not reach all of the answer. Then it gives the `warning`.
    pub fn verify_or_warn<V: Into<Verified>>(
        &self,
        warning: impl Display,
        check: impl FnOnce() -> zeckon::Result<V>,
    ) -> Result {
        if self.verifying() {
            match self.shared.reader.clock.time(Phase::Verify, check)?.into() {
                Verified::Yes => {}
                Verified::Partly => self.warn(warning),
                _ => return Err(Failure::unverified()),
            }
        }
        Ok(())
    }

    /// Prints one answer, as `text` or as JSON `fields`, unless a [`Number`] in the fields is past the limit.
    pub fn answer(&mut self, text: impl Display, fields: &Fields) -> Result {
        stop::check()?;
        fields.iter().filter_map(|(_, value)| value.number()).try_for_each(|n| self.limit().check(n))?;
        let json = self.json();
        Ok(self.print(|out| {
            out.line(|out| if json { json::write_object(out, fields) } else { write!(out, "{text}") })
        })?)
    }

    /// Prints an answer that is one integer, unless it is past the limit.
    pub fn integer(&mut self, value: &Int) -> Result {
        self.answer(value, &[("value", &Number(value))])
    }

    /// Prints any other one-value answer. In JSON it is a string.
    pub fn value(&mut self, value: impl Display) -> Result {
        self.answer(&value, &[("value", &Plain(&value))])
    }

    /// Lends the output for an answer in a form of its own.
    pub fn print<T>(&mut self, write: impl FnOnce(&mut Output) -> T) -> T {
        self.shared.reader.clock.time(Phase::Print, || write(&mut self.out))
    }

    /// Lends a writer to a program that prints as it computes. Only the writes count as printing, and a last line
    /// that the program leaves open is ended. Once the run is stopped, the writer starts no new line.
    pub fn printing<T>(&mut self, work: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let mut printer = Printer { session: self, line_is_open: false, failure: None };
        let outcome = work(&mut printer);
        printer.failure.take().map_or(Ok(()), Err)?;
        printer.end_line()?;
        outcome
    }

    /// Prints a text of many lines that is made as it is written.
    pub fn long_text(&mut self, text: impl Display) -> Result {
        self.printing(|out| Ok(write!(out, "{text}")?))
    }

    /// Sends on what has been printed.
    pub fn flush(&mut self) -> io::Result<()> {
        self.print(Write::flush)
    }

    /// Writes a second file, whole or not at all.
    pub fn save(&self, path: &Path, contents: &[u8]) -> Result {
        self.shared.reader.files.check_second_output(path)?;
        let mut file = Output::open(Some(path), true)?;
        file.write_all(contents).and_then(|()| file.finish()).map_err(|e| Failure::from(e).at(path.display()))
    }

    pub fn warn(&self, message: impl Display) {
        progress::aside(|| note(format_args!("warning: {message}")));
    }

    /// Warns of a fault that does not end the run, with its hints.
    pub fn warn_about(&self, fault: &Failure) {
        progress::aside(|| fault.warn());
    }

    /// Warns of a part of the input that gets no answer. The run goes on, and ends with the exit code of the `fault`.
    pub fn skip(&mut self, fault: &Failure) {
        self.outlasts_errors = true;
        self.raise(fault.status());
        self.warn_about(fault);
    }

    /// Ends the run with exit code 1. Call it before printing, so that the verdict outlasts a closed pipe.
    pub fn found_difference(&mut self) {
        self.raise(Status::Different);
    }
}

/// The writer of [`Session::printing`].
struct Printer<'a> {
    session: &'a mut Session,
    line_is_open: bool,
    /// Kept here, since the library would not say whether it was a closed pipe.
    failure: Option<Failure>,
}

impl Printer<'_> {
    fn keep(&mut self, outcome: Result) -> io::Result<()> {
        outcome.map_err(|failure| {
            self.failure = Some(failure);
            io::ErrorKind::Other.into()
        })
    }

    fn end_line(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.line_is_open) {
            self.session.print(|out| out.write_all(b"\n"))
        } else {
            Ok(())
        }
    }
}

impl Write for Printer<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.line_is_open {
            self.keep(stop::check())?;
        }
        self.line_is_open = bytes.last().map_or(self.line_is_open, |&last| last != b'\n');
        let outcome = self.session.print(|out| Ok(out.write_all(bytes)?));
        self.keep(outcome).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let outcome = self.session.flush().map_err(Failure::from);
        self.keep(outcome)
    }
}

impl Drop for Printer<'_> {
    /// Ends the line when Ctrl-C or the timeout stops the work in the middle of long arithmetic.
    fn drop(&mut self) {
        let _ = self.end_line();
    }
}
