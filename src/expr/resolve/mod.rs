//! From a syntax tree to a [`Tree`]: each name becomes a variable, a function or a built-in.
//!
//! Definitions hold throughout a program, wherever they stand. A name that is assigned outside the scope of a
//! declaration is a global variable everywhere, so a first pass collects those names and a second one uses them.

mod definition;
mod expression;
mod form;
mod lacking;
mod library;

use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::Dialect;
use super::builtins::Builtin;
use super::syntax::{Form, Head, ItemId, Syntax};
use super::tree::{Fold, Function, FunctionId, Kind, Node, NodeId, Span, Tree};
use crate::{Result, parallel};
use definition::Clause;

/// What a prompt has gathered from the lines before the one that is resolved.
#[derive(Default)]
pub(super) struct Earlier {
    /// The lines that define functions.
    pub definitions: Vec<Syntax>,
    pub globals: Vec<String>,
    pub has_vector: bool,
}

/// Resolves `syntax`. The tree's global variables start with those of `earlier`.
pub(super) fn resolve(syntax: &Syntax, dialect: Dialect, earlier: &Earlier) -> Result<Tree> {
    let depth =
        earlier.definitions.iter().chain([syntax]).map(|syntax| syntax.items.len()).max().unwrap_or(0);
    parallel::with_stack(depth, || {
        let mut names = Names { globals: earlier.globals.iter().cloned().collect(), ..Names::default() };
        let is_simple = matches!(dialect, Dialect::Closed | Dialect::Formula)
            && syntax.statements.len() == 1
            && earlier.definitions.is_empty()
            && syntax.definitions.is_empty()
            && !syntax.items.iter().any(|item| may_assign(&item.head));
        if !is_simple {
            names = Resolver::new(syntax, dialect, earlier, names, Pass::Collect)?.collect(syntax)?;
        }
        Resolver::new(syntax, dialect, earlier, names, Pass::Build)?.build(syntax)
    })
}

fn may_assign(head: &Head) -> bool {
    match head {
        Head::Call(name) => matches!(name.as_str(), "my" | "local" | "listput"),
        other => matches!(other, Head::Assign(_)),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    Collect,
    Build,
}

/// What the first pass finds out.
#[derive(Default)]
struct Names {
    globals: IndexSet<String>,
    /// For each statement of the top level, the names that it uses without declaring them.
    statements: Vec<Usage>,
    /// The names that functions read without declaring them.
    read_by_functions: HashSet<String>,
}

#[derive(Default)]
struct Usage {
    read: IndexSet<String>,
    assigned: HashSet<String>,
}

struct Resolver<'a> {
    tree: Tree,
    dialect: Dialect,
    pass: Pass,
    names: Names,
    /// Whether `[x]` is a vector, and not a floor.
    has_vector: bool,
    /// The user's definitions by name, in the order written.
    clauses: IndexMap<&'a str, Vec<Clause<'a>>>,
    /// The functions that have a place in the tree, by name and number of arguments.
    functions: HashMap<(String, usize), FunctionId>,
    /// The user's functions whose bodies are still to be resolved.
    waiting: Vec<FunctionId>,
    /// The undeclared names of the code that is being resolved.
    usage: Usage,
}

/// Whose text some code is from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// The program's own, which errors can point into.
    Own,
    /// An earlier line of a prompt.
    Earlier,
    /// Ours. The user's names hide nothing in it.
    Library,
}

