//! Resolves calls: of a variable that holds a function, of a built-in, or of one of our own definitions.

use super::{Body, lacking};
use crate::catalogue::{self, Entry};
use crate::expr::builtins::Builtin;
use crate::expr::prelude;
use crate::expr::syntax::{Form, Head, ItemId};
use crate::expr::tree::require_count;
use crate::expr::tree::{FunctionId, Kind, NodeId, Origin, Variable};
use crate::expr::{Goal, Value};
use crate::float::Format;
use crate::{Error, Result};

/// What a name is when it is called.
enum Callee {
    Variable(Variable),
    Builtin(Builtin),
    /// A variable that hides a built-in only while it holds a function, as in `L = List(); listput(L, L(3))`.
    Either(Variable, Builtin),
    /// The parameters and the body of one of our own definitions.
    Library(String),
    Entry(&'static Entry),
    Round(Format),
}

impl<'r> Body<'r> {
    pub fn call(&mut self, name: &'r str, item: ItemId) -> Result<Kind> {
        let (syntax, arguments) = (self.syntax, &self.syntax[item].children[..]);
        let is_hidden = self.origin != Origin::Library && self.resolver.defined.contains(name);
        if let Some(form) = Form::named(name).filter(|_| !is_hidden) {
            return self.form(form, item);
        } else if let Some(quoted) = name.strip_prefix('\'') {
            return self.resolver.symbol(quoted).map(Kind::Constant);
        } else if let Some(special) = (!is_hidden).then(|| self.special_call(name, item)).flatten() {
            return special;
        }
        // An unknown function is reported before anything in its arguments.
        let callee = self.callee(name, item)?;
        if let Callee::Library(source) = &callee
            && source.starts_with("(f, ")
            && let Some(passed) = arguments.first().and_then(|&first| syntax.name(first))
            && self.declared(passed).is_none()
        {
            let alias = self.alias.unwrap_or(passed);
            self.callee(passed, arguments[0])?;
            let (function, nodes) =
                (self.resolver.library(name, source, Some(alias))?, self.arguments(&arguments[1..])?);
            return self.library_call(function, nodes, item);
        }
        if let Callee::Builtin(builtin) = callee {
            let is_refused = |(position, &argument): (usize, &ItemId)| {
                syntax.is_omitted(argument) && !(builtin.may_omit() && position > 0)
            };
            if arguments.iter().enumerate().any(is_refused) {
                return Err(Error::syntax(format!("an argument of {name} is left out")));
            }
            arguments.iter().try_for_each(|&argument| self.not_a_bare_function(argument).map(drop))?;
        }
        let nodes = self.arguments(arguments)?;
        self.call_of(name, callee, nodes, item)
    }

    /// A call of a function of the prelude that only our own code sees.
    pub fn helper(&mut self, name: &str, arguments: Vec<NodeId>, item: ItemId) -> Result<Kind> {
        let source =
            prelude::source(name, true).ok_or_else(|| Error::syntax("this function takes no pointer"))?;
        let function = self.resolver.library(name, &source, None)?;
        self.library_call(function, arguments, item)
    }

    /// The calls of built-ins whose meaning depends on how their arguments are written.
    fn special_call(&mut self, name: &'r str, item: ItemId) -> Option<Result<Kind>> {
        let (syntax, arguments) = (self.syntax, &self.syntax[item].children[..]);
        let is_pointer = |item: ItemId| {
            matches!(syntax[item].head, Head::Assign(None)) && syntax.is_omitted(syntax[item].children[1])
        };
        let (helper, arguments) = match (name, arguments) {
            _ if self.variable(name).is_some() => return None,
            (_, &[ref given @ .., pointer]) if is_pointer(pointer) => {
                return Some(self.with_pointer(name, given, syntax[pointer].children[0], item));
            }
            // O(x^k) needs no such polynomial, and O(x^0) has a variable.
            ("O", &[power]) if matches!(syntax[power].head, Head::Apply(Builtin::Pow | Builtin::RealPow)) => {
                return Some(
                    self.expressions(&syntax[power].children)
                        .map(|nodes| Kind::Apply(Builtin::OrderOfPower, nodes)),
                );
            }
            (".mod", &[residue]) => {
                return Some(self.expression(residue).map(|node| Kind::Apply(Builtin::Modulus, vec![node])));
            }
            ("log", [_, _]) => ("log_to_base".to_owned(), arguments),
            ("vecsort" | "vecsearch", _) => {
                let key = *arguments.get(if name == "vecsort" { 1 } else { 2 })?;
                let is_comparison = self.arity_of(key)? > 1;
                self.resolver.has_function_values = true;
                (format!("{name}_{}", if is_comparison { "with" } else { "by" }), arguments)
            }
            _ => (format!("member_{}", name.strip_prefix('.')?), arguments),
        };
        Some(self.arguments(arguments).and_then(|nodes| self.helper(&helper, nodes, item)))
    }

