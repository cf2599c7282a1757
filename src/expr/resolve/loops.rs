//! Resolves the loops over primes, composites, factored numbers, vectors, partitions, permutations and subsets.
//!
//! Each becomes a `while` whose condition takes a hidden state one step on, so that `next` and `break` work as in any loop.

use super::Body;
use crate::expr::Value;
use crate::expr::builtins::Builtin;
use crate::expr::syntax::{ItemId, Usage};
use crate::expr::tree::{Fold, Kind, NodeId, Variable};
use crate::{Error, Result};

impl<'r> Body<'r> {
    pub fn other_loop(&mut self, name: &str, arguments: &'r [ItemId], item: ItemId) -> Result<Kind> {
        let (syntax, malformed) =
            (self.syntax, || Error::syntax(format!("{name} needs the name of a variable")));
        let (variable, given, body) = match (name, arguments) {
            ("forperm" | "forsubset", &[source, variable, body]) => {
                (syntax.name(variable).ok_or_else(malformed)?, vec![source], body)
            }
            ("forvec" | "forpart", &[header, body, ref more @ ..]) | (_, &[header, ref more @ .., body]) => {
                let (variable, first) = syntax.binding(header).ok_or_else(malformed)?;
                (variable, [&[first], more].concat(), body)
            }
            _ => return Err(malformed()),
        };
        if matches!(name, "forstep" | "forvec" | "forcomposite")
            && Usage::of(syntax, [body]).assigned.contains(&variable)
        {
            return Err(Error::syntax(format!("the body of this {name} cannot change its variable"))
                .with_hint("write a while loop"));
        }
        let (mut steps, mut operands) = (Vec::new(), self.arguments(&given)?);
        if given.get(1).is_some_and(|&end| syntax.is_omitted(end)) && !matches!(name, "forvec" | "forpart") {
            operands[1] = self.constant(Value::infinity(true), item);
        }
        operands.iter_mut().for_each(|operand| *operand = self.stored(*operand, &mut steps, item));
        let first = if name == "forprime" {
            self.helper("before_first", vec![operands[0]], item).map(|first| self.add(first, item))?
        } else {
            self.number(0, item)
        };
        let state = self.store(first, &mut steps, item);
        let (current, zero) = (self.local(state, item), self.number(0, item));
        let inputs = [vec![current], operands.clone()].concat();
        let next = match name {
            "forprime" => {
                let sides = vec![current, self.number(1, item)];
                Kind::Apply(Builtin::NextPrime, vec![self.add(Kind::Apply(Builtin::Add, sides), item)])
            }
            "forvec" => Kind::Apply(Builtin::NextVector, inputs),
            "forpart" => Kind::Apply(Builtin::NextPartition, inputs),
            "forperm" => Kind::Apply(Builtin::NextPermutation, inputs),
            "forsubset" => Kind::Apply(Builtin::NextSubset, inputs),
            "forstep" => Kind::Apply(Builtin::NextStep, inputs),
            _ => self.helper(&format!("{name}_next"), inputs, item)?,
        };
        let goes_on = match name {
            "forprime" => Kind::Apply(Builtin::LessEqual, vec![current, operands[1]]),
            _ => Kind::Apply(
                Builtin::Not,
                vec![self.add(Kind::Apply(Builtin::Identical, vec![current, zero]), item)],
            ),
        };
        let next = self.add(next, item);
        let test = [Kind::assign(Variable::Local(state), next), goes_on].map(|kind| self.add(kind, item));
        let (condition, value) = (self.joined(test.into()), self.value_in(name, current, item));
        let (variable, body) =
            self.in_loop(Fold::Discard, |this| (this.declare(variable), this.expression(body)));
        let round = vec![self.add(Kind::assign(Variable::Local(variable), value), item), body?];
        let body = self.joined(round);
        steps.push(self.add(Kind::While { condition, body }, item));
        Ok(Kind::Sequence(steps))
    }

    /// The value of the loop's variable, from its `state`.
    fn value_in(&mut self, name: &str, state: NodeId, item: ItemId) -> NodeId {
        if name != "forstep" {
            return state;
        }
        let operands = vec![state, self.number(1, item)];
        self.add(Kind::Apply(Builtin::Index, operands), item)
    }
}
