//! Truth without automata: by evaluation, and by trying the values of quantified variables one by one.
//!
//! This checks counterexamples, searches for them, and decides bounded quantifiers that fit no automaton.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use crate::expr::effects::Effects;
use crate::expr::eval::Evaluator;
use crate::expr::tree::{Connective, FunctionId, Kind, NodeId, Tree, Variable};
use crate::expr::{Builtin, Closure, Scope, Value};
use crate::{Error, Int, Result, context};

/// How many values of a variable with no bound are tried.
const UNBOUNDED_TRIES: u64 = 1 << 12;

/// What each of those tries takes from the budget. They cannot settle a quantifier that has no witness, so they get less of it.
const UNBOUNDED_COST: u64 = 16;

/// The deepest nesting of calls that have quantifiers.
const MAX_DEPTH: usize = 64;

thread_local! {
    /// It measures this thread's stack, and a recursion passes through a new evaluator at each level, so it is no argument.
    static NESTING: Cell<usize> = const { Cell::new(0) };
}

/// One level of the native stack that a call through a quantifier takes, for as long as it lives.
pub(super) struct Nesting(usize);

impl Nesting {
    pub fn depth() -> usize {
        NESTING.get()
    }

    /// The level after `depth`, which may be that of the thread that waits for this one.
    pub fn below(depth: usize) -> Result<Self> {
        if depth == MAX_DEPTH {
            return Err(Error::limit(format!(
                "calls through quantifiers are nested more than {MAX_DEPTH} deep"
            )));
        }
        Ok(Self(NESTING.replace(depth + 1)))
    }
}

impl Drop for Nesting {
    fn drop(&mut self) {
        NESTING.set(self.0);
    }
}

/// Evaluates formulas. An answer is `None` if the values that were tried do not settle it.
pub(super) struct Plain<'a> {
    tree: &'a Tree,
    effects: &'a Effects<'a>,
    /// The compiled nodes. `None` for a node that has a quantifier.
    leaves: FxHashMap<NodeId, Option<Evaluator<'a>>>,
    /// The bound of each quantified variable, by the quantifier's body.
    bounds: FxHashMap<(NodeId, usize), Option<NodeId>>,
    /// How many more evaluations are allowed.
    pub budget: u64,
    /// Whether a quantifier inside a term may be left to the evaluator, which uses automata.
    pub allows_automata: bool,
}

/// A function with the values of its local variables.
pub(super) struct Frame {
    function: FunctionId,
    pub locals: Vec<Value>,
}

impl Frame {
    pub fn new(tree: &Tree, function: FunctionId, mut locals: Vec<Value>) -> Self {
        locals.resize(tree[function].locals.len(), 0.into());
        Self { function, locals }
    }
}

impl<'a> Plain<'a> {
    pub fn new(tree: &'a Tree, effects: &'a Effects<'a>, budget: u64) -> Self {
        Self {
            tree,
            effects,
            leaves: FxHashMap::default(),
            bounds: FxHashMap::default(),
            budget,
            allows_automata: false,
        }
    }

