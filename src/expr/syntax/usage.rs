//! The names that some statements use without declaring them.

use indexmap::IndexSet;

use super::{Form, Head, ItemId, Syntax};
use crate::expr::builtins::Change;

/// The global variable that `default(seriesprecision, …)` sets. No text can spell its name.
pub(in crate::expr) const SERIES_PRECISION: &str = "the precision of series";

#[derive(Default)]
pub(in crate::expr) struct Usage<'a> {
    /// The names whose values are read, in the order of their first use.
    pub read: IndexSet<&'a str>,
    pub called: IndexSet<&'a str>,
    /// The names that are assigned or defined, each time that one is.
    pub assigned: Vec<&'a str>,
    pub defined: Vec<&'a str>,
    /// The names that are used in any way inside a function.
    pub in_functions: IndexSet<&'a str>,
    /// The names that `local` declares, wherever it does.
    pub dynamic: Vec<&'a str>,
    /// The names that are the first argument of a function that takes a function.
    pub passed: IndexSet<&'a str>,
    /// Whether a function is written anywhere but in a definition of a global name.
    pub has_inner_function: bool,
    /// The names in scope, innermost last. Each says how many functions enclose its `local`, if that declared it.
    scope: Vec<(&'a str, Option<usize>)>,
    /// How many functions enclose the current item.
    depth: usize,
}

impl<'a> Usage<'a> {
    /// The usage of `statements`, which are one sequence.
    pub fn of(syntax: &'a Syntax, statements: impl IntoIterator<Item = ItemId>) -> Self {
        let mut usage = Self::default();
        statements.into_iter().for_each(|statement| usage.add(syntax, statement));
        usage
    }

    /// Adds a line, at whose end its declarations end.
    pub fn add_line(&mut self, syntax: &'a Syntax, line: &[ItemId]) {
        line.iter().for_each(|&statement| self.add(syntax, statement));
        self.scope.clear();
    }