    /// How many parameters `item` has, if it is plainly a function.
    fn arity_of(&mut self, item: ItemId) -> Option<usize> {
        let syntax = self.syntax;
        let Some(name) = syntax.name(item) else {
            return syntax.function(item).map(|clause| clause.parameters.len());
        };
        let own = syntax
            .statements()
            .filter_map(|statement| syntax.function(statement))
            .find(|clause| clause.name == name);
        match self.variable(name) {
            Some(Variable::Local(_)) => None,
            Some(Variable::Global(_)) => own.map(|clause| clause.parameters.len()),
            None => Builtin::named(name).map(|builtin| *builtin.arity().start()),
        }
    }

    /// A call such as `issquare(x, &r)`. Its helper gives a vector of the value, and of what the pointer gets if it gets anything.
    fn with_pointer(&mut self, name: &str, given: &[ItemId], target: ItemId, item: ItemId) -> Result<Kind> {
        let (mut steps, nodes) = (Vec::new(), self.arguments(given)?);
        let call = self.helper(&format!("{name}_pointer"), nodes, item).map(|call| self.add(call, item))?;
        let both = self.stored(call, &mut steps, item);
        let [value, pointed] = [1, 2].map(|index| {
            let operands = vec![both, self.number(index, item)];
            self.add(Kind::Apply(Builtin::Index, operands), item)
        });
        let sides = vec![self.add(Kind::Apply(Builtin::Length, vec![both]), item), self.number(1, item)];
        let (condition, otherwise) =
            (self.add(Kind::Apply(Builtin::Greater, sides), item), self.joined(Vec::new()));
        let then =
            self.assignment(target, None, pointed, item).map(|assignment| self.add(assignment, item))?;
        steps.extend([self.add(Kind::If { condition, then, otherwise }, item), value]);
        Ok(Kind::Sequence(steps))
    }

    /// As [`Self::expressions`], with a mark for each argument that is left out.
    pub fn arguments(&mut self, items: &[ItemId]) -> Result<Vec<NodeId>> {
        let resolve = |&item: &ItemId| match self.syntax.is_omitted(item) {
            true => Ok(self.constant(Value::OMITTED, item)),
            false => self.expression(item),
        };
        items.iter().map(resolve).collect()
    }

    pub fn call_with(&mut self, name: &'r str, arguments: Vec<NodeId>, item: ItemId) -> Result<Kind> {
        let callee = self.callee(name, item)?;
        self.call_of(name, callee, arguments, item)
    }

    fn callee(&mut self, name: &'r str, item: ItemId) -> Result<Callee> {
        let (name, origin) = match self.alias {
            Some(alias) if name == "f" => (alias, Origin::Program),
            _ => (name, self.origin),
        };
        // An alias is a name of the program's, which no declaration of ours hides.
        let own = std::mem::replace(&mut self.origin, origin);
        let scope = if origin == own { Vec::new() } else { std::mem::take(&mut self.scope) };
        let callee = self.callee_here(name, item);
        self.origin = own;
        self.scope.extend(scope);
        callee.map_err(|error| {
            if own == Origin::Library { error } else { error.at(self.syntax[item].head_span.clone()) }
        })
    }

