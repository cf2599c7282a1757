//! Conjunctions of linear inequalities and congruences in natural numbers, and Fourier–Motzkin elimination on them.
//!
//! What cannot be kept is dropped, and the clause is then marked as wider than what it stands for.

use num_integer::Integer;

use crate::games::Position;

/// The piles before a move are the variables from 0, and those after it the variables from here.
pub(super) const AFTER: usize = Position::MOST_PILES;
/// The variables of quantifiers come after the piles.
pub(super) const BOUND: usize = 2 * AFTER;
pub(super) const VARIABLES: usize = BOUND + 3;

/// With these limits, a form at piles of 32 bits fits a word.
const LARGEST_COEFFICIENT: u128 = 1 << 24;
const LARGEST_CONSTANT: u128 = 1 << 58;
const MOST_ROWS: usize = 300;

/// A linear form in machine words, since tables evaluate it at every position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Form {
    pub terms: [i64; VARIABLES],
    pub constant: i64,
}

impl Form {
    pub fn constant(constant: i64) -> Self {
        Self { constant, ..Self::default() }
    }

    /// The sum of these multiples of variables, which must be small.
    pub fn of(terms: impl IntoIterator<Item = (usize, i64)>) -> Self {
        let mut form = Self::default();
        terms.into_iter().for_each(|(variable, coefficient)| form.terms[variable] += coefficient);
        form
    }

    /// a·`self` + b·`other`, unless that is too large.
    pub fn combined(self, a: i64, other: Self, b: i64) -> Option<Self> {
        let sum = |x: i64, y: i64, most: u128| {
            Some(i128::from(a) * i128::from(x) + i128::from(b) * i128::from(y))
                .filter(|sum| sum.unsigned_abs() <= most)
                .map(|sum| sum as i64)
        };
        let mut form = Self::constant(sum(self.constant, other.constant, LARGEST_CONSTANT)?);
        for (variable, term) in form.terms.iter_mut().enumerate() {
            *term = sum(self.terms[variable], other.terms[variable], LARGEST_COEFFICIENT)?;
        }
        Some(form)
    }

    pub fn negated(self) -> Self {
        Self { terms: self.terms.map(|term| -term), constant: -self.constant }
    }

    pub fn plus(self, step: i64) -> Self {
        Self { constant: self.constant + step, ..self }
    }

    pub fn content(self) -> i64 {
        self.terms.iter().fold(0, |divisor, term| term.gcd(&divisor))
    }

