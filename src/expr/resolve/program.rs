//! Resolves the top level: which names are global or free, which statements run once, and what is defined when.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::{Body, Resolver};
use crate::expr::Goal;
use crate::expr::builtins::Builtin;
use crate::expr::syntax::{Head, Item, ItemId, Syntax, Usage};
use crate::expr::tree::{Function, FunctionId, Kind, NodeId, Origin, Variable};
use crate::{Result, parallel};

/// When a definition of the top level takes effect.
#[derive(Clone, Copy, PartialEq)]
enum Timing {
    /// Not at all, since it is replaced before any other statement.
    Never,
    /// With the next clause of its function, which follows before any other statement.
    Later,
    /// From the start, since it is the only definition of its name.
    Always,
    /// From the start, and again where it stands.
    First,
    InPlace,
}

type Timings = HashMap<ItemId, Timing>;

fn is_built_in_function(name: &str) -> bool {
    Builtin::named(name)
        .map_or_else(|| crate::catalogue::named(name).is_some(), |builtin| !builtin.is_constant())
}

impl Resolver {
    /// Makes the statements of `syntax` those of the tree. The functions and variables of earlier texts stay.
    pub fn add(&mut self, syntax: &Syntax) -> Result<()> {
        self.forget_statements();
        let first_function = self.tree.functions.len();
        let outcome = parallel::with_stack(syntax.depth, || {
            let mut usage = Usage::default();
            syntax.lines.iter().for_each(|line| usage.add_line(syntax, line));
            let before = self.checkpoint(&usage);
            let timings = self.declare_globals(syntax, &usage);
            self.find_symbols(syntax)
                .and_then(|()| self.statements(syntax, &timings))
                .inspect_err(|_| self.restore(before))
        });
        let depths = |are_statements: bool| {
            let functions = self.tree.functions[first_function..].iter();
            functions
                .filter(move |f| (f.origin == Origin::Statements) == are_statements)
                .map(|f| self.tree[f.body].depth)
        };
        self.tree.depth = self.tree.depth.max(depths(true).max().unwrap_or(0) + depths(false).sum::<usize>());
        outcome
    }

    /// Notes what the whole of `syntax` does with each name, and returns when each definition takes effect.
    fn declare_globals(&mut self, syntax: &Syntax, usage: &Usage) -> Timings {
        let timings = self.timings(syntax, usage);
        usage.assigned.iter().for_each(|name| _ = self.assign(name));
        self.defined.extend(usage.defined.iter().map(|&name| name.to_owned()));
        let defined = timings.iter().filter(|&(_, &timing)| timing == Timing::Always);
        self.only_defined
            .extend(defined.filter_map(|(&item, _)| syntax.defined_name(item)).map(str::to_owned));
        let is_function = |name: &&str| {
            self.defined.contains(*name) || (!self.assigned.contains(*name) && is_built_in_function(name))
        };
        self.has_function_values |= usage.has_inner_function || usage.read.iter().any(is_function);
        self.shared = usage.in_functions.iter().map(|&name| name.to_owned()).collect();
        for name in &usage.dynamic {
            if self.shared.contains(*name) || self.hideable.contains_key(*name) {
                self.assign(name);
            }
        }
        timings
    }

    /// Drops the statements of the last text, and the places in it.
    fn forget_statements(&mut self) {
        let tree = &mut self.tree;
        let is_statement = |function: &mut Function| function.origin == Origin::Statements;
        while tree.functions.pop_if(is_statement).is_some() {}
        tree.nodes.truncate(self.kept_nodes);
        tree.nodes.iter_mut().skip(self.first_node).for_each(|node| node.span = 0..0);
        (self.first_node, tree.main) = (tree.nodes.len(), None);
        tree.setup.clear();
    }

    fn timings(&self, syntax: &Syntax, usage: &Usage) -> Timings {
        // For each function that the next statements define, whether one of them holds for all arguments.
        let (mut timings, mut following) = (Timings::new(), HashMap::new());
        for statement in syntax.statements().rev() {
            match syntax.defined_name(statement) {
                Some(name) => {
                    let is_general = syntax.function(statement).is_some_and(|clause| {
                        clause.condition.is_none()
                            && clause.parameters.iter().all(|&item| syntax.declared_name(item).is_some())
                    });
                    timings.insert(
                        statement,
                        match following.get(name) {
                            Some(true) if is_general => Timing::Never,
                            Some(_) => Timing::Later,
                            None => Timing::InPlace,
                        },
                    );
                    *following.entry(name).or_insert(false) |= is_general;
                }
                None => following.clear(),
            }
        }
        let mut remaining: HashMap<&str, usize> = HashMap::new();
        usage.assigned.iter().for_each(|name| *remaining.entry(name).or_default() += 1);
        for statement in syntax.statements() {
            let Some(name) = syntax.defined_name(statement).filter(|name| !self.assigned.contains(*name))
            else {
                continue;
            };
            let Some(count) = remaining.get_mut(name) else { continue };
            *count -= 1;
            if timings[&statement] == Timing::InPlace {
                timings.insert(statement, if *count == 0 { Timing::Always } else { Timing::First });
                remaining.remove(name);
            }
        }
        timings
    }