    fn callee_here(&mut self, name: &'r str, item: ItemId) -> Result<Callee> {
        if self.origin != Origin::Library
            && self.variable(name).is_none()
            && let Some(source) = crate::context::ask_libraries(|library| library.source(name))
        {
            return source.map(Callee::Library);
        }
        let builtin = Builtin::named(name)
            .filter(|builtin| !builtin.is_constant() || self.syntax[item].children.is_empty());
        match (self.variable(name), builtin) {
            (Some(variable @ Variable::Global(_)), _) if self.resolver.defined.contains(name) => {
                return Ok(Callee::Variable(variable));
            }
            (Some(variable), Some(builtin)) => return Ok(Callee::Either(variable, builtin)),
            (Some(_), None)
                if self.origin != Origin::Library
                    && !self.resolver.has_function_values
                    && prelude::help(name).is_some() => {}
            (Some(variable), None) if self.resolver.has_function_values || self.origin == Origin::Library => {
                return Ok(Callee::Variable(variable));
            }
            (Some(_), None) => return Err(Self::not_a_function(name)),
            (None, Some(builtin)) => return Ok(Callee::Builtin(builtin)),
            (None, None) if Builtin::named(name).is_some() => return Err(Self::not_a_function(name)),
            (None, None) => {}
        }
        if let Some(entry) = catalogue::named(name).filter(|_| name.len() == 7) {
            return entry.map(Callee::Entry).map_err(|error| error.with_setting(crate::Setting::Oeis));
        }
        let format = name.parse().ok().filter(|_| self.resolver.goal == Goal::Study);
        let callee = prelude::source(name, self.origin == Origin::Library).map(Callee::Library);
        let callee = callee.or(format.map(Callee::Round));
        callee
            .or_else(|| self.variable_to_come(name).map(Callee::Variable))
            .ok_or_else(|| lacking::function(name))
    }

    fn call_of(
        &mut self,
        name: &'r str,
        callee: Callee,
        arguments: Vec<NodeId>,
        item: ItemId,
    ) -> Result<Kind> {
        let count = arguments.len();
        Ok(match callee {
            Callee::Variable(variable) => {
                let span =
                    if self.origin == Origin::Library { 0..0 } else { self.syntax[item].head_span.clone() };
                Kind::Invoke(self.add_at(Kind::Variable(variable), span), arguments)
            }
            Callee::Builtin(builtin) => {
                let arity = builtin.arity();
                require_count(name, count, *arity.start(), *arity.end()).map_err(|error| {
                    match count > *arity.end() {
                        true => error.with_hint(
                            "inside a function call a comma separates arguments; group digits as 1_000_000",
                        ),
                        false => error.with_hint(builtin.help()),
                    }
                })?;
                self.applied(builtin, arguments, item)
            }
            Callee::Either(variable, builtin) if !builtin.arity().contains(&count) => {
                self.call_of(name, Callee::Variable(variable), arguments, item)?
            }
            Callee::Either(_, builtin) if !self.resolver.has_function_values => {
                Kind::Apply(builtin, arguments)
            }
            Callee::Either(variable, builtin) => {
                let function = self.add(Kind::Variable(variable), item);
                let condition = self.add(Kind::Apply(Builtin::IsFunction, vec![function]), item);
                let then = self.add(Kind::Invoke(function, arguments.clone()), item);
                Kind::If { condition, then, otherwise: self.add(Kind::Apply(builtin, arguments), item) }
            }
            Callee::Library(source) => {
                let function = self.resolver.library(name, &source, None)?;
                self.library_call(function, arguments, item)?
            }
            Callee::Entry(entry) => {
                require_count(name, count, 1, 1)?;
                let define = |source: String| self.resolver.library(&entry.to_string(), &source, None);
                match entry.definition().map(define).transpose()? {
                    Some(function) if entry.formula().is_some() => Kind::Call(function, arguments),
                    definition => Kind::Entry(entry, definition, arguments[0]),
                }
            }
            Callee::Round(format) => {
                require_count(name, count, 1, 1).map(|()| Kind::Round(format, arguments[0]))?
            }
        })
    }

    fn library_call(
        &mut self,
        function: FunctionId,
        mut arguments: Vec<NodeId>,
        item: ItemId,
    ) -> Result<Kind> {
        let callee = &self.resolver.tree[function];
        let (name, most) = (&callee.name[..], callee.arity());
        require_count(name, arguments.len(), callee.defaults.iter().filter(|&&has| !has).count(), most)?;
        arguments.resize_with(most, || self.constant(Value::OMITTED, item));
        Ok(Kind::Call(function, arguments))
    }
}
