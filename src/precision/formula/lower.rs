//! Turns a syntax tree into a [`Source`]. Definitions are written out in place, and conditions become selections.

use super::c_types::{CType, Notes};
use super::program::{Comparison, Id, Op, Program, Source, Written};
use crate::error::quote;
use crate::expr::tree::{Connective, FunctionId, Kind, Literal, NodeId, Tree, Variable};
use crate::expr::{self, Dialect, Expr, Value};
use crate::float::Format;
use crate::precision::Arithmetic;
use crate::real::Real;
use crate::{Error, Rational, Result, context};

/// The most operations that a formula may have, once its definitions are written out.
const MAX_OPERATIONS: usize = 2000;

pub(in crate::precision) enum Parsed {
    Number(Real),
    Formula(Source),
}

/// Reads a number, or a formula in one variable.
pub(in crate::precision) fn parse(text: &str) -> Result<Parsed> {
    let as_number = |expr: Expr| expr.real().map(Parsed::Number);
    let tree = match expr::parse(text, Dialect::C) {
        Ok(tree) => tree,
        Err(error) => return as_number(text.parse().map_err(|_| error)?),
    };
    let last_defined =
        || tree.functions.iter().rposition(|function| !function.name.is_empty() && function.arity == 1);
    let Some(main) =
        tree.main.or_else(|| tree.function_named("a", 1)).or_else(|| last_defined().map(FunctionId))
    else {
        return Err(Error::syntax("there is no formula here")
            .with_hint("end with an expression in n, or define a(n)"));
    };
    let variables = &tree[main].locals[..tree[main].arity];
    check_variables(variables, tree.main.is_some())?;
    let is_foreign = |node: &expr::tree::Node| match &node.kind {
        Kind::Number(literal) => !literal.suffix.is_empty(),
        kind => matches!(kind, Kind::Foreign(..)),
    };
    if variables.is_empty() && !tree.nodes.iter().any(is_foreign) {
        return as_number(text.parse()?);
    }
    let source = tree.with_stack(|| Lowering::run(&tree, text, main))?;
    if !variables.is_empty() {
        return Ok(Parsed::Formula(source));
    }
    let program = Program::new(&source, None, &Arithmetic::Exact)?;
    let value = program.value(program.computed, &0.into(), super::evaluate::Reading::Exact)?.into_finite();
    value.map(Parsed::Number).ok_or_else(|| Error::domain("the number overflows its format"))
}

/// A free name of several letters is far more often a slip than a variable.
fn check_variables(variables: &[String], are_free: bool) -> Result<()> {
    let unknown = variables.iter().find(|name| are_free && name.chars().count() > 1);
    match unknown.or(variables.iter().filter(|name| *name != "n").nth(usize::from(!variables.contains(&"n".into())))) {
        None => Ok(()),
        Some(name) => Err(Error::syntax(format!("unknown name {}", quote(name)))
            .with_hint("a formula has one variable, of one letter; define any other name first, as in `r = sqrt(2); floor(n*r)`")),
    }
}

/// The value of a subexpression, with the type that C would give it.
#[derive(Clone, Copy)]
pub(super) struct Typed {
    pub(super) id: Id,
    pub(super) c_type: CType,
}

#[derive(Clone, Default)]
struct Variables {
    globals: Vec<Option<Typed>>,
    locals: Vec<Option<Typed>>,
}

pub(super) struct Lowering<'a> {
    tree: &'a Tree,
    pub(super) source: Source,
    variables: Variables,
    /// The functions that are being written out, the innermost last.
    calls: Vec<FunctionId>,
}