/// The resolution of one function.
struct Body<'r, 'a> {
    resolver: &'r mut Resolver<'a>,
    syntax: &'r Syntax,
    origin: Origin,
    locals: Vec<String>,
    /// The local variables in scope, innermost last.
    scope: Vec<(&'r str, usize)>,
    /// The functions that library code knows by these names.
    aliases: Vec<(&'static str, FunctionId)>,
    /// How many loops enclose the code.
    loops: usize,
}

impl<'a> Resolver<'a> {
    fn new(
        syntax: &'a Syntax,
        dialect: Dialect,
        earlier: &'a Earlier,
        names: Names,
        pass: Pass,
    ) -> Result<Self> {
        let clauses = definition::gather(&earlier.definitions, syntax)?;
        let has_vector = earlier.has_vector || has_vector(syntax, |name| clauses.contains_key(name));
        let (tree, functions, waiting, usage) = Default::default();
        Ok(Self { tree, dialect, pass, names, has_vector, clauses, functions, waiting, usage })
    }

    fn body<'r>(&'r mut self, syntax: &'r Syntax, origin: Origin) -> Body<'r, 'a> {
        Body {
            resolver: self,
            syntax,
            origin,
            locals: Vec::new(),
            scope: Vec::new(),
            aliases: Vec::new(),
            loops: 0,
        }
    }

    fn collect(mut self, syntax: &Syntax) -> Result<Names> {
        for &statement in &syntax.statements {
            self.body(syntax, Origin::Own).setup_statement(statement)?;
            self.names.statements.push(std::mem::take(&mut self.usage));
        }
        self.define_all()?;
        self.names.read_by_functions = self.usage.read.into_iter().collect();
        Ok(self.names)
    }

    /// The names that stand for any number, in the order of their first use.
    fn free_variables(&self) -> Vec<String> {
        let statements = &self.names.statements;
        let first_use =
            statements.iter().find(|usage| usage.read.contains("n") || usage.assigned.contains("n"));
        match self.dialect {
            Dialect::Closed => Vec::new(),
            // If the program gives `n` a value before it reads it, the index has no name.
            Dialect::Formula => {
                vec![if first_use.is_none_or(|usage| usage.read.contains("n")) { "n" } else { "" }.to_owned()]
            }
            Dialect::Statement | Dialect::C => {
                let read = statements.iter().flat_map(|usage| &usage.read);
                let free: IndexSet<_> = read
                    .filter(|&name| !self.names.globals.contains(name) && self.may_be_free(name))
                    .collect();
                free.into_iter().cloned().collect()
            }
        }
    }

    fn may_be_free(&self, name: &str) -> bool {
        let is_constant = Builtin::named(name).is_some_and(Builtin::is_constant);
        !is_constant && !self.clauses.contains_key(name) && !self.is_foreign_constant(name)
    }

    fn is_foreign_constant(&self, name: &str) -> bool {
        self.dialect == Dialect::C && name.starts_with("M_")
    }

    /// The first statement that is run anew for each value of the `free` variables.
    fn start_of_main(&self, syntax: &Syntax, free: &[String]) -> usize {
        let (statements, last) = (&self.names.statements, syntax.statements.len().saturating_sub(1));
        let start = statements
            .iter()
            .position(|usage| free.iter().any(|name| usage.read.contains(name)))
            .unwrap_or(last);
        // In `s = 0; for(k = 1, n, s += k); s`, the first statement has to be repeated too.
        let (before, after) = statements.split_at(start.min(statements.len()));
        let is_reassigned = |name| after.iter().any(|usage| usage.assigned.contains(name));
        if !free.is_empty() && before.iter().flat_map(|usage| &usage.assigned).any(is_reassigned) {
            0
        } else {
            start
        }
    }

    fn build(mut self, syntax: &Syntax) -> Result<Tree> {
        let free = self.free_variables();
        let has_main = syntax.statements.last().is_some_and(|&last| {
            !form::is_command(syntax, last) || (self.dialect == Dialect::Closed && !syntax.ends_in_definition)
        });
        let start = if has_main { self.start_of_main(syntax, &free) } else { syntax.statements.len() };
        for &statement in &syntax.statements[..start] {
            let mut body = self.body(syntax, Origin::Own);
            let root = body.setup_statement(statement)?;
            let function = body.finish(String::new(), 0, root);
            self.tree.setup.push(FunctionId(self.tree.functions.len()));
            self.tree.functions.push(function);
        }
        if has_main {
            let is_closed = self.dialect == Dialect::Closed;
            let mut body = self.body(syntax, Origin::Own);
            for name in &free {
                body.declare(name);
            }
            let root = match &syntax.statements[start..] {
                &[only] if is_closed => body.setup_statement(only)?,
                statements => body.sequence(statements)?,
            };
            let function = body.finish(String::new(), free.len(), root);
            self.tree.main = Some(FunctionId(self.tree.functions.len()));
            self.tree.functions.push(function);
        }
        self.define_all()?;
        self.tree.globals = self.names.globals.into_iter().collect();
        self.tree.has_vector = self.has_vector;
        self.tree.reads_bits = self.tree.nodes.iter().any(|node| {
            use Builtin::{BitAnd, BitOr, BitTest, BitXor, HammingWeight};
            matches!(node.kind, Kind::Apply(BitAnd | BitOr | BitTest | BitXor | HammingWeight, _))
        });
        Ok(self.tree)
    }
}

/// Whether the program has a vector that is not `[x]`.
fn has_vector(syntax: &Syntax, is_defined: impl Fn(&str) -> bool) -> bool {
    syntax.items.iter().any(|item| match &item.head {
        Head::Apply(Builtin::Vector) => item.children.len() != 1,
        Head::Apply(builtin) => builtin.has_vector(),
        Head::Call(name) => {
            !is_defined(name)
                && (Form::named(name).is_some_and(|form| form.has_vector)
                    || Builtin::named(name).is_some_and(Builtin::has_vector))
        }
        other => matches!(other, Head::Comprehension),
    })
}

impl<'r> Body<'r, '_> {
    fn add(&mut self, kind: Kind, item: ItemId) -> NodeId {
        self.add_at(kind, self.span(item))
    }

    fn add_at(&mut self, kind: Kind, span: Span) -> NodeId {
        self.resolver.tree.nodes.push(Node { kind, span });
        NodeId(self.resolver.tree.nodes.len() - 1)
    }

    fn span(&self, item: ItemId) -> Span {
        if self.origin == Origin::Own { self.syntax[item].span.clone() } else { 0..0 }
    }

    fn locate(&self, error: crate::Error, item: ItemId) -> crate::Error {
        if self.origin == Origin::Own { error.at(self.span(item)) } else { error }
    }

    /// A new local variable that no name refers to.
    fn hidden(&mut self) -> usize {
        self.locals.push(String::new());
        self.locals.len() - 1
    }

    fn declare(&mut self, name: &'r str) -> usize {
        self.scope.push((name, self.locals.len()));
        self.locals.push(name.to_owned());
        self.locals.len() - 1
    }

    /// Calls `resolve`, and then ends the scope of what it declared.
    fn scoped<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.len();
        let resolved = resolve(self);
        self.scope.truncate(outer);
        resolved
    }

    /// As [`Self::scoped`], for the body of a loop that makes a `fold` of its values.
    fn in_loop<T>(&mut self, fold: Fold, resolve: impl FnOnce(&mut Self) -> T) -> T {
        // As in PARI/GP, `break` and `next` cannot leave a sum, a product or a vector.
        let inner = if fold == Fold::Discard { self.loops + 1 } else { 0 };
        let outer = std::mem::replace(&mut self.loops, inner);
        let resolved = self.scoped(resolve);
        self.loops = outer;
        resolved
    }

    fn finish(self, name: String, arity: usize, body: NodeId) -> Function {
        Function { name, arity, is_users: false, locals: self.locals, body }
    }
}
