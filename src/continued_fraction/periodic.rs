//! The terms of a quadratic surd, by Lagrange's recurrence on integers.

use crate::real::Real;
use crate::{Int, Result, context};

/// The endless terms of (p + √d)/q, where q divides d − p².
pub(super) struct SurdTerms {
    p: Int,
    q: Int,
    /// (d − p²)/q.
    cofactor: Int,
    /// ⌊√d⌋.
    root: Int,
    steps: u64,
}

impl SurdTerms {
    /// The terms of `x`, if it is held as an irrational surd.
    pub fn of(x: &Real) -> Option<Self> {
        let surd = x.surd_parts().filter(|surd| !surd.b.is_zero())?;
        let (a, b, d, c) = (&surd.a, &surd.b, &surd.d, &surd.c);
        // x is a root of c²x² − 2acx + (a² − b²d). Without their common factor, these give the least d.
        let parts = [c.square(), a * c * 2, a.square() - b.square() * d];
        let content = parts[0].gcd(&parts[1]).gcd(&parts[2]) * i64::from(b.signum());
        let [leading, p, constant] = parts.map(|part| part.floor_div(&content));
        let (q, cofactor) = (leading * 2, constant * -2);
        let root = (p.square() + &q * &cofactor).floor_sqrt();
        Some(Self { p, q, cofactor, root, steps: 0 })
    }

    /// Whether the steps are taken in machine words.
    pub fn is_short(&self) -> bool {
        self.words().is_some()
    }

    /// p, q, the cofactor and the root, if they are so short that no step overflows an `i128`.
    fn words(&self) -> Option<[i64; 4]> {
        let word = |number: &Int| number.to_i64().filter(|word| word.unsigned_abs() < 1 << 61);
        Some([word(&self.p)?, word(&self.q)?, word(&self.cofactor)?, word(&self.root)?])
    }

    /// The cost of a step, where that of a short surd is 1.
    fn cost(&self) -> u64 {
        if self.is_short() { 1 } else { 8 + self.root.bits().max(self.q.bits()) / 100 }
    }

    /// The terms before the period, of which there is at least one, and the period.
    /// Gives up once the steps have cost more than `budget`.
    pub fn split_at_period(mut self, mut budget: u64) -> Result<Option<(Vec<Int>, Vec<Int>)>> {
        let (mut before, mut period, mut start) = (Vec::new(), Vec::new(), None);
        while let Some(left) = budget.checked_sub(self.cost()) {
            budget = left;
            let Some((p, q)) = &start else {
                before.push(self.next_term()?);
                start = self.is_reduced().then(|| (self.p.clone(), self.q.clone()));
                continue;
            };
            period.push(self.next_term()?);
            if (p, q) == (&self.p, &self.q) {
                return Ok(Some((before, period)));
            }
        }
        Ok(None)
    }

    /// Whether the number is above 1 and its conjugate between −1 and 0. By a theorem of Galois, exactly those
    /// numbers repeat from their first term.
    fn is_reduced(&self) -> bool {
        self.p <= self.root && &self.root - &self.p < self.q && self.q <= &self.root + &self.p
    }

    pub fn next_term(&mut self) -> Result<Int> {
        self.steps += 1;
        if self.steps.is_multiple_of(1 << 12) {
            context::check()?;
        }
        // √d is strictly between root and root + 1, and a negative q turns that round.
        if let Some([p, q, cofactor, root]) = self.words() {
            let term = num_integer::Integer::div_floor(&(p + root + i64::from(q < 0)), &q);
            let next = term * q - p;
            let next_q = i128::from(cofactor) + i128::from(p - next) * i128::from(term);
            (self.p, self.q, self.cofactor) = (next.into(), next_q.into(), q.into());
            return Ok(term.into());
        }
        context::check()?;
        let numerator = &self.p + &self.root;
        let term = if self.q.is_negative() { numerator + 1 } else { numerator }.floor_div(&self.q);
        let p = &term * &self.q - &self.p;
        self.cofactor += (&self.p - &p) * &term;
        std::mem::swap(&mut self.q, &mut self.cofactor);
        self.p = p;
        Ok(term)
    }
}
