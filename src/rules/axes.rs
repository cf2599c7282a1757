//! Coordinates in whose dictionary order every move goes back.

use super::clause::{AFTER, Clause, Form};
use crate::games::Position;

const LARGEST_WEIGHT: u32 = 4;

/// The coordinates of the sweep: the piles in this order, where the first may be replaced with a weighted sum of all.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    order: Position,
    /// The weight of each later coordinate in the first. All are 0, or none is.
    pub shares: [i64; AFTER],
}

impl Axes {
    pub fn all(count: usize) -> impl Iterator<Item = Self> {
        let shares =
            Position::all(count - 1, LARGEST_WEIGHT).filter(|own| own.largest() == 0 || !own.contains(&0));
        let shares = shares.map(|own| {
            std::array::from_fn(|level| own.get(level.wrapping_sub(1)).map_or(0, |&share| share.into()))
        });
        shares.flat_map(move |shares| Position::permutations(count).map(move |order| Self { order, shares }))
    }

    fn weights(self, level: usize) -> Vec<i64> {
        (0..self.order.len())
            .map(|pile| self.order.iter().position(|&own| own as usize == pile).unwrap_or(0))
            .map(|own| {
                if own == level {
                    1
                } else if level == 0 {
                    self.shares[own]
                } else {
                    0
                }
            })
            .collect()
    }

    fn coordinate(self, level: usize, side: usize) -> Form {
        Form::of((side..).zip(self.weights(level)))
    }

    /// Whether each move of `clause` goes back.
    pub fn suits(self, clause: &Clause) -> bool {
        let mut rest = Some(clause.clone());
        for change in (0..self.order.len()).map(|level| Form::change(&self.weights(level))) {
            let Some(own) = rest else { return true };
            if !own.implies(change.negated()) {
                return false;
            }
            rest = own.with_zero(change).filter(Clause::may_hold);
        }
        rest.is_none()
    }

    /// `clause` within a box of these `sides`.
    pub fn within(self, clause: &Clause, sides: &[i64]) -> Option<Clause> {
        sides.iter().enumerate().try_fold(clause.clone(), |clause, (level, &side)| {
            clause.with(self.coordinate(level, 0).negated().plus(side))
        })
    }

    /// The sides of a box that has all piles up to `size`, and that no move leaves.
    pub fn closed_box(self, clauses: &[(Clause, Position)], size: u32) -> Option<Vec<i64>> {
        let count = self.order.len();
        let first = i64::from(size) * (1 + self.shares.iter().sum::<i64>());
        let mut sides: Vec<_> = self.shares[..count].iter().map(|&share| first / share.max(1)).collect();
        for _ in 0..4 {
            let inside: Vec<_> =
                clauses.iter().filter_map(|(clause, _)| self.within(clause, &sides)).collect();
            let reach = |level: usize| {
                inside.iter().try_fold(sides[level], |most, clause| {
                    Some(most.max(clause.most(self.coordinate(level, AFTER))?))
                })
            };
            let wider: Vec<i64> = (0..count).map(reach).collect::<Option<_>>()?;
            if std::mem::replace(&mut sides, wider) == sides {
                return Some(sides).filter(|sides| {
                    sides.iter().all(|&side| side <= (100 + 16 * i64::from(size)).min(u32::MAX.into()))
                });
            }
        }
        None
    }

    /// A form whose piles before the move are put in these coordinates.
    pub fn rewritten(self, form: Form) -> Form {
        let (mut new, first) = (form, form.terms[self.order[0] as usize]);
        for (level, &pile) in self.order.iter().enumerate() {
            new.terms[level] = form.terms[pile as usize] - self.shares[level] * first;
        }
        new
    }

    pub fn position(self, coordinates: [i64; AFTER]) -> Position {
        let mut piles = [0; AFTER];
        self.order.iter().zip(coordinates).for_each(|(&pile, own)| piles[pile as usize] = own);
        piles[self.order[0] as usize] -=
            self.shares.iter().zip(coordinates).map(|(share, own)| share * own).sum::<i64>();
        Position::new(piles[..self.order.len()].iter().map(|&pile| pile as u32))
    }
}