impl Lowering<'_> {
    fn run(tree: &Tree, text: &str, main: FunctionId) -> Result<Source> {
        let source = Source { text: text.into(), c_notes: Notes::of(tree, text, main), ..Source::default() };
        let variables = Variables { globals: vec![None; tree.globals.len()], locals: Vec::new() };
        let mut lowering = Lowering { tree, source, variables, calls: Vec::new() };
        let n = lowering.part(Op::Variable, &[]);
        lowering.source.nodes[n].rounded = true;
        for &statement in &tree.setup {
            lowering.call(statement, &[])?;
        }
        let arguments = [Typed { id: n, c_type: CType::VARIABLE }];
        lowering.source.root = lowering.call(main, &arguments[..tree[main].arity])?.id;
        Ok(lowering.source)
    }

    /// Adds a part of a compound operation, which is not rounded.
    pub(super) fn part(&mut self, op: Op, operands: &[Id]) -> Id {
        self.source.nodes.push(Written { op, operands: operands.into(), rounded: false, span: None });
        self.source.nodes.len() - 1
    }

    pub(super) fn number(&mut self, value: impl Into<Rational>) -> Id {
        self.part(Op::Number(value.into()), &[])
    }

    pub(super) fn is_zero(&mut self, x: Id) -> Id {
        let zero = self.number(0);
        self.part(Op::Compare(Comparison::Equal), &[x, zero])
    }

    fn call(&mut self, function: FunctionId, arguments: &[Typed]) -> Result<Typed> {
        if self.calls.contains(&function) {
            return Err(unsupported("a function that calls itself"));
        }
        let mut locals: Vec<_> = arguments.iter().copied().map(Some).collect();
        locals.resize(self.tree[function].locals.len(), None);
        let outer = std::mem::replace(&mut self.variables.locals, locals);
        self.calls.push(function);
        let value = self.lower(self.tree[function].body, true)?;
        self.calls.pop();
        self.variables.locals = outer;
        Ok(value)
    }

    fn slot(&mut self, variable: Variable) -> &mut Option<Typed> {
        match variable {
            Variable::Local(place) => &mut self.variables.locals[place],
            Variable::Global(place) => &mut self.variables.globals[place],
        }
    }

    /// `is_last` says that the node's value is that of the function it is in.
    fn lower(&mut self, node: NodeId, is_last: bool) -> Result<Typed> {
        context::check()?;
        if self.source.nodes.len() > MAX_OPERATIONS {
            return Err(Error::limit(format!(
                "a formula under study can have at most {MAX_OPERATIONS} operations"
            )));
        }
        self.lower_kind(node, is_last).map_err(|error| self.tree.locate(error, node))
    }

    fn lower_all(&mut self, nodes: &[NodeId]) -> Result<Vec<Typed>> {
        nodes.iter().map(|&node| self.lower(node, false)).collect()
    }

    fn lower_kind(&mut self, node: NodeId, is_last: bool) -> Result<Typed> {
        let tree = self.tree;
        let span = tree[node].span.clone();
        let first_new = self.source.nodes.len();
        let (value, rounded) = match &tree[node].kind {
            Kind::Number(literal) => (self.literal(literal)?, true),
            Kind::Variable(variable) => {
                let value =
                    self.slot(*variable).ok_or_else(|| Error::domain("this variable has no value here"))?;
                let written = &mut self.source.nodes[value.id];
                if written.op == Op::Variable && !span.is_empty() {
                    written.span.get_or_insert(span);
                }
                return Ok(value);
            }
            Kind::Apply(builtin, operands) => {
                let operands = self.lower_all(operands)?;
                let (id, rounded) = self.builtin(*builtin, &operands)?;
                let c_type = self.source.c_notes.apply(*builtin, &operands, id, &span);
                (Typed { id, c_type }, rounded)
            }
            Kind::Foreign(name, operands) => {
                let operands = self.lower_all(operands)?;
                self.foreign(name, &operands, &span)?
            }
            Kind::Call(function, operands) => {
                let operands = self.lower_all(operands)?;
                let value = self.call(*function, &operands)?;
                // A catalogue entry is one operation, however its formula is written.
                if !tree[tree[*function].body].span.is_empty() {
                    return Ok(value);
                }
                (value, true)
            }
            Kind::Assign { target, indices, value } if indices.is_empty() => {
                let value = self.lower(*value, false)?;
                return Ok(*self.slot(*target).insert(value));
            }
            Kind::Sequence(statements) => {
                let Some((&last, others)) = statements.split_last() else { return Ok(self.truth(0)) };
                self.lower_all(others)?;
                return self.lower(last, is_last);
            }
            Kind::Return(value) if is_last => return self.lower(*value, true),
            &Kind::If { condition, then, otherwise } => {
                let condition = self.lower(condition, false)?.id;
                let branch = |node| move |this: &mut Self| this.lower(node, is_last);
                (self.select(condition, branch(then), branch(otherwise))?, false)
            }
            &Kind::Connective(connective, left, right) => {
                let left = self.lower(left, false)?.id;
                let right = |this: &mut Self| {
                    let right = this.lower(right, false)?.id;
                    let is_truth = matches!(this.source.nodes[right].op, Op::Compare(_));
                    let id = if is_truth { right } else { (0..2).fold(right, |x, _| this.is_zero(x)) };
                    Ok(Typed { id, c_type: CType::INT })
                };
                let value = match connective {
                    Connective::And => self.select(left, right, |this| Ok(this.truth(0))),
                    Connective::Or => self.select(left, |this| Ok(this.truth(1)), right),
                    Connective::Implies => self.select(left, right, |this| Ok(this.truth(1))),
                };
                (value?, false)
            }
            Kind::Entry(..) => return Err(unsupported("a sequence that has no formula")),
            Kind::Return(_) => return Err(unsupported("a return before the end of its function")),
            Kind::Text(_) | Kind::Print { .. } => return Err(unsupported("text")),
            Kind::Assign { .. } | Kind::Append { .. } => return Err(unsupported("a vector")),
            Kind::Count { .. }
            | Kind::Each { .. }
            | Kind::While { .. }
            | Kind::Until { .. }
            | Kind::Break(_)
            | Kind::Next(_)
            | Kind::Quantifier { .. } => return Err(unsupported("a loop")),
        };
        if value.id >= first_new && !span.is_empty() {
            let written = &mut self.source.nodes[value.id];
            (written.rounded, written.span) = (written.rounded || rounded, Some(span));
        }
        Ok(value)
    }

    fn truth(&mut self, value: i64) -> Typed {
        Typed { id: self.number(value), c_type: CType::INT }
    }

    fn literal(&mut self, literal: &Literal) -> Result<Typed> {
        let value = Value::literal(literal)?.to_real()?.as_rational().expect("a literal is a fraction");
        let c_type = CType::of_literal(literal, &value);
        let id = self.number(value);
        let id = if c_type == CType::Float { self.part(Op::Round(Format::F32), &[id]) } else { id };
        Ok(Typed { id, c_type })
    }

    /// Lowers both branches. A variable that either assigns is afterwards a selection too.
    fn select(
        &mut self,
        condition: Id,
        then: impl FnOnce(&mut Self) -> Result<Typed>,
        otherwise: impl FnOnce(&mut Self) -> Result<Typed>,
    ) -> Result<Typed> {
        let before = self.variables.clone();
        let first = then(self)?;
        let after_first = std::mem::replace(&mut self.variables, before);
        let second = otherwise(self)?;
        let after_second = std::mem::take(&mut self.variables);
        let mut either = |a: Typed, b: Typed| match a.id == b.id {
            true => a,
            false => {
                Typed { id: self.part(Op::Select, &[condition, a.id, b.id]), c_type: a.c_type.with(b.c_type) }
            }
        };
        let mut merge = |a: Vec<Option<Typed>>, b: Vec<Option<Typed>>| {
            a.into_iter().zip(b).map(|(a, b)| Some(either(a?, b?))).collect()
        };
        let variables = Variables {
            globals: merge(after_first.globals, after_second.globals),
            locals: merge(after_first.locals, after_second.locals),
        };
        let value = either(first, second);
        self.variables = variables;
        Ok(value)
    }
}

pub(super) fn unsupported(what: &str) -> Error {
    Error::domain(format!("a formula that is rounded cannot hold {what}"))
        .with_hint("it may hold arithmetic, functions, conditions and definitions")
}
