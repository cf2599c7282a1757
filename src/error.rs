//! The one error type of the library.

use std::fmt;
use std::ops::Range;

/// The result of a fallible `zeckon` function.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Text is not in the form that was asked for.
    Syntax,
    /// A value is outside the function's domain: a negative pile, a zero divisor, a fraction for an index.
    Domain,
    /// The input or the work is past a stated limit. See [`crate::limits`].
    Limit,
    /// Reading or writing failed.
    Io,
    /// The question has an answer, but it could not be proved: a real may be exactly an integer or zero.
    Undecided,
    /// The work was stopped by [`Context::cancel`](crate::Context::cancel).
    Cancelled,
}

/// A setting or an option that gets past an [`Error`]. Each front end has its own name for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// A higher limit on digits.
    MaxDigits,
    /// A higher limit on memory.
    MaxMemory,
    /// More time.
    Timeout,
    /// Adding up the weights of digits that break their numeration's rules.
    Loose,
    /// Skipping a first line of titles.
    Header,
    /// Naming the encoding of a text, such as this one.
    Encoding(&'static str),
    /// Reading a graph in the format of this name.
    GraphFormat(&'static str),
    /// Reading a doubtful graph as it is written, by naming its format, which is this one.
    AsWritten(&'static str),
    /// Naming the delimiter of an edge list.
    Delimiter,
    /// Naming the columns of an edge list that hold its arcs.
    Columns,
    /// Skipping the columns of an edge list after the second.
    SkipWeights,
    /// Reading each edge of a graph as an arc in both directions.
    Undirected,
    /// Naming the language of a piece of code.
    Language,
    /// Naming the type of the variable in a piece of code.
    VariableType,
    /// A cap on the moves of Fibonacci Nim.
    Cap,
    /// An order in which to read the terms of an array.
    ReadingOrder,
    /// Another index for the first term of a sequence.
    Offset,
    /// A higher limit on the digits of a sequence's terms.
    MaxTermDigits,
    /// Naming the notation of a text.
    Notation,
    /// The least number that is tried for a set.
    Least,
    /// A local copy of the OEIS.
    Oeis,
}

/// An error with its cause and, where they are known, the place and the way out.
///
/// `Display` gives the line and the cause. The rest is there for programs that show more. Match on the
/// [kind](Self::kind): messages and hints are for people, and may be reworded.
///
/// ```
/// # use zeckon::{ErrorKind, expr::Expr};
/// let error = "1 + fob(3)".parse::<Expr>().unwrap_err();
/// assert_eq!((error.kind(), error.span()), (ErrorKind::Syntax, Some(4..7)));
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    hint: Option<String>,
    settings: Vec<Setting>,
    line: Option<u64>,
    span: Option<Range<usize>>,
}

impl Error {
    fn new(kind: ErrorKind, message: String) -> Self {
        Self(Box::new(Details { kind, message, hint: None, settings: Vec::new(), line: None, span: None }))
    }

    pub(crate) fn syntax(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Syntax, message.into())
    }

    pub(crate) fn domain(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Domain, message.into())
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message.into())
    }

    pub(crate) fn undecided(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Undecided, message.into())
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "the work was cancelled".to_owned())
    }

    pub(crate) fn division_by_zero() -> Self {
        Self::domain("division by zero")
    }

    pub(crate) fn long_term(digits: u64) -> Self {
        Self::limit(format!("a term has over {digits} digits")).with_setting(Setting::MaxTermDigits)
    }

    pub(crate) fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub(crate) fn with_setting(mut self, setting: Setting) -> Self {
        self.0.settings.push(setting);
        self
    }

    pub(crate) fn on_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    /// Marks the bytes at fault, unless an inner step has already marked narrower ones.
    pub(crate) fn at(mut self, span: Range<usize>) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub(crate) fn without_span(mut self) -> Self {
        self.0.span = None;
        self
    }

    /// Puts `place` before the cause. The span stays only if the text that it marks is `the_users`.
    pub(crate) fn within(mut self, place: &str, the_users: bool) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self.0.span.take_if(|_| !the_users);
        self
    }

    /// Whether it ends all work, and not just one way to an answer.
    pub(crate) fn is_final(&self) -> bool {
        self.kind() == ErrorKind::Cancelled || self.settings().contains(&Setting::Timeout)
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause, without its place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// A way out, if there is an obvious one.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// The settings that may get past the error.
    pub fn settings(&self) -> &[Setting] {
        &self.0.settings
    }

    /// The line of the input that is at fault, counted from 1.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The bytes of the parsed text that are at fault.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.0.line {
            write!(f, "line {line}: ")?;
        }
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self::new(ErrorKind::Io, error.to_string()))
    }
}

/// Quotes a user's text for a message: cut short if it is long, with control characters escaped.
pub(crate) fn quote(text: &str) -> String {
    const SHOWN: usize = 40;
    let mut shown: String = text.chars().take(SHOWN).collect();
    if shown.len() < text.len() {
        shown.push_str("...");
    }
    format!("{shown:?}")
}
