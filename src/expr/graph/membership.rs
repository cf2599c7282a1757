//! `mex` as a search for the least number that a vector lacks.

use super::{Id, Lowering, Op};
use crate::Result;
use crate::expr::Builtin;
use crate::expr::tree::{Connective, Fold, Kind, NodeId, Variable};

impl Lowering<'_> {
    pub(super) fn mex(&mut self, vector: NodeId) -> Result<Id> {
        let (number, zero) = (self.graph.variable(), self.graph.constant(0));
        let is_member = self.branch(|this| this.contains(vector, number))?;
        let is_missing = self.graph.apply(Builtin::Not, &[is_member]);
        Ok(self.graph.add(Op::Least, &[number, zero, is_missing]))
    }

    /// Whether `number` is an element of `vector`.
    fn contains(&mut self, vector: NodeId, number: Id) -> Result<Id> {
        use Builtin::{Add, Concat, Equal, Interval, LessEqual, Set, SetUnion, Vector, Whole};
        let tree = self.tree;
        let (local, ends, filter, body) = match tree[vector].kind {
            Kind::Apply(builtin @ (Vector | Concat | SetUnion | Set), ref parts)
                if builtin != Concat || parts.len() == 2 =>
            {
                return parts.iter().try_fold(self.graph.constant(0), |earlier, &part| {
                    let own = match builtin {
                        Vector => {
                            self.node(part).map(|element| self.graph.apply(Equal, &[element, number]))?
                        }
                        _ => self.contains(part, number)?,
                    };
                    Ok(self.graph.add(Op::Connective(Connective::Or), &[earlier, own]))
                });
            }
            Kind::Count { fold: Fold::Vector, variable, from, to: Some(to), step: None, body } => {
                (variable, [from, to], None, body)
            }
            Kind::Each { fold: Fold::Vector, variable, source, filter, body } => match tree[source].kind {
                Kind::Apply(Interval, ref ends) => (variable, [ends[0], ends[1]], filter, body),
                _ => return self.refuse("a loop over this vector"),
            },
            _ => return self.refuse("the mex of this vector"),
        };
        let (ends, offset) = (self.nodes(&ends)?, self.graph.variable());
        let from = self.graph.apply(Whole, &ends[..1]);
        let counter = self.graph.apply(Add, &[from, offset]);
        self.variables.insert(Variable::Local(local), counter);
        let mut conditions = vec![self.graph.apply(LessEqual, &[counter, ends[1]])];
        conditions.extend(filter.map(|filter| self.repeated(filter, &[])).transpose()?);
        conditions.push(self.repeated(body, &[]).map(|element| self.graph.apply(Equal, &[element, number]))?);
        let all = conditions[1..]
            .iter()
            .fold(conditions[0], |all, &next| self.graph.add(Op::Connective(Connective::And), &[all, next]));
        Ok(self.graph.add(Op::Quantifier { universal: false }, &[offset, all]))
    }
}
