//! Makes functions of definitions, of their first values, and of `x -> …`.

use super::Body;
use super::clauses::{Case, CaseKind};
use crate::expr::Value;
use crate::expr::builtins::Builtin;
use crate::expr::syntax::{Clause, Head, ItemId, Usage};
use crate::expr::tree::{Connective, FunctionId, Kind, Origin, Variable};
use crate::{Error, Result};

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
        self.resolver.finish(function, &[&case]);
        Ok(Value::function(function))
    }

    /// Resolves the function `item` in a body of its own, which has copies of the local variables that it uses.
    fn inner_case(&mut self, item: ItemId, own: Option<FunctionId>) -> Result<Case> {
        let (syntax, mut captures) = (self.syntax, Vec::new());
        if !self.scope.is_empty() {
            captures.extend(
                Usage::of(syntax, [item]).names().filter_map(|name| Some((self.local_named(name)?, name))),
            );
            captures.sort_unstable();
            captures.dedup();
        }
        let origin = self.inner_origin();
        let clause = syntax.function(item).expect("it is a function");
        let own = own.map(|own| (own, clause.parameters.len()..clause.parameters.len() + captures.len()));
        Body { alias: self.alias, own, ..Body::new(self.resolver, syntax, origin) }.case(clause, &captures)
    }

    /// Resolves `clause` as the whole of this body.
    pub fn case(mut self, clause: Clause<'r>, captures: &[(usize, &'r str)]) -> Result<Case> {
        self.name = clause.name;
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
                    let error =
                        Error::syntax("this = defines a function, whose parameters must be names or numbers");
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

    /// The origin of the functions that are written here.
    fn inner_origin(&self) -> Origin {
        if self.origin == Origin::Library { Origin::Library } else { Origin::Program }
    }

    /// A `function` with its value here, which has copies of these local variables.
    fn with_value(&mut self, function: FunctionId, captures: &[usize]) -> (FunctionId, Kind) {
        let captures: Vec<_> =
            captures.iter().map(|&local| self.add_at(Kind::Variable(Variable::Local(local)), 0..0)).collect();
        match captures.is_empty() {
            true => (function, Kind::Constant(Value::function(function))),
            false => (function, Kind::Closure(function, captures)),
        }
    }

    /// `x -> …`, or the right side of a definition inside other code.
    pub fn closure(&mut self, item: ItemId) -> Result<(FunctionId, Kind)> {
        let name = self.syntax.defined_name(item).unwrap_or_default();
        let function = self.resolver.reserve(name, self.inner_origin(), Vec::new());
        let case = self.inner_case(item, Some(function))?;
        if case.kind != CaseKind::General {
            let error = Error::syntax("a single value can be defined only outside all brackets");
            return Err(error.with_hint("write == to compare"));
        }
        self.resolver.finish(function, &[&case]);
        Ok(self.with_value(function, &case.captures))
    }

    /// Adds the definition `item` to the clauses of its function. A general one replaces the last such.
    pub fn add_case(&mut self, item: ItemId) -> Result<()> {
        let (name, case) = (self.syntax.defined_name(item).unwrap_or_default(), self.inner_case(item, None)?);
        let cases = &mut self.resolver.clauses.entry(name.to_owned()).or_default().cases;
        // A clause that copies variables cannot be built on later, when they are out of scope.
        let stays = |old: &&Case| old.kind != CaseKind::General || case.kind != CaseKind::General;
        let fault = cases.iter().rfind(stays).and_then(|old| match old {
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
        cases.push(case);
        self.resolver.kept_nodes = self.resolver.tree.nodes.len();
        Ok(())
    }

    /// The function that the clauses of `name` so far make, and its value here.
    pub fn function_of_cases(&mut self, name: &str) -> (FunctionId, Kind) {
        let function = self.resolver.join(name, self.inner_origin());
        let captures = self.resolver.clauses[name].cases.last().map(|case| case.captures.clone());
        self.with_value(function, &captures.unwrap_or_default())
    }
}