    /// The compiled form of a node that has no quantifier.
    fn leaf(&mut self, function: FunctionId, node: NodeId) -> Result<Option<&mut Evaluator<'a>>> {
        if !self.leaves.contains_key(&node) {
            let summary = self.effects.summary(node);
            let scope = Scope { tree: self.tree, globals: self.effects.globals(), function, locals: &[] };
            let written = || summary.written().filter_map(Variable::local).collect();
            let leaf =
                (self.allows_automata || !summary.quantifies).then(|| Evaluator::new(scope, node, written()));
            self.leaves.insert(node, leaf.transpose()?);
        }
        Ok(self.leaves.get_mut(&node).and_then(Option::as_mut))
    }

    /// The value of a node that has no quantifier.
    pub fn value(&mut self, frame: &mut Frame, node: NodeId) -> Result<Option<Value>> {
        let Some(budget) = self.budget.checked_sub(1) else { return Ok(None) };
        self.budget = budget;
        self.leaf(frame.function, node)?.map(|leaf| leaf.run(&mut frame.locals)).transpose()
    }

    /// Whether the evaluation can go on past `node` even if that is not settled.
    fn is_quiet(&self, node: NodeId) -> bool {
        self.effects.summary(node).is_quiet()
    }

    /// The truth of a node after which its function has nothing more to do.
    pub fn truth(&mut self, frame: &mut Frame, node: NodeId) -> Result<Option<bool>> {
        if self.leaf(frame.function, node)?.is_some() {
            return self.value(frame, node)?.map(|value| value.is_true()).transpose();
        }
        let tree = self.tree;
        if tree[node]
            .kind
            .children()
            .iter()
            .rev()
            .skip(1 + usize::from(matches!(tree[node].kind, Kind::If { .. })))
            .any(|&child| self.effects.summary(child).jumps())
        {
            return Ok(None);
        }
        Ok(match &tree[node].kind {
            &Kind::Connective(connective, left, right) => {
                match (self.truth(frame, left)?, connective.settled()) {
                    (Some(left), (settling, outcome)) if left == settling => Some(outcome),
                    (Some(_), _) => self.truth(frame, right)?,
                    (None, (_, outcome)) if self.is_quiet(node) => {
                        self.truth(frame, right)?.filter(|&right| right == outcome)
                    }
                    (None, _) => None,
                }
            }
            &Kind::If { condition, then, otherwise } => match self.truth(frame, condition)? {
                Some(condition) => self.truth(frame, if condition { then } else { otherwise })?,
                None => None,
            },
            Kind::Sequence(statements) => {
                let Some((&last, others)) = statements.split_last() else { return Ok(Some(false)) };
                for &statement in others {
                    if self.value(frame, statement)?.is_none() {
                        return Ok(None);
                    }
                }
                self.truth(frame, last)?
            }
            &Kind::Return(value) => self.truth(frame, value)?,
            _ if self.effects.summary(node).jumps() => None,
            Kind::Apply(Builtin::Not, operand) => self.truth(frame, operand[0])?.map(|value| !value),
            Kind::Apply(Builtin::Equivalent, sides) => match self.truth(frame, sides[0])? {
                Some(left) => self.truth(frame, sides[1])?.map(|right| left == right),
                None => None,
            },
            Kind::Call(function, arguments) => self.call(frame, &(*function).into(), arguments)?,
            Kind::Invoke(callee, arguments) => match self.effects.callee(*callee) {
                Some(closure) => self.call(frame, closure, arguments)?,
                None => None,
            },
            Kind::Quantifier { .. } => self.quantifier(frame, node)?,
            _ => None,
        })
    }

    fn call(&mut self, frame: &mut Frame, closure: &Closure, arguments: &[NodeId]) -> Result<Option<bool>> {
        let values = arguments.iter().map(|&argument| self.value(frame, argument));
        let Some(values) = values.collect::<Result<Option<Vec<_>>>>()? else { return Ok(None) };
        let (function, _nesting) = (&self.tree[closure.function], Nesting::below(Nesting::depth())?);
        let mut inputs = function
            .complete(values.into_iter().map(|value| (!value.is_omitted()).then_some(value)), |value| {
                value
            })?;
        inputs.extend_from_slice(closure.captures());
        self.truth(&mut Frame::new(self.tree, closure.function, inputs), function.body)
    }

    pub fn quantifier(&mut self, frame: &mut Frame, node: NodeId) -> Result<Option<bool>> {
        match self.tree[node].kind {
            Kind::Quantifier { universal, ref variables, body } if !self.effects.summary(body).jumps() => {
                Ok(self.has_witness(frame, variables, body, !universal)?.map(|found| found != universal))
            }
            _ => Ok(None),
        }
    }

    /// Whether some values of `variables` give `body` the truth value `wanted`.
    fn has_witness(
        &mut self,
        frame: &mut Frame,
        variables: &[usize],
        body: NodeId,
        wanted: bool,
    ) -> Result<Option<bool>> {
        let Some((&variable, inner)) = variables.split_first() else {
            return Ok(self.truth(frame, body)?.map(|value| value == wanted));
        };
        let (tree, effects) = (self.tree, self.effects);
        let limit = *self
            .bounds
            .entry((body, variable))
            .or_insert_with(|| upper_bound(tree, effects, variables, body, wanted));
        let end = match limit {
            Some(limit) => self.value(frame, limit)?.map(|limit| limit.to_real()?.floor()).transpose()?,
            None => None,
        };
        let mut is_settled = end.is_some();
        let cost = if is_settled { 1 } else { UNBOUNDED_COST };
        let tries = end.map_or(UNBOUNDED_TRIES, |end| (end + 1).max(Int::ZERO).to_u64().unwrap_or(u64::MAX));
        for value in 0..tries {
            context::check()?;
            if self.budget == 0 {
                return Ok(None);
            }
            self.budget = self.budget.saturating_sub(cost);
            frame.locals[variable] = Int::from(value).into();
            match self.has_witness(frame, inner, body, wanted)? {
                Some(true) => return Ok(Some(true)),
                Some(false) => {}
                None if self.is_quiet(body) => is_settled = false,
                None => return Ok(None),
            }
        }
        Ok(is_settled.then_some(false))
    }
}

