//! From a syntax tree to a [`Tree`]: each name becomes a variable, a function or a built-in.
//!
//! A name that is assigned or defined outside the scope of a declaration is a global variable everywhere, and hides
//! the built-in of that name.

mod assignment;
mod call;
mod checkpoint;
mod clauses;
mod definition;
mod expression;
mod form;
mod lacking;
mod library;
mod loops;
mod program;
mod symbols;

use std::collections::{HashMap, HashSet};

use super::builtins::Builtin;
use super::syntax::{ItemId, Syntax};
use super::tree::{Fold, FunctionId, Kind, NodeId, Origin, Span, Tree, Variable};
use super::{Goal, Value};
use crate::{Error, Result};
use clauses::Clauses;

/// Builds a tree from one text, or from each line of a prompt in turn.
pub(super) struct Resolver {
    pub tree: Tree,
    goal: Goal,
    /// The global variables that something assigns.
    assigned: HashSet<String>,
    /// Those of them that something defines as functions.
    defined: HashSet<String>,
    /// Those that nothing else assigns.
    only_defined: HashSet<String>,
    /// Whether a variable may hold a function that no definition gave it.
    has_function_values: bool,
    /// The names that a function uses without declaring them.
    shared: HashSet<String>,
    /// The clauses of each function of the top level.
    clauses: HashMap<String, Clauses>,
    library: HashMap<String, FunctionId>,
    symbols: symbols::Symbols,
    /// At a prompt, the places where functions use each built-in, since a later line may hide it.
    hideable: HashMap<String, Vec<NodeId>>,
    /// The first node of the last text.
    first_node: usize,
    /// How many nodes a function may need, so that they stay when the statements of the last text go.
    kept_nodes: usize,
}

/// The resolution of one function.
struct Body<'r> {
    resolver: &'r mut Resolver,
    syntax: &'r Syntax,
    origin: Origin,
    locals: Vec<String>,
    /// The declarations in scope, innermost last.
    scope: Vec<(&'r str, Variable)>,
    /// The program's function that our own code calls `f`.
    alias: Option<&'r str>,
    /// How many loops enclose the code.
    loops: usize,
    /// The name of the function, which is empty if it has none.
    name: &'r str,
    /// A function that no global variable holds, and its copies of the variables around it.
    own: Option<(FunctionId, std::ops::Range<usize>)>,
}

impl Resolver {
    pub fn new(goal: Goal) -> Self {
        let (tree, assigned, defined, only_defined, shared, clauses, library, hideable) = Default::default();
        let (has_function_values, first_node, kept_nodes) = (goal == Goal::Prompt, 0, 0);
        Self {
            tree,
            goal,
            assigned,
            defined,
            only_defined,
            has_function_values,
            shared,
            clauses,
            library,
            symbols: Default::default(),
            hideable,
            first_node,
            kept_nodes,
        }
    }

    pub fn tree_of(syntax: &Syntax, goal: Goal) -> Result<Tree> {
        let mut resolver = Self::new(goal);
        resolver.add(syntax).map(|()| resolver.tree)
    }

    fn global(&mut self, name: &str) -> usize {
        self.tree
            .globals
            .get_index_of(name)
            .unwrap_or_else(|| self.tree.globals.insert_full(name.to_owned()).0)
    }

    /// Makes `name` a global variable that has a meaning.
    pub fn assign(&mut self, name: &str) -> usize {
        let global = self.global(name);
        self.only_defined.remove(name);
        if self.assigned.insert(name.to_owned()) && self.goal == Goal::Prompt {
            self.hide(name, global);
        }
        global
    }

