//! Makes functions of definitions, of their first values, and of `x -> …`.

use super::{Body, Resolver};
use crate::expr::Value;
use crate::expr::builtins::Builtin;
use crate::expr::syntax::{Clause, Head, ItemId, Usage};
use crate::expr::tree::{Connective, Function, FunctionId, Kind, NodeId, Origin, Variable};
use crate::{Error, Result};

/// A resolved clause. The clauses of one function share its parameters, and its places for other local variables.
#[derive(Clone)]
pub(super) struct Case {
    kind: CaseKind,
    defaults: Vec<bool>,
    /// The statements that give missing arguments their default values.
    prologue: Vec<NodeId>,
    condition: Option<NodeId>,
    body: NodeId,
    locals: Vec<String>,
    /// The variables of the code around it that it copies.
    captures: Vec<usize>,
}

/// In the order in which clauses are tried.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CaseKind {
    FirstValue,
    Conditional,
    General,
}

impl Resolver {
    /// Gives `function` the body of the first of the `cases` that holds.
    pub(super) fn finish(&mut self, function: FunctionId, cases: &[Case]) {
        let main = &cases[cases.len() - 1];
        let mut body = match main.kind {
            CaseKind::General => main.body,
            CaseKind::FirstValue | CaseKind::Conditional => self.undefined(function),
        };
        for case in cases.iter().rev() {
            if let Some(condition) = case.condition {
                let span = self.tree[case.body].span.clone();
                body = self.tree.push(
                    Kind::If { condition, then: case.body, otherwise: body },
                    span,
                    main.defaults.len(),
                );
            }
        }
        if !main.prologue.is_empty() {
            let statements = Kind::Sequence([&main.prologue[..], &[body]].concat());
            body = self.tree.push(statements, self.tree[body].span.clone(), main.defaults.len());
        }
        let mut locals = main.locals.clone();
        locals.resize(cases.iter().map(|case| case.locals.len()).max().unwrap_or(0), String::new());
        let function = &mut self.tree.functions[function.0];
        (function.locals, function.captures, function.body) = (locals, main.captures.len(), body);
        self.kept_nodes = self.tree.nodes.len();
    }

    /// The error for arguments at which no clause holds.
    fn undefined(&mut self, function: FunctionId) -> NodeId {
        let Function { name, defaults, .. } = &self.tree[function];
        let text = |text: String| Kind::Constant(Value::text(text));
        let mut parts = vec![text(format!("no definition gives {name}("))];
        for variable in 0..defaults.len() {
            let after = if variable + 1 == defaults.len() { ")" } else { ", " };
            parts.extend([Kind::Variable(Variable::Local(variable)), text(after.into())]);
        }
        let parts = parts.into_iter().map(|part| self.tree.push(part, 0..0, usize::MAX)).collect();
        self.tree.push(Kind::Apply(Builtin::Error, parts), 0..0, usize::MAX)
    }

    fn reserve(&mut self, name: &str, origin: Origin, defaults: Vec<bool>) -> FunctionId {
        let (name, locals) = (name.to_owned(), Vec::new());
        self.tree.functions.push(Function { name, origin, defaults, captures: 0, locals, body: NodeId(0) });
        FunctionId(self.tree.functions.len() - 1)
    }
}

impl<'r> Body<'r> {
    /// A place for a function with the parameters of `clause`.
    pub fn reserve(&mut self, name: &str, clause: Clause) -> FunctionId {
        let defaults = clause.parameters.iter().map(|&item| self.syntax.binding(item).is_some()).collect();
        self.resolver.reserve(name, self.origin, defaults)
    }

    /// A function that only calls the built-in `name` with `arity` arguments.
    pub fn wrapper(&mut self, name: &'r str, arity: usize, item: ItemId) -> Result<Value> {
        let mut body = Body::new(self.resolver, self.syntax, Origin::Library);
        let arguments = (0..arity).map(|_| body.hidden()).collect::<Vec<_>>();
        let arguments = arguments.into_iter().map(|local| body.local(local, item)).collect();
        let call = body.call_with(name, arguments, item)?;
        let (call, locals) = (body.add(call, item), body.locals);
        let function = self.resolver.reserve(name, Origin::Library, vec![false; arity]);
        let (prologue, captures) = Default::default();
        let defaults = vec![false; arity];
        let case = Case {
            kind: CaseKind::General,
            defaults,
            prologue,
            condition: None,
            body: call,
            locals,
            captures,
        };
        self.resolver.finish(function, &[case]);
        Ok(Value::function(function))
    }

    /// Resolves the function `item` in a body of its own, which has copies of the local variables that it uses.
    fn inner_case(&mut self, item: ItemId) -> Result<Case> {
        let (syntax, mut captures) = (self.syntax, Vec::new());
        if !self.scope.is_empty() {
            captures.extend(
                Usage::of(syntax, [item]).names().filter_map(|name| Some((self.local_named(name)?, name))),
            );
            captures.sort_unstable();
            captures.dedup();
        }
        let origin = if self.origin == Origin::Library { Origin::Library } else { Origin::Program };
        let clause = syntax.function(item).expect("it is a function");
        Body { alias: self.alias, ..Body::new(self.resolver, syntax, origin) }.case(clause, &captures)
    }