/// A bound on each variable of the quantifier, if [`Plain`] sees one for each.
pub(in crate::expr) fn upper_bounds(tree: &Tree, effects: &Effects, node: NodeId) -> Option<Vec<NodeId>> {
    let Kind::Quantifier { universal, ref variables, body } = tree[node].kind else { return None };
    (0..variables.len())
        .map(|first| upper_bound(tree, effects, &variables[first..], body, !universal))
        .collect()
}

/// As [`bound`], if that is the same in every round.
fn upper_bound(
    tree: &Tree,
    effects: &Effects,
    variables: &[usize],
    body: NodeId,
    wanted: bool,
) -> Option<NodeId> {
    let (limit, changes) = (bound(tree, effects, variables, body, wanted)?, effects.summary(body));
    let (reads, is_own) = (effects.summary(limit), |variable: Variable| {
        variable.local().is_some_and(|local| variables.contains(&local))
    });
    (reads.is_quiet()
        && !changes.written().any(|variable| is_own(variable) || reads.reads.contains(&variable)))
    .then_some(limit)
}

/// A term in none of `variables` that the first of them cannot exceed if `node` is to have the truth value `wanted`.
fn bound(tree: &Tree, effects: &Effects, variables: &[usize], node: NodeId, wanted: bool) -> Option<NodeId> {
    let within = |node, wanted| bound(tree, effects, variables, node, wanted);
    // Past a bound on the right, the left side would still run.
    let after = |left, right, wanted| within(right, wanted).filter(|_| effects.summary(left).is_quiet());
    match (&tree[node].kind, wanted) {
        (&Kind::Connective(Connective::And, left, right), true)
        | (&Kind::Connective(Connective::Or, left, right), false) => {
            within(left, wanted).or_else(|| after(left, right, wanted))
        }
        (&Kind::Connective(Connective::Implies, left, right), false) => {
            within(left, true).or_else(|| after(left, right, false))
        }
        (Kind::Apply(Builtin::Not, operand), _) => within(operand[0], !wanted),
        (Kind::Apply(comparison, sides), _) => {
            let (small, large) = match (comparison, wanted) {
                (Builtin::Less | Builtin::LessEqual, true)
                | (Builtin::Greater | Builtin::GreaterEqual, false) => (0, 1),
                (Builtin::Less | Builtin::LessEqual, false)
                | (Builtin::Greater | Builtin::GreaterEqual, true) => (1, 0),
                _ => return None,
            };
            let is_one_of = |node: NodeId, locals: &[usize]| matches!(tree[node].kind, Kind::Variable(Variable::Local(local)) if locals.contains(&local));
            let is_fixed = !tree.descendants(sides[large]).any(|node| is_one_of(node, variables));
            (is_one_of(sides[small], &variables[..1]) && is_fixed).then_some(sides[large])
        }
        _ => None,
    }
}
