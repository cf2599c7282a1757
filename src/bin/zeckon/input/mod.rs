//! Where numbers come from: the command line, a file, or the lines of stdin.

mod groups;
mod lines;
mod source;
mod split;

use std::borrow::Cow;
use std::path::Path;
use std::str::FromStr;

use zeckon::Int;
use zeckon::expr::{Expr, Notation};
use zeckon::real::Real;

pub use groups::join_groups;
use lines::Contents;
pub use lines::{Kind, Line, Lines};
use source::Files;
pub use source::{Source, name_of, named_file};
pub use split::split;

use crate::clock::{Clock, Phase};
use crate::failure::{Failure, Result};
use crate::options::Options;

/// An argument that stands for a number or a digit string.
///
/// Declare it with `allow_hyphen_values`, so that a negative number needs no `--`.
#[derive(Clone, Debug)]
pub enum Arg {
    Text(String),
    File(String),
    Stdin,
}

impl FromStr for Arg {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        match text {
            "-" => Ok(Self::Stdin),
            "@" => Err("a file name must follow the @"),
            _ if text.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic)) => {
                Err("this command has no such flag")
            }
            _ => Ok(text
                .strip_prefix('@')
                .map_or_else(|| Self::Text(text.into()), |path| Self::File(path.into()))),
        }
    }
}

/// How the text of numbers is read.
pub struct Reader {
    pub header: bool,
    join_lines: bool,
    pub notation: Option<Notation>,
    pub files: Files,
    pub clock: Clock,
}

impl Reader {
    pub fn new(options: &Options) -> Result<Self> {
        let encoding = options.encoding.as_deref().map(str::parse).transpose();
        let encoding = encoding.map_err(|error: zeckon::Error| Failure::from(error).at("--encoding"))?;
        Ok(Self {
            header: options.header,
            join_lines: options.join_lines,
            notation: options.notation.map(Notation::from),
            files: Files::new(encoding, options.output.clone()),
            clock: Clock::new(options.time),
        })
    }

    /// The text of one argument. On its own, `-` reads stdin as it would a file.
    pub fn fetch<'a>(&'a self, arg: &'a Arg) -> Result<Input<'a>> {
        self.fetch_text(arg, Kind::Number)
    }

    /// As [`Self::fetch`]. The argument may be of any `kind`.
    pub fn fetch_text<'a>(&'a self, arg: &'a Arg, kind: Kind) -> Result<Input<'a>> {
        let path = match arg {
            Arg::Text(text) => return Ok(self.input(text)),
            Arg::File(path) => Path::new(path),
            Arg::Stdin => Path::new("-"),
        };
        let name = name_of(path);
        let mut lines = Lines::new(self.files.open(path)?, self.header);
        let contents = self.clock.time(Phase::Parse, || lines.contents(self.join_lines, kind));
        let (text, line) = match contents.map_err(|failure| failure.at(&name))? {
            Contents::Program(text) => (text, None),
            Contents::Number(text, line) => {
                (split::lone_field(text).map_err(|failure| failure.on_line(line).at(&name))?, Some(line))
            }
        };

        Ok(Input { text: text.into(), origin: Origin::File(name.into(), line), reader: self })
    }

    /// Text from the command line.
    pub fn input<'a>(&'a self, text: &'a str) -> Input<'a> {
        Input { text: text.into(), origin: Origin::Argument, reader: self }
    }

    /// A field of a `line` of a batch.
    pub fn field<'a>(&'a self, text: Cow<'a, str>, line: &str) -> Input<'a> {
        Input { origin: Origin::Batch { whole_line: text.len() == line.len() }, text, reader: self }
    }
}

/// The text of one number, digit string or program. Reading it frees it, and errors point into it.
pub struct Input<'a> {
    text: Cow<'a, str>,
    origin: Origin<'a>,
    reader: &'a Reader,
}

enum Origin<'a> {
    Argument,
    Batch {
        whole_line: bool,
    },
    /// The file's name, and the line of a number.
    File(Cow<'a, str>, Option<u64>),
}

impl Input<'_> {
    /// The value of an expression, which must be an integer.
    pub fn int(self) -> Result<Int> {
        self.expression(|text, notation| Expr::parse(text, notation)?.into_int())
    }

    /// The value of an expression.
    pub fn real(self) -> Result<Real> {
        self.expression(Expr::parse_real)
    }

    /// Whatever `parse` makes of an expression or a program, in which `1 000 000` is one number.
    pub fn expression<T>(self, parse: impl FnOnce(&str, Option<Notation>) -> zeckon::Result<T>) -> Result<T> {
        let one_cell =
            || split::one_column(&self.text).and_then(|()| groups::not_from_a_spreadsheet(&self.text));
        let columns = match self.origin {
            Origin::Batch { whole_line: true } => {
                split::not_two_numbers(&self.text).and_then(|()| one_cell())
            }
            Origin::Batch { whole_line: false } | Origin::File(_, Some(_)) => one_cell(),
            Origin::Argument | Origin::File(_, None) => Ok(()),
        };
        columns.map_err(|failure| self.placed(failure))?;
        let notation = self.reader.notation;
        self.read(|text| parse(&join_groups(text), notation))
    }

    /// Whatever `parse` makes of the text as it is written.
    pub fn read<T>(self, parse: impl FnOnce(&str) -> zeckon::Result<T>) -> Result<T> {
        let parsed = self.reader.clock.time(Phase::Parse, || parse(&self.text));
        parsed.map_err(|error| self.placed(Failure::in_text(error, &self.text)))
    }

    /// Says where the text came from. A batch adds its line later.
    fn placed(&self, failure: Failure) -> Failure {
        match &self.origin {
            Origin::File(name, Some(line)) => failure.on_line(*line).at(name),
            Origin::File(name, None) => failure.at(name),
            Origin::Argument if Path::new(&*self.text).is_file() => {
                failure.hint(format_args!("to read the file of that name, write @{}", self.text))
            }
            Origin::Argument | Origin::Batch { .. } => failure,
        }
    }

    /// The same text, borrowed.
    pub fn lend(&self) -> Input<'_> {
        let origin = match &self.origin {
            Origin::Argument => Origin::Argument,
            &Origin::Batch { whole_line } => Origin::Batch { whole_line },
            Origin::File(name, line) => Origin::File(Cow::Borrowed(name), *line),
        };
        Input { text: Cow::Borrowed(&self.text), origin, reader: self.reader }
    }
}