    /// Resolves `clause` as the whole of this body.
    pub fn case(mut self, clause: Clause<'r>, captures: &[(usize, &'r str)]) -> Result<Case> {
        let (syntax, mut conditions, mut prologue) = (self.syntax, Vec::new(), Vec::new());
        self.locals = clause
            .parameters
            .iter()
            .map(|&item| syntax.declared_name(item).unwrap_or_default().to_owned())
            .collect();
        captures.iter().for_each(|&(_, name)| _ = self.declare(name));
        for (variable, &parameter) in clause.parameters.iter().enumerate() {
            let is_number = |part: &_| matches!(part, Head::Number(_) | Head::Apply(Builtin::Neg));
            if let Some((_, value)) = syntax.binding(parameter) {
                let operand = vec![self.local(variable, parameter)];
                let (condition, value) =
                    (self.add(Kind::Apply(Builtin::IsOmitted, operand), parameter), self.expression(value)?);
                let (then, otherwise) = (
                    self.add(Kind::assign(Variable::Local(variable), value), parameter),
                    self.joined(Vec::new()),
                );
                prologue.push(self.add(Kind::If { condition, then, otherwise }, parameter));
            }
            match syntax.declared_name(parameter) {
                Some(name) if self.local_named(name).is_some_and(|local| local < variable) => {
                    return Err(
                        self.locate(Error::syntax(format!("two parameters are named {name}")), parameter)
                    );
                }
                Some(name) => self.scope.push((name, Variable::Local(variable))),
                None if syntax.descendants(parameter).all(|part| is_number(&part.head)) => {
                    let sides = vec![self.local(variable, parameter), self.expression(parameter)?];
                    conditions.push(self.add(Kind::Apply(Builtin::Equal, sides), parameter));
                }
                None => {
                    let error = Error::syntax("a parameter must be a name or a number");
                    return Err(
                        self.locate(error.with_hint("write == to compare, and if(…) for cases"), parameter)
                    );
                }
            }
        }
        let kind = match (conditions.is_empty(), clause.condition) {
            (false, _) => CaseKind::FirstValue,
            (true, Some(_)) => CaseKind::Conditional,
            (true, None) => CaseKind::General,
        };
        conditions.extend(clause.condition.map(|condition| self.expression(condition)).transpose()?);
        let body = self.expression(clause.body)?;
        let both = |left, right| self.add(Kind::Connective(Connective::And, left, right), clause.body);
        let condition = conditions.into_iter().reduce(both);
        let defaults = clause.parameters.iter().map(|&item| syntax.binding(item).is_some()).collect();
        let captures = captures.iter().map(|&(local, _)| local).collect();
        Ok(Case { kind, defaults, prologue, condition, body, locals: self.locals, captures })
    }

    /// The function that the `cases` make, and its value here.
    fn function_of(&mut self, name: &str, cases: &[Case]) -> (FunctionId, Kind) {
        let main = &cases[cases.len() - 1];
        let origin = if self.origin == Origin::Library { Origin::Library } else { Origin::Program };
        let function = self.resolver.reserve(name, origin, main.defaults.clone());
        self.resolver.finish(function, cases);
        let read = |&local: &usize| self.add_at(Kind::Variable(Variable::Local(local)), 0..0);
        let captures: Vec<NodeId> = main.captures.iter().map(read).collect();
        match captures.is_empty() {
            true => (function, Kind::Constant(Value::function(function))),
            false => (function, Kind::Closure(function, captures)),
        }
    }

    /// `x -> …`, or the right side of a definition inside other code.
    pub fn closure(&mut self, item: ItemId) -> Result<(FunctionId, Kind)> {
        let (name, case) = (self.syntax.defined_name(item).unwrap_or_default(), self.inner_case(item)?);
        if case.kind != CaseKind::General {
            let error = Error::syntax("a single value can be defined only outside all brackets");
            return Err(error.with_hint("write == to compare"));
        }
        Ok(self.function_of(name, &[case]))
    }

    /// Adds the definition `item` to the clauses of its function. A general one replaces the last such.
    pub fn add_case(&mut self, item: ItemId) -> Result<()> {
        let (name, case) = (self.syntax.defined_name(item).unwrap_or_default(), self.inner_case(item)?);
        let cases = self.resolver.cases.entry(name.to_owned()).or_default();
        // A clause that copies variables cannot be built on later, when they are out of scope.
        let is_replaced = |old: &mut Case| old.kind == CaseKind::General && case.kind == CaseKind::General;
        cases.pop_if(is_replaced);
        let fault = cases.last().and_then(|old| match old {
            _ if old.defaults.len() != case.defaults.len() => Some("with two numbers of arguments"),
            _ if !old.captures.is_empty() || !case.captures.is_empty() => {
                Some("in several parts, and uses a local variable")
            }
            _ => None,
        });
        if let Some(fault) = fault {
            return Err(
                Error::syntax(format!("{name} is defined {fault}")).at(self.syntax[item].head_span.clone())
            );
        }
        // Of two first values for one place, the later holds.
        let place = cases.partition_point(|old| old.kind <= case.kind && case.kind != CaseKind::FirstValue);
        cases.insert(place, case);
        self.resolver.kept_nodes = self.resolver.tree.nodes.len();
        Ok(())
    }

    /// The function that the clauses of `name` so far make, and its value here.
    pub fn function_of_cases(&mut self, name: &str) -> (FunctionId, Kind) {
        let cases = self.resolver.cases[name].clone();
        self.function_of(name, &cases)
    }
}
