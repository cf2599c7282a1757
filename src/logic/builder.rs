//! Formulas, their variables, and the simplifications that are made as they are built.

use std::collections::BTreeSet;
use std::ops::Not;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::constraint::Constraint;
use super::pattern::Pattern;
use super::terms::Operation;
use super::{Linear, Statistic, Var};
use crate::numeration::DigitSystem;
use crate::{Error, Int, Result};

/// A formula of a [`Builder`]. Formulas that were built alike are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Formula {
    pub(super) node: usize,
    pub(super) negated: bool,
}

impl Formula {
    pub const TRUE: Self = Self { node: 0, negated: false };
    pub const FALSE: Self = Self { node: 0, negated: true };

    pub fn as_constant(self) -> Option<bool> {
        (self.node == 0).then_some(!self.negated)
    }
}

impl From<bool> for Formula {
    fn from(value: bool) -> Self {
        if value { Self::TRUE } else { Self::FALSE }
    }
}

impl Not for Formula {
    type Output = Self;

    fn not(self) -> Self {
        Self { negated: !self.negated, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    /// The variables are in increasing order.
    Constraint(Constraint, Vec<Var>),
    Pattern(Pattern, Vec<Var>),
    And(Vec<Formula>),
    Iff(Formula, Formula),
    Exists(Vec<Var>, Formula),
}

/// What determines the value of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Definition {
    /// Nothing: it is the user's, or its definition is being built.
    Free,
    /// It is auxiliary. The formula holds for at most one value, whatever its other variables are.
    Formula(Formula),
    /// It stands for a statistic of another variable, and is replaced before it gets into a formula.
    Statistic(Statistic, Var),
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub definition: Definition,
    /// A bound on its value, if one is known.
    pub most: Option<Int>,
}

/// Makes and holds formulas.
#[derive(Clone, Debug)]
pub(crate) struct Builder {
    numeration: Option<DigitSystem>,
    pub(super) variables: Vec<Variable>,
    pub(super) nodes: IndexSet<Node, FxBuildHasher>,
    /// The free variables of each node, in increasing order.
    free: Vec<Vec<Var>>,
    pub(super) operations: FxHashMap<Operation, Linear>,
    /// The forms that were given a variable, because a function was applied to them.
    pub(super) arguments: Vec<Linear>,
    /// Free variables that stand for large constants, if those are to be kept out of the automata.
    pub(super) parameters: Option<Vec<(Var, Int)>>,
}

impl Builder {
    pub fn new() -> Self {
        Self {
            numeration: None,
            variables: Vec::new(),
            nodes: [Node::And(Vec::new())].into_iter().collect(),
            free: vec![Vec::new()],
            operations: FxHashMap::default(),
            arguments: Vec::new(),
            parameters: None,
        }
    }

    pub fn in_numeration(numeration: &DigitSystem) -> Self {
        Self { numeration: Some(numeration.clone()), ..Self::new() }
    }

    /// A builder that leaves large constants as free variables, whose values are [`Self::parameters`].
    pub fn with_parameters() -> Self {
        Self { parameters: Some(Vec::new()), ..Self::new() }
    }

    pub fn parameters(&self) -> &[(Var, Int)] {
        self.parameters.as_deref().unwrap_or_default()
    }

    /// The number of variables and formulas so far.
    pub fn size(&self) -> usize {
        self.variables.len() + self.nodes.len()
    }

    /// Settles the numeration.
    ///
    /// # Errors
    /// If another is in use: addition with two unrelated numerations is undecidable.
    pub fn require(&mut self, system: &DigitSystem) -> Result<()> {
        match self.numeration.get_or_insert_with(|| system.clone()) {
            own if own == system => Ok(()),
            own => Err(Error::domain(format!(
                "this term needs the numeration \"{system}\", but \"{own}\" is in use"
            ))
            .with_hint("an automaton reads one numeration: keep to one quadratic field or one base")),
        }
    }

