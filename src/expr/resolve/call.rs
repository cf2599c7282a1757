//! Resolves calls: of a variable that holds a function, of a built-in, or of one of our own definitions.

use super::{Body, lacking, library};
use crate::catalogue::{self, Entry};
use crate::expr::builtins::Builtin;
use crate::expr::syntax::{Form, ItemId};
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
        let builtin = Builtin::named(name)
            .filter(|builtin| !builtin.is_constant() || self.syntax[item].children.is_empty());
        match (self.variable(name), builtin) {
            (Some(variable @ Variable::Global(_)), _) if self.resolver.defined.contains(name) => {
                return Ok(Callee::Variable(variable));
            }
            (Some(variable), Some(builtin)) => return Ok(Callee::Either(variable, builtin)),
            (Some(variable), None) if self.resolver.has_function_values => {
                return Ok(Callee::Variable(variable));
            }
            (Some(_), None) => return Err(Self::not_a_function(name)),
            (None, Some(builtin)) => return Ok(Callee::Builtin(builtin)),
            (None, None) if Builtin::named(name).is_some() => return Err(Self::not_a_function(name)),
            (None, None) => {}
        }
        if let Some(entry) = catalogue::named(name).filter(|_| name.len() == 7) {
            return entry.map(Callee::Entry);
        }
        let format = name.parse().ok().filter(|_| self.resolver.goal == Goal::Study);
        let callee = library::source(name, self.origin == Origin::Library).map(Callee::Library);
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
                Kind::Apply(builtin, arguments)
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
        let (name, most) = (callee.name.rsplit("C's ").next().unwrap_or_default(), callee.arity());
        require_count(name, arguments.len(), callee.defaults.iter().filter(|&&has| !has).count(), most)?;
        arguments.resize_with(most, || self.constant(Value::OMITTED, item));
        Ok(Kind::Call(function, arguments))
    }
}

/// Refuses a call of `name` unless it has from `least` to `most` arguments.
pub(in crate::expr) fn require_count(name: &str, count: usize, least: usize, most: usize) -> Result<()> {
    if (least..=most).contains(&count) {
        return Ok(());
    }
    let (bound, wanted) = match (least == most, count < least) {
        (true, _) => ("", least),
        (false, true) => ("at least ", least),
        (false, false) => ("at most ", most),
    };
    let words = ["no arguments", "one argument", "two arguments", "three arguments", "four arguments"];
    let wanted = words.get(wanted).map_or_else(|| format!("{wanted} arguments"), |&words| words.to_owned());
    Err(Error::syntax(format!("{name} takes {bound}{wanted}, but it has {count}")))
}