    /// Makes the functions of earlier lines use the variable `global` for the built-in `name`, once it has a value.
    fn hide(&mut self, name: &str, global: usize) {
        let (tree, variable) = (&mut self.tree, || Kind::Variable(Variable::Global(global)));
        let constant = Builtin::named(name).filter(|builtin| builtin.is_constant());
        tree.initial
            .extend(constant.and_then(|constant| constant.apply(&[]).ok()).map(|value| (global, value)));
        for node in self.hideable.remove(name).unwrap_or_default() {
            let old = std::mem::replace(&mut tree.nodes[node.0].kind, variable());
            if constant.is_none() {
                let mut add = |kind| tree.push(kind, 0..0, usize::MAX);
                let function = add(variable());
                let (condition, then) = (
                    add(Kind::Apply(Builtin::IsFunction, vec![function])),
                    add(Kind::Invoke(function, old.children())),
                );
                tree.nodes[node.0].kind = Kind::If { condition, then, otherwise: add(old) };
                self.kept_nodes = tree.nodes.len();
            }
        }
    }

    /// Whether another function could see what `local` makes of `name`.
    fn is_shared(&self, name: &str) -> bool {
        self.goal == Goal::Prompt || self.shared.contains(name)
    }
}

impl<'r> Body<'r> {
    fn new(resolver: &'r mut Resolver, syntax: &'r Syntax, origin: Origin) -> Self {
        Self {
            resolver,
            syntax,
            origin,
            locals: Vec::new(),
            scope: Vec::new(),
            alias: None,
            loops: 0,
            name: "",
            own: None,
        }
    }

    fn add(&mut self, kind: Kind, item: ItemId) -> NodeId {
        self.add_at(kind, self.span(item))
    }

    fn add_at(&mut self, kind: Kind, span: Span) -> NodeId {
        self.resolver.tree.push(kind, span, self.locals.len())
    }

    fn constant(&mut self, value: Value, item: ItemId) -> NodeId {
        self.add(Kind::Constant(value), item)
    }

    fn span(&self, item: ItemId) -> Span {
        if self.origin == Origin::Library { 0..0 } else { self.syntax[item].span.clone() }
    }

    fn locate(&self, error: Error, item: ItemId) -> Error {
        if self.origin == Origin::Library { error } else { error.at(self.span(item)) }
    }

    /// A new local variable that no name refers to.
    fn hidden(&mut self) -> usize {
        self.locals.push(String::new());
        self.locals.len() - 1
    }

    fn declare(&mut self, name: &'r str) -> usize {
        self.scope.push((name, Variable::Local(self.locals.len())));
        self.locals.push(name.to_owned());
        self.locals.len() - 1
    }

    /// The variable that a declaration in scope makes of `name`.
    fn declared(&self, name: &str) -> Option<Variable> {
        self.scope.iter().rfind(|(known, _)| *known == name).map(|&(_, variable)| variable)
    }

    fn local_named(&self, name: &str) -> Option<usize> {
        if let Some(Variable::Local(local)) = self.declared(name) { Some(local) } else { None }
    }

    /// Calls `resolve`, and then ends the scope of what it declared.
    fn scoped(&mut self, resolve: impl FnOnce(&mut Self) -> Result<NodeId>) -> Result<NodeId> {
        let (outer, first_own) = (self.scope.len(), self.locals.len());
        let mut node = resolve(self)?;
        if self.scope.drain(outer..).any(|(_, variable)| matches!(variable, Variable::Global(_))) {
            node = self.add_at(Kind::Restore(node), self.resolver.tree[node].span.clone());
        }
        self.resolver.tree.nodes[node.0].first_own = first_own;
        Ok(node)
    }

    /// Calls `resolve` for the variable and the body of a loop that makes a `fold` of its values.
    fn in_loop<T>(&mut self, fold: Fold, resolve: impl FnOnce(&mut Self) -> T) -> T {
        // As in PARI/GP, `break` and `next` cannot leave a sum, a product or a vector.
        let inner = if fold == Fold::Discard { self.loops + 1 } else { 0 };
        let (loops, scope) = (std::mem::replace(&mut self.loops, inner), self.scope.len());
        let resolved = resolve(self);
        self.loops = loops;
        self.scope.truncate(scope);
        resolved
    }
}