    /// The numeration that the formulas need so far.
    pub fn required(&self) -> Option<DigitSystem> {
        self.numeration.clone()
    }

    /// That numeration, or base 2 if any will do. No other can be required afterwards.
    pub fn numeration(&mut self) -> DigitSystem {
        self.numeration.get_or_insert_with(|| DigitSystem::of_base(2)).clone()
    }

    /// ⌊γ·`factor`⌋. Only a field gives forms that ask for it.
    pub(super) fn floor_constant(&self, factor: &Int) -> Int {
        self.numeration.as_ref().map_or(Int::ZERO, |numeration| numeration.floor_multiple(factor))
    }

    /// A new free variable.
    pub fn variable(&mut self) -> Var {
        self.variables.push(Variable { definition: Definition::Free, most: None });
        Var::try_from(self.variables.len() - 1).expect("the size of a formula is limited")
    }

    pub(super) fn definition(&self, variable: Var) -> Definition {
        self.variables[variable as usize].definition
    }

    pub fn free_variables(&self, formula: Formula) -> &[Var] {
        &self.free[formula.node]
    }

    pub(super) fn node(&mut self, node: Node) -> Formula {
        let of = |formula: &Formula| self.free[formula.node].iter().copied();
        let free: BTreeSet<Var> = match &node {
            Node::Constraint(_, variables) | Node::Pattern(_, variables) => {
                variables.iter().copied().collect()
            }
            Node::And(parts) => parts.iter().flat_map(of).collect(),
            Node::Iff(left, right) => of(left).chain(of(right)).collect(),
            Node::Exists(bound, body) => of(body).filter(|variable| !bound.contains(variable)).collect(),
        };
        let (node, is_new) = self.nodes.insert_full(node);
        self.free.extend(is_new.then(|| free.into_iter().collect()));
        Formula { node, negated: false }
    }

    /// The formulas whose conjunction is `formula`.
    pub(super) fn conjuncts(&self, formula: Formula) -> Vec<Formula> {
        match &self.nodes[formula.node] {
            Node::And(parts) if !formula.negated => parts.clone(),
            _ => vec![formula],
        }
    }

    pub fn and(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let parts: BTreeSet<Formula> = parts.into_iter().flat_map(|part| self.conjuncts(part)).collect();
        if parts.iter().any(|&part| part == Formula::FALSE || parts.contains(&!part)) {
            return Formula::FALSE;
        }
        match Vec::from_iter(parts) {
            parts if parts.len() == 1 => parts[0],
            parts => self.node(Node::And(parts)),
        }
    }

    pub fn or(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        !self.and(parts.into_iter().map(Not::not))
    }

    pub fn iff(&mut self, left: Formula, right: Formula) -> Formula {
        match (left.as_constant(), right.as_constant()) {
            (Some(value), _) => Formula { negated: right.negated == value, ..right },
            (_, Some(_)) => self.iff(right, left),
            _ if left.node == right.node => (left == right).into(),
            _ => self.node(Node::Iff(left, right)),
        }
    }

    /// `then` where `condition` holds, and `otherwise` elsewhere.
    pub fn if_else(&mut self, condition: Formula, then: Formula, otherwise: Formula) -> Formula {
        let cases = [self.and([condition, then]), self.and([!condition, otherwise])];
        self.or(cases)
    }

    pub fn exists(&mut self, variables: &[Var], body: Formula) -> Formula {
        let bound: Vec<Var> =
            variables.iter().copied().filter(|bound| self.free[body.node].contains(bound)).collect();
        if bound.is_empty() {
            return body;
        }
        match self.conjuncts(!body) {
            single if single.len() == 1 => self.node(Node::Exists(bound, body)),
            negated_cases => {
                let cases: Vec<_> =
                    negated_cases.into_iter().map(|case| self.exists(&bound, !case)).collect();
                self.or(cases)
            }
        }
    }