    /// The names that stand for any number, in the order of their first use, and the first of the `parts` that uses one.
    fn free_variables<'s>(
        &self,
        syntax: &'s Syntax,
        parts: &[&[ItemId]],
    ) -> (IndexSet<&'s str>, Option<usize>) {
        let (mut free, mut first, mut has_value) = (IndexSet::new(), None, HashSet::new());
        for (position, part) in parts.iter().enumerate() {
            let usage =
                Usage::of(syntax, part.iter().copied().filter(|&item| syntax.defined_name(item).is_none()));
            for &name in usage.read.iter().filter(|name| self.goal.allows_free(name)) {
                // The index of a sequence may be changed, as in `while(n, n -= topterm(n))`.
                let is_free = match self.goal {
                    Goal::Sequence => !has_value.contains(name) && !self.defined.contains(name),
                    _ => {
                        !self.assigned.contains(name)
                            && !Builtin::named(name).is_some_and(Builtin::is_constant)
                    }
                };
                if is_free
                    && !self.is_symbol(name)
                    && !(usage.passed.contains(name) && is_built_in_function(name))
                {
                    free.insert(name);
                    first.get_or_insert(position);
                }
            }
            has_value.extend(usage.assigned);
        }
        (free, first)
    }

    fn statements(&mut self, syntax: &Syntax, timings: &Timings) -> Result<()> {
        // Each statement is compiled when its turn has come, but those after a declaration or a `return` stay together.
        let mut parts: Vec<&[ItemId]> = Vec::new();
        for line in &syntax.lines {
            let returns =
                |item: &Item| matches!(&item.head, Head::Call(name) | Head::Name(name) if name == "return");
            let binds_the_rest = |&item: &ItemId| {
                matches!(syntax.callee(item), Some("my" | "local"))
                    || (syntax.defined_name(item).is_none() && syntax.descendants(item).any(returns))
            };
            let (single, shared) = line.split_at(line.iter().position(binds_the_rest).unwrap_or(line.len()));
            parts.extend(single.chunks(1).chain((!shared.is_empty()).then_some(shared)));
        }
        let is_settled =
            |item: &ItemId| matches!(timings.get(item), Some(Timing::Never | Timing::Later | Timing::Always));
        let last = parts
            .iter()
            .enumerate()
            .rev()
            .find_map(|(position, part)| Some((position, *part.iter().rfind(|item| !is_settled(item))?)));
        let ends_in_definition =
            syntax.statements().next_back().is_some_and(|item| timings.contains_key(&item));
        let is_closed = matches!(self.goal, Goal::Value | Goal::Prompt);
        let last = last.filter(|&(_, item)| !syntax.is_command(item) || (is_closed && !ends_in_definition));
        let (free, first_free) =
            if is_closed { Default::default() } else { self.free_variables(syntax, &parts) };
        let start = last.map_or(parts.len(), |(last, _)| first_free.unwrap_or(last).min(last));

        let mut setup = Vec::new();
        for part in &parts[..start] {
            let mut body = Body::new(self, syntax, Origin::Statements);
            if let Some(root) = body.top_level(&[part], timings)? {
                setup.push(body.into_function(0, root));
            }
        }
        let mut body = Body::new(self, syntax, Origin::Statements);
        free.iter().for_each(|name| _ = body.declare(name));
        let main = body.top_level(&parts[start..], timings)?.map(|root| body.into_function(free.len(), root));

        // The statements come last among the functions, so that a prompt can drop them.
        let mut place = |function| {
            self.tree.functions.push(function);
            FunctionId(self.tree.functions.len() - 1)
        };
        (self.tree.setup, self.tree.main) =
            (setup.into_iter().map(&mut place).collect(), main.map(&mut place));
        Ok(())
    }
}

impl Body<'_> {
    /// The `parts` of the top level as one node, unless they leave nothing to do.
    fn top_level(&mut self, parts: &[&[ItemId]], timings: &Timings) -> Result<Option<NodeId>> {
        let mut nodes = Vec::new();
        for part in parts {
            let mut is_empty = true;
            let node = self.scoped(|this| {
                let mut statements = Vec::new();
                for &item in *part {
                    statements.extend(match timings.get(&item) {
                        Some(&timing) => this.top_definition(item, timing)?,
                        None => Some(this.statement(this.not_a_bare_function(item)?)?),
                    });
                }
                is_empty = statements.is_empty();
                Ok(this.joined(statements))
            })?;
            nodes.extend((!is_empty).then_some(node));
        }
        Ok((!nodes.is_empty()).then(|| self.joined(nodes)))
    }

    /// Adds a clause to its function, and gives the statement that makes the variable hold that, if one is needed.
    fn top_definition(&mut self, item: ItemId, timing: Timing) -> Result<Option<NodeId>> {
        let name = self.syntax.defined_name(item).unwrap_or_default();
        if self.declared(name).is_some() {
            return self.statement(item).map(Some);
        }
        if timing == Timing::Never {
            return Ok(None);
        }
        self.add_case(item)?;
        if timing == Timing::Later {
            return Ok(None);
        }
        let (global, (function, kind)) = (self.resolver.global(name), self.function_of_cases(name));
        self.resolver.tree.definitions.insert(global, function);
        if let (Kind::Constant(value), Timing::Always | Timing::First) = (&kind, timing) {
            self.resolver.tree.initial.push((global, value.clone()));
            if timing == Timing::Always {
                return Ok(None);
            }
        }
        let value = self.add(kind, item);
        Ok(Some(self.add(Kind::assign(Variable::Global(global), value), item)))
    }

    fn into_function(self, arity: usize, body: NodeId) -> Function {
        let (name, origin, defaults) = (String::new(), self.origin, vec![false; arity]);
        Function { name, origin, defaults, captures: 0, locals: self.locals, body }
    }
}
