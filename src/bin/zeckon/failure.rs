//! Why a run ends without an answer, and how that is told.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use unicode_width::UnicodeWidthStr;
use zeckon::text::{self, printable};
use zeckon::{ErrorKind, Setting};

use crate::output::json;

pub type Result<T = ()> = std::result::Result<T, Failure>;

/// Whether errors are told in JSON. The allocator and the timeout have no session to ask.
static JSON: AtomicBool = AtomicBool::new(false);

pub fn tell_in_json(json: bool) {
    JSON.store(json, Relaxed);
}

pub fn is_told_in_json() -> bool {
    JSON.load(Relaxed)
}

/// The exit codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Answered = 0,
    Different = 1,
    BadInput = 2,
    PastLimit = 3,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// The `kind` of an error in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Usage,
    Syntax,
    Domain,
    Io,
    /// The reader of the output has had all that it wanted. This is never told.
    #[serde(rename = "io")]
    ClosedPipe,
    Verify,
    Limit,
    #[serde(rename = "limit")]
    Timeout,
    Undecided,
    Cancelled,
}

#[derive(Debug)]
pub struct Failure(Box<Details>);

#[derive(Debug)]
struct Details {
    kind: Kind,
    message: String,
    line: Option<u64>,
    /// The text at fault and a line that points into it.
    excerpt: Option<[String; 2]>,
    hints: Vec<String>,
}

impl Failure {
    fn new(kind: Kind, message: impl Display) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.to_string(),
            line: None,
            excerpt: None,
            hints: Vec::new(),
        }))
    }

    /// Bad usage or bad input.
    pub fn usage(message: impl Display) -> Self {
        Self::new(Kind::Usage, message)
    }

    /// Text that is not in the form that was asked for.
    pub fn syntax(message: impl Display) -> Self {
        Self::new(Kind::Syntax, message)
    }

    /// A value past a stated limit.
    pub fn limit(message: impl Display) -> Self {
        Self::new(Kind::Limit, message)
    }

    /// A file that cannot be read or written.
    pub fn io(message: impl Display) -> Self {
        Self::new(Kind::Io, message)
    }

    /// An answer that `--verify` has found wrong.
    pub fn unverified() -> Self {
        Self::new(Kind::Verify, "the answer failed its independent check, so it is not printed")
            .hint("this is a fault in zeckon or in the hardware; please report it with the command")
    }

    /// An error of the library about `text`, with a pointer to the part at fault, and its line if there are several.
    pub fn in_text(error: zeckon::Error, text: &str) -> Self {
        let span = error.span();
        let mut failure = Self::from(error);
        let Some(span) = span else { return failure };
        failure.0.excerpt = excerpt(text, span.clone());
        if failure.0.line.is_none() && text.trim_end().contains(LINE_BREAKS) {
            return failure.on_line(zeckon::text::line_at(text, span.start));
        }
        failure
    }

    pub fn hint(mut self, hint: impl Display) -> Self {
        let hint = hint.to_string();
        if !self.0.hints.contains(&hint) {
            self.0.hints.push(hint);
        }
        self
    }

    /// Puts a file or a flag before the message.
    pub fn at(mut self, place: impl Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// Puts a line of the input before the message.
    pub fn on_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self.at(format_args!("line {line}"))
    }

    /// Names the line of a failure in a text that starts on line `first` of the input.
    pub fn starting_on_line(mut self, first: u64) -> Self {
        let within = self.0.line.unwrap_or(1);
        if let Some(cause) = self.0.message.strip_prefix(&format!("line {within}: ")) {
            self.0.message = cause.to_owned();
        }
        self.on_line(first + within - 1)
    }

    /// Whether reading or writing has failed.
    pub fn is_io(&self) -> bool {
        matches!(self.0.kind, Kind::Io | Kind::ClosedPipe)
    }

    /// Whether the text could not be read at all, as a header could not.
    pub fn is_syntax(&self) -> bool {
        self.0.kind == Kind::Syntax
    }

    pub fn is_closed_pipe(&self) -> bool {
        self.0.kind == Kind::ClosedPipe
    }

    /// Whether the fault is not that of one query, so that `--keep-going` cannot get past it.
    pub fn ends_the_run(&self) -> bool {
        self.is_io() || matches!(self.0.kind, Kind::Timeout | Kind::Cancelled)
    }

    pub fn status(&self) -> Status {
        match self.0.kind {
            Kind::ClosedPipe => Status::Answered,
            Kind::Verify => Status::Different,
            Kind::Usage | Kind::Syntax | Kind::Domain | Kind::Io => Status::BadInput,
            Kind::Limit | Kind::Timeout | Kind::Undecided | Kind::Cancelled => Status::PastLimit,
        }
    }

    /// Tells the failure on stderr, and returns its exit code.
    pub fn report(&self) -> Status {
        let Details { message, excerpt, hints, .. } = &*self.0;
        if is_told_in_json() && !self.is_closed_pipe() {
            let mut line = Vec::new();
            let _ = self.write_line(&mut line);
            line.push(b'\n');
            let _ = io::stderr().write_all(&line);
        } else if !self.is_closed_pipe() {
            note(format_args!("error: {message}"));
            excerpt.iter().flatten().for_each(note);
            hints.iter().for_each(|hint| note(format_args!("hint: {hint}")));
        }
        self.status()
    }

    /// Tells it on stderr as a warning, which is never JSON.
    pub fn warn(&self) {
        note(format_args!("warning: {}", self.0.message));
        self.0.hints.iter().for_each(|hint| note(format_args!("hint: {hint}")));
    }

    /// Writes the failure as one line, without its ending.
    pub fn write_line(&self, out: &mut dyn Write) -> io::Result<()> {
        let Details { kind, message, line, hints, .. } = &*self.0;
        let message = printable(message);
        if !is_told_in_json() {
            return write!(out, "error: {message}");
        }
        let hints: Vec<_> = hints.iter().map(|hint| printable(hint)).collect();
        let mut fields: Vec<(&str, &dyn json::Field)> = vec![("error", &message), ("kind", kind)];
        if let Some(line) = line {
            fields.push(("line", line));
        }
        if !hints.is_empty() {
            fields.push(("hints", &hints));
        }
        json::write_object(out, &fields)
    }
}

