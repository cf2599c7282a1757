//! Resolves the forms: conditions, loops, declarations and quantifiers.

use super::expression::require_count;
use super::{Body, Pass};
use crate::expr::builtins::Builtin;
use crate::expr::syntax::{Form, Head, ItemId, Purpose, Syntax};
use crate::expr::tree::{Fold, Kind, NodeId, Variable};
use crate::{Error, Result};

/// Whether `item` is there for its effect, and not for a value.
pub(super) fn is_command(syntax: &Syntax, item: ItemId) -> bool {
    match &syntax[item].head {
        Head::Call(name) => Form::named(name).is_some_and(|form| form.purpose != Purpose::Value),
        other => matches!(other, Head::Assign(_)),
    }
}

impl<'r> Body<'r, '_> {
    /// Resolves a statement of the top level, where `my` declares a global variable.
    pub fn setup_statement(&mut self, item: ItemId) -> Result<NodeId> {
        match &self.syntax[item].head {
            Head::Call(name) if matches!(name.as_str(), "my" | "local") => {
                let kind = self
                    .declarations(&self.syntax[item].children, false)
                    .map_err(|error| self.locate(error, item))?;
                Ok(self.add(kind, item))
            }
            _ => self.expression(item),
        }
    }

    /// Resolves the call `item`, if `name` is that of a form.
    pub fn form(&mut self, name: &str, arguments: &'r [ItemId], item: ItemId) -> Result<Option<Kind>> {
        let Some(&Form { name, arguments: ref counts, usage, .. }) = Form::named(name) else {
            return Ok(None);
        };
        let misuse = |error: Error| {
            if error.hint().is_some() { error } else { error.with_hint(format!("write {usage}")) }
        };
        require_count(name, arguments.len(), *counts.start(), *counts.end()).map_err(misuse)?;
        let malformed = || misuse(Error::syntax(format!("{name} needs the name of a variable")));
        let syntax = self.syntax;
        let header = || syntax.binding(arguments[0]).ok_or_else(malformed);
        let variable = |argument: ItemId| syntax.name(argument).ok_or_else(malformed);
        Ok(Some(match (name, arguments) {
            ("if", _) => self.conditions(arguments, item)?,
            ("for", &[_, to, body]) => self.count(Fold::Discard, header()?, Some(to), None, body)?,
            ("forstep", &[_, to, step, body]) => {
                self.count(Fold::Discard, header()?, Some(to), Some(step), body)?
            }
            ("least", &[_, body]) => self.count(Fold::Least, header()?, None, None, body)?,
            ("sum" | "prod", &[_, to, body, ref start @ ..]) => {
                let (fold, operator) =
                    if name == "sum" { (Fold::Sum, Builtin::Add) } else { (Fold::Product, Builtin::Mul) };
                let mut operands = self.expressions(start)?;
                let all = self.count(fold, header()?, Some(to), None, body)?;
                if operands.is_empty() {
                    return Ok(Some(all));
                }
                operands.push(self.add(all, item));
                Kind::Apply(operator, operands)
            }
            ("vector", &[length, ref rest @ ..]) => {
                let named = rest.first().filter(|&&index| !matches!(syntax[index].head, Head::Omitted));
                let name = named.map_or(Ok(""), |&index| variable(index))?;
                let (from, to) = (self.number(1, item), Some(self.expression(length)?));
                self.in_loop(Fold::Vector, |this| {
                    let variable = this.declare(name);
                    let body = this.sequence(rest.get(1..).unwrap_or_default())?;
                    Ok::<_, Error>(Kind::Count { fold: Fold::Vector, variable, from, to, step: None, body })
                })?
            }
            ("foreach", &[source, element, body]) => {
                let (name, source) = (variable(element)?, self.expression(source)?);
                let (variable, body) =
                    self.in_loop(Fold::Discard, |this| (this.declare(name), this.statement(body)));
                Kind::Each { fold: Fold::Discard, variable, source, filter: None, body: body? }
            }
            ("select" | "apply", &[function, source, ref flag @ ..]) => {
                self.mapping(name, function, source, flag)?
            }
            ("while" | "until", _) => {
                let nodes = self.in_loop(Fold::Discard, |this| this.expressions(arguments))?;
                let (condition, body) = (nodes[0], nodes[1]);
                if name == "while" {
                    Kind::While { condition, body }
                } else {
                    Kind::Until { condition, body }
                }
            }
            ("break" | "next", _) => {
                let levels = self.levels(name, arguments.first().copied())?;
                if name == "break" { Kind::Break(levels) } else { Kind::Next(levels) }
            }
            ("return", _) => Kind::Return(self.scoped(|this| this.sequence(arguments))?),
            ("my" | "local", _) => {
                self.refuse_dynamic_scope(name, arguments)?;
                self.declarations(arguments, true)?
            }
            ("print" | "print1", _) => {
                Kind::Print { items: self.expressions(arguments)?, newline: name == "print" }
            }
            ("default" | "localprec" | "allocatemem", _) => Kind::Sequence(Vec::new()),
            ("complement", _) => self.complement(variable(arguments[0])?, arguments, item)?,
            ("listput", &[list, value]) => {
                Kind::Append { target: self.target(variable(list)?), value: self.expression(value)? }
            }
            ("forall" | "exists", &[ref names @ .., body]) => self.in_loop(Fold::Least, |this| {
                let variables =
                    names.iter().map(|&name| Ok(this.declare(variable(name)?))).collect::<Result<_>>()?;
                Ok::<_, Error>(Kind::Quantifier {
                    universal: name == "forall",
                    variables,
                    body: this.statement(body)?,
                })
            })?,
            _ => unreachable!("each form has an arm for each number of arguments"),
        }))
    }

    /// `if(a, x, b, y, …, otherwise)`.
    fn conditions(&mut self, arguments: &[ItemId], item: ItemId) -> Result<Kind> {
        let (condition, then) = (self.expression(arguments[0])?, self.expression(arguments[1])?);
        let otherwise = match &arguments[2..] {
            last @ ([] | [_]) => self.scoped(|this| this.sequence(last))?,
            more => self.conditions(more, item).map(|kind| self.add(kind, item))?,
        };
        Ok(Kind::If { condition, then, otherwise })
    }

    fn count(
        &mut self,
        fold: Fold,
        header: (&'r str, ItemId),
        to: Option<ItemId>,
        step: Option<ItemId>,
        body: ItemId,
    ) -> Result<Kind> {
        let from = self.expression(header.1)?;
        let to = to.filter(|&to| fold != Fold::Discard || self.syntax.name(to) != Some("oo"));
        let (to, step) = (
            to.map(|to| self.expression(to)).transpose()?,
            step.map(|step| self.expression(step)).transpose()?,
        );
        let (variable, body) = self.in_loop(fold, |this| (this.declare(header.0), this.statement(body)));
        Ok(Kind::Count { fold, variable, from, to, step, body: body? })
    }

    /// The number of loops that `break` or `next` goes through.
    fn levels(&self, name: &str, argument: Option<ItemId>) -> Result<usize> {
        let levels = match argument.map(|argument| &self.syntax[argument].head) {
            None => Some(1),
            Some(Head::Number(literal)) if literal.is_plain => usize::try_from(&literal.mantissa).ok(),
            Some(_) => None,
        };
        let wrong = || {
            Error::syntax(format!(
                "{name} must stand in as many for, forstep, while or until loops as it leaves"
            ))
        };
        levels.filter(|levels| (1..=self.loops).contains(levels)).ok_or_else(wrong)
    }

    /// The arguments of `my`. Each variable comes into scope after its own value.
    fn declarations(&mut self, arguments: &'r [ItemId], are_local: bool) -> Result<Kind> {
        let (syntax, mut steps) = (self.syntax, Vec::new());
        for &argument in arguments {
            let (target, value) = match (&syntax[argument].head, &syntax[argument].children[..]) {
                (Head::Assign(None), &[target, value]) => (target, self.expression(value)?),
                _ => (argument, self.number(0, argument)),
            };
            let parts = if let Head::Apply(Builtin::Vector) = syntax[target].head {
                &syntax[target].children[..]
            } else {
                &[target]
            };
            for &part in parts {
                let name = syntax
                    .name(part)
                    .ok_or_else(|| self.locate(Error::syntax("expected the name of a variable"), part))?;
                if are_local {
                    self.declare(name);
                }
            }
            let assignment = self.assignment(target, None, value, argument)?;
            steps.push(self.add(assignment, argument));
        }
        Ok(Kind::Sequence(steps))
    }

    /// `local` is read as `my`, which differs only if a function that is called reads the variable.
    fn refuse_dynamic_scope(&self, form: &str, arguments: &[ItemId]) -> Result<()> {
        let mut names = arguments.iter().filter_map(|&argument| self.syntax.declared_name(argument));
        match names.find(|&name| self.resolver.names.read_by_functions.contains(name)) {
            Some(name) if form == "local" && self.resolver.pass == Pass::Build => {
                let error = Error::syntax(format!(
                    "local({name}) would be seen by another function, and zeckon has no dynamic scope"
                ));
                Err(error.with_hint("pass it as an argument"))
            }
            _ => Ok(()),
        }
    }

    /// `[body | x <- source, filter]`.
    pub fn comprehension(&mut self, parts: &'r [ItemId]) -> Result<Kind> {
        let (name, source) = (self.syntax.name(parts[0]).unwrap_or_default(), self.expression(parts[1])?);
        self.in_loop(Fold::Vector, |this| {
            let variable = this.declare(name);
            let has_filter = !matches!(this.syntax[parts[2]].head, Head::Omitted);
            let filter = has_filter.then(|| this.expression(parts[2])).transpose()?;
            Ok(Kind::Each { fold: Fold::Vector, variable, source, filter, body: this.expression(parts[3])? })
        })
    }

    /// `apply(f, v)`, `select(f, v)`, or `select(f, v, 1)` for the positions.
    fn mapping(&mut self, name: &str, function: ItemId, source: ItemId, flag: &[ItemId]) -> Result<Kind> {
        let source = self.expression(source)?;
        let (variable, value) = self.in_loop(Fold::Vector, |this| this.function_of_one(function))?;
        let each = |filter, body| Kind::Each { fold: Fold::Vector, variable, source, filter, body };
        match flag.first().map(|&flag| &self.syntax[flag].head) {
            None if name == "apply" => Ok(each(None, value)),
            None => Ok(each(Some(value), self.local(variable, function))),
            Some(Head::Number(literal)) if literal.is_plain && literal.mantissa == 1 => {
                let (mut steps, zero) = (Vec::new(), self.number(0, function));
                let position = self.store(zero, &mut steps, function);
                let operands = vec![self.local(position, function), self.number(1, function)];
                let next = self.add(Kind::Apply(Builtin::Add, operands), function);
                let step = self.add(
                    Kind::Assign { target: Variable::Local(position), indices: Vec::new(), value: next },
                    function,
                );
                let (filter, body) =
                    (self.add(Kind::Sequence(vec![step, value]), function), self.local(position, function));
                steps.push(self.add(each(Some(filter), body), function));
                Ok(Kind::Sequence(steps))
            }
            Some(_) => Err(Error::syntax("the third argument of select can only be 1, for positions")),
        }
    }

    /// A variable, and the value at that variable of `x -> …` or of a function's name.
    fn function_of_one(&mut self, function: ItemId) -> Result<(usize, NodeId)> {
        let syntax = self.syntax;
        match (&syntax[function].head, &syntax[function].children[..]) {
            (Head::Lambda, &[parameter, body]) if syntax.name(parameter).is_some() => {
                let variable = self.declare(syntax.name(parameter).unwrap_or_default());
                let body = self.statement(body)?;
                let tree = &self.resolver.tree;
                if tree.descendants(body).any(|node| matches!(tree[node].kind, Kind::Return(_))) {
                    let error = Error::syntax("return cannot stand in a function that has no name");
                    return Err(error.with_hint("define the function first, and give its name"));
                }
                // The variables that are declared inside the function have higher numbers than its parameter.
                let is_outer = |target| matches!(target, Some(Variable::Local(local)) if local < variable);
                if tree.descendants(body).any(|node| is_outer(tree[node].kind.target())) {
                    let error = Error::syntax(
                        "in PARI/GP this function would change only its own copy of a variable",
                    );
                    return Err(self.locate(error.with_hint("use foreach or vector"), function));
                }
                Ok((variable, body))
            }
            (Head::Name(name), _) => {
                let (variable, callee) = (self.hidden(), self.callee(name, 1, function)?);
                let kind = callee(vec![self.local(variable, function)]);
                Ok((variable, self.add(kind, function)))
            }
            _ => Err(self
                .locate(Error::syntax("expected a function of one argument, such as x -> x > 1"), function)),
        }
    }
}
