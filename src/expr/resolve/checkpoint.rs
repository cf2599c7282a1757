//! Takes back what a line at a prompt has declared, when the rest of it is refused.

use super::Resolver;

use crate::expr::syntax::Usage;
use crate::expr::tree::FunctionId;

/// All that a text can change of what earlier ones left.
pub(super) struct Checkpoint<'a> {
    names: Vec<Meaning<'a>>,
    functions: usize,
    initial: usize,
}

struct Meaning<'a> {
    name: &'a str,
    /// Whether it is assigned, defined, and only defined.
    memberships: [bool; 3],
    cases: usize,
    definition: Option<FunctionId>,
}

impl Resolver {
    pub(super) fn checkpoint<'a>(&self, usage: &Usage<'a>) -> Checkpoint<'a> {
        let meaning = |&name: &&'a str| Meaning {
            name,
            memberships: [&self.assigned, &self.defined, &self.only_defined].map(|set| set.contains(name)),
            cases: self.clauses.get(name).map_or(0, |clauses| clauses.cases.len()),
            definition: self
                .tree
                .globals
                .get_index_of(name)
                .and_then(|global| self.tree.definitions.get(&global).copied()),
        };
        let names = usage.assigned.iter().map(meaning).collect();
        Checkpoint { names, functions: self.tree.functions.len(), initial: self.tree.initial.len() }
    }

    pub(super) fn restore(&mut self, Checkpoint { names, functions, initial }: Checkpoint) {
        self.tree.functions.truncate(functions);
        self.library.retain(|_, function| function.0 < functions);
        // A constant that was hidden has become a variable with the same value, and stays one.
        let added = self.tree.initial.split_off(initial);
        self.tree.initial.extend(added.into_iter().filter(|(_, value)| value.is_number()));
        for Meaning { name, memberships, cases, definition } in names {
            let sets = [&mut self.assigned, &mut self.defined, &mut self.only_defined];
            for (set, was_member) in sets.into_iter().zip(memberships) {
                if was_member {
                    set.insert(name.to_owned())
                } else {
                    set.remove(name)
                };
            }
            if let Some(clauses) = self.clauses.get_mut(name) {
                clauses.cases.truncate(cases);
                clauses.built = None;
            }
            let global = self.global(name);
            match definition {
                Some(function) => self.tree.definitions.insert(global, function),
                None => self.tree.definitions.shift_remove(&global),
            };
        }
    }
}
