//! Reads the text of a study as a number or as a [`Source`].

use super::code::{self, Options};
use super::evaluate::Reading;
use super::program::{Guards, Program};
use super::source::Source;
use super::translate::{Translator, unsupported};
use crate::error::quote;
use crate::expr::effects::Effects;
use crate::expr::graph::{Lowering, Mode};
use crate::expr::subject::Subjects;
use crate::expr::tree::{FunctionId, Kind, Tree, Variable};
use crate::expr::{self, Builtin, Expr, Formula, Goal, Notation};
use crate::float::Format;
use crate::precision::Arithmetic;
use crate::real::Real;
use crate::{Error, ErrorKind, Result, parallel};

pub(in crate::precision) enum Parsed {
    Number(Real),
    Formula(Source),
}

/// Which value of a study a text gives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::precision) enum Side {
    /// The one that is rounded, in which every number is a float.
    Computed,
    /// The true one, which is what `eval` gives.
    Exact,
}

/// Reads a number, a formula in one variable, or a piece of code. The text is code only if it has a spelling
/// that formulas lack.
pub(in crate::precision) fn parse(text: &str, options: &Options, side: Side) -> Result<Parsed> {
    if options.notation.is_none() && code::has_suffix(text) {
        return parse_code(text, options);
    }
    formula(text, options.notation, side).or_else(|error| match error.kind() {
        ErrorKind::Syntax if options.notation.is_none() && code::has_spelling(text) => {
            parse_code(text, options)
        }
        _ => Err(error),
    })
}

/// Code that has no variable is a number. Only its types that are narrower than `double` round it.
pub(in crate::precision) fn parse_code(text: &str, options: &Options) -> Result<Parsed> {
    let mut source = code::read(text, options)?;
    let Some(signature) = source.signature.as_mut().filter(|signature| signature.variable.is_none()) else {
        return Ok(Parsed::Formula(source));
    };
    signature.widest = signature.widest.filter(|format| format.digits() >= Format::F64.digits());
    number(&source)
}

fn number(source: &Source) -> Result<Parsed> {
    let program = Program::new(source, None, &Arithmetic::Exact, Guards::Kept)?;
    let value = program.value(program.computed, &0.into(), Reading::Exact)?.into_finite();
    value.map(Parsed::Number).ok_or_else(|| Error::domain("the number overflows its format"))
}

pub(super) fn formula(text: &str, notation: Option<Notation>, side: Side) -> Result<Parsed> {
    expr::refuse_decimal_comma(text)?;
    let parsed = match expr::parse(text, notation, Goal::Study) {
        Ok(tree) => of_tree(tree, text, notation, side),
        Err(error) => Expr::parse(text, notation).map_err(|_| error)?.real().map(Parsed::Number),
    };
    // The true value may be any program in n.
    parsed.or_else(|error| match Formula::parse(text, notation) {
        Ok(formula)
            if side == Side::Exact
                && error.kind() != ErrorKind::Cancelled
                && formula.subjects.terms.is_some() =>
        {
            if formula.needs_order()? {
                Err(needs_order())
            } else {
                Ok(Parsed::Formula(Source::opaque(formula)))
            }
        }
        _ => Err(error),
    })
}

fn needs_order() -> Error {
    Error::domain(
        "a study calls in any order, but a call may read what earlier ones left in a global variable",
    )
    .with_hint(
        "declare variables with my(), and leave out a Map of known values, since a recursion keeps its own",
    )
}

fn free_variables(tree: &Tree) -> &[String] {
    tree.main.map_or(&[], |main| &tree[main].locals[..tree[main].arity()])
}

fn of_tree(mut tree: Tree, text: &str, notation: Option<Notation>, side: Side) -> Result<Parsed> {
    check_variables(free_variables(&tree))?;
    if side == Side::Computed && notation.is_none() {
        refuse_unclear_shift(&tree, text)?;
        refuse_shifted_e(&tree)?;
    }
    let Subjects { terms, members, last, .. } = Subjects::of(&mut tree)?;
    if let Some(function) = terms.or(members) {
        return source(&tree, text, function, side).map(Parsed::Formula);
    }
    let last = last.ok_or_else(|| {
        Error::syntax("there is no formula here").with_hint("end with an expression in n, or define a(n)")
    })?;
    if !tree.nodes.iter().any(|node| matches!(node.kind, Kind::Round(..))) {
        return Expr::parse(text, notation)?.real().map(Parsed::Number);
    }
    number(&source(&tree, text, last, side)?)
}