impl From<zeckon::Error> for Failure {
    fn from(error: zeckon::Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Limit if error.settings().contains(&Setting::Timeout) => Kind::Timeout,
            ErrorKind::Limit => Kind::Limit,
            ErrorKind::Undecided => Kind::Undecided,
            ErrorKind::Cancelled => Kind::Cancelled,
            ErrorKind::Syntax => Kind::Syntax,
            ErrorKind::Domain => Kind::Domain,
            ErrorKind::Io => Kind::Io,
            _ => Kind::Usage,
        };
        let mut failure = Self::new(kind, &error);
        failure.0.line = error.line();
        let flags = error.settings().iter().filter_map(|&setting| flag_for(setting));
        error.hint().map(String::from).into_iter().chain(flags).fold(failure, Self::hint)
    }
}

/// The hint that names the flag for a setting of the library.
fn flag_for(setting: Setting) -> Option<String> {
    let hint = match setting {
        Setting::MaxDigits => "--max-digits sets the limit",
        Setting::MaxMemory => "--max-memory sets the limit",
        Setting::Timeout => "--timeout gives it longer",
        Setting::Loose => "pass --loose to add up the weights anyway",
        Setting::Header => "if this line is a header, pass --header",
        Setting::Encoding(name) => {
            return Some(format!("if the file is in another encoding, name it, as in --encoding {name}"));
        }
        Setting::GraphFormat(name) => return Some(format!("--input-format {name} reads it in that format")),
        Setting::AsWritten(name) => {
            return Some(format!("if it is meant as it stands, pass --input-format {name}"));
        }
        Setting::Delimiter => {
            "--delimiter names what stands between two names: space, tab, or a mark such as , or -"
        }
        Setting::Columns => "--columns names the two that hold the arcs, as in 2,3 or source,target",
        Setting::SkipWeights => "--skip-weights drops the columns after the second",
        Setting::Undirected => "--undirected reads each edge as an arc both ways",
        Setting::Offset => "--offset sets the index of the first term",
        Setting::MaxTermDigits => "--max-term-digits sets the limit",
        Setting::Notation => "--notation gp or --notation oeis says which is meant",
        Setting::Oeis => "--oeis names a local copy of the OEIS, whose entries are then functions",
        Setting::Least => "--least 0 or --least 1 says where the search starts",
        Setting::Language => "--language says which is meant",
        Setting::VariableType => "--type gives it another",
        Setting::Cap => "--cap keeps only the small moves",
        Setting::ReadingOrder => "pass --read rows or --read antidiagonals",
        _ => return None,
    };
    Some(hint.to_owned())
}

impl From<io::Error> for Failure {
    /// An error in writing the answer, or one of the library that stopped the writing.
    fn from(error: io::Error) -> Self {
        let error = match error.downcast::<zeckon::Error>() {
            Ok(error) => return error.into(),
            Err(error) => error,
        };
        let kind = if error.kind() == io::ErrorKind::BrokenPipe { Kind::ClosedPipe } else { Kind::Io };
        Self::new(kind, format_args!("cannot write the answer: {error}"))
    }
}

/// Writes one line to stderr, with control characters escaped. If that fails there is nobody left to tell.
pub fn note(line: impl Display) {
    let _ = io::stderr().write_all(format!("{}\n", printable(&line.to_string())).as_bytes());
}

const LINE_BREAKS: [char; 2] = ['\n', '\r'];

/// The text around `span` on its line, and a line of carets under the span.
///
/// The crate annotate-snippets always draws a gutter of `|`, with an empty row above and below.
fn excerpt(text: &str, span: Range<usize>) -> Option<[String; 2]> {
    const SHOWN: usize = 30;
    fn start_of(part: impl Iterator<Item = char>) -> String {
        text::start_of(part.take_while(|c| !LINE_BREAKS.contains(c)), SHOWN)
    }
    let before: String = start_of(text.get(..span.start)?.chars().rev()).chars().rev().collect();
    let fault = text.get(span.clone())?;
    let after = if fault.contains(LINE_BREAKS) { "" } else { text.get(span.end..)? };
    let (fault, after) = (start_of(fault.chars()), start_of(after.chars()));
    let (indent, carets) = (" ".repeat(before.width()), "^".repeat(fault.width().max(1)));
    Some([format!("  {before}{fault}{after}"), format!("  {indent}{carets}")])
}
