//! Which names with no value are the variables of polynomials, and in which order they come.
//!
//! In PARI/GP every such name is one. Here a misspelled name must stay an error. So x and y always are, and so is a name that is quoted
//! or stands in an `O`. Any other single letter but n is one in a program that calls a function of polynomials.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::{Body, Resolver};
use crate::expr::algebra::{self, series::USUAL_TERMS};
use crate::expr::builtins::Builtin;
use crate::expr::syntax::{Head, Item, ItemId, SERIES_PRECISION, Syntax};
use crate::expr::tree::{Kind, NodeId, Variable};
use crate::expr::value::{Polynomial, Symbol};
use crate::expr::{Goal, Value};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Symbols {
    /// The names in the order of their first use. Each has the definition that this is in, if it is in one.
    uses: IndexMap<String, Option<ItemId>>,
    /// The variables after x and y.
    others: IndexSet<String>,
    marked: HashSet<String>,
    has_polynomials: bool,
}

impl Resolver {
    /// Notes the marks in `syntax`. A variable that is assigned somewhere starts as itself.
    pub(super) fn find_symbols(&mut self, syntax: &Syntax) -> Result<()> {
        for item in &syntax.items {
            let Head::Call(name) = &item.head else { continue };
            let is_of_polynomials = ["pol", "Pol", "ser", "Ser", "subst", "deriv", "intformal"]
                .iter()
                .any(|start| name.starts_with(start));
            self.symbols.has_polynomials |= is_of_polynomials || name == "O";
            let base = item
                .children
                .first()
                .filter(|_| name == "O")
                .map(|&power| syntax[power].children.first().copied().unwrap_or(power));
            self.symbols
                .marked
                .extend(name.strip_prefix('\'').or_else(|| syntax.name(base?)).map(str::to_owned));
        }
        self.note_uses(syntax);
        for global in 0..self.tree.globals.len() {
            let name = self.tree.globals[global].clone();
            let is_marked = matches!(&name[..], "x" | "y") || self.symbols.marked.contains(&name);
            let first = match name == SERIES_PRECISION {
                _ if self.defined.contains(&name)
                    || self.tree.initial.iter().any(|&(known, _)| known == global) =>
                {
                    None
                }
                true => Some((USUAL_TERMS as i64).into()),
                false => (is_marked && self.has_symbols()).then(|| self.symbol(&name)).transpose()?,
            };
            self.tree.initial.extend(first.map(|value| (global, value)));
        }
        Ok(())
    }

    /// A name that is assigned somewhere is used as a variable only where it is quoted.
    fn note_uses(&mut self, syntax: &Syntax) {
        if !self.symbols.has_polynomials && self.symbols.marked.is_empty() {
            return;
        }
        let is_assignment = |item: &&Item| matches!(item.head, Head::Assign(_));
        let assigned: HashSet<_> = syntax
            .items
            .iter()
            .filter(is_assignment)
            .filter_map(|item| syntax.name(item.children[0]))
            .collect();
        for statement in syntax.statements() {
            let mut items: Vec<&Item> = syntax.descendants(statement).collect();
            items.sort_by_key(|item| item.span.start);
            for item in items {
                let name = match &item.head {
                    Head::Call(name) => name.strip_prefix('\''),
                    Head::Name(name) => Some(&name[..]).filter(|name| !assigned.contains(name)),
                    _ => None,
                };
                let is_function = syntax
                    .descendants(statement)
                    .take(2)
                    .any(|item| matches!(item.head, Head::Definition(_) | Head::Lambda));
                name.into_iter().for_each(|name| {
                    _ = self.symbols.uses.entry(name.into()).or_insert(is_function.then_some(statement))
                });
            }
        }
    }

    fn has_symbols(&self) -> bool {
        self.goal != Goal::Study && (self.goal != Goal::Statement || self.symbols.has_polynomials)
    }

    /// Whether `name` is no free variable of a statement, but that of its generating functions.
    pub(super) fn is_symbol(&self, name: &str) -> bool {
        self.goal == Goal::Statement
            && self.has_symbols()
            && (name == "x" || self.symbols.marked.contains(name))
    }

    pub(super) fn symbol(&mut self, name: &str) -> Result<Value> {
        let own = ["x", "y"].iter().position(|&first| first == name);
        let Symbols { uses, others, .. } = &mut self.symbols;
        if own.is_none() && others.insert(name.into()) {
            let place = *uses.entry(name.into()).or_default();
            // PARI/GP orders variables as a run first meets them, which the text shows only within one function.
            let is_unclear = |other: &&String| {
                uses[*other] != place
                    && (uses[uses.get_index_of(*other).min(uses.get_index_of(name)).unwrap_or(0)]).is_some()
            };
            if let Some(other) = others.iter().find(is_unclear) {
                let cause =
                    format!("the order of the variables {other} and {name} depends on which is met first");
                return Err(Error::syntax(cause)
                    .with_hint(format!("start the program with a line such as '{other}; '{name};")));
            }
        }
        Polynomial::monomial(&Symbol {
            rank: own.unwrap_or_else(|| 2 + uses.get_index_of(name).unwrap_or(0)),
            name: name.into(),
        })
    }

    /// What a `name` stands for that has no value and is no built-in, unless it may be misspelled.
    pub(super) fn meaning(&mut self, name: &str) -> Result<Option<Value>> {
        let is_letter = self.symbols.has_polynomials && name.len() == 1 && name != "n";
        match name {
            "oo" => Ok(Some(Value::infinity(true))),
            "I" if self.goal != Goal::Study => algebra::generator(algebra::GAUSSIAN).map(Some),
            _ if !self.has_symbols() => Ok(None),
            _ => (matches!(name, "x" | "y") || is_letter || self.symbols.marked.contains(name))
                .then(|| self.symbol(name))
                .transpose(),
        }
    }

    /// Whether `name` is a variable of polynomials although a built-in has it, as `E` or `A` may be.
    pub(super) fn is_marked(&self, name: &str) -> bool {
        self.has_symbols() && self.symbols.marked.contains(name)
    }
}

impl Body<'_> {
    /// `builtin` of `operands`. If the program sets the precision of series, one that may make a series follows that.
    pub fn applied(&mut self, builtin: Builtin, mut operands: Vec<NodeId>, item: ItemId) -> Kind {
        let is_power = matches!(builtin, Builtin::Pow | Builtin::RealPow);
        let makes_series = is_power
            || algebra::functions::is_analytic(builtin)
            || builtin == Builtin::SerReverse
            || (builtin == Builtin::Ser && operands.len() < 3);
        if !makes_series || !self.resolver.assigned.contains(SERIES_PRECISION) {
            return Kind::Apply(builtin, operands);
        }
        let (mut steps, precision) = (Vec::new(), Variable::Global(self.resolver.global(SERIES_PRECISION)));
        operands
            .iter_mut()
            .filter(|_| is_power)
            .for_each(|operand| *operand = self.stored(*operand, &mut steps, item));
        let arguments = [operands[0], self.add(Kind::Variable(precision), item)]
            .into_iter()
            .chain(operands.get(1).copied().filter(|_| is_power));
        operands[0] = self.add(Kind::Apply(Builtin::Expanded, arguments.collect()), item);
        steps.push(self.add(Kind::Apply(builtin, operands), item));
        Kind::Sequence(steps)
    }
}