/// A free name of several letters is far more often a slip than a variable.
fn check_variables(variables: &[String]) -> Result<()> {
    let unknown = variables.iter().find(|name| name.chars().count() > 1);
    match unknown.or(variables.iter().filter(|name| *name != "n").nth(usize::from(!variables.contains(&"n".into())))) {
        None => Ok(()),
        Some(name) => Err(Error::syntax(format!("unknown name {}", quote(name)))
            .with_hint("a formula has one variable, of one letter; define any other name first, as in `r = sqrt(2); floor(n*r)`")),
    }
}

/// Code that prints floats calls its exponent e, and shifts a multiple of it.
fn refuse_shifted_e(tree: &Tree) -> Result<()> {
    let find = |wanted| {
        tree.nodes.iter().find(|node| matches!(node.kind, Kind::Apply(builtin, _) if builtin == wanted))
    };
    match (find(Builtin::E), find(Builtin::ShiftRight)) {
        (Some(e), Some(_)) if free_variables(tree).is_empty() && tree.definitions.is_empty() => {
            let error =
                Error::syntax("\"e\" could mean two things: the variable of a piece of code, or 2.718...");
            Err(error
                .with_hint("name the language for the first, and write exp(1) for the second")
                .at(e.span.clone()))
        }
        _ => Ok(()),
    }
}

/// A shift binds tighter than a sum in PARI/GP, and looser in C. Nothing else in the text says which it is.
fn refuse_unclear_shift(tree: &Tree, text: &str) -> Result<()> {
    let is_open_shift = |operand: &expr::tree::Node| {
        let (span, Kind::Apply(Builtin::ShiftLeft | Builtin::ShiftRight, parts)) =
            (&operand.span, &operand.kind)
        else {
            return false;
        };
        let is_operator = text
            .get(tree[parts[0]].span.end..tree[parts[1]].span.start)
            .is_some_and(|between| between.contains(['<', '>']));
        is_operator && span.start == tree[parts[0]].span.start
    };
    let unclear = tree.nodes.iter().find(|node| {
        matches!(&node.kind, Kind::Apply(Builtin::Add | Builtin::Sub | Builtin::Mul | Builtin::Div | Builtin::Remainder, operands)
            if !node.span.is_empty() && operands.iter().any(|&operand| is_open_shift(&tree[operand])))
    });
    unclear.map_or(Ok(()), |node| {
        let cause = format!(
            "{} could mean two things: PARI/GP shifts first, and C shifts last",
            quote(&text[node.span.clone()])
        );
        Err(Error::syntax(cause)
            .with_hint("add brackets, or name the language of the code")
            .at(node.span.clone()))
    })
}

/// The operations of `function`, after those of the setup.
fn source(tree: &Tree, text: &str, function: FunctionId, side: Side) -> Result<Source> {
    let lower = || {
        let mut first = Vec::new();
        tree.start(&mut first);
        let effects = Effects::of(tree, &first, tree[function].body);
        let mut lowering = Lowering::new(tree, &effects, Mode::AsWritten, unsupported);
        let n = lowering.graph.variable();
        tree.initial
            .iter()
            .for_each(|(global, value)| lowering.set(Variable::Global(*global), value.clone()));
        // A last expression that is not the subject counts only for what it changes.
        let changes = |&main: &FunctionId| {
            main != function && !Effects::of(tree, &first, tree[main].body).changed.is_empty()
        };
        for statement in tree.setup.iter().copied().chain(tree.main.filter(changes)) {
            let changed = Effects::of(tree, &first, tree[statement].body).changed;
            if Some(function) != tree.main
                && changed.keys().any(|global| effects.changed.contains_key(global))
            {
                return Err(unsupported("a global variable that changes from term to term"));
            }
            lowering.function(statement, &[])?;
        }
        let root = lowering.function(function, &[n][..tree[function].arity()])?;
        Ok((lowering.graph, root))
    };
    let (graph, root) = tree.with_stack(lower)?;
    parallel::with_stack(graph.len(), || Translator::run(tree, text, graph, root, side))
}
