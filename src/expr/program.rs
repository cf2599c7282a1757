//! Running whole programs: [`Program`], and [`Interpreter`] for one after another.

use std::io::{self, Write};
use std::str::FromStr;
use std::sync::Arc;

use super::builtins::Builtin;
use super::eval::{Route, run_statements};
use super::resolve::{Earlier, resolve};
use super::syntax::{self, Syntax};
use super::tree::Tree;
use super::{Dialect, Value, parse, plain_integer};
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
        Ok(Self(match plain_integer(text) {
            Some(value) => Form::Literal(value),
            None => Form::Tree(Arc::new(parse(text, Dialect::Closed)?)),
        }))
    }
}

fn execute(tree: &Tree, globals: &mut Vec<Value>, out: &mut dyn Write) -> Result<Option<Value>> {
    let statements: Vec<_> = tree.setup.iter().copied().chain(tree.main).collect();
    let value = run_statements(tree, &statements, globals, Route::Fastest, out)?;
    Ok(tree.main.is_some_and(|main| tree.has_value(main)).then_some(value))
}

/// Runs programs one after another, each with the functions and variables that the earlier ones defined.
#[derive(Default)]
pub struct Interpreter {
    earlier: Earlier,
    globals: Vec<Value>,
}

impl Interpreter {
    /// An interpreter with nothing defined.
    pub fn new() -> Self {
        Self::default()
    }

    /// As [`Program::run`], and with no value after a final `;`. What was assigned before an error stays assigned.
    ///
    /// # Errors
    /// If `text` is no program, and as [`Program::run`].
    pub fn execute(&mut self, text: &str, out: &mut dyn Write) -> Result<Option<Value>> {
        let syntax = Syntax::parse(text, Dialect::Closed)?;
        let (tree, is_silent) = (resolve(&syntax, Dialect::Closed, &self.earlier)?, syntax.ends_in_semicolon);
        self.earlier.definitions.extend((!syntax.definitions.is_empty()).then_some(syntax));
        self.earlier.globals.clone_from(&tree.globals);
        self.earlier.has_vector = tree.has_vector;
        Ok(execute(&tree, &mut self.globals, out)?.filter(|_| !is_silent))
    }

    /// Gives the variable `name` a value.
    ///
    /// # Errors
    /// If `name` is not a letter followed by letters, digits and underscores.
    pub fn set(&mut self, name: &str, value: Value) -> Result<()> {
        if !name.starts_with(|c: char| c.is_ascii_alphabetic())
            || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        {
            return Err(Error::syntax(format!(
                "{} cannot be the name of a variable",
                crate::error::quote(name)
            )));
        }
        let names = &mut self.earlier.globals;
        let position = names.iter().position(|known| known == name).unwrap_or_else(|| {
            names.push(name.to_owned());
            names.len() - 1
        });
        self.earlier.has_vector |= value.as_slice().is_some();
        self.globals.resize(names.len(), Value::UNSET);
        self.globals[position] = value;
        Ok(())
    }

    /// A line of help on a built-in name, such as `floor` or `forstep`.
    pub fn help(name: &str) -> Option<String> {
        Builtin::named(name)
            .map(Builtin::help)
            .or_else(|| syntax::Form::named(name).map(|form| form.usage.to_owned()))
    }
}

impl std::fmt::Debug for Interpreter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Interpreter").field("variables", &self.earlier.globals).finish_non_exhaustive()
    }
}