    /// Quantifies the auxiliary variables of `formula` with their definitions.
    ///
    /// A variable goes only after all that are defined from it, so each step substitutes a function into a relation.
    /// Among those that may go, it takes the one that leaves the fewest tracks.
    pub(super) fn close(&mut self, mut formula: Formula) -> Formula {
        loop {
            let free = self.free_variables(formula);
            let (mut inputs, mut waiting) = (BTreeSet::new(), free.to_vec());
            while let Some(variable) = waiting.pop() {
                if let Definition::Formula(definition) = self.definition(variable) {
                    let others = self.free_variables(definition).iter().filter(|&&other| other != variable);
                    waiting.extend(others.filter(|&&other| inputs.insert(other)));
                }
            }
            let ready = free.iter().rev().filter_map(|&variable| match self.definition(variable) {
                Definition::Formula(definition) if !inputs.contains(&variable) => {
                    Some((variable, definition))
                }
                Definition::Formula(_) | Definition::Free | Definition::Statistic(..) => None,
            });
            let added =
                |definition| self.free_variables(definition).iter().filter(|new| !free.contains(new)).count();
            let Some((variable, definition)) = ready.min_by_key(|&(_, definition)| added(definition)) else {
                return formula;
            };
            let both = self.and([formula, definition]);
            formula = self.exists(&[variable], both);
        }
    }

    /// A lower bound of `form`, if one is easily seen.
    pub fn least(&self, form: &Linear) -> Option<Int> {
        let mut total = form.constant.clone();
        for variable in form.variables() {
            let [a, b] = form.coefficients(variable);
            // a·x + b·⌊γx⌋ is (a + bγ)·x − b·{γx}, and ⌊γx⌋ is at least ⌊γ⌋·x.
            if (&a + if b.is_zero() { Int::ZERO } else { self.floor_constant(&b) }).is_negative() {
                let most = self.variables[variable as usize].most.as_ref()?;
                total += a.min(Int::ZERO) * most + b.min(Int::ZERO) * self.floor_constant(most);
            } else if b > 0 && (a + &b * self.floor_constant(&Int::from(1))).is_negative() {
                total -= b - 1;
            }
        }
        Some(total)
    }

    /// An upper bound of `form`, if one is easily seen.
    pub fn most(&self, form: &Linear) -> Option<Int> {
        self.least(&-form).map(|least| -least)
    }

    pub fn is_natural(&self, form: &Linear) -> bool {
        self.least(form).is_some_and(|least| !least.is_negative())
    }

    /// How many arguments of functions there have been, for [`Self::common_offset`].
    pub fn argument_count(&self) -> usize {
        self.arguments.len()
    }

    /// The variables other than `bound` that are added to `variable` in every argument that has it, from `first` on.
    ///
    /// A quantifier over t in f(i + t) = f(i + p + t) is better taken over i + t. The subset construction then has
    /// one sum less to guess, which often saves most of its states. So is one in f(i + t) = f(j + t), where no
    /// variable is in every argument.
    pub fn common_offset(&self, first: usize, variable: Var, bound: &[Var]) -> Linear {
        let is_added = |form: &Linear, other| form.coefficients(other) == form.coefficients(variable);
        let uses: Vec<_> =
            self.arguments[first..].iter().filter(|form| form.variables().contains(&variable)).collect();
        let candidates = uses.first().map(|form| form.variables()).unwrap_or_default().into_iter();
        let is_outer = |&other: &Var| {
            other < variable && !bound.contains(&other) && self.definition(other) == Definition::Free
        };
        let (common, own): (Vec<_>, Vec<_>) = candidates
            .filter(is_outer)
            .filter(|&other| is_added(uses[0], other))
            .partition(|&other| uses.iter().all(|form| is_added(form, other)));
        let is_never_alone = uses.iter().all(|form| form.variables().len() > 1);
        let offset = if common.is_empty() && is_never_alone { own } else { common };
        offset.into_iter().fold(Linear::default(), |offset, other| offset + Linear::variable(other))
    }
}
