//! Which names with no value are the variables of polynomials, and in which order they come.
//!
//! In PARI/GP every such name is one. Here a slip must stay an error. So x and y always are, and so is a name that is quoted
//! or stands in an `O`. Any other single letter but n is one in a program that calls a function of polynomials.

use std::collections::HashSet;

use indexmap::IndexSet;

use super::{Body, Resolver};
use crate::Result;
use crate::expr::algebra::{self, series::USUAL_TERMS};
use crate::expr::builtins::Builtin;
use crate::expr::syntax::{Head, ItemId, SERIES_PRECISION, Syntax};
use crate::expr::tree::{Kind, NodeId, Origin, Variable};
use crate::expr::value::{Polynomial, Symbol};
use crate::expr::{Goal, Value};

#[derive(Default)]
pub(super) struct Symbols {
    /// The variables after x and y, in the order of their first use.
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

    fn has_symbols(&self) -> bool {
        !matches!(self.goal, Goal::Statement | Goal::Study)
    }

    pub(super) fn symbol(&mut self, name: &str) -> Result<Value> {
        let own = ["x", "y"].iter().position(|&first| first == name);
        Polynomial::monomial(&Symbol {
            rank: own.unwrap_or_else(|| 2 + self.symbols.others.insert_full(name.into()).0),
            name: name.into(),
        })
    }

    /// What a `name` stands for that has no value and is no built-in, if it is no slip.
    pub(super) fn meaning(&mut self, name: &str) -> Result<Option<Value>> {
        let is_letter = self.symbols.has_polynomials && name.len() == 1 && name != "n";
        match name {
            "oo" => Ok(Some(Value::infinity(true))),
            _ if !self.has_symbols() => Ok(None),
            "I" => algebra::generator(algebra::GAUSSIAN).map(Some),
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
        if !makes_series
            || self.origin == Origin::Library
            || !self.resolver.assigned.contains(SERIES_PRECISION)
        {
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