    /// The change of this weighted sum of the piles in a move.
    pub fn change(weights: &[i64]) -> Self {
        Self::of(
            weights.iter().enumerate().flat_map(|(pile, &weight)| [(pile, -weight), (AFTER + pile, weight)]),
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Clause {
    /// Each is at least 0. They are sorted, and no two have the same terms.
    pub rows: Vec<Form>,
    /// Each is a multiple of its modulus.
    pub congruences: Vec<(Form, i64)>,
    /// Whether it may hold where the condition that it stands for does not.
    pub is_wider: bool,
}

impl Clause {
    pub fn unknown() -> Self {
        Self { is_wider: true, ..Self::default() }
    }

    /// The clause and `form` ≥ 0, or `None` if that is plainly false.
    pub fn with(mut self, form: Form) -> Option<Self> {
        let content = form.content();
        if content == 0 {
            return (form.constant >= 0).then_some(self);
        }
        let row = Form {
            terms: form.terms.map(|term| term / content),
            constant: Integer::div_floor(&form.constant, &content),
        };
        match self.rows.binary_search_by_key(&row.terms, |known| known.terms) {
            Ok(place) => self.rows[place].constant = self.rows[place].constant.min(row.constant),
            Err(_) if self.rows.len() == MOST_ROWS => self.is_wider = true,
            Err(place) => self.rows.insert(place, row),
        }
        let opposite = self.rows.binary_search_by_key(&row.negated().terms, |known| known.terms);
        opposite.map_or(true, |place| self.rows[place].constant + row.constant >= 0).then_some(self)
    }

    pub fn with_zero(self, form: Form) -> Option<Self> {
        self.with(form)?.with(form.negated())
    }

    pub fn with_multiple(mut self, form: Form, modulus: i64) -> Option<Self> {
        let form = Form {
            terms: form.terms.map(|term| term.rem_euclid(modulus)),
            constant: form.constant.rem_euclid(modulus),
        };
        let common = form.content().gcd(&modulus);
        (form.constant % common == 0).then_some(())?;
        let new = (
            Form { terms: form.terms.map(|term| term / common), constant: form.constant / common },
            modulus / common,
        );
        match self.congruences.iter().find(|(known, own)| (known.terms, *own) == (new.0.terms, new.1)) {
            Some(known) => (*known == new).then_some(())?,
            None => self.congruences.extend((new.1 > 1).then_some(new)),
        }
        Some(self)
    }

    /// `with` on a form that may have been too large.
    fn with_any(self, form: Option<Form>) -> Option<Self> {
        match form {
            Some(form) => self.with(form),
            None => Some(Self { is_wider: true, ..self }),
        }
    }

    /// The conjunction, unless it is seen to have no solution.
    pub fn and(&self, other: &Self) -> Option<Self> {
        let both = Self { is_wider: self.is_wider || other.is_wider, ..self.clone() };
        let both = other.rows.iter().try_fold(both, |both, &row| both.with(row))?;
        let both = other
            .congruences
            .iter()
            .try_fold(both, |both, &(form, modulus)| both.with_multiple(form, modulus))?;
        (both.rows.len() == self.rows.len().max(other.rows.len())
            && (both.rows == self.rows || both.rows == other.rows)
            || both.may_hold())
        .then_some(both)
    }

    /// The clause with a row for each variable that says that it is not negative.
    pub fn natural(self, variables: impl IntoIterator<Item = usize>) -> Option<Self> {
        variables.into_iter().try_fold(self, |clause, variable| clause.with(Form::of([(variable, 1)])))
    }

    /// False only if it has no solution.
    pub fn may_hold(&self) -> bool {
        let used = (0..VARIABLES).filter(|&variable| self.has(variable));
        self.clone().natural(used).and_then(|clause| clause.only(|_| false)).is_some()
    }

    /// Whether it is seen to imply `form` ≥ 0.
    pub fn implies(&self, form: Form) -> bool {
        !self.clone().with(form.negated().plus(-1)).is_some_and(|rest| rest.may_hold())
    }

    fn has(&self, variable: usize) -> bool {
        self.rows
            .iter()
            .chain(self.congruences.iter().map(|pair| &pair.0))
            .any(|form| form.terms[variable] != 0)
    }

    pub fn is_equation(&self, row: Form) -> bool {
        self.rows.binary_search(&row.negated()).is_ok()
    }

    /// The row that is 0 and has the least multiple of `variable`, with that positive.
    pub fn equation_for(&self, variable: usize) -> Option<Form> {
        self.rows
            .iter()
            .copied()
            .filter(|&row| row.terms[variable] > 0 && self.is_equation(row))
            .min_by_key(|row| row.terms[variable])
    }

    /// What it says of the variables that are `kept`.
    pub fn only(mut self, kept: impl Fn(usize) -> bool) -> Option<Self> {
        loop {
            let growth = |&variable: &usize| {
                let count =
                    |sign: i64| self.rows.iter().filter(|row| row.terms[variable].signum() == sign).count();
                if self.equation_for(variable).is_some() { 0 } else { 1 + count(1) * count(-1) }
            };
            let Some(next) =
                (0..VARIABLES).filter(|&variable| !kept(variable) && self.has(variable)).min_by_key(growth)
            else {
                return Some(self);
            };
            self = self.without(next)?;
        }
    }

    /// What it says once `variable` is eliminated.
    pub fn without(&self, variable: usize) -> Option<Self> {
        let (mut rest, own) =
            (Self { is_wider: self.is_wider, ..Self::default() }, |form: &Form| form.terms[variable]);
        if let Some(equation) = self.equation_for(variable) {
            let (size, substituted) =
                (own(&equation), |form: Form| form.combined(own(&equation), equation, -own(&form)));
            rest = self.rows.iter().try_fold(rest, |rest, &row| rest.with_any(substituted(row)))?;
            for &(form, modulus) in &self.congruences {
                match substituted(form)
                    .zip(modulus.checked_mul(size).filter(|&product| product as u128 <= LARGEST_COEFFICIENT))
                {
                    Some((form, modulus)) => rest = rest.with_multiple(form, modulus)?,
                    None => rest.is_wider = true,
                }
            }
            return rest.with_multiple(equation, size);
        }
        rest.rows = self.rows.iter().copied().filter(|row| own(row) == 0).collect();
        rest.congruences = self.congruences.iter().copied().filter(|(form, _)| own(form) == 0).collect();
        rest.is_wider |= rest.congruences.len() < self.congruences.len();
        for lower in self.rows.iter().filter(|row| own(row) > 0) {
            for upper in self.rows.iter().filter(|row| own(row) < 0) {
                // Between two fractions there need be no integer.
                rest.is_wider |= own(lower) > 1 && own(upper) < -1;
                rest = rest.with_any(lower.combined(-own(upper), *upper, own(lower)))?;
            }
        }
        Some(rest)
    }

    /// The same clause without the inequalities that the others imply.
    pub fn simplified(mut self) -> Self {
        for place in (0..self.rows.len()).rev() {
            let mut others = self.clone();
            let row = others.rows.remove(place);
            if !self.is_equation(row) && others.implies(row) {
                self = others;
            }
        }
        self
    }

    /// Disjoint clauses that cover all that it does not.
    pub fn complement(&self) -> Vec<Self> {
        let (mut all, mut before) = (Vec::new(), Some(Self::default()));
        for &row in &self.rows {
            all.extend(before.clone().and_then(|before| before.with(row.negated().plus(-1))));
            before = before.and_then(|before| before.with(row));
        }
        for &(form, modulus) in &self.congruences {
            all.extend(
                (1..modulus).filter_map(|rest| before.clone()?.with_multiple(form.plus(rest), modulus)),
            );
            before = before.and_then(|before| before.with_multiple(form, modulus));
        }
        all
    }

    /// The clause in other variables, where `change` rewrites each form.
    pub fn rewritten(&self, change: impl Fn(Form) -> Form) -> Option<Self> {
        let start = Self { is_wider: self.is_wider, ..Self::default() };
        let rows = self.rows.iter().try_fold(start, |clause, &row| clause.with(change(row)))?;
        self.congruences
            .iter()
            .try_fold(rows, |clause, &(form, modulus)| clause.with_multiple(change(form), modulus))
    }

    /// The greatest value that `form` is seen to have, if it has one. It is `Some(0)` where there is no solution.
    pub fn most(&self, form: Form) -> Option<i64> {
        let mut value = form;
        value.terms[BOUND] = -1;
        let Some(range) = self
            .clone()
            .natural(0..BOUND)
            .and_then(|clause| clause.with_zero(value)?.only(|variable| variable == BOUND))
        else {
            return Some(0);
        };
        range.rows.iter().find(|row| row.terms[BOUND] < 0).map(|row| row.constant)
    }
}

/// Disjoint clauses with the same union, unless they are too many or some are wider than their conditions.
pub(super) fn disjoint(clauses: &[Clause]) -> Option<Vec<Clause>> {
    let mut all = Vec::new();
    for (number, clause) in clauses.iter().enumerate() {
        (!clause.is_wider).then_some(())?;
        all.extend(less(vec![clause.clone()], &clauses[..number])?.into_iter().map(Clause::simplified));
    }
    Some(all)
}

/// The parts of `clauses` that are in none of the `others`, unless they are too many.
pub(super) fn less(clauses: Vec<Clause>, others: &[Clause]) -> Option<Vec<Clause>> {
    others.iter().try_fold(clauses, |rest, other| {
        let (meeting, apart): (Vec<_>, Vec<_>) = rest.into_iter().partition(|part| part.and(other).is_some());
        let outside =
            (other.congruences.iter().all(|&(_, modulus)| modulus < 1000)).then(|| other.complement())?;
        let cut = meeting.iter().flat_map(|part| outside.iter().filter_map(|own| part.and(own)));
        Some(apart.into_iter().chain(cut).collect::<Vec<_>>()).filter(|all| all.len() < 500)
    })
}
