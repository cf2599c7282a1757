//! Running whole programs: [`Program`], and [`Interpreter`] for one after another.

use std::io::{self, Write};
use std::str::FromStr;
use std::sync::Arc;

use super::builtins::Builtin;
use super::eval::{Route, run_statements};
use super::resolve::Resolver;
use super::syntax::{self, Earlier, Syntax};
use super::tree::Tree;
use super::{Goal, Notation, Value, parse, plain_integer};
use crate::{Error, Int, Result, context};

/// A parsed program. It runs within the limits of the current [`Context`](crate::Context).
///
/// ```
/// # use zeckon::expr::Program;
/// let program: Program = "for(n = 1, 3, print1(A(n), \" \")); vector(3, n, B(n))".parse()?;
/// let mut printed = Vec::new();
/// let value = program.run(&mut printed)?;
/// assert_eq!((&printed[..], value.unwrap().to_string().as_str()), (&b"1 3 4 "[..], "[2, 5, 7]"));
/// # Ok::<(), zeckon::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Program(Form);

#[derive(Clone, Debug)]
enum Form {
    /// Plain digits, which are spared the parser.
    Literal(Int),
    Tree(Arc<Tree>),
}

impl Program {
    /// Reads `text` in a `notation`, or else in the one that it shows.
    ///
    /// # Errors
    /// If it is no program, or has two readings.
    pub fn parse(text: &str, notation: Option<Notation>) -> Result<Self> {
        Ok(Self(match plain_integer(text) {
            Some(value) => Form::Literal(value),
            None => Form::Tree(Arc::new(parse(text, notation, Goal::Value)?)),
        }))
    }

    /// Runs the program, and writes what it prints to `out`. There is no value after a definition, a loop or a `print`.
    ///
    /// # Errors
    /// If an operation is undefined or past a limit, if a floor or a sign cannot be decided, or if `out` fails.
    pub fn run(&self, out: &mut dyn Write) -> Result<Option<Value>> {
        match &self.0 {
            Form::Literal(value) => context::max_digits().check(value).map(|()| Some(value.clone().into())),
            Form::Tree(tree) => execute(tree, &mut Vec::new(), out),
        }
    }

    /// The value of the last statement. What the program prints is dropped.
    ///
    /// # Errors
    /// If there is no value, and as [`Self::run`].
    pub fn value(&self) -> Result<Value> {
        self.run(&mut io::sink())?.ok_or_else(|| {
            Error::syntax("the program has no value").with_hint("end it with an expression, such as a(10)")
        })
    }

    /// Whether the value is that of a matrix that is written out.
    pub(super) fn is_written_matrix(&self) -> bool {
        let Form::Tree(tree) = &self.0 else { return false };
        tree.main.is_some_and(|main| {
            matches!(tree[tree[main].body].kind, super::tree::Kind::Apply(super::Builtin::Rows, _))
        })
    }

    /// Points `error` at the statement that gives the value.
    pub(super) fn at_value(&self, error: Error) -> Error {
        let Form::Tree(tree) = &self.0 else { return error };
        let Some(main) = tree.main else { return error };
        tree.locate(error, tree[main].body)
    }

    pub(super) fn into_literal(self) -> Result<Int, Self> {
        if let Form::Literal(value) = self.0 { Ok(value) } else { Err(self) }
    }
}

impl FromStr for Program {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::parse(text, None)
    }
}

fn execute(tree: &Tree, globals: &mut Vec<Value>, out: &mut dyn Write) -> Result<Option<Value>> {
    let statements: Vec<_> = tree.statements().collect();
    if statements.is_empty() {
        return Ok(None);
    }
    let value = run_statements(tree, &statements, globals, Route::Fastest, out)?;
    Ok((value.as_function().is_none() && tree.main.is_some_and(|main| tree.has_value(main))).then_some(value))
}

/// Keeps what a program prints, within the context's limit on memory.
#[derive(Debug, Default)]
pub struct Transcript(String);

impl Transcript {
    /// The text.
    pub fn into_string(self) -> String {
        self.0
    }
}

impl Write for Transcript {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        context::check_memory((self.0.len() + bytes.len()) as u64, "what the program prints")
            .map_err(io::Error::other)?;
        self.0 += &String::from_utf8_lossy(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Runs programs one after another, each with the functions and variables that the earlier ones defined.
pub struct Interpreter {
    resolver: Resolver,
    globals: Vec<Value>,
    notation: Option<Notation>,
    earlier: Earlier,
}

impl Interpreter {
    /// An interpreter with nothing defined.
    pub fn new() -> Self {
        Self {
            resolver: Resolver::new(Goal::Prompt),
            globals: Vec::new(),
            notation: None,
            earlier: Earlier::default(),
        }
    }

    /// Reads each text in this `notation`. With none, each is read in the one that it shows.
    #[must_use]
    pub fn with_notation(self, notation: Option<Notation>) -> Self {
        Self { notation, ..self }
    }

    /// As [`Program::run`], and with no value after a final `;`. What was assigned before an error stays assigned.
    ///
    /// # Errors
    /// If `text` is no program, and as [`Program::run`].
    pub fn execute(&mut self, text: &str, out: &mut dyn Write) -> Result<Option<Value>> {
        let syntax = Syntax::read(text, self.notation, Goal::Prompt, &self.earlier)?;
        self.resolver.add(&syntax)?;
        self.earlier.add(&syntax);
        Ok(execute(&self.resolver.tree, &mut self.globals, out)?.filter(|_| !syntax.ends_in_semicolon))
    }

    /// Gives the variable `name` a value.
    ///
    /// # Errors
    /// If `name` is not a letter followed by letters, digits and underscores, or `value` holds a function, which has
    /// a meaning only in its own program.
    pub fn set(&mut self, name: &str, value: Value) -> Result<()> {
        if !super::is_name(name) {
            return Err(Error::syntax(format!(
                "{} cannot be the name of a variable",
                crate::error::quote(name)
            )));
        }
        if value.has_function() {
            return Err(Error::domain("a function cannot be taken from one program to another"));
        }
        let global = self.resolver.assign(name);
        self.globals.resize(self.resolver.tree.globals.len(), Value::UNSET);
        self.globals[global] = value;
        Ok(())
    }

    /// A line of help on a built-in name, such as `floor` or `forstep`.
    pub fn help(name: &str) -> Option<String> {
        Builtin::named(name)
            .map(Builtin::help)
            .or_else(|| super::prelude::help(name))
            .or_else(|| syntax::Form::named(name).map(|form| form.usage.to_owned()))
    }
}

impl Default for Interpreter {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Interpreter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Interpreter").field("variables", &self.resolver.tree.globals).finish_non_exhaustive()
    }
}
