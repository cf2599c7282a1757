//! The members of a set, or of a larger one that fits an automaton.

use super::translate::{Methods, Translator};
use super::{TRIAL_MEMORY, effects_without_recursion, optional};
use crate::context::with_memory;
use crate::expr::Scope;
use crate::expr::tree::{Connective, Kind, NodeId, Tree, Variable};
use crate::logic::{Builder, Compiler, Formula, Linear, Members};
use crate::{Error, Int, Result};

/// The numbers for which a function of one argument is true, in increasing order.
#[derive(Clone, Debug)]
pub(crate) struct Set {
    members: Members,
    /// What is added to each member of `members`, which are natural numbers.
    offset: Int,
}

/// Conditions that must all hold for `node` to be true.
fn conjuncts(tree: &Tree, node: NodeId) -> Vec<NodeId> {
    match tree[node].kind {
        Kind::Connective(Connective::And, left, right) => {
            [conjuncts(tree, left), conjuncts(tree, right)].concat()
        }
        Kind::Return(value) => conjuncts(tree, value),
        Kind::Sequence(ref statements) if statements.len() == 1 => conjuncts(tree, statements[0]),
        _ => vec![node],
    }
}

impl Set {
    /// The set of the function of `scope`, from `least` on. `None` if it fits no automaton.
    ///
    /// With `guesses`, an automaton is looked for to follow a recursion.
    pub fn new(scope: Scope, least: &Int, guesses: bool) -> Result<Option<Self>> {
        Self::of_all(
            scope,
            least,
            &[scope.tree[scope.function].body],
            if guesses { Methods::Guesses } else { Methods::Counts },
        )
    }

    /// The numbers that meet those of the function's conditions that fit, if any does.
    pub fn around(scope: Scope, least: &Int) -> Result<Option<Self>> {
        let (tree, body) = (scope.tree, scope.tree[scope.function].body);
        if let Kind::Invoke(callee, ref arguments) = tree[body].kind
            && let [argument] = arguments[..]
            && matches!(tree[argument].kind, Kind::Variable(Variable::Local(0)))
            && let Some(function) = tree.with_stack(|| {
                Ok(effects_without_recursion(scope, body)
                    .ok()
                    .and_then(|effects| Some(effects.callee(callee)?.function)))
            })?
            && tree[function].inputs() == 1
        {
            return Self::around(Scope { function, ..scope }, least);
        }
        let is_quiet = |node| {
            effects_without_recursion(scope, body).is_ok_and(|effects| effects.summary(node).is_quiet())
        };
        let (mut fitting, mut set) = (Vec::new(), None);
        for condition in scope.tree.with_stack(|| {
            Ok(conjuncts(scope.tree, body).into_iter().take_while(|&node| is_quiet(node)).collect::<Vec<_>>())
        })? {
            fitting.push(condition);
            match Self::of_all(scope, least, &fitting, Methods::Counts)? {
                Some(smaller) => set = Some(smaller),
                None => drop(fitting.pop()),
            }
        }
        Ok(set)
    }

    fn of_all(scope: Scope, least: &Int, conditions: &[NodeId], methods: Methods) -> Result<Option<Self>> {
        let build = || {
            let effects = effects_without_recursion(scope, scope.tree[scope.function].body)?;
            let (mut translator, (k, tests)) =
                Translator::new(scope, &effects, (Builder::new(), methods), |lowering| {
                    Ok((
                        lowering.bind(0),
                        conditions.iter().map(|&node| lowering.result(node)).collect::<Result<Vec<_>>>()?,
                    ))
                })?;
            let (variable, offset) = (translator.builder.variable(), least.min(&Int::ZERO).clone());
            let value = Linear::variable(variable) + offset.clone();
            translator.set(k, value.clone());
            let member = translator.run(|this| {
                tests.iter().try_fold(
                    this.builder.at_most(&least.clone().into(), &value)?,
                    |earlier, &test| {
                        let (first, holds) = (this.faults.len(), this.formula(test)?);
                        this.restrict_faults(first, earlier);
                        Ok(this.builder.and([earlier, holds]))
                    },
                )
            })?;
            let Translator { mut builder, faults, .. } = translator;
            let mut compiler = Compiler::new(&mut builder);
            for fault in faults {
                if fault.condition != Formula::FALSE && !compiler.is_never(&builder, fault.condition)? {
                    return Err(Error::clone(&fault.error));
                }
            }
            Ok(Self { members: Members::new(compiler.relation(&builder, member, &[variable])?), offset })
        };
        optional(scope.tree.with_stack(|| with_memory(TRIAL_MEMORY, build)))
    }

    /// Up to `count` members, of which the first has `rank` members below it. They are fewer if the set ends.
    pub fn members(&mut self, rank: &Int, count: usize) -> Result<Vec<Int>> {
        let mut members = self.members.list(rank, count)?;
        if !self.offset.is_zero() {
            members.iter_mut().for_each(|member| *member += &self.offset);
        }
        Ok(members)
    }
}
