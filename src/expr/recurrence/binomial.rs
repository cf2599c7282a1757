//! Sums whose terms have a binomial coefficient as a factor.
//!
//! Σ C(N, s·k + c)·β^k is a sum of N-th powers of the x with (x − 1)^s = β, and Σ C(N − k, k)·β^k is one of those with
//! x² − x = β. Where a sum leaves out some terms at an end, each of those is a polynomial times a term of the sequence.

use super::analysis::{Analysis, Obstacle, Outcome};
use super::spectrum::{Spectra, Spectrum, polynomial};
use crate::Int;
use crate::expr::Builtin;
use crate::expr::graph::{Id, Op};
use crate::linear::Linear;

/// The top and the bottom of a binomial coefficient.
type Weight = [Linear<Id>; 2];

/// The most terms that a sum may leave out at an end.
const MOST_MISSING: i64 = 200;

impl Analysis<'_, '_> {
    /// `id` as a sum of sequences, of which some are times a binomial coefficient.
    pub fn weighted(&mut self, id: Id) -> Outcome<Vec<(Option<Weight>, Spectra)>> {
        let error = match self.spectra(id) {
            Err(Obstacle::Refusal(error)) => error,
            outcome => return outcome.map(|spectra| vec![(None, spectra)]),
        };
        Ok(match (self.recurrences.graph[id].op, &self.recurrences.graph[id].operands.clone()[..]) {
            (Op::Apply(Builtin::Binomial), &[top, bottom]) => {
                vec![(Some([self.index(top)?, self.index(bottom)?]), Spectra::default())]
            }
            (Op::Apply(Builtin::Add | Builtin::Sub), &[x, y]) => {
                [self.weighted(x)?, self.weighted(y)?].concat()
            }
            (Op::Apply(Builtin::Neg), &[x]) => self.weighted(x)?,
            (Op::After, &[ref others @ .., x]) => others
                .iter()
                .try_for_each(|&other| self.weighted(other).map(drop))
                .and_then(|()| self.weighted(x))?,
            (Op::Select, &[condition, then, otherwise]) => {
                let arm = if self.truth(condition)? { then } else { otherwise };
                self.weighted(arm)?
            }
            (Op::Apply(operator @ (Builtin::Mul | Builtin::Div)), &[x, mut y]) => {
                if operator == Builtin::Div {
                    let one = self.recurrences.graph.constant(1);
                    y = self.recurrences.graph.apply(operator, &[one, y]);
                    self.spectra(y)?;
                }
                let (left, right, mut all) = (self.weighted(x)?, self.weighted(y)?, Vec::new());
                for ((first, x), (second, y)) in
                    left.iter().flat_map(|term| right.iter().map(move |other| (term, other)))
                {
                    if (first.is_some() && second.is_some()) || all.len() > 64 {
                        return self.refuse(id, "a product of binomial coefficients");
                    }
                    all.push((first.clone().or(second.clone()), x.times(y)?));
                }
                all
            }
            _ => return Err(error.into()),
        })
    }

    /// The spectra of the sum of a `weight` times a sequence with this `spectrum`, where `inner` runs from 0 to `last`.
    pub fn binomial_sum(
        &mut self,
        id: Id,
        [mut top, mut bottom]: Weight,
        (inner, last): (Id, &Linear<Id>),
        spectrum: &Spectrum,
    ) -> Outcome<Spectra> {
        let top_step = top.terms.remove(&inner).unwrap_or_default();
        let mut step = bottom.terms.remove(&inner).unwrap_or_default();
        if !bottom.terms.is_empty() {
            (bottom, step) = (&top - bottom, &top_step - step);
        }
        let short =
            |number: Option<&Int>| number.and_then(Int::to_i64).filter(|number| number.abs() <= MOST_MISSING);
        let (Some(low), Some(step @ 1..)) = (short(bottom.as_constant()), short(Some(&step))) else {
            return self.refuse(id, "this binomial sum");
        };
        let final_bottom = last * &step.into() + low;
        let (length, high, inner_polynomial) = match short(Some(&top_step)) {
            Some(0) => (
                top.clone(),
                short((&top - final_bottom).as_constant()),
                polynomial([-1, 1])?.power(&step.into())?,
            ),
            Some(-1) if step == 1 && low >= 0 => {
                let length = &top + low;
                // The sum reaches the last term that is not zero, and no top is negative.
                let is_whole = self.is_natural(&(&final_bottom * &2.into() + 1 - &length))?
                    && self.is_natural(&(&top - last))?;
                (length, is_whole.then_some(0), polynomial([0, -1, 1])?)
            }
            _ => return self.refuse(id, "this binomial sum"),
        };
        let Some(high) = high else { return self.refuse(id, "a binomial sum that stops short") };
        let (whole, zeros) = spectrum.inverse_image(&inner_polynomial)?;
        self.require(&length, zeros as i64 + 2 * low.abs() + high.abs(), id)?;
        let mut all = Spectra::along(&whole, &length.terms)?;
        let polynomials = |count: i64| Spectra::along(&Spectrum::of_degree(count as usize), &length.terms);
        if low > 0 {
            all = all.plus(&polynomials(low)?)?;
        }
        if high > 0 {
            all = all.plus(&polynomials(high)?.times(&Spectra::along(spectrum, &last.terms)?)?)?;
        }
        Ok(all)
    }
}
