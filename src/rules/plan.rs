//! A clause as nested loops over three unknown numbers, for three given ones.

use super::clause::{AFTER, Clause, Form};

/// An inequality, or a congruence if it has a modulus.
#[derive(Clone, Copy, Debug)]
pub(super) struct Condition {
    pub unknown: [i64; AFTER],
    given: [i64; AFTER],
    constant: i64,
    pub modulus: i64,
}

impl Condition {
    /// Its constant once the `given` numbers are put in.
    pub fn at(&self, given: &[u32]) -> i64 {
        self.reduced(
            given
                .iter()
                .zip(self.given)
                .fold(self.constant, |sum, (&number, factor)| sum + i64::from(number) * factor),
        )
    }

    pub fn reduced(&self, value: i64) -> i64 {
        if self.modulus > 0 { value.rem_euclid(self.modulus) } else { value }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Plan {
    /// Those on the given numbers alone come first. Then for each unknown in turn come the inequalities, and then the
    /// congruences, in which it is the last.
    pub conditions: Vec<Condition>,
    /// For each unknown, where its inequalities start, where its congruences start, and where they end.
    pub levels: Vec<[usize; 3]>,
}

impl Plan {
    /// The plan for `count` unknowns, which are the variables from `first`. `None` if the clause has no solution.
    pub fn new(clause: &Clause, first: usize, count: usize) -> Option<Self> {
        let part = |form: Form, from: usize| std::array::from_fn(|place| form.terms[from + place]);
        let condition = |form: Form, modulus| Condition {
            unknown: part(form, first),
            given: part(form, AFTER - first),
            constant: form.constant,
            modulus,
        };
        let (mut rest, mut groups) = (clause.clone().natural(first..first + count)?, Vec::new());
        for variable in (first..first + count).rev() {
            // An equation settles the unknown, and the other conditions on it pass to the outer loops.
            let inner = rest.without(variable)?;
            let equation = rest.equation_for(variable).filter(|_| inner.is_wider == rest.is_wider);
            let own = rest.rows.iter().copied().filter(|row| row.terms[variable] != 0);
            let rows: Vec<_> = equation.map_or_else(|| own.collect(), |row| vec![row, row.negated()]);
            let congruences =
                rest.congruences.iter().filter(|(form, _)| form.terms[variable] != 0 && equation.is_none());
            groups.push([
                rows.into_iter().map(|row| condition(row, 0)).collect::<Vec<_>>(),
                congruences.map(|&(form, modulus)| condition(form, modulus)).collect(),
            ]);
            rest = Clause { is_wider: false, ..inner };
        }
        let mut conditions: Vec<_> = rest
            .rows
            .iter()
            .map(|&row| (row, 0))
            .chain(rest.congruences)
            .map(|(form, modulus)| condition(form, modulus))
            .collect();
        let place = |[rows, congruences]: [Vec<Condition>; 2]| {
            let starts = [conditions.len(), conditions.len() + rows.len()];
            conditions.extend(rows.into_iter().chain(congruences));
            [starts[0], starts[1], conditions.len()]
        };
        let levels = groups.into_iter().rev().map(place).collect();
        Some(Self { conditions, levels })
    }

    /// Whether each unknown has an upper bound.
    pub fn is_bounded(&self) -> bool {
        self.levels.iter().enumerate().all(|(level, &[start, end, _])| {
            self.conditions[start..end].iter().any(|row| row.unknown[level] < 0)
        })
    }

    /// Whether the conditions on the `given` numbers alone hold.
    pub fn admits(&self, given: &[u32]) -> bool {
        self.conditions[..self.levels[0][0]]
            .iter()
            .all(|own| if own.modulus > 0 { own.at(given) == 0 } else { own.at(given) >= 0 })
    }

    /// The least and the greatest value of an unknown. `value` gives the rest of each condition, by its place in the level.
    #[inline]
    pub fn range(&self, level: usize, value: impl Fn(usize, &Condition) -> i64) -> (i64, i64) {
        let ([start, end, _], mut range) = (self.levels[level], (0, i64::MAX));
        for (place, row) in self.conditions[start..end].iter().enumerate() {
            match (row.unknown[level], value(place, row)) {
                (1, rest) => range.0 = range.0.max(-rest),
                (-1, rest) => range.1 = range.1.min(rest),
                (factor @ 0.., rest) => range.0 = range.0.max(-rest.div_euclid(factor)),
                (factor, rest) => range.1 = range.1.min(rest.div_euclid(-factor)),
            }
        }
        range
    }

    /// Whether the congruences of an unknown hold where it is `number`.
    #[inline]
    pub fn is_congruent(&self, level: usize, number: i64, value: impl Fn(usize, &Condition) -> i64) -> bool {
        let [_, start, end] = self.levels[level];
        self.conditions[start..end]
            .iter()
            .enumerate()
            .all(|(place, own)| (value(place, own) + own.unknown[level] * number) % own.modulus == 0)
    }

    /// Visits the solutions in dictionary order, while `visit` returns true. The plan must be bounded.
    pub fn solutions(&self, given: &[u32], visit: &mut impl FnMut([i64; AFTER]) -> bool) -> bool {
        !self.admits(given) || self.solutions_from(0, given, [0; AFTER], visit)
    }

    fn solutions_from(
        &self,
        level: usize,
        given: &[u32],
        outer: [i64; AFTER],
        visit: &mut impl FnMut([i64; AFTER]) -> bool,
    ) -> bool {
        let rest = |_, own: &Condition| {
            (0..level).fold(own.at(given), |sum, earlier| sum + own.unknown[earlier] * outer[earlier])
        };
        let ((least, most), mut numbers) = (self.range(level, rest), outer);
        (least..=most).filter(|&number| self.is_congruent(level, number, rest)).all(|number| {
            numbers[level] = number;
            // A pile past 32 bits ends the listing, and the visitor refuses it.
            if level + 1 == self.levels.len() || number > i64::from(u32::MAX) {
                visit(numbers)
            } else {
                self.solutions_from(level + 1, given, numbers, visit)
            }
        })
    }
}