    /// Each name that is used, some of them more than once.
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.read.iter().chain(&self.called).chain(&self.assigned).copied()
    }

    pub fn has(&self, name: &str) -> bool {
        self.read.contains(name) || self.called.contains(name) || self.assigned.contains(&name)
    }

    /// The names that the statements themselves have declared.
    pub fn declared(&self) -> impl Iterator<Item = &'a str> {
        self.scope.iter().map(|&(name, _)| name)
    }

    fn is_free(&mut self, name: &'a str) -> bool {
        // What `local` declares is global to an inner function.
        let declaration = self.scope.iter().rfind(|&&(known, _)| known == name);
        let is_free = declaration.is_none_or(|&(_, depth)| depth.is_some_and(|depth| depth < self.depth));
        if is_free && self.depth > 0 {
            self.in_functions.insert(name);
        }
        is_free
    }

    fn assign(&mut self, syntax: &'a Syntax, target: ItemId) {
        for name in syntax.assigned_names(target) {
            if self.is_free(name) {
                self.assigned.push(name);
            }
        }
    }

    /// Adds `items`, each in a scope of its own.
    fn add_all(&mut self, syntax: &'a Syntax, items: &[ItemId]) {
        for &item in items {
            let outer = self.scope.len();
            self.add(syntax, item);
            self.scope.truncate(outer);
        }
    }

    /// Adds the value of `name = value`, if `declaration` has one, and then brings its names into scope.
    fn declare(&mut self, syntax: &'a Syntax, declaration: ItemId, is_dynamic: bool) {
        let target = match (&syntax[declaration].head, &syntax[declaration].children[..]) {
            (Head::Assign(None), &[target, value]) => {
                self.add_all(syntax, &[value]);
                target
            }
            (Head::Definition(name), _) => {
                self.scope.push((name, None));
                return self.add(syntax, declaration);
            }
            _ => declaration,
        };
        for name in syntax.assigned_names(target) {
            self.scope.push((name, is_dynamic.then_some(self.depth)));
            self.dynamic.extend(is_dynamic.then_some(name));
        }
    }

    /// Adds `item`, and leaves what it declares in scope.
    pub fn add(&mut self, syntax: &'a Syntax, item: ItemId) {
        let (children, outer) = (&syntax[item].children[..], self.scope.len());
        match &syntax[item].head {
            Head::Name(name) if self.is_free(name) => drop(self.read.insert(name)),
            Head::Call(name) if name == "my" || name == "local" => {
                return children.iter().for_each(|&child| self.declare(syntax, child, name == "local"));
            }
            Head::Call(name) => self.call(syntax, name, children),
            Head::Assign(operator) => {
                let is_name = |&target: &ItemId| syntax.name(target).is_some();
                let is_replaced = match (&syntax[children[0]].head, operator) {
                    (Head::Apply(super::Builtin::Vector), None) => {
                        syntax[children[0]].children.iter().all(is_name)
                    }
                    _ => operator.is_none() && is_name(&children[0]),
                };
                self.add_all(syntax, &children[usize::from(is_replaced)..]);
                self.assign(syntax, children[0]);
            }
            Head::Lambda | Head::Definition(_) => {
                let clause = syntax.function(item).expect("it is a function");
                if !clause.name.is_empty() && self.is_free(clause.name) {
                    self.assigned.push(clause.name);
                    self.defined.push(clause.name);
                } else {
                    self.has_inner_function = true;
                }
                self.depth += 1;
                clause.parameters.iter().for_each(|&parameter| self.declare(syntax, parameter, false));
                self.add_all(syntax, &children[clause.parameters.len()..]);
                self.depth -= 1;
            }
            Head::Comprehension => {
                self.add_all(syntax, &children[1..2]);
                self.declare(syntax, children[0], false);
                self.add_all(syntax, &children[2..]);
            }
            Head::Sequence => children.iter().for_each(|&child| self.add(syntax, child)),
            Head::Name(_)
            | Head::Number(_)
            | Head::Text(_)
            | Head::Omitted
            | Head::Invoke
            | Head::Apply(_)
            | Head::Connective(_) => self.add_all(syntax, children),
        }
        self.scope.truncate(outer);
    }

    fn call(&mut self, syntax: &'a Syntax, name: &'a str, arguments: &[ItemId]) {
        if self.is_free(name) {
            self.called.insert(name);
        }
        if matches!(name, "apply" | "select" | "complement" | "fold" | "setbinop") {
            self.passed.extend(arguments.first().and_then(|&first| syntax.name(first)));
        }
        match (name, Form::named(name).and_then(|form| form.binds), arguments) {
            ("forall" | "exists", _, [variables @ .., body]) => {
                variables.iter().for_each(|&variable| self.declare(syntax, variable, false));
                self.add(syntax, *body);
            }
            (_, _, &[list, ..]) if Change::named(name).is_some() => {
                self.add_all(syntax, arguments);
                self.assign(syntax, list);
            }
            ("default", _, &[setting, value]) if syntax.name(setting) == Some("seriesprecision") => {
                self.assigned.push(SERIES_PRECISION);
                self.add_all(syntax, &[value]);
            }
            ("default" | "addhelp", ..) => {}
            ("matrix", _, [rows, columns, i, j, body]) => {
                self.add_all(syntax, &[*rows, *columns]);
                [i, j].into_iter().for_each(|&variable| self.declare(syntax, variable, false));
                self.add_all(syntax, &[*body]);
            }
            (_, Some([variable, body]), _) if variable < arguments.len() => {
                for position in (0..arguments.len()).filter(|&other| other != variable && other != body) {
                    self.add_all(syntax, &arguments[position..=position]);
                }
                self.declare(syntax, arguments[variable], false);
                self.add_all(syntax, arguments.get(body..=body).unwrap_or_default());
            }
            _ => self.add_all(syntax, arguments),
        }
    }
}
