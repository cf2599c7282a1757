//! Lowers branches, returns and loops. A variable that a branch assigns is a selection after it.

use std::mem;

use super::lower::{Lowering, Mode, Variables};
use super::{Id, Op};
use crate::Result;
use crate::expr::tree::{Connective, Fold, Kind, NodeId, Variable};
use crate::expr::{Builtin, Value};

/// A loop of at most this many rounds is written out.
const MOST_ROUNDS: i64 = 64;

impl Lowering<'_> {
    /// The value of code that does not always run, which needs all that the code has computed.
    pub(super) fn branch(&mut self, read: impl FnOnce(&mut Self) -> Result<Id>) -> Result<Id> {
        let outer = mem::take(&mut self.evaluated);
        let value = read(self);
        let (value, mut needed) = (value?, mem::replace(&mut self.evaluated, outer));
        needed.retain(|&id| id != value && !matches!(self.graph[id].op, Op::Constant(_) | Op::Variable));
        needed.sort_unstable();
        needed.dedup();
        needed.push(value);
        Ok(if needed.len() == 1 { value } else { self.graph.add(Op::After, &needed) })
    }

    /// The value of a function that has `statements` left to run. What follows a return is read once for each way
    /// that leads to it.
    pub(super) fn body(&mut self, statements: &[NodeId]) -> Result<Id> {
        let (tree, mut value) = (self.tree, self.graph.constant(0));
        for (position, &statement) in statements.iter().enumerate() {
            let rest = &statements[position + 1..];
            self.evaluated.push(value);
            value = match tree[statement].kind {
                _ if !self.effects.summary(statement).returns => self.node(statement)?,
                Kind::Return(result) => return self.body(&[result]),
                Kind::Sequence(ref inner) => return self.body(&[inner, rest].concat()),
                Kind::If { condition, then, otherwise } => {
                    return self.choice(statement, condition, |this, truth| {
                        this.body(&[&[if truth { then } else { otherwise }], rest].concat())
                    });
                }
                Kind::Connective(connective, left, right) if !rest.is_empty() => {
                    let taken = |truth| {
                        if truth == connective.settled().0 {
                            rest.to_vec()
                        } else {
                            [&[right], rest].concat()
                        }
                    };
                    return self.choice(statement, left, |this, truth| this.body(&taken(truth)));
                }
                _ => self.node(statement)?,
            };
        }
        Ok(value)
    }

    /// The value of `node`, which runs `arm` with the truth of its `condition`.
    pub(super) fn choice(
        &mut self,
        node: NodeId,
        condition: NodeId,
        arm: impl Fn(&mut Self, bool) -> Result<Id>,
    ) -> Result<Id> {
        let condition = self.node(condition)?;
        if let Some(truth) = self.graph.truth(condition) {
            return arm(self, truth);
        }
        let before = self.variables.clone();
        let then = self.branch(|this| arm(this, true))?;
        let after_then = mem::replace(&mut self.variables, before);
        let otherwise = self.branch(|this| arm(this, false))?;
        self.join(condition, true, &after_then);
        let value = self.graph.select(condition, then, otherwise);
        Ok(self.written(node, value, &[condition, then, otherwise]))
    }

    /// Gives each variable its value in `others` where `condition` has this `truth`.
    fn join(&mut self, condition: Id, truth: bool, others: &Variables) {
        let mut both: Vec<_> = self
            .variables
            .drain()
            .filter_map(|(variable, own)| Some((variable, own, *others.get(&variable)?)))
            .collect();
        both.sort_unstable();
        for (variable, own, other) in both {
            let (then, otherwise) = if truth { (other, own) } else { (own, other) };
            self.variables.insert(
                variable,
                if own == other { own } else { self.graph.select(condition, then, otherwise) },
            );
        }
    }

    pub(super) fn connective(
        &mut self,
        node: NodeId,
        connective: Connective,
        left: NodeId,
        right: NodeId,
    ) -> Result<Id> {
        let (left, (settling, outcome)) = (self.branch(|this| this.node(left))?, connective.settled());
        if self.graph.truth(left) == Some(settling) {
            return Ok(self.graph.constant(outcome));
        }
        let before = self.variables.clone();
        let right = self.branch(|this| this.node(right))?;
        if self.graph.truth(left).is_none() {
            self.join(left, settling, &before);
        }
        let value = match self.graph.truth(left).and(self.graph.truth(right)) {
            Some(truth) => self.graph.constant(truth),
            None => self.graph.add(Op::Connective(connective), &[left, right]),
        };
        Ok(self.written(node, value, &[left, right]))
    }

    /// The `body` of a loop over `locals`, for any one round.
    pub(super) fn repeated(&mut self, body: NodeId, locals: &[usize]) -> Result<Id> {
        let summary = self.effects.summary(body);
        if self.mode == Mode::AsWritten {
            return self.refuse("a loop");
        }
        if summary.jumps()
            || summary.written().any(|variable| variable.local().is_none_or(|local| !locals.contains(&local)))
        {
            return self.refuse("a loop whose body changes something outside it");
        }
        self.branch(|this| this.node(body))
    }

    /// A loop in which `local` rises by 1 from `from`, up to `to` or for ever.
    pub(super) fn count(
        &mut self,
        fold: Fold,
        local: usize,
        from: NodeId,
        to: Option<NodeId>,
        body: NodeId,
    ) -> Result<Id> {
        let ends = self.nodes(&[Some(from), to].into_iter().flatten().collect::<Vec<_>>())?;
        let from = self.graph.apply(Builtin::Whole, &ends[..1]);
        let to = ends.get(1).map(|&to| self.graph.apply(Builtin::Floor, &[to]));
        let rounds =
            to.and_then(|to| (self.graph.linear(to) - self.graph.linear(from) + 1).as_constant()?.to_i64());
        let keeps_count = !self.effects.summary(body).replaces(Variable::Local(local));
        let rounds =
            rounds.filter(|&rounds| rounds <= MOST_ROUNDS && keeps_count && self.mode != Mode::AsWritten);
        // A counter that starts as a float stays one.
        let is_float = self.graph[ends[0]].class.is_float();
        let operands = match (fold, rounds, to) {
            _ if !is_float && self.graph.may_be_float(ends[0]) => {
                return self.refuse("a loop that may start at a float");
            }
            (Fold::Sum | Fold::Product | Fold::Discard, Some(rounds), _) => {
                self.evaluated.extend(to.into_iter().chain([from]));
                return (0..rounds).try_fold(self.graph.constant(fold == Fold::Product), |total, round| {
                    let round = self.graph.constant(Value::number(round.into(), is_float));
                    self.variables
                        .insert(Variable::Local(local), self.graph.apply(Builtin::Add, &[from, round]));
                    let value = self.node(body)?;
                    self.evaluated.extend((fold == Fold::Discard).then_some(value));
                    let operator = if fold == Fold::Sum { Builtin::Add } else { Builtin::Mul };
                    Ok(if fold == Fold::Discard {
                        total
                    } else {
                        self.graph.apply(operator, &[total, value])
                    })
                });
            }
            (Fold::Sum, None, _) => {
                vec![from, to.unwrap_or_else(|| self.graph.constant(Value::infinity(true)))]
            }

            (Fold::Least, _, None) => vec![from],
            (Fold::Product | Fold::Least | Fold::Discard | Fold::Vector | Fold::Like, ..) => {
                return self.refuse(if self.mode == Mode::AsWritten { "a loop" } else { "this loop" });
            }
        };
        let value = self.over(
            if fold == Fold::Sum { Op::Sum } else { Op::Least },
            (local, is_float),
            &operands,
            body,
        )?;
        Ok(self.graph.with_kind(value, is_float && fold == Fold::Least))
    }

    /// A sum or a search in which `local` runs between these `ends`, as a float if it `is_float`.
    pub fn over(
        &mut self,
        op: Op,
        (local, is_float): (usize, bool),
        ends: &[Id],
        body: NodeId,
    ) -> Result<Id> {
        let variable = self.graph.variable();
        self.variables.insert(Variable::Local(local), self.graph.with_kind(variable, is_float));
        let body = self.repeated(body, &[local])?;
        Ok(self.graph.add(op, &[&[variable], ends, &[body]].concat()))
    }
}
