//! The linear forms of formulas.

use crate::Int;

/// A variable that ranges over the natural numbers. It is also the name of its track.
pub(crate) type Var = crate::automata::Track;

/// What a coefficient multiplies. Both kinds are natural numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Unit {
    pub variable: Var,
    /// Whether this is ⌊γx⌋ instead of the variable x itself.
    pub is_floor: bool,
}

/// An integer constant plus integer multiples of variables x and of ⌊γx⌋.
pub(crate) type Linear = crate::linear::Linear<Unit>;

impl Linear {
    pub fn variable(variable: Var) -> Self {
        Self::of(Unit { variable, is_floor: false })
    }

    /// ⌊γ·`variable`⌋.
    pub(super) fn floor_of(variable: Var) -> Self {
        Self::of(Unit { variable, is_floor: true })
    }

    pub(super) fn as_variable(&self) -> Option<Var> {
        let variable = self.terms.keys().next()?.variable;
        (*self == Self::variable(variable)).then_some(variable)
    }

    /// The variables, in increasing order.
    pub(super) fn variables(&self) -> Vec<Var> {
        let mut variables: Vec<Var> = self.terms.keys().map(|unit| unit.variable).collect();
        variables.dedup();
        variables
    }

    /// The coefficients of `variable` and of ⌊γ·`variable`⌋.
    pub(super) fn coefficients(&self, variable: Var) -> [Int; 2] {
        [false, true].map(|is_floor| self.coefficient(Unit { variable, is_floor }))
    }

    /// The terms whose variables `keep` accepts, without the constant.
    pub(super) fn part(&self, keep: impl Fn(Var) -> bool) -> Self {
        let terms = self.terms.iter().filter(|(unit, _)| keep(unit.variable));
        Self {
            terms: terms.map(|(&unit, coefficient)| (unit, coefficient.clone())).collect(),
            constant: Int::ZERO,
        }
    }

    /// The greatest common divisor of the coefficients.
    pub(super) fn content(&self) -> Int {
        self.terms.values().fold(Int::ZERO, |divisor, coefficient| Int::gcd(&divisor, coefficient))
    }

    /// Divides each coefficient and the constant by `divisor`, rounding down.
    pub(super) fn floor_each(&self, divisor: &Int) -> Self {
        self.map(|number| number.floor_div(divisor))
    }
}
